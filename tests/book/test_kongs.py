from collections import Counter

import matplotlib as mpl
import pytest

from mjbook.deal import chances_in
from mjlab import exact_chances, simulate_chances, walls
from mjlab.show import chances as show


@pytest.mark.parametrize("turns", [5, 18, 34])
def test_the_chances_that_light_up_are_the_ones_counted(turns):
    lit = Counter(chance.event for wall in walls(200) for chance in chances_in(wall, turns))
    counts = simulate_chances(200, turns=turns).counts.drop(columns=["any_kong", "any_pung"])
    assert lit == Counter(counts.mul(counts.index, axis=0).sum().to_dict())


@pytest.mark.parametrize(
    ("explore", "ends"),
    [
        (show.explore_deal, {"turn": (0, 34), "seat": ("North",)}),
        (show.explore_chances, {"deals": (10,), "turns": (1,)}),
    ],
)
def test_explorers_follow_their_controls_and_report_bad_input_as_text(explore, ends):
    explorer = explore()
    for name, values in ends.items():
        for value in values:
            before = explorer.out.value
            explorer.controls[name].value = value
            assert "<img" in explorer.out.value != before
    explorer.controls["seed"].value = "<b>"
    assert "seed must be a whole number" in explorer.status.value
    assert "&lt;b&gt;" in explorer.status.value
    explorer.controls["seed"].value = "1e3"
    assert not explorer.status.value


def test_plots_neither_follow_nor_change_the_users_settings():
    plain = exact_chances(turns=9).plot().png()
    with mpl.rc_context({"font.size": 30, "axes.facecolor": "black"}):
        assert exact_chances(turns=9).plot().png() == plain
        assert mpl.rcParams["font.size"] == 30


@pytest.mark.parametrize(
    ("verdict", "says"),
    [
        (lambda: show.check_mean(0.5), "too high"),
        (lambda: show.check_mean("<i>"), "not a str"),
        (lambda: show.check_turn(3), "too low"),
        (lambda: show.check_pairs(lambda wall, seat: 0), "got 0"),
        (lambda: show.check_pairs(lambda wall, seat: 1 / 0), "ZeroDivisionError"),
        (lambda: show.check_cover(-1, True), "seed must be"),
    ],
)
def test_a_wrong_answer_gets_a_hint(verdict, says):
    assert not verdict()
    assert says in repr(verdict())
    assert "Hint:" in verdict()._repr_html_()


def test_exactly_one_claim_about_an_interval_passes():
    assert bool(show.check_cover(5, True)) != bool(show.check_cover(5, False))
