"""The advice seated among three `balanced` players, with its forecasts beside what came of them."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from mjlab.decisions.advice.advising import advise
from mjlab.decisions.aims.plans import plan_for, typical_win
from mjlab.game.position import Position
from mjlab.game.settle import hand_gain
from mjlab.rules.rulesets import ruleset
from mjlab.runs.arithmetic import dot
from mjlab.runs.chunks import Counts, Job
from mjlab.runs.intervals import Estimate
from mjlab.runs.layout import Floats
from mjlab.studies.fits.forecasts import UNIT, sums_by_hand
from mjlab.studies.rollouts import ROLLOUTS, Comparison, Rollouts, among_balanced
from mjlab.studies.stored import Runs, Study

HANDS = {
    "riichi": 10_000,
    "mcr": 1600,
    "hong_kong": 2000,
    "zung_jung": 3200,
    "qingzhang": 800,
    "classical": 2400,
    "taiwanese": 2000,
}
SEED, CHUNK, FAR = 1800, 20, 3
KINDS_OF_MOVE = ("push", "fold")
# A run's counts: the hands; each gain's sum, and the sum of its squares by wall; the habits; and
# then the products from `sums_by_hand` for each kind of move, as played and with luck taken out.
GAINS = ("played", "advantage", "back_advantage")
HABITS = ("first", "first_folds", "far", "steps_back")
FACTS = ("hands", *GAINS, *(f"{gain}_squares" for gain in GAINS), *HABITS)


class Decision(NamedTuple):
    hand: int
    ev: float
    score: int  # the seat's, when it was made
    folds: bool
    expected: int  # the hand's gain in the rollouts of its move,
    advantage: int  # and how far that is above `balanced`'s move
    # With no threat at the table:
    first: bool  # a first discard
    first_folds: bool
    far: bool  # a far hand's discard
    steps_back: bool
    back_advantage: int  # of that step back, over the best move that is none


class _Adviser:
    """A table at which the advice has one seat, and notes each of its decisions."""

    def __init__(self, rules: str, seed: int, chunk: int) -> None:
        self.session = among_balanced(rules, self.move, seed, record=True)
        self.rollouts, self.made = Rollouts(ruleset(rules), seed, chunk), list[Decision]()

    def _compare(self, seen: Position, move: str, rival: str | None) -> Comparison:
        return self.rollouts.compare(self.session.engine.table, *map(seen.code_of, (move, rival)))

    def move(self, seen: Position) -> str | None:
        """Winning and calling the hand off are left to `balanced`, as they have no row."""
        if seen.suggestion in ("win", "abort") or len(seen.options) == 1:
            return None
        advice = advise(seen, quick=True)
        best, row = advice.best, advice.value_of(advice.best)
        melds = [len(melds) for seat, melds in seen.melds.items() if seat != seen.seat]
        quiet = bool(seen.discards) and not seen.riichi and max(melds) < 2
        nearest = min(advice._rows, key=lambda name: advice._rows[name].shanten)  # the best such
        first = quiet and not seen.rivers[seen.seat]
        far = quiet and advice._rows[nearest].shanten >= FAR
        steps_back = far and row.shanten > advice._rows[nearest].shanten
        expected, advantage = self._compare(seen, best, seen.suggestion)
        decision = Decision(
            hand=int(self.session.loop["hand"]) % CHUNK,
            ev=row.ev,
            score=seen.scores[seen.seat],
            folds=row.folds,
            expected=expected,
            advantage=advantage,
            first=first,
            first_folds=first and row.folds,
            far=far,
            steps_back=steps_back,
            back_advantage=self._compare(seen, best, nearest).advantage if steps_back else 0,
        )
        self.made.append(decision)
        return best


def _without_luck(made: pd.DataFrame) -> Floats:
    """For each decision: what `balanced` would make of the hand, plus the later advantages.

    They telescope, so its mean is that of the gain as the advice plays the hand out.
    """
    advantages = made.groupby("hand").advantage
    later = advantages.transform("sum") - advantages.cumsum()
    return (made.expected + later).to_numpy() / ROLLOUTS


def play_chunk(seed: int, chunk: int, hands: int, name: str) -> Counts:
    adviser, rules = _Adviser(name, seed, chunk), ruleset(name)
    table, games = adviser.session.engine.table, adviser.session.games(chunk * CHUNK, hands)
    played = np.array([hand_gain(table, game.turned) for game in games])
    made = pd.DataFrame(adviser.made)

    by_hand = made.groupby("hand").sum().reindex(range(hands), fill_value=0).assign(played=played)
    by_wall = by_hand[list(GAINS)].groupby(by_hand.index // 4).sum()
    facts = [hands, *by_wall.sum(), *(by_wall * by_wall).sum(), *by_hand[list(HABITS)].sum()]

    unit, products = typical_win(rules.record, plan_for(rules)), []
    hand, kind_of_move = made[["hand", "folds"]].to_numpy(int).T
    for gain in played[hand], _without_luck(made):
        said, result = made.ev / unit, (rules.settings["match.start"] + gain - made.score) / unit
        columns = said, result, said * said, said * result
        products += sums_by_hand(hand, kind_of_move, len(KINDS_OF_MOVE), *columns)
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

    def _mean(self, gain: str) -> pd.DataFrame:
        """One of `GAINS` for a hand, with its standard error. The wall is the unit."""
        facts = self.facts()
        sums = zip(facts[gain], facts[f"{gain}_squares"], facts.hands // 4)
        return pd.DataFrame([Estimate.of(*each, 4) for each in sums], facts.index)

    @property
    def gains(self) -> pd.DataFrame:
        """The advice's mean gain a hand: as it was played, and with luck taken out."""
        played, lead = self._mean("played"), self._mean("advantage") / ROLLOUTS
        return self.facts()[["hands"]].assign(
            played=played["mean"],
            played_error=played.error,
            gain=lead["mean"],
            error=lead.error,
            errors_ahead=lead["mean"] / lead.error,
        )

    @property
    def habits(self) -> pd.DataFrame:
        """With no threat: first discards and those that fold; far ones and those that step back.

        `back_gain` is what those steps back gain a hand, over the best moves that are none.
        """
        back = self._mean("back_advantage") / ROLLOUTS
        return self.facts()[list(HABITS)].assign(back_gain=back["mean"], back_error=back.error)

    @property
    def forecasts(self) -> pd.DataFrame:
        """Net value as forecast and as played, in typical wins, and the slope of the line between.

        That is given as played, and then with luck taken out.
        """
        rows = {}
        for rules, counts in self._counts.items():
            played, without_luck = counts[len(FACTS) :].reshape(2, len(KINDS_OF_MOVE), -1)
            for move, plain, sharper in zip(KINDS_OF_MOVE, played, without_luck):
                rows[rules, move] = [*_line(plain), *_line(sharper)[-2:]]
        index = pd.MultiIndex.from_tuples(rows, names=["rules", "move"])
        columns = ["decisions", "forecast", "played", "played_slope", "played_error"]
        columns += ["slope", "error"]
        return pd.DataFrame(rows.values(), index, columns).astype({"decisions": int})

    def __repr__(self) -> str:
        return self.gains.round(2).to_string()


def _advised(runs: Runs) -> Advised:
    jobs = {name: Job(play_chunk, (name,), SEED, n, CHUNK, "hands") for name, n in HANDS.items()}
    return Advised({name: np.array(runs.job(name, job)) for name, job in jobs.items()})


ADVISED = Study("advised", _advised)
