"""The features of a move that are read straight off the tiles, with no estimate in between."""

import numpy as np

from mjlab.decisions.advice.graph import KEPT
from mjlab.decisions.aims.shortfall import with_melds, without
from mjlab.game import moves as m
from mjlab.game.masks import Layers, copies, kinds_of, layers_of, unseen_of
from mjlab.game.state import KIND_OF, Public
from mjlab.game.view import View
from mjlab.hands.readings import HONORS
from mjlab.hands.shapes import ORPHAN_KINDS
from mjlab.hands.tiles import HONOR_KINDS
from mjlab.players.networks.features import ESTIMATES, Claimed, HandShape, Neighbours, Rival
from mjlab.runs.bits import popcount
from mjlab.runs.jit import inlined, routine
from mjlab.runs.layout import Floats

_FIRST, _RANKS = len(ESTIMATES), 0b111_111_111  # the first sight's place; one suit's part of a mask


@inlined
def _suit_of(kind: int) -> int:
    """A mask of the kind's suit; empty for an honor and for `KEPT`."""
    return _RANKS << (kind - kind % 9) if kind < HONORS else 0


@inlined
def _has(kinds: int, kind: int) -> float:
    return np.float64(kind >= 0 and (kinds >> kind) & 1)


@inlined
def _neighbours(view: View, gone: int, held: Layers, whole: Layers, unseen: Layers) -> Neighbours:
    suit, inward = _suit_of(gone), 1 if gone % 9 <= 4 else -1
    near = suit & ((0b11011 << gone) >> 2)  # two ranks to each side
    return Neighbours(
        inward=_has(held[0] & suit, gone + inward),
        outward=_has(held[0] & suit, gone - inward),
        second_inward=_has(held[0] & suit, gone + 2 * inward),
        second_outward=_has(held[0] & suit, gone - 2 * inward),
        unseen_near=copies(near, unseen) / 12,
        own_suit=copies(suit, whole) / 6,
        triplet=_has(held[1], gone),
        discarded_before=_has(view.public.discarded[view.own.seat], gone),
    )


@inlined
def _shape(view: View, useful: int, held: Layers, whole: Layers, unseen: Layers) -> HandShape:
    public, seat, longest = view.public, view.own.seat, 0
    for first in range(0, HONORS, 9):
        longest = max(longest, copies(_RANKS << first, whole))
    return HandShape(
        pairs=popcount(held[1] & ~held[2]) / 3,
        triplets=popcount(whole[2]) / 2,
        honors=copies(HONOR_KINDS, whole) / 4,
        terminals=copies(ORPHAN_KINDS & ~HONOR_KINDS, whole) / 3,
        longest_suit=(longest - 4) / 4,
        melds=public.meld_sizes[seat] / 2,
        useful_kinds=np.sqrt(popcount(useful & unseen[0])) / 3,
        useful_outer=copies(useful & ORPHAN_KINDS, unseen) / max(copies(useful, unseen), 1),
        furiten=np.float64((useful & public.discarded[seat]) != 0),
    )


@inlined
def _rival(public: Public, seat: int, gone: int) -> Rival:
    """The rival is one in riichi, or else the one with most claims. With neither, all is 0."""
    rival, most = seat, (False, 0)
    for other in range(4):
        threat = public.riichi[other] > 0, public.claims[other]
        if other != seat and threat > most:
            rival, most = other, threat
    if rival == seat:
        return Rival(0.0, 0.0, 0.0, 0.0)
    passed, rank = public.discarded[rival] | public.passed[rival], gone % 9
    below, above = rank < 3 or _has(passed, gone - 3) > 0, rank > 5 or _has(passed, gone + 3) > 0
    return Rival(
        rival_deals=np.float64(rival == 0),
        rival_melds=public.claims[rival] / 3,
        passed=_has(passed, gone),
        suji=np.float64(gone < HONORS and below and above),
    )


@inlined
def _claimed(public: Public, move: int, nearer: bool) -> Claimed:
    if move & m.ACTION not in (m.CALL_CHOW, m.CALL_PUNG):
        return Claimed(0.0, 0.0, 0.0, 0.0)
    kind = KIND_OF[public.offer]
    return Claimed(
        claims_honor=np.float64(kind >= HONORS),
        claims_dora=np.float64(public.dora[kind] > 0 or public.offer != kind),
        claims_outer=np.float64((kinds_of(m.meld_for(move, public.offer)) & ORPHAN_KINDS) != 0),
        brings_nearer=np.float64(nearer),
    )


@routine
def add_tile_features(
    view: View, move: int, gone: int, useful: int, nearer: bool, features: Floats
) -> None:
    """For a move that ends by discarding this kind, or `KEPT`, and leaves these useful kinds."""
    public, own = view.public, view.own
    held = without(layers_of(own.counts), 0 if gone == KEPT else 1 << gone)
    whole, unseen = with_melds(held, public, own.seat), unseen_of(public, own)
    tile = _neighbours(view, gone, held, whole, unseen)
    shape = _shape(view, useful, held, whole, unseen)
    rival, claimed = _rival(public, own.seat, gone), _claimed(public, move, nearer)
    found = tile[:] + shape[:] + rival[:] + claimed[:]  # numba adds only plain tuples
    for number in range(len(found)):
        features[_FIRST + number] = found[number]
