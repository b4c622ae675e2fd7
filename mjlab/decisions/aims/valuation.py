"""What a hand is worth after each discard: over its best aims, the chance of each times its prize.

An aim's bound places are filled greedily from the hand, and the shanten tables measure the rest.
The chance is that of a race: each turn may bring a tile for either part, or end the hand. A ready
hand is scored exactly instead.
"""

from typing import NamedTuple

import numpy as np

from mjlab.decisions.aims.plans import MAX_AIMS, QUANTILES, Aim, Plan
from mjlab.decisions.aims.shortfall import Tiles, shortfall, with_melds
from mjlab.decisions.belief import CLASS_OF
from mjlab.decisions.graph import KEPT
from mjlab.decisions.tuned import TUNED
from mjlab.game.masks import copies, layers_of, unseen_copies, unseen_of
from mjlab.game.moves import may_declare
from mjlab.game.state import give, plainest, take
from mjlab.game.view import (
    View,
    dora_held,
    gain_on,
    measure,
    measure_discards,
    reds_held,
    sets_left,
)
from mjlab.hands.kernels import discards as measure_each
from mjlab.hands.kernels import useful as measure_tiles
from mjlab.hands.readings import NONE
from mjlab.hands.shapes import STANDARD
from mjlab.hands.tiles import ALL_KINDS, HONOR_KINDS, KINDS
from mjlab.rules.features import RIICHI, SELF_DRAW
from mjlab.rules.record import RuleRecord
from mjlab.rules.scoring import describe_best, worth_of
from mjlab.rules.tape import evaluate
from mjlab.runs.arithmetic import power, powers
from mjlab.runs.bits import lowest, pop_lowest, popcount
from mjlab.runs.jit import inlined, routine
from mjlab.runs.layout import Floats, Ints, Record, field

_USUAL, _LEGAL_SHARE = np.array(TUNED.usual_useful), np.array(TUNED.legal_share)
_LET_GO = TUNED.claimed_win * np.array(TUNED.let_go)[CLASS_OF]  # by kind
FARTHEST = len(_USUAL) - 1  # tiles missing from either part of an aim
# [tiles missing, useful tiles now]: how many times the usual number a hand has at its later steps.
_LATER = power(np.arange(4 * KINDS + 1) / _USUAL[:, None], TUNED.carry_over)
_LATER[:, 0] = 0
_NARROW, _WIDE = powers(TUNED.narrow_step, 40), powers(TUNED.wide_step, 40)  # by tiles missing
_UPPER = QUANTILES * 5 // 8  # a total that an aim reaches more often than not, if one tries
_SOUTH = 1  # stands for any seat but the dealer


class Valuation(Record):
    """Each array has a place for each discard, and a last one for `KEPT`."""

    values: Floats = field(np.float64, KINDS + 1)  # the expected gain
    best: Floats = field(np.float64, KINDS + 1)  # that of the best aim alone
    chances: Floats = field(np.float64, KINDS + 1)  # of winning that aim's race
    shantens: Ints = field(np.int64, KINDS + 1)
    declarations: int  # the discards after which riichi is better than silence
    # Over all aims together
    wins: Floats = field(np.float64, KINDS + 1)  # the chance to win
    gains: Floats = field(np.float64, KINDS + 1)  # and that times the gain, without the stake
    missing: Ints = field(np.int64, KINDS + 1)  # the tiles that the best aim lacks
    # What advice may ask for. Zeros ask for nothing.
    alone: int  # no tile can be claimed
    searched: int  # aims that lack no more tiles than this are left out
    step_back: float  # the share of an aim's chance that outlives a step back
    widening: Floats = field(np.float64, KINDS + 1)  # the share that spare tiles add to a chance
    # The position
    stake: float  # what any win is worth for stopping the others
    turns: float  # left to the seat
    unseen: float  # tiles
    dora: int  # held, with red fives
    # The working
    promise: Floats = field(np.float64, MAX_AIMS)
    race: Floats = field(np.float64, FARTHEST + 1)
    spare: Ints = field(np.uint8, KINDS)


class Prize(NamedTuple):
    gain: float
    stake: float  # what the win is worth besides, for stopping the others


class Need(NamedTuple):
    """What one part of an aim lacks."""

    missing: int
    useful: int  # tiles
    speed: float  # how many times faster than by drawing they come


