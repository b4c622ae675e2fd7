"""Determinise a position by the danger model: deal the hidden tiles as it believes them to lie."""

import numpy as np

from mjlab.decisions.danger.belief import (
    CLOSED,
    EDGE,
    SINGLE,
    TWO_PAIRS,
    TWO_SIDED,
    Belief,
    Model,
    believe,
)
from mjlab.game.events import Engine, view_of
from mjlab.game.masks import kinds_above
from mjlab.game.state import RED, give, plainest, take, tiles_held, turns_taken
from mjlab.game.view import View, gain_on, sets_left, waits_of
from mjlab.game.walls import determinise, undealt
from mjlab.hands.readings import HONORS, NONE
from mjlab.hands.tiles import KINDS
from mjlab.runs.bits import lowest, pop_lowest, popcount
from mjlab.runs.jit import inlined, routine
from mjlab.runs.layout import Floats, Record, Rows, field
from mjlab.runs.streams import Stream, below, uniform

# The wait of a ready hand is two tiles in a row, two with a gap, a single tile, or two pairs.
ROW, GAP, LONE, PAIRS = range(4)
WAITS = 4 * KINDS  # each is numbered by its form and its first kind

TRIES = 12  # to find a wait whose tiles are still to be had
PLAIN_TRIES, LEGAL_TRIES = 15, 30  # to find a hand that meets the minimum; the later ones, a flush
# A hand that is not ready has so many random tiles at the deal, one fewer each turn, to the least.
RANDOM_AT_DEAL, LEAST_RANDOM = 9, 2
PUNG_ODDS = 5  # one set in so many is a pung


class HiddenHand(Record):
    belief: Belief
    cumulative: Floats = field(np.float64, WAITS)  # the chance of each wait or an earlier one


@inlined
def _weight(belief: Belief, shape: int, kind: int) -> tuple[int, float]:
    """The form of a wait of this shape that starts at this kind, and its weight among those."""
    hold, open_ = belief.hold, belief.open
    rank = kind % 9 if kind < HONORS else 9
    if shape == TWO_SIDED and 0 < rank < 7:
        return ROW, hold[kind] * hold[kind + 1] * open_[kind - 1] * open_[kind + 2]
    if shape == EDGE and (rank == 0 or rank == 7):
        return ROW, hold[kind] * hold[kind + 1] * open_[kind - 1 if rank else kind + 2]
    if shape == CLOSED and rank < 7:
        return GAP, hold[kind] * hold[kind + 2] * open_[kind + 1]
    if shape == SINGLE:
        return LONE, hold[kind] * open_[kind]
    if shape == TWO_PAIRS:
        return PAIRS, belief.pairs[kind]
    return ROW, 0.0


@routine
def read_opponent(view: View, model: Model, seat: int, opponent: HiddenHand) -> None:
    """Fill in the belief about the opponent at this seat, and the chances of its waits."""
    belief, cumulative = opponent.belief, opponent.cumulative
    believe(model, view.rules.play_furiten, view.public, view.own.counts, seat, belief)
    for wait in range(WAITS):
        cumulative[wait] = 0
    for shape in (TWO_SIDED, EDGE, CLOSED, SINGLE, TWO_PAIRS):
        total = 1e-300
        for kind in range(KINDS):
            total += _weight(belief, shape, kind)[1]
        for kind in range(KINDS):
            form, weight = _weight(belief, shape, kind)
            cumulative[form * KINDS + kind] += belief.shapes[shape] * weight / total
    for wait in range(1, WAITS):
        cumulative[wait] += cumulative[wait - 1]


@inlined
def _sample_wait(opponent: HiddenHand, first: int, stream: Stream) -> int:
    """One of the waits from `first` on, by their chances."""
    cumulative, wait = opponent.cumulative, first
    floor = cumulative[first - 1] if first else 0.0
    height = floor + uniform(stream) * (cumulative[WAITS - 1] - floor)
    while wait < WAITS - 1 and cumulative[wait] < height:
        wait += 1
    return wait


@routine
def _hand_out(engine: Engine, seat: int, kind: int, step: int, size: int) -> bool:
    """Give a seat `size` tiles, `step` apart, if they are still to be had."""
    for number in range(size):
        if undealt(engine, kind + step * number)[0] < (1 if step else size):
            return False
    for number in range(size):
        tile = kind + step * number
        left, red = undealt(engine, tile)
        if red and below(engine.scratch.stream, left) == 0:
            tile = RED + tile // 9
        give(engine.table.own[seat], tile)
    return True


