"""Shuffle 64 walls at once and count their chances, one wall a lane (see `lanes.py`).

A wall is held as the place of each tile: row `4 * kind + copy` of `places`. Place `p` is turned
over by seat `p % 4` on turn `p // 4`. No step looks anything up by a random index, which is what
lets the walls move together.
"""

import numpy as np
from numpy.typing import NDArray

from mjlab.chances.lanes import Vector, convert, larger, load, smaller, store, total, view
from mjlab.hands.tiles import KINDS
from mjlab.runs.jit import inlined, kernel
from mjlab.runs.streams import step

Bytes = NDArray[np.int8]

TILES = 4 * KINDS
LANES = 64
STREAMS = 16  # each 64-bit word serves four lanes
COLUMNS = 7
ROWS = KINDS // 2 + 1  # a hand has 0 to 17 chances
_TURN = 0b00_111111  # the part of a sorting key below the seat
NOT = -1  # `x ^ NOT` turns each lane's yes into no, and no into yes
_LOW, _HIGH = 0x0F, 0x10  # where two counts share a byte: the first's bits, and 1 in the second
SHIFT = 64  # places are kept less this, because signed bytes compare fastest

# Lemire's rule: after dropping these few of the 65,536 values, all `n` outcomes are equally likely.
_CHOICES = np.repeat(np.arange(1, TILES + 1, dtype=np.uint16), LANES)
_SURPLUS = np.array([2**16 % n for n in range(1, TILES + 1)], np.uint16)


@inlined
def _draw(state: NDArray[np.uint64], slots: Bytes) -> Vector:
    """Draw each tile's slot among the tiles before it. Returns the lanes that must be dropped."""
    a, b, c = load(state, 0, STREAMS), load(state, 1, STREAMS), load(state, 2, STREAMS)
    counter = state[3, 0]
    biased = view(a, np.uint16) & 0
    for tile in range(TILES):
        word, a, b, c, counter = step(a, b, c, counter)
        bits = view(word, np.uint16)
        choices = load(_CHOICES, tile, LANES)
        scaled = convert(bits, np.uint32) * convert(choices, np.uint32)
        low = bits * choices
        biased = biased | (larger(low, _SURPLUS[tile]) - low)
        store(slots, tile, convert(convert(scaled >> 16, np.uint16), np.int8) - (SHIFT + 1))
    store(state, 0, a)
    store(state, 1, b)
    store(state, 2, c)
    state[3, 0] = counter
    return convert(biased > 0, np.int8)


@inlined
def _pushed(place: Vector, slot: Vector) -> Vector:
    return place - (place > slot)


@kernel
def shuffle(state: NDArray[np.uint64], places: Bytes, dropped: Bytes) -> None:
    """Insert the tiles one by one, each at a random slot, pushing back those behind it.

    Every order of the 136 tiles comes from exactly one list of slots. A lane is marked in
    `dropped` if any of its draws would have been biased, so the others are exactly uniform.
    """
    store(dropped, 0, _draw(state, places))
    for first in range(0, TILES, 4):
        s0, s1 = load(places, first, LANES), load(places, first + 1, LANES)
        s2, s3 = load(places, first + 2, LANES), load(places, first + 3, LANES)
        a = _pushed(_pushed(_pushed(s0 + 1, s1), s2), s3)
        b = _pushed(_pushed(s1 + 1, s2), s3)
        c = _pushed(s2 + 1, s3)
        d = s3 + 1
        for later in range(first + 4, TILES):
            slot = load(places, later, LANES)
            a, b, c, d = _pushed(a, slot), _pushed(b, slot), _pushed(c, slot), _pushed(d, slot)
        store(places, first, a)
        store(places, first + 1, b)
        store(places, first + 2, c)
        store(places, first + 3, d)


@inlined
def _by_seat(places: Bytes, tile: int) -> Vector:
    """A tile's seat in the top two bits and its turn below, so that sorting groups each hand."""
    place = load(places, tile, LANES) + SHIFT
    return (place << 6) | (place >> 2)


@inlined
def _ordered(a: Vector, b: Vector) -> tuple[Vector, Vector]:
    return smaller(a, b), larger(a, b)


@inlined
def _seat_and_turn(key: Vector, turns: int) -> tuple[Vector, Vector, Vector]:
    """A tile that is never turned gets turn 0: it comes after nothing."""
    turn = key & _TURN
    seen = (turn > turns - 1) ^ NOT
    return key & ~_TURN, turn & seen, seen


