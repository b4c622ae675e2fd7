"""Every way that one suit can take part in a winning hand.

A hand is four parts, and a reading of it is a reading of each. Its features are theirs or-ed
together, so some tens of thousands of parts stand for tens of millions of hands.
"""

import functools
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations, product
from math import comb, prod
from typing import Any, NamedTuple

import numpy as np

from mjlab.hands import shapes
from mjlab.rules.features import CHOWS, FORM, PAIRS, PUNGS, TILES
from mjlab.runs.layout import Ints

# A part's reading says which forms it can belong to. Each of the six knitted sets is its own form.
STANDARD, DIFFERENT_PAIRS, ANY_PAIRS, ORPHANS = 1, 2, 4, 8
SCATTERED, KNITTED = 63 << 4, 63 << 10
FORMS = {
    shapes.STANDARD: STANDARD,
    shapes.SEVEN_DIFFERENT_PAIRS: DIFFERENT_PAIRS,
    shapes.SEVEN_PAIRS: ANY_PAIRS,
    shapes.THIRTEEN_ORPHANS: ORPHANS,
    shapes.HONORS_AND_KNITTED: SCATTERED,
    shapes.KNITTED_STRAIGHT: KNITTED,
}
WEIGHT, FIRST, LAST, ANY_FORM = range(4)  # the columns of a part

Counts = tuple[int, ...]


class Parts(NamedTuple):
    starts: Ints  # [suit, tiles]: the first part of that size
    parts: Ints  # its combinations, its range of readings, and the forms of all of them
    readings: Ints  # features, numbered as registers are, with the forms at FORM


class _Split(NamedTuple):
    counts: Counts
    chows: Counts
    pungs: int
    pairs: int


def splits(ranks: int, sets: int) -> Iterator[_Split]:
    """Each way to make up to so many sets and perhaps a pair, from nine ranks or seven honors."""
    groups = [(rank,) * 3 for rank in range(ranks)]
    groups += [(rank, rank + 1, rank + 2) for rank in range(7 * (ranks == 9))]

    def grow(split: _Split, first: int, left: int) -> Iterator[_Split]:
        yield split
        for rank in range(ranks):
            if split.counts[rank] <= 2:
                yield split._replace(counts=_plus(split.counts, (rank, rank)), pairs=1 << rank)
        for number, group in enumerate(groups[first:] if left else (), first):
            if max(counts := _plus(split.counts, group)) <= 4:
                chow = group[0] != group[1]
                chows = _plus(split.chows, group[:chow])
                pungs = split.pungs | ((not chow) << group[0])
                yield from grow(_Split(counts, chows, pungs, 0), number, left - 1)

    return grow(_Split((0,) * ranks, (0,) * ranks, 0, 0), 0, sets)


def _plus(counts: Counts, ranks: Any) -> Counts:
    more = list(counts)
    for rank in ranks:
        more[rank] += 1
    return tuple(more)


def combinations_of(counts: Counts) -> int:
    return prod(comb(4, copies) for copies in counts)


@functools.cache
def _ordinary(ranks: int) -> list[tuple[int, _Split]]:
    found, none = [(STANDARD, split) for split in splits(ranks, 4)], (0,) * ranks
    for counts in product((0, 2, 4), repeat=ranks):
        if sum(counts) <= 14:
            pairs = sum(1 << rank for rank, copies in enumerate(counts) if copies)
            forms = ANY_PAIRS | (DIFFERENT_PAIRS * (4 not in counts))
            found.append((forms, _Split(counts, none, 0, pairs)))
    return found


def _special(suit: int, ranks: int) -> Iterator[tuple[int, _Split]]:
    none = (0,) * ranks
    orphans = [kind % 9 for kind in shapes.ORPHANS if kind // 9 == suit]
    yield ORPHANS, _Split(_plus(none, orphans), none, 0, 0)
    for rank in orphans:
        yield ORPHANS, _Split(_plus(none, [*orphans, rank]), none, 0, 1 << int(rank))
    for number, kinds in enumerate(shapes.KNITTED):
        knit = [kind % 9 for kind in kinds if kind // 9 == suit]
        for size in range(8):
            for held in combinations(knit or range(ranks), size):
                yield 16 << number, _Split(_plus(none, held), none, 0, 0)
        for split in splits(ranks, 1):
            yield 1024 << number, split._replace(counts=_plus(split.counts, knit))


@functools.cache
def parts() -> Parts:
    starts: list[Any] = []
    rows: list[Any] = []
    readings: list[Any] = []
    for suit, ranks in enumerate((9, 9, 9, 7)):
        found: defaultdict[_Split, int] = defaultdict(int)
        for form, split in (*_ordinary(ranks), *_special(suit, ranks)):
            found[split] |= form
        counts, chows = (np.array([split[n] for split in found]) for n in (0, 1))
        bits = 1 << (16 * suit + np.arange(ranks, dtype=np.int64))
        features = np.zeros((len(found), FORM + 1), np.int64)
        for layer in range(4):
            features[:, TILES + layer] = (counts > layer) @ bits
            features[:, CHOWS + layer] = (chows > layer) @ bits
        features[:, [PUNGS, PAIRS]] = np.array([s[2:] for s in found], np.int64) << (16 * suit)
        features[:, FORM] = list(found.values())
        # Sorting by size and then by tiles brings each part's readings together.
        key = counts.sum(axis=1) * 5**9 + counts @ 5 ** np.arange(ranks)
        order = np.argsort(key, kind="stable")
        keys, first = np.unique(key[order], return_index=True)
        weights = np.array([comb(4, n) for n in range(5)])[counts[order[first]]].prod(axis=1)
        forms = np.bitwise_or.reduceat(features[order, FORM], first)
        ends = np.append(first, len(order)) + sum(map(len, readings))
        starts.append(np.searchsorted(keys, np.arange(16) * 5**9) + sum(map(len, rows)))
        rows.append(np.column_stack([weights, ends[:-1], ends[1:], forms]))
        readings.append(features[order])
    return Parts(np.array(starts, np.int64), np.vstack(rows).astype(np.int64), np.vstack(readings))
