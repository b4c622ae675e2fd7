from math import comb, prod

import pytest
from chapters import assert_checks, assert_explores

from mjbook import value
from mjlab import advise

HAND = "123456789m 13p 55s 1z"


@pytest.mark.parametrize(
    ("control", "setting", "asked"),
    [
        ("turn", 15, {"draws": 3}),
        ("rules", "mcr", {"rules": "mcr"}),
        ("objective", "win", {"objective": "win"}),
        ("indicators", "4s", {"indicators": "4s"}),
    ],
)
def test_each_control_reaches_the_advice(control, setting, asked):
    explorer = value.explore_value(HAND)
    expected = advise(HAND, **{"draws": 12} | asked)._repr_html_()
    assert expected not in explorer.out.value
    explorer.controls[control].value = setting
    assert expected in explorer.out.value


def test_the_explorer_answers_for_any_hand():
    explorer = value.explore_value("123m")
    assert "Add 11" in explorer.out.value
    for hand, words in {
        "123456789m 123456p": "Remove 1",
        "13458m 2479p 2356s 1z": "an estimate",
        "1230m 67p 2399s 1z [555z]": "Discard",
        "1111m 234p 56799s 12z": "kong 1m",
    }.items():
        explorer.controls["hand"].value = hand
        assert words in explorer.out.value
    explorer.controls["indicators"].value = "9z"
    assert "alert" in explorer.status.value and not explorer.out.value
    explorer.controls["rules"].value = "taiwanese"
    assert "Add 3" in explorer.out.value


def test_the_explorer_forgets_earlier_clicks():
    assert_explores(lambda: value.explore_value(HAND))


def test_the_bars_are_the_frames_values_in_the_order_of_the_hand():
    advice = advise(HAND, draws=12)
    in_order = advice.frame.loc[list(dict.fromkeys(advice.position.hand.tiles))]
    for ax, column in zip(value.plot_discards(advice).axes, ["win", "gain"]):
        assert [bar.get_height() for bar in ax.patches] == in_order[column].tolist()


def test_the_checks():
    plain = "123456789m 23p 55s 1z"
    assert_checks(
        value.check_ready_chance,
        [lambda outs, unseen, n: 1 - prod(1 - outs / (unseen - made) for made in range(n))],
        [
            (lambda outs, unseen, n: 1 - (1 - outs / unseen) ** n, "one tile fewer"),
            (lambda outs, unseen, n: n * outs / unseen, "mean number"),
            (lambda outs, unseen, n: comb(unseen - outs, n) / comb(unseen, n), "every draw misses"),
        ],
    )
    assert_checks(value.check_flip, [("1345679p 456s 2399m", 17, 3)], [((plain, 1, 12), "both")])
    assert_checks(value.check_exchange, ["123456789m 234p 12z"], [(HAND, "34.3% to")])
    assert_checks(value.check_split, ["3456p 4569s 789m 111z"], [(plain, "under both")])
