"""Play a hand under any rule set, from one decision to the next.

`advance` takes the asked seat's move and runs on until a seat has another to make, or the hand is
over. So a hand can be paused for a person's player, or copied and played on from any position.
"""

from typing import Any

import numpy as np

from mjlab.hands.kernels import discards, useful
from mjlab.hands.readings import CLAIMED, HONORS, KONG, NONE, PUNG
from mjlab.hands.tiles import KINDS
from mjlab.rules import view as v
from mjlab.rules.features import FLAGS
from mjlab.rules.view import KIND_OF, TILE, layers_of, sets_left, shapes_left, swaps
from mjlab.runs.bits import lowest, popcount
from mjlab.runs.jit import inlined, routine
from mjlab.table import events as e
from mjlab.table.events import clear, happen, reds_for
from mjlab.table.settle import ORPHAN_KINDS, feeds_limit, settle_draw, settle_win, win_on

# The phases. In the two that ask, `table.asked` has a move to make.
DEALING, DRAWING, OPENING, ASKING_TURN, OFFERING, POLLING, ASKING_CLAIM, RESOLVING, OVER = range(9)
_REPLACEMENT, _SECOND_KONG, _ROBBING = (FLAGS[n] for n in ("replacement", "second_kong", "robbing"))
_AFTER_FLOWER = FLAGS["after_flower"]


@routine
def waits_of(rules: Any, tables: Any, public: Any, own: Any) -> int:
    shanten, mask = useful(
        tables, own.counts, sets_left(rules, public, own.seat), shapes_left(rules)
    )
    return mask if shanten == 0 else 0


@inlined
def _turn_up(table: Any) -> None:
    # A typed position may show the indicators of kongs that it leaves out, and so run out of them.
    for _ in range(min(table.owed, v.INDICATORS - table.public.shown)):
        happen(table, e.TURNED_UP, 0, table.wall[table.size - 10 + table.public.shown], 0)
    table.owed = 0


@inlined
def _deal(rules: Any, tables: Any, table: Any) -> None:
    clear(table)
    table.next = table.turn = 0
    for seat in range(4):
        dealt = 0
        while dealt <= 3 * rules.sets:
            tile, table.next = table.wall[table.next], table.next + 1
            happen(table, e.SET_ASIDE if tile >= v.FLOWER else e.DEALT, seat, tile, 0)
            dealt += tile < v.FLOWER
        table.own[seat].waits = waits_of(rules, tables, table.public, table.own[seat])
    table.public.left = table.size - table.next - rules.wall_dead
    table.owed = rules.wall_dora
    _turn_up(table)


@inlined
def _may_kong(rules: Any, public: Any) -> bool:
    return public.left > 0 and not (rules.wall_dora and public.kongs == 4)


@inlined
def _open_turn(rules: Any, tables: Any, table: Any) -> None:
    """List the options of the seat that has just drawn."""
    public, own, seat, desk = table.public, table.own[table.turn], table.turn, table.desk
    kind, (held, _, threes, fours), added = KIND_OF[own.drawn], layers_of(own.counts), 0
    for place in range(public.meld_sizes[seat]):
        if public.melds[seat, place] & KONG == PUNG:
            added |= held & 1 << (public.melds[seat, place] & TILE)
    table.offered[seat, e.CONCEALED_KONG] |= fours
    table.offered[seat, e.PROMOTED_KONG] |= added
    table.offered[seat, e.CONCEALED_PUNG] |= threes
    own.discards, own.declarations, own.chows, own.pung = held, 0, 0, 0
    own.kongs = fours | added if _may_kong(rules, public) else 0
    own.win = own.waits >> kind & 1 and win_on(rules, table, seat, 0) != NONE
    first = not public.calls and not public.river_sizes[seat]
    own.abort = rules.play_abortive_draws and first and popcount(held & ORPHAN_KINDS) >= 9
    sets, shapes = sets_left(rules, public, seat), shapes_left(rules)
    if public.riichi[seat]:
        own.discards, own.kongs = 1 << kind, own.kongs & 1 << kind
        if own.kongs:  # only if it leaves the wait as it is
            own.counts[kind] = 0
            shanten, mask = useful(tables, own.counts, sets - 1, shapes)
            own.counts[kind] = 4
            own.kongs *= shanten == 0 and mask == own.waits
    elif (
        rules.play_riichi
        and not public.claims[seat]
        and public.left >= 4
        and public.scores[seat] >= rules.play_riichi
        and useful(tables, own.counts, sets, shapes)[0] <= 0
    ):
        discards(tables, own.counts, sets, shapes, desk.shantens, desk.masks)
        for kind in range(KINDS):
            own.declarations |= (held & 1 << kind) * (desk.shantens[kind] == 0)


