"""Notebook 08: one seat's belief, the model beside what happened, and a quiz."""

import functools
import itertools
import random
from typing import Any

import ipywidgets as widgets
import numpy as np
import pandas as pd

from mjbook.exercises import Answer, exercise, expect, expect_number
from mjbook.position_editor import explore_position  # noqa: F401 (for the notebook)
from mjbook.push_or_fold import facing, margin, plot_boundary, thresholds  # noqa: F401 (for the notebook)
from mjlab.decisions.advice.advising import advise
from mjlab.decisions.danger.risk import danger
from mjlab.game.position import Position
from mjlab.game.replay import position_at, steps
from mjlab.hands.hand import tile
from mjlab.hands.tiles import NAMES, SEATS, describe, kind, kinds_in
from mjlab.players.registry import player
from mjlab.rules.rulesets import ruleset
from mjlab.rules.score import shanten
from mjlab.runs.display import amount
from mjlab.runs.inputs import whole_number
from mjlab.runs.intervals import Z
from mjlab.show.explorer import Explorer, menu, slider
from mjlab.show.seats import plot_position
from mjlab.show.style import (
    BLUE,
    GREY,
    INK,
    MARKERS,
    ORANGE,
    RED,
    Picture,
    label_in_percent,
    label_in_words,
    styled,
)
from mjlab.show.tiles import draw_tiles
from mjlab.studies.danger_study import DANGER, PLAYERS
from mjlab.table.play import play

TURNS, ATTACKER = 12, player("balanced", caution=0)
_RANGE = 0.0008, 0.4  # of the chances that `plot_reliability` shows
_X = np.arange(len(NAMES)) + np.arange(len(NAMES)) // 9 * 0.5


@functools.lru_cache(maxsize=16)
def _watched(seed: int) -> list[tuple[Position, Position]]:
    """After each discard of a seat that declares in mid-hand: the next seat's view, and its own."""
    for batch in itertools.count():
        for game in play("riichi", ATTACKER, 20, seed=1000 * seed + batch, record=True).games:
            for number, seat in enumerate(SEATS):
                moves = [(n, s.move) for n, s in enumerate(steps(game)) if s.seat == seat]
                made = [(n, move) for n, move in moves if move in ("discard", "riichi")][:TURNS]
                if len(made) == TURNS and "riichi" in [move for _, move in made[5:9]]:
                    viewer = SEATS[(number + 1) % 4]
                    return [(position_at(game, n, viewer), position_at(game, n)) for n, _ in made]
    raise AssertionError


@styled
def plot_belief(turn: int = 9, hand: int = 1) -> Picture:
    """Each tile's chance to be a winning tile, if the opponent is ready, after so many discards."""
    views = _watched(whole_number(hand, "hand", 0, 10**6))
    seen, truth = views[whole_number(turn, "turn", 1, TURNS) - 1]
    found, who = danger(seen), truth.seat
    ready = found.opponents.ready[who]
    chances, waits = found.frame[who].to_numpy() / ready, kinds_in(int(truth.own["waits"]))
    state = "in riichi" if who in seen.riichi else f"ready with chance {ready:.1%}"
    title = f"After discard {turn}, {who} is {state}"
    picture = Picture(f"{title}. The likeliest wait is {NAMES[chances.argmax()]}.", 10, 4.7)
    top, ax, foot = picture.subplots(3, sharex=True, height_ratios=(1.5, 6, 1.1))
    river = seen.rivers[who]
    draw_tiles(top, river, 4.5 + 1.3 * np.arange(len(river)), 0, width=1.25)
    if who in seen.riichi:
        top.plot(4.5 + 1.3 * (seen.riichi[who] - 1) + np.array([-0.5, 0.5]), [-1.1] * 2, lw=4)
    top.text(-0.5, 0, "Discards", va="center")
    top.set(title=title, ylim=(-1.3, 0.95))
    ax.bar(_X, chances, color=[RED if n in waits else BLUE for n in range(len(NAMES))])
    for wait in waits:
        ax.text(
            _X[wait], chances[wait], " true wait", ha="center", va="bottom", rotation=90, size=11
        )
    for safe in np.flatnonzero(chances == 0):
        ax.text(_X[safe], 0.004, "safe", ha="center", rotation=90, size=11, color=INK)
    ax.set(ylabel="Chance that it wins, if ready", ylim=(0, max(0.2, 1.4 * chances.max())))
    ax.tick_params(bottom=False)
    ax.grid(False, axis="x")
    label_in_percent(ax.yaxis)
    draw_tiles(foot, NAMES, _X, 0, width=0.95)
    foot.set(xlim=(-0.7, _X[kind("7z")] + 0.7))
    top.axis("off")
    foot.axis("off")
    return picture


