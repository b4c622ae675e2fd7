"""Fu and basic points, item by item."""

import pytest
from plain_table import wins_in
from sizes import size

from mjlab import play, ruleset, score
from mjlab.rules.score import score_win


def test_fu_are_itemised():
    found = score("123m45699p13s (1111z)", "2s", "riichi", riichi=True)
    assert [(line.title, line.value) for line in found.basic_working] == [
        ("Going out", 20),
        ("Concealed kong of terminals or honors", 32),
        ("Edge, closed or pair wait", 2),
        ("Concealed, on a discard", 10),
        ("Rounded up", 6),
    ]
    assert "The 70 fu:" in repr(found) and "Concealed kong" in found._repr_html_()


def test_a_pung_won_on_a_discard_is_open():
    found = score("123m456p789s5577z", "7z", "classical", flowers="12")
    items = {line.title: line.value for line in found.basic_working}
    assert items == {
        "Going out": 20,
        "Flowers": 8,
        "Open pung of terminals or honors": 4,
        "Pair of value honors": 2,
    }


def test_a_pair_of_the_seat_and_round_wind_counts_twice():
    found = score("123567m12345s11z", "6s", "classical", seat="E", round="E")
    assert {line.name: line.value for line in found.basic_working} == {"win": 20, "pair": 4}


def test_rules_without_basic_points_have_no_items():
    assert score("123m456p789s5577z", "7z", "mcr").basic_working == []


@pytest.mark.parametrize(("rules", "most_rounding"), [("riichi", 10), ("classical", 0)])
def test_the_items_account_for_the_kernels_number(rules, most_rounding):
    """Rounding is what the other items leave over, so it must be small."""
    games = play(rules, "fast", size(300, 5000), record=True).games
    scores = [score_win(win, ruleset(rules)) for game in games for win, *_ in wins_in(game)]
    for found in (one for one in scores if one.basic_working):
        rounding = sum(line.value for line in found.basic_working if line.name == "round_up")
        assert 0 <= rounding <= most_rounding, found
    assert len({line.name for one in scores for line in one.basic_working}) >= 6
