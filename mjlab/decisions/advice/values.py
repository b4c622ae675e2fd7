"""The value of a hand, by dynamic programming over its graph, from the last draw back."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from mjlab.decisions.advice.graph import BY_CHOW, Graph, HandNode
from mjlab.decisions.advice.outlook import FREE, LOCKED, QUIET, THREATENED, Outlook, Turn
from mjlab.decisions.advice.outs import Outs, Wins
from mjlab.decisions.advice.rates import Rates
from mjlab.decisions.danger.belief import CLASS_OF
from mjlab.hands.readings import NONE
from mjlab.runs.jit import inlined, routine
from mjlab.runs.layout import Floats, Rows

# A value is four numbers: the chances to get ready and to win, the expected gain and loss.
READY, WIN, GAIN, LOSS = range(4)
Value = tuple[float, float, float, float]
NOTHING = (0.0, 0.0, 0.0, 0.0)


class Goal(NamedTuple):
    to_win: bool  # rather than to gain
    locked: bool  # the seat has declared riichi, or does so now
    opposed: bool
    unseen: float  # tiles
    widening: float  # the share that useful tiles grow by each turn, through further exchanges
    speed: float  # see `Rates`; 1 alone
    rates: Rates
    flower: float = 0.0  # the chance that a draw ends the hand's No Flowers


class Sheets(NamedTuple):
    outs: Rows[Outs]  # [node, FREE or LOCKED]
    values: Floats  # [state, draws made, node, column]
    merits: Floats  # [state, draws made, node]
    flowered: Floats  # the values once it has ended


@inlined
def _merit(value: Value, to_win: bool) -> float:
    """What is maximised. Among equals, the other columns decide."""
    if to_win:
        return value[WIN] + 1e-14 * (value[READY] + 1e-4 * value[GAIN])
    return value[GAIN] - value[LOSS] + 1e-11 * (value[WIN] + value[READY])


@inlined
def _at(values: Floats, node: int) -> Value:
    return values[node, READY], values[node, WIN], values[node, GAIN], values[node, LOSS]


@inlined
def _move(total: Value, chance: float, new: Value, old: Value) -> Value:
    """The total, when with this chance `new` happens in place of `old`."""
    return (
        total[READY] + chance * (new[READY] - old[READY]),
        total[WIN] + chance * (new[WIN] - old[WIN]),
        total[GAIN] + chance * (new[GAIN] - old[GAIN]),
        total[LOSS] + chance * (new[LOSS] - old[LOSS]),
    )


@inlined
def _discard(goal: Goal, turn: Turn, after: Value) -> Value:
    """A safe tile just goes. With a dangerous one, the seat takes the better of push and fold."""
    dangerous = goal.rates.dangerous
    pushed = _move(after, turn.risk / dangerous, NOTHING, after)
    pushed = pushed[READY], pushed[WIN], pushed[GAIN], pushed[LOSS] + turn.loss / dangerous
    if not goal.to_win and pushed[LOSS] - pushed[GAIN] > turn.fold:
        pushed = 0.0, 0.0, 0.0, turn.fold
    return _move(after, dangerous, pushed, after)


@inlined
def _hiding(goal: Goal, node: HandNode, made: int) -> float:
    """How many tiles a ready hand's outs lie among: those that have come meanwhile were not outs.

    At a table four come each turn. The turns so far are shared evenly between waiting, and each of
    the steps that led to this hand.
    """
    waited = (made - node.depth) / (node.depth + 1)
    return max(goal.unseen - (4 * waited if goal.opposed else made), 1.0)


@inlined
def _won(turn: Turn, wins: Wins) -> Value:
    return 1.0, 1.0, wins.gain + turn.deposit, 0.0


@inlined
def _wait(turn: Turn, outs: Outs, hiding: float, value: Value) -> Value:
    """Before the seat's turn comes, a discard may win for it, or an opponent may win."""
    value = _move(value, turn.ends, (0.0, 0.0, 0.0, turn.payment), value)
    passes = 1 - min(turn.offers * outs.claimed.tiles / (3 * hiding), 1.0)
    return _move(value, 1 - passes * passes * passes, _won(turn, outs.claimed), value)


