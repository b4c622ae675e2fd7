import pytest
from MahjongGB import MahjongFanCalculator
from plain_table import wins_in
from rigged import rigged
from sizes import size
from winning_hands import for_mahjong_gb

import mjlab
from mjlab.game import events as e
from mjlab.rules.patterns import Pattern
from mjlab.rules.rulesets import SHIPPED, ruleset
from mjlab.rules.score import score_win

MIXED = ["fast", "balanced", "random", "balanced"]
# Each waits on 1m and 4m, for pinfu alone.
READY = {"S": "23m456p789p234s99s", "W": "23m456s789s234p99p", "N": "23m567s678p345s88p"}
SOUTH = {"S": READY["S"]}
EAST = {"E": "567m678m11p1122z1p"}


def edited():
    mine = Pattern("two_pungs", "hand.pungs.count == 2")
    return ruleset("hong_kong").derive(patterns={mine: 3}, **{"play.winners": 3})


@pytest.mark.parametrize("name", [*SHIPPED, "edited"])
def test_tiles_and_points_are_conserved_and_every_win_is_legal(name):
    rules = edited() if name == "edited" else ruleset(name)
    played = [
        mjlab.play(rules, players, hands, record=True, workers=1)
        for players, hands in [(MIXED, size(40, 400)), ("fast", size(100, 1000)), ("random", 30)]
    ]
    patterns = set()
    for game in (game for some in played for game in some.games):
        deposits = game.replay(len(game.log)).table["public"]["deposits"]
        assert sum(game.gains.values()) + deposits == 0
        wins = wins_in(game)
        for win, discarder, total, collected in wins:
            score = score_win(win, rules, discarder)
            assert (score.legal, score.total, score.gain) == (True, total, collected)
            patterns |= {*score.patterns}
        if len(wins) == 1 and name not in ("riichi", "classical"):
            assert game.gains == score.payments
    assert len(patterns) > 5 and ("two_pungs" in patterns) == (name == "edited")
    assert all(some.frame.mean_gain.sum() == pytest.approx(0, abs=1e-6) for some in played)


def test_pymahjonggb_rescores_mcr_wins():
    hands, wins = size(300, 2600), 0
    for game in mjlab.play("mcr", "balanced", hands, record=True, workers=1).games:
        for win, _, total, _ in wins_in(game):
            assert total == sum(points for points, _ in MahjongFanCalculator(*for_mahjong_gb(win)))
            wins += 1
    assert wins >= size(200, 2000)


def test_a_win_beats_a_pung_which_beats_a_chow():
    hands, moves = {"S": "12m", "W": "33m", "N": "45m456p789p234s99s"}, {}
    for who, move, what in (
        ("S", "chow 123m", e.MELDED),
        ("W", "pung", e.MELDED),
        ("N", "win", e.WON),
    ):
        moves[who] = move
        log = rigged(hands, "3m", moves).game.log
        after = log[(log[:, 0] == e.DISCARDED).argmax() + 1]
        assert after[:2].tolist() == [what, "ESWN".index(who)]


def test_only_the_next_seat_can_chow():
    asked = rigged({"S": "12m", "W": "12m", "N": "12m"}, "3m", {}).asked
    assert [p.seat for p in asked if p.left == 69 and "chow 123m" in p.options] == ["South"]


def test_furiten_on_a_discard_of_ones_own():
    assert rigged(SOUTH, "7z 1m 4m", {}).winnable("S") == []
    lax = ruleset("riichi").derive(**{"play.furiten": False})
    assert rigged(SOUTH, "7z 1m 4m", {}, lax).winnable("S")[0] == "4m"


def test_a_passed_win_bars_others_for_a_turn_or_after_riichi_for_good():
    draws = "7z 7z 1m 1m 7z 7z 4m"
    assert rigged(SOUTH, draws, {}).winnable("S")[:2] == ["1m", "4m"]
    assert rigged(SOUTH, draws, {"S": "riichi 7z"}).winnable("S") == ["1m"]


@pytest.mark.parametrize(
    "draws, north, ippatsu",
    [
        ("7z 7z 1m", "", True),
        ("7z 7z 6z 7z 7z 1m", "", True),
        ("7z 7z 6z 7z 7z 5z 1m", "", False),
        ("7z 7z 6z 1m", "pung, 5z", False),
    ],
)
def test_ippatsu_lasts_until_a_call_or_the_next_discard(draws, north, ippatsu):
    hand = rigged(SOUTH | {"N": "566z"}, draws, {"S": "riichi 7z, win", "N": north})
    assert hand.game.winners == ["South"] and ("ippatsu" in hand.patterns) == ippatsu


