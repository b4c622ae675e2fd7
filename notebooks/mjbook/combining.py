"""Notebook 04: pairs of patterns, and whether to add or multiply them."""

import itertools
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.patches import Rectangle

from mjbook.exercises import Answer, attempted, exercise, expect, expect_number
from mjbook.pairs import APART, EXCLUDED, FAIR, IMPLIED, OVER, Overlaps, Pair, by_the_law
from mjlab.balance.census import count
from mjlab.balance.scales import largest_overlap
from mjlab.chances.offers.question import beyond_the_wall
from mjlab.rules.patterns import Pattern, find
from mjlab.rules.rulesets import Rules, RuleSet, ruleset
from mjlab.runs.inputs import plain
from mjlab.show.explorer import Explorer, menu
from mjlab.show.style import (
    BLUE,
    GREY,
    INK,
    ORANGE,
    RED,
    Picture,
    label_in_percent,
    label_in_words,
    styled,
)

_LOOKS = {
    FAIR: ("o", BLUE),
    OVER: ("^", RED),
    IMPLIED: ("D", ORANGE),
    EXCLUDED: ("x", GREY),
}


@styled
def plot_add_or_multiply(pairs: pd.DataFrame) -> Picture:
    picture = Picture("Each pair's score, added and multiplied, against the score it warrants.")
    sizes = 15 + 500 * np.sqrt(pairs.frequency / pairs.frequency.sum())
    for ax, how in zip(picture.subplots(1, 2, sharex=True, sharey=True), ["multiplied", "added"]):
        ratio = pairs[how] / pairs.warranted
        look: dict[str, Any] = {"cmap": "RdBu_r", "vmin": -3, "vmax": 3, "edgecolors": GREY}
        ax.scatter(pairs.warranted, ratio, sizes, np.log2(ratio), **look)
        worst, rise = (ratio.idxmax(), 9) if how == "multiplied" else (ratio.idxmin(), -18)
        words = " + ".join(name.replace("_", " ") for name in worst)
        place = pairs.warranted[worst], ratio[worst]
        ax.annotate(words, place, (6, rise), textcoords="offset points", ha="right", size=10)
        ax.axhline(1, color=INK, linewidth=1)
        title = f"{how.title()}: {(ratio > 1).sum()} of {len(ratio)} pairs overpaid"
        ax.set(xscale="log", title=title, xlabel="Points that the pair warrants")
        ax.set_yscale("log", base=2)
        ax.margins(y=0.1)
        label_in_words(ax.xaxis)
        label_in_words(ax.yaxis)
    picture.axes[0].set_ylabel("Score ÷ warranted")
    picture.suptitle("Multiplying overpays rare pairs, and adding underpays them (large: common)")
    return picture


@styled
def plot_rule() -> Picture:
    picture = Picture("The largest fair overlap falls to one tenth as two values become equal.")
    ax = picture.subplots()
    ratios = np.linspace(0.001, 1, 200)
    shares = [largest_overlap(1, ratio) for ratio in ratios]
    ax.plot(ratios, shares, color=INK)
    ax.fill_between(ratios, shares, 1, color=RED, alpha=0.15)
    ax.text(0.62, 0.66, "Adding over-rewards", color=RED, weight="bold")
    ax.text(0.08, 0.16, "Adding is safe", color=BLUE, weight="bold")
    for higher, lower in (40, 5), (40, 10), (40, 20), (40, 40):
        at = lower / higher, largest_overlap(higher, lower)
        ax.plot(*at, "o", color=INK, clip_on=False)
        words = f"{higher} + {lower}: {at[1]:.0%}"
        side = "right" if higher == lower else "left"
        ax.annotate(
            words, at, (0, 14) if higher == lower else (7, 5), textcoords="offset points", ha=side
        )
    ax.set(xlim=(0, 1), ylim=(0, 1), xlabel="Lower value ÷ higher value")
    ax.set_ylabel("Share of the higher pattern's\ncombinations that show both")
    label_in_percent(ax.yaxis)
    picture.suptitle("The cheaper the second pattern, the more it may overlap")
    return picture


