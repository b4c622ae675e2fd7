"""Put warranted points on a scale, so that one more pattern never lowers a hand's score."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from mjlab.balance.exclusions import blocks_more, is_a_shape, replaced, taken_by
from mjlab.balance.worth import nearest
from mjlab.rules.rulesets import RuleSet

RAISED = "raised to cover what it replaces"
LOWERED = "lowered, to be covered by what replaces it"
KEPT_LEGAL = "raised, so that its shape can still win"


class Priced(NamedTuple):
    rules: RuleSet
    notes: dict[str, str]  # why a value is not the one that was asked for


def with_one_limit(rules: RuleSet) -> RuleSet:
    """The rule set with no limit hand that is worth less than an ordinary hand can be.

    Such a hand scores alone, so its pattern could lower a score. Yakuman are left as they are.
    """
    settings = rules.settings
    yakuman = settings["limit_hands"] == "added" and settings["combine"] in ("scale", "fu")
    if yakuman or not settings["limit_hands_from"]:
        return rules
    return rules.derive(name=rules.name, limit_hands_from=0)


def on_tiers(
    rules: RuleSet, warranted: Mapping[str, float], tiers: Sequence[int]
) -> dict[str, int]:
    """The nearest tier for each. One that loses `open_less` keeps something in an open hand."""
    values = {}
    for name, worth in warranted.items():
        enough = [tier for tier in tiers if tier > rules.entries[name].open_less]
        values[name] = nearest(rules, worth, enough or tiers)
    return values


def priced(
    rules: RuleSet,
    wanted: Mapping[str, int],
    tiers: Sequence[int],
    *,
    pins: Mapping[str, int] | None = None,
    minimum: int | None = None,
) -> Priced:
    """The rule set with the wanted values, each moved along the tiers as far as it must be.

    Pinned values, bonuses and chicken hands do not move.
    """
    old, pins, notes = rules.values, pins or {}, {}
    old_minimum = rules.settings["minimum"]
    minimum = old_minimum if minimum is None else minimum
    values = {**old, **wanted, **pins}
    fixed = {
        n for n, e in rules.entries.items() if n in pins or e.bonus or e.alone or not values[n]
    }
    for name in (name for name in values if name not in fixed):
        if values[name] < minimum and old[name] >= old_minimum > 0 and is_a_shape(rules, name):
            values[name], notes[name] = _at_least(minimum, tiers), KEPT_LEGAL
    _cover(rules, values, tiers, fixed, notes)
    changes = {
        n: _entry(rules, value) for n, value in values.items() if n in wanted or value != old[n]
    }
    return Priced(rules.derive(name=rules.name, minimum=minimum, patterns=changes), notes)


def _entry(rules: RuleSet, value: int) -> dict[str, Any]:
    is_limit = rules.settings["combine"] == "doubles" and value == rules.settings["limit"]
    return {"value": "limit" if is_limit else value, "double": False}


def _at_least(value: int, tiers: Sequence[int]) -> int:
    return next((tier for tier in tiers if tier >= value), tiers[-1])


def _falls_short(rules: RuleSet, name: str, values: Mapping[str, int]) -> bool:
    limit = int(rules.record["limit_hands_from"])
    if not values[name] or rules.entries[name].alone or 0 < limit <= values[name]:
        return False  # nothing that a limit hand replaces can score more than it
    return values[name] < replaced(rules, name, values) or blocks_more(rules, name, values)


def _cover(
    rules: RuleSet,
    values: dict[str, int],
    tiers: Sequence[int],
    fixed: set[str],
    notes: dict[str, str],
) -> None:
    """Raise each pattern that falls short; or if it cannot rise, lower the highest it replaces."""
    lowered: set[str] = set()  # these never rise again, so the loop ends
    while short := [name for name in reversed(rules.order) if _falls_short(rules, name, values)]:
        name = short[0]
        if name not in fixed | lowered and values[name] < tiers[-1]:
            values[name], notes[name] = _at_least(values[name] + 1, tiers), RAISED
            continue
        rivals = list(taken_by(rules, name, values))
        if rules.entries[name].linked:
            rivals += [n for n, e in rules.entries.items() if e.linked and values[n] < values[name]]
        movable = [other for other in rivals if other not in fixed and values[other] > tiers[0]]
        if not movable:
            titles = ", ".join(rules.entries[other].title for other in rivals) or "what it blocks"
            raise ValueError(
                f"{name} at {values[name]} would score less than it replaces ({titles}): pin it "
                "higher, pin those lower, or use a scale with more tiers"
            )
        highest = max(movable, key=values.__getitem__)
        values[highest], notes[highest] = max(t for t in tiers if t < values[highest]), LOWERED
        lowered.add(highest)
