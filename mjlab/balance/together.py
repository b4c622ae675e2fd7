"""How often each two of a rule set's patterns come in one hand, and what they then score."""

from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from mjlab.balance.census import Census
from mjlab.balance.mends import repeats
from mjlab.balance.worth import points_of
from mjlab.chances.offers.experiment import overlaps
from mjlab.chances.offers.result import ANY, Offers
from mjlab.rules.rulesets import RuleSet


class Together(NamedTuple):
    """In combinations, or in chances of an offer. The diagonals are each pattern's own."""

    shown: pd.DataFrame
    scored: pd.DataFrame
    wins: float

    @classmethod
    def by_census(cls, counted: Census) -> "Together":
        return cls(counted.overlaps, counted.scored, counted.wins)

    @classmethod
    def by_offers(cls, rules: RuleSet, found: Offers) -> "Together":
        """Two patterns score together unless one excludes the other. No third is considered."""
        entries, values = rules.entries, rules.values
        names = [name for name in found.patterns if values.get(name) and not entries[name].alone]
        shown = overlaps(found).loc[names, names]
        scored = shown.copy()
        for name in names:
            taken = [n for n in (*entries[name].excludes, *entries[name].less) if n in names]
            scored.loc[name, taken] = scored.loc[taken, name] = 0.0
        return cls(shown, scored, found.chances[ANY].mean)


def points_together(rules: RuleSet, group: Sequence[str]) -> tuple[int, int]:
    """The points of a group's first pattern, and of them all, each as many times as it must count.

    Big Three Dragons always brings three Value Honors, not one.
    """
    values = [[rules.values[name]] * times for name, times in repeats(rules, group).items()]
    return points_of(rules, *values[0]), points_of(rules, *(v for each in values for v in each))
