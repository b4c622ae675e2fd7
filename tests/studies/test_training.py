import json

import numpy as np
import pytest
from sizes import size

from mjlab import play, player, study, train
from mjlab.decisions.danger.models import fitted
from mjlab.players.networks.network import HIDDEN, INPUTS, SHAPE, backprop, shipped
from mjlab.studies import training
from mjlab.studies.learning import dispute, opinions


def test_the_gradient_agrees_with_finite_differences():
    random = np.random.default_rng(1)
    weights = random.normal(size=SHAPE[1:]).astype(np.float32)
    features, gradients = random.random(INPUTS, np.float32), np.zeros(SHAPE[1:], np.float32)
    backprop(weights, features, 2.0, np.zeros(HIDDEN, np.float32), gradients)

    def output(weights):
        hidden = features @ weights[:-1]
        return np.append(hidden[0], hidden[1:].clip(0)) @ weights[-1]

    for step in random.normal(size=(10, *SHAPE[1:])) * 1e-6:
        change = output(weights + step) - output(weights - step)
        assert (gradients * step).sum() == pytest.approx(change, rel=1e-3)


def test_a_seed_gives_the_same_weights_on_any_workers():
    start = shipped("riichi")
    one, two, other = (
        train("riichi", 200, start=start, seed=seed, workers=workers)
        for seed, workers in ((1, 1), (1, 2), (2, 2))
    )
    assert (one.hands, one.seed) == (256, 1)
    assert (one.integers == two.integers).all()
    assert (one.integers != other.integers).any()
    assert (train("riichi", 0, start=start).integers == start.integers).all()


@pytest.mark.parametrize("name", size(["imitation", "riichi", "mcr"], ["imitation", *fitted()]))
def test_a_shipped_network_comes_from_todays_training(name):
    recorded = json.loads(training.CHECKSUMS.read_text())["networks"][name]
    found = {"early": training.early_checksum(name), "final": training.checksum(shipped(name))}
    assert found == recorded, "run mjlab study --refit networks"
    assert shipped(name).hands == training.recipe(name)[1]


def test_a_change_to_training_shows_in_the_checksum(monkeypatch):
    before = training.early_checksum("classical")
    monkeypatch.setattr(training, "RATE", 1.1 * training.RATE)
    assert training.early_checksum("classical") != before


def gain_among_fast(network):
    return play("riichi", [network, "fast", "fast", "fast"], 6000, seed=8).estimate("gain", 0)


def test_imitation_comes_level_with_its_teacher():
    gain = gain_among_fast(train("riichi", 0, start="fast", seed=7))
    assert abs(gain.mean) < 3 * gain.error


def test_self_play_improves_on_its_teacher():
    gain = gain_among_fast(train("riichi", 12_000, start="fast", seed=7))
    assert gain.mean > 3 * gain.error


@pytest.mark.parametrize(
    ("given", "message"),
    [({"hands": -1}, "hands"), ({"hands": 1, "start": "random"}, "start from a network")],
)
def test_bad_training(given, message):
    with pytest.raises(ValueError, match=message):
        train("riichi", **given)


def test_the_stored_players_beat_fast_by_three_errors():
    rows = study("learning").strength.xs("fast", level=1)
    assert (rows.gain > 3 * rows.error).all()


def test_a_dispute_names_what_the_policy_prefers():
    seen = []
    play("riichi", player(seen.append, base="balanced"), 10, workers=1)
    found = [(position, *dispute(position)) for position in seen if dispute(position)]
    assert len({sort for _, sort, _ in found}) >= 3
    for position, sort, move in found:
        frame = opinions(position, 2)
        assert frame.index[0] == move != position.suggestion
        assert frame.learned.sum() == pytest.approx(1)
        assert (sort == "passes") == (move == "pass")
        assert (sort == "claims") == (position.suggestion == "pass")
        if sort == "a safer tile":
            assert frame.danger[move] < frame.danger[position.suggestion]