@inlined
def _best_child(graph: Graph, merits: Floats, edge: int, last: int) -> tuple[int, int]:
    """Of the edges from this one on that take the same tile: the best child, and the next edge."""
    edges = graph.edges
    best, kind, way = edges[edge].child, edges[edge].kind, edges[edge].way
    edge += 1
    while edge < last and edges[edge].kind == kind and edges[edge].way == way:
        best = edges[edge].child if merits[edges[edge].child] > merits[best] else best
        edge += 1
    return best, edge


@inlined
def _play_on(
    goal: Goal, turn: Turn, graph: Graph, sheets: Sheets, when: tuple[int, int], number: int
) -> Value:
    """The value of a turn for a hand that is free to change. `when` is the state and the draws."""
    (state, made), node, outs = when, graph.nodes[number], sheets.outs[number, FREE]
    values, merits = sheets.values[state, made + 1], sheets.merits[state, made + 1]
    wider = goal.speed * (1 + goal.widening * made) if node.shanten else 1.0
    stay = _discard(goal, turn, _at(values, number))
    # The draws so far were of no use, so those that are lie among fewer and fewer.
    wall, hiding = max(goal.unseen - made, 1.0), _hiding(goal, node, made)
    taken, edge = outs.drawn.tiles * (wall / hiding), node.first
    change = _move(NOTHING, taken, _won(turn, outs.drawn), stay)
    while edge < node.first_claim:
        kind, tiles = graph.edges[edge].kind, wider * graph.edges[edge].tiles
        child, edge = _best_child(graph, merits, edge, node.first_claim)
        if merits[child] > merits[number] and not (outs.drawn.kinds >> kind) & 1:
            kept = _discard(goal, turn, _at(values, child))
            change, taken = _move(change, tiles, kept, stay), taken + tiles
    drawn = _move(stay, 1 / max(wall, taken), change, NOTHING)

    # A claim takes the place of the draw, so it must be better than drawing.
    change, taken, bar = NOTHING, 0.0, _merit(drawn, goal.to_win)
    while edge < node.last:
        kind, tiles = graph.edges[edge].kind, wider * graph.edges[edge].tiles
        seats = 1 / 3 if graph.edges[edge].way == BY_CHOW else 1.0
        child, edge = _best_child(graph, merits, edge, node.last)
        claimed = _discard(goal, turn, _at(values, child))
        if _merit(claimed, goal.to_win) > bar and not (outs.claimed.kinds >> kind) & 1:
            offered = turn.offers * seats * goal.rates.claimed_win[CLASS_OF[kind]] * tiles
            change, taken = _move(change, offered, claimed, drawn), taken + offered
    value = _move(drawn, 1 / max(goal.unseen + taken / 2, taken), change, NOTHING)
    return _wait(turn, outs, hiding, value)


@inlined
def _stand(goal: Goal, turn: Turn, outs: Outs, hiding: float, stay: Value) -> Value:
    """The value of a turn in riichi."""
    stay, wins = _discard(goal, turn, stay), min(outs.drawn.tiles / hiding, 1.0)
    return _wait(turn, outs, hiding, _move(stay, wins, _won(turn, outs.drawn), stay))


@inlined
def _finish(
    goal: Goal, outlook: Outlook, outs: Outs, when: tuple[int, int], node: HandNode
) -> Value:
    """The value after the seat's last discard. `when` is the state, and FREE or LOCKED."""
    state, way = when
    value = 0.0, 0.0, 0.0, outlook.if_not[state]
    if node.shanten == 0:
        value = 1.0, 0.0, outlook.if_ready[state, way], 0.0
    turn = outlook.turns[state, way, outlook.draws]
    return _wait(turn, outs, _hiding(goal, node, outlook.draws), value)


