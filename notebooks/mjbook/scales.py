"""Chapter 3: scoring scales as curves."""

import dataclasses
import itertools
import math
import re
from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from mjbook.exercises import Answer, exercise, expect, expect_number
from mjlab import scale
from mjlab.show import (
    BLUE,
    COLOURS,
    GREY,
    MARKERS,
    Explorer,
    axes_for,
    headline,
    label_in_words,
    menu,
    slider,
    styled,
    text,
)

SCALES = {
    name: scale(name) for name in ("multiplicative", "old_style", "qingzhang", "mcr", "zung_jung")
}


def _tiers(axes: Axes) -> None:
    axes.set_yscale("log", base=2)
    label_in_words(axes.yaxis)
    axes.locator_params(axis="x", integer=True)
    axes.set(xlabel="Fan, or tier", ylabel="Points")


@styled
def plot_scales(*, ax: Axes | None = None) -> Any:
    title = "Each scale rises more gently than the one before"
    numbers = pd.DataFrame({each.name: pd.Series(each.points) for each in SCALES.values()})
    ax = axes_for(ax, title, numbers.rename_axis("tier"), height=5.2)
    for each, colour, marker in zip(SCALES.values(), COLOURS, MARKERS):
        ax.plot(each.points, color=colour, marker=marker, alpha=0.85, label=each.name)
    _tiers(ax)
    ax.set(xticks=range(0, 16, 3), yticks=[2**n for n in range(12)])
    ax.legend(loc="lower right", frameon=True)
    headline(ax, title)
    return ax.figure


@styled
def plot_scale(yours: Any, beside: str = "mcr", *, ax: Axes | None = None) -> Any:
    other = scale(beside)
    axes = axes_for(ax, f"{yours.name} beside {other.name}.", width=9, height=3.8)
    axes.plot(other.points, color=GREY, marker="s", label=other.name)
    axes.plot(yours.points, color=BLUE, marker="o", label=yours.name)
    _tiers(axes)
    axes.legend()
    return axes.figure


def worst_rounding(points: list[float]) -> float:
    """The largest factor between a value and its nearest tier: midway, in ratio, up a step."""
    return math.sqrt(max(b / a for a, b in itertools.pairwise(points)))


def explore_scale() -> Explorer:
    def answer(steps: str, then: str, tiers: int, beside: str) -> list[object]:
        if unclear := re.search(r"\d+,\d+", f"{steps} {then}"):
            one, two = unclear[0].replace(",", "."), unclear[0].replace(",", " ")
            raise ValueError(f"{unclear[0]} could be one step or two: write {one} or {two}")
        yours = scale(steps=steps, then=then, tiers=tiers)
        if yours.points[-1] > 1e12:
            raise ValueError("this scale passes a trillion points: take smaller or fewer steps")
        worst = worst_rounding(yours.points)
        return [
            repr(yours),
            f"Rounding to the nearest tier changes a value by a factor of at most {worst:.2f}.",
            plot_scale(yours, beside),
        ]

    return Explorer(
        answer,
        steps=text("First steps", "2 3/2 5/3 8/5 3/2", 300),
        then=text("Then repeat", "4/3 3/2", 260),
        tiers=slider("Tiers", range(2, 25), 11),
        beside=menu("Beside", [(each.name, key) for key, each in SCALES.items()], "qingzhang"),
    )


# The exercises' checks


@exercise("divide each value by the one before it, and see where the ratios begin to repeat.")
def check_steps(coins: Answer) -> str:
    expect(scale(coins).then, "Give the steps that repeat, as then=.")
    found = dataclasses.replace(scale(coins), tiers=9).points
    expect(found == [1, 2, 5, 10, 20, 50, 100, 200, 500], f"Your scale runs {found}.")
    return "Three steps make a tenfold, so each is a little more than a doubling."


@exercise("from 4 fan on, Qingzhang doubles every two fan; list more tiers with tiers=.")
def check_fan(fan: Answer) -> str:
    points = scale(steps="2 2 2 2", then="3/2 4/3", tiers=30).points
    right = next(n for n, worth in enumerate(points) if worth >= 2**10)
    mistakes = {20: "The first four fan still double.", right + 1: "The first tier is 0 fan."}
    expect_number(fan, right, mistakes=mistakes)
    return f"Qingzhang needs {right} fan for what pure doubling pays at 10."


@exercise("the worst value is as many times above one tier as it is below the next.")
def check_worst(factor: Answer) -> str:
    right = worst_rounding(scale("zung_jung").points[2:])
    mistakes = {1.5: "That is the whole step.", 1.25: "Halfway in ratio is not 5."}
    expect_number(factor, right, 5e-3, mistakes)
    return f"It is {right:.3f}, the same as MCR's: both keep the step from 4 to 6."
