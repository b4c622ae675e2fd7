"""Chapter 8: what one seat believes of an opponent's wait."""

import functools
import itertools
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from mjbook.exercises import Answer, exercise, expect, expect_number
from mjlab import Position, danger, play, player, position_at, shanten, useful
from mjlab.game.replay import steps
from mjlab.hands.tiles import NAMES, SEATS
from mjlab.show import (
    BLUE,
    ORANGE,
    RED,
    Explorer,
    draw_tiles,
    figure_for,
    headline,
    label_in_percent,
    menu,
    slider,
    styled,
)

TURNS = 12
_PLACES = {name: number + number // 9 * 0.5 for number, name in enumerate(NAMES)}


class Watched(NamedTuple):
    """One seat's view just after an opponent's discard, and what that opponent truly waits on."""

    seen: Position
    opponent: str
    waits: list[str]


def true_waits(own: Position) -> list[str]:
    """The tiles that complete this seat's hand; none if it is not ready."""
    return list(useful(own.hand)) if shanten(own.hand) == 0 else []


@functools.lru_cache(maxsize=16)
def watch(hand: int) -> dict[int, Watched]:
    """By turn, a seat that declares riichi in mid-hand. A number always gives the same hand."""
    attacker = player("balanced", caution=0)
    for batch in itertools.count():
        games = play("riichi", attacker, 20, seed=1000 * hand + batch, record=True).games
        for game, (seat, viewer) in itertools.product(games, itertools.pairwise(SEATS)):
            moves = {n: step.move for n, step in enumerate(steps(game)) if step.seat == seat}
            made = [n for n in moves if moves[n] in ("discard", "riichi")][:TURNS]
            if len(made) == TURNS and "riichi" in [moves[n] for n in made[5:9]]:
                return {
                    turn: Watched(
                        position_at(game, step, viewer), seat, true_waits(position_at(game, step))
                    )
                    for turn, step in enumerate(made, 1)
                }
    raise AssertionError


def is_suji(name: str, safe: set[str]) -> bool:
    """Whether the safe tiles rule out every two-sided wait on this tile."""
    rank, suit = int(name[0]), name[1]
    ends = {f"{end}{suit}" for end in (rank - 3, rank + 3) if 1 <= end <= 9}
    return suit != "z" and ends <= safe


@styled
def plot_belief(watched: Watched, *, figure: Figure | None = None) -> Figure:
    """Each tile's chance to be a winning tile, if the opponent is ready."""
    seen, opponent, waits = watched
    believed, river = danger(seen), seen.rivers[opponent]
    ready = believed.opponents.ready[opponent]
    chances = believed.frame[opponent] / ready
    safe = set(chances.index[chances == 0])
    suji = [name for name in NAMES if name not in safe and is_suji(name, safe)]
    others = [name for name in NAMES if name not in safe and name not in suji]
    state = "in riichi" if opponent in seen.riichi else f"ready with chance {ready:.1%}"
    title = f"After discard {len(river)}, {opponent} is {state}"
    result = f"{len(safe)} kinds are safe, and the most dangerous is {chances.idxmax()}"
    numbers = pd.DataFrame({"chance": chances, "suji": chances.index.isin(suji)})
    figure = figure_for(figure, f"{title}. By its river, {result}.", numbers, height=4.4)
    headline(figure, f"{title}: it cannot win on {len(safe)} of the 34 kinds")
    top, ax, foot = figure.subplots(3, sharex=True, height_ratios=(1.5, 6, 1.1))

    places = 3.8 + 1.3 * np.arange(len(river))
    draw_tiles(top, river, places, 0, width=1.25)
    if turn := seen.riichi.get(opponent):
        top.plot(places[turn - 1] + np.array([-0.5, 0.5]), [-1.1, -1.1], linewidth=4)
    top.text(-0.5, 0, "Discards", va="center")
    top.set(ylim=(-1.3, 0.95))

    for names, label, colour, hatch in (others, "no suji", BLUE, ""), (suji, "suji", ORANGE, "//"):
        if names:
            xs = [_PLACES[name] for name in names]
            ax.bar(xs, chances[names], color=colour, hatch=hatch, edgecolor="white", label=label)
    for name in safe:
        ax.text(_PLACES[name], 0.004, "safe", ha="center", rotation=90, size="small")
    if waits:
        heights = chances[waits] + 0.04 * chances.max()
        ax.plot([_PLACES[name] for name in waits], heights, "v", color=RED, label="true wait")
    ax.set(ylabel="Wins, if ready", ylim=(0, 1.1 * chances.max()))
    top.legend(
        *ax.get_legend_handles_labels(),
        frameon=True,
        loc="lower right",
        ncols=3,
        fontsize="x-small",
    )
    ax.tick_params(bottom=False)
    ax.grid(False, axis="x")
    label_in_percent(ax.yaxis)

    draw_tiles(foot, NAMES, list(_PLACES.values()), 0, width=0.95)
    foot.set(xlim=(-0.7, _PLACES["7z"] + 0.7))
    top.axis("off")
    foot.axis("off")
    return figure


def explore_belief() -> Explorer:
    """The belief after each discard, in ten hands."""
    return Explorer(
        lambda turn, hand: plot_belief(watch(hand)[turn]),
        turn=slider("Discard", range(1, TURNS + 1), 1),
        hand=menu("Hand", range(1, 11), 1),
    )


# The exercises' checks


@exercise("list the shapes that wait on a 4, and strike out those that also wait on a 1 or a 7.")
def check_double_suji(held: Answer) -> str:
    ranks = sorted(int(digit) for digit in str(held) if digit.isdigit())
    expect(ranks != [2, 3], "2-3 also waits on the 1, so it would be furiten.")
    expect(ranks != [5, 6], "5-6 also waits on the 7, so it would be furiten.")
    expect(ranks != [4, 4], "A pair would do it in the real game, but our small model has none.")
    expect(ranks == [3, 5], "Give two ranks that make a chow with a 4.")
    return "Suji rules out only the two-sided waits. That is why a closed wait makes a good trap."


@exercise("a tile is safe once every shape that waits on it also waits on a discard, or is gone.")
def check_kabe(rank: Answer) -> str:
    expect(rank != 3, "No shape that waits on a 3 holds one.")
    expect(rank != 1, "That stops 1-2, but they could still hold 2-4.")
    expect(rank != 4, "That stops 2-4, but they could still hold 1-2.")
    expect(rank == 2, "Give the one rank that is in every shape still waiting on the 3.")
    return "Suji removes 4-5, and the kabe removes both 1-2 and 2-4."


@exercise("a lone tile n is the shape (n,), and it waits on {n}.")
def check_lone_tiles(shapes: Answer) -> str:
    expect(isinstance(shapes, Mapping), "Give a dict from the tiles held to their waits.")
    for rank in range(1, 10):
        expect((rank,) in shapes, f"The shape ({rank},) is missing.")
        expect(shapes[rank,] == {rank}, f"A lone {rank} waits on its twin, and on nothing else.")
    expect((2, 3) in shapes, "Keep the old shapes too.")
    expect_number(len(shapes), 24, 0)
    return "Now neither suji nor kabe makes a tile quite safe: try belief([6], [2] * 4, more)[3]."
