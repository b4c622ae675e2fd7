"""The chance to finish an aim, as the absorption probability of a Markov chain.

Each turn may bring a tile that the aim lacks, or end the hand.
"""

from typing import NamedTuple

import numpy as np

from mjlab.decisions.aims.plans import Plan
from mjlab.decisions.aims.tuned import USUAL_USEFUL
from mjlab.runs.jit import inlined
from mjlab.runs.layout import Floats, Record, field

FARTHEST = len(USUAL_USEFUL) - 1  # tiles missing from either part of an aim
SPARE_TURNS = 1.5  # an aim is hopeless if it lacks this many more tiles than it can get


class Absorption(Record):
    turns: float  # left to the seat
    unseen: float  # tiles
    chances: Floats = field(np.float64, FARTHEST + 1)  # the working: P(a, b), for one a at a time


class Need(NamedTuple):
    """What one part of an aim lacks."""

    missing: int
    useful: int  # tiles
    speed: float  # how many times faster than by drawing they come


@inlined
def hazard_of(plan: Plan, absorption: Absorption, missing: int) -> float:
    """The chance each turn that time runs out, by another's win or with the wall, in tiles."""
    chance = plan.tuned.hazard + plan.tuned.wall_hazard * np.sqrt(missing) / absorption.turns
    return chance * absorption.unseen


@inlined
def chance_in_time(
    plan: Plan, absorption: Absorption, bound: Need, free: Need, hazard: float
) -> float:
    """The chance to get all that both parts of an aim lack.

    With a and b tiles missing, tiles come for each part at rates x and y, and time runs out at
    rate h, so P(a, b) = (x P(a − 1, b) + y P(a, b − 1)) ÷ (x + y + h), and P(0, 0) = 1.
    A rate is useful tiles × speed. The winning tile can come from any seat.
    """
    if max(bound.missing, free.missing) > FARTHEST:
        return 0.0
    if bound.missing + free.missing > absorption.turns * free.speed + SPARE_TURNS:
        return 0.0
    chances, later = absorption.chances, plan.later[free.missing, free.useful]
    winning = 1 + plan.tuned.claimed_win

    chance = chances[0] = 1.0
    for b in range(1, free.missing + 1):
        y = free.useful if b == free.missing else later * USUAL_USEFUL[b]
        y *= winning if b == 1 else free.speed
        chance = chances[b] = chance * (y / (y + hazard))
    for a in range(1, bound.missing + 1):
        tiles = float(bound.useful)
        if a < bound.missing:
            tiles = min(bound.useful * a / bound.missing, USUAL_USEFUL[a])
        x = tiles * (winning if a == 1 else bound.speed)
        chance = chances[0] = chances[0] * (x / (x + hazard))
        x = tiles * bound.speed
        for b in range(1, free.missing + 1):
            y = free.speed * (free.useful if b == free.missing else later * USUAL_USEFUL[b])
            chance = chances[b] = (x * chances[b] + y * chance) * (1 / (x + y + hazard))
    return chance
