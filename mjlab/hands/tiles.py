"""The 34 kinds of tile, numbered 1-9m, 1-9p, 1-9s, then 1-7z."""

from collections.abc import Iterable

KINDS = 34
COPIES = 4
SEATS = ("East", "South", "West", "North")
NAMES = tuple(f"{rank}{suit}" for suit in "mpsz" for rank in range(1, 10))[:KINDS]
RED_FIVES = ("0m", "0p", "0s")

# A set of kinds is a mask, with bit k for kind k.
ALL_KINDS = (1 << KINDS) - 1
SUITED_KINDS = (1 << 27) - 1
HONOR_KINDS = ALL_KINDS ^ SUITED_KINDS

_KINDS = {name: number for number, name in enumerate(NAMES)} | {"0m": 4, "0p": 13, "0s": 22}
_SUITS = {"m": "characters", "p": "dots", "s": "bamboo"}
_WORDS = {
    **{f"{n}{suit}": f"{n} of {word}" for suit, word in _SUITS.items() for n in range(1, 10)},
    **{f"0{suit}": f"red 5 of {word}" for suit, word in _SUITS.items()},
    **{f"{n}z": f"{wind} wind" for n, wind in enumerate(SEATS, 1)},
    **{f"{n}z": f"{colour} dragon" for n, colour in enumerate(("white", "green", "red"), 5)},
    "back": "face-down tile",
}


def describe(name: str) -> str:
    """A tile in English words: "3p" is "3 of dots"."""
    if name not in _WORDS:
        raise ValueError(
            f"{name!r} is not a tile: use 1-9 with m, p or s (0 is a red five), 1-7 with z, "
            "or 'back'"
        )
    return _WORDS[name]


def kind(name: str) -> int:
    """A tile's number, 0 to 33. A red five is of the same kind as a plain one."""
    if name not in _KINDS:
        raise ValueError(
            f"{name!r} is not a tile: use 1-9 with m, p or s (0 is a red five), or 1-7 with z"
        )
    return _KINDS[name]


def in_order(names: Iterable[str]) -> tuple[str, ...]:
    """Tiles sorted by kind, a red five before the plain ones."""
    return tuple(sorted(names, key=lambda name: (kind(name), name)))


def kinds_in(mask: int) -> list[int]:
    return [number for number in range(KINDS) if (mask >> number) & 1]


def mask_of(kinds: Iterable[int]) -> int:
    return sum({1 << int(number) for number in kinds})
