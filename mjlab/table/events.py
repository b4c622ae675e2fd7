"""The table's state, and the events that change it. A hand's log of events is its whole record."""

from typing import Any

import numpy as np

from mjlab.hands.readings import CLAIMED, KIND, KONG, NONE, PAIR, PUNG
from mjlab.hands.tiles import KINDS
from mjlab.rules.features import FLAGS
from mjlab.rules.scoring import PATTERN_ROOM
from mjlab.rules.view import (
    DECLARED,
    DESK,
    DORA_OF,
    DRAWN,
    FLOWER,
    KIND_OF,
    OWN,
    PUBLIC,
    RED,
    RIICHI,
    TAKEN,
    give,
    reds_of,
    take,
)
from mjlab.runs.jit import inlined, routine

# An event is (what, seat, item, detail). Its item is a tile, unless said here.
DEALT, DREW, SET_ASIDE, DISCARDED = range(4)  # a discard's detail is its marks
MELDED = 4  # item: the set; detail: the red fives in it
ADDED, STAKED, TURNED_UP = 5, 6, 7  # a kong made from a pung; a deposit; an indicator
WON = 8  # detail: the discarder or NONE. The events after it give the score.
SCORED, SHOWED = 9, 10  # item: a pattern's number, counted `detail` times, or only shown
TOTAL, URA = 11, 12  # item: the total; detail: the basic points
PAID, READY, ENDED = 13, 14, 15  # item: a gain; a seat was ready; a reason from ENDINGS
COLLECTED = 16  # item: what the others pay for the win, without deposits

ENDINGS = (
    *("win", "exhausted wall", "nine terminals", "four winds", "four riichi", "four kongs"),
    *("three winners", "river of terminals"),
)
WIN, EXHAUSTED, NINE_TERMINALS, FOUR_WINDS, FOUR_RIICHI, FOUR_KONGS = range(6)
THREE_WINNERS, RIVER_OF_TERMINALS = 6, 7

CHANCES = ("concealed_kong", "melded_kong", "promoted_kong", "concealed_pung", "melded_pung")
CONCEALED_KONG, MELDED_KONG, PROMOTED_KONG, CONCEALED_PUNG, MELDED_PUNG = range(5)

MAX_WALL = 144
# Each tile is dealt or drawn, and may be discarded, melded or turned up. Then three seats may win,
# each scoring and showing every pattern.
MAX_EVENTS = 3 * MAX_WALL + 3 * (2 * PATTERN_ROOM + 12)
IPPATSU, DOUBLE_RIICHI = FLAGS["ippatsu"], FLAGS["double_riichi"]

TABLE = np.dtype(
    [
        ("public", PUBLIC),
        ("own", OWN, 4),
        *((name, np.int64) for name in ("phase", "turn", "asked", "how", "konged", "logged")),
        ("owed", np.int64),  # indicators that are due to be turned up
        ("next", np.int64),  # in the wall, whose last ten tiles are the indicators, ura last
        ("size", np.int64),
        ("replies", np.int64, 4),
        ("liable", np.int64, 4),
        ("offered", np.int64, (4, len(CHANCES))),  # masks of kinds
        ("made", np.int64, (4, len(CHANCES))),
        ("wall", np.int8, MAX_WALL),
        ("log", np.int64, (MAX_EVENTS, 4)),
        ("desk", DESK),
    ],
    align=True,
)


@routine
def clear(table: Any) -> None:
    """Sweep the tiles away. The round, scores, counters and deposits stay."""
    public = table.public
    public.calls = public.kongs = public.shown = table.logged = table.owed = table.how = 0
    public.offer = public.offerer = NONE
    public.reds_seen = 0
    for kind in range(KINDS):
        public.seen[kind] = public.dora[kind] = 0
    for seat in range(4):
        own = table.own[seat]
        own.seat, own.drawn, table.liable[seat] = seat, NONE, NONE
        own.waits = own.missed = own.how = own.reds[0] = own.reds[1] = own.reds[2] = 0
        public.river_sizes[seat] = public.meld_sizes[seat] = public.claims[seat] = 0
        public.melded_reds[seat] = public.flowers[seat] = public.riichi[seat] = 0
        public.discarded[seat] = public.passed[seat] = 0
        for kind in range(KINDS):
            own.counts[kind] = 0
        for place in range(PAIR):
            public.melds[seat, place], public.meld_reds[seat, place] = NONE, 0
            table.offered[seat, place] = table.made[seat, place] = 0


@inlined
def _let_pass(table: Any) -> None:
    """Nobody won on the offer, so anyone who was waiting on it has missed it."""
    public = table.public
    if public.offer == NONE:
        return
    bit = 1 << KIND_OF[public.offer]
    for seat in range(4):
        public.passed[seat] |= bit
        table.own[seat].missed |= table.own[seat].waits & bit
    public.offer = NONE


