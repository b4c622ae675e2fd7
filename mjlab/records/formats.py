"""Cut the text of a record into hands: MJAI, Tenhou XML, Tenhou JSON or links to Tenhou's viewer.

jansou parses each hand apart, so that one which cannot be read costs no other.
"""

import json
import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple
from urllib.parse import unquote
from xml.etree import ElementTree

from mjlab.records.transcribe import DEPOSIT

FOREIGN = "it is not an MJAI, Tenhou XML or Tenhou JSON record"
CUT = "it is cut off or damaged: fetch it again"
THREE = "it is a three-player game, and only four-player games are read"
HIDDEN = "it hides some tiles: use the full record, not one seat's view"
LINK = re.compile(r"tenhou\.net/\d/[^#\s]*#json=")

_EVENTS = (
    *("start_game", "start_kyoku", "tsumo", "dahai", "chi", "pon", "daiminkan", "ankan", "kakan"),
    *("reach", "reach_accepted", "dora", "hora", "ryukyoku", "end_kyoku", "end_game", "none"),
)
_OPENING: dict[str, Any] = {"scores": [25_000] * 4, "kyotaku": 0}  # where MJAI states neither
_NAGASHI = ("Nagashi Mangan", "Mangan at Draw")  # tensoul's names, which jansou does not know
_NO_RED_FIVES, _NO_OPEN_SIMPLES, _THREE_PLAYERS = 0x02, 0x04, 0x10  # bits of Tenhou's game type

Event = dict[str, Any]


class RecordedHand(NamedTuple):
    parse: Callable[[], Any]  # gives jansou's game, of this hand alone
    names: Any
    red_fives: bool = True
    open_simples: bool = True


def hands_in(text: str) -> Iterator[RecordedHand]:
    """The hands before any fault, which is then raised. The content tells the format."""
    text = re.sub(r"(?m)^```\w* *$", "", re.sub("\r\n?", "\n", text))
    is_json = re.match(r"\s*[{[]", text)
    # Starting at the root leaves out a declared encoding that may no longer be true.
    if root := re.match(r"(?s)(?:<\?xml[^>]*>|<!--.*?-->|\s)*+(?=<mjloggm)", text):
        yield from _tenhou_xml(text[root.end() :])
    elif is_json and re.search(r'"type"\s*:\s*"start_(game|kyoku)"', text):
        yield from _mjai(text)
    elif is_json and re.search(r'"log"\s*:\s*\[\s*(\[\s*\[|\])', text):
        for _, game in _json_values(text):
            yield from _tenhou_json(game)
    elif links := LINK.split(text)[1:]:
        for link in links:  # the decoder ignores what follows the JSON, such as &ts=0
            yield from _tenhou_json(json.JSONDecoder().raw_decode(unquote(link))[0])
    else:
        raise ValueError(FOREIGN if text.strip() else "it is empty")


def _json_values(text: str) -> Iterator[tuple[str, Any]]:
    """Each of several JSON values in a row, or each item of one array, and where it stands."""
    decode, start, end, line = json.JSONDecoder().raw_decode, 0, 0, 1
    while found := re.compile(r"\S").search(text, end):
        start, line = found.start(), line + text.count("\n", start, found.start())
        try:
            value, end = decode(text, start)
        except json.JSONDecodeError:
            raise ValueError(f"it is cut off or damaged at line {line}: fetch it again") from None
        if isinstance(value, dict):
            value = value.get("mjai_log", value)  # the game inside a report of mjai-reviewer's
        if isinstance(value, list):
            yield from ((f"item {number}", item) for number, item in enumerate(value, 1))
        else:
            yield f"line {line}", value


def _tenhou_xml(text: str) -> Iterator[RecordedHand]:
    from jansou.io.mjlog import parse_mjlog

    # Unlike a whole parse, this gives the tree as far as a cut.
    parser: Any = ElementTree.XMLPullParser(["start"])
    parser.feed(text)
    root, *_ = (element for _, element in parser.read_events())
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
        cut = hand is hands[-1] and "</mjloggm" not in text  # perhaps between two wins
        if cut or (hand.find("AGARI") is None and hand.find("RYUUKYOKU") is None):
            raise ValueError(CUT)
        parse = partial(parse_mjlog, ElementTree.tostring(hand))
        red_fives, open_simples = not game_type & _NO_RED_FIVES, not game_type & _NO_OPEN_SIMPLES
        yield RecordedHand(parse, names, red_fives, open_simples)


