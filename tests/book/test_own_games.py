from dataclasses import replace

from mjbook.own_games import explore_review
from mjlab.studies.review import example, review


def test_the_explorer_steps_across_hands_and_names_stay_text():
    mine = review([replace(game, names=("<b>x", "b", "c", "d")) for game in example().games[1:3]])
    explorer = explore_review(mine)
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
