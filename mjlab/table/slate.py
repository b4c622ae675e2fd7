"""A seat's moves, each described by the same numbers under every rule set."""

from typing import Any

import numpy as np

from mjlab.hands.kernels import discards, useful
from mjlab.hands.readings import CLAIMED, HONORS, NONE, PUNG
from mjlab.hands.tiles import KINDS
from mjlab.rules import view as v
from mjlab.rules.view import KIND_OF, copies, layers_of, sets_left, shapes_left, swaps, unseen_of
from mjlab.runs.arithmetic import log
from mjlab.runs.bits import lowest
from mjlab.runs.jit import inlined, routine
from mjlab.table.choosing import REACH, best_discard, defend, discard, pretend
from mjlab.table.steering import KEPT, gain_of, steer

# Stored networks depend on these: a change needs a new format version.
FEATURES = (
    # Against the seat's other moves
    *("behind_on_merit", "behind_on_value", "extra_danger", "extra_shanten", "narrower"),
    # The hand that the move leaves
    *("value", "chance", "ready", "one_away", "shanten", "useful", "safe_tiles", "dora_held"),
    # The tile that it discards
    *("danger", "honor", "terminal", "two", "dora", "near_dora", "pair", "seen", "scoring_honor"),
    # The kind of move
    *("riichi", "against_habit", "call", "pung", "open", "first_call", "on_offer"),
    # The table
    *("threat", "left", "late", "dealer", "riichi_against", "claims_against", "one"),
)
AGAINST = 5  # features
MAX_MOVES = 36  # seventeen kinds, with riichi and without

SLATE = np.dtype(
    [
        ("size", np.int64),
        ("best", np.int64),  # balanced's choice
        ("moves", np.int64, MAX_MOVES),
        ("facts", np.float64, (MAX_MOVES, AGAINST)),
        ("features", np.float32, (MAX_MOVES, len(FEATURES))),
        ("values", np.float64, KINDS + 1),  # before danger is charged
    ],
    align=True,
)
MERIT, VALUE, COST, SHANTEN, USEFUL = range(AGAINST)


@routine
def unit_of(rules: Any, plan: Any) -> float:
    """A typical win. Gains are measured in these, so that one network fits every rule set."""
    return max(gain_of(rules, plan, 1, plan.typical), 1.0)


@routine
def _appraise(
    rules: Any, tables: Any, player: Any, plan: Any, public: Any, own: Any, options: int,
    desk: Any, mind: Any, slate: Any,
) -> float:  # fmt: skip
    """Value the discards as `balanced` does, and leave their useful tiles on the desk."""
    steer(rules, tables, plan, player.haste, public, own, options, desk, mind)
    for kind in range(KINDS + 1):
        slate.values[kind] = mind.values[kind]
    sets, shapes = sets_left(rules, public, own.seat), shapes_left(rules)
    if options == 1 << KEPT:
        desk.masks[0] = useful(tables, own.counts, sets, shapes)[1]
    else:
        discards(tables, own.counts, sets, shapes, desk.shantens, desk.masks)
    return defend(rules, player, public, own, options, mind)


