"""Fit the danger model to played hands, in which every seat's waits are known."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from mjlab.decisions.danger.belief import FACTORS, READY, STAKES, TWO_SIDED
from mjlab.decisions.danger.models import FILE, PARTS, VERSION, Numbers, record_of
from mjlab.runs import files
from mjlab.runs.chunks import finished
from mjlab.runs.layout import Floats
from mjlab.runs.progress import note
from mjlab.studies.fits.forecasts import Observations, beliefs, observe
from mjlab.studies.fits.regression import regress
from mjlab.table.play import play

COMMAND = "mjlab study --refit danger"
RULES = ("riichi", "mcr", "zung_jung", "hong_kong", "classical", "taiwanese")
HANDS, SEED, EVERY = 3000, 1, 3
PLAYERS = "balanced"  # they defend by the stored model, so each fit starts from the one before


def _numbers(*parts: Floats) -> Numbers:
    return {
        part: {name: float(f"{number:.4g}") for name, number in zip(names, numbers)}
        for (part, names), numbers in zip(PARTS.items(), parts)
    }


def fit(found: Observations, *, most: int = 10_000) -> Numbers:
    """Maximum likelihood in three parts, each with a weak pull toward no effect.

    The waits are fitted on `most` of the observations with a ready opponent, and on the tiles that
    the discarder holds: those are the ones that the model is asked about.
    """
    ready = found.costs.max(axis=1) > 0
    waiting = found.rows(np.flatnonzero(ready)[:: -(-ready.sum() // most)])
    model = record_of(_numbers(np.ones(len(FACTORS)), np.zeros(len(READY)), np.zeros(len(STAKES))))
    held = waiting.held
    wins, start = waiting.costs[held] > 0, np.zeros(len(FACTORS))
    start[: FACTORS.index("other") + 1] = 0, -2, -1, -1, -2, -4, -6

    def surprise(logs: Floats) -> float:
        model["factor"] = tuple(np.exp(logs))
        chances = beliefs(model, waiting)["waits"][held]
        loss = -np.log(np.where(wins, chances, 1 - chances) + 1e-12).sum()
        return (loss + 0.1 * ((logs - start) ** 2).sum()) / len(waiting.seats)

    bounds = [(0, 0) if n == TWO_SIDED else (-12, 5) for n in range(len(FACTORS))]
    logs = minimize(surprise, start, method="L-BFGS-B", bounds=bounds, tol=1e-6).x
    surprise(logs)
    believed = beliefs(model, found)
    free = found.publics["riichi"][np.arange(len(ready)), found.seats] == 0
    odds = regress(believed["ready_terms"][free], ready[free], expit)
    # Only the weight of an unknown discard is fitted to the rivers' absence.
    blind = beliefs(model, found.rows(free).without_rivers())["ready_terms"]
    pull = np.where(np.array(READY) == "unknown", 0.1, 1e12)
    odds = regress(blind, ready[free], expit, prior=odds, pull=pull)
    rows, kinds = np.nonzero(found.costs)
    terms, costs = believed["stake_terms"][rows], found.costs[rows, kinds]
    terms[:, -1] = found.publics["dora"][rows, kinds] > 0
    stakes = regress(terms, costs / costs.mean(), np.exp)
    stakes[0] += np.log(costs.mean())
    return _numbers(np.exp(logs), odds, stakes)


def refit(rules: str, hands: int = HANDS, **where: Any) -> Numbers:
    played = finished(play(rules, PLAYERS, hands, record=True, seed=SEED, **where))
    return fit(observe(played.games, EVERY))


def fitted_file(names: Iterable[str] = RULES, hands: int = HANDS, **where: Any) -> dict[str, str]:
    models = {}
    for name in names:
        note(f"{name}: {hands:,}")
        models[name] = refit(name, hands, **where)
    made = {"command": COMMAND, "seed": SEED, "hands": hands, "every": EVERY, "models": models}
    return {FILE.name: files.to_json("danger model", VERSION, made)}
