"""What a seat can see, as kernels take it: the open table, and its own tiles and options.

A player is handed these two records and nothing else, so it cannot see a hidden tile. Seats are
winds, so seat 0 deals. A tile is its kind, or `RED` plus a suit, or `FLOWER` plus a number.
"""

from typing import Any

import numpy as np

from mjlab.hands.readings import KIND, KONG, NONE, PAIR, PUNG
from mjlab.hands.shapes import STANDARD
from mjlab.hands.tiles import KINDS, NAMES, RED_FIVES
from mjlab.rules.features import FLAGS, SELF_DRAW, WIN
from mjlab.rules.payments import pay
from mjlab.rules.scoring import SHEET, appraise
from mjlab.rules.wins import dora_of
from mjlab.runs.bits import popcount
from mjlab.runs.jit import inlined, routine

RED, FLOWER = KINDS, KINDS + 3
TILE_NAMES = (*NAMES, *RED_FIVES)
KIND_OF = np.array([*range(KINDS), 4, 13, 22])
DORA_OF = np.array([dora_of(kind) for kind in KIND_OF])
ALL_KINDS = (1 << KINDS) - 1
RIVER = 48  # more than one seat can discard
INDICATORS = 5

DRAWN, DECLARED, TAKEN = 1, 2, 4  # marks on a discard: just drawn; with riichi; claimed


def _numbers(*names: str) -> list[tuple[str, Any]]:
    return [(name, np.int64) for name in names]


def _by_seat(*names: str) -> list[tuple[str, Any, int]]:
    return [(name, np.int64, 4) for name in names]


PUBLIC = np.dtype(
    [
        *_numbers("round", "counters", "deposits", "left", "calls", "kongs", "shown"),
        *_numbers("reds_seen"),  # a bit for each suit
        *_numbers("offer", "offerer"),  # the tile that can be claimed just now, or NONE
        *_by_seat("scores", "river_sizes", "meld_sizes", "claims", "melded_reds", "flowers"),
        *_by_seat("riichi"),  # how many discards the seat had made when it declared; else 0
        *_by_seat("discarded", "passed"),  # masks: its own; anyone's since its hand last changed
        ("melds", np.int16, (4, PAIR)),
        ("meld_reds", np.int8, (4, PAIR)),
        ("rivers", np.int8, (4, RIVER)),
        ("marks", np.int8, (4, RIVER)),
        ("indicators", np.int8, INDICATORS),  # `shown` of them
        ("seen", np.uint8, KINDS),
        ("dora", np.uint8, KINDS),
    ],
    align=True,
)

OWN = np.dtype(
    [
        *_numbers("seat", "drawn", "waits", "missed", "how"),  # how: riichi's circumstances
        # The options: masks of kinds (a chow's lowest), then yes or no.
        *_numbers("discards", "declarations", "kongs", "chows", "pung", "win", "abort"),
        ("counts", np.uint8, KINDS),
        ("reds", np.uint8, 3),
    ],
    align=True,
)

# A move is one of these plus a tile.
PASS, DISCARD, DECLARE, CALL_CHOW, CALL_PUNG, CALL_KONG, GO_OUT, ABORT = range(0, 512, 64)
TILE = 63

DESK = np.dtype(
    [
        ("sheet", SHEET),
        ("win", WIN),
        ("gains", np.int64, 4),
        ("shantens", np.int64, KINDS),
        ("masks", np.int64, KINDS),
    ],
    align=True,
)

RIICHI = FLAGS["riichi"]
_WITH_FLOWERS = FLAGS["with_flowers"]


@inlined
def sets_left(rules: Any, public: Any, seat: int) -> int:
    return rules.sets - public.meld_sizes[seat]


@inlined
def shapes_left(rules: Any) -> int:
    """The shapes to measure by. Of five sets, one meld must not look like a fresh hand."""
    return rules.shapes if rules.sets == 4 else STANDARD


@inlined
def copies_in(meld: int, kind: int) -> Any:
    if meld == NONE:
        return 0
    if meld & PUNG:
        return (meld & KIND == kind) * (4 if meld & KONG == KONG else 3)
    return np.int64(0 <= kind - (meld & KIND) <= 2)


