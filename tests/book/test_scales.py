import numpy as np
import pytest
from chapters import assert_checks, assert_explores

from mjbook import scales as show
from mjlab import points, scale


@pytest.mark.parametrize("name", ["multiplicative", "old_style", "mcr", "zung_jung"])
def test_the_worst_rounding_is_what_a_search_finds(name):
    hard = np.logspace(0, 6, 2000)
    moved = points(hard, name) / points(hard)
    worst = np.maximum(moved, 1 / moved).max()
    assert show.worst_rounding(scale(name).points) == pytest.approx(worst, rel=0.005)


def test_the_explorer_follows_each_control():
    explorer = show.explore_scale()
    for name, value in {"steps": "", "then": "3, 10/3", "tiers": 4, "beside": "zung_jung"}.items():
        before = explorer.out.value
        explorer.controls[name].value = value
        assert "<img" in explorer.out.value != before
    assert "1, 3, 10, 30, ..." in explorer.out.value


@pytest.mark.parametrize(
    ("then", "says"),
    [("<b>", "&lt;b&gt;"), ("1/0", "must be numbers"), ("1", "must rise"), ("1000", "trillion")],
)
def test_the_explorer_reports_bad_steps_in_place_and_recovers(then, says):
    explorer = show.explore_scale()
    explorer.controls["then"].value = then
    assert says in explorer.status.value
    explorer.controls["then"].value = "2"
    assert not explorer.status.value


def test_the_explorer_keeps_nothing_from_earlier_clicks():
    assert_explores(show.explore_scale)


def test_the_checks():
    assert_checks(
        show.check_steps,
        [scale(then="2 5/2 2", tiers=7), scale(steps="2", then="2.5 2 2")],
        [(scale(then="2 2 5/2"), "[1, 2, 4, 10"), (scale(steps="2 5/2 2"), "repeat")],
    )
    assert_checks(show.check_fan, [16, 16.0], [(20, "first four"), (17, "0 fan")])
    assert_checks(show.check_worst, [1.5**0.5, 1.225], [(1.5, "whole step"), (1.25, "in ratio")])


def test_a_decimal_comma_is_not_taken_for_two_steps():
    explorer = show.explore_scale()
    explorer.controls["then"].value = "1,5"
    assert "write 1.5 or 1 5" in explorer.status.value
    explorer.controls["then"].value = "2, 3/2"
    assert not explorer.status.value
