"""The value of a hand, by dynamic programming over the hands that it can become.

A node is a hand after its discard, with the exchanges that it has left. A draw that lowers the
shanten leads, by any discard that keeps the gain, to nodes with as many exchanges; any other draw
leads to nodes with one fewer. So the graph has no cycle, and is swept from its leaves.
"""

from typing import Any, NamedTuple

import numpy as np

from mjlab.hands.hand import LARGEST
from mjlab.hands.kernels import discards, tables, useful
from mjlab.hands.readings import NONE
from mjlab.hands.tiles import KINDS
from mjlab.rules.features import SELF_DRAW
from mjlab.rules.view import DESK, copies, gain_on, layers_of, sets_left, shapes_left, unseen_of
from mjlab.runs.arithmetic import power
from mjlab.runs.bits import lowest, popcount
from mjlab.runs.jit import inlined, routine

KEPT = KINDS  # the row of the hand as it stands, with no discard
READY, WIN, GAIN, LOSS = range(4)
FAR, FOLLOWED = 4, 3  # at this shanten and beyond, so many improving draws stand for them all
MAX_NODES = 1 << 20

NODE = np.dtype(
    [
        ("counts", np.uint8, KINDS),
        *((name, np.int8) for name in ("shanten", "exchanges", "depth")),
        *((name, np.int32) for name in ("first", "last")),  # its edges
        *((name, np.int64) for name in ("key", "useful")),
    ],
    align=True,
)
_KEYS = np.random.RandomState(0).randint(0, 2**62, KINDS + 1, dtype=np.int64)


class Outlook(NamedTuple):
    """What the opponents add to each turn. Alone, everything is 0 and there is no folding."""

    ends: Any  # the chance that they end the hand before the draw
    risks: Any  # the chance that the discard after it deals in
    losses: Any  # and that chance times its cost
    folds: Any  # the expected loss from giving up at this turn; inf where that is not allowed
    claims: float  # how many of their discards could win, for each draw
    tolls: Any  # the chance in `ends`, times what is paid for a win on another's tile
    if_ready: float  # what a ready hand receives at a draw
    if_not: float  # and what any other pays

    @classmethod
    def alone(cls, draws: int) -> "Outlook":
        none = np.zeros(draws)
        return cls(none, none, none, np.full(draws, np.inf), 0.0, none, 0.0, 0.0)


@inlined
def _find(nodes: Any, slots: Any, size: int, key: int) -> int:
    """The node with this key, which is the new one numbered `size` if there was none."""
    slot = (key ^ key >> 31) & len(slots) - 1
    while slots[slot] and nodes[slots[slot] - 1].key != key:
        slot = slot + 1 & len(slots) - 1
    if not slots[slot]:
        slots[slot], nodes[size].key = size + 1, key
    return slots[slot] - 1


@routine
def _child(
    nodes: Any, slots: Any, size: int, counts: Any, key: int, gone: int, exchanges: int,
    depth: int, desk: Any,
) -> int:  # fmt: skip
    found = _find(nodes, slots, size, key - _KEYS[gone] + exchanges * _KEYS[KINDS])
    if found == size:
        node = nodes[size]
        for kind in range(KINDS):
            node.counts[kind] = counts[kind] - (kind == gone)
        node.shanten, node.useful = desk.shantens[gone], desk.masks[gone]
        node.exchanges, node.depth = exchanges, depth
    return found


@inlined
def _left(public: Any, root: Any, counts: Any, kind: int) -> int:
    """The copies still unseen, for a hand that has come from the root."""
    return int(4 - np.int64(public.seen[kind]) - np.int64(max(root[kind], counts[kind])))


