import pytest

from mjlab import advise, danger, position
from mjlab.decisions.advice.evaluator import Asked, Evaluator
from mjlab.decisions.advice.rates import PERIOD, rates_for

MIDDLE_GAME = {
    "E": "1z 9m 2z 8p 1s 3z 2m 9p",
    "S": "9m 1z 2z 9s 6z 7z 1m",
    "W": "9s 1p 3z 2z 8p 1m 7z",
    "N": "4z 1p 9p 5z 7z 8s 9m",
}


def test_of_two_useless_tiles_the_dangerous_one_goes_and_the_safe_one_stays():
    seen = position("234678m2378p99s3z5s", rivers=MIDDLE_GAME)
    advice = advise(seen)
    assert advice.best == "5s" and "keeps a safer tile for later" in advice.explain()
    assert advice.frame.deal_in["5s"] > advice.frame.deal_in["3z"]
    assert advise(seen, objective="win").best == "3z"


def test_a_later_cost_is_the_chance_of_a_new_threat_times_its_wait_and_its_stake():
    seen = position("234678m2378p99s3z5s", "zung_jung", rivers=MIDDLE_GAME)
    believed, rates = danger(seen), rates_for(seen.rules)
    ready, stake = believed.opponents.ready, believed.opponents.stake
    waits = believed.frame[ready.index] / ready
    plain = waits @ ((1 - ready) * rates["gets_ready"][7 // PERIOD] * stake)
    found = Evaluator(seen, 10, Asked(False, None, 1, 1, None)).outlook["later_costs"]
    assert found == pytest.approx(plain.to_numpy(), rel=0.05)


def test_a_fold_keeps_the_tile_that_is_safe_from_everyone():
    rivers = {"E": "4z 9s 1p 3z 2m 7p 6s!", "S": "3z 1s 9p 4z 6z 1z"}
    rivers |= {"W": "4z 1m 2z 9p 6z 8m", "N": "3z 9m 1s 2z 1p 2p"}
    advice = advise(position("2458m3579p24669s4z", rivers=rivers, indicators="1z"))
    assert advice.best in ("2m", "7p", "6s", "9s")
