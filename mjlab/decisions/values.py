"""The value of a hand, by dynamic programming over its graph, from the last draw back."""

from typing import NamedTuple

import numpy as np

from mjlab.decisions.graph import DRAW, DRAW_BITS, Graph, Node, Reach, copies_left, graph_of
from mjlab.game.masks import copies, unseen_of
from mjlab.game.state import Own
from mjlab.game.view import View, gain_on
from mjlab.hands.readings import NONE
from mjlab.hands.tiles import ALL_KINDS, KINDS
from mjlab.rules.features import SELF_DRAW
from mjlab.runs.arithmetic import power
from mjlab.runs.bits import pop_lowest
from mjlab.runs.jit import inlined, routine
from mjlab.runs.layout import Floats

# A value is four numbers: the chances to get ready and to win, the expected gain and loss.
READY, WIN, GAIN, LOSS = range(4)
Value = tuple[float, float, float, float]


class Outlook(NamedTuple):
    """What the opponents add to each turn. Alone, everything is 0 and there is no folding."""

    ends: Floats  # the chance that they end the hand before the draw
    risks: Floats  # the chance that the discard after it deals in
    losses: Floats  # and that chance times its cost
    folds: Floats  # the expected loss from giving up at this turn; inf where that is not allowed
    claims: float  # how many of their discards could win, for each draw
    tolls: Floats  # the chance in `ends`, times what is paid for a win on another's tile
    if_ready: float  # what a ready hand receives at a draw
    if_not: float  # and what any other pays

    @classmethod
    def alone(cls, draws: int) -> "Outlook":
        none = np.zeros(draws)
        return cls(none, none, none, np.full(draws, np.inf), 0.0, none, 0.0, 0.0)


class Goal(NamedTuple):
    how: int  # the circumstances of a win, such as riichi
    to_win: bool  # rather than to gain


@inlined
def _merit(value: Value, to_win: bool) -> float:
    """What is maximised. Among equals, the other columns decide."""
    if to_win:
        return value[WIN] + 1e-14 * (value[READY] + 1e-4 * value[GAIN])
    return value[GAIN] - value[LOSS] + 1e-11 * (value[WIN] + value[READY])


@inlined
def _at(values: Floats, node: int, turn: int) -> Value:
    row = values[node, turn]
    return row[READY], row[WIN], row[GAIN], row[LOSS]


@inlined
def _add_change(total: Value, chance: float, value: Value, stay: Value) -> Value:
    return (
        total[READY] + chance * (value[READY] - stay[READY]),
        total[WIN] + chance * (value[WIN] - stay[WIN]),
        total[GAIN] + chance * (value[GAIN] - stay[GAIN]),
        total[LOSS] + chance * (value[LOSS] - stay[LOSS]),
    )


@routine
def _outs(view: View, spare: Own, node: Node, how: int) -> tuple[int, float]:
    """A ready node's legal outs, and their mean gain. Its hand is laid out in `spare`."""
    for kind in range(KINDS):
        spare.counts[kind] = node.counts[kind]
    for suit in range(3):
        spare.reds[suit] = min(view.own.reds[suit], node.counts[9 * suit + 4])
    later = View(view.rules, view.tables, view.public, spare, view.scratch)
    outs, gains, waits = 0, 0.0, node.useful
    while waits:
        kind, waits = pop_lowest(waits)
        left = copies_left(view, node.counts, kind)
        gain = gain_on(later, kind, how, 0) if left > 0 else NONE
        if gain != NONE:
            outs, gains = outs + left, gains + left * gain
    return outs, gains / max(outs, 1)


