"""The essay's experiment: the same value for each pattern and the same cap, added or multiplied.

The patterns are Hong Kong's. One of n fan is worth 2ⁿ points alone in both games, and a win needs
at least one pattern, so the two allow the same wins. The players read the values from the rules.
They are untuned, since the two games would borrow their constants from different rule sets.
"""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from mjlab.game import events as e
from mjlab.rules.rulesets import RuleSet, ruleset
from mjlab.runs.chunks import Job
from mjlab.runs.intervals import Estimate
from mjlab.studies import luck
from mjlab.studies.fits.tuning import UNTUNED_PLAYER
from mjlab.studies.stored import Runs, Study
from mjlab.studies.variants import biggest_hands, mean_of, share_of, sums_of
from mjlab.table.results import Played

WAYS = ("adding", "multiplying")
CAPS, CAP = (32, 128, 1024), 128
MATCH, HANDS, SKILL_HANDS, SKILL_CHUNK = 16, 16_000, 48_000, 1000
# Common patterns of other games, each at about the fan that its difficulty by offers warrants.
NEW_PATTERNS = {
    "all_simples": 1,
    "at_least_two_identical_sequences": 2,
    "three_similar_sequences": 2,
    "pure_straight": 2,
    "outside_hand": 2,
    "three_concealed_pungs": 3,
}
LUCKY_VALUES = (8, 16, 32, 64, 88, 128, 256, 512)  # in MCR's points


def game(way: str, cap: int = CAP, new_patterns: bool = False) -> RuleSet:
    """The cap is a power of 2."""
    base, top = ruleset("hong_kong"), cap.bit_length() - 1
    fan = {name: min(n, top) for name, n in base.values.items()} | (
        NEW_PATTERNS if new_patterns else {}
    )
    name = f"{way.capitalize()}, cap {cap}" + (", with new patterns" if new_patterns else "")
    shared: dict[str, Any] = {"name": name, "limit_hands_from": 0}
    if way == "multiplying":
        doubling = [2**n for n in range(top + 1)]
        return base.derive(patterns=fan, scale=doubling, limit=top, minimum=1, **shared)
    values = {pattern: 2**n for pattern, n in fan.items()}
    return base.derive(
        patterns=values, combine="sum", unit="points", limit=cap, minimum=2, **shared
    )


def _gains(played: Played) -> Any:
    return np.array([game._gains_by_player for game in played.games])


def _count_matches(played: Played) -> dict[str, Any]:
    gains = _gains(played)
    _, decided = biggest_hands(gains, MATCH)
    return {
        "wins": sums_of(n for game in played.games for n in game._events(e.COLLECTED)[:, 2]),
        "squares": sums_of((gains**2).sum(1)),
        "decided": [int(decided.sum()), len(decided)],
    }


def _count_lucky(played: Played) -> dict[str, Any]:
    """The matches that a player wins, if their first hand is made a win of each value.

    It is a self-draw in every third match, and otherwise from the next player.
    """
    rules, gains = played.rules, _gains(played)
    rest = gains[: len(gains) // MATCH * MATCH].reshape(-1, MATCH, 4)[:, 1:].sum(axis=1)
    base, drawn = rules.settings["payments.base"], np.arange(len(rest)) % 3 == 0
    won = []
    for value in LUCKY_VALUES:
        paid = base + value * np.where(drawn[:, None], [1, 1, 1], [1, 0, 0])
        totals = rest + np.column_stack([paid.sum(axis=1), -paid])
        won.append(int((totals[:, 0] > totals[:, 1:].max(axis=1)).sum()))
    return {"matches": len(rest), "won": won}


@dataclass(frozen=True, repr=False, eq=False)
class Adding:
    _matches: dict[tuple[str, int, bool], dict[str, Any]]  # by way, cap and new patterns
    _skill: dict[str, list[int]]
    _lucky: dict[str, Any]

    def _measures(self, way: str, cap: int, new_patterns: bool) -> dict[str, dict[str, float]]:
        counts = self._matches[way, cap, new_patterns]
        win, squares = mean_of(counts["wins"]), mean_of(counts["squares"])
        spread = np.sqrt(squares.mean / 4) / win.mean
        # As if independent, which errs wide: a big win raises both terms of the ratio.
        error = spread * np.hypot(squares.error / squares.mean / 2, win.error / win.mean)
        return {
            "decides": share_of(*counts["decided"]),
            "spread": Estimate(spread, error).interval,
            "mean_win": win.interval,
        }

    def frame(self, cap: int = CAP, new_patterns: bool = False) -> pd.DataFrame:
        """How often one hand `decides` a match; a hand's `spread`, in mean wins; the `mean_win`."""
        if (WAYS[0], cap, new_patterns) not in self._matches:
            raise ValueError(f"the caps played are {CAPS}, and with new patterns only {CAP}")
        rows = {way: pd.DataFrame(self._measures(way, cap, new_patterns)).unstack() for way in WAYS}
        return pd.DataFrame(rows).T

    @property
    def skill(self) -> pd.DataFrame:
        """The `hands` after which `balanced` leads a `fast` player 95 times in 100."""
        rows = {way: luck.summary(counts, SKILL_HANDS) for way, counts in self._skill.items()}
        return pd.DataFrame(rows).T[["hands", "fewest", "most"]]

    @property
    def lucky_hand(self) -> pd.DataFrame:
        """The share of MCR matches won by a player who is given one win of each value."""
        shares = [share_of(won, self._lucky["matches"]) for won in self._lucky["won"]]
        return pd.DataFrame(shares, pd.Index(LUCKY_VALUES, name="value"))

    def __repr__(self) -> str:
        return f"Adding against multiplying: {HANDS // MATCH:,} matches of {MATCH} hands each way"


def _adding(runs: Runs) -> Adding:
    play = partial(runs.play, players=UNTUNED_PLAYER, hands=HANDS, seed=1600, record=True)
    matches, skill = {}, {}
    for way in WAYS:
        for cap, new_patterns in [*((cap, False) for cap in CAPS), (CAP, True)]:
            rules = game(way, cap, new_patterns)
            matches[way, cap, new_patterns] = play(rules.name, rules, keep=_count_matches)
        given = SKILL_CHUNK, game(way), UNTUNED_PLAYER
        job = Job(luck.count, given, 1601, SKILL_HANDS, SKILL_CHUNK, "hands")
        skill[way] = runs.job(f"Skill, {way}", job)
    return Adding(matches, skill, play("MCR", "mcr", players="balanced", keep=_count_lucky))


ADDING = Study("adding", _adding)
