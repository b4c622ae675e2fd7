import json

import numpy as np
import pytest
from sizes import full_only, size

from mjlab import play, ruleset
from mjlab.decisions.aims import tuned
from mjlab.rules.rulesets import SHIPPED
from mjlab.studies.fits import tuning


def test_the_file_says_how_it_was_made_and_covers_every_shipped_rule_set():
    stored = json.loads(tuned.FILE.read_text())
    assert (stored["command"], stored["seed"]) == (tuning.COMMAND, tuning.SEED)
    hands = {name: found["hands"] for name, found in stored["rules"].items()}
    assert hands == {name: tuning.STEPS[name] * tuning.TABLES * tuning.TABLE for name in SHIPPED}
    small = json.loads(tuning.fitted_file({"classical": 1})[tuned.FILE.name])
    assert list(small) == list(stored)
    assert list(small["rules"]["classical"]["constants"]) == list(tuned.NAMES)


def test_the_workers_change_nothing_and_idle_constants_stay():
    one, two = (tuning.tune("classical", 2, workers=n) for n in (1, 2))
    assert one == two
    stayed = {name for name, value in zip(tuned.NAMES, one) if value == tuning.UNTUNED[name]}
    assert {"dora_lost", "claimed_in_riichi", "ura"} <= stayed != set(tuned.NAMES)


def test_shares_stay_shares():
    for move in -5, 5:
        found = dict(zip(tuned.NAMES, tuning.constants_at(np.full(len(tuned.NAMES), move))))
        assert all(0 < found[name] < 1 for name in tuning.SHARES)
    assert tuning.constants_at(np.zeros(len(tuned.NAMES))) == tuned.in_order(tuning.UNTUNED)


@full_only
def test_tuning_mends_a_spoiled_constant():
    spoiled = 3.0 * (np.array(tuned.NAMES) == "danger")  # twenty times too timid
    before, after = tuning.constants_at(spoiled), tuning.tune("classical", 30, spoiled)
    changes = dict(zip(tuned.NAMES, np.log(np.array(after) / before)))
    assert min(changes, key=changes.get) == "danger"
    assert changes["danger"] < -0.3  # the pull toward the start alone would give -0.16


def test_rules_of_ones_own_borrow_the_nearest_constants():
    house = ruleset("hong_kong").derive(name="House", patterns={"all_triplets": 4})
    assert tuned.constants_for(house) == tuned.in_order(tuned.stored()["hong_kong"]["constants"])
    assert tuned.constants_for(house) != tuned.constants_for(ruleset("mcr"))


@pytest.mark.parametrize(
    "rules", size(["classical"], ["classical", "mcr", "hong_kong", "zung_jung"])
)
def test_the_tuned_player_leads_the_untuned_on_fresh_walls(rules):
    """Under the other rule sets, tuning gained too little to see."""
    table = ["balanced", *[tuning.UNTUNED_PLAYER] * 3]
    lead = play(rules, table, size(12_000, 48_000), seed=1227).estimate("gain", 0)
    assert lead.mean > 2 * lead.error


@full_only
def test_under_mcr_it_is_nearer_the_human_league_than_the_untuned():
    league = np.array([0.244, 0.177])  # see tuning.PEOPLE
    new, old = (
        play("mcr", who, 12_000, seed=1228).frame[["win_rate", "deal_in_rate"]].mean()
        for who in ("balanced", tuning.UNTUNED_PLAYER)
    )
    assert (abs(new - league) < abs(old - league)).all()


def test_under_riichi_it_plays_much_as_tenhous_people_do():
    played = play("riichi", "balanced", size(4000, 24_000), seed=1226)
    rates = played.frame.mean()
    assert rates.win_rate == pytest.approx(0.211, abs=0.012)
    assert rates.deal_in_rate == pytest.approx(0.125, abs=0.015)
    assert played.draw_rate == pytest.approx(0.162, abs=0.035)