ROBBED = "1m 6z 6z 7z 1m", {"S": "riichi 7z, win", "W": "pung, 7z, kong 1m"}


def test_a_robbed_kong_turns_no_indicator_and_spoils_no_ippatsu():
    hand = rigged(SOUTH | {"W": "11m7z"}, *ROBBED)
    assert {"ippatsu", "robbing_a_kong"} <= {*hand.patterns}
    assert len(hand.game.events(e.TURNED_UP)) == 1


@pytest.mark.parametrize(
    "held, draws, moves, at_once",
    [
        ("1111m", "7z 7z 7z", "kong 1m", True),
        ("111m", "1m", "kong 1m", False),
        ("11m7z", "1m 6z 6z 6z 1m", "pung, 7z, kong 1m", False),
    ],
)
def test_only_a_concealed_kongs_indicator_is_turned_before_the_discard(held, draws, moves, at_once):
    asked = rigged({"W": held}, draws, {"W": moves}).asked
    drawing, following, *_ = (p for p in asked if [m.form for m in p.melds["West"]] == ["kong"])
    assert (len(drawing.indicators), len(following.indicators)) == (1 + at_once, 2)


def test_a_kong_after_riichi_must_keep_the_wait():
    for held, allowed in ("111m456p789p23s99s", True), ("1113m456p789p234s", False):
        asked = rigged({"E": held}, "7z 7z 7z 7z 1m", {"E": "riichi 7z"}).asked
        position = next(p for p in asked if p.drawn == "1m")
        assert ("kong 1m" in position.options) == allowed


@pytest.mark.parametrize("rules", ["riichi", "mcr"])
def test_swap_calling(rules):
    for held, move, swaps in ("1234m", "chow 234m", {"1m", "4m"}), ("444m", "pung", {"4m"}):
        position = rigged({"S": held}, "4m", {"S": move}, rules).after_call("S")
        barred = {*position.hand.tiles} - {*position.discards}
        assert barred == (swaps if rules == "riichi" else set())


def test_only_the_first_of_two_winners_takes_counters_and_deposits():
    moves = {"S": "win", "W": "win"}
    hand = rigged(READY, "1m", moves, indicators="7z", counters=2, deposits=1000)
    assert hand.gains == [-2600, 2600, 1000, 0]
    assert rigged(READY, "1m", moves, "zung_jung").game.winners == ["South"]
    hand = rigged(READY, "7z 7z 1m", {"S": "win", "N": "win"}, indicators="7z", counters=1)
    assert hand.gains == [0, 1000, -2300, 1300]


def test_a_riichi_discard_pays_its_deposit_unless_it_deals_in():
    moves = {"E": "riichi 1m", "S": "win"}
    assert rigged(EAST | SOUTH, "1m", moves, indicators="7z").gains == [-1000, 1000, 0, 0]
    hand = rigged(EAST | SOUTH, "1m", moves | {"S": "chow 123m"})
    assert hand.after_call("S").scores["East"] == 24_000


@pytest.mark.parametrize(
    "hands, draws, moves, ending, stake",
    [
        ({"E": "19m19p19s123z"}, "", {"E": "abort"}, "nine terminals", 0),
        ({}, "2z 2z 2z 2z", {}, "four winds", 0),
        (EAST | READY, "7z 7z 7z 7z", dict.fromkeys("ESWN", "riichi 7z"), "four riichi", 1000),
        (READY, "1m", dict.fromkeys("SWN", "win"), "three winners", 0),
        (
            {"E": "11112222m", "S": "33334444p"},
            "",
            {"E": "kong 1m, kong 2m", "S": "kong 3p, kong 4p"},
            "four kongs",
            0,
        ),
    ],
)
def test_abortive_draws(hands, draws, moves, ending, stake):
    hand = rigged(hands, draws, moves)
    assert (hand.game.ending, hand.gains) == (ending, [-stake] * 4)


def test_near_misses_of_abortive_draws_play_on():
    four = {"E": "kong 1m, kong 2m, kong 3m, kong 4m"}
    alone = rigged({"E": "1111222233334m"}, "4m 4m 4m", four)
    assert len(alone.game.events(e.MELDED)) == 4
    eight = rigged({"E": "19m19p19s12z23456m"}, "2p", {"E": "abort"})
    for hand in alone, eight, rigged({}, "5z 5z 5z 5z", {}):
        assert hand.game.ending == "exhausted wall"


