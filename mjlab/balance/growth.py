"""How fast a rule set's points grow with difficulty, allowing for the values that a limit caps."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.stats import norm

from mjlab.balance.audit import Audit
from mjlab.balance.worth import points_of
from mjlab.runs.intervals import Estimate
from mjlab.runs.layout import Floats

SHARED_TOP = 3  # so many patterns at a rule set's highest value make that value a cap
STEP = 1e-3  # for the second differences that give the standard error


def cap_of(found: Audit) -> float:
    """The points at which the rule set stops rewarding difficulty, or inf."""
    points = found.patterns.points
    if limit := int(found.rules.record["limit_hands_from"]):
        return points_of(found.rules, limit)
    return points.max() if (points == points.max()).sum() >= SHARED_TOP else np.inf


class PowerLaw(NamedTuple):
    """Points = at_one × difficulty^slope. The law's slope is log₁₀2."""

    at_one: float
    slope: Estimate


def fit_line(found: Audit) -> PowerLaw:
    """Fit log points to log difficulty.

    A capped pattern says only that it deserves the cap or more, so it counts by the chance of that
    under the fitted line (Tobin's censored regression). With no cap this is least squares.
    """
    table, cap = found.patterns.dropna(subset="difficulty"), cap_of(found)
    if (table.points < cap).sum() < 3:
        raise ValueError(f"{found.rules.name} has too few patterns below its cap to fit a slope")
    x, y = np.log10([table.difficulty, table.points.clip(upper=cap)])
    capped = (table.points >= cap).to_numpy()

    def misfit(line: Floats) -> float:
        spread = np.exp(line[2])
        z = (y - line[0] - line[1] * x) / spread
        return -np.where(capped, norm.logsf(z), norm.logpdf(z) - np.log(spread)).sum()

    best = minimize(misfit, [y.mean(), 0.0, 0.0]).x
    steps = STEP * np.eye(3)
    curvature = [
        [sum(i * j * misfit(best + i * a + j * b) for i in (1, -1) for j in (1, -1)) for b in steps]
        for a in steps
    ]
    error = np.sqrt(np.linalg.inv(np.divide(curvature, 4 * STEP * STEP))[1, 1])
    return PowerLaw(10 ** best[0], Estimate(best[1], error))


def growth(found: Audit) -> pd.Series:
    """The factor by which points grow for each tenfold difficulty, with its 95% interval."""
    return 10 ** pd.Series(fit_line(found).slope.interval).rename({"mean": "growth"})
