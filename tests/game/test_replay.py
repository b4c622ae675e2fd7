import pytest
from sizes import size

from mjlab import play
from mjlab.game.replay import position_at, steps
from mjlab.rules.rulesets import SHIPPED


def facts(seen):
    return seen.seat, str(seen.hand), seen.options, seen.rivers, seen.indicators, seen.left


@pytest.mark.parametrize("rules", SHIPPED)
def test_rebuilt_positions_are_those_that_the_players_were_asked_about(rules):
    asked = []

    def watcher(seen):
        asked.append(facts(seen))
        return next((move for move in seen.options if move.startswith("kong")), None)

    rebuilt = []
    for game in play(rules, [watcher] * 4, size(1, 6), seed=3, record=True, workers=1).games:
        for number, step in enumerate(steps(game)[1:-1], 1):
            first = "ESWN".index(step.seat[0])
            for turn in range(4 if step.move in ("discard", "riichi", "added kong") else 1):
                seen = position_at(game, number, "ESWN"[(first + turn) % 4])
                if seen.options != ["pass"]:
                    rebuilt.append(facts(seen))
    assert rebuilt == asked


def test_a_step_past_the_end_is_refused():
    (game,) = play("riichi", ["fast"] * 4, 1, record=True).games
    with pytest.raises(ValueError, match="step"):
        position_at(game, len(steps(game)))
    with pytest.raises(ValueError, match="record=True"):
        steps([game])
