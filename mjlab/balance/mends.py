"""Mend an overpaid pair of patterns, by an exclusion or a combined pattern.

A mend is made only in a form that raises no hand's score, and under which one more pattern never
lowers one. Both follow from three rules:

- Whatever excludes a member excludes the combined pattern too, which in turn excludes all that its
  members do. So it counts only where all its members would have.
- It saves no more than any member is worth beyond what that member replaces: its *slack*.
- A pattern is in one combined pattern at most, so that savings never stack.

A mended group also meets the minimum by itself, so no hand that was a win ceases to be one.
"""

import dataclasses
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import pandas as pd

from mjlab.balance.exclusions import implies, least_times, replaced
from mjlab.balance.flaws import COMBINED
from mjlab.rules.patterns import all_of_them
from mjlab.rules.rulesets import MAX_PATTERNS, RuleSet

Group = Sequence[str]  # the highest-valued first


class Mend(NamedTuple):
    rules: RuleSet
    group: Group
    value: int  # of the group, after it
    combined: str  # the new pattern's name, or "" for an exclusion


def repeats(rules: RuleSet, group: Group) -> dict[str, int]:
    """How many times each counts at least, in a hand with the others."""
    return {a: max(least_times(rules, a, b) for b in group if b != a) for a in group}


def _slack(rules: RuleSet, name: str) -> int:
    return rules.values[name] - replaced(rules, name, rules.values)


def _excluders(rules: RuleSet, name: str) -> list[str]:
    return [n for n, entry in rules.entries.items() if name in (*entry.excludes, *entry.less)]


def _is_free(rules: RuleSet, name: str) -> bool:
    """False for a member of a combined pattern, which is worth less than what it replaces."""
    entry, limit = rules.entries[name], int(rules.record["limit_hands_from"])
    if entry.bonus or entry.alone or 0 < limit <= rules.values[name]:
        return False
    ordinary = (n for n in _excluders(rules, name) if not 0 < limit <= rules.values[n])
    return all(_slack(rules, other) >= 0 for other in (name, *ordinary))


def _taking(rules: RuleSet, group: Group, times: dict[str, int]) -> dict[str, Any]:
    """The `excludes` and `less` of a pattern that replaces these, and all that they exclude."""
    entries = rules.entries
    repeating = [
        name for name in group if entries[name].pattern.counted and not entries[name].linked
    ]
    inherited = [other for name in group for other in entries[name].excludes]
    return {
        "excludes": [*(name for name in group if name not in repeating), *inherited],
        "less": {name: times[name] for name in repeating},
    }


def _derived(rules: RuleSet, changes: dict[Any, dict[str, Any]]) -> RuleSet | None:
    for change in changes.values():
        change["excludes"] = list(dict.fromkeys(change["excludes"]))
    try:
        return rules.derive(name=rules.name, patterns=changes)
    except ValueError:  # the exclusions would run in a circle, or the rule set is full
        return None


def exclusion(rules: RuleSet, group: Group) -> Mend | None:
    """The first pattern replaces the others, if it is worth enough to."""
    first, *others = group
    entry, times = rules.entries[first], repeats(rules, group)
    if not all(_is_free(rules, name) for name in group) or any(
        rules.entries[n].less for n in others
    ):
        return None
    if rules.values[first] - entry.open_less < rules.settings["minimum"]:
        return None
    if entry.linked:  # its value already has to cover the links that it takes from others
        return None
    if any(implies(rules, other, first) for other in others):  # it could never score again
        return None
    taking = _taking(rules, others, times)
    if entry.less.keys() & taking["less"].keys() or set(taking["excludes"]) & set(
        _excluders(rules, first)
    ):
        return None
    change = {
        "excludes": [*entry.excludes, *taking["excludes"]],
        "less": {**entry.less, **taking["less"]},
    }
    mended = _derived(rules, {first: change})
    if mended is None or _slack(mended, first) < 0:
        return None
    return Mend(mended, group, rules.values[first] * times[first], "")


def safe_values(rules: RuleSet, group: Group) -> range:
    """The values that a combined pattern may have. There are none if the group cannot have one."""
    entries, values = [rules.entries[name] for name in group], rules.values
    if any(entry.linked or entry.less for entry in entries) or len(rules.entries) >= MAX_PATTERNS:
        return range(0)
    if not all(_is_free(rules, name) for name in group):
        return range(0)
    added = sum(values[name] * times for name, times in repeats(rules, group).items())
    limit = int(rules.record["limit_hands_from"]) or added
    legal = rules.settings["minimum"] + sum(entry.open_less for entry in entries)
    return range(max(added - min(_slack(rules, name) for name in group), legal), min(added, limit))


def combination(rules: RuleSet, group: Group, value: int) -> Mend | None:
    """A new pattern of this value replaces the group."""
    name, entries = COMBINED.join(group), [rules.entries[member] for member in group]
    if value not in safe_values(rules, group) or name in rules.entries:
        return None
    both = dataclasses.replace(
        all_of_them([entry.pattern for entry in entries], name),
        english=" with ".join(entry.title for entry in entries)[:200],
        chinese="＋".join(entry.named.chinese or entry.title for entry in entries)[:200],
        japanese="＋".join(entry.named.japanese or entry.title for entry in entries)[:200],
        about="Both at once, in place of their sum",
    )
    new: dict[str, Any] = _taking(rules, group, repeats(rules, group)) | {
        "value": value,
        "closed": any(e.closed or e.open_less >= rules.values[n] for n, e in zip(group, entries)),
        "open_less": sum(entry.open_less for entry in entries),
        "losers": all(entry.losers for entry in entries),
    }
    stronger = dict.fromkeys(other for member in group for other in _excluders(rules, member))
    if stronger.keys() & {*group, *new["excludes"]}:
        return None
    changes = {other: {"excludes": [*rules.entries[other].excludes, name]} for other in stronger}
    mended = _derived(rules, {both: new, **changes})
    return None if mended is None else Mend(mended, group, value, name)


def mend_worst(rules: RuleSet, pairs: pd.DataFrame) -> Iterator[Mend]:
    """Mend overpaid pairs in turn, each as nearly to its `suggested` value as is safe.

    Each mend's rules hold the earlier ones. A pair that has no safe mend is passed over.
    """
    for row in pairs.itertuples():
        group = row.a, row.b
        value = max(row.suggested, safe_values(rules, group).start)
        mends = [exclusion(rules, group), combination(rules, group, value)]
        if safe := [mend for mend in mends if mend]:
            nearest = min(safe, key=lambda mend: abs(mend.value - row.suggested))
            rules = nearest.rules
            yield nearest
