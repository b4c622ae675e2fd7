import numpy as np
import pytest

from mjlab import play, player, ruleset
from mjlab.game.replay import position_at, steps
from mjlab.hands.tiles import kind
from mjlab.studies import branching as b
from mjlab.studies.standoff import LEADS, STANDOFF, Standoff, count_chunk, payoffs


@pytest.fixture(scope="module")
def rows():
    return b.standoffs(ruleset("riichi"), 3, 0, 200)


def test_points_are_conserved_and_a_folder_seldom_wins(rows):
    gains = rows[:, b.GAINS :].reshape(-1, 5, 4)
    assert not gains.sum(2).any()
    responder = payoffs(rows, np.zeros((len(rows), 4)))[:, 0, 1]
    assert (responder[:, b.FOLDED] > 3500).sum() < (responder[:, b.PUSHED] > 3500).sum() / 3


def test_a_deal_does_not_depend_on_those_before_it(rows):
    later = b.standoffs(ruleset("riichi"), 3, 150, 50)
    assert len(later) > 10
    assert (later == rows[-len(later) :]).all()


def test_the_silent_branch_is_the_tables_own_hand_with_riichi_withheld():
    """The same walls through `play`. A plain function holds the first declarer back until later."""
    declarers, overruled = {}, set()

    def wall_of(position):
        return tuple(position.indicators[:1] + position.rivers["East"][:3])

    def silent(position):
        wall = wall_of(position)
        tile = position.suggestion.removeprefix("riichi ")
        if f"riichi {tile}" in position.options:
            first = wall not in declarers
            unchanged = kind(tile) == kind(position.drawn)
            if declarers.setdefault(wall, position.seat) == position.seat and (first or unchanged):
                if not first and position.suggestion != tile:
                    overruled.add(wall)
                return tile

    games = play("riichi", player(silent, base="balanced"), 200, seed=3, record=True).games
    exact, others = [], []
    for deal, game in enumerate(games):
        wall = wall_of(position_at(game, len(steps(game)) - 1, "East"))
        for row in b.standoffs(ruleset("riichi"), 3, deal, 1):
            gains = np.array(list(dict(game.gains).values()))
            same = np.ptp(row[b.GAINS : b.GAINS + 4] - gains) == 0
            # Barred from riichi with one tile, the kernel's player may prefer riichi with another.
            (others if wall in overruled else exact).append(same)
    assert len(exact) > 20 and all(exact)
    assert np.mean(exact + others) > 0.8


def test_places_are_counted_as_a_person_would(rows):
    blurs = np.random.default_rng(0).uniform(-500, 500, (len(rows), 4))
    for row, blur, found in zip(rows, blurs, payoffs(rows, blurs)):
        for aim, lead in enumerate(LEADS, 1):
            for way in range(3):
                scores = (row[b.GAINS + 4 * way :][:4] + blur).tolist()
                scores[row[b.DECLARER]] += lead / 2
                scores[row[b.RESPONDER]] -= lead / 2
                assert len(set(scores)) == 4
                order = sorted(range(4), key=lambda s: -scores[s])
                assert found[aim, :, way].tolist() == [-1 - order.index(s) for s in row[:2]]


def test_the_game_averages_the_branches(rows):
    game = Standoff(200, count_chunk(3, 0, 200)).game()
    means = payoffs(rows, np.zeros((len(rows), 4)))[:, 0].mean(0)
    for rules, way in ((0, 1), b.SILENT), ((1, 1), b.PUSHED), ((1, 0), b.FOLDED):
        assert game.values(*rules) == pytest.approx(means[:, way])


def test_every_stored_game_has_an_equilibrium():
    stored = STANDOFF.load()
    for lead in None, *LEADS:
        for game in stored.game(lead), *stored.resampled(lead, times=5):
            assert game.regrets(*game.equilibrium()).max() < 1e-5
    with pytest.raises(ValueError, match="lead must be"):
        stored.game(5)


def test_the_seen_branch_is_the_tables_own_hand_when_balanced_declares_at_once():
    games, compared = play("riichi", "balanced", 80, seed=3, record=True).games, []
    for deal, game in enumerate(games):
        for row in b.standoffs(ruleset("riichi"), 3, deal, 1):
            gains = np.array(list(game.gains.values()))
            compared.append(np.ptp(row[b.GAINS + 4 * b.SEEN :][:4] - gains) == 0)
    assert len(compared) > 20 and np.mean(compared) > 0.7


def test_the_announcement_is_the_mean_of_its_two_branches(rows):
    own = rows[:, b.GAINS :].reshape(-1, 5, 4)[np.arange(len(rows)), :, rows[:, b.DECLARER]]
    assert (own[:, b.UNSEEN] != own[:, b.SEEN]).mean() > 0.2
    found = Standoff(200, count_chunk(3, 0, 200)).announcement.loc["all"]
    assert [found.seen, found.unseen] == pytest.approx(own[:, [b.SEEN, b.UNSEEN]].mean(0))
