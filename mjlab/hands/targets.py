"""Targets: the legal ways to hold sets and a pair in one suit. They define distance from a win."""

from functools import cache, lru_cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

from mjlab.hands.tiles import COPIES

MOST_SETS = 5
UNREACHABLE = 99  # the distance to a shape that cannot be made at all

Counts = tuple[int, ...]
Need = tuple[int, int]  # how many tiles are missing, and a mask of the kinds that would help


@cache
def targets(ranks: int, sets: int, pair: int) -> NDArray[np.int8]:
    """Every way to hold the sets and the pair, as counts of a suit's 9 ranks or the 7 honors."""
    single = np.eye(ranks, dtype=np.int8)
    if not sets:
        return 2 * single if pair else np.zeros((1, ranks), np.int8)
    chows = single[:-2] + single[1:-1] + single[2:]
    blocks = np.vstack([3 * single, chows]) if ranks == 9 else 3 * single
    grown = (targets(ranks, sets - 1, pair)[:, None] + blocks).reshape(-1, ranks)
    grown = grown[grown.max(axis=1) <= COPIES]
    return grown[np.unique(grown @ (COPIES + 1) ** np.arange(ranks), return_index=True)[1]]


def nearer(one: Need, other: Need) -> Need:
    """The smaller of two needs. On a tie, a tile helps if it helps either."""
    return (one[0], one[1] | other[1]) if one[0] == other[0] else min(one, other)


@lru_cache(maxsize=1 << 14)
def _suit_need(held: Counts, limits: Counts, sets: int, pair: int) -> Need:
    legal = targets(len(held), sets, pair)
    if min(limits) < COPIES:
        legal = legal[(legal <= np.array(limits, np.int8)).all(axis=1)]
    if not len(legal):
        return UNREACHABLE, 0
    lacking = np.maximum(legal - np.array(held, np.int8), 0)
    missing = lacking.sum(axis=1)
    helps = lacking[missing == missing.min()].any(axis=0)
    return int(missing.min()), int(helps @ (1 << np.arange(len(held))))


def need(held: Counts, limits: Counts, sets: int) -> Need:
    """What 34 counts lack for the sets and a pair, using at most `limits` copies of each kind."""
    best = {(0, 0): (0, 0)}
    for first in (0, 9, 18, 27):
        suit = slice(first, first + 9)
        merged: dict[tuple[int, int], Need] = {}
        for own_sets, own_pair in product(range(sets + 1), (0, 1)):
            missing, mask = _suit_need(held[suit], limits[suit], own_sets, own_pair)
            for (made, pair), (before, helps) in best.items():
                part = made + own_sets, pair + own_pair
                if part[0] <= sets and part[1] <= 1:
                    found = before + missing, helps | (mask << first)
                    merged[part] = nearer(merged.get(part, found), found)
        best = merged
    return best[sets, 1]