@inlined
def _open_claims(rules: Any, table: Any, seat: int) -> bool:
    """List a seat's options on the offer, and say whether it has any."""
    public, own, kind = table.public, table.own[seat], KIND_OF[table.public.offer]
    own.discards = own.declarations = own.abort = own.chows = own.pung = own.kongs = 0
    furiten = rules.play_furiten and (own.missed or own.waits & public.discarded[seat])
    own.win = own.waits >> kind & 1 and not furiten and win_on(rules, table, seat, 0) != NONE
    last_kong = rules.play_abortive_draws and _four_kongs(public)
    if table.how & _ROBBING or public.left == 0 or last_kong:
        return own.win != 0
    copies = own.counts[kind]
    table.offered[seat, e.MELDED_PUNG] |= np.int64(copies == 2) << kind
    table.offered[seat, e.MELDED_KONG] |= np.int64(copies == 3) << kind
    if public.riichi[seat]:
        return own.win != 0
    tiles = 3 * sets_left(rules, public, seat) + 1
    own.pung = copies >= 2 and (rules.play_swap_calls or copies < tiles)
    own.kongs = np.int64(copies == 3 and _may_kong(rules, public)) << kind
    if seat == (public.offerer + 1) % 4 and kind < HONORS:
        for start in range(kind - min(kind % 9, 2), kind + min(6 - kind % 9, 0) + 1):
            a, b = start + (start == kind), start + 2 - (start + 2 == kind)
            if own.counts[a] and own.counts[b]:
                banned, free = swaps(rules, kind, start), tiles - 2
                while banned:
                    free, banned = free - own.counts[lowest(banned)], banned & banned - 1
                own.chows |= np.int64(free > 0) << start
    return (own.win | own.pung | own.chows) != 0


@inlined
def _four_kongs(public: Any) -> bool:
    """Four kongs end the hand, unless one seat has them all."""
    if public.kongs < 4:
        return False
    for seat in range(4):
        kongs = 0
        for place in range(public.meld_sizes[seat]):
            kongs += public.melds[seat, place] & KONG == KONG
        if kongs == 4:
            return False
    return True


@inlined
def _abortive(public: Any) -> int:
    declared = winds = 0
    for seat in range(4):
        declared += public.riichi[seat] > 0
        winds += public.river_sizes[seat] == 1 and public.rivers[seat, 0] == public.rivers[0, 0]
    if winds == 4 and not public.calls and HONORS <= public.rivers[0, 0] < HONORS + 4:
        return e.FOUR_WINDS
    return e.FOUR_RIICHI if declared == 4 else e.FOUR_KONGS if _four_kongs(public) else NONE


@inlined
def _end(table: Any, ending: int) -> int:
    happen(table, e.ENDED, 0, ending, 0)
    return OVER


@inlined
def _after_kong(rules: Any, table: Any) -> None:
    """The last kong's indicator is turned up now; this one's waits for the discard."""
    _turn_up(table)
    table.owed = rules.wall_dora
    table.how = _REPLACEMENT | (_SECOND_KONG if table.konged else 0)
    table.konged = 1


@inlined
def _take_turn(rules: Any, tables: Any, table: Any, move: int) -> int:
    public, own, seat = table.public, table.own[table.turn], table.turn
    what, tile = move & ~TILE, move & TILE
    if what == v.GO_OUT:
        table.replies[seat] = move
        return RESOLVING
    if what == v.ABORT:
        return _end(table, e.NINE_TERMINALS)
    phase = OFFERING
    if what != v.CALL_KONG:
        marks = v.DRAWN * (tile == own.drawn) | v.DECLARED * (what == v.DECLARE)
        _turn_up(table)
        happen(table, e.DISCARDED, seat, tile, marks)
        table.how = table.konged = 0
    elif own.counts[tile] == 4:
        table.made[seat, e.CONCEALED_KONG] |= 1 << tile
        happen(table, e.MELDED, seat, tile | KONG, reds_for(own, tile | KONG, NONE))
        _after_kong(rules, table)
        _turn_up(table)  # a concealed kong's at once
        phase = DRAWING
    else:
        table.made[seat, e.PROMOTED_KONG] |= 1 << tile
        happen(table, e.ADDED, seat, v.plainest(own, tile), 0)
        table.how = _ROBBING
    own.waits = waits_of(rules, tables, public, own)
    return phase


