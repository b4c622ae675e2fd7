"""An estimate for the wins that lie beyond the search.

The aims give each discard a chance and a prize, for an ordinary table. The hand is replaced by a
*ladder* with the same chance: a hand that climbs one step at a time, with the usual number of
useful tiles at each step, times a speed. A ladder is a graph, so it is valued by the same
backward induction as a searched hand, against the opponents as they are.

What is fitted to play is the `Pace`. The aims make too much of the difference between fast hands
and slow, and are too hopeful of valuable hands and late ones. So, with s and p for the speed and
the prize (in typical wins) of a position's best discard, all its speeds are multiplied by

    speed × (s ÷ usual)^(contrast − 1) × p^−greed × (draws left ÷ 12)^time

A hand that aims high often settles for less, and one that aims low sometimes gets more. So each
discard's prize of q typical wins becomes

    prize × q^prize_contrast
"""

from typing import NamedTuple

import numpy as np

from mjlab.decisions.advice.graph import KEPT, Edge, Graph, HandNode
from mjlab.decisions.advice.outlook import FREE, Outlook
from mjlab.decisions.advice.outs import Outs
from mjlab.decisions.advice.rates import Pace
from mjlab.decisions.advice.values import Goal, backward_induction
from mjlab.decisions.aims.absorption import FARTHEST, hazard_of
from mjlab.decisions.aims.plans import Plan, typical_win
from mjlab.decisions.aims.tuned import USUAL_USEFUL
from mjlab.decisions.aims.valuation import Valuation, value_hand
from mjlab.game.masks import Layers, copies, unseen_of
from mjlab.game.view import View, sets_left
from mjlab.hands.kernels import near_discards
from mjlab.hands.kernels import useful as measure_tiles
from mjlab.hands.shapes import STANDARD
from mjlab.hands.tiles import KINDS, kinds_in
from mjlab.runs.arithmetic import power
from mjlab.runs.bits import pop_lowest
from mjlab.runs.jit import inlined, routine
from mjlab.runs.layout import Floats, Ints, Rows

STEP_BACK = 0.5  # what is left of an aim after a step back
FAINT = 0.15  # see `Shortlist`
_SLOWEST, _FASTEST, _CHEAPEST, _USUAL_DRAWS = 1e-4, 4.0, 0.25, 12
_ORDINARY_TILE = 1  # the class of a wait that is not known yet: that of a 2 or an 8


class Ladders(NamedTuple):
    steps: int  # the tiles that each lacks
    speeds: Floats  # 0 for a hand with no hope
    prizes: Floats
    best: float  # the speed of the best; 0 beside a search, where a speed is only ever lowered
    best_prize: float  # in typical wins


@routine
def _widening(view: View, counts: Ints, unseen: Layers) -> float:
    """The share by which a hand's useful tiles grow, on average, before it gets one.

    A spare middle tile has many neighbours that would improve the hand, and a lone honor has few.
    """
    shantens, after, sets = view.scratch.shantens, view.scratch.useful, sets_left(view)
    useful = measure_tiles(view.tables, counts, sets, STANDARD)[1]
    now, others = copies(useful, unseen), unseen[0] & ~useful
    changes, gained = now, 0
    while others:
        drawn, others = pop_lowest(others)
        counts[drawn] += 1
        _, near = near_discards(view.tables, counts, sets, STANDARD, shantens, after)
        counts[drawn] -= 1
        widest = now
        while near:
            gone, near = pop_lowest(near)
            widest = max(widest, copies(after[gone], unseen) - 1)  # less the drawn one
        if widest > now:
            tiles = copies(1 << drawn, unseen)
            changes, gained = changes + tiles, gained + tiles * (widest - now)
    return gained / max(changes * now, 1)


@routine
def widen(view: View, discards: int, valuation: Valuation) -> None:
    """Fill in the valuation's `widening`, for a mask of discards or for `KEPT`."""
    unseen, counts = unseen_of(view.public, view.own), valuation.spare
    while discards:
        gone, discards = pop_lowest(discards)
        for kind in range(KINDS):
            counts[kind] = view.own.counts[kind] - (kind == gone)
        valuation.widening[gone] = _widening(view, counts, unseen)


@inlined
def _speed_for(plan: Plan, chance: float, steps: int, hazard: float) -> float:
    """The speed at which a ladder wins the aims' own race with this chance, by bisection."""
    low, high = _SLOWEST, _FASTEST
    for _ in range(40):
        speed, found = np.sqrt(low * high), 1.0
        for step in range(1, steps + 1):
            tiles = speed * USUAL_USEFUL[step] * (1 + plan.tuned.claimed_win if step == 1 else 1.0)
            found *= tiles / (tiles + hazard)
        low, high = (speed, high) if found < chance else (low, speed)
    return low


