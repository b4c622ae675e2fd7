"""Whatever `rebalance` is asked, what held in the original still holds."""

import functools
import random
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from criteria import assert_no_worse, wins_of, worths
from sizes import full_only, size

from mjlab import audit, play, rebalance, ruleset, score
from mjlab.cli import main
from mjlab.game.replay import scores_of
from mjlab.rules.patterns import Pattern
from mjlab.rules.rulesets import SHIPPED
from mjlab.rules.score import score_win
from mjlab.studies.rebalancing import evidence

SINGAPORE = Path(__file__).parents[1] / "balance/singapore.toml"
EDITED = {
    "steep": ruleset("hong_kong").derive(
        minimum=5, limit=6, limit_hands_from=0, scale=[1, 1, 1, 1, 1, 2, 50], play={"winners": 3}
    ),
    "odd": ruleset("zung_jung").derive(minimum=10, patterns={"all_triplets": 5, "all_simples": 60}),
}
ALL = {name: ruleset(name) for name in SHIPPED} | {"singapore": ruleset(SINGAPORE)} | EDITED
HANDS = size(100, 300)


@functools.cache
def by_default(name):
    return rebalance(ALL[name], hands=size(200, 3000))


@pytest.mark.parametrize("name", size(["classical", "odd"], ALL))
def test_by_default_it_moves_a_few_structural_patterns_each_for_a_reason(name, tmp_path):
    found, old = by_default(name), ALL[name]
    assert_no_worse(old, found.rules)
    assert len(found.changes) <= 10 and found.mends.empty
    assert found.rules.settings["minimum"] == old.settings["minimum"]
    moved = {n for n, value in old.values.items() if found.rules.values[n] != value}
    assert moved == set(found.changes.index) and found.changes.reason.str.contains("1 win of").all()
    for entry in (old.entries[n] for n in moved):
        assert entry.pattern.structural and not (
            entry.alone or entry.bonus or entry.value == "limit"
        )
    assert ruleset(found.save(tmp_path / "new.toml")) == found.rules
    assert len(pd.read_csv(found.save(tmp_path / "new.csv"))) == len(old.entries)
    page = found.proposal().save(tmp_path / "vote.html").read_text("utf-8")
    assert page.count("<img") == len(moved)


@full_only
@pytest.mark.parametrize("name", ALL)
def test_by_default_it_is_the_same_game_with_better_prices_on_fresh_walls(name):
    found = by_default(name)
    old, new = (play(r, "balanced", 6000, seed=925, record=True) for r in (ALL[name], found.rules))
    wins = [one.win for game in old.games for one in scores_of(game)]
    legal = np.mean([score_win(win, found.rules).legal for win in wins])
    means = [run.batches.won.sum() / run.wins for run in (old, new)]
    seen = audit(found.rules, difficulty=new).patterns.dropna(subset="difficulty")
    seen = seen[[found.rules.entries[n].pattern.structural for n in seen.index]]
    before = audit(found.original).patterns.points[seen.index]
    misses = [found.law.miss(p, seen.difficulty).std(ddof=0) for p in (before, seen.points)]
    print(f"{name}: {legal=:.3f}, {means=}, drawn {old.draw_rate, new.draw_rate}, {misses=}")
    assert legal >= 0.9 and abs(means[1] / means[0] - 1) <= 0.25
    assert abs(new.draw_rate - old.draw_rate) <= 0.05
    assert misses[1] < misses[0] or (before == seen.points).all()


@pytest.mark.parametrize(
    ("name", "seed"), size([("qingzhang", 0), ("steep", 1)], [(n, s) for n in ALL for s in (0, 1)])
)
def test_whatever_the_arguments_it_adds_no_flaw(name, seed):
    rng, old = random.Random(f"{name}{seed}"), ALL[name]
    values = sorted(set(old.values.values()))
    how = {"changes": ["all", 20][seed], "mends": 12, "hands": 100, "unit": None}
    how |= {"minimum": rng.choice([None, values[1]]), "base": rng.choice([None, 1.5, 3])}
    for pins in range(2, -1, -1):
        pinned = {n: rng.choice(values[:5]) for n in rng.sample(sorted(old.values), pins)}
        try:
            found = rebalance(old, pins=pinned, **how)
            break
        except ValueError as refusal:
            assert pinned and "pin" in str(refusal)
    assert pinned.items() <= found.rules.values.items()
    assert_no_worse(old, found.rules, pinned)
    before, after = (worths(r.record, wins_of(old)) for r in (found.unmended, found.rules))
    assert (after <= before).all() and ((after > 0) == (before > 0)).all()


