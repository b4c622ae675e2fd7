import json
from dataclasses import replace

import numpy as np
import pytest
from sizes import full_only

from mjlab import play, train
from mjlab.players.networks.network import HIDDEN, INPUTS, SHAPE, SHIPPED, backprop, shipped
from mjlab.studies import training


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


def test_the_refit_makes_every_shipped_network_with_as_many_hands(monkeypatch):
    asked = {}

    def stages(rules, hands, teacher, seed):
        asked[rules.name, hands] = teacher.style
        yield replace(shipped("riichi"), rules=rules.name, hands=hands, seed=seed)

    monkeypatch.setattr(training, "stages", stages)
    made = training.fitted_files()
    assert set(made) == {path.name for path in SHIPPED.iterdir()}
    for name, text in made.items():
        new, old = json.loads(text), json.loads((SHIPPED / name).read_text())
        assert all(new[key] == old[key] for key in ("rules", "hands", "seed")), name
    assert [*asked.values()] == ["balanced"] * 2 + ["learned"] * (len(made) - 2)


def gain_among_fast(network):
    return play("riichi", [network, "fast", "fast", "fast"], 6000, seed=8).estimate("gain", 0)


@full_only
def test_imitation_comes_level_with_its_teacher():
    gain = gain_among_fast(train("riichi", 0, start="fast", seed=7))
    assert abs(gain.mean) < 3 * gain.error


@full_only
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
