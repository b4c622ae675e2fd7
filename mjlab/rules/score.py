"""Score a hand, and ask how far one is from winning, under any rule set."""

import functools
from dataclasses import dataclass
from html import escape
from typing import Any

import numpy as np

from mjlab.hands.art import img
from mjlab.hands.distance import shanten_of, useful_tiles
from mjlab.hands.hand import Hand
from mjlab.hands.readings import NONE
from mjlab.hands.tiles import SEATS
from mjlab.rules.payments import pay
from mjlab.rules.rulesets import Rules, RuleSet, ruleset
from mjlab.rules.scoring import Sheet, appraise
from mjlab.rules.wins import Win, win_of, wind
from mjlab.rules.working import ScoreLine, basic_working, groups_of, working
from mjlab.runs.display import counted, without_maths
from mjlab.runs.inputs import whole_number


def shanten(hand: Any, rules: Rules = "riichi") -> Any:
    """How many exchanges a hand is from ready: 0 is ready and -1 is complete.

    Takes text or a `Hand`, or an (n, 34) array of counts for an array of answers.
    """
    return shanten_of(hand, *_shapes(rules))


def useful(hand: str | Hand, rules: Rules = "riichi") -> dict[str, int]:
    """The tiles that would lower the shanten, each with its copies outside the hand."""
    return useful_tiles(hand, *_shapes(rules))


def waits(hand: str | Hand, rules: Rules = "riichi") -> list[str]:
    """The tiles that complete the hand's shape, whatever it would score. None unless ready."""
    tiles = useful(hand, rules)
    return list(tiles) if shanten(hand, rules) == 0 else []


def _shapes(rules: Rules) -> tuple[int, int]:
    record = ruleset(rules).record
    return int(record["shapes"]), int(record["sets"])


@dataclass(frozen=True, repr=False, eq=False)
class Score:
    """A win's best reading under one rule set."""

    rules: RuleSet
    total: int  # in the rule set's unit: points, fan, han or tai
    legal: bool  # False below the minimum, when nobody pays
    basic_points: int  # fu in riichi; 0 where the rules have none
    _gains: tuple[int, ...]
    win: Win
    _discarder: int
    sheet: Sheet

    @property
    def gain(self) -> int:
        """What the winner collects."""
        return self._gains[self.win.seat]

    @property
    def payments(self) -> dict[str, int]:
        """What each seat gains or loses."""
        return dict(zip(SEATS, self._gains))

    @property
    def patterns(self) -> dict[str, int]:
        """What each pattern adds, all its occurrences together."""
        opened = any(meld.claimed for meld in self.win.hand.melds)
        values = self.rules.record["entries"]["value"][:, int(opened)]
        found = self.sheet["patterns"][: self.sheet["found"]]
        return {self.rules.order[n]: int(values[n] * times) for n, times, _ in found}

    @functools.cached_property
    def working(self) -> list[ScoreLine]:
        """Each pattern with its title here, its value and the tiles that make it."""
        return working(self.rules, self.win, self.sheet, self.patterns)

    @functools.cached_property
    def basic_working(self) -> list[ScoreLine]:
        """The items that add up to `basic_points`. A limit hand has none."""
        return basic_working(self.rules, self.win, self.sheet)

    @property
    def _basic_heading(self) -> str:
        unit = "fu" if self.rules.settings["combine"] == "fu" else "basic points"
        return f"The {self.basic_points} {unit}:"

    @property
    def groups(self) -> list[tuple[str, ...]]:
        return list(groups_of(self.win, self.sheet["reading"]).values())

    @property
    def verdict(self) -> str:
        settings = self.rules.settings
        added, unit = sum(self.patterns.values()), settings["unit"]
        if self.total == 1:
            unit = unit.replace("points", "point")
        text = f"{self.total:,} {unit}"
        if self.sheet["limit_hand"]:
            text += ", a limit hand"
        elif settings["combine"] == "fu":
            text += f" {self.basic_points} fu"
        elif settings["combine"] == "doubles":
            text += f" ({self.basic_points} basic points, {counted(added, 'double')})"
            added = self.basic_points << min(added, 24)
        if self.total < added and not self.sheet["limit_hand"]:
            text += ", cut to the limit"
        if not self.legal:
            aside = " without bonuses" if self.total >= settings["minimum"] else ""
            text += f": not a legal win, short of the minimum of {settings['minimum']}{aside}"
        return text

    @property
    def settlement(self) -> str:
        names = [
            f"{name} (discarder)" if n == self._discarder else name for n, name in enumerate(SEATS)
        ]
        payers = [
            f"{names[seat]} pays {-gain:,}" for seat, gain in enumerate(self._gains) if gain < 0
        ]
        if not payers:
            return "Nobody pays."
        return f"{SEATS[self.win.seat]} collects {self.gain:,}: {', '.join(payers)}."

    def __repr__(self) -> str:
        def rows(lines: list[ScoreLine]) -> list[str]:
            width = max((len(line.title) for line in lines), default=0)
            return [f"{one.value:5}  {one.title:{width}}  {one.text}".rstrip() for one in lines]

        text = [f"{self.rules.name}: {self.verdict}", *rows(self.working)]
        if self.basic_working:
            text += [self._basic_heading, *rows(self.basic_working)]
        return "\n".join([*text, self.settlement])

    @without_maths
    def _repr_html_(self) -> str:
        html = f"<p><b>{escape(self.rules.name)}: {escape(self.verdict)}</b></p>"
        html += f"<p>{img(self.groups, height=40)}</p>{self._table(self.working)}"
        if self.basic_working:
            html += f"<p>{self._basic_heading}</p>{self._table(self.basic_working)}"
        return f"{html}<p>{escape(self.settlement)}</p>"

    def _table(self, lines: list[ScoreLine]) -> str:
        rows, left = "", '<td style="text-align:left">'
        for line in lines:
            tiles = img(line.tiles, height=28) if line.tiles else line.text
            made_of = "the whole hand" if line.tiles == self.groups else tiles
            rows += f"<tr><td>{line.value:,}</td>{left}{escape(line.title)}</td>"
            rows += f"{left}{made_of}</td></tr>"
        return f'<table style="margin-left:0">{rows}</table>'


