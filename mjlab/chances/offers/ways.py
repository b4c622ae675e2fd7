"""Find a way to finish a reading from a wall, in the wall's order, that shows a pattern.

A way settles the winning tile and which sets are claimed. The tiles that the reading could use are
numbered from the latest back, a bit each: so `mask & -mask` is a mask's latest tile, and the bits
above a tile's are the tiles before it.

Two choices need no search. The winning tile may as well be the latest copy, own or turned, since
that leaves the most time. And a group may as well take the latest own copies that come in time,
since that leaves the earlier ones to the other groups.
"""

import numpy as np

from mjlab.chances.offers.groups import (
    CHOWS,
    FOURS,
    KINDS_OF,
    KONGS,
    NINES,
    PAIR_OF,
    PAIRS,
    PUNGS,
    SET_OF,
    SIZE,
)
from mjlab.chances.offers.readings import Search
from mjlab.chances.offers.records import ANY_FORM, LEFT, OWN, UNSEEN, Question, Wall
from mjlab.hands.readings import CLAIMED, COLUMNS, NONE, PAIR, SHAPE
from mjlab.hands.shapes import SEVEN_PAIRS
from mjlab.hands.tiles import COPIES, KINDS
from mjlab.rules import features as f
from mjlab.rules.bytecode import REGISTERS, evaluate
from mjlab.rules.features import SELF_DRAW, WinRecord, describe_win
from mjlab.rules.finish import describe_finish, finishes
from mjlab.runs.bits import lowest, pop_lowest, popcount
from mjlab.runs.jit import inlined, routine
from mjlab.runs.layout import Ints, Record, Rows, field

_ANY_TIME = -1
_ALL_TILES = -1  # a reading has up to 16 kinds, and so needs all 64 bits


class _Step(Record):
    """Part of a way."""

    slot: int  # the first whose group has no tiles yet
    free: int  # the tiles that are left
    claimed: int  # a bit for each slot


class Way(Record):
    """The last way that was found, and the working. Sets of tiles are masks."""

    used: int
    winning: int
    claimed: int  # a bit for each slot
    place: Ints = field(np.int64, 64)  # each tile's, in the wall
    kind: Ints = field(np.int64, 64)
    of_kind: Ints = field(np.int64, KINDS)
    own: int
    from_left: int
    stack: Rows[_Step] = field(_Step, 128)
    win: WinRecord
    reading: Ints = field(np.int16, COLUMNS)
    registers: Ints = field(np.int64, REGISTERS)


@inlined
def _number_tiles(question: Question, wall: Wall, search: Search, way: Way) -> None:
    """Give a bit to each tile in view that is of one of the reading's kinds."""
    wanted = tiles = way.own = way.from_left = 0
    for group in search.groups[: search.size]:
        for kind in KINDS_OF[group, : SIZE[group]]:
            wanted |= 1 << kind
            way.of_kind[kind] = 0
    for place in range(question.places - 1, -1, -1):
        kind, whose = wall.kinds[place], question.whose[place]
        if (wanted >> kind) & 1 and whose != UNSEEN:
            way.place[tiles], way.kind[tiles] = place, kind
            way.of_kind[kind] |= 1 << tiles
            way.own |= (whose == OWN) << tiles
            way.from_left |= (whose == LEFT) << tiles
            tiles += 1


@inlined
def _before(tile: int) -> int:
    return -2 * tile


@inlined
def _take(way: Way, group: int, given: int, free: int, in_time: int) -> int:
    """What is left of `free` when own tiles fill a group, or NONE if they cannot.

    The group already has one tile of the kind `given`, unless that is NONE. The first two own tiles
    must be among `in_time`. A kong's third may come later, to be added to the claimed pung.
    """
    taken = 0
    for kind in KINDS_OF[group, : SIZE[group]]:
        if kind == given:
            given = NONE
            continue
        usable = free & way.own & way.of_kind[kind] & (in_time if taken < 2 else _ANY_TIME)
        if not usable:
            return NONE
        free, taken = free ^ (usable & -usable), taken + 1
    return free


@inlined
def _tiles_of(way: Way, group: int) -> int:
    tiles = 0
    for kind in KINDS_OF[group, : SIZE[group]]:
        tiles |= way.of_kind[kind]
    return tiles


@inlined
def _claimable(way: Way, group: int) -> int:
    if CHOWS <= group < PUNGS:
        return _tiles_of(way, group) & way.from_left
    return _tiles_of(way, group) & ~way.own if PUNGS <= group < PAIRS else 0


@inlined
def _is_kong(group: int) -> bool:
    return KONGS <= group < PAIRS


@inlined
def _wait_for(group: int, kind: int) -> int:
    """The wait of a set or a pair for this kind."""
    if group >= PUNGS:
        return f.SINGLE if group >= PAIRS else f.DOUBLE_PAIR
    if kind == KINDS_OF[group, 1]:
        return f.CLOSED
    return f.EDGE if kind % 9 == (6 if kind == KINDS_OF[group, 0] else 2) else f.TWO_SIDED


@inlined
def _write_win(question: Question, search: Search, way: Way) -> None:
    """Put the way in `way.win` and `way.reading`, as the scorer would have it."""
    win, reading, sets = way.win, way.reading, 0
    win.counts[:] = 0
    win.melds[:] = NONE
    reading[:] = NONE
    reading[SHAPE] = question.forms[search.form].shape
    for slot in range(search.size):
        group, claimed = search.groups[slot], (way.claimed >> slot) & 1
        if SET_OF[group] != NONE:
            reading[sets] = SET_OF[group] | (CLAIMED if claimed else 0)
            sets += 1
        if claimed or _is_kong(group):
            win.melds[sets - 1] = reading[sets - 1]
            continue
        for kind in KINDS_OF[group, : SIZE[group]]:
            win.counts[kind] += 1
        if NINES <= group < CHOWS:
            reading[SHAPE + 1] = group - NINES
        if PAIR_OF[group] != NONE and reading[SHAPE] != SEVEN_PAIRS:
            reading[PAIR] = PAIR_OF[group]
    win.tile, win.seat, win.round = way.kind[lowest(way.winning)], question.seat, question.round
    win.how = SELF_DRAW if way.winning & way.own else 0


