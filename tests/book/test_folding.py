import itertools

import pytest
from chapters import assert_checks, assert_explores

from mjbook import folding
from mjbook.position_editor import explore_position
from mjlab import advise, danger, score


def editor():
    return explore_position(folding.facing(2, "two-sided wait"))


@pytest.mark.parametrize("han", folding.INDICATORS)
@pytest.mark.parametrize(("shape", "win"), [("two-sided wait", "2s"), ("closed wait", "3s")])
def test_the_hands_are_worth_what_they_say(shape, win, han):
    seen = folding.facing(han, shape)
    won = score(seen.hand.remove("4m"), win, "riichi", riichi=True, indicators=seen.indicators[0])
    assert won.total == han


def test_every_seat_has_a_full_river_and_the_push_has_no_suji():
    cells = (1, 3, 5), ["one from ready"], folding.TURNS, folding.SEATINGS, (1, 2)
    for han, shape, turn, seating, riichi in itertools.product(*cells):
        seen = folding.facing(han, shape, turn, seating, riichi)
        assert list(seen.riichi.values()) == [turn] * riichi
        assert all(abs(len(river) - turn) <= 1 for river in seen.rivers.values())
        chances = danger(seen).frame[list(seen.riichi)]
        assert not chances.loc["9s"].any() and chances.loc[["4m", "7m"]].all(axis=None)
    with pytest.raises(ValueError, match="two-sided"):
        folding.facing(1, "open")


def test_a_position_is_clicked_or_typed():
    explorer = editor()
    controls = explorer.controls
    assert "minimax" in explorer.out.value
    controls["West_river"].value = "9m 9m 1z 2z 3z 4z 5z 6z"
    assert "a fifth 9m" in explorer.status.value
    controls["typed"].value = str(seen := folding.facing(4, "closed wait"))
    assert advise(seen)._repr_html_() in explorer.out.value
    controls["West_riichi"].value = 0
    assert "a fifth 9m" in explorer.status.value  # a later click outranks the text, which stays
    assert controls["typed"].value == str(seen)
    controls["West_riichi"].value, controls["West_river"].value = 8, "9s 1z 8p 2z 1p 5z 2m 6z"
    controls["hand"].value, controls["offerer"].value = "22367m55p1345s77z", "East"
    assert "pung, then" in explorer.out.value


def test_the_first_position_serves_other_rules():
    explorer = editor()
    for rules in "mcr", "classical":
        explorer.controls["rules"].value = rules
        assert "It wins" in explorer.out.value and explorer.controls["indicators"].disabled


def test_a_seat_in_riichi_is_asked_for_a_control_that_is_there():
    explorer = editor()
    explorer.controls["South_riichi"].value = 8
    assert explorer.controls["drawn"].description in explorer.status.value
    explorer.controls["drawn"].value = "4m"
    assert "It wins" in explorer.out.value


def test_the_editor_forgets_earlier_clicks():
    assert_explores(editor)


def test_a_claimed_tile_is_marked_in_its_river_and_a_used_up_tile_is_dimmed():
    controls = (explorer := editor()).controls
    controls["West_river"].value = "9s 1z 8p 2z 1p 3z^ 2m 6z"
    controls["North_melds"].value = "[333z]"
    assert not controls["West_river"].problem
    controls["West_river"].remove(0)
    assert controls["West_river"].value == "1z 8p 2z 1p 3z^ 2m 6z"
    assert "1z" in explorer.controls["hand"].elsewhere
    controls["South_river"].value = "1z"
    assert "1z" not in controls["hand"].shown["free"]["tile"]


def test_the_checks():
    def by_outs(outs):
        return 400 * outs - 2000

    wrongs = [((by_outs, -1000, 2), "still better")]
    assert_checks(folding.check_least_outs, [(by_outs, -1000, 3)], wrongs)

    def push(prize):
        return prize / 2 - 2000

    assert_checks(folding.check_least_prize, [(push, -1000, 2000)], [((push, -1000, 4000), "high")])
    wrongs = [((1, "closed wait"), "already"), ((5, "two-sided wait"), "still pushes")]
    assert_checks(folding.check_second_riichi, [(3, "closed wait")], wrongs)
