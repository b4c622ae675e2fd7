import itertools

import numpy as np
import pandas as pd
import pytest
from chapters import assert_checks
from sizes import size

from mjbook import equilibria as show
from mjbook.duel import Table, plot_board
from mjlab.decisions.cfr import solve
from mjlab.decisions.miniature import Miniature


def test_hands_played_out_average_what_was_worked_out():
    """Always the lowest tile: the mean score is the exact gain, and so is what is given away."""
    solved = solve(Miniature(4, 3, 3))
    game, table, hands = solved.game, Table(solved, seed=1), size(400, 2000)
    lowest = [game.best_of(turn * 0 - np.arange(game.ranks)[:, None]) for turn in game.claims]
    exact = game.gain(lowest, solved.strategy)
    while len(table.gains) < hands:
        table.deal() if table.over else table.discard(table.choices[0])
    assert np.mean(table.gains) == pytest.approx(exact, abs=3 * np.std(table.gains) / hands**0.5)
    assert table.given_away / hands == pytest.approx(-exact, rel=0.3)


def test_a_duel_is_played_by_clicking_and_hides_the_other_hand_until_the_end():
    duel = show.Duel(solve(Miniature(4, 3, 3)), seed=1)
    while len(duel.table.gains) < 4:
        assert ("Its hand: hidden" in duel.out.value) != duel.table.over
        duel.buttons[0].click()
        assert not duel.status.value
    assert "Hands finished: 4." in duel.out.value
    assert [button.description for button in duel.buttons] == ["Next hand", "", ""]


def test_a_duel_needs_a_solution():
    with pytest.raises(ValueError, match="give a solution"):
        show.Duel(Miniature())


def test_a_win_that_furiten_bars_is_explained():
    table = Table(solve(Miniature(4, 3, 4)), seed=1)
    table.starter, table.river, table.hands = 1, [3, 1, 1], [[2, 3, 3], [1, 2]]
    table._let_go(3)  # it holds 12 and has discarded a 3
    assert table.news == "A draw. Furiten barred its win on the 3."
    assert "Its hand: [1, 2]. Its discards: [3, 1]." in plot_board(table).alt


def test_only_a_mixed_hand_is_marked_with_its_chances():
    strategy = {(1, 1, 2): pd.Series({1: 1.0, 2: 0.0}), (2, 2, 3): pd.Series({2: 0.6, 3: 0.4})}
    (ax,) = show.plot_strategy(strategy, "Two hands").axes
    assert len(ax.patches) == 1
    assert [text.get_text() for text in ax.texts] == ["60%", "40%"]


def test_the_checks():
    large, usual = (solve(Miniature(4, 3, 2, pung)).value for pung in (9, 3))
    wrongs = [(usual, "pays 3"), (-large, "other seat")]
    assert_checks(show.check_large_pung, [large, 1.1 * large], wrongs)

    pays = np.array([[0, -1, 2], [1, 0, -1], [-2, 1, 0]])
    wrongs = [(lambda mix: (pays @ mix).min(), "it gave")]
    assert_checks(show.check_best_reply, [lambda mix: (pays @ mix).max()], wrongs)
    assert_checks(show.check_triple_rock, [0.6], [(0.5, "double"), (0.2, "rock's")])


def test_after_a_mistake_the_solution_still_names_its_best_discard():
    solved = solve()
    for river in itertools.product("1357", repeat=2):
        advice = solved.advice("367", "".join(river))
        assert advice.chance @ advice.gain > advice.gain.max() - 0.0051
