"""The kernel that plays hands against itself and works out how the networks should change.

It is an actor-critic: a move becomes likelier when the hand then went better than the critic
expected. All its arithmetic is in plain loops, so a seed gives the same weights on any workers.
"""

from typing import Any

import numpy as np

from mjlab.hands.readings import NONE
from mjlab.runs.arithmetic import exp, log
from mjlab.runs.jit import inlined, routine
from mjlab.runs.streams import below, branch
from mjlab.table.choosing import choose, obvious
from mjlab.table.engine import DEALING, OVER, advance
from mjlab.table.network import CRITIC, HIDDEN, INPUTS, POLICY, appraise, rank, respond
from mjlab.table.session import START, STATE
from mjlab.table.slate import MAX_MOVES, SLATE, lay_out, unit_of
from mjlab.table.walls import shuffle

MAX_STEPS = 400  # decisions in a hand
FORESIGHT = 0.7  # the λ of advantage estimation: how much a move answers for what comes later
VARIETY = 0.002  # a bonus for entropy, in typical wins, so that it keeps trying other moves
SHOCK = 8.0  # the most that one surprise counts, so that a limit hand cannot wreck a step

STEP = np.dtype(
    [("slate", SLATE), ("seat", np.int64), ("row", np.int64), ("odds", np.float64, MAX_MOVES)],
    align=True,
)


@routine
def nudge(weights: Any, features: Any, push: float, hidden: Any, slopes: Any) -> None:
    """Add `push` times the gradient of one network's output."""
    respond(weights, features, hidden)
    force = np.float32(push)
    for unit in range(HIDDEN):
        slopes[INPUTS, unit] += force * hidden[unit]
        hidden[unit] = force * weights[INPUTS, unit] if unit == 0 or hidden[unit] > 0 else 0
    for number in range(INPUTS):
        given = features[number]
        if given:
            for unit in range(HIDDEN):
                slopes[number, unit] += given * hidden[unit]


@inlined
def _sample(step: Any, logits: Any, state: Any) -> int:
    total, size, choice = 0.0, step.slate.size, 0
    for row in range(size):
        step.odds[row] = exp(logits[row])
        total += step.odds[row]
    height = (below(state, 1 << 20) + 0.5) / (1 << 20)
    for row in range(size):
        step.odds[row] /= total
        choice, height = row if height > 0 else choice, height - step.odds[row]
    return choice


@inlined
def _learn(
    steps: Any, seat: int, gain: float, copying: bool, weights: Any, thoughts: Any, slopes: Any
) -> None:
    """Go back over one seat's decisions, from its gain to its first move."""
    later, advantage, hidden = gain, 0.0, thoughts.hidden
    for number in range(len(steps) - 1, -1, -1):
        step = steps[number]
        if step.seat != seat:
            continue
        slate, entropy = step.slate, 0.0
        value = appraise(weights, slate, thoughts)
        later, advantage = value, min(max(later - value, -SHOCK), SHOCK) + FORESIGHT * advantage
        nudge(weights[CRITIC], slate.features[slate.best], advantage, hidden, slopes[CRITIC])
        for row in range(slate.size):
            entropy -= step.odds[row] * log(step.odds[row] + 1e-12)
        for row in range(slate.size):
            odds = step.odds[row]
            if odds > 1e-3 or row == step.row:
                push = ((row == step.row) - odds) * (1.0 if copying else advantage)
                push -= VARIETY * odds * (log(odds + 1e-12) + entropy)
                nudge(weights[POLICY], slate.features[row], push, hidden, slopes[POLICY])


@routine
def practise(
    rules: Any, tables: Any, plan: Any, session: Any, words: Any, first: int, hands: int,
    copying: bool, weights: Any, thoughts: Any, steps: Any, slopes: Any,
) -> None:  # fmt: skip
    """Add up the gradients of these hands. When `copying`, the session's player makes the moves."""
    table, player, desk, mind = session.table, session.players[0], session.desk, session.mind
    public = table.public
    for hand in range(first, first + hands):
        for word in range(STATE):
            words[word] = words[START + word]
        branch(session.streams[0], hand, session.state)
        shuffle(rules, table, session.state)
        table.phase, taken = DEALING, 0
        advance(rules, tables, table, NONE)
        while table.phase != OVER:
            own = table.own[table.asked]
            move = obvious(rules, tables, player, plan, public, own, desk, mind)
            if move == NONE:
                step, taken = steps[taken], taken + (taken < MAX_STEPS - 1)
                lay_out(rules, tables, player, plan, public, own, desk, mind, step.slate)
                rank(weights, step.slate, thoughts)
                step.seat, step.row = table.asked, _sample(step, thoughts.logits, session.state)
                if copying:
                    move = choose(rules, tables, player, plan, public, own, desk, mind)
                    for row in range(step.slate.size):
                        step.row = row if step.slate.moves[row] == move else step.row
                move = step.slate.moves[step.row]
            advance(rules, tables, table, move)
        for seat in range(4):
            gain = public.scores[seat] - session.start.public.scores[seat] + public.deposits / 4
            _learn(
                steps[:taken], seat, gain / unit_of(rules, plan), copying, weights, thoughts, slopes
            )
