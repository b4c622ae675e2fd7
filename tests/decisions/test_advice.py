import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from plain_value import plain_values, searched
from sizes import size

from mjlab import advise, danger, hand, play, position, score, shanten, waits
from mjlab.game.replay import position_at, steps
from mjlab.hands.hand import Hand
from mjlab.hands.tiles import NAMES, SEATS

RIVERS = {
    "E": "1z 9m 2z* 8p 1s 3z 4z",
    "S": "9p 1z 2z 9s 6z 7z",
    "W": "9s 1p 3z* 2m 8p 6m!",
    "N": "4z 1p 9p* 5z 7z* 8s",
}
QUIET = {"E": "1z 9p 2z", "S": "9p 1z 2z", "W": "1p 3z 4z", "N": "4z 1p 3z"}


@pytest.mark.parametrize(
    ("text", "rules", "draws", "exchanges", "objective", "indicators"),
    [
        ("12356789m5p45699s", "riichi", 3, 0, "gain", "8s"),
        ("12346789m0p45699s", "riichi", 2, 1, "gain", ""),
        ("2358m4z [555z] [789s] [123p]", "riichi", 3, 1, "gain", "3m"),
        ("13m99p5z [123p] [789s] [456s]", "riichi", size(2, 3), size(1, 2), "win", ""),
        ("45m789p1z99s [123p] [456p]", "mcr", size(2, 3), 0, "gain", ""),
        ("1135p677z4s [123p] [555z]", "hong_kong", 3, 1, "win", ""),
        ("2357m4468p [555z] (9999s)", "zung_jung", 3, 0, "gain", ""),
        ("2357m4468p [555z] [789s] [123s]", "taiwanese", 3, 0, "gain", ""),
    ],
)
def test_the_search_agrees_with_plain_recursion(
    text, rules, draws, exchanges, objective, indicators
):
    asked = {
        "draws": draws,
        "exchanges": exchanges,
        "objective": objective,
        "indicators": indicators,
    }
    plain, found = plain_values(text, rules, **asked), searched(text, rules, **asked)
    assert max(plain.values()) > 0
    assert found == pytest.approx(plain, rel=1e-7)
    advised = advise(text, rules, **asked).frame[objective]  # which adds the wins beyond its reach
    assert advised.iloc[0] == pytest.approx(max(plain.values()), rel=0.02)


@pytest.mark.parametrize(
    ("text", "rules", "draws", "exchanges"),
    [
        ("2245m4477p [555z] [789s]", "zung_jung", 3, 0),
        ("1135p677z4s [123p] [555z]", "hong_kong", 3, size(0, 1)),
        ("46m79p1z99s5s [123p] [456p]", "mcr", 3, 0),
        ("2m67p99p [123p] [456p] [777z]", "mcr", 2, 1),
    ],
)
def test_the_search_with_claims_agrees_with_plain_recursion(text, rules, draws, exchanges):
    asked = {"draws": draws, "exchanges": exchanges, "let_go": (1.2, 1.5, 2.0, 2.5)}
    plain = plain_values(text, rules, **asked)
    assert searched(text, rules, **asked) == pytest.approx(plain, rel=1e-7)
    assert max(plain.values()) > max(searched(text, rules, draws=draws, exchanges=1).values())