@routine
def _grow(
    rules: Any, tables: Any, public: Any, own: Any, options: int, exchanges: int, draws: int,
    narrow: int, nodes: Any, slots: Any, edges: Any, roots: Any, desk: Any,
) -> int:  # fmt: skip
    """Lay out the graph, parents first. Returns its size, or NONE if it does not fit.

    From shanten `narrow` up, a draw is followed by its widest discard only.
    """
    sets, shapes, counts = sets_left(rules, public, own.seat), shapes_left(rules), desk.win.counts
    key, size, count, unseen = 0, 0, 0, unseen_of(public, own)
    for kind in range(KINDS):
        key += _KEYS[kind] * own.counts[kind]
    if options == 1 << KEPT:
        node, roots[KEPT], size = nodes[0], 0, 1
        for kind in range(KINDS):
            node.counts[kind] = own.counts[kind]
        node.shanten, node.useful = useful(tables, own.counts, sets, shapes)
        node.key, node.exchanges, node.depth = key + exchanges * _KEYS[KINDS], exchanges, 0
    else:
        best = discards(tables, own.counts, sets, shapes, desk.shantens, desk.masks)
        for back in (1, 0):  # a step back uses up an exchange
            for kind in range(KINDS):
                if options >> kind & 1 and desk.shantens[kind] == best + back:
                    spare = max(exchanges - back, 0)
                    roots[kind] = _child(nodes, slots, size, own.counts, key, kind, spare, 0, desk)
                    size += 1
    number = 0
    while number < size:
        node, number = nodes[number], number + 1
        node.first = node.last = count
        if node.depth + max(node.shanten, 1) > draws:
            continue
        if size + LARGEST * KINDS > len(nodes) or count + LARGEST * KINDS > len(edges):
            return NONE
        for kind in range(KINDS):
            counts[kind] = node.counts[kind]
        better = node.useful & unseen[0] if node.shanten else 0
        todo = better | (unseen[0] & ~node.useful if node.exchanges else 0)
        stride, turn = 1 if node.shanten < FAR else -(-popcount(better) // FOLLOWED), 0
        while todo:
            drawn, todo = lowest(todo), todo & todo - 1
            improves = better >> drawn & 1
            turn += improves
            skipped = improves and (turn - 1) % max(stride, 1)
            if skipped or _left(public, own.counts, counts, drawn) <= 0:
                continue
            counts[drawn] += 1
            discards(tables, counts, sets, shapes, desk.shantens, desk.masks)
            held, kept, widest = layers_of(counts)[0] & ~(1 << drawn), 0, 0
            while held:
                gone, held = lowest(held), held & held - 1
                if desk.shantens[gone] != node.shanten - improves:
                    continue
                wide = copies(desk.masks[gone], unseen) + 1
                if node.shanten < narrow:
                    kept |= 1 << gone
                elif wide > widest:
                    kept, widest = 1 << gone, wide
            key = node.key - node.exchanges * _KEYS[KINDS] + _KEYS[drawn]
            spare = node.exchanges - 1 + improves
            while kept:
                gone, kept = lowest(kept), kept & kept - 1
                child = _child(nodes, slots, size, counts, key, gone, spare, node.depth + 1, desk)
                edges[count], count, size = child << 6 | drawn, count + 1, size + (child == size)
            counts[drawn] -= 1
        node.last = count
    return size


@inlined
def _merit(value: Any, to_win: int) -> float:
    """What is maximised. Among equals, the other columns decide."""
    if to_win:
        return value[WIN] + 1e-14 * (value[READY] + 1e-4 * value[GAIN])
    return value[GAIN] - value[LOSS] + 1e-11 * (value[WIN] + value[READY])


@inlined
def _at(values: Any, node: int, turn: int) -> Any:
    return (
        values[node, turn, 0],
        values[node, turn, 1],
        values[node, turn, 2],
        values[node, turn, 3],
    )


@inlined
def _toward(total: Any, share: float, value: Any, stay: Any) -> Any:
    a, b = total[0] + share * (value[0] - stay[0]), total[1] + share * (value[1] - stay[1])
    return a, b, total[2] + share * (value[2] - stay[2]), total[3] + share * (value[3] - stay[3])


@routine
def _outs(rules: Any, public: Any, root: Any, own: Any, node: Any, how: int, desk: Any) -> Any:
    """A ready node's legal outs, and their mean gain."""
    for kind in range(KINDS):
        own.counts[kind] = node.counts[kind]
    for suit in range(3):
        own.reds[suit] = min(root.reds[suit], node.counts[9 * suit + 4])
    outs, gains, waits = 0, 0.0, node.useful
    while waits:
        kind, waits = lowest(waits), waits & waits - 1
        left = _left(public, root.counts, node.counts, kind)
        gain = gain_on(rules, public, own, kind, how, 0, desk) if left > 0 else NONE
        if gain != NONE:
            outs, gains = outs + left, gains + left * gain
    return outs, gains / max(outs, 1)


@routine
def _sweep(
    rules: Any, public: Any, root: Any, own: Any, how: int, to_win: int, outlook: Any, nodes: Any,
    edges: Any, values: Any, desk: Any,
) -> None:  # fmt: skip
    """Fill `values[node, draws made]`, leaves first."""
    ends, risks, losses, folds, claims, tolls, if_ready, if_not = outlook
    draws, unseen = len(ends), copies(-1, unseen_of(public, root))
    for number in range(len(values) - 1, -1, -1):
        node, ready = nodes[number], 1.0 * (nodes[number].shanten == 0)
        better = every = followed = outs = claimed = thrown = 0
        for kind in range(KINDS):
            left = _left(public, root.counts, node.counts, kind)
            better, every = better + left * (node.useful >> kind & 1), every + left
            thrown |= 1 << kind if node.counts[kind] < root.counts[kind] else 0
        for at in range(node.first, node.last):
            drawn = edges[at] & 63
            if at == node.first or drawn != edges[at - 1] & 63:
                followed += _left(public, root.counts, node.counts, drawn) * (
                    node.useful >> drawn & 1
                )
        gain = claimed_gain = 0.0
        if ready:
            outs, gain = _outs(rules, public, root, own, node, how | SELF_DRAW, desk)
            barred = rules.play_furiten and node.useful & (public.discarded[root.seat] | thrown)
            if claims and not barred:
                claimed, claimed_gain = _outs(rules, public, root, own, node, how, desk)
        on_discard = 1 - power(1 - claimed / unseen, claims) if claimed else 0.0
        at_draw = ready, 0.0, ready * if_ready, (1 - ready) * if_not
        for column in range(4):
            values[number, draws, column] = at_draw[column]
        for turn in range(draws - 1, node.depth - 1, -1):
            # The draws so far were not useful, so the useful tiles lie among fewer and fewer.
            wall = max(unseen - turn, better, 1)
            each = better / wall / max(followed, 1), (1 - better / wall) / max(every - better, 1)
            total = stay = best = _at(values, number, turn + 1)
            for at in range(node.first, node.last):
                drawn, value = edges[at] & 63, _at(values, edges[at] >> 6, turn + 1)
                best = value if _merit(value, to_win) > _merit(best, to_win) else best
                if at + 1 == node.last or drawn != edges[at + 1] & 63:
                    share = each[0] if node.useful >> drawn & 1 else each[1]
                    share *= _left(public, root.counts, node.counts, drawn)
                    total, best = _toward(total, share, best, stay), stay
            wins, safe = outs / wall, 1 - risks[turn]
            alive = (1 - on_discard) * (1 - ends[turn])
            win = wins + safe * (total[WIN] - wins * stay[WIN])
            gained = wins * gain + safe * (total[GAIN] - wins * stay[GAIN])
            lost = (1 - wins) * losses[turn] + safe * (total[LOSS] - wins * stay[LOSS])
            value = (
                ready if ready else alive * safe * total[READY],
                on_discard + alive * win,
                on_discard * claimed_gain + alive * gained,
                (1 - on_discard) * tolls[turn] + alive * lost,
            )
            if not to_win and value[LOSS] - value[GAIN] > folds[turn]:
                value = ready, 0.0, 0.0, folds[turn]
            for column in range(4):
                values[number, turn, column] = value[column]


def solve(
    rules: Any,
    public: Any,
    own: Any,
    options: int,
    outlook: Outlook,
    *,
    exchanges: int,
    how: int,
    to_win: bool,
    narrow: int = FAR,
) -> Any:
    """[discard, column] for each kind in the mask `options`; None if the graph is too large.

    The other rows are NaN. `how` holds the circumstances of a win, such as riichi.
    """
    desk, draws, roots = np.zeros(1, DESK)[0], len(outlook.ends), np.full(KINDS + 1, NONE, np.int64)
    room, size = 1 << 11, NONE
    while size == NONE:
        if (room := room * 8) > MAX_NODES:
            return None
        nodes, edges = np.empty(room, NODE), np.empty(8 * room, np.int32)
        graph = nodes, np.zeros(2 * room, np.int32), edges, roots
        size = _grow(rules, tables(), public, own, options, exchanges, draws, narrow, *graph, desk)
    values = np.zeros((size, draws + 1, 4))
    spare, outlook_ = np.array([own])[0], tuple(outlook)
    _sweep(rules, public, own, spare, how, int(to_win), outlook_, nodes, edges, values, desk)
    return np.where(roots[:, None] == NONE, np.nan, values[roots, 0])