@inlined
def copies(kinds: int, layers: Any) -> int:
    """How many tiles of these kinds there are in four masks: at least one copy, two, ..."""
    found = popcount(kinds & layers[0]) + popcount(kinds & layers[1])
    return found + popcount(kinds & layers[2]) + popcount(kinds & layers[3])


@inlined
def layers_of(counts: Any) -> Any:
    one = two = three = four = np.int64(0)
    for kind in range(KINDS):
        one |= np.int64(counts[kind] > 0) << kind
        two |= np.int64(counts[kind] > 1) << kind
        three |= np.int64(counts[kind] > 2) << kind
        four |= np.int64(counts[kind] > 3) << kind
    return one, two, three, four


@inlined
def unseen_of(public: Any, own: Any) -> Any:
    """Masks of the kinds with at least one, two, three and four copies unseen."""
    one = two = three = four = np.int64(0)
    for kind in range(KINDS):
        gone = public.seen[kind] + own.counts[kind]
        one |= np.int64(gone < 4) << kind
        two |= np.int64(gone < 3) << kind
        three |= np.int64(gone < 2) << kind
        four |= np.int64(gone < 1) << kind
    return one, two, three, four


@routine
def doras_in(public: Any, own: Any, indicators: Any, shown: int) -> int:
    found = 0
    for number in range(shown):
        kind = DORA_OF[indicators[number]]
        found += own.counts[kind]
        for place in range(public.meld_sizes[own.seat]):
            found += copies_in(public.melds[own.seat, place], kind)
    return found


@inlined
def describe(rules: Any, public: Any, own: Any, how: int, win: Any) -> None:
    """Copy a seat's tiles into a win's record."""
    seat = own.seat
    for kind in range(KINDS):
        win.counts[kind] = own.counts[kind]
    for place in range(PAIR):
        win.melds[place] = public.melds[seat, place]
    win.seat, win.round, win.flowers = seat, public.round, public.flowers[seat]
    win.how = how | own.how | (_WITH_FLOWERS if rules.wall_flowers else 0)
    win.dora = doras_in(public, own, public.indicators, public.shown)
    win.red_fives = own.reds[0] + own.reds[1] + own.reds[2] + public.melded_reds[seat]


@routine
def gain_on(rules: Any, public: Any, own: Any, tile: int, how: int, ura: int, desk: Any) -> int:
    """What the seat would collect by adding this tile, or `NONE` if that is no legal win.

    The score is left on the desk's sheet.
    """
    win, kind = desk.win, KIND_OF[tile]
    describe(rules, public, own, how, win)
    win.counts[kind] += 1
    win.tile, win.ura_dora = kind, ura
    win.dora += public.dora[kind]
    win.red_fives += tile >= RED
    if not appraise(rules, win, desk.sheet) or not desk.sheet.legal:
        return NONE
    desk.gains[own.seat] = 0
    payer = NONE if how & SELF_DRAW else own.seat % 3 + 1
    pay(rules, desk.sheet.worth, own.seat, payer, public.counters, desk.gains)
    return desk.gains[own.seat]


@inlined
def take(own: Any, tile: int) -> None:
    own.counts[KIND_OF[tile]] -= 1
    if tile >= RED:
        own.reds[tile - RED] -= 1


@inlined
def give(own: Any, tile: int) -> None:
    own.counts[KIND_OF[tile]] += 1
    if tile >= RED:
        own.reds[tile - RED] += 1


@inlined
def reds_of(own: Any, kind: int) -> int:
    return own.reds[kind // 9] if kind < 27 and kind % 9 == 4 else 0


@inlined
def plainest(own: Any, kind: int) -> int:
    """A held tile of this kind: the red five only if there is no other."""
    return kind if own.counts[kind] > reds_of(own, kind) else RED + kind // 9


@inlined
def swaps(rules: Any, kind: int, start: int) -> int:
    """The kinds barred after claiming `kind` for a pung, or for a chow from `start`."""
    if rules.play_swap_calls:
        return 0
    if start == kind and kind % 9 < 6:
        return 9 << kind
    return 9 << kind - 3 if start != NONE and start == kind - 2 and kind % 9 > 2 else 1 << kind
