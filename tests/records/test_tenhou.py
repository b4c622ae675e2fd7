"""Links, against Tenhou's format as its own logs show it and as convlog and tensoul use it."""

import json
from dataclasses import replace
from urllib.parse import unquote

import pytest
from rigged import rigged

from mjlab.game.log import Standing
from mjlab.records.tenhou import link_to

# Each waits on 1m and 4m, for pinfu alone.
READY = {"S": "23m456p789p234s99s", "W": "23m456s789s234p99p", "N": "23m567s678p345s88p"}
EAST = {"E": "567m678m11p1122z1p"}
TOOK, GAVE = {"E": 5, "S": 8, "W": 11, "N": 14}, {"E": 6, "S": 9, "W": 12, "N": 15}


def log_of(game):
    return json.loads(unquote(link_to([game], 0).split("#json=")[1]))["log"][0]


def written(hands, draws, moves, indicators="7z 7z", **setting):
    return log_of(rigged(hands, draws, moves, indicators=indicators, **setting).game)


def calls(part):
    return [one for one in part if isinstance(one, str)]


@pytest.mark.parametrize(
    ("who", "held", "offer", "move", "text"),
    [
        ("S", "23p", "1p", "chow 123p", "c212223"),
        ("S", "06p", "7p", "chow 567p", "c275226"),
        ("S", "46s", "0s", "chow 456s", "c533436"),
        ("S", "11p", "1p", "pung", "p212121"),
        ("W", "11p", "1p", "pung", "21p2121"),
        ("N", "11p", "1p", "pung", "2121p21"),
        ("W", "55m", "0m", "pung", "15p5115"),
        ("S", "111p", "1p", "kong 1p", "m21212121"),
        ("W", "111p", "1p", "kong 1p", "21m212121"),
        ("N", "111p", "1p", "kong 1p", "212121m21"),
        ("N", "055m", "5m", "kong 5m", "151551m15"),
    ],
)
def test_a_claim_of_easts_discard(who, held, offer, move, text):
    log = written({who: held}, offer, {who: move})
    assert log[TOOK[who]][0] == text and log[GAVE["E"]][0] == 60
    assert (log[GAVE[who]][0] == 0) == ("kong" in move)


@pytest.mark.parametrize(
    ("who", "pung", "kong"),
    [("S", "p252525", "k52252525"), ("W", "25p2525", "25k522525"), ("N", "2525p25", "2525k5225")],
)
def test_an_added_kong_stands_where_its_pung_did(who, pung, kong):
    log = written({who: "55p1z"}, "5p ? ? ? 0p", {who: "pung, 1z, kong 5p"})
    assert (calls(log[TOOK[who]]), log[GAVE[who]][:2]) == ([pung], [41, kong])


@pytest.mark.parametrize(
    ("held", "move", "text"), [("6666z", "kong 6z", "464646a46"), ("0555s", "kong 5s", "353535a53")]
)
def test_a_concealed_kong(held, move, text):
    log = written({"E": held}, "", {"E": move}, indicators="7z 1z")
    assert (log[GAVE["E"]][0], log[2]) == (text, [47, 41])


@pytest.mark.parametrize(
    ("hands", "draws", "moves", "result"),
    [
        ({"E": "19m19p19s123z"}, "", {"E": "abort"}, ["九種九牌"]),
        ({}, "2z 2z 2z 2z", {}, ["四風連打"]),
        (EAST | READY, "6z 6z 6z 6z", dict.fromkeys("ESWN", "riichi 6z"), ["四家立直"]),
        (READY, "1m", dict.fromkeys("SWN", "win"), ["三家和了"]),
        (
            {"E": "11112222m", "S": "33334444p"},
            "",
            {"E": "kong 1m, kong 2m", "S": "kong 3p, kong 4p"},
            ["四槓散了"],
        ),
        ({}, "", {}, ["全員不聴"]),
        (EAST | READY, "", {}, ["全員聴牌"]),
        ({"S": READY["S"]}, "", {}, ["流局", [-1000, 3000, -1000, -1000]]),
        (
            {},
            " ? ? ? ".join(["5z", *["1z", "2z", "3z", "4z"] * 4, "6z"]),
            {},
            ["流し満貫", [12_000, -4000, -4000, -4000]],
        ),
    ],
)
def test_each_draw(hands, draws, moves, result):
    assert written(hands, draws, moves)[-1] == result


