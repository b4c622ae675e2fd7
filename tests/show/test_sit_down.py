import json
import random

import pytest
from sizes import size

from mjlab import advise, play, player, position, ruleset
from mjlab.hands.tiles import NAMES
from mjlab.rules.rulesets import SHIPPED
from mjlab.show.sit_down import DEAL, HINT, TAKE_BACK, _question, sit_down
from mjlab.table.sitting import Sitting


def click(seat, press):
    seat._receive(None, {"press": press, "on": seat.board.shown["number"]}, [])


def buttons(seat):
    return seat.board.shown["hand"] + seat.board.shown["calls"]


def dealt(rules="riichi", **more):
    seat = sit_down(rules, **{"seed": 0} | more)
    click(seat, DEAL)
    return seat


def test_a_person_who_plays_as_a_program_gets_its_hand():
    games = play("riichi", "fast", 4, seed=5, record=True).games
    for number, game in enumerate(games):
        sitting = Sitting(ruleset("riichi"), player("fast"), 5, number)
        while sitting.seen:
            sitting = sitting.after(sitting.seen.suggestion)
        assert sitting.game.log.tolist() == game.log.tolist()


@pytest.mark.parametrize("rules", SHIPPED)
def test_random_clicks_finish_hands(rules):
    seat, choose = sit_down(rules, seed=0), random.Random(rules).choice
    for _ in range(size(1, 8)):
        click(seat, DEAL)
        while seen := seat.sitting.seen:
            shown = seat.board.shown
            assert set(seen.options) <= {button["press"] for button in buttons(seat)}
            assert all(set(other["held"]) == {"back"} for other in shown["seats"][:3])
            click(seat, choose(buttons(seat))["press"])
            assert not seat.status.value
        assert "back" not in json.dumps([one["held"] for one in seat.board.shown["seats"]])
        assert "the advice" in seat.out.value.lower()
        if seat.sitting.game.winners:
            assert "collects" in seat.out.value


def test_following_the_hints_leaves_nothing_to_improve():
    seat = dealt("mcr")
    while seen := seat.sitting.seen:
        click(seat, HINT)
        (hinted,) = [button for button in buttons(seat) if "mj-hinted" in button["look"]]
        assert hinted["press"] == advise(seen, quick=True).best
        click(seat, hinted["press"])
    assert "nothing to improve" in seat.out.value


def test_a_wrong_or_late_click_changes_nothing():
    seat = dealt()
    first, late = seat.sitting.seen.discards[0], seat.board.shown["number"]
    click(seat, first)
    before = list(seat.history)
    seat._receive(None, {"press": seat.sitting.seen.options[0], "on": late}, [])
    assert seat.history == before
    while not (seen := seat.sitting.seen) or not seen.offer:
        click(seat, seen.suggestion if seen else DEAL)
    before = list(seat.history)
    click(seat, NAMES[0])
    assert seat.history == before and "not your turn" in seat.board.shown["words"]


def test_moves_deals_and_changes_of_rules_can_be_taken_back():
    seat = dealt()
    start = seat.board.shown | {"number": 0}
    click(seat, seat.sitting.seen.discards[0])
    click(seat, DEAL)
    seat.rules.value = ruleset("taiwanese")
    assert len(seat.board.shown["hand"]) in (16, 17)
    quickly = {"press": TAKE_BACK, "on": seat.board.shown["number"]}
    for _ in range(3):
        seat._receive(None, quickly, [])
    assert seat.board.shown | {"number": 0} == start and seat.rules.value == ruleset("riichi")


def test_rules_of_ones_own_are_on_the_menu():
    house = ruleset("zung_jung").derive(name="<House>", minimum=5)
    seat = dealt(house, opponents="fast")
    assert seat.sitting.rules == house and len(seat.rules.options) == len(SHIPPED) + 1


def test_rules_that_the_table_refuses_are_reported_in_place():
    seat = dealt(ruleset("zung_jung").derive(patterns={"all_triplets": 200_000}))
    assert "divide them down" in seat.status.value and not seat.history


def play_until(seat, found, move=lambda seen: seen.suggestion):
    for _ in range(2000):
        if found(seen := seat.sitting.seen):
            return seen
        click(seat, move(seen) if seen else DEAL)
    raise AssertionError


def test_a_win_on_offer_is_announced_and_heads_the_review_if_it_is_passed():
    seat = dealt("zung_jung", opponents="fast")
    play_until(
        seat,
        lambda s: (
            s
            and s.offer
            and "win" in s.options
            and advise(s).frame.ev.diff().iloc[1] < -5
            and advise(s).best == "win"
        ),
    )
    assert "You can win!" in seat.board.shown["words"]
    play_until(seat, lambda s: not s, lambda s: "pass" if s.offer else s.discards[0])
    assert seat.out.value.index("<b>You let a win go by") < (seat.out.value + "<b>Turn").index(
        "<b>Turn"
    )


def test_a_complete_hand_below_the_minimum_says_how_short_it_is():
    table = {"rivers": {"E": "1z 1s", "S": "2z", "W": "3z", "N": "4z"}, "flowers": {"S": "1"}}
    seen = position("123m456p789s23s99p", "hong_kong", offer="1s", **table)
    assert _question(seen).startswith("Complete, but 1 fan short of 3. You may claim")
    seen = position("23m456p789s22z [789m]", drawn="4m")
    assert "Complete, but no yaku" in _question(seen)


def test_the_losers_settlement_has_a_line():
    seat = dealt("classical")
    play_until(seat, lambda seen: not seen)
    assert "settle among themselves" in seat.out.value


def test_each_sitting_has_its_own_deals():
    assert sit_down().seed != sit_down().seed
