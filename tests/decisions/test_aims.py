from collections import Counter

import numpy as np
import pytest

from mjlab import ruleset, score
from mjlab.decisions.aims.finding import aims_of, counts_of, pool
from mjlab.hands.readings import KIND, NONE, PAIR, PUNG
from mjlab.hands.tiles import NAMES
from mjlab.rules.patterns import Pattern, find


def tiles_of(row):
    *sets, pair = row.tolist()
    kinds = [(s & KIND) + (0 if s & PUNG else step) for s in sets if s != NONE for step in range(3)]
    return sorted([*kinds, pair, pair])


def straight(kinds):
    return any(set(range(first, first + 9)) <= set(kinds) for first in (0, 9, 18))


# What must be true of the tiles, in plain Python.
PLAIN = {
    "all_triplets": lambda kinds: sorted(Counter(kinds).values()) == [2, 3, 3, 3, 3],
    "all_simples": lambda kinds: all(kind < 27 and 0 < kind % 9 < 8 for kind in kinds),
    "pure_one_suit": lambda kinds: len({kind // 9 for kind in kinds}) == 1 and kinds[0] < 27,
    "pure_straight": straight,
    "big_three_dragons": lambda kinds: all(kinds.count(kind) == 3 for kind in (31, 32, 33)),
}


@pytest.mark.parametrize("sets", [4, 5])
def test_the_pool_holds_whole_hands(sets):
    hands = pool(sets, True)[:300]
    for row, counts in zip(hands, counts_of(hands)):
        assert np.repeat(np.arange(34), counts).tolist() == tiles_of(row)
        assert counts.sum() == 3 * sets + 2
        assert counts.max() <= 4


@pytest.mark.parametrize("name", PLAIN)
def test_samples_show_their_pattern_by_a_plain_test(name):
    aims = aims_of(find(name), 4)
    assert aims
    for _, _, samples in aims:
        assert all(PLAIN[name](tiles_of(row)) for row in samples)
        assert counts_of(samples).max() <= 4


@pytest.mark.parametrize(
    ("pattern", "sets"),
    [
        *((find(name), 4) for name in ("mixed_one_suit", "seat_wind", "round_wind", "all_types")),
        (find("pure_straight"), 5),
        (Pattern("my_twin_chows", "hand.chows.like('1a 1b')"), 4),
    ],
    ids=lambda given: getattr(given, "name", given),
)
def test_samples_score_their_pattern(pattern, sets):
    base = ruleset("zung_jung" if sets == 4 else "taiwanese")
    others = {name: None for name in base.entries if name != pattern.name}
    rules, aims = base.derive(patterns=others | {pattern: 5}), aims_of(pattern, sets)
    assert aims
    for where, _, samples in aims:
        seat, round = ("ESWN"[wind] for wind in np.argwhere(where)[-1])
        for row in samples[::8]:
            *held, last = (NAMES[kind] for kind in tiles_of(row))
            found = score("".join(held), last, rules, seat=seat, round=round)
            assert pattern.name in found.patterns


def test_a_straight_fixes_three_chows_in_each_suit():
    fixed = []
    for _, allowed, _ in aims_of(find("pure_straight"), 4):
        places = [np.flatnonzero(place == 1) for place in allowed[:PAIR]]
        fixed.append(sorted(int(options[0]) for options in places if len(options) == 1))
    assert sorted(fixed) == [[0, 3, 6], [9, 12, 15], [18, 21, 24]]


def test_an_impossible_pattern_has_no_aims():
    assert aims_of(Pattern("never", "hand.pungs.count > 5"), 4) == []
