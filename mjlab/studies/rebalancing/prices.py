"""From difficulties to values, by the law and on a scale."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from mjlab.balance.pricing import Priced, on_tiers, priced, with_one_limit
from mjlab.balance.scales import points
from mjlab.balance.worth import check_unit, nearest, points_of, tiers_of
from mjlab.rules.patterns import find
from mjlab.rules.rulesets import RuleSet
from mjlab.runs.inputs import unknown, whole_number
from mjlab.table.seating import MAX_WORTH


@dataclass(frozen=True)
class Choices:
    """What the designer decides. Making one checks it."""

    rules: RuleSet
    scale: Any = None
    base: float = 2
    per: float = 10
    unit: float | None = None
    pins: Mapping[Any, Any] | None = None
    tiers: list[int] = field(init=False)
    pinned: dict[str, int] = field(init=False)

    def __post_init__(self) -> None:
        points(1, base=self.base, per=self.per)
        check_unit(self.unit)
        object.__setattr__(self, "tiers", tiers_of(with_one_limit(self.rules), self.scale))
        object.__setattr__(self, "pinned", self._read_pins())

    def _read_pins(self) -> dict[str, int]:
        if not isinstance(self.pins, Mapping | None):
            raise ValueError(
                f'pins must be a dict, such as {{"all_triplets": 6}}, not {self.pins!r}'
            )
        rules, pinned = self.rules, {}
        titles = {entry.title.lower(): name for name, entry in rules.entries.items()}
        for given, value in (self.pins or {}).items():
            name = titles.get(str(given).strip().lower()) or find(given, rules.patterns).name
            if name not in rules.entries:
                raise ValueError(f"cannot pin it: {unknown('pattern', name, rules.entries)}")
            if name in pinned:
                raise ValueError(f"{name} is pinned twice")
            most = min(max(rules.settings["limit"] or MAX_WORTH, rules.values[name]), MAX_WORTH)
            pinned[name] = whole_number(value, f"the pin for {name}", 0, most)
        return pinned

    @property
    def shrink(self) -> float:
        """Below 1 if a named scale stops short of the rule set's highest points."""
        top, own_top = (points_of(self.rules, t[-1]) for t in (self.tiers, tiers_of(self.rules)))
        return min(top / max(own_top, 1), 1.0) if self.rules.settings["combine"] == "sum" else 1.0

    def law(self, difficulty: pd.Series) -> pd.Series:
        return points(difficulty.dropna(), base=self.base, per=self.per)

    def unit_for(self, difficulty: pd.Series) -> float:
        """The points for one point of the law. By default, those that keep the mean value.

        Where patterns multiply, it is no more than a win with no pattern is worth: any more would
        be multiplied in again for each pattern of a hand.
        """
        rules, law = self.rules, self.law(difficulty)
        if law.empty:
            raise ValueError(f"no pattern of {rules.name} has a difficulty by this measure")
        listed = np.array([points_of(rules, rules.values[name]) for name in law.index])
        fitted = self.shrink * float(np.exp(np.log(listed / law).mean()))
        return self.unit or min(fitted, points_of(rules) or math.inf)

    def price(self, difficulty: pd.Series, minimum: int | None = None) -> Priced:
        """A pattern with no difficulty keeps its value, if the scale and the limit allow it."""
        rules = with_one_limit(self.rules)
        wanted = on_tiers(rules, self.unit_for(difficulty) * self.law(difficulty), self.tiers)
        for name, value in rules.values.items():
            entry = rules.entries[name]
            apart = name in wanted or entry.bonus or entry.alone or not value
            if not apart and (self.scale is not None or value > self.tiers[-1]):
                worth = self.shrink * max(points_of(rules, value), 1)
                wanted[name] = nearest(rules, worth, self.tiers)
        return priced(rules, wanted, self.tiers, pins=self.pinned, minimum=minimum)
