"""The moves that need no weighing, on which the built-in players agree."""

import numpy as np

from mjlab.game import moves as m
from mjlab.game.state import KIND_OF, Own, plainest
from mjlab.game.view import View, measure, sets_left, shapes_of
from mjlab.hands.kernels import useful
from mjlab.hands.readings import HONORS, NONE
from mjlab.hands.tiles import KINDS
from mjlab.runs.bits import lowest, pop_lowest
from mjlab.runs.jit import inlined, routine

# How many ways a lone tile has of joining others. Among equal discards, the least goes.
JOINS = np.array([0 if k >= HONORS else 1 + min(k % 9, 8 - k % 9, 2) for k in range(KINDS)])


@inlined
def discard_of(own: Own, kind: int, declare: int) -> int:
    """The move that discards this kind. A red five is kept, unless riichi forces it out."""
    forced = own.how and own.drawn != NONE and KIND_OF[own.drawn] == kind
    return (m.DECLARE if declare else m.DISCARD) | (own.drawn if forced else plainest(own, kind))


@inlined
def _harmless_kong(view: View) -> int:
    """A kong that leaves the hand as near to a win, and does not open it; or else `NONE`."""
    own, kongs = view.own, view.own.legal.kongs
    if not own.legal.discards and not view.public.claims[own.seat]:
        return NONE
    before = max(measure(view)[0], 0)
    while kongs:
        kind, kongs = pop_lowest(kongs)
        held, own.counts[kind] = own.counts[kind], 0
        sets = sets_left(view) - (held > 1)  # a tile added to a pung makes no new set
        after = useful(view.tables, own.counts, sets, shapes_of(view.rules))[0]
        own.counts[kind] = held
        if after <= before:
            return kind
    return NONE


@routine
def obvious_move(view: View, wins: bool, kongs: bool) -> int:
    """A win or a harmless kong, if those are wanted; an abortive draw; a forced move; or `NONE`."""
    own, legal = view.own, view.own.legal
    if legal.win and wins:
        return m.GO_OUT
    if legal.abort and measure(view)[0] > 2:
        return m.ABORT
    if legal.kongs and kongs:
        kind = _harmless_kong(view)
        if kind != NONE:
            return m.CALL_KONG | kind
    if legal.discards and view.public.riichi[own.seat]:
        return discard_of(own, lowest(legal.discards), 0)
    return NONE if legal.discards or m.claims_of(legal) else m.PASS
