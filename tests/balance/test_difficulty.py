import math

import numpy as np
import pytest

from mjlab import Calls, census, difficulty
from mjlab.rules.patterns import Pattern, find

# 蓝十's r, the power of ten that turns a pattern's weighted combinations into all 14-tile deals.
R = {
    "mixed_shifted_chows": 2.93,
    "three_similar_sequences": 3.51,
    "all_types": 3.54,
    "mixed_straight": 3.55,
    "pure_straight": 3.80,
    "mixed_one_suit": 4.00,
    "all_triplets": 4.19,
    "mixed_shifted_pungs": 5.14,
    "pure_shifted_pungs": 5.37,
    "small_three_dragons": 5.69,
    "all_fives": 5.85,
    "pure_triple_chow": 6.42,
    "big_three_dragons": 6.61,
    "small_four_winds": 7.47,
    "all_honors": 8.31,
    "big_four_winds": 8.86,
    "all_terminals": 8.86,
    "four_identical_sequences": 11.33,
    "three_similar_triplets": 5.79,
}
# These rows leave out their stronger forms.
NARROWER = {
    "outside_hand": (4.14, "hand.tiles & 'honors'"),
    "two_dragon_pungs": (4.27, "(hand.tiles & 'dragons').kinds == 2"),
    "only_terminals_and_honors": (6.54, "all_of(hand.tiles & 'honors', hand.tiles & 'suited')"),
}
# And these add up several patterns.
SUMMED = {("upper_four", "lower_four"): 4.75, ("upper_tiles", "middle_tiles", "lower_tiles"): 6.06}


def r_of(counted, *names):
    ways = counted.structures.loc[list(names)] @ Calls().weights
    return round(math.log10(math.comb(136, 14) / ways.sum()), 2)


def test_published_weights():
    assert Calls().weights == pytest.approx([128_000, 58_400, 26_240, 11_648, 5_120, 56])


def test_published_difficulties():
    narrower = [Pattern(n, f"all_of({find(n).when}, {also})") for n, (_, also) in NARROWER.items()]
    counted = census(*R, *narrower, *sum(SUMMED, ()), "pure_one_suit")
    published = R | {name: r for name, (r, _) in NARROWER.items()}
    assert {name: r_of(counted, name) for name in published} == published
    assert {names: r_of(counted, *names) for names in SUMMED} == SUMMED
    assert r_of(counted, "pure_one_suit") == 5.40  # published as 5.37


@pytest.mark.parametrize(
    ("shape", "r"),
    [("seven_pairs", 4.68), ("honors_and_knitted", 5.59), ("thirteen_orphans", 7.76)],
)
def test_published_difficulties_of_special_shapes(shape, r):
    assert r_of(census(shape, shapes=shape), shape) == r


def test_calls_make_all_triplets_easier_than_seven_pairs():
    names = ["all_triplets", "seven_pairs"]
    triplets, pairs = difficulty(names, "combinations", shapes="riichi")
    assert triplets == pytest.approx(12_859_078_207_674 / 2_137_006_080)
    assert round(triplets / pairs) == 705
    triplets, pairs = difficulty(names, "calls", shapes="riichi")
    assert triplets < pairs


def test_refusals():
    with pytest.raises(ValueError, match="pass other shapes"):
        difficulty("all_simples", shapes="thirteen_orphans")
    for weight in 0, np.nan, "4":
        with pytest.raises(ValueError, match="chow must be a weight"):
            Calls(chow=weight)
