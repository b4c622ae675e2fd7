"""The kong and pung experiment: four players turn over a tile each, turn after turn."""

from typing import Any

import numpy as np

from mjlab.chances import kernels
from mjlab.chances.exact import distributions
from mjlab.chances.result import MAX_DEALS, ExactChances, SimulatedChances
from mjlab.hands.tiles import KINDS, NAMES
from mjlab.runs.chunks import Counts, Job, run
from mjlab.runs.executors import Executor
from mjlab.runs.inputs import Number, whole_number
from mjlab.runs.streams import MAX_SEED, streams

CHUNK = 1_000_000  # deals; changing it changes every seed's result


def simulate_chances(
    deals: Number,
    *,
    seed: int = 0,
    turns: int = 34,
    workers: int | None = None,
    executor: Executor = None,
) -> SimulatedChances:
    """Shuffle `deals` walls and count the kong and pung chances of their four hands.

    `turns` ends each hand early. The run uses `workers` threads (all cores by default), or a Dask
    client or other `executor`; a seed gives the same counts on any of them. Stop or Ctrl-C returns
    the deals finished so far, marked `.stopped`.
    """
    return run_chances(chances_job(deals, seed, turns), workers=workers, executor=executor)


def exact_chances(*, turns: int = 34) -> ExactChances:
    """The exact probabilities that `simulate_chances` estimates, each rounded once to a float."""
    turns = whole_number(turns, "turns", 1, KINDS)
    return ExactChances(turns, np.array(distributions(turns), float).T)


def walls(deals: Number, *, seed: int = 0) -> list[list[str]]:
    """The first walls that `simulate_chances` shuffles for this seed, as lists of 136 tiles.

    Tile `i` of a wall is turned over by seat `i % 4` on turn `i // 4 + 1`.
    """
    deals = whole_number(deals, "deals", 1, 100_000)
    state = streams(whole_number(seed, "seed", 0, MAX_SEED), 0, kernels.STREAMS)
    places = np.empty((kernels.TILES, kernels.LANES), np.int8)
    dropped = np.empty((1, kernels.LANES), np.int8)
    shuffled: list[list[str]] = []
    while len(shuffled) < deals:
        kernels.shuffle(state, places, dropped)
        tiles = places.T[dropped[0] == 0].argsort(kind="stable")
        shuffled += np.array(NAMES, object)[tiles // 4].tolist()
    return shuffled[:deals]


def chances_job(deals: Number, seed: Number, turns: Number) -> Job:
    return Job(
        count_chunk,
        size=whole_number(deals, "deals", 1, MAX_DEALS),
        seed=whole_number(seed, "seed", 0, MAX_SEED),
        args=(whole_number(turns, "turns", 1, KINDS),),
        chunk=CHUNK,
        unit="deals",
    )


def run_chances(job: Job, **how: Any) -> SimulatedChances:
    tally = run(job, **how)
    return SimulatedChances(job.args[0], job.seed, tally, stopped=tally.size < job.size)


def count_chunk(seed: int, number: int, deals: int, turns: int) -> Counts:
    return kernels.simulate(streams(seed, number, kernels.STREAMS), deals, turns)