def plot_pair(a: str | Pattern, b: str | Pattern, rules: Rules = "zung_jung") -> Picture:
    """A pair that cannot be drawn gets a sentence that says why."""
    rules = ruleset(rules)
    titles = {plain(entry.title): name for name, entry in rules.entries.items()}
    both = [find(titles.get(plain(str(one)), one), rules.patterns) for one in (a, b)]
    for one in both:
        if not rules.values.get(one.name):
            return _words(f"{rules.name} has no value for {one.title}: give it one with derive.")
        if cause := beyond_the_wall(one):
            return _words(f"{one.title} depends on {cause}, so its overlaps cannot be measured.")
    countable = all(one.structural for one in both) and rules.settings["sets"] == 4
    found = Overlaps(rules, "combinations" if countable else "offers")
    for one in both:
        if one.name not in found.names:
            return _words(f"{one.title} never scores beside another pattern in {rules.name}.")
    pair = found.judge(both[0].name, both[1].name)
    return _words(in_a_sentence(pair, rules)) if pair.verdict == APART else draw_pair(pair, rules)


@styled
def _words(sentence: str) -> Picture:
    picture = Picture(sentence, height=0.7)
    picture.text(0.01, 0.5, sentence, va="center", wrap=True)
    return picture


def in_a_sentence(pair: Pair, rules: RuleSet) -> str:
    a, b = (rules.entries[name].title for name in (pair.a, pair.b))
    if pair.verdict == APART:
        return f"No reading of any hand shows both {a} and {b}."
    if pair.verdict == EXCLUDED:
        return (
            f"{a} and {b} overlap, but are never scored together: an exclusion or a better "
            "reading always removes one."
        )
    verdict = f"{OVER} ({IMPLIED})" if pair.verdict == IMPLIED else pair.verdict
    return f"{a} with {b} scores {pair.together:,} and warrants {pair.warranted:,.1f}: {verdict}."


@styled
def draw_pair(pair: Pair, rules: RuleSet) -> Picture:
    picture = Picture(in_a_sentence(pair, rules), height=2.7)
    left, right = picture.subplots(1, 2)
    shares = [pair.share_of_a, pair.share_of_b]
    titles = [rules.entries[name].title for name in (pair.a, pair.b)]
    left.barh([0, 1], 1, 0.6, color="#E8E8E8")
    bars = left.barh([0, 1], shares, 0.6, color=BLUE)
    left.bar_label(bars, [f"{100 * share:.3g}%" for share in shares], padding=4)
    left.set(xlim=(0, 1.25), title="Share that shows both")
    left.set_yticks([0, 1], titles)
    scores = {"Higher alone": pair.alone, "Together": pair.together, "Warranted": pair.warranted}
    if pair.verdict == EXCLUDED:
        del scores["Together"]
    colours = {"Higher alone": GREY, "Together": _LOOKS[pair.verdict][1], "Warranted": INK}
    bars = right.barh(list(scores), list(scores.values()), 0.6, color=[colours[k] for k in scores])
    right.bar_label(bars, [f"{round(score, 1):,g}" for score in scores.values()], padding=4)
    right.set_title("Points")
    right.margins(x=0.2)
    for ax in left, right:
        ax.invert_yaxis()
        ax.set_xticks([])
        ax.grid(False)
        ax.spines["bottom"].set_visible(False)
    picture.suptitle(pair.verdict.capitalize())
    return picture


