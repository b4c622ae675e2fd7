from itertools import pairwise

import numpy as np
import pytest
from sizes import size

from mjlab import play, position, ruleset
from mjlab.game.calls import after_call
from mjlab.game.replay import position_at, steps
from mjlab.hands.tiles import SEATS, kind

HAND = "12356789m5p45699s"
RIVERS = {"E": "1z 9m 2z* 4z", "S": "9p 1z 2z", "W": "9s 1p 6m!", "N": "4z 1p 8s"}


@pytest.fixture(scope="module", params=["riichi", "mcr", "taiwanese"])
def played(request):
    """Positions from played hands, each with the step that follows it."""
    hands = size(2, 6) if request.param == "riichi" else 1
    games = play(request.param, ["fast", "random", "fast", "fast"], hands, record=True).games
    found = []
    for game in games:
        every = steps(game)
        for at, (step, later) in enumerate(pairwise(every)):
            if at % 5 == 0 or {step.move, later.move} - {"draw", "discard"}:
                after = position_at(game, at + 1) if later.move in ("chow", "pung") else None
                found.append((position_at(game, at, later.seat if after else step.seat), after))
    return found


def test_played_positions_come_back_from_their_text(played):
    for seen, _ in played:
        back = position(str(seen))
        assert back == seen and hash(back) == hash(seen)
        for name in (
            "seen",
            "dora",
            "discarded",
            "passed",
            "claims",
            "reds_seen",
            "calls",
            "kongs",
        ):
            assert np.array_equal(back.public[name], seen.public[name]), name
        assert all(back.own[name] == seen.own[name] for name in ("legal", "how", "missed"))


def test_what_is_worked_out_agrees_with_the_table(played):
    for seen, _ in played:
        untold = ("passed", "options", "left")
        told = {key: value for key, value in seen.facts.items() if key not in untold}
        typed = position(rules=seen.rules, **told)
        assert not (typed.public["passed"] & ~seen.public["passed"]).any()
        if seen.drawn or seen.offer:
            assert typed.options == seen.options
        if all(seen.rivers.values()) and not seen.public["flowers"].any():
            if not seen.public["calls"]:
                assert np.array_equal(typed.public["passed"], seen.public["passed"])
            assert typed.left == seen.left or seen.public["kongs"]


def test_a_call_leads_where_it_did_at_the_table(played):
    calls = [(seen, after) for seen, after in played if after]
    assert calls
    for seen, after in calls:
        moves = [move for move in seen.options if move.startswith(("chow", "pung"))]
        assert after in [after_call(seen, move) for move in moves]


def test_a_typed_position():
    seen = position(HAND, rivers=RIVERS, indicators="3p", drawn="5p")
    assert (seen.riichi, seen.left, seen.scores["West"]) == ({"West": 3}, 56, 24_000)
    assert seen.unseen["1p"] == 2 and "riichi 5p" in seen.options and seen.opposed
    assert seen.public["passed"][2] == sum(1 << kind(name) for name in ("6m", "8s", "4z"))
    unmarked = RIVERS | {"W": ["9s", "1p", "6m"]}
    assert seen == position(HAND, rivers=unmarked, riichi={"west": 3}, indicators="3p", drawn="5p")
    assert seen != position(HAND, rivers=unmarked, indicators="3p", drawn="5p")
    assert not position(HAND).opposed and position(HAND, melds={"N": "555z"}).opposed
    assert "image/png" in seen._repr_mimebundle_()[0]


def test_stored_text_stays_readable():
    text = (
        "\ufeffmjlab position 1\r\n\r\n# mine\r\nHand： 123 56789m 5p 45699s\r\nW river: 9s,1p,6m!"
    )
    assert position(text.replace("123 ", "123m ")) == position(HAND, rivers={"W": "9s1p6m!"})


def test_own_rules_travel_with_the_text():
    seen = position(HAND, ruleset("mcr").derive(minimum=3), flowers={SEATS[0]: "26"})
    assert position(str(seen)) == seen != position(HAND, "mcr", flowers={"E": "26"})


@pytest.mark.parametrize(
    ("text", "given", "words"),
    [
        (HAND, {"rivers": {"W": "9s 9s"}, "indicators": "9s"}, "a fifth 9s"),
        (HAND, {"rivers": {"W": "0p", "N": "0p"}}, "a second 0p"),
        ("123m456p11z", {}, "needs 13"),
        (HAND, {"rivers": RIVERS, "melds": {"W": "[555z]"}}, "cannot be in riichi"),
        (HAND, {"rivers": RIVERS, "riichi": {"N": 5}}, "its river has 3"),
        (HAND, {"rivers": {"E": "1234z", "W": "5z"}}, "too uneven"),
        (HAND, {"rivers": {"E": "1z^"}}, "marked as claimed"),
        (HAND, {"rivers": {"X": "1z"}}, "must be a wind"),
        (HAND, {"rivers": "1z"}, "dict by wind"),
        (HAND, {"rivers": {"S": "1z!"}}, "drawn="),
        ("147m258p369s1234z", {"rivers": {"S": "1z!"}}, "not ready"),
        (HAND, {"rules": "mcr", "rivers": RIVERS}, "no riichi"),
        (HAND, {"drawn": "1z"}, "is not in"),
        (HAND, {"offer": "1z"}, "has not drawn"),
        (HAND, {"left": 71}, "from 0 to 70"),
        (HAND, {"options": "5p, pung"}, "not a legal move"),
        (f"mjlab position 2\nhand: {HAND}", {}, "newer"),
        (f"hand: {HAND}\nsaet: E", {}, "line 2.*'seat'"),
        (f"hand: {HAND}\nhand: {HAND}", {}, "twice"),
        (f"hand: {HAND}\nseat: E", {"seat": "W"}, "its own seat"),
    ],
)
def test_an_impossible_position_is_refused(text, given, words):
    with pytest.raises(ValueError, match=words):
        position(text, **given)


def test_the_end_of_a_hand_comes_back_too():
    seen = position_at(play("riichi", ["fast"] * 4, 1, record=True).games[0], -1)
    assert position(str(seen)) == seen