@inlined
def _keep(
    sheets: Sheets, when: tuple[int, int], node: HandNode, number: int, value: Value
) -> Value:
    value = 1.0 if node.shanten == 0 else value[READY], value[WIN], value[GAIN], value[LOSS]
    for column in range(4):
        sheets.values[when[0], when[1], number, column] = value[column]
    return value


@routine
def _induct(goal: Goal, outlook: Outlook, graph: Graph, sheets: Sheets, locked: Floats) -> None:
    """Fill in the values, from the last turn back. A turn goes:

    1. The seat may draw a flower. An opponent may declare riichi: the table is then THREATENED.
    2. Another's discard may win for the seat; or else an opponent may win, and the payment is paid.
    3. The seat claims a tile, if one is offered that is better than a draw; or else it draws. An
       out wins. Any other tile is kept if some discard after it leaves a better hand.
    4. If its discard is dangerous, it may fold instead. Otherwise that may deal in.

    Before each turn it takes the better of playing on and declaring riichi.
    `locked[state, node]` holds the value in riichi, for one turn at a time.
    """
    for made in range(outlook.draws, -1, -1):
        for state in range(THREATENED if outlook.may_be_threatened else QUIET, -1, -1):
            for number in range(len(graph.nodes)):
                node = graph.nodes[number]
                if node.depth > made:
                    continue
                declares = sheets.outs[number, LOCKED].drawn.kinds != 0
                declares |= sheets.outs[number, LOCKED].claimed.kinds != 0 or goal.locked
                if made == outlook.draws:
                    free, held = sheets.outs[number, FREE], sheets.outs[number, LOCKED]
                    value = _finish(goal, outlook, free, (state, FREE), node)
                    in_riichi = _finish(goal, outlook, held, (state, LOCKED), node)
                else:
                    turn = outlook.turns[state, FREE, made]
                    value = _play_on(goal, turn, graph, sheets, (state, made), number)
                    if turn.declares:
                        threatened = _at(sheets.values[THREATENED, made], number)
                        value = _move(value, turn.declares, threatened, value)
                    in_riichi = NOTHING
                    if declares:
                        turn, outs = outlook.turns[state, LOCKED, made], sheets.outs[number, LOCKED]
                        hiding = _hiding(goal, node, made)
                        in_riichi = _stand(goal, turn, outs, hiding, _at(locked[state], number))
                        if turn.declares:
                            threatened = _at(locked[THREATENED], number)
                            in_riichi = _move(in_riichi, turn.declares, threatened, in_riichi)
                    if goal.flower:
                        flowered = _at(sheets.flowered[state, made], number)
                        value = _move(value, goal.flower, flowered, value)
                        in_riichi = _move(in_riichi, goal.flower, flowered, in_riichi)
                if declares:
                    for column in range(4):
                        locked[state, number, column] = in_riichi[column]
                    better = _merit(in_riichi, goal.to_win) > _merit(value, goal.to_win)
                    if goal.locked or (better and 0 < made < outlook.draws):
                        value = in_riichi
                value = _keep(sheets, (state, made), node, number, value)
                sheets.merits[state, made, number] = _merit(value, goal.to_win)


def backward_induction(
    goal: Goal, outlook: Outlook, graph: Graph, outs: Iterable[Rows[Outs]]
) -> Floats:
    """The value at each of the graph's roots, as [root, column]; NaN where there is none.

    The last of `outs` is the hand's. One before it is the hand's after a flower.
    """
    shape = 1 + outlook["may_be_threatened"], outlook["draws"] + 1, len(graph.nodes)
    values, locked = np.empty((0, 0, 0, 0)), np.empty((2, len(graph.nodes), 4))
    for scored, flower in zip(outs, (0.0, goal.flower)):
        values, flowered = np.empty((*shape, 4)), values
        sheets = Sheets(scored, values, np.empty(shape), flowered)
        _induct(goal._replace(flower=flower), outlook, graph, sheets, locked)
    return np.where(graph.roots[:, None] == NONE, np.nan, values[QUIET, 0, graph.roots])
