"""Notebook 15: what the wall offers, and how that compares with play."""

import functools
import math
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from mjbook.exercises import Answer, attempted, exercise, expect, expect_number
from mjbook.law import draw_fit
from mjlab.balance.audit import audit
from mjlab.balance.difficulty import difficulty
from mjlab.balance.scales import points
from mjlab.chances.experiment import walls
from mjlab.chances.offers.experiment import offers
from mjlab.chances.offers.given import offer_in, which_offer
from mjlab.chances.offers.question import TURNS
from mjlab.chances.offers.result import ANY
from mjlab.hands.tiles import NAMES
from mjlab.rules.patterns import Pattern, find, library
from mjlab.rules.rulesets import ruleset
from mjlab.show.explorer import Explorer, menu, slider, text, tick
from mjlab.show.style import (
    BLUE,
    GREY,
    INK,
    MARKERS,
    RED,
    Picture,
    label_in_words,
    styled,
    title_of,
)
from mjlab.show.tiles import ASPECT, draw_tiles
from mjlab.studies.offered import BY_TURNS
from mjlab.studies.played import ORDINARY

DEALT, SEATS = 13, ("Right", "Opposite", "Left", "You")
_ROW = ASPECT + 0.2

# The default of nine turns was chosen with Tenhou's frequencies of these in view.
CHOSE_THE_DEFAULT = [
    *("all_simples", "seven_different_pairs", "three_similar_sequences", "mixed_one_suit"),
    *("all_triplets", "pure_straight", "pure_one_suit", "small_three_dragons"),
    *("three_similar_triplets", "only_terminals_and_honors", "thirteen_orphans"),
    *("big_three_dragons", "small_four_winds", "all_honors", "all_green", "all_terminals"),
    *("big_four_winds", "seven_pairs"),
]
MEASURES = ["combinations", "calls", "offers"]
ENOUGH = 20  # wins, for a pattern's difficulty in our own play to be used


def _centre(place: int) -> tuple[float, float]:
    if place < DEALT:
        return 1.1 * place, 0.5
    turn, seat = divmod(place - DEALT, len(SEATS))
    return 1.1 * turn, -_ROW * (seat + 1.3)


def _frame(axes: Axes, place: int, word: str, colour: str) -> None:
    x, y = _centre(place)
    corner, box = (x - 0.53, y - ASPECT / 2 - 0.03), {"fc": colour, "lw": 0, "pad": 1.5}
    axes.add_patch(Rectangle(corner, 1.06, ASPECT + 0.06, fill=False, ec=colour, lw=3))
    axes.text(x, y - ASPECT / 2, word, ha="center", va="center", color="w", size=10, bbox=box)


@styled
def plot_wall(wall: Any, pattern: str | Pattern, turns: int = TURNS, **setting: Any) -> Picture:
    """A wall, with one hand that it offers lit up."""
    offer, title = offer_in(wall, pattern, turns=turns, **setting), title_of(find(pattern).name)
    said = f"{title} is on offer: {offer.hand}" if offer else f"{title} is not on offer"
    shown = range(DEALT + len(SEATS) * turns)
    names = [one if isinstance(one, str) else NAMES[one] for one in wall[: len(shown)]]
    picture = Picture(said, 9, 5.6)
    axes = picture.subplots()
    faded = [offer is not None and place not in offer.places for place in shown]
    draw_tiles(axes, names, *zip(*map(_centre, shown)), faded=faded)
    for place, label in [(0, "Dealt"), *enumerate(SEATS, DEALT)]:
        axes.text(-0.8, _centre(place)[1], label, ha="right", va="center")
    for turn in range(turns):
        axes.text(1.1 * turn, -0.6 * _ROW, f"{turn + 1}", ha="center", va="center", color=GREY)
    axes.text(-0.8, -0.6 * _ROW, "Turn", ha="right", va="center", color=GREY)
    if offer:
        for place in offer.claims:
            _frame(axes, place, "claim", BLUE)
        _frame(axes, offer.winning, "win", RED)
    axes.set(title=said)
    axes.margins(0.02)
    axes.axis("off")
    return picture


@functools.cache
def _some_walls() -> Any:
    return walls(2000, array=True)


def _figure_of_one_wall() -> Picture:
    return plot_wall(_some_walls()[which_offer(_some_walls(), "all_triplets")][0], "all_triplets")


def _typed(words: str) -> Pattern:
    return Pattern("your_pattern", words) if "hand." in words else find(words)


