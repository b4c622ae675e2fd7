"""A Bayesian belief about one opponent: ready or not, on which waits, for how much.

Each way of waiting is a hypothesis: two tiles in a row, a gap, a single tile, two pairs. Its weight
is a prior for its shape, times the ways to hold it from the unseen tiles, times the likelihood of
the opponent's discards. A tile's danger is the share of the weight that waits on it. Nothing here
knows of suji or walls: a discard rules out the shapes that wait on it, a tile with no copy unseen
rules out those that need it, and what is left is what is dangerous.
"""

from typing import NamedTuple

import numpy as np

from mjlab.game.masks import copies_in, unseen_copies
from mjlab.game.state import DRAWN, KIND_OF, Public
from mjlab.game.view import View
from mjlab.hands.readings import CLAIMED, HONORS, KIND, NONE, PUNG
from mjlab.hands.tiles import KINDS, SUITED_KINDS
from mjlab.runs.arithmetic import exp, log, power
from mjlab.runs.bits import lowest, popcount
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
    # For each tile that it waits on, where the rules do not forbid that
    waits_discarded: float
    waits_passed: float
    open_terminal: float  # a terminal, in an open hand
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


class StakeTerms(NamedTuple):
    """The terms in the log of what a deal-in costs."""

    base: float
    riichi: float
    dealer: float
    dora_shown: float
    claims: float
    one_suit: float
    honor_pungs: float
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
    one_suit: int  # of two claimed sets or more, or NONE
    dora: int  # in melds
    honor_pungs: int


EARLY = 6  # discards
CLASSES = ("middle", "two_or_eight", "terminal", "honor")
CLASS_OF = np.array([3 if k >= HONORS else 2 - min(k % 9, 8 - k % 9, 2) for k in range(KINDS)])
_MIDDLE = sum(1 << kind for kind in range(KINDS) if CLASS_OF[kind] == 0)
_RANKS = 0b111_111_111  # one suit's part of a mask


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
    one_suit = lowest(suits) if popcount(suits) == 1 and public.claims[seat] > 1 else NONE
    return Evidence(seat, early & ~last, late & ~last, last, streak, one_suit, dora, honors)


@inlined
def _add(belief: Belief, shape: int, weight: float, waits: tuple[int, int, int]) -> float:
    """Add a hypothesis that waits on up to three kinds. Returns its weight before the evidence."""
    a, b, c = waits
    left = weight * belief.open[a]
    left *= (belief.open[b] if b != NONE else 1.0) * (belief.open[c] if c != NONE else 1.0)
    belief.shapes[shape] += left
    for kind in waits:
        if kind != NONE:
            belief.waits[kind] += left
    return weight


