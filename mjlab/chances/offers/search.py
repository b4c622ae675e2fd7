"""Search shuffled walls for a pattern."""

import numpy as np
from numpy.typing import NDArray

from mjlab.chances.offers.readings import Search, begin_in_order, next_reading
from mjlab.chances.offers.records import TILES, Question, Wall, look
from mjlab.chances.offers.ways import Way, back_up, find_way, narrow
from mjlab.hands.tiles import COPIES
from mjlab.runs.jit import inlined, routine
from mjlab.runs.layout import Ints, Record
from mjlab.runs.streams import Stream, below

_FIRST_STEPS = 256


class Work(Record):
    wall: Wall
    search: Search
    way: Way


@inlined
def next_offer(question: Question, work: Work) -> bool:
    """Move on to the next reading by which the wall offers the pattern. False if there is none."""
    while next_reading(question, work.wall, work.search):
        if find_way(question, work.wall, work.search, work.way):
            return True
        back_up(question, work.search, work.way)
    return False


@inlined
def _any_offer(question: Question, work: Work) -> bool:
    """Search in one order after another, each for twice as long, until one search ends.

    A bad first group can cost a million steps where another order needs ten. These are the restarts
    of Gomes, Selman and Kautz (1998).
    """
    search, order = work.search, 0
    while True:
        begin_in_order(search, order, _FIRST_STEPS << order)
        if next_offer(question, work):
            return True
        if search.steps > 0:
            return False
        if order == 0:  # most searches end sooner than this would
            narrow(question, work.wall, search, work.way)
        order += 1


@routine
def mark_offered(question: Question, walls: Ints, work: Work, offered: NDArray[np.bool_]) -> None:
    """Say in `offered` which walls offer the pattern. `work` is left at the last one's offer."""
    for row in range(len(walls)):
        look(question, walls[row], work.wall)
        offered[row] = _any_offer(question, work)


@inlined
def mix(stream: Stream, row: Ints, count: int) -> None:
    """Shuffle a row, far enough to settle its first `count` items."""
    for at in range(count):
        other = at + below(stream, len(row) - at)
        row[at], row[other] = row[other], row[at]


@routine
def shuffle(stream: Stream, walls: Ints) -> None:
    for row in range(len(walls)):
        for place in range(TILES):
            walls[row, place] = place // COPIES
        mix(stream, walls[row], TILES)