@routine
def _hand_out_group(engine: Engine, seat: int, size: int, belief: Belief, suit: int) -> None:
    """Give a seat a set or a pair that it is likely to hold; of honors or `suit`, unless NONE."""
    stream, hold = engine.scratch.stream, belief.hold
    for _ in range(4 * TRIES):
        kind = below(stream, KINDS)
        step = int(size == 3 and below(stream, PUNG_ODDS) > 0)
        kind = kind if suit == NONE or kind >= HONORS else 9 * suit + kind % 9
        if step and (kind >= HONORS or kind % 9 > 6):
            continue
        likely = hold[kind] * hold[kind + step] * (hold[kind + 2 * step] if size == 3 else 1.0)
        if likely > 2 * uniform(stream) and _hand_out(engine, seat, kind, step, size):
            return


@inlined
def _hand_out_wait(engine: Engine, seat: int, sets: int, opponent: HiddenHand) -> int:
    """Give a seat the tiles of a wait. Returns its form, or `NONE` if none was found."""
    for _ in range(TRIES):
        form, kind = divmod(_sample_wait(opponent, 0, engine.scratch.stream), KINDS)
        step = 1 if form == ROW else 2 if form == GAP else 0
        if (sets or form == LONE) and _hand_out(engine, seat, kind, step, 1 if form == LONE else 2):
            return form
    return NONE


@routine
def _take_back(engine: Engine, seat: int, sets: int) -> None:
    """Take some of a seat's hand back, leaving room for random tiles."""
    own, turn = engine.table.own[seat], turns_taken(engine.table.public, seat)
    least = LEAST_RANDOM + (engine.rules.play_riichi > 0)  # the quick hands have declared riichi
    found = 4 * turn // 5 if engine.rules.minimum > 1 else turn  # a pattern's tiles come slowly
    kept = max(3 * sets + 1 - max(RANDOM_AT_DEAL - found, least), min(sets, 1) * 2)
    while tiles_held(own) > kept:
        place, kind = below(engine.scratch.stream, tiles_held(own)), 0
        while place >= own.counts[kind]:
            place, kind = int(place - np.int64(own.counts[kind])), kind + 1
        take(own, plainest(own, kind))


@routine
def _hand_out_ready(engine: Engine, seat: int, sets: int, opponent: HiddenHand, flush: bool) -> int:
    """Give a seat a wait as believed, and sets around it. Returns as `_hand_out_wait` does."""
    form = _hand_out_wait(engine, seat, sets, opponent)
    if form == NONE:
        return NONE
    paired = form == LONE
    for _ in range(TRIES if form == PAIRS else 0):
        second = _sample_wait(opponent, PAIRS * KINDS, engine.scratch.stream) % KINDS
        paired = paired or _hand_out(engine, seat, second, 0, 2)
    suit = lowest(kinds_above(engine.table.own[seat].counts, 0)) // 9 if flush else NONE
    suit = suit if suit < 3 else below(engine.scratch.stream, 3)
    if not paired:
        _hand_out_group(engine, seat, 2, opponent.belief, suit)
    for _ in range(sets if form == LONE else sets - 1):
        _hand_out_group(engine, seat, 3, opponent.belief, suit)
    return form


@inlined
def _is_as_believed(view: View, form: int) -> bool:
    """Whether the hand can win, and its sets have added no waits to those that were drawn."""
    public, seat = view.public, view.own.seat
    waits = waits_of(view) if tiles_held(view.own) == 3 * sets_left(view) + 1 else 0
    barred = public.discarded[seat] | (public.passed[seat] if public.riichi[seat] else 0)
    if popcount(waits) > 1 + (form in (ROW, PAIRS)):
        return False
    if view.rules.play_furiten and waits & barred:
        return False
    while waits:
        kind, waits = pop_lowest(waits)
        if gain_on(view, kind, 0, 0) != NONE:
            return True
    return False


@routine
def determinise_by_belief(engine: Engine, viewer: int, opponents: Rows[HiddenHand]) -> None:
    """As `determinise`, but each opponent is ready as often as believed, on a wait as believed.

    Any other is a few tiles short of a complete hand. Under a minimum, that hand would meet it.
    """
    for seat in range(4):
        if seat == viewer:
            continue
        view, opponent = view_of(engine, seat), opponents[seat]
        ready, sets = uniform(engine.scratch.stream) < opponent.belief.ready, sets_left(view)
        for tried in range(LEGAL_TRIES if ready or engine.rules.minimum > 1 else 0):
            for kind in range(KINDS):
                while view.own.counts[kind]:
                    take(view.own, plainest(view.own, kind))
            form = _hand_out_ready(engine, seat, sets, opponent, tried >= PLAIN_TRIES)
            if _is_as_believed(view, form):
                break
        if not tiles_held(view.own):
            ready = False
            for group in range(sets + 1):
                _hand_out_group(engine, seat, 3 if group else 2, opponent.belief, NONE)
        if not ready:
            _take_back(engine, seat, sets)
    determinise(engine, viewer)
