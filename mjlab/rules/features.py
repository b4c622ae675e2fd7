"""What a pattern can see of a win: a few words, in the first registers of the bytecode machine.

A mask of kinds gives each suit 16 bits, so that a shift cannot carry a tile into the next suit.
Where a kind can occur several times, four masks in a row say "at least once" to "four times".
"""

import numpy as np

from mjlab.hands.readings import CLAIMED, KIND, KONG, NONE, PAIR, PUNG, SHAPE
from mjlab.hands.shapes import (
    HONORS_AND_KNITTED,
    KNITTED_STRAIGHT,
    SEVEN_PAIRS,
    STANDARD,
    THIRTEEN_ORPHANS,
)
from mjlab.hands.tiles import KINDS
from mjlab.runs.bits import popcount
from mjlab.runs.jit import inlined, routine
from mjlab.runs.layout import Ints, Record, field

BIT = np.array([1 << (kind // 9 * 16 + kind % 9) for kind in range(KINDS)], np.int64)
EAST = 27
ALL_PLACES = 0b111111  # a bit for each of five sets and the pair

# The tiles and the seats alone settle these, so the census can count a pattern made from them.
ZERO, TILES, CHOWS, PUNGS, PAIRS, FORM, SEAT_WIND, ROUND_WIND = 0, 1, 5, 9, 10, 11, 12, 13
# These depend on how the hand was played.
KONGS, CONCEALED_PUNGS, CONCEALED_KONGS, CLAIMS, WINNING_TILE, WAIT, HOW = range(14, 21)
DORA, URA_DORA, RED_FIVES, FLOWERS, OWN_FLOWERS, FLOWER_SETS, FEATURES = range(21, 28)
STRUCTURAL = KONGS

FORMS = {
    "standard": STANDARD,
    "seven_pairs": SEVEN_PAIRS,
    "thirteen_orphans": THIRTEEN_ORPHANS,
    "honors_and_knitted": HONORS_AND_KNITTED,
    "knitted_straight": KNITTED_STRAIGHT,
}

EDGE, CLOSED, SINGLE, TWO_SIDED, DOUBLE_PAIR, ONLY = (1 << n for n in range(6))
WAITS = {
    "edge_wait": EDGE,
    "closed_wait": CLOSED,
    "pair_wait": SINGLE,
    "two_sided_wait": TWO_SIDED,
    "pung_wait": DOUBLE_PAIR,
    "only_wait": ONLY,
}

CIRCUMSTANCES = {
    "self_draw": "the winning tile came from the wall",
    "riichi": "the winner had declared riichi",
    "double_riichi": "the winner declared ready with the first discard",
    "early_ready": "the winner declared ready within the first eight discards (Taiwanese)",
    "ippatsu": "within a turn of the riichi, with no call between",
    "last_tile": "the wall's last tile, or the discard after it",
    "last_copy": "the other three copies of the winning tile are in view",
    "replacement": "on the tile drawn after a kong or a flower",
    "after_flower": "on the tile drawn after a flower; assumed of a replacement with no kong",
    "second_kong": "on the replacement after two kongs in a row",
    "robbing": "on a tile being added to a pung",
    "robbed_flower": "holding seven flowers when another player drew the eighth",
    "first_turn": "before the winner's first discard, with no call or kong made",
    "first_discard": "on the dealer's first discard",
}
FLAGS = {name: 1 << n for n, name in enumerate([*CIRCUMSTANCES, "with_flowers"])}
SELF_DRAW, ROBBING, WITH_FLOWERS = FLAGS["self_draw"], FLAGS["robbing"], FLAGS["with_flowers"]
RIICHI, DOUBLE_RIICHI, IPPATSU = FLAGS["riichi"], FLAGS["double_riichi"], FLAGS["ippatsu"]
LAST_TILE, LAST_COPY = FLAGS["last_tile"], FLAGS["last_copy"]
FIRST_TURN, FIRST_DISCARD = FLAGS["first_turn"], FLAGS["first_discard"]
REPLACEMENT, SECOND_KONG = FLAGS["replacement"], FLAGS["second_kong"]
AFTER_FLOWER = FLAGS["after_flower"]


class WinRecord(Record):
    """A win as kernels take it."""

    counts: Ints = field(np.uint8, KINDS)  # concealed, the winning tile included
    melds: Ints = field(np.int16, PAIR)
    tile: int
    seat: int  # winds count from 0
    round: int
    how: int  # a mask of FLAGS
    flowers: int  # flowers 1-4 and seasons 1-4 are bits 0-3 and 4-7
    dora: int
    ura_dora: int
    red_fives: int


_EACH_SUIT = 1 | (1 << 16) | (1 << 32)  # the lowest rank of the three suits
EASTS_FLOWERS, _FOUR_FLOWERS = 0b0001_0001, 0b1111  # East's flower and season; all four flowers


def _kinds(*ranks: int) -> int:
    return sum(_EACH_SUIT << (rank - 1) for rank in ranks)


ANY, BY_SUIT, SUITED = -1, 0, _kinds(*range(1, 10))
WINDS, DRAGONS = 0b000_1111 << 48, 0b111_0000 << 48
# A reading's summary answers "at least one?", "at least two?" and so on, in a bit each, of the
# bits that a register has under a mask (or of its suits). Any questions would give the same scores;
# these let most patterns be passed over unread. Each row is (register, mask, how many bits).
QUESTIONS = (
    *((TILES, _kinds(rank), 1) for rank in range(1, 10)),
    *((TILES, mask, 1) for mask in (WINDS, DRAGONS)),
    *((TILES, BY_SUIT, 3), (TILES + 3, ANY, 1)),
    *((CHOWS, ANY, 4), (CHOWS, BY_SUIT, 3), (CHOWS, _kinds(2, 3, 4, 5, 6), 1)),
    *((CHOWS + 1, ANY, 1), (CHOWS + 2, ANY, 1)),
    *((PUNGS, SUITED, 3), (PUNGS, BY_SUIT, 3), (PUNGS, WINDS, 3), (PUNGS, DRAGONS, 2)),
    *((PAIRS, ANY ^ _kinds(5), 1), (KONGS, ANY, 3), (CONCEALED_PUNGS, ANY, 4)),
    *((FORM, mask, 1) for mask in (STANDARD, SEVEN_PAIRS)),
    (FORM, THIRTEEN_ORPHANS | HONORS_AND_KNITTED | KNITTED_STRAIGHT, 1),
    *((CLAIMS, ANY, 1), (WAIT, ONLY, 1), (WAIT, TWO_SIDED, 1), (FLOWERS, ANY, 1)),
    *((HOW, SELF_DRAW, 1), (HOW, RIICHI, 1)),
    (HOW, ANY ^ SELF_DRAW ^ RIICHI ^ WITH_FLOWERS, 1),
)
_QUESTIONS = np.array(QUESTIONS, np.int64)


@inlined
def suits_of(kinds: int) -> int:
    """How many suits a mask has tiles of. Adding nine ones carries into the tenth bit if it has."""
    return popcount(((kinds & SUITED) + SUITED) & (_EACH_SUIT << 9))


@inlined
def summarize(registers: Ints) -> int:
    """The answers to `QUESTIONS`, the first in the lowest bits."""
    summary = at = 0
    for row in range(len(_QUESTIONS)):
        value, mask, bits = registers[_QUESTIONS[row, 0]], _QUESTIONS[row, 1], _QUESTIONS[row, 2]
        number = suits_of(value) if mask == BY_SUIT else popcount(value & mask)
        summary |= ((1 << min(number, bits)) - 1) << at
        at += bits
    return summary


@inlined
def add_copy(registers: Ints, first: int, kinds: int) -> None:
    """Count each of these kinds once more, in the four masks from `first` on."""
    for layer in range(first, first + 4):
        kinds, registers[layer] = kinds & registers[layer], kinds | registers[layer]


@inlined
def describe_win(win: WinRecord, registers: Ints) -> None:
    """Fill in the features that every reading of this win shares."""
    one = two = three = four = 0
    for kind in range(KINDS):
        copies, bit = win.counts[kind], BIT[kind]
        one |= bit if copies > 0 else 0
        two |= bit if copies > 1 else 0
        three |= bit if copies > 2 else 0
        four |= bit if copies > 3 else 0
    registers[TILES], registers[TILES + 1] = one, two
    registers[TILES + 2], registers[TILES + 3] = three, four
    claims = 0
    for meld in win.melds:
        if meld != NONE:
            claims += (meld & CLAIMED) != 0
            for copy in range(4 if (meld & KONG) == KONG else 3):
                add_copy(registers, TILES, BIT[(meld & KIND) + (0 if meld & PUNG else copy)])
    tile = BIT[win.tile]
    in_own_melds = registers[TILES + 3] & tile & ~two
    registers[CLAIMS], registers[WINNING_TILE] = claims, tile
    registers[HOW] = win.how | (LAST_COPY if in_own_melds else 0)
    registers[SEAT_WIND], registers[ROUND_WIND] = BIT[EAST + win.seat], BIT[EAST + win.round]
    registers[DORA], registers[URA_DORA] = win.dora, win.ura_dora
    registers[RED_FIVES], registers[FLOWERS] = win.red_fives, popcount(win.flowers)
    registers[OWN_FLOWERS] = popcount(win.flowers & (EASTS_FLOWERS << win.seat))
    flowers, seasons = win.flowers & _FOUR_FLOWERS, win.flowers >> 4
    registers[FLOWER_SETS] = (flowers == _FOUR_FLOWERS) + (seasons == _FOUR_FLOWERS)


@routine
def describe_sets(reading: Ints, places: int, registers: Ints) -> None:
    """Fill in the features of a reading's sets and pair: of those whose bit is set in `places`."""
    for layer in range(4):
        registers[CHOWS + layer] = 0
    pungs = kongs = concealed = 0
    for place in range(PAIR):
        group = reading[place]
        if group == NONE or not ((places >> place) & 1):
            continue
        bit = BIT[group & KIND]
        pung = bit * ((group & PUNG) != 0)  # products, since a branch could not be predicted
        pungs |= pung
        kongs |= pung * ((group & KONG) == KONG)
        concealed |= pung * ((group & CLAIMED) == 0)
        add_copy(registers, CHOWS, bit ^ pung)
    registers[PUNGS], registers[KONGS] = pungs, kongs
    registers[CONCEALED_PUNGS], registers[CONCEALED_KONGS] = concealed, concealed & kongs
    registers[FORM], registers[PAIRS] = reading[SHAPE], 0
    if (places >> PAIR) & 1:
        registers[PAIRS] = registers[TILES + 1] if reading[PAIR] == NONE else BIT[reading[PAIR]]
