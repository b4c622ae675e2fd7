"""Generate and cache the tables behind the shanten kernels.

A suit's *row* is its twelve distances: the tiles it lacks for 0-5 sets, without the pair and then
with it. Few different rows occur, so they are numbered, and merging two of them is one look-up.
"""

from functools import cache
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mjlab.hands.targets import MOST_SETS, UNREACHABLE, targets
from mjlab.runs.cache import cached_arrays
from mjlab.runs.progress import note

Array = NDArray[Any]
Tables = Any  # a numpy record, which reaches a kernel as a single pointer

COLUMNS = tuple((sets, pair) for pair in (0, 1) for sets in range(MOST_SETS + 1))
PLACE_BITS = 21  # a suit's code is its place in the tables, then four 9-bit masks of its ranks
LOW_HALVES, HIGH_HALVES = 5**5, 5**4


def _halves(ranks: int, first: int, stride: int, start: int = 0) -> tuple[Array, Array]:
    """The code of each way to hold some ranks of a suit, and those ways from fewest tiles up.

    A suit's code is the sum of its two halves' codes. Placing small holdings first gathers the
    entries that real hands use in one corner of the tables, where they stay in cache.
    """
    counts = np.arange(5**ranks)[:, None] // 5 ** np.arange(ranks) % 5
    order = np.argsort(counts.sum(axis=1), kind="stable")
    codes = (start + np.argsort(order, kind="stable").astype(np.int64)) * stride
    for copies in range(4):
        codes += ((counts > copies) @ (1 << np.arange(ranks))) << (PLACE_BITS + 9 * copies + first)
    return codes, order


def _along(ranks: int, rank: int, table: Array) -> Array:
    """A view of a table over all holdings whose first axis is the count of one rank."""
    return table.reshape(5 ** (ranks - rank - 1), 5, 5**rank).swapaxes(0, 1)


def _overlaps(ranks: int, sets: int, pair: int) -> Array:
    """For every holding, the most tiles that it shares with one target."""
    shared = np.zeros(5**ranks, np.int8)
    shared[targets(ranks, sets, pair) @ 5 ** np.arange(ranks)] = 3 * sets + 2 * pair
    for rank in range(ranks):
        by_count = _along(ranks, rank, shared)
        for count in (3, 2, 1, 0):  # a tile fewer shares at most one fewer
            np.maximum(by_count[count], by_count[count + 1] - 1, out=by_count[count])
        for count in (1, 2, 3, 4):  # a tile more shares no fewer
            np.maximum(by_count[count], by_count[count - 1], out=by_count[count])
    return shared


def _suit(ranks: int) -> Array:
    """Three words for every holding: its row, and its useful ranks without and with the pair."""
    words = np.zeros((3, 5**ranks), np.int64)
    for column, (sets, pair) in enumerate(COLUMNS):
        shared, helps = _overlaps(ranks, sets, pair), np.zeros(5**ranks, np.uint16)
        for rank in range(ranks):
            by_count = _along(ranks, rank, shared)
            _along(ranks, rank, helps)[:4] |= (by_count[1:] > by_count[:4]) * np.uint16(1 << rank)
        words[0] |= (3 * sets + 2 * pair - shared).astype(np.int64) << (5 * column)
        words[1 + pair] |= helps.astype(np.int64) << (9 * sets)
    return words


def _unpack(rows: Array) -> Array:
    return ((rows[:, None] >> (5 * np.arange(len(COLUMNS)))) & 31).astype(np.int8)


def _splits(rows: Array, sets: int, pair: int) -> Array:
    """[column, rest, own]: two rows' joint distance when `own` supplies that column."""
    joint = np.full((len(COLUMNS), len(rows), len(rows)), UNREACHABLE, np.int8)
    for own in product(range(sets + 1), range(pair + 1)):
        column, rest = COLUMNS.index(own), COLUMNS.index((sets - own[0], pair - own[1]))
        joint[column] = rows[:, None, rest] + rows[:, column]
    return joint


def _close(packed: Array) -> tuple[Array, Array]:
    """These rows followed by all that merging them can give, and the table of merges."""
    while True:
        rows, merged = _unpack(packed), np.zeros((len(packed), len(packed)), np.int64)
        for column, part in enumerate(COLUMNS):
            merged |= _splits(rows, *part).min(axis=0).astype(np.int64) << (5 * column)
        if not len(new := np.setdiff1d(merged, packed)):
            order = np.argsort(packed, kind="stable")
            return rows, order[np.searchsorted(packed, merged, sorter=order)]
        packed = np.concatenate([packed, new])


def _distinct(masks: Array) -> tuple[Array, Array]:
    """The different pairs of mask words in order of first use, and each holding's number."""
    without, with_pair = (np.unique(word, return_inverse=True)[1] for word in masks)
    both = (without.astype(np.int64) << 32) | with_pair
    _, first, number = np.unique(both, return_index=True, return_inverse=True)
    in_order = np.sort(first)
    return masks.T[in_order], np.searchsorted(in_order, first)[number]


def generate() -> dict[str, Array]:
    """Every table, from scratch."""
    note("mjlab is building its shanten tables. This happens once; they are kept for next time.")
    low, low_order = _halves(5, 0, 1)
    high, high_order = _halves(4, 5, LOW_HALVES)
    dragons, dragon_order = _halves(2, 5, LOW_HALVES, HIGH_HALVES)
    words = np.hstack(
        [
            _suit(ranks)[:, (order[:, None] * LOW_HALVES + low_order).ravel()]
            for ranks, order in ((9, high_order), (7, dragon_order))
        ]
    )
    packed, row = np.unique(words[0], return_inverse=True)
    rows, merge = _close(packed)
    masks, mask_number = _distinct(words[1:])
    splits = []
    for sets in range(MOST_SETS + 1):
        joint = _splits(rows, sets, 1)[:, :, : len(packed)]
        best = joint == joint.min(axis=0)
        splits.append(np.tensordot(1 << np.arange(len(COLUMNS)), best, 1))
    bits = (np.arange(512, dtype=np.int64)[:, None] >> np.arange(9)) & 1
    return {
        "low": low,
        "high": np.concatenate([high, dragons]),
        # The key of one tile of each rank in a mask: base 5, with the high half from bit 16.
        "keys": bits @ np.concatenate([5 ** np.arange(5), (5 ** np.arange(4)) << 16]),
        "fields": bits[:64, :6] @ (511 << (9 * np.arange(6))),  # six columns -> their mask bits
        "masks": masks,
        "mask_number": mask_number.astype(np.uint32),
        "row": row.astype(np.min_scalar_type(len(packed))),
        "merge": merge.astype(np.uint16),
        # [sets, rest, own]: the columns that a suit supplies in some nearest target.
        "splits": np.array(splits, np.uint16),
        "missing": np.ascontiguousarray(rows[:, MOST_SETS + 1 :].T),  # [sets, row], with the pair
    }


@cache
def tables() -> Tables:
    """The first argument of every shanten kernel."""
    arrays = cached_arrays(__name__, "shanten", generate)
    layout = np.dtype([(name, a.dtype, a.shape) for name, a in arrays.items()], align=True)
    record = np.zeros(1, layout)
    for name, array in arrays.items():
        record[name][0] = array
    return record[0]