@inlined
def _add(counts: Bytes, row: int, amount: Vector) -> None:
    store(counts, row, load(counts, row, LANES) + amount)


@kernel
def count(places: Bytes, turns: int, counts: Bytes) -> None:
    """Count each hand's chances into row `4 * column + seat`."""
    for row in range(4 * COLUMNS):
        store(counts, row, load(counts, row, LANES) & 0)
    for first in range(0, TILES, 4):
        a, b = _ordered(_by_seat(places, first), _by_seat(places, first + 1))
        c, d = _ordered(_by_seat(places, first + 2), _by_seat(places, first + 3))
        a, c = _ordered(a, c)
        b, d = _ordered(b, d)
        b, c = _ordered(b, c)
        seat_a, a, _ = _seat_and_turn(a, turns)
        seat_b, b, seen_b = _seat_and_turn(b, turns)
        seat_c, c, seen_c = _seat_and_turn(c, turns)
        seat_d, d, seen_d = _seat_and_turn(d, turns)
        # Copies in one hand are now neighbours, in the order of their turns.
        ab = (seat_a == seat_b) & seen_b
        bc = (seat_b == seat_c) & seen_c
        cd = (seat_c == seat_d) & seen_d
        abc, bcd = ab & bc & (cd ^ NOT), bc & cd & (ab ^ NOT)
        melded_kong = (abc & (d > c)) | (bcd & (a > d))
        after_second = (abc & (d > b)) | (bcd & (a > c))
        # Two counts share a byte: neither can pass 11, the most triplets in 34 tiles.
        kongs = (ab & bc & cd & 1) | (melded_kong & _HIGH)
        triplets = ((after_second ^ melded_kong) & 1) | (((abc | bcd) ^ after_second) & _HIGH)
        pung_b = (ab & (bc ^ NOT) & (larger(c, d) > b)) | (
            bc & ((ab | cd) ^ NOT) & (larger(a, d) > c)
        )
        pung_c = cd & (bc ^ NOT) & (larger(a, b) > d)
        for seat in range(4):
            mine = seat_b == (seat << 6)
            _add(counts, seat, kongs & mine)
            _add(counts, 8 + seat, triplets & mine)
            _add(counts, 20 + seat, ((pung_b & mine) | (pung_c & (seat_c == (seat << 6)))) & 1)
    for seat in range(4):
        kongs, triplets = load(counts, seat, LANES), load(counts, 8 + seat, LANES)
        store(counts, seat, kongs & _LOW)
        store(counts, 4 + seat, kongs >> 4)
        store(counts, 8 + seat, triplets & _LOW)
        store(counts, 12 + seat, (kongs & _LOW) + (kongs >> 4) + (triplets & _LOW))
        store(counts, 16 + seat, triplets >> 4)
        store(counts, 24 + seat, (triplets >> 4) + load(counts, 20 + seat, LANES))


@inlined
def _tally(counts: Bytes, kept: Vector, sums: NDArray[np.int64]) -> None:
    for column in range(COLUMNS):
        a, b = load(counts, 4 * column, LANES), load(counts, 4 * column + 1, LANES)
        c, d = load(counts, 4 * column + 2, LANES), load(counts, 4 * column + 3, LANES)
        left, chances = 4 * total(kept & 1), 0
        while left:
            hands = (
                ((a == chances) + (b == chances) + (c == chances) + (d == chances)) & kept
            ) * -1
            found = total(hands)
            sums[0, chances, column] += found
            sums[1, chances, column] += total(hands * hands)
            left, chances = left - found, chances + 1


@kernel
def _aligned(rows: int) -> Bytes:
    """Rows that each fill one cache line."""
    memory = np.empty((rows + 1) * LANES, np.int8)
    start = -np.int64(memory.ctypes.data) % LANES
    return memory[start : start + rows * LANES].reshape(rows, LANES)


@kernel
def simulate(state: NDArray[np.uint64], deals: int, turns: int) -> NDArray[np.int64]:
    """Per cell of the table, the sum over deals of the hands in that cell, and of its square."""
    sums = np.zeros((2, ROWS, COLUMNS), np.int64)
    places, counts, dropped = _aligned(TILES), _aligned(4 * COLUMNS), _aligned(1)
    while deals:
        shuffle(state, places, dropped)
        if deals < LANES:
            dropped[0, np.flatnonzero(dropped[0] == 0)[deals:]] = -1
        count(places, turns, counts)
        kept = load(dropped, 0, LANES) ^ NOT
        _tally(counts, kept, sums)
        deals -= total(kept & 1)
    return sums
