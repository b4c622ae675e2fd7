"""What defence is worth, and how much harder it makes each pattern."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from mjlab.runs.intervals import share_error
from mjlab.studies.played import CHASE_RULES, PATTERNS, PLAYER, Seen, count_chase, count_patterns
from mjlab.studies.stored import Runs, Study
from mjlab.table import session as s
from mjlab.table.players import chaser
from mjlab.table.results import Played

CHASED, CHASE_HANDS = ("pure_straight", "seven_pairs", "mixed_one_suit", "all_triplets"), 5000
OPPONENTS: dict[str, Any] = {"attackers": PLAYER, "defenders": "balanced"}
# Tenhou's Phoenix room in 2016, from blog.kobalab.net/entry/20180113/1515776231.
TENHOU = {"win": 0.211, "deal_in": 0.125, "draw": 0.162, "call": 0.344, "riichi": 0.17}
TENHOU_MEAN_WIN = 5647
_FACTS = {"win": s.WINS, "deal_in": s.DEAL_INS, "draw": s.DRAWS, "call": s.CALLS}
_FACTS |= {"riichi": s.RIICHI, "gain": s.GAIN, "won": s.WON}


@dataclass(frozen=True, eq=False)
class Defence:
    against_fast: pd.DataFrame  # one riichi player among three fast ones, with errors
    four: pd.DataFrame  # four defenders in riichi, beside Tenhou
    ordinary: dict[str, Seen]  # the patterns of four defenders
    chased: pd.DataFrame  # a chaser's rate of success against each sort of opponent


def _count(row: int, played: Played) -> dict[str, Any]:
    facts = {
        name: played._batch.sums.astype(np.int64)[:, row, fact].tolist()
        for name, fact in _FACTS.items()
    }
    return count_patterns(played) | {"facts": facts}


def _means(counts: dict[str, Any]) -> pd.DataFrame:
    """Means for each player and hand. Either way, a wall gives four of those."""
    sums, squares = np.array(list(counts["facts"].values()), float).T
    means = pd.DataFrame({"mean": sums / (4 * counts["walls"])}, list(counts["facts"]))
    means["error"] = share_error(sums, squares, counts["walls"], 4)
    means.loc["mean_win"] = means["mean"].won / means["mean"].win, np.nan
    return means.drop("won")


def _defence(runs: Runs) -> Defence:
    rivals = {}
    for name, who in ("attacker", PLAYER), ("defender", "balanced"):
        table, keep = [who, "fast", "fast", "fast"], partial(_count, 0)
        counts = runs.play(f"{name} and fast", "riichi", table, 48_000, seed=11, keep=keep)
        rivals[name] = _means(counts | {"walls": counts["hands"] // 4})
    chased = {}
    for name in CHASED:
        for sort, who in OPPONENTS.items():
            table, keep = [chaser(name), who, who, who], partial(count_chase, name)
            counts = runs.play(
                f"{name}, {sort}", CHASE_RULES, table, CHASE_HANDS, seed=13, keep=keep
            )
            made, squares = np.array([[counts["made"]], [counts["squares"]]], float)
            error = share_error(made, squares, CHASE_HANDS // 4, 4)
            chased[name, sort] = {"rate": made[0] / CHASE_HANDS, "error": error[0]}
    ordinary = {
        rules: runs.play(
            rules, rules, "balanced", hands, seed=12, keep=partial(_count, 4), watch=PATTERNS
        )
        for rules, hands in (("zung_jung", 16_000), ("riichi", 24_000))
    }
    four = _means(ordinary["riichi"] | {"walls": ordinary["riichi"]["hands"]}).drop("gain")
    four["tenhou"] = pd.Series(TENHOU | {"mean_win": TENHOU_MEAN_WIN})
    seen = {rules: Seen(counts) for rules, counts in ordinary.items()}
    return Defence(pd.concat(rivals, axis=1), four, seen, pd.DataFrame(chased).T)


DEFENCE = Study("defence", _defence)
