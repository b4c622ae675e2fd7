"""Difficulty as it is played: by four ordinary players, and by one who chases a pattern."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from mjlab.balance.frequencies import of_wins
from mjlab.game.state import CHANCES
from mjlab.players.registry import chaser, player
from mjlab.runs.intervals import share_error, share_interval
from mjlab.studies.stored import Runs, Study
from mjlab.table.results import Played

# The ordinary player of these studies: one who does not defend.
PLAYER = player("balanced", caution=0)

HANDS = {"riichi": 40_000, "zung_jung": 30_000, "mcr": 12_000}
CHASE_RULES, CHASE_HANDS = "zung_jung", 48_000  # no minimum, so any pattern is a legal win
PATTERNS = [
    *("all_simples", "three_similar_sequences", "pure_straight", "seven_pairs", "mixed_one_suit"),
    *("all_triplets", "pure_one_suit", "thirteen_orphans", "big_three_dragons", "all_honors"),
    *("big_four_winds", "four_identical_sequences"),
]


def one_in(hits: pd.Series, trials: int) -> pd.DataFrame:
    """N with its exact 95% interval. What was never seen has only `low`, a bound."""
    hits = hits.astype(float)
    low, high = (pd.Series(end, hits.index) for end in share_interval(hits, hits, trials, 1, 0.95))
    shares = pd.DataFrame({"N": hits / trials, "low": high, "high": low})
    return (1 / shares.replace(0, np.nan)).assign(seen=hits.astype(int))


@dataclass(frozen=True, repr=False, eq=False)
class Seen:
    """What was counted in some hands of ordinary play."""

    counts: dict[str, Any]

    @property
    def hands(self) -> int:
        return int(self.counts["hands"])

    @property
    def wins(self) -> int:
        return int(self.counts["wins"])

    @property
    def draw_rate(self) -> float:
        return float(self.counts["draws"] / self.hands)

    @property
    def turns(self) -> float:
        """The mean number of discards by one player in a hand."""
        return float(self.counts["discards"] / self.hands / 4)

    @property
    def shown(self) -> pd.Series:
        """The wins that showed each pattern, scored or excluded."""
        return pd.Series(self.counts["shown"])

    @property
    def frequencies(self) -> pd.Series:
        return of_wins(self.shown / self.wins, self.wins)

    @property
    def difficulty(self) -> pd.DataFrame:
        return one_in(self.shown, self.wins)

    @property
    def chances(self) -> pd.DataFrame:
        """As `Played.chances`."""
        columns = {}
        for name, cells in self.counts["chances"].items():
            hits, squares = np.array(cells, float)
            columns[name] = hits / (4 * self.hands)
            columns[f"{name}_error"] = share_error(hits, squares, self.hands, 4)
        return pd.DataFrame(columns, list(CHANCES))

    def __repr__(self) -> str:
        return (
            f"{self.hands:,} hands: {self.wins:,} wins, {self.draw_rate:.1%} drawn, "
            f"{self.turns:.1f} discards a player"
        )


def count_patterns(played: Played) -> dict[str, Any]:
    return {
        "hands": played.hands,
        "wins": played.wins,
        "draws": played.sums("draws", 0).total,
        "discards": played.sums("turns").total,
        "shown": played.patterns().shown.to_dict(),
    }


def count_all(played: Played) -> dict[str, Any]:
    chances = {
        verb: np.transpose([played.sums(f"{verb} {chance}") for chance in CHANCES]).tolist()
        for verb in ("offered", "made")
    }
    return count_patterns(played) | {"chances": chances}


def _ordinary(runs: Runs) -> dict[str, Seen]:
    return {
        rules: Seen(runs.play(rules, rules, PLAYER, hands, seed=1, keep=count_all, watch=PATTERNS))
        for rules, hands in HANDS.items()
    }


def count_chase(name: str, played: Played) -> dict[str, int]:
    made, squares = played.sums(f"shown {name}", 0)
    return {"made": made, "squares": squares, "discards": played.sums("turns").total}


def _chasing(runs: Runs) -> pd.DataFrame:
    """N is how many times less often the chaser wins than a fast player in its seat."""
    free = runs.play("any win", CHASE_RULES, "fast", 100_000, seed=2, keep=count_patterns)
    rows = {}
    for name in PATTERNS:
        table, keep = (chaser(name), "fast", "fast", "fast"), partial(count_chase, name)
        rows[name] = runs.play(name, CHASE_RULES, table, CHASE_HANDS, seed=3, keep=keep)
    made, squares = (pd.DataFrame(rows).loc[key].astype(float) for key in ("made", "squares"))
    low, high = share_interval(made, squares, CHASE_HANDS // 4, 4, 0.95)
    rates = pd.DataFrame({"N": made / CHASE_HANDS, "low": high, "high": low})
    any_win = free["wins"] / (4 * free["hands"])
    return (any_win / rates.replace(0, np.nan)).assign(seen=made.astype(int), rate=rates.N)


ORDINARY, CHASING = Study("ordinary", _ordinary), Study("chasing", _chasing)
