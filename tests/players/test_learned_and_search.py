"""The learned and search players."""

import json
from collections import Counter

import numpy as np
import pytest
from sizes import full_only, size

from mjlab import danger, play, player, ruleset
from mjlab.cli import main
from mjlab.decisions.danger.hidden_hands import HiddenHand, determinise_by_belief, read_opponent
from mjlab.decisions.danger.models import fitted, model_for
from mjlab.game import moves as m
from mjlab.game.engine import set_position
from mjlab.game.events import Engine
from mjlab.game.state import KIND_OF, RED
from mjlab.hands.tiles import NAMES
from mjlab.players.networks import learned
from mjlab.players.networks.features import FEATURES
from mjlab.players.networks.network import HIDDEN, INPUTS, SHAPE, forward, load_network, shipped
from mjlab.runs.streams import streams

QUICK = player("search", worlds=2, trust=0)


def positions(rules, hands=8, base="balanced"):
    seen = []
    play(rules, player(seen.append, base=base), hands, seed=4, workers=1)
    return seen


def logs(played):
    return [game.log.tolist() for game in played.games]


def test_the_network_is_plain_matrix_algebra():
    random = np.random.default_rng(0)
    weights = random.normal(size=SHAPE[1:]).astype(np.float32)
    for features in random.integers(0, 3, (20, INPUTS)).astype(np.float32):
        hidden = features @ weights[:-1]
        hidden[1:] = hidden[1:].clip(0)
        found = forward(weights, features, np.zeros(HIDDEN, np.float32))
        assert found == pytest.approx(hidden @ weights[-1], abs=1e-3)


@pytest.mark.parametrize("rules", ["riichi", "mcr", "taiwanese"])
def test_the_candidates_are_the_legal_moves(rules):
    memory, agreed, asked = learned.prepare(ruleset(rules), player("learned"), 0), 0, 0
    for position in positions(rules):
        learned.move(position.view, memory)
        candidates = memory["candidates"]
        if each := [*candidates["each"][: candidates["size"]]]:
            moves = [one["move"] for one in each]
            legal = {move for move in position.codes.values() if move < m.CALL_KONG}
            assert set(moves) <= legal
            reds = position.own["reds"].any()
            assert all(move & m.TILE >= RED or reds for move in legal - set(moves))
            assert all(np.isfinite(one["features"]).all() for one in each)
            asked += 1
            agreed += moves[candidates["best"]] == position.suggested_code
    assert agreed > 0.6 * asked > 100  # the rest are ties, which balanced breaks by the tile


def plain_sights(position, gone):
    """Some of the sights of a discard, from the tiles' names."""
    held = Counter(dict(zip(NAMES, position.hand.counts))) - Counter([gone])
    rank, suit = int(gone[0]), gone[1]
    step = 0 if suit == "z" else 1 if rank <= 5 else -1
    near = [f"{rank + n}{suit}" for n in (-2, -1, 1, 2) if step]
    sights = {
        "inward": step and f"{rank + step}{suit}" in held,
        "second_outward": step and f"{rank - 2 * step}{suit}" in held,
        "unseen_near": sum(position.unseen.get(tile, 0) for tile in near) / 12,
        "triplet": held[gone] >= 2,
        "pairs": list(held.values()).count(2) / 3,
    }
    if not position.hand.melds:
        sights["honors"] = sum(n for tile, n in held.items() if "z" in tile) / 4
        sights["own_suit"] = abs(step) * sum(n for tile, n in held.items() if suit in tile) / 6
    if len(position.riichi) == 1 and gone in position.rivers[next(iter(position.riichi))]:
        sights["passed"] = True
    return sights


def test_the_sights_are_what_the_tiles_show():
    memory, checked = learned.prepare(ruleset("riichi"), player("learned"), 0), set()
    for position in positions("riichi"):
        learned.move(position.view, memory)
        size = memory["candidates"]["size"] if position.discards else 0
        for one in memory["candidates"]["each"][:size]:
            wanted = plain_sights(position, NAMES[KIND_OF[one["move"] & m.TILE]])
            found = {name: one["features"][FEATURES.index(name)] for name in wanted}
            assert found == pytest.approx({name: float(n) for name, n in wanted.items()})
            checked |= {name for name, value in wanted.items() if value}
    assert len(checked) == 8


def test_the_workers_change_nothing():
    table = [QUICK, "learned", "fast", "fast"]
    one, two = (play("riichi", table, 12, record=True, workers=n) for n in (1, 2))
    assert logs(one) == logs(two)