def test_a_clubs_first_pins_leave_the_full_flush_above_the_half_flush():
    pins = {"mixed_one_suit": 3, "all_triplets": 3}
    found = rebalance("hong_kong", changes="all", mends=12, pins=pins, minimum=3, hands=HANDS)
    assert found.rules.values["pure_one_suit"] > 3 == found.rules.values["mixed_one_suit"]
    assert score("123456m9m [789m] [777z]", "9m", found.rules).legal
    assert score("19m19p19s1234567z", "7z", found.rules).total == 13
    assert found.frame.source[list(pins)].tolist() == ["pinned"] * 2


@full_only
def test_mcrs_ordinary_wins_stay_wins():
    rules = by_default("mcr").rules
    assert score("123456789m234p5s", "5s", rules).legal
    assert "any_hand" in score("23s77z [345m] [678p] [222p]", "4s", rules).patterns
    assert rules.values["any_hand"] == 8 <= rules.values["seven_pairs"] < 24


def test_where_nothing_is_worth_changing_it_says_so_first():
    found = rebalance("classical", changes=0, hands=100)
    assert found.rules == found.original and found.changes.empty
    assert "nothing is worth changing" in repr(found).splitlines()[0]


def test_a_chicken_hand_is_raised_to_a_new_minimum():
    found = rebalance("zung_jung", changes=0, minimum=10, hands=100)
    assert score("1s 123m [789m] [345p] [111p]", "1s", found.rules).legal
    assert "can still win" in found.changes.reason["standard_hand"]


@full_only
def test_an_edited_rule_set_with_choices_of_the_designers():
    mine = Pattern("mine", "hand.kongs & 'dragons'", english="<b>Mine", about="<i>")
    patterns = {mine: 4, "four_sequences": 0, "all_honors": None}
    edited = ruleset("hong_kong").derive(name="<i>Ours", combine="sum", limit=50, patterns=patterns)
    pins = {" all triplets": "5", mine: 7}
    found = rebalance(edited, changes="All", scale="mcr", pins=pins, mends=2, hands=HANDS)
    assert found.frame.new[["all_triplets", "mine", "four_sequences"]].tolist() == [5, 7, 0]
    assert set(found.changes.new) <= {*found.tiers, 5, 7}
    pages = found, found.sheet(), found.proposal()
    assert not re.search("<i>|<b>Mine", "".join(one._repr_html_() for one in pages))


def test_a_handful_of_sightings_sets_no_price():
    counts = {"wins": 1000, "self_draw": 300, "all_triplets": 90, "mixed_one_suit": 200}
    counts |= {"dragon_pung": 250, "seat_wind": 100, "pure_one_suit": 30, "small_four_winds": 2}
    frame = rebalance("hong_kong", difficulty=counts, hands=100, changes="all").frame
    assert frame.low["all_triplets"] < 1000 / 90 < frame.high["all_triplets"]
    assert frame.loc["small_four_winds", ["new", "source"]].tolist() == [6, "kept"]
    assert "seen in only 2 wins" in frame.note["small_four_winds"]


@full_only
def test_a_seed_gives_one_answer_on_any_workers():
    one, two = (rebalance("classical", hands=100, seed=3, workers=n) for n in (1, 2))
    assert repr(one) == repr(two) and one.rules == two.rules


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
        ({"pins": {"big_three_dragons": 2, "dragon_pung": 1}}, "less than the easier"),
        ({"pins": {"thirteen_orphans": 4}}, "is a limit hand"),
        ({"pins": {"big_four_winds": 11}}, "scores alone"),
        ({"changes": "some"}, "changes"),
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
    assert "All Pungs: 1 → 2. Pinned." in capsys.readouterr().out
    (tmp_path / "classical-rebalanced.toml").unlink()
    assert main(words) == 2 and not (tmp_path / "classical-rebalanced.toml").exists()
    assert main(["rebalance", "classical", "-o", "x.toml", "--pin", "3"]) == 2


def test_stop_writes_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    part = replace(play("classical", "fast", 10), stopped=True)
    monkeypatch.setattr(evidence, "play", lambda *_, **__: part)
    assert main(["rebalance", "classical"]) == 130 and not list(tmp_path.iterdir())
