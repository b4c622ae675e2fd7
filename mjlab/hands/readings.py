"""The ways to read a complete hand as sets and a pair, or as a special shape.

A reading is a row of `COLUMNS` small integers: up to five sets, the pair's kind and the shape.
A set is its lowest kind plus its form's flags. Places that are not used hold `NONE`.
"""

from mjlab.hands.shapes import (
    HONORS_AND_KNITTED,
    KNITTED,
    KNITTED_STRAIGHT,
    ORPHAN_KINDS,
    SEVEN_DIFFERENT_PAIRS,
    SEVEN_PAIRS,
    STANDARD,
    THIRTEEN_ORPHANS,
)
from mjlab.hands.tiles import KINDS
from mjlab.runs.bits import popcount
from mjlab.runs.jit import inlined, routine
from mjlab.runs.layout import Ints

KIND, CHOW, PUNG, KONG, CLAIMED = 63, 0, 64, 64 | 128, 256  # a kong is a pung too
NONE = -1
PAIR, SHAPE, COLUMNS = 5, 6, 8
MAX_READINGS = 16
HONORS = 27

# A packed suit gives each rank's count four bits. These repeat a digit for all nine ranks.
_COUNT, _ONES = 0xF, 0x111111111
_TOP_BITS = 8 * _ONES


@inlined
def _sets(counts: Ints, pair: int, row: Ints, filled: int) -> bool:
    """Split all but the pair into sets, pungs first, after the `filled` places of the row."""
    owed, owed_next = 0, 0  # to chows that are under way
    for kind in range(KINDS):
        left = counts[kind] - owed - (2 if kind == pair else 0)
        owed, owed_next = owed_next, 0
        if left == 0:
            continue
        if left >= 3:
            row[filled] = kind | PUNG
            filled, left = filled + 1, left - 3
        if left < 0 or (left and (kind >= HONORS or kind % 9 > 6)) or filled + left > PAIR:
            return False
        for _ in range(left):
            row[filled] = kind
            filled += 1
        owed, owed_next = owed + left, left
    return True


@inlined
def _start(out: Ints, found: int, melds: Ints, pair: int, shape: int) -> int:
    filled = 0
    for place in range(PAIR):
        out[found, place] = melds[place]
        filled += melds[place] != NONE
    out[found, PAIR], out[found, SHAPE] = pair, shape
    return filled


@routine
def _standard(counts: Ints, melds: Ints, shape: int, out: Ints, found: int) -> int:
    for first in range(0, KINDS, 9):
        last, tiles, ranks = min(first + 9, KINDS), 0, 0
        for kind in range(first, last):
            tiles += counts[kind]
            ranks += counts[kind] * kind
        if tiles % 3 != 2:
            continue
        for pair in range(first, last):
            # Any set's kinds add up to a multiple of three, so the pair's must make up the rest.
            if counts[pair] < 2 or (ranks + pair) % 3:
                continue
            filled = _start(out, found, melds, pair, shape)
            if not _sets(counts, pair, out[found], filled):
                continue
            row, found = out[found], found + 1
            # The only other split turns three pungs in a row into three like chows.
            for a in range(filled, PAIR):
                if row[a] < PUNG or row[a] - PUNG >= HONORS or (row[a] - PUNG) % 9 > 6:
                    continue
                run = 0
                for place in range(COLUMNS):
                    hit = filled <= place < PAIR and 0 <= row[place] - row[a] <= 2
                    out[found, place] = row[a] - PUNG if hit else row[place]
                    run += hit
                found += run == 3
        break
    return found


