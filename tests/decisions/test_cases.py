"""Positions whose answers a strong player knows."""

import numpy as np
import pytest
from sizes import size

from mjlab import advise, danger, pattern, play, player, position, ruleset, shanten
from mjlab.decisions.danger.models import model_for
from mjlab.game.replay import position_at, steps
from mjlab.hands.hand import Hand
from mjlab.hands.tiles import NAMES
from mjlab.rules.rulesets import SHIPPED

EARLY = {"E": "9p 3z", "S": "1s", "W": "9s", "N": "2z"}
MIDDLE = {
    "E": "1z 9m 2z 9p 1s 3z",
    "S": "9p 1z 2z 9s 6z",
    "W": "9s 1p 3z 1m 6z",
    "N": "4z 1p 9p 5z 9m",
}
RIICHI = MIDDLE | {"W": "9s 1p 3z 1m 6m!"}


def dealt(many, seed=0):
    walls = np.random.RandomState(seed).random_sample((many, 136)).argsort(kind="stable") // 4
    return [Hand.of(NAMES[kind] for kind in wall[:14]) for wall in walls]


@pytest.mark.parametrize("quick", [False, True])
def test_a_far_hand_lets_a_lone_honor_go(quick):
    assert advise("779m12468p2357s13z", draws=17, quick=quick).best in ("1z", "3z")


def test_a_lone_honor_is_worth_less_than_a_lone_middle_tile():
    values = advise("2468m 2368p 5s 99s 234z", draws=17).frame.ev
    assert values["3z"] > 1.02 * values["5s"]


def test_far_hands_seldom_step_back():
    far = [held for held in dealt(size(200, 2000)) if shanten(held) >= 3]
    back = [advise(held, draws=17).frame.shanten.iloc[0] > shanten(held) for held in far]
    assert np.mean(back) < 0.05


@pytest.mark.parametrize("drawn", ["3m", "4m", "6m", "7m"])
def test_playing_to_win_keeps_a_straight_that_costs_no_wins(drawn):
    assert advise(f"123456789m 13p 55s {drawn}", draws=4, objective="win").best == drawn


def test_a_step_back_reaches_no_win_that_the_better_floater_does_not():
    frame = advise("12455m34567p6777s", draws=15).frame
    assert frame.ev["1m"] > frame.ev["2m"] and frame.shanten[["1m", "2m"]].tolist() == [1, 2]


@pytest.mark.parametrize("rules", SHIPPED)
def test_no_first_discard_folds(rules):
    for game in play(rules, "fast", size(8, 100), seed=3, record=True).games:
        advice = advise(position_at(game, first_discard(game)), quick=True)
        assert advice.frame.win.iloc[0] > 0 and "fold" not in advice.explain().lower()


def first_discard(game):
    return next(n for n, step in enumerate(steps(game)) if step.move in ("discard", "riichi")) - 1


def test_a_poor_hand_with_no_threat_plays_on():
    rivers = {"E": "1z", "S": "4z", "W": "1z"}
    seen = position("88m14p26678s23356z", seat="N", indicators="9m", drawn="6z", rivers=rivers)
    advice = advise(seen)
    assert advice.best in ("2z", "5z", "6z") and advice.frame.win.iloc[0] > 0.05


def test_calls_to_come_are_counted():
    advice = advise(position("123578m 45p 3s 55776z", "hong_kong", rivers=EARLY))
    assert advice.best in ("3s", "4p", "5p") and advice.frame.ev["3s"] > advice.frame.ev["5m"]


def test_a_pung_toward_all_pungs():
    rivers = MIDDLE | {"E": "1z 9m 2z 9p 1s"}
    advice = advise(position("22m 77m 44p 88p 777z 3s 6s", "mcr", rivers=rivers, offer="4p"))
    assert advice.best == "pung" and advice.value_of("pung").win > advice.value_of("pass").win


def test_a_kong_is_a_move():
    advice = advise(position("7777z 234m 56p 678s 55s", rivers=MIDDLE, indicators="4z"))
    assert advice.best == "kong 7z" and advice.explain().startswith("Kong 7z: ready")
    assert "kong 7z" in advise("7777z 234m 56p 678s 55s", draws=9).frame.index
    assert advise(position("34555567m 456p 67s 1z", rivers=MIDDLE)).best != "kong 5m"


def test_kongs_by_a_claim_and_by_adding_have_rows():
    rivers = MIDDLE | {"E": "1z 9m 2z 9p 1s"}
    claim = advise(position("777z 234m 56p 55s [678s]", rivers=rivers, offer="7z"))
    assert {"pass", "kong 7z"} < set(claim.frame.index)
    added = advise(position("5p 234m 67s 678s 22s [555p]", rivers=RIICHI))
    assert added.frame.deal_in["kong 5p"] == added.frame.deal_in["5p"] > 0


def test_double_riichi_is_priced():
    first, second = (
        advise(position("123678m345p2278s1z", rivers=rivers)).value_of("riichi 1z")
        for rivers in ({"E": "9p"}, EARLY)
    )
    assert first.gain / first.win > 1.4 * second.gain / second.win


@pytest.mark.parametrize("rivers", [{}, dict.fromkeys("ESWN", "")])
def test_empty_rivers_mean_opponents(rivers):
    seen = position("123678m345p2278s1z", seat="E", rivers=rivers)
    assert seen.opposed and advise(seen).best == "riichi 1z"
    assert position(str(seen)) == seen != position("123678m345p2278s1z", seat="E")


def test_a_red_five_costs_a_dora():
    frame = advise(position("123678m 3405p 2278s", rivers=MIDDLE)).frame
    assert frame.gain["5p"] > 1.3 * frame.gain["0p"] and frame.win["5p"] == pytest.approx(
        frame.win["0p"], rel=0.1
    )


