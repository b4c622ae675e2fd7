"""The table at the ends of what it accepts."""

import numpy as np
import pytest

from mjlab import advise, danger, play, position, ruleset
from mjlab.game import events as e
from mjlab.game.replay import position_at
from mjlab.rules.patterns import Pattern


def test_kongs_after_five_typed_indicators_turn_up_no_sixth():
    seen, shown = position("12577m222468p445s", indicators="1z 2z 3z 4z 5z"), set()

    def look(now):
        kongs = sum(meld.form == "kong" for melds in now.melds.values() for meld in melds)
        shown.add((kongs > 0, len(now.indicators)))

    play("riichi", look, 100, start=seen)
    assert shown == {(False, 5), (True, 5)}
    assert play("riichi", "balanced", 1000, start=seen).hands == 1000


def test_three_winners_of_every_pattern_are_all_paid():
    always = {Pattern(f"p{n}", "hand.tiles.count > 0"): 1 for n in range(250)}
    gone = dict.fromkeys(ruleset("zung_jung").entries)
    rules = ruleset("zung_jung").derive(patterns=gone | always, play={"winners": 3}, limit=0)
    games = play(rules, "fast", 3000, record=True).games
    assert max(len(game.winners) for game in games) == 3
    for game in games:
        assert sum(game.gains.values()) == 0 and len(game.events(e.ENDED)) == 1
        assert [game.gains[seat] > 0 for seat in game.winners] == [True] * len(game.winners)


@pytest.mark.parametrize("more", [{}, {"self_draw": 100, "discarder": 100, "others": 100}])
def test_the_largest_payments_add_up(more):
    def played(worth):
        payments = {"dealer": 100} | more
        rules = ruleset("hong_kong").derive(scale=[worth], minimum=0, payments=payments)
        return play(rules, "fast", 8000, record=True)

    small, large = played(1), played(100_000)
    for column in "mean_gain", "gain_error", "mean_win":
        assert large.frame[column].tolist() == pytest.approx(
            100_000 * small.frame[column].to_numpy()
        )
    assert all(game.gains[seat] > 0 for game in large.games for seat in game.winners)


RIVERS = {
    "E": "1111222233334z",
    "S": "444z5555z6666z77z",
    "W": "1111999m11119p9p",
    "N": "99p1111999s888s7z",
}


def test_more_tiles_than_there_are_cannot_be_left():
    hand = "23455m345678p234s"
    most = position(hand, rivers=RIVERS).left
    assert position(hand, rivers=RIVERS, left=most).left == most < 20
    with pytest.raises(ValueError, match=f"left is 70, but the tiles in view leave at most {most}"):
        position(hand, rivers=RIVERS, left=70)


def test_one_river_cannot_outgrow_its_place():
    river = "1111222233334444555566667777z1111999m1111p"
    with pytest.raises(ValueError, match="West cannot have discarded 39 tiles"):
        position("23455m345678p234s", rivers={"W": river}, left=25)


def test_a_first_move_is_made_first_or_refused():
    waiting = position("23455m345678p23s")
    passed = play("riichi", "fast", 50, start=waiting, first="pass")
    assert passed.frame.equals(play("riichi", "fast", 50, start=waiting).frame)
    no_yaku = position("234m55p678s [123p] [789m]", drawn="5p", options="win, 2m")
    with pytest.raises(ValueError, match="would not allow 'win'"):
        play("riichi", "fast", 1, start=no_yaku, first="win")


def test_a_finished_hand_cannot_go_on():
    games = play("riichi", "fast", 20, record=True).games
    game = next(one for one in games if -1 in one.events(e.WON)[:, 3])
    over = position_at(game, -1, game.winners[0])
    assert position(str(over)) == over
    for use in advise, lambda seen: play("riichi", "fast", 1, start=seen):
        with pytest.raises(ValueError, match="hand is over"):
            use(over)


@pytest.mark.parametrize("model", ["my-model.json", np.zeros(39), np.zeros(1, "i8,i8")[0]])
def test_only_a_model_reaches_the_belief(model):
    with pytest.raises(ValueError, match="must be a danger model"):
        danger(position("23455m345678p23s"), model=model)
