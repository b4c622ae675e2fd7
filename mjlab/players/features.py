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


_GROUPS = Comparison, HandFeatures, TileFeatures, MoveFeatures, TableFeatures
FEATURES = tuple(name for group in _GROUPS for name in group._fields)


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
