import pytest

from mjlab import ruleset, score
from mjlab.rules.overview import overview
from mjlab.show import start


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", ["Add 13 more"]),
        ("123m [456p]", ["Add 7 more"]),
        ("123m 46p 23789s 115z", ["Shanten 1", "12 copies"]),
        ("123m 46p 23789s 1157z", ["Discard", "12 copies"]),
        ("23456m 456p 789s 11z", ["Ready", "11 copies", "won on 7m"]),
        ("1133m 5577p 2299s 11z", ["Chiitoitsu", "Shanten 3", "No better"]),
        ("123456789m 123p 123s", ["Remove a tile"]),
        ("123456789m 123p 1234s", ["Ready", "Taiwanese"]),
        ("123456789m 123p 12344s", ["Taiwanese", "collects"]),
    ],
)
def test_the_explorer_answers_for_any_size(text, words):
    explorer = start.explore_hand()
    explorer.controls["hand"].value = text
    assert not explorer.status.value
    assert [word for word in words if word not in explorer.out.value] == []


def test_the_controls_reach_the_score():
    explorer = start.explore_hand("123456s 99s 77z [789s]")
    controls = explorer.controls
    controls["hand"].add("9s")
    assert controls["win"].value == "9s"
    controls["self_draw"].value, controls["seat"].value = True, "East"
    expected = score("123456s 99s 77z [789s]", "9s", "riichi", self_draw=True, seat="E")
    assert expected.settlement in explorer.out.value


def test_bad_text_leaves_no_stale_answer():
    explorer = start.explore_hand()
    explorer.controls["hand"].value = "12x"
    assert not explorer.out.value and "not a tile" in explorer.controls["hand"].shown["problem"]


@pytest.mark.parametrize("text", [start.EXAMPLE, "123m 46p 23789s 115z"])
def test_a_users_names_stay_text(text):
    html = overview(text, rules=[ruleset("mcr").derive(name="<i>mine")])._repr_html_()
    assert "&lt;i&gt;mine" in html and "<i>" not in html


def test_wrong_answers_are_not_accepted():
    verdicts = [
        start.check_copies(8),
        start.check_waits("23456m 456p 789s 11z"),
        start.check_pairs(lambda tiles: all(tiles.count(tile) % 2 == 0 for tile in tiles)),
        start.check_hundred("123456s 99s 77z [789s]", "7z"),
    ]
    assert [verdict.outcome for verdict in verdicts] == ["Not yet"] * 4
