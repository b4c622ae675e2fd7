"""The shapes that a complete hand can take, as bit flags to be joined with `|`."""

from itertools import permutations

import numpy as np

from mjlab.hands.tiles import mask_of

STANDARD = 1  # sets and a pair
SEVEN_DIFFERENT_PAIRS = 2
SEVEN_PAIRS = 4  # four of a kind may be two pairs
THIRTEEN_ORPHANS = 8
HONORS_AND_KNITTED = 16  # fourteen singles from the honors and one knitted set
KNITTED_STRAIGHT = 32  # a knitted set, a set (which may be a meld) and a pair

SHAPES = {
    "standard": STANDARD,
    "seven_different_pairs": SEVEN_DIFFERENT_PAIRS,
    "seven_pairs": SEVEN_PAIRS,
    "thirteen_orphans": THIRTEEN_ORPHANS,
    "honors_and_knitted": HONORS_AND_KNITTED,
    "knitted_straight": KNITTED_STRAIGHT,
}

# The six knitted sets: 147, 258 and 369, each in a different suit.
KNITTED = np.array(
    [
        [9 * suit + first + step for suit, first in enumerate(firsts) for step in (0, 3, 6)]
        for firsts in permutations(range(3))
    ]
)
ORPHANS = np.array([0, 8, 9, 17, 18, 26, *range(27, 34)])
ORPHAN_KINDS = mask_of(ORPHANS)
