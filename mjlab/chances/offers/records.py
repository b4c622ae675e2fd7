"""What the kernels of the offer experiment are given: a question, and a wall.

A wall is a row of kinds in the order that they appear: the dealt tiles, and then for each turn the
right seat's, the opposite seat's, the left seat's and one's own. So a later place is a later time.
"""

import numpy as np

from mjlab.chances.offers.groups import MOST_GROUPS
from mjlab.hands.shapes import KNITTED_STRAIGHT
from mjlab.hands.tiles import COPIES, KINDS
from mjlab.rules.features import ANY, BIT, add_copy
from mjlab.rules.record import MAX_BYTECODE
from mjlab.runs.jit import inlined, routine
from mjlab.runs.layout import Ints, Record, Rows, field

TILES = COPIES * KINDS
UNSEEN, OWN, LEFT, OTHER = range(4)  # whose a place is; the other seats are right and opposite
PAIR_FIRST = 6  # so many places after each of a question's forms is the same with its pair first
ANY_FORM = PAIR_FIRST - 1  # a spare place, for a form that asks nothing of the claims or the wait

_ONES, _SEVENS = BIT[0:27:9].sum(), BIT[6:27:9].sum()


class Form(Record):
    """A winning shape, as slots to be filled with groups."""

    shape: int
    slots: int
    different: bool  # whether no two of its groups may be alike
    fewest_claims: int  # in a hand that shows the pattern
    most_claims: int
    waits: Ints = field(np.int64, 2)  # that such a hand may end: on a turned tile, and on a draw
    first: Ints = field(np.int64, MOST_GROUPS)  # each slot's lowest group
    end: Ints = field(np.int64, MOST_GROUPS)  # and the one after its highest
    # What the slots from each one on can bring, at most.
    sets_left: Ints = field(np.int64, MOST_GROUPS + 1)
    pairs_left: Ints = field(np.int64, MOST_GROUPS + 1)
    kinds_left: Ints = field(np.int64, MOST_GROUPS + 1)


class Question(Record):
    """Is this pattern on offer, to this seat, within so many turns?"""

    shapes: int  # a mask of all that can win
    forms: Rows[Form] = field(Form, 2 * PAIR_FIRST)  # those that might show the pattern
    form_count: int
    whose: Ints = field(np.int8, TILES)
    places: int  # how many there are, up to the last draw
    claims: bool
    most_kongs: int  # that there are tiles enough for
    seat: int
    round: int
    reads_pair: bool  # whether the pair can matter to the pattern
    reads_fours: bool  # whether it asks for all four of a kind
    reads_only_wait: bool
    bytecode: Ints = field(np.int64, MAX_BYTECODE)


class Wall(Record):
    """A wall, and the seat's view of it in masks of kinds: at least one copy, two, three, four."""

    kinds: Ints = field(np.int8, TILES)
    own: Ints = field(np.int64, COPIES)
    seen: Ints = field(np.int64, COPIES)  # own or turned over
    chows: Ints = field(np.int64, COPIES)  # by their lowest kinds: those with tiles for so many
    # The groups that a turned tile finishes, since it comes after their others.
    turned_pairs: int
    turned_pungs: int
    turned_chows: int
    left_chows: int  # those that the left seat's tile finishes
    # The chows that any tile finishes after such a wait.
    edge_chows: int
    closed_chows: int
    kongs: int  # those that are made while a winning tile may yet come
    fours: int  # the kinds of which sets and a pair may hold all four, without a kong


@inlined
def _held(own: Ints, copies: int) -> int:
    return own[copies - 1] if copies else ANY


@inlined
def _count_chows(wall: Wall, copies: int) -> int:
    """The chows that there are tiles for so many times. Each takes two own tiles at least."""
    seen, own, enough = wall.seen[copies - 1], wall.own, 0
    for lows in range(copies + 1):
        for middles in range(copies - lows, copies + 1):
            highs = 2 * copies - lows - middles
            enough |= _held(own, lows) & (_held(own, middles) >> 1) & (_held(own, highs) >> 2)
    return enough & seen & (seen >> 1) & (seen >> 2)


@inlined
def _note_finishes(question: Question, wall: Wall, whose: int, bit: int) -> None:
    """Mark the groups that this tile finishes, with the own tiles so far."""
    low, middle, high = wall.own[0], wall.own[0] >> 1, wall.own[0] >> 2
    below, between, above = bit & middle & high, low & (bit >> 1) & high, low & middle & (bit >> 2)
    wall.edge_chows |= (below & _SEVENS) | (above & _ONES)
    wall.closed_chows |= between
    kongs = wall.own[3] | (wall.own[2] & wall.turned_pungs)
    if bit & wall.own[0] or question.shapes & KNITTED_STRAIGHT:
        wall.kongs |= kongs
    for chow in (below, between, above):
        wall.kongs |= kongs & ~(chow * 0b111) if chow else 0
    if whose != OWN:
        wall.turned_pairs |= bit & wall.own[0]
        wall.turned_pungs |= bit & wall.own[1]
        wall.turned_chows |= below | between | above
    if whose == LEFT:
        wall.left_chows |= below | between | above


@inlined
def _fill(wall: Wall, kinds: int) -> None:
    wall.turned_pairs = wall.turned_pungs = wall.turned_chows = kinds
    wall.left_chows = wall.edge_chows = wall.closed_chows = wall.kongs = kinds
    wall.fours = ANY
    for layer in range(COPIES):
        wall.own[layer] = wall.seen[layer] = wall.chows[layer] = kinds


@routine
def look(question: Question, kinds: Ints, wall: Wall) -> None:
    """Fill in `wall` for this row of kinds."""
    _fill(wall, 0)
    for place in range(question.places):
        wall.kinds[place] = kinds[place]
        whose, bit = question.whose[place], BIT[kinds[place]]
        if whose != UNSEEN:
            _note_finishes(question, wall, whose, bit)
            add_copy(wall.own, 0, bit if whose == OWN else 0)
            add_copy(wall.seen, 0, bit)
    for layer in range(COPIES):
        wall.chows[layer] = _count_chows(wall, layer + 1)


@routine
def own_everything(wall: Wall) -> None:
    """Make `wall` one that has every tile in every way, so that any reading can be listed."""
    _fill(wall, BIT.sum())
