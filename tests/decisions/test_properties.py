"""What must hold of the advice in any position, under any rules."""

import re

import numpy as np
import pytest
from sizes import size

from mjlab import advise, play, position, position_at, ruleset, score
from mjlab.game.replay import steps
from mjlab.hands.hand import Hand
from mjlab.hands.tiles import NAMES, SEATS
from mjlab.rules.rulesets import SHIPPED

RIVERS = {
    "E": "4z 9s 1p 9m 2z 8m",
    "S": "3z 4z 6z 2z 1z",
    "W": "4z 1m 9p 6z 2p",
    "N": "9m 1s 2z 1p 8p",
}
CHEAPEST = {  # the least that a self-draw collects
    **{"zung_jung": 3, "mcr": 48, "hong_kong": 48, "qingzhang": 48},
    **{"riichi": 1100, "classical": 88, "taiwanese": 18},
}


def dealt(name, many):
    tiles = 3 * ruleset(name).settings["sets"] + 2
    walls = np.random.RandomState(26).random_sample((many, 136)).argsort(kind="stable") // 4
    return [Hand.of(NAMES[kind] for kind in wall[:tiles]) for wall in walls]


def played(name, hands, every=5):
    for game in play(name, "balanced", hands, seed=26, record=True).games:
        for step in range(1, len(steps(game)) - 1, every):
            for seen in (position_at(game, step, seat) for seat in SEATS):
                if len(seen.options) > 1:
                    yield seen


@pytest.mark.parametrize("name", SHIPPED)
def test_no_win_is_below_the_cheapest_and_aiming_for_gain_gains_no_less(name):
    for number, held in enumerate(dealt(name, size(8, 100))):
        asked = {"draws": 17 - number % 12}
        gain, win = (advise(held, name, objective=aim, **asked).frame for aim in ("gain", "win"))
        for frame in gain, win:
            assert (frame.gain >= frame.win * CHEAPEST[name] * (1 - 1e-9)).all(), held
        assert gain.gain.iloc[0] >= win.gain.iloc[0] * (1 - 1e-9), held


def swapped(text, suits):
    return re.sub(r"(?<=\d)[mps]", lambda letter: suits["mps".index(letter[0])], text)


@pytest.mark.parametrize(
    ("name", "suits"),
    [("zung_jung", "psm"), ("hong_kong", "smp"), ("riichi", "pms"), ("taiwanese", "msp")],
)
def test_suits_that_the_rules_treat_alike_give_the_same_values(name, suits):
    texts = [str(seen) for seen in played(name, size(1, 8), 9) if seen.discards]
    for text in texts + [str(position(held, name)) for held in dealt(name, size(3, 30))]:
        one, other = (advise(each, draws=12).frame for each in (text, swapped(text, suits)))
        other = other.rename(
            lambda move: swapped(move, "".join("mps"[suits.index(s)] for s in "mps"))
        )
        # The search breaks ties between equal hands by the order of the tiles.
        assert np.allclose(one, other.loc[one.index], rtol=1e-3, atol=1e-9, equal_nan=True), text


@pytest.mark.parametrize("name", size(["riichi", "mcr"], SHIPPED))
def test_the_reason_given_is_true_and_is_a_large_part_of_the_gap(name):
    for seen in played(name, size(3, 40), 3):
        advice = advise(seen, quick=True)
        best = advice.value_of(advice.best)
        assert "nan" not in repr(advice)
        for move in seen.options[::4]:
            row, words = advice.value_of(move), advice.explain(move)
            gap, why = best.ev - row.ev, words.rpartition(", which ")[2]
            assert gap >= -1e-6 * abs(best.ev) - 1e-9
            if why.startswith("is safer"):
                assert best.deal_in < row.deal_in
                assert row.cost - best.cost >= gap / 5
            elif why.startswith("wins a more valuable"):
                assert best.win >= 0.01 and (
                    not row.win or best.gain / best.win > row.gain / row.win
                )
            elif why.startswith(("wins more often", "is nearer", "has ")):
                assert best.win > row.win
            elif why.startswith("is paid more"):
                assert name == "riichi" and best.ready > row.ready
            elif why.startswith("risks less"):
                assert best.loss - best.cost < row.loss - row.cost


