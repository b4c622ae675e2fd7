import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binomtest

from mjlab import Calls, census, fit_calls, play, ruleset
from mjlab.balance.difficulty import weighed
from mjlab.studies.fitting import fit_seen
from mjlab.studies.played import Seen, count_all, count_chase, one_in
from mjlab.studies.repricing import Repricing

ZUNG_JUNG = ruleset("zung_jung")


def seen(shown, wins):
    return Seen({"wins": wins, "shown": dict.fromkeys(ZUNG_JUNG.entries, 0) | dict(shown)})


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.integers(1, 999))
def test_the_interval_is_clopper_and_pearsons(hits):
    found, peer = one_in(pd.Series([hits]), 1000).iloc[0], binomtest(hits, 1000).proportion_ci()
    assert [found.N, found.low, found.high] == pytest.approx(
        [1000 / hits, 1 / peer.high, 1 / peer.low]
    )


def test_what_was_never_seen_has_only_a_bound():
    found = one_in(pd.Series([0]), 1000).iloc[0]
    assert math.isnan(found.N)
    assert math.isnan(found.high)
    assert (1 - 1 / found.low) ** 1000 == pytest.approx(0.025)


def test_the_kept_counts_say_what_the_result_says():
    played = play("zung_jung", "fast", 500)
    kept = Seen(count_all(played))
    pd.testing.assert_frame_equal(kept.chances, played.chances)
    assert kept.frequencies.tolist() == played.frequencies.tolist()
    assert (kept.draw_rate, 4 * kept.turns) == pytest.approx((played.draw_rate, played.length[0]))
    assert count_chase("all_simples", played)["made"] == played.patterns(0).shown.all_simples


def test_the_fit_recovers_a_known_model():
    hard = weighed(census(shapes=ZUNG_JUNG), Calls(chow=2, pung=17, special=40)).dropna()
    fit = fit_seen(ZUNG_JUNG, seen((1e12 / hard**0.6).round(), 10**12))
    assert fit.power == pytest.approx(0.6, rel=0.01)
    assert fit.frame.held_out.to_numpy() == pytest.approx(fit.frame.played.to_numpy(), rel=0.1)
    assert fit.difficulty("all_triplets") == pytest.approx(hard.all_triplets**0.6, rel=0.05)


def test_a_held_out_estimate_does_not_know_its_own_pattern():
    shown = (1e9 / weighed(census(shapes=ZUNG_JUNG), Calls()).dropna()).round()
    before = fit_seen(ZUNG_JUNG, seen(shown, 10**9)).frame.loc["all_triplets"]
    shown["all_triplets"] *= 10
    after = fit_seen(ZUNG_JUNG, seen(shown, 10**9)).frame.loc["all_triplets"]
    assert after.held_out == pytest.approx(before.held_out)
    assert after.fitted < 0.9 * before.fitted


def test_a_fit_needs_enough_play():
    with pytest.raises(ValueError, match="play more hands"):
        fit_calls(play("zung_jung", "fast", 10))
    with pytest.raises(ValueError, match="zung_jung"):
        fit_calls("zung_jong")


def loop(*shares):
    """Rounds in which twenty patterns each have this share of the wins, with sampling noise."""
    random, names = np.random.default_rng(1), list(ZUNG_JUNG.entries)[:20]
    rounds = (seen(zip(names, random.binomial(8000, share, 20)), 8000) for share in shares)
    return Repricing(ZUNG_JUNG, tuple(rounds))


@pytest.mark.parametrize(
    ("shares", "verdict"),
    [
        ([0.2, 0.1, 0.1], "settled"),
        ([0.3, 0.1, 0.2, 0.05], "still moving"),  # a cycle has not settled either
        ([0.007, 0.0045, 0.0045], "not shown to settle"),  # too rare to tell, though it is steady
    ],
)
def test_verdicts(shares, verdict):
    assert loop(*shares).verdict == verdict


def test_a_handful_of_wins_sets_no_price():
    steady, rarer = loop(0.01, 0.004), loop(0.1, 0.001)
    assert (steady.values[2] < steady.test.price).mean() > 0.8
    assert (rarer.values[2] == rarer.test.low.round()).all()


def test_noise_alone_is_a_distance_of_one():
    same = loop(*[0.05] * 60)
    assert np.mean([same.distance(k, k + 1) ** 2 for k in range(59)]) == pytest.approx(1, abs=0.15)


def test_ten_times_as_rare_is_twice_the_points():
    listed = seen({"all_triplets": 1000, "small_three_winds": 1000, "all_honors": 3}, 10_000)
    later = seen({"all_triplets": 100, "small_three_winds": 1000}, 10_000)
    values = Repricing(ZUNG_JUNG, (listed, later)).repriced().values
    assert (values["all_triplets"], values["small_three_winds"]) == (60, 30)
    assert values["all_honors"] == ZUNG_JUNG.values["all_honors"]
