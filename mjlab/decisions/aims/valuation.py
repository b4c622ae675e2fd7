"""What a hand is worth after each discard: over its best aims, the chance of each times its prize.

An aim's bound places are filled greedily from the hand, and the shanten tables measure the rest.
The chance is that of a race against the hand's end. A ready hand is scored exactly instead.
"""

from typing import NamedTuple

import numpy as np

from mjlab.decisions.aims.absorption import Absorption, Need, chance_in_time, hazard_of
from mjlab.decisions.aims.plans import Aim, Plan, typical_gain, typical_win
from mjlab.decisions.aims.screen import Outline, Shortlist, Taken, screen, take_best
from mjlab.decisions.aims.shortfall import Shortfall, Supply
from mjlab.decisions.aims.tuned import LET_GO
from mjlab.decisions.danger.belief import CLASS_OF
from mjlab.game.masks import Layers, copies, kinds_above, layers_of, unseen_copies, unseen_of
from mjlab.game.moves import may_declare
from mjlab.game.state import DORA_OF, KIND_OF, RED, give, plainest, take
from mjlab.game.view import (
    View,
    dora_held,
    gain_on,
    measure,
    measure_near,
    reds_held,
    sets_left,
)
from mjlab.hands.kernels import near_discards
from mjlab.hands.kernels import useful as measure_tiles
from mjlab.hands.readings import NONE
from mjlab.hands.tiles import ALL_KINDS, HONOR_KINDS, KINDS
from mjlab.rules.bytecode import evaluate
from mjlab.rules.features import RIICHI, SELF_DRAW
from mjlab.rules.scoring import describe_best
from mjlab.runs.bits import lowest, pop_lowest
from mjlab.runs.jit import inlined, routine
from mjlab.runs.layout import Floats, Ints, Record, field

KEPT = KINDS  # in place of a discard: the hand as it stands
CONSIDERED = 7  # the most aims to look at closely
_LET_GO = np.array(LET_GO)[CLASS_OF]  # by kind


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
    aims: Ints = field(np.int64, KINDS + 1)  # and its number in the plan
    # What advice may ask for. Zeros ask for nothing.
    alone: int  # no tile can be claimed
    step_back: float  # the share of an aim's chance that outlives a step back
    # The position
    stake: float  # what any win is worth for stopping the others
    dora: int  # held, with red fives
    # The working
    absorption: Absorption
    dora_kept: Floats = field(np.float64, KINDS + 1)  # the share of a prize that a discard leaves
    spare: Ints = field(np.uint8, KINDS)
    free_tiles: Ints = field(np.int64, KINDS)  # useful to an aim's free places, after each discard
    shortlist: Shortlist


class Prize(NamedTuple):
    gain: float
    stake: float  # what the win is worth besides, for stopping the others


class FreePlaces(NamedTuple):
    sets: int
    usable: int  # a mask of the kinds that they may use
    shanten: int
    tiles: int  # that would lower it


@routine
def wanted_gain(view: View, plan: Plan, tile: int, how: int) -> int:
    """As `gain_on`, but a chaser has no use for a win without its pattern."""
    gain, sheet = gain_on(view, tile, how, 0), view.scratch.sheet
    if gain == NONE or plan.chased == NONE:
        return gain
    describe_best(sheet)
    return gain if evaluate(view.rules.bytecode, plan.chased, sheet.registers) > 0 else NONE


@inlined
def _prize(view: View, plan: Plan, totals: Ints, sure: int, dora: int) -> tuple[float, float]:
    """What is left of an aim when few of its sample hands are legal, and their mean gain."""
    legal, gains = 0, 0.0
    for total in totals:
        if total != NONE and total + sure >= view.rules.minimum:
            legal += 1
            gains += typical_gain(view.rules, plan, view.own.seat, total + sure + dora)
    return plan.legal_share[legal], gains / max(legal, 1)


