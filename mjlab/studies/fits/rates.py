"""Measure the rates that advice takes from play."""

import contextlib
import itertools
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from scipy.optimize import minimize_scalar

from mjlab.decisions.advice.advising import SEARCHED, advise
from mjlab.decisions.advice.evaluator import WAIT, Asked, Evaluator, TooLarge
from mjlab.decisions.advice.outlook import draws_left
from mjlab.decisions.advice.rates import FILE, VERSION, Rates, fill
from mjlab.decisions.advice.values import WIN
from mjlab.decisions.advice.verdict import Advice
from mjlab.game.position import Position
from mjlab.hands.tiles import KINDS, kind
from mjlab.rules.rulesets import SHIPPED, ruleset
from mjlab.runs import files
from mjlab.runs.arithmetic import exp, log
from mjlab.runs.chunks import finished
from mjlab.runs.progress import note
from mjlab.studies.fits.event_rates import rates_of
from mjlab.studies.fits.folds import UNFITTED_FOLDS, fit_folds, folds
from mjlab.studies.rollouts import Rollouts, among_balanced
from mjlab.studies.solo import DRAWS, turns_of, walls_of
from mjlab.table.match import match
from mjlab.table.play import play

COMMAND = "mjlab study --refit rates"
HANDS, SEED = 4000, 1
# One match, one hand alone, and one hand for the speed, for every so many hands
HANDS_A_MATCH, HANDS_A_SOLO, HANDS_A_SPEED = 25, 5, 3


def fit_swing(rules: str, matches: int) -> float:
    """By maximum likelihood, on which of two players finished ahead, from each deal's scores."""
    leads = []  # the eventual leader's, ÷ √(deals left)
    for seed in range(SEED, SEED + matches):
        played = match(rules, "balanced", seed=seed)
        deals = 4 * played.games[0].rules.settings["match.rounds"] + 1
        for _, games in itertools.groupby(played.games, lambda game: game.turned):
            deals, game = deals - 1, next(games)
            scores = np.roll(game.setting.scores, -game.turned)
            for one, other in itertools.permutations(range(4), 2):
                if played.scores[one] > played.scores[other]:
                    leads.append((scores[one] - scores[other]) / np.sqrt(deals))
    usual = np.abs(leads).mean()

    def surprise(swing: float) -> float:
        return log(1 + exp(np.minimum(-np.array(leads) / (swing * usual), 500))).sum()

    return usual * minimize_scalar(surprise, bounds=(0.05, 20), method="bounded").x


def measure_rules(rules: str, hands: int = HANDS, **where: Any) -> dict[str, Any]:
    """Most rates are counted. Those of folding and the speed are fitted, given the others."""
    games = finished(play(rules, "balanced", hands, record=True, seed=SEED, **where)).games
    numbers = rates_of(games) | {"swing": fit_swing(rules, max(hands // HANDS_A_MATCH, 2))}
    numbers |= UNFITTED_FOLDS | {"speed": 1.0}
    numbers |= fit_folds(folds(rules, hands, SEED), fill(_rounded(numbers)))
    numbers["speed"] = fit_speed(rules, hands // HANDS_A_SPEED, fill(_rounded(numbers)))
    return _rounded(numbers)


def fit_speed(rules: str, hands: int, rates: Rates) -> float:
    """So that the worst of four misses is least: in wins and in gain, one and two from ready.

    The discards are those of the stored advice, since the best of many forecasts tends to be high.
    """
    sums, random, tried = np.zeros((3, SEARCHED, 2)), np.random.RandomState(SEED), (1.0, 1.6)
    rollouts, asked = Rollouts(ruleset(rules), SEED, 0), Asked(False, None, 1, SEARCHED, None)

    def watch(seen: Position) -> None:
        if seen.suggestion not in seen.discards or random.randint(4):
            return
        if (move := advise(seen).best) not in seen.discards:
            return
        evaluator, gone = Evaluator(seen, draws_left(seen), asked, rates=rates), kind(move)
        if not 0 < (shanten := evaluator.after[gone][0]) <= SEARCHED:
            return
        rollouts.fork_at(session.engine.table)
        found: list[tuple[float, ...]] = [rollouts.outcome(seen.code_of(move))[1:3]]
        with contextlib.suppress(TooLarge):
            for speed in tried:
                evaluator.goal = evaluator.goal._replace(speed=speed)
                found.append(evaluator.rows([gone])[gone][1:3])
            sums[:, shanten - 1] += found

    session = among_balanced(rules, watch, SEED)
    list(session.games(0, hands))
    ratios = (sums[1:] + 1) / (sums[0] + 1)
    return float(np.interp(1, ratios.min(axis=(1, 2)) * ratios.max(axis=(1, 2)), tried))


def _searched(advice: Advice, widening: float) -> float:
    """The advised discard's chance to win, by the search with this widening."""
    evaluator = Evaluator(advice.position, advice.draws, Asked(True, None, 1, SEARCHED, None))
    evaluator.goal, gone = evaluator.goal._replace(widening=widening), kind(advice.best)
    return evaluator.search(evaluator.view, 1 << gone, WAIT)[gone, WIN]


def fit_widening(hands: int) -> float:
    """So that a hand's first searched chance is, on average, its chance once it is ready."""
    said, came, tried = np.zeros(2), 0.0, (0.0, 0.02)
    for wall in walls_of(SEED, 0, hands, (0,) * KINDS):
        first = None
        for turn in turns_of(wall, DRAWS, False):
            if not turn.advice or turn.shanten == 0:
                came += turn.advice.frame.win.max() if turn.advice else turn.shanten < 0
                break
            if not (first or turn.advice.estimate or turn.advice.best.startswith("kong")):
                first = [_searched(turn.advice, widening) for widening in tried]
        said += first or 0
    return _rounded(max(tried[1] * (came - said[0]) / (said[1] - said[0]), 0))


def _rounded(numbers: Any) -> Any:
    if isinstance(numbers, Mapping):
        return {name: _rounded(value) for name, value in numbers.items()}
    return list(map(_rounded, numbers)) if np.ndim(numbers) else float(f"{numbers:.3g}")


def fitted_file(names: Iterable[str] = SHIPPED, hands: int = HANDS, **where: Any) -> dict[str, str]:
    made: dict[str, Any] = {"command": COMMAND, "seed": SEED, "hands": hands, "rules": {}}
    for name in names:
        note(f"{name}: {hands:,}")
        made["rules"][name] = measure_rules(name, hands, **where)
    note(f"alone: {hands // HANDS_A_SOLO:,}")
    made["widening"] = fit_widening(hands // HANDS_A_SOLO)
    return {FILE.name: files.to_json("rates", VERSION, made)}
