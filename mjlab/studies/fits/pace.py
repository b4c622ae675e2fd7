"""Fit the `Pace` of the estimate for far hands: see `decisions/advice/estimate.py`."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq, least_squares

from mjlab.decisions.advice.advising import QUICKLY_SEARCHED
from mjlab.decisions.advice.estimate import Ladders, climb, in_typical_wins, prize_factors
from mjlab.decisions.advice.evaluator import Asked, Evaluator
from mjlab.decisions.advice.rates import Pace, Rates, fill
from mjlab.decisions.advice.values import WIN
from mjlab.game.position import Position
from mjlab.game.view import measure
from mjlab.hands.tiles import kind, mask_of
from mjlab.rules.rulesets import ruleset
from mjlab.runs.arithmetic import dot, log, total
from mjlab.runs.layout import Floats
from mjlab.studies.rollouts import Rollouts, among_balanced

EVERY = 8  # the estimate is fitted on one discard in so many
UNSEARCHED = -2  # below any shanten
OF_SPEED = ("speed", "contrast", "greed", "time")
UNFITTED = dict.fromkeys(Pace.dtype.names or (), 1.0)


class FarDiscard(NamedTuple):
    """A far hand's discard, and what comes of it."""

    evaluator: Evaluator
    ladder: Ladders
    size: float  # of the aims' prize, in typical wins
    win: float
    gain: float


def sample_of(evaluator: Evaluator, discard: str, win: float, gain: float) -> FarDiscard:
    every = evaluator.ladders(evaluator.view, mask_of(map(kind, evaluator.seen.discards)), 0)
    chosen, evaluator.pace = [kind(discard)], fill(Pace(), UNFITTED)
    prizes = every.prizes[chosen]
    ladder = every._replace(speeds=every.speeds[chosen], prizes=evaluator.payoffs_of(prizes))
    return FarDiscard(
        evaluator, ladder, in_typical_wins(evaluator.view, evaluator.plan, prizes)[0], win, gain
    )


def far_discards(rules: str, rates: Rates, hands: int, seed: int) -> list[FarDiscard]:
    """One `balanced` player's, among three more. Big wins are rare, so each gets rollouts."""
    samples, random = list[FarDiscard](), np.random.RandomState(seed)
    rollouts = Rollouts(ruleset(rules), seed, 0)

    def watch(seen: Position) -> None:
        move = str(seen.suggestion)
        estimated = measure(seen.view)[0] > QUICKLY_SEARCHED
        if move in seen.discards and estimated and not random.randint(EVERY):
            rollouts.fork_at(session.engine.table)
            found = rollouts.outcome(seen.code_of(move))
            asked = Asked(False, None, 1, UNSEARCHED, None)
            evaluator = Evaluator(seen, seen.left // 4, asked, rates=rates)
            samples.append(sample_of(evaluator, move, found.wins, found.collected))

    session = among_balanced(rules, watch, seed)
    list(session.games(0, hands))
    return samples


def _chances(samples: Sequence[FarDiscard], pace: Pace) -> Floats:
    """Each sample's chance to win, by the estimate at this pace."""
    chances = []
    for evaluator, ladder, size, _, _ in samples:
        paced = ladder._replace(prizes=ladder.prizes * prize_factors(pace, np.array([size])))
        chances.append(climb(evaluator.goal, evaluator.outlook, pace, paced)[0, WIN])
    return np.array(chances)


def _fit_speeds(samples: Sequence[FarDiscard], pace: Pace) -> None:
    """By least squares on the wins. A rare win varies less, so it weighs more."""
    wins = np.array([one.win for one in samples])
    weights = 1 / np.sqrt(_chances(samples, pace) + 0.005)

    def misses(numbers: Floats) -> Floats:
        for name, number in zip(OF_SPEED, numbers):
            pace[name] = number
        return weights * (_chances(samples, pace) - wins)

    start = [pace[name] for name in OF_SPEED]
    misses(least_squares(misses, start, bounds=(0, 2), diff_step=0.03, ftol=1e-4).x)


def _fit_prizes(samples: Sequence[FarDiscard], pace: Pace) -> None:
    """So that the gains add up, and their errors do not lean with the size of the prize."""
    sizes, gains = np.array([(one.size, one.gain) for one in samples]).T
    promised = _chances(samples, pace) * [one.ladder.prizes[0] for one in samples]

    def lean(contrast: float) -> float:
        pace["prize"], pace["prize_contrast"] = 1, contrast
        pace["prize"] = total(gains) / dot(promised, prize_factors(pace, sizes))
        return dot(gains - promised * prize_factors(pace, sizes), log(sizes))

    lean(brentq(lean, -5, 5))


def fit_pace(samples: Sequence[FarDiscard]) -> dict[str, float]:
    pace = fill(Pace(), UNFITTED | {"speed": 0.9, "contrast": 0.5, "greed": 0.1, "time": 0.2})
    pace["usual"] = np.median([one.ladder.best for one in samples])
    for _ in range(2):  # the prize decides when a hand folds, so the two fits take turns
        _fit_speeds(samples, pace)
        _fit_prizes(samples, pace)
    return {name: float(pace[name]) for name in UNFITTED}
