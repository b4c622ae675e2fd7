"""Our own table's games, written in each format, must come back as they were played."""

import gzip
import json
import re
from collections import defaultdict
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jansou.io.mjai import parse_mjai
from jansou.io.mjlog import dump_mjlog
from jansou.io.tenhou_json import dump_tenhou_json, dump_tenhou_json_url
from rigged import rigged
from sizes import SHARED, size

from mjlab import match, play, read_games, ruleset
from mjlab.cli import main
from mjlab.game import events as e
from mjlab.records import reading
from mjlab.records.mjai import record
from mjlab.records.reading import MAX_BYTES
from mjlab.studies.review import review

FORMATS = {
    "mjai": lambda text: text,
    "xml": lambda text: dump_mjlog(parse_mjai(text)),
    "json": lambda text: json.dumps(dump_tenhou_json(parse_mjai(text))),
}


def _games(text):
    games, failures = reading._games(text)
    assert not failures
    return games


@pytest.fixture(scope="module")
def games():
    run = play("riichi", ["fast", "balanced", "fast", "random"], size(24, 600), record=True)
    return [*match("riichi", "balanced", seed=3).games, *run.games]


@pytest.fixture(scope="module")
def rare():
    found = defaultdict(list)
    for game in play("riichi", "fast", size(1500, 40_000), record=True).games:
        declared = (game.events(e.DISCARDED)[:, 3] & 2).sum() // 2
        if declared > len(game.events(e.STAKED)):
            found["a riichi deals in"].append(game)
        if len(game.events(e.TURNED_UP)) > 2:
            found["kongs"].append(game)
        found["two winners" if len(game.winners) == 2 else game.ending].append(game)
    assert {"a riichi deals in", "two winners", "nine terminals", "four riichi"} <= found.keys()
    return {name: games[: size(2, 40)] for name, games in found.items()}


def events(game, marks=True):
    rows = game.log.tolist()
    if not marks:  # Tenhou's XML tells a drawn tile from its twin by a number that MJAI lacks
        rows = [[*row[:3], row[3] & ~1 if row[0] == e.DISCARDED else row[3]] for row in rows]
    return sorted(rows[:52]), rows[52:]


@pytest.mark.parametrize("form", FORMATS)
def test_every_event_comes_back(games, form, tmp_path):
    (tmp_path / "a").write_bytes(gzip.compress(FORMATS[form](record(games)).encode()))
    read = read_games(tmp_path).games
    assert len(read) == len(games)
    for ours, theirs in zip(games, read):
        assert events(theirs, form != "xml") == events(ours, form != "xml")
        assert (theirs.setting, theirs.turned) == (ours.setting, ours.turned)


@pytest.mark.parametrize("form", FORMATS)
def test_rare_hands_come_back(rare, form):
    """jansou's writers drop the reason for some early draws, as other converters do."""
    for name, ours in rare.items():
        text = FORMATS[form](record(ours))
        if name == "river of terminals":  # Tenhou has a name for it that jansou does not write
            text = text.replace(json.dumps("流局"), json.dumps("流し満貫"))
        for mine, theirs in zip(ours, _games(text), strict=True):
            assert events(theirs, form != "xml") == events(mine, form != "xml"), name


@pytest.mark.parametrize("form", FORMATS)
def test_a_record_saved_again_on_windows_reads_the_same(games, form, tmp_path):
    text = FORMATS[form](record(games[:1]))
    head = '<?xml version="1.0" encoding="UTF-16"?>\n' * (form == "xml")
    (tmp_path / "a").write_bytes((head + text).replace("\n", "\r\n").encode("utf-16"))
    assert events(read_games(tmp_path).games[0]) == events(_games(text)[0])


def test_without_ura_the_value_is_unknown(games):
    game = next(game for game in games if len(game.events(e.URA)) and len(game.winners) == 1)
    (other,) = _games(record([game]).replace("ura_markers", "uradora_markers"))
    (bare,) = _games(record([game]).replace("ura_markers", "ignored"))
    assert events(other) == events(game)
    assert bare.gains == game.gains and not len(bare.events(e.TOTAL))


