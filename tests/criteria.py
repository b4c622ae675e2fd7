"""The essay's first criterion, checked on random hands."""

import functools

import numpy as np
from sizes import size
from winning_hands import winning_hands

from mjlab.rules.scoring import Sheet, appraise


@functools.cache
def wins_of(rules):
    return [win.record for win in winning_hands(rules, size(1500, 8000))]


def worths(record, wins):
    """0 for a hand that is no legal win."""
    sheet = Sheet()
    return np.array([appraise(record, w, sheet) * sheet["legal"] * sheet["worth"] for w in wins])


def without(rules, *names):
    """The record, with these patterns neither scoring nor excluding."""
    record = rules.record.copy()
    for name in names:
        record["entries"]["value"][rules.order.index(name)] = 0
    return record


def lowered_by_a_pattern(rules, original, wins):
    """The original's patterns that some hand would score more without. A chicken hand is apart.

    To take a pattern away is to take away the combined patterns that need it too.
    """
    chickens = [name for name, entry in rules.entries.items() if entry.alone]
    combined = {n: n.split("_with_") for n in rules.entries.keys() - original.entries.keys()}
    record, sheet, scoring = without(rules, *chickens), Sheet(), {}
    for win in wins:
        appraise(record, win, sheet)
        for number in sheet["patterns"][: sheet["found"], 0]:
            for name in combined.get(rules.order[number], [rules.order[number]]):
                scoring.setdefault(name, []).append(win)
    guilty = []
    for name, its_wins in scoring.items():
        needing = [one for one, members in combined.items() if name in members]
        less = worths(without(rules, name, *needing, *chickens), its_wins)
        if (less > worths(record, its_wins)).any():
            guilty.append(name)
    return guilty


STEPS = [
    ("mixed_one_suit", "pure_one_suit"),
    ("small_three_dragons", "big_three_dragons"),
    ("three_concealed_pungs", "four_concealed_pungs"),
    ("two_kongs", "three_kongs"),
    ("outside_hand", "outside_hand_without_honors"),
    ("mixed_shifted_chows", "pure_shifted_chows"),
]


def winners(rules, wins):
    """The patterns that some legal win scores."""
    sheet, found = Sheet(), set()
    for win in wins:
        if appraise(rules.record, win, sheet) and sheet["legal"]:
            found |= {rules.order[n] for n in sheet["patterns"][: sheet["found"], 0]}
    return found


def assert_no_worse(old, new, pinned=()):
    wins, before, after = wins_of(old), old.values, new.values
    assert set(lowered_by_a_pattern(new, old, wins)) <= {
        *lowered_by_a_pattern(old, old, wins),
        *(name for name in before if 0 < old.record["limit_hands_from"] <= before[name]),
    }
    for easy, hard in STEPS:
        if 0 < before.get(easy, 0) <= before.get(hard, 0):
            assert after[easy] <= after[hard]
    combined = {m for name in after.keys() - before.keys() for m in name.split("_with_")}
    assert winners(old, wins) - winners(new, wins) <= combined | set(pinned)