def score(
    hand: str | Hand,
    win: str,
    rules: Rules,
    *,
    self_draw: bool = False,
    seat: str = "S",
    round: str = "E",
    riichi: bool = False,
    indicators: str = "",
    ura: str = "",
    flowers: str | None = None,
    discarder: str | None = None,
    counters: int = 0,
    **circumstances: bool,
) -> Score:
    """Score `hand`, the tiles before the win, completed by the tile `win`.

    `flowers` lists those set aside, as "26": 1-4 are flowers and 5-8 seasons. The discarder is a
    non-dealer unless named. docs/hands.md lists the other circumstances, such as `last_tile`.
    """
    how = circumstances | {"self_draw": self_draw, "riichi": riichi}
    found = win_of(
        hand, win, seat=seat, round=round, indicators=indicators, ura=ura, flowers=flowers, **how
    )
    return score_win(found, ruleset(rules), discarder, whole_number(counters, "counters", 0, 1000))


def score_win(win: Win, rules: RuleSet, discarder: str | None = None, counters: int = 0) -> Score:
    before, size = win.hand.remove(win.tile), 3 * rules.settings["sets"] + 1
    if before.size != size:
        raise ValueError(
            f"{rules.name} needs {size} tiles before the win, and {before} has {before.size}"
        )
    sheet = Sheet()
    if not appraise(rules.record, win.record, sheet):
        others = waits(before, rules)
        mend = f"it waits on {' '.join(others)}" if others else "it is not ready"
        raise ValueError(f"{win.tile} does not complete {before} in {rules.name}: {mend}")
    payer, gains = _discarder(win, discarder), np.zeros(4, np.int64)
    if sheet["legal"]:
        pay(rules.record, int(sheet["worth"]), win.seat, payer, counters, gains)
    numbers = int(sheet["total"]), bool(sheet["legal"]), int(sheet["basic_points"])
    return Score(rules, *numbers, tuple(gains.tolist()), win, payer, sheet)


def _discarder(win: Win, named: str | None) -> int:
    if "self_draw" in win.how:
        if named is not None:
            raise ValueError("a self-draw has no discarder")
        return NONE
    if named is None:
        return 0 if "first_discard" in win.how else win.seat % 3 + 1
    if (seat := wind(named, "discarder")) == win.seat:
        raise ValueError(f"the discarder cannot be the winner, {SEATS[seat]}")
    if seat and "first_discard" in win.how:
        raise ValueError("first_discard is the dealer's, so the discarder must be East")
    return seat