def test_bad_files_are_named_and_the_rest_load(games, tmp_path):
    text = record(games[:2])
    three = json.loads(FORMATS["json"](text))
    three["log"][0][13] = []
    alone, midway = (json.loads(FORMATS["json"](record(games[:1]))) for _ in range(2))
    alone["log"][0][7:16] = [[]] * 9
    midway["log"][0][5:] = [
        part[:1] if n % 3 < 2 else part for n, part in enumerate(midway["log"][0][5:16])
    ]
    lines = list(map(json.loads, text.splitlines()))

    def dealt(*tehais):
        events = [lines[0], lines[1] | {"tehais": tehais}, *lines[2:]]
        return "\n".join(map(json.dumps, events)).encode()

    hands, unknown, xml = lines[1]["tehais"], ["?"] * 13, FORMATS["xml"](text)
    japanese = json.dumps(json.loads(FORMATS["json"](text)), ensure_ascii=False)
    bad = {
        "three mjai": (dealt(*hands[:3]), "three-player"),
        "three padded": (dealt(*hands[:3], unknown), "three-player"),
        "three xml": (xml.replace('<GO type="1"', '<GO type="17"').encode(), "three-player"),
        "one seat": (dealt(hands[0], *[unknown] * 3), "one seat's view"),
        "no end": (text.replace('{"type":"end_kyoku"}', "", 1).encode(), "end_kyoku is missing"),
        "no start": (re.sub(".*start_kyoku.*", "", text, count=1).encode(), "start_kyoku is miss"),
        "games.zip": (b"PK\x03\x04\x14\x00", "unpack it"),
        "editor": (json.dumps(alone).encode(), "one seat's view"),
        "midway": (json.dumps(midway).encode(), "stops before the hand is over"),
        "no result": (re.sub("<(AGARI|RYUUKYOKU)[^>]*>", "", xml, count=1).encode(), "cut off"),
        "no dealer": (text.replace('"oya"', '"dealer"').encode(), "'oya'"),
        "misspelt": (text.replace('"tsumo"', '"Tsumo"', 1).encode(), "line 3 has the unknown"),
        "quoted": (text.replace('"actor":0', '"actor":"0"').encode(), "not a whole number"),
        "shift-jis": (japanese.encode("cp932"), "UTF-8"),
        "settings": (b'{"log": "debug"}', "not an MJAI"),
        **{
            form: (write(record(games[:1]))[:-200].encode(), "cut off")
            for form, write in FORMATS.items()
        },
        "gz": (gzip.compress(text.encode())[:-20], "cut off"),
        "three": (json.dumps(three).encode(), "three-player"),
        "photo": (b"\x89PNG\r\n", "not an MJAI"),
        "empty": (b"", "empty"),
        "huge": (gzip.compress(b" " * (MAX_BYTES + 1)), "more than 10 MB"),
        "turn": (text.replace('"dahai","actor":0', '"dahai","actor":1').encode(), "out of turn"),
    }
    for name, (data, _) in bad.items():
        (tmp_path / name).write_bytes(data)
    (tmp_path / "good").write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    read = read_games(tmp_path)
    assert read.files == ["good", "good"] and read.problems.keys() == bad.keys()
    for name, (_, cause) in bad.items():
        assert cause in read.problems[name], name
    with pytest.raises(ValueError, match="photo: it is not an MJAI"):
        read_games(tmp_path / "photo")


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.data())
def test_a_lost_draw_or_discard_is_noticed(games, data):
    lines = record([data.draw(st.sampled_from(games))]).splitlines()
    moves = [n for n, line in enumerate(lines) if '"tsumo"' in line or '"dahai"' in line]
    del lines[data.draw(st.sampled_from(moves[:-1] or [1]))]
    with pytest.raises(ValueError):
        _games("\n".join(lines))


def test_names_are_read_in_each_format_and_cannot_steer_a_terminal(games):
    text = record(games[:1])
    xml = FORMATS["xml"](text).replace("<INIT", '<UN n0="%3Cb%3E%E6%9D%B1%1B"/><INIT', 1)
    data = json.loads(FORMATS["json"](text)) | {"name": ["<b>東\x1b", "", "c", "d"]}
    mjai = json.dumps({"type": "start_game", "names": data["name"]}) + text[text.index("\n") :]
    for one in xml, json.dumps(data), mjai:
        assert _games(one)[0].names[:2] == ("<b>東\\x1b", "player 2")


