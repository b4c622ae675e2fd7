"""Move a rule set's values toward the law, one at a time, and never into a new flaw."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import pandas as pd

from mjlab.balance.exclusions import Values, always_with, is_a_shape
from mjlab.balance.flaws import STEPS, Flaw, flaws
from mjlab.balance.law import Law
from mjlab.balance.worth import is_limit_hand, points_of, value_for
from mjlab.rules.rulesets import RuleSet


class Move(NamedTuple):
    pattern: str
    value: int
    difficulty: float  # that the evidence supports
    fair: int  # the value that this calls for, if there were no tiers
    brought: int  # how much of that comes from the patterns that it always brings
    stopped: str  # why it went no further, if something held it back


class PriceList:
    """A rule set's values while they are being changed. `notes` say why one was forced to move."""

    def __init__(self, rules: RuleSet, tiers: Sequence[int], minimum: int | None = None) -> None:
        self.original, self.values, self.notes = rules, rules.values, dict[str, str]()
        self.minimum = rules.settings["minimum"] if minimum is None else minimum
        self._old_flaws = {flaw.words for flaw in flaws(rules)}
        tiers = [tier for tier in tiers if not is_limit_hand(rules, tier)]
        self._tiers = {
            name: [tier for tier in tiers if tier > entry.open_less]
            for name, entry in rules.entries.items()
            if self.values[name] and not is_limit_hand(rules, self.values[name])
            if not (entry.bonus or entry.alone)
        }
        self._brings: dict[str, list[dict[str, int]]] = {}
        self._least = {name: self._least_to_win(name) for name in self.values}

    def _least_to_win(self, name: str) -> int:
        """A pattern that was a win by itself stays one.

        A raised minimum is meant to end that for some. But a chicken hand has no other pattern to
        help it, and a special shape has few, so those must meet the new minimum.
        """
        rules, entry = self.original, self.original.entries[name]
        value, before = rules.values[name], rules.settings["minimum"]
        if entry.bonus or value < max(before, 1) or is_limit_hand(rules, value):
            return 0
        if self.minimum > before and (entry.alone or is_a_shape(rules, name)):
            return self.minimum
        return min(before, self.minimum) + entry.open_less * (value - entry.open_less >= before)

    def allowed(self, name: str) -> list[int]:
        return [tier for tier in self._tiers.get(name, ()) if tier >= self._least[name]]

    def rules(self, values: Values | None = None) -> RuleSet:
        old, limit = self.original, self.original.settings["limit"]
        in_words = old.settings["combine"] == "doubles"
        changes: dict[str, Any] = {
            name: {"value": "limit" if in_words and value == limit else value, "double": False}
            for name, value in (values or self.values).items()
            if value != old.values[name]
        }
        return old.derive(name=old.name, minimum=self.minimum, patterns=changes)

    def _new_flaw(self, values: Values) -> Flaw | None:
        new = (flaw for flaw in flaws(self.original, values) if flaw.words not in self._old_flaws)
        return next(new, None)

    def snap(self) -> None:
        """Put each value on its nearest tier."""
        for name, value in self.values.items():
            if (tiers := self.allowed(name)) and value not in tiers:
                self.values[name] = min(tiers, key=lambda tier: abs(math.log(tier / value)))
                self.notes[name] = "Moved onto the scale."

    def settle(self, pins: Mapping[str, int]) -> None:
        """Take the designer's own values and minimum, and move what must make way for them."""
        for name, value in pins.items():
            self._check_pin(name, value)
            self.values[name], self.notes[name] = value, "Pinned."
            self._tiers.pop(name, None)
        for name, least in self._least.items():
            if self.values[name] < least and name not in pins:
                self.values[name] = min(self.allowed(name), default=least)
                self.notes[name] = "Raised to the minimum, so that it can still win."
        lowered: set[str] = set()  # these never rise again, so the loop ends
        while flaw := self._new_flaw(self.values):
            name = flaw.pattern
            higher = [tier for tier in self.allowed(name) if tier > self.values[name]]
            if higher and name not in lowered:
                self.values[name], self.notes[name] = higher[0], f"Otherwise {flaw.words}."
                continue
            lower = {n: [t for t in self.allowed(n) if t < self.values[n]] for n in flaw.rivals}
            name = max(filter(lower.get, lower), key=self.values.__getitem__, default="")
            if not name:
                raise ValueError(f"at these values {flaw.words}: change the pins or the scale")
            self.values[name], self.notes[name] = lower[name][-1], f"Otherwise {flaw.words}."
            lowered.add(name)

    def _check_pin(self, name: str, value: int) -> None:
        rules, title = self.original, self.original.entries[name].title
        if value and is_limit_hand(rules, rules.values[name]) > is_limit_hand(rules, value):
            raise ValueError(
                f"{title} is a limit hand, and at {value} it would score with all that it implies: "
                f"pin it at {rules.record['limit_hands_from']} or more"
            )
        if rules.entries[name].alone and 0 < value < self._least[name]:
            raise ValueError(f"{title} could never win at {value}: pin it at the minimum, or at 0")

    def moves(
        self,
        law: Law,
        support: pd.DataFrame,
        clear: float = 1,
        objection: Callable[[Values], str] = lambda values: "",
    ) -> Iterator[Move]:
        """Make each move that the evidence supports, those that shift the most points first.

        `support` has each pattern's `easiest` and `hardest` difficulty, and its `share` of wins.
        A price moves if it misses that whole range by a factor of `clear`.
        """
        wanted = {}
        for name, row in support[support.index.isin(self._tiers)].iterrows():
            worth = self._worth(name, self.values[name])
            difficulty = row.hardest if worth > law.fair(row.hardest) else row.easiest
            inside = law.fair(row.easiest) <= worth <= law.fair(row.hardest)
            if not inside and abs(law.miss(worth, difficulty)) >= math.log(clear):
                wanted[name] = difficulty, abs(worth - law.fair(difficulty)) * row.share
        while wanted:  # one move may clear the way for another
            before = dict(self.values)
            for name in sorted(wanted, key=lambda name: -wanted[name][1]):
                if move := self._move(name, wanted[name][0], law, objection):
                    self.values[name] = move.value
                    yield move
            if self.values == before:
                return

    def _company(self, name: str) -> list[int]:
        """The values of the least that a pattern always brings, as Little Three Dragons does."""
        if name not in self._brings:
            self._brings[name] = always_with(self.original, name)
        ways = self._brings[name]
        return min(([self.values[n] * times for n, times in way.items()] for way in ways), key=sum)

    def _worth(self, name: str, value: int) -> int:
        return max(points_of(self.original, value, *self._company(name)), 1)

    def _move(
        self, name: str, difficulty: float, law: Law, objection: Callable[[Values], str]
    ) -> Move | None:
        def miss(value: int) -> float:
            return abs(law.miss(self._worth(name, value), difficulty))

        stopped = ""
        for tier in sorted(self._tiers[name], key=miss):
            if miss(tier) >= miss(self.values[name]):
                return None
            if not (against := self._against(name, tier) or objection(self.values | {name: tier})):
                fair = value_for(self.original, max(law.fair(difficulty), 0.5))
                return Move(name, tier, difficulty, fair, sum(self._company(name)), stopped)
            stopped = stopped or against
        return None

    def _against(self, name: str, value: int) -> str:
        relatives = (a if b == name else b for a, b in STEPS if name in (a, b))
        if tied := next((other for other in relatives if self.values.get(other) == value), ""):
            return f"it would be level with {self.original.entries[tied].title}"
        if value < self._least[name]:
            return "it would no longer be a win by itself"
        flaw = self._new_flaw(self.values | {name: value})
        return flaw.words.replace(" is worth", " would be worth") if flaw else ""
