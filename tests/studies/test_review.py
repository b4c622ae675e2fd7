from dataclasses import replace

import pytest
from sizes import size

from mjlab import advise, play, player
from mjlab.game import events as e
from mjlab.game.replay import position_at
from mjlab.studies.review import decisions, example, review, slight_cost


@pytest.fixture(scope="module")
def games():
    return example().games


def test_a_player_who_follows_the_advice_gives_up_nothing():
    @player
    def obedient(position):
        return advise(position, quick=True).best

    run = play("riichi", [obedient, "random", "fast", "fast"], size(1, 8), seed=1, record=True)
    frame = review(run, " OBEDIENT ").frame
    assert len(frame) > 3 and frame.cost.max() < 1e-6


def test_a_large_cost_is_the_gap_in_the_full_searchs_table(games):
    mine, differences = review(games, hand=4), []
    for number in mine.frame.index[mine.frame.cost > slight_cost(games[4].rules)]:
        one = mine.decision(number)
        seen = position_at(games[4], one.step, mine.frame.seat[number])
        quick, full = (advise(seen, quick=quick).frame.ev for quick in (True, False))
        assert one.cost == pytest.approx(full.max() - full[one.played])
        differences.append(abs(quick.max() - quick[one.played] - one.cost))
    assert max(differences) > 1
    assert mine.costliest(1).index[0] == mine.frame.cost.idxmax()
    assert f"in 1 of {len(games)} hands" in mine.summary()


def test_the_discards_reviewed_are_those_made_before_riichi(games):
    for game in games[: size(1, 6)]:
        made = game.events(e.DISCARDED)
        marks = made[made[:, 1] == 1, 3].tolist()
        free = next((n for n, mark in enumerate(marks, 1) if mark & 2), len(marks))
        turns = [one.turn for one in decisions(game, "s") if not one.advice.position.offer]
        assert turns == list(range(1, free + 1))


def test_players_of_one_name_are_told_apart(games):
    game = replace(games[1], names=("NoName", "NoName", "c", "d"))
    assert set(review(game, "noname (2)").frame.seat) == {
        ["East", "South", "West", "North"][(1 + game.turned) % 4]
    }
    with pytest.raises(ValueError, match=r"choose from NoName, NoName \(2\), c, d"):
        review(game, "nobody")
    with pytest.raises(ValueError, match="did not play hand 1"):
        review([game, games[0]], "NoName", hand=1)


def test_a_fraction_of_a_point_is_a_cost_where_a_win_is_a_few_points():
    mine = review(play("taiwanese", "random", 1, seed=1, record=True))
    slight = mine.frame.index[mine.frame.cost.between(0.01, 0.4)]
    shown = mine.costliest(1000).cost
    assert len(slight) and list(shown[slight]) == list(mine.frame.cost[slight].round(2))
    assert f"{1 - len(shown) / len(mine.frame):.0%} were as good" in mine.summary()
