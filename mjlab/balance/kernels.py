"""Visit every winning hand of 14 tiles, and add up which patterns its readings show."""

from typing import NamedTuple

import numpy as np

from mjlab.balance import parts as p
from mjlab.balance.parts import ANY_FORM, FIRST, LAST, WEIGHT, Parts
from mjlab.hands import shapes
from mjlab.hands.readings import MAX_READINGS, NONE, PAIR, PUNG, SHAPE
from mjlab.rules.bytecode import run_bytecode
from mjlab.rules.features import CHOWS, FORM, PAIRS, PUNGS, TILES
from mjlab.rules.record import ADDED, EVERY, PATTERN_ROOM, RuleRecord
from mjlab.rules.scoring import Sheet, link, shortlist
from mjlab.runs.bits import lowest, pop_lowest, popcount
from mjlab.runs.jit import inlined, routine
from mjlab.runs.layout import Ints, Record, field

# The last index of the sums. A hand's structure is the fewest chows with which it shows a pattern.
HANDS, COMBINATIONS, SCORED, MEASURES = range(4)
SPECIAL, STRUCTURES = 5, 6
_UNCUT = 1 << 12  # room in a rank for how far a total went past the limit

_SHAPE = np.array(
    [next(shape for shape, forms in p.FORMS.items() if (forms >> bit) & 1) for bit in range(16)]
)
_SHAPE[_SHAPE == shapes.SEVEN_DIFFERENT_PAIRS] = shapes.SEVEN_PAIRS


class CensusScratch(Record):
    """The readings of the hand being examined, a row each, and how far the pass has come."""

    shown: Ints = field(np.int16, MAX_READINGS, PATTERN_ROOM)  # the patterns that each shows
    sizes: Ints = field(np.int64, MAX_READINGS)  # how many those are
    times: Ints = field(np.int64, PATTERN_ROOM)  # how often the last reading shows each
    scored: Ints = field(np.int16, MAX_READINGS, PATTERN_ROOM)  # those left after exclusions
    scored_sizes: Ints = field(np.int64, MAX_READINGS)
    structures: Ints = field(np.int64, MAX_READINGS)
    ranks: Ints = field(np.int64, MAX_READINGS)  # the scorer would choose the highest
    last_hand: Ints = field(np.int32, PATTERN_ROOM, PATTERN_ROOM)  # counted for each pair
    hand: int
    passed: int  # combinations so far that show the first pattern
    drawn: int
    sheet: Sheet


class Share(NamedTuple):
    """The hands to visit: share `number` of `shares`, of those in these forms."""

    forms: int
    number: int
    shares: int


class Draws(NamedTuple):
    """Each of the sorted `marks` picks a combination that shows the first pattern, for `drawn`."""

    marks: Ints
    drawn: Ints


@inlined
def _spell(registers: Ints, reading: Ints) -> None:
    """Turn masks back into a list of sets, in the scorer's order, on which links depend."""
    place, left = 0, registers[CHOWS] | registers[PUNGS]
    while left:
        bit, left = pop_lowest(left)
        for feature in range(PUNGS, CHOWS - 1, -1):
            if (registers[feature] >> bit) & 1:
                reading[place] = bit // 16 * 9 + bit % 16 + PUNG * (feature == PUNGS)
                place += 1
    for rest in range(place, PAIR):
        reading[rest] = NONE
    reading[PAIR] = lowest(registers[PAIRS]) // 16 * 9 + lowest(registers[PAIRS]) % 16
    reading[SHAPE] = registers[FORM]


@inlined
def _score(rules: RuleRecord, sheet: Sheet, work: CensusScratch, row: int, linking: bool) -> int:
    """List the shown patterns that count, as the scorer would, and return the reading's rank."""
    if linking:
        _spell(sheet.registers, sheet.reading)
        for place in range(PAIR):
            sheet.links[place] = 1 << place
    kept = total = highest = 0
    for line in range(work.sizes[row]):
        number, times = work.shown[row, line], work.times[line]
        entry = rules.entries[number]
        if sheet.dropped[number] >= EVERY or entry.alone:
            continue
        if linking and entry.linked:
            times = link(rules, entry.start, sheet.reading, sheet)[0]
        times = min(times, EVERY) - sheet.dropped[number]
        if times <= 0:
            continue
        work.scored[row, kept], value = number, entry.value[0]
        kept, total, highest = kept + 1, total + value * times, max(highest, value)
        for at in range(entry.first_exclusion, entry.last_exclusion):
            sheet.dropped[rules.exclusions[at, 0]] += rules.exclusions[at, 1] * times
    limit_hand = 0 < rules.limit_hands_from <= highest
    if limit_hand:
        found, kept, total, added = kept, 0, 0, rules.limit_hands == ADDED
        for line in range(found):
            value = rules.entries[work.scored[row, line]].value[0]
            if value >= rules.limit_hands_from if added else value == highest and kept == 0:
                work.scored[row, kept] = work.scored[row, line]
                kept, total = kept + 1, total + value
    work.scored_sizes[row] = kept
    if rules.limit and not limit_hand and total >= rules.limit:
        return 2 * rules.limit * _UNCUT + min(total - rules.limit, _UNCUT - 1)
    return (2 * total + limit_hand) * _UNCUT


