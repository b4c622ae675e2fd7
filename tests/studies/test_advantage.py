import numpy as np
import pytest
from sizes import size

from mjlab import play, player, ruleset
from mjlab.game.state import INDICATORS
from mjlab.game.walls import reshuffle
from mjlab.runs.streams import streams
from mjlab.studies.rollouts import Rollouts
from mjlab.table.seating import seat_players
from mjlab.table.session import Session


def test_a_reshuffle_moves_only_the_hidden_tiles():
    checked = set()

    def look(seen):
        table = session.engine.table
        before, shown = table.copy(), len(seen.indicators)
        session.engine.scratch["stream"] = streams(len(checked), 0, 1)[:, 0]
        reshuffle(session.engine)
        first = table["wall_size"] - 2 * INDICATORS
        fixed = [*range(table["next_tile"]), *range(first, first + shown)]
        assert (table["wall"][fixed] == before["wall"][fixed]).all()
        assert sorted(table["wall"]) == sorted(before["wall"])
        assert (table["wall"] != before["wall"]).any()
        checked.add(shown)

    session = Session(seat_players("riichi", look), 0)
    list(session.games(0, 20))
    assert {1, 2} <= checked


def test_advantages_add_up_to_the_lead_in_plain_play():
    """For a player who never wins on a discard, and so is well behind."""
    hands, rules = size(400, 4000), ruleset("zung_jung")
    leads, rollouts = np.zeros(hands), Rollouts(rules, 0, 0)

    def choosy(seen):
        return "pass" if {"win", "pass"} <= set(seen.options) else None

    def noted(seen):
        if move := choosy(seen):
            rollouts.fork_at(session.engine.table)
            lead = rollouts.outcome(seen.code_of(move)).gain - rollouts.outcome().gain
            leads[session.loop["hand"]] += lead
        return choosy(seen)

    others = ["balanced"] * 3
    session = Session(seat_players(rules, [player(noted, base="balanced"), *others]), 0)
    list(session.games(0, hands))
    plain = play(rules, [player(choosy, base="balanced"), *others], 4 * hands, seed=1, workers=1)
    plain, by_wall = plain.estimate("gain", 0), leads.reshape(-1, 4).mean(axis=1)
    error = np.hypot(plain.error, by_wall.std(ddof=1) / np.sqrt(len(by_wall)))
    assert by_wall.mean() == pytest.approx(plain.mean, abs=3 * error)
    assert by_wall.mean() < -3 * error