@inlined
def _credit(
    valuation: Valuation,
    kind: int,
    absorption: float,
    share: float,
    prize: Prize,
    aim: tuple[int, int],
) -> None:
    """Aims add as squares: a second good aim is worth something, but less than the first."""
    chance = absorption * share
    value = chance * (prize.gain + prize.stake)
    valuation.values[kind] += value * value
    valuation.wins[kind] += value * chance
    valuation.gains[kind] += value * chance * prize.gain
    if value > valuation.best[kind]:
        valuation.best[kind], valuation.chances[kind] = value, absorption
        valuation.aims[kind], valuation.missing[kind] = aim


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
    chance, prize, hazard = 0.0, 0.0, hazard_of(plan, valuation.absorption, 1)
    for declared in range(2 if may_declare(view) else 1):
        outs, gains, kinds = 0.0, 0.0, waits
        let_go = plan.tuned.claimed_win * (plan.tuned.claimed_in_riichi if declared else 1)
        while kinds:
            kind, kinds = pop_lowest(kinds)
            left = unseen_copies(public, own.counts, kind) - (kind == gone)
            if left <= 0:
                continue
            for claimed in range(1 if furiten else 2):
                how = (RIICHI if declared else 0) | (0 if claimed else SELF_DRAW)
                gain = wanted_gain(view, plan, kind, how)
                if gain != NONE:
                    share = left * (let_go * _LET_GO[kind] if claimed else 1)
                    outs, gains = outs + share, gains + share * (gain + valuation.stake)
        if declared:
            gains = gains * (plan.tuned.ura if rules.wall_dora else 1) - rules.play_riichi * hazard
        if gains / (outs + hazard) > chance * prize:
            chance, prize = outs / (outs + hazard), gains / outs
            valuation.declarations |= declared << gone
    if tile != NONE:
        give(own, tile)
    _credit(valuation, gone, chance, 1.0, Prize(prize - valuation.stake, valuation.stake), (0, 1))


@inlined
def _measure_free(
    view: View, aim: Aim, bound: Shortfall, unseen: Layers, spare: Ints
) -> FreePlaces:
    """Fill in the `spare` tiles that the aim's free places may use, and measure them."""
    one, two, three, four = bound.spare
    usable, lent = aim.allowed, 0
    if aim.pair:  # the tables always want a pair, so lend them one of an honor that is not held
        lent = 1 << lowest((HONOR_KINDS & ~one) | (1 << (KINDS - 1)))
        usable &= ~lent
    one, two, pungs = (one & usable) | lent, (two & usable) | lent, 0 if aim.no_pungs else usable
    for kind in range(KINDS):
        more = (((three & pungs) >> kind) & 1) + (((four & pungs) >> kind) & 1)
        spare[kind] = ((one >> kind) & 1) + ((two >> kind) & 1) + more
    sets = sets_left(view) - bound.sets
    shanten, useful = measure_tiles(view.tables, spare, sets, aim.shapes)
    return FreePlaces(sets, usable, shanten, copies(useful & usable, unseen))


@inlined
def _dora_outside(view: View, aim: Aim) -> int:
    """The dora that the hand holds, and that the aim has no use for."""
    kinds, dora = kinds_above(view.public.dora, 0) & ~aim.allowed, 0
    while kinds:
        kind, kinds = pop_lowest(kinds)
        dora += view.public.dora[kind] * view.own.counts[kind]
    return dora


@inlined
def _sort_discards(
    view: View, aim: Aim, free: FreePlaces, discards: int, unseen: Layers, valuation: Valuation
) -> tuple[int, int]:
    """Of these discards from the free places: the steps back, and those that leave fewer useful.

    For the latter it fills in `free_tiles`. A step back only looks wide, as its useful tiles lead
    here again, so it keeps the hand's own number.
    """
    if not discards:
        return 0, 0
    shantens, useful = view.scratch.shantens, view.scratch.useful
    least, near = near_discards(
        view.tables, valuation.spare, free.sets, aim.shapes, shantens, useful
    )
    kinds = discards & near if least == free.shanten else 0
    steps_back, narrower = discards & ~kinds, 0
    while kinds:
        kind, kinds = pop_lowest(kinds)
        valuation.free_tiles[kind] = copies(useful[kind] & free.usable, unseen)
        narrower |= int(valuation.free_tiles[kind] != free.tiles) << kind
    return steps_back, narrower


