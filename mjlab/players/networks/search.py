"""`search` is Monte Carlo tree search over what one seat can see.

Each simulation determinises the position by the danger model and plays on, the opponents as `fast`.
A node is one of the seat's own later decisions, known by the moves and tiles that led there. A
simulation goes down the tree by upper confidence bounds, adds one node, and takes the critic's
value of it, or the hand's result if it ends first. All first moves meet the same hidden tiles.
"""

import numpy as np

from mjlab.decisions.danger.hidden_hands import HiddenHand, determinise_by_belief, read_opponent
from mjlab.game.engine import OVER, advance, set_position
from mjlab.game.events import Engine, Log, view_of
from mjlab.game.settle import hand_gain
from mjlab.game.state import Table
from mjlab.game.view import Scratch, View
from mjlab.hands.readings import NONE
from mjlab.hands.tiles import KINDS
from mjlab.players import fast
from mjlab.players.networks import learned
from mjlab.players.networks.candidates import list_candidates, unit_of
from mjlab.players.obvious import obvious_move
from mjlab.players.player import Player
from mjlab.rules.rulesets import RuleSet
from mjlab.runs.arithmetic import log
from mjlab.runs.jit import inlined, routine
from mjlab.runs.layout import Floats, Ints, Record, Rows, copy_record, field
from mjlab.runs.streams import Stream, branch, streams

WIDTH = 4  # moves tried at each node,
UNLIKELY = -6.0  # unless the policy's logit is this far below the best
LOGIT = 0.02  # what one logit is taken to be worth, in typical wins
CURIOSITY = 0.05  # the weight of the confidence bound
INNER_TRUST = 8.0  # how many simulations the policy counts for, below the root
MAX_WORLDS = 4096
ROOT = 0
_PRIME = 1_000_003  # for hashing


class TreeNode(Record):
    key: int  # 0 if the place is free
    parent: int
    size: int  # how many moves it has
    tried: int  # the one that the present simulation took
    moves: Ints = field(np.int64, WIDTH)
    priors: Floats = field(np.float64, WIDTH)
    visits: Ints = field(np.int64, WIDTH)
    sums: Floats = field(np.float64, WIDTH)  # of their results


class Memory(Record):
    worlds: int  # determinisations for each decision
    trust: float
    streams: Stream = field(np.uint64, 4)  # the parent of one for each position
    learned: learned.Memory
    fast: fast.Memory
    opponents: Rows[HiddenHand] = field(HiddenHand, 4)
    determinised: Table
    table: Table  # on which a simulation is played
    log: Log
    scratch: Scratch
    tree: Rows[TreeNode] = field(
        TreeNode, 2 * WIDTH * MAX_WORLDS + 2
    )  # a hash table, after the root


def prepare(rules: RuleSet, player: Player, seed: int) -> Memory:
    memory = Memory()
    memory["worlds"], memory["trust"] = player.worlds, player.trust
    memory["streams"] = streams(seed, 1, 2)[:, 0]
    memory["learned"] = learned.prepare(rules, player, seed)
    memory["fast"] = fast.prepare(rules, player, seed)
    return memory


@routine
def _expand(node: TreeNode, memory: learned.Memory, floor: float) -> float:
    """Give a node the best of the memory's candidates, and return the critic's value of it."""
    candidates, logits = memory.candidates, memory.logits
    value, node.size = learned.apply_critic(memory, candidates), 0
    learned.apply_policy(memory, candidates)
    for place in range(WIDTH):
        best = 0
        for row in range(candidates.size):
            best = row if logits[row] > logits[best] else best
        if logits[best] > floor:
            node.moves[place] = candidates.each[best].move
            node.priors[place] = value + LOGIT * logits[best]
            node.visits[place], node.sums[place], node.size = 0, 0.0, place + 1
            logits[best] = -np.inf
    return value


@routine
def _select(node: TreeNode, trust: float, curiosity: float) -> int:
    """The move with the highest bound. Its prior counts as `trust` simulations:

    bound = (sum + trust × prior) ÷ n + curiosity × √(log(1 + all visits) ÷ n), n = visits + trust
    """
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


@routine
def _key(view: View, path: int) -> int:
    """A hash of the way here, the tiles and the legal moves. The rivers are averaged over."""
    public, own, legal = view.public, view.own, view.own.legal
    for kind in range(KINDS):
        path = path * _PRIME + own.counts[kind]
    for n in range(3):  # a suit, and an opponent
        path = path * _PRIME + own.reds[n] + 2 * (public.riichi[(own.seat + 1 + n) % 4] > 0)
    for option in (legal.discards, legal.declarations, legal.chows, legal.pung, public.offer):
        path = (path ^ (path >> 31)) * _PRIME + option
    return (path & ((1 << 62) - 1)) | 1  # above 0


@inlined
def _room(memory: Memory) -> int:
    """The places of the tree that are in use: over twice the nodes, and not the root's."""
    return 2 * WIDTH * memory.worlds + 1


@inlined
def _find(memory: Memory, key: int) -> int:
    """The place of the node with this key, or else a free one."""
    place = key % _room(memory) + 1
    while memory.tree[place].key and memory.tree[place].key != key:
        place = place % _room(memory) + 1
    return place


@routine
def _simulate(engine: Engine, seat: int, memory: Memory) -> None:
    """Play on from the root's `tried` move, and add the result to each node on the way."""
    table, tree, at, value = engine.table, memory.tree, ROOT, 0.0
    choice = tree[ROOT].moves[tree[ROOT].tried]
    while True:
        advance(engine, choice)
        if table.phase == OVER:
            value = hand_gain(table, seat) / unit_of(engine.rules, memory.learned.balanced.plan)
            break
        view = view_of(engine, table.asked)
        if table.asked != seat:
            choice = fast.move(view, memory.fast)
            continue
        choice = obvious_move(view, True, True)
        if choice != NONE:
            continue
        key = _key(view, WIDTH * at + tree[at].tried)
        place = _find(memory, key)
        node = tree[place]
        if not node.key:
            node.key, node.parent = key, at
            list_candidates(view, memory.learned.balanced, memory.learned.candidates)
            value = _expand(node, memory.learned, UNLIKELY)
            break
        at, node.tried = place, _select(node, INNER_TRUST, CURIOSITY)
        choice = node.moves[node.tried]
    while at != NONE:
        node = tree[at]
        node.visits[node.tried] += 1
        node.sums[node.tried] += value
        at = node.parent


@routine
def move(view: View, memory: Memory) -> int:
    seat, root, choice = view.own.seat, memory.tree[ROOT], learned.move(view, memory.learned)
    if not memory.learned.candidates.size:
        return choice
    _expand(root, memory.learned, UNLIKELY if memory.trust else -np.inf)
    if root.size == 1:
        return root.moves[0]
    for place in range(_room(memory) + 1):
        memory.tree[place].key, memory.tree[place].parent = 0, NONE
    for other in range(4):
        if other != seat:
            read_opponent(view, memory.learned.balanced.model, other, memory.opponents[other])
    engine = Engine(view.rules, view.tables, memory.table, memory.log, memory.scratch)
    branch(memory.streams, _key(view, view.public.left), engine.scratch.stream)
    for _ in range(memory.worlds):
        set_position(engine, view.public, view.own)
        determinise_by_belief(engine, seat, memory.opponents)
        copy_record(memory.determinised, engine.table)
        for first in range(root.size):
            root.tried = first
            copy_record(engine.table, memory.determinised)
            _simulate(engine, seat, memory)
    return root.moves[_select(root, memory.trust, 0.0)]