@inlined
def _resolve(rules: Any, tables: Any, table: Any) -> int:
    """A win beats a pung or kong, which beats a chow; among equals the nearest seat is first."""
    public, winners, caller = table.public, 0, table.turn
    for step in range(4):
        seat = (table.turn + step) % 4
        winners += table.replies[seat] == v.GO_OUT
        caller = seat if table.replies[seat] & ~TILE > table.replies[caller] & ~TILE else caller
    if winners == 3 and rules.play_abortive_draws:
        return _end(table, e.THREE_WINNERS)
    if winners:
        paid = 0
        for step in range(4):
            seat = (table.turn + step) % 4
            if table.replies[seat] == v.GO_OUT and paid < rules.play_winners:
                settle_win(rules, table, seat, paid == 0)
                paid += 1
        return _end(table, e.WIN)
    if table.how & _ROBBING:
        _after_kong(rules, table)
        return DRAWING
    if public.riichi[table.turn] == public.river_sizes[table.turn]:
        happen(table, e.STAKED, table.turn, rules.play_riichi, 0)
    what, kind = table.replies[caller] & ~TILE, KIND_OF[public.offer]
    if what == v.PASS:
        ending = _abortive(public) if rules.play_abortive_draws else NONE
        table.turn = (table.turn + 1) % 4
        return DRAWING if ending == NONE else _end(table, ending)
    own, start, feeder = table.own[caller], NONE, table.turn
    meld = kind | CLAIMED | (KONG if what == v.CALL_KONG else PUNG)
    if what == v.CALL_CHOW:
        start = table.replies[caller] & TILE
        meld = start | CLAIMED
    else:
        table.made[caller, e.MELDED_KONG if what == v.CALL_KONG else e.MELDED_PUNG] |= 1 << kind
    happen(table, e.MELDED, caller, meld, reds_for(own, meld, public.offer))
    if rules.play_liability and feeds_limit(public, caller, meld):
        table.liable[caller] = feeder
    table.turn = table.asked = caller
    if what == v.CALL_KONG:
        own.waits = waits_of(rules, tables, public, own)
        _after_kong(rules, table)
        return DRAWING
    own.discards = layers_of(own.counts)[0] & ~swaps(rules, kind, start)
    own.declarations = own.kongs = own.chows = own.pung = own.win = 0
    return ASKING_TURN


@routine
def advance(rules: Any, tables: Any, table: Any, move: int) -> None:
    """Make the asked seat's move, if one was asked for, and play on to the next."""
    public, phase = table.public, table.phase
    if phase == DEALING:
        _deal(rules, tables, table)
        table.konged, phase = 0, DRAWING
    elif phase == ASKING_CLAIM:
        table.replies[table.asked], phase = move, POLLING
    elif phase == ASKING_TURN:
        for seat in range(4):
            table.replies[seat] = v.PASS
        phase = _take_turn(rules, tables, table, move)
    while phase != ASKING_TURN and phase != ASKING_CLAIM and phase != OVER:
        if phase == DRAWING and public.left <= 0:
            phase = _end(table, settle_draw(rules, table))
        elif phase == DRAWING:
            tile, table.next = table.wall[table.next], table.next + 1
            happen(table, e.SET_ASIDE if tile >= v.FLOWER else e.DREW, table.turn, tile, 1)
            if tile >= v.FLOWER:
                table.how = _AFTER_FLOWER  # which is no longer a kong's replacement
            else:
                phase = OPENING
        elif phase == OPENING:
            _open_turn(rules, tables, table)
            table.asked, phase = table.turn, ASKING_TURN
        elif phase == OFFERING:
            table.asked, phase = table.turn, POLLING
        elif phase == POLLING:
            table.asked = (table.asked + 1) % 4
            if table.asked == table.turn:
                phase = RESOLVING
            elif _open_claims(rules, table, table.asked):
                phase = ASKING_CLAIM
        else:
            phase = _resolve(rules, tables, table)
    table.phase = phase