def explore_belief() -> Explorer:
    return Explorer(
        plot_belief,
        turn=slider("Discard", range(1, TURNS + 1), 1),
        hand=menu("Hand", range(1, 11), 1),
    )


@styled
def plot_reliability() -> Picture:
    picture = Picture(
        "Forecast chances of dealing in, against the shares that would have.", 10, 4.8
    )
    found, axes = DANGER.load(), picture.subplots(1, 2, sharex=True, sharey=True)
    for ax, rules, title in zip(axes, ("riichi", "zung_jung"), ("", ", without furiten")):
        ax.plot(_RANGE, _RANGE, color=GREY, lw=1)
        for players, marker in zip(PLAYERS, MARKERS):
            bins = found.reliability(rules, players).query("forecasts >= 500 and forecast > 0.001")
            spread = Z * bins.error
            ax.errorbar(bins.forecast, bins.happened, spread, marker=marker, lw=1.2, label=players)
        ax.set(title=ruleset(rules).name + title, xlabel="Forecast", xscale="log", yscale="log")
        ax.set(xlim=_RANGE, ylim=_RANGE)
        for axis in ax.xaxis, ax.yaxis:
            label_in_words(axis)
            label_in_percent(axis)
    axes[0].set(ylabel="Would have dealt in, with 95% interval")
    axes[0].legend(title="Players")
    return picture


def _by_class() -> pd.DataFrame:
    """Means over the four turns, each weighted by our forecasts at it."""
    frame = DANGER.load().against_riichi()
    sums = frame[["published", "model", "played"]].mul(frame.forecasts, axis=0)
    sums = sums.assign(forecasts=frame.forecasts).groupby("tile", sort=False).sum()
    return sums.div(sums.forecasts, axis=0).assign(forecasts=sums.forecasts)


def ratios() -> pd.DataFrame:
    """The model's mean danger ÷ the published rate, by class and turn."""
    return DANGER.load().against_riichi().ratio.unstack(sort=False).round(2)


@styled
def plot_published() -> Picture:
    picture = Picture("Each class of tile's danger against one riichi, by three measures.", 10, 6.2)
    frame, ax = _by_class().sort_values("published", kind="stable"), picture.subplots()
    ax.plot(frame.published, frame.index, "s", color=INK, label="published")
    ax.plot(frame.model, frame.index, "o", color=BLUE, label="the model")
    spread = Z * np.sqrt(frame.played * (1 - frame.played) / frame.forecasts)
    label = "at our table (95%, were\nthe tiles independent)"
    ax.errorbar(frame.played, frame.index, xerr=spread, fmt="x", color=ORANGE, mew=2, label=label)
    ax.set(title="Against one riichi, turns 6 to 15", xlabel="Chance of dealing in")
    label_in_percent(ax.xaxis)
    ax.legend(loc="lower right")
    return picture


MAX_QUESTION = 999_999


@functools.lru_cache(maxsize=8)
def question(number: int) -> tuple[Position, dict[str, list[str]]]:
    """A seat's first draw against a riichi, near enough to be tempted; and the true waits."""
    for batch in itertools.count():
        for game in play("riichi", "balanced", 4, seed=1000 * number + batch, record=True).games:
            every = steps(game)
            declared = next(
                (n for n, step in enumerate(every) if step.move == "riichi"), len(every)
            )
            for n in [n for n in range(declared, len(every)) if every[n].move == "draw"][:3]:
                seen = position_at(game, n)
                free = seen.seat not in seen.riichi and "win" not in seen.options
                if free and seen.left >= 8 and shanten(seen.hand) <= 1:
                    masks = {s: int(position_at(game, n, s).own["waits"]) for s in seen.riichi}
                    return seen, {s: [NAMES[k] for k in kinds_in(m)] for s, m in masks.items()}
    raise AssertionError


