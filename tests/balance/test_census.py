import importlib
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from plain_census import PATTERNS, hands_of, parts_of, plain_census, ways
from scipy.stats import chisquare
from sizes import size

from mjlab import census, count, examples, ruleset, score
from mjlab.hands.tiles import NAMES
from mjlab.rules.patterns import Pattern

module = importlib.import_module("mjlab.balance.census")


def only(patch, kinds):
    """Make the census visit only the hands of these kinds, and keep it out of the cache."""
    some = parts_of(kinds)
    patch.setattr(module, "parts", lambda: some)
    patch.setattr(module, "cached_arrays", lambda _, key, compute: compute())


@settings(max_examples=size(5, 50))
@given(st.integers(0, 3), st.integers(0, 5), st.sets(st.integers(18, 33), max_size=3))
def test_against_plain_python(first, second, others):
    kinds = [*range(first, first + 6), *range(9 + second, 13 + second), *sorted(others)]
    hands, overlaps = plain_census(kinds)
    with pytest.MonkeyPatch.context() as patch:
        only(patch, kinds)
        assert census(*PATTERNS).overlaps.to_dict() == overlaps
        assert count(distinct=True) == hands


@pytest.mark.parametrize("name", ["mcr", "zung_jung", "k_shen", "hong_kong", "riichi"])
@pytest.mark.parametrize(
    "kinds",
    [[0, 1, 2, 3, 4, 5, 6, 31], [0, 1, 2, 9, 10, 11, 18, 19, 20], [0, 1, 2, 8, 28, 31, 32, 33]],
)
def test_scored_agrees_with_the_scorer(monkeypatch, name, kinds):
    rules = ruleset(name)
    played = {n: None for n, pattern in rules.patterns.items() if not pattern.structural}
    rules = rules.derive(patterns=played, shapes=["standard"], minimum=0)
    only(monkeypatch, kinds)
    scored, expected = census(shapes=rules).scored, Counter()
    for tiles in hands_of(kinds):
        win, *before = (NAMES[kind] for kind in tiles)
        names = [
            n for n in score(" ".join(before), win, rules).patterns if not rules.entries[n].alone
        ]
        expected.update({(a, b): ways(tiles) for a in names for b in names})
    assert {pair: n for pair, n in scored.stack().items() if n} == dict(expected)


def test_patterns_on_different_readings_do_not_overlap(monkeypatch):
    only(monkeypatch, [0, 1, 2, 31, 32])  # 111222333m is three pungs or three chows
    assert count("pure_triple_chow") >= count("pure_shifted_pungs") > 0
    assert count("pure_triple_chow", "pure_shifted_pungs") == 0


def test_seat_and_round(monkeypatch):
    only(monkeypatch, [0, 1, 2, 3, 27, 28, 29])
    each = count("seat_wind")
    assert count("seat_wind", seat="N") == count("round_wind", round="north") == 0
    assert count("seat_wind", "round_wind", seat="E") == each
    assert 0 < count("seat_wind", "round_wind") < each


def test_the_cache_tells_seats_apart():
    west = Pattern("west", "hand.seat_wind & '3z'")
    found = [count(west, shapes="thirteen_orphans", seat=seat, distinct=True) for seat in "WSW"]
    assert found == [13, 0, 13]


def test_a_pattern_that_scores_twice_counts_its_hand_once(monkeypatch):
    only(monkeypatch, [0, 1, 2, 31, 32])
    mine = Pattern("mine", "hand.pungs & 'dragons'  # any")
    assert count("dragon_pung") == count(mine) == count(mine, "dragon_pung") > 0


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: count("three_kongs"), "kongs or the course of play"),
        (lambda: census("riichi"), "table of frequencies"),
        (lambda: examples("three_concealed_pungs"), "course of play"),
        (lambda: count(shapes="taiwanese"), "17 tiles"),
        (lambda: count(shapes="standrad"), "did you mean 'standard'"),
        (lambda: count("all_tripplets"), "did you mean 'all_triplets'"),
        (lambda: count(7), "not a pattern"),
        (lambda: count(seat="X"), "seat"),
        (lambda: examples(n=0), "n must"),
        (lambda: examples("all_simples", shapes="thirteen_orphans"), "no winning hand"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_examples_are_uniform_by_combinations(monkeypatch):
    kinds = [0, 1, 2, 3, 31]
    only(monkeypatch, kinds)
    weights = {
        tuple(np.bincount(tiles, minlength=34)): ways(tiles)
        for tiles, readings in hands_of(kinds).items()
        if any(PATTERNS["dragon_pung"](*reading) for reading in readings)
    }
    drawn = Counter(tuple(hand.counts) for hand in examples("dragon_pung", n=5000))
    assert drawn.keys() <= weights.keys()
    expected = 5000 * np.array([*weights.values()]) / sum(weights.values())
    assert chisquare([drawn[hand] for hand in weights], expected).pvalue > 0.001
    assert examples(seed=1) == examples(seed=1) != examples(seed=2)


def test_a_stopped_census_gives_no_answer(monkeypatch, capsys):
    def stop(seed, number, *args, count_chunk=module.count_chunk):
        if number == 3:
            raise KeyboardInterrupt
        return count_chunk(seed, number, *args)

    only(monkeypatch, [0, 1, 2, 31, 32])
    monkeypatch.setattr(module, "count_chunk", stop)
    with pytest.raises(KeyboardInterrupt):
        count()
    assert "kept" not in capsys.readouterr().err


def test_as_many_patterns_as_a_rule_set_holds():
    many = [Pattern(f"p{n}", "hand.thirteen_orphans") for n in range(250)]
    counted = census(*many, shapes="thirteen_orphans").frame
    assert counted.hands.tolist() == [13] * 250


@pytest.mark.parametrize("measure", [count, census])
@pytest.mark.parametrize("name", ["seven_pairs", "thirteen_orphans"])
def test_a_pattern_of_another_shape_is_not_silently_zero(measure, name):
    with pytest.raises(ValueError, match=f'shows {name}: pass shapes="'):
        measure("all_triplets", name)
    assert count(name, shapes="standard") == count("all_triplets", "all_sequences") == 0