@pytest.mark.parametrize(
    ("who", "hand", "draws", "text"),
    [
        ("S", READY["S"], "1m", "30符1飜1000点"),
        ("E", READY["S"], "6z 1m", "30符1飜1500点"),
        ("S", READY["S"], "6z 6z 6z 6z 1z 1m", "20符2飜400-700点"),
        ("E", READY["S"], "6z 6z 6z 1z 1m", "20符2飜700点∀"),
        ("S", "1133m2255p4477s6z", "6z", "25符2飜1600点"),
        ("S", "23m406p234p234s88s", "4m", "満貫8000点"),
        ("S", "23m456p234p234s88s", "4m", "30符4飜7700点"),
        ("S", "111m123456789m2z", "2z", "満貫8000点"),
        ("S", "23m406p234p234s88s", "6z 6z 6z 6z 1z 4m", "跳満3000-6000点"),
        ("E", "23m406p234p234s88s", "6z 6z 6z 1z 4m", "跳満6000点∀"),
        ("S", "2345678912399p", "1p", "倍満16000点"),
        ("S", "2233440667788p", "5p", "三倍満24000点"),
        ("E", "19m19p19s1234566z", "2m 7z", "役満48000点"),
        ("S", "111222333z555z6z", "2m 6z", "役満24000-48000点"),  # three at once
    ],
)
def test_a_scores_text_leaves_out_counters_and_deposits(who, hand, draws, text):
    *_, win = written({who: hand}, draws, {who: "win"}, counters=2, deposits=1000)[-1]
    assert win[3] == text


def test_a_whole_hand_with_two_winners_and_another_dealer():
    hands = EAST | READY
    moves = {"E": "1z", "S": "riichi 6z, win", "W": "win"}
    game = rigged(hands, "5z 6z 3z 4z 1m", moves, "riichi", "7z ? ? ? ? 6z", 1, 2000).game
    game = replace(game, turned=1, setting=Standing(1, 1, 2000, (26_000, 25_000, 24_000, 23_000)))
    assert log_of(game) == [
        [7, 1, 2],
        [25_000, 24_000, 23_000, 26_000],
        [47],
        [46],
        *([12, 13, 24, 25, 26, 27, 28, 29, 32, 33, 34, 39, 39], [46], ["r60"]),
        *([12, 13, 22, 23, 24, 29, 29, 34, 35, 36, 37, 38, 39], [43], [60]),
        *([12, 13, 26, 27, 28, 28, 28, 33, 34, 35, 35, 36, 37], [44], [60]),
        *([15, 16, 16, 17, 17, 18, 21, 21, 21, 41, 41, 42, 42], [45, 11], [41, 60]),
        [
            "和了",
            [11_000, 0, 0, -8000],
            [0, 3, 0, "30符4飜7700点", "Double Riichi(2飜)", "Ippatsu(1飜)", "Pinfu(1飜)"],
            [0, 1000, 0, -1000],
            [1, 3, 1, "30符1飜1000点", "Pinfu(1飜)"],
        ],
    ]


@pytest.mark.parametrize(
    ("last", "win"),
    [
        ("1z 1z 1z 9p", [3, 3, 1, "役満8000-16000点", "Daisangen(役満)"]),
        ("9p", [3, 0, 1, "役満32000点", "Daisangen(役満)"]),
    ],
)
def test_the_liable_player_is_named(last, win):
    moves = {"N": "pung, 4s, pung, 6s, pung, 3z, win"}
    assert written({"N": "3556677z123m9p46s"}, f"5z 6z 1z 7z {last}", moves, "")[-1][2] == win
