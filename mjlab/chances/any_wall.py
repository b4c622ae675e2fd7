"""Walls as rows of kinds, and the kong and pung experiment for any players and kinds.

A smaller wall is a full one with the later kinds taken out, which leaves it fairly shuffled. These
kernels take one wall at a time, and are several times slower than those of `kernels.py`.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mjlab.chances.kernels import COLUMNS, LANES, SHIFT, TILES, Bytes, shuffle
from mjlab.hands.tiles import COPIES, KINDS
from mjlab.runs.jit import inlined, kernel
from mjlab.runs.layout import Ints

PLAYERS = 4
CONCEALED_KONG, MELDED_KONG, PROMOTED_KONG, ANY_KONG = range(4)
CONCEALED_PUNG, MELDED_PUNG, ANY_PUNG, NOTHING = range(4, 8)


class Seats(NamedTuple):
    """Who turns over what."""

    players: int = PLAYERS
    kinds: int = KINDS

    @property
    def turns(self) -> int:
        """As many as the wall lasts."""
        return COPIES * self.kinds // self.players

    @property
    def rows(self) -> int:
        """Of a table of 0, 1, 2, ... chances. Each takes a kind, and two of a player's tiles."""
        return min(self.kinds, self.turns // 2) + 1


@kernel
def _next_walls(state: NDArray[np.uint64], kinds: int, walls: Bytes) -> int:
    """Shuffle once, write as many of the walls as there are rows for, and return their number."""
    places, dropped = np.empty((TILES, LANES), np.int8), np.empty((1, LANES), np.int8)
    shuffle(state, places, dropped)
    full, written = np.empty(TILES, np.int8), 0
    for lane in range(LANES):
        if dropped[0, lane] or written == len(walls):
            continue
        for tile in range(TILES):
            full[places[tile, lane] + SHIFT] = tile // COPIES
        kept = 0
        for kind in full:
            if kind < kinds:
                walls[written, kept] = kind
                kept += 1
        written += 1
    return written


@kernel
def fill_walls(state: NDArray[np.uint64], kinds: int, walls: Bytes) -> None:
    done = 0
    while done < len(walls):
        done += _next_walls(state, kinds, walls[done:])


@inlined
def _event(mine: Ints, copies: int, last_of_others: int) -> int:
    """What a kind offers a player, from the turns of their own copies and of the others' last."""
    if copies == 4:
        return CONCEALED_KONG
    if copies == 3 and last_of_others > mine[1]:
        return MELDED_KONG if last_of_others > mine[2] else PROMOTED_KONG
    if copies == 3:
        return CONCEALED_PUNG
    return MELDED_PUNG if copies == 2 and last_of_others > mine[1] else NOTHING


@kernel
def _count(wall: Bytes, players: int, turns: int, kinds: int) -> Ints:
    """Each player's chances of each event."""
    copies, when = (
        np.zeros((kinds, players), np.int64),
        np.empty((kinds, players, COPIES), np.int64),
    )
    last = np.full((kinds, players), -1)
    for turn in range(turns):
        for seat in range(players):
            kind = wall[turn * players + seat]
            when[kind, seat, copies[kind, seat]] = last[kind, seat] = turn
            copies[kind, seat] += 1
    chances = np.zeros((players, NOTHING + 1), np.int64)
    for kind in range(kinds):
        for seat in range(players):
            last_of_others = -1
            for other in range(players):
                last_of_others = max(last_of_others, -1 if other == seat else last[kind, other])
            event = _event(when[kind, seat], copies[kind, seat], last_of_others)
            chances[seat, event] += 1
            chances[seat, ANY_KONG] += event < ANY_KONG
            chances[seat, ANY_PUNG] += ANY_KONG < event < ANY_PUNG
    return chances


@kernel
def simulate(state: NDArray[np.uint64], deals: int, turns: int, table: Seats, sums: Ints) -> None:
    """As `kernels.simulate`, but adds to `sums`."""
    walls = np.empty((LANES, COPIES * table.kinds), np.int8)
    while deals:
        shuffled = _next_walls(state, table.kinds, walls[:deals])
        for row in range(shuffled):
            chances = _count(walls[row], table.players, turns, table.kinds)
            for column in range(COLUMNS):
                for mine in chances[:, column]:
                    sums[0, mine, column] += 1
                    for theirs in chances[:, column]:  # each of n like hands adds n, so n² in all
                        sums[1, mine, column] += theirs == mine
        deals -= shuffled
