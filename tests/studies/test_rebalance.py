import functools
import itertools
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from criteria import lowered_by_a_pattern, wins_of, worths
from sizes import full_only, size

from mjlab import play, rebalance, ruleset, scale, score
from mjlab.balance.worth import tiers_of
from mjlab.cli import main
from mjlab.rules.patterns import Pattern
from mjlab.rules.rulesets import SHIPPED
from mjlab.runs.intervals import Estimate
from mjlab.studies.rebalancing import evidence
from mjlab.studies.rebalancing.evidence import Wins, on_one_footing, one_in
from mjlab.studies.rebalancing.minimum import search
from mjlab.studies.rebalancing.overpaid import Judge, mend_worst
from mjlab.studies.rebalancing.prices import Choices

HANDS = size(200, 1000)
rebalanced = functools.cache(rebalance)


def check(found, name, tmp_path):
    """What every result must satisfy. `name` is the shipped rule set whose hands to try."""
    frame, rules, wins = found.frame, found.rules, wins_of(name)
    assert list(frame.columns) == ["old", "new", "difficulty", "low", "high", "source", "note"]
    assert frame.old.to_dict() == found.original.values
    assert frame.new.to_dict().items() <= rules.values.items()
    kept, priced = frame[frame.source == "kept"], frame[frame.source.isin(["offers", "play"])]
    assert (kept.old == kept.new).all() and kept.note.all()
    assert ((priced.low <= priced.difficulty) & (priced.difficulty <= priced.high)).all()
    combined = [value for one, value in rules.values.items() if one not in frame.index]
    assert {*priced.new, *combined} <= set(found.tiers)
    assert max(found.tiers) <= (rules.settings["limit"] or np.inf)
    assert not lowered_by_a_pattern(rules, found.original, wins)
    assert (worths(rules.record, wins) <= worths(found.unmended.record, wins)).all()
    assert (found.over_rewarded.loc["mended"] <= found.over_rewarded.loc["repriced"]).all()
    assert rules.settings["minimum"] in found.minimums.index and len(found.minimums) > 1
    assert len(repr(found.play_test).splitlines()) <= 13
    assert ruleset(found.save(tmp_path / "new.toml")) == rules
    assert len(pd.read_csv(found.save(tmp_path / "new.csv"))) == len(frame)
    assert found.sheet("chinese").save(tmp_path / "new.html").exists()


@pytest.mark.parametrize("name", size(["classical"], SHIPPED))
def test_a_shipped_rule_set_meets_both_criteria(name, tmp_path):
    check(rebalance(name, hands=HANDS), name, tmp_path)


@full_only
@pytest.mark.parametrize("name", ["mcr", "taiwanese"])
def test_one_with_the_default_hands_does(name, tmp_path):
    found = rebalanced(name)
    check(found, name, tmp_path)
    assert found.over_rewarded.excess["mended"] < 0.8 * found.over_rewarded.excess["repriced"]


@full_only
def test_mcr_keeps_its_shapes_and_the_order_of_its_kongs():
    found = rebalanced("mcr")
    new = found.frame.new
    assert score("1133m5577p22s446z", "6z", found.rules).legal
    assert new.melded_kong < new.two_melded_kongs < new.two_concealed_kongs <= new.three_kongs
    assert found.frame.source[["flower", "any_hand", "last_copy"]].tolist() == [
        "kept",
        "kept",
        "play",
    ]


@full_only
def test_an_edited_rule_set_with_choices_of_the_designers(tmp_path):
    mine = Pattern("mine", "hand.kongs & 'dragons'", english="<b>Mine")
    edited = ruleset("hong_kong").derive(
        name="<i>Ours",
        combine="sum",
        limit=50,
        patterns={mine: 4, "four_sequences": 0, "all_honors": None},
    )
    pins = {" all triplets": "5", mine: 30}
    found = rebalance(edited, scale="mcr", base=3, pins=pins, minimum=4, mends=2, hands=HANDS)
    check(found, "hong_kong", tmp_path)
    assert found.frame.new[["all_triplets", "mine", "four_sequences"]].tolist() == [5, 30, 0]
    assert found.tiers == [tier for tier in scale("mcr").points if tier <= 50]
    assert found.rules.settings["minimum"] == 4 and len(found.mends) <= 2
    assert not re.search("<i>|<b>Mine", found._repr_html_() + found.sheet()._repr_html_())


def test_a_handful_of_sightings_sets_no_price_whatever_the_measure():
    counts = {"wins": 1000, "self_draw": 300, "all_triplets": 90, "mixed_one_suit": 200}
    counts |= {"dragon_pung": 250, "seat_wind": 100, "pure_one_suit": 30, "all_honors": 2}
    frame = rebalance("hong_kong", difficulty=counts, hands=100, mends=0).frame
    assert frame.source["all_triplets"] == "frequencies" and frame.low["all_triplets"] < 1000 / 90
    assert frame.loc["all_honors", ["new", "source"]].tolist() == [10, "kept"]
    assert "seen in only 2 wins" in frame.note["all_honors"]


@full_only
def test_a_seed_gives_one_answer_on_any_workers():
    one, two = (rebalance("classical", hands=100, seed=3, workers=n) for n in (1, 2))
    assert repr(one) == repr(two) and one.rules == two.rules


