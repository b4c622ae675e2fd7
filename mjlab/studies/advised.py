"""The advice seated among three `balanced` players, with its forecasts beside what came of them."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from mjlab.decisions.advice import advise
from mjlab.decisions.aims.plans import plan_for
from mjlab.decisions.aims.valuation import typical_win
from mjlab.game.position import Position
from mjlab.game.settle import hand_gain
from mjlab.players.registry import Who, player
from mjlab.rules.rulesets import ruleset
from mjlab.runs.arithmetic import dot
from mjlab.runs.chunks import Counts, Job
from mjlab.runs.intervals import Estimate
from mjlab.studies.forecasts import UNIT, sums_by_hand
from mjlab.studies.stored import Runs, Study
from mjlab.table.seating import seat_players
from mjlab.table.session import Session

HANDS = {
    "riichi": 6000,
    "mcr": 3000,
    "hong_kong": 3000,
    "zung_jung": 3000,
    "qingzhang": 800,
    "classical": 800,
    "taiwanese": 800,
}
SEED, CHUNK, FAR = 77, 20, 3
KINDS_OF_MOVE = ("push", "fold")
# A run's counts: these, and then for each kind of move the products from `sums_by_hand`.
FACTS = ("hands", "gain", "squares", "first", "first_folds", "far", "steps_back")


class Decision(NamedTuple):
    ev: float
    score: int  # the seat's, when it was made
    folds: bool
    first: bool  # a first discard, with no threat
    far: bool  # a far hand's discard, with no threat
    steps_back: bool


def _decide(seen: Position) -> tuple[str | None, Decision | None]:
    """Winning and calling the hand off are left to `balanced`, as they have no row."""
    if seen.suggestion in ("win", "abort") or len(seen.options) == 1:
        return None, None
    advice = advise(seen, quick=True)
    row = advice.value_of(advice.best)
    melds = [len(melds) for seat, melds in seen.melds.items() if seat != seen.seat]
    quiet = bool(seen.discards) and not seen.riichi and max(melds) < 2
    nearest = min(one.shanten for one in advice._rows.values())
    first, far = quiet and not seen.rivers[seen.seat], quiet and nearest >= FAR
    score = seen.scores[seen.seat]
    return advice.best, Decision(row.ev, score, row.folds, first, far, row.shanten > nearest)


def play_chunk(seed: int, chunk: int, hands: int, rules: str) -> Counts:
    made: list[Decision] = []

    def advice(seen: Position) -> str | None:
        move, decision = _decide(seen)
        made.extend([decision] if decision else [])
        return move

    table: list[Who] = [player(advice, base="balanced"), "balanced", "balanced", "balanced"]
    session = Session(seat_players(rules, table, record=True), seed)
    unit = typical_win(ruleset(rules).record, plan_for(ruleset(rules)))
    start, gains, rows = ruleset(rules).settings["match.start"], [], []
    for number, game in enumerate(session.games(chunk * CHUNK, hands)):
        gains.append(hand_gain(session.engine.table, game.turned))
        for one in made:
            rows.append((number, one.ev / unit, (start + gains[-1] - one.score) / unit, *one[2:]))
        made.clear()
    hand, said, result, fold, first, far, back = np.array(rows).T
    walls = np.reshape(gains, (-1, 4)).sum(axis=1)
    facts = [hands, walls.sum(), np.square(walls).sum(), first.sum(), (first * fold).sum()]
    facts += [far.sum(), (far * back).sum()]
    columns = said, result, said * said, said * result
    products = sums_by_hand(hand.astype(int), fold.astype(int), len(KINDS_OF_MOVE), *columns)
    return np.array([*facts, *np.ravel(products)], np.int64)


def _line(products: Counts) -> list[float]:
    """The line of results on forecasts. Its error takes the hand as the unit."""
    sums = products.reshape(6, 6).astype(float)
    if (count := sums[0, 1]) < 2:
        return [count, *[np.nan] * 4]
    sums[:, 2:] /= UNIT
    sums[2:] /= UNIT
    x, y, xx, xy = sums[0, 2:] / count
    slope = (xy - x * y) / (xx - x * x)
    level = y - slope * x
    # A hand's Σ (forecast − x) × residual is this combination of its totals.
    weights = np.array([0, x * level, x * slope - level, -x, -slope, 1])
    error = np.sqrt(max(dot(dot(sums, weights), weights), 0)) / (count * (xx - x * x))
    return [count, x, y, slope, error]


@dataclass(frozen=True, repr=False, eq=False)
class Advised:
    _counts: dict[str, Counts]

    def _facts(self) -> pd.DataFrame:
        rows = [counts[: len(FACTS)] for counts in self._counts.values()]
        return pd.DataFrame(rows, pd.Index(self._counts, name="rules"), FACTS)

    @property
    def gains(self) -> pd.DataFrame:
        """The advice's mean gain a hand, with its standard error."""
        facts = self._facts()
        means = [Estimate.of(n.gain, n.squares, n.hands // 4, 4) for n in facts.itertuples()]
        frame = pd.DataFrame(means, facts.index, ["gain", "error"])
        return facts[["hands"]].join(frame).assign(errors_ahead=frame.gain / frame.error)

    @property
    def habits(self) -> pd.DataFrame:
        """With no threat: first discards and those that fold; far ones and those that step back."""
        return self._facts()[["first", "first_folds", "far", "steps_back"]]

    @property
    def forecasts(self) -> pd.DataFrame:
        """Net value as forecast and as played, in typical wins, with the line between them."""
        rows = {
            (rules, move): _line(products)
            for rules, counts in self._counts.items()
            for move, products in zip(KINDS_OF_MOVE, np.split(counts[len(FACTS) :], 2))
        }
        index = pd.MultiIndex.from_tuples(rows, names=["rules", "move"])
        columns = ["decisions", "forecast", "played", "slope", "error"]
        return pd.DataFrame(rows.values(), index, columns).astype({"decisions": int})

    def __repr__(self) -> str:
        return self.gains.round(2).to_string()


def _advised(runs: Runs) -> Advised:
    jobs = {name: Job(play_chunk, (name,), SEED, n, CHUNK, "hands") for name, n in HANDS.items()}
    return Advised({name: np.array(runs.job(name, job)) for name, job in jobs.items()})


ADVISED = Study("advised", _advised)
