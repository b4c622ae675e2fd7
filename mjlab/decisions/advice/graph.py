"""The graph of the hands that a hand can become.

A node is a hand after its discard, with the exchanges that it has left. An edge takes a tile, drawn
or claimed, and lets one go. It either lowers the shanten, or leaves that as it is and uses up an
exchange. So the graph has no cycle. A step back uses up an exchange too, and so every discard is
valued over the same winning hands.
"""

from typing import NamedTuple

import numpy as np

from mjlab.decisions.aims.valuation import KEPT
from mjlab.game.masks import copies_in, kinds_of, layers_of, unseen_of
from mjlab.game.moves import swap_ban
from mjlab.game.state import MAX_MELDS
from mjlab.game.view import View, measure, measure_discards, sets_left, shapes_of
from mjlab.hands.hand import LARGEST
from mjlab.hands.kernels import discards as measure_each
from mjlab.hands.readings import CLAIMED, HONORS, KIND, NONE, PUNG
from mjlab.hands.tiles import KINDS
from mjlab.runs.bits import pop_lowest
from mjlab.runs.jit import inlined, routine
from mjlab.runs.layout import Ints, Record, Rows, copy_record, field

BY_DRAW, BY_CHOW, BY_PUNG = range(3)  # how a tile comes
EDGES_A_NODE = 8  # room is kept for so many
_MOST_CHILDREN = 5 * KINDS * LARGEST  # each kind drawn, in three chows and a pung; any discard

# A node's key is the sum of a random number for each concealed tile, new meld and exchange left.
_TILE_KEYS, _MELD_KEYS, _EXCHANGE_KEYS = np.random.RandomState(0).randint(
    0, 2**62, (3, PUNG + KINDS), dtype=np.int64
)


class HandNode(Record):
    counts: Ints = field(np.uint8, KINDS)  # the concealed tiles
    melds: Ints = field(np.int16, MAX_MELDS)  # those claimed since the root
    claims: int = field(np.int8)  # how many they are
    shanten: int = field(np.int8)
    exchanges: int = field(np.int8)
    depth: int = field(np.int8)  # the fewest turns from the root
    first: int = field(np.int32)  # its edges: the draws, and then the claims
    first_claim: int = field(np.int32)
    last: int = field(np.int32)
    key: int
    useful: int


class Edge(Record):
    """Those of one tile, which differ in their discard or their chow, lie together."""

    child: int = field(np.int32)
    kind: int = field(np.int8)
    way: int = field(np.int8)
    tiles: float  # how many of the unseen tiles lead this way


class Graph(NamedTuple):
    nodes: Rows[HandNode]
    edges: Rows[Edge]
    roots: Ints  # the node after each discard, or NONE
    slots: Ints  # a hash table by key, of each node's number plus 1
    sizes: Ints  # how many nodes and edges there are so far


class Reach(NamedTuple):
    """How far the graph goes."""

    discards: int  # a mask of those to be valued, or of KEPT alone
    draws: int
    exchanges: int
    claims: bool  # whether others' discards can be claimed
    declares: bool  # whether a concealed hand that is ready will declare, and stop changing


@inlined
def tiles_in(node: HandNode, kind: int) -> int:
    """The node's copies of a kind, in its concealed tiles and its new melds."""
    held = np.int64(node.counts[kind])
    for place in range(node.claims):
        held += copies_in(node.melds[place], kind)
    return int(held)


@inlined
def copies_left(view: View, node: HandNode, kind: int) -> int:
    """The copies still unseen, for a hand that has come from the view's own."""
    held = max(int(np.int64(view.own.counts[kind])), tiles_in(node, kind))
    return int(4 - np.int64(view.public.seen[kind]) - held)


@inlined
def may_wait_silently(node: HandNode) -> bool:
    """Silence is weighed against riichi now and one turn on. Further ahead, a hand declares."""
    return node.depth <= 1


@routine
def _node_after(view: View, graph: Graph, drawn: HandNode, gone: int, exchanges: int) -> int:
    """The number of the node that is `drawn` without one tile. It is added, if it is new.

    The scratch holds the shanten and the useful kinds after each of `drawn`'s discards.
    """
    nodes, slots, last = graph.nodes, graph.slots, len(graph.slots) - 1
    key = drawn.key - _TILE_KEYS[gone] + _EXCHANGE_KEYS[exchanges]
    slot = (key ^ (key >> 31)) & last
    while slots[slot] and nodes[slots[slot] - 1].key != key:
        slot = (slot + 1) & last
    if not slots[slot]:
        node = nodes[graph.sizes[0]]
        graph.sizes[0] += 1
        slots[slot] = graph.sizes[0]
        copy_record(node, drawn)
        node.counts[gone] -= 1
        node.shanten, node.useful = view.scratch.shantens[gone], view.scratch.useful[gone]
        node.key, node.exchanges = key, exchanges
    return slots[slot] - 1


