"""A position as lines of text. Its facts are the keyword arguments of `position`."""

import re
import unicodedata
from collections.abc import Mapping
from typing import Any

from mjlab.game.state import DECLARED, DRAWN, TAKEN
from mjlab.hands.hand import tiles
from mjlab.hands.tiles import SEATS
from mjlab.rules.rulesets import PARTIAL, SHIPPED, RuleSet, parse_rules, ruleset
from mjlab.rules.wins import wind
from mjlab.runs.inputs import plain, unknown

VERSION, LONGEST = 1, 200_000
MARKS = {"*": DRAWN, "!": DECLARED, "^": TAKEN}
_RULES_FOLLOW = "--- rules ---"
_SWITCHES = ("replacement", "ippatsu", "double_riichi")
_KEYS: tuple[str, ...] = (
    "rules",
    "seat",
    "round",
    "hand",
    "drawn",
    "offer",
    "offerer",
    "indicators",
    "left",
)
_KEYS += ("counters", "deposits", "missed", "options", *_SWITCHES)
_BY_SEAT = {"river": "rivers", "melds": "melds", "riichi": "riichi", "score": "scores"}
_BY_SEAT |= {"flowers": "flowers", "passed": "passed"}

River = list[tuple[str, int]]


def read_river(text: object) -> River:
    """Tiles and their marks, from "19m 3p* 7s!^" or a list of such texts."""
    if isinstance(text, list | tuple) and all(isinstance(each, str) for each in text):
        text = " ".join(text)
    if not isinstance(text, str):
        raise ValueError(f'a river is text such as "1z 9m* 3p!", not {text!r}')
    river: River = []
    for part in re.split(r"([*!^])", unicodedata.normalize("NFKC", text)):
        if part not in MARKS:
            river += [(name, 0) for name in tiles(part)]
        elif river:
            river[-1] = river[-1][0], river[-1][1] | MARKS[part]
        else:
            raise ValueError(f"the mark {part} goes after its tile, as in 3p{part}")
    return river


def write_river(river: River) -> str:
    return " ".join(
        name + "".join(sign for sign, mark in MARKS.items() if marks & mark)
        for name, marks in river
    )


def is_position(text: object) -> bool:
    return isinstance(text, str) and bool(re.search(r"(?im)mjlab\s+position|hand\s*[:：]", text))


def write(rules: RuleSet, facts: Mapping[str, Any]) -> str:
    name = next((name for name in SHIPPED + PARTIAL if ruleset(name) == rules), None)
    lines = [f"mjlab position {VERSION}"]
    if name:
        lines.append(f"rules: {name}")
    for key in (key for key in _KEYS if key in facts):
        value = ("yes" if facts[key] else "no") if key in _SWITCHES else facts[key]
        lines.append(f"{key}: {value}")
    for seat in SEATS:
        held = {word: facts.get(key, {}) for word, key in _BY_SEAT.items()}
        lines += [f"{seat} {word}: {each[seat]}" for word, each in held.items() if seat in each]
    return "\n".join([*map(str.rstrip, lines), *([] if name else [_RULES_FOLLOW, rules.text()])])


def read(text: str) -> dict[str, Any]:
    if len(text) > LONGEST:
        raise ValueError(f"a position's text has at most {LONGEST:,} characters")
    text, _, own_rules = "\n".join(text.lstrip("\ufeff").splitlines()).partition(_RULES_FOLLOW)
    facts: dict[str, Any] = {"rules": parse_rules(own_rules, "rules")} if own_rules else {}
    for number, line in enumerate(text.splitlines(), 1):
        try:
            _read_line(unicodedata.normalize("NFKC", line).partition("#")[0].strip(), facts)
        except ValueError as error:
            raise ValueError(f"line {number}: {error}") from None
    if "hand" not in facts:
        raise ValueError('a position needs a line such as "hand: 123m456p789s11223z"')
    return facts


def _read_line(line: str, facts: dict[str, Any]) -> None:
    if found := re.fullmatch(r"(?i)mjlab\s+position\s+(\d{1,9})", line):
        if int(found[1]) > VERSION:
            raise ValueError(f"format {found[1]} is newer than this mjlab: upgrade mjlab")
    elif line and not line.startswith("```"):
        key, colon, value = (part.strip() for part in line.partition(":"))
        if not colon:
            raise ValueError(f'write "name: value", such as "seat: S", not {line[:40]!r}')
        key, (seat, _, word) = plain(key), plain(key).partition("_")
        if word in _BY_SEAT:
            facts, key = facts.setdefault(_BY_SEAT[word], {}), SEATS[wind(seat, "a line's seat")]
        elif key not in _KEYS:
            known = [*_KEYS, *(f"{each} {word}" for each in SEATS for word in _BY_SEAT)]
            raise ValueError(unknown("name", line.partition(":")[0], known))
        if key in facts:
            raise ValueError(f"{line.partition(':')[0]} is given twice")
        if key in _SWITCHES and plain(value) not in ("yes", "no"):
            raise ValueError(f"{key} must be yes or no, not {value[:40]!r}")
        facts[key] = plain(value) == "yes" if key in _SWITCHES else value
