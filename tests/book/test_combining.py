from math import log2

import numpy as np
import pandas as pd
import pytest
from chapters import assert_checks, assert_explores

from mjbook import combining
from mjbook.studies import adding
from mjlab import points, ruleset, score
from mjlab.decisions.aims.tuned import constants_for


def counts_as_scores(wins, a, b, both):
    return {"A": a, "B": b, "added": a + b, "multiplied": wins, "fair": both}


def explore_pair():
    return combining.explore_pair(counts_as_scores)


@pytest.mark.parametrize(
    ("a", "b", "words"),
    [
        ("all_triplets", "mixed_one_suit", "97,251,840 combinations show both"),
        ("all_triplets", "mixed_one_suit", "All Triplets 2,137,006,080.0"),
        ("all_triplets", "four_sequences", "No hand shows both"),
    ],
)
def test_the_explorer_answers_after_bad_input(a, b, words):
    explorer = explore_pair()
    explorer.controls["a"].value = explorer.controls["b"].value
    assert "two different" in explorer.status.value
    explorer.controls["a"].value, explorer.controls["b"].value = a, b
    assert words in explorer.out.value and not explorer.status.value


def test_explorer():
    assert_explores(explore_pair)


@pytest.mark.parametrize(
    ("tiles", "win", "cap", "added", "multiplied"),
    [
        ("[111m] [333m] 555m 77m 44z", "4z", 128, 16, 64),
        ("[111m] [333m] 555m 77m 44z", "4z", 32, 16, 32),
        ("[111m] [333p] 555m 77m 44z", "4z", 128, 8, 8),
        ("[111m] [333m] 555m 77m 99m", "9m", 128, 128, 128),
    ],
)
def test_the_two_games_differ_only_in_how_patterns_combine(tiles, win, cap, added, multiplied):
    games = [adding.game(way, cap) for way in adding.WAYS]
    assert [score(tiles, win, game).gain for game in games] == [4 * added, 4 * multiplied]
    assert constants_for(games[0]) == constants_for(games[1]) == constants_for(ruleset("hong_kong"))


def test_a_match_is_decided_if_its_winner_changes_without_the_biggest_hand():
    close = [[12, -4, -4, -4], [-4, 11, -4, -3], [-3, -3, 9, -3]]
    clear = [[-1, 3, -1, -1]] * 3
    found = adding.totals(np.array([close, clear]))
    assert (found.decided.tolist(), found.taken.tolist()) == ([1, 0], [1, 0])


def test_the_lucky_hand_is_paid_as_mcr_pays():
    lucky = adding.with_lucky_hand(np.ones((2, 2, 4), int), 88)
    assert lucky[:, 0].tolist() == [[288, -96, -96, -96], [112, -96, -8, -8]]
    assert (lucky[:, 1] == 1).all()


def test_checks():
    wrongs = [(4, "pair's score"), (1, "higher"), (10, "difficulty")]
    assert_checks(combining.check_independent, [2, 2.0], wrongs)
    assert_checks(
        combining.check_fair,
        [lambda a, b, share: share <= 10 ** -log2(1 + b / a)],
        [
            (lambda a, b, share: share <= 0.1, "fair(40, 5"),
            (lambda a, b, share: a + b <= b * points(1 / share), "gave"),
        ],
    )

    def decided_on(worth):
        return pd.Series({"mean": 0.3 if worth(13) < 2 * worth(4) else 0.6})

    wrongs = [
        (lambda fan: 2**fan, "decides 60%"),
        (lambda fan: fan, "only 4.3"),
        (lambda fan: min(2**fan, 64), "adds nothing"),
    ]
    assert_checks(
        combining.check_scale,
        [(lambda fan: fan + 100 * (fan > 3), decided_on)],
        [((worth, decided_on), words) for worth, words in wrongs],
    )
