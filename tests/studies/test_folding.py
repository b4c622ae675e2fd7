import functools

import numpy as np
import pytest
from sizes import full_only

from mjlab import advise, danger, position, ruleset
from mjlab.decisions.advice.rates import rates_for
from mjlab.rules.rulesets import SHIPPED
from mjlab.studies.fits.folds import Bill, fit_folds, folds, forecast

FRESH = 98  # a seed that the fit did not see
RIVERS = {"South": "4z 1m 1m 7z 1s 6z 1p 5z", "West": "9s 1z 8p 2z 1p 5z 2m 6z!"}


def mean(bills):
    return Bill(*np.mean(list(bills), axis=0))


def test_the_bill_is_that_of_the_fold_which_users_are_shown():
    seen = position("4999m 345789p 3499s", rivers=RIVERS)
    bill = forecast(danger(seen), rates_for(seen.rules))
    assert bill.loss == pytest.approx(-advise(seen).fold)
    assert 0 < bill.dealt_in < bill.payment < bill.loss - bill.dealt_in and 0 < bill.others_win < 1


def test_without_a_draw_payment_the_payments_and_the_deal_ins_are_the_whole_bill():
    for fold in folds("mcr", 20, FRESH):
        for bill in fold.played, forecast(fold.danger, rates_for(ruleset("mcr"))):
            assert bill.payment + bill.dealt_in == pytest.approx(bill.loss) and bill.loss >= 0


def test_the_fit_finds_the_rates_that_made_its_samples():
    known = {"their_outs": 1.3, "their_growth": 0.4, "exposed": 0.2}
    rates = rates_for(ruleset("zung_jung")).copy()
    for name, number in known.items():
        rates[name] = number
    made = [
        fold._replace(played=forecast(fold.danger, rates)) for fold in folds("zung_jung", 40, 0)
    ]
    assert fit_folds(made, rates) == pytest.approx(known, abs=0.01)


@functools.cache
def played_and_said(name):
    found, rates = folds(name, 2000, FRESH), rates_for(ruleset(name))
    return mean(one.played for one in found), mean(forecast(one.danger, rates) for one in found)


@full_only
@pytest.mark.parametrize("name", SHIPPED)
def test_fresh_folds_cost_what_they_are_said_to(name):
    played, said = played_and_said(name)
    assert played.others_win == pytest.approx(said.others_win, rel=0.1)
    assert played.loss == pytest.approx(said.loss, rel=0.15)


@full_only
def test_fresh_folds_deal_in_as_they_are_said_to():
    """A few large deal-ins decide one rule set's mean, so the rule sets are taken together."""
    ratios = [played.dealt_in / said.dealt_in for played, said in map(played_and_said, SHIPPED)]
    assert np.mean(ratios) == pytest.approx(1, abs=0.2)
