"""Notebook 16: a rule set before and after rebalancing."""

import functools
import math
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from mjlab.balance.scales import SCALES, points
from mjlab.rules.rulesets import RuleSet
from mjlab.rules.score import score
from mjlab.show.difficulty import explore_repricing, plot_repricing  # noqa: F401 (for the notebook)
from mjlab.show.exercises import Answer, attempted, exercise, expect, expect_number
from mjlab.show.explorer import Explorer, menu, slider
from mjlab.show.style import (
    BLUE,
    GREY,
    INK,
    ORANGE,
    Picture,
    label_in_percent,
    label_in_words,
    styled,
)
from mjlab.studies.rebalancing.minimum import earned
from mjlab.studies.rebalancing.prices import Choices
from mjlab.studies.rebalancing.rebalance import REBALANCED
from mjlab.studies.rebalancing.result import Rebalanced

_stored = functools.cache(REBALANCED.load)


def _found(found: Rebalanced | str) -> Rebalanced:
    return _stored()[found] if isinstance(found, str) else found


@styled
def _draw_values(found: Rebalanced, rules: RuleSet, law: Callable[[Any], Any]) -> Picture:
    table = found.frame.assign(new=pd.Series(rules.values)).dropna(subset="difficulty")
    picture = Picture(
        f"{found.original.name}'s values against difficulty, listed and new.", 10, 4.6
    )
    axes, ends = picture.subplots(), np.array([1, 2 * table.difficulty.max()])
    axes.vlines(table.difficulty, table.old, table.new, color=GREY, lw=0.8)
    axes.plot(table.difficulty, table.old, "o", mfc="w", color=GREY, ms=5, label="Listed")
    axes.plot(table.difficulty, table.new, "o", color=BLUE, ms=5, label="New")
    axes.plot(ends, law(ends), color=INK, lw=1.2, label="The law")
    axes.set(xscale="log", yscale="log", xlabel="One win in", ylabel=rules.settings["unit"].title())
    axes.set(xticks=10.0 ** np.arange(0, math.log10(ends[1]), 2), title=found.original.name)
    label_in_words(axes.xaxis)
    label_in_words(axes.yaxis)
    axes.legend(loc="lower right", frameon=True)
    return picture


def plot_values(found: Rebalanced | str = "mcr") -> Picture:
    """For a rule set whose values add."""
    result = _found(found)
    return _draw_values(result, result.rules, lambda hard: result.unit * points(hard))


@styled
def plot_minimums(found: Rebalanced | str = "mcr") -> Picture:
    found = _found(found)
    tried, picture = found.minimums, Picture("The share of hands drawn, by the minimum.", 8, 3.8)
    axes, ends = picture.subplots(), (tried.drawn - tried.low, tried.high - tried.drawn)
    axes.axhspan(found.drawn.low, found.drawn.high, color=ORANGE, alpha=0.4, label="As listed")
    axes.errorbar(tried.index, tried.drawn, ends, fmt="o-", capsize=4, label="Rebalanced")
    axes.set(
        xlabel="Minimum", ylabel="Hands drawn (95% intervals)", xticks=tried.index, ylim=(0, None)
    )
    label_in_percent(axes.yaxis)
    axes.legend(loc="upper left")
    return picture


def explore_choices(found: Rebalanced | str = "mcr") -> Explorer:
    """Prices the stored evidence afresh. It plays no hands, and makes no mends."""
    result = _found(found)
    hard, wins = result.frame.difficulty, result.wins

    def answer(scale: str, base: float, minimum: int) -> list[Any]:
        choices = Choices(result.original, scale or None, base)
        rules, unit = choices.price(hard, minimum).rules, choices.unit_for(hard)
        legal = sum(n for scored, n in wins.items() if earned(rules, scored) >= minimum)
        values = sorted({rules.values[name] for name in hard.dropna().index})
        words = (
            f"The values in use are {', '.join(map(str, values))}. Of the wins played under the "
            f"listed values, {legal / wins.total():.0%} would meet this minimum."
        )
        return [words, _draw_values(result, rules, lambda n: unit * points(n, base=base))]

    scales = [("its own tiers", ""), *((scale.name, key) for key, scale in SCALES.items())]
    start = result.rules.settings["minimum"]
    return Explorer(
        answer,
        scale=menu("Scale", scales, ""),
        base=slider("Points for ten times as hard ×", [1.5, 1.75, 2, 2.25, 2.5, 3], 2),
        minimum=slider("Minimum", range(max(2 * start, 8) + 1), start),
    )


FIGURES = {"16-old-and-new-values": plot_values, "16-minimums": plot_minimums}


# The exercises' checks


@exercise(
    "compare each tier's ratio to the price, whichever is the larger, and not the difference."
)
def check_nearest(rule: Callable[[float, list[int]], Any]) -> str:
    for price, right in (5.8, 8), (5.5, 4), (0.3, 1), (100, 16), (11.5, 16):
        attempted(answer := rule(price, [1, 2, 4, 8, 16]))
        expect(
            answer == right, f"For a price of {price} among 1, 2, 4, 8 and 16 it gave {answer!r}."
        )
    return "The boundary between 4 and 8 is their geometric mean, 5.66."


@exercise("a Fully Concealed Hand replaces two patterns, and must lie on a tier.")
def check_pinned(value: Answer) -> str:
    found = _found("mcr")
    pinned = Choices(found.original, pins={"self_draw": 8}).price(found.frame.difficulty).rules
    replaced = 8 + pinned.values["concealed_hand"]
    mistakes = {
        found.rules.values[
            "concealed_self_draw"
        ]: "Then a self-draw would lose by being concealed.",
        8: "That covers Self-Drawn, but it replaces Concealed Hand too.",
        replaced: "That covers both, but it is no tier.",
    }
    expect_number(value, pinned.values["concealed_self_draw"], mistakes=mistakes)
    return f"It replaces 8 + {pinned.values['concealed_hand']}, and that is the next tier up."


@exercise("give Concealed Hand a value above that of Fully Concealed Hand, which replaces it.")
def check_lowers(rules: Answer) -> str:
    expect(isinstance(rules, RuleSet), "Give a rule set, as derive returns.")
    drawn, claimed = (
        score("123m 456p 789s 23s 55m", "4s", rules, self_draw=d) for d in (True, False)
    )
    expect(
        drawn.total < claimed.total, f"Drawn it scores {drawn.total}; on a discard {claimed.total}."
    )
    return f"Drawn it scores {drawn.total}, and on a discard {claimed.total}."
