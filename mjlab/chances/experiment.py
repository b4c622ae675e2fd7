"""The kong and pung experiment: the players turn over a tile each, turn after turn."""

from typing import Any

import numpy as np

from mjlab.chances import any_wall, kernels
from mjlab.chances.any_wall import PLAYERS, Seats
from mjlab.chances.exact import distributions
from mjlab.chances.result import MAX_DEALS, ExactChances, SimulatedChances, read_table
from mjlab.hands.tiles import COPIES, KINDS, NAMES
from mjlab.runs.chunks import Counts, Job, run
from mjlab.runs.executors import Executor
from mjlab.runs.inputs import Number, whole_number
from mjlab.runs.streams import MAX_SEED, streams

CHUNK = 1_000_000  # deals; changing it changes every seed's result
MAX_LISTED, MAX_ARRAY = 100_000, 10_000_000  # walls


def simulate_chances(
    deals: Number,
    *,
    seed: int = 0,
    turns: int | str = "all",
    workers: int | None = None,
    executor: Executor = None,
    players: int = PLAYERS,
    kinds: int = KINDS,
) -> SimulatedChances:
    """Shuffle `deals` walls and count the kong and pung chances of each player's hand.

    The wall has four copies of `kinds` kinds, and is turned over to its end unless `turns` is
    given. The run uses `workers` threads (all cores by default), or a Dask client or other
    `executor`; a seed gives the same counts on any of them. Stop or Ctrl-C returns the deals
    finished so far, marked `.stopped`.
    """
    job = chances_job(deals, seed, turns, players, kinds)
    return run_chances(job, workers=workers, executor=executor)


def exact_chances(
    *, turns: int | str = "all", players: int = PLAYERS, kinds: int = KINDS
) -> ExactChances:
    """The exact probabilities that `simulate_chances` estimates, each rounded once to a float."""
    turns, table = read_table(turns, players, kinds)
    shares = np.array(distributions(turns, table.kinds, table.players), float).T
    return ExactChances(turns, shares, players=table.players, kinds=table.kinds)


def walls(
    deals: Number, *, seed: int = 0, players: int = PLAYERS, kinds: int = KINDS, array: bool = False
) -> Any:
    """The first walls that `simulate_chances` shuffles for this seed, as lists of tiles' names.

    With `array`, they are the rows of an array of kinds, numbered from 0. Tile `i` of a wall is
    turned over by seat `i % players` on turn `i // players + 1`; the walls themselves do not depend
    on the players.
    """
    deals = whole_number(deals, "deals", 1, MAX_ARRAY)
    if deals > MAX_LISTED and not array:
        raise ValueError(f"deals must be at most {MAX_LISTED:,}, or else pass array=True")
    seed, (_, table) = whole_number(seed, "seed", 0, MAX_SEED), read_table("all", players, kinds)
    shuffled = np.empty((deals, COPIES * table.kinds), np.int8)
    for number, first in enumerate(range(0, deals, CHUNK)):
        state = streams(seed, number, kernels.STREAMS)
        any_wall.fill_walls(state, table.kinds, shuffled[first : first + CHUNK])
    return shuffled if array else np.array(NAMES, object)[shuffled].tolist()


def chances_job(
    deals: Number,
    seed: Number,
    turns: Number,
    players: Number = PLAYERS,
    kinds: Number = KINDS,
) -> Job:
    turns, table = read_table(turns, players, kinds)
    return Job(
        count_chunk,
        size=whole_number(deals, "deals", 1, MAX_DEALS),
        seed=whole_number(seed, "seed", 0, MAX_SEED),
        args=(turns,) if table == Seats() else (turns, *table),  # they name its checkpoint too
        chunk=CHUNK,
        unit="deals",
    )


def run_chances(job: Job, **how: Any) -> SimulatedChances:
    tally, table = run(job, **how), Seats(*job.args[1:])
    stopped = tally.size < job.size
    return SimulatedChances(job.args[0], job.seed, tally, stopped=stopped, **table._asdict())


def count_chunk(
    seed: int, number: int, deals: int, turns: int, players: int = PLAYERS, kinds: int = KINDS
) -> Counts:
    state, table = streams(seed, number, kernels.STREAMS), Seats(players, kinds)
    if table == Seats():
        return kernels.simulate(state, deals, turns)
    sums = np.zeros((2, table.rows, kernels.COLUMNS), np.int64)
    any_wall.simulate(state, deals, turns, table, sums)
    return sums