def test_a_live_honor_is_the_better_single_wait():
    assert advise(position("1177m 2288p 3344s 5p 7z", rivers=MIDDLE)).best.endswith("5p")
    # Here a wait on the 5p makes All Simples too, so only the chances compare.
    wins = advise(position("2277m 2288p 3344s 5p 7z", rivers=MIDDLE)).frame.win
    assert wins["5p"] > 1.2 * wins["7z"]


def test_a_ready_hand_with_no_legal_wait_says_so():
    assert "no wait is a legal win" in advise("23m456p789s22z5s [789m]", draws=1).explain("5s")


def test_an_offer_does_not_refill_the_wall():
    rivers = {"W": "1m 9m 1p 9p 1s 9s 1z 2z 3z 4z 5z 6z 7z 8s"}
    without = position("123678m345p2278s", rivers=rivers)
    offered = position("123678m345p2278s", rivers=rivers, offer="2p", offerer="E")
    assert (without.left, offered.left) == (15, 13)


def test_the_stake_depends_on_the_tile():
    melds = {"W": "[555z] [666z]", "N": "[123s] [234s] [777s]"}
    stakes = danger(position("12356789m456p99s7z", rivers=EARLY, melds=melds)).stakes
    assert stakes.West["7z"] >= 8000 > 1.5 * stakes.West["5m"]
    assert stakes.North["5s"] > 5000 > stakes.North["4z"]


def test_a_cheap_hand_that_is_not_ready_keeps_the_third_dragon():
    rivers = {"E": "1z 9m 2z 9p 1s 3z 8p 1p 4z", "W": "9s 1p 3z 1m 4z 8p 2m 6p 7s"}

    def cost_and_move(melds):
        seen = position("22m 678m 69p 145s 7z [234p]", rivers=rivers, melds={"W": melds})
        return danger(seen).frame.cost["7z"], advise(seen).best

    (dear, move), (usual, _) = map(cost_and_move, ("[555z] [666z]", "[123m] [789p]"))
    assert dear > 3 * usual and move != "7z"


def test_melds_are_read_under_a_users_own_pattern():
    @pattern
    def only_odd(hand):
        return hand.tiles.only("13579")

    rules = ruleset("zung_jung").derive(patterns={only_odd: 200})
    seen = position(
        "12346789m456p9s67z", rules, rivers=EARLY, melds={"W": "[555m] [333p] [777s] [111p]"}
    )
    stakes = danger(seen).stakes.West
    assert stakes["3s"] > 3 * stakes["4s"]


def test_the_answer_changes_with_the_scores():
    def best(own, others, **asked):
        scores = dict.fromkeys("EWN", others) | {"S": own}
        return advise(
            position("12356789m5p40699s", rivers=RIICHI, round="S", scores=scores), **asked
        ).best

    assert best(47_000, 17_000).endswith("5p")
    assert best(47_000, 17_000, objective="place") in ("6m", "1m", "9m", "9s")
    assert best(20_500, 26_000, objective="place").endswith("5p")


def test_place_needs_a_table_and_hands_left_needs_place():
    with pytest.raises(ValueError, match="give a position"):
        advise("12356789m5p45699s", draws=5, objective="place")
    with pytest.raises(ValueError, match="hands_left is for"):
        advise("12356789m5p45699s", draws=5, hands_left=2)


def test_advice_takes_a_refitted_model():
    seen, dearer = position("12356789m5p45699s", rivers=RIICHI), model_for(ruleset("riichi")).copy()
    dearer["stakes"][0] += 3
    assert advise(seen).best.endswith("5p") and not advise(seen, model=dearer).best.endswith("5p")
    with pytest.raises(ValueError, match="danger model"):
        advise(seen, model="danger.json")


def test_opponents_from_a_position_are_as_far_on_as_its_turn():
    distances = []

    def look(seen):
        if seen.discards and len(seen.rivers[seen.seat]) == 5:
            distances.append(shanten(seen.hand))

    table = ["fast", *[player(look)] * 3]
    play("riichi", table, 100, start=position("12356789m5p45699s", rivers=MIDDLE), workers=1)
    assert 1 < np.mean(distances) < 2.3  # 3.2 for random tiles


def test_hands_dealt_late_can_meet_a_minimum():
    """In real play, opponents win about a third of the hands that get this far."""
    seen = position("1479m258p369s1234z", "hong_kong", rivers={}, left=30)
    wins = play("hong_kong", "balanced", 400, start=seen).frame.win_rate
    assert 0.25 < wins.iloc[1:].sum() < 0.6


def test_a_hopeless_hand_is_not_told_to_fold_from_nobody():
    seen = position("147m258p369s12345z", "hong_kong", rivers=EARLY)
    assert "fold" not in advise(seen).explain().lower()
    assert "Fold" in advise(position("147m258p369s12345z", rivers=RIICHI, left=20)).explain()


def test_a_higher_limit_does_not_make_every_deal_in_costlier():
    usual = ruleset("classical")
    stakes = [
        danger(position("12356789m5p45699s", rules, rivers=MIDDLE)).opponents.stake
        for rules in (usual, usual.derive(limit=2500))
    ]
    assert np.allclose(*stakes)


def test_a_riichi_can_be_explained_whether_or_not_it_is_advised():
    advice = advise(position("12356789m5p45699s", rivers=MIDDLE))
    assert advice.best == "riichi 5p" and advice.explain(advice.best) == advice.explain()
    scores = {"S": 55_000, "E": 15_000, "W": 15_000, "N": 15_000}
    ahead = position("12345678m5p45699s", rivers=MIDDLE, round="S", scores=scores)
    advice = advise(ahead, objective="place")
    assert advice.best != "riichi 5p" and "behind" in advice.explain("Riichi 5p")