@routine
def typical_gain(rules: RuleRecord, plan: Plan, seat: int, total: int) -> float:
    """What a typical win with this total collects."""
    limit_hand = 0 < rules.limit_hands_from <= total
    worth, dealer = worth_of(rules, total, plan.basic_points, limit_hand)[1], int(seat == 0)
    return plan.multiples[dealer] * worth + plan.extras[dealer]


@routine
def typical_win(rules: RuleRecord, plan: Plan) -> float:
    return typical_gain(rules, plan, _SOUTH, plan.typical)


@routine
def wanted_gain(view: View, plan: Plan, tile: int, how: int) -> int:
    """As `gain_on`, but a chaser has no use for a win without its pattern."""
    gain, sheet = gain_on(view, tile, how, 0), view.scratch.sheet
    if gain == NONE or plan.chased == NONE:
        return gain
    describe_best(sheet)
    return gain if evaluate(view.rules.tape, plan.chased, sheet.registers) > 0 else NONE


@inlined
def _prize(view: View, plan: Plan, totals: Ints, sure: int, dora: int) -> tuple[float, float]:
    """What is left of an aim when few of its sample hands are legal, and their mean gain."""
    legal, gains = 0, 0.0
    for total in totals:
        if total != NONE and total + sure >= view.rules.minimum:
            legal += 1
            gains += typical_gain(view.rules, plan, view.own.seat, total + sure + dora)
    return _LEGAL_SHARE[legal], gains / max(legal, 1)


@inlined
def hazard_of(valuation: Valuation, missing: int) -> float:
    """The chance each turn that time runs out, by another's win or with the wall, in tiles."""
    chance = TUNED.hazard + TUNED.wall_hazard * np.sqrt(missing) / valuation.turns
    return chance * valuation.unseen


@routine
def _race(valuation: Valuation, bound: Need, free: Need) -> float:
    """The chance to get all that both parts of an aim lack, in time.

    With a and b tiles missing, tiles come for each part at rates x and y, and time runs out at
    rate h, so P(a, b) = (x P(a − 1, b) + y P(a, b − 1)) ÷ (x + y + h), and P(0, 0) = 1.
    A rate is useful tiles × speed. The winning tile can come from any seat.
    """
    missing = bound.missing + free.missing
    if max(bound.missing, free.missing) > FARTHEST:
        return 0.0
    if missing > valuation.turns * free.speed + TUNED.spare_turns:
        return 0.0
    chances, hazard = valuation.race, hazard_of(valuation, missing)  # P(a, b), for one a at a time
    later = _LATER[free.missing, free.useful]
    chances[0] = 1.0
    for a in range(bound.missing + 1):
        for_a = float(bound.useful)
        if a < bound.missing:
            for_a = min(bound.useful * a / bound.missing, _USUAL[a])
        for b in range(0 if a else 1, free.missing + 1):
            for_b = free.useful if b == free.missing else later * _USUAL[b]
            last = a + b == 1
            x = for_a * (1 + TUNED.claimed_win if last else bound.speed) if a else 0.0
            y = for_b * (1 + TUNED.claimed_win if last else free.speed) if b else 0.0
            reached = (x * chances[b] if a else 0.0) + (y * chances[b - 1] if b else 0.0)
            chances[b] = reached / (x + y + hazard)
    return chances[free.missing]


@inlined
def _credit(
    valuation: Valuation, kind: int, race: float, share: float, prize: Prize, missing: int
) -> None:
    """Aims add as squares: a second good aim is worth something, but less than the first."""
    chance = race * share
    value = chance * (prize.gain + prize.stake)
    valuation.values[kind] += value * value
    valuation.wins[kind] += value * chance
    valuation.gains[kind] += value * chance * prize.gain
    if value > valuation.best[kind]:
        valuation.best[kind], valuation.chances[kind] = value, race
        valuation.missing[kind] = missing


