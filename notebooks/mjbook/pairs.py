"""A verdict on any two patterns. The audit lists only the pairs that fail."""

import itertools
import math
from dataclasses import dataclass

import pandas as pd

from mjlab.balance.census import census
from mjlab.balance.difficulty import offered
from mjlab.balance.scales import points
from mjlab.balance.together import Together, points_together
from mjlab.rules.rulesets import Rules, RuleSet, ruleset

APART, EXCLUDED = "never together", "never scored together"
FAIR, OVER, IMPLIED = "not over-rewarded", "over-rewarded", "one implies the other"


@dataclass(frozen=True)
class Pair:
    a: str  # the higher-valued
    b: str
    share_of_a: float
    share_of_b: float
    frequency: float
    alone: int
    together: int
    warranted: float
    verdict: str


class Overlaps:
    """A rule set's census or offers, kept so that other values can be judged at once."""

    def __init__(self, rules: Rules, difficulty: str = "combinations") -> None:
        self.rules = ruleset(rules)
        if measured := offered(difficulty, shapes=self.rules):
            found = Together.by_offers(self.rules, measured)
        else:
            found = Together.by_census(census(shapes=self.rules))
        self.wins, self.both, self.scored = (
            found.wins,
            found.shown.to_dict(),
            found.scored.to_dict(),
        )
        self.names = [
            name for name, n in self.both.items() if n[name] and not self.rules.entries[name].alone
        ]

    def judge(self, a: str, b: str, rules: RuleSet | None = None) -> Pair:
        rules, n = rules or self.rules, self.both
        if a == b:
            raise ValueError("That is one pattern twice: pick two different ones.")
        values = rules.values
        # On a tie the stricter warrant counts, which is the rarer pattern's.
        a, b = sorted((a, b), key=lambda name: (-values[name], n[name][name]))
        if not n[a][b]:
            return Pair(a, b, 0, 0, 0, 0, 0, math.nan, APART)
        alone, together = points_together(rules, (a, b))
        warranted = alone * points(n[a][a] / n[a][b])
        if not self.scored[a][b]:
            verdict = EXCLUDED
        elif not 0 < warranted * (1 + 1e-9) < together:
            verdict = FAIR
        else:
            verdict = IMPLIED if n[a][b] in (n[a][a], n[b][b]) else OVER
        shares = n[a][b] / n[a][a], n[a][b] / n[b][b], self.scored[a][b] / self.wins
        return Pair(a, b, *shares, alone, together, warranted, verdict)

    def pairs(self, rules: RuleSet | None = None) -> list[Pair]:
        """Every pair that can be scored together."""
        every = itertools.combinations(self.names, 2)
        return [self.judge(a, b, rules) for a, b in every if self.scored[a][b]]


def by_the_law(rules: Rules) -> pd.DataFrame:
    """The pairs that a rule set scores together, with every value taken from the law.

    `frequency` is the share of all winning combinations that score the two.
    """
    found, rows = Overlaps(rules), {}
    for pair in found.pairs():
        a, b = pair.a, pair.b
        f_a, f_b, f_ab = (
            points(found.wins / found.both[x][y]) for x, y in [(a, a), (b, b), (a, b)]
        )
        rows[a, b] = (f_a + f_b, f_a * f_b, f_ab, pair.frequency)
    return pd.DataFrame(rows, ["added", "multiplied", "warranted", "frequency"]).T
