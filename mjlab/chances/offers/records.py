"""What the kernels of the offer experiment are given: a question, and a wall.

A wall is a row of kinds in the order that they appear: the dealt tiles, and then for each turn the
right seat's, the opposite seat's, the left seat's and one's own. So a later place is a later time.
"""

import numpy as np

from mjlab.chances.offers.groups import MOST_GROUPS
from mjlab.hands.tiles import COPIES, KINDS
from mjlab.rules.features import BIT, add_copy
from mjlab.rules.record import MAX_TAPE
from mjlab.runs.jit import routine
from mjlab.runs.layout import Ints, Record, Rows, field

TILES = COPIES * KINDS
UNSEEN, OWN, LEFT, OTHER = range(4)  # whose a place is; the other seats are right and opposite


class Form(Record):
    """A winning shape, as slots to be filled with groups."""

    shape: int
    slots: int
    different: bool  # whether no two of its groups may be alike
    fewest_claims: int  # in a hand that shows the pattern
    most_claims: int
    first: Ints = field(np.int64, MOST_GROUPS)  # each slot's lowest group
    end: Ints = field(np.int64, MOST_GROUPS)  # and the one after its highest
    # What the slots from each one on can bring, at most.
    sets_left: Ints = field(np.int64, MOST_GROUPS + 1)
    pairs_left: Ints = field(np.int64, MOST_GROUPS + 1)
    kinds_left: Ints = field(np.int64, MOST_GROUPS + 1)


class Question(Record):
    """Is this pattern on offer, to this seat, within so many turns?"""

    shapes: int  # a mask of all that can win
    forms: Rows[Form] = field(Form, 5)  # those that might show the pattern
    form_count: int
    whose: Ints = field(np.int8, TILES)
    places: int  # how many there are, up to the last draw
    claims: bool
    most_kongs: int  # that there are tiles enough for
    seat: int
    round: int
    reads_pair: bool  # whether the pair can matter to the pattern
    reads_only_wait: bool
    tape: Ints = field(np.int64, MAX_TAPE)


class Wall(Record):
    """A wall, and the seat's view of it in masks of kinds: at least one copy, two, three, four."""

    kinds: Ints = field(np.int8, TILES)
    own: Ints = field(np.int64, COPIES)
    seen: Ints = field(np.int64, COPIES)  # own or turned over
    from_left: int


@routine
def look(question: Question, kinds: Ints, wall: Wall) -> None:
    """Fill in `wall` for this row of kinds."""
    wall.from_left = 0
    for layer in range(COPIES):
        wall.own[layer] = wall.seen[layer] = 0
    for place in range(question.places):
        wall.kinds[place] = kinds[place]
        whose, bit = question.whose[place], BIT[kinds[place]]
        add_copy(wall.own, 0, bit if whose == OWN else 0)
        add_copy(wall.seen, 0, 0 if whose == UNSEEN else bit)
        wall.from_left |= bit if whose == LEFT else 0


@routine
def own_everything(wall: Wall) -> None:
    """Make `wall` one in which the seat holds every tile, so that any reading can be listed."""
    for layer in range(COPIES):
        wall.own[layer] = wall.seen[layer] = BIT.sum()
