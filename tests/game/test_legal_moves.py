"""Typed positions, replays and the engine agree on the legal moves."""

from collections import Counter
from itertools import pairwise

import pytest
from sizes import size

from mjlab import advise, play, player, position
from mjlab.game.calls import after_call
from mjlab.game.replay import position_at, steps
from mjlab.rules.features import AFTER_FLOWER, SECOND_KONG
from mjlab.rules.rulesets import SHIPPED


def asked(rules, hands, styles=("fast", "random", "balanced", "random")):
    """The hands, and each position in which the engine asked for a move, with that move."""
    seen = []
    table = [player(seen.append, base=style) for style in styles]
    return play(rules, table, hands, seed=12, record=True, workers=1).games, seen


def retyped(seen):
    """From what a person could type, with nothing said of the options."""
    facts = {key: value for key, value in seen.facts.items() if key != "options"}
    return position(rules=seen.rules, **facts)


@pytest.mark.parametrize("rules", SHIPPED)
def test_a_typed_position_has_the_options_that_the_engine_gave(rules):
    met, positions = Counter(), asked(rules, size(24, 160))[1]
    for seen in positions:
        if seen.drawn or seen.offer:
            typed, options = retyped(seen), set(seen.options)
            untypable = seen.public["how"] & (AFTER_FLOWER | SECOND_KONG)
            assert set(typed.options) ^ options <= ({"win"} if untypable else set()), str(seen)
            assert typed.public["indicators_owed"] == seen.public["indicators_owed"], str(seen)
            met.update(option.split()[0] for option in options)
    assert len(positions) > 1000 and met.keys() >= {"win", "pung", "chow", "kong", "pass"}


@pytest.mark.parametrize("rules", SHIPPED)
def test_a_call_from_a_typed_position_leads_where_the_engines_did(rules):
    calls, offers = 0, {}
    for seen in asked(rules, size(8, 80))[1]:
        if seen.offer:
            offers[seen.seat] = seen
        elif not seen.drawn:
            before = offers[seen.seat]
            assert after_call(retyped(before), before.suggestion) == seen
            calls += 1
    assert calls > 20


@pytest.mark.parametrize("rules", SHIPPED)
def test_a_replay_meets_the_very_positions_that_the_engine_did(rules):
    games, positions = asked(rules, size(4, 24))
    replayed = []
    for game in games:
        for at, (step, _) in enumerate(pairwise(steps(game))):
            mover = "ESWN".index((step.seat or "E")[0])
            for seat in ("ESWN"[(mover + n) % 4] for n in range(4)):
                if (seen := position_at(game, at, seat)).options != ["pass"]:
                    replayed.append(seen)
    assert len(replayed) == len(positions)
    for ours, theirs in zip(replayed, positions):
        assert (ours.public, ours.own) == (theirs.public, theirs.own)


def test_the_last_copy_makes_a_win_legal():
    rivers = {"E": "1z 2z 8s", "S": "3z 4z", "W": "8s 5z", "N": "8s 8s"}
    seen = position("234m567p234s67s88p", "mcr", rivers=rivers, offer="8s", offerer="E")
    assert "win" in seen.options and advise(seen).best == "win"
    rivers["N"] = "8s 6z"
    assert "win" not in position(seen.hand, "mcr", rivers=rivers, offer="8s", offerer="E").options


def test_the_dealers_first_discard_makes_a_win_legal():
    def options(**more):
        return position("111m456p789s13s99m", "hong_kong", offer="2s", offerer="E", **more).options

    assert "win" in options()
    assert "win" not in options(left=40) and "win" not in options(rivers={"E": "1z 2s"})


def test_after_four_kongs_a_discard_cannot_be_claimed():
    melds = {"E": "(1111z) (2222z)", "W": "(3333z) (4444z)"}
    hand, table = "1155m456p789s135s", {"offer": "5m", "offerer": "E"}
    seen = position(hand, melds=melds, **table)
    assert seen.options == ["pass"]
    with pytest.raises(ValueError, match="not a legal move"):
        play("riichi", "fast", 1, start=seen, first="pung")
    assert "pung" in position(hand, melds={"W": " ".join(melds.values())}, **table).options
