"""Fit what the opponents cost a seat, to folds that are played out.

A seat that folds has no hand of its own to get wrong, so what it pays tests the outlook alone.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import least_squares

from mjlab.decisions.advice.evaluator import is_threat
from mjlab.decisions.advice.outlook import ahead_of, draws_left, outlook_of, price_folds
from mjlab.decisions.advice.payoffs import payoffs_of
from mjlab.decisions.advice.rates import Rates
from mjlab.decisions.danger.risk import Danger, danger
from mjlab.game.position import Position
from mjlab.rules.rulesets import ruleset
from mjlab.runs.layout import Floats
from mjlab.studies.rollouts import Rollouts, among_balanced

EVERY = 4  # one threatened discard in so many is rolled out
UNFITTED_FOLDS = {"their_outs": 1.0, "their_growth": 0.1, "exposed": 0.1}
_LOWEST, _HIGHEST = (0.5, 0, 0), (2, 2, 1)  # a small sample could ask for anything


class Bill(NamedTuple):
    """What a fold comes to."""

    others_win: float  # the chance of a win that the seat does not deal in to,
    payment: float  # what it expects to pay for those,
    dealt_in: float  # and for dealing in
    loss: float  # in all, with what it pays at a draw


class Fold(NamedTuple):
    danger: Danger
    played: Bill


def folds(rules: str, hands: int, seed: int) -> list[Fold]:
    """From one `balanced` player's discards under threat, each played out as if it gave up then."""
    found, random = list[Fold](), np.random.RandomState(seed)
    rollouts = Rollouts(ruleset(rules), seed, 0)

    def watch(seen: Position) -> None:
        if not seen.discards or seen.seat in seen.riichi or random.randint(EVERY):
            return
        believed = danger(seen)
        if is_threat(believed):
            rollouts.fork_at(session.engine.table)
            gain, _, _, *paid, _ = rollouts.outcome(folds=True)
            found.append(Fold(believed, Bill._make([*paid, -gain])))

    session = among_balanced(rules, watch, seed)
    list(session.games(0, hands))
    return found


def forecast(believed: Danger, rates: Rates) -> Bill:
    """The outlook gives the whole loss. Its parts show when the other endings are made free."""
    seen = believed.position
    ahead = ahead_of(seen, draws_left(seen))
    outlook = outlook_of(believed, payoffs_of(seen, None, rates), rates, ahead)

    def loss_with(payment: float | Floats) -> float:
        outlook["turns"]["payment"], outlook["if_not"] = payment, 0
        price_folds(outlook, rates, believed)
        return float(outlook["fold"])

    loss, payments = float(outlook["fold"]), outlook["turns"]["payment"].copy()
    dealt_in = loss_with(0)
    return Bill(loss_with(1) - dealt_in, loss_with(payments) - dealt_in, dealt_in, loss)


def fit_folds(found: Sequence[Fold], rates: Rates) -> dict[str, float]:
    """So that the others' wins, their payment and the deal-ins each add up to what was played."""
    played = Bill(*np.mean([fold.played for fold in found], axis=0))
    tried, units = rates.copy(), np.array([1, played.loss, played.loss])

    def misses(numbers: Floats) -> Floats:
        for name, number in zip(UNFITTED_FOLDS, numbers):
            tried[name] = number
        said = np.mean([forecast(fold.danger, tried) for fold in found], axis=0)
        return (said - played)[:-1] / units  # no rate is left to fit the whole loss

    start = list(UNFITTED_FOLDS.values())
    fit = least_squares(misses, start, bounds=(_LOWEST, _HIGHEST), diff_step=0.03, gtol=1e-6)
    return dict(zip(UNFITTED_FOLDS, fit.x.round(6).tolist()))
