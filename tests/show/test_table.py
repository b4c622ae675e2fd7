import html

import pytest

from mjlab import play
from mjlab.game.replay import position_at, steps
from mjlab.rules.rulesets import SHIPPED
from mjlab.show.seats import plot_position
from mjlab.show.table import explore_game, plot_table


@pytest.mark.parametrize("rules", SHIPPED)
def test_each_kind_of_move_is_drawn_within_the_picture(rules):
    games = play(rules, ["fast"] * 4, 20, record=True).games
    moves = {step.move: (game, n) for game in games for n, step in enumerate(steps(game))}
    for game, number in moves.values():
        picture = plot_table(game, number)
        assert picture.alt.startswith(steps(game)[number].words)
        assert picture.axes[0].dataLim.x1 <= picture.axes[0].get_xlim()[1] + 1e-9


def test_the_explorer_steps_on_and_a_seat_sees_only_its_own_hand():
    (game,) = play("riichi", ["fast"] * 4, 1, record=True).games
    explorer = explore_game(game)
    explorer.children[0].children[-1].click()
    assert "East draws" in explorer.out.value and explorer.out.value.count(" holds ") == 4
    explorer.controls["view"].value = "South"
    assert "East draws a tile." in explorer.out.value and explorer.out.value.count(" holds ") == 1
    assert f"{max(game.gains.values()):+,}" in plot_table(game).alt
    assert plot_position(position_at(game, 1)).alt.startswith("East has drawn")


def test_one_seat_gets_the_same_story_without_the_hidden_draws():
    game = play("zung_jung", "fast", 1, seed=1, record=True).games[0]
    explorer = explore_game(game)
    explorer.controls["view"].value = "South"
    every = steps(game)[:-1]
    firsts = {step.move: number for number, step in enumerate(every) if step.seat != "South"}
    assert {"draw", "discard", "chow"} <= set(firsts)
    for move, number in firsts.items():
        explorer.controls["step"].value = number
        words = f"{every[number].seat} draws a tile." if move == "draw" else every[number].words
        assert html.escape(words) in explorer.out.value
