import itertools
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mjlab import advise, danger, play, position, ruleset
from mjlab.decisions.advice.evaluator import Asked, Evaluator
from mjlab.decisions.advice.opponents import share_in_wall
from mjlab.decisions.advice.outlook import FREE, LOCKED, QUIET, THREATENED, price_folds
from mjlab.decisions.advice.payoffs import (
    Stake,
    expected_place,
    of_draw,
    of_own_win,
    of_their_win,
    payoffs_of,
)
from mjlab.decisions.advice.rates import rates_for
from mjlab.hands.tiles import SEATS
from mjlab.studies.rollouts import among_balanced

RIVERS = {"South": "4z 1m 1m 7z 1s 6z 1p 5z", "West": "9s 1z 8p 2z 1p 5z 2m 6z!"}
RIICHI, HAND = ruleset("riichi"), "4999m 345789p 3499s"


def payoffs(rules="riichi", seat="S", hands_left=None, **given):
    seen = position(HAND, rules, seat=seat, rivers={}, **given)
    return payoffs_of(seen, hands_left, rates_for(seen.rules))


@pytest.mark.parametrize(
    ("rules", "stake", "winner", "seat", "shares"),
    [
        ("riichi", 8000, 2, 1, (8000, 2000, 0)),
        ("riichi", 8000, 2, 0, (8000, 4000, 0)),
        ("riichi", 12000, 0, 1, (12000, 4000, 0)),
        ("mcr", 20, 2, 1, (20, 20, 8)),
    ],
)
def test_shares_of_another_players_win(rules, stake, winner, seat, shares):
    own, record = payoffs(rules, SEATS[seat]), ruleset(rules).record
    paid = [
        -of_their_win(record, own, Stake(float(stake), 0.0), winner, payer, 0)
        for payer in (seat, -1, 3)
    ]
    assert paid == pytest.approx(shares, rel=0.04)  # a small win's shares are rounded up


def test_a_bystander_in_zung_jung_pays_for_the_many_small_wins_too():
    """It pays the win's value, up to 25. So it pays less on average than for the average win."""
    played = play("zung_jung", "balanced", 2000, seed=2, record=True).by_hand
    claimed = played[played.groupby("hand").dealt_in.transform("any") & ~played.won]
    stake, share = (-claimed.gain[claimed.dealt_in == dealt].mean() for dealt in (True, False))
    believed = -of_their_win(
        ruleset("zung_jung").record, payoffs("zung_jung"), Stake(stake, 0.0), 2, 3, 0
    )
    assert believed == pytest.approx(share, rel=0.1)


def plain_draw(ready):
    received = paid = 0
    for case in itertools.product((0, 1), repeat=3):
        chance = math.prod(p if is_ready else 1 - p for p, is_ready in zip(ready, case))
        received += chance * (3000, 1500, 1000, 0)[sum(case)]
        paid += chance * (0, 1000, 1500, 3000)[sum(case)]
    return received, paid


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.tuples(*[st.floats(0, 1)] * 3))
def test_draw_payments_agree_with_counting_cases(ready):
    own = payoffs(seat="E")
    received, paid = (of_draw(RIICHI.record, own, np.array([me, *ready]), 0) for me in (1.0, 0.0))
    assert (received, -paid) == pytest.approx(plain_draw(ready))


def test_the_last_discard_is_worth_the_draw_payment():
    seen = position(HAND, rivers=RIVERS, left=0)
    received, paid = plain_draw(danger(seen).opponents.ready)
    advice = advise(seen)
    push, fold = advice.frame.loc["4m"], advice.frame.loc["9s"]
    assert push.gain == pytest.approx((1 - push.deal_in) * (received + 250))
    at_the_draw = fold.loss - danger(seen).frame.cost["9s"]
    assert fold.gain == 0 and at_the_draw == pytest.approx((1 - fold.deal_in) * (paid - 250), abs=1)
    assert advice.fold == pytest.approx(fold.ev, abs=1)


def test_the_wall_is_poor_in_what_the_opponents_collect():
    rules, rows = ruleset("hong_kong"), []

    def watch(seen):
        table, unseen = session.engine.table, seen.unseen_counts
        held = np.delete(table["own"]["counts"], seen.own["seat"], axis=0).sum(axis=0)
        usual = unseen * (1 - held.sum() / unseen.sum())
        rows.extend(zip(share_in_wall(danger(seen)), usual, unseen - held))

    session = among_balanced(rules, watch, 3122)
    list(session.games(0, 60))
    said, usual, came = np.transpose(rows)
    for band in said < 0.9, said > 1.1:
        even, read = usual[band].sum(), said[band] @ usual[band]
        assert even > 1000 and abs(came[band].sum() - read) < abs(came[band].sum() - even) / 2