def test_an_independent_writers_scores_add_up():
    path = SHARED / "data/mjai-riichienv/game.jsonl"
    if not path.exists():
        pytest.skip("needs the public test vectors")
    games = read_games(path).games
    for game, after in pairwise(games):
        for seat, gain in enumerate(game.gains.values()):
            moved = (seat - game.turned + after.turned) % 4
            assert game.setting.scores[seat] + gain == after.setting.scores[moved]


def test_a_folder_is_read_to_any_depth_up_to_its_limit(games, tmp_path, monkeypatch):
    (tmp_path / "2024").mkdir()
    for name in "2024/a", "b", ".DS_Store":
        (tmp_path / name).write_text(record(games[:1]))
    frame = read_games(tmp_path).frame
    assert list(frame.file) == ["2024/a", "b"] and set(frame["round"]) == {"E1-0"}
    monkeypatch.setattr(reading, "MAX_FILES", 1)
    with pytest.raises(ValueError, match="more than 1 files"):
        read_games(tmp_path)
    with pytest.raises(ValueError, match="no file or folder"):
        read_games(tmp_path / "missing")


def read(tmp_path, text):
    (tmp_path / "game").write_text(text, encoding="utf-8")
    return read_games(tmp_path / "game")


def assert_same(ours, theirs, marks=True):
    assert [events(game, marks) for game in theirs] == [events(game, marks) for game in ours]
    assert [game.setting for game in theirs] == [game.setting for game in ours]


@pytest.mark.parametrize("form", ["xml", "json"])
def test_the_rules_come_from_the_record(form, tmp_path):
    changes = {"wall": {"red_fives": False}, "patterns": {"all_simples": {"closed": True}}}
    ours = play(ruleset("riichi").derive(**changes), "balanced", 30, record=True).games
    text = FORMATS[form](record(ours))
    if form == "xml":
        # In Tenhou's numbering these are the red fives, where the rules have any.
        text = re.sub(r"<([TUVWDEFG])(17|53|89)/>", lambda m: f"<{m[1]}{int(m[2]) - 1}/>", text)
        assert re.search("<[TUVW](16|52|88)/>", text)
        text = text.replace('<GO type="1"', '<GO type="7"')
    else:
        text = json.dumps(json.loads(text) | {"rule": {"disp": "般南", "aka": 0}})
    theirs = read(tmp_path, text).games
    assert_same(ours, theirs, form != "xml")
    assert theirs[0].rules.name == "Riichi (no red fives, no open All Simples)"
    usual = read(tmp_path, FORMATS[form](record(play("riichi", "fast", 1, record=True).games)))
    assert usual.games[0].rules == ruleset("riichi")
    assert review([theirs[0], *usual.games]).hands == [0, 1]


def test_a_player_may_leave_between_two_wins(rare, tmp_path):
    ours = rare["two winners"]
    text = re.sub("(<AGARI[^>]*>)<AGARI", r'\1<BYE who="1"/><AGARI', FORMATS["xml"](record(ours)))
    assert "<BYE" in text
    assert_same(ours, read(tmp_path, text).games, marks=False)


def test_scores_and_deposits_are_carried_where_mjai_gives_none(tmp_path):
    matches = (match("riichi", "balanced", seed=seed).games for seed in range(20))
    ours = next(games for games in matches if any(game.setting.deposits for game in games[:-2]))
    text = re.sub(r',"scores":\[[^]]*\]|,"kyotaku":\d+', "", record(ours))
    assert "scores" not in text and "kyotaku" not in text
    assert_same(ours * 2, read(tmp_path, text * 2).games)


@pytest.mark.parametrize(
    ("form", "end"), [("mjai", '{"type":"end_kyoku'), ("mjai", "_kyoku"), ("xml", "</mjloggm")]
)
def test_a_cut_game_keeps_its_whole_hands(games, form, end, tmp_path):
    text = FORMATS[form](record(games[:3]))
    found = read(tmp_path, text[: text.rindex(end)])
    assert_same(games[:2], found.games, form != "xml")
    assert list(found.problems) == ["game, after hand 2"] and "cut off" in repr(found)


