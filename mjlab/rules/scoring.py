"""The kernel that scores a win under any rule set, which it takes as data."""

import numpy as np

from mjlab.hands.readings import (
    COLUMNS,
    HONORS,
    MAX_READINGS,
    NONE,
    PAIR,
    readings,
)
from mjlab.hands.shapes import SEVEN_PAIRS
from mjlab.rules import features as f
from mjlab.rules.bytecode import REGISTERS, evaluate, may_occur, run_bytecode
from mjlab.rules.features import ALL_PLACES, WinRecord, describe_sets, describe_win, summarize
from mjlab.rules.finish import describe_finish, finishes
from mjlab.rules.record import ADDED, CAPPED, DOUBLES, EVERY, FU, PATTERN_ROOM, SUM, RuleRecord
from mjlab.rules.schema import MAX_SCALE
from mjlab.runs.bits import pop_lowest, popcount
from mjlab.runs.jit import inlined, routine
from mjlab.runs.layout import Ints, Record, field


class Sheet(Record):
    """The scorer's answer, and its working."""

    legal: int  # whether the hand meets the minimum
    worth: int  # the sum that payments multiply
    limit_hand: int
    total: int  # as the rules state it
    basic_points: int
    found: int  # how many rows of `patterns` count
    patterns: Ints = field(np.int32, PATTERN_ROOM, 3)  # number, times, places if it is linked
    reading: Ints = field(np.int16, COLUMNS)  # the best one
    wait: int
    registers: Ints = field(np.int64, REGISTERS)  # the features of the reading being tried
    readings: Ints = field(np.int16, MAX_READINGS, COLUMNS)
    candidates: Ints = field(np.uint8, PATTERN_ROOM)  # the patterns worth trying
    trial: Ints = field(np.int32, PATTERN_ROOM, 3)  # as `patterns`, for the reading being tried
    dropped: Ints = field(np.int32, PATTERN_ROOM)  # each pattern's excluded occurrences
    links: Ints = field(np.int64, PAIR)  # for each set, a mask of those linked to it


_GROUPS = np.array(sorted(range(32), key=int.bit_count)[6:])  # of two sets or more, smallest first


@routine
def link(rules: RuleRecord, start: int, reading: Ints, sheet: Sheet) -> tuple[int, int]:
    """Account once: a pattern counts for each group of sets that are not yet linked to each other.

    Returns how many times it counts, and the places of the sets.
    """
    times = used = present = 0
    for place in range(PAIR):
        present |= (reading[place] != NONE) << place
    size = popcount(present)
    for group in _GROUPS:
        if popcount(group) > size:  # a larger group would only hold one that has been counted
            break
        if group & ~present:
            continue
        joined, apart = 0, True
        for place in range(PAIR):
            if (group >> place) & 1:
                apart &= (joined & sheet.links[place]) == 0
                joined |= sheet.links[place]
        if not apart:
            continue
        describe_sets(reading, group | (1 << PAIR), sheet.registers)
        if evaluate(rules.bytecode, start, sheet.registers) > 0:
            times, used, size = times + 1, used | group, popcount(group)
            for place in range(PAIR):
                if (joined >> place) & 1:
                    sheet.links[place] = joined
    describe_sets(reading, ALL_PLACES, sheet.registers)
    return times, used


@inlined
def shortlist(rules: RuleRecord, sheet: Sheet) -> int:
    """List in `sheet.candidates` the patterns that pass their prefilters, and count them."""
    summary, candidates = summarize(sheet.registers), 0
    for first in range(0, rules.patterns, 63):
        passed = 0
        for n in range(min(63, rules.patterns - first)):  # no branch: none could be predicted
            start = rules.entries[np.uint64(first + n)].start
            passed |= may_occur(rules.bytecode, start, summary) << n
        while passed:
            n, passed = pop_lowest(passed)
            number = np.uint64(first + n)  # unsigned, so that numba does not check for a minus
            sheet.candidates[np.uint64(candidates)], sheet.dropped[number] = number, 0
            candidates += 1
    return candidates


@routine
def tally(
    rules: RuleRecord, reading: Ints, sheet: Sheet, loser: bool
) -> tuple[int, int, bool, bool]:
    """List in `sheet.trial` the patterns that count. Those that exclude others come first.

    Returns their number, the sum of their values, and whether that meets the minimum and is a
    limit hand's.
    """
    opened = np.int64(sheet.registers[f.CLAIMS] > 0)
    candidates = shortlist(rules, sheet)
    for place in range(PAIR):
        sheet.links[place] = 1 << place
    found = total = earned = highest = 0
    for candidate in range(candidates):
        number = sheet.candidates[candidate]
        entry, dropped = rules.entries[number], sheet.dropped[number]
        value = entry.value[opened]
        if not value or dropped >= EVERY or (entry.alone and earned) or (loser > entry.losers):
            continue
        times, places = run_bytecode(rules.bytecode, entry.start, sheet.registers), 0
        if times <= 0:
            continue
        if entry.linked:
            times, places = link(rules, entry.start, reading, sheet)
        times = min(times, EVERY) - dropped
        if times <= 0:
            continue
        sheet.trial[found, 0], sheet.trial[found, 1], sheet.trial[found, 2] = number, times, places
        found, total, highest = found + 1, total + value * times, max(highest, value)
        earned += 0 if entry.bonus else value * times
        for at in range(entry.first_exclusion, entry.last_exclusion):
            sheet.dropped[rules.exclusions[at, 0]] += rules.exclusions[at, 1] * times
    if not 0 < rules.limit_hands_from <= highest:
        return found, total, earned >= rules.minimum, False
    kept = total = 0
    for row in range(found):
        value = rules.entries[sheet.trial[row, 0]].value[opened]
        added = rules.limit_hands == ADDED
        if value >= rules.limit_hands_from if added else value == highest and kept == 0:
            for column in range(3):
                sheet.trial[kept, column] = sheet.trial[row, column]
            sheet.trial[kept, 1] = 1
            kept, total = kept + 1, total + value
    return kept, total, True, True


