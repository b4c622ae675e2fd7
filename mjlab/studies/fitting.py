"""Fit the weights of `Calls` to play, so that the census can speak for patterns too rare to see.

Weights alone fit badly: players steer, which narrows the whole range of difficulty. So the estimate
is the weighted difficulty raised to a power, fitted with them.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import least_squares

from mjlab.balance.census import Census, census
from mjlab.balance.difficulty import NO_CALLS, Calls, difficulty, weighed
from mjlab.rules.rulesets import Rules, RuleSet, ruleset
from mjlab.runs.inputs import plain, unknown
from mjlab.runs.layout import Floats
from mjlab.studies.played import ORDINARY, Seen, count_patterns
from mjlab.table.results import Played

ENOUGH = 10  # wins that must show a pattern, for it to be fitted
FEWEST = 6  # patterns
PULL = 0.05


@dataclass(frozen=True, repr=False, eq=False)
class Fit:
    rules: RuleSet
    calls: Calls
    power: float
    # Each pattern's N as played and as estimated. For `weights_only` (the power held at 1) and
    # `held_out`, the pattern was left out of the fit.
    frame: pd.DataFrame

    def difficulty(self, patterns: Any) -> Any:
        """The estimate of N in play, for a structural pattern or a list of them."""
        return difficulty(patterns, self.calls, shapes=self.rules) ** self.power

    @property
    def misses(self) -> pd.DataFrame:
        """The factor by which each estimate misses play: the root mean square and the worst."""
        logs = np.log(self.frame.drop(columns="played").div(self.frame.played, axis=0))
        return np.exp(pd.DataFrame({"typical": (logs**2).mean() ** 0.5, "worst": logs.abs().max()}))

    def __repr__(self) -> str:
        weights = ", ".join(f"{name} {weight:.3g}" for name, weight in vars(self.calls).items())
        return f"{weights}, power {self.power:.2f}; fitted to {len(self.frame)} patterns"


def _fit(counted: Census, played: pd.Series, bend: bool = True) -> tuple[Calls, float]:
    """Least squares in log N, so that rare patterns count as much as common ones."""
    structures = counted.structures.to_numpy(float)
    rows = structures[[list(counted.patterns).index(name) for name in played.index]]

    def model(logs: Floats) -> tuple[Calls, float]:
        chow, pung, special, power = np.exp(logs).tolist()
        return Calls(chow=chow, pung=pung, special=special), power if bend else 1

    def misses(logs: Floats) -> Any:
        calls, power = model(logs)
        hard = structures[-1] @ calls.weights / (rows @ calls.weights)
        # Play fixes little but the ratios of the weights: a faint pull to the published ones
        # settles the rest.
        return np.append(power * np.log(hard) - np.log(played.to_numpy()), PULL * (logs - start))

    start = np.log([*vars(Calls()).values(), 1])
    return model(least_squares(misses, start, bounds=(-6.9, [13.8, 13.8, 13.8, 1])).x)


def fit_seen(rules: Rules, seen: Seen) -> Fit:
    rules = ruleset(rules)
    counted, found = census(shapes=rules), seen.difficulty
    names = [
        name
        for name, combinations in counted.frame.combinations.items()
        if combinations and found.seen[name] >= ENOUGH
        if not (rules.entries[name].closed or rules.entries[name].alone)
    ]
    if len(names) < FEWEST:
        raise ValueError(
            f"only {len(names)} structural patterns came in {ENOUGH} wins or more, and a fit "
            f"needs {FEWEST}: play more hands"
        )
    played = found.N[names]

    def estimate(calls: Calls, power: float = 1) -> pd.Series:
        return weighed(counted, calls)[names] ** power

    def held_out(bend: bool) -> dict[str, float]:
        return {name: estimate(*_fit(counted, played.drop(name), bend))[name] for name in names}

    best = _fit(counted, played)
    columns = {"played": played, "combinations": estimate(NO_CALLS), "published": estimate(Calls())}
    columns |= {"weights_only": held_out(False), "held_out": held_out(True)}
    return Fit(rules, *best, pd.DataFrame(columns | {"fitted": estimate(*best)}))


def fit_calls(play: Played | str = "zung_jung") -> Fit:
    """Fit to the result of `play`, or to the stored ordinary play of a rule set, by name."""
    if isinstance(play, Played):
        return fit_seen(play.rules, Seen(count_patterns(play)))
    stored = ORDINARY.load()
    if not isinstance(play, str) or plain(play) not in stored:
        raise ValueError(unknown("stored play", play, list(stored), "(or give a result of play)"))
    return fit_seen(play, stored[plain(play)])
