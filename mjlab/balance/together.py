"""Whether two patterns in one hand are paid more than they are worth."""

import itertools
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from mjlab.balance.census import Census
from mjlab.balance.mends import repeats
from mjlab.balance.worth import adds, points_of, value_for
from mjlab.chances.offers.experiment import overlaps
from mjlab.chances.offers.result import ANY, Offers
from mjlab.rules.rulesets import RuleSet

COLUMNS = [
    *("a", "b", "points", "warranted", "warranted_by_b", "suggested"),
    *("overlap", "frequency", "excess", "implied"),
]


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


def fair_together(rules: RuleSet, first: float, rarer: float, exponent: float) -> float:
    """What a group is worth that is so many times `rarer` than its first pattern.

    The law raises the whole of what that pattern's win is paid, any base payment included.
    """
    base = rules.settings["payments.base"] if adds(rules) else 0
    return (base + first) * rarer**exponent - base


def overpaid_pairs(rules: RuleSet, found: Together, exponent: float) -> pd.DataFrame:
    """The pairs that score more than they are worth, by excess times frequency, the worst first."""
    rows, values = [], rules.values
    n, scored = found.shown.to_dict(), found.scored.to_dict()
    for a, b in itertools.combinations(sorted(n, key=lambda name: -values[name]), 2):
        if not scored[a][b]:
            continue
        first, together = points_together(rules, (a, b))
        by_a, by_b = (fair_together(rules, first, n[x][x] / n[a][b], exponent) for x in (a, b))
        by_b = by_b if values[a] == values[b] else math.nan
        fair = float(np.fmin(by_a, by_b))
        if together > fair * (1 + 1e-9) > 0:
            shares = n[a][b] / n[a][a], scored[a][b] / found.wins
            suggested = max(value_for(rules, fair, at_most=True), values[a])
            excess, implied = together - fair, n[a][b] in (n[a][a], n[b][b])
            rows.append((a, b, together, by_a, by_b, suggested, *shares, excess, implied))
    rows.sort(key=lambda row: -row[-2] * row[-3])
    return pd.DataFrame(rows, columns=COLUMNS).astype({"implied": bool})
