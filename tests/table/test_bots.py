"""Outside programs at the table. The bots are tests/small_bot.py and tests/line_bots.py."""

import json
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import chain
from multiprocessing import get_context
from pathlib import Path

import psutil
import pytest
from sizes import full_only

from mjlab import bot, match, play, player, position, tournament
from mjlab.records.mjai import option_of, record

SCRIPT = Path(__file__).parents[1] / "small_bot.py"


def small(*words, **more):
    return bot([sys.executable, SCRIPT, *words], **more)


def like(protocol, folder, **more):
    (folder / "config.toml").touch()
    (folder / "params").mkdir(exist_ok=True)
    command = [sys.executable, SCRIPT.with_name("line_bots.py"), protocol]
    return bot(command, **{"name": "small_bot", "cwd": folder, "protocol": protocol} | more)


def events_of(games):
    return [json.loads(line) for line in record(games).splitlines()]


def logs(folder):
    return {
        path.name: [*map(json.loads, path.read_text().splitlines())] for path in folder.iterdir()
    }


def still_running(folder):
    def runs(number):
        try:
            return psutil.Process(number).status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    numbers = [int(word) for path in folder.iterdir() for word in path.name.split("-")[1:]]
    assert numbers
    for _ in range(100):  # a killed grandchild takes a moment to go
        if not (left := [*filter(runs, numbers)]):
            break
        time.sleep(0.05)
    return left


def test_a_bot_hears_the_record_with_only_its_own_tiles_and_no_wall_twice(tmp_path):
    played = play("riichi", ["fast", "fast", small("--log", tmp_path), "balanced"], 24, record=True)
    heard = {name: [*chain(*lines)] for name, lines in logs(tmp_path).items()}
    assert [name[0] for name in heard] == ["2"] * 4
    for turn in range(4):  # each process meets each wall once
        start, *whole = events_of(played.games[turn::4])
        for event in whole:
            if event["type"] == "start_kyoku":
                hands = enumerate(event["tehais"])
                event["tehais"] = [tiles if n == 2 else ["?"] * 13 for n, tiles in hands]
            if event["type"] == "tsumo" and event["actor"] != 2:
                event["pai"] = "?"
        assert [start | {"id": 2}, *whole] in heard.values()
    assert played.players[2] == "small_bot" and not still_running(tmp_path)


def test_errors_are_still_by_the_wall():
    played = play("riichi", [small(), "fast", "fast", "fast"], 40, record=True)
    rows = played.by_hand
    walls = rows[rows.player == "small_bot"].groupby("wall").gain.mean()
    ours = played.frame.loc["small_bot"]
    assert (ours.mean_gain, ours.gain_error) == pytest.approx((walls.mean(), walls.sem()))


@full_only
def test_a_bot_can_make_every_sort_of_move_in_each_protocol(tmp_path):
    events, *others = (
        events_of(play("riichi", who, 1000, record=True).games)
        for who in (small(), like("mortal", tmp_path), like("akochan", tmp_path))
    )
    assert all(events == other for other in others)
    made = {event["type"] for event in events}
    assert {"reach", "chi", "pon", "daiminkan", "ankan", "kakan", "hora"} <= made
    assert {True, False} == {e["actor"] == e["target"] for e in events if e["type"] == "hora"}


@pytest.mark.parametrize("protocol", ["mortal", "akochan"])
def test_a_match_is_the_same_in_each_protocol(protocol, tmp_path):
    ours, theirs = (
        match("riichi", ["fast", who, "fast", "fast"])
        for who in (small(), like(protocol, tmp_path))
    )
    assert record(ours.games) == record(theirs.games)


@pytest.mark.parametrize(
    ("speaks", "told", "words"),
    [
        ("mortal", "mjai.app", "a line must be one event"),
        ("mortal", "akochan", "no list of JSON objects"),
        ("akochan", "mortal", "kyoku_first"),
    ],
)
def test_the_wrong_protocol_ends_the_run(speaks, told, words, tmp_path):
    command = like(speaks, tmp_path).program.command
    with pytest.raises(ValueError, match=words):
        match("riichi", [bot(command, cwd=tmp_path, protocol=told), "fast", "fast", "fast"])


# It discards each tile that it draws, says that it came from the hand, and never flushes.
PLAIN = """import json, sys
for line in sys.stdin:
    last = json.loads(line)[-1]
    move = {"type": "dahai", "pai": last.get("pai"), "tsumogiri": False}
    print(json.dumps(move if last["type"] == "tsumo" else {"type": "none"}))
"""


def test_a_discard_is_from_the_hand_if_the_bot_says_so_and_holds_a_copy():
    table = [bot([sys.executable, "-c", PLAIN], timeout=1e12), "fast", "fast", "fast"]
    found = set()
    for event in events_of(match("riichi", table).games):
        if event["type"] == "start_kyoku":
            dealt = event["tehais"][0]
        if event["type"] == "dahai" and event["actor"] == 0:
            found.add((event["pai"] in dealt, event["tsumogiri"]))
    assert found == {(True, False), (False, True)}


