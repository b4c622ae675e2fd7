"""The groups that a winning hand is made of, and which of them each shape takes.

A group is a chow, a pung, a kong, a pair, or the tiles of a special shape that are none of these.
Groups are numbered, and a reading lists its groups in rising order, so that it is listed once.
"""

import itertools
from collections.abc import Iterator, Sequence

import numpy as np

from mjlab.hands import readings as r
from mjlab.hands import shapes as s
from mjlab.hands.tiles import KINDS
from mjlab.rules import features as f

SURE = f.KONGS + 1  # a reading's groups and the seats settle the features before this one
MOST_GROUPS, MOST_TILES = 7, 14  # of a reading, and of a group

_HONORS = range(r.HONORS, KINDS)
_SORTS: dict[str, list[Sequence[int]]] = {
    "honors and knitted": [
        singles for nine in s.KNITTED for singles in itertools.combinations([*nine, *_HONORS], 14)
    ],
    "orphans": [sorted([*s.ORPHANS, pair]) for pair in s.ORPHANS],
    "knitted nine": [list(nine) for nine in s.KNITTED],
    "chow": [range(kind, kind + 3) for kind in range(r.HONORS) if kind % 9 < 7],
    "pung": [[kind] * 3 for kind in range(KINDS)],
    "kong": [[kind] * 4 for kind in range(KINDS)],
    "pair": [[kind] * 2 for kind in range(KINDS)],
}
_GROUPS = [(sort, list(kinds)) for sort, groups in _SORTS.items() for kinds in groups]
_STARTS = itertools.accumulate(map(len, _SORTS.values()), initial=0)
SCATTERED, ORPHANS, NINES, CHOWS, PUNGS, KONGS, PAIRS, GROUPS = _STARTS  # each sort's first number

_SET_FLAGS = {"chow": r.CHOW, "pung": r.PUNG, "kong": r.KONG}
_REGISTERS = {"chow": [f.CHOWS], "pung": [f.PUNGS], "kong": [f.PUNGS, f.KONGS]}


def _pair(sort: str, kinds: list[int]) -> int:
    return max(kinds, key=kinds.count) if sort in ("pair", "orphans") else r.NONE


def _features(sort: str, kinds: list[int]) -> list[int]:
    features = [0] * SURE
    for kind in set(kinds):
        for layer in range(kinds.count(kind)):
            features[f.TILES + layer] |= int(f.BIT[kind])
    for register in _REGISTERS.get(sort, []):
        features[register] = int(f.BIT[kinds[0]])
    if (pair := _pair(sort, kinds)) != r.NONE:
        features[f.PAIRS] = int(f.BIT[pair])
    return features


SIZE = np.array([len(kinds) for _, kinds in _GROUPS])
KINDS_OF = np.array([np.pad(kinds, (0, MOST_TILES - len(kinds))) for _, kinds in _GROUPS], np.int8)
FEATURES_OF = np.array([_features(*group) for group in _GROUPS])
PAIR_OF = np.array([_pair(*group) for group in _GROUPS])  # its kind, or NONE
# As a reading's row has it, or NONE if the group is no set.
SET_OF = np.array(
    [k[0] | _SET_FLAGS[sort] if sort in _SET_FLAGS else r.NONE for sort, k in _GROUPS]
)

# Orders in which to try the groups. Each keeps the sorts apart, and the first is the rising one.
_SORT_OF = [number for number, groups in enumerate(_SORTS.values()) for _ in groups]
_SCRAMBLED = np.outer(1 + 389 * np.arange(16), np.arange(GROUPS)) % 1009  # a prime, so none tie
ORDERS = np.argsort(1009 * np.array(_SORT_OF) + _SCRAMBLED, kind="stable").astype(np.int16)


def _fours() -> Iterator[list[int]]:
    for kind in range(r.HONORS):
        chows = [group for group in range(CHOWS, PUNGS) if kind in _GROUPS[group][1]]
        for others, count in ([PUNGS + kind], 1), ([PAIRS + kind], 2), ([], 4):
            for some in itertools.combinations_with_replacement(chows, count):
                yield [kind, len(others) + count, *others, *some, 0, 0][:6]


# The ways to hold all four of a kind without a kong: the kind, the number of groups, and those.
FOURS = np.array(list(_fours()))

Slot = tuple[int, int]  # it takes one group, from the first number up to the second


def forms(shapes: int, sets: int, kongs: bool) -> Iterator[tuple[int, list[Slot]]]:
    """Each of these shapes' slots. Without `kongs`, a set is a chow or a pung."""
    a_set, a_pair = (CHOWS, PAIRS if kongs else KONGS), (PAIRS, GROUPS)
    slots = {
        s.STANDARD: [a_set] * sets + [a_pair],
        s.SEVEN_PAIRS: [a_pair] * 7,
        s.THIRTEEN_ORPHANS: [(ORPHANS, NINES)],
        s.KNITTED_STRAIGHT: [(NINES, CHOWS), a_set, a_pair],
        s.HONORS_AND_KNITTED: [(SCATTERED, ORPHANS)],
    }
    if shapes & s.SEVEN_DIFFERENT_PAIRS:
        shapes |= s.SEVEN_PAIRS
    return ((shape, its_slots) for shape, its_slots in slots.items() if shapes & shape)
