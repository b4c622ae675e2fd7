from math import comb

import numpy as np
import pytest
from sizes import full_only, size

from mjlab.hands.hand import tiles
from mjlab.hands.tiles import kind
from mjlab.studies.solo import play_alone, turns_of

READY = "123456789m 23p 55s 1z"


@full_only
def test_the_chance_to_win_holds_from_fresh_deals():
    """Three errors are an eighth of the chance for all hands."""
    wins = play_alone(None, 2500, seed=98).calibration(1).win.loc[[2, 3, 4, "all"]]
    assert (abs(wins.played - wins.predicted) < 3 * wins.error).all()
    assert (wins.error < wins.predicted / 10).all()


def test_a_kong_is_played_with_its_replacement():
    start = [kind(name) for name in tiles("1111z 234m 567p 78s 99s")]
    rest = [k for k in range(34) for _ in range(4 - start.count(k) - (k == kind("6s")))]
    turns = list(turns_of(np.array([*start, *rest, kind("6s")]), 1, False))
    assert [turn.shanten for turn in turns] == [-1] and turns[0].gain > 0


def test_a_hand_with_a_kong_is_played_to_its_last_draw():
    start = [kind(name) for name in tiles("1111z 123m 123p 12s 99s")]
    useless = [kind(name) for name in tiles("2345672345z 67m 67p 9m 9p 6z 7z")]
    turns = list(turns_of(np.array([*start, *useless]), 17, True))
    assert len(turns) == 18 and turns[-1].advice.position.hand.melds


def test_a_wait_that_cannot_improve_wins_as_often_as_it_should():
    solo, exact = play_alone(READY, size(200, 1000), draws=3), 1 - comb(114, 3) / comb(122, 3)
    found = solo.calibration().loc["all"]
    assert solo.wins.low[4] < exact < solo.wins.high[4]
    assert found.win.predicted == pytest.approx(exact, abs=1e-6)
    assert found.win.played == solo.wins.rate[4]
    assert found.ready.played == 1
    assert abs(found.gain.played - found.gain.predicted) < 3 * found.gain.error


def test_the_workers_change_nothing():
    one, two = (play_alone(READY, 50, draws=4, seed=3, workers=n) for n in (1, 2))
    assert one.hands == 50
    assert one.calibration(2).equals(two.calibration(2))


@pytest.mark.parametrize(
    "text", ["123456789m 23p 55s", "123456m 23p 55s 1z [789m]", READY[:-6] + "05s 1z"]
)
def test_a_hand_that_cannot_be_played_is_refused(text):
    with pytest.raises(ValueError, match="give 14 tiles"):
        play_alone(text, 10)
