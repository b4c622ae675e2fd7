"""`learned` makes the move that its policy network scores highest."""

import numpy as np

from mjlab.decisions.danger.models import fitted, nearest
from mjlab.game.view import View
from mjlab.hands.readings import NONE
from mjlab.players import balanced
from mjlab.players.networks.candidates import list_candidates
from mjlab.players.networks.features import MAX_MOVES, Candidates
from mjlab.players.networks.network import CRITIC, HIDDEN, POLICY, SHAPE, Network, forward, shipped
from mjlab.players.obvious import obvious_move
from mjlab.players.player import Player
from mjlab.rules.rulesets import RuleSet
from mjlab.runs.jit import inlined, routine
from mjlab.runs.layout import Floats, Record, field


class Memory(Record):
    balanced: balanced.Memory  # whose estimates the features are made of
    weights: Floats = field(np.float32, *SHAPE)
    candidates: Candidates  # none, after a move that was obvious
    logits: Floats = field(np.float64, MAX_MOVES)
    activations: Floats = field(np.float32, HIDDEN)


def network_of(player: Player, rules: RuleSet) -> Network:
    return player.network or shipped(nearest(rules, fitted()))


def prepare(rules: RuleSet, player: Player, seed: int) -> Memory:
    memory = Memory()
    memory["balanced"] = balanced.prepare(rules, player, seed)
    memory["weights"] = network_of(player, rules).weights
    return memory


@routine
def apply_policy(memory: Memory, candidates: Candidates) -> int:
    """Fill in the memory's `logits`, the best at 0, and return the row of the best."""
    best, logits = 0, memory.logits
    for row in range(candidates.size):
        features = candidates.each[row].features
        logits[row] = forward(memory.weights[POLICY], features, memory.activations)
        best = row if logits[row] > logits[best] else best
    top = logits[best]
    for row in range(candidates.size):
        logits[row] -= top
    return best


@inlined
def apply_critic(memory: Memory, candidates: Candidates) -> float:
    """The seat's expected gain from the whole hand, in typical wins."""
    features = candidates.each[candidates.best].features
    return forward(memory.weights[CRITIC], features, memory.activations)


@routine
def move(view: View, memory: Memory) -> int:
    candidates, choice = memory.candidates, obvious_move(view, True, True)
    candidates.size = 0
    if choice != NONE:
        return choice
    list_candidates(view, memory.balanced, candidates)
    return candidates.each[apply_policy(memory, candidates)].move
