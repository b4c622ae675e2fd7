"""Errors and intervals for what is counted in groups, such as a deal's four hands."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import betaincinv

Floats = NDArray[np.float64]

Z = 1.959963984540054  # standard errors on either side of a 95% interval


class Estimate(NamedTuple):
    """A mean and its standard error. From `low` to `high` is its 95% normal interval."""

    mean: float
    error: float

    @classmethod
    def of(cls, total: float, squares: float, groups: int, members: int = 1) -> "Estimate":
        """The mean of a group's member, from the sum of the groups' totals and of their squares."""
        error = share_error(np.array(total, float), np.array(squares, float), groups, members)
        return cls(float(total / (groups * members)), float(error))

    @property
    def low(self) -> float:
        return self.mean - Z * self.error

    @property
    def high(self) -> float:
        return self.mean + Z * self.error

    @property
    def interval(self) -> dict[str, float]:
        return {"mean": self.mean, "low": self.low, "high": self.high}

    def times(self, factor: float) -> "Estimate":
        return Estimate(self.mean * factor, self.error * abs(factor))


def share_error(hits: Floats, squares: Floats, groups: int, members: int) -> Floats:
    """The standard error of `hits / (groups * members)`, with the group as the sampling unit.

    `squares` sums the square of each group's hits. One group has no spread, and gives NaN.
    """
    spread = np.maximum(squares - hits**2 / groups, 0)
    return np.sqrt(spread / (groups * (groups - 1) or np.nan)) / members


def share_interval(
    hits: Floats, squares: Floats, groups: int, members: float, level: float
) -> tuple[Floats, Floats]:
    """Clopper and Pearson's interval at the effective sample size (Korn and Graubard's method).

    It stays within 0 and 1 and holds for rare events, where a normal interval does neither.
    """
    if isinstance(level, str) or not 0 < level < 1:
        raise ValueError(f"level must be between 0 and 1, such as 0.95, not {level!r}")
    size = groups * members
    independent = hits * (1 - hits / size)
    # The added 1 steadies a small sample. With no spread to go by, assume that groups move as one.
    effect = (squares - hits**2 / groups + 1) / (independent + 1)
    effect = np.where((independent > 0) & (groups > 1), effect, members)
    yes, no, tail = hits / effect, (size - hits) / effect, (1 - level) / 2
    low = np.where(yes > 0, betaincinv(yes, no + 1, tail), 0.0)
    high = np.where(no > 0, betaincinv(yes + 1, no, 1 - tail), 1.0)
    return low, high
