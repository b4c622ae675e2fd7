"""Cut the text of a record into hands: MJAI, Tenhou XML, Tenhou JSON or links to Tenhou's viewer.

jansou parses each hand apart, so that one which cannot be read costs no other.
"""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple
from urllib.parse import unquote
from xml.etree import ElementTree

from mjlab.records.transcribe import DEPOSIT

FOREIGN = "it is not an MJAI, Tenhou XML or Tenhou JSON record"
CUT = "it is cut off or damaged: fetch it again"
THREE = "it is a three-player game, and only four-player games are read"
LINK = re.compile(r"tenhou\.net/\d/[^#\s]*#json=([^&\n]*)")

_EVENTS = (
    *("start_game", "start_kyoku", "tsumo", "dahai", "chi", "pon", "daiminkan", "ankan", "kakan"),
    *("reach", "reach_accepted", "dora", "hora", "ryukyoku", "end_kyoku", "end_game", "none"),
    *("kita", "nukidora"),
)
_START = 25_000  # each score, where MJAI gives none
_NO_RED_FIVES, _NO_OPEN_SIMPLES, _THREE_PLAYERS = 0x02, 0x04, 0x10  # bits of Tenhou's game type

Event = dict[str, Any]


class RecordedHand(NamedTuple):
    parse: Callable[[], Any]  # gives jansou's game, of this hand alone
    names: Any
    red_fives: bool = True
    open_simples: bool = True


def hands_in(text: str) -> list[RecordedHand]:
    """The content tells the format, not the file's name."""
    # Starting at the root leaves out a declared encoding that may no longer be true.
    if root := re.match(r"(?s)(?:<\?xml[^>]*>|<!--.*?-->|\s)*+(?=<mjloggm)", text):
        return list(_tenhou_xml(text[root.end() :]))
    if text.startswith(("{", "[")):
        if re.search(r'"type"\s*:\s*"start_(game|kyoku)"', text):
            return list(_mjai(text))
        if re.search(r'"log"\s*:\s*\[\s*(\[\s*\[|\])', text):
            return [hand for _, game in _json_values(text) for hand in _tenhou_json(game)]
    if links := LINK.findall(text):
        decode = json.JSONDecoder().raw_decode  # it ignores what follows, such as a quotation mark
        return [hand for link in links for hand in _tenhou_json(decode(unquote(link))[0])]
    raise ValueError(FOREIGN if text else "it is empty")


def _json_values(text: str) -> Iterator[tuple[str, Any]]:
    """Each of several JSON values in a row, or each item of one array, and where it stands."""
    decode, blanks = json.JSONDecoder().raw_decode, re.compile(r"\s*")
    text, at, line = re.sub("\r\n?", "\n", text), 0, 1
    while at < len(text):
        try:
            value, end = decode(text, at)
        except json.JSONDecodeError:
            raise ValueError(f"it is cut off or damaged at line {line}: fetch it again") from None
        if isinstance(value, list):
            yield from ((f"item {number}", item) for number, item in enumerate(value, 1))
        else:
            yield f"line {line}", value
        end = blanks.match(text, end).end()  # type: ignore[union-attr]
        at, line = end, line + text.count("\n", at, end)


def _tenhou_xml(text: str) -> Iterator[RecordedHand]:
    from jansou.io.mjlog import parse_mjlog

    root = ElementTree.fromstring(text)
    if (lobby := root.find("GO")) is None:
        raise ValueError("it has no <GO> element, which gives the rules")
    game_type = int(lobby.get("type", "0"))
    if game_type & _THREE_PLAYERS:
        raise ValueError(THREE)
    players = next(root.iter("UN"), root)
    names = [unquote(players.get(f"n{n}", "")) for n in range(4)]
    hands: list[ElementTree.Element] = []
    for element in root:
        if element.tag == "INIT":
            hands.append(ElementTree.Element("mjloggm"))
            hands[-1].append(lobby)
        # jansou would drop the second of two wins if a player left or came back between them.
        if hands and element.tag not in ("BYE", "UN"):
            hands[-1].append(element)
    for hand in hands:
        if hand.find("AGARI") is None and hand.find("RYUUKYOKU") is None:
            raise ValueError(CUT)
        parse = partial(parse_mjlog, ElementTree.tostring(hand))
        red_fives, open_simples = not game_type & _NO_RED_FIVES, not game_type & _NO_OPEN_SIMPLES
        yield RecordedHand(parse, names, red_fives, open_simples)


