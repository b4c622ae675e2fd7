"""How often each two of a rule set's patterns come in one hand, by the census or by offers."""

from typing import NamedTuple

import pandas as pd

from mjlab.balance.census import Census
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
