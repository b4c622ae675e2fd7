import json

import numpy as np
import pytest
from sizes import full_only

from mjlab import play
from mjlab.decisions.danger import models
from mjlab.studies.fits import danger as fitting
from mjlab.studies.fits.forecasts import (
    beliefs,
    forecast,
    observe,
)


def test_the_file_says_how_it_was_made():
    stored = json.loads(models.FILE.read_text())
    made = [stored[key] for key in ("command", "seed", "hands", "every")]
    assert made == [fitting.COMMAND, fitting.SEED, fitting.HANDS, fitting.EVERY]
    assert tuple(stored["models"]) == fitting.RULES
    small = json.loads(fitting.fitted_file(["riichi"], 20)[models.FILE.name])
    assert (list(small), small["hands"]) == (list(stored), 20)
    assert models.record_of(small["models"]["riichi"])["factor"]["two_sided"] == 1


@full_only
def test_a_refit_believes_what_the_stored_model_does():
    """The players defend by the stored model, so a refit sees other hands than that one did."""
    found = observe(play("riichi", "fast", 50, seed=9, record=True).games, 3)
    numbers = fitting.refit("riichi"), models.fitted()["riichi"]
    new, old = (beliefs(models.record_of(each), found) for each in numbers)
    for field in "ready", "waits", "stake":
        assert abs(new[field] - old[field]).sum() < old[field].sum() / 10


def come_true(rules, hands, edges, runs=1):
    """For the band above each edge: the deal-ins, as a multiple of those forecast."""
    sums = np.zeros((2, len(edges) + 1))
    for seed in range(500, 500 + runs):
        games = play(rules, "balanced", hands, seed=seed, record=True).games
        made = forecast(models.model_for(games[0].rules), observe(games, 3))
        bands = np.digitize(made.chance, edges)
        sums += np.bincount(bands, made.dealt_in), np.bincount(bands, made.chance)
    return (sums[0] / sums[1])[1:]


def test_three_wide_bands_come_true_within_a_fifth_on_other_walls():
    assert come_true("riichi", 800, [0.01, 0.04, 0.1]) == pytest.approx([1] * 3, abs=0.2)


@full_only
@pytest.mark.parametrize(("rules", "runs"), [("riichi", 2), ("zung_jung", 2), ("mcr", 6)])
def test_every_band_from_one_percent_comes_true_within_a_fifth_on_other_walls(rules, runs):
    """Only one MCR hand in 20 reaches the highest band, so it needs more of them."""
    edges = [0.01, 0.02, 0.04, 0.07, 0.1, 0.14, 0.2]
    assert come_true(rules, 3000, edges, runs) == pytest.approx([1] * 7, abs=0.2)


@pytest.mark.parametrize(("players", "ratio"), [("balanced", 1), ("fast", 1.4)])
def test_fast_players_are_ready_sooner_than_they_look(players, ratio):
    games = play("zung_jung", players, 400, seed=500, record=True).games
    found = observe(games, 3)
    believed = beliefs(models.model_for(games[0].rules), found)["ready"]
    assert found.costs.any(axis=1).mean() / believed.mean() == pytest.approx(ratio, abs=0.2)