def _report(picked: str, typed: str, shapes: str, turns: int, claims: bool) -> list[Any]:
    pattern = _typed(typed) if typed.strip() else library()[picked]
    found = offers(pattern, shapes=shapes, turns=turns, claims=claims)
    hard = found.frame.difficulty[pattern.name]
    if math.isnan(hard):
        return [found]
    words = (
        f"{title_of(pattern.name)} is one win in {hard:,.1f}: {points(hard):.3g} points by the law."
    )
    if pattern.structural and found.setting.sets == 4:
        words += f" By combinations it is one in {difficulty(pattern, shapes=shapes):,.1f}."
    return [words, found]


def explore_offers() -> Explorer:
    names = [*CHOSE_THE_DEFAULT[2:], "all_simples", "four_identical_sequences", "four_kongs"]
    names += ["four_concealed_pungs", "edge_wait", "self_draw"]
    shapes = [("four sets and a pair", "standard")]
    shapes += [(ruleset(name).name, name) for name in ("riichi", "mcr", "taiwanese")]
    return Explorer(
        _report,
        picked=menu("Pattern", sorted((title_of(n), n) for n in names), "all_triplets"),
        typed=text("or type a name, or hand.pungs.like('1a 2a')", "", 560),
        shapes=menu("Shapes", shapes, "standard"),
        turns=slider("Turns", range(1, 19), TURNS),
        claims=tick("Claims", True),
    )


def _by_measure(rules: str) -> pd.DataFrame:
    return pd.DataFrame({by: audit(rules, difficulty=by).patterns.difficulty for by in MEASURES})


def against_tenhou() -> pd.DataFrame:
    """Each of riichi's patterns that offers can measure: its difficulty by all four measures."""
    table = _by_measure("riichi")
    table["played"] = audit("riichi", difficulty="tenhou").patterns.difficulty
    table["chose the default"] = table.index.isin(CHOSE_THE_DEFAULT)
    return table.dropna(subset=["offers", "played"])


def against_our_play(rules: str) -> pd.DataFrame:
    """The same for the patterns that our programs showed often enough, under these rules."""
    seen = ORDINARY.load()[rules].difficulty
    table = _by_measure(rules).assign(played=seen.N.where(seen.seen >= ENOUGH))
    return table.dropna(subset=["offers", "played"])


def _scatter(axes: Axes, table: pd.DataFrame, by: str, titles: pd.Series, named: int) -> None:
    """With the worst misses numbered, and listed in the empty corner."""
    table = table.dropna(subset=by)
    seen = table.get("chose the default", pd.Series(False, table.index))
    axes.plot([1, 1e10], [1, 1e10], color=INK, lw=1)
    axes.plot(table.played[seen], table[by][seen], "o", mfc="w", color=GREY, ms=6)
    axes.plot(table.played[~seen], table[by][~seen], "o", color=BLUE, ms=6)
    worst = np.log(table[by] / table.played).abs().nlargest(named).index
    for number, name in enumerate(worst, 1):
        place = table.played[name], table[by][name]
        axes.annotate(str(number), place, (5, 2), textcoords="offset points", size=11)
    lines = "\n".join(f"{number} {titles[name]}" for number, name in enumerate(worst, 1))
    axes.text(0.99, 0.02, lines, transform=axes.transAxes, ha="right", va="bottom", size=10)
    axes.set(xscale="log", yscale="log")
    label_in_words(axes.xaxis)
    label_in_words(axes.yaxis)


@styled
def plot_against_tenhou() -> Picture:
    table = against_tenhou()
    titles = pd.Series({name: title_of(name) for name in table.index})
    picture = Picture("Three measures of difficulty against Tenhou's; offers lie nearest.", 11, 4.8)
    for axes, by in zip(picture.subplots(1, 3, sharex=True, sharey=True), MEASURES):
        _scatter(axes, table, by, titles, named=2)
        axes.set(title=by.capitalize(), xlim=(1, 2e6), ylim=(0.03, 1e10), xticks=[1, 1e3, 1e6])
        axes.set(xlabel="On Tenhou: one win in", yticks=[1, 1e3, 1e6, 1e9])
    picture.axes[0].set_ylabel("By the measure: one win in")
    labels = ["The two agree", "In view when nine turns was chosen", "Not in view"]
    picture.legend(picture.axes[0].lines, labels, loc="outside upper center", ncols=3)
    return picture


