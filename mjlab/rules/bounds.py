"""Read a pattern's bytecode on a hand that is only partly known, to see if it can still show it.

Each register has a low and a high bound. For a number these are the least and the most that it
can be. For a mask they are the bits that are sure to be set and the bits that may be; a mask also
has `room`, the most bits that can yet be added to the sure ones.
"""

import numpy as np

from mjlab.rules import bytecode as t
from mjlab.rules.features import FEATURES, suits_of
from mjlab.runs.bits import popcount
from mjlab.runs.jit import inlined, routine
from mjlab.runs.layout import Ints, Record, field

NEVER, MAYBE, ALWAYS = range(3)
ANY_ROOM = 64


class Bounds(Record):
    low: Ints = field(np.int64, t.REGISTERS)
    high: Ints = field(np.int64, t.REGISTERS)
    room: Ints = field(np.int64, t.REGISTERS)


Span = tuple[int, int]  # low and high


@inlined
def _truth(surely: bool, possibly: bool) -> Span:
    return int(surely), int(possibly)


@inlined
def _apply(operation: int, a: Span, b: Span, room: int) -> Span:
    """The bounds of a step's result. `room` is a's."""
    (a_low, a_high), (b_low, b_high) = a, b
    if operation == t.AND:
        return a_low & b_low, a_high & b_high
    if operation == t.OR:
        return a_low | b_low, a_high | b_high
    if operation == t.WITHOUT:
        return a_low & ~b_high, a_high & ~b_low
    if operation == t.MEETS:
        return _truth((a_low & b_low) != 0, (a_high & b_high) != 0)
    if operation == t.WITHIN:
        return _truth((a_high & ~b_low) == 0, (a_low & ~b_high) == 0)
    if operation == t.UP:
        return a_low << b_low, a_high << b_low
    if operation == t.DOWN:
        return a_low >> b_low, a_high >> b_low
    if operation == t.COUNT:
        return popcount(a_low) + b_low, min(popcount(a_high), popcount(a_low) + room) + b_high
    if operation == t.SUITS:
        return suits_of(a_low), suits_of(a_high)
    if operation == t.PLUS:
        return a_low + b_low, a_high + b_high
    if operation == t.TIMES:
        corners = a_low * b_low, a_low * b_high, a_high * b_low, a_high * b_high
        return min(corners), max(corners)
    if operation == t.EQUAL:
        return _truth(a_low == a_high == b_low == b_high, a_low <= b_high and b_low <= a_high)
    return _truth(a_high < b_low, a_low < b_high)  # LESS


@inlined
def _match(masks: Ints, a: Span, room: int) -> Span:
    """A bit for each of the masks that `a` is sure to hold all of, and for each that it may."""
    low = high = 0
    for n in range(len(masks)):
        lacking = masks[n] & ~a[0]
        low |= int(lacking == 0) << n
        high |= int((lacking & ~a[1]) == 0 and popcount(lacking) <= room) << n
    return low, high


@routine
def judge(bytecode: Ints, bounds: Bounds) -> int:
    """Whether hands within the bounds of the features show the pattern: NEVER, MAYBE or ALWAYS."""
    low, high, room = bounds.low, bounds.high, bounds.room
    at, free, verdict = t.PREFILTER, FEATURES, ALWAYS
    while True:
        word, constant = bytecode[at], bytecode[at + 1]
        operation, a, b = t.parts_of(word)
        at += 2
        if operation == t.MATCH:
            masks = constant & t.MASKS
            low[free], high[free] = _match(bytecode[at : at + masks], (low[a], high[a]), room[a])
            at += masks
        else:
            other = low[b] | constant, high[b] | constant
            low[free], high[free] = _apply(operation, (low[a], high[a]), other, room[a])
        keeps_bits = operation == t.AND or operation == t.OR
        room[free] = min(room[a] + room[b], ANY_ROOM) if keeps_bits else ANY_ROOM
        if word & (t.REQUIRED | t.LAST):
            if high[free] <= 0:
                return NEVER
            if low[free] <= 0:
                verdict = MAYBE
            if word & t.LAST:
                return verdict
        free += 1