@pytest.mark.parametrize(
    ("text", "rules", "indicators", "outs"),
    [
        ("12356789m45699s", "riichi", "", 7),
        ("12356789m45699s", "riichi", "4m", 6),
        ("23m456p789s11z [789m]", "riichi", "", 0),  # no yaku
        ("23m123p789s11z [789m]", "riichi", "", 4),  # 1m makes an outside hand, 4m nothing
        ("1112345678999p", "mcr", "", 23),
    ],
)
def test_one_draw_wins_with_legal_outs_over_unseen(text, rules, indicators, outs):
    row = advise(f"7z{text}", rules, draws=1, indicators=indicators).frame.loc["7z"]
    assert (row.ready, row.win) == (
        1,
        pytest.approx(outs / (122 - len(indicators) // 2), abs=1e-15),
    )


def test_one_draw_gains_the_mean_score():
    text = "12356789m45699s"
    gains = [score(text, w, "riichi", self_draw=True, riichi=True).gain for w in ("4m", "7m")]
    row = advise(text, draws=1).frame.loc["pass"]
    assert row.gain == pytest.approx((4 * gains[0] + 3 * gains[1]) / 123)


@pytest.mark.parametrize("draws", [0, 1, 18])
def test_a_ready_hand_is_surely_ready(draws):
    assert waits("12356789m45699s") == ["4m", "7m"]
    assert advise("12356789m45699s", draws=draws).frame.ready.tolist() == [1]


def test_no_chance_passes_one():
    chances = advise("1112456788999m3z", draws=40).frame[["ready", "win"]].to_numpy()
    assert chances.min() >= 0 and 0.9 < chances.max() <= 1


def test_an_exchange_never_lowers_a_discard():
    none, one = (advise("12577m222468p445s", draws=10, exchanges=n).frame.gain for n in (0, 1))
    assert (one - none).min() >= 0 and (one - none).max() > 1


@st.composite
def near_hands(draw):
    """Fourteen tiles from a narrow range, which are seldom far from ready."""
    wall = [k for k in (*range(9), *range(11, 16), 27, 33) for _ in range(4)]
    return Hand.of(NAMES[k] for k in draw(st.permutations(wall))[:14])


@settings(derandomize=True, deadline=None, max_examples=size(12, 100))
@given(
    near_hands(), st.sampled_from(["riichi", "mcr", "hong_kong"]), st.integers(0, 17), st.booleans()
)
def test_more_draws_or_exchanges_never_lower_the_aim(held, rules, draws, to_win):
    aim, level = ("win", 1e-4) if to_win else ("gain", 1e-9)
    base, longer, freer = (
        advise(held, rules, draws=draws + more, exchanges=spare, objective=aim).frame
        for more, spare in ((0, 0), (1, 0), (0, 1))
    )
    for frame in longer, freer:
        assert (frame[aim] - base[aim]).min() >= -1e-9
        assert (frame.win >= 0).all() and (frame.win <= frame.ready + 1e-12).all()
        assert (frame.ready <= 1).all() and (np.diff(frame[aim]) <= level).all()


def test_alone_the_danger_columns_are_blank():
    advice = advise("12356789m5p45699s", draws=5)
    assert list(advice.frame) == [
        "ready",
        "win",
        "gain",
        "deal_in",
        "loss",
        "ev",
        "shanten",
        "useful",
    ]
    assert advice.frame.loc["5p", ["shanten", "useful"]].tolist() == [0, 7]
    assert advice.frame[["deal_in", "loss"]].isna().all(axis=None)
    assert advice.frame.ev.equals(advice.frame.gain) and "nan" not in repr(advice).lower()
    assert (advice.minimax, advice.riichi, math.isnan(advice.fold)) == (None, None, True)


def test_a_far_hand_says_that_it_is_an_estimate():
    far = advise("147m258p369s12345z", draws=17)
    assert shanten("147m258p369s12345z") >= 4 and far.estimate and "estimate" in repr(far)
    assert not advise("12356789m5p45699s", draws=5).estimate


def test_passed_tiles_are_safe_and_half_a_suji_is_not():
    frame = danger(position("12356789m5p45699s", rivers=RIVERS)).frame
    assert frame.West[["8s", "4z", "2m"]].tolist() == [0, 0, 0] and frame.West["5p"] > 0.02


def test_a_hopeless_hand_folds_against_riichi():
    advice = advise(position("147m2357p369s56z8s4s", rivers=RIVERS))
    assert advice.best in ("8s", "9s") and advice.minimax in ("8s", "9s")
    # It may yet win, and keeps its safe tiles for as long as it draws others.
    assert advice.fold <= advice.frame.ev.iloc[0] < 0.98 * advice.fold
    assert advice.explain().startswith("Fold with") and "beats pushing" in advice.explain()
    assert advice.explain("7m").startswith("Push 7m") and "behind folding" in advice.explain("7m")
    assert np.allclose(advice.frame.ev, advice.frame.gain - advice.frame.loss)


def test_a_rich_ready_hand_pushes_though_minimax_would_not():
    advice = advise(position("12356789m5p40699s", rivers=RIVERS, indicators="8s"))
    row = advice.frame.loc["5p"]
    assert advice.best.endswith("5p") and row.ev > 0 > advice.fold and advice.minimax != "5p"
    for term in f"{row.win:.0%}", "Push 5p", "waiting on 4m and 7m", "beats folding with":
        assert term in advice.explain(advice.best.upper())


def test_riichi_with_no_other_yaku_and_silence_with_a_limit_hand():
    cheap = advise(position("111m567m23789p99s7z", seat="E", rivers=QUIET))
    assert cheap.best == "riichi 7z" and "with riichi" in cheap.explain()
    limit = advise(position("555666777z23m99s5p", seat="E", rivers=QUIET))
    assert limit.best == "5p" and limit.riichi.ev["5p"].idxmax() != "riichi"


def test_a_hand_in_riichi_has_one_discard_and_cannot_fold():
    rivers = RIVERS | {"S": "9p 1z 2z 9s 6z 7z!"}
    advice = advise(position("12356789m45699s", drawn="5p", rivers=rivers))
    assert list(advice.frame.index) == ["5p"] and "fold" not in advice.explain().lower()


def test_call_a_dragon_for_a_ready_hand_but_not_a_chow_that_leaves_no_yaku():
    rivers = QUIET | {"E": "1z 9p 2z 7z"}
    good = advise(position("23m567p23499s77z6z", rivers=rivers, offer="7z", indicators="6z"))
    assert good.best == "pung" and good.explain().startswith("Pung, then 6z")
    rivers = QUIET | {"E": "1z 9p 2z 1m"}
    bad = advise(position("23m567p2345699s6z", rivers=rivers, offer="1m"))
    assert bad.best == "pass" and len(bad.frame) == 2


def test_a_win_is_taken_and_a_position_may_be_text():
    seen = position("12356789m45699s", drawn="4m", rivers=RIVERS)
    assert advise(str(seen), quick=True).best == "win"


def test_the_seat_after_the_offerer_has_the_last_draw():
    asked = {"offer": "7z", "left": 1}
    assert advise(position(hand("12356789m45699s"), offerer="E", **asked)).draws == 1
    assert advise(position(hand("12356789m45699s"), offerer="W", **asked)).draws == 0


@pytest.mark.parametrize(
    ("asked", "words"),
    [
        ({}, "how many draws"),
        ({"draws": 41}, "from 0 to 40"),
        ({"draws": 3, "objective": "fun"}, "objective"),
        ({"draws": 3, "rules": "taiwanese"}, "needs 16"),
    ],
)
def test_bad_questions_are_refused(asked, words):
    with pytest.raises(ValueError, match=words):
        advise("12356789m5p45699s", **asked)


@pytest.mark.parametrize("rules", ["riichi", "mcr", "taiwanese"])
def test_advice_on_played_positions_is_legal_and_in_range(rules):
    game = play(rules, ["fast"] * 4, 1, record=True).games[0]
    for at in range(1, len(steps(game)) - 1, size(9, 2)):
        seen = position_at(game, at, SEATS[at % 4] if at % 3 == 0 else None)
        advice = advise(seen, quick=True)
        frame = advice.frame
        assert advice.best in seen.options and "nan" not in advice.explain()
        assert (frame.win >= 0).all() and (frame.win <= frame.ready + 1e-12).all()
        assert (frame.ready <= 1 + 1e-12).all() and not (frame.loss < 0).any()
