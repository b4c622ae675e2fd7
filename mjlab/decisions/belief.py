"""A Bayesian belief about one opponent: ready or not, on which waits, for how much.

Each way of waiting is a hypothesis: two tiles in a row, a gap, a single tile, two pairs. Its weight
is a prior for its shape, times the ways to hold it from the unseen tiles, times the likelihood of
the opponent's discards. A tile's danger is the share of the weight that waits on it. Nothing here
knows of suji or walls: a discard rules out the shapes that wait on it, a tile with no copy unseen
rules out those that need it, and what is left is what is dangerous.
"""

from typing import Any

import numpy as np

from mjlab.hands.readings import CLAIMED, HONORS, KIND, NONE, PUNG
from mjlab.hands.tiles import KINDS
from mjlab.rules.view import DRAWN, KIND_OF, copies_in
from mjlab.runs.arithmetic import exp, log, power
from mjlab.runs.bits import popcount
from mjlab.runs.jit import inlined, routine

SHAPES = ("two_sided", "three_sided", "closed", "edge", "single", "two_pairs", "other")
TWO_SIDED, THREE_SIDED, CLOSED, EDGE, SINGLE, TWO_PAIRS, OTHER = range(len(SHAPES))

# Factors on a hypothesis's weight.
FACTORS = (
    *SHAPES,
    *("single_honor", "single_terminal", "single_two", "pair_honor", "pair_terminal", "pair_two"),
    # It holds a tile that the opponent discarded early, later, or last from the hand.
    *("holds_early", "holds_late", "holds_last", "holds_beyond_early", "holds_dora"),
    # For each discard of its suit above the average; beside melds that are all of another suit.
    *("suit_discarded", "off_suit"),
    # It waits on a tile that they discarded or let pass, where the rules do not forbid that.
    *("waits_discarded", "waits_passed", "open_terminal", "trap"),
)
# Terms in the log odds of being ready, and in the log of what a deal-in costs.
READY = (
    *("base", "turn", "turn_squared", "claims", "claims_squared", "claims_by_turn", "streak"),
    *("middle_discards", "waits_left", "one_suit"),
)
STAKES = (
    "base",
    "riichi",
    "dealer",
    "dora_shown",
    "claims",
    "one_suit",
    "honor_pungs",
    "dora_tile",
)

MODEL = np.dtype(
    [
        ("factor", [(name, np.float64) for name in FACTORS]),
        ("ready", np.float64, len(READY)),
        ("stakes", np.float64, len(STAKES)),
    ],
    align=True,
)

BELIEF = np.dtype(
    [
        ("ready", np.float64),  # to win on some discard
        ("waits", np.float64, KINDS),  # the chance that each kind wins, if ready
        ("shapes", np.float64, len(SHAPES)),
        ("stake", np.float64),  # what the discarder would pay; for a dora, times `dora`
        ("dora", np.float64),
        ("ready_terms", np.float64, len(READY)),
        ("stake_terms", np.float64, len(STAKES)),
        *((name, np.float64, KINDS) for name in ("hold", "open", "pairs")),
    ],
    align=True,
)

# Rough figures for one's own chances, which the advice and the balanced player share.
CLAIMED_WIN = 1.8  # chances to win on a discard, for each to draw the tile
WARY = 0.7  # what is left of those against a riichi
URA = 1.25  # what ura dora and ippatsu multiply a riichi by

EARLY = 6  # discards
_EDGE = np.array([3 if k >= HONORS else 2 - min(k % 9, 8 - k % 9, 2) for k in range(KINDS)])
_SUIT = np.arange(KINDS) // 9
_MIDDLE = sum(1 << kind for kind in range(KINDS) if _EDGE[kind] == 0)


