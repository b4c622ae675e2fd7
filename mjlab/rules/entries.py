"""The patterns of a rule set: their values, their order, and the record that they make."""

import dataclasses
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from mjlab.hands.shapes import SHAPES
from mjlab.rules import schema
from mjlab.rules.features import ONLY, WAIT
from mjlab.rules.patterns import Pattern
from mjlab.rules.record import EVERY, MAX_BYTECODE, MAX_EXCLUSIONS, NUMBERS, RuleRecord


class Entry(NamedTuple):
    """A pattern's place in a rule set. `schema.ENTRY` describes the fields after the first."""

    pattern: Pattern
    value: Any
    name: str
    closed: bool
    open_less: int
    excludes: tuple[str, ...]
    less: Mapping[str, int]
    linked: bool
    bonus: bool
    alone: bool
    double: bool
    losers: bool
    chinese: str
    japanese: str

    @property
    def title(self) -> str:
        return self.name or self.pattern.title

    @property
    def named(self) -> Pattern:
        """The pattern, under this rule set's Chinese and Japanese names for it."""
        own = {key: name for key in ("chinese", "japanese") if (name := getattr(self, key))}
        return dataclasses.replace(self.pattern, **own) if own else self.pattern


def values_of(settings: Mapping[str, Any], entries: Mapping[str, Entry]) -> dict[str, int]:
    """Each pattern's value in a concealed hand."""
    return {
        name: (settings["limit"] if entry.value == "limit" else entry.value)
        * (1 + (entry.double and settings["double_yakuman"]))
        for name, entry in entries.items()
    }


def in_order(entries: Mapping[str, Entry], values: Mapping[str, int]) -> list[str]:
    """Highest value first, but each pattern after those that exclude it.

    Of two that exclude each other, the higher comes first and so is the one that counts.
    """
    waiting = sorted(entries, key=lambda name: (entries[name].alone, -values[name]))
    takes = {name: {*entry.excludes, *entry.less} for name, entry in entries.items()}
    before = {b: {a for a in entries if b in takes[a] and a not in takes[b]} for b in entries}
    order = []
    while waiting:
        ready = next((name for name in waiting if before[name].isdisjoint(waiting)), None)
        if ready is None:
            circle = [name for name in waiting if takes[name].intersection(waiting)]
            raise ValueError(f"these patterns' exclusions run in a circle: {', '.join(circle)}")
        waiting.remove(ready)
        order.append(ready)
    return order


def record_of(
    settings: Mapping[str, Any], entries: Mapping[str, Entry], order: list[str]
) -> RuleRecord:
    rules = RuleRecord()
    for setting, name in NUMBERS.items():
        rules[name] = settings[setting]
    rules["limit_hands_from"] = settings["limit_hands_from"] or settings["limit"]
    rules["shapes"] = sum(SHAPES[shape] for shape in set(settings["shapes"]))
    rules["combine"] = schema.COMBINE.index(settings["combine"])
    rules["limit_hands"] = schema.LIMIT_HANDS.index(settings["limit_hands"])
    scale = settings["scale"] or (0,)
    rules["scale"] = np.pad(scale, (0, schema.MAX_SCALE - len(scale)), "edge")
    rules["patterns"] = len(order)
    values = values_of(settings, entries)
    bytecode: list[int] = []
    exclusions: list[tuple[int, int]] = []
    for number, name in enumerate(order):
        entry, first = entries[name], len(exclusions)
        taken = {**entry.less, **dict.fromkeys(entry.excludes, EVERY)}
        exclusions += [(order.index(other), times) for other, times in taken.items()]
        opened = 0 if entry.closed else max(values[name] - entry.open_less, 0)
        places = len(bytecode), first, len(exclusions)
        flags = entry.linked, entry.bonus, entry.alone, entry.losers
        rules["entries"][number] = ((values[name], opened), *places, *flags)
        rules["reads_only_wait"] |= (WAIT, ONLY) in entry.pattern.reads
        bytecode += entry.pattern.bytecode.tolist()
    if len(bytecode) > MAX_BYTECODE or len(exclusions) > MAX_EXCLUSIONS:
        raise ValueError(
            f"a rule set holds at most {MAX_EXCLUSIONS:,} exclusions and {MAX_BYTECODE:,} words of "
            f"patterns, and this one has {len(exclusions):,} and {len(bytecode):,}"
        )
    rules["bytecode"][: len(bytecode)] = bytecode
    rules["exclusions"][: len(exclusions)] = np.reshape(exclusions, (-1, 2))
    return rules