@styled
def plot_against_our_play() -> Picture:
    picture = Picture("Difficulty by offers against our programs' play, in two games.", 11, 5)
    for axes, rules in zip(picture.subplots(1, 2, sharey=True), ["zung_jung", "mcr"]):
        _scatter(axes, against_our_play(rules), "offers", ruleset(rules).frame.title, named=4)
        axes.set(title=ruleset(rules).name, xlabel="In our play: one win in")
        axes.set(xlim=(0.8, 3000), ylim=(0.8, 5000))
    picture.axes[0].set_ylabel("By offers: one win in")
    return picture


def by_turns() -> pd.DataFrame:
    """Some patterns' difficulty, from the stored study: a column for each number of turns."""
    chances = BY_TURNS.load()
    return (chances.loc[ANY] / chances).drop(ANY)


@styled
def plot_turns() -> Picture:
    table = by_turns()
    picture = Picture("More turns narrow the range of difficulty.", 10, 5.6)
    axes = picture.subplots()
    axes.axvline(TURNS, color=GREY, lw=1)
    for (name, row), marker in zip(table[::-1].iterrows(), MARKERS):
        axes.plot(row, marker=marker, ms=5, lw=1.5, label=title_of(name))
    axes.set(yscale="log", xticks=table.columns, yticks=10.0 ** np.arange(0, 10))
    axes.set(xlabel="Turns", ylabel="One win in (margins are smaller than the marks)")
    picture.legend(loc="outside right center")
    label_in_words(axes.yaxis)
    return picture


GROWING = ["zung_jung", "k_shen", "mcr", "riichi"]


@styled
def plot_growth() -> Picture:
    picture = Picture("Four rule sets' points against difficulty by offers, with fits.", 10, 7.4)
    for axes, rules in zip(picture.subplots(2, 2, sharex=True).flat, GROWING):
        draw_fit(axes, audit(rules, difficulty="offers"), np.array([1, 3e7]))
        axes.set_xticks([1, 1e3, 1e6])
    picture.legend(*axes.get_legend_handles_labels(), loc="outside upper center", ncols=4)
    picture.supxlabel("By offers: one win in", size=13)
    picture.supylabel("Points", size=13)
    return picture


FIGURES = {
    "15-one-wall": _figure_of_one_wall,
    "15-against-tenhou": plot_against_tenhou,
    "15-against-our-play": plot_against_our_play,
    "15-difficulty-by-turns": plot_turns,
    "15-growth-of-points": plot_growth,
}


# The exercises' checks


@exercise("only the winning tile can be another seat's, and it must make a seventh different pair.")
def check_seven_pairs(rule: Callable[[list[str]], Any]) -> str:
    rows = _some_walls()
    right = which_offer(rows, "seven_pairs", shapes="seven_different_pairs")
    for number, (wall, truth) in enumerate(zip(np.array(NAMES)[rows].tolist(), right)):
        attempted(answer := rule(wall))
        wrong = "does offer it, and you say no" if truth else "does not offer it, and you say yes"
        expect(bool(answer) == truth, f"Wall {number} of walls(2000) {wrong}.")
    return f"All {len(rows):,} walls agree. {right.mean():.1%} offer it, and none needs a claim."


@exercise("each wall now counts once for every witness in it. How many has a wall, on average?")
def check_overcount(times: Answer) -> str:
    def holding(fours: int) -> int:
        return math.comb(3, fours) * 4 ** (3 - fours) * math.comb(124, 22 - 9 - fours)

    right = sum(holding(n) * 4**n for n in range(4)) / sum(map(holding, range(4)))
    mistakes = {
        1: "A hand with a fourth dragon would count four times.",
        4: "Only the few hands with a fourth dragon count four times.",
        1 / right: "Divide the other way.",
    }
    expect_number(times, right, 0.02, mistakes)
    return f"It is {right:.2f} times too high: a fourth copy makes four witnesses out of one."


@exercise("count the tiles that each hand needs, and the tiles that the seat gets in four turns.")
def check_harder(name: Answer) -> str:
    both = ["four_identical_sequences", "four_kongs"]
    expect(isinstance(name, str) and find(name).name in both, f"Name {' or '.join(both)}.")
    hard = offers(*both, turns=4).frame.difficulty[both]
    expect(find(name).name == hard.idxmax(), "At four turns that one is the easier.")
    return f"It is {hard.max() / hard.min():,.0f} times as hard as the other, at four turns."
