"""Recorded hands as data: the tidy frame, and links to Tenhou's viewer."""

import numpy as np
import pytest
from sizes import size

from mjlab import match, play, player, read_games, ruleset, shanten
from mjlab.game.replay import position_at, scores_of, steps
from mjlab.rules.rulesets import SHIPPED

TABLE = ["balanced", "fast", "fast", "random"]
COLUMNS = "hand wall seat player shanten turns calls riichi won dealt_in gain total patterns batch"


@pytest.fixture(scope="module", params=SHIPPED)
def played(request):
    return play(request.param, TABLE, size(60, 600), seed=2, record=True)


def test_each_row_agrees_with_its_hand_told_in_words(played):
    frame, games = played.by_hand, played.games
    assert list(frame) == COLUMNS.split() and len(frame) == 4 * played.hands
    for row in frame.itertuples():
        game = games[row.hand]
        told = steps(game)
        own = [step for step in told if step.seat == row.seat]
        scores = dict(zip(game.winners, scores_of(game)))
        assert row.wall == row.hand // 4 and row.player.startswith(game.players[row.seat])
        assert row.shanten == shanten(position_at(game, 0, row.seat).hand, game.rules)
        assert row.turns == sum(step.move in ("discard", "riichi") for step in own)
        assert row.calls == sum(" claims " in step.words for step in own)
        assert row.riichi == any(step.move == "riichi" for step in own)
        assert (row.won, row.dealt_in) == (row.seat in scores, f"{row.seat}'s" in told[-1].words)
        assert row.total == (scores[row.seat].total if row.won else 0)
        assert row.patterns.split() == (list(scores[row.seat].patterns) if row.won else [])


def test_its_means_are_those_of_the_frame(played):
    frame = played.by_hand.assign(called=lambda rows: rows.calls > 0)
    means = frame.groupby("player")[["won", "dealt_in", "called", "riichi", "gain"]].mean()
    rates = played.frame[["win_rate", "deal_in_rate", "call_rate", "riichi_rate", "mean_gain"]]
    assert np.allclose(means.loc[rates.index], rates)
    assert not frame.groupby("hand").gain.sum().any()


def test_like_players_get_a_wall_for_each_hand():
    frame = play("mcr", "fast", 3, record=True).by_hand
    assert frame.wall.equals(frame.hand) and frame.player.nunique() == 4


def test_it_needs_the_records():
    with pytest.raises(ValueError, match="record=True"):
        _ = play("riichi", "fast", 1).by_hand


def test_a_link_holds_the_whole_hand():
    names = ["雀 & #1", "a/b?c=d", '"quoted"', "100%"]
    played = play("riichi", [player(name=name) for name in names], size(40, 400), record=True)
    for number, game in enumerate(played.games):
        link = played.tenhou_link(number)
        (back,) = read_games(link).games
        assert link.startswith("https://tenhou.net/6/#json=") and link.isascii()
        assert (back.players, back.gains) == (game.players, game.gains)
        assert [step[:3] for step in steps(back)] == [step[:3] for step in steps(game)]


def test_a_link_keeps_a_matchs_standing_and_the_rules_red_fives():
    played = match(ruleset("riichi").derive(wall={"red_fives": False}), "fast")
    (back,) = read_games(played.tenhou_link(5)).games
    assert back.setting == played.games[5].setting and not back.rules.settings["wall.red_fives"]


def test_a_link_needs_a_riichi_hand_that_was_played():
    with pytest.raises(ValueError, match="only riichi"):
        play("mcr", "fast", 1, record=True).tenhou_link(0)
    with pytest.raises(ValueError, match="from 0 to 1"):
        play("riichi", "fast", 2, record=True).tenhou_link(2)
