"""Fit the weights of the estimate for far hands to play-outs: see `advice/estimate.py`."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import lsq_linear
from scipy.special import expit

from mjlab.decisions.advice.advising import QUICKLY_SEARCHED
from mjlab.decisions.advice.estimate import FILE, HASTES, VERSION, Terms
from mjlab.decisions.advice.evaluator import Asked, Evaluator
from mjlab.game.position import Position
from mjlab.hands.tiles import KINDS, kind
from mjlab.rules.rulesets import SHIPPED, ruleset
from mjlab.runs import files
from mjlab.runs.layout import Floats
from mjlab.runs.progress import note
from mjlab.studies.fits.regression import regress
from mjlab.studies.rollouts import Rollouts, among_balanced
from mjlab.studies.solo import DRAWS, turns_of, walls_of

COMMAND = "mjlab study --refit estimate"
HANDS, SEED = 2400, 1
HANDS_A_SOLO = 2  # one deal is played alone for every so many hands
EVERY = 5  # at a table, one discard in so many is played out
PULL = 4  # a rule set's slopes are drawn toward those of all seven, as if by so many wins


class Sample(NamedTuple):
    """A discard, and what came of it. Amounts are in typical wins."""

    terms: Floats
    ready: float
    win: float
    excess: float  # the gain from wins, above the cheapest
    folding: float = 0.0  # the later loss of a fold, as forecast
    danger: float = 0.0  # that of the next turn
    loss: float = 0.0  # after this discard


def _terms(seen: Position, draws: int, move: str) -> tuple[Evaluator, Floats] | None:
    """None if the discard is one that only the search values."""
    evaluator = Evaluator(seen, draws, Asked(False, None, 1, QUICKLY_SEARCHED, None))
    hopes, row = (
        evaluator.prospects(evaluator.view, HASTES[0]),
        [*evaluator.after].index(kind(move)),
    )
    if not hopes.chances[row] or (evaluator.searches and hopes.missing[row] <= evaluator.reach):
        return None
    return evaluator, evaluator.terms(hopes)[row]


def at_a_table(name: str, hands: int, seed: int) -> list[Sample]:
    """One `balanced` player's discards, among three more. Each is played out 20 times."""
    rules, samples, random = ruleset(name), list[Sample](), np.random.RandomState(seed)
    rollouts = Rollouts(rules, seed, 0)

    def watch(seen: Position) -> None:
        move = str(seen.suggestion)
        if move not in seen.discards or random.randint(EVERY):
            return
        if found := _terms(seen, seen.left // 4, move):
            judge, terms = found
            rollouts.fork_at(session.engine.table)
            came = rollouts.outcome(seen.code_of(move))
            if came.dealt_in and not came.wins + came.others_win + came.ready:
                return  # the discard itself may have dealt in, which is priced apart
            staked = rules.settings["match.start"] - seen.scores[seen.seat]
            loss = came.received - came.gain - staked
            excess = came.received - came.wins * (judge.cheapest + seen.public["deposits"])
            amounts = excess, judge.outlook["fold_next"], judge.next_turn["loss"], loss
            excess, *rest = np.divide(amounts, judge.typical)
            samples.append(Sample(terms, came.ready, came.wins, excess, *rest))

    session = among_balanced(rules, watch, seed)
    list(session.games(0, hands))
    return samples


def alone(name: str, hands: int, seed: int) -> list[Sample]:
    """Deals played by the advice. Within a step of ready, the searched value stands for luck."""
    samples, rules = [], ruleset(name)
    for number, wall in enumerate(walls_of(seed, 0, hands // HANDS_A_SOLO, (0,) * KINDS)):
        earlier, ready, win, gain = [], 0.0, 0.0, 0.0
        draws = DRAWS - 4 * (number % 3 == 0)  # so that time is told apart from progress
        for turn in turns_of(wall, draws, True, rules, "gain"):
            ready = max(ready, float(turn.shanten <= 0))
            if not (advice := turn.advice):
                win, gain = float(turn.gain > 0), turn.gain
                break
            row = advice.value_of(advice.best)
            if advice.best not in advice.position.discards:
                continue
            if found := _terms(advice.position, advice.draws, advice.best):
                earlier.append(found)
            elif row.shanten <= 1 and row.win:
                ready, win, gain = max(ready, row.ready), row.win, row.gain
                break
        for judge, terms in earlier:
            samples.append(Sample(terms, ready, win, (gain - win * judge.cheapest) / judge.typical))
    return samples


def _weights(samples: list[Sample], pooled: Mapping[str, Any] | None) -> dict[str, Any]:
    terms, ready, win, excess, folding, danger, loss = map(np.array, zip(*samples))
    slopes = np.array(Terms._fields) != "base"
    pull = np.where(slopes, PULL if pooled else 0.1, 0.01)
    found: dict[str, Any] = {}
    for name, outcome, mean, counts in (
        ("win", win, expit, 1),
        ("ready", ready, expit, 1),
        ("prize", np.maximum(excess, 0) / np.maximum(win, 1e-9), np.exp, win),
    ):
        prior = np.array(pooled[name]) if pooled else 0
        found[name] = regress(terms, outcome, mean, counts=counts, prior=prior, pull=pull)
    said = expit(terms @ found["win"])
    effects = np.column_stack([-said * folding, said * danger])
    both = lsq_linear(effects, loss - folding, (0, [1, np.inf])).x
    for name, own in zip(("spared", "exposed"), both):
        found[name] = (own + pooled[name]) / 2 if pooled else own  # one rule set's is noisy
    return {name: np.round(numbers, 3).tolist() for name, numbers in found.items()}


def fit(samples: Mapping[str, list[Sample]]) -> dict[str, Any]:
    pooled = _weights([one for some in samples.values() for one in some], None)
    return {name: _weights(some, pooled) for name, some in samples.items()}


def fitted_file(names: Iterable[str] = SHIPPED, hands: int = HANDS, **_: Any) -> dict[str, str]:
    """Deals alone are played by the stored weights, so each fit starts from the one before."""
    made: dict[str, Any] = {
        "command": COMMAND,
        "seed": SEED,
        "hands": hands,
        "terms": Terms._fields,
    }
    for where, sample in ("at a table", at_a_table), ("alone", alone):
        note(f"{where}: {hands:,} hands of each rule set")
        made[where] = fit({name: sample(name, hands, SEED) for name in names})
    return {FILE.name: files.to_json("estimate", VERSION, made)}
