"""Sample walls in growing rounds, until a pattern's chance is known as well as was asked."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from mjlab.chances.offers.question import Setting
from mjlab.chances.offers.sampling import TOO_MANY, Sampler, count_targets, sum_chunk
from mjlab.rules.patterns import Pattern
from mjlab.runs.chunks import Job, run
from mjlab.runs.intervals import Estimate
from mjlab.runs.layout import Floats

Where = dict[str, Any]  # workers and executor

PILOT = 2  # chunks of plain walls that choose the method. They count toward nothing else.
COMMON = 0.01  # the pilot's share of walls, from which on plain sampling is the quicker
FIRST_ROUND = 10  # chunks
# Relative errors that are reached whatever was asked, since a smaller sample misjudges its own
# spread. Planted walls need more, because a few of them weigh much more than the rest.
ROUGHEST_PLAIN, ROUGHEST_PLANTED = 0.1, 0.05
GIVE_UP = 4_000_000  # walls, if none has offered it
BESIDE = 400  # walls that offer a pattern, in which to look for the others


class Chance(NamedTuple):
    """A pattern's chance of an offer, and how it was found."""

    mean: float  # 0 if the pattern is impossible, NaN if it was never seen
    error: float
    walls: int
    hits: int  # the walls that offered it
    planted: bool


def _sum_chunks(
    sampler: Sampler, seed: int, chunks: range, where: Where, others: Sequence[Pattern] = ()
) -> Floats:
    size, args = len(chunks) * sampler.chunk, (sampler, chunks.start, others)
    job = Job(sum_chunk, args, seed, size, sampler.chunk, "walls")
    return run(job, whole=True, **where).counts.astype(float)


def _choose_sampler(pattern: Pattern, setting: Setting, seed: int, where: Where) -> Sampler | None:
    """Plain walls for a common pattern and planted ones for a rare one; None if it cannot occur."""
    plain = Sampler(pattern, setting, planted=False)
    hits = _sum_chunks(plain, seed, range(PILOT), where)[0, 0]
    if hits >= COMMON * PILOT * plain.chunk:
        return plain
    # As a job, so that Stop need not wait for it.
    listing = Job(count_targets, (pattern, setting), seed, size=1, chunk=1, unit="lists")
    targets = int(run(listing, whole=True, **where).counts[0])
    return Sampler(pattern, setting, planted=targets != TOO_MANY) if targets else None


def refine(
    pattern: Pattern, setting: Setting, error: float, seed: int, where: Where
) -> Iterator[Chance]:
    """Ever better estimates. The last has the relative standard error that was asked for."""
    sampler = _choose_sampler(pattern, setting, seed, where)
    if sampler is None:
        yield Chance(0.0, 0.0, 0, 0, False)
        return
    error = min(error, ROUGHEST_PLANTED if sampler.planted else ROUGHEST_PLAIN)
    done, wanted = 0, FIRST_ROUND
    sums: Any = 0
    while True:
        sums = sums + _sum_chunks(sampler, seed, range(PILOT + done, PILOT + wanted), where)[0]
        (hits, weight, squares), done, walls = sums, wanted, wanted * sampler.chunk
        if hits:
            mean, spread = Estimate.of(weight, squares, walls)
            spread = max(spread, mean / walls)  # walls that all agree do not make it certain
            yield Chance(mean, spread, walls, int(hits), sampler.planted)
            excess = spread / (error * mean)
            growth = excess * excess
            if growth <= 1:
                return
        elif walls >= GIVE_UP:
            yield Chance(math.nan, math.nan, walls, 0, sampler.planted)
            return
        wanted = math.ceil(done * (min(1.1 * growth, 2) if hits else 4))


def shares_beside(
    pattern: Pattern,
    others: Sequence[Pattern],
    chance: Chance,
    setting: Setting,
    seed: int,
    where: Where,
) -> list[float]:
    """The share of the walls that offer a pattern which offer it in one hand with each other."""
    sampler = Sampler(pattern, setting, chance.planted)
    # Walls of unequal weights tell only as much as this many of equal weights would.
    worth = min(chance.hits, (chance.mean / chance.error) * (chance.mean / chance.error))
    chunks = math.ceil(BESIDE * chance.walls / (worth * sampler.chunk))
    weights = _sum_chunks(sampler, seed, range(PILOT, PILOT + chunks), where, others)[:, 1]
    return [round(float(weight / weights[0]), 4) for weight in weights[1:]]
