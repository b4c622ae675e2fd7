"""The essay's first criterion, checked on random hands."""

import functools

import numpy as np
from sizes import size
from winning_hands import winning_hands

from mjlab.rules.scoring import Sheet, appraise


@functools.cache
def wins_of(name):
    return [win.record for win in winning_hands(name, size(1500, 8000))]


def worths(record, wins):
    sheet = Sheet()
    return np.array([appraise(record, win, sheet) * sheet["worth"] for win in wins])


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
