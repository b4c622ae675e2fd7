"""Price patterns by their played difficulty, let the players respond, and price again."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from mjlab.rules.rulesets import RuleSet, ruleset
from mjlab.runs.arithmetic import exp, log, total
from mjlab.studies.played import ORDINARY, PLAYER, Seen, count_patterns
from mjlab.studies.stored import Runs, Study

HANDS = {"zung_jung": 8000, "mcr": 4000}  # in each round
MOST_ROUNDS = 8
ENOUGH = 20  # wins that must show a pattern under the listed values, for it to be repriced
NOISE = 1.5  # two samples of the same play are about 1 apart


@dataclass(frozen=True, repr=False, eq=False)
class Repricing:
    rules: RuleSet
    rounds: tuple[Seen, ...]  # the first was played with the listed values

    @property
    def names(self) -> list[str]:
        """The patterns that are repriced. The others keep their listed values."""
        shown, values = self.rounds[0].shown, self.rules.values
        ordinary = (n for n, e in self.rules.entries.items() if not (e.bonus or e.alone))
        return [name for name in ordinary if values[name] and shown[name] >= ENOUGH]

    def _law(self, seen: Seen) -> pd.Series:
        found = seen.difficulty.loc[self.names]
        hardness = found.N.fillna(found.low)
        return pd.Series(exp(log(hardness.to_numpy()) * log(2) / log(10)), hardness.index)

    @property
    def values(self) -> pd.DataFrame:
        """Column k holds the values of round k; the last is what the last round warrants."""
        listed = pd.Series(self.rules.values)[self.names]
        # Fitted once, as `audit` does: a unit that moved would change what the minimum means.
        unit = exp(total(log((listed / self._law(self.rounds[0])).to_numpy())) / len(listed))
        priced = [(unit * self._law(seen)).round().clip(lower=1) for seen in self.rounds]
        return pd.DataFrame(dict(enumerate([listed, *priced]))).astype(int)

    def repriced(self) -> RuleSet:
        name, values = f"{self.rules.name} (priced by play)", self.values.iloc[:, -1].to_dict()
        return self.rules.derive(name=name, patterns=values)

    def distance(self, a: int, b: int) -> float:
        """The root mean square change in the patterns' shares of wins, in standard errors."""
        one, other = self.rounds[a], self.rounds[b]
        # On this scale a share's error depends on the number of wins alone.
        x, y = (2 * np.arcsin(np.sqrt(seen.frequencies[self.names])) for seen in (one, other))
        return float(np.sqrt(((x - y) ** 2).mean() / (1 / one.wins + 1 / other.wins)))

    @property
    def verdict(self) -> str:
        """Settled if the last round is like the two before it; a cycle if like only older ones."""
        alike = [self.distance(-1, k) < NOISE for k in reversed(range(len(self.rounds) - 1))]
        if alike[:2] == [True, True]:
            return "settled"
        return "cycles" if any(alike) and self.distance(-1, -2) > 2 * NOISE else "still moving"

    @property
    def frame(self) -> pd.DataFrame:
        """Each round's draws, and its distance from the last round and the one before."""
        rows = [
            [seen.hands, seen.draw_rate]
            + [self.distance(k, k - back) if k >= back else np.nan for back in (1, 2)]
            for k, seen in enumerate(self.rounds)
        ]
        columns = ["hands", "draw_rate", "from_last", "from_two_back"]
        return pd.DataFrame(rows, columns=columns).rename_axis("round")

    def __repr__(self) -> str:
        return (
            f"{self.rules.name}, {len(self.names)} patterns: {self.verdict} "
            f"after {len(self.rounds) - 1} rounds"
        )


def _repricing(runs: Runs) -> dict[str, Repricing]:
    loops, listed = {}, ORDINARY.load()
    for name, hands in HANDS.items():
        loop = Repricing(ruleset(name), (listed[name],))
        while loop.verdict == "still moving" and (k := len(loop.rounds)) <= MOST_ROUNDS:
            # Fresh walls each round, or rounds would agree merely by sharing their luck.
            label, rules = f"{name} {k}", loop.repriced()
            counts = runs.play(label, rules, PLAYER, hands, seed=100 + k, keep=count_patterns)
            loop = Repricing(loop.rules, (*loop.rounds, Seen(counts)))
        loops[name] = loop
    return loops


REPRICING = Study("repricing", _repricing)