@routine
def _value_waits(view: View, plan: Plan, gone: int, waits: int, valuation: Valuation) -> None:
    """Credit a discard that leaves the hand ready, in silence or with riichi.

    With n outs, counting those that others may discard, the chance is n ÷ (n + hazard).
    """
    rules, public, own = view.rules, view.public, view.own
    furiten = rules.play_furiten != 0 and (waits & (public.discarded[own.seat] | (1 << gone))) != 0
    tile = NONE if gone == KEPT else plainest(own, gone)
    if tile != NONE:
        take(own, tile)
    chance, prize, hazard = 0.0, 0.0, hazard_of(valuation, 1)
    for declared in range(2 if may_declare(view) else 1):
        outs, gains, kinds = 0.0, 0.0, waits
        while kinds:
            kind, kinds = pop_lowest(kinds)
            left = unseen_copies(public, own.counts, kind) - (kind == gone)
            if left <= 0:
                continue
            for claimed in range(1 if furiten else 2):
                how = (RIICHI if declared else 0) | (0 if claimed else SELF_DRAW)
                gain = wanted_gain(view, plan, kind, how)
                if gain != NONE:
                    share = left * (
                        _LET_GO[kind] * (TUNED.wary if declared else 1) if claimed else 1
                    )
                    outs, gains = outs + share, gains + share * (gain + valuation.stake)
        if declared:
            gains = gains * (TUNED.ura if rules.wall_dora else 1) - rules.play_riichi * hazard
        if gains / (outs + hazard) > chance * prize:
            chance, prize = outs / (outs + hazard), gains / outs
            valuation.declarations |= declared << gone
    if tile != NONE:
        give(own, tile)
    _credit(valuation, gone, chance, 1.0, Prize(prize - valuation.stake, valuation.stake), 1)


@routine
def _screen(view: View, plan: Plan, shanten: int, tiles: Tiles, valuation: Valuation) -> None:
    """Guess each aim's `promise` cheaply: its prize × a rough chance for each tile missing."""
    rules, public, seat = view.rules, view.public, view.own.seat
    one, two, three, _ = with_melds(tiles.held, public, seat)
    opened, best = int(public.claims[seat] > 0), 0.0
    for number in range(plan.size):
        aim = plan.aims[number]
        valuation.promise[number] = 0
        short = popcount(aim.needs[0] & ~one) + popcount(aim.needs[1] & ~two)
        short += popcount(aim.needs[2] & ~three)
        if short > TUNED.most_short or not aim.applies[seat, public.round]:
            continue
        outside = copies(~aim.allowed, tiles.held)
        if outside > TUNED.most_outside or (aim.shapes != STANDARD and public.meld_sizes[seat]):
            continue
        total = max(aim.totals[opened, _UPPER], aim.totals[1, _UPPER])
        prize = typical_gain(rules, plan, seat, max(total, 0) + valuation.dora) + valuation.stake
        prize += 1e-9  # so that an aim that pays nothing is still one
        missing = max(shanten + 1, outside - 1)
        at_most = prize * _NARROW[short] * _WIDE[max(missing - short, outside - 3, 0)]
        if at_most < TUNED.faint * best:
            continue
        bound = shortfall(view, plan, aim, tiles)
        if bound.missing == NONE:
            continue
        free = max(missing - bound.missing, outside - 3, 0)
        if aim.shapes != STANDARD:
            away = measure_tiles(view.tables, view.own.counts, rules.sets, aim.shapes)[0]
            free = max(away, outside) + 2
        wide = copies(bound.useful, tiles.unseen) > TUNED.wide_from * bound.missing
        prize *= _WIDE[bound.missing] if wide else _NARROW[bound.missing]
        legal = 1.0 if total + bound.sure >= rules.minimum else TUNED.below_minimum
        valuation.promise[number] = prize * _WIDE[free] * legal
        best = max(best, valuation.promise[number])


