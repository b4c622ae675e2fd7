"""The graph of the hands that a hand can become.

A node is a hand after its discard, with the exchanges that it has left. A draw that lowers the
shanten leads, by any discard that keeps the gain, to nodes with as many exchanges; any other draw
leads to nodes with one fewer. So the graph has no cycle.
"""

from typing import NamedTuple

import numpy as np

from mjlab.game.masks import Layers, copies, layers_of, unseen_of
from mjlab.game.view import View, measure, measure_discards
from mjlab.hands.hand import LARGEST
from mjlab.hands.readings import NONE
from mjlab.hands.tiles import KINDS
from mjlab.runs.bits import pop_lowest, popcount
from mjlab.runs.jit import inlined, routine
from mjlab.runs.layout import Ints, Record, Rows, field

KEPT = KINDS  # in place of a discard: the hand as it stands
FAR, FOLLOWED = 4, 3  # at this shanten and beyond, so many improving draws stand for them all
MAX_NODES = 1 << 20
DRAW_BITS = 6  # an edge is the number of a child, and in these low bits the draw that leads to it
DRAW = (1 << DRAW_BITS) - 1

# A node's key is the sum of a random number for each of its tiles, and for each exchange left.
_KEYS = np.random.RandomState(0).randint(0, 2**62, KINDS + 1, dtype=np.int64)
_EXCHANGE = KINDS


class Node(Record):
    counts: Ints = field(np.uint8, KINDS)
    shanten: int = field(np.int8)
    exchanges: int = field(np.int8)
    depth: int = field(np.int8)  # the fewest draws from the root
    first: int = field(np.int32)  # its edges, which are sorted by their draw
    last: int = field(np.int32)
    key: int
    useful: int


class Graph(NamedTuple):
    nodes: Rows[Node]  # parents first
    edges: Ints
    roots: Ints  # the node after each discard, or NONE
    slots: Ints  # a hash table by key, of each node's number plus 1


class Reach(NamedTuple):
    """How far the graph goes."""

    discards: int  # a mask of those to be valued, or of KEPT alone
    draws: int
    exchanges: int
    narrow: int  # from this shanten up, a draw is followed by its widest discard only


@inlined
def copies_left(view: View, counts: Ints, kind: int) -> int:
    """The copies still unseen, for a hand that has come from the view's own."""
    held = max(view.own.counts[kind], counts[kind])
    return int(4 - np.int64(view.public.seen[kind]) - np.int64(held))


@inlined
def _find(graph: Graph, size: int, key: int) -> int:
    """The node with this key, which is the new one numbered `size` if there was none."""
    nodes, slots, last = graph.nodes, graph.slots, len(graph.slots) - 1
    slot = (key ^ (key >> 31)) & last
    while slots[slot] and nodes[slots[slot] - 1].key != key:
        slot = (slot + 1) & last
    if not slots[slot]:
        slots[slot], nodes[size].key = size + 1, key
    return slots[slot] - 1


@routine
def _fill(view: View, node: Node, counts: Ints, gone: int, exchanges: int, depth: int) -> None:
    """Make the node these tiles without one. The scratch holds their `measure_discards`."""
    for kind in range(KINDS):
        node.counts[kind] = counts[kind] - (kind == gone)
    node.shanten, node.useful = view.scratch.shantens[gone], view.scratch.useful[gone]
    node.exchanges, node.depth = exchanges, depth


@inlined
def _plant(view: View, reach: Reach, graph: Graph) -> int:
    """Make the roots, and return how many there are."""
    counts, key, size = view.own.counts, 0, 0
    for kind in range(KINDS):
        key += _KEYS[kind] * counts[kind]
    if reach.discards == (1 << KEPT):
        node, graph.roots[KEPT] = graph.nodes[0], 0
        for kind in range(KINDS):
            node.counts[kind] = counts[kind]
        node.shanten, node.useful = measure(view)
        node.key = key + reach.exchanges * _KEYS[_EXCHANGE]
        node.exchanges, node.depth = reach.exchanges, 0
        return 1
    nearest = measure_discards(view, counts)
    for back in (1, 0):
        exchanges = max(reach.exchanges - back, 0)  # a step back uses one up
        for gone in range(KINDS):
            if (reach.discards >> gone) & 1 and view.scratch.shantens[gone] == nearest + back:
                own_key = key - _KEYS[gone] + exchanges * _KEYS[_EXCHANGE]
                graph.roots[gone] = _find(graph, size, own_key)
                _fill(view, graph.nodes[size], counts, gone, exchanges, 0)
                size += 1
    return size


@inlined
def _discards_to(view: View, held: int, shanten: int, widest_only: bool, unseen: Layers) -> int:
    """Those of the kinds `held` that leave this shanten, by the scratch's `measure_discards`."""
    found, most = 0, -1
    while held:
        gone, held = pop_lowest(held)
        if view.scratch.shantens[gone] != shanten:
            continue
        tiles = copies(view.scratch.useful[gone], unseen)
        if not widest_only:
            found |= 1 << gone
        elif tiles > most:
            found, most = 1 << gone, tiles
    return found


@routine
def _grow(view: View, reach: Reach, graph: Graph) -> int:
    """Lay out the graph. Returns its size, or `NONE` if it does not fit."""
    nodes, edges, counts = graph.nodes, graph.edges, view.scratch.win.counts
    unseen = unseen_of(view.public, view.own)
    size, number, edge = _plant(view, reach, graph), 0, 0
    while number < size:
        node = nodes[number]
        number += 1
        node.first = node.last = edge
        if node.depth + max(node.shanten, 1) > reach.draws:
            continue
        if size + LARGEST * KINDS > len(nodes) or edge + LARGEST * KINDS > len(edges):
            return NONE
        for kind in range(KINDS):
            counts[kind] = node.counts[kind]
        improving = node.useful & unseen[0] if node.shanten else 0
        draws = improving | (unseen[0] & ~node.useful if node.exchanges else 0)
        stride = 1 if node.shanten < FAR else max((popcount(improving) - 1) // FOLLOWED + 1, 1)
        improvements = 0
        while draws:
            drawn, draws = pop_lowest(draws)
            improves = (improving >> drawn) & 1
            skipped = improves and improvements % stride
            improvements += improves
            if skipped or copies_left(view, counts, drawn) <= 0:
                continue
            counts[drawn] += 1
            measure_discards(view, counts)
            held, narrow = layers_of(counts)[0] & ~(1 << drawn), node.shanten >= reach.narrow
            discards = _discards_to(view, held, node.shanten - improves, narrow, unseen)
            used = 1 - improves  # exchanges
            key = node.key + _KEYS[drawn] - used * _KEYS[_EXCHANGE]
            while discards:
                gone, discards = pop_lowest(discards)
                child = _find(graph, size, key - _KEYS[gone])
                if child == size:
                    _fill(view, nodes[size], counts, gone, node.exchanges - used, node.depth + 1)
                    size += 1
                edges[edge] = (child << DRAW_BITS) | drawn
                edge += 1
            counts[drawn] -= 1
        node.last = edge
    return size


def graph_of(view: View, reach: Reach) -> Graph | None:
    """None if it would be too large."""
    room = 1 << 14
    while room <= MAX_NODES:
        nodes: Rows[Node] = np.empty(room, Node.dtype)
        edges, slots = np.empty(8 * room, np.int32), np.zeros(2 * room, np.int32)
        graph = Graph(nodes, edges, np.full(KINDS + 1, NONE, np.int64), slots)
        if (size := _grow(view, reach, graph)) != NONE:
            return graph._replace(nodes=nodes[:size])
        room *= 8
    return None
