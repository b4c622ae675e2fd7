from collections import Counter

import numpy as np
import pytest
from chapters import assert_checks, assert_explores

from mjbook import game as show
from mjlab import ruleset, score
from mjlab.rules.overview import overview

EXAMPLE = "123456s 99s 777z [789s]"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", ["Add 13 more"]),
        ("123m [456p]", ["Add 7 more"]),
        ("123m 46p 23789s 115z", ["Shanten 1", "12 copies"]),
        ("123m 46p 23789s 1157z", ["Discard", "12 copies"]),
        ("23456m 456p 789s 11z", ["Ready", "11 copies", "won on 7m"]),
        ("1133m 5577p 2299s 11z", ["Chiitoitsu"]),
        ("123456789m 123p 123s", ["Remove a tile"]),
        ("123456789m 123p 1234s", ["Ready", "Taiwanese"]),
        ("123456789m 123p 12344s", ["Taiwanese", "collects"]),
    ],
)
def test_the_explorer_answers_for_any_size(text, words):
    explorer = show.explore_hand(EXAMPLE)
    explorer.controls["hand"].value = text
    assert not explorer.status.value
    assert [word for word in words if word not in explorer.out.value] == []


def test_the_controls_reach_the_score():
    explorer = show.explore_hand("123456s 99s 77z [789s]")
    controls = explorer.controls
    controls["hand"].add("9s")
    assert controls["win"].value == "9s"
    controls["self_draw"].value, controls["seat"].value = True, "East"
    expected = score("123456s 99s 77z [789s]", "9s", "riichi", self_draw=True, seat="E")
    assert expected.settlement in explorer.out.value


def test_bad_text_leaves_no_stale_answer():
    explorer = show.explore_hand(EXAMPLE)
    explorer.controls["hand"].value = "12x"
    assert not explorer.out.value and "not a tile" in explorer.controls["hand"].shown["problem"]


@pytest.mark.parametrize("text", [EXAMPLE, "123m 46p 23789s 115z"])
def test_a_users_names_stay_text(text):
    html = overview(text, rules=[ruleset("mcr").derive(name="<i>mine")])._repr_html_()
    assert "&lt;i&gt;mine" in html and "<i>" not in html


def test_more_rule_sets_are_shown_on_request():
    explorer = show.explore_hand("1133m 5577p 2299s 11z")
    assert "Classical" not in explorer.out.value
    explorer.controls["more"].value = True
    assert all(word in explorer.out.value for word in ("Classical", "Shanten 3", "No better"))


def test_the_explorer_keeps_nothing_from_earlier_clicks():
    assert_explores(lambda: show.explore_hand(EXAMPLE))


def test_an_incomplete_hand_has_no_scores_to_draw():
    with pytest.raises(ValueError, match="not a complete hand"):
        show.plot_scores("123m 46p 23789s 115z")


def test_the_checks():
    assert_checks(
        show.check_copies, [6, 6.0, np.int64(6)], [(2, "kinds"), (8, "holds"), (3, "Either end")]
    )
    assert_checks(
        show.check_waits,
        ["1112345678999p", "3334567m 123p 789s"],
        [("23456m456p789s11z", "1m 4m"), ("1112345678999m1z", "14 tiles")],
    )
    assert_checks(
        show.check_pairs,
        [lambda tiles: set(Counter(tiles).values()) == {2}],
        [
            (lambda tiles: len(set(tiles)) == 7, "111222m"),
            (lambda tiles: all(tiles.count(tile) % 2 == 0 for tile in tiles), "111133m"),
        ],
    )
    assert_checks(
        show.check_hundred,
        [("1112345678999p", "5p"), ("555z 666z 77z 123m 99s", "7z")],
        [
            (("123456s 99s 77z [789s]", "7z"), "scores 90"),
            (("123456s 99s 222s [789s]", "2s"), "raised"),
        ],
    )
