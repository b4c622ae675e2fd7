"""What tuning gained on fresh walls, and whether Hong Kong's slow, dear hands are good play."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from mjlab.decisions.aims.tuned import UNTUNED, stored
from mjlab.players.player import Player
from mjlab.players.registry import player
from mjlab.runs.intervals import Estimate
from mjlab.studies.fits.tuning import STEPS, UNTUNED_PLAYER
from mjlab.studies.stored import Runs, Study
from mjlab.table.results import Played

SEED, HANDS, RIICHI_HANDS, TABLE_HANDS = 1620, 24_000, 96_000, 12_000
# Two who take the nearest legal win, whatever it pays.
HURRIED = {"hurried": player(haste=20), "hurried, no defence": player(haste=20, caution=0)}
TABLES = {
    "mcr": {"untuned": UNTUNED_PLAYER, "tuned": player()},
    "hong_kong": {"untuned": UNTUNED_PLAYER, "tuned": player(), **HURRIED},
}


@dataclass(frozen=True, eq=False)
class TuningCheck:
    """Gains are in mean wins for 100 hands, from `low` to `high` (95%)."""

    gains: pd.DataFrame  # by rule set: a tuned player among three untuned
    hurry: pd.DataFrame  # in Hong Kong: a hurried player among three tuned
    tables: pd.DataFrame  # by rule set and player: the rates of four such players

    @property
    def constants(self) -> pd.DataFrame:
        tuned = {rules: found["constants"] for rules, found in stored().items()}
        return pd.DataFrame({"untuned": UNTUNED} | tuned)


def _count(played: Played) -> dict[str, Any]:
    facts = {fact: played.sums(fact).total for fact in ("wins", "won", "deal_ins", "self_draws")}
    limit, totals = played.rules.settings["limit"], played.totals
    return facts | {
        "gain": list(played.sums("gain", 0)),
        "draws": played.sums("draws", 0).total,
        "limit_hands": int(totals[totals.index >= limit].sum()) if limit else 0,
    }


def _check(runs: Runs) -> TuningCheck:
    def gain(label: str, rules: str, one: Player, others: Player, hands: int) -> dict[str, float]:
        counts = runs.play(label, rules, [one, *[others] * 3], hands, seed=SEED, keep=_count)
        lead = Estimate.of(counts["gain"][0], counts["gain"][1], hands // 4, 4)
        return {"hands": hands} | lead.times(100 * counts["wins"] / counts["won"]).interval

    def rates(label: str, rules: str, one: Player) -> dict[str, float]:
        counts = runs.play(label, rules, one, TABLE_HANDS, seed=SEED + 1, keep=_count)
        return {
            "wins": counts["wins"] / (4 * TABLE_HANDS),
            "deal_ins": counts["deal_ins"] / (4 * TABLE_HANDS),
            "draws": counts["draws"] / TABLE_HANDS,
            "self_drawn": counts["self_draws"] / counts["wins"],
            "limit_hands": counts["limit_hands"] / counts["wins"],
        }

    sizes = dict.fromkeys(STEPS, HANDS) | {"riichi": RIICHI_HANDS}
    gains = {rules: gain(rules, rules, player(), UNTUNED_PLAYER, n) for rules, n in sizes.items()}
    hurry = {name: gain(name, "hong_kong", one, player(), HANDS) for name, one in HURRIED.items()}
    tables = {
        (rules, name): rates(f"{rules}, four {name}", rules, one)
        for rules, players in TABLES.items()
        for name, one in players.items()
    }
    return TuningCheck(*(pd.DataFrame(rows).T for rows in (gains, hurry, tables)))


TUNING = Study("tuning", _check)
