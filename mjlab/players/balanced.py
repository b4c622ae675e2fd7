"""`balanced` weighs what each move leaves its hand worth against the danger of dealing in."""

import numpy as np

from mjlab.decisions.aims.plans import Plan, plan_for, tune
from mjlab.decisions.aims.valuation import KEPT, Valuation, value_hand, wanted_gain
from mjlab.decisions.danger.belief import Belief, Model, price_danger
from mjlab.decisions.danger.models import model_for
from mjlab.game import moves as m
from mjlab.game.state import KIND_OF
from mjlab.game.view import View
from mjlab.hands.readings import NONE
from mjlab.hands.tiles import KINDS
from mjlab.players.obvious import JOINS, discard_of, obvious_move
from mjlab.players.player import Player
from mjlab.rules.features import SELF_DRAW
from mjlab.rules.rulesets import RuleSet
from mjlab.runs.bits import pop_lowest
from mjlab.runs.jit import inlined, routine
from mjlab.runs.layout import Floats, Record, field

FAINT = 0.3  # see `Shortlist`
_LONE_TILE = 0.002  # a discard loses this share for each of its ways to join others
_TIE_BREAK = 1e-9  # for each step of shanten: with nothing to play for, stay near to ready


class Memory(Record):
    haste: float
    patience: float
    caution: float
    plan: Plan
    model: Model
    # What `read_danger` and `weigh` leave
    valuation: Valuation
    belief: Belief
    costs: Floats = field(np.float64, KINDS)  # the expected cost of dealing in with each kind
    usual_cost: float  # and with a tile drawn at random
    merits: Floats = field(np.float64, KINDS + 1)  # of each discard, and of KEPT


def prepare(rules: RuleSet, player: Player, seed: int) -> Memory:
    memory = Memory()
    for habit in "haste", "patience", "caution":
        memory[habit] = getattr(player, habit)
    memory["plan"] = plan_for(rules, player.chased.name if player.chased else None)
    memory["valuation"]["shortlist"]["faint"] = FAINT
    if player.constants:
        tune(memory["plan"], player.constants)
    if player.caution:
        memory["model"] = model_for(rules)
    return memory


@inlined
def read_danger(view: View, memory: Memory) -> None:
    """Once for each move: a claim that is tried out shows no tile that was hidden from the seat."""
    if memory.caution:
        memory.usual_cost = price_danger(view, memory.model, memory.belief, memory.costs)


@routine
def weigh(view: View, memory: Memory, discards: int) -> None:
    """After `read_danger`: fill in the `merits` for a mask of discards, or for `KEPT` alone.

    With no caution a merit is the hand's value. Otherwise, for a discard that leaves shanten s,

        worth = value + what being ready at a draw is worth ÷ 4ˢ
        later = caution × usual cost × (1 + min(s, 2)), for the discards that must follow it
        merit = max(worth − later, a half-hearted share of the worth) − caution × its own cost
    """
    valuation, caution = memory.valuation, memory.plan.tuned.danger * memory.caution
    value_hand(view, memory.plan, memory.haste, discards, valuation)
    far_off = valuation.absorption.turns / 3
    at_draw = view.rules.play_draw_payment / (2 + 2 * far_off * far_off)
    while discards:
        kind, discards = pop_lowest(discards)
        merit, shanten = valuation.values[kind], valuation.shantens[kind]
        if caution:
            worth = merit + at_draw / (1 << (2 * min(shanten, 30)))
            later = caution * memory.usual_cost * (1 + min(shanten, 2))
            merit = max(worth - later, memory.plan.tuned.value_while_safe * worth)
            if kind != KEPT:
                merit -= caution * memory.costs[kind]
        memory.merits[kind] = merit


@routine
def best_discard(memory: Memory, discards: int) -> tuple[int, float]:
    """After `weigh`: the best of these kinds, and its merit."""
    best, choice = -np.inf, 0
    while discards:
        kind, discards = pop_lowest(discards)
        merit = memory.merits[kind] * (1 - _LONE_TILE * JOINS[kind])
        merit -= _TIE_BREAK * memory.valuation.shantens[kind]
        if merit > best:
            best, choice = merit, kind
    return choice, best


@inlined
def would_declare(view: View, memory: Memory, kind: int) -> int:
    """After `weigh`: 1 if it would declare riichi with this discard, or else 0."""
    return ((view.own.legal.declarations & memory.valuation.declarations) >> kind) & 1


@inlined
def _shows_chased(view: View, plan: Plan) -> bool:
    """Whether the win that is open to the seat has the pattern that it is chasing."""
    own, offer = view.own, view.public.offer
    if offer != NONE:
        return wanted_gain(view, plan, KIND_OF[offer], 0) != NONE
    own.counts[KIND_OF[own.drawn]] -= 1
    gain = wanted_gain(view, plan, KIND_OF[own.drawn], SELF_DRAW)
    own.counts[KIND_OF[own.drawn]] += 1
    return gain != NONE


@routine
def move(view: View, memory: Memory) -> int:
    own, legal, chasing = view.own, view.own.legal, memory.plan.chased != NONE
    wins = not (chasing and legal.win) or _shows_chased(view, memory.plan)
    choice = obvious_move(view, wins, not chasing)
    if choice != NONE:
        return choice
    read_danger(view, memory)
    if legal.discards:
        weigh(view, memory, legal.discards)
        kind = best_discard(memory, legal.discards)[0]
        return discard_of(own, kind, would_declare(view, memory, kind))
    weigh(view, memory, 1 << KEPT)
    best = memory.merits[KEPT] * (1.0 if view.public.claims[own.seat] else memory.patience)
    choice, claims = m.PASS, m.claims_of(legal)
    while claims:
        claim, claims = m.pop_claim(claims)
        discards = m.try_claim(view, claim)
        weigh(view, memory, discards)
        merit = best_discard(memory, discards)[1]
        m.undo_claim(view, claim)
        if merit > best:
            best, choice = merit, claim
    return choice