@styled
def plot_map(rules: Rules = "zung_jung") -> Picture:
    found = Overlaps(rules)
    names, rules = found.names, found.rules
    size = max(6, 1.5 + 0.27 * len(names))
    picture = Picture(f"A verdict on every pair of patterns in {rules.name}.", size + 2, size)
    ax = picture.subplots()
    places: dict[str, list[tuple[int, int]]] = {verdict: [] for verdict in (*_LOOKS, APART)}
    for (x, a), (y, b) in itertools.combinations(enumerate(names), 2):
        places[found.judge(a, b).verdict].append((x, y))
    for verdict, (marker, colour) in (_LOOKS | {APART: (".", "#CCCCCC")}).items():
        xs, ys = np.reshape(places[verdict], (-1, 2)).T
        width = 11 if verdict == OVER else 7
        ax.plot(xs, ys, marker, color=colour, markersize=width, label=f"{verdict}: {len(xs)}")
    # Each name stands on the diagonal, at the end of its row and the head of its column.
    for place, name in enumerate(names):
        ax.add_patch(
            Rectangle((-0.5, place - 0.5), place, 1, color="#F4F4F4", visible=place % 2 == 1)
        )
        words = f"{place + 1}. {rules.entries[name].title} ({rules.values[name]})"
        ax.text(place - 0.2, place, words, va="center", size=11)
        if place < len(names) - 1:
            ax.vlines(place, place + 0.5, len(names) - 0.5, color="#DDDDDD", lw=0.8, zorder=1)
            ax.text(place, len(names), str(place + 1), ha="center", va="center", size=10)
    ax.set(xlim=(-0.7, len(names) * 1.35), ylim=(len(names) + 0.5, -0.7))
    ax.axis("off")
    ax.legend(loc="upper right")
    picture.suptitle(f"{rules.name}: every pair of patterns, with each one's value")
    return picture


def explore_pair(rules: Rules = "zung_jung") -> Explorer:
    """It opens on the pair with the largest excess times frequency."""
    found = Overlaps(rules)
    rules, names = found.rules, found.names
    if len(names) < 2:
        raise ValueError(f"{rules.name} has fewer than two patterns that the census can count")
    options = sorted((f"{rules.entries[n].title} ({rules.values[n]})", n) for n in names)
    first = max(
        found.pairs(),
        key=lambda pair: (pair.together - pair.warranted) * pair.frequency,
        default=found.judge(*names[:2]),
    )

    def answer(a: str, b: str) -> Any:
        pair = found.judge(a, b)
        words = in_a_sentence(pair, found.rules)
        if pair.verdict == APART:
            return words
        both = f"{found.both[a][b]:,} combinations show both."
        return [draw_pair(pair, found.rules), f"{both} {words}"]

    return Explorer(answer, a=menu("Pattern", options, first.a), b=menu("with", options, first.b))


FIGURES = {
    "04-add-or-multiply": lambda: plot_add_or_multiply(by_the_law("zung_jung")),
    "04-one-tenth-rule": plot_rule,
    "04-map-of-pairs": plot_map,
}


# The exercises' checks


@exercise("an independent pair warrants the product of its values.")
def check_independent(value: Answer) -> str:
    mistakes = {
        4: "That is the pair's score: give one pattern's value.",
        1: "1 + 1 is more than 1 × 1, but the same is true of some higher values.",
        10: "That is the pattern's difficulty: give its value.",
    }
    expect_number(value, 2, mistakes=mistakes)
    return "So adding overpays very common patterns, even when they are independent."


@exercise("independent patterns would share count(a) * count(b) / count() combinations.")
def check_lift(times: Answer) -> str:
    a, b = "all_simples", "all_triplets"
    right = count(a, b) * count() / (count(a) * count(b))
    mistakes = {
        1 / right: "Divide the real count by the independent one, and not the other way.",
        count(a, b) / count(b): "That is a share: divide it by the share among all wins.",
    }
    expect_number(times, right, 0.01, mistakes)
    paid = "overpay" if times > 1 else "underpay"
    return f"They meet {times:.2f} times as often as by chance, so multiplying would {paid}."


@exercise("the pair warrants the higher value times points(1 / share).")
def check_fair(fair: Callable[[float, float, float], Any]) -> str:
    for higher, lower in (40, 40), (40, 5), (80, 30):
        for margin in 0.9, 1.1:
            share = round(largest_overlap(higher, lower) * margin, 3)
            attempted(answer := fair(higher, lower, share))
            expect(answer == (margin < 1), f"fair({higher}, {lower}, {share}) gave {answer!r}.")
    return "That is the test that the audit puts to every pair."


# Saved copies of the released notebook call this one.


@exercise("solve 30 × 2^log₁₀(1 ÷ share) = 30 + 10.")
def check_share(share: Answer) -> str:
    expect_number(share, largest_overlap(30, 10), 0.02)
    return f"Up to {share:.0%} of the higher pattern's combinations may show both."
