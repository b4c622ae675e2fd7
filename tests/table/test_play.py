import json
from collections import Counter
from itertools import product

import numpy as np
import pandas as pd
import pytest
from numba.core import event
from sizes import size

from mjlab import audit, chaser, difficulty, play, player, ruleset
from mjlab.cli import main
from mjlab.game import events as e
from mjlab.game.state import DECLARED
from mjlab.hands.readings import CLAIMED, KONG, NONE, PUNG
from mjlab.rules.patterns import Pattern
from mjlab.rules.rulesets import SHIPPED

MIXED = ["fast", "random", "fast", "balanced"]
TWINS = Pattern("my_twin_chows", "hand.chows.like('1a 1b')")


def same(a, b):
    return a.batches.equals(b.batches) and a.patterns().equals(b.patterns())


def deal(game):
    return game.log[game.log[:, 0] == e.DEALT].tobytes()


def test_only_the_seed_changes_the_counts():
    one = play("riichi", MIXED, 320, seed=1, workers=1)
    assert same(one, play("riichi", MIXED, 320, seed=1, workers=3))
    assert same(one, play("riichi", MIXED, 320, seed=1, record=True))
    assert not same(one, play("riichi", MIXED, 320, seed=2))


def test_a_cluster_plays_a_users_player_and_pattern(tmp_path):
    distributed = pytest.importorskip("distributed")

    def closed(position):  # local, so that it must travel by value, as from a notebook
        return "pass" if "pass" in position.options and "win" not in position.options else None

    rules = ruleset("zung_jung").derive(patterns={TWINS: 20})
    players = [closed, "fast", "balanced", "fast"]
    here = play(rules, players, 208, record=True)
    assert here.frame.call_rate["closed"] == 0 < here.patterns().scored[TWINS.name]
    with (
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        ) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        there = play(rules, players, 208, record=True, executor=client)
        where = ["--scheduler", client.scheduler.address, "-o", str(tmp_path / "there.csv")]
        assert main(["play", "riichi", "fast", "--hands", "50", *where]) == 0
        done = client.run(lambda dask_worker: dask_worker.state.executed_count)
    assert sum(done.values()) == 3 + 1
    assert same(here, there)
    assert all(np.array_equal(a.log, b.log) for a, b in zip(here.games, there.games, strict=True))
    saved = play("riichi", "fast", 50).save(tmp_path / "here.csv")
    assert saved.read_text() == (tmp_path / "there.csv").read_text()


def test_unlike_players_meet_each_wall_in_every_seat():
    played = play("riichi", MIXED, 205, record=True)
    assert (played.hands, played.walls, len(played.games)) == (208, 52, 208)
    assert len(set(map(deal, played.games))) == 52
    for first in range(0, 208, 4):
        games = played.games[first : first + 4]
        assert len(set(map(deal, games))) == 1
        for seat in games[0].players:
            assert sorted(game.players[seat] for game in games) == sorted(MIXED)


def test_identical_players_get_a_fresh_wall_each_hand():
    played = play("riichi", "fast", 1003, record=True)
    assert played.hands == played.walls == len(set(map(deal, played.games))) == 1003


def recount(game):
    """A hand's facts for each player as given, read from its log."""
    log, facts = game.log.tolist(), [Counter() for _ in range(4)]
    gains = list(game.gains.values())
    each, odd = divmod(-sum(gains), 4)
    for seat in range(4):
        mine = [(what, item, detail) for what, who, item, detail in log if who == seat]
        facts[(seat - game.turned) % 4].update(
            gain=gains[seat] + each + (seat < odd),
            wins=sum(what == e.WON for what, _, _ in mine),
            self_draws=sum(what == e.WON and payer == NONE for what, _, payer in mine),
            won=sum(item for what, item, _ in mine if what == e.COLLECTED),
            deal_ins=int(any(what == e.WON and payer == seat for what, _, _, payer in log)),
            calls=int(any(what == e.MELDED and item & CLAIMED for what, item, _ in mine)),
            riichi=sum(what == e.DISCARDED and marks & DECLARED > 0 for what, _, marks in mine),
        )
    return facts


@pytest.fixture(
    scope="module", params=[*((name, MIXED) for name in SHIPPED), ("riichi", "fast")], ids=str
)
def played(request):
    return play(*request.param, size(120, 1000), seed=3, record=True)


