"""Tiles as people type them, and as the compact mpsz that mjlab writes."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from mjlab.hands.tiles import COPIES, NAMES, kind

LONGEST = 2000  # characters: room for all 136 tiles in the wordiest form

_SUITS = {"m": "mM萬万", "p": "pP筒饼餅", "s": "sS索条條", "z": "zZ字"}
_HONORS = ("Ee東东", "Ss南", "Ww西", "Nn北", "Pp白", "Ff發发発", "Cc中")
_PICTURES = (*NAMES[27:31], "7z", "6z", "5z", *NAMES[:9], *NAMES[18:27], *NAMES[9:18])

_SUIT = {sign: suit for suit, signs in _SUITS.items() for sign in signs}
_RANK = dict(zip("0123456789一二三四五六七八九伍", "01234567891234567895"))
_WHOLE = {sign: f"{rank}z" for rank, signs in enumerate(_HONORS, 1) for sign in signs} | {
    chr(0x1F000 + offset): name for offset, name in enumerate(_PICTURES)
}
_RED = "rR赤"
_CLOSERS = {"[": "]", "(": ")"}
_BLANK = re.compile(r"[\s,、\u200b\ufe0e\ufe0f\ufeff]")


class Group(NamedTuple):
    """Tiles in typed order, with the bracket that opens them, if any, and its place in the text."""

    names: list[str]
    bracket: str = ""
    place: int = 0


def fault(text: str, place: int, problem: str) -> ValueError:
    """A one-line error that marks a character of the text."""
    before, after = text[max(place - 30, 0) : place], text[place + 1 : place + 31]
    marked = "".join(c if c.isprintable() else " " for c in f"{before}>>{text[place]}<<{after}")
    return ValueError(f"at character {place + 1} of '{marked}': {problem}")


class _Reader:
    """Reads one character at a time. Ranks wait in a queue until their suit arrives."""

    def __init__(self, text: str) -> None:
        self.text = text
        # Folding full-width forms one by one keeps each character in its place.
        folded = (unicodedata.normalize("NFKC", sign) for sign in text)
        self.signs = "".join(new if len(new) == 1 else old for new, old in zip(folded, text))
        self.groups = [Group([])]
        self.group = self.groups[0]
        self.ranks: list[tuple[str, int]] = []
        self.copies = [0] * len(NAMES)

    def read(self) -> list[Group]:
        for place in range(len(self.signs)):
            sign = self.signs[place]  # looked up late, since a red mark rewrites the five after it
            if sign in _RANK:
                self.ranks.append((_RANK[sign], place))
            elif sign in _RED:
                self.redden(place)
            elif sign in _SUIT and self.ranks:
                self.give_suit(_SUIT[sign])
            elif not _BLANK.match(sign):
                self.other(sign, place)
        self.expect_no_ranks()
        if self.group.bracket:
            closer = _CLOSERS[self.group.bracket]
            raise fault(self.text, self.group.place, f"this meld never ends: add {closer}")
        return self.groups

    def other(self, sign: str, place: int) -> None:
        if sign not in _WHOLE and sign not in _SUIT and sign not in "[]()":
            problem = f"{self.text[place]!r} is not a tile: write tiles as in 123m 406p 789s 11z"
            raise fault(self.text, place, problem)
        self.expect_no_ranks()
        # In "123pp" or "s123" the letter is a slip, not a white dragon or a South wind.
        slip = re.search(r"\d[mpsz][ps]$|^[ps]\d$", self.signs[: max(place + 1, 2)])
        if sign in _WHOLE and not slip:
            self.take(_WHOLE[sign], place)
        elif sign in _SUIT:
            raise fault(self.text, place, "a suit needs its numbers before it, as in 123m")
        elif sign in _CLOSERS and not self.group.bracket:
            self.group = Group([], sign, place)
            self.groups.append(self.group)
        elif sign == _CLOSERS.get(self.group.bracket):
            self.group = self.groups[0]
        else:
            raise fault(self.text, place, "brackets come in pairs, as in [123m] or (1111m)")

    def redden(self, place: int) -> None:
        """The mark may stand before its five (r5m), after it (5rm) or after the suit (5mr)."""
        before = "".join(_RANK.get(sign, sign) for sign in self.signs[max(place - 3, 0) : place])
        if _RANK.get(self.signs[place + 1 : place + 2]) == "5":
            if re.search(r"(?<!\d)5[mps]$", before.lower()):
                raise fault(self.text, place, "either five could be the red one: write it as 0")
            self.signs = f"{self.signs[: place + 1]}0{self.signs[place + 2 :]}"
        elif before[-1:] == "5":
            self.ranks[-1] = ("0", self.ranks[-1][1])
        elif before[-2:-1] == "5" and _SUIT.get(before[-1], "z") != "z":
            self.group.names[-1] = f"0{_SUIT[before[-1]]}"
        else:
            raise fault(self.text, place, "only a five can be red: write 0m, r5m or 5mr")

    def give_suit(self, suit: str) -> None:
        for rank, place in self.ranks:
            if suit == "z" and rank in "089":
                problem = f"there is no {rank}z: honors run from 1z to 7z"
                if re.fullmatch(r"0(\d)(\1)0", "".join(rank for rank, _ in self.ranks[-4:])):
                    problem += f", and a concealed kong is written ({self.ranks[-2][0] * 4}z)"
                raise fault(self.text, place, problem)
            self.take(rank + suit, place)
        self.ranks.clear()

    def take(self, name: str, place: int) -> None:
        self.copies[kind(name)] += 1
        if self.copies[kind(name)] > COPIES:
            raise fault(self.text, place, f"a fifth {NAMES[kind(name)]}: there are only four")
        self.group.names.append(name)

    def expect_no_ranks(self) -> None:
        if self.ranks:
            place, problem = self.ranks[-1][1], "no suit follows: add m, p, s or z"
            # MCR calculators say who gave the tile. To them [1111p] is concealed, so do not guess.
            if re.search(r"[^\d\s],\s*\d]$", self.signs[: place + 2]):
                problem = "leave out who gave the tile: write [123p], and (1111p) if concealed"
            raise fault(self.text, place, problem)


def read(text: str) -> list[Group]:
    """The loose tiles of a text, then each of its bracketed groups."""
    if not isinstance(text, str):
        raise ValueError(f"tiles must be text such as '123m 55z', not {type(text).__name__}")
    if len(text) > LONGEST:
        raise ValueError(f"{len(text):,} characters is too long for tiles: use at most {LONGEST:,}")
    return _Reader(text).read()


def tiles(text: str) -> list[str]:
    """The names of loose tiles, in typed order: "31m E" is ["3m", "1m", "1z"]."""
    loose, *melds = read(text)
    if melds:
        raise fault(text, melds[0].place, "a meld does not belong here: leave out the brackets")
    return loose.names


def tile(text: str) -> str:
    """The name of exactly one tile: "5mr" is "0m"."""
    names = tiles(text)
    if len(names) != 1:
        raise ValueError(f"{text!r} is {len(names)} tiles: give exactly one, such as 5m")
    return names[0]


def notation(names: Iterable[str]) -> str:
    """Tiles as compact mpsz, in the order given: ["1m", "2m", "1z"] is "12m1z"."""
    runs = groupby(names, key=lambda name: NAMES[kind(name)][1])
    return "".join("".join(name[0] for name in run) + suit for suit, run in runs)
