"""What a hand is worth after each discard: over its best aims, the chance of each times its gain.

An aim's bound places are filled greedily from the hand, and the shanten tables measure the rest.
The chance is that of a race: each turn may bring a tile for either part, or end the hand. A ready
hand is scored exactly instead. The constants were set by play against `fast` under four rule sets.
"""

from typing import Any

import numpy as np

from mjlab.decisions.belief import BELIEF, CLAIMED_WIN, URA, WARY
from mjlab.hands.kernels import discards, useful
from mjlab.hands.readings import HONORS, NONE
from mjlab.hands.shapes import STANDARD
from mjlab.hands.tiles import KINDS
from mjlab.rules.features import SELF_DRAW
from mjlab.rules.scoring import describe_best, worth_of
from mjlab.rules.tape import evaluate
from mjlab.rules.view import (
    RIICHI,
    copies,
    doras_in,
    gain_on,
    give,
    layers_of,
    plainest,
    sets_left,
    shapes_left,
    take,
    unseen_of,
)
from mjlab.runs.arithmetic import power, powers
from mjlab.runs.bits import lowest, popcount
from mjlab.runs.jit import inlined, routine
from mjlab.table.filling import fill, with_melds
from mjlab.table.plans import MAX_AIMS, QUANTILES

KEPT = KINDS  # the place in `values` for the hand as it stands
CONSIDERED, FAINT = 7, 0.15  # aims looked at closely, unless this much less promising than the best
FARTHEST = 7  # tiles missing from either part of an aim
FREE_SPEED = 1.45  # how many times faster claims fill the free places
SET_BACK, IMPROVES, DORA_LOST = 0.25, 0.35, 0.72  # parts of an aim's value: see `_pursue`

MIND = np.dtype(
    [
        ("values", np.float64, KINDS + 1),  # the expected gain after each discard
        ("chances", np.float64, KINDS + 1),  # of winning, on the best aim
        ("best", np.float64, KINDS + 1),
        ("shantens", np.int64, KINDS + 1),
        ("declare", np.int64),  # the discards after which riichi is better than silence
        *((name, np.float64) for name in ("stake", "turns", "hidden")),
        ("dora", np.int64),
        ("belief", BELIEF),
        ("costs", np.float64, KINDS),  # the expected cost of dealing in with each discard
        ("promise", np.float64, MAX_AIMS),
        ("race", np.float64, FARTHEST + 1),
        ("rest", np.uint8, KINDS),
        ("state", np.uint64, 4),  # its random stream
    ],
    align=True,
)

# The useful tiles of an ordinary hand that lacks 1, 2, ... tiles, and how far a hand that has more
# or fewer now is taken to have more or fewer at its later steps.
_USUAL = np.array([1, 5.5, 15, 28, 40, 50, 58, 64])
_LATER = power(np.arange(4 * KINDS + 1) / _USUAL[:, None], 0.45)
_LATER[:, 0] = 0
# A player steers toward the legal ones among an aim's hands, if there are enough of them.
_LEGAL = np.array([0, 0.01, 0.05, 0.2, 0.45, 0.7, 0.85, 0.95, 1])
_NARROW, _WIDE = powers(0.36, 40), powers(0.6, 40)  # rough chances, by tiles missing
_UPPER = QUANTILES * 5 // 8


@inlined
def gain_of(rules: Any, plan: Any, seat: int, total: int) -> float:
    """What a typical win with this total collects."""
    limit_hand = 0 < rules.limit_hands_from <= total
    worth = worth_of(rules, total, plan.basic_points, limit_hand)[1]
    return plan.pays[np.int64(seat == 0), 0] * worth + plan.pays[np.int64(seat == 0), 1]


@routine
def _prize(
    rules: Any, plan: Any, totals: Any, seat: int, sure: int, dora: int, stake: float
) -> float:
    legal, gains = 0, 0.0
    for total in totals:
        if total != NONE and total + sure >= rules.minimum:
            legal, gains = legal + 1, gains + gain_of(rules, plan, seat, total + sure + dora)
    return _LEGAL[legal] * (gains / max(legal, 1) + stake)


@inlined
def _hazard(mind: Any, missing: int) -> float:
    """The chance each turn that time runs out, by another's win or with the wall, in tiles."""
    return (0.12 + 0.8 * np.sqrt(missing) / mind.turns) * mind.hidden