def _check_deal(deal: list[Any]) -> None:
    hidden = [not tiles or "?" in tiles for tiles in deal]
    # Some writers deal unknown tiles to the empty fourth seat.
    if len(deal) == 3 or hidden == [False, False, False, True]:
        raise ValueError(THREE)
    if any(hidden):
        raise ValueError(HIDDEN)


def _tenhou_hand(hand: list[Any]) -> Any:
    from jansou.io.tenhou_json import parse_tenhou_json

    # jansou needs a result, and a text for each score. Hands written by hand may have neither.
    ending, *details = (hand[16:] and hand[16]) or ["不明"]
    details[1::2] = [[*win[:3], ""] for win in details[1::2]]
    result = ["流し満貫" if ending in _NAGASHI else ending, *details]
    return parse_tenhou_json({"name": [""] * 4, "log": [[*hand[:16], result]]})


def _tenhou_json(game: Any) -> Iterator[RecordedHand]:
    rule = game.get("rule") or {}
    reds = [rule[key] for key in ("aka", "aka51", "aka52", "aka53") if key in rule]
    # Tenhou's own title, such as 鳳南喰赤, has 喰 for open All Simples. Converters write anything.
    closed_simples = re.fullmatch("四?[般上特鳳]?[東南]赤?速?", str(rule.get("disp", "")))
    for hand in game["log"]:
        _check_deal(hand[4:13:3] if len(hand) == 14 else hand[4:16:3])
        parse = partial(_tenhou_hand, hand)
        yield RecordedHand(parse, game.get("name"), any(reds) or not reds, not closed_simples)


def _type_of(where: str, event: Event) -> str:
    """jansou passes over an unknown event, which could be a misspelt riichi."""
    if (what := event.get("type")) in ("kita", "nukidora"):
        raise ValueError(THREE)
    if what not in _EVENTS:
        raise ValueError(f"{where} has the unknown type {what!r}")
    if type(event.get("actor", 0)) is not int:
        raise ValueError(f"{where} has the actor {event['actor']!r}, not a whole number")
    return what


def _mjai(text: str) -> Iterator[RecordedHand]:
    from jansou.io.mjai import parse_mjai

    head, standing, hand = {"type": "start_game"}, _OPENING, list[Event]()
    for where, event in _json_values(text):
        what = _type_of(where, event)
        if hand and what in ("start_game", "start_kyoku", "end_game"):
            raise ValueError(f"an end_kyoku is missing before {where}")
        if what == "start_game":
            head, standing = event, _OPENING
        elif what == "start_kyoku":
            _check_deal(event["tehais"])
            hand = [standing | event]
        elif hand:
            hand.append(event)
        elif what not in ("end_game", "none"):
            raise ValueError(f"a start_kyoku is missing before {where}")
        standing = _standing_after(event, standing)
        if what == "end_kyoku":
            lines, hand = "\n".join(map(json.dumps, [head, *hand])), []
            yield RecordedHand(partial(parse_mjai, lines.encode()), head.get("names"))
    if hand:
        raise ValueError(CUT)


def _standing_after(event: Event, standing: Event) -> Event:
    """The scores and the deposits on the table, as `start_kyoku` would state them."""
    deltas, sticks = event.get("deltas") or [0] * 4, standing["kyotaku"]
    if event["type"] == "reach_accepted":
        deltas, sticks = [-DEPOSIT * (actor == event["actor"]) for actor in range(4)], sticks + 1
    scores = [score + delta for score, delta in zip(standing["scores"], deltas)]
    found = {"scores": scores, "kyotaku": 0 if event["type"] == "hora" else sticks}
    return {key: event.get(key, value) for key, value in found.items()}