def _marked(number: int, discard: str | None) -> list[Any]:
    seen, waits = question(number)
    if discard not in seen.discards:
        return [plot_position(seen), "Which tile do you let go?"]
    advice = advise(seen)
    values = advice.frame.ev
    lost = values.max() - values[discard]
    verdict = "The model agrees." if lost < 0.5 else f"The model's choice is {amount(lost)} better."
    truth = " ".join(f"{seat} was waiting on {', '.join(tiles)}." for seat, tiles in waits.items())
    yours = [] if discard == values.index[0] else [f"Yours: {advice.explain(discard)}"]
    return [plot_position(seen), f"{verdict} {truth}", *yours, advice]


def quiz(first: int | None = None) -> Explorer:
    """Questions from hands played on the spot. A number always gives the same question."""
    first = (
        random.randrange(10_000) if first is None else whole_number(first, "first", 0, MAX_QUESTION)
    )
    number = widgets.BoundedIntText(first, 0, MAX_QUESTION, description="Question")
    number.layout = {"width": "160px", "margin": "2px 16px 2px 2px"}
    number.style.description_width = "initial"
    discard = menu("Your discard", [], None)

    def ask(_: Any = None) -> None:
        names = question(number.value)[0].discards
        discard.index = None
        discard.options = [("choose…", ""), *((f"{describe(n)} ({n})", n) for n in names)]
        discard.index = 0

    ask()
    number.observe(ask, "value")
    explorer = Explorer(_marked, number=number, discard=discard)
    button = widgets.Button(description="Next question")
    button.add_class("mj-once")
    button.on_click(lambda _: setattr(number, "value", (number.value + 1) % (MAX_QUESTION + 1)))
    explorer.children[0].children += (button,)
    return explorer


FIGURES = {
    "08-belief": plot_belief,
    "08-reliability": plot_reliability,
    "08-published-rates": plot_published,
    "08-push-or-fold": plot_boundary,
}


# The exercises' checks


@exercise("count the unseen 7s times the unseen 8s, before and after.")
def check_wall(share: Answer) -> str:
    mistakes = {3 / 4: "That is the share that is gone.", 4: "Divide by the 16 ways before."}
    expect_number(share, 1 * 4 / (4 * 4), mistakes=mistakes)
    return "Three 8s in view leave a quarter of the ways, and the fourth leaves none."


@exercise("write the net value of pushing, and set it equal to that of folding.")
def check_break_even(win: Answer) -> str:
    right = (0.16 * 5200 - 500) / 3900
    mistakes = {
        0.16 * 5200 / 3900: "That takes folding to be free.",
        (0.16 * 5200 + 500) / 3900: "Folding loses 500, so its value is −500.",
    }
    expect_number(win, right, 0.01, mistakes)
    return f"Winning {right:.1%} of the time is enough, because folding is not free."


@exercise("list the shapes that wait on a 4, and strike out those that also wait on a 1 or a 7.")
def check_double_suji(held: Answer) -> str:
    ranks = sorted(int(digit) for digit in str(held) if digit.isdigit())
    expect(ranks != [2, 3], "2-3 also waits on the 1, so it would be furiten.")
    expect(ranks != [5, 6], "5-6 also waits on the 7, so it would be furiten.")
    expect(ranks != [4, 4], "A pair would do it in the real game, but our small model has none.")
    expect(ranks == [3, 5], "Give two ranks that make a chow with a 4.")
    return "Suji rules out only the two-sided waits. That is why a closed wait makes a good trap."


# Saved copies of the released notebook call this one.


@exercise("danger(seen).frame has a column called cost.")
def check_dearest(name: Answer) -> str:
    right = danger(facing("closed", 2, 11, riichi=2)).frame.cost.idxmax()
    expect(tile(name) == right, f"Some tile costs more than the {tile(name)}.")
    return "It is a middle tile that neither river says anything about."
