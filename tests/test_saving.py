"""Whatever can be saved opens again equal, and names the version that made it."""

import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sizes import size
from typed import any_rules

import mjlab
from mjlab import load_chances, play, player, position, ruleset
from mjlab.players.networks.network import FINE, SHAPE, Network, load_network
from mjlab.rules.patterns import Pattern
from mjlab.rules.rulesets import PARTIAL, SHIPPED
from mjlab.studies.calibration import check_danger, read_model

seeds = st.integers(0, 2**64 - 1)
few = settings(max_examples=size(5, 50))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("saved")


def assert_comes_back(rules, folder):
    again = ruleset(rules.save(folder / "rules.toml", overwrite=True))
    assert again == rules and again.entries == rules.entries and again.order == rules.order
    assert again.record.tobytes() == rules.record.tobytes()


@pytest.mark.parametrize("name", SHIPPED + PARTIAL)
def test_a_shipped_rule_set_even_with_no_values(name, folder):
    assert_comes_back(rules := ruleset(name), folder)
    assert_comes_back(rules.derive(patterns=dict.fromkeys(rules.entries, 0)), folder)


@given(seeds, st.text(max_size=30))
def test_any_rule_set(folder, seed, words):
    own = Pattern("自己的", "hand.pungs.count > 1  # mine", english=words, chinese=words)
    rules = any_rules(seed)
    rules = rules.derive(name=words, patterns={own: {"value": seed % 2, "name": words}})
    assert_comes_back(rules, folder)
    seen = position("123456789m11p23s" + "777z" * (rules.settings["sets"] == 5), rules)
    assert position(str(seen)) == seen


def test_a_complete_hand_with_no_drawn_tile():
    seen = position("234p55s [444s] [666s] [111z]", "mcr", options="2p, 3p, 4p, 5s")
    assert position(str(seen)) == seen and position(str(seen)).drawn is None


@few
@given(seeds, st.integers(1, 3000), st.integers(1, 34))
def test_chances(folder, seed, deals, turns):
    for found in (
        mjlab.simulate_chances(deals, seed=seed, turns=turns),
        mjlab.exact_chances(turns=3),
    ):
        again = load_chances(found.save(folder / "chances.json", overwrite=True))
        assert again.frame.equals(found.frame) and repr(again) == repr(found)


@few
@given(seeds, st.text(max_size=30))
def test_a_network(folder, seed, name):
    weights = np.random.default_rng(seed).integers(-50 * FINE, 50 * FINE, SHAPE)
    again = load_network(Network(name, 7, seed, weights).save(folder / "n.json", overwrite=True))
    assert (again.rules, again.hands, again.seed) == (name, 7, seed)
    assert (again.integers == weights).all()


def test_a_danger_model(folder):
    check = check_danger(play("riichi", "fast", 20, record=True))
    assert read_model(check.save(folder / "model.json")) == check.model


@pytest.mark.parametrize("name", ["plain", "对对和 $x$", "=1+1"])
def test_results_of_play(name, tmp_path):
    played = play("riichi", [player("fast", name=name), "random", "random", "random"], 8)
    saved = json.loads(played.save(tmp_path / "a.json").read_text())
    assert saved["players"][0]["player"] == name and saved["mjlab_version"] == mjlab.__version__
    path = played.save(tmp_path / "a.csv")
    # Excel takes a file for UTF-8 only if it has the mark.
    assert path.read_bytes().startswith(b"\xef\xbb\xbf") != name.isascii()
    table = pd.read_csv(path)
    assert table.player[0].lstrip("'") == name and table.mjlab_version[0] == mjlab.__version__
    assert table.mean_gain.tolist() == played.frame.mean_gain.tolist()


def test_the_other_files_name_the_version_too(tmp_path):
    exact = mjlab.exact_chances(turns=2)
    paths = [exact.save(tmp_path / "a.csv"), exact.save(tmp_path / "a.json")]
    paths += [
        ruleset("mcr").save(tmp_path / "a.toml"),
        mjlab.audit("four_seas").save(tmp_path / "b.csv"),
    ]
    assert all(mjlab.__version__ in path.read_text("utf-8") for path in paths)