@routine
def held_points(rules: RuleRecord, registers: Ints) -> int:
    """The basic points of the pungs, kongs, pair and flowers, which a loser can score too."""
    points = rules.basic_points_flower * registers[f.FLOWERS]
    pungs, pairs = registers[f.PUNGS], registers[f.PAIRS]
    while pungs:
        bit = pungs & -pungs  # the lowest
        doubles = ((bit & _SIMPLES) == 0) + ((bit & registers[f.CONCEALED_PUNGS]) != 0)
        points += rules.basic_points_pung << (doubles + 2 * ((bit & registers[f.KONGS]) != 0))
        pungs ^= bit
    winds = popcount(pairs & registers[f.SEAT_WIND]) + popcount(pairs & registers[f.ROUND_WIND])
    return points + rules.basic_points_pair * (winds + popcount(pairs & _DRAGONS))


_SIMPLES = sum(int(bit) for kind, bit in enumerate(f.BIT[:HONORS]) if 0 < kind % 9 < 8)
_DRAGONS = int(f.BIT[-3:].sum())


@inlined
def _basic_points(rules: RuleRecord, registers: Ints) -> int:
    if registers[f.FORM] == SEVEN_PAIRS and rules.basic_points_seven_pairs:
        return rules.basic_points_seven_pairs
    points = held_points(rules, registers)
    points += rules.basic_points_wait if registers[f.WAIT] & (f.EDGE | f.CLOSED | f.SINGLE) else 0
    concealed, drawn = registers[f.CLAIMS] == 0, (registers[f.HOW] & f.SELF_DRAW) != 0
    if rules.combine == FU and points == 0:
        # Pinfu forgoes the self-draw's fu, and an open hand is never left with none.
        points, drawn = 0 if concealed else 1, drawn and not concealed
    if drawn:
        points += rules.basic_points_self_draw
    elif concealed and not registers[f.HOW] & f.SELF_DRAW:
        points += rules.basic_points_concealed_discard
    step = rules.basic_points_round_up
    return (rules.basic_points_win + points + step - 1) // step * step


@inlined
def worth_of(rules: RuleRecord, total: int, basic_points: int, limit_hand: bool) -> tuple[int, int]:
    """A hand's total as the rules state it, and its worth: the sum that payments multiply."""
    if rules.combine == DOUBLES and not limit_hand:
        total = basic_points << min(total, 24)
    if rules.limit and (rules.limit_hands == CAPPED or not limit_hand):
        total = min(total, rules.limit)
    if rules.combine == SUM or rules.combine == DOUBLES:
        return total, total
    if limit_hand and rules.limit_hands == ADDED:
        each = rules.scale[min(rules.limit_hands_from, MAX_SCALE - 1)]
        return total, each * (total // rules.limit_hands_from)
    worth = rules.scale[min(total, MAX_SCALE - 1)]
    if rules.combine != FU:
        return total, worth
    by_fu = basic_points << min(total + 2, 24)
    if rules.round_up_mangan and 25 * by_fu >= 24 * worth:  # 1,920 is 24/25 of a mangan
        return total, worth
    return total, min(worth, by_fu)


@routine
def appraise(rules: RuleRecord, win: WinRecord, sheet: Sheet) -> bool:
    """Score the best reading onto the sheet. False if the hand is not complete."""
    rows = readings(win.counts, win.melds, rules.shapes, sheet.readings)
    if rows == 0:
        return False
    registers = sheet.registers
    describe_win(win, registers)
    sheet.legal = NONE
    for row in range(rows):
        reading = sheet.readings[row]
        places, only = finishes(reading, win, rules.shapes, rules.reads_only_wait)
        while places:
            place, places = pop_lowest(places)
            exposed = describe_finish(reading, place, win, only, registers)
            found, total, legal, limit_hand = tally(rules, reading, sheet, False)
            points = _basic_points(rules, registers) if rules.combine >= FU else 0
            total, worth = worth_of(rules, total, points, limit_hand)
            # A limit hand outranks an ordinary one that adds up to as much.
            rank = int(legal), worth, int(limit_hand), total, points
            if rank > (sheet.legal, sheet.worth, sheet.limit_hand, sheet.total, sheet.basic_points):
                sheet.legal, sheet.worth, sheet.limit_hand, sheet.total, sheet.basic_points = rank
                sheet.found, sheet.wait = found, registers[f.WAIT]
                for column in range(COLUMNS):
                    sheet.reading[column] = reading[column]
                for line in range(found):
                    for column in range(3):
                        sheet.patterns[line, column] = sheet.trial[line, column]
            reading[place] ^= exposed
    return True


@inlined
def describe_best(sheet: Sheet) -> None:
    """Put the best reading's features back in the registers, to try more patterns on it."""
    describe_sets(sheet.reading, ALL_PLACES, sheet.registers)
    sheet.registers[f.WAIT] = sheet.wait
