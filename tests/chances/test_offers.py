"""The offer experiment's chances: against independent values, and as a run."""

import math
import threading
from concurrent.futures import CancelledError, ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from sizes import size

from mjlab import audit, census, count, difficulty, offers, pattern, ruleset
from mjlab.chances.offers import estimate, sampling, stored
from mjlab.chances.offers.experiment import overlaps
from mjlab.chances.offers.question import beyond_the_wall, read_setting
from mjlab.cli import main
from mjlab.rules.patterns import OWN, Pattern, library
from mjlab.rules.rulesets import PARTIAL, SHIPPED
from mjlab.runs.afresh import afresh
from mjlab.runs.chunks import Job, run

# From an independent brute force: 9 turns, four sets and a pair. Chance and standard error.
REFERENCE = {
    "any_win": (0.6347, 0.0022),
    "all_simples": (0.1776, 0.0017),
    "three_similar_sequences": (0.0415, 0.0009),
    "mixed_one_suit": (0.0357, 0.0009),
    "all_triplets": (0.0229, 0.0007),
    "pure_straight": (0.0206, 0.0007),
    "pure_one_suit": (3.54e-3, 2.7e-4),
    "small_three_dragons": (3.71e-4, 1.5e-5),
    "three_similar_triplets": (3.19e-4, 1.4e-5),
    "only_terminals_and_honors": (2.33e-4, 1.2e-5),
    "big_three_dragons": (3.49e-5, 1.5e-6),
    "small_four_winds": (1.32e-5, 9.1e-7),
    "all_honors": (5.64e-6, 3.0e-7),
    "all_green": (3.56e-6, 4.7e-7),
    "all_terminals": (1.55e-6, 1.6e-7),
    "big_four_winds": (7.3e-7, 1.1e-7),
    "four_identical_sequences": (4.77e-8, 4e-10),
}
SPECIAL = [
    ("seven_pairs", "seven_different_pairs", 0.06778, 0.0002),
    ("thirteen_orphans", "thirteen_orphans", 4.44e-5, 1.7e-6),
]
HANDS = math.comb(136, 14)


def test_the_reference_table_holds():
    error = size(0.1, 0.02)
    found = offers(*list(REFERENCE)[1:], error=error, seed=1).frame
    chance, their_error = np.transpose(list(REFERENCE.values()))
    assert list(found.index) == list(REFERENCE)
    assert list(found.columns) == ["chance", "error", "difficulty"]
    assert (abs(found.chance - chance) < 3.5 * np.hypot(found.error, their_error)).all()
    assert (found.error <= error * found.chance).all()
    assert np.allclose(found.difficulty, found.chance["any_win"] / found.chance)


@pytest.mark.parametrize(("name", "shape", "chance", "error"), SPECIAL)
def test_the_reference_holds_for_special_shapes(name, shape, chance, error):
    found = offers(name, shapes=shape, error=0.02).frame.loc[name]
    assert abs(found.chance - chance) < 3.5 * math.hypot(found.error, error)


@pytest.mark.parametrize("shapes", size(["zung_jung"], ["standard", "riichi", "mcr"]))
def test_one_turn_without_claims_is_the_census(shapes):
    names = [name for name, found in library().items() if found.structural][:: size(15, 1)]
    counted = census(*names, shapes=shapes)
    exact = pd.concat([pd.Series({"any_win": counted.wins}), counted.frame.combinations]) / HANDS
    found = offers(*names, shapes=shapes, turns=1, claims=False).frame
    assert (abs(found.chance - exact) <= 4 * found.error).all()
    assert (found.error <= 0.1 * exact).all()


@pytest.mark.parametrize(
    ("name", "how", "exact"),
    [
        ("seven_pairs", {"shapes": "seven_different_pairs"}, lambda: 0.06778),
        ("four_identical_sequences", {}, lambda: 4.77e-8),
        ("all_green", {"turns": 1, "claims": False}, lambda: count("all_green") / HANDS),
    ],
)
def test_about_95_in_100_intervals_cover(name, how, exact):
    seeds, truth = size(40, 400), exact()
    setting = read_setting(**how)[0]
    found = [[*estimate.refine(library()[name], setting, 0.1, s, {})][-1] for s in range(seeds)]
    misses = np.array([(chance.mean - truth) / chance.error for chance in found])
    assert (abs(misses) < 1.96).mean() > 0.95 - 3 * math.sqrt(0.95 * 0.05 / seeds)
    assert abs(misses.std() - 1) < 3 / math.sqrt(2 * seeds)  # nor are the errors too wide


@pytest.mark.parametrize(
    ("name", "shapes"),
    [
        ("melded_kong", "standard"),
        ("edge_wait", "mcr"),
        ("two_concealed_pungs", "standard"),
        ("melded_hand", "standard"),
        ("all_triplets", "taiwanese"),
    ][: size(2, 5)],
)
def test_planted_and_plain_walls_agree(name, shapes, monkeypatch):
    setting, found = read_setting(shapes, turns=7)[0], []
    for common in 0, 2:
        monkeypatch.setattr(estimate, "COMMON", common)
        found.append([*estimate.refine(library()[name], setting, size(0.05, 0.02), 0, {})][-1])
    plain, planted = found
    assert planted.planted and not plain.planted
    assert abs(plain.mean - planted.mean) < 3.5 * math.hypot(plain.error, planted.error)