def test_the_frame_agrees_with_the_logs(played):
    facts, frame = [recount(game) for game in played.games], played.frame

    def by_hand(name):
        return np.array([[one[name] for one in hand] for hand in facts])

    rates = {"win_rate": "wins", "deal_in_rate": "deal_ins", "call_rate": "calls"}
    for column, name in (rates | {"riichi_rate": "riichi", "mean_gain": "gain"}).items():
        assert np.allclose(frame[column], by_hand(name).mean(axis=0)), column
    wins = by_hand("wins").sum(axis=0)
    for column, name in {"mean_win": "won", "self_draw_share": "self_draws"}.items():
        assert np.allclose(frame[column].fillna(0) * wins, by_hand(name).sum(axis=0)), column
    errors = {"gain_error": "gain", "win_error": "wins", "deal_in_error": "deal_ins"}
    for column, name in errors.items():
        walls = by_hand(name).reshape(played.walls, -1, 4).mean(axis=1)
        assert np.allclose(frame[column], walls.std(axis=0, ddof=1) / played.walls**0.5), column
    assert frame.mean_gain.sum() == pytest.approx(0, abs=1e-6)
    assert played.wins == wins.sum() > 0


def test_the_other_counts_agree_with_the_logs(played):
    games, order = played.games, played.rules.order
    assert played.draw_rate == np.mean([not game.winners for game in games])
    assert played.endings.to_dict() == Counter(game.ending for game in games)
    lengths = [(game.log[:, 0] == e.DISCARDED).sum() for game in games]
    assert played.lengths.to_dict() == Counter(lengths)
    assert played.length[0] == pytest.approx(np.mean(lengths))
    wins, shown, totals, made = [], Counter(), Counter(), Counter()
    for what, _, item, _ in np.concatenate([game.log for game in games]).tolist():
        if what == e.WON:
            wins.append(set())
        elif what == e.SCORED:
            wins[-1].add(order[item])
        elif what == e.SHOWED:
            shown[order[item]] += 1
        elif what == e.TOTAL:
            totals[min(item, 511)] += 1
        elif what == e.ADDED:
            made["promoted_kong"] += 1
        elif what == e.MELDED and item & PUNG:
            how = "melded" if item & CLAIMED else "concealed"
            made[f"{how}_{'kong' if item & KONG == KONG else 'pung'}"] += 1
    patterns, pairs = played.patterns(), played.pairs.stack()
    assert Counter(patterns.scored.to_dict()) == Counter(name for win in wins for name in win)
    assert Counter(patterns.shown.to_dict()) == shown
    assert pairs[pairs > 0].to_dict() == Counter(p for win in wins for p in product(win, win))
    assert sum(played.patterns(one).shown for one in range(4)).equals(patterns.shown)
    assert ((patterns.low <= patterns.rate) & (patterns.rate < patterns.high)).all()
    assert played.totals.to_dict() == totals
    chances = played.chances.drop("concealed_pung") * 4 * played.hands
    assert Counter(chances.made.round().to_dict()) == made
    assert (chances.made <= chances.offered).all()


def test_new_values_and_patterns_compile_nothing():
    play("mcr", ["balanced", chaser("all_triplets"), "fast", "random"], 4)
    odd = Pattern("my_odd_pair", "hand.pair.only('1 3')")
    rules = ruleset("hong_kong").derive(minimum=2, patterns={"all_triplets": 5, odd: 2})
    with event.install_recorder("numba:compile") as compiled:
        played = play(rules, "balanced", 60)
    assert played.patterns().scored[odd.name] > 0
    assert not compiled.buffer


@pytest.mark.parametrize("watch", [TWINS, [TWINS]])
def test_watching_a_pattern_changes_no_result(watch):
    watched = play("zung_jung", "fast", 200, watch=watch)
    assert watched.frame.equals(play("zung_jung", "fast", 200).frame)
    assert 0 < watched.frequencies[TWINS.name] < 1


def test_play_is_a_measure_of_difficulty():
    played = play("zung_jung", "fast", 500, watch=TWINS)
    shown = played.patterns().shown
    assert difficulty(TWINS, by=played) == pytest.approx(played.wins / shown[TWINS.name])
    found = audit("zung_jung", difficulty=played).patterns
    assert found.difficulty["all_simples"] == pytest.approx(played.wins / shown["all_simples"])
    assert found.note["big_four_winds"] == "not seen in the frequencies"
    with pytest.raises(ValueError, match="never saw it"):
        difficulty("big_four_winds", by=played)