@inlined
def _weigh_waits(
    f: Factors, furiten: int, public: Public, counts: Ints, shown: Evidence, belief: Belief
) -> float:
    """Fill in the belief's waits and shapes. Returns the share of the weight that is left."""
    seat, hold = shown.seat, belief.hold
    thrown, hidden = shown.early | shown.late | shown.last, 0
    for kind in range(KINDS):
        hidden += unseen_copies(public, counts, kind)
    usual, each_suit = KINDS / max(hidden, 1), popcount(thrown & SUITED_KINDS) / 3
    for shape in range(len(SHAPES)):
        belief.shapes[shape] = 0

    # Each kind by itself: holding it, waiting on it, a single wait and a pair.
    before = pairs = squares = pairs_before = 0.0
    suit_factor = 1.0
    for kind in range(KINDS):
        unseen, bit = unseen_copies(public, counts, kind), 1 << kind
        rank, edge = kind % 9, CLASS_OF[kind]
        if kind == HONORS:
            suit_factor = 1.0
        elif rank == 0:
            suit_factor = power(f.suit_discarded, popcount((thrown >> kind) & _RANKS) - each_suit)
            if shown.one_suit != NONE and shown.one_suit != kind // 9:
                suit_factor *= f.off_suit
        likely = suit_factor * (f.holds_dora if public.dora[kind] else 1.0)
        likely *= f.holds_early if shown.early & bit else f.holds_late if shown.late & bit else 1.0
        likely *= f.holds_last if shown.last & bit else 1.0
        inward = 0 if kind >= HONORS or rank == 4 else bit << 1 if rank < 4 else bit >> 1
        likely *= f.holds_beyond_early if shown.early & inward else 1.0
        hold[kind] = unseen * usual * likely
        open_ = f.open_terminal if public.claims[seat] and edge == 2 else 1.0
        open_ *= f.waits_held if counts[kind] else 1.0
        if public.discarded[seat] & bit:
            open_ *= 0.0 if furiten else f.waits_discarded
        if public.passed[seat] & bit:
            open_ *= 0.0 if furiten and public.riichi[seat] else f.waits_passed
        belief.open[kind], belief.waits[kind] = open_, 0.0
        single = f.single * (1.0, f.single_two, f.single_terminal, f.single_honor)[edge]
        before += _add(belief, SINGLE, single * hold[kind], (kind, NONE, NONE))
        before += _add(belief, OTHER, f.other * np.square(1.0 + unseen), (kind, NONE, NONE))
        pair = hold[kind] * max(unseen - 1, 0) * usual
        pair *= (1.0, f.pair_two, f.pair_terminal, f.pair_honor)[edge]
        belief.pairs[kind] = pair * open_
        pairs_before, pairs = pairs_before + pair, pairs + pair * open_
        squares += np.square(belief.pairs[kind])

    # Tiles of one suit together, from this kind up.
    for kind in range(HONORS):
        rank = kind % 9
        if rank < 8:
            both = hold[kind] * hold[kind + 1]
            if rank == 0 or rank == 7:
                wait = kind + 2 if rank == 0 else kind - 1
                before += _add(belief, EDGE, f.edge * both, (wait, NONE, NONE))
            else:
                before += _add(belief, TWO_SIDED, f.two_sided * both, (kind - 1, kind + 2, NONE))
        if rank < 7:
            gap = hold[kind] * hold[kind + 2]
            # From 1-3-5, letting the 5 go leaves a wait on the 2.
            bait = (1 << (kind + 4) if rank < 5 else 0) | (1 << (kind - 2) if rank > 1 else 0)
            gap *= f.trap if (shown.last | shown.late) & bait else 1.0
            before += _add(belief, CLOSED, f.closed * gap, (kind + 1, NONE, NONE))
        if 1 <= rank <= 3:
            run = f.three_sided * hold[kind] * hold[kind + 1] * hold[kind + 2]
            run *= hold[kind + 3] * hold[kind + 4]
            before += _add(belief, THREE_SIDED, run, (kind - 1, kind + 2, kind + 5))

    # Any two different pairs: half of the square of their sum, minus the sum of their squares.
    belief.shapes[TWO_PAIRS] = f.two_pairs * max(pairs * pairs - squares, 0.0) / 2
    before += f.two_pairs * np.square(pairs_before) / 2
    total = 1e-300
    for shape in range(len(SHAPES)):
        total += belief.shapes[shape]
    for shape in range(len(SHAPES)):
        belief.shapes[shape] /= total
    for kind in range(KINDS):
        with_another = f.two_pairs * belief.pairs[kind] * (pairs - belief.pairs[kind])
        share = (belief.waits[kind] + with_another) / total
        belief.waits[kind] = share / (1 + f.doubt * share)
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
    turn, claims = public.river_sizes[seat] / 10, np.float64(public.claims[seat])
    one_suit = np.float64(shown.one_suit != NONE)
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
    )
    stake_terms = StakeTerms(
        base=1.0,
        riichi=np.float64(public.riichi[seat] > 0),
        dealer=np.float64(seat == 0),
        dora_shown=np.float64(min(shown.dora, 5)),
        claims=claims,
        one_suit=one_suit,
        honor_pungs=np.float64(shown.honor_pungs),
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

    Returns that of a tile drawn at random.
    """
    public, own = view.public, view.own
    for kind in range(KINDS):
        costs[kind] = 0
    for seat in range(4):
        if seat != own.seat:
            believe(model, view.rules.play_furiten, public, own.counts, seat, belief)
            for kind in range(KINDS):
                stake = belief.stake * (belief.dora if public.dora[kind] else 1.0)
                costs[kind] += belief.ready * belief.waits[kind] * stake
    total = hidden = 0.0
    for kind in range(KINDS):
        unseen = unseen_copies(public, own.counts, kind)
        total, hidden = total + unseen * costs[kind], hidden + unseen
    return total / max(hidden, 1.0)
