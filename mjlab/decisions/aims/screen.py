"""Pick the few aims that are worth a close look, from a plan's hundreds.

An aim's *rough value* is its prize × a rough chance for each tile that it lacks. Every aim gets a
hopeful guess from a few bit counts. Only the best guess so far is checked against the hand's sets.
"""

from typing import NamedTuple

import numpy as np

from mjlab.decisions.aims.plans import MAX_AIMS, Aim, Plan, typical_gain
from mjlab.decisions.aims.shortfall import Shortfall, Supply, shortfall, with_melds
from mjlab.game.masks import Layers, copies
from mjlab.game.view import View, sets_left
from mjlab.hands.kernels import distance
from mjlab.hands.readings import NONE
from mjlab.hands.shapes import STANDARD
from mjlab.runs.arithmetic import powers
from mjlab.runs.bits import pop_lowest, popcount
from mjlab.runs.jit import inlined, routine
from mjlab.runs.layout import Floats, Ints, Record, field

MOST_SHORT = 4  # an aim must lack no more tiles of its fixed sets,
MOST_OUTSIDE = 6  # and must have a use for all but so many of the hand's
# [wide, tiles]: the rough chance to get so many missing tiles, of few kinds or of many.
STEPS = powers(np.array([0.36, 0.6]), 40).T.copy()
WIDE_FROM = 6  # useful tiles for each one missing, above which they count as many
BELOW_MINIMUM = 0.05  # what is left of the rough value of an aim that may not be legal


class Outline(NamedTuple):
    """What the screen knows of a hand."""

    tiles: Supply
    shanten: int
    dora: int  # held, with red fives
    stake: float  # what any win is worth for stopping the others


class Shortlist(Record):
    faint: float  # an aim needs this share of the best one's rough value
    best: float  # the highest rough value among the aims taken so far
    size: int
    numbers: Ints = field(np.int64, MAX_AIMS)  # of the aims in the plan
    rough_values: Floats = field(np.float64, MAX_AIMS)
    checked: Ints = field(np.int64, MAX_AIMS)  # 1 or 0


class Taken(NamedTuple):
    number: int  # of the aim in the plan, or NONE if the rest are faint
    bound: Shortfall


class Gap(NamedTuple):
    """How far the hand is from an aim."""

    bound: int  # tiles missing from its bound places
    wide: int  # 1 if many tiles would serve for those
    free: int  # tiles missing from the rest
    sure: int  # what the hand's pungs add to the total


@inlined
def _rough_value(view: View, plan: Plan, aim: Aim, hand: Outline, gap: Gap) -> float:
    seat = view.own.seat
    total = aim.hoped[int(view.public.claims[seat] > 0)]
    prize = typical_gain(view.rules, plan, seat, total + hand.dora) + hand.stake
    prize += 1e-9  # so that an aim that pays nothing is still one
    legal = 1.0 if total + gap.sure >= view.rules.minimum else BELOW_MINIMUM
    free = min(gap.free, STEPS.shape[1] - 1)  # a meld can leave a hand with no shape at all
    return prize * STEPS[gap.wide, gap.bound] * STEPS[1, free] * legal


@inlined
def _free_tiles(hand: Outline, bound: int, outside: int) -> int:
    """A guess at the tiles missing from the free places, when `outside` tiles are of no use."""
    return max(max(hand.shanten + 1, outside - 1) - bound, outside - 3, 0)


@inlined
def _guess(view: View, plan: Plan, aim: Aim, hand: Outline, whole: Layers, sure: int) -> float:
    """`whole` is the hand with its melds."""
    short = 0
    for layer in range(3):
        short += max(aim.counts[layer] - popcount(aim.needs[layer] & whole[layer]), 0)
    if short > MOST_SHORT and not aim.loose:
        return 0.0
    outside = copies(~aim.allowed, hand.tiles.held)
    fits = aim.applies[view.own.seat, view.public.round] * (outside <= MOST_OUTSIDE)
    gap = Gap(short, aim.loose, _free_tiles(hand, short, outside), sure)
    return fits * _rough_value(view, plan, aim, hand, gap)


@routine
def _check(view: View, plan: Plan, aim: Aim, hand: Outline, bound: Shortfall) -> float:
    if bound.missing == NONE or bound.sets > sets_left(view):
        return 0.0
    outside = copies(~aim.allowed, hand.tiles.held)
    free = _free_tiles(hand, bound.missing, outside)
    if aim.shapes != STANDARD:
        if view.public.meld_sizes[view.own.seat]:
            return 0.0
        free = max(distance(view.tables, view.own.counts, view.rules.sets, aim.shapes), outside) + 2
    wide = int(copies(bound.useful, hand.tiles.unseen) > WIDE_FROM * bound.missing)
    return _rough_value(view, plan, aim, hand, Gap(bound.missing, wide, free, bound.sure))


@routine
def screen(view: View, plan: Plan, hand: Outline, shortlist: Shortlist) -> None:
    """List the aims whose guess is not faint beside the plainest aim, which always goes first."""
    public, seat, plainest = view.public, view.own.seat, plan.aims[0]
    whole, sure = with_melds(hand.tiles.held, public, seat), 0
    pungs = whole[2]
    while pungs:
        kind, pungs = pop_lowest(pungs)
        sure += plan.pungs[seat, public.round, kind]

    best = 0.0
    if _guess(view, plan, plainest, hand, whole, sure):
        best = _check(view, plan, plainest, hand, shortfall(view, plan, plainest, hand.tiles))
    shortlist.numbers[0], shortlist.rough_values[0] = 0, np.inf if best else 0.0
    shortlist.checked[0], size = 1, 1
    for number in range(1, plan.size):
        guess = _guess(view, plan, plan.aims[number], hand, whole, sure)
        shortlist.numbers[size], shortlist.rough_values[size] = number, guess
        shortlist.checked[size] = 0
        size += guess > shortlist.faint * best
    shortlist.best, shortlist.size = best, size


@inlined
def take_best(view: View, plan: Plan, hand: Outline, shortlist: Shortlist) -> Taken:
    """Take the most promising aim off the list."""
    while True:
        row, guess = NONE, shortlist.faint * shortlist.best
        for other in range(shortlist.size):
            if shortlist.rough_values[other] > guess:
                row, guess = other, shortlist.rough_values[other]
        if row == NONE:
            return Taken(NONE, Shortfall(NONE, 0, hand.tiles.held, 0, 1.0, 0))
        aim = plan.aims[shortlist.numbers[row]]
        bound = shortfall(view, plan, aim, hand.tiles)
        if not shortlist.checked[row]:
            shortlist.rough_values[row] = _check(view, plan, aim, hand, bound)
            shortlist.checked[row] = 1
        if shortlist.rough_values[row] >= guess:
            if row:
                shortlist.best = max(shortlist.best, shortlist.rough_values[row])
            shortlist.rough_values[row] = 0
            return Taken(shortlist.numbers[row], bound)