@routine
def _pursue(
    view: View, plan: Plan, taken: Taken, discards: int, unseen: Layers, valuation: Valuation
) -> None:
    """Credit each discard with what is left of one aim after it, concealed and with claims."""
    rules, tuned, absorption = view.rules, plan.tuned, valuation.absorption
    aim, bound = plan.aims[taken.number], taken.bound
    free = _measure_free(view, aim, bound, unseen, valuation.spare)
    missing = bound.missing + free.shanten + 1
    from_bound, from_free = ALL_KINDS & ~bound.spare[0], discards & bound.spare[0] & free.usable
    steps_back, narrower = _sort_discards(view, aim, free, from_free, unseen, valuation)
    if not valuation.step_back:
        discards &= ~steps_back

    dora, hazard = valuation.dora - _dora_outside(view, aim), hazard_of(plan, absorption, missing)
    bound_tiles, is_open = copies(bound.useful, unseen), int(view.public.claims[view.own.seat] > 0)
    for opened in range(is_open, is_open + 1 if valuation.alone else 2):
        legal, gain = _prize(view, plan, aim.totals[opened], bound.sure, dora)
        if not legal:
            continue
        luck = tuned.ura if rules.wall_dora and rules.play_riichi and not opened else 1.0
        claims = opened and not valuation.alone
        for_bound = Need(bound.missing, bound_tiles, bound.speed if claims else 1.0)
        for_free = Need(free.shanten + 1, free.tiles, tuned.free_speed if claims else 1.0)
        kinds, usual = discards, chance_in_time(plan, absorption, for_bound, for_free, hazard)
        while kinds:
            kind, kinds = pop_lowest(kinds)
            chance, share = usual, legal
            if (narrower >> kind) & 1:
                narrowed = Need(for_free.missing, valuation.free_tiles[kind], for_free.speed)
                chance = chance_in_time(plan, absorption, for_bound, narrowed, hazard)
            if (steps_back >> kind) & 1:
                share *= valuation.step_back
            elif (from_bound >> kind) & 1:
                share *= tuned.set_back
            elif missing <= 1:  # `_value_waits` has counted the hand as it is
                share *= tuned.improves
            worth = luck * (valuation.dora_kept[kind] if (aim.allowed >> kind) & 1 else 1.0)
            prize = Prize(gain * worth, valuation.stake * worth)
            _credit(valuation, kind, chance, share, prize, (taken.number, missing))


@inlined
def _begin(view: View, plan: Plan, haste: float, unseen: Layers, valuation: Valuation) -> None:
    """Clear the valuation, and fill in the position."""
    public, own, tuned = view.public, view.own, plan.tuned
    valuation.absorption.unseen = copies(ALL_KINDS, unseen)
    valuation.absorption.turns = max(public.left / 4, 0.5)
    valuation.stake = haste * tuned.urgency * typical_win(view.rules, plan)
    valuation.dora, valuation.declarations = dora_held(view, public.indicators) + reds_held(view), 0
    for kind in range(KINDS + 1):
        valuation.values[kind] = valuation.best[kind] = valuation.chances[kind] = 0
        valuation.wins[kind] = valuation.gains[kind] = valuation.missing[kind] = 0
        valuation.aims[kind] = 0
        valuation.dora_kept[kind] = 1
    for number in range(public.indicators_shown):
        valuation.dora_kept[DORA_OF[public.indicators[number]]] *= tuned.dora_lost
    for red in range(RED, RED + 3):
        if own.counts[KIND_OF[red]] and plainest(own, KIND_OF[red]) == red:
            valuation.dora_kept[KIND_OF[red]] *= tuned.dora_lost


@routine
def value_hand(view: View, plan: Plan, haste: float, discards: int, valuation: Valuation) -> None:
    """Fill in the valuation for a mask of discards, or for `KEPT` alone.

    value = √Σ (chance × prize)², over the most promising aims and the hand's waits if it is ready.
    """
    own, scratch = view.own, view.scratch
    tiles = Supply(layers_of(own.counts), unseen_of(view.public, own))
    _begin(view, plan, haste, tiles.unseen, valuation)

    if discards == (1 << KEPT):
        shanten, waits = measure(view)
        valuation.shantens[KEPT] = shanten
        if shanten == 0:
            _value_waits(view, plan, KEPT, waits, valuation)
    else:
        shanten, kinds = measure_near(view)[0], discards
        while kinds:
            kind, kinds = pop_lowest(kinds)
            valuation.shantens[kind] = scratch.shantens[kind]
            if scratch.shantens[kind] == 0:
                _value_waits(view, plan, kind, scratch.useful[kind], valuation)

    hand = Outline(tiles, shanten, valuation.dora, valuation.stake)
    screen(view, plan, hand, valuation.shortlist)
    for _ in range(CONSIDERED):
        taken = take_best(view, plan, hand, valuation.shortlist)
        if taken.number == NONE:
            break
        _pursue(view, plan, taken, discards, tiles.unseen, valuation)
    for kind in range(KINDS + 1):
        valuation.values[kind] = np.sqrt(valuation.values[kind])
        scale = 1 / max(valuation.values[kind], 1e-300)
        valuation.wins[kind] *= scale
        valuation.gains[kind] *= scale