def test_a_late_hand_that_plays_for_the_draw_is_not_said_to_play_for_value():
    seen = position("2789m88p234s33z [222p]", rivers=RIVERS, left=9)
    advice = advise(seen)
    reasons = [advice.explain(move) for move in seen.discards]
    late = [words for words in reasons if "is paid more if nobody wins" in words]
    assert late and not any("more valuable" in words for words in reasons)


def test_for_place_it_passes_a_win_that_makes_last_place_certain():
    scores = {"E": 30000, "S": 19000, "W": 29500, "N": 21500}
    table = {"rivers": RIVERS | {"E": "4z 9s 1p 9m 2z 4s"}, "round": "S", "scores": scores}
    seen = position("234m567m789p23s55s", indicators="1z", offer="4s", offerer="E", **table)
    advice = advise(seen, objective="place", hands_left=0)
    assert advice.best == "pass" and advice.frame.place["win"] == pytest.approx(4, abs=1e-4)
    assert advise(seen).value_of("win").ev == score("234m567m789p23s55s", "4s", "riichi").gain
    assert 'objective="place"' in repr(advise(seen))


def test_an_abort_has_a_row():
    advice = advise(position("1459m1469p169s135z", rivers={}, drawn="5z"))
    assert advice.frame.ev["abort"] == 0 and "nobody pays" in advice.explain("abort")


def test_silence_for_good_is_told_from_waiting_a_turn():
    ways = advise(position("123m567m789p46s99s7z", rivers=RIVERS, indicators="1z")).riichi.loc["7z"]
    assert (
        ways.ev["riichi"] > ways.ev["wait"] > ways.ev["silent"] + 500 and ways.win["silent"] < 0.4
    )


@pytest.mark.parametrize(
    ("tiles", "rules", "table", "words"),
    [
        ("123m567m789p23s55s7z", "riichi", {"rivers": RIVERS | {"S": "3z 4s 6z 2z 1z"}}, "furiten"),
        ("123m567m789p23s55s7z", "mcr", {}, "no wait is a legal win: 3 points short of 8"),
        ("123m456p789s23s99p7z", "hong_kong", {"flowers": {"S": "1"}}, "self-draw only"),
        ("23m123p789s99s7z [789m]", "riichi", {}, "On 4m it has no yaku"),
        (
            "123m567m789p23s55s7z",
            "riichi",
            {},
            "waiting on 1s and 4s (7 tiles). A win collects 1,000",
        ),
    ],
)
def test_a_ready_hand_is_described_in_a_players_terms(tiles, rules, table, words):
    advice = advise(position(tiles, rules, **{"rivers": RIVERS} | table))
    assert words in advice.explain("7z") and "<img" in advice._repr_html_()


def test_a_hand_that_needs_no_flowers_is_lost_with_the_first_that_it_draws():
    """Six flowers compete with its eight winning tiles, unless the others have drawn them."""

    def wins(flowers):
        seen = position("22p45p678s7z [567m] [234s]", "hong_kong", rivers=RIVERS, flowers=flowers)
        return advise(seen).value_of("7z").win

    assert 0.5 < wins({}) / wins({"W": "123567", "N": "48"}) < 0.8


def test_a_cheap_ready_hand_keeps_the_third_dragon():
    table = {"rivers": {"W": "9m 1p 2s 8s 4z 3m"}, "melds": {"W": "[555z] [666z]"}}
    assert not advise(position("123m567m13p55s789s7z", **table)).best.endswith("7z")


@pytest.mark.parametrize(
    ("tiles", "first"), [("3556m2468p2245s78s", "3m 2p 8p"), ("2367m1457p2488s45z", "4z")]
)
def test_a_far_hand_follows_the_textbook(tiles, first):
    assert advise(position(tiles, rivers={"E": "9s"})).best in first.split()
