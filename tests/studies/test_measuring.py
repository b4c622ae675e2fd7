import json

import numpy as np
import pytest
from sizes import size

from mjlab import play, ruleset
from mjlab.decisions.advice import estimate, rates
from mjlab.rules.rulesets import SHIPPED
from mjlab.studies.fits import estimate as estimate_fit
from mjlab.studies.fits import rates as measuring
from mjlab.studies.fits.event_rates import rates_of


def test_the_file_says_how_it_was_made_and_covers_every_shipped_rule_set():
    stored = json.loads(rates.FILE.read_text())
    made = [stored[key] for key in ("command", "seed", "hands")]
    assert made == [measuring.COMMAND, measuring.SEED, measuring.HANDS]
    assert set(stored["rules"]) == set(SHIPPED)
    assert all(set(found) == set(rates.Rates.dtype.names) for found in stored["rules"].values())


def test_the_command_measures_all_that_the_file_holds():
    small = json.loads(measuring.fitted_file(["zung_jung"], 40)[rates.FILE.name])
    assert set(small["rules"]["zung_jung"]) == set(rates.Rates.dtype.names)
    assert 0 <= small["widening"] < 1


def test_random_discards_give_three_chances_for_each_draw():
    games = play("zung_jung", ["fast", "random", "random", "random"], 1500, record=True).games
    found = rates_of(games)
    assert found["self_draws"][0] == pytest.approx(1, abs=0.35)
    assert found["others_deal_in"][0] == pytest.approx(2, abs=0.5)


def test_the_stored_rates_hold_on_fresh_walls():
    games = play("riichi", "balanced", size(1000, 4000), seed=99, record=True).games
    found, stored = rates_of(games), rates.rates_for(ruleset("riichi"))
    for name in "dangerous", "safer", "ura", "declares_vs_riichi":
        assert found[name] == pytest.approx(stored[name], rel=0.25), name
    for name in "claimed_win", "drawn_win":
        assert np.mean(found[name]) == pytest.approx(stored[name].mean(), rel=0.2), name
    assert found["claimed_by_period"][2:6] == pytest.approx(
        stored["claimed_by_period"][2:6], rel=0.25
    )
    assert found["ready_vs_riichi"][2:5] == pytest.approx(stored["ready_vs_riichi"][2:5], abs=0.15)
    assert found["sizes"][:5] == pytest.approx(stored["sizes"][:5], rel=0.15)
    assert np.dot(found["sizes"], rates.SHARES) == pytest.approx(1)


def test_the_estimates_fit_gives_all_that_its_file_holds():
    stored = json.loads(estimate.FILE.read_text())
    small = json.loads(estimate_fit.fitted_file(["zung_jung"], 15)[estimate.FILE.name])
    assert (stored["hands"], stored["terms"]) == (estimate_fit.HANDS, small["terms"])
    for where in "at a table", "alone":
        assert set(stored[where]) == set(SHIPPED)
        assert stored[where]["zung_jung"].keys() == small[where]["zung_jung"].keys()