@routine
def _shows(question: Question, search: Search, way: Way) -> bool:
    _write_win(question, search, way)
    describe_win(way.win, way.registers)
    places, only = finishes(way.reading, way.win, question.shapes, question.reads_only_wait)
    while places:
        place, places = pop_lowest(places)
        exposed = describe_finish(way.reading, place, way.win, only, way.registers)
        if evaluate(question.bytecode, 0, way.registers) > 0:
            return True
        way.reading[place] ^= exposed
    return False


@inlined
def _push(way: Way, height: int, slot: int, free: int, claimed: int) -> int:
    if free == NONE:
        return height
    step = way.stack[height]
    step.slot, step.free, step.claimed = slot, free, claimed
    return height + 1


@routine
def _make(question: Question, search: Search, way: Way, size: int, last: int, winning: int) -> bool:
    """Whether the first `size` groups can be made, and if they are all, so as to show the pattern.

    The `winning` tile finishes the group in slot `last`. If that is NONE, none of them takes it.
    """
    free = earlier = _ALL_TILES
    if last != NONE:
        earlier &= _before(winning)
        free = _take(way, search.groups[last], way.kind[lowest(winning)], earlier, _ANY_TIME)
        if free == NONE:
            return False
    form, height, step = question.forms[search.form], 1, way.stack[0]
    step.slot, step.free, step.claimed = 0, free, 0  # `_push` would take _ALL_TILES for NONE
    while height:
        height -= 1
        step = way.stack[height]
        slot, free, claimed = step.slot + (step.slot == last), step.free, step.claimed
        if popcount(claimed) + form.sets_left[slot] < form.fewest_claims:
            continue
        if slot == size:
            way.used, way.winning, way.claimed = (earlier ^ free) | winning, winning, claimed
            if size < search.size or search.certain or _shows(question, search, way):
                return True
            continue
        group = search.groups[slot]
        turned = _claimable(way, group) & free if popcount(claimed) < form.most_claims else 0
        while turned:
            number, turned = pop_lowest(turned)
            left = _take(way, group, way.kind[number], free ^ (1 << number), _before(1 << number))
            height = _push(way, height, slot + 1, left, claimed | (1 << slot))
        height = _push(way, height, slot + 1, _take(way, group, NONE, free, _ANY_TIME), claimed)
    return False


@routine
def _win_among(question: Question, search: Search, way: Way, size: int) -> bool:
    """Whether the first `size` groups can be made with the winning tile in one of them."""
    waits = question.forms[search.form].waits
    for last in range(size):
        group = search.groups[last]
        tiles = 0 if _is_kong(group) else _tiles_of(way, group)  # no kong wins
        while tiles:
            winning = tiles & -tiles
            kind, drawn = way.kind[lowest(winning)], (winning & way.own) != 0
            fits = group < CHOWS or (_wait_for(group, kind) & waits[int(drawn)]) != 0
            if fits and _make(question, search, way, size, last, winning):
                return True
            tiles &= ~(way.of_kind[kind] & (way.own if drawn else ~way.own))
    return False


@routine
def find_way(question: Question, wall: Wall, search: Search, way: Way) -> bool:
    """Whether the search's reading can be finished so as to show the pattern. `way` says how."""
    _number_tiles(question, wall, search, way)
    return _win_among(question, search, way, search.size)


@routine
def back_up(question: Question, search: Search, way: Way) -> None:
    """After `find_way` fails, go back to the first group that cannot be made with those before it.

    In a long hand, a million readings can begin with two groups that need the same tile.
    """
    for size in range(search.made + 1, search.size):
        if not (
            _make(question, search, way, size, NONE, 0) or _win_among(question, search, way, size)
        ):
            search.depth = size - 1
            return
        search.made = size


@routine
def _can_make(question: Question, wall: Wall, search: Search, way: Way, size: int) -> bool:
    """Whether the search's first `size` groups can be made, as part of any hand."""
    search.form, search.size, search.certain = ANY_FORM, size, True
    _number_tiles(question, wall, search, way)
    return _make(question, search, way, size, NONE, 0) or _win_among(question, search, way, size)


@routine
def narrow(question: Question, wall: Wall, search: Search, way: Way) -> None:
    """Strike from `wall` the repeated chows and the fours of a kind that cannot be made in time.

    Otherwise the search learns it anew beside every choice of the other groups.
    """
    for chow in range(CHOWS, PUNGS):
        search.groups[:], bit = chow, f.BIT[KINDS_OF[chow, 0]]
        for layer in range(1, COPIES):
            if wall.chows[layer] & bit and not _can_make(question, wall, search, way, layer + 1):
                wall.chows[layer] ^= bit
    if question.reads_fours:
        wall.fours = 0
        for row in range(len(FOURS)):
            bit, size = f.BIT[FOURS[row, 0]], FOURS[row, 1]
            if bit & wall.seen[COPIES - 1] & ~wall.fours:
                for slot in range(size):
                    search.groups[slot] = FOURS[row, 2 + slot]
                wall.fours |= bit if _can_make(question, wall, search, way, size) else 0
