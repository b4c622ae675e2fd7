"""The kong and pung experiment with other players and kinds."""

import json
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sizes import size

from mjlab import exact_chances, load_chances, simulate_chances, walls
from mjlab.chances import any_wall, experiment, kernels
from mjlab.chances.exact import distributions
from mjlab.chances.result import EVENTS
from mjlab.cli import main
from mjlab.hands.tiles import NAMES
from mjlab.runs.streams import streams


def plain_chances(wall, players, turns, seat):
    found = Counter()
    for kind in set(wall):
        seen = [divmod(p, players) for p in range(players * turns) if wall[p] == kind]
        mine = [turn for turn, whose in seen if whose == seat]
        last = max((turn for turn, whose in seen if whose != seat), default=-1)
        if len(mine) == 4:
            found["concealed_kong"] += 1
        elif len(mine) == 3 and last > mine[1]:
            found["melded_kong" if last > mine[2] else "promoted_kong"] += 1
        elif len(mine) == 3:
            found["concealed_pung"] += 1
        elif len(mine) == 2 and last > mine[1]:
            found["melded_pung"] += 1
    for sort in "kong", "pung":
        found[f"any_{sort}"] = sum(n for event, n in found.items() if event.endswith(sort))
    return found


@given(st.integers(2, 4), st.integers(1, 34), st.integers(0, 2**64 - 1), st.data())
def test_the_counts_are_those_of_the_seeds_walls(players, kinds, seed, data):
    turns, table = (
        data.draw(st.integers(1, 4 * kinds // players)),
        {"players": players, "kinds": kinds},
    )
    run = simulate_chances(70, seed=seed, turns=turns, **table)
    counts = run.counts * 0
    for wall in walls(70, seed=seed, **table):
        for seat in range(players):
            for event, number in (
                dict.fromkeys(EVENTS, 0) | plain_chances(wall, players, turns, seat)
            ).items():
                counts.loc[number, event] += 1
    assert counts.equals(run.counts)


def test_the_slow_kernel_agrees_with_the_fast_one_on_the_usual_table():
    sums = np.zeros((2, 18, 7), np.int64)
    any_wall.simulate(streams(4, 0, kernels.STREAMS), 5000, 30, any_wall.Seats(), sums)
    assert (sums == experiment.count_chunk(4, 0, 5000, 30)).all()


@pytest.mark.parametrize(
    "table",
    [
        {"players": 3, "kinds": 27},
        {"players": 2, "turns": 25},
        {"kinds": 27},
        {"players": 3},
        {"players": 2},
    ][: size(3, 5)],
)
def test_exact_and_simulated_agree(table):
    exact, run = exact_chances(**table), simulate_chances(size(2e5, 3e6), **table)
    low, high = run.interval(1 - 1e-5)
    assert ((low <= exact.frame) & (exact.frame <= high)).all().all()
    assert np.allclose(exact.frame.sum(), 1) and exact.turns == run.turns


def test_one_kind_between_two_players_can_be_worked_by_hand():
    """Each turns two copies, and the other's last is never after one's own second."""
    assert all(column == (Fraction(1), 0) for column in distributions(2, 1, 2))


def test_an_array_of_walls_is_the_list_and_runs_on_across_chunks(monkeypatch):
    rows = walls(200, seed=2, array=True)
    assert rows.shape == (200, 136) and np.array(NAMES)[rows].tolist() == walls(200, seed=2)
    assert walls(1, seed=2, kinds=27, array=True)[0].tolist() == [k for k in rows[0] if k < 27]
    monkeypatch.setattr(experiment, "CHUNK", 100)
    rows, run = walls(250, array=True).tolist(), simulate_chances(250)
    kongs = Counter(plain_chances(w, 4, 34, seat)["any_kong"] for w in rows for seat in range(4))
    assert all(run.counts.any_kong[number] == hands for number, hands in kongs.items())


@pytest.mark.parametrize("make", [exact_chances, lambda **table: simulate_chances(500, **table)])
def test_a_saved_result_keeps_its_table(make, tmp_path):
    made = make(players=3, kinds=9)
    again = load_chances(made.save(tmp_path / "a.json"))
    assert again.frame.equals(made.frame) and (again.players, again.kinds, again.turns) == (
        3,
        9,
        12,
    )
    assert "3 players with 36 tiles" in repr(again) and again.plot().png()
    words = json.loads((tmp_path / "a.json").read_text())["command"].split()[1:]
    assert main([*words, "-o", str(tmp_path / "b.json")]) == 0
    assert (tmp_path / "b.json").read_text() == (tmp_path / "a.json").read_text()


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: simulate_chances(1, players=5), "players must be a whole number from 2 to 4"),
        (lambda: exact_chances(kinds=35), "kinds must be a whole number from 1 to 34"),
        (lambda: exact_chances(kinds=27, turns=28), "turns must be a whole number from 1 to 27"),
        (lambda: walls(1, players=1), "players"),
        (lambda: walls(200_000), "array=True"),
        (lambda: walls(10_000_001, array=True), "10,000,000"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
