"""The danger model on hands that it never saw, against a table by class and the published rates."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from mjlab.decisions.danger.models import model_for
from mjlab.game.log import Game
from mjlab.hands.readings import HONORS
from mjlab.players.registry import Who, player
from mjlab.runs.arithmetic import total
from mjlab.runs.layout import Floats, Ints
from mjlab.studies.fits.danger import EVERY, HANDS, SEED
from mjlab.studies.fits.forecasts import (
    UNIT,
    Forecasts,
    Observations,
    forecast,
    log_loss,
    mean_of,
    observe,
    sums_by_hand,
)
from mjlab.studies.stored import Runs, Study

# Percent of discards that deal in to one riichi: EndlessCheng/mahjong-helper, util/risk_data.go.
PUBLISHED = pd.DataFrame.from_dict(
    {
        "no suji 5": (10.2, 12.8, 16.0, 19.9),
        "no suji 4, 6": (10.5, 13.1, 16.3, 20.1),
        "no suji 3, 7": (7.9, 9.5, 11.6, 14.3),
        "no suji 2, 8": (7.1, 8.6, 10.6, 13.3),
        "no suji 1, 9": (5.9, 7.4, 9.4, 12.0),
        "half suji 5": (5.8, 7.4, 9.4, 11.9),
        "half suji 4, 6 (1, 9 safe)": (5.6, 7.2, 9.2, 11.8),
        "half suji 4, 6 (7, 3 safe)": (6.4, 7.9, 9.9, 12.3),
        "suji 3, 7": (5.2, 5.5, 6.0, 7.0),
        "suji 2, 8": (3.7, 3.9, 4.4, 5.3),
        "suji 1, 9": (1.7, 1.8, 2.2, 3.0),
        "double suji 5": (1.8, 2.2, 2.7, 3.4),
        "double suji 4, 6": (2.0, 2.3, 2.7, 3.4),
        "value honor, 3 left": (3.2, 4.6, 6.8, 9.9),
        "value honor, 2 left": (1.3, 1.9, 3.1, 5.2),
        "value honor, 1 left": (0.2, 0.3, 0.4, 0.8),
        "guest wind, 3 left": (2.9, 4.0, 5.1, 8.4),
        "guest wind, 2 left": (1.3, 1.8, 2.5, 5.3),
        "guest wind, 1 left": (0.2, 0.2, 0.3, 0.8),
    },
    orient="index",
    columns=[6, 9, 12, 15],
).rename_axis(index="tile", columns="turn")
CLASSES = (*PUBLISHED.index, "honor, none left", "passed", "discarded")
# A suit tile's class, by its steps from the 5, then whether the tiles three outward and three
# inward are safe. A 1, 2 or 3 has none outward.
_SUITED = np.array([[0, 5, 5, 11], [1, 7, 6, 12], [2, 8, 2, 8], [3, 9, 3, 9], [4, 10, 4, 10]])

STATES, PERIODS = 4, 7  # no calls, one, more, riichi; turns in threes
EDGES = (0.001, 0.003, 0.01, 0.02, 0.04, 0.07, 0.1, 0.14, 0.2)  # of the reliability diagram's bins

PLAYERS: dict[str, Who] = {
    "no defence": player("balanced", caution=0),
    "defenders": "balanced",
    "fast": "fast",
}
CHECKS = {"riichi": 6000, "zung_jung": 3000, "mcr": 3000}  # hands with each kind of player


class Classed(NamedTuple):
    """For each forecast, the cell of the rival's table that it falls in."""

    state: Ints
    period: Ints
    tile: Ints  # its place in CLASSES
    lone_riichi: Ints  # whether the opponent is the only seat in riichi


def classes(found: Observations, rows: Ints, kinds: Ints) -> Ints:
    """The class of each kind against the opponent of its row."""
    publics, seats = found.publics, found.seats[rows]
    discarded, passed = publics["discarded"][rows, seats], publics["passed"][rows, seats]
    safe = discarded | np.where(publics["riichi"][rows, seats], passed, 0)
    rank = kinds % 9
    below, above = (rank > 2) & ((safe << 3) >> kinds), (rank < 6) & ((safe >> 3) >> kinds)
    outward, inward = np.where(rank < 4, (below, above), (above, below))
    suited = _SUITED[abs(rank - 4), 2 * outward + inward]
    left = 4 - publics["seen"][rows, kinds].astype(int) - found.counts[rows, kinds]
    wind = kinds - HONORS
    valued = (wind > 3) | (wind == seats) | (wind == publics["round"][rows])
    honor = np.where(valued, *map(CLASSES.index, ("value honor, 3 left", "guest wind, 3 left")))
    return np.select(
        [((discarded >> kinds) & 1) > 0, ((passed >> kinds) & 1) > 0, kinds < HONORS, left == 0],
        [*map(CLASSES.index, ("discarded", "passed")), suited, CLASSES.index("honor, none left")],
        honor + 3 - left,
    )


