import numpy as np
import pytest
from sizes import full_only

from mjlab import ruleset
from mjlab.decisions.advice.estimate import prize_factors
from mjlab.decisions.advice.rates import Pace, fill, rates_for
from mjlab.studies.fits.pace import _chances, far_discards, fit_pace

FRESH = 98  # a seed that the fit did not see


def promised(samples, pace):
    sizes, prizes = np.array([(one.size, one.ladder.prizes[0]) for one in samples]).T
    chances = _chances(samples, pace)
    return chances, chances * prizes * prize_factors(pace, sizes)


def test_the_fit_finds_the_pace_that_made_its_samples():
    known = {"speed": 0.7, "contrast": 0.6, "greed": 0.2, "time": 0.1, "prize": 1.5}
    samples = far_discards("zung_jung", rates_for(ruleset("zung_jung")), 150, FRESH)
    known |= {"prize_contrast": 0.6, "usual": np.median([one.ladder.best for one in samples])}
    wins, gains = promised(samples, fill(Pace(), known))
    made = [one._replace(win=win, gain=gain) for one, win, gain in zip(samples, wins, gains)]
    assert fit_pace(made) == pytest.approx(known, abs=0.03)


@full_only
@pytest.mark.parametrize("name", ["hong_kong", "zung_jung", "riichi"])
def test_cheap_and_valuable_hands_both_gain_what_they_are_promised(name):
    rates = rates_for(ruleset(name))
    samples = far_discards(name, rates, 2000, FRESH)
    wins, gains, sizes = np.array([(one.win, one.gain, one.size) for one in samples]).T
    said_wins, said_gains = promised(samples, rates["pace"])
    for half in np.array_split(np.argsort(sizes, kind="stable"), 2):
        assert wins[half].mean() == pytest.approx(said_wins[half].mean(), rel=0.15)
        assert gains[half].mean() == pytest.approx(said_gains[half].mean(), rel=0.2)
