"""Estimates and intervals for what is counted in groups, such as the hands played on one wall."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import betaincinv

Floats = NDArray[np.float64]

Z = 1.959963984540054  # standard errors on either side of a 95% interval
BATCHES = 100  # an error from so many is itself uncertain by 7%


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


def estimate(
    batches: pd.DataFrame,
    value: str,
    *,
    per: str | None = "hands",
    by: str | list[str] | None = None,
    against: Any = None,
) -> Any:
    """The total of `value` for each of `per`, with its error from the spread between batches.

    Both are columns, or sums of columns such as "wins - deal_ins"; `per=None` counts the rows.
    With `by`, the answer is a frame of `mean`, `error`, `low` and `high` for each group. With
    `against` too, it is each other group's lead over that one, paired batch by batch.
    """
    keys = [by] if isinstance(by, str) else list(by or [])
    if against is not None and not keys:
        raise ValueError("against names one of the groups in by: give by too")
    columns = {"value": _column(batches, value), "per": _column(batches, per or "batch * 0 + 1")}
    if not all(map(pd.api.types.is_numeric_dtype, columns.values())):
        raise ValueError(f"value and per must be numbers, and one of {value!r} and {per!r} is not")
    groups = [_column(batches, key).rename(key) for key in keys] or [np.zeros(len(batches))]
    totals = pd.DataFrame(columns, dtype=float).groupby(
        [*groups, _column(batches, "batch")], observed=True, sort=False
    )
    wide = totals.sum().unstack(fill_value=0, sort=False)
    means = wide.value.sum(axis=1) / wide.per.sum(axis=1)
    # The delta method: to first order, a ratio's error is the sum of these over the batches.
    residuals = (wide.value - wide.per.mul(means, axis=0)).div(wide.per.sum(axis=1), axis=0)
    if against is not None:
        if against not in means.index:
            raise ValueError(f"against must be one of {list(means.index)}, not {against!r}")
        means = (means - means.loc[against]).drop(against)
        residuals = (residuals - residuals.loc[against]).drop(against)
    count = residuals.shape[1]
    errors = np.sqrt((residuals**2).sum(axis=1, skipna=False) * count / (count - 1 or np.nan))
    if not keys:
        return Estimate(float(means.iloc[0]), float(errors.iloc[0]))
    ends = {"low": means - Z * errors, "high": means + Z * errors}
    return pd.DataFrame({"mean": means, "error": errors} | ends)


def _column(batches: pd.DataFrame, text: str) -> pd.Series:
    if not isinstance(batches, pd.DataFrame) or batches.empty:
        raise ValueError("give a frame of batches, such as play(...).batches, with some rows")
    try:
        return batches[text] if text in batches else batches.eval(text)
    except (NameError, SyntaxError, TypeError):
        raise ValueError(f"cannot read {text!r}: the columns are {', '.join(batches)}") from None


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
