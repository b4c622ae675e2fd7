import numpy as np
import pytest

from mjlab import play, player, ruleset
from mjlab.studies import branching as b
from mjlab.studies.standoff import LEADS, STANDOFF, Standoff, count_chunk, payoffs


@pytest.fixture(scope="module")
def rows():
    return b.standoffs(ruleset("riichi"), 3, 0, 200)


def test_points_are_conserved_and_a_folder_seldom_wins(rows):
    gains = rows[:, b.GAINS :].reshape(-1, 3, 4)
    assert not gains.sum(2).any()
    responder = payoffs(rows)[:, 0, 1]
    assert (responder[:, b.FOLDED] > 3500).sum() < (responder[:, b.PUSHED] > 3500).sum() / 3


def test_a_deal_does_not_depend_on_those_before_it(rows):
    later = b.standoffs(ruleset("riichi"), 3, 150, 50)
    assert len(later) > 10
    assert (later == rows[-len(later) :]).all()


def test_the_silent_branch_is_the_tables_own_hand_with_riichi_withheld():
    """The same walls through `play`, with a plain function that holds the first declarer back."""
    declarers = {}

    def silent(position):
        wall = tuple(position.indicators[:1] + position.rivers["East"][:3])
        tile = position.suggestion.removeprefix("riichi ")
        if f"riichi {tile}" in position.options:
            declarers.setdefault(wall, (position.seat, len(position.rivers[position.seat]) + 1))
            if declarers[wall][0] == position.seat:
                return tile

    games = play("riichi", player(silent, base="balanced"), 30, seed=3, record=True).games
    compared = 0
    for deal, game in enumerate(games):
        for row in b.standoffs(ruleset("riichi"), 3, deal, 1):
            gains = np.array(list(dict(game.gains).values()))
            assert np.ptp(row[b.GAINS : b.GAINS + 4] - gains) == 0
            compared += 1
    assert compared > 5


def test_places_are_counted_as_a_person_would(rows):
    for row, found in zip(rows, payoffs(rows)):
        for aim, lead in enumerate(LEADS, 1):
            for way in range(3):
                scores = row[b.GAINS + 4 * way :][:4].tolist()
                scores[row[b.DECLARER]] += lead / 2
                scores[row[b.RESPONDER]] -= lead / 2
                order = sorted(range(4), key=lambda s: (-scores[s], s))
                assert found[aim, :, way].tolist() == [-1 - order.index(s) for s in row[:2]]


def test_the_game_averages_the_branches(rows):
    game = Standoff(200, count_chunk(3, 0, 200)).game()
    means = payoffs(rows)[:, 0].mean(0)
    for rules, way in ((0, 1), b.SILENT), ((1, 1), b.PUSHED), ((1, 0), b.FOLDED):
        assert game.values(*rules) == pytest.approx(means[:, way])


def test_every_stored_game_has_an_equilibrium():
    stored = STANDOFF.load()
    for lead in None, *LEADS:
        for game in stored.game(lead), *stored.resampled(lead, times=5):
            assert game.regrets(*game.equilibrium()).max() < 1e-5
    with pytest.raises(ValueError, match="lead must be"):
        stored.game(5)
