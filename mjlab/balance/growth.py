"""How fast a rule set's points grow with difficulty."""

import math

import pandas as pd

from mjlab.balance.audit import Audit
from mjlab.runs.intervals import Estimate


def growth(found: Audit) -> pd.Series:
    """The factor by which points grow for each tenfold difficulty, with its 95% interval."""
    if math.isnan(found.exponent):
        raise ValueError(f"{found.rules.name} has too few patterns below its cap to fit a slope")
    slope = Estimate(found.exponent, found.exponent_error)
    return 10 ** pd.Series(slope.interval).rename({"mean": "growth"})
