import html
import itertools

import numpy as np
import pytest

from mjbook.river import _watched, question
from mjlab import advise, danger, score
from mjlab.show import danger as show
from mjlab.show import push_or_fold as boundary


@pytest.mark.parametrize("han", boundary.HAN)
@pytest.mark.parametrize(("shape", "win"), [("two-sided", "2s"), ("closed", "3s")])
def test_the_maps_hands_are_worth_what_it_says(shape, win, han):
    seen = show.facing(shape, han)
    hand = seen.hand.remove(boundary.PUSHED)
    assert score(hand, win, "riichi", riichi=True, indicators=seen.indicators[0]).total == han


def test_every_cell_is_a_position_in_which_the_push_has_no_suji():
    cells = boundary.HANDS, boundary.HAN, range(3, 16), boundary.SEATINGS, (1, 2)
    for cell in itertools.product(*cells):
        seen = show.facing(*cell)
        for seat in seen.riichi:
            assert {"9s", "8p"} <= set(seen.rivers[seat])
            assert not {"1m", "4m", "7m"} & set(seen.rivers[seat])
    with pytest.raises(ValueError, match="two-sided"):
        show.facing("open", 1)


def test_a_dearer_hand_is_pushed_sooner():
    assert all(np.diff([show.margin("two-sided", han) for han in boundary.HAN]) > 0)


def test_the_bars_are_the_belief():
    seen, truth = _watched(1)[-1]
    heights = [bar.get_height() for bar in show.plot_belief(12).axes[1].patches]
    assert heights == pytest.approx(danger(seen).frame[truth.seat].tolist())
    explorer = show.explore_belief()
    before, explorer.controls["turn"].value = explorer.out.value, 12
    assert "in riichi" in explorer.out.value
    assert "in riichi" not in before


def test_a_position_is_clicked_or_typed():
    explorer = show.explore_position()
    controls = explorer.controls
    assert "minimax" in explorer.out.value
    controls["West_river"].value = "9m 9m 1z 2z 3z 4z 5z 6z"
    assert "a fifth 9m" in explorer.status.value
    controls["typed"].value = str(seen := show.facing("closed", 4))
    assert html.escape(advise(seen).explain()) in explorer.out.value
    controls["West_riichi"].value = 0
    assert "a fifth 9m" in explorer.status.value  # a later click outranks the text, which stays
    assert controls["typed"].value == str(seen)
    for seat in "East", "South", "West", "North":
        controls[f"{seat}_river"].value = ""
    controls["hand"].value, controls["offer"].value = "12367m55p1345s77z", "7z"
    assert "pung, then" in explorer.out.value


@pytest.mark.parametrize("rules", ["mcr", "zung_jung", "hong_kong", "classical"])
def test_the_first_position_serves_other_rules(rules):
    explorer = show.explore_position()
    explorer.controls["rules"].value = rules
    assert "It wins" in explorer.out.value and explorer.controls["indicators"].disabled


def test_a_seat_in_riichi_is_asked_for_a_control_that_is_there():
    explorer = show.explore_position()
    explorer.controls["South_riichi"].value = 8
    assert explorer.controls["drawn"].description in explorer.status.value
    explorer.controls["drawn"].value = "4m"
    assert "Discard 4m" in explorer.out.value


def test_the_quiz_keeps_its_answer_until_asked():
    quiz = show.quiz(3)
    seen, waits = question(3)
    assert set(waits) == set(seen.riichi) != set()
    assert "waiting on" not in quiz.out.value
    ranked = advise(seen).frame.index
    quiz.controls["discard"].value = ranked[0]
    assert "The model agrees" in quiz.out.value
    quiz.controls["discard"].value = ranked[-1]
    assert "better" in quiz.out.value
    quiz.children[0].children[-1].click()
    assert (quiz.controls["number"].value, quiz.controls["discard"].value) == (4, "")
    assert "Which tile" in quiz.out.value
