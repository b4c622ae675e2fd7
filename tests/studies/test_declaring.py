import numpy as np
import pytest

from mjlab import estimate, play, player, ruleset
from mjlab.game.replay import steps
from mjlab.players import balanced
from mjlab.studies.declaring import declarations
from mjlab.studies.rollouts import Rollouts, among_balanced

HANDS = 480  # more than one chunk, and more walls than batches


@pytest.fixture(scope="module")
def found():
    return declarations("riichi", HANDS, seed=3, workers=1)


def test_they_are_the_first_riichis_of_plain_play_and_gain_as_those_do(found):
    table = [player(lambda _: None, base="balanced"), *["balanced"] * 3]
    played = play("riichi", table, HANDS, seed=3, record=True, workers=1)
    first = [
        next((step.seat for step in steps(game) if step.move == "riichi"), None)
        for game in played.games
    ]
    rows = played.by_hand
    ours = rows[(rows.player == played.frame.index[0]) & (rows.seat == np.repeat(first, 4))]
    assert found.declarations.tolist() == np.bincount(ours.batch, minlength=100).tolist()
    seen = estimate(found, "seen", per="declarations")
    assert seen.mean == pytest.approx(ours.gain.mean(), abs=3 * ours.gain.sem())
    assert seen.mean > 3 * ours.gain.sem()


def test_an_unseen_riichi_matters_only_to_those_who_defend():
    rules, differs = ruleset("riichi"), []
    careful, careless = Rollouts(rules, 0, 0), Rollouts(rules, 0, 0)
    careless.fork["player"] = balanced.prepare(rules, player("balanced", caution=0), 0)

    def watch(seen):
        if str(seen.suggestion).startswith("riichi") and not seen.riichi:
            for one in careful, careless:
                one.fork_at(session.engine.table)
            differs.append(
                [one.outcome() != one.outcome(unseen=True) for one in (careful, careless)]
            )

    session = among_balanced(rules, watch, 0)
    list(session.games(0, 60))
    assert np.any(differs, axis=0).tolist() == [True, False]


def test_the_workers_change_nothing():
    one, two = (declarations("riichi", 120, workers=n) for n in (1, 2))
    assert one.equals(two) and not one.seen.equals(one.unseen)


@pytest.mark.parametrize(
    ("rules", "hands", "cause"), [("mcr", 8, "no riichi"), ("riichi", 0, "hands")]
)
def test_bad_input(rules, hands, cause):
    with pytest.raises(ValueError, match=cause):
        declarations(rules, hands)