@inlined
def _discard(table: Any, seat: int, tile: int, marks: int) -> None:
    public, own = table.public, table.own[seat]
    at = public.river_sizes[seat]
    take(own, tile)
    public.rivers[seat, at], public.marks[seat, at], public.river_sizes[seat] = tile, marks, at + 1
    public.seen[KIND_OF[tile]] += 1
    public.discarded[seat] |= 1 << KIND_OF[tile]
    public.offer, public.offerer, own.drawn = tile, seat, NONE
    own.how &= ~IPPATSU
    if not public.riichi[seat]:
        own.missed = 0
        if marks != DRAWN:
            public.passed[seat] = 0
    if marks & DECLARED:
        public.riichi[seat] = at + 1
        own.how = RIICHI | IPPATSU | (DOUBLE_RIICHI if at == 0 and not public.calls else 0)


@inlined
def _meld(table: Any, seat: int, meld: int, reds: int) -> None:
    public, own = table.public, table.own[seat]
    claimed, suit = NONE, (meld & KIND) // 9
    public.melded_reds[seat] += reds
    public.meld_reds[seat, public.meld_sizes[seat]] = reds
    public.reds_seen |= (reds > 0) << suit
    if meld & CLAIMED:
        claimed, reds = KIND_OF[public.offer], reds - (public.offer >= RED)
        public.marks[public.offerer, public.river_sizes[public.offerer] - 1] |= TAKEN
        public.claims[seat] += 1
        _let_pass(table)
    for copy in range(4 if meld & KONG == KONG else 3):
        kind = (meld & KIND) + (0 if meld & PUNG else copy)
        if kind == claimed:
            claimed = NONE
        else:
            own.counts[kind] -= 1
            public.seen[kind] += 1
    if reds:
        own.reds[suit] -= reds
    public.melds[seat, public.meld_sizes[seat]] = meld
    public.meld_sizes[seat] += 1
    if meld & KONG == KONG:  # a seat that draws as the offerer is drawing a kong's replacement
        public.kongs, public.offerer = public.kongs + 1, seat
    public.calls, public.passed[seat] = public.calls + 1, public.passed[seat] * (own.how != 0)
    own.drawn = NONE
    for other in range(4):
        table.own[other].how &= ~IPPATSU


@routine
def happen(table: Any, what: int, seat: int, item: int, detail: int) -> None:
    """Log an event and bring the table up to date with it."""
    public, own, at = table.public, table.own[seat], table.logged
    table.log[at, 0], table.log[at, 1] = what, seat
    table.log[at, 2], table.log[at, 3] = item, detail
    table.logged = at + 1
    if what == DEALT:
        give(own, item)
    elif what == DREW or (what == SET_ASIDE and detail):
        if public.offer != NONE and public.offerer == seat:  # an added kong, which was not robbed
            for other in range(4):
                table.own[other].how &= ~IPPATSU
        _let_pass(table)
        public.left -= 1
        if what == DREW:
            give(own, item)
            own.drawn = item
        else:
            public.offerer = NONE
    elif what == DISCARDED:
        _discard(table, seat, item, detail)
    elif what == MELDED:
        _meld(table, seat, item, detail)
    elif what == ADDED:
        take(own, item)
        for place in range(PAIR):
            if public.melds[seat, place] == KIND_OF[item] | PUNG | CLAIMED:
                public.melds[seat, place] |= KONG
                public.meld_reds[seat, place] += item >= RED
        public.seen[KIND_OF[item]] += 1
        public.melded_reds[seat] += item >= RED
        public.kongs += 1
        public.offer, public.offerer, own.drawn = item, seat, NONE
    elif what == STAKED:
        public.scores[seat] -= item
        public.deposits += item
    elif what == TURNED_UP:
        public.indicators[public.shown] = item
        public.shown += 1
        public.seen[KIND_OF[item]] += 1
        public.dora[DORA_OF[item]] += 1
    elif what == COLLECTED:
        public.deposits = 0
    elif what == PAID:
        public.scores[seat] += item
    if what in (DISCARDED, ADDED, TURNED_UP) and item >= RED:
        public.reds_seen |= 1 << item - RED
    if what == SET_ASIDE:  # its detail says whether it was drawn rather than dealt
        public.flowers[seat] |= 1 << item - FLOWER


@inlined
def reds_for(own: Any, meld: int, offer: int) -> int:
    """A meld takes any red five that it can."""
    first = meld & KIND
    five = first // 9 * 9 + 4
    if first >= 27 or not (first == five if meld & PUNG else first <= five <= first + 2):
        return 0
    if offer != NONE and offer >= RED:
        return 1
    needed = meld & PUNG or offer == NONE or KIND_OF[offer] != five
    return reds_of(own, five) if needed else 0


@routine
def replay(table: Any, log: Any) -> None:
    for row in range(len(log)):
        happen(table, log[row, 0], log[row, 1], log[row, 2], log[row, 3])
