"""How a rule set's patterns count in each other's company: repeats, links and what they replace.

The essay's first criterion is that one more pattern never lowers a hand's score. A pattern takes
away what it excludes, and if it is `linked`, the links that others could have used. So it must be
worth at least as much as those.
"""

import contextlib
import functools
import itertools
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from mjlab.chances.offers.possible import can_show
from mjlab.chances.offers.question import Setting, beyond_the_wall, read_setting
from mjlab.hands.distance import shanten_of
from mjlab.hands.readings import HONORS, NONE
from mjlab.hands.shapes import SHAPES, STANDARD
from mjlab.hands.tiles import COPIES, KINDS
from mjlab.rules import features as f
from mjlab.rules import schema
from mjlab.rules.bytecode import REGISTERS, evaluate
from mjlab.rules.entries import Entry
from mjlab.rules.patterns import Pattern, all_of_them
from mjlab.rules.rulesets import RuleSet
from mjlab.rules.score import score_win
from mjlab.rules.scoring import Sheet, appraise
from mjlab.rules.wins import example_win

Values = Mapping[str, int]

MOST_TIMES = 5  # that a pattern of sets can count: once for each
_OF_FLOWERS = {f.FLOWERS, f.OWN_FLOWERS, f.FLOWER_SETS}


def _setting(rules: RuleSet) -> Setting:
    return read_setting(rules)[0]


def _possible_times(rules: RuleSet, name: str, beside: list[Pattern]) -> Iterator[int]:
    """The numbers of times that a pattern can count beside these, from the lowest up."""
    counted, setting = rules.entries[name].pattern, _setting(rules)
    beside = [pattern for pattern in beside if not beyond_the_wall(pattern)]
    for times in range(1, MOST_TIMES + 1):
        if can_show(all_of_them([_exactly(counted, times), *beside], name), setting):
            yield times


def _exactly(pattern: Pattern, times: int) -> Pattern:
    return Pattern(pattern.name, f"(\n{pattern.when}\n) == {times}")


def _absent(pattern: Pattern) -> Pattern:
    return Pattern(pattern.name, f"~{all_of_them([pattern], pattern.name).when}")


def _never_without(pattern: Pattern, other: Pattern, setting: Setting) -> bool:
    return not can_show(all_of_them([pattern, _absent(other)], pattern.name), setting)


def implies(rules: RuleSet, name: str, other: str) -> bool:
    """Whether the tiles prove that every hand with a pattern shows the other too."""
    pattern, brought = rules.entries[name].pattern, rules.entries[other].pattern
    if beyond_the_wall(pattern) or not brought.structural:
        return False
    return _never_without(pattern, brought, _setting(rules))


def least_times(rules: RuleSet, name: str, beside: str) -> int:
    """How many times at least a pattern counts in a hand that shows both it and another."""
    pattern = rules.entries[name].pattern
    if not pattern.counted or beyond_the_wall(pattern):
        return 1
    return next(_possible_times(rules, name, [rules.entries[beside].pattern]), 1)


def _most_times(rules: RuleSet, name: str, beside: str) -> int:
    """How many times at most it counts in a hand that scores the other."""
    entry = rules.entries[name]
    if entry.linked:
        return (rules.settings["sets"] - 1) // _links(rules, name)
    if not entry.pattern.counted:
        return 1
    if entry.pattern.reads <= _OF_FLOWERS:
        return _most_with_flowers(entry.pattern, rules.entries[beside].pattern)
    if beyond_the_wall(entry.pattern):
        return MOST_TIMES
    stronger = [one.pattern for one in rules.entries.values() if beside in one.excludes]
    absent = [_absent(one) for one in stronger if one.structural and one != entry.pattern]
    return max(_possible_times(rules, name, [rules.entries[beside].pattern, *absent]), default=0)


