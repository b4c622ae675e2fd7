"""Count what happened in each hand, for each player."""

from typing import NamedTuple

import numpy as np

from mjlab.game import events as e
from mjlab.game.events import Engine
from mjlab.game.masks import layers_of
from mjlab.game.settle import hand_gain
from mjlab.game.state import CHANCES, CONCEALED_PUNG, DECLARED
from mjlab.hands.readings import CLAIMED, NONE
from mjlab.runs.bits import popcount
from mjlab.runs.intervals import BATCHES
from mjlab.runs.jit import inlined, routine
from mjlab.runs.layout import Floats, Ints

# The columns of a player's facts. After these come the chances offered, the chances made, each
# pattern scored, and each pattern shown.
FACTS = (
    *("gain", "wins", "won", "self_draws", "deal_ins", "lost"),
    *("calls", "riichi", "draws", "turns"),
)
GAIN, WINS, WON, SELF_DRAWS, DEAL_INS, LOST, CALLS, RIICHI, DRAWS, TURNS, OFFERED = range(11)
MADE, PATTERNS = OFFERED + len(CHANCES), OFFERED + 2 * len(CHANCES)
EVERYONE = 4  # the row for all four players together
ENDINGS, LENGTHS, TOTALS = range(3)  # the rows of the histograms
BINS = 512


class Counters(NamedTuple):
    wall: Ints  # [player, fact], for the hands of the present wall
    # [sums or squares, player or EVERYONE, fact]. Floats are exact up to 2⁵³, and cannot overflow.
    sums: Floats
    batches: Ints  # [batch of walls, player, seat, fact before the patterns], and last the hands
    histograms: Ints
    pairs: Ints  # [pattern, an earlier one or itself]: the wins that scored both

    @classmethod
    def empty(cls, patterns: int) -> "Counters":
        facts = PATTERNS + 2 * patterns
        histograms, pairs = np.zeros((3, BINS), np.int64), np.zeros((patterns, patterns), np.int64)
        wall, sums = np.zeros((4, facts), np.int64), np.zeros((2, 5, facts))
        return cls(wall, sums, np.zeros((BATCHES, 4, 4, PATTERNS + 1), np.int64), histograms, pairs)


@routine
def count_hand(engine: Engine, turned: int, wall: int, counters: Counters) -> None:
    """Add a finished hand, in which the first player had seat `turned`, to the counters."""
    # The batch gains what the wall's facts gain.
    _add_to_batch(counters, turned, wall, -1)
    _count_facts(engine, turned, counters)
    _add_to_batch(counters, turned, wall, 1)


@inlined
def _add_to_batch(counters: Counters, turned: int, wall: int, sign: int) -> None:
    for player in range(4):
        totals = counters.batches[wall % BATCHES, player, (player + turned) % 4]
        totals[PATTERNS] += sign > 0
        for fact in range(PATTERNS):
            totals[fact] += sign * counters.wall[player, fact]


@inlined
def _count_facts(engine: Engine, turned: int, counters: Counters) -> None:
    table, events, facts = engine.table, engine.log.events, counters.wall
    payer = win_row = NONE
    discards = called = dealt_in = 0  # the last two are masks of seats
    for row in range(table.logged):
        what, seat, item, detail = events[row, 0], events[row, 1], events[row, 2], events[row, 3]
        player = (seat - turned) % 4
        if what == e.DISCARDED:
            discards += 1
            facts[player, TURNS] += 1
            facts[player, RIICHI] += (detail & DECLARED) != 0
        elif what == e.MELDED and item & CLAIMED:
            called |= 1 << seat
        elif what == e.WON:
            payer, win_row = detail, row
            facts[player, WINS] += 1
            facts[player, SELF_DRAWS] += payer == NONE
            dealt_in |= 0 if payer == NONE else 1 << payer
        elif what == e.TOTAL:
            counters.histograms[TOTALS, min(item, BINS - 1)] += 1
        elif what == e.SCORED:
            facts[player, PATTERNS + item] += 1
            for earlier in range(win_row, row + 1):
                if events[earlier, 0] == e.SCORED:
                    counters.pairs[item, events[earlier, 2]] += 1
        elif what == e.SHOWED:
            facts[player, PATTERNS + engine.rules.patterns + item] += 1
        elif what == e.COLLECTED:
            facts[player, WON] += item
        elif what == e.PAID and seat == payer:
            facts[player, LOST] -= item
        elif what == e.ENDED:
            counters.histograms[ENDINGS, item] += 1
    counters.histograms[LENGTHS, discards] += 1
    for seat in range(4):
        player = (seat - turned) % 4
        facts[player, GAIN] += hand_gain(table, seat)
        facts[player, CALLS] += (called >> seat) & 1
        facts[player, DEAL_INS] += (dealt_in >> seat) & 1
        facts[player, DRAWS] += win_row == NONE
        table.made[seat, CONCEALED_PUNG] = layers_of(table.own[seat].counts)[2]
        for chance in range(len(CHANCES)):
            facts[player, OFFERED + chance] += popcount(table.offered[seat, chance])
            facts[player, MADE + chance] += popcount(table.made[seat, chance])


@inlined
def _add(sums: Floats, player: int, fact: int, found: int) -> None:
    sums[0, player, fact] += found
    sums[1, player, fact] += float(found) * float(found)


@routine
def close_wall(counters: Counters) -> None:
    """The hands of one wall are not independent, so errors come from the squares of its sums."""
    wall = counters.wall
    for fact in range(wall.shape[1]):
        if not wall[0, fact] | wall[1, fact] | wall[2, fact] | wall[3, fact]:
            continue  # as for most patterns
        everyone = 0
        for player in range(4):
            _add(counters.sums, player, fact, wall[player, fact])
            everyone += wall[player, fact]
            wall[player, fact] = 0
        _add(counters.sums, EVERYONE, fact, everyone)
