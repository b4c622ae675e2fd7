import re

import pytest

from mjlab import all_of, any_of, pattern, ruleset, score
from mjlab.rules.define import score_example
from mjlab.rules.patterns import OWN, Pattern, find, library
from mjlab.rules.wins import example_win


@pytest.fixture(autouse=True)
def forget_own_patterns():
    yield
    OWN.clear()


@pytest.mark.parametrize("name", library())
def test_example_shows_its_pattern(name):
    found = library()[name]
    assert name in score_example(found).patterns
    assert example_win(found.example).hand.size == (17 if name == "five_concealed_pungs" else 14)


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("half_flush", "mixed_one_suit"),
        ("Full Flush", "pure_one_suit"),
        ("terminals_and_honors", "only_terminals_and_honors"),
        ("little_three_dragons", "small_three_dragons"),
        ("little_four_winds", "small_four_winds"),
        (" Mixed One-Suit ", "mixed_one_suit"),
        ("toitoi", "all_triplets"),
        ("清龙", "pure_straight"),
        ("一気通貫", "pure_straight"),
    ],
)
def test_other_names(typed, name):
    assert find(typed).name == name


def test_unknown_and_ambiguous_names():
    with pytest.raises(ValueError, match="did you mean 'all_triplets'"):
        find("all_tripplets")
    with pytest.raises(ValueError, match="first_discard_win or first_draw_win"):
        find("Earthly Win")


def defined(function, **details):
    function.__name__ = "mine"
    return pattern(function, **details)


@pytest.mark.parametrize(
    ("function", "advice"),
    [
        (lambda h: h.self_draw and h.concealed, "& for and"),
        (lambda h: h.self_draw or h.concealed, "| for or"),
        (lambda h: 1 if h.self_draw else 0, "cannot branch"),
        (lambda h: not h.self_draw, "~ for not"),
        (lambda h: any([h.self_draw]), "any_of"),
        (lambda h: 1 < h.pungs.count < 3, "chained"),
        (lambda h: "5z" in h.pungs, "cannot use `in`"),
        (lambda h: len(h.pungs) == 4, "hand.pungs.count"),
        (lambda h: list(h.pungs), "hand.pungs"),
        (lambda h: h.pungs.count == 4 & h.self_draw, "parentheses"),
        (lambda h: h.self_draw & h.pungs.count == 4, "parentheses"),
        (lambda h: h.pungz, "did you mean 'pungs'"),
        (lambda h: h.pungs.cuont, "did you mean 'count'"),
        (lambda h: h.pungs.count() == 4, "leave out the ()"),
        (lambda h: h.pungs & "dragon", "did you mean 'dragons'"),
        (lambda h: h.pungs == 4, ".count"),
        (lambda h: h.pungs & "1a", "only in .has()"),
        (lambda h: h.tiles.has("11111m"), "four copies"),
        (lambda h: None, "returned None"),
        (lambda h: True, "returned True"),
        (lambda h: 10**30 - h.claims, "up to 1,000"),
        (lambda h: h.claims * 1000 * 1000 * 1000 * 1000, "overflow"),
        (lambda h: any_of(h.riichi for _ in range(10**9)), "1 to 250"),
    ],
)
def test_faulty_pattern_gets_advice(function, advice):
    with pytest.raises(ValueError, match=f"pattern mine: .*{re.escape(advice)}"):
        defined(function)
    assert not OWN


@pytest.mark.parametrize(
    ("details", "advice"),
    [
        ({"example": "123m456p234789s55z"}, "does not show it"),
        ({"example": "123m456p234789s56z"}, "does not complete"),
        ({"example": "123m456p234789s5z"}, "13 tiles"),
        ({"example": "111m456p234789s55z, selfdraw"}, "did you mean 'self_draw'"),
        ({"exmple": ""}, "did you mean 'example'"),
    ],
)
def test_faulty_details(details, advice):
    with pytest.raises(ValueError, match=advice):
        defined(lambda h: h.pungs, **details)
    assert not OWN


@pytest.mark.parametrize(
    ("function", "times"),
    [
        (lambda h: True & h.concealed, 1),
        (lambda h: False & h.concealed, 0),
        (lambda h: False | h.pungs, 1),
        (lambda h: "terminals" & h.pungs, 1),
        (lambda h: ("19m" - h.pungs).count, 1),
        (lambda h: 5 - h.chows.count, 2),
        (lambda h: sum(h.chows.has(f"{n}s") for n in range(1, 8)), 2),
        (lambda h: all_of(h.tiles & suit for suit in ("characters", "dots", "bamboo")), 1),
        (lambda h: any_of(h.self_draw, h.kongs), 0),
    ],
)
def test_own_pattern_scores_by_name(function, times):
    defined(function)
    rules = ruleset("zung_jung").derive(patterns={"mine": 7})
    assert score("111m456p234789s5z", "5z", rules).patterns.get("mine", 0) == 7 * times


@pytest.mark.parametrize(
    "when",
    [
        "open({path!r}, 'w')",
        "__import__('pathlib').Path({path!r}).touch()",
        "hand.__class__",
        "any_of.__globals__",
        "hand.tiles.has.__self__",
        "'x'.format(hand)",
        "(lambda: hand.pungs)()",
        "[x for x in hand.tiles]",
        "9**9**9",
        "'x' * 1000",
        "~" * 5000 + "hand.riichi",
        "(" * 500 + "hand.riichi" + ")" * 500,
        "hand.riichi and hand.dealer",
        "",
    ],
    ids=lambda when: when[:20],
)
def test_text_reaches_only_the_vocabulary(when, tmp_path):
    with pytest.raises(ValueError, match="pattern mine: "):
        Pattern("mine", when.format(path=str(tmp_path / "made"))).bytecode  # noqa: B018
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("name", "tiles"),
    [
        ("concealed_without_kong", ""),
        ("self_draw", ""),
        ("pure_straight", "123m 456m 789m"),
        ("small_three_dragons", "555z 666z 77z"),
        ("tile_hog", "2222m"),
        ("closed_wait", "2m"),
        ("red_five", "0p"),
        ("seven_shifted_pairs", "22334455667788p"),
        ("outside_hand_without_honors", "123m 789p 111s 789s 99s"),
        ("three_suited_terminal_chows", "123m 789m 123p 789p 55s"),
    ],
)
def test_working_shows_the_tiles_that_make_a_pattern(name, tiles):
    (line,) = score_example(library()[name]).working
    assert sorted(line.text.split()) == sorted(tiles.split())