@pytest.mark.skipif(sys.platform == "win32", reason="it needs a script that runs by itself")
def test_a_bot_starts_in_its_folder_unbuffered_with_time_to_load(tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    monkeypatch.chdir(tmp_path)
    (script := tmp_path / "own" / "slow.py").parent.mkdir()
    script.write_text(f"#!{sys.executable}\nimport time\nopen('slow.py')\ntime.sleep(3)\n{PLAIN}")
    script.chmod(0o755)
    slow = bot(["./slow.py"], cwd="own", timeout=3)
    assert match("riichi", [slow, "fast", "fast", "fast"]).players[0] == "slow"


def test_neither_the_timeout_nor_python_waits_for_a_child_that_holds_the_pipe(tmp_path):
    child = "subprocess.Popen(['sleep', '600'], start_new_session=True)"
    stalls = f"import subprocess, sys; open('child', 'w').write(str({child}.pid)); sys.stdin.read()"
    user = f"""import sys
from mjlab.players.outside import Process, bot
program = bot([sys.executable, "-c", {stalls!r}], timeout=3).program
process = Process("stalls", program, 0)
try:
    process.ask([[]], False)
finally:
    process.end()"""
    try:
        done = subprocess.run(
            [sys.executable, "-c", user], cwd=tmp_path, capture_output=True, timeout=300
        )
    finally:
        psutil.Process(int((tmp_path / "child").read_text())).kill()
    assert done.returncode == 1 and b"gave no answer in 3 s" in done.stderr


def test_workers_do_not_change_a_bots_results():
    table = [small(), "fast", "fast", "fast"]
    with ProcessPoolExecutor(1, get_context("spawn")) as elsewhere:
        ways = {"workers": 1}, {"workers": 2}, {"executor": elsewhere}
        one, *others = (play("riichi", table, 104, **way).frame for way in ways)
    assert all(one.equals(other) for other in others)


def test_in_a_tournament_a_bot_takes_each_seat_and_the_first_dealer_is_actor_0(tmp_path):
    result = tournament(
        "riichi", ["fast", small("--log", tmp_path, name="ours"), "fast", "fast"], 4
    )
    games = logs(tmp_path)
    assert sorted(name[0] for name in games) == list("0123")
    for name, (first, second, *_, last) in games.items():
        assert first[0]["id"] == int(name[0]) == first[0]["names"].index("ours")
        assert (second[0]["oya"], second[0]["kyoku"], last) == (0, 1, [{"type": "end_game"}])
    assert "ours" in result.frame.index and not still_running(tmp_path)
    assert match("riichi", [small(), "fast", "fast", "fast"]).players[0] == "small_bot"


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("dies", "stopped in the middle of a game, saying 'out of cheese'"),
        ("stalls", "gave no answer in [36] s: see that its protocol is 'mjai.app'"),
        ("babbles", "answered 'thinking...', which is no JSON object"),
        ("nests", r"answered '\[+', which is no JSON object"),
        ("misspells", "answered .*: actor must be the number 1"),
        *[(fault, "made an illegal move") for fault in ("cheats", "passes", "invents", "fumbles")],
    ],
)
def test_a_faulty_bot_ends_the_run_and_leaves_nothing_behind(fault, words, tmp_path):
    timeout = 3 if fault == "stalls" else 60
    faulty = small("--log", tmp_path, "--fault", fault, name="Faulty", timeout=timeout)
    with pytest.raises(ValueError, match=f"the bot Faulty {words}"):
        play("riichi", [small("--log", tmp_path), faulty, "fast", "fast"], 400, workers=2)
    assert not still_running(tmp_path)


def test_stop_leaves_no_bot_behind(tmp_path):
    def impatient(seen):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        tournament("riichi", [small("--log", tmp_path), impatient, "fast", "fast"], 16, workers=2)
    assert not still_running(tmp_path)


@pytest.mark.parametrize(
    ("answer", "option"),
    [
        ({"type": "chi", "consumed": ["3m", "5mr"]}, "chow 345m"),
        ({"type": "pon", "consumed": ["4m", "4m"]}, "pung"),
        ({"type": "none"}, "pass"),
        ({"type": "pon", "consumed": ["3m", "5m"]}, None),
        ({"type": "chi", "consumed": ["3p", "5p"]}, None),
        ({"type": "chi", "consumed": []}, None),
        ({"type": ["pon"]}, None),
    ],
)
def test_a_claim_is_read_from_its_tiles(answer, option):
    assert option_of(answer, position("3440m 123p 123s 112z", offer="4m")) == option


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: bot("python bot.py"), "must be a list"),
        (lambda: bot([]), "must be a list"),
        (lambda: bot(["no-such-mahjong-program"]), "no program 'no-such-mahjong-program'"),
        (lambda: small(timeout=0), "timeout must be"),
        (lambda: small(timeout=float("nan")), "timeout must be"),
        (lambda: small(protocol="mortl"), "did you mean 'mortal'"),
        (lambda: small(cwd=SCRIPT), "cwd must be a folder"),
        (lambda: play("mcr", small(), 1), "only riichi"),
        (lambda: play("riichi", small(), 1, start=position("12577m222468p445s")), "from the deal"),
        (lambda: player(lambda seen: None, base=small()), "no function can overrule"),
        (lambda: play("riichi", bot([sys.executable, "missing.py"]), 1), "missing.py"),
    ],
)
def test_bad_input(call, words):
    with pytest.raises(ValueError, match=words):
        call()