@routine
def _race(
    mind: Any, bound: int, bound_tiles: int, free: int, free_tiles: int, speeds: Any
) -> float:
    """The chance to get the `bound` and the `free` tiles in time, the last from any source."""
    if max(bound, free) > FARTHEST or bound + free > mind.turns * speeds[1] + 1.5:
        return 0.0
    race, hazard = mind.race, _hazard(mind, bound + free)
    for a in range(bound + 1):
        first = bound_tiles if a == bound else min(bound_tiles * a / bound, _USUAL[a])
        for b in range(free + 1):
            second = free_tiles if b == free else _LATER[free, free_tiles] * _USUAL[b]
            last = a + b == 1
            down = first * (1 + CLAIMED_WIN if last else speeds[0]) if a else 0.0
            across = second * (1 + CLAIMED_WIN if last else speeds[1]) if b else 0.0
            reached = (down * race[b] if a else 0.0) + (across * race[b - 1] if b else 0.0)
            race[b] = reached / (down + across + hazard) if a + b else 1.0
    return race[free]


@routine
def winnings(rules: Any, plan: Any, public: Any, own: Any, tile: int, how: int, desk: Any) -> int:
    """As `gain_on`, but a chaser has no use for a win without its pattern."""
    gain = gain_on(rules, public, own, tile, how, 0, desk)
    if gain == NONE or plan.chased == NONE:
        return gain
    describe_best(desk.sheet)
    return gain if evaluate(rules.tape, plan.chased, desk.sheet.registers) > 0 else NONE


@inlined
def _credit(mind: Any, kind: int, chance: float, prize: float) -> None:
    """Aims add as squares: a second good aim is worth something, but less than the first."""
    value = chance * prize
    mind.values[kind] += value * value
    if value > mind.best[kind]:
        mind.best[kind], mind.chances[kind] = value, chance


@routine
def _wait(
    rules: Any, plan: Any, public: Any, own: Any, gone: int, waits: int, desk: Any, mind: Any
) -> None:
    """Value a discard that leaves the hand ready, in silence and with riichi."""
    tile = NONE if gone == KEPT else plainest(own, gone)
    furiten = rules.play_furiten != 0 and waits & (public.discarded[own.seat] | 1 << gone) != 0
    may_declare = rules.play_riichi != 0 and not public.claims[own.seat] and public.left >= 4
    if tile != NONE:
        take(own, tile)
    chance, prize, hazard = 0.0, 0.0, _hazard(mind, 1)
    for declared in range(1 + may_declare):
        tiles, gains, todo = 0.0, 0.0, waits
        while todo:
            kind, todo = lowest(todo), todo & todo - 1
            left = 4 - np.int64(public.seen[kind]) - own.counts[kind] - (kind == gone)
            for claimed in range((left > 0) * (2 - furiten)):
                how = RIICHI * declared | SELF_DRAW * (1 - claimed)
                gain = winnings(rules, plan, public, own, kind, how, desk)
                if gain != NONE:
                    share = left * (CLAIMED_WIN * (WARY if declared else 1) if claimed else 1)
                    tiles, gains = tiles + share, gains + share * (gain + mind.stake)
        if declared:
            gains = gains * (URA if rules.wall_dora else 1) - rules.play_riichi * hazard
        if gains / (tiles + hazard) > chance * prize:
            chance, prize = tiles / (tiles + hazard), gains / tiles
            mind.declare |= declared << gone
    if tile != NONE:
        give(own, tile)
    _credit(mind, gone, chance, prize)


@routine
def _screen(
    rules: Any, tables: Any, plan: Any, public: Any, own: Any, nearest: int, tiles: Any, mind: Any
) -> None:
    """Guess each aim's promise cheaply. `nearest` is the hand's shanten."""
    seat, (held, unseen), best = own.seat, tiles, 0.0
    owned, opened = with_melds(held, public, seat), np.int64(public.claims[seat] > 0)
    for number in range(plan.size):
        aim = plan.aims[number]
        mind.promise[number] = 0
        short = popcount(aim.needs[0] & ~owned[0]) + popcount(aim.needs[1] & ~owned[1])
        short += popcount(aim.needs[2] & ~owned[2])
        if short > 4 or not aim.where >> 4 * seat + public.round & 1:
            continue
        outside = copies(~aim.allowed, held)
        if outside > 6 or (aim.shapes != STANDARD and public.meld_sizes[seat]):
            continue
        total = max(aim.totals[opened, _UPPER], aim.totals[1, _UPPER])
        prize = gain_of(rules, plan, seat, max(total, 0) + mind.dora) + mind.stake + 1e-9
        far = max(nearest + 1, outside - 1)
        if prize * _NARROW[short] * _WIDE[max(far - short, outside - 3, 0)] < FAINT * best:
            continue
        bound, helps, _, _, _, sure = fill(aim, plan, public, seat, held, unseen)
        if bound == NONE:
            continue
        free = max(far - bound, outside - 3, 0)
        if aim.shapes != STANDARD:
            free = max(useful(tables, own.counts, rules.sets, aim.shapes)[0], outside) + 2
        prize *= _WIDE[bound] if copies(helps, unseen) > 6 * bound else _NARROW[bound]
        mind.promise[number] = prize * _WIDE[free] * (1 if total + sure >= rules.minimum else 0.05)
        best = max(best, mind.promise[number])


