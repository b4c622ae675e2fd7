import numpy as np
import pytest

from mjbook.scales import worst_rounding
from mjlab import points, ruleset, scale
from mjlab.show import scales as show


def test_the_table_pays_what_the_rule_sets_do():
    table = show.side_by_side()
    for column, rules in ("Old Style", "hong_kong"), ("Qingzhang", "qingzhang"):
        assert [*map(int, table[column].points[:12])] == [*ruleset(rules).settings["scale"][:12]]
    assert [*table["MCR"].ratio[-6:]] == ["4/3", "11/8", "", "", "", ""]


@pytest.mark.parametrize("name", ["multiplicative", "old_style", "mcr", "zung_jung"])
def test_the_worst_rounding_is_what_a_search_finds(name):
    hard = np.logspace(0, 6, 2000)
    moved = points(hard, name) / points(hard)
    worst = np.maximum(moved, 1 / moved).max()
    assert worst_rounding(scale(name).points) == pytest.approx(worst, rel=0.005)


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


@pytest.mark.parametrize(
    ("check", "wrong", "says"),
    [
        (show.check_steps, scale(then="2"), "runs [1, 2, 4"),
        (show.check_fan, 10, "too low"),
        (show.check_worst, 1.5, "too high"),
    ],
)
def test_checks_say_what_is_wrong(check, wrong, says):
    assert not check(wrong)
    assert says in check(wrong).remark


def test_a_decimal_comma_is_not_taken_for_two_steps():
    explorer = show.explore_scale()
    explorer.controls["then"].value = "1,5"
    assert "write 1.5 or 1 5" in explorer.status.value
    explorer.controls["then"].value = "2, 3/2"
    assert not explorer.status.value