@routine
def _pursue(
    view: View, plan: Plan, aim: Aim, discards: int, tiles: Tiles, valuation: Valuation
) -> None:
    """Credit each discard with what is left of one aim after it, concealed and with claims."""
    rules, public, own, scratch = view.rules, view.public, view.own, view.scratch
    bound, spare = shortfall(view, plan, aim, tiles), valuation.spare
    sets, usable, dora = sets_left(view) - bound.sets, aim.allowed, valuation.dora
    if sets < 0:
        return

    # The free places are measured on the spare tiles that the aim allows.
    for kind in range(KINDS):
        allowed = (aim.allowed >> kind) & 1
        spare[kind] = allowed * min(copies(1 << kind, bound.spare), 2 if aim.no_pungs else 4)
        dora -= (1 - allowed) * public.dora[kind] * own.counts[kind]
    if aim.pair:  # the tables always want a pair, so lend them one of an honor that is not held
        lent = lowest((HONOR_KINDS & ~bound.spare[0]) | (1 << (KINDS - 1)))
        spare[lent], usable = 2, usable & ~(1 << lent)
    shanten, useful = measure_tiles(view.tables, spare, sets, aim.shapes)
    missing = bound.missing + shanten + 1
    if valuation.searched and missing <= valuation.searched:
        return
    if discards != (1 << KEPT):
        measure_each(view.tables, spare, sets, aim.shapes, scratch.shantens, scratch.useful)

    bound_tiles, is_open = copies(bound.useful, tiles.unseen), int(public.claims[own.seat] > 0)
    any_tile_serves = aim.allowed == ALL_KINDS and aim.shapes == STANDARD
    for opened in range(is_open, is_open + 1 if valuation.alone else 2):
        legal, gain = _prize(view, plan, aim.totals[opened], bound.sure, dora)
        luck = TUNED.ura if rules.wall_dora and rules.play_riichi and not opened else 1.0
        claims = opened and not valuation.alone
        for_bound = Need(bound.missing, bound_tiles, bound.speed if claims else 1.0)
        kinds, raced, chance = discards if legal else 0, NONE, 0.0
        while kinds:
            kind, kinds = pop_lowest(kinds)
            from_free = ((bound.spare[0] & usable) >> kind) & 1
            # A step back only looks wide: its useful tiles lead here again.
            steps_back = from_free and scratch.shantens[kind] > shanten
            if steps_back and not valuation.step_back:
                continue
            free_useful = scratch.useful[kind] if from_free and not steps_back else useful
            free_tiles = copies(free_useful & usable, tiles.unseen)
            if free_tiles != raced:
                for_free = Need(shanten + 1, free_tiles, TUNED.free_speed if claims else 1.0)
                raced, chance = free_tiles, _race(valuation, for_bound, for_free)
            share, worth = legal, luck
            if steps_back:
                share *= valuation.step_back
            elif kind != KEPT and not ((bound.spare[0] >> kind) & 1):
                share *= TUNED.set_back
            elif missing <= 1:  # `_value_waits` has counted the hand as it is
                share *= TUNED.improves
            elif any_tile_serves:
                share *= 1 + valuation.widening[kind]
            if kind != KEPT and (aim.allowed >> kind) & 1:
                for _ in range(public.dora[kind] + (plainest(own, kind) != kind)):
                    worth *= TUNED.dora_lost
            prize = Prize(gain * worth, valuation.stake * worth)
            _credit(valuation, kind, chance, share, prize, missing)


@routine
def value_hand(view: View, plan: Plan, haste: float, discards: int, valuation: Valuation) -> None:
    """Fill in the valuation for a mask of discards, or for `KEPT` alone.

    value = √Σ (chance × prize)², over the most promising aims and the hand's waits if it is ready.
    """
    public, own, scratch = view.public, view.own, view.scratch
    tiles = Tiles(layers_of(own.counts), unseen_of(public, own))
    valuation.unseen, valuation.turns = copies(ALL_KINDS, tiles.unseen), max(public.left / 4, 0.5)
    valuation.stake = haste * typical_win(view.rules, plan)
    valuation.dora, valuation.declarations = dora_held(view, public.indicators) + reds_held(view), 0
    for kind in range(KINDS + 1):
        valuation.values[kind] = valuation.best[kind] = valuation.chances[kind] = 0
        valuation.wins[kind] = valuation.gains[kind] = valuation.missing[kind] = 0

    if discards == (1 << KEPT):
        shanten, waits = measure(view)
        valuation.shantens[KEPT] = shanten
        if shanten == 0 and not valuation.searched:
            _value_waits(view, plan, KEPT, waits, valuation)
    else:
        shanten, kinds = measure_discards(view, own.counts), discards
        while kinds:
            kind, kinds = pop_lowest(kinds)
            valuation.shantens[kind] = scratch.shantens[kind]
            if scratch.shantens[kind] == 0 and not valuation.searched:
                _value_waits(view, plan, kind, scratch.useful[kind], valuation)

    _screen(view, plan, shanten, tiles, valuation)
    promise, best = valuation.promise, 0.0
    for rank in range(TUNED.considered):
        number = 0  # the plainest aim is always looked at, and first
        for other in range(plan.size if rank else 0):
            number = other if promise[other] > promise[number] else number
        if promise[number] > TUNED.faint * best:
            best, promise[number] = max(best, promise[number]), 0
            _pursue(view, plan, plan.aims[number], discards, tiles, valuation)
        elif rank:
            break
    for kind in range(KINDS + 1):
        value = valuation.values[kind] = np.sqrt(valuation.values[kind])
        if value:
            valuation.wins[kind] /= value
            valuation.gains[kind] /= value
