"""A Bayesian belief about one opponent: ready or not, on which waits, for how much.

Each way of waiting is a hypothesis: two tiles in a row, a gap, a single tile, two pairs. Its weight
is a prior for its shape, times the ways to hold it from the unseen tiles, times the likelihood of
the opponent's discards. A tile's danger is the share of the weight that waits on it. Nothing here
knows of suji or walls: a discard rules out the shapes that wait on it, a tile with no copy unseen
rules out those that need it, and what is left is what is dangerous.
"""

from typing import NamedTuple

import numpy as np

from mjlab.game.masks import copies_in, kinds_above, unseen_copies
from mjlab.game.state import DORA_OF, DRAWN, KIND_OF, Public, turns_taken
from mjlab.game.view import View
from mjlab.hands.readings import CLAIMED, HONORS, KIND, NONE, PUNG
from mjlab.hands.tiles import KINDS, SUITED_KINDS, mask_of
from mjlab.runs.arithmetic import exp, log, power
from mjlab.runs.bits import lowest, pop_lowest, popcount
from mjlab.runs.jit import inlined, routine
from mjlab.runs.layout import Floats, Ints, Record, field

SHAPES = ("two_sided", "three_sided", "closed", "edge", "single", "two_pairs", "other")
TWO_SIDED, THREE_SIDED, CLOSED, EDGE, SINGLE, TWO_PAIRS, OTHER = range(len(SHAPES))


class Factors(Record):
    """What a hypothesis's weight is multiplied by."""

    # For its shape
    two_sided: float
    three_sided: float
    closed: float
    edge: float
    single: float
    two_pairs: float
    other: float
    # For a single tile or a pair that is an honor, a terminal, or a 2 or 8
    single_honor: float
    single_terminal: float
    single_two: float
    pair_honor: float
    pair_terminal: float
    pair_two: float
    # For each tile that it holds
    holds_early: float  # the opponent discarded one early
    holds_late: float  # or later, from the hand
    holds_last: float  # or last from the hand
    holds_beyond_early: float  # or discarded early its neighbour toward the middle
    holds_dora: float
    suit_discarded: float  # for each discard of its suit above the average
    off_suit: float  # the opponent's melds are all of another suit
    off_river_suit: float  # for each unit of `Evidence.flush`
    # For each tile that it waits on, where the rules do not forbid that
    waits_discarded: float
    waits_passed: float
    open_terminal: float  # a terminal, in an open hand
    open_honor: float
    trap: float  # a closed wait that a late discard makes look safe
    waits_held: float  # a tile that one has kept: had it gone, the hand might be over
    # Not a factor, but how much a high chance is distrusted: see `believe`
    doubt: float


class ReadyTerms(NamedTuple):
    """The terms in the log odds of being ready."""

    base: float
    turn: float
    turn_squared: float
    claims: float
    claims_squared: float
    claims_by_turn: float
    streak: float  # of discarding the tile just drawn
    middle_discards: float
    waits_left: float
    one_suit: float
    facing_riichi: float  # and so perhaps folding
    river_suit: float
    unknown: float  # discards that were not typed


class StakeTerms(NamedTuple):
    """The terms in the log of what a deal-in costs."""

    base: float
    riichi: float
    dealer: float
    dora_shown: float
    claims: float
    one_suit: float
    honor_pungs: float
    river_suit: float
    ippatsu: float
    dora_unseen: float
    dora_tile: float  # the tile dealt in is a dora


FACTORS, READY, STAKES = Factors.dtype.names or (), ReadyTerms._fields, StakeTerms._fields


class Model(Record):
    factor: Factors
    ready: Floats = field(np.float64, len(READY))
    stakes: Floats = field(np.float64, len(STAKES))


class Belief(Record):
    ready: float  # to win on some discard
    waits: Floats = field(np.float64, KINDS)  # the chance that each kind wins, if ready
    shapes: Floats = field(np.float64, len(SHAPES))
    stake: float  # what the discarder would pay; for a dora, times `dora`
    dora: float
    # The working, for fitting the model and for dealing hands from it
    ready_terms: Floats = field(np.float64, len(READY))
    stake_terms: Floats = field(np.float64, len(STAKES))
    hold: Floats = field(np.float64, KINDS)  # the weight of holding each kind
    open: Floats = field(np.float64, KINDS)  # the factor for waiting on it
    pairs: Floats = field(np.float64, KINDS)  # the weight of waiting on a pair of it


class Evidence(NamedTuple):
    """What an opponent's river and melds show."""

    seat: int
    early: int  # masks of the kinds discarded early,
    late: int  # later from the hand,
    last: int  # and last from the hand
    streak: int  # the discards since then
    suit: int  # of the claimed sets, if they have just one; or NONE
    one_suit: bool  # and there are two claims or more
    flush: float  # how long the river spared that suit
    dora: int  # in melds
    honor_pungs: int