def test_a_locked_hand_pays_for_others_wins_until_it_wins():
    seen = position("999m 345789p 3499s", rivers=RIVERS | {"South": RIVERS["South"] + "!"})
    evaluator = Evaluator(seen, 1, Asked(False, None, 1, 6, None))
    turns, let_go = evaluator.outlook["turns"][:, LOCKED, 0], evaluator.let_go[[22, 19]]
    copies = 4 * evaluator.in_wall[[22, 19]]  # of the 5s and the 2s
    (offers,) = set(turns["offers"])
    rates, unseen = rates_for(RIICHI), sum(seen.unseen.values())
    claimed_in_riichi = (1 + 2 * rates["claimed_in_riichi"]) / 3  # West is in riichi, and cannot be
    outs = offers * (rates["claimed_win"] * claimed_in_riichi)[:2] @ (copies * let_go)
    later = (1 - turns["ends"]) * (1 - copies @ rates["drawn_win"][:2] / unseen) * turns["loss"]
    losses = (1 - outs / (3 * unseen)) ** 3 * (turns["ends"] * turns["payment"] + later)
    declares = turns["declares"][QUIET]
    assert 0 < declares < 0.2 and losses[THREATENED] > losses[QUIET] > 0
    assert advise(seen, draws=1).frame.loss["pass"] == pytest.approx(
        (1 - declares) * losses[QUIET] + declares * losses[THREATENED]
    )


def test_with_no_threat_passing_is_not_a_fold():
    rivers = {"East": "1z 9m 2z 1p 9p 7z"}
    advice = advise(position("12367m 55p 1345s 77z", offer="7z", rivers=rivers))
    row = advice.frame.loc["pass"]
    assert row.win > 0.1 and row.ev > advice.fold and "and fold" not in advice.explain("pass")


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(st.integers(1, 6), min_size=4, max_size=4), st.integers(0, 7))
def test_the_four_expected_places_add_up_to_ten(tens, hands):
    scores = dict(zip("ESWN", (10_000 * n for n in tens)))
    places = [
        expected_place(payoffs(seat=seat, hands_left=0, scores=scores), hands) for seat in "ESWN"
    ]
    assert sum(places) == pytest.approx(10)
    if not hands:  # South dealt first, and East deals last
        ranked = sorted("SWNE", key=lambda seat: -scores[seat])
        assert places == [ranked.index(seat) + 1 for seat in "ESWN"]


def test_in_the_last_hand_a_win_counts_by_the_places_that_it_passes():
    own = payoffs(hands_left=0, scores={"E": 10_000, "S": 29_000, "W": 38_000, "N": 23_000})
    # Drawn, a mangan closes 10,000 on West. On a discard it closes 8,000, unless West pays.
    short, drawn, claimed = (
        own["place"] - of_own_win(RIICHI.record, own, *win)
        for win in [(1000, True), (2000, True), (2000, False)]
    )
    assert (short, drawn, claimed) == pytest.approx((2, 1, 5 / 3), abs=1e-4)


def outlook(rivers):
    seen = position(HAND, rivers=rivers)
    return Evaluator(seen, seen.left // 4, Asked(False, None, 1, 1, None)).outlook


def test_a_long_fold_stays_in_danger_to_its_last_discard():
    """Safe tiles run out, so each further turn adds to the deal-ins."""
    seen = position(HAND, rivers=RIVERS)
    short, long = (Evaluator(seen, draws, Asked(False, None, 1, 1, None)) for draws in (5, 10))
    for evaluator in short, long:
        turns = evaluator.outlook["turns"]
        turns["ends"] = turns["declares"] = evaluator.outlook["if_not"] = 0
        turns["new_risk"] = turns["new_loss"] = 0  # West alone
        price_folds(evaluator.outlook, evaluator.rates, evaluator.danger)
    assert long.outlook["fold"] > 1.5 * short.outlook["fold"] > 0


def test_two_in_riichi_deal_in_to_each_other():
    one = outlook(RIVERS)["turns"][QUIET, FREE, 0]
    two = outlook(RIVERS | {"North": "9p 1z 9m 2z 1m 7z 8s 4z!"})["turns"][QUIET, FREE, 0]
    assert two["ends"] > one["ends"] and two["payment"] < 0.9 * one["payment"]


def test_a_later_riichi_leaves_its_deposit_for_the_winner():
    deposits = outlook(RIVERS)["turns"]["deposit"]
    assert (deposits[THREATENED] == 1000).all() and not deposits[QUIET].any()
