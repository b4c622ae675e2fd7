"""Monte Carlo tree search over what one seat can see.

Each simulation deals a world from the danger model and plays on in it, the opponents as `fast`.
A node is one of the seat's own later decisions, known by the moves and tiles that led there. A
simulation goes down the tree by upper confidence bounds, adds one node, and takes the critic's
value of it, or the hand's result if it ends first. Every first move meets the same worlds.
"""

from typing import Any

import numpy as np

from mjlab.hands.readings import NONE
from mjlab.hands.tiles import KINDS
from mjlab.runs.arithmetic import log
from mjlab.runs.jit import inlined, routine
from mjlab.runs.streams import branch
from mjlab.table.choosing import choose, obvious
from mjlab.table.engine import OVER, advance
from mjlab.table.network import appraise, rank
from mjlab.table.session import START, STATE
from mjlab.table.slate import lay_out, unit_of
from mjlab.table.worlds import conjure, suppose

WIDTH = 4  # moves tried at each node, unless the policy all but rules them out
UNLIKELY = -6.0  # a logit
LOGIT = 0.02  # what one is taken to be worth, in typical wins
CURIOSITY, INNER_TRUST = 0.05, 8.0

NODE = np.dtype(
    [
        *((name, np.int64) for name in ("key", "size", "parent", "tried")),
        *((name, np.int64, WIDTH) for name in ("moves", "visits")),
        *((name, np.float64, WIDTH) for name in ("priors", "sums")),
    ],
    align=True,
)


@routine
def grow(node: Any, weights: Any, slate: Any, thoughts: Any, floor: float) -> float:
    """Give a node the policy's best moves, and return the critic's value of it."""
    value, logits, node.size = appraise(weights, slate, thoughts), thoughts.logits, 0
    rank(weights, slate, thoughts)
    for place in range(WIDTH):
        best = 0
        for row in range(slate.size):
            best = row if logits[row] > logits[best] else best
        if logits[best] > floor:
            node.moves[place], node.priors[place] = slate.moves[best], value + LOGIT * logits[best]
            node.visits[place], node.sums[place], node.size = 0, 0.0, place + 1
            logits[best] = -np.inf
    return value


@inlined
def _pick(node: Any, trust: float, curiosity: float) -> int:
    """The best move, when its prior counts as `trust` simulations."""
    visits, best, choice = 1, -np.inf, 0
    for place in range(node.size):
        visits += node.visits[place]
    for place in range(node.size):
        weight = node.visits[place] + trust
        bound = (node.sums[place] + trust * node.priors[place]) / weight
        bound += curiosity * np.sqrt(log(visits) / weight)
        if bound > best:
            best, choice = bound, place
    return choice


@inlined
def _key(public: Any, own: Any, path: int) -> int:
    """A hash of the way here, the tiles and the options. The rivers are averaged over."""
    for kind in range(KINDS):
        path = path * 1000003 + own.counts[kind]
    for suit in range(3):
        path = path * 1000003 + own.reds[suit] + 2 * (public.riichi[(own.seat + 1 + suit) % 4] > 0)
    for option in (own.discards, own.declarations, own.chows, own.pung, public.offer):
        path = (path ^ path >> 31) * 1000003 + option
    return path & (1 << 62) - 1 | 1


@routine
def _simulate(
    rules: Any, tables: Any, plan: Any, session: Any, slate: Any, weights: Any, thoughts: Any,
    tree: Any,
) -> None:  # fmt: skip
    table, seat, player = session.table, session.viewer, session.players[0]
    public, desk, mind, at, value = table.public, session.desk, session.mind, 0, 0.0
    move = tree[0].moves[tree[0].tried]
    while True:
        advance(rules, tables, table, move)
        own = table.own[table.asked]
        if table.phase == OVER:
            gain = public.scores[seat] - session.start.public.scores[seat] + public.deposits / 4
            value = gain / unit_of(rules, plan)
            break
        if table.asked != seat:
            move = choose(rules, tables, player, plan, public, own, desk, mind)
            continue
        move = obvious(rules, tables, player, plan, public, own, desk, mind)
        if move != NONE:
            continue
        key = _key(public, own, WIDTH * at + tree[at].tried)
        place = key % (len(tree) - 1) + 1
        while tree[place].key and tree[place].key != key:
            place = place % (len(tree) - 1) + 1
        node = tree[place]
        if not node.key:
            node.key, node.parent = key, at
            lay_out(rules, tables, player, plan, public, own, desk, mind, slate)
            value = grow(node, weights, slate, thoughts, UNLIKELY)
            break
        at, node.tried = place, _pick(node, INNER_TRUST, CURIOSITY)
        move = node.moves[node.tried]
    while at != NONE:
        node = tree[at]
        node.visits[node.tried] += 1
        node.sums[node.tried] += value
        at = node.parent


@routine
def search(
    rules: Any, tables: Any, plan: Any, session: Any, words: Any, saved: Any, slate: Any,
    weights: Any, thoughts: Any, guesses: Any, tree: Any, worlds: int, trust: float,
) -> int:  # fmt: skip
    """The move for the viewer of the session's starting table, whose slate is laid out.

    The tree needs more than `WIDTH * worlds` nodes besides its root.
    """
    table, start, seat, root = session.table, session.start, session.viewer, tree[0]
    own, model = start.own[seat], session.players[0].model
    grow(root, weights, slate, thoughts, UNLIKELY if trust else -np.inf)
    if root.size == 1:
        return root.moves[0]
    for place in range(len(tree)):
        tree[place].key, tree[place].parent = 0, NONE
    for other in range(4):
        if other != seat:
            suppose(model, rules.play_furiten, start.public, own, other, guesses[other])
    branch(session.streams[0], _key(start.public, own, start.public.left), session.state)
    for _ in range(worlds):
        for word in range(STATE):
            words[word] = words[START + word]
        conjure(rules, tables, table, seat, guesses, session.state)
        for word in range(STATE):
            saved[word] = words[word]
        for first in range(root.size):
            root.tried = first
            for word in range(STATE):
                words[word] = saved[word]
            _simulate(rules, tables, plan, session, slate, weights, thoughts, tree)
    return root.moves[_pick(root, trust, 0.0)]
