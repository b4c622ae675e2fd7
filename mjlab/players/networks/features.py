"""A seat's candidate moves, each described by the same features under every rule set.

Stored networks depend on the features' names and meanings: a change needs a new format version.
Gains are in typical wins, so that one network fits every rule set.
"""

from typing import NamedTuple

import numpy as np

from mjlab.runs.layout import Floats, Record, Rows, field

MAX_MOVES = 36  # seventeen kinds, with riichi and without


class Comparison(NamedTuple):
    """A move against the seat's best in each respect."""

    behind_on_merit: float
    behind_on_value: float
    extra_danger: float
    extra_shanten: float
    narrower: float


class HandFeatures(NamedTuple):
    """The hand that a move leaves."""

    value: float
    chance: float
    ready: float
    one_away: float
    shanten: float
    useful: float
    safe_tiles: float
    dora_held: float


class TileFeatures(NamedTuple):
    """The tile that it discards."""

    danger: float
    honor: float
    terminal: float
    two: float
    dora: float
    near_dora: float
    pair: float
    seen: float
    scoring_honor: float


class MoveFeatures(NamedTuple):
    riichi: float
    against_habit: float
    call: float
    pung: float
    open: float
    first_call: float
    on_offer: float


class TableFeatures(NamedTuple):
    threat: float
    left: float
    late: float
    dealer: float
    riichi_against: float
    claims_against: float
    one: float


class Neighbours(NamedTuple):
    """What lies near the discard. Inward is toward the five."""

    inward: float  # the hand holds the next rank,
    outward: float
    second_inward: float  # or the one after
    second_outward: float
    unseen_near: float  # tiles within two ranks
    own_suit: float  # the hand's tiles of its suit
    triplet: float
    discarded_before: float


class HandShape(NamedTuple):
    """The tiles that a move leaves, melds included."""

    pairs: float
    triplets: float
    honors: float
    terminals: float
    longest_suit: float
    melds: float
    useful_kinds: float
    useful_outer: float  # the share of its useful tiles that are honors or terminals
    furiten: float  # it has discarded a useful kind


class Rival(NamedTuple):
    """The opponent who looks nearest to a win, and the discard against its river."""

    rival_deals: float
    rival_melds: float
    passed: float
    suji: float


class Claimed(NamedTuple):
    claims_honor: float
    claims_dora: float
    claims_outer: float  # the set has an honor or a terminal
    brings_nearer: float


# The first are mostly made of `balanced`'s estimates. The rest are read off the tiles.
_ESTIMATES = Comparison, HandFeatures, TileFeatures, MoveFeatures, TableFeatures
_TILE_GROUPS = Neighbours, HandShape, Rival, Claimed
ESTIMATES = tuple(name for group in _ESTIMATES for name in group._fields)
TILE_FEATURES = tuple(name for group in _TILE_GROUPS for name in group._fields)
FEATURES = ESTIMATES + TILE_FEATURES


class Candidate(Record):
    """A move, and what `balanced` makes of it."""

    move: int
    merit: float
    value: float
    cost: float
    shanten: int
    useful: int  # tiles
    features: Floats = field(np.float32, len(FEATURES))


class Candidates(Record):
    size: int
    best: int  # the one with the highest merit
    each: Rows[Candidate] = field(Candidate, MAX_MOVES)
