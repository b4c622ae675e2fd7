import numpy as np
import pandas as pd
import pytest

from mjlab import study
from mjlab.studies.advised import FACTS, Advised, _line, _without_luck, play_chunk
from mjlab.studies.fits.forecasts import sums_by_hand
from mjlab.studies.rollouts import ROLLOUTS


def test_the_line_is_least_squares_and_its_error_takes_the_hand_as_the_unit():
    random = np.random.default_rng(0)
    said = random.normal(size=400).round(2)
    result = (0.9 * said + random.normal(size=400)).round(2)
    (slope, _), covariance = np.polyfit(said, result, 1, cov=True)
    said, result = said.repeat(5), result.repeat(5)  # five copies of a hand are no more evidence
    columns = said, result, said * said, said * result
    found = _line(np.ravel(sums_by_hand(np.arange(400).repeat(5), 0, 1, *columns)))
    assert found[:4] == pytest.approx([2000, said.mean(), result.mean(), slope], abs=1e-3)
    assert found[4] == pytest.approx(covariance[0, 0] ** 0.5, rel=0.15)


def test_a_decision_is_credited_with_the_later_advantages_of_its_own_hand():
    made = pd.DataFrame({"hand": [0, 0, 0, 1], "expected": [10, 20, 30, 40]})
    made["advantage"] = 1, 2, 4, 8
    assert list(ROLLOUTS * _without_luck(made)) == pytest.approx([16, 24, 30, 40])


def test_a_few_hands_are_counted():
    counts = play_chunk(1, 0, 8, "zung_jung")
    facts = dict(zip(FACTS, counts))
    assert facts["hands"] == 8 >= facts["first"] > 0 and facts["far"] >= facts["steps_back"]
    assert Advised({"zung_jung": counts}).forecasts.decisions.sum() > 8 * 4


def test_the_stored_advice_is_behind_under_no_rules_and_well_ahead_under_three():
    ahead = study("advised").gains.errors_ahead
    assert (ahead > -1.96).all() and (ahead[["riichi", "mcr", "zung_jung"]] > 3).all()


def test_taking_out_the_luck_leaves_the_mean_alone():
    gains = study("advised").gains
    assert (abs(gains.played - gains.gain) < 3 * gains.played_error).all()
    assert (gains.error < gains.played_error).all()
    lines = study("advised").forecasts
    assert (abs(lines.played_slope - lines.slope) < 3 * lines.played_error).all()


def test_results_rise_with_the_forecasts_at_a_slope_within_a_fifth_of_one():
    lines = study("advised").forecasts
    assert lines.loc["riichi", ["slope", "played_slope"]].stack().between(0.8, 1.2).all()
    assert lines.slope.xs("push", level="move").between(0.8, 1.2).all()
    # Folds are few under the other rules, so there only their intervals are held to it.
    assert (abs(lines.slope - 1) < 0.2 + 1.96 * lines.error).all()


def test_no_stored_first_discard_folds():
    assert not study("advised").habits.first_folds.any()


def test_under_one_far_hand_in_twenty_steps_back_under_any_rules():
    habits = study("advised").habits
    assert (habits.steps_back < habits.far / 20).all()
