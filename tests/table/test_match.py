from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from sizes import size

import mjlab
from mjlab.game import events as e
from mjlab.rules.rulesets import SHIPPED

PLAYERS = ["fast", "balanced", "random", "fast"]
# Whether the dealer stays after winning, and after a draw.
STAYS = dict.fromkeys(["riichi", "classical", "taiwanese"], (True, True))
STAYS |= {"hong_kong": (True, False), "mcr": (False, False), "zung_jung": (False, False)}


def by_player(game, scores):
    return np.roll(scores, -game.turned)


@pytest.mark.parametrize("rules", SHIPPED)
def test_scores_and_deposits_carry_over_and_add_up(rules):
    for seed in range(size(2, 10)):
        match = mjlab.match(rules, PLAYERS, seed=seed)
        first, last = match.games[0], match.games[-1]
        start, rounds = (first.rules.settings[f"match.{key}"] for key in ("start", "rounds"))
        running = start + match.frame.cumsum().to_numpy()
        for scores, game in zip(running, match.games[1:]):
            assert by_player(game, game.setting.scores).tolist() == scores.tolist()
            assert game.setting.deposits == 4 * start - scores.sum()
            assert not start or scores.min() >= 0
        unclaimed = np.array(match.scores) - running[-1]
        assert (
            sum(match.scores) == 4 * start and not np.delete(unclaimed, running[-1].argmax()).any()
        )
        bust = start and running[-1].min() < 0
        assert bust or (last.setting.round, last.turned) == (rounds - 1, 1)
        assert len({game.log[:52].tobytes() for game in match.games}) == len(match.games)


@pytest.mark.parametrize("rules", STAYS)
def test_the_deal_and_the_counters(rules):
    cases, (on_win, on_draw) = Counter(), STAYS[rules]
    for seed in range(40 if rules == "riichi" else 3):
        players = "fast" if seed % 2 else ["fast", "random", "random", "random"]
        for game, following in pairwise(mjlab.match(rules, players, seed=seed).games):
            stays = on_win and "East" in game.winners if game.winners else on_draw
            if rules == "riichi" and game.ending in ("exhausted wall", "river of terminals"):
                stays = 0 in game.events(e.READY)[:, 1]
            counted = stays or (rules == "riichi" and not game.winners)
            assert following.turned == (game.turned - (not stays)) % 4
            assert following.setting.counters == (game.setting.counters + 1 if counted else 0)
            assert following.setting.round == game.setting.round + (game.turned == 1 and not stays)
            cases[bool(game.winners), stays] += 1
    assert len(cases) == (4 if rules == "riichi" else 2 + on_win)


def test_a_seed_repeats_a_match():
    once, again, other = (mjlab.match("riichi", "fast", seed=seed).scores for seed in (1, 1, 2))
    assert once == again != other


def test_each_player_has_a_label_of_its_own():
    table = [mjlab.player("fast", name=name) for name in ("a", "a", "a 1", "b")]
    labels = ["a 2", "a 3", "a 1", "b"]
    assert list(mjlab.match("riichi", table).frame) == labels
    assert list(mjlab.play("riichi", table, 4).frame.index) == labels
