"""The vocabulary against a twin made of Counters."""

from collections import Counter
from itertools import permutations

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from mjlab.rules import features as f
from mjlab.rules.bytecode import REGISTERS, evaluate
from mjlab.rules.patterns import Pattern

KINDS = [(rank, suit) for suit in "mpsz" for rank in range(1, 8 if suit == "z" else 10)]
bags = st.lists(st.integers(0, 4), min_size=34, max_size=34).map(
    lambda counts: +Counter(dict(zip(KINDS, counts)))
)


def value(when, tiles, chows=(), win=(1, "m")):
    registers = np.zeros(REGISTERS, np.int64)
    for first, bag in ((f.TILES, tiles), (f.CHOWS, Counter(chows))):
        for kind, copies in bag.items():
            registers[first : first + copies] |= f.BIT[KINDS.index(kind)]
    registers[f.WINNING_TILE] = f.BIT[KINDS.index(win)]
    return evaluate(Pattern("twin", when).bytecode, 0, registers)


def same(expression, expected, *given):
    for rank, suit in KINDS:
        assert value(f"(({expression}) & '{rank}{suit}').count", *given) == expected[rank, suit]
    assert value(f"({expression}).count", *given) == expected.total()
    assert value(f"({expression}).kinds", *given) == len(expected)
    assert value(f"({expression}).suits", *given) == len({s for _, s in expected} - {"z"})
    assert value(expression, *given) == bool(expected)


@given(bags, bags, st.integers(1, 4), st.integers(-8, 8), st.sampled_from(KINDS))
def test_tiles(a, b, copies, step, win):
    moved = {(r + step, s): n for (r, s), n in a.items() if s != "z" and 1 <= r + step <= 9}
    for expression, expected in {
        "hand.tiles & hand.chows": {k: n for k, n in a.items() if k in b},
        "hand.tiles - hand.chows": {k: n for k, n in a.items() if k not in b},
        "hand.tiles | hand.chows": a | b,
        f"hand.tiles.times({copies})": {k: 1 for k, n in a.items() if n >= copies},
        f"hand.tiles.shifted({step})": moved,
        "hand.before_win": a - Counter([win]),
    }.items():
        same(expression, Counter(expected), a, b, win)
    assert value("hand.tiles.only(hand.chows)", a, b) == (a.keys() <= b.keys())
    assert value("hand.tiles.only(hand.tiles | 'winds')", a) == 1


@given(bags, st.lists(st.tuples(st.integers(1, 9), st.sampled_from("abc")), min_size=1, max_size=4))
def test_has_and_like(bag, wanted):
    def holds(step):
        return any(
            Counter((r + step, suits["abc".index(s)]) for r, s in wanted) <= bag
            for suits in permutations("mps")
        )

    text = " ".join(f"{rank}{suit}" for rank, suit in wanted)
    assert value(f"hand.tiles.has({text!r})", bag) == holds(0)
    assert value(f"hand.tiles.like({text!r})", bag) == any(map(holds, range(-8, 9)))


@given(st.integers(0, 4), st.integers(0, 4), st.integers(-3, 3))
def test_numbers_and_logic(a, b, n):
    for text, expected in {
        "A + B * N": a + b * n,
        "N - A - B": n - a - b,
        "(A < B) + 2 * (A <= B) + 4 * (A == B)": (a < b) + 2 * (a <= b) + 4 * (a == b),
        "(A > N) + 2 * (N >= B) + 4 * (A != B)": (a > n) + 2 * (n >= b) + 4 * (a != b),
        "(A > 1) & ~(B > 1) | (A == B)": (a > 1 and b <= 1) or a == b,
        "all_of(A > 0, any_of(B > 2, A > 2), A > 0)": a > 0 and (b > 2 or a > 2),
    }.items():
        when = text.replace("A", "hand.tiles.count").replace("B", "hand.chows.count")
        assert value(when.replace("N", str(n)), {(1, "m"): a}, {(2, "p"): b}) == expected
