"""A riichi hand as a link to Tenhou's viewer. The link holds the whole hand, in Tenhou's JSON."""

import json
from dataclasses import replace
from typing import Any
from urllib.parse import quote

from mjlab.game import events as e
from mjlab.game.log import Game
from mjlab.game.replay import scores_of
from mjlab.game.seat_view import meld_of
from mjlab.game.state import DECLARED, DRAWN, KIND_OF, TILE_NAMES
from mjlab.hands.readings import NONE
from mjlab.records.mjai import check_rules
from mjlab.rules.score import Score
from mjlab.runs.inputs import whole_number

VIEWER = "https://tenhou.net/6/#json="

_CODES = [*(10 * (kind // 9 + 1) + kind % 9 + 1 for kind in range(34)), 51, 52, 53]  # red last
_JUST_DRAWN = 60
# A call's letter, and where it and the claimed tile stand: from the left, across or the right.
_CALLS = {"chow": ("c", [0]), "pung": ("p", [0, 1, 2]), "kong": ("m", [0, 1, 3])}
_LIMITS = {2000: "満貫", 3000: "跳満", 4000: "倍満", 6000: "三倍満", 8000: "役満"}
_ABORTS = {
    "nine terminals": "九種九牌",
    "four winds": "四風連打",
    "four riichi": "四家立直",
    "four kongs": "四槓散了",
    "three winners": "三家和了",
}


def _by_player(game: Game, by_seat: Any) -> list[Any]:
    return [by_seat[(player + game.turned) % 4] for player in range(4)]


def _in_order(tiles: list[int]) -> list[int]:
    return [_CODES[tile] for tile in sorted(tiles, key=lambda tile: (KIND_OF[tile], tile))]


def _set(tiles: list[int], letter: str, marked: int, place: int) -> str:
    """The set's tiles, with one moved to this place and the letter before it."""
    rest = [*map(str, _in_order(tiles))]
    rest.remove(str(_CODES[marked]))
    return "".join([*rest[:place], letter, str(_CODES[marked]), *rest[place:]])


def _play(game: Game) -> list[list[Any]]:
    """For each player in turn: the deal, what they took, and what they gave."""
    seats: list[tuple[list[Any], ...]] = [([], [], []) for _ in range(4)]
    offer, offerer, pungs = NONE, NONE, dict[int, str]()
    for what, seat, item, detail in game.log.tolist():
        dealt, took, gave = seats[seat]
        if what == e.DEALT:
            dealt.append(item)
        elif what == e.DREW:
            took.append(_CODES[item])
        elif what == e.DISCARDED:
            offer, offerer, code = item, seat, _JUST_DRAWN if detail & DRAWN else _CODES[item]
            gave.append(f"r{code}" if detail & DECLARED else code)
        elif what == e.ADDED:
            gave.append(pungs[KIND_OF[item]].replace("p", f"k{_CODES[item]}"))
        elif what == e.MELDED:
            meld = meld_of(item, detail)
            tiles = [*map(TILE_NAMES.index, meld.tiles)]
            if not meld.claimed:
                gave.append(_set(tiles, "a", max(tiles), 3))
                continue
            letter, places = _CALLS[meld.form]
            took.append(_set(tiles, letter, offer, places[(seat - offerer) % 4 - 1]))
            if meld.form == "pung":
                pungs[meld.kind] = took[-1]
            elif meld.form == "kong":
                gave.append(0)  # no discard follows, and the two lists must keep in step
    return [one for dealt, *rest in _by_player(game, seats) for one in (_in_order(dealt), *rest)]


def _score_texts(score: Score, dealer: bool, self_draw: bool) -> list[str]:
    """Such as 30符1飜1000点, then the patterns. The viewer needs their endings to be just so."""
    worth, shares = score.gain // (6 if dealer else 4), sorted(score.payments.values())
    size = _LIMITS.get(min(worth, max(_LIMITS)), f"{score.basic_points}符{score.total}飜")
    paid = f"{-shares[0]}点∀" if dealer else f"{-shares[1]}-{-shares[0]}点"
    yakuman = score.sheet["limit_hand"]
    patterns = (f"{one.title}({'役満' if yakuman else f'{one.value}飜'})" for one in score.working)
    return [size + (paid if self_draw else f"{score.gain}点"), *patterns]


def _result(game: Game) -> list[Any]:
    if game.ending in _ABORTS:
        return [_ABORTS[game.ending]]
    paid = [[0] * 4]  # for a draw, then for each win
    for what, seat, item, _ in game.log.tolist():
        if what == e.WON:
            paid.append([0] * 4)
        elif what == e.PAID:
            paid[-1][seat] += item
    if game.ending == "river of terminals":
        return ["流し満貫", _by_player(game, paid[0])]
    if not game.winners:
        alike = {0: ["全員不聴"], 4: ["全員聴牌"]}
        return alike.get(len(game.events(e.READY)), ["流局", _by_player(game, paid[0])])
    result: list[Any] = ["和了"]
    scores = scores_of(replace(game, setting=game.setting._replace(counters=0)))
    for (_, seat, _, payer), gains, score in zip(game.events(e.WON).tolist(), paid[1:], scores):
        # Whoever is liable pays a self-draw alone, and half of another's discard.
        others = [other for other in range(4) if gains[other] < 0 and other != payer]
        named = seat, seat if payer == NONE else payer, others[0] if len(others) == 1 else seat
        texts = _score_texts(score, seat == 0, payer == NONE)
        result += [_by_player(game, gains), [*((one - game.turned) % 4 for one in named), *texts]]
    return result


def link_to(games: list[Game], hand: int) -> str:
    game = games[whole_number(hand, "hand", 0, len(games) - 1)]
    check_rules(game.rules)
    setting, settings, shown = game.setting, game.rules.settings, game.events(e.TURNED_UP)[:, 2]
    sticks = setting.deposits // settings["play.riichi"]
    log = [
        [4 * setting.round + -game.turned % 4, setting.counters, sticks],
        _by_player(game, setting.scores),
        [_CODES[tile] for tile in shown],
        [_CODES[tile] for tile in game.events(e.URA)[: len(shown), 2]],
        *_play(game),
        _result(game),
    ]
    rule = {"disp": "", "aka": int(settings["wall.red_fives"])}
    whole = {"title": ["", ""], "name": game.names, "rule": rule, "log": [log]}
    return VIEWER + quote(json.dumps(whole, separators=(",", ":")), safe=",")
