"""List a seat's candidate moves, and work out the features that rest on `balanced`'s estimates."""

import numpy as np

from mjlab.decisions.advice.graph import KEPT
from mjlab.decisions.aims.plans import Plan, typical_win
from mjlab.game import moves as m
from mjlab.game.masks import copies, unseen_of
from mjlab.game.state import plainest
from mjlab.game.view import View, measure, measure_discards
from mjlab.hands.readings import HONORS, NONE
from mjlab.hands.tiles import KINDS
from mjlab.players.balanced import Memory, best_discard, read_danger, weigh, would_declare
from mjlab.players.networks.features import (
    Candidates,
    Comparison,
    HandFeatures,
    MoveFeatures,
    TableFeatures,
    TileFeatures,
)
from mjlab.players.networks.tile_features import add_tile_features
from mjlab.players.obvious import JOINS, discard_of
from mjlab.rules.record import RuleRecord
from mjlab.runs.arithmetic import log
from mjlab.runs.bits import pop_lowest
from mjlab.runs.jit import inlined, routine

_COMPARED = len(Comparison._fields)
_AGAINST_HABIT = 0.2  # the share of its value that a move loses by differing on riichi
_SAFE = 0.2  # a tile is safe if it costs less than this share of the usual


@routine
def unit_of(rules: RuleRecord, plan: Plan) -> float:
    """What gains are measured in."""
    return max(typical_win(rules, plan), 1.0)


@routine
def _add(view: View, memory: Memory, move: int, gone: int, useful: int, listed: Candidates) -> None:
    """After `weigh`: add a move that ends by discarding this kind, or with `KEPT` nothing."""
    public, own, seat, valuation = view.public, view.own, view.own.seat, memory.valuation
    unit, action = unit_of(view.rules, memory.plan), move & m.ACTION
    call = action == m.CALL_CHOW or action == m.CALL_PUNG
    declares = action == m.DECLARE
    against_habit = own.legal.discards != 0 and would_declare(view, memory, gone) != declares

    one = listed.each[listed.size]
    listed.size += 1
    one.move, one.shanten = move, valuation.shantens[gone]
    one.value, one.cost = valuation.values[gone] / unit, 0.0
    one.merit = memory.merits[gone] / unit - (_AGAINST_HABIT * one.value if against_habit else 0.0)
    one.useful = copies(useful, unseen_of(public, own))

    joins, dora, near_dora, held, seen, scoring = NONE, 0, 0, 0, 0, False
    if gone != KEPT:
        one.cost = memory.costs[gone] / unit
        joins, held, seen = JOINS[gone], int(own.counts[gone]), int(public.seen[gone])
        dora = public.dora[gone] + (plainest(own, gone) != gone)
        if gone < HONORS:
            near_dora = public.dora[gone - (gone % 9 > 0)] + public.dora[gone + (gone % 9 < 8)]
        else:
            scoring = memory.plan.pungs[seat, public.round, gone] > 0
    safe = declared = claims = 0
    for kind in range(KINDS):
        is_safe = memory.costs[kind] < _SAFE * memory.usual_cost
        safe += is_safe * (int(np.int64(own.counts[kind])) - (kind == gone))
    for other in range(4):
        declared += public.riichi[other] > 0
        claims += public.claims[other] if other != seat else 0

    hand = HandFeatures(
        value=log(1 + 2 * one.value),
        chance=2 * valuation.chances[gone],
        ready=np.float64(one.shanten == 0),
        one_away=np.float64(one.shanten == 1),
        shanten=one.shanten / 3,
        useful=np.sqrt(one.useful) / 4,
        safe_tiles=min(safe, 5) / 4,
        dora_held=(valuation.dora - dora) / 3,
    )
    tile = TileFeatures(
        danger=log(1 + 10 * one.cost),
        honor=np.float64(joins == 0),
        terminal=np.float64(joins == 1),
        two=np.float64(joins == 2),
        dora=np.float64(dora),
        near_dora=np.float64(near_dora > 0),
        pair=np.float64(held > 1),
        seen=seen / 2,
        scoring_honor=np.float64(scoring),
    )
    sort = MoveFeatures(
        riichi=np.float64(declares),
        against_habit=np.float64(against_habit),
        call=np.float64(call),
        pung=np.float64(action == m.CALL_PUNG),
        open=np.float64(public.claims[seat] > 0),
        first_call=np.float64(call and public.claims[seat] == 1),
        on_offer=np.float64(own.legal.discards == 0),
    )
    table = TableFeatures(
        threat=log(1 + 10 * memory.usual_cost / unit),
        left=public.left / 70,
        late=max(1 - public.left / 20, 0.0),
        dealer=np.float64(seat == 0),
        riichi_against=np.float64(declared),
        claims_against=claims / 4,
        one=1.0,
    )
    features = hand[:] + tile[:] + sort[:] + table[:]  # numba adds only plain tuples
    for number in range(len(features)):
        one.features[_COMPARED + number] = features[number]
    nearer = call and one.shanten < listed.each[0].shanten  # the first candidate is to pass
    add_tile_features(view, move, gone, useful, nearer, one.features)


@inlined
def _compare(listed: Candidates) -> None:
    """Fill in the features that set each move against the others."""
    each, listed.best = listed.each, 0
    value, cost, shanten, useful = 1e-9, np.inf, each[0].shanten, 0
    for row in range(listed.size):
        listed.best = row if each[row].merit > each[listed.best].merit else listed.best
        value, cost = max(value, each[row].value), min(cost, each[row].cost)
        shanten = min(shanten, each[row].shanten)
    for row in range(listed.size):
        if each[row].shanten == shanten:
            useful = max(useful, each[row].useful)
    for row in range(listed.size):
        one = each[row]
        features = Comparison(
            behind_on_merit=log(1 + 100 * (each[listed.best].merit - one.merit)) / 2,
            behind_on_value=log(1 + 20 * (1 - one.value / value)) / 2,
            extra_danger=log(1 + 50 * (one.cost - cost)) / 2,
            extra_shanten=np.float64(min(one.shanten - shanten, 2)),
            narrower=np.sqrt(1 - (one.useful + 1) / (useful + 1))
            if one.shanten == shanten
            else 1.0,
        )
        for number in range(_COMPARED):
            one.features[number] = features[number]


@routine
def list_candidates(view: View, memory: Memory, listed: Candidates) -> None:
    """List the discards; or else passing, and each claim with the discard that would follow it."""
    own, legal, useful = view.own, view.own.legal, view.scratch.useful
    listed.size, discards = 0, legal.discards
    read_danger(view, memory)
    if discards:
        weigh(view, memory, discards)
        measure_discards(view, own.counts)
        while discards:
            gone, discards = pop_lowest(discards)
            for declare in range(1 + ((legal.declarations >> gone) & 1)):
                _add(view, memory, discard_of(own, gone, declare), gone, useful[gone], listed)
    else:
        weigh(view, memory, 1 << KEPT)
        _add(view, memory, m.PASS, KEPT, measure(view)[1], listed)
        claims = m.claims_of(legal)
        while claims:
            claim, claims = m.pop_claim(claims)
            discards = m.try_claim(view, claim)
            weigh(view, memory, discards)
            measure_discards(view, own.counts)
            gone = best_discard(memory, discards)[0]
            _add(view, memory, claim, gone, useful[gone], listed)
            m.undo_claim(view, claim)
    _compare(listed)