@routine
def _enter(
    rules: Any, plan: Any, public: Any, own: Any, move: int, kind: int, usual: float, desk: Any,
    mind: Any, slate: Any,
) -> None:  # fmt: skip
    """Add a move that ends by discarding this kind, or by discarding nothing."""
    seat, unit, what, row = own.seat, unit_of(rules, plan), move & ~v.TILE, slate.size
    gone, tile, away = kind != KEPT, kind % KEPT, mind.shantens[kind]
    call = what in (v.CALL_CHOW, v.CALL_PUNG)
    habit = (own.declarations & mind.declare) >> kind & 1
    unusual = own.discards != 0 and habit != (what == v.DECLARE)
    value, cost = slate.values[kind] / unit, gone * mind.costs[tile] / unit
    wide = copies(desk.masks[tile], unseen_of(public, own))
    facts = mind.values[kind] / unit - 0.2 * unusual * value, value, cost, away * 1.0, wide * 1.0
    for number in range(AGAINST):
        slate.facts[row, number] = facts[number]
    safe = declared = claims = 0
    for other in range(KINDS):
        safe += (np.int64(own.counts[other]) - (other == kind)) * (mind.costs[other] < 0.2 * usual)
    for other in range(4):
        declared += public.riichi[other] > 0
        claims += public.claims[other] * (other != seat)
    dora = gone * (public.dora[tile] + (v.plainest(own, tile) != tile))
    near = 0
    if gone and tile < HONORS:
        near = public.dora[tile - (tile % 9 > 0)] + public.dora[tile + (tile % 9 < 8)]
    reach = REACH[tile] if gone else NONE
    scoring = reach == 0 and plan.pungs[4 * seat + public.round, tile] > 0
    features = (
        log(1 + 2 * value), 2 * mind.chances[kind], 1.0 * (away == 0), 1.0 * (away == 1),
        away / 3, np.sqrt(wide) / 4, min(safe, 5) / 4, (mind.dora - dora) / 3,
        log(1 + 10 * cost), 1.0 * (reach == 0), 1.0 * (reach == 1), 1.0 * (reach == 2),
        1.0 * dora, 1.0 * (near > 0), 1.0 * (gone and own.counts[tile] > 1),
        gone * public.seen[tile] / 2, 1.0 * scoring,
        1.0 * (what == v.DECLARE), 1.0 * unusual, 1.0 * call, 1.0 * (what == v.CALL_PUNG),
        1.0 * (public.claims[seat] > 0), 1.0 * (call and public.claims[seat] == 1),
        1.0 * (own.discards == 0),
        log(1 + 10 * usual / unit), public.left / 70, max(1 - public.left / 20, 0.0),
        1.0 * (seat == 0), 1.0 * declared, claims / 4,
    )  # fmt: skip
    for number in range(len(features)):
        slate.features[row, AGAINST + number] = features[number]
    slate.features[row, len(FEATURES) - 1] = 1
    slate.moves[row], slate.size = move, row + 1


@inlined
def _compare(slate: Any) -> None:
    facts, value, cost, away, wide = slate.facts, 1e-9, np.inf, np.inf, 0.0
    slate.best = 0
    for row in range(slate.size):
        slate.best = row if facts[row, MERIT] > facts[slate.best, MERIT] else slate.best
        value, cost = max(value, facts[row, VALUE]), min(cost, facts[row, COST])
        away = min(away, facts[row, SHANTEN])
    for row in range(slate.size):
        wide = max(wide, facts[row, USEFUL] * (facts[row, SHANTEN] == away))
    for row in range(slate.size):
        fact, features = facts[row], slate.features[row]
        features[MERIT] = log(1 + 100 * (facts[slate.best, MERIT] - fact[MERIT])) / 2
        features[VALUE] = log(1 + 20 * (1 - fact[VALUE] / value)) / 2
        features[COST] = log(1 + 50 * (fact[COST] - cost)) / 2
        features[SHANTEN] = min(fact[SHANTEN] - away, 2.0)
        features[USEFUL] = 1.0
        if fact[SHANTEN] == away:
            features[USEFUL] = np.sqrt(1 - (fact[USEFUL] + 1) / (wide + 1))


@routine
def lay_out(
    rules: Any, tables: Any, player: Any, plan: Any, public: Any, own: Any, desk: Any, mind: Any,
    slate: Any,
) -> None:  # fmt: skip
    """List the discards; or else passing, and each claim with the discard that would follow it."""
    slate.size, todo = 0, own.discards or 1 << KEPT
    usual = _appraise(rules, tables, player, plan, public, own, todo, desk, mind, slate)
    while todo:
        kind, todo = lowest(todo), todo & todo - 1
        for declare in range(1 + (own.declarations >> kind & 1)):
            move = v.PASS if kind == KEPT else discard(own, kind, declare)
            _enter(rules, plan, public, own, move, kind, usual, desk, mind, slate)
    calls = 0 if own.discards else own.chows | own.pung << KINDS
    while calls:
        start, calls, claimed = lowest(calls), calls & calls - 1, KIND_OF[public.offer]
        meld = (claimed | PUNG if start == KINDS else start) | CLAIMED
        move = v.CALL_PUNG if start == KINDS else v.CALL_CHOW | start
        pretend(public, own, meld, 1)
        left = layers_of(own.counts)[0] & ~swaps(rules, claimed, NONE if start == KINDS else start)
        usual = _appraise(rules, tables, player, plan, public, own, left, desk, mind, slate)
        _enter(
            rules, plan, public, own, move, best_discard(left, mind)[0], usual, desk, mind, slate
        )
        pretend(public, own, meld, -1)
    _compare(slate)
