"""How far a hand is from a win, and which tiles bring it nearer."""

from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from mjlab.hands import kernels
from mjlab.hands.hand import Hand
from mjlab.hands.hand import hand as read_hand
from mjlab.hands.shapes import KNITTED, KNITTED_STRAIGHT, SHAPES, STANDARD
from mjlab.hands.tables import tables
from mjlab.hands.targets import MOST_SETS, UNREACHABLE, nearer, need
from mjlab.hands.tiles import COPIES, KINDS, NAMES
from mjlab.runs.inputs import whole_number


@overload
def shanten_of(hand: str | Hand, shapes: int, sets: int = 4) -> int: ...
@overload
def shanten_of(hand: Any, shapes: int, sets: int = 4) -> Any: ...
def shanten_of(hand: Any, shapes: int, sets: int = 4) -> Any:
    """Shanten (0 is ready, -1 complete) of text, a Hand, 34 counts, or each row of (n, 34) counts.

    `sets` is how many sets a complete hand has. A short hand is taken to have unstated melds.
    """
    shapes, sets = _rules(shapes, sets)
    if isinstance(hand, str | Hand):
        return _nearest(read_hand(hand), shapes, sets)[0]
    counts = _counts(hand)
    rows = counts.reshape(-1, KINDS)
    out = np.empty(len(rows), np.int64)
    if (done := kernels.distances(tables(), rows, sets, shapes, out)) < len(rows):
        raise _wrong_size(f"row {done}", int(rows[done].sum()), sets)
    if not shapes & STANDARD and UNREACHABLE in out:
        raise _no_shape(f"row {out.argmax()}")
    return out if counts.ndim == 2 else int(out[0])


def useful_tiles(hand: str | Hand, shapes: int, sets: int = 4) -> dict[str, int]:
    """Each tile that lowers the shanten, with its copies outside the hand and its melds."""
    hand = read_hand(hand)
    mask = _nearest(hand, *_rules(shapes, sets))[1]
    return {NAMES[k]: COPIES - hand.all_counts[k] for k in range(KINDS) if (mask >> k) & 1}


def _rules(shapes: int, sets: int) -> tuple[int, int]:
    shapes = whole_number(shapes, "shapes", 1, sum(SHAPES.values()))
    sets = whole_number(sets, "sets", 0, MOST_SETS)
    # The other shapes are whole hands of fourteen tiles.
    return shapes if sets == 4 else shapes & STANDARD, sets


def _counts(given: Any) -> NDArray[np.uint8]:
    expected = f"give a hand as text, as {KINDS} whole counts or as an (n, {KINDS}) array of them"
    try:
        counts = np.asarray(given)
    except ValueError:
        raise ValueError(f"the rows differ in length: {expected}") from None
    if counts.dtype.kind not in "iu" or counts.ndim not in (1, 2) or counts.shape[-1] != KINDS:
        raise ValueError(f"{expected}, not {counts.dtype} of shape {counts.shape}")
    # Read as unsigned, a negative count is a huge one, so one pass finds both faults.
    unsigned = counts.view(counts.dtype.str.replace("i", "u"))
    if unsigned.max(initial=0) > COPIES:
        row, kind = divmod(int((unsigned > COPIES).argmax()), KINDS)
        count = counts.reshape(-1, KINDS)[row, kind]
        raise ValueError(f"row {row} has {count} of {NAMES[kind]}: counts run from 0 to {COPIES}")
    return np.require(counts, np.uint8, ["C", "W"])  # one signature, so one compilation


def _nearest(hand: Hand, shapes: int, sets: int) -> tuple[int, int]:
    if hand.size // 3 > sets:
        raise _wrong_size(str(hand), hand.size, sets)
    left = sum(hand.counts) // 3
    if hand.melds:
        shanten, mask = _beside_melds(hand, shapes, left)
    else:
        shanten, mask = kernels.useful(tables(), np.array(hand.counts, np.uint8), left, shapes)
    if shanten >= UNREACHABLE:
        raise _no_shape(str(hand))
    return shanten, mask


def _beside_melds(hand: Hand, shapes: int, sets: int) -> tuple[int, int]:
    """The tables assume four copies of every kind, so go back to the targets, with fewer."""
    held = np.array(hand.counts)
    limits = COPIES - np.array(hand.all_counts) + held
    found = UNREACHABLE + 1, 0
    if shapes & STANDARD:
        found = need(hand.counts, tuple(limits.tolist()), sets)
    for knitted in KNITTED if shapes & KNITTED_STRAIGHT and sets == 3 else ():
        if limits[knitted].all():
            used = np.bincount(knitted, minlength=KINDS)
            rest = np.maximum(held - used, 0)
            missing, mask = need(tuple(rest.tolist()), tuple((limits - used).tolist()), 0)
            absent = sum(1 << int(kind) for kind in knitted if not held[kind])
            found = nearer(found, (missing + absent.bit_count(), mask | absent))
    return found[0] - 1, found[1]


def _wrong_size(what: str, size: int, sets: int) -> ValueError:
    return ValueError(
        f"{what} has {size} tiles: these rules take {3 * sets + 1} or {3 * sets + 2}, "
        "or fewer by whole sets of three"
    )


def _no_shape(what: str) -> ValueError:
    return ValueError(f"{what} can never make any of these shapes: allow the standard shape too")