EARLY, READ_AT = 6, 5  # discards
CLASSES = ("middle", "two_or_eight", "terminal", "honor")
CLASS_OF = np.array([3 if k >= HONORS else 2 - min(k % 9, 8 - k % 9, 2) for k in range(KINDS)])
_RANKS = 0b111_111_111  # one suit's part of a mask


def _ranks(*ranks: int) -> int:
    return mask_of(kind for kind in range(HONORS) if kind % 9 + 1 in ranks)


_MIDDLE, _TERMINALS = _ranks(3, 4, 5, 6, 7), _ranks(1, 9)
_BELOW_FIVE, _ABOVE_FIVE = _ranks(1, 2, 3, 4), _ranks(6, 7, 8, 9)
_UP_TO_SIX, _FROM_FOUR = _ranks(2, 3, 4, 5, 6), _ranks(4, 5, 6, 7, 8)


@inlined
def _flush(public: Public, seat: int, suit: int) -> float:
    """A flush lets the other suits go first. Three such discards say nothing; eight count as 1."""
    others = 0
    for turn in range(0 if suit == NONE else public.river_sizes[seat]):
        kind = KIND_OF[public.rivers[seat, turn]]
        if kind // 9 == suit:
            break
        others += kind < HONORS
    return min(max(others - 3, 0), 7) / 5