def _most_with_flowers(pattern: Pattern, beside: Pattern) -> int:
    """Try every number of flowers and of seasons, with and without the seat's own."""
    registers, most = np.zeros(REGISTERS, np.int64), 0
    for flowers, seasons in itertools.product(range(5), repeat=2):
        sets = (flowers == 4) + (seasons == 4)
        for own in range(sets, (flowers > 0) + (seasons > 0) + 1):
            registers[[f.FLOWERS, f.OWN_FLOWERS, f.FLOWER_SETS]] = flowers + seasons, own, sets
            if not beside.reads <= _OF_FLOWERS or evaluate(beside.bytecode, 0, registers) > 0:
                most = max(most, evaluate(pattern.bytecode, 0, registers))
    return most


def _links(rules: RuleSet, name: str) -> int:
    """How many links a linked pattern uses: one less than the sets that it takes."""
    pattern, setting = rules.entries[name].pattern, _setting(rules)._replace(shapes=STANDARD)
    enough = (n for n in range(2, setting.sets) if can_show(pattern, setting._replace(sets=n)))
    return next(enough, setting.sets) - 1


def taken_by(rules: RuleSet, name: str, values: Values) -> dict[str, int]:
    """The patterns that a pattern can replace in one hand, with how many times each.

    One that another of them excludes is left out, since that other is worth at least as much.
    """
    entries = rules.entries

    def replaces(a: str, b: str) -> bool:
        mutual = a in entries[b].excludes  # then the higher counts
        return b in entries[a].excludes and not (mutual and (values[a], a) < (values[b], b))

    gone: list[str] = []
    for other in sorted(entries[name].excludes, key=rules.order.index):  # excluders come first
        if values[other] and replaces(name, other) and not any(replaces(n, other) for n in gone):
            gone.append(other)
    taken = {other: _most_times(rules, other, name) for other in gone}
    for one in gone:
        for other in taken.keys() & entries[one].less.keys() if taken[one] else []:
            taken[other] = max(taken[other] - entries[one].less[other], 0)
    return {**entries[name].less, **taken}


def replaced(rules: RuleSet, name: str, values: Values) -> int:
    """The least value at which a pattern never scores less than what it replaces."""
    entries, taken = rules.entries, taken_by(rules, name, values)

    def total(of: Values) -> int:
        linked = [other for other in taken if entries[other].linked]
        best_link = max((of[other] / _links(rules, other) for other in linked), default=0)
        most_linked = int((rules.settings["sets"] - 1) * best_link + 0.999)
        worth = {other: of[other] * times for other, times in taken.items()}
        in_links = sum(worth.pop(other) for other in linked)
        return sum(worth.values()) + min(in_links, most_linked)

    opened = {
        n: 0 if entries[n].closed else max(values[n] - entries[n].open_less, 0) for n in taken
    }
    in_an_open_hand = 0 if entries[name].closed else total(opened) + entries[name].open_less
    return max(total(values), in_an_open_hand)


def blocks_more(rules: RuleSet, name: str, values: Values) -> bool:
    """Whether a linked pattern can cost a hand more, in others' links, than it brings."""
    if not rules.entries[name].linked or _links(rules, name) == 1:
        return False  # single links are taken highest first, and that is always the best way
    linked = tuple((e.pattern, values[n]) for n, e in rules.entries.items() if e.linked)
    return _blocks_more(linked, name, rules.settings["sets"])


@functools.lru_cache(maxsize=1024)
def _blocks_more(linked: tuple[tuple[Pattern, int], ...], name: str, sets: int) -> bool:
    (pattern,) = (pattern for pattern, _ in linked if pattern.name == name)
    wins = _wins_with(pattern, sets)
    without = [(one, 0 if one is pattern else value) for one, value in linked]
    return bool((_totals(linked, wins, sets) < _totals(without, wins, sets)).any())


def _totals(linked: Any, wins: Any, sets: int) -> Any:
    usual = schema.defaults(schema.ENTRY)
    entries = {p.name: Entry(p, **usual)._replace(value=n, linked=True) for p, n in linked}
    record = RuleSet(schema.defaults(schema.SETTINGS) | {"sets": sets}, entries).record
    sheet = Sheet()
    return np.array([appraise(record, win, sheet) * sheet["total"] for win in wins])