@routine
def _match_aims(plan: Plan, valuation: Valuation, ladders: Ladders) -> None:
    hazard = hazard_of(plan, valuation.absorption, ladders.steps)
    for gone in range(KEPT + 1):
        if valuation.wins[gone]:
            ladders.speeds[gone] = _speed_for(plan, valuation.wins[gone], ladders.steps, hazard)
            ladders.prizes[gone] = valuation.gains[gone] / valuation.wins[gone]


def ladders_of(
    view: View, plan: Plan, haste: float, discards: int, valuation: Valuation, steps: int = 0
) -> Ladders:
    """One for each discard and `KEPT`. All have the steps of the best aim, unless given others."""
    valuation["step_back"], valuation["shortlist"]["faint"] = STEP_BACK, FAINT
    if not valuation["searched"]:
        widen(view, discards, valuation)
    value_hand(view, plan, haste, discards, valuation)
    asked = kinds_in(discards) if discards < 1 << KEPT else [KEPT]
    best = max(asked, key=lambda gone: valuation["values"][gone])
    fewest = max(valuation["shantens"][best] + 1, valuation["searched"] + 1, 2)
    steps = steps or int(min(max(valuation["missing"][best], fewest), FARTHEST))
    ladders = Ladders(steps, np.zeros(KEPT + 1), np.zeros(KEPT + 1), 0.0, 1.0)
    _match_aims(plan, valuation, ladders)
    speed = 0.0 if valuation["searched"] else float(ladders.speeds[best])
    prize = float(in_typical_wins(view, plan, ladders.prizes)[best])
    return ladders._replace(best=speed, best_prize=prize)


def in_typical_wins(view: View, plan: Plan, prizes: Floats) -> Floats:
    return np.maximum(prizes / max(typical_win(view.rules, plan), 1), _CHEAPEST)


def prize_factors(pace: Pace, sizes: Floats) -> Floats:
    """What prizes of these sizes, in typical wins, are multiplied by."""
    return pace["prize"] * power(sizes, pace["prize_contrast"] - 1)


@routine
def _pace_ladders(ladders: Ladders, pace: Pace, draws: int) -> None:
    faster = pace.speed * power(ladders.best_prize, -pace.greed)
    faster *= power(max(draws, 1) / _USUAL_DRAWS, pace.time)
    for ladder in range(len(ladders.speeds)):
        best = ladders.best or max(ladders.speeds[ladder], pace.usual)
        ladders.speeds[ladder] *= faster * power(best / pace.usual, pace.contrast - 1)


@routine
def _lay_ladders(goal: Goal, ladders: Ladders, graph: Graph, outs: Rows[Outs]) -> None:
    """Node and edge n × steps + d are those of the n-th ladder, d steps up."""
    steps = ladders.steps
    for ladder in range(len(ladders.speeds)):
        graph.roots[ladder] = ladder * steps
        for depth in range(steps):
            number = ladder * steps + depth
            node, edge = graph.nodes[number], graph.edges[number]
            tiles = min(ladders.speeds[ladder] * USUAL_USEFUL[steps - depth], goal.unseen)
            node.depth, node.shanten, node.first = depth, steps - depth - 1, number
            node.first_claim = node.last = number + (node.shanten > 0)
            edge.child, edge.tiles = number + 1, tiles
            if node.shanten == 0:
                found = outs[number, FREE]
                drawn = goal.rates.drawn_win[_ORDINARY_TILE] if goal.opposed else 1.0
                found.drawn.tiles = tiles * drawn
                found.claimed.tiles = tiles * goal.rates.claimed_win[_ORDINARY_TILE]
                found.drawn.gain = found.claimed.gain = ladders.prizes[ladder]


def climb(goal: Goal, outlook: Outlook, pace: Pace, ladders: Ladders) -> Floats:
    """[ladder, column]. The prizes must be payoffs already, with their `prize_factors` in them."""
    size, none = len(ladders.speeds) * ladders.steps, np.zeros(0, np.int64)
    roots, outs = np.zeros(len(ladders.speeds), np.int64), np.zeros((size, 2), Outs.dtype)
    graph = Graph(HandNode.rows(size), Edge.rows(size), roots, none.astype(np.int32), none)
    ladders = ladders._replace(speeds=ladders.speeds.copy())
    _pace_ladders(ladders, pace, outlook["draws"])
    _lay_ladders(goal, ladders, graph, outs)
    return backward_induction(goal._replace(widening=0.0), outlook, graph, outs)