@inlined
def _examine(rules: RuleRecord, sheet: Sheet, work: CensusScratch, row: int, several: bool) -> None:
    """List the patterns that a reading shows, and those that are left after exclusions."""
    registers, size, linked = sheet.registers, 0, 0
    many = rules.patterns > 4  # for a few, the summary costs more than it saves
    for candidate in range(shortlist(rules, sheet) if many else rules.patterns):
        number = sheet.candidates[candidate] if many else candidate
        times = run_bytecode(rules.bytecode, rules.entries[number].start, registers)
        if times > 0:
            work.shown[row, size], work.times[size], sheet.dropped[number] = number, times, 0
            size, linked = size + 1, linked + rules.entries[number].linked
    chows = 0
    for layer in range(4):
        chows += popcount(registers[CHOWS + layer])
    work.sizes[row] = size
    work.structures[row] = chows if registers[FORM] == shapes.STANDARD else SPECIAL
    # One linked pattern always counts, and how often matters only between readings.
    rank = _score(rules, sheet, work, row, linked > 1 - several)
    # On a tie the scorer keeps its first reading: a standard one, with the lowest pair.
    first = (registers[FORM] == shapes.STANDARD) * (64 - lowest(registers[PAIRS] | (1 << 62)))
    work.ranks[row] = (rank * 128 + first) * 8 - chows


@inlined
def _add(work: CensusScratch, rows: int, weight: int, sums: Ints) -> None:
    """Count the hand once for each two patterns that some one reading of it shows."""
    work.hand += 1
    best = 0
    for structure in range(STRUCTURES):
        for row in range(rows):
            if work.structures[row] != structure:
                continue
            best = row if work.ranks[row] > work.ranks[best] else best
            for i in range(work.sizes[row]):
                for j in range(i + 1):
                    a, b = np.uint16(work.shown[row, i]), np.uint16(work.shown[row, j])
                    if work.last_hand[a, b] != work.hand:
                        work.last_hand[a, b] = work.hand
                        sums[a, b, structure, HANDS] += 1
                        sums[a, b, structure, COMBINATIONS] += weight
    for i in range(work.scored_sizes[best]):
        for j in range(i + 1):
            a, b = np.uint16(work.scored[best, i]), np.uint16(work.scored[best, j])
            sums[a, b, work.structures[best], SCORED] += weight


@inlined
def _read(
    every: Parts,
    hand: tuple[int, int, int, int],
    forms: int,
    rules: RuleRecord,
    sheet: Sheet,
    work: CensusScratch,
) -> int:
    """Examine each reading of the hand that is these four parts, and return how many there are."""
    _, parts, readings = every
    rows = splits = 0
    for part in hand:
        splits += parts[part, LAST] - parts[part, FIRST]
    for a in range(parts[hand[0], FIRST], parts[hand[0], LAST]):
        for b in range(parts[hand[1], FIRST], parts[hand[1], LAST]):
            for c in range(parts[hand[2], FIRST], parts[hand[2], LAST]):
                three = forms & readings[a, FORM] & readings[b, FORM] & readings[c, FORM]
                for d in range(parts[hand[3], FIRST], parts[hand[3], LAST]):
                    if three & readings[d, FORM]:
                        for feature in range(TILES, FORM):
                            half = readings[a, feature] | readings[b, feature]
                            half |= readings[c, feature]
                            sheet.registers[feature] = half | readings[d, feature]
                        sheet.registers[FORM] = _SHAPE[lowest(three & readings[d, FORM])]
                        _examine(rules, sheet, work, rows, splits > 4)
                        rows += 1
    return rows


@inlined
def _draw(work: CensusScratch, weight: int, sample: Draws) -> None:
    marks, drawn = sample
    work.passed += weight if work.last_hand[0, 0] == work.hand else 0
    while work.drawn < len(marks) and marks[work.drawn] < work.passed:
        for layer in range(4):
            drawn[work.drawn, layer] = work.sheet.registers[TILES + layer]
        work.drawn += 1


@routine
def survey(
    every: Parts, rules: RuleRecord, share: Share, work: CensusScratch, sums: Ints, sample: Draws
) -> None:
    """Add a share of the hands to the lower triangle of `sums`, and fill in the sample."""
    starts, parts, _ = every
    forms, turn, shares = share
    sheet = work.sheet
    for sizes in range(15**3):
        nz, nm, nd = sizes % 15, sizes // 15 % 15, sizes // 225
        ns = 14 - nz - nm - nd
        if ns < 0:
            continue
        # Sizes alone cannot tell one pair from four, or from none.
        one_pair = nz % 3 + nm % 3 + nd % 3 + ns % 3 == 2
        allowed = forms if one_pair else forms & ~(p.STANDARD | p.KNITTED)
        for z in range(starts[3, nz], starts[3, nz + 1]):
            for m in range(starts[0, nm], starts[0, nm + 1]):
                so_far = allowed & parts[z, ANY_FORM] & parts[m, ANY_FORM]
                if not so_far:
                    continue
                turn = turn + 1 if turn + 1 < shares else 0
                for d in range(starts[1, nd] + turn, starts[1, nd + 1], shares):
                    still = so_far & parts[d, ANY_FORM]
                    if not still:
                        continue
                    for s in range(starts[2, ns], starts[2, ns + 1]):
                        if not still & parts[s, ANY_FORM]:
                            continue
                        rows = _read(every, (z, m, d, s), still, rules, sheet, work)
                        weight = parts[z, WEIGHT] * parts[m, WEIGHT]
                        weight *= parts[d, WEIGHT] * parts[s, WEIGHT]
                        _add(work, rows, weight, sums)
                        _draw(work, weight, sample)
