"""Notebook 08: one seat's belief, the model beside what happened, and a quiz."""

import functools
import itertools
import random
from typing import Any

import ipywidgets as widgets
import numpy as np
import pandas as pd

from mjlab.decisions.advice import advise
from mjlab.decisions.danger import amount, danger
from mjlab.game.position import Position
from mjlab.game.replay import position_at, steps
from mjlab.game.typed import position
from mjlab.hands.hand import tile
from mjlab.hands.tiles import NAMES, SEATS, describe, kind, kinds_in
from mjlab.players.registry import player
from mjlab.rules.rulesets import ruleset
from mjlab.rules.score import shanten
from mjlab.runs.inputs import whole_number
from mjlab.runs.intervals import Z
from mjlab.show.exercises import Answer, exercise, expect, expect_number
from mjlab.show.explorer import Explorer, menu, slider, text
from mjlab.show.picker import TilePicker
from mjlab.show.push_or_fold import facing, margin, plot_boundary, thresholds  # noqa: F401 (for the notebook)
from mjlab.show.style import (
    BLUE,
    GREY,
    INK,
    MARKERS,
    ORANGE,
    RED,
    Picture,
    label_in_percent,
    styled,
)
from mjlab.show.table import plot_position
from mjlab.show.tiles import draw_tiles
from mjlab.studies.danger_fit import RULES
from mjlab.studies.danger_study import DANGER, PLAYERS
from mjlab.table.play import play

TURNS, ATTACKER = 12, player("balanced", caution=0)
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
    chances, waits = found.frame[who].to_numpy() / ready, kinds_in(int(truth._own["waits"]))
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
        ax.axline((0, 0), slope=1, color=GREY, lw=1)
        for players, marker in zip(PLAYERS, MARKERS):
            bins = found.reliability(rules, players).query("forecasts >= 500")
            ax.errorbar(
                bins.forecast,
                bins.happened,
                Z * bins.error,
                marker=marker,
                lw=1.2,
                label=players,
            )
        ax.set(title=ruleset(rules).name + title, xlabel="Forecast")
        label_in_percent(ax.xaxis)
        label_in_percent(ax.yaxis)
    axes[0].set(ylabel="Would have dealt in, with 95% interval")
    axes[0].legend(title="Players")
    return picture


def _by_class() -> pd.DataFrame:
    """Means over the four turns, each weighted by our forecasts at it."""
    frame = DANGER.load().against_riichi()
    sums = frame[["published", "model", "played"]].mul(frame.forecasts, axis=0)
    sums = sums.assign(forecasts=frame.forecasts).groupby("tile", sort=False).sum()
    return sums.drop(columns="forecasts").div(sums.forecasts, axis=0)


def ratios() -> pd.DataFrame:
    """The model's mean danger ÷ the published rate, by class and turn."""
    return DANGER.load().against_riichi().ratio.unstack(sort=False).round(2)


@styled
def plot_published() -> Picture:
    picture = Picture("Each class of tile's danger against one riichi, by three measures.", 10, 6.2)
    frame, ax = _by_class().sort_values("published", kind="stable"), picture.subplots()
    ax.plot(frame.published, frame.index, "s", color=INK, label="published")
    ax.plot(frame.model, frame.index, "o", color=BLUE, label="the model")
    ax.plot(frame.played, frame.index, "x", color=ORANGE, mew=2, label="at our table")
    ax.set(title="Against one riichi, turns 6 to 15", xlabel="Chance of dealing in")
    label_in_percent(ax.xaxis)
    ax.legend(loc="lower right")
    return picture


MAX_QUESTION = 999_999


def explore_position() -> Explorer:
    """Click a hand and the rivers together, or paste the text of a position."""
    rivers = {seat: TilePicker(f"{seat}'s discards", hand=False, most=30) for seat in SEATS}
    rivers["West"].value = "9s 1z 8p 2z 1p 5z 2m 6z"
    each: dict[str, dict[str, Any]] = {
        seat: {
            "river": rivers[seat],
            "riichi": menu(
                "Riichi on turn", [("none", 0), *((str(n), n) for n in range(1, 22))], 0
            ),
            "melds": text("Melds", "", 300),
        }
        for seat in SEATS
    }
    each["West"]["riichi"].value = 8
    typed = widgets.Textarea(
        description="Position",
        placeholder="Paste str(position) here, and click outside. It replaces all that is clicked.",
        continuous_update=False,
        rows=9,
        layout={"width": "98%"},
    )
    controls = {
        "hand": TilePicker("Hand", "4999m 345789p 3499s"),
        "rules": menu("Rules", [(ruleset(name).name, name) for name in RULES], "riichi"),
        "seat": menu("Seat", SEATS, "South"),
        "round": menu("Round", SEATS, "East"),
        "indicators": text("Dora indicators", "2p", 220),
        "offer": menu("On offer", [("nothing", None), *((describe(n), n) for n in NAMES)], None),
    }
    parts = {f"{seat}_{name}": control for seat in SEATS for name, control in each[seat].items()}
    explorer = Explorer(_answer, **controls, **parts, typed=typed)
    pages = [widgets.HBox(list(each[s].values()), layout={"flex_flow": "row wrap"}) for s in SEATS]
    tabs = widgets.Tab([*pages, typed], titles=[*SEATS, "As text"], layout={"width": "99%"})
    tabs.selected_index = SEATS.index("West")
    explorer.children[0].children = (*controls.values(), tabs)
    return explorer


def _answer(hand: str, rules: str, typed: str, **given: Any) -> list[Any]:
    if typed.strip():
        seen = position(typed)
    else:
        by_seat = {
            name: {seat: value for seat in SEATS if (value := given.pop(f"{seat}_{part}"))}
            for name, part in {"rivers": "river", "riichi": "riichi", "melds": "melds"}.items()
        }
        seen = position(hand, rules, **by_seat, **given)  # type: ignore[arg-type]
    return [advise(seen), plot_position(seen)]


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
                    masks = {s: int(position_at(game, n, s)._own["waits"]) for s in seen.riichi}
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
        discard.options = [("choose…", None), *((f"{describe(n)} ({n})", n) for n in names)]
        discard.index = 0

    ask()
    number.observe(ask, "value")
    explorer = Explorer(_marked, number=number, discard=discard)
    button = widgets.Button(description="Next question")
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


@exercise("only 7s and 8s together wait on the 9s from two sides.")
def check_wall(share: Answer) -> str:
    expect_number(share, 1 * 4 / (4 * 4))
    return "Three 8s in view leave a quarter of the ways, and the fourth leaves none."


@exercise("solve win * 3900 - 0.16 * 5200 = -500.")
def check_break_even(win: Answer) -> str:
    right = (0.16 * 5200 - 500) / 3900
    expect_number(win, right, 0.01)
    return f"Winning {right:.1%} of the time is enough, because folding is not free."


@exercise("danger(seen).frame has a column called cost.")
def check_dearest(name: Answer) -> str:
    right = danger(facing("closed", 2, 11, riichi=2)).frame.cost.idxmax()
    expect(tile(name) == right, f"Some tile costs more than the {tile(name)}.")
    return "It is a middle tile that neither river says anything about."
