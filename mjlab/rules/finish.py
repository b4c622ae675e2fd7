"""How the winning tile finishes a reading: where it can go, and the wait that it ends there."""

from mjlab.hands.readings import CLAIMED, KIND, KONG, NONE, PAIR, SHAPE, only_wait
from mjlab.hands.shapes import KNITTED, KNITTED_STRAIGHT, SEVEN_PAIRS, STANDARD
from mjlab.rules import features as f
from mjlab.rules.features import ALL_PLACES, WinRecord, describe_sets
from mjlab.runs.jit import inlined
from mjlab.runs.layout import Ints

NOWHERE = PAIR + 1  # the place of a winning tile that is in no set or pair


@inlined
def _wait(reading: Ints, place: int, win: WinRecord) -> int:
    """How the winning tile would have completed this place, or `NONE` if it could not have."""
    if place == NOWHERE:
        if reading[SHAPE] == KNITTED_STRAIGHT:
            for kind in KNITTED[reading[SHAPE + 1]]:
                if kind == win.tile:
                    return 0
        if reading[SHAPE] & (STANDARD | KNITTED_STRAIGHT):
            return NONE
        return f.SINGLE if reading[SHAPE] == SEVEN_PAIRS else 0
    group = reading[place]
    if place == PAIR:
        return f.SINGLE if group == win.tile else NONE
    if group == NONE or win.melds[place] != NONE or (place and group == reading[place - 1]):
        return NONE  # like chows are tried once
    step = win.tile - (group & KIND)
    if group & KONG:
        return f.DOUBLE_PAIR if step == 0 else NONE
    if step < 0 or step > 2:
        return NONE
    edge = group % 9 == (0 if step == 2 else 6)
    return f.CLOSED if step == 1 else f.EDGE if edge else f.TWO_SIDED


@inlined
def finishes(reading: Ints, win: WinRecord, shapes: int, ask_only: bool) -> tuple[int, bool]:
    """A mask of the places that the winning tile can finish, and whether it was the only wait.

    The second is slow to find, and is False unless `ask_only`.
    """
    waits = places = 0
    for place in range(NOWHERE + 1):
        wait = _wait(reading, place, win)
        waits, places = waits | max(wait, 0), places | ((wait != NONE) << place)
    if ask_only and waits and not (waits & (f.TWO_SIDED | f.DOUBLE_PAIR)):
        return places, only_wait(win.counts, reading, win.tile, shapes)
    return places, False


@inlined
def describe_finish(reading: Ints, place: int, win: WinRecord, only: bool, registers: Ints) -> int:
    """Fill in the features of the sets and the wait, with the winning tile at this place.

    A pung that a discard finishes is not concealed, so it is marked as claimed in `reading`.
    Returns the mark, or 0, for the caller to take off again.
    """
    wait = _wait(reading, place, win)
    exposed = CLAIMED if wait == f.DOUBLE_PAIR and not win.how & f.SELF_DRAW else 0
    reading[place] |= exposed
    registers[f.WAIT] = wait | (f.ONLY if only else 0)
    describe_sets(reading, ALL_PLACES, registers)
    return exposed