@pytest.fixture(scope="module")
def winning():
    """A position in which the seat has just drawn a winning tile."""
    seen = []
    play("riichi", seen.append, 30, workers=1)
    return next(one for one in seen if one.drawn and "win" in one.options)


def test_hands_go_on_from_a_position(winning):
    assert play("riichi", "fast", 20, start=winning).frame.win_rate.tolist() == [1, 0, 0, 0]
    declined = play("riichi", "fast", 50, start=winning, first=winning.discards[0])
    assert declined.frame.win_rate.iloc[0] < 1
    for bad, message in [
        ({"first": "9z"}, "not a legal move"),
        ({"record": True}, "cannot be recorded"),
        ({"rules": "mcr"}, "wall or hand differs"),
    ]:
        with pytest.raises(ValueError, match=message):
            play(**{"rules": "riichi", "players": "fast", "hands": 4, "start": winning} | bad)


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        ({"rules": "richi"}, "riichi"),
        ({"players": ["fast"] * 3}, "four players, not 3"),
        ({"players": "fsat"}, "fast"),
        ({"players": None}, "player"),
        *(({"hands": hands}, "hands") for hands in (0, -1, 2.5, "many", None, 10**10)),
        ({"hands": 10**6, "record": True}, "200,000"),
        ({"seed": -1}, "seed"),
        ({"workers": 0}, "workers"),
        ({"executor": "dask"}, "executor"),
        ({"watch": "no_such"}, "no_such"),
        ({"watch": 3}, "pattern"),
        ({"first": "1m"}, "give start too"),
        ({"start": "123m"}, "must be a position"),
        ({"rules": ruleset("mcr").derive(patterns={"all_triplets": 10**6})}, "100,000"),
    ],
)
def test_bad_input(bad, message):
    with pytest.raises(ValueError, match=message):
        play(**{"rules": "riichi", "players": "fast", "hands": 4} | bad)


def test_a_result_says_what_it_lacks():
    played = play("riichi", "fast", 1)
    assert played.frame.gain_error.isna().all()
    assert "nan" not in repr(played).lower()
    with pytest.raises(ValueError, match="record=True"):
        _ = played.games
    with pytest.raises(ValueError, match="0, 1, 2, 3"):
        played.patterns(4)


def test_names_stay_text_and_saved_files_are_whole(tmp_path):
    played = play("riichi", [player("random", name="=<b>"), "fast", "fast", "fast"], 8)
    assert "<b>" not in played._repr_html_()
    table = pd.read_csv(played.save(tmp_path / "a.csv"))
    assert table.player.tolist() == ["'=<b>", "fast 1", "fast 2", "fast 3"]
    assert np.allclose(table.mean_gain, played.frame.mean_gain)
    assert set(table.format_version) == {1}
    saved = json.loads(played.save(tmp_path / "a.json").read_text(), parse_constant=pytest.fail)
    assert (saved["format"], saved["version"], saved["hands"]) == ("mjlab play", 1, 8)
    assert saved["players"][0]["mean_win"] is None
    assert saved["endings"] == played.endings.to_dict()
    with pytest.raises(ValueError, match="already exists"):
        played.save(tmp_path / "a.csv")


def test_sums_and_estimates_are_those_of_the_recorded_hands():
    played = play("zung_jung", ["fast", "random", "fast", "fast"], 80, record=True)
    walls = np.array([game.gains_by_player[0] for game in played.games]).reshape(-1, 4)
    assert played.sums("gain", 0) == (walls.sum(), (walls.sum(axis=1) ** 2).sum())
    means, gain = walls.mean(axis=1), played.estimate("gain", 0)
    assert gain == pytest.approx((means.mean(), means.std(ddof=1) / 20**0.5))
    assert gain.high - gain.low == pytest.approx(2 * 1.96 * gain.error, rel=1e-4)
    assert played.sums("shown all_simples").total == played.patterns().shown["all_simples"] > 0
    with pytest.raises(ValueError, match="did you mean 'deal_ins'"):
        played.sums("deal_in")
