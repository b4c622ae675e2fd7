from itertools import product

import numpy as np
import pytest
from sizes import size

from mjlab.decisions.cfr import solve
from mjlab.decisions.miniature import Miniature
from mjlab.show import equilibria as show


def test_hands_played_by_clicking_average_what_was_worked_out():
    """Always the lowest tile: the mean score is the exact gain, and so is what is given away."""
    solved = solve(Miniature(4, 3, 3))
    game, duel, hands = solved.game, show.Duel(solved, seed=1), size(400, 2000)
    lowest = [game.best_of(turn * 0 - np.arange(game.ranks)[:, None]) for turn in game.claims]
    exact = game.gain(lowest, solved.strategy)
    while len(duel.gains) < hands:
        assert ("hidden" in duel.board.value) != duel.over
        duel.buttons[0].click()
    assert np.mean(duel.gains) == pytest.approx(exact, abs=3 * np.std(duel.gains) / hands**0.5)
    assert duel.given_away / hands == pytest.approx(-exact, rel=0.3)
    assert [button.description for button in duel.buttons] == ["Next hand", "", ""]


def test_a_duel_needs_a_solution():
    with pytest.raises(ValueError, match="give a solution"):
        show.Duel(Miniature())


def test_the_standoff_explorer_answers_each_choice():
    explorer = show.explore_standoff()
    aim, riichi, push = explorer.controls.values()
    for choice in product(aim.options[:2], riichi.options, push.options):
        aim.value, riichi.value, push.value = choice
        assert not explorer.status.value
        assert "NaN" not in explorer.out.value
    aim.value, riichi.value, push.value = "points", "equilibrium", "equilibrium"
    assert explorer.out.value.count("would gain 0.") == 2


def test_a_win_that_furiten_bars_is_explained():
    duel = show.Duel(solve(Miniature(4, 3, 4)), seed=1)
    duel.starter, duel.river, duel.hands = 1, [2, 0, 0], [[1, 2, 2], [0, 1]]
    duel._let_go(2)  # it holds 12 and has discarded a 3
    assert "A draw. Furiten barred its win on the 3." in duel.board.value
