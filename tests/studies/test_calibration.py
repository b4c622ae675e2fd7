import json

import numpy as np
import pytest

from mjlab import danger, play
from mjlab.game import events as e
from mjlab.game.replay import position_at
from mjlab.studies import calibration
from mjlab.studies.calibration import check_danger, read_model
from mjlab.studies.fits.forecasts import Forecasts
from mjlab.studies.frequencies import price_patterns


@pytest.fixture(scope="module")
def many():
    return play("riichi", "fast", 60, seed=2, record=True).games


@pytest.fixture(scope="module")
def check(many):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(calibration, "MOST_WAITS", 200)
        return check_danger(many)


def test_the_model_beats_one_rate_and_its_safe_tiles_are_safe(check, many):
    assert check.scores.low["one rate"] > 0
    assert check.calibration.tiles["0"] > 1000 and check.calibration.observed["0"] == 0
    with pytest.raises(ValueError, match="20 hands"):
        check_danger(many[:5])


def test_the_interval_counts_hands_not_tiles():
    """Each hand repeats one outcome fifty times, so an interval by tiles would mostly miss."""
    random, hand = np.random.default_rng(0), np.arange(100).repeat(50)
    made = (
        Forecasts(hand, np.full(5000, 0.2), (random.random(100) < 0.2)[hand]) for _ in range(100)
    )
    bands = [calibration._calibration(forecasts).iloc[0] for forecasts in made]
    assert sum(band.low < 0.2 < band.high for band in bands) >= 90
    assert max(band.high - band.low for band in bands) < 0.22


def test_a_refitted_model_is_saved_read_and_used(check, many, tmp_path):
    path, seen = check.save(tmp_path / "mine.json"), position_at(many[0], 41)
    mine = danger(seen, model=read_model(path)).frame
    assert mine.equals(danger(seen, model=check.model).frame)
    assert not mine.equals(danger(seen).frame)
    with pytest.raises(ValueError, match="already exists"):
        check.save(path)
    saved = json.loads(path.read_text())
    for change, cause in ({"version": 4}, "upgrade"), ({"models": {"a": {}}}, "save it again"):
        path.write_text(json.dumps(saved | change))
        with pytest.raises(ValueError, match=cause):
            read_model(path)


def test_riichi_is_priced_by_the_winners_who_declared_it(many):
    wins = [(game, seat) for game in many for seat in game.events(e.WON)[:, 1]]
    declared = sum(seat in game.events(e.STAKED)[:, 1] for game, seat in wins)
    row = price_patterns(many).loc["riichi"]
    assert row.wins == declared
    assert row.low < row.points == pytest.approx(2 ** np.log10(len(wins) / declared))
