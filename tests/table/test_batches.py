"""Totals by batch, against the records of the same hands."""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from mjlab import bot, estimate, match, play, tournament
from mjlab.hands.tiles import SEATS

TABLE = ["balanced", "fast", "random", "fast"]
BOT = bot([sys.executable, Path(__file__).parents[1] / "small_bot.py"])
KEYS = ["batch", "player", "seat"]


@pytest.mark.parametrize(
    ("rules", "players", "hands"),
    [
        ("riichi", TABLE, 440),  # more walls than batches
        ("classical", "fast", 1100),  # a wall for each hand, and more than one chunk
        ("riichi", ["fast", BOT, "fast", "balanced"], 24),  # a wall's hands do not come in a row
    ],
)
def test_they_are_the_sums_of_the_recorded_hands(rules, players, hands):
    played = play(rules, players, hands, seed=2, record=True)
    rows = played.by_hand
    rows = rows.assign(wins=rows.won, deal_ins=rows.dealt_in, calls=rows.calls > 0, hands=1)
    rows = rows.assign(draws=~rows.groupby("hand").won.transform("any"))
    facts = ["gain", "wins", "deal_ins", "calls", "riichi", "draws", "turns", "hands"]
    found = played.batches.astype({"seat": str}).set_index(KEYS).sort_index()
    pd.testing.assert_frame_equal(found[facts], rows.groupby(KEYS)[facts].sum())
    assert (rows.batch == rows.wall % 100).all()


def test_with_a_wall_to_a_batch_their_estimates_are_the_frames():
    played = play("riichi", TABLE, 400)
    batches, frame = played.batches, played.frame
    for value, per, mean, error in [
        ("gain", "hands", "mean_gain", "gain_error"),
        ("wins", "hands", "win_rate", "win_error"),
        ("won", "wins", "mean_win", None),
        ("self_draws", "wins", "self_draw_share", None),
        ("lost", "deal_ins", "mean_deal_in", None),
    ]:
        found = estimate(batches, value, per=per, by="player")
        pd.testing.assert_series_equal(found["mean"], frame[mean], check_names=False)
        assert not error or np.allclose(found.error, frame[error])
    for name, row in played.chances.iterrows():
        found = [*estimate(batches, f"offered_{name}"), *estimate(batches, f"made_{name}")]
        assert found == pytest.approx(row.tolist())
    assert list(estimate(batches, "gain", by="seat").index) == list(SEATS)


@pytest.mark.parametrize(("run", "size"), [(play, 2400), (tournament, 12)])
def test_the_workers_change_nothing(run, size):
    one, two = (run("zung_jung", ["fast"] * 3 + ["random"], size, workers=n) for n in (1, 2))
    assert one.batches.equals(two.batches)


@pytest.mark.parametrize("table", [TABLE, ["fast", BOT, "random", "fast"]])
def test_a_tournaments_first_batch_is_one_match_from_each_seat(table):
    result = tournament("riichi", table, 4, seed=3)
    found = result.batches.set_index(["player", "seat"])
    assert len(found) == 16 and not found.batch.any()
    for first in range(4):
        scores = match("riichi", table[first:] + table[:first], seed=3).scores
        places = pd.Series(scores).rank(method="first", ascending=False)
        for seat, place in places.items():
            row = found.loc[result.frame.index[(first + seat) % 4], SEATS[seat]]
            assert row.tolist() == [0, place, scores[seat], place == 1, place == 4, 1]


def test_a_tournaments_errors_are_by_the_set_of_walls():
    result = tournament("zung_jung", ["fast"] * 3 + ["random"], 24)
    places = result.batches.pivot_table("place", "batch", "player")[result.frame.index]
    assert len(places) == 6
    assert np.allclose(result.frame[["mean_place", "place_error"]].T, [places.mean(), places.sem()])
