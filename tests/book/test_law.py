import pytest

from mjlab import audit, ruleset
from mjlab.rules.rulesets import SHIPPED
from mjlab.show import points as show


def test_the_law_is_drawn_through_the_essays_seven_points():
    marks = show.plot_law().axes[0].lines[1].get_xydata()
    assert marks.ravel() == pytest.approx([x for n in range(1, 8) for x in (10**n, 2**n)])


def test_a_score_above_128_is_shown_even_when_a_scale_cuts_it():
    assert "Four Identical Sequences 733." in show.plot_prices().alt
    assert "Four Identical Sequences 88 (from 732.9)" in show.plot_prices(scale="mcr").alt


def test_every_rule_set_that_can_be_counted_is_plotted():
    assert {name for name in SHIPPED if ruleset(name).settings["sets"] == 4} <= set(show.RULES)


@pytest.mark.parametrize("by", ["combinations", "tenhou"])
def test_the_outliers_named_are_the_furthest_from_the_law(by):
    table = audit("zung_jung", difficulty=by).patterns
    text = "\n".join(text.get_text() for text in show.plot_rules("zung_jung", by).axes[0].texts)
    assert f"{table.ratio.max():.2g} × the law" in text
    assert f"{table.ratio.min():.2g} × the law" in text


@pytest.mark.parametrize("by", ["combinations", "calls", "tenhou"])
def test_no_pattern_falls_outside_its_panel(by):
    for rules in show.RULES:
        (axes,) = show.plot_rules(rules, by).axes
        dots = [dot for line in axes.lines[:2] for dot in line.get_xydata()]
        assert dots and all(axes.viewLim.contains(*dot) for dot in dots)


@pytest.mark.parametrize(
    ("explore", "ends"),
    [
        (show.explore_law, {"base": 3, "per": 4, "anchor": 0.01, "scale": "mcr", "by": "tenhou"}),
        (show.explore_law, {"base": 1.25, "per": 100, "anchor": 1000, "scale": "old_style"}),
        (show.explore_rules, {"rules": "riichi", "by": "tenhou"}),
    ],
)
def test_explorers_follow_each_control_to_its_end(explore, ends):
    explorer = explore()
    for name, value in ends.items():
        before = explorer.out.value
        explorer.controls[name].value = value
        assert "<img" in explorer.out.value != before


@pytest.mark.parametrize(
    ("check", "wrong", "says"),
    [
        (show.check_worth, 24, "too low"),
        (show.check_base, 2, "too high"),
        (show.check_straight, "tier 8", "not a str"),
    ],
)
def test_checks_say_what_is_wrong(check, wrong, says):
    assert not check(wrong)
    assert says in check(wrong).remark