def test_great_trust_follows_the_policy_and_none_does_not():
    def against_fast(who):
        return logs(play("riichi", [who, "fast", "fast", "fast"], 8, record=True))

    assert against_fast(player("search", worlds=2, trust=1e9)) == against_fast("learned")
    assert against_fast(QUICK) != against_fast("learned")


def test_determinisations_hold_every_tile_and_follow_the_belief():
    rules = ruleset("riichi")
    faced = [p for p in positions("riichi", 12) if p.discards and set(p.riichi) - {p.seat}]
    engine, opponents = Engine.new(rules.record), HiddenHand.rows(4)
    table, engine.scratch["stream"] = engine.table, streams(0, 1, 2)[:, 0]
    believed, sampled = [], []
    for position in faced[:: len(faced) // 5]:
        me, other = position.own["seat"], int(position.public["riichi"].argmax())
        if me == other:
            continue
        for seat in {0, 1, 2, 3} - {me}:
            read_opponent(position.view, model_for(rules), seat, opponents[seat])
        waits = []
        for _ in range(400):
            set_position(engine, position.public, position.own)
            determinise_by_belief(engine, me, opponents)
            wall = table["wall"][table["next_tile"] : table["wall_size"]]
            held = table["own"]["counts"].sum(axis=0) + table["public"]["seen"]
            shown = np.bincount(KIND_OF[table["public"]["indicators"][:1]], minlength=34)
            assert table["public"]["indicators_shown"] > 1 or all(
                held + np.bincount(KIND_OF[wall], minlength=34) - shown == 4
            )
            assert table["own"]["reds"].sum(axis=0).max() <= 1
            waits.append(table["own"][other]["waits"] >> np.arange(34) & 1)
        sampled += np.mean(waits, axis=0).tolist()
        believed += danger(position).beliefs["waits"][other - (other > me)].tolist()
    believed, sampled = np.array(believed), np.array(sampled)
    assert np.corrcoef(believed, sampled)[0, 1] > 0.9
    shares = believed / (1 - model_for(rules)["factor"]["doubt"] * believed)  # before the discount
    assert sampled.sum() == pytest.approx(shares.sum(), rel=0.15)
    assert sampled[believed == 0].max() < 0.01


def errors_ahead_of_fast(rules, who, hands):
    row = play(rules, [who, "fast", "fast", "fast"], hands, seed=1225).frame.iloc[0]
    return row.mean_gain / row.gain_error


@pytest.mark.parametrize("rules", size(["riichi"], list(fitted())))
def test_each_shipped_network_beats_fast_on_new_walls(rules):
    assert errors_ahead_of_fast(rules, "learned", size(3200, 24_000)) > 3


@full_only
def test_the_search_beats_fast_on_new_walls():
    assert errors_ahead_of_fast("riichi", "search", 2400) > 3


def test_a_saved_network_plays_as_it_did(tmp_path, capsys):
    network = shipped("mcr")
    path = network.save(tmp_path / "mine.json")
    assert json.loads(path.read_text())["version"] == 2
    assert repr(load_network(path)) == repr(network)
    same = [network, path, player("learned", network=path), "learned"]
    assert len({str(logs(play("mcr", one, 2, record=True))) for one in same}) == 1
    assert main(["play", "mcr", str(path), "--hands", "2"]) == 0
    assert "mine" in capsys.readouterr().out
    with pytest.raises(ValueError, match="already exists"):
        network.save(path)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda fields: fields.pop("critic"), "lacks 'critic'"),
        (lambda fields: fields["policy"]["dora"].pop(), "32 whole numbers"),
        (lambda fields: fields["policy"].update(dora=[None] * 32), "32 whole numbers"),
        (lambda fields: fields.update(version=3), "upgrade"),
    ],
)
def test_a_damaged_network_is_refused(tmp_path, damage, message):
    path = shipped("riichi").save(tmp_path / "a.json")
    damage(fields := json.loads(path.read_text()))
    path.write_text(json.dumps(fields))
    with pytest.raises(ValueError, match=message):
        player(path)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"who": "search", "worlds": 0}, "worlds must be"),
        ({"who": "search", "worlds": 10**6}, "4,096"),
        ({"who": "learned", "worlds": 8}, "habit of the search"),
        ({"who": "search", "trust": -1}, "from 0 up"),
        ({"who": "fast", "network": "a.json"}, "only learned and search"),
        ({"who": "missing.json"}, "cannot read"),
    ],
)
def test_bad_habits(given, message):
    with pytest.raises(ValueError, match=message):
        player(**given)