@routine
def _plant(view: View, reach: Reach, graph: Graph, drawn: HandNode) -> None:
    """Make the roots."""
    for kind in range(KINDS):
        drawn.counts[kind] = view.own.counts[kind]
        drawn.key += _TILE_KEYS[kind] * drawn.counts[kind]
    if reach.discards == (1 << KEPT):
        node, graph.roots[KEPT], graph.sizes[0] = graph.nodes[0], 0, 1
        copy_record(node, drawn)
        node.shanten, node.useful = measure(view)
        node.key, node.exchanges = drawn.key + _EXCHANGE_KEYS[reach.exchanges], reach.exchanges
        return
    nearest = measure_discards(view, drawn.counts)
    for back in (1, 0):
        for gone in range(KINDS):
            if (reach.discards >> gone) & 1 and view.scratch.shantens[gone] == nearest + back:
                exchanges = max(reach.exchanges - back, 0)
                graph.roots[gone] = _node_after(view, graph, drawn, gone, exchanges)


@routine
def _take_tile(
    view: View, graph: Graph, node: HandNode, drawn: HandNode, kind: int, meld: int
) -> None:
    """Add the edges for a tile that is drawn or, unless `meld` is NONE, claimed for that set."""
    scratch, way, barred = view.scratch, BY_DRAW, 1 << kind
    copy_record(drawn, node)
    drawn.depth, drawn.key = node.depth + 1, node.key - _EXCHANGE_KEYS[node.exchanges]
    drawn.counts[kind] += 1
    drawn.key += _TILE_KEYS[kind]
    if meld != NONE:
        way = BY_PUNG if meld & PUNG else BY_CHOW
        barred |= swap_ban(view.rules, meld, kind)
        for copy in range(3):
            melded = (meld & KIND) + (0 if meld & PUNG else copy)
            drawn.counts[melded] -= 1
            drawn.key -= _TILE_KEYS[melded]
        drawn.melds[drawn.claims] = meld | CLAIMED
        drawn.claims += 1
        drawn.key += _MELD_KEYS[meld]
    sets, shapes = sets_left(view) - drawn.claims, shapes_of(view.rules)
    measure_each(view.tables, drawn.counts, sets, shapes, scratch.shantens, scratch.useful)
    discards, tiles = layers_of(drawn.counts)[0] & ~barred, copies_left(view, node, kind)
    while discards:
        gone, discards = pop_lowest(discards)
        exchanges = node.exchanges - (scratch.shantens[gone] - node.shanten + 1)
        if exchanges >= 0 and scratch.shantens[gone] <= node.shanten:
            edge = graph.edges[graph.sizes[1]]
            graph.sizes[1] += 1
            edge.child = _node_after(view, graph, drawn, gone, exchanges)
            edge.kind, edge.way, edge.tiles = kind, way, tiles


@inlined
def _take_claims(view: View, graph: Graph, node: HandNode, drawn: HandNode, kind: int) -> None:
    if node.counts[kind] >= 2:
        _take_tile(view, graph, node, drawn, kind, kind | PUNG)
    if kind < HONORS:
        held, first = layers_of(node.counts)[0] | (1 << kind), kind - kind % 9
        for start in range(max(kind - 2, first), min(kind, first + 6) + 1):
            if not kinds_of(start) & ~held:
                _take_tile(view, graph, node, drawn, kind, start)


@routine
def _grow(view: View, reach: Reach, graph: Graph, drawn: HandNode) -> bool:
    """Lay out the graph, with `drawn` as room for a hand before its discard. True if it fits."""
    unseen, sizes, number = unseen_of(view.public, view.own)[0], graph.sizes, 0
    _plant(view, reach, graph, drawn)
    while number < sizes[0]:
        node = graph.nodes[number]
        number += 1
        node.first = node.first_claim = node.last = sizes[1]
        if node.depth + max(node.shanten, 1) > reach.draws:
            continue
        if reach.declares and not (node.shanten or node.claims or may_wait_silently(node)):
            continue
        if min(len(graph.nodes) - sizes[0], len(graph.edges) - sizes[1]) < _MOST_CHILDREN:
            return False
        wanted = unseen & (-1 if node.exchanges else node.useful if node.shanten else 0)
        for claimed in range(2 if reach.claims and sets_left(view) > node.claims else 1):
            kinds = wanted
            while kinds:
                kind, kinds = pop_lowest(kinds)
                if copies_left(view, node, kind) <= 0:
                    continue
                if claimed:
                    _take_claims(view, graph, node, drawn, kind)
                else:
                    _take_tile(view, graph, node, drawn, kind, NONE)
            node.last = sizes[1]
            if not claimed:
                node.first_claim = sizes[1]
    return True


def graph_of(view: View, reach: Reach, room: int) -> Graph | None:
    """None if it needs room for more nodes than this, which is a power of two."""
    graph = Graph(
        np.empty(room, HandNode.dtype),
        np.empty(EDGES_A_NODE * room, Edge.dtype),
        np.full(KINDS + 1, NONE, np.int64),
        np.zeros(2 * room, np.int32),
        np.zeros(2, np.int64),
    )
    if not _grow(view, reach, graph, HandNode()):
        return None
    return graph._replace(nodes=graph.nodes[: graph.sizes[0]], edges=graph.edges[: graph.sizes[1]])
