"""The law, in one rule set's points: what a pattern of some difficulty is worth there."""

import math
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.optimize import brentq, minimize
from scipy.stats import linregress, norm

from mjlab.balance.scales import points
from mjlab.balance.worth import adds, cap_of, points_of
from mjlab.rules.rulesets import RuleSet
from mjlab.runs.intervals import Estimate
from mjlab.runs.layout import Floats

STEP = 1e-3  # for the second differences that give the standard error


class Law(NamedTuple):
    """A win whose only pattern has difficulty N is worth unit × N^exponent.

    In a game that adds, one unit of that is the `base` that any win gets. A pattern's own price is
    its excess over the base, or a hand would be paid the base again for each of its patterns.
    """

    unit: float
    exponent: float
    base: float

    def fair(self, difficulty: Any) -> Any:
        return self.unit * difficulty**self.exponent - self.base

    def miss(self, worth: Any, difficulty: Any) -> Any:
        """The logarithm of a win's worth at this price, over its fair worth."""
        return np.log((worth + self.base) / (self.fair(difficulty) + self.base))


class LawChoices(NamedTuple):
    """What a designer may fix. Whatever is None is fitted, or else is the essay's."""

    base: float | None = None
    per: float | None = None
    unit: float | None = None

    @property
    def exponent(self) -> float:
        base, per = 2 if self.base is None else self.base, 10 if self.per is None else self.per
        return math.log10(points(10, base=base, per=per))

    def checked(self) -> "LawChoices":
        if self.exponent > 10:
            raise ValueError("points would grow too fast: lower base or raise per")
        unit = self.unit
        if unit is not None and not (isinstance(unit, int | float) and 1e-6 <= unit <= 1e6):
            raise ValueError(f"unit must be a number from a millionth to a million, not {unit!r}")
        return self


def listed_points(rules: RuleSet) -> pd.Series:
    return pd.Series({name: points_of(rules, value) for name, value in rules.values.items()})


def fit_law(rules: RuleSet, difficulty: pd.Series, chosen: LawChoices) -> Law:
    """The law that is nearest to a rule set's values.

    The essay's growth is for games that add. One that multiplies keeps its own.
    """
    hard = difficulty.dropna().clip(lower=1)
    if not (hard > 1).any():
        raise ValueError(f"no pattern of {rules.name} has a difficulty by this measure")
    if not adds(rules) and chosen.base is None and chosen.per is None:
        at_one, slope = fit_growth(rules, hard)
        if slope.mean > 0:
            return Law(chosen.unit or float(at_one), float(slope.mean), 0)
    worth = listed_points(rules)[hard.index]
    usual = [n for n in hard.index[hard > 1] if is_ordinary(rules, n)] or hard.index
    worth, logs = worth[usual], chosen.exponent * np.log(hard[usual])
    if not adds(rules):
        return Law(chosen.unit or math.exp((np.log(worth) - logs).mean()), chosen.exponent, 0)
    unit = chosen.unit or math.exp(
        brentq(lambda log_unit: (np.log1p(worth / math.exp(log_unit)) - logs).mean(), -300, 300)
    )
    return Law(unit, chosen.exponent, unit)


def is_ordinary(rules: RuleSet, name: str) -> bool:
    """Whether it is what the essay prices: a pattern of the tiles alone, and no limit hand."""
    entry = rules.entries[name]
    below_cap = points_of(rules, rules.values[name]) < cap_of(rules)
    return entry.pattern.structural and below_cap and not (entry.bonus or entry.alone)


def fit_growth(rules: RuleSet, difficulty: pd.Series) -> tuple[float, Estimate]:
    """The line of log points on log difficulty: its points at N = 1, and its slope.

    A capped pattern says only that it deserves the cap or more, so it counts by the chance of that
    under the line (Tobin's censored regression). All is NaN if too few patterns are below the cap.
    """
    hard, cap = difficulty.dropna(), cap_of(rules)
    worth = listed_points(rules)[hard.index]
    capped = (worth >= cap).to_numpy()
    if hard[~capped].nunique() < 3:
        return math.nan, Estimate(math.nan, math.nan)
    x, y = np.log10([hard, worth.clip(upper=cap)])
    if not capped.any():
        line = linregress(x, y)
        return 10**line.intercept, Estimate(line.slope, line.stderr)

    def misfit(line: Floats) -> float:
        deviation = np.exp(line[2])
        z = (y - line[0] - line[1] * x) / deviation
        return -np.where(capped, norm.logsf(z), norm.logpdf(z) - np.log(deviation)).sum()

    best = minimize(misfit, [y.mean(), 0.0, 0.0], bounds=[(None, None)] * 2 + [(-4, 4)]).x
    steps = STEP * np.eye(3)
    curvature = [
        [sum(i * j * misfit(best + i * a + j * b) for i in (1, -1) for j in (1, -1)) for b in steps]
        for a in steps
    ]
    variance = np.linalg.pinv(np.divide(curvature, 4 * STEP * STEP))[1, 1]
    return 10 ** best[0], Estimate(best[1], math.sqrt(abs(variance)))