@inlined
def _river(public: Any, seat: int) -> tuple[int, int, int, int]:
    """The kinds discarded early and later from the hand, the last such, and how long ago it was."""
    early = late = last = streak = 0
    for turn in range(public.river_sizes[seat]):
        bit = 1 << KIND_OF[public.rivers[seat, turn]]
        if public.riichi[seat] and turn >= public.riichi[seat]:
            break
        early |= bit if turn < EARLY else 0
        if public.marks[seat, turn] & DRAWN:
            streak += 1
        else:
            late, last, streak = late | (bit if turn >= EARLY else 0), bit, 0
    return early & ~last, late & ~last, last, streak


@inlined
def _melds(public: Any, seat: int) -> tuple[int, int, int]:
    """The one suit of the claimed sets or NONE, the dora in melds, and the pungs of honors."""
    suits = honors = 0
    dora = public.melded_reds[seat]
    for place in range(public.meld_sizes[seat]):
        meld = public.melds[seat, place]
        honors += meld & KIND >= HONORS
        suits |= 1 << _SUIT[meld & KIND] & 7 if meld & CLAIMED else 0
        for kind in range(meld & KIND, (meld & KIND) + (1 if meld & PUNG else 3)):
            dora += public.dora[kind] * copies_in(meld, kind)
    return suits >> 1 if popcount(suits) == 1 and public.claims[seat] > 1 else NONE, dora, honors


@inlined
def _weigh(belief: Any, shape: int, weight: float, a: int, b: int, c: int) -> float:
    """Add a hypothesis that waits on up to three kinds. Returns its weight before the evidence."""
    left = weight * belief.open[a]
    left *= (belief.open[b] if b != NONE else 1.0) * (belief.open[c] if c != NONE else 1.0)
    belief.shapes[shape] += left
    for kind in (a, b, c):
        if kind != NONE:
            belief.waits[kind] += left
    return weight


