"""The kernel that plays hands against itself and works out how the networks should change.

It is an actor-critic: a move becomes likelier when the hand then went better than the critic
expected. All its arithmetic is in plain loops, so a seed gives the same weights on any workers.
"""

import numpy as np

from mjlab.game.engine import OVER, advance
from mjlab.game.events import Engine, view_of
from mjlab.game.log import Standing
from mjlab.game.settle import hand_gain
from mjlab.game.state import Table
from mjlab.game.view import View
from mjlab.game.walls import new_hand
from mjlab.hands.readings import NONE
from mjlab.players import balanced, fast
from mjlab.players.networks import learned
from mjlab.players.networks.candidates import list_candidates, unit_of
from mjlab.players.networks.features import MAX_MOVES, Candidates
from mjlab.players.networks.network import CRITIC, FINE, POLICY, SHAPE, backprop
from mjlab.players.obvious import obvious_move
from mjlab.players.registry import player
from mjlab.rules.rulesets import RuleSet
from mjlab.runs.arithmetic import exp, log
from mjlab.runs.chunks import Counts
from mjlab.runs.jit import inlined, routine
from mjlab.runs.layout import Floats, Record, Rows, field
from mjlab.runs.streams import Stream, streams, uniform

MAX_DECISIONS = 400  # in a hand
LAMBDA = 0.7  # of advantage estimation: how much a move answers for what comes later
ENTROPY_BONUS = 0.002  # in typical wins, so that it keeps trying other moves
MOST_ERROR = 8.0  # that one step of the critic counts, so that a limit hand cannot wreck a batch
PRACTICE = 2  # streams of this number deal no wall that `play` does

NOBODY, FAST, BALANCED = range(3)  # whose moves are imitated
TEACHERS = {"fast": FAST, "balanced": BALANCED}


class Experience(Record):
    seat: int
    candidates: Candidates
    chances: Floats = field(np.float64, MAX_MOVES)  # of each, under the policy
    chosen: int


class Learner(Record):
    imitated: int
    start: Table
    walls: Stream = field(np.uint64, 4)
    learned: learned.Memory
    fast: fast.Memory
    decisions: Rows[Experience] = field(Experience, MAX_DECISIONS)
    gradients: Floats = field(np.float32, *SHAPE)


@inlined
def _decide(view: View, learner: Learner, decision: Experience) -> int:
    """Fill in the decision, and return its move: the teacher's, or one sampled from the policy."""
    memory, candidates, chances = learner.learned, decision.candidates, decision.chances
    list_candidates(view, memory.balanced, candidates)
    learned.apply_policy(memory, candidates)
    total, height = 0.0, uniform(view.scratch.stream)
    for row in range(candidates.size):
        chances[row] = exp(memory.logits[row])
        total += chances[row]
    decision.seat = view.own.seat
    for row in range(candidates.size):
        chances[row] /= total
        if height > 0:
            decision.chosen = row
        height -= chances[row]
    if learner.imitated != NOBODY:
        if learner.imitated == FAST:
            taught = fast.move(view, learner.fast)
        else:
            taught = balanced.move(view, memory.balanced)
        for row in range(candidates.size):
            if candidates.each[row].move == taught:
                decision.chosen = row
    return candidates.each[decision.chosen].move


@inlined
def _learn(learner: Learner, decisions: int, seat: int, gain: float) -> None:
    """Add to the gradients, going back over one seat's decisions from its gain to its first move.

    advantage(t) = (V(t + 1) − V(t)) + λ advantage(t + 1), where V is the critic's value.
    The critic moves along advantage × ∇V, and the policy along advantage × ∇log π(chosen move),
    with a bonus for entropy. When imitating, the policy's advantage is 1.
    """
    memory, gradients = learner.learned, learner.gradients
    weights, activations = memory.weights, memory.activations
    later, advantage = gain, 0.0
    for number in range(decisions - 1, -1, -1):
        decision = learner.decisions[number]
        if decision.seat != seat:
            continue
        candidates, chances = decision.candidates, decision.chances
        value = learned.apply_critic(memory, candidates)
        advantage = min(max(later - value, -MOST_ERROR), MOST_ERROR) + LAMBDA * advantage
        later, features = value, candidates.each[candidates.best].features
        backprop(weights[CRITIC], features, advantage, activations, gradients[CRITIC])
        entropy = 0.0
        for row in range(candidates.size):
            entropy -= chances[row] * log(chances[row] + 1e-12)
        for row in range(candidates.size):
            chance, chosen = chances[row], row == decision.chosen
            if chance > 1e-3 or chosen:
                scale = (chosen - chance) * (advantage if learner.imitated == NOBODY else 1.0)
                scale -= ENTROPY_BONUS * chance * (log(chance + 1e-12) + entropy)
                features = candidates.each[row].features
                backprop(weights[POLICY], features, scale, activations, gradients[POLICY])


@routine
def _practise(engine: Engine, learner: Learner, first: int, hands: int) -> None:
    """Play these hands, and add up the learner's `gradients`."""
    table, unit = engine.table, unit_of(engine.rules, learner.learned.balanced.plan)
    for hand in range(first, first + hands):
        new_hand(engine, learner.start, learner.walls, hand)
        advance(engine, NONE)
        decisions = 0
        while table.phase != OVER:
            view = view_of(engine, table.asked)
            move = obvious_move(view, True, True)
            if move == NONE:
                move = _decide(view, learner, learner.decisions[decisions])
                decisions = min(decisions + 1, MAX_DECISIONS - 1)
            advance(engine, move)
        for seat in range(4):
            _learn(learner, decisions, seat, hand_gain(table, seat) / unit)


def gradients_of(
    seed: int, number: int, hands: int, rules: RuleSet, first: int, imitated: int, weights: Floats
) -> Counts:
    """One chunk of a batch that starts at hand `first`, in whole parts of `FINE`."""
    learner = Learner()
    Standing.first(rules).lay_on(learner["start"], rules)
    learner["imitated"], learner["walls"] = imitated, streams(seed, PRACTICE, 2)[:, 0]
    learner["learned"]["balanced"] = balanced.prepare(rules, player("balanced"), seed)
    learner["learned"]["weights"] = weights
    learner["fast"] = fast.prepare(rules, player("fast"), seed)
    _practise(Engine.new(rules.record), learner, first + number * hands, hands)
    return np.rint(learner["gradients"] * FINE).astype(np.int64)
