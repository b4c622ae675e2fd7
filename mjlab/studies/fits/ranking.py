"""Fit the weights that rank an estimated hand's spare tiles: see `decisions/advice/spares.py`."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import lsq_linear

from mjlab.decisions.advice.advising import QUICKLY_SEARCHED, discard_rows, least_missed_first
from mjlab.decisions.advice.evaluator import Asked, Evaluator
from mjlab.decisions.advice.outlook import draws_left
from mjlab.decisions.advice.rates import TRAITS, Rates
from mjlab.decisions.advice.spares import FAR, by_later_danger, spares_of
from mjlab.game.position import Position
from mjlab.game.view import measure
from mjlab.rules.rulesets import ruleset
from mjlab.runs.layout import Floats
from mjlab.studies.rollouts import Rollouts, among_balanced

# How far from 0 each weight is expected to lie. A small sample leaves the estimate's order alone.
PRIOR = np.array([0.5, 0.2, 0.05, 0.05, 0.05])
# Of two like discards, the one that the estimate puts first stays first. And a tile is never the
# better to let go for being valuable, central or connected.
HIGHEST = np.array([0.75, np.inf, 0, 0, 0])
BEST = 3  # so many of the best discards are rolled out, and one other


class Contest(NamedTuple):
    """Some discards from one position. Each array is measured from its mean."""

    far: bool
    effects: Floats  # [discard, trait]: what a weight of 1 would add to the value
    surprises: Floats  # the gain in the rollouts, less the value


def contests(rules: str, rates: Rates, positions: int, seed: int) -> list[Contest]:
    """From one `balanced` player's hands with no threat."""
    found: list[Contest] = []
    random, rollouts = np.random.RandomState(seed), Rollouts(ruleset(rules), seed, 0)

    def watch(seen: Position) -> None:
        shanten = measure(seen.view)[0]
        if seen.suggestion not in seen.discards or shanten <= QUICKLY_SEARCHED:
            return
        if shanten < FAR and random.randint(2):  # the nearer hands are commoner, and tell more
            return
        asked = Asked(False, None, 1, QUICKLY_SEARCHED, None)
        evaluator = Evaluator(seen, draws_left(seen), asked, rates=rates)
        if evaluator.threatened:
            return
        rows = by_later_danger(evaluator, discard_rows(evaluator, least_missed_first(seen)))
        names, worths, traits = spares_of(evaluator, rows)
        if len(names) < 2:
            return
        order = np.argsort(-worths, kind="stable")
        chosen = [*order[:BEST], *random.permutation(order[BEST:])[:1]]
        rollouts.fork_at(session.engine.table)
        effects = worths[chosen, None] * (traits[chosen] - traits[order[0]])
        gains = np.array([rollouts.outcome(seen.code_of(names[n])).gain for n in chosen])
        misses = gains - [rows[names[n]].ev for n in chosen]
        found.append(Contest(shanten >= FAR, effects - effects.mean(0), misses - misses.mean()))

    session, hand = among_balanced(rules, watch, seed), 0
    while len(found) < positions:
        list(session.games(hand, 1))
        hand += 1
    return found[:positions]


def _weights(some: list[Contest]) -> Floats:
    """By least squares, drawn toward 0 by the `PRIOR`."""
    if not some:
        return np.zeros(len(TRAITS))
    effects = np.concatenate([one.effects for one in some])
    surprises = np.concatenate([one.surprises for one in some])
    noise = np.sqrt(surprises @ surprises / (len(surprises) - len(some)))
    # The prior counts as one more sample for each weight, which says that it is 0.
    effects = np.vstack([effects, np.diag(noise / PRIOR)])
    surprises = np.append(surprises, np.zeros(len(PRIOR)))
    return lsq_linear(effects, surprises, (-np.inf, HIGHEST), method="bvls").x


def fit_ranking(found: list[Contest]) -> Floats:
    return np.array([_weights([one for one in found if one.far == far]) for far in (False, True)])
