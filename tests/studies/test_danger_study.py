import json

import numpy as np
import pytest
from sizes import size

from mjlab import play, study
from mjlab.decisions.danger import models
from mjlab.game.state import Public
from mjlab.hands.notation import tiles
from mjlab.hands.tiles import kind
from mjlab.studies import danger_study as check
from mjlab.studies.fits import danger as fitting
from mjlab.studies.fits.forecasts import (
    Observations,
    beliefs,
    forecast,
    mean_of,
    observe,
    sums_by_hand,
)


def test_the_file_says_how_it_was_made(tmp_path):
    stored = json.loads(models.FILE.read_text())
    made = [stored[key] for key in ("command", "seed", "hands", "every")]
    assert made == [fitting.COMMAND, fitting.SEED, fitting.HANDS, fitting.EVERY]
    assert tuple(stored["models"]) == fitting.RULES
    small = json.loads(fitting.rebuild(tmp_path / "small.json", ["riichi"], 20).read_text())
    assert (list(small), small["hands"]) == (list(stored), 20)
    assert models.record_of(small["models"]["riichi"])["factor"]["two_sided"] == 1


@pytest.mark.skipif(size(True, False), reason="refits a rule set")
def test_a_refit_believes_what_the_stored_model_does():
    """The players defend by the stored model, so a refit sees other hands than that one did."""
    found = observe(play("riichi", "fast", 50, seed=9, record=True).games, 3)
    numbers = fitting.refit("riichi"), models.fitted()["riichi"]
    new, old = (beliefs(models.record_of(each), found) for each in numbers)
    for field in "ready", "waits", "stake":
        assert abs(new[field] - old[field]).sum() < old[field].sum() / 10


@pytest.mark.skipif(size(True, False), reason="the upper bands need thousands of hands")
@pytest.mark.parametrize(("rules", "hands"), check.CHECKS.items())
def test_every_band_from_one_percent_comes_true_within_a_fifth_on_other_walls(rules, hands):
    games = play(rules, "balanced", hands, seed=500, record=True).games
    made = forecast(models.model_for(games[0].rules), observe(games, 3))
    bands = np.digitize(made.chance, check.EDGES)
    ratios = np.bincount(bands, made.dealt_in) / np.bincount(bands, made.chance)
    assert ratios[check.EDGES.index(0.01) + 1 :] == pytest.approx([1] * 7, abs=0.2)


@pytest.mark.parametrize(("players", "ratio"), [("balanced", 1), ("fast", 1.4)])
def test_fast_players_are_ready_sooner_than_they_look(players, ratio):
    games = play("zung_jung", players, 400, seed=500, record=True).games
    found = observe(games, 3)
    believed = beliefs(models.model_for(games[0].rules), found)["ready"]
    assert found.costs.any(axis=1).mean() / believed.mean() == pytest.approx(ratio, abs=0.2)


@pytest.mark.parametrize(
    ("tile", "name"),
    [
        ("1m", "suji 1, 9"),
        ("7m", "suji 3, 7"),
        ("9m", "no suji 1, 9"),
        ("1p", "no suji 1, 9"),
        ("4m", "discarded"),
        ("8p", "passed"),
        ("5p", "half suji 5"),
        ("4s", "double suji 4, 6"),
        ("6s", "half suji 4, 6 (1, 9 safe)"),
        ("6p", "half suji 4, 6 (7, 3 safe)"),
        ("3s", "no suji 3, 7"),
        ("1z", "value honor, 3 left"),
        ("2z", "value honor, 3 left"),
        ("3z", "guest wind, 1 left"),
        ("7z", "honor, none left"),
    ],
)
def test_classes(tile, name):
    publics = Public.rows(1)
    publics["riichi"][0, 1], publics["seen"][0, [kind("3z"), kind("7z")]] = 5, (2, 3)
    for field, text in ("discarded", "4m3p179s"), ("passed", "8p"):
        publics[field][0, 1] = sum(1 << kind(each) for each in tiles(text))
    found = Observations(publics, np.ones((1, 34), np.uint8), np.array([1]), None, None, 1)
    assert check.CLASSES[check.classes(found, np.array([0]), np.array([kind(tile)]))[0]] == name


def test_errors_take_the_hand_as_their_unit():
    values = np.random.default_rng(0).random(200).round(3)
    sums = sums_by_hand(np.arange(200).repeat(9), 0, 1, values.repeat(9))[0]
    assert mean_of(sums, 1) == pytest.approx((values.mean(), values.std() / 200**0.5))


def test_the_table_learns_known_rates():
    random, shape = np.random.default_rng(0), (check.STATES, check.PERIODS, len(check.CLASSES))
    rates = random.uniform(0.01, 0.2, shape)
    hits = random.binomial(10**6, rates)
    assert check.table_of([10**6 - hits, hits]) == pytest.approx(rates, rel=0.05)


def test_the_model_beats_the_table_and_ranks_tiles_as_published():
    found = study("danger")
    assert (found.losses.lead > 2 * found.losses.error).all()
    assert min(map(found.rank_correlation, check.PLAYERS)) >= 0.9
    with pytest.raises(ValueError, match="zung_jung"):
        found.reliability("classical")


@pytest.mark.parametrize("rules", check.CHECKS)
def test_among_defenders_every_band_from_one_percent_comes_true_within_a_fifth(rules):
    bands = study("danger").reliability(rules, "defenders").query("forecast >= 0.01")
    assert len(bands) == 7 and (bands.happened / bands.forecast).between(0.8, 1.2).all()
