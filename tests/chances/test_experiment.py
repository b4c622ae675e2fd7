import functools
import json
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from sizes import size

import mjlab
from mjlab import load_chances, simulate_chances, walls
from mjlab.chances.experiment import count_chunk

exact_chances = functools.cache(mjlab.exact_chances)


def assert_agrees(result):
    """All 126 intervals at once hold the exact values, as they should 999 times in 1,000."""
    exact = exact_chances(turns=result.turns).frame
    low, high = result.interval(1 - 0.001 / 126)
    assert ((low <= exact) & (exact <= high)).all(axis=None)
    assert (result.counts.to_numpy()[exact == 0] == 0).all()
    common = (exact * result.hands > 100).to_numpy() & (exact < 1).to_numpy()
    scores = ((result.frame - exact) / result.error).to_numpy()[common]
    assert 0.4 < np.sqrt(np.mean(scores**2)) < 1.6


@pytest.mark.parametrize("turns", size([6, 18, 34], range(4, 35)))
def test_the_simulation_agrees_with_the_exact_values(turns):
    assert_agrees(simulate_chances(size(3e6, 5e7), seed=turns, turns=turns))


def test_intervals_cover_as_often_as_they_claim():
    seeds, deals = size(400, 4000), 2000
    exact = exact_chances(turns=34).frame.to_numpy()
    results = [simulate_chances(deals, seed=seed) for seed in range(seeds)]
    low, high = np.array([result.interval() for result in results]).swapaxes(0, 1)
    covered = ((low <= exact) & (exact <= high)).mean(axis=0)
    common = exact > 0.02
    assert covered.min() > 0.95 - 4 * np.sqrt(0.95 * 0.05 / seeds)
    assert 0.94 < covered[common].mean() < 0.965
    spread = np.std([result.frame for result in results], axis=0)
    claimed = np.mean([result.error for result in results], axis=0)
    assert spread[common] == pytest.approx(claimed[common], rel=4 / np.sqrt(2 * seeds))


def test_the_seed_alone_decides_the_counts():
    one, *others = (simulate_chances(3_000_123, seed=7, workers=n) for n in (1, 2, 5, None))
    assert all(
        one.counts.equals(other.counts) and one.error.equals(other.error) for other in others
    )
    assert (one.counts.sum() == 4 * 3_000_123).all()
    assert not one.counts.equals(simulate_chances(3_000_123, seed=8).counts)


def test_chunks_and_seeds_do_not_repeat_each_other():
    tables = {count_chunk(seed, n, 500, 34).tobytes() for seed in range(8) for n in range(8)}
    assert len(tables) == 64


@pytest.mark.parametrize("deals", [1e3, "1e3", 1_000, "1_000", " 1,000 ", np.int32(1000)])
def test_ways_to_write_a_thousand_deals(deals):
    assert simulate_chances(deals).deals == 1000


BAD = [-1, 2.5, 1e30, float("nan"), float("inf"), "many", "", True, [3], Fraction(1, 2)]


@pytest.mark.parametrize("name", ["deals", "turns", "seed", "workers"])
def test_bad_numbers_are_named(name):
    for value in BAD + {"seed": [None], "turns": [0, 35, None]}.get(name, [0]):
        with pytest.raises(ValueError, match=f"{name} must be a whole number from"):
            simulate_chances(**{"deals": 10, name: value})


@pytest.mark.parametrize("value", [0, *BAD])
def test_bad_numbers_for_the_other_calls(value):
    with pytest.raises(ValueError, match="turns must be"):
        mjlab.exact_chances(turns=value)
    with pytest.raises(ValueError, match="deals must be"):
        walls(value)


def test_a_bad_executor_or_level():
    with pytest.raises(ValueError, match="executor must be"):
        simulate_chances(10, executor="dask")
    for level in (0, 1, 95, "0.95"):
        with pytest.raises(ValueError, match="level must be"):
            simulate_chances(10).interval(level)


def test_saved_results_come_back_unchanged(tmp_path):
    simulated = simulate_chances(500, seed=2**64 - 1, turns=20)
    for n, result in enumerate([simulated, simulate_chances(1), exact_chances(turns=6)]):
        again = load_chances(result.save(tmp_path / f"{n}.JSON"))
        assert again.frame.equals(result.frame)
        assert repr(again) == repr(result)
        rows = pd.read_csv(result.save(tmp_path / f"{n}.csv"))
        assert np.allclose(rows.probability, result.frame.unstack(), rtol=1e-9, atol=0)


@pytest.mark.parametrize(
    "change",
    [{"deals": 11}, {"turns": 0}, {"hands": [1]}, {"squares": [[0] * 7] * 18}, {"seed": None}],
)
def test_a_damaged_result_is_refused(tmp_path, change):
    path = simulate_chances(10).save(tmp_path / "run.json")
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(ValueError, match="is damaged"):
        load_chances(path)