def _classed(found: Observations) -> Classed:
    rows, kinds = found.held
    publics, seats = found.publics, found.seats[rows]
    declared = publics["riichi"][rows, seats] > 0
    return Classed(
        np.where(declared, STATES - 1, np.minimum(publics["claims"][rows, seats], 2)),
        np.minimum((publics["river_sizes"][rows, seats] + 1) // 3, PERIODS - 1),
        classes(found, rows, kinds),
        declared & ((publics["riichi"] > 0).sum(axis=1) == 1)[rows],
    )


def _by_class(made: Forecasts, cell: Classed) -> Any:
    counts = np.zeros((2, STATES, PERIODS, len(CLASSES)), np.int64)
    np.add.at(counts, (made.dealt_in.astype(int), cell.state, cell.period, cell.tile), 1)
    return counts.tolist()


def table_of(counts: Any) -> Floats:
    """The rival: rates by state, period and class, with thin cells drawn toward their margins."""
    hits, tries = np.array(counts[1]), np.sum(counts, axis=0)
    by_turn = (hits.sum(2, keepdims=True) + 0.5) / (tries.sum(2, keepdims=True) + 10)
    by_class = ((hits.sum(1) + 0.5) / (total(tries * by_turn, axis=1) + 0.5))[:, None]
    prior, worth = np.minimum(by_turn * by_class, 0.5), 10  # the prior counts as ten deal-ins
    return (hits + worth) / (tries + worth / prior)


def _judge(table: Floats, made: Forecasts, cell: Classed) -> dict[str, Any]:
    rival = table[cell.state, cell.period, cell.tile]
    losses = (log_loss(chance, made.dealt_in) for chance in (made.chance, rival))
    bins = np.digitize(made.chance, EDGES)
    counts = {
        "losses": sums_by_hand(made.hand, 0, 1, *losses)[0],
        "bins": sums_by_hand(made.hand, bins, len(EDGES) + 1, made.chance, made.dealt_in),
    }
    first, (tiles, turns) = PUBLISHED.columns[0] // 3, PUBLISHED.shape
    listed = (cell.tile < tiles) & (first <= cell.period) & (cell.period < first + turns)
    if (chosen := cell.lone_riichi & listed).any():
        hand, chance, dealt_in = (column[chosen] for column in made)
        groups = (cell.tile * turns + cell.period - first)[chosen]
        sums = sums_by_hand(hand, groups, tiles * turns, chance, dealt_in)
        counts["classes"] = [row[1:4] for row in sums]
    return counts


@dataclass(frozen=True, repr=False, eq=False)
class DangerStudy:
    _counts: dict[tuple[str, str], Any]

    @property
    def losses(self) -> pd.DataFrame:
        """Log loss for each forecast, in thousandths of a nat, and the lead on the table."""
        rows = {
            key: [mean_of(sums, 1, 0)[0], mean_of(sums, 0, 1)[0], *mean_of(sums, -1, 1)]
            for key, counts in self._counts.items()
            for sums in [counts["losses"]]
        }
        index = pd.MultiIndex.from_tuples(rows, names=["rules", "players"])
        return 1000 * pd.DataFrame(rows.values(), index, ["model", "table", "lead", "error"])

    def reliability(self, rules: str = "riichi", players: str = "defenders") -> pd.DataFrame:
        """Forecasts in bins: their number and mean, the share that would deal in, and its error."""
        bins = self._of(rules, players)["bins"]
        rows = [[sums[1], mean_of(sums, 1, 0)[0], *mean_of(sums, 0, 1)] for sums in bins if sums[1]]
        return pd.DataFrame(rows, columns=["forecasts", "forecast", "happened", "error"])

    def against_riichi(self, players: str = "defenders") -> pd.DataFrame:
        """By class and turn (give or take one): the published rate, the model, and our play."""
        count, *sums = np.array(self._of("riichi", players)["classes"], float).T
        model, played = sums / np.where(count, count, np.nan) / UNIT
        frame = (PUBLISHED.stack() / 100).to_frame("published")
        frame = frame.assign(forecasts=count.astype(int), model=model, played=played)
        return frame.assign(ratio=frame.model / frame.published)

    def rank_correlation(self, players: str = "defenders") -> float:
        frame = self.against_riichi(players)
        return float(frame.model.corr(frame.published, method="spearman"))

    def _of(self, rules: str, players: str) -> Any:
        if (rules, players) not in self._counts:
            raise ValueError(f"choose rules from {list(CHECKS)} and players from {list(PLAYERS)}")
        return self._counts[rules, players]

    def __repr__(self) -> str:
        return self.losses.round(2).to_string()


def _counted(count: Callable[[Forecasts, Classed], Any], games: list[Game]) -> Any:
    found = observe(games, EVERY)
    return count(forecast(model_for(games[0].rules), found), _classed(found))


def _study(runs: Runs) -> DangerStudy:
    counts = {}
    for rules, hands in CHECKS.items():
        keep = partial(_counted, _by_class)  # of as many hands as the model was fitted on
        table = table_of(
            runs.games(f"{rules} table", rules, "balanced", HANDS, seed=SEED, keep=keep)
        )
        keep = partial(_counted, partial(_judge, table))
        for seed, (name, players) in enumerate(PLAYERS.items(), SEED + 1):
            label = f"{rules} {name}"
            counts[rules, name] = runs.games(label, rules, players, hands, seed=seed, keep=keep)
    return DangerStudy(counts)


DANGER = Study("danger", _study)
