from dataclasses import replace

import pytest
from chapters import assert_checks, assert_explores

from mjbook import own_games
from mjlab import match, review


@pytest.fixture(scope="module")
def mine():
    games = match("riichi", ["fast", "balanced", "balanced", "balanced"], seed=1).games[1:3]
    return review([replace(game, names=("<b>x", "b", "c", "d")) for game in games])


def test_the_explorer_steps_across_hands_and_names_stay_text(mine):
    explorer = own_games.explore_review(mine)
    back, forth, hand, decision = explorer.children[0].children
    assert decision.value == mine.frame.cost.idxmax()
    hand.value = 1 - hand.value
    hand.value = 1
    first = mine.frame.hand.tolist().index(1)
    assert decision.value == first
    back.click()
    assert (hand.value, decision.value) == (0, first - 1)
    assert f"played {mine.frame.played[first - 1]}" in explorer.out.value
    forth.click()
    assert (hand.value, decision.value) == (1, first)
    for text in explorer.out.value, mine._repr_html_():
        assert "&lt;b&gt;x" in text and "<b>x" not in text


def test_the_explorer_forgets_earlier_clicks(mine):
    assert_explores(lambda: own_games.explore_review(mine))


def test_the_checks_of_totals(mine):
    costs = mine.frame.sort_values("cost", kind="stable")
    right = costs.drop_duplicates("hand", keep="last").cost.sum()
    wrongs = [((mine, costs.cost.sum()), "every decision"), ((mine, 0), "too low")]
    assert_checks(own_games.check_once_a_hand, [(mine, right)], wrongs)

    first, second = costs.groupby("hand").cost.sum()
    error = abs(first - second) / 2
    assert_checks(own_games.check_margin, [(mine, 2 * error)], [((mine, error), "one standard")])


def test_the_check_of_extra_risk(mine):
    def extra(one):
        return one.advice.value_of(one.played).deal_in - one.advice.value_of(one.advised).deal_in

    wrongs = [((mine, lambda one: -extra(one)), "other way")]
    assert_checks(own_games.check_extra_risk, [(mine, extra)], wrongs)


def test_a_wrong_path_gets_one_line(tmp_path):
    with pytest.raises(ValueError) as caught:
        own_games.open_review(str(tmp_path / "nowhere"), None)
    (line,) = caught.value._render_traceback_()
    assert "nowhere" in line
