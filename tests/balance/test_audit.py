import math

import pandas as pd
import pytest
from sizes import size

from mjlab import audit, ruleset, score
from mjlab.balance.worth import points_of, value_for
from mjlab.rules.patterns import Pattern
from mjlab.rules.rulesets import PARTIAL, SHIPPED


def test_four_seas_overlap_is_found_and_mended():
    found = audit("four_seas", difficulty="combinations")
    (pair,) = found.pairs.itertuples()
    assert (pair.a, pair.b, pair.points) == ("mirrored_sequences", "half_straight_twice", 80)
    assert (round(pair.warranted), round(pair.warranted_by_b), pair.suggested) == (54, 61, 54)
    mended = found.combined()
    assert score("123456m123456p5z", "5z", mended).total == 54
    assert score("123456m234567p5z", "5z", mended).total == 40
    again = audit(mended, difficulty="combinations")
    assert again.pairs.empty and again.implied.empty


def test_implied_pairs_are_listed_apart():
    rules = ruleset("four_seas").derive(patterns={"four_sequences": 5})
    found = audit(rules, difficulty="combinations")
    assert len(found.pairs) == 1
    assert found.implied[["b", "warranted", "excess"]].values.tolist() == 2 * [
        ["four_sequences", 40, 5]
    ]


def test_fan_are_compared_as_points():
    found = audit("hong_kong")
    assert found.patterns.points[["all_triplets", "pure_one_suit"]].tolist() == [8, 64]
    rules = found.rules
    assert points_of(rules, 3, 3) == 32
    assert (value_for(rules, 30), value_for(rules, 30, at_most=True)) == (5, 4)
    assert [points_of(ruleset("riichi"), han) for han in (1, 5, 13)] == [240, 2000, 8000]


def test_a_game_that_adds_is_priced_at_the_excess_over_the_base():
    shares = {"pure_straight": 0.1, "all_triplets": 0.01, "all_honors": 0.0001}
    rules = ruleset("four_seas").derive(patterns=dict(zip(shares, (5, 15, 75))))
    found = audit(rules, difficulty=shares)
    assert found.unit == pytest.approx(5)
    assert found.patterns.warranted.dropna().tolist() == pytest.approx([5, 15, 75])
    assert found.patterns.suggested.dropna().tolist() == [5, 15, 75]
    assert audit(rules, difficulty=shares, unit=10).patterns.ratio.all_honors == pytest.approx(0.5)


def test_a_game_that_multiplies_keeps_its_own_growth():
    shares = {"dragon_pung": 0.1, "all_triplets": 0.001, "small_three_dragons": 1e-5}
    found = audit("hong_kong", difficulty=shares)  # 2, 8 and 32 points
    assert (found.unit, found.exponent) == pytest.approx((1, math.log10(2)))
    steeper = audit("hong_kong", difficulty={n: share**0.5 for n, share in shares.items()})
    assert steeper.patterns.ratio.dropna().tolist() == pytest.approx([1, 1, 1])


def test_a_capped_value_does_not_flatten_the_slope():
    names = [
        "all_simples",
        "pure_straight",
        "all_triplets",
        "all_green",
        "all_honors",
        "nine_gates",
    ]
    rules = ruleset("four_seas").derive(
        limit=80, patterns=dict(zip(names, (10, 21, 40, 80, 80, 80)))
    )
    found = audit(rules, difficulty={name: 10.0**-n for n, name in enumerate(names, 1)})
    assert found.exponent == pytest.approx(math.log10(2), abs=0.02)


def test_a_limit_hand_is_not_underpaid_for_being_beyond_the_limit():
    fair = audit("classical", difficulty="tenhou").prices.warranted
    assert fair["all_terminals"] == fair.max() == 500


def test_a_base_payment_counts_when_a_pair_is_judged():
    based = ruleset("four_seas").derive(payments={"base": 8})
    pairs = [audit(r, difficulty="combinations").pairs.iloc[0] for r in ("four_seas", based)]
    assert pairs[1].warranted + 8 == pytest.approx(pairs[0].warranted * 48 / 40)


@pytest.mark.parametrize("measure", size(["offers"], ["offers", "combinations", "calls", "tenhou"]))
@pytest.mark.parametrize("name", SHIPPED + PARTIAL)
def test_every_rule_set_under_every_measure(tmp_path, name, measure):
    refusal = "17 tiles" if name == "taiwanese" and measure in ("combinations", "calls") else ""
    if refusal or (name, measure) == ("four_seas", "tenhou"):
        with pytest.raises(ValueError, match=refusal or "no pattern of"):
            audit(name, difficulty=measure)
        return
    found = audit(name, difficulty=measure)
    table, pairs = found.patterns, found.pairs
    assert (table.difficulty.isna() == (table.note != "")).all()
    assert 0.6 < table.ratio.median() < 1.7
    assert (pairs.excess > 0).all() and (pairs.excess * pairs.frequency).is_monotonic_decreasing
    assert not any(b in found.rules.entries[a].excludes for a, b in zip(pairs.a, pairs.b))
    assert found.rules.name in repr(found)
    loaded = ruleset(found.save(tmp_path / "repriced.toml"))
    assert all(loaded.values[n] == value for n, value in table.suggested.dropna().items())
    mended = found.combined(3)
    assert ruleset(mended.save(tmp_path / "combined.toml")).values == mended.values
    read = pd.read_csv(found.save(tmp_path / "patterns.csv"), index_col="pattern")
    assert read.warranted.tolist() == pytest.approx(table.warranted.tolist(), nan_ok=True)
    assert len(pd.read_csv(found.save(tmp_path / "pairs.csv", table="pairs"))) == len(pairs)


def test_a_users_text_stays_text(tmp_path):
    mine = Pattern("mine", "hand.riichi", english='=SUM(1,"<b>")')
    found = audit(ruleset("four_seas").derive(name="<i>Ours", patterns={mine: 5}))
    assert "<i>" not in found._repr_html_()
    path = found.save(tmp_path / "ours.csv")
    assert pd.read_csv(path, index_col="pattern").title.mine == "'" + mine.english
    with pytest.raises(ValueError, match="already exists"):
        found.save(path)
