"""Whatever is typed is refused with a ValueError, or works to the end and can be saved.

`make verify` runs these again with bounds checking on, so that a stray index is an error.
"""

import contextlib
import random

import numpy as np
import pytest
from sizes import size
from typed import any_position, any_rules

from mjlab import advise, danger, match, play, player, position, ruleset
from mjlab.game.calls import after_call
from mjlab.game.replay import position_at, steps
from mjlab.rules.rulesets import SHIPPED

PLAYERS = ("random", "fast", "balanced", "learned", player("search", worlds=2))


def sees_only_real_tiles(seen):
    assert min(seen.unseen.values()) >= 0 and seen.left >= 0 and len(seen.indicators) <= 5
    assert seen.hand.size // 3 == seen.rules.settings["sets"]


def assert_nobody_makes_points(played, deposits=0):
    gains = played.frame.mean_gain
    assert np.isfinite(played.frame.gain_error).all()
    assert gains.sum() == pytest.approx(deposits, abs=1e-9 * gains.abs().max() + 1e-9)


def use(seen, chance):
    assert position(str(seen)) == seen
    assert danger(seen).frame.deal_in.between(0, 1 + 1e-9).all()
    with contextlib.suppress(ValueError):
        assert advise(seen, draws=chance.choice([None, 0, 2]), quick=True).best in seen.options
    for move in seen.options:
        if move.startswith(("chow", "pung")):
            assert position(str(after := after_call(seen, move))) == after
    table = [player(sees_only_real_tiles, base=chance.choice(PLAYERS[:3]))]
    table += chance.choices(PLAYERS, k=3)
    for first in None, chance.choice(seen.options):
        try:
            played = play(seen.rules, table, 4, start=seen, first=first, workers=1)
        except ValueError as error:
            assert (first and "would not allow" in str(error)) or "hand is over" in str(error)
        else:
            assert_nobody_makes_points(played, seen.facts["deposits"])


@pytest.mark.parametrize("name", SHIPPED)
def test_typed_positions_play_on(name):
    for seed in range(size(8, 150)):
        use(any_position(f"{name} {seed}", ruleset(name)), random.Random(seed))


@pytest.mark.parametrize("seed", range(size(8, 150)))
def test_typed_rule_sets_play(seed):
    rules, chance = any_rules(seed), random.Random(seed)
    played = play(rules, chance.choices(PLAYERS, k=4), 8, record=True, workers=1)
    assert_nobody_makes_points(played)
    for game in played.games[:4]:
        assert sum(game.gains.values()) <= 0
        seen = position_at(game, chance.randrange(len(steps(game))), chance.choice("ESWN"))
        use(seen, chance)
    assert sum(match(rules, "fast").scores) == 4 * rules.settings["match.start"]
    for number in range(3):
        use(any_position(f"{seed} {number}", rules), chance)