@routine
def _pursue(
    rules: Any, tables: Any, plan: Any, aim: Any, public: Any, own: Any, options: int, tiles: Any,
    desk: Any, mind: Any,
) -> None:  # fmt: skip
    """Credit each discard with what is left of one aim after it."""
    seat, (held, unseen) = own.seat, tiles
    bound, helps, rest, bound_sets, speed, sure = fill(aim, plan, public, seat, held, unseen)
    sets, usable, dora = sets_left(rules, public, seat) - bound_sets, aim.allowed, mind.dora
    if sets < 0:
        return
    for kind in range(KINDS):
        allowed = aim.allowed >> kind & 1
        mind.rest[kind] = min(copies(1 << kind, rest), 4 - 2 * aim.no_pungs) * allowed
        dora -= public.dora[kind] * own.counts[kind] * (1 - allowed)
    if aim.pair:  # the tables always want a pair, so lend them one
        stand_in = lowest(~rest[0] & 127 << HONORS | 1 << KINDS - 1)
        mind.rest[stand_in], usable = 2, usable & ~(1 << stand_in)
    shanten, mask = useful(tables, mind.rest, sets, aim.shapes)
    if options != 1 << KEPT:
        discards(tables, mind.rest, sets, aim.shapes, desk.shantens, desk.masks)
    for claims in range(np.int64(public.claims[seat] > 0), 2):
        prize = _prize(rules, plan, aim.totals[claims], seat, sure, dora, mind.stake)
        prize *= URA if rules.wall_dora and rules.play_riichi and not claims else 1
        speeds = (speed, FREE_SPEED) if claims else (1.0, 1.0)
        todo, last, chance = options if prize else 0, NONE, 0.0
        while todo:
            kind, todo = lowest(todo), todo & todo - 1
            spare = rest[0] & usable & 1 << kind
            if spare and desk.shantens[kind] > shanten:
                continue  # a step back only looks wide: its useful tiles lead here again
            wide = copies((desk.masks[kind] if spare else mask) & usable, unseen)
            if wide != last:
                last = wide
                chance = _race(mind, bound, copies(helps, unseen), shanten + 1, wide, speeds)
            # A ready hand was valued exactly, and has only the chance to improve still to add.
            needed = kind != KEPT and not rest[0] >> kind & 1
            weight = SET_BACK if needed else IMPROVES if bound + shanten <= 0 else 1.0
            if kind != KEPT and aim.allowed >> kind & 1:
                for _ in range(public.dora[kind] + (plainest(own, kind) != kind)):
                    weight *= DORA_LOST
            _credit(mind, kind, chance, prize * weight)


@routine
def steer(
    rules: Any, tables: Any, plan: Any, haste: float, public: Any, own: Any, options: int,
    desk: Any, mind: Any,
) -> None:  # fmt: skip
    """Value each discard in the mask `options`, where bit `KEPT` stands for no discard."""
    tiles, sets = (
        (layers_of(own.counts), unseen_of(public, own)),
        sets_left(rules, public, own.seat),
    )
    mind.hidden, mind.turns = copies(-1, tiles[1]), max(public.left / 4, 0.5)
    mind.stake = haste * gain_of(rules, plan, 1, plan.typical)  # a win also stops the others'
    reds = own.reds[0] + own.reds[1] + own.reds[2] + public.melded_reds[own.seat]
    mind.dora, mind.declare = doras_in(public, own, public.indicators, public.shown) + reds, 0
    for kind in range(KINDS + 1):
        mind.values[kind] = mind.best[kind] = mind.chances[kind] = 0
    nearest, waits = useful(tables, own.counts, sets, shapes_left(rules))
    if options != 1 << KEPT:
        nearest = discards(tables, own.counts, sets, shapes_left(rules), desk.shantens, desk.masks)
    todo = options
    while todo:
        kind, todo = lowest(todo), todo & todo - 1
        mind.shantens[kind] = nearest if kind == KEPT else desk.shantens[kind]
        if mind.shantens[kind] == 0:
            mask = waits if kind == KEPT else desk.masks[kind]
            _wait(rules, plan, public, own, kind, mask, desk, mind)
    _screen(rules, tables, plan, public, own, nearest, tiles, mind)
    best = 0.0
    for rank in range(CONSIDERED):
        number = 0  # the plainest aim is always looked at
        for other in range(plan.size * (rank > 0)):
            number = other if mind.promise[other] > mind.promise[number] else number
        if mind.promise[number] > FAINT * best:
            best, mind.promise[number] = max(best, mind.promise[number]), 0
            _pursue(rules, tables, plan, plan.aims[number], public, own, options, tiles, desk, mind)
        elif rank:
            break
    for kind in range(KINDS + 1):
        mind.values[kind] = np.sqrt(mind.values[kind])
