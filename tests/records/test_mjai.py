import functools
import json
from collections import Counter

import pytest
from jansou.io.replay import ReplayError
from rigged import referee
from sizes import size

import mjlab
from mjlab.game import events as e
from mjlab.hands.readings import CLAIMED, KONG
from mjlab.records.mjai import record

MIXED = ["fast", "balanced", "random", "balanced"]


@functools.cache
def games(hands, *players):
    return mjlab.play("riichi", players, hands, seed=1, record=True, workers=1).games


def rarities(game):
    found = {game.ending, f"{len(game.winners)} winners"}
    found |= {game.rules.order[number] for number in game.events(e.SCORED)[:, 2]}
    kongs = [meld & CLAIMED for meld in game.events(e.MELDED)[:, 2] if meld & KONG == KONG]
    kongs += ["added"] * len(game.events(e.ADDED))
    return found | {f"kongs {kongs[:2]}"}


def test_jansou_replays_hands_of_mixed_players(tmp_path):
    played = mjlab.play("riichi", MIXED, size(60, 1700), seed=2, record=True, workers=1)
    for game, path in zip(played.games, played.write_mjai(tmp_path / "new"), strict=True):
        referee([game], path.read_text())
    assert played.wins > played.hands / 2


def test_jansou_replays_the_rare_hands_out_of_many():
    pool = games(size(4000, 30_000), *["fast"] * 4) + games(size(200, 3000), *["random"] * 4)
    kinds = [*map(rarities, pool)]
    common, taken = Counter(name for kind in kinds for name in kind), Counter()
    for _ in range(size(40, 300)):
        wanted = min(+common, key=lambda name: (taken[name], common[name], name))
        at = next(n for n, kind in enumerate(kinds) if wanted in kind)
        referee([pool.pop(at)])
        taken.update(kinds[at])
        common.subtract(kinds.pop(at))
    assert {"2 winners", "nine terminals", "four kongs", "kongs ['added']"} <= set(taken)


def test_jansou_offers_the_same_choices():
    """A replay shows that our moves are legal; this shows that no legal one is withheld."""
    words = {"Ron": "win", "Tsumo": "win", "Riichi": "riichi", "Pon": "pung", "Chii": "chow"}
    words |= {"NineTerminals": "abort"} | dict.fromkeys(
        ["OpenKan", "ClosedKan", "AddedKan"], "kong"
    )
    ours = Counter()

    def watcher(position):
        ours.update({text.split()[0] for text in position.options} & {*words.values()})

    players = [mjlab.player(watcher, base=base) for base in MIXED]
    played = mjlab.play("riichi", players, size(32, 200), record=True, workers=1)
    menus = [step.request.actions for game in played.games for step in referee([game])]
    theirs = Counter(w for menu in menus for w in {words.get(type(a).__name__) for a in menu} if w)
    assert ours == theirs and len(ours) >= 4


def test_the_referee_can_fail():
    game = next(g for g in games(size(4000, 30_000), *["fast"] * 4) if len(g.winners) == 1)

    def spoiled(kind, change):
        events = [*map(json.loads, record([game]).splitlines())]
        change(next(event for event in events if event["type"] == kind))
        return "\n".join(map(json.dumps, events))

    referee([game], spoiled("hora", lambda event: None))
    with pytest.raises(AssertionError, match="expected"):
        referee([game], spoiled("hora", lambda x: x.update(deltas=[2 * d for d in x["deltas"]])))
    with pytest.raises(ReplayError):
        referee([game], spoiled("dahai", lambda x: x.update(actor=(x["actor"] + 1) % 4)))


def test_jansou_replays_a_whole_match(tmp_path):
    match = mjlab.match("riichi", MIXED, seed=3)
    text = match.write_mjai(tmp_path / "match.mjson").read_text()
    referee(match.games, text)
    assert json.loads(text.splitlines()[-1]) == {"type": "end_game", "scores": [*match.scores]}
    with pytest.raises(ValueError, match="already exists"):
        match.write_mjai(tmp_path / "match.mjson")


def test_refusals_write_nothing(tmp_path):
    mine = tmp_path / "hand-000001.mjson"
    mine.write_text("mine")
    played = mjlab.play("riichi", "fast", 3, record=True, workers=1)
    for write, place, message in [
        (played.write_mjai, tmp_path, "already exists"),
        (played.write_mjai, mine, "cannot make the folder"),
        (mjlab.play("riichi", "fast", 1, workers=1).write_mjai, tmp_path, "record=True"),
        (mjlab.play("mcr", "fast", 1, record=True).write_mjai, tmp_path / "a", "only riichi"),
        (mjlab.match("mcr", "fast").write_mjai, tmp_path / "a", "only riichi"),
    ]:
        with pytest.raises(ValueError, match=message):
            write(place)
    assert [*tmp_path.iterdir()] == [mine] and mine.read_text() == "mine"
