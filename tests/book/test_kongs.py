from collections import Counter
from math import comb

import matplotlib as mpl
import pytest
from chapters import assert_checks, assert_explores

from mjbook import kongs as show
from mjbook.published import FOUR_OR_MORE, as_printed, published_table
from mjlab import exact_chances, simulate_chances, study, walls


@pytest.mark.parametrize("turns", [5, 18, 34])
def test_the_chances_that_light_up_are_the_ones_counted(turns):
    lit = Counter(chance.event for wall in walls(200) for chance in show.chances_in(wall, turns))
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


@pytest.mark.parametrize("explore", [show.explore_deal, show.explore_chances])
def test_explorers_keep_nothing_from_earlier_clicks(explore):
    assert_explores(explore)


def test_the_stored_run_is_whole_and_agrees_with_the_exact_values():
    run = study("kongs").set_index(["event", "chances"])
    assert (run.hands.groupby("event").sum() == 14_000_000_000).all()
    exact = exact_chances().frame.unstack().reindex(run.index)
    assert (run.hands[exact == 0] == 0).all()
    scores = ((run.share - exact) / run.error)[run.hands > 100]
    assert scores.abs().max() < 4.5 and 0.4 < (scores**2).mean() ** 0.5 < 1.6


def test_the_published_table_is_copied_as_printed():
    """Each simulated column's frequencies add up to 1, so a slip in a common cell would show."""
    simulated = published_table().drop(columns=["any_kong", "any_pung"])
    assert [*(1 / simulated).sum()] == pytest.approx([1] * 5, abs=5e-4)
    text = as_printed()
    assert [*text.any_kong[:2], text.melded_kong[3]] == ["0.444", "1.531", "382.0"]
    assert text.loc["4 or more"].str.replace(",", "").astype(float).to_dict() == FOUR_OR_MORE


def test_the_checks():
    triples = 34 * comb(34, 3) * 102 / comb(136, 4)
    assert_checks(
        show.check_triples,
        [triples, round(triples, 3)],
        [
            (triples / 34, "one kind"),
            (34 * comb(34, 3) / comb(136, 3), "fourth"),
            (triples / 102, "102 places"),
        ],
    )
    assert_checks(show.check_turn, [17], [(16, "just under half"), (34, "too high")])
    assert_checks(show.check_generator, [1024], [(3000, "all the deals"), (7, "elsewhere")])


def test_the_check_of_an_interval():
    run = simulate_chances(10_000, seed=5)
    low, high = (end.concealed_kong[1] for end in run.interval())
    assert_checks(
        show.check_interval,
        [(5, round(low, 4), round(high, 4))],
        [
            ((6, low, high), "too"),
            ((5, run.frame.concealed_kong[1], high), "the estimate"),
            ((-1, low, high), "seed must be"),
        ],
    )
