"""Measure a rare pattern by planting it in the wall, after Karp and Luby (1983).

A wall that offers the pattern by R readings gives each of them 1/R of the credit, so

    chance = Σ over readings r of the mean, over all walls, of [r is on offer] ÷ R.

Draw r with a known probability q. Plant its tiles where the seat will see them, and shuffle the
rest. That makes each wall L times as likely as a fair shuffle would, and L can be counted. Then

    weight = [r is on offer] ÷ (R × q × L)

has the chance as its mean, whatever q is and however the tiles are planted. Those only set the
spread.
"""

import math
from typing import NamedTuple

import numpy as np

from mjlab.chances.offers.groups import (
    CHOWS,
    KINDS_OF,
    KONGS,
    MOST_GROUPS,
    PAIRS,
    PUNGS,
    SIZE,
)
from mjlab.chances.offers.readings import Search, begin, next_reading
from mjlab.chances.offers.records import (
    LEFT,
    OTHER,
    OWN,
    TILES,
    Question,
    look,
    own_everything,
)
from mjlab.chances.offers.search import Work, mix, next_offer
from mjlab.chances.offers.ways import find_way
from mjlab.hands.tiles import COPIES, KINDS
from mjlab.rules import features as f
from mjlab.runs.bits import lowest, popcount
from mjlab.runs.jit import inlined, routine
from mjlab.runs.layout import Floats, Ints, Record, Rows, field
from mjlab.runs.streams import Stream, below, uniform

_MOST_TILES = 22  # five kongs and a pair
_MOST_TURNED = 6  # five claims and the winning tile
_CHOOSE = np.array([[math.comb(n, k) for k in range(_MOST_TILES + 1)] for n in range(23)], float)
_SIX_TO_THE = np.array([6**n for n in range(MOST_GROUPS * 2)], float)


class Target(Record):
    """Readings that might show the pattern, and that differ only in their last group."""

    groups: Ints = field(np.int16, MOST_GROUPS)  # of the first
    form: int = field(np.int8)
    lasts: int  # bit n: the last group may be the first reading's plus n
    upto: float  # the sum of the guesses for the readings of this row and those before


class ImportanceSampler(Record):
    work: Work
    own: Ints = field(np.int64, TILES)  # the places of the seat's own tiles
    own_count: int
    turned: Ints = field(np.int64, TILES)  # and of those that it can claim or win on
    turned_count: int
    tiles: Ints = field(np.int8, TILES)  # the reading's, and then the others
    size: int  # how many are the reading's
    need: Ints = field(np.int64, KINDS)  # the reading's copies of each kind
    # By the number of turned tiles: the ways to pick the reading's tiles from the planted wall,
    # their mean over fair shuffles, and the odds of planting so many.
    ways: Floats = field(np.float64, _MOST_TURNED + 1)
    mean_ways: Floats = field(np.float64, _MOST_TURNED + 1)
    odds: Floats = field(np.float64, _MOST_TURNED + 1)


class WeightedSample(NamedTuple):
    """The planted walls that offered their reading, and their weights."""

    walls: Ints
    weights: Floats


@inlined
def _guess(question: Question, search: Search) -> float:
    """Roughly in proportion to a reading's chance: its combinations, raised for claims."""
    sure = search.sure[search.size]
    pairs = popcount(sure[f.TILES + 1] ^ sure[f.TILES + 2])
    odd = popcount(sure[f.TILES] ^ sure[f.TILES + 1] ^ sure[f.TILES + 2] ^ sure[f.TILES + 3])
    guess = _SIX_TO_THE[pairs] * (1 << (2 * odd))
    for group in search.groups[: search.size]:
        if KONGS <= group < PAIRS:
            guess /= 4  # it takes one more tile
        if question.claims and CHOWS <= group < PAIRS:
            guess *= 2 if group < PUNGS else 4
    return guess


@inlined
def _belongs(search: Search, target: Target) -> bool:
    last = search.size - 1
    for slot in range(last):
        if search.groups[slot] != target.groups[slot]:
            return False
    return search.form == target.form and search.groups[last] - target.groups[last] < 63


@routine
def list_targets(question: Question, work: Work, targets: Rows[Target]) -> int:
    """Fill `targets` and return how many there are, or -1 if there is no room for them all."""
    search, count, total = work.search, 0, 0.0
    own_everything(work.wall)
    begin(search)
    while next_reading(question, work.wall, search):
        if count == 0 or not _belongs(search, targets[count - 1]):
            if count == len(targets):
                return -1
            for slot in range(search.size):
                targets[count].groups[slot] = search.groups[slot]
            targets[count].form = search.form
            count += 1
        target, last = targets[count - 1], search.size - 1
        total += _guess(question, search)
        target.lasts |= 1 << (search.groups[last] - target.groups[last])
        target.upto = total
    return count


@routine
def _draw_reading(question: Question, targets: Rows[Target], stream: Stream, to: Search) -> float:
    """Draw a row by its guess, and one of its readings. Returns that reading's probability."""
    total = targets[len(targets) - 1].upto
    mark = total * (below(stream, 1 << 20) + uniform(stream)) / (1 << 20)
    row, highest = 0, len(targets) - 1
    while row < highest:
        middle = (row + highest) // 2
        row, highest = (row, middle) if targets[middle].upto > mark else (middle + 1, highest)
    target = targets[row]
    to.form, to.size, to.certain = target.form, question.forms[target.form].slots, False
    for slot in range(to.size):
        to.groups[slot] = target.groups[slot]
    lasts = target.lasts
    for _ in range(below(stream, popcount(lasts))):
        lasts &= lasts - 1  # drop the lowest
    to.groups[to.size - 1] += lowest(lasts)
    share = (target.upto - (targets[row - 1].upto if row else 0.0)) / total
    return share / popcount(target.lasts)


