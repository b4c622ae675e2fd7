"""Between a rule set's values, which may be fan, han or doubles, and the points that they pay."""

import itertools
import math
from collections import Counter
from typing import Any

from mjlab.balance.scales import scale as named_scale
from mjlab.rules import schema
from mjlab.rules.record import ADDED, DOUBLES, FU, RuleRecord
from mjlab.rules.rulesets import RuleSet
from mjlab.rules.scoring import worth_of
from mjlab.runs.jit import routine

TYPICAL_FU = 30
HIGHEST_TIER = 100_000  # of a scale with no end, in a game with no limit
SHARED_TOP = 3  # so many patterns at a rule set's highest value make that value a cap
CLOSE_TIERS = 1.5  # a value between two others this near in ratio adds nothing to a scale


@routine
def _worth(rules: RuleRecord, total: int, limit_hand: bool) -> int:
    basic = TYPICAL_FU if rules.combine == FU else rules.basic_points_win
    return worth_of(rules, total, basic, limit_hand)[1]


def points_of(rules: RuleSet, *values: int) -> int:
    """What a hand with just these values is worth: points, never fan."""
    record = rules.record
    limits = [value for value in values if is_limit_hand(rules, value)]
    if limits and record["limit_hands"] != ADDED:
        limits = [max(limits)]
    return _worth(record, int(sum(limits or values)), bool(limits))


def adds(rules: RuleSet) -> bool:
    return rules.settings["combine"] == "sum"


def is_limit_hand(rules: RuleSet, value: int) -> bool:
    return bool(0 < rules.record["limit_hands_from"] <= value)


def cap_of(rules: RuleSet) -> float:
    """The points at which the rule set stops rewarding difficulty, or inf."""
    if limit := int(rules.record["limit_hands_from"]):
        return points_of(rules, limit)
    values = list(rules.values.values())
    shared = SHARED_TOP <= values.count(max(values)) < len(values)
    return points_of(rules, max(values)) if shared else math.inf


def value_for(rules: RuleSet, worth: float, *, at_most: bool = False) -> int:
    """The value whose points are nearest in ratio, or with `at_most` the highest not above."""
    if adds(rules):
        values = [min(max(int(worth + 1e-9) + step, 1), schema.MAX_VALUE) for step in (0, 1)]
        worths = values
    else:
        values = [*range(1, 14), int(rules.record["limit_hands_from"]) or 14]
        worths = [max(points_of(rules, value), 1) for value in values]
    if at_most:
        worth = max((w for w in worths if w <= worth + 1e-9), default=worths[0])
    return min(zip(values, worths), key=lambda pair: abs(math.log(pair[1] / worth)))[0]


def tiers_of(rules: RuleSet, scale: Any = None) -> list[int]:
    """The values that a pattern may take: a scale's whole numbers, or else the rule set's own.

    None is above the limit, and each pays more than the last.
    """
    settings = rules.settings
    top = settings["limit"] or settings["limit_hands_from"] or HIGHEST_TIER
    if settings["combine"] in ("scale", "fu"):
        top = min(top, max(len(settings["scale"]) - 1, 1))
    if scale is not None:
        values = named_scale(scale).whole_tiers(top)
        if len(values) < 2:
            raise ValueError(f"the scale needs two whole numbers or more, up to the limit of {top}")
    elif adds(rules):
        values = _own_tiers(rules, top)
    else:
        values = list(range(1, min(top, schema.MAX_SCALE) + 1))
    tiers = [next(alike) for _, alike in itertools.groupby(values, lambda v: points_of(rules, v))]
    if scale is None and rules.record["combine"] == DOUBLES and points_of(rules, tiers[-1]) == top:
        tiers[-1] = top  # so many doubles always reach the limit, so it is a limit hand
    return tiers


def _own_tiers(rules: RuleSet, top: int) -> list[int]:
    """The values in use, without those that one pattern alone has between two close neighbours."""
    ordinary = (name for name, entry in rules.entries.items() if not (entry.bonus or entry.alone))
    uses = Counter(min(rules.values[name], top) for name in ordinary)
    tiers = sorted(uses.keys() - {0}) or [1]
    for value in tiers[1:-1]:
        at = tiers.index(value)
        if uses[value] == 1 and tiers[at + 1] <= CLOSE_TIERS * tiers[at - 1]:
            tiers.remove(value)
    return tiers
