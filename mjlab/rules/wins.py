"""A win as a person describes it, checked and turned into a kernel's record."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from mjlab.hands import readings
from mjlab.hands.hand import Hand, Meld, hand, tile, tiles
from mjlab.hands.tiles import NAMES, SEATS, kind
from mjlab.rules.features import CIRCUMSTANCES, FLAGS, WinRecord
from mjlab.runs.inputs import plain, unknown

# Each circumstance, what it brings with it, and what it rules out.
_IMPLIES = {"double_riichi": "riichi", "second_kong": "replacement", "first_discard": "first_turn"}
_CONFLICTS = [
    ("self_draw", "robbing"),
    ("self_draw", "first_discard"),
    ("robbing", "last_tile"),
    ("first_turn", "last_tile"),
    ("first_turn", "riichi"),
]


def wind(name: object, what: str) -> int:
    """0 to 3, from "E", "east", "1z" or 東."""
    if isinstance(name, str):
        try:
            number = kind(tile(name[:1] if name.strip().title() in SEATS else name)) - 27
        except ValueError:
            number = -1
        if 0 <= number < 4:
            return number
    raise ValueError(f"{what} must be a wind, one of E, S, W and N, not {name!r}")


def dora_of(indicator: int) -> int:
    """The next kind in the indicator's suit, among the winds or among the dragons."""
    first, size = (
        (indicator // 9 * 9, 9) if indicator < 27 else (27, 4) if indicator < 31 else (31, 3)
    )
    return first + (indicator - first + 1) % size


def meld_code(meld: Meld) -> int:
    form = {"chow": readings.CHOW, "pung": readings.PUNG, "kong": readings.KONG}[meld.form]
    return meld.kind | form | (readings.CLAIMED * meld.claimed)


@dataclass(frozen=True)
class Win:
    hand: Hand  # the winning tile included
    tile: str
    seat: int
    round: int
    how: frozenset[str]
    indicators: tuple[str, ...]
    ura: tuple[str, ...]
    flowers: int | None

    def doras(self, indicators: Iterable[str]) -> list[str]:
        """The hand's tiles that these indicators point to, once for each indicator."""
        pointed = [dora_of(kind(name)) for name in indicators]
        return [NAMES[k] for k in pointed for _ in range(self.hand.all_counts[k])]

    @property
    def red_fives(self) -> list[str]:
        melded = [name for meld in self.hand.melds for name in meld.tiles]
        return [name for name in (*self.hand.tiles, *melded) if name[0] == "0"]

    @property
    def record(self) -> WinRecord:
        melds = [*map(meld_code, self.hand.melds), *[readings.NONE] * readings.PAIR]
        how = sum(FLAGS[name] for name in self.how)
        how |= FLAGS["with_flowers"] * (self.flowers is not None)
        doras = self.doras(self.indicators), self.doras(self.ura), self.red_fives
        fields = kind(self.tile), self.seat, self.round, how, self.flowers or 0, *map(len, doras)
        return np.array([(self.hand.counts, melds[: readings.PAIR], *fields)], WinRecord.dtype)[0]


def win_of(
    before: str | Hand,
    winning_tile: str,
    *,
    seat: str = "S",
    round: str = "E",
    indicators: str = "",
    ura: str = "",
    flowers: str | None = None,
    **circumstances: bool,
) -> Win:
    before, winning_tile = hand(before), tile(winning_tile)
    if before.size % 3 != 1:
        raise ValueError(
            f"{before} has {before.size} tiles: give the hand as it was before the winning tile"
        )
    for name, value in circumstances.items():
        if name not in CIRCUMSTANCES:
            raise ValueError(unknown("circumstance", name, CIRCUMSTANCES))
        if value not in (True, False):
            raise ValueError(f"{name} must be True or False, not {value!r}")
    how = {name for name, value in circumstances.items() if value}
    how |= {_IMPLIES[name] for name in how & _IMPLIES.keys()}
    if "replacement" in how and not any(meld.form == "kong" for meld in before.melds):
        how |= {"after_flower"}
    shown = tuple(tiles(indicators)), tuple(tiles(ura))
    winds = wind(seat, "seat"), wind(round, "round")
    win = Win(
        before.add(winning_tile), winning_tile, *winds, frozenset(how), *shown, flower_mask(flowers)
    )
    _check(win)
    return win


def flower_mask(flowers: object) -> int | None:
    if flowers is None:
        return None
    digits = re.sub(r"[\s,]", "", flowers) if isinstance(flowers, str) else "?"
    if not set(digits) <= set("12345678") or len(set(digits)) < len(digits):
        raise ValueError(
            f"flowers must be text with each of 1-4 (flowers) and 5-8 (seasons) at most once, "
            f'such as "26", not {flowers!r}'
        )
    return sum(1 << (int(digit) - 1) for digit in digits)


def _check(win: Win) -> None:
    """Refuse a win that could not have happened."""
    how, melds, k = win.how, win.hand.melds, kind(win.tile)
    seen = Counter(map(kind, win.indicators + win.ura)) + Counter(
        dict(enumerate(win.hand.all_counts))
    )
    ((most, copies),) = seen.most_common(1)
    kongs = sum(meld.form == "kong" for meld in melds)
    faults = {
        f"a fifth {NAMES[most]}, counting the indicators: there are only four": copies > 4,
        "there are at most five indicators": max(len(win.indicators), len(win.ura)) > 5,
        "riichi needs a hand with no claimed set": "riichi" in how
        and any(m.claimed for m in melds),
        "ippatsu needs riichi": "ippatsu" in how and "riichi" not in how,
        "replacement needs self_draw": "replacement" in how and "self_draw" not in how,
        "replacement needs a kong or a flower": "replacement" in how and not (kongs or win.flowers),
        "after_flower needs self_draw and a flower": (
            "after_flower" in how and not ("self_draw" in how and win.flowers)
        ),
        "second_kong needs two kongs": "second_kong" in how and kongs < 2,
        "first_turn needs a hand with no melds": "first_turn" in how and melds,
        "the dealer's first turn is a self_draw": (
            "first_turn" in how and win.seat == 0 and "self_draw" not in how
        ),
        f"robbing needs the other three {NAMES[k]} in another player's pung": (
            "robbing" in how and win.hand.all_counts[k] > 1
        ),
        f"last_copy needs the other {NAMES[k]} in view, but one is concealed": (
            "last_copy" in how and win.hand.counts[k] > 1
        ),
        "robbed_flower needs seven flowers": (
            "robbed_flower" in how and (win.flowers or 0).bit_count() != 7
        ),
        **{f"a win cannot be both {a} and {b}": {a, b} <= how for a, b in _CONFLICTS},
    }
    for fault, found in faults.items():
        if found:
            raise ValueError(fault)


def example_win(text: str) -> Win:
    """A pattern's example: "hand + tile, self_draw, seat=E". Without a +, the last tile wins."""
    tiles_text, *extras = re.split(r",\s*(?=[a-z_]{3})", text)
    before, plus, last = tiles_text.partition("+")
    if not plus:
        if hand(before).size % 3 != 2:
            raise ValueError(f"{hand(before)} has {hand(before).size} tiles: give a complete hand")
        last = hand(before).tiles[-1]
        before = str(hand(before).remove(last))
    pairs = (extra.partition("=") for extra in extras)
    how: dict[str, Any] = {
        plain(key): value.strip() if sign else True for key, sign, value in pairs
    }
    return win_of(before, last, **how)