@routine
def believe(model: Any, furiten: int, public: Any, counts: Any, seat: int, belief: Any) -> None:
    """What someone who holds `counts` should believe of the opponent at this seat."""
    f, hold = model.factor, belief.hold
    early, late, last, streak = _river(public, seat)
    one_suit, dora, honors = _melds(public, seat)
    discarded, passed, turn = public.discarded[seat], public.passed[seat], public.river_sizes[seat]
    declared, claims = public.riichi[seat] > 0, public.claims[seat]
    thrown, hidden = early | late | last, 0
    for kind in range(KINDS):
        hidden += 4 - np.int64(public.seen[kind]) - counts[kind]
    usual, each, suit_factor = KINDS / max(hidden, 1), popcount(thrown & (1 << HONORS) - 1) / 3, 1.0
    for shape in range(len(SHAPES)):
        belief.shapes[shape] = 0
    before = pairs = squares = pairs_before = 0.0
    for kind in range(KINDS):
        unseen, bit = 4 - np.int64(public.seen[kind]) - counts[kind], 1 << kind
        rank, edge = kind % 9, _EDGE[kind]
        if rank == 0:
            suit_factor = 1.0
            if kind < HONORS:
                suit_factor = power(f.suit_discarded, popcount(thrown >> kind & 511) - each)
                suit_factor *= f.off_suit if one_suit != NONE and one_suit != _SUIT[kind] else 1.0
        likely = suit_factor * (f.holds_dora if public.dora[kind] else 1.0)
        likely *= f.holds_early if early & bit else f.holds_late if late & bit else 1.0
        likely *= f.holds_last if last & bit else 1.0
        # Someone who holds a 2 seldom lets the 3 beside it go early.
        inward = 0 if kind >= HONORS or rank == 4 else bit << 1 if rank < 4 else bit >> 1
        likely *= f.holds_beyond_early if early & inward else 1.0
        hold[kind] = unseen * usual * likely
        open_ = f.open_terminal if claims and edge == 2 else 1.0
        if discarded & bit:
            open_ *= 0.0 if furiten else f.waits_discarded
        if passed & bit:
            open_ *= 0.0 if furiten and declared else f.waits_passed
        belief.open[kind], belief.waits[kind] = open_, 0.0
        single = f.single * (1.0, f.single_two, f.single_terminal, f.single_honor)[edge]
        before += _weigh(belief, SINGLE, single * hold[kind], kind, NONE, NONE)
        before += _weigh(belief, OTHER, f.other * np.square(1.0 + unseen), kind, NONE, NONE)
        pair = hold[kind] * max(unseen - 1, 0) * usual
        pair *= (1.0, f.pair_two, f.pair_terminal, f.pair_honor)[edge]
        belief.pairs[kind] = pair * open_
        pairs_before, pairs = pairs_before + pair, pairs + pair * open_
        squares += np.square(belief.pairs[kind])
    for kind in range(HONORS):
        rank = kind % 9
        if rank < 8:
            both = hold[kind] * hold[kind + 1]
            if rank == 0 or rank == 7:
                wait = kind + 2 if rank == 0 else kind - 1
                before += _weigh(belief, EDGE, f.edge * both, wait, NONE, NONE)
            else:
                before += _weigh(belief, TWO_SIDED, f.two_sided * both, kind - 1, kind + 2, NONE)
        if rank < 7:
            gap = hold[kind] * hold[kind + 2]
            # From 1-3-5, letting the 5 go leaves a wait on the 2.
            bait = (1 << kind + 4 if rank < 5 else 0) | (1 << kind - 2 if rank > 1 else 0)
            gap *= f.trap if (last | late) & bait else 1.0
            before += _weigh(belief, CLOSED, f.closed * gap, kind + 1, NONE, NONE)
        if 1 <= rank <= 3:
            run = f.three_sided * hold[kind] * hold[kind + 1] * hold[kind + 2]
            run *= hold[kind + 3] * hold[kind + 4]
            before += _weigh(belief, THREE_SIDED, run, kind - 1, kind + 2, kind + 5)
    belief.shapes[TWO_PAIRS] = f.two_pairs * max(pairs * pairs - squares, 0.0) / 2
    before += f.two_pairs * np.square(pairs_before) / 2
    total = 1e-300
    for shape in range(len(SHAPES)):
        total += belief.shapes[shape]
    for shape in range(len(SHAPES)):
        belief.shapes[shape] /= total
    for kind in range(KINDS):
        with_another = f.two_pairs * belief.pairs[kind] * (pairs - belief.pairs[kind])
        belief.waits[kind] = (belief.waits[kind] + with_another) / total

    flush, t, c = 1.0 * (one_suit != NONE), turn / 10, float(claims)
    middle, left = popcount(thrown & _MIDDLE) / 3, log(total / before + 1e-3)
    terms = 1.0, t, t * t, c, c * c / 3, c * t, min(streak, 6) / 3, middle, left, flush
    odds = 0.0
    for number in range(len(READY)):
        belief.ready_terms[number] = terms[number]
        odds += model.ready[number] * terms[number]
    belief.ready = 1.0 if declared else 1 / (1 + exp(-odds))
    stakes = 1.0, declared * 1.0, (seat == 0) * 1.0, min(dora, 5.0), c, flush, honors * 1.0, 0.0
    size = 0.0
    for number in range(len(STAKES)):
        belief.stake_terms[number] = stakes[number]
        size += model.stakes[number] * stakes[number]
    belief.stake, belief.dora = exp(size), exp(model.stakes[len(STAKES) - 1])


@routine
def costs_of(model: Any, furiten: int, public: Any, own: Any, belief: Any, costs: Any) -> float:
    """Each discard's expected cost against all three. Returns that of a tile drawn at random."""
    for kind in range(KINDS):
        costs[kind] = 0
    for seat in range(4):
        if seat != own.seat:
            believe(model, furiten, public, own.counts, seat, belief)
            for kind in range(KINDS):
                stake = belief.stake * (belief.dora if public.dora[kind] else 1.0)
                costs[kind] += belief.ready * belief.waits[kind] * stake
    total = hidden = 0.0
    for kind in range(KINDS):
        unseen = 4 - np.int64(public.seen[kind]) - own.counts[kind]
        total, hidden = total + unseen * costs[kind], hidden + unseen
    return total / max(hidden, 1.0)