@inlined
def _set_aside(sampler: ImportanceSampler) -> None:
    """Put the reading's tiles first in `sampler.tiles`, and the rest of the wall after them."""
    search, at = sampler.work.search, 0
    sampler.need[:] = 0
    for group in search.groups[: search.size]:
        for kind in KINDS_OF[group, : SIZE[group]]:
            sampler.tiles[at] = kind
            sampler.need[kind] += 1
            at += 1
    sampler.size = at
    for kind in range(KINDS):
        for _ in range(COPIES - sampler.need[kind]):
            sampler.tiles[at] = kind
            at += 1


@routine
def _plant(sampler: ImportanceSampler, turned: int, stream: Stream, wall: Ints) -> None:
    """Put `turned` of the reading's tiles in turned places, the others in own places, at random."""
    reading, rest = sampler.tiles[: sampler.size], sampler.tiles[sampler.size :]
    mix(stream, reading, turned)
    mix(stream, rest, sampler.own_count + sampler.turned_count - sampler.size)
    used = 0
    for places, planted in (
        (sampler.turned[: sampler.turned_count], reading[:turned]),
        (sampler.own[: sampler.own_count], reading[turned:]),
    ):
        mix(stream, places, len(planted))
        for n in range(len(places)):
            if n < len(planted):
                wall[places[n]] = planted[n]
            else:
                wall[places[n]] = rest[used]
                used += 1


@inlined
def _count_ways(sampler: ImportanceSampler) -> None:
    """Fill in `ways`: it is a product of polynomials, one for each kind."""
    wall, ways = sampler.work.wall, sampler.ways
    ways[:] = 0.0
    ways[0] = 1.0
    for kind in range(KINDS):
        need, own, seen = sampler.need[kind], 0, 0
        for layer in range(COPIES):
            own += (wall.own[layer] & f.BIT[kind]) != 0
            seen += (wall.seen[layer] & f.BIT[kind]) != 0
        for turned in range(_MOST_TURNED if need else -1, -1, -1):
            total = 0.0
            for here in range(min(need, turned) + 1):
                total += ways[turned - here] * _CHOOSE[own, need - here] * _CHOOSE[seen - own, here]
            ways[turned] = total


@inlined
def _expect_ways(sampler: ImportanceSampler, most: int) -> float:
    """Fill in `mean_ways`, and `odds` for up to `most` turned tiles. Returns the sum of the odds.

    Odds in proportion to the means would suit a pattern that takes claims freely, and equal odds
    one that must be concealed. Their square roots serve both.
    """
    copies, total = 1.0, 0.0
    for kind in range(KINDS):
        copies *= _CHOOSE[COPIES, sampler.need[kind]]
    for turned in range(_MOST_TURNED + 1):
        mean = copies * _CHOOSE[sampler.size, turned] if turned <= most else 0.0
        for n in range(sampler.size):
            places = sampler.turned_count - n if n < turned else sampler.own_count - (n - turned)
            mean *= max(places, 0) / (TILES - n)
        sampler.mean_ways[turned], sampler.odds[turned] = mean, math.sqrt(mean)
        total += sampler.odds[turned]
    return total


@routine
def _try_once(question: Question, sampler: ImportanceSampler, stream: Stream, wall: Ints) -> float:
    """Plant the reading that was drawn. Returns [it is on offer] ÷ (R × L)."""
    work, odds = sampler.work, sampler.odds
    _set_aside(sampler)
    all_odds = _expect_ways(sampler, question.forms[work.search.form].most_claims + 1)
    if all_odds == 0:  # there are not places enough
        return 0.0
    turned, mark = 0, uniform(stream) * all_odds
    while mark > odds[turned]:
        turned, mark = turned + 1, mark - odds[turned]
    _plant(sampler, turned, stream, wall)
    for place in range(question.places):  # all that `find_way` reads, and most walls fail it
        work.wall.kinds[place] = wall[place]
    if not find_way(question, work.wall, work.search, work.way):
        return 0.0
    look(question, wall, work.wall)
    _count_ways(sampler)
    likelier = 0.0
    for turned in range(_MOST_TURNED + 1):
        if odds[turned] > 0:
            likelier += odds[turned] / all_odds * sampler.ways[turned] / sampler.mean_ways[turned]
    readings = 0
    begin(work.search)
    while next_offer(question, work):
        readings += 1
    return 1 / (readings * likelier)


@routine
def plant_walls(
    question: Question,
    targets: Rows[Target],
    sampler: ImportanceSampler,
    stream: Stream,
    weighted_sample: WeightedSample,
) -> int:
    """Plant as many walls as the sample has room for, and return how many it has kept."""
    sampler.own_count = sampler.turned_count = kept = 0
    for place in range(question.places):
        if question.whose[place] == OWN:
            sampler.own[sampler.own_count] = place
            sampler.own_count += 1
        elif question.whose[place] == LEFT or question.whose[place] == OTHER:
            sampler.turned[sampler.turned_count] = place
            sampler.turned_count += 1
    for _ in range(len(weighted_sample.walls)):
        if sampler.work.search.stopped:
            break
        probability = _draw_reading(question, targets, stream, sampler.work.search)
        weight = _try_once(question, sampler, stream, weighted_sample.walls[kept]) / probability
        weighted_sample.weights[kept] = weight
        kept += weight > 0
    return kept
