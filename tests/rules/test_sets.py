"""Zung Jung, Hong Kong, Qingzhang, Classical and Taiwanese, against their published tables."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mjlab import ruleset, score
from mjlab.rules.define import score_example
from mjlab.rules.patterns import library
from mjlab.rules.score import score_win
from mjlab.rules.wins import example_win

FOUR_SETS = ("zung_jung", "hong_kong", "qingzhang", "classical")

# Each is a complete hand, one step from the pattern's example.
NEAR_MISSES = {
    "seven_pairs": "123m456p789s234s55z",
    "seven_different_pairs": "1111m5577p22s4466z",
    "thirteen_orphans": "1199m1199p11s1122z",
    "standard_hand": "1133m5577p22s4466z",
    "mixed_one_suit": "123345789p444z55s",
    "pure_one_suit": "123345678999s55z",
    "nine_gates": "1112345556789m + 9m",
    "true_nine_gates": "1112345567899m + 9m",
    "all_simples": "123m456p33678s [555m]",
    "all_honors": "111333z11m [444z] [666z]",
    "all_terminals": "111m999p11z [999m] [111p]",
    "only_terminals_and_honors": "123m999p55z [999s] [444z]",
    "all_green": "223344666888s77z",
    "outside_hand": "234m789p111s44455z",
    "outside_hand_without_honors": "123m789p111789s55z",
    "four_sequences": "111m456p234789s55z",
    "no_score_chows": "123m456p234789s55z",
    "at_least_two_identical_sequences": "122334m456p789s55z",
    "identical_sequences_twice": "112233m456p55z [567p]",
    "pure_triple_chow": "234m789s55z [234m] [345m]",
    "four_identical_sequences": "111222233334m55z",
    "three_similar_sequences": "345m345p456789s55z",
    "pure_straight": "123456678m234p55z",
    "all_triplets": "234m555p55z [888s] [444z]",
    "small_three_similar_triplets": "222m222p33789s [444z]",
    "three_similar_triplets": "222m222p333789s55z",
    "pure_shifted_pungs": "222333m789s55z [555m]",
    "four_consecutive_triplets": "222333m55z [444m] [666m]",
    "two_concealed_pungs": "222m55p234789s55z + 5p",
    "three_concealed_pungs": "222m55p234888s55z + 5p",
    "four_concealed_pungs": "222m55p333888s55z + 5p",
    "dragon_pung": "123m456999p789s77z",
    "seat_wind": "123m45699p789s333z, seat=N, round=W",
    "round_wind": "123m45699p789s222z, seat=S, round=E",
    "value_honor": "123m45699p789s111z, seat=S, round=E",
    "small_three_dragons": "123m456p55566644z",
    "big_three_dragons": "123m999p55566677z",
    "small_three_winds": "123m456p11133355z",
    "big_three_winds": "123m999p11133344z",
    "small_four_winds": "123m11122233355z",
    "big_four_winds": "999p11122233z [444z]",
    "one_kong": "456p234789s55z [222m]",
    "two_kongs": "234789s55z [2222m] [555p]",
    "three_kongs": "234s55z [2222m] [5555p] [888s]",
    "four_kongs": "55z [2222m] [5555p] [3333s] [888s]",
    "concealed_hand": "456p234789s55z [123m]",
    "concealed_without_kong": "456p234789s55z (2222m)",
    "self_draw": "456p234789s55z [123m]",
    "last_tile_draw": "123m456p234789s55z, last_tile",
    "last_tile_claim": "123m456p234789s55z, last_tile, self_draw",
    "kong_replacement": "456p234789s55z [2222m], self_draw",
    "second_kong_replacement": "234789s55z [2222m] (5555p), replacement, self_draw",
    "robbing_a_kong": "23m456p234789s55z + 1m",
    "heavenly_win": "123m456p234789s55z, self_draw, seat=E",
    "first_draw_win": "123m456p234789s55z, first_turn",
    "first_discard_win": "123m456p234789s55z, first_turn",
    "no_flowers": "123m456p234789s55z, flowers=3",
    "own_flower": "123m456p234789s55z, flowers=3, seat=S",
    "own_flower_and_season": "123m456p234789s55z, flowers=27, seat=S",
    "flower_set": "123m456p234789s55z, flowers=1235",
    "seven_flowers": "123m456p234789s55z, flowers=123456",
    "eight_flowers": "123m456p234789s55z, flowers=1234567",
}

CHOWS = "123567m456p234789s55z"
# Pattern: its tai, a hand that has it, and a near miss.
TAIWANESE = {
    "self_draw": (1, "567m456p234789s55z [123m], self_draw", "567m456p234789s55z [123m]"),
    "concealed_hand": (1, CHOWS, "567m456p234789s55z [123m]"),
    "seat_wind": (1, "123567m45699p789s222z", "123567m45699p789s111z"),
    "round_wind": (1, "123567m45699p789s111z", "123567m45699p789s222z"),
    "dragon_pung": (1, "123567m45699p789s777z", "123567m456999p789s77z"),
    "own_flower": (1, f"{CHOWS}, flowers=6", f"{CHOWS}, flowers=7"),
    "flower_set": (1, f"{CHOWS}, flowers=5678", f"{CHOWS}, flowers=4678"),
    "only_wait": (1, "123567m456p24789s55z + 3s", "123567m456p23789s55z + 4s"),
    "robbing_a_kong": (1, "23567m456p234789s55z + 1m, robbing", "23567m456p234789s55z + 1m"),
    "kong_replacement": (
        1,
        "567m456p234789s55z [1111m], self_draw, replacement",
        "567m456p234789s55z [1111m], self_draw",
    ),
    "flower_replacement": (
        1,
        f"{CHOWS}, self_draw, replacement, flowers=3",
        f"{CHOWS}, self_draw, flowers=3",
    ),
    "last_tile_draw": (1, f"{CHOWS}, last_tile, self_draw", f"{CHOWS}, last_tile"),
    "claimed_chows": (2, "567m45699p23789s [123m] + 4s", "567m45699p24789s [123m] + 3s"),
    "melded_hand": (
        2,
        "55z [123m] [567m] [456p] [333s] [789s]",
        "789s55z [123m] [567m] [456p] [333s]",
    ),
    "three_concealed_pungs": (2, "222567m555p234888s55z", "222567m55p234888s55z + 5p"),
    "concealed_self_draw": (3, f"{CHOWS}, self_draw", CHOWS),
    "all_triplets": (4, "222m555p55z [777m] [333s] [888s]", "234m555p55z [777m] [333s] [888s]"),
    "mixed_one_suit": (4, "123345567789p44455z", "123345567789p444z55s"),
    "small_three_dragons": (4, "123567m456p55566677z", "123567m456p55566644z"),
    "four_concealed_pungs": (5, "222567m555p333888s55z", "222567m55p333888s55z + 5p"),
    "pure_one_suit": (8, "12323434555678999s", "123234345678999s55z"),
    "five_concealed_pungs": (8, "222777m555p333888s55z", "222777m55p333888s55z + 5p"),
    "big_three_dragons": (8, "123567m99p555666777z", "123567m999p55566677z"),
    "small_four_winds": (8, "123m567p11122233344z", "123m567p11122233355z"),
    "eight_flowers": (8, f"{CHOWS}, flowers=12345678", f"{CHOWS}, flowers=1234567"),
    "robbing_the_eighth_flower": (
        8,
        f"{CHOWS}, flowers=1234567, robbed_flower",
        f"{CHOWS}, flowers=1234567",
    ),
    "early_ready": (8, f"{CHOWS}, early_ready", CHOWS),
    "big_four_winds": (16, "123m99p111222333444z", "123m999p11122233344z"),
    "all_honors": (16, "11133344455566677z", "11m111333444555666z"),
    "first_draw_win": (16, f"{CHOWS}, first_turn, self_draw", f"{CHOWS}, first_turn"),
    "first_turn_claim": (16, f"{CHOWS}, first_turn", f"{CHOWS}, first_turn, self_draw"),
    "double_riichi": (16, f"{CHOWS}, double_riichi", f"{CHOWS}, early_ready"),
    "heavenly_win": (24, f"{CHOWS}, first_turn, self_draw, seat=E", f"{CHOWS}, self_draw, seat=E"),
}


def scored(example, rules, *more):
    return score_win(example_win(example), ruleset(rules), *more)


@pytest.mark.parametrize(("rules", "name"), [(r, n) for r in FOUR_SETS for n in ruleset(r).entries])
def test_a_hand_that_has_it_and_a_near_miss(rules, name):
    pattern, miss = library()[name], NEAR_MISSES[name]
    assert scored(pattern.example, rules).patterns[name] == ruleset(rules).values[name]
    assert not score_example(pattern, miss).patterns  # absent, not just outranked
    if name != "thirteen_orphans" or rules == "zung_jung":  # elsewhere that miss is no win
        assert name not in scored(miss, rules).patterns


@pytest.mark.parametrize("name", ruleset("taiwanese").entries)
def test_taiwanese_hand_and_near_miss(name):
    tai, example, miss = TAIWANESE[name]
    assert scored(example, "taiwanese").patterns[name] == tai
    assert name not in scored(miss, "taiwanese").patterns
    assert not score_example(library()[name], miss).patterns


def test_zung_jung_has_the_44_values_in_order_and_a_chicken_hand():
    published = (
        "5 5 5 40 80 480 10 40 130 30 120 320 400 320 30 5 30 125 5 20 120 480 10 60 120 480 35 30 "
        "120 40 100 200 40 50 100 400 10 10 10 10 155 155 160 30"
    )
    assert list(ruleset("zung_jung").values.values()) == [*map(int, published.split()), 1]


@pytest.mark.parametrize(
    ("rules", "example", "total"),
    [
        ("zung_jung", "456p55566z [123m] [777z]", 60),
        ("zung_jung", "99p555666z [123m] [777z]", 130 + 30 + 40),
        ("zung_jung", "456p99s [555z] [666z] [777z]", 160),
        ("zung_jung", "222m555p333888s55z", 160),
        ("zung_jung", "456p234789s55z [222m]", 1),
        ("zung_jung", "119m19p19s1234567z", 160),
        ("zung_jung", "1111m5577p22s4466z", 30),
        ("zung_jung", "1199m1199p11s1122z", 130),
        ("zung_jung", "112233m445566p55z", 60 + 5 + 5),  # not seven pairs, and not both
        ("zung_jung", "222333444m789s55z", 100 + 30 + 5),  # the chows would give 130
        ("zung_jung", "222333444555m88m", 320),  # a compound limit
        ("zung_jung", "11122233344455z", 400),  # the highest listed limit, alone
        ("zung_jung", "1112345678999m + 5m", 480),
        ("hong_kong", "111m999p55z [999s] [444z]", 4),
        ("hong_kong", "456p55566z [123m] [777z]", 5),
        ("hong_kong", "456p99s [555z] [666z] [777z]", 8),
        ("hong_kong", "123m11z [222z] [333z] [444z], seat=E", 6),
        ("hong_kong", "222m555p333888s55z", 8),
        ("hong_kong", "456p789s55z [123m] [111z], seat=E", 2),
        ("hong_kong", "456p789s55z [123m] [444z], flowers=12346", 3),
        ("hong_kong", "99m [111m] [555z] [666z] [777z]", 13),  # 15, cut
        ("hong_kong", "11z [333z] [555z] [666z] [777z]", 10),  # a limit hand does not stack
        ("classical", "456p234789s44z [222m]", 20 + 2 + 2),
        ("classical", "23s44z [222m] (9999p) [777z] + 4s", (20 + 2 + 32 + 4) * 2),
        (
            "classical",
            "23789s55z [2222m] [456p] + 4s, self_draw, flowers=26",
            (20 + 8 + 2 + 2 + 8) * 2,
        ),
        ("classical", "2378999s [123s] [456s] + 4s", 20 * 2**4),
        ("classical", "2378999s123456s + 4s", 500),
        ("classical", "119m19p19s1234567z", 500),
        ("taiwanese", "123567m456p23789s55z + 4s, self_draw", 3),
        ("taiwanese", "23m99p [567s] [555z] [666z] [777z] + 1m", 8),
        ("taiwanese", "23m99p [111z] [222z] [333z] [444z] + 1m", 16),
    ],
)
def test_totals(rules, example, total):
    assert scored(example, rules).total == total


def worth(rules, value, **how):
    """The payments, East first, when South wins a hand of this value."""
    rules = ruleset(rules)
    rules = rules.derive(patterns=dict.fromkeys(rules.entries) | {"any_hand": value})
    tiles = "123m456p234789s5z" + "567m" * (rules.settings["sets"] == 5)
    return list(score(tiles, "5z", rules, **how).payments.values())


def test_zung_jung_payments():
    assert worth("zung_jung", 70, discarder="W") == [-25, 210, -160, -25]
    assert worth("zung_jung", 25, discarder="E") == [-25, 75, -25, -25]
    assert worth("zung_jung", 70, self_draw=True) == [-70, 210, -70, -70]


def test_hong_kong_scales_payments_and_minimum():
    for rules, row in [
        ("hong_kong", [8, 16, 32, 32, 64, 64, 128]),
        ("qingzhang", [8, 16, 24, 32, 48, 64, 96]),
    ]:
        for fan, b in enumerate(row, 3):
            assert worth(rules, fan, discarder="W") == [-b, 4 * b, -2 * b, -b]
            assert worth(rules, fan, self_draw=True) == [-2 * b, 6 * b, -2 * b, -2 * b]
        assert worth(rules, 2) == [0, 0, 0, 0]
    assert worth("qingzhang", 13)[1] == 4 * 384
    assert worth(ruleset("hong_kong").derive(payments={"others_most": 0}), 3) == [0, 32, -32, 0]
    assert not scored("123m456p234789s55z", "hong_kong").legal
    assert scored("123m456p234789s55z, flowers=", "hong_kong").legal


def test_classical_payments_double_for_east():
    orphans = "119m19p19s1234567z"
    assert list(scored(orphans, "classical").payments.values()) == [-1000, 2000, -500, -500]
    assert scored(f"{orphans}, seat=E", "classical").gain == 3000


def test_taiwanese_payments():
    assert worth("taiwanese", 4, discarder="W") == [0, 9, -9, 0]
    assert worth("taiwanese", 4, discarder="E", counters=2) == [-14, 14, 0, 0]
    assert worth("taiwanese", 4, self_draw=True) == [-10, 28, -9, -9]
    assert worth("taiwanese", 4, self_draw=True, seat="E", counters=1) == [36, -12, -12, -12]


@given(st.sampled_from([*FOUR_SETS, "taiwanese"]), st.data())
def test_payments_sum_to_zero_and_only_a_legal_winner_gains(rules, data):
    name = data.draw(st.sampled_from(list(ruleset(rules).entries)))
    example = TAIWANESE[name][1] if rules == "taiwanese" else library()[name].example
    found = scored(example, rules, None, data.draw(st.integers(0, 5)))
    assert sum(found.payments.values()) == 0
    assert [gain for gain in found.payments.values() if gain > 0] == [found.gain] * found.legal


@pytest.mark.parametrize(
    ("example", "total"),
    [
        ("123456m234p23789s55z + 4s, self_draw, first_turn", 17),
        ("123456m234p24789s55z + 3s, self_draw, first_turn", 18),
        ("123456m234p24789s55z + 3s, self_draw, first_turn, seat=E", 25),
        ("123456m234p24789s55z + 3s, self_draw, first_turn, seat=E, after_flower, flowers=3", 25),
        ("456m234p23789s55z [1111m] + 4s, self_draw, replacement, after_flower, flowers=3", 2),
    ],
)
def test_taiwanese_opening_wins_and_replacements(example, total):
    assert scored(example, "taiwanese").total == total


def test_only_taiwanese_pays_for_a_flowers_replacement():
    example = "456p234789s55z [2222m], self_draw, after_flower, flowers=3"
    for rules in "mcr", "hong_kong", "classical":
        assert "kong_replacement" not in scored(example, rules).patterns


@pytest.mark.parametrize(
    ("example", "plain", "rounded"),
    [
        ("234m234p2346788s + 5s", 7700, 8000),  # 4 han 30 fu
        ("234m234p2346799s + 5s", 3900, 3900),
        ("2233m4455p66778s + 8s, riichi", 6400, 6400),  # 4 han 25 fu
    ],
)
def test_rounding_up_to_mangan(example, plain, rounded):
    rules = ruleset("riichi").derive(round_up_mangan=True)
    assert (scored(example, "riichi").gain, scored(example, rules).gain) == (plain, rounded)


def test_a_rule_set_has_its_own_chinese_names():
    mcr = ruleset("mcr")
    names = [mcr.patterns[name].chinese for name in ("last_tile_claim", "true_nine_gates")]
    assert names == ["海底捞月", "九莲宝灯"]
    assert mcr.derive(patterns={"海底捞月": 9}).values["last_tile_claim"] == 9
    assert ruleset("zung_jung").derive(patterns={"对对和": 9}).values["all_triplets"] == 9
    assert "definitions" not in mcr.derive(patterns={mcr.patterns["last_tile_claim"]: 9}).text()
