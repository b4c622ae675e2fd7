"""Scoring scales, and the law that turns difficulty into points: log₂F = log₁₀N."""

import itertools
import math
import numbers
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
import pandas as pd

from mjlab.runs.inputs import plain, unknown, whole_number

MAX_TIERS = 100


@dataclass(frozen=True, repr=False)
class Scale:
    """Tiers of points, each a step above the last. The steps in `then` repeat for ever."""

    name: str
    first: Fraction
    steps: tuple[Fraction, ...]
    then: tuple[Fraction, ...]
    tiers: int  # how many are shown

    def _all(self) -> Iterator[Fraction]:
        steps = itertools.chain(self.steps, itertools.cycle(self.then))
        return itertools.accumulate(steps, lambda a, b: a * b, initial=self.first)

    @property
    def points(self) -> list[float]:
        return [_plain(tier) for tier in itertools.islice(self._all(), self.tiers)]

    @property
    def frame(self) -> pd.DataFrame:
        """Each tier's points, and their ratio to the tier below."""
        tiers = list(itertools.islice(self._all(), self.tiers))
        ratios = ["", *(str(b / a) for a, b in itertools.pairwise(tiers))]
        return pd.DataFrame({"points": self.points, "ratio": ratios}).rename_axis("tier")

    def whole_tiers(self, most: int) -> list[int]:
        """Its different tiers that are whole numbers, up to a highest."""
        tiers = itertools.takewhile(lambda tier: tier <= most, self._all())
        return sorted({int(tier) for tier in tiers if tier.denominator == 1})

    def nearest(self, points: float) -> float:
        """The tier nearest in ratio: between 4 and 8 the boundary is 5.66, not 6."""
        below = self.first
        for above in self._all():
            if above >= points:
                return _plain(below if points / below < above / points else above)
            below = above
        return _plain(below)

    def __repr__(self) -> str:
        more = ", ..." if self.then else ""
        tiers = (f"{tier:.0f}" if tier >= 1e5 else f"{tier:.6g}" for tier in self.points)
        return f"{self.name}: {', '.join(tiers)}{more}"


def _plain(tier: Fraction) -> float:
    return int(tier) if tier.denominator == 1 else float(tier)


def _fractions(given: Any, what: str, least: float) -> tuple[Fraction, ...]:
    items = given.replace(",", " ").split() if isinstance(given, str) else given
    try:
        items = list(itertools.islice(items, MAX_TIERS + 1))
        # Through float, so that a huge exponent is refused rather than written out.
        found = [Fraction(x) if "/" in str(x) else Fraction(str(float(x))) for x in items]
    except (TypeError, ValueError, ZeroDivisionError, OverflowError):
        raise ValueError(f"{what} must be numbers such as 2, 1.5 or 4/3, not {given!r}") from None
    if len(found) > MAX_TIERS or not all(least <= x <= 10**9 for x in found):
        raise ValueError(f"{what} must be at most {MAX_TIERS} numbers from {least:g} to a billion")
    return tuple(found)


def scale(
    name_or_points: Scale | str | Sequence[float] | None = None,
    *,
    steps: Any = (),
    then: Any = (),
    tiers: int = 12,
    name: str = "Your scale",
) -> Scale:
    """A scale by name, by its points, or from 1 by a rule: `scale(steps="2 2", then="3/2 4/3")`."""
    if name_or_points is None:
        steps, then = _fractions(steps, "steps", 1), _fractions(then, "then", 1)
        if not steps + then or (then and math.prod(then) < 1.01):
            raise ValueError("a scale needs steps, and those that repeat must rise by 1% or more")
        if max(steps + then) > 1000:
            raise ValueError("a step multiplies by at most 1,000")
        tiers = whole_number(tiers, "tiers", 2, MAX_TIERS) if then else len(steps) + 1
        return Scale(name, Fraction(1), steps, then, tiers)
    if steps or then:
        raise ValueError("give a scale's name or points, or else its steps, but not both")
    if isinstance(name_or_points, Scale):
        return name_or_points
    if isinstance(name_or_points, str) and not name_or_points.strip()[:1].isdigit():
        key = plain(name_or_points).replace("hong_kong", "old_style")
        if key not in SCALES:
            raise ValueError(unknown("scale", name_or_points, SCALES))
        return SCALES[key]
    points = _fractions(name_or_points, "a scale's points", 0.001)
    if len(points) < 2 or sorted(points) != list(points):
        raise ValueError("a scale needs two or more points, from the lowest up")
    ratios = tuple(b / a for a, b in itertools.pairwise(points))
    return Scale(name, points[0], ratios, (), len(points))


SCALES = {
    "multiplicative": scale(then="2", name="Multiplicative"),
    "old_style": scale(steps="2 " * 4, then="2 1", name="Old Style"),
    "qingzhang": scale(steps="2 " * 4, then="3/2 4/3", name="Qingzhang"),
    # The last step would be 3/2, to 96. The rules stop at 88.
    "mcr": scale(steps="2 2 " + "3/2 4/3 " * 4 + "11/8", name="MCR"),
    "zung_jung": scale(steps="2 2 3/2 " + "4/3 5/4 6/5 " * 4, name="Zung Jung ÷ 5"),
}
_named = scale  # `points` has an argument of this name


def points(
    difficulty: Any, scale: Any = None, *, base: float = 2, per: float = 10, anchor: float = 1
) -> Any:
    """The points F for a difficulty N, or for many: F doubles for each tenfold N.

    More generally F grows `base` times for each `per` times N, and is 1 when N is `anchor`. With a
    scale, it is the tier nearest in ratio.
    """
    for name, value, least in ("base", base, 1), ("per", per, 1), ("anchor", anchor, 0):
        if not isinstance(value, numbers.Real) or not least < float(value) < math.inf:
            raise ValueError(f"{name} must be a number above {least}, not {value!r}")
    try:
        given = np.asarray(difficulty, float)
    except (TypeError, ValueError, OverflowError):
        raise ValueError(
            f"difficulty must be a number, not {difficulty!r}: for a pattern, use difficulty(...)"
        ) from None
    if (given <= 0).any() or np.isinf(given).any() or (given.ndim == 0 and np.isnan(given)):
        raise ValueError("difficulty must be above 0 and finite: it is one win in so many")
    with np.errstate(over="ignore"):
        found = float(base) ** (np.log10(given / anchor) / math.log10(per))
    if np.isinf(found).any():
        raise ValueError("these points are too large for a number: lower base or raise per")
    if scale is not None:
        nearest = _named(scale).nearest
        found = np.reshape([x if np.isnan(x) else nearest(x) for x in found.flat], given.shape)
    if isinstance(difficulty, pd.Series):
        return pd.Series(found, difficulty.index, name="points")
    return found if given.ndim else found.item()


def largest_overlap(higher: float, lower: float, *, base: float = 2, per: float = 10) -> float:
    """The share of a pattern's hands that may show a cheaper one too, if adding is to be fair.

    It solves higher × base^log(1 ÷ share) = higher + lower: one tenth for equal values.
    """
    if not 0 < lower <= higher:
        raise ValueError("give two values above 0, the higher first")
    return per ** -math.log(1 + lower / higher, base)
