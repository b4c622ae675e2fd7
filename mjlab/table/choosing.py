"""The built-in players' moves. Each sees the open table and its own tiles, and nothing else."""

from typing import Any

import numpy as np

from mjlab.decisions.belief import MODEL, costs_of
from mjlab.hands.kernels import discards, useful
from mjlab.hands.readings import CLAIMED, HONORS, KIND, NONE, PUNG
from mjlab.hands.tiles import KINDS
from mjlab.rules import view as v
from mjlab.rules.features import SELF_DRAW
from mjlab.rules.view import (
    KIND_OF,
    copies,
    layers_of,
    plainest,
    sets_left,
    shapes_left,
    swaps,
    unseen_of,
)
from mjlab.runs.bits import lowest, popcount
from mjlab.runs.jit import inlined, routine
from mjlab.runs.streams import below
from mjlab.table.steering import KEPT, steer, winnings

RANDOM, FAST, BALANCED = range(3)

# Steering overrates a hand, by the stake in stopping others, so danger is weighed up to match.
DANGER, HALF_HEARTED = 2.0, 0.3

PLAYER = np.dtype(
    [
        ("style", np.int64),
        ("asks", np.int64),  # a user's function has the last word
        ("haste", np.float64),
        ("patience", np.float64),
        ("caution", np.float64),
        ("model", MODEL),
    ],
    align=True,
)

# How many ways a lone tile has of joining others. Among equal discards, the least goes.
REACH = np.array([0 if k >= HONORS else 1 + min(k % 9, 8 - k % 9, 2) for k in range(KINDS)])


@inlined
def _any(mask: int, state: Any) -> int:
    for _ in range(below(state, popcount(mask))):
        mask &= mask - 1
    return lowest(mask)


@inlined
def discard(own: Any, kind: int, declare: int) -> int:
    """After riichi the drawn tile itself must go. Otherwise a red five is kept."""
    forced = own.how and own.drawn != NONE and KIND_OF[own.drawn] == kind
    return (v.DECLARE if declare else v.DISCARD) | (own.drawn if forced else plainest(own, kind))


@inlined
def _random(own: Any, state: Any) -> int:
    """Any move but a discard is one option, and each discard another."""
    calls = popcount(own.kongs) + popcount(own.chows) + own.pung
    pick = below(state, calls + max(popcount(own.discards), 1))
    if pick < own.pung:
        return v.CALL_PUNG
    if pick < own.pung + popcount(own.kongs):
        return v.CALL_KONG | _any(own.kongs, state)
    if pick < calls:
        return v.CALL_CHOW | _any(own.chows, state)
    if not own.discards:
        return v.PASS
    kind = _any(own.discards, state)
    return discard(own, kind, own.declarations >> kind & below(state, 2))


@routine
def pretend(public: Any, own: Any, meld: int, sign: int) -> None:
    """Lay a claimed set on the table with sign 1, and take it back with -1."""
    seat, claimed = own.seat, KIND_OF[public.offer]
    for copy in range(3):
        kind = (meld & KIND) + (0 if meld & PUNG else copy)
        if copy if meld & PUNG else kind != claimed:
            own.counts[kind] -= sign
            public.seen[kind] += sign
    public.melds[seat, public.meld_sizes[seat] - (sign < 0)] = meld if sign > 0 else NONE
    public.meld_sizes[seat] += sign
    public.claims[seat] += sign


@inlined
def _harmless_kong(rules: Any, tables: Any, public: Any, own: Any) -> int:
    """A kong that leaves the hand as near to a win, and does not open it; or else NONE."""
    sets, shapes, kongs = sets_left(rules, public, own.seat), shapes_left(rules), own.kongs
    if not own.discards and not public.claims[own.seat]:
        return NONE
    before = max(useful(tables, own.counts, sets, shapes)[0], 0)
    while kongs:
        kind, kongs = lowest(kongs), kongs & kongs - 1
        held, own.counts[kind] = own.counts[kind], 0
        after = useful(tables, own.counts, sets - (held > 1), shapes)[0]
        own.counts[kind] = held
        if after <= before:
            return kind
    return NONE


@routine
def _efficient(
    rules: Any, tables: Any, plan: Any, public: Any, own: Any, options: int, desk: Any
) -> tuple[int, int, int]:
    """The discard that leaves the lowest shanten and most useful tiles, with those two numbers.

    A ready hand's tiles count only if they would win legally on a discard.
    """
    unseen, best, choice = unseen_of(public, own), -(1 << 30), (0, 0, 0)
    sets = sets_left(rules, public, own.seat)
    discards(tables, own.counts, sets, shapes_left(rules), desk.shantens, desk.masks)
    sure = rules.minimum == 0 or (rules.play_riichi and not public.claims[own.seat])
    while options:
        kind, options = lowest(options), options & options - 1
        shanten, mask = desk.shantens[kind], desk.masks[kind]
        if shanten == 0 and not sure:
            own.counts[kind] -= 1
            waits = mask
            while waits:
                wait, waits = lowest(waits), waits & waits - 1
                if winnings(rules, plan, public, own, wait, 0, desk) == NONE:
                    mask ^= 1 << wait
            own.counts[kind] += 1
        tiles = copies(mask, unseen)
        merit = -4096 * shanten + 16 * tiles - 2 * REACH[kind] - min(public.dora[kind], 1)
        if merit > best:
            best, choice = merit, (kind, shanten, tiles)
    return choice