def test_a_pattern_with_too_many_readings_to_list_is_sampled_plainly(monkeypatch):
    planted = offers("pure_one_suit", seed=2).frame.loc["pure_one_suit"]
    sampling._targets.cache_clear()
    monkeypatch.setattr(sampling, "MAX_TARGETS", 10)
    plain = offers("pure_one_suit", seed=2)
    sampling._targets.cache_clear()
    assert not plain.samples.planted["pure_one_suit"]
    assert plain.frame.chance["pure_one_suit"] == pytest.approx(planted.chance, rel=0.35)


@pytest.mark.parametrize("rules", SHIPPED + PARTIAL)
def test_every_shipped_pattern_is_stored_and_has_a_chance(rules, monkeypatch):
    monkeypatch.setattr(estimate, "run", None)  # so that nothing can be computed
    found = offers(shapes=rules)
    left_out = {n for n, p in ruleset(rules).patterns.items() if beyond_the_wall(p)}
    assert set(found.patterns) == set(ruleset(rules).patterns) - left_out
    assert (found.frame.chance > 0).all() and (found.frame.error <= 0.1 * found.frame.chance).all()
    assert (np.diag(overlaps(found)) == found.frame.chance.iloc[1:]).all()


@pytest.mark.parametrize("rules", size(["mcr"], SHIPPED))
def test_the_stored_results_are_not_stale(rules):
    names = [name for name in offers(shapes=rules).patterns if "concealed" not in name]
    names = names[3 :: size(18, 4)]
    kept = offers(*names, shapes=rules)
    with afresh():
        made = offers(*names, shapes=rules)
        pairs = overlaps(made)
    assert made.chances == kept.chances, f"run {stored.COMMAND}"
    assert pairs.equals(overlaps(kept)), f"run {stored.COMMAND}"


def test_a_seed_gives_one_answer_on_any_workers_and_beside_any_patterns():
    one = offers("all_triplets", "four_kongs", seed=7, workers=1)
    with ProcessPoolExecutor(2) as processes:
        other = offers("four_kongs", seed=7, executor=processes)
    assert one.frame.drop("all_triplets").equals(other.frame)
    assert not offers("four_kongs", seed=8).frame.equals(other.frame)


def test_stop_keeps_what_is_finished(monkeypatch):
    real = estimate._sum_chunks

    def stopping(sampler, *args):
        if sampler.pattern.name == "all_green":
            raise KeyboardInterrupt
        return real(sampler, *args)

    monkeypatch.setattr(estimate, "_sum_chunks", stopping)
    found = offers("all_triplets", "all_green", "all_simples", seed=3)
    assert found.stopped and found.frame.chance.isna().tolist() == [False, False, True, True]
    assert "stopped early" in repr(found) and "not reached" in found._repr_html_()
    with pytest.raises(KeyboardInterrupt):
        difficulty("all_green", "offers", seat="W")


@pytest.mark.parametrize(
    ("kernel", "planted"), [("mark_offered", False), ("list_targets", True), ("plant_walls", True)]
)
def test_stop_ends_a_running_search_and_keeps_none_of_it(kernel, planted, monkeypatch):
    sampler = sampling.Sampler(library()["all_green"], read_setting(turns=30)[0], planted)
    real, found = getattr(sampling, kernel), []
    running, stopped = threading.Event(), threading.Event()

    def held(*args):
        running.set()
        stopped.wait(60)
        count = real(*args)
        found.append(count if planted else args[-1].sum())

    def task(seed, number, size):
        if number == 0:
            running.wait(600)
            raise KeyboardInterrupt
        with pytest.raises(CancelledError):
            sampling.weighted_sample(sampler, seed, number, size)
        found.append("cancelled")

    sampling._targets.cache_clear()
    monkeypatch.setattr(sampling, kernel, held)
    with ThreadPoolExecutor(2) as threads:
        with pytest.raises(KeyboardInterrupt):
            run(Job(task, (), 0, 40_000, 20_000, "walls"), executor=threads)
        stopped.set()
    assert found == [0, "cancelled"]
    monkeypatch.undo()
    assert len(sampling.weighted_sample(sampler, 0, 1, 20_000).walls)


@pytest.mark.parametrize(
    ("text", "how"),
    [
        ("hand.seven_pairs", {}),
        ("hand.pungs.count == 5", {}),
        ("hand.edge_wait & hand.pair_wait", {}),
        ("hand.edge_wait & ~hand.chows", {}),
        ("hand.self_draw & ~hand.self_draw", {}),
        ("hand.claims > 0", {"claims": False}),
        ("hand.kongs.count == 4", {"turns": 1}),
    ],
)
def test_an_impossible_pattern_has_no_chance_and_no_difficulty(text, how):
    found = offers(Pattern("mine", text), **how)
    assert found.frame.chance["mine"] == 0 and math.isnan(found.frame.difficulty["mine"])
    assert "no hand can show it" in repr(found)


