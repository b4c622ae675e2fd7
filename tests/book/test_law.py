from math import log2, log10

import pandas as pd
import pytest
from chapters import assert_checks, assert_explores

from mjbook import law
from mjlab import audit

HARD = pd.Series({"any_pung": 10.0, "rarest_of_all": 1e8})


def test_the_law_is_drawn_through_the_essays_seven_points():
    marks = law.plot_law().axes[0].lines[1].get_xydata()
    assert marks.ravel() == pytest.approx([x for n in range(1, 8) for x in (10**n, 2**n)])


def test_a_price_follows_the_law_given_and_shows_what_a_scale_cut():
    assert "Any Pung 3; Rarest Of All 6,561." in law.plot_prices(HARD, base=3).alt
    assert "Rarest Of All 88 (from 256.0)" in law.plot_prices(HARD, scale="mcr").alt


def test_panels_share_their_axes_and_hold_every_pattern():
    names = "zung_jung", "taiwanese"
    panels = law.plot_rules(names).axes
    assert panels[0].viewLim.bounds == panels[1].viewLim.bounds
    for axes, name in zip(panels, names):
        dots = axes.lines[0].get_xydata()
        assert len(dots) == audit(name, difficulty="offers").patterns.difficulty.count()
        assert all(axes.viewLim.contains(*dot) for dot in dots)


def test_a_pattern_at_the_top_value_is_not_named_as_an_outlier():
    table = audit("zung_jung", difficulty="offers").patterns
    named = {text.get_text() for text in law.plot_rules(["zung_jung"]).axes[0].texts}
    assert named and not named & set(table.title[table.points == table.points.max()])


def test_explorers():
    assert_explores(lambda: law.explore_law(HARD))
    assert_explores(law.explore_rules)


def test_checks():
    wrongs = [(2 ** log10(24), "forward"), (24, "too low"), ("many", "not a str")]
    assert_checks(law.check_worth, [10 ** log2(24), 38_500], wrongs)
    assert_checks(law.check_base, [1.667], [(2, "too high"), (128 / 9.5, "take a root")])
    assert_checks(law.check_error, [1.39], [(3, "apply the law"), (10 ** log2(3), "backward")])
