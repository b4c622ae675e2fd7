"""The American tiles, and the notation of a card's line."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import groupby, permutations, product
from typing import NamedTuple

from mjlab.hands import notation, tiles

NAMES = (*tiles.NAMES, "F", "J")
JOKER = 35
COPIES = (4,) * 34 + (8,)  # of each kind but the joker; any flower serves for any other
SIZE = 14
MOST_JOKERS = 8

_FIXED = dict(zip("ESWN0GRF", range(27, 35)))
_ANY_WIND, _WINDS = "XY", range(27, 31)
_DRAGONS = _FIXED["R"], _FIXED["0"], _FIXED["G"]  # of characters, dots and bamboo
# An American player's words, and the notation for each.
_SUITS = {"crak": "m", "dot": "p", "bam": "s"}
_LONG_SUITS = {"character": "m", "crack": "m", "circle": "p", "bamboo": "s"}
_WORDS = {"east": "1z", "south": "2z", "west": "3z", "north": "4z", "flower": "F", "joker": "J"}
_WORDS |= {"soap": "5z", "white": "5z", "green": "6z", "red": "7z"}
_AS_NOTATION = str.maketrans("RrGg0", "CC發發白")


class Variant(NamedTuple):
    """A line with its suits and numbers chosen, as counts of each kind."""

    need: tuple[int, ...]
    natural: tuple[int, ...]  # those in singles and pairs, which no joker may replace

    @property
    def fewest_jokers(self) -> int:
        return sum(max(need - copies, 0) for need, copies in zip(self.need, COPIES))


def variants(text: str, slide: bool = False) -> list[Variant]:
    """Every way to choose suits, and with `slide` numbers, for a line such as "FF 111a ..."."""
    groups = list(_groups(text))
    if (size := sum(size for *_, size in groups)) != SIZE:
        raise ValueError(f"it has {size} tiles, and a line needs {SIZE}")
    ranks = [int(sign) for sign, *_ in groups if sign in "123456789"]
    if slide and not ranks:
        raise ValueError("it has no numbers to slide: remove slide")
    shifts = range(1 - min(ranks), 10 - max(ranks)) if slide else [0]
    found = []
    open_winds = [sign for sign in _ANY_WIND if any(sign == group[0] for group in groups)]
    # As with suits, different signs stand for different winds.
    free = [kind for kind in _WINDS if all(_FIXED.get(sign) != kind for sign, *_ in groups)]
    ways = permutations(range(3)), permutations(free, len(open_winds)), shifts
    for suits, winds, shift in product(*ways):
        need, natural = [0] * JOKER, [0] * JOKER
        chosen = _FIXED | dict(zip(open_winds, winds))
        for sign, letter, size in groups:
            if sign in chosen:
                kind = chosen[sign]
            else:
                suit = suits["ABC".index(letter)]
                kind = _DRAGONS[suit] if sign == "D" else 9 * suit + int(sign) + shift - 1
            need[kind] += size
            natural[kind] += size * (size < 3)
        variant = Variant(tuple(need), tuple(natural))
        if variant.fewest_jokers <= MOST_JOKERS and all(map(int.__le__, natural, COPIES)):
            found.append(variant)
    if not found:
        raise ValueError("it needs more copies of a tile than the set and its jokers can supply")
    return list(dict.fromkeys(found))


def _groups(text: str) -> Iterator[tuple[str, str, int]]:
    """Each run of one sign, as the sign, its suit's letter and its length."""
    for word in unicodedata.normalize("NFKC", text).replace(",", " ").split():
        match = re.fullmatch("([0-9DESWNGRFXY]+)([ABC]?)", word.upper())
        if not match:
            raise ValueError(
                f"cannot read {word[:20]!r}: use 1-9 or D with a suit a, b or c, or N E W S R G 0 "
                "F, or X and Y for any winds, with a space after each suit"
            )
        signs, letter = match.groups()
        if not letter and not set(signs) <= {*_FIXED, *_ANY_WIND}:
            raise ValueError(f"{word[:20]!r} needs a suit: end it in a, b or c")
        for sign, run in groupby(signs):
            yield sign, letter, len(list(run))


def _from_words(text: str) -> str:
    """Turn "225 dots, red dragon, 2 jokers" into "225p, 7z, J J"."""

    def suit(found: re.Match[str]) -> str:
        return (_SUITS | _LONG_SUITS)[found[1].lower()]

    def repeated(found: re.Match[str]) -> str:
        return " ".join([_WORDS[found[2].lower()]] * int(found[1] or 1))

    suits, words = "|".join(_LONG_SUITS | _SUITS), "|".join(_WORDS)
    text = re.sub(rf"(?i)(?<=\d) *({suits})s?\b", suit, text)
    return re.sub(rf"(?i)\b(?:([1-8]) +)?({words})(?: +(?:dragon|wind))?s?\b", repeated, text)


def in_words(name: str) -> str:
    """A tile as an American player says it: "5 dot", "green"."""
    for word, letter in _SUITS.items():
        if name.endswith(letter):
            return f"{name[0]} {word}"
    return next(word for word, tile in _WORDS.items() if tile == name)


def rack(text: str, jokers: int = MOST_JOKERS) -> list[int]:
    """The counts of a hand of 13 or 14 tiles, in the usual notation with F and J.

    F is a flower here, not the green dragon. R, G and 0 standing apart are dragons, as on a card.
    """
    if not isinstance(text, str) or len(text) > notation.LONGEST:
        raise ValueError("give the hand as short text, such as '1123m 55p 779s 1z F JJ'")
    text = _from_words(unicodedata.normalize("NFKC", text))
    rest = re.sub("[FfJj]", " ", text)
    rest = re.sub(r"(?i)\b[NEWSRG0]+\b(?<!0s)", lambda word: word[0].translate(_AS_NOTATION), rest)
    if re.search(r"\d0|0\d", rest):  # a red five in the usual notation, and a dragon on a card
        raise ValueError(
            "a 0 among numbers could be a white dragon or a five: write the dragon apart, as in "
            "225s 0, or write a 5"
        )
    kinds = [tiles.kind(name) for name in notation.tiles(rest)]
    counts = [*map(kinds.count, range(tiles.KINDS)), *map(text.upper().count, "FJ")]
    for name, held, copies in zip(NAMES, counts, (*COPIES, jokers)):
        if held > copies:
            raise ValueError(f"the hand has {held} of {name}, and the set has only {copies}")
    if sum(counts) not in (SIZE - 1, SIZE):
        raise ValueError(f"the hand has {sum(counts)} tiles: give 13 or 14")
    return counts


def spell(counts: Iterable[int]) -> str:
    """Counts as mpsz, with F and J."""
    names = [name for name, count in zip(NAMES, counts) for _ in range(count)]
    return " ".join(
        "".join(name[0] for name in run) + last * last.islower()
        for last, run in groupby(names, key=lambda name: name[-1])
    )