@functools.lru_cache(maxsize=64)
def _wins_with(pattern: Pattern, sets: int) -> Any:
    """Every hand of chows alone, or of suited pungs alone, that shows a pattern."""
    one = np.eye(KINDS, dtype=np.uint8)
    chows = [one[kind : kind + 3].sum(axis=0) for kind in range(HONORS) if kind % 9 < 7]
    hands = list(itertools.combinations_with_replacement(chows, sets))
    if f.PUNGS in pattern.reads:
        hands += itertools.combinations(3 * one[:HONORS], sets)
    counts = np.sum(hands, axis=1) + 2 * one[KINDS - 1]
    counts = counts[counts.max(axis=1) <= COPIES]
    wins = f.WinRecord.rows(len(counts))
    wins["counts"], wins["melds"], wins["tile"] = counts, NONE, KINDS - 1
    return wins[_totals([(pattern, 1)], wins, sets) > 0]


def read_instead(rules: RuleSet, name: str, values: Values) -> list[str]:
    """What a special shape's example scores, if it pays more when it is read as sets."""
    pattern, sheet = rules.entries[name].pattern, Sheet()
    if not (pattern.example and is_a_shape(rules, name)):
        return []
    win = example_win(pattern.example)
    if shanten_of(win.hand, STANDARD, sets=win.hand.size // 3) >= 0:  # it cannot be read as sets
        return []
    entries = {one: entry._replace(value=values[one]) for one, entry in rules.entries.items()}
    priced = RuleSet(dict(rules.settings), entries)
    if not appraise(priced.record, win.record, sheet):
        return []
    scored = [priced.order[number] for number in sheet["patterns"][: sheet["found"], 0]]
    return [] if name in scored else scored


@functools.lru_cache(maxsize=1024)
def is_a_shape(rules: RuleSet, name: str) -> bool:
    """Whether only the special shapes can show a pattern."""
    pattern, setting = rules.entries[name].pattern, _setting(rules)
    if f.FORM not in pattern.reads or beyond_the_wall(pattern):
        return False
    return can_show(pattern, setting) and not can_show(pattern, setting._replace(shapes=STANDARD))


def always_with(rules: RuleSet, name: str) -> list[dict[str, int]]:
    """For each shape that can show a pattern, the others that must then score, and how often."""
    entries, pattern, found = rules.entries, rules.entries[name].pattern, []
    candidates = _perhaps_always_with(rules, name) if pattern.structural else []
    for shape in rules.settings["shapes"] if candidates else ():
        setting = _setting(rules)._replace(shapes=SHAPES[shape])
        if not can_show(pattern, setting):
            continue
        times, gone = {name: 1}, set(entries[name].excludes)
        for other in candidates:
            if other not in gone and _never_without(pattern, entries[other].pattern, setting):
                fewer = sum(entries[each].less.get(other, 0) for each in times)
                times[other] = max(least_times(rules, other, name) - fewer, 0)
                gone.update(entries[other].excludes)
        if name not in gone:
            found.append({other: n for other, n in times.items() if other != name})
    return found or [{}]


def _perhaps_always_with(rules: RuleSet, name: str) -> list[str]:
    """Excluders first. What its example does not score is ruled out, unless it is a shape."""
    entries, scored = rules.entries, set(rules.order)
    if example := entries[name].pattern.example:
        with contextlib.suppress(ValueError):  # the example is of another size or shape
            shown = score_win(example_win(example), rules).patterns
            scored = set(shown) if name in shown else scored
    return [
        other
        for other, entry in sorted(entries.items(), key=lambda item: rules.order.index(item[0]))
        if other != name and entry.pattern.structural
        if not (entry.alone or entry.linked or entry.closed)
        if other in scored or f.FORM in entry.pattern.reads
    ]