@routine
def _sweep(
    view: View, spare: Own, goal: Goal, outlook: Outlook, graph: Graph, values: Floats
) -> None:
    """Fill in `values[node, draws made]`. With V for the next turn's values, a turn goes:

    1. Another's discard wins, with chance c = 1 − (1 − outs ÷ unseen)^claims.
    2. Otherwise the opponents end the hand, with chance `ends`, and the toll is paid.
    3. Otherwise the seat draws kind k, with chance p(k). An out wins; for the rest,
       after = V(node) + Σ p(k) × (the best of V(node) and V(a child by k) − V(node)).
    4. Its discard deals in, with chance `risks`; or else play goes on from `after`.

    If the loss minus the gain comes to more than `folds`, the seat folds instead.
    """
    edges, draws = graph.edges, len(outlook.ends)
    unseen = copies(ALL_KINDS, unseen_of(view.public, view.own))
    for number in range(len(values) - 1, -1, -1):
        node = graph.nodes[number]
        ready = 1.0 if node.shanten == 0 else 0.0
        useful = every = followed = thrown = 0
        for kind in range(KINDS):
            left = copies_left(view, node.counts, kind)
            useful, every = useful + left * ((node.useful >> kind) & 1), every + left
            thrown |= 1 << kind if node.counts[kind] < view.own.counts[kind] else 0
        for edge in range(node.first, node.last):
            drawn = edges[edge] & DRAW
            new_draw = edge == node.first or drawn != (edges[edge - 1] & DRAW)
            if new_draw and (node.useful >> drawn) & 1:
                followed += copies_left(view, node.counts, drawn)

        outs, gain, claimed, claimed_gain = 0, 0.0, 0, 0.0
        if ready:
            outs, gain = _outs(view, spare, node, goal.how | SELF_DRAW)
            own_discards = view.public.discarded[view.own.seat] | thrown
            if outlook.claims and not (view.rules.play_furiten and node.useful & own_discards):
                claimed, claimed_gain = _outs(view, spare, node, goal.how)
        on_discard = 1 - power(1 - claimed / unseen, outlook.claims) if claimed else 0.0

        value = ready, 0.0, ready * outlook.if_ready, (1 - ready) * outlook.if_not
        for column in range(4):
            values[number, draws, column] = value[column]
        for turn in range(draws - 1, node.depth - 1, -1):
            # The draws so far were not useful, so the useful tiles lie among fewer and fewer.
            wall = max(unseen - turn, useful, 1)
            each_useful = useful / wall / max(followed, 1)
            each_other = (1 - useful / wall) / max(every - useful, 1)
            after = stay = best = _at(values, number, turn + 1)
            for edge in range(node.first, node.last):
                drawn, child = edges[edge] & DRAW, _at(values, edges[edge] >> DRAW_BITS, turn + 1)
                best = child if _merit(child, goal.to_win) > _merit(best, goal.to_win) else best
                if edge + 1 == node.last or drawn != (edges[edge + 1] & DRAW):
                    chance = each_useful if (node.useful >> drawn) & 1 else each_other
                    chance *= copies_left(view, node.counts, drawn)
                    after, best = _add_change(after, chance, best, stay), stay
            wins, safe = outs / wall, 1 - outlook.risks[turn]
            alive = (1 - on_discard) * (1 - outlook.ends[turn])
            win = wins + safe * (after[WIN] - wins * stay[WIN])
            gained = wins * gain + safe * (after[GAIN] - wins * stay[GAIN])
            lost = (1 - wins) * outlook.losses[turn] + safe * (after[LOSS] - wins * stay[LOSS])
            value = (
                ready if ready else alive * safe * after[READY],
                on_discard + alive * win,
                on_discard * claimed_gain + alive * gained,
                (1 - on_discard) * outlook.tolls[turn] + alive * lost,
            )
            if not goal.to_win and value[LOSS] - value[GAIN] > outlook.folds[turn]:
                value = ready, 0.0, 0.0, outlook.folds[turn]
            for column in range(4):
                values[number, turn, column] = value[column]


def value_discards(view: View, reach: Reach, goal: Goal, outlook: Outlook) -> Floats | None:
    """[discard or KEPT, column], NaN for those not asked for; None if the graph is too large."""
    if (graph := graph_of(view, reach)) is None:
        return None
    values = np.zeros((len(graph.nodes), reach.draws + 1, 4))
    _sweep(view, view.own.copy(), goal, outlook, graph, values)
    return np.where(graph.roots[:, None] == NONE, np.nan, values[graph.roots, 0])
