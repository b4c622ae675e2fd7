"""Every figure here is in print, or comes from an independent enumeration."""

from collections import defaultdict
from itertools import product

import numpy as np
import pytest

from mjlab import census, count, shanten
from mjlab.balance.parts import combinations_of, splits

STANDARD = {
    "standard_hand": (11_498_658, 11_353_128_141_498),
    "no_honors": (5_237_550, 7_140_498_565_560),
    "four_sequences": (353_589, 6_705_603_267_954),
    "all_simples": (1_213_806, 899_686_609_236),
    "mixed_shifted_chows": (54_264, 823_042_473_984),
    "at_least_two_identical_sequences": (888_861, 437_237_613_906),
    "three_similar_sequences": (12_852, 217_494_700_032),
    "mixed_straight": (11_016, 203_069_423_616),
    "pure_straight": (5_508, 116_688_273_408),
    "all_types": (181_248, 72_593_123_328),
    "at_least_three_triplets": (5_277_936, 69_546_001_266),
    "outside_hand": (50_655, 34_778_834_160),
    "mixed_one_suit": (341_628, 21_281_051_778),
    "outside_hand_without_honors": (3_690, 6_368_641_140),
    "all_triplets": (1_391_280, 2_137_006_080),
    "pure_one_suit": (3 * 13_259, 1_321_781_052),
    "identical_sequences_twice": (7_362, 1_318_322_322),
    "small_three_dragons": (4_041, 265_510_656),
    "three_similar_triplets": (14_229, 103_947_264),
    "big_three_dragons": (1_581, 16_137_216),
    "only_terminals_and_honors": (6_435, 9_884_160),
    "small_four_winds": (204, 2_248_704),
    "four_consecutive_triplets": (540, 829_440),
    "all_honors": (105, 161_280),
    "all_green": (102, 146_082),
    "all_terminals": (30, 46_080),
    "big_four_winds": (30, 46_080),
    "four_identical_sequences": (651, 3_906),
}


@pytest.fixture(scope="module")
def standard():
    return census(*STANDARD, "half_straight_twice", "mirrored_sequences")


@pytest.mark.parametrize("name", STANDARD)
def test_patterns(standard, name):
    assert tuple(standard.frame.loc[name]) == STANDARD[name]


def test_four_seas(standard):
    n = standard.overlaps
    assert n.half_straight_twice.half_straight_twice == 115_964_116_992
    assert n.mirrored_sequences.mirrored_sequences == 78_993_642_816
    assert n.mirrored_sequences.half_straight_twice == 28_991_029_248


def both(*patterns, shapes):
    return np.array([count(*patterns, shapes=shapes, distinct=d) for d in (True, False)])


@pytest.mark.parametrize(
    ("shapes", "figures"),
    [
        ("seven_different_pairs", [5_379_616, 1_505_948_184_576]),
        ("seven_pairs", [16_417_104, 1_569_298_171_584]),
        ("thirteen_orphans", [13, 1_308_622_848]),
        ("riichi", [16_873_619, 12_859_078_207_674]),
    ],
)
def test_shapes(shapes, figures):
    assert both(shapes=shapes).tolist() == figures


@pytest.mark.parametrize(
    ("pairs", "figures"),
    [("seven_different_pairs", [4_668, 1_306_741_248]), ("seven_pairs", [7_938, 1_318_439_178])],
)
def test_hands_of_two_shapes(pairs, figures):
    twice = both(shapes="standard") + both(shapes=pairs) - both(shapes=["standard", pairs])
    assert twice.tolist() == figures


def test_knitted_shapes_and_mcr():
    greater = count("greater_honors_and_knitted", shapes="honors_and_knitted")
    assert greater == 57_982_058_496
    assert count(shapes="honors_and_knitted") - greater == 135_291_469_824
    assert count(shapes="knitted_straight") == 142_079_164_416
    assert count(shapes="mcr") == 13_257_769_189_488


def test_patterns_with_seven_pairs():
    names = "mixed_one_suit", "pure_one_suit", "all_honors", "only_terminals_and_honors"
    frame = census(*names, "all_terminals", shapes=["standard", "seven_different_pairs"]).frame
    mixed, pure, honors, either, terminals = frame.combinations
    assert (mixed, pure, honors) == (30_798_595_842, 1_336_897_596, 441_216)
    assert frame.hands.pure_one_suit == 39_831 == 3 * 13_277
    assert either - honors - terminals == 489_767_040


def test_taiwanese_and_the_product_of_the_suits():
    assert standard_wins(5) == 1_554_490_175_889_888
    assert standard_wins(4) == count()


def test_one_suit():
    suit = np.indices((5,) * 9, np.uint8).reshape(9, -1).T
    sizes = suit.sum(axis=1)
    waiting, full = (np.pad(suit[sizes == n], ((0, 0), (0, 25))) for n in (13, 14))
    assert (len(waiting), len(full)) == (93_600, 118_800)
    assert (shanten(waiting) == 0).sum() == 40_196
    assert (shanten(full) == -1).sum() == 13_277


def standard_wins(sets: int) -> int:
    """The combinations of so many sets and a pair: a product of the suits' totals by size."""
    by_size = {0: 1}
    for ranks in 9, 9, 9, 7:
        suit: defaultdict[int, int] = defaultdict(int)
        for counts in {split.counts for split in splits(ranks, sets)}:
            suit[sum(counts)] += combinations_of(counts)
        joined: defaultdict[int, int] = defaultdict(int)
        for (a, ways), (b, more) in product(by_size.items(), suit.items()):
            if a % 3 == 0 or b % 3 == 0:  # only one suit has the pair
                joined[a + b] += ways * more
        by_size = joined
    return by_size[3 * sets + 2]
