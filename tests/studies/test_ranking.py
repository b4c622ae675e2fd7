import numpy as np
import pytest
from sizes import full_only, size

from mjlab import ruleset
from mjlab.decisions.advice.rates import rates_for
from mjlab.studies.fits.ranking import contests, fit_ranking

FRESH = 97  # a seed that the fit did not see


@pytest.fixture(scope="module")
def found():
    return contests("riichi", rates_for(ruleset("riichi")), size(120, 4000), FRESH)


def test_the_fit_finds_the_weights_that_made_its_samples(found):
    known = np.array([[0.5, 0.2, -0.02, -0.03, -0.05], [0.3, -0.1, -0.04, -0.06, 0]])
    made = [one._replace(surprises=one.effects @ known[int(one.far)]) for one in found]
    assert fit_ranking(made * 100) == pytest.approx(known, abs=0.005)


def test_noise_alone_leaves_the_order_nearly_alone(found):
    random = np.random.default_rng(0)
    noise = [one._replace(surprises=random.normal(0, 1e5, len(one.effects))) for one in found]
    assert abs(fit_ranking(noise)).max() < 0.02


@full_only
def test_the_stored_weights_forecast_the_rollouts_on_fresh_walls(found):
    weights = rates_for(ruleset("riichi"))["ranking"]
    said = [one.effects @ weights[int(one.far)] for one in found]
    products = np.array([one @ contest.surprises for one, contest in zip(said, found)])
    squares = np.array([one @ one for one in said])
    slope = products.sum() / squares.sum()
    error = np.linalg.norm(products - slope * squares) / squares.sum()
    assert slope > 2 * error and abs(slope - 1) < 3 * error