def test_a_win_needs_no_score_text(games):
    game = next(game for game in games if game.winners)
    data = json.loads(FORMATS["json"](record([game])))
    del data["log"][0][-1][2][3:]
    assert_same([game], _games(json.dumps(data)))


@pytest.mark.parametrize("name", ["Nagashi Mangan", "Mangan at Draw"])
def test_tensouls_names_for_a_river_of_terminals(name):
    game = rigged({}, " ? ? ? ".join(["5z", *["1z", "2z", "3z", "4z"] * 4, "6z"]), {}).game
    text = FORMATS["json"](record([game])).replace(json.dumps("流局"), json.dumps(name))
    assert _games(text)[0].ending == "river of terminals"


@pytest.mark.parametrize("form", FORMATS)
def test_a_record_may_be_pasted(games, form):
    text = FORMATS[form](record(games[:1]))
    for pasted in text, f"```json\r\n{text}\r\n```\r\n":
        assert_same(games[:1], read_games(pasted).games, form != "xml")
    with pytest.raises(ValueError, match="no file or folder"):
        read_games("My game: " + "x" * 5000)


def test_a_link_may_have_a_bare_ampersand_in_a_name(games):
    data = json.loads(FORMATS["json"](record(games[:1]))) | {"name": ["A&B", "b", "c", "d"]}
    (game,) = read_games(f"https://tenhou.net/6/#json={json.dumps(data)}&ts=0").games
    assert game.names[0] == "A&B"


def test_other_layouts_of_json(games, tmp_path):
    ours, text = games[:3], record(games[:3])
    array = [json.loads(line) for line in text.splitlines()]
    links = [dump_tenhou_json_url(parse_mjai(record([game]))) for game in ours]
    for layout in (
        json.dumps(array),
        json.dumps(array, indent=1),
        json.dumps({"engine": "Mortal", "mjai_log": array}),
        text[: text.index('{"type":"end_game')],
        f"```jsonl\n{text}```\n",
        "\r\n".join(FORMATS["json"](record([game])) for game in ours),
        "\n".join(links),
        dump_tenhou_json_url(parse_mjai(text)),
    ):
        assert_same(ours, read(tmp_path, layout).games)
    assert_same(ours[:1], read_games(links[0]).games)
    assert main(["review", links[0]]) == 0
    with pytest.raises(ValueError, match="fetches nothing"):
        read_games("https://tenhou.net/0/?log=2024010100gm-00a9-0000-00000000")


@pytest.mark.parametrize("reason", ["robs a concealed kong", "program's error"])
def test_only_the_hand_that_cannot_be_followed_is_left_out(rare, games, reason, tmp_path):
    odd = next(game for game in rare["kongs"] + games if '"ankan"' in record([game]))
    lines = [json.loads(line) for line in record([games[0], odd, games[1]]).splitlines()]
    start, end = (
        [n for n, line in enumerate(lines) if line["type"] == what][1]
        for what in ("start_kyoku", "end_kyoku")
    )
    at = next(n for n in range(start, end) if lines[n]["type"] == "ankan")
    ending = {"type": "ryukyoku", "reason": "error", "deltas": [0] * 4}
    if "robs" in reason:
        actor, tile = lines[at]["actor"], lines[at]["consumed"][-1]
        ending = {"type": "hora", "actor": (actor + 1) % 4, "target": actor, "pai": tile}
        ending["deltas"] = [0] * 4
    lines[at + 1 : end] = [ending]
    found = read(tmp_path, "\n".join(map(json.dumps, lines)))
    assert_same(games[:2], found.games)
    assert list(found.problems) == ["game, hand 2 of 3"] and reason in repr(found)


def test_guests_of_one_name_are_counted_apart(games, tmp_path):
    text = record(games[:1])
    start = json.dumps({"type": "start_game", "names": ["NoName", "NoName", "c", "d"]})
    players = read(tmp_path, start + text[text.index("\n") :]).players
    assert players.to_dict() == {"NoName": 1, "NoName (2)": 1, "c": 1, "d": 1}