@routine
def readings(counts: Ints, melds: Ints, shapes: int, out: Ints) -> int:
    """Write each reading to `out` and return how many there are: none for an incomplete hand.

    `counts` holds the concealed tiles, the winning one included, and `melds` five sets or `NONE`.
    """
    found = _standard(counts, melds, STANDARD, out, 0) if shapes & STANDARD else 0
    if shapes == STANDARD or melds[1] != NONE:
        return found
    tiles = kinds = odd = 0
    for kind in range(KINDS):
        tiles += counts[kind]
        kinds += counts[kind] > 0
        odd += counts[kind] & 1
    pairs = shapes & SEVEN_PAIRS or (shapes & SEVEN_DIFFERENT_PAIRS and kinds == 7)
    if pairs and tiles == 14 and odd == 0 and melds[0] == NONE:
        _start(out, found, melds, NONE, SEVEN_PAIRS)
        return found + 1
    if shapes & THIRTEEN_ORPHANS and tiles == 14 and kinds == 13:
        held, pair = 0, NONE
        for kind in range(KINDS):
            held += counts[kind] if (ORPHAN_KINDS >> kind) & 1 else 0
            pair = kind if counts[kind] == 2 else pair
        if held == 14:
            _start(out, found, melds, pair, THIRTEEN_ORPHANS)
            return found + 1
    if not (shapes & (HONORS_AND_KNITTED | KNITTED_STRAIGHT)) or kinds < 9:
        return found
    for knitted in range(len(KNITTED)):
        held = 0
        for kind in KNITTED[knitted]:
            held += counts[kind] > 0
        if held == 9 and shapes & KNITTED_STRAIGHT:
            for kind in KNITTED[knitted]:
                counts[kind] -= 1
            before, found = found, _standard(counts, melds, KNITTED_STRAIGHT, out, found)
            for row in range(before, found):
                out[row, SHAPE + 1] = knitted
            for kind in KNITTED[knitted]:
                counts[kind] += 1
        if shapes & HONORS_AND_KNITTED and kinds == tiles == 14:
            for kind in range(HONORS, KINDS):
                held += counts[kind]
            if held == 14:
                _start(out, found, melds, NONE, HONORS_AND_KNITTED)
                return found + 1
    return found


@inlined
def _packed(counts: Ints, first: int) -> tuple[int, int]:
    """A suit's counts at four bits each, and their sum."""
    suit = tiles = 0
    for rank in range(7 if first == HONORS else 9):
        suit |= int(counts[first + rank]) << (4 * rank)
        tiles += int(counts[first + rank])
    return suit, tiles


@inlined
def _all_sets(suit: int, chows: bool) -> bool:
    while suit:
        left = suit & _COUNT
        left -= 3 * (left >= 3)
        suit >>= 4
        if (left > (suit & _COUNT)) | (left > ((suit >> 4) & _COUNT)) | (left > 2 * chows):
            return False
        suit -= left * 0x11  # the chows take as many of the next two ranks
    return True


@routine
def _complete(suit: int, tiles: int, chows: bool) -> bool:
    """Whether a packed suit is sets, with or without a pair."""
    if tiles % 3 != 2:
        return tiles % 3 == 0 and _all_sets(suit, chows)
    pairs = (suit + 6 * _ONES) & _TOP_BITS  # adding 6 carries a count of 2 or more up to 8
    while pairs:
        bit = pairs & -pairs  # the lowest: 8 at its rank, so a quarter of it is the pair
        if _all_sets(suit - (bit >> 2), chows):
            return True
        pairs ^= bit
    return False


@routine
def only_wait(counts: Ints, reading: Ints, tile: int, shapes: int) -> bool:
    """Whether no kind but `tile` would have completed the hand, not even a fifth copy."""
    knitted = reading[SHAPE] == KNITTED_STRAIGHT
    if knitted:  # it is the ordinary set and the pair that wait
        for kind in KNITTED[reading[SHAPE + 1]]:
            counts[kind] -= 1
    counts[tile] -= 1
    broken = paired = odd = kinds = held = 0
    for first in range(0, KINDS, 9):
        suit, tiles = _packed(counts, first)
        broken |= (not _complete(suit, tiles, first < HONORS)) << first
        paired |= (tiles % 3 == 2) << first
        odd, held = odd + popcount(suit & _ONES), held + tiles
        kinds += popcount((suit + 7 * _ONES) & _TOP_BITS)
    pairs = shapes & SEVEN_PAIRS or (shapes & SEVEN_DIFFERENT_PAIRS and kinds == 7)
    only = not (pairs and held == 13 and odd == 1 and counts[tile] % 2 == 0)
    for first in range(0, KINDS if shapes & STANDARD else 0, 9):
        others = ~(1 << first)
        if broken & others or popcount(paired & others) > 1:
            continue
        suit, tiles = _packed(counts, first)
        near = suit | (suit << 4) | (suit >> 4)
        for rank in range(min(9, KINDS - first) if tiles % 3 else 0):
            if only and (near >> (4 * rank)) & _COUNT and first + rank != tile:
                only = not _complete(suit + (1 << (4 * rank)), tiles + 1, first < HONORS)
    counts[tile] += 1
    if knitted:
        for kind in KNITTED[reading[SHAPE + 1]]:
            counts[kind] += 1
    return only
