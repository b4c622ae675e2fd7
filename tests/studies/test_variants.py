import numpy as np
import pytest

from mjlab import play, ruleset
from mjlab.players.registry import player
from mjlab.runs.chunks import run
from mjlab.runs.intervals import Estimate
from mjlab.studies import variants as v
from mjlab.studies.challenges import challenge_job
from mjlab.studies.stored import Runs


@pytest.fixture(scope="module")
def stored():
    return v.VARIANTS.load()


def test_the_biggest_hand_is_weighed_as_a_plain_loop_would():
    gains = np.random.default_rng(0).integers(-4, 5, (203, 4))
    gains -= np.roll(gains, 1, 1)
    gains[:5] = 0  # a match of draws
    shares, decided = v.biggest_hands(gains, 5)
    assert len(shares) == 40
    assert 0 < decided.sum() < 40
    for number in range(40):
        hands = gains[5 * number : 5 * number + 5].tolist()
        winner, whole = np.argmax(np.sum(hands, 0)), sum(map(max, hands))
        hands.remove(biggest := max(hands, key=max))
        assert shares[number] == max(biggest) / (whole or 1)
        assert decided[number] == (winner != np.argmax(np.sum(hands, 0)))


def test_hong_kongs_own_scale_repays_what_the_table_paid(stored):
    scale = ruleset("hong_kong").settings["scale"].__getitem__
    games = play("hong_kong", "balanced", 60, seed=1220, record=True, workers=1).games
    paid = [np.roll(list(game.gains.values()), -game.turned) for game in games]
    assert (stored.repaid(scale)[:60] == paid).all()
    again = stored.rescaled({"own": scale}).loc["own", ["share", "decides"]]
    assert again.tolist() == pytest.approx(stored.big_hands().loc["hong_kong"].tolist(), abs=1e-3)


def test_the_counts_agree_with_the_tables_own():
    played = play("riichi", "balanced", 64, seed=3, record=True, workers=1)
    row = v.Variants({"riichi": v._count_hands(False, played)}, {}, {}).hands.loc["riichi"]
    assert list(row.discards) == pytest.approx(list(played.estimate("turns").interval.values()))
    assert row.draws["mean"] == played.draw_rate
    frame = played.frame
    assert row.mean_win["mean"] == pytest.approx(np.average(frame.mean_win, weights=frame.win_rate))
    gains = np.array([list(game.gains.values()) for game in played.games])
    assert row.spread["mean"] == pytest.approx(gains.std() / row.mean_win["mean"], rel=1e-3)


def test_a_challenge_is_play_on_the_same_walls():
    rivals = {"hasty": player(haste=3), "bold": player(caution=0), "twin": player(name="twin")}
    made = run(challenge_job("classical", player(), list(rivals.values()), 60, 4))
    found = v.Challenge("usual", tuple(rivals), 60, np.array(made.counts), 100)
    walls = {}
    for name in "hasty", "bold":
        played = play("classical", [rivals[name], *["balanced"] * 3], 60, seed=4, record=True)
        gains = [list(game.gains.values())[game.turned] for game in played.games]
        walls[name] = np.reshape(gains, (-1, 4)).mean(1)
        row = played.frame.iloc[0]
        assert found.lead(name, "usual") == pytest.approx(played.estimate("gain", 0).interval)
        assert found.rates.loc[name].tolist() == pytest.approx(row[found.rates.columns].tolist())
    gaps = walls["hasty"] - walls["bold"]
    paired = Estimate(gaps.mean(), gaps.std(ddof=1) / 15**0.5).interval
    assert found.lead("hasty", "bold") == pytest.approx(paired)
    assert found.lead("twin", "usual") == {"mean": 0, "low": 0, "high": 0}


def test_tuning_finds_a_planted_best_after_a_misleading_round(monkeypatch):
    def planted(runs, label, job):
        (_, incumbent, rivals), size, seed = job.args, job.size, job.seed
        peak = 4 if seed == 0 else 0.5
        edges = [abs(incumbent.caution - peak) - abs(one.caution - peak) for one in rivals]
        gains = np.random.default_rng(seed).normal(edges, 1, (size // 4, len(rivals))).T
        return np.column_stack([gains.sum(1), np.ones((len(rivals), 3)), gains @ gains.T])

    monkeypatch.setattr(Runs, "job", planted)
    rounds = v.tune(Runs("", {}), "riichi", 1, 0)
    assert [(one.incumbent, one.held) for one in rounds] == [(1, False), (4, False), (0.5, True)]
    assert rounds[-1].as_good == [0.5]


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda s: s.big_hands(5), "length must be one of"),
        (lambda s: s.repaid([1, 2]), "must be a function"),
        (lambda s: s.repaid(lambda fan: 5 - fan), "for 5 fan"),
        (lambda s: s.repaid(lambda fan: float("nan")), "gave nan"),
        (lambda s: s.rescaled({"a": float}, 1), "length must be"),
        (lambda s: s.rescaled({"a": float}, 6400), "length must be"),
        (lambda s: s.rescaled(float), "scales must"),
        (lambda s: s.habits["riichi"].lead("usual", "quick"), "'quick' is not one of"),
    ],
)
def test_bad_input_is_named(stored, call, words):
    with pytest.raises(ValueError, match=words):
        call(stored)
