"""The kong and pung experiment, solved exactly in integers.

Lay the wall out in the order it is turned, with the other players' tiles before mine in each
turn, so that "in a later turn than my tile" simply means "to its right". Every place in that row is
mine (m), another player's (o) or never turned (u), and whether a kind gives a chance depends only
on the four places that its copies fall on.

1. Each event is a signed sum of *shapes*. A shape says what lies on either side of one of my
   copies, the *pivot*: "mm|o" has two of mine before it and another player's after it.
2. "After the pivot" is "anywhere" minus "before the pivot". With that substituted, one sweep over
   my tiles counts the ways to pick k disjoint sets of four places that each show the event. It need
   only remember how many places are taken, not which: whatever an earlier pivot took also lies
   before the present one, and the places wanted "anywhere" are chosen last from those left.
3. That count, times the probability that k given sets each hold one kind, is the k-th binomial
   moment of the number of chances. Inclusion-exclusion turns the moments into the distribution. Its
   terms cancel almost entirely, so floating point would not do.
"""

from collections import Counter, defaultdict
from fractions import Fraction
from functools import cache
from itertools import product
from math import comb, factorial, perm, prod

from mjlab.chances.any_wall import Seats

# Shape -> sign. The letters on one side of the pivot may come in any order.
_EVENTS = {
    "concealed_kong": {"mmm|": 1},
    "melded_kong": {"mm|o": 1},
    "promoted_kong": {"m|mo": 1, "mm|o": -1},
    "any_kong": {"mmm|": 1, "m|mo": 1},
    "concealed_pung": {"mo|m": 1, "mm|u": 1},
    "melded_pung": {"mo|o": 1, "m|oo": 1, "m|ou": 1},
    "any_pung": {"mo|m": 1, "mm|u": 1, "mo|o": 1, "m|oo": 1, "m|ou": 1},
}

# Places are picked in order, which overcounts like letters by a divisor of 3!. Scaling every weight
# by 3! keeps the sweep in integers.
_SCALE = factorial(3)

# A number of places: mine before, others' before, mine anywhere, others' anywhere, never turned.
_Places = tuple[int, int, int, int, int]


@cache
def distributions(
    turns: int, kinds: int = 34, players: int = 4
) -> tuple[tuple[Fraction, ...], ...]:
    """Return the probabilities of 0, 1, 2, ... chances in one hand, for each event.

    The wall has four copies of each of `kinds` kinds, and each player turns over `turns` tiles. The
    events are concealed, melded, promoted and any kong, then concealed, melded and any pung.
    """
    columns = []
    for event in _EVENTS.values():
        moments = [
            Fraction(ways * perm(kinds, k) * factorial(4) ** k, perm(4 * kinds, 4 * k) * _SCALE**k)
            for k, ways in enumerate(_disjoint_sets(_terms(event), turns, Seats(players, kinds)))
        ]
        columns.append(tuple(_exactly(n, moments) for n in range(len(moments))))
    return tuple(columns)


def _exactly(n: int, moments: list[Fraction]) -> Fraction:
    """Return the probability of exactly `n` chances, by inclusion-exclusion."""
    terms = ((-1) ** (k - n) * comb(k, n) * moments[k] for k in range(n, len(moments)))
    return sum(terms, Fraction(0))


def _terms(event: dict[str, int]) -> dict[_Places, int]:
    """Rewrite an event without "after": the places wanted beside the pivot -> scaled weight."""
    anywhere_minus_before = {"m": "Mm", "o": "Oo", "u": "U"}  # A capital means anywhere.
    terms: defaultdict[_Places, int] = defaultdict(int)
    for shape, sign in event.items():
        before, after = shape.split("|")
        orders = prod(factorial(n) for side in (before, after) for n in Counter(side).values())
        for choice in product(*(anywhere_minus_before[letter] for letter in after)):
            n = Counter(before) + Counter(choice)
            parity = (-1) ** sum(letter.islower() for letter in choice)
            terms[n["m"], n["o"], n["M"], n["O"], n["U"]] += sign * parity * _SCALE // orders
    return {places: weight for places, weight in terms.items() if weight}


def _disjoint_sets(terms: dict[_Places, int], turns: int, table: Seats) -> list[int]:
    """Count the ways to pick k disjoint sets that show an event, times `_SCALE**k`, for each k."""
    opponents, unseen = table.players - 1, 4 * table.kinds - table.players * turns
    # Places taken so far, pivots included -> places still wanted anywhere -> signed count of ways.
    states: defaultdict[tuple[int, int], defaultdict[tuple[int, int, int], int]]
    states = defaultdict(lambda: defaultdict(int))
    states[0, 0][0, 0, 0] = 1
    for turn in range(1, turns + 1):
        # Passing over this tile changes nothing, so update in place. Fullest states go first, or
        # the tile could be the pivot of two sets.
        for (mine, others), wanted in sorted(states.items(), reverse=True):
            for (m, o, any_m, any_o, any_u), weight in terms.items():
                picks = weight * perm(turn - 1 - mine, m) * perm(opponents * turn - others, o)
                if not picks:
                    continue
                target = states[mine + m + 1, others + o]
                spare_m, spare_u = turns - (mine + m + 1) - any_m, unseen - any_u
                spare_o = opponents * turns - (others + o) - any_o
                for (want_m, want_o, want_u), ways in wanted.items():
                    if want_m <= spare_m and want_o <= spare_o and want_u <= spare_u:
                        target[want_m + any_m, want_o + any_o, want_u + any_u] += ways * picks

    totals = [0] * table.rows
    for (mine, others), wanted in states.items():
        for (m, o, u), ways in wanted.items():
            picks = perm(turns - mine, m) * perm(opponents * turns - others, o) * perm(unseen, u)
            totals[(mine + others + m + o + u) // 4] += ways * picks
    return totals