def test_a_pattern_that_is_never_found_is_not_called_impossible(monkeypatch):
    monkeypatch.setattr(estimate, "GIVE_UP", 50_000)
    mine = Pattern("mine", "(hand.concealed_pungs.count == 4) & (hand.claims == 1)")
    found = offers(mine, seed=1)
    assert math.isnan(found.frame.chance["mine"]) and "not found in 50,000 walls" in repr(found)


def test_patterns_together():
    found = offers("mixed_one_suit", "all_triplets", together=True, error=0.03)
    both = found.frame.chance["mixed_one_suit with all_triplets"]
    assert overlaps(found).loc["mixed_one_suit", "all_triplets"] == pytest.approx(both, rel=0.4)
    apart = offers("all_triplets", "four_sequences", together=True, error=0.2)
    assert apart.frame.chance.iloc[-1] == 0


def test_a_rule_sets_closed_pattern_takes_no_claims():
    name = "at_least_two_identical_sequences"
    free, closed = (difficulty(name, "offers", shapes=rules) for rules in ("mcr", "riichi"))
    assert closed > 2 * free


def test_the_seat_and_the_round_matter():
    both = Pattern("mine", "hand.pungs & hand.seat_wind & hand.round_wind")
    assert offers(both).frame.chance["mine"] == 0
    assert offers(both, seat="east").frame.chance["mine"] == pytest.approx(0.034, rel=0.2)


def test_a_new_pattern_compiles_nothing(monkeypatch):
    offers("four_kongs", seed=1)
    kernels = sampling.mark_offered, sampling.list_targets, sampling.plant_walls
    before = [len(kernel.dispatcher.signatures) for kernel in kernels]
    monkeypatch.setitem(OWN, "four_corners", None)

    @pattern
    def four_corners(hand):
        return hand.kongs.has("1a 9a") & hand.pair_wait

    assert offers("Four Corners").frame.chance["four_corners"] > 0
    assert [len(kernel.dispatcher.signatures) for kernel in kernels] == before


@pytest.mark.parametrize(
    ("patterns", "how", "cause"),
    [
        (["riichi"], {}, r"riichi.*play\(rules, watch="),
        (["last_tile_draw"], {}, "timing.*watch="),
        (["dora"], {}, "bonus tiles.*watch="),
        (["no_flowers"], {}, "bonus tiles"),
        (["all_triplet"], {}, "did you mean 'all_triplets'"),
        ([Pattern("any_win", "hand.standard")], {}, "rename"),
        ([], {"turns": 31}, "turns must be a whole number from 1 to 30"),
        ([], {"claims": "no"}, "claims must be true or false"),
        ([], {"error": 0}, "error must be"),
        ([], {"error": 10}, "error must be"),
        ([], {"error": math.nan}, "error must be"),
        ([], {"shapes": "standart"}, "did you mean 'standard'"),
        ([], {"seat": "X"}, "seat must be a wind"),
        ([], {"workers": 0}, "workers"),
        ([], {"seed": -1}, "seed"),
    ],
)
def test_bad_input_names_its_cause(patterns, how, cause):
    with pytest.raises(ValueError, match=cause):
        offers(*patterns, **how)


def test_a_name_stays_text_in_html():
    assert "<b>" not in offers(Pattern("<b>", "hand.standard"))._repr_html_()


@pytest.mark.parametrize("rules", ["mcr", "taiwanese"])
def test_an_audit_by_offers_prices_all_but_timing_and_bonuses(rules):
    found = audit(rules, difficulty=" Offers ")
    assert set(found.patterns.note) <= {
        *("", "a bonus", "scores only alone", "worth nothing"),
        *("depends on timing", "depends on riichi", "depends on bonus tiles"),
    }
    hard = difficulty("three_concealed_pungs", "offers", shapes=rules)
    assert found.patterns.difficulty["three_concealed_pungs"] == hard
    assert len(found.pairs) and "not checked" not in repr(found)


def test_an_audit_takes_other_turns():
    longer = offers(shapes="four_seas", turns=12)
    found = audit("four_seas", difficulty=longer)
    assert found.patterns.difficulty.equals(longer.frame.difficulty.iloc[1:])
    assert {*found.pairs.iloc[0][["a", "b"]]} == {"mirrored_sequences", "half_straight_twice"}


def test_the_command_audits_by_offers(capsys):
    assert main(["audit", "taiwanese", "--difficulty", "offers"]) == 0
    assert "five_concealed_pungs" in capsys.readouterr().out


def test_a_pattern_of_another_shape_is_told_one_that_works():
    assert 'pass shapes="thirteen_orphans"' in repr(offers("thirteen_orphans"))
