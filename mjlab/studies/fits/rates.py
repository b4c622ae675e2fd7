"""Measure the rates that advice takes from play."""

import itertools
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from scipy.optimize import minimize_scalar

from mjlab.decisions.advice.advising import SEARCHED
from mjlab.decisions.advice.evaluator import Asked, Evaluator
from mjlab.decisions.advice.rates import FILE, VERSION, Rates, fill
from mjlab.decisions.advice.values import GAIN, WIN
from mjlab.decisions.advice.verdict import Advice
from mjlab.hands.tiles import KINDS, kind
from mjlab.rules.rulesets import SHIPPED
from mjlab.runs import files
from mjlab.runs.arithmetic import exp, log
from mjlab.runs.chunks import finished
from mjlab.runs.layout import Floats
from mjlab.runs.progress import note
from mjlab.studies.fits.event_rates import rates_of
from mjlab.studies.fits.folds import UNFITTED_FOLDS, fit_folds, folds
from mjlab.studies.fits.pace import UNFITTED, UNSEARCHED, far_discards, fit_pace, sample_of
from mjlab.studies.fits.ranking import contests, fit_ranking
from mjlab.studies.solo import DRAWS, turns_of, walls_of
from mjlab.table.match import match
from mjlab.table.play import play

COMMAND = "mjlab study --refit rates"
HANDS, SEED = 4000, 1
HANDS_A_MATCH, HANDS_A_SOLO = 25, 5  # one match, and one hand alone, for every so many hands
CONTESTS, RIICHI_CONTESTS = 0.75, 6  # for each hand: most advice is asked for in riichi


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
    """Some rates are counted. The others are fitted in turn, each given those before it."""
    games = finished(play(rules, "balanced", hands, record=True, seed=SEED, **where)).games
    numbers = rates_of(games) | {"swing": fit_swing(rules, max(hands // HANDS_A_MATCH, 2))}
    numbers |= UNFITTED_FOLDS | {"pace": UNFITTED, "ranking": 0}

    def so_far() -> Rates:
        return fill(Rates(), _rounded(numbers))

    numbers |= fit_folds(folds(rules, hands, SEED), so_far())
    numbers["pace"] = fit_pace(far_discards(rules, so_far(), hands, SEED))
    positions = round(hands * (RIICHI_CONTESTS if rules == "riichi" else CONTESTS))
    numbers["ranking"] = fit_ranking(contests(rules, so_far(), positions, SEED))
    return _rounded(numbers)


def _search(advice: Advice, widening: float) -> Floats:
    """The win and gain of the advised discard, by the search with this widening."""
    evaluator = Evaluator(advice.position, advice.draws, Asked(True, None, 1, SEARCHED, None))
    evaluator.goal, gone = evaluator.goal._replace(widening=widening), kind(advice.best)
    return np.array(evaluator.rows(1 << gone)[gone])[[WIN, GAIN]]


def measure_alone(hands: int = HANDS // HANDS_A_SOLO) -> dict[str, Any]:
    """Each stage of a hand is fitted to the next, which has far less luck in it than the result.

    The search's `widening` is fitted to its own value once the hand is ready, and the estimate to
    the search's once the hand is within reach.
    """
    far, near, ready, tried = [], [], [], (0.0, 0.02)
    for wall in walls_of(SEED, 0, hands, (0,) * KINDS):
        earlier, searched, outcome = [], np.zeros((2, 2)), 0.0
        for turn in turns_of(wall, DRAWS, False):
            if not turn.advice or turn.shanten == 0:
                outcome = turn.advice.frame.win.max() if turn.advice else float(turn.shanten < 0)
                break
            if turn.advice.best.startswith("kong") or searched.any():
                continue
            if turn.advice.estimate:
                earlier.append(turn.advice)
            else:
                searched = np.array([_search(turn.advice, widening) for widening in tried])
        far.append(earlier)
        near.append(searched)
        ready.append(outcome)
    without, with_some = np.sum(near, axis=0)[:, 0]
    share = (sum(ready) - without) / (with_some - without)
    samples = []
    for earlier, (low, high) in zip(far, near):
        for advice in earlier:
            evaluator = Evaluator(
                advice.position, advice.draws, Asked(True, None, 1, UNSEARCHED, None)
            )
            samples.append(sample_of(evaluator, advice.best, *(low + share * (high - low))))
    return _rounded({"widening": max(share * tried[1], 0), "pace": fit_pace(samples)})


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
    made["alone"] = measure_alone(hands // HANDS_A_SOLO)
    return {FILE.name: files.to_json("rates", VERSION, made)}