@inlined
def _assured(rules: Any, plan: Any, public: Any, own: Any) -> bool:
    """Whether the seat's pungs alone meet the minimum."""
    sure, pungs = 0, layers_of(own.counts)[2]
    for place in range(public.meld_sizes[own.seat]):
        meld = public.melds[own.seat, place]
        pungs |= np.int64(meld & PUNG != 0) << (meld & KIND)
    while pungs:
        sure, pungs = (
            sure + plan.pungs[4 * own.seat + public.round, lowest(pungs)],
            pungs & pungs - 1,
        )
    return sure >= rules.minimum


@routine
def defend(rules: Any, player: Any, public: Any, own: Any, options: int, mind: Any) -> float:
    """Charge each discard for its own danger, and for that of the discards that must follow it.

    Returns the expected cost of a tile drawn at random.
    """
    if not player.caution:
        return 0.0
    caution = DANGER * player.caution
    usual = costs_of(player.model, rules.play_furiten, public, own, mind.belief, mind.costs)
    far_off = mind.turns / 3
    at_draw = rules.play_draw_payment / (2 + 2 * far_off * far_off)  # for being ready
    while options:
        kind, options = lowest(options), options & options - 1
        away = mind.shantens[kind]
        value = mind.values[kind] + at_draw / (1 << 2 * min(away, 30))  # a quarter for each step
        pushing = caution * usual * (1 + min(away, 2))
        # A hand that is not worth pushing may still come together while it plays safe.
        mind.values[kind] = max(value - pushing, HALF_HEARTED * value)
        if kind != KEPT:
            mind.values[kind] -= caution * mind.costs[kind]
    return usual


@inlined
def best_discard(options: int, mind: Any) -> tuple[int, float]:
    best, choice = -np.inf, 0
    while options:
        kind, options = lowest(options), options & options - 1
        # With nothing to play for, stay near to ready.
        merit = mind.values[kind] * (1 - 0.002 * REACH[kind]) - 1e-9 * mind.shantens[kind]
        if merit > best:
            best, choice = merit, kind
    return choice, best


@routine
def obvious(
    rules: Any, tables: Any, player: Any, plan: Any, public: Any, own: Any, desk: Any, mind: Any
) -> int:
    """A move that needs no weighing: a win, a harmless kong, a forced move. Otherwise NONE."""
    seat = own.seat
    if own.win:
        if plan.chased == NONE:
            return v.GO_OUT
        drawn = public.offer == NONE
        tile = KIND_OF[own.drawn if drawn else public.offer]
        own.counts[tile] -= drawn
        wanted = winnings(rules, plan, public, own, tile, SELF_DRAW * drawn, desk) != NONE
        own.counts[tile] += drawn
        if wanted:
            return v.GO_OUT
    if player.style == RANDOM:
        return _random(own, mind.state)
    sets, shapes = sets_left(rules, public, seat), shapes_left(rules)
    if own.abort and useful(tables, own.counts, sets, shapes)[0] > 2:
        return v.ABORT
    if own.kongs and plan.chased == NONE:
        kind = _harmless_kong(rules, tables, public, own)
        if kind != NONE:
            return v.CALL_KONG | kind
    if own.discards and public.riichi[seat]:
        return discard(own, lowest(own.discards), 0)
    return NONE if own.discards | own.chows | own.pung else v.PASS


@routine
def choose(
    rules: Any, tables: Any, player: Any, plan: Any, public: Any, own: Any, desk: Any, mind: Any
) -> int:
    seat, move = own.seat, obvious(rules, tables, player, plan, public, own, desk, mind)
    if move != NONE:
        return move
    if own.discards:
        if player.style == FAST:
            kind = _efficient(rules, tables, plan, public, own, own.discards, desk)[0]
            return discard(own, kind, own.declarations >> kind & 1)
        steer(rules, tables, plan, player.haste, public, own, own.discards, desk, mind)
        defend(rules, player, public, own, own.discards, mind)
        kind = best_discard(own.discards, mind)[0]
        return discard(own, kind, (own.declarations & mind.declare) >> kind & 1)
    calls, kind, move = own.chows | own.pung << KINDS, KIND_OF[public.offer], v.PASS
    if player.style == FAST:
        sets, shapes = sets_left(rules, public, seat), shapes_left(rules)
        best = -4096.0 * useful(tables, own.counts, sets, shapes)[0] + 2048
    else:
        steer(rules, tables, plan, player.haste, public, own, 1 << KEPT, desk, mind)
        defend(rules, player, public, own, 1 << KEPT, mind)
        best = mind.values[KEPT] * (1.0 if public.claims[seat] else player.patience)
    while calls:
        start, calls = lowest(calls), calls & calls - 1
        meld = (kind | PUNG if start == KINDS else start) | CLAIMED
        pretend(public, own, meld, 1)
        options = layers_of(own.counts)[0] & ~swaps(rules, kind, NONE if start == KINDS else start)
        if player.style == FAST:
            _, shanten, tiles = _efficient(rules, tables, plan, public, own, options, desk)
            legal = tiles > 0 if shanten == 0 else _assured(rules, plan, public, own)
            merit = -4096.0 * shanten + tiles if legal else -np.inf
        else:
            steer(rules, tables, plan, player.haste, public, own, options, desk, mind)
            defend(rules, player, public, own, options, mind)
            merit = best_discard(options, mind)[1]
        pretend(public, own, meld, -1)
        if merit > best:
            best, move = merit, v.CALL_PUNG if start == KINDS else v.CALL_CHOW | start
    return move