def test_values_follow_the_law():
    hard = pd.Series({"all_triplets": 10, "pure_straight": 100, "big_three_dragons": 10_000})
    values = Choices(ruleset("zung_jung"), unit=10).price(hard).rules.values
    assert [values[name] for name in hard.index] == [20, 40, 155]  # the tier nearest to 160
    steeper = Choices(ruleset("zung_jung"), "multiplicative", base=4, per=100, unit=8).price(hard)
    assert [steeper.rules.values[name] for name in hard.index] == [16, 32, 128]


def test_play_is_put_on_the_measures_footing_with_honest_intervals():
    random, covered = np.random.default_rng(0), []
    for _ in range(300):
        true = pd.Series(np.exp(random.uniform(1, 6, 13)))
        measure = 3 * true**1.2 * np.exp(random.normal(0, 0.5, 13))
        played = one_in(pd.Series(random.binomial(20_000, 1 / true)), 20_000)
        found = on_one_footing(measure[:12], played).loc[12]
        covered.append(found.low <= measure[12] <= found.high)
    assert 0.91 < np.mean(covered) < 0.99


@pytest.mark.parametrize(
    ("guess", "target"), list(itertools.product([0, 4, 10], [0.0, 0.062, 0.1]))
)
def test_the_minimum_is_the_nearest_and_has_its_neighbours(guess, target):
    best, tried = search(lambda m: Estimate(m / 100, 0.001), Estimate(target, 0.001), guess, 2, 10)
    assert best == 2 * round(target * 50)
    assert {best - 2, best, best + 2} & set(range(11)) <= set(tried) <= set(range(11))


def test_the_essays_pair_and_a_triple_are_mended_worst_first():
    rules = ruleset("four_seas").derive(
        patterns=dict.fromkeys(["self_draw", "all_simples", "no_honors"], 40)
    )
    pair, triple = (
        ("half_straight_twice", "mirrored_sequences"),
        ("all_simples", "no_honors", "self_draw"),
    )
    chances = {frozenset([name]): 0.1 for name in rules.entries}
    chances |= {frozenset(pair): 0.025, frozenset(triple): 0.002}
    wins, evaluator = Wins({pair: 5, triple: 3, ("self_draw",): 2}), Judge(rules, chances)
    mended = mend_worst(evaluator, wins, [40, 60, 80, 120], 5)
    assert mended.frame[["before", "after"]].values.tolist() == [[80, 60]]  # 120 is within its 130
    chances[frozenset(triple)] = 0.01
    mended = mend_worst(evaluator, wins, [40, 60, 80, 120], 5)
    assert mended.frame[["before", "after"]].values.tolist() == [[120, 80], [80, 60]]
    assert (mended.before["over"], mended.after["over"]) == (0.8, 0)
    assert len(mend_worst(evaluator, wins, [40, 60, 80, 120], 1).frame) == 1


@pytest.mark.parametrize(
    ("how", "cause"),
    [
        ({"scale": "mrc"}, "unknown scale"),
        ({"scale": [0.5, 1.5]}, "two whole numbers"),
        ({"difficulty": "offer"}, "did you mean 'offers'"),
        ({"pins": {"all_triplet": 3}}, "did you mean"),
        ({"pins": {"pinfu": 3}}, "cannot pin it"),
        ({"pins": {"all_triplets": 14}}, "from 0 to 13"),
        ({"pins": {"all_triplets": 3, "All Triplets": 4}}, "pinned twice"),
        ({"pins": {"big_three_dragons": 2, "dragon_pung": 1}}, "would score less than it replaces"),
        ({"pins": ["all_triplets"]}, "must be a dict"),
        ({"base": 1}, "base must be"),
        ({"unit": 0}, "unit must be"),
        ({"minimum": 14}, "minimum must be"),
        ({"mends": -1}, "mends must be"),
        ({"hands": 10**6}, "hands must be"),
        ({"workers": 0}, "workers must be"),
    ],
)
def test_bad_input_is_refused_before_any_play(how, cause, monkeypatch):
    monkeypatch.setattr(evidence, "play", None)
    with pytest.raises(ValueError, match=cause):
        rebalance("hong_kong", **how)


def test_the_command_writes_both_files_and_never_over_others(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    words = [
        "rebalance",
        "classical",
        "--hands",
        "100",
        "--pin",
        "All Pungs = 2",
        "--language",
        "Japanese",
    ]
    assert main(words) == 0
    assert ruleset("classical-rebalanced.toml").values["all_triplets"] == 2
    assert "対々和" in (tmp_path / "classical-rebalanced.html").read_text(encoding="utf-8")
    assert "Hands drawn" in capsys.readouterr().out
    (tmp_path / "classical-rebalanced.toml").unlink()
    assert main(words) == 2 and not (tmp_path / "classical-rebalanced.toml").exists()
    assert main(["rebalance", "classical", "-o", "x.toml", "--pin", "3"]) == 2


def test_stop_writes_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    part = replace(play("classical", "fast", 10), stopped=True)
    monkeypatch.setattr(evidence, "play", lambda *_, **__: part)
    assert main(["rebalance", "classical"]) == 130 and not list(tmp_path.iterdir())


@full_only
def test_the_tiers_of_a_shorter_scale_are_filled_not_overrun():
    found = rebalanced("mcr")
    choices = Choices(found.original, [1, 2, 3, 4, 6, 8, 12, 16, 22])
    values = pd.Series(choices.price(found.frame.difficulty).rules.values)
    assert set(values) <= {*tiers_of(found.original, choices.scale)} and (values == 22).sum() < 12
