"""The essay's two criteria, on random hands: of repriced values, and of every sort of mend."""

import itertools
import random
from pathlib import Path

import pytest
from criteria import assert_no_worse, lowered_by_a_pattern, wins_of, worths
from sizes import size

from mjlab import audit, ruleset, score
from mjlab.balance.exclusions import always_with, least_times, replaced
from mjlab.balance.mends import combination, exclusion, safe_values
from mjlab.balance.pricing import PriceList
from mjlab.balance.worth import tiers_of
from mjlab.rules.patterns import Pattern
from mjlab.rules.rulesets import SHIPPED
from mjlab.rules.scoring import Sheet, appraise


def pinned(rules, **pins):
    prices = PriceList(rules, tiers_of(rules))
    prices.settle(pins)
    return prices.rules()


def shuffled_values(name, seed):
    """The rule set, priced by difficulties that are dealt out at random."""
    rules, rng = ruleset(name), random.Random(seed)
    shares = {pattern: 10 ** -rng.uniform(0.1, 4) for pattern in rules.entries}
    return audit(rules, difficulty=shares, base=2).repriced()


def mended_at_random(rules, wins, seed):
    rng, sheet, made = random.Random(seed), Sheet(), []
    names = set(rules.entries)
    for win in rng.sample(wins, 300):
        appraise(rules.record, win, sheet)
        scored = [rules.order[n] for n in sheet["patterns"][: sheet["found"], 0]]
        scored = [name for name in scored if name in names]
        if len(scored) < 2 or len(made) == 15:
            continue
        group = rng.sample(scored, min(2, len(scored)))
        group.sort(key=lambda name: -rules.values[name])
        safe = safe_values(rules, group)
        combine = safe and rng.random() < 0.6
        if mend := combination(rules, group, safe[0]) if combine else exclusion(rules, group):
            rules = mend.rules
            made.append(mend)
    return rules, made


@pytest.mark.parametrize(("name", "seed"), list(itertools.product(SHIPPED, range(size(1, 8)))))
def test_any_values_can_be_covered_and_mended_safely(name, seed):
    wins, covered = wins_of(ruleset(name)), shuffled_values(name, seed)
    assert covered.values != ruleset(name).values
    assert_no_worse(ruleset(name), covered)
    mended, made = mended_at_random(covered, wins, seed)
    before, after = worths(covered.record, wins), worths(mended.record, wins)
    assert made and (after <= before).all() and (after < before).any()
    assert ((after > 0) == (before > 0)).all()
    assert_no_worse(covered, mended)


def test_the_check_notices_a_pattern_that_lowers_a_score():
    rules = ruleset("mcr").derive(patterns={"concealed_self_draw": 2, "mixed_double_chow": 12})
    guilty = lowered_by_a_pattern(rules, rules, wins_of("mcr"))
    assert len(audit(rules).flaws) >= 2 and not audit("mcr").flaws
    assert {"concealed_self_draw", "three_suited_terminal_chows"} <= set(guilty)
    hong_kong = ruleset("hong_kong")  # a limit hand of 10 scores alone, though 13 can be reached
    assert "all_honors" in lowered_by_a_pattern(hong_kong, hong_kong, wins_of("hong_kong"))


@pytest.mark.parametrize("name", size(["mcr", "riichi"], [n for n in SHIPPED if n != "taiwanese"]))
def test_an_audits_mends_raise_no_score(name):
    found, wins = audit(name), wins_of(name)
    mended = found.combined(len(found.pairs))
    before, after = worths(found.rules.record, wins), worths(mended.record, wins)
    assert (after <= before).all() and (after < before).any()
    faults = lowered_by_a_pattern(found.rules, found.rules, wins)
    assert set(lowered_by_a_pattern(mended, found.rules, wins)) <= set(faults)


def test_mcrs_audit_keeps_its_tiers_its_shapes_and_its_order():
    found = audit("mcr")
    assert score("345m34555p34556s", "7s", found.combined(len(found.pairs))).total <= 28
    assert set(found.repriced().values.values()) <= set(found.rules.values.values())
    assert score("1133m5577p22s446z", "6z", found.repriced()).legal
    by_play = audit("mcr", difficulty=Path(__file__).with_name("mcr-frequencies.csv"))
    values = by_play.repriced().values
    assert by_play.patterns.note["two_concealed_kongs"].startswith("seen in only")
    assert values["two_concealed_kongs"] < values["three_kongs"]
    assert values["concealed_self_draw"] >= values["concealed_hand"] + values["self_draw"]


def test_a_pair_counts_a_pattern_as_often_as_it_must_occur():
    pairs = audit("zung_jung").implied.set_index(["a", "b"]).points
    assert pairs["big_three_dragons", "value_honor"] == 160
    assert pairs["small_three_dragons", "value_honor"] == 60
    assert least_times(ruleset("zung_jung"), "value_honor", "all_triplets") == 1


def test_what_a_pattern_replaces_counts_repeats_but_not_twice():
    mcr = ruleset("mcr")
    assert replaced(mcr, "two_dragon_pungs", mcr.values) == 2 + 2  # a third is Big Three Dragons
    assert replaced(mcr, "all_even_pungs", mcr.values) == 6 + 2  # All Simples covers No Honors


def test_a_pin_holds_and_the_others_make_way():
    mcr = ruleset("mcr")
    assert pinned(mcr, self_draw=4).values["concealed_self_draw"] == 6
    assert pinned(mcr, concealed_self_draw=2).values["concealed_hand"] == 1
    assert pinned(mcr, mixed_one_suit=32).values["pure_one_suit"] == 32
    with pytest.raises(
        ValueError, match="Fully Concealed Hand is worth less than what it replaces"
    ):
        pinned(mcr, concealed_self_draw=1)
    with pytest.raises(ValueError, match="Chicken Hand could never win"):
        pinned(mcr, any_hand=4)


def test_a_shape_stays_worth_more_than_its_reading_as_chows():
    rules = pinned(ruleset("mcr"), seven_shifted_pairs=48, at_least_two_identical_sequences=12)
    assert "seven_shifted_pairs" in score("2233445566778p", "8p", rules).patterns


def test_a_price_counts_what_the_pattern_always_brings():
    riichi = ruleset("riichi")
    assert always_with(riichi, "small_three_dragons") == [{"dragon_pung": 2}]
    assert {"all_triplets": 1} in always_with(riichi, "only_terminals_and_honors")


def test_a_users_own_counted_pattern_is_covered():
    pungs = Pattern("pungs", "hand.pungs.count")
    rules = ruleset("zung_jung").derive(
        patterns={pungs: 5, "all_triplets": {"excludes": ["pungs"]}}
    )
    assert pinned(rules, pungs=10).values["all_triplets"] == 40


def test_a_rule_sets_own_tiers():
    assert tiers_of(ruleset("mcr")) == [1, 2, 4, 6, 8, 12, 16, 24, 32, 48, 64, 88]
    assert tiers_of(ruleset("riichi")) == [1, 2, 3, 4, 5, 6, 8, 11, 13]
    assert tiers_of(ruleset("classical")) == [1, 2, 3, 4, 500]
    assert tiers_of(ruleset("zung_jung"), "multiplicative")[-1] == 256