@pytest.mark.parametrize(
    "last, gains",
    [("1z 1z 1z 9p", [0, -32_300, 0, 32_300]), ("9p", [-16_000, -16_300, 0, 32_300])],
)
def test_whoever_feeds_the_third_dragon_is_liable(last, gains):
    moves = {"N": "pung, 4s, pung, 6s, pung, 3z, win"}
    hand = rigged({"N": "3556677z123m9p46s"}, f"5z 6z 1z 7z {last}", moves, counters=1)
    assert hand.gains == gains


@pytest.mark.parametrize(
    "ready, gains",
    [
        ("", [0, 0, 0, 0]),
        ("S", [-1000, 3000, -1000, -1000]),
        ("SN", [-1500, 1500, -1500, 1500]),
        ("SWN", [-3000, 1000, 1000, 1000]),
        ("ESWN", [0, 0, 0, 0]),
    ],
)
def test_draw_payments(ready, gains):
    assert rigged({who: (EAST | READY)[who] for who in ready}, "", {}).gains == gains


def test_a_river_of_terminals_is_paid_unless_one_was_claimed():
    draws = " ? ? ? ".join(["5z", *["1z", "2z", "3z", "4z"] * 4, "6z"])
    hand = rigged({"S": "55z"}, draws, {})
    assert (hand.game.ending, hand.gains) == ("river of terminals", [12_000, -4000, -4000, -4000])
    claimed = rigged({"S": "55z"}, draws.replace("? ", "", 1), {"S": "pung"})
    assert claimed.game.ending == "exhausted wall"


def test_classical_losers_settle_among_themselves():
    """South wins with 100; East has 40, West 16 and North 8. East pays and collects double."""
    hands = {"S": "111m999m111p13s55z", "E": "666z999p222p3467s"}
    hands |= {"W": "111999s2346m468p", "N": "3334445678m357p"}
    hand = rigged(hands, "3z 3z 3z 3z 4z 2s", {"S": "win"}, "classical")
    assert hand.gains == [-88, 400, -140, -172]


def test_a_classical_loser_scores_a_robbed_kong_as_a_pung():
    hands = {"E": "2468m2468p2468s1z", "W": "118m147p136s4567z", "N": "3579m3579p357s23z"}
    moves = ROBBED[1] | {"S": "pass, win"}
    *_, west, north = rigged(SOUTH | hands, ROBBED[0], moves, "classical").gains
    assert west - north == 4 * 4  # 4 from North, who also loses them, and 8 from East


def resumed(position, first, hands=4):
    """Play on from a position, with every position that anyone meets."""
    met = []
    players = [mjlab.player(met.append, name=f"seat {number}") for number in range(4)]
    return mjlab.play(position.rules, players, hands, start=position, first=first, workers=1), met


@pytest.mark.parametrize("rules", SHIPPED)
def test_play_goes_on_from_a_turn_a_call_or_an_offer(rules):
    seen = []
    mjlab.play(rules, mjlab.player(seen.append, base="balanced"), 4, workers=1)
    for fits in lambda p: p.drawn, lambda p: p.discards and not p.drawn, lambda p: p.offer:
        fitting = [p for p in seen if fits(p) and "win" not in p.options]
        for start in fitting[:: 1 + len(fitting) // size(2, 10)]:
            first = "pung" if "pung" in start.options else (start.discards or ["pass"])[-1]
            played, met = resumed(start, first)
            assert played.endings.sum() == 4
            assert played.frame.mean_gain.sum() == pytest.approx(start.public["deposits"])
            done = len(start.rivers[start.seat])
            for position in met:
                assert position.hand.size - bool(position.discards) == start.hand.size // 3 * 3 + 1
                assert min(position.unseen.values()) >= 0 and max(position.unseen.values()) <= 4
                assert position.indicators[: len(start.indicators)] == start.indicators
                if start.discards:
                    assert position.rivers[start.seat][done] == first
            if first == "pung":
                assert any(len(p.melds[start.seat]) > len(start.hand.melds) for p in met)


def test_a_position_keeps_its_kong_and_its_ippatsu():
    robbed = rigged(SOUTH | {"W": "11m7z"}, *ROBBED)
    replaced = rigged({"W": "111m456p789p23s99s"}, "1m 4s", {"W": "kong 1m, win"})
    assert "kong_replacement" in replaced.patterns
    for hand in robbed, replaced:
        played, _ = resumed(hand.asked[-1], "win")
        scored = played.patterns(0).scored.drop("ura_dora")
        assert {*scored.index[scored == 4]} == {*hand.patterns} - {"ura_dora"}
    for hand, first in (robbed, "pass"), (replaced, "4s"):
        _, met = resumed(hand.asked[-1], first)
        later = [p for p in met if len(p.rivers["West"]) > len(hand.asked[-1].rivers["West"])]
        assert later and all(len(p.indicators) >= 2 for p in later)