@inlined
def _evidence(public: Public, seat: int) -> Evidence:
    early = late = last = streak = 0
    for turn in range(public.riichi[seat] or public.river_sizes[seat]):
        bit = 1 << KIND_OF[public.rivers[seat, turn]]
        early |= bit if turn < EARLY else 0
        if public.marks[seat, turn] & DRAWN:
            streak += 1
        else:
            late |= bit if turn >= EARLY else 0
            last, streak = bit, 0
    suits, honors, dora = 0, 0, public.melded_reds[seat]
    for place in range(public.meld_sizes[seat]):
        meld = public.melds[seat, place]
        first = meld & KIND
        honors += first >= HONORS
        if meld & CLAIMED and first < HONORS:
            suits |= 1 << (first // 9)
        for kind in range(first, first + (1 if meld & PUNG else 3)):
            dora += public.dora[kind] * copies_in(meld, kind)
    suit = lowest(suits) if popcount(suits) == 1 else NONE
    one_suit, flush = suit != NONE and public.claims[seat] > 1, _flush(public, seat, suit)
    early, late = early & ~last, late & ~last
    return Evidence(seat, early, late, last, streak, suit, one_suit, flush, dora, honors)


@inlined
def _scale(values: Floats, kinds: int, factor: float) -> None:
    while kinds:
        kind, kinds = pop_lowest(kinds)
        values[kind] *= factor


@inlined
def _weigh_holding(
    f: Factors, public: Public, counts: Ints, shown: Evidence, belief: Belief
) -> float:
    """Fill in the belief's `hold`. Returns 1 ÷ the mean unseen copies of a kind."""
    hold, hidden = belief.hold, 0
    for kind in range(KINDS):
        hidden += unseen_copies(public, counts, kind)
    usual = KINDS / max(hidden, 1)
    for kind in range(KINDS):
        hold[kind] = usual * unseen_copies(public, counts, kind)

    thrown, per_discard = shown.early | shown.late | shown.last, log(f.suit_discarded)
    each_suit = popcount(thrown & SUITED_KINDS) / 3
    off_suit = power(f.off_river_suit, shown.flush) if shown.flush else 1.0
    off_suit *= f.off_suit if shown.one_suit else 1.0
    for suit in range(3):
        factor = exp(per_discard * (popcount((thrown >> (9 * suit)) & _RANKS) - each_suit))
        factor *= 1.0 if suit == shown.suit else off_suit
        for rank in range(9):
            hold[9 * suit + rank] *= factor
    beyond_early = ((shown.early >> 1) & _BELOW_FIVE) | ((shown.early << 1) & _ABOVE_FIVE)
    _scale(hold, kinds_above(public.dora, 0), f.holds_dora)
    _scale(hold, shown.early, f.holds_early)
    _scale(hold, shown.late & ~shown.early, f.holds_late)
    _scale(hold, shown.last, f.holds_last)
    _scale(hold, beyond_early, f.holds_beyond_early)
    return usual


@inlined
def _weigh_waiting(
    f: Factors, furiten: int, public: Public, counts: Ints, seat: int, belief: Belief
) -> None:
    """Fill in the belief's `open`."""
    held, terminals = kinds_above(counts, 0), _TERMINALS if public.claims[seat] else 0
    discarded, passed = public.discarded[seat], public.passed[seat]
    if_held, if_terminal = f.waits_held, f.open_terminal
    if_honor = f.open_honor if public.claims[seat] else 1.0
    if_discarded = 0.0 if furiten else f.waits_discarded
    if_passed = 0.0 if furiten and public.riichi[seat] else f.waits_passed
    for kind in range(KINDS):
        bit = 1 << kind
        factor = (if_held if held & bit else 1.0) * (if_terminal if terminals & bit else 1.0)
        factor *= (if_discarded if discarded & bit else 1.0) * (if_passed if passed & bit else 1.0)
        belief.open[kind] = factor * (if_honor if kind >= HONORS else 1.0)


@inlined
def _for_class(kind: int, factors: tuple[float, float, float]) -> float:
    two_or_eight, terminal, honor = factors
    suited = terminal if (_TERMINALS >> kind) & 1 else two_or_eight
    return 1.0 if (_MIDDLE >> kind) & 1 else suited if kind < HONORS else honor


@inlined
def _weigh_one_kind(
    f: Factors, public: Public, counts: Ints, usual: float, belief: Belief
) -> float:
    """Start the belief's waits and shapes with single waits, two pairs and the other shapes.

    Returns their weight before the evidence of `open`.
    """
    singles = others = pairs = squares = before = pairs_before = 0.0
    by_class = f.single_two, f.single_terminal, f.single_honor
    pair_by_class = f.pair_two, f.pair_terminal, f.pair_honor
    for kind in range(KINDS):
        unseen, open_ = unseen_copies(public, counts, kind), belief.open[kind]
        single = f.single * _for_class(kind, by_class) * belief.hold[kind]
        other = f.other * np.square(1.0 + unseen)
        pair = _for_class(kind, pair_by_class) * belief.hold[kind] * max(unseen - 1, 0) * usual
        belief.waits[kind], belief.pairs[kind] = (single + other) * open_, pair * open_
        singles, others = singles + single * open_, others + other * open_
        pairs, squares = pairs + pair * open_, squares + np.square(pair * open_)
        before, pairs_before = before + (single + other), pairs_before + pair

    # Any two different pairs: half of the square of their sum, minus the sum of their squares.
    two_pairs = f.two_pairs
    for kind in range(KINDS):
        belief.waits[kind] += two_pairs * belief.pairs[kind] * (pairs - belief.pairs[kind])
    belief.shapes[SINGLE], belief.shapes[OTHER] = singles, others
    belief.shapes[TWO_PAIRS] = two_pairs * max(pairs * pairs - squares, 0.0) / 2
    return before + two_pairs * np.square(pairs_before) / 2


@inlined
def _add(belief: Belief, weight: float, waits: tuple[int, ...]) -> float:
    """Add a hypothesis that waits on these kinds. Returns its weight after the evidence."""
    for kind in waits:
        weight *= belief.open[kind]
    for kind in waits:
        belief.waits[kind] += weight
    return weight


@inlined
def _weigh_chows(f: Factors, shown: Evidence, belief: Belief) -> float:
    """The same for the waits that would complete a chow."""
    hold, late = belief.hold, shown.last | shown.late
    # From 1-3-5, letting the 5 go leaves a wait on the 2.
    trapped = ((late >> 3) & _UP_TO_SIX) | ((late << 3) & _FROM_FOUR)
    two_sided = three_sided = closed = edge = before = 0.0
    for one in range(0, HONORS, 9):
        for kind in range(one + 1, one + 7):
            row = f.two_sided * hold[kind] * hold[kind + 1]
            two_sided, before = two_sided + _add(belief, row, (kind - 1, kind + 2)), before + row
        for kind in range(one + 1, one + 4):
            run = f.three_sided * hold[kind] * hold[kind + 1] * hold[kind + 2]
            run *= hold[kind + 3] * hold[kind + 4]
            three_sided += _add(belief, run, (kind - 1, kind + 2, kind + 5))
            before += run
        for wait in range(one + 1, one + 8):
            gap = f.closed * hold[wait - 1] * hold[wait + 1]
            gap *= f.trap if (trapped >> wait) & 1 else 1.0
            closed, before = closed + _add(belief, gap, (wait,)), before + gap
        low, high = f.edge * hold[one] * hold[one + 1], f.edge * hold[one + 7] * hold[one + 8]
        edge += _add(belief, low, (one + 2,)) + _add(belief, high, (one + 6,))
        before += low + high
    belief.shapes[TWO_SIDED], belief.shapes[THREE_SIDED] = two_sided, three_sided
    belief.shapes[CLOSED], belief.shapes[EDGE] = closed, edge
    return before


@inlined
def _weigh_waits(
    f: Factors, furiten: int, public: Public, counts: Ints, shown: Evidence, belief: Belief
) -> float:
    """Fill in the belief's waits and shapes. Returns the share of the weight that is left."""
    usual = _weigh_holding(f, public, counts, shown, belief)
    _weigh_waiting(f, furiten, public, counts, shown.seat, belief)
    before = _weigh_one_kind(f, public, counts, usual, belief)
    before += _weigh_chows(f, shown, belief)
    total, doubt = 1e-300, f.doubt
    for shape in range(len(SHAPES)):
        total += belief.shapes[shape]
    for shape in range(len(SHAPES)):
        belief.shapes[shape] /= total
    for kind in range(KINDS):
        belief.waits[kind] /= total + doubt * belief.waits[kind]
    return total / before


@routine
def believe(
    model: Model, furiten: int, public: Public, counts: Ints, seat: int, belief: Belief
) -> None:
    """Fill in what someone who holds `counts` should believe of the opponent at this seat.

    weight(h) = factor(h's shape) × Π hold(tile that h holds) × Π open(tile that h waits on)
    hold(k)   = k's unseen copies ÷ the mean for a kind × the factors that apply to k
    share(k)  = Σ weight(h) of those that wait on k ÷ Σ weight(h)
    waits(k)  = share(k) ÷ (1 + doubt × share(k))
    ready     = 1 ÷ (1 + exp(−model.ready · ReadyTerms)), or 1 after riichi
    stake     = exp(model.stakes · StakeTerms)
    """
    shown = _evidence(public, seat)
    share_left = _weigh_waits(model.factor, furiten, public, counts, shown, belief)
    turn, claims = turns_taken(public, seat) / 10, np.float64(public.claims[seat])
    one_suit, dora_unseen = np.float64(shown.one_suit), 0.0
    for number in range(public.indicators_shown):
        dora_unseen += unseen_copies(public, counts, DORA_OF[public.indicators[number]])
    any_riichi = public.riichi[0] | public.riichi[1] | public.riichi[2] | public.riichi[3]
    ready_terms = ReadyTerms(
        base=1.0,
        turn=turn,
        turn_squared=turn * turn,
        claims=claims,
        claims_squared=claims * claims / 3,
        claims_by_turn=claims * turn,
        streak=min(shown.streak, 6) / 3,
        middle_discards=popcount((shown.early | shown.late | shown.last) & _MIDDLE) / 3,
        waits_left=log(share_left + 1e-3),
        one_suit=one_suit,
        facing_riichi=np.float64(any_riichi > 0),
        river_suit=shown.flush,
        unknown=public.unknown[seat] / 10,
    )
    stake_terms = StakeTerms(
        base=1.0,
        riichi=np.float64(public.riichi[seat] > 0),
        dealer=np.float64(seat == 0),
        dora_shown=np.float64(min(shown.dora, 5)),
        claims=claims,
        one_suit=one_suit,
        honor_pungs=np.float64(shown.honor_pungs),
        river_suit=shown.flush,
        ippatsu=np.float64(0 < public.riichi[seat] == turns_taken(public, seat)),
        dora_unseen=dora_unseen,
        dora_tile=0.0,  # that depends on the tile, so it is kept apart as `belief.dora`
    )
    log_odds = log_stake = 0.0
    for number in range(len(READY)):
        belief.ready_terms[number] = ready_terms[number]
        log_odds += model.ready[number] * ready_terms[number]
    for number in range(len(STAKES)):
        belief.stake_terms[number] = stake_terms[number]
        log_stake += model.stakes[number] * stake_terms[number]
    belief.ready = 1.0 if public.riichi[seat] else 1 / (1 + exp(-log_odds))
    belief.stake, belief.dora = exp(log_stake), exp(model.stakes[len(STAKES) - 1])


@routine
def price_danger(view: View, model: Model, belief: Belief, costs: Floats) -> float:
    """Fill in each discard's expected cost: Σ ready × waits × stake, over the three opponents.

    Returns that of a tile drawn at random. For speed it passes over an opponent who has not called
    or declared, until its `READ_AT`-th discard.
    """
    public, own = view.public, view.own
    for kind in range(KINDS):
        costs[kind] = 0
    for seat in range(4):
        readable = (
            public.claims[seat] or public.riichi[seat] or turns_taken(public, seat) >= READ_AT
        )
        if seat != own.seat and readable:
            believe(model, view.rules.play_furiten, public, own.counts, seat, belief)
            loss, dora = belief.ready * belief.stake, belief.dora
            for kind in range(KINDS):
                costs[kind] += loss * belief.waits[kind] * (dora if public.dora[kind] else 1.0)
    total = hidden = 0.0
    for kind in range(KINDS):
        unseen = unseen_copies(public, own.counts, kind)
        total, hidden = total + unseen * costs[kind], hidden + unseen
    return total / max(hidden, 1.0)