def _tenhou_json(game: Any) -> Iterator[RecordedHand]:
    from jansou.io.tenhou_json import parse_tenhou_json

    if any(len(hand) == 14 or (len(hand) == 17 and not hand[13]) for hand in game["log"]):
        raise ValueError(THREE)  # the fourth seat has no deal
    rule = game.get("rule") or {}
    reds = [rule[key] for key in ("aka", "aka51", "aka52", "aka53") if key in rule]
    # Tenhou's own title, such as 鳳南喰赤, has 喰 for open All Simples. Converters write anything.
    closed_simples = re.fullmatch("四?[般上特鳳]?[東南]赤?速?", str(rule.get("disp", "")))
    for hand in game["log"]:
        parse = partial(parse_tenhou_json, {"name": [""] * 4, "log": [hand]})
        yield RecordedHand(parse, game.get("name"), any(reds) or not reds, not closed_simples)


def _event(where: str, event: Event) -> Event:
    """jansou passes over an unknown event, which could be a misspelt riichi."""
    if (what := event.get("type")) not in _EVENTS:
        raise ValueError(f"{where} has the unknown type {what!r}")
    if type(event.get("actor", 0)) is not int:
        raise ValueError(f"{where} has the actor {event['actor']!r}, not a whole number")
    return event


def _check_mjai(events: list[Event]) -> None:
    types = Counter(event["type"] for event in events)
    starts = [event for event in events if event["type"] == "start_kyoku"]
    hidden = [[not tiles or "?" in tiles for tiles in start["tehais"]] for start in starts]
    # Some writers deal unknown tiles to the empty fourth seat.
    three = any(seats == [False] * 3 + [True] or len(seats) == 3 for seats in hidden)
    if three or types["kita"] or types["nukidora"]:
        raise ValueError(THREE)
    if any(map(any, hidden)):
        raise ValueError("it hides some tiles: use the full record, not one seat's view")
    if types["start_game"] > 1:
        raise ValueError("it holds several games: keep one game to a file")
    for part in "kyoku", "game":
        if types[f"start_{part}"] > types[f"end_{part}"]:
            raise ValueError(f"it is cut off: an end_{part} line is missing")


def _mjai(text: str) -> Iterator[RecordedHand]:
    from jansou.io.mjai import parse_mjai

    events = [_event(where, event) for where, event in _json_values(text)]
    _check_mjai(events)
    head = next((one for one in events if one["type"] == "start_game"), {"type": "start_game"})
    scores, hand = [_START] * 4, list[Event]()
    for event in events:
        if event["type"] == "start_kyoku":  # the original server gives it no scores
            hand, event = [], {"scores": scores} | event
        hand.append(event)
        scores = _scores_after(event, scores)
        if event["type"] == "end_kyoku":
            lines = "\n".join(map(json.dumps, [head, *hand]))
            yield RecordedHand(partial(parse_mjai, lines.encode()), head.get("names"))


def _scores_after(event: Event, scores: list[int]) -> list[int]:
    if "scores" in event:
        return event["scores"]
    deltas = event.get("deltas") or [0] * 4
    if event["type"] == "reach_accepted":
        deltas = [-DEPOSIT * (actor == event["actor"]) for actor in range(4)]
    return [score + delta for score, delta in zip(scores, deltas)]
