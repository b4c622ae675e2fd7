"""The state of a hand: the open table, each seat's own tiles, and the wall.

Seats are winds, so seat 0 deals. A tile is its kind, or `RED` plus a suit, or `FLOWER` plus a
number. A set of kinds is a mask, with bit k for kind k.
"""

import numpy as np

from mjlab.hands.readings import HONORS, NONE, PAIR
from mjlab.hands.tiles import KINDS, NAMES, RED_FIVES
from mjlab.rules.record import RuleRecord
from mjlab.rules.wins import dora_of
from mjlab.runs.jit import inlined, routine
from mjlab.runs.layout import Ints, Record, Rows, erase, field

RED, FLOWER = KINDS, KINDS + 3
TILE_NAMES = (*NAMES, *RED_FIVES)
KIND_OF = np.array([*range(KINDS), 4, 13, 22])
DORA_OF = np.array([dora_of(kind) for kind in KIND_OF])

MAX_WALL, MAX_MELDS, INDICATORS = 144, PAIR, 5
RIVER = 48  # more than one seat can discard
DRAWN, DECLARED, TAKEN = 1, 2, 4  # marks on a discard: just drawn; with riichi; claimed

CHANCES = ("concealed_kong", "melded_kong", "promoted_kong", "concealed_pung", "melded_pung")
CONCEALED_KONG, MELDED_KONG, PROMOTED_KONG, CONCEALED_PUNG, MELDED_PUNG = range(len(CHANCES))


class Public(Record):
    """What every seat can see."""

    round: int
    counters: int
    deposits: int
    scores: Ints = field(np.int64, 4)
    left: int  # tiles that can still be drawn

    # The turn
    offer: int  # the tile that can be claimed just now, or NONE
    offerer: int
    how: int  # what a win on the offer or the drawn tile would be: robbing, a replacement
    kongs_in_turn: int
    indicators_owed: int

    # Discards
    rivers: Ints = field(np.int8, 4, RIVER)
    marks: Ints = field(np.int8, 4, RIVER)
    river_sizes: Ints = field(np.int64, 4)
    unknown: Ints = field(np.int64, 4)  # its other discards, which a typed position left out
    riichi: Ints = field(np.int64, 4)  # the seat's turn of declaring, or 0
    discarded: Ints = field(np.int64, 4)  # a mask of the seat's own discards
    passed: Ints = field(np.int64, 4)  # and of everyone's since its hand last changed

    # Melds, concealed kongs included
    melds: Ints = field(np.int16, 4, MAX_MELDS)  # NONE where there is none
    meld_sizes: Ints = field(np.int64, 4)
    claims: Ints = field(np.int64, 4)  # how many of the seat's melds were claimed
    meld_reds: Ints = field(np.int8, 4, MAX_MELDS)  # the red fives in each meld
    melded_reds: Ints = field(np.int64, 4)  # and in all of a seat's
    calls: int  # the melds of all four seats
    kongs: int
    flowers: Ints = field(np.int64, 4)  # masks

    # Tiles in view
    indicators: Ints = field(np.int8, INDICATORS)
    indicators_shown: int
    dora: Ints = field(np.uint8, KINDS)  # how many indicators point to each kind
    seen: Ints = field(np.uint8, KINDS)  # its copies in rivers, melds and indicators
    reds_seen: int  # a bit for each suit


class Legal(Record):
    """A seat's legal moves. A seat that cannot discard may always pass."""

    discards: int  # a mask
    declarations: int  # a mask of the discards that allow riichi
    kongs: int  # a mask
    chows: int  # a mask of their lowest kinds
    pung: int  # 1 or 0, as are the rest
    win: int
    abort: int


class Own(Record):
    """What only one seat can see."""

    seat: int
    counts: Ints = field(np.uint8, KINDS)  # the concealed tiles
    reds: Ints = field(np.uint8, 3)  # the red fives among them, by suit
    drawn: int  # the tile just drawn, or NONE
    claimed: int  # the kind just claimed for a chow or pung, or NONE
    waits: int  # a mask, for the hand as it was before that
    missed: int  # the waits that have gone by, and make it furiten
    how: int  # what riichi adds to a win: riichi itself, ippatsu, double riichi
    legal: Legal


class Table(Record):
    """The whole state of a hand. `copy_record` copies all of it."""

    public: Public
    own: Rows[Own] = field(Own, 4)
    wall: Ints = field(np.int8, MAX_WALL)  # its last ten tiles are the indicators, ura last
    wall_size: int
    next_tile: int  # its place in the wall
    opening_scores: Ints = field(np.int64, 4)
    phase: int  # see engine.py
    turn: int  # the seat that draws, or whose tile is on offer
    asked: int
    replies: Ints = field(np.int64, 4)  # each seat's answer to the offer
    liable: Ints = field(np.int64, 4)  # who pays for the seat's limit hand, or NONE
    logged: int  # events so far
    offered: Ints = field(np.int64, 4, len(CHANCES))  # masks of kinds
    made: Ints = field(np.int64, 4, len(CHANCES))


@inlined
def wall_size(rules: RuleRecord) -> int:
    return 4 * KINDS + 8 * rules.wall_flowers


@routine
def clear(rules: RuleRecord, table: Table) -> None:
    """Make the table as it is before a deal, with no scores."""
    erase(table)
    public = table.public
    table.wall_size = wall_size(rules)
    public.left = table.wall_size - rules.wall_dead
    public.offer = public.offerer = NONE
    public.indicators_owed = rules.wall_dora
    for seat in range(4):
        own = table.own[seat]
        own.seat = seat
        own.drawn = own.claimed = table.liable[seat] = NONE
        for place in range(MAX_MELDS):
            public.melds[seat, place] = NONE


@inlined
def turns_taken(public: Public, seat: int) -> int:
    return public.river_sizes[seat] + public.unknown[seat]


@inlined
def give(own: Own, tile: int) -> None:
    own.counts[KIND_OF[tile]] += 1
    if tile >= RED:
        own.reds[tile - RED] += 1


@inlined
def take(own: Own, tile: int) -> None:
    own.counts[KIND_OF[tile]] -= 1
    if tile >= RED:
        own.reds[tile - RED] -= 1


@inlined
def tiles_held(own: Own) -> int:
    tiles = 0
    for kind in range(KINDS):
        tiles += own.counts[kind]
    return tiles


@inlined
def reds_of(own: Own, kind: int) -> int:
    return own.reds[kind // 9] if kind < HONORS and kind % 9 == 4 else 0


@inlined
def plainest(own: Own, kind: int) -> int:
    """A held tile of this kind: the red five only if there is no other."""
    return kind if own.counts[kind] > reds_of(own, kind) else RED + kind // 9
