"""A pattern as bytecode, and the kernel that reads it.

Bytecode is data, so a new pattern compiles nothing and travels to a worker as an array. A step is
two words: `operation | a << 16 | b << 32`, and a constant. It combines register `a` with register
`b` or-ed with the constant, and writes the next free register.

Before the steps comes a prefilter of two words: the bits of a reading's summary that must be set
for the pattern to occur, and those that must be clear.
"""

import functools
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mjlab.rules.features import ANY, BY_SUIT, FEATURES, QUESTIONS, ZERO, suits_of
from mjlab.runs.bits import popcount
from mjlab.runs.jit import inlined, routine
from mjlab.runs.layout import Ints

AND, OR, WITHOUT, MEETS, WITHIN, UP, DOWN, COUNT, SUITS = range(9)
PLUS, TIMES, EQUAL, LESS, MATCH, BOTH, FEATURE = range(9, 16)
# Flags on a step: give up if its result is 0; its result is the answer.
REQUIRED, LAST = 16, 32
_OPERATION, _REGISTER = 0xF, 0xFFFF  # masks for the parts of a step
MASKS = 63  # the bits of a MATCH's constant that say how many masks follow it

REGISTERS, PREFILTER = 1024, 2

# An expression is a constant, (FEATURE, number), (MATCH, operand, masks) or (operation, a, b).
Node = Any


def assemble(root: Node) -> NDArray[np.int64]:
    """The bytecode of an expression. Conditions joined by `&` stop it at the first that fails."""
    words: list[int] = []
    written: dict[Node, tuple[int, int]] = {}  # a node's register, and where its step is

    def step(node: Node, operation: int, a: int, b: int, *constants: int) -> int:
        if FEATURES + len(written) >= REGISTERS:
            raise ValueError(f"it takes more than {REGISTERS - FEATURES} steps: simplify it")
        written[node] = FEATURES + len(written), len(words)
        words.extend([operation | (a << 16) | (b << 32), *constants])
        return written[node][0]

    def register(node: Node) -> int:
        if node in written:
            return written[node][0]
        if isinstance(node, int):
            return step(node, OR, ZERO, ZERO, node)
        if node[0] == FEATURE:
            return node[1]
        operation, a, b = node
        if operation == MATCH:
            fewest = min(mask.bit_count() for mask in b)
            return step(node, MATCH, register(a), ZERO, len(b) | (fewest << 8), *b)
        operation = AND if operation == BOTH else operation
        if isinstance(b, int):
            return step(node, operation, register(a), ZERO, b)
        return step(node, operation, register(a), register(b), 0)

    *conditions, answer = _conjuncts(root)
    for node, flag in [*((condition, REQUIRED) for condition in conditions), (answer, LAST)]:
        steps, result = len(written), register(node)
        if len(written) == steps:  # a feature or an earlier result needs a step to carry the flag
            step(object(), OR, result, ZERO, 0)
        words[next(reversed(written.values()))[1]] |= flag
    prefilter = _prefilter(root)
    return np.array([prefilter % _CLEAR, prefilter // _CLEAR, *words], np.int64)


def _conjuncts(node: Node) -> Iterator[Node]:
    if not isinstance(node, int) and node[0] == BOTH:
        yield from _conjuncts(node[1])
        yield from _conjuncts(node[2])
    else:
        yield node


# A prefilter is worked out as one number, whose upper half holds the bits that must be clear.
_CLEAR, _MANY = 1 << 64, 64
_ASKED = [(r, mask, least) for r, mask, bits in QUESTIONS for least in range(1, bits + 1)]


def _answers(register: int, holds: Callable[[int, int], bool]) -> int:
    return sum(holds(m, least) << n for n, (r, m, least) in enumerate(_ASKED) if r == register)


def _has(value: int, mask: int, least: int) -> bool:
    suits = sum(((value >> shift) & 511) > 0 for shift in (0, 16, 32))
    return least <= (suits if mask == BY_SUIT else ((value & mask) % _CLEAR).bit_count())


def _holds_one_of(register: int, masks: Sequence[int]) -> int:
    return _answers(register, lambda m, least: all(_has(mask, m, least) for mask in masks))


def _within(node: Node, allowed: int) -> int:
    match node:
        case (operation, int(register)) if operation == FEATURE:
            return _CLEAR * _answers(register, lambda m, least: not _has(allowed, m, least))
        case (operation, a, b) if operation == OR:
            return _within(a, allowed) | _within(b, allowed)
    return 0


def _masked(node: Node) -> tuple[int, int] | None:
    """The register and the mask, if this is a feature or a fixed part of one."""
    match node:
        case (operation, int(register)) if operation == FEATURE:
            return register, ANY
        case (operation, a, int(mask)) if operation == AND and (inner := _masked(a)):
            return inner[0], inner[1] & mask
    return None


def _between(node: Node, fewest: int, most: int) -> int:
    """What follows from a count of kinds or suits lying in this range."""
    prefilter = _prefilter(node) if fewest > 0 else 0
    if isinstance(node, int) or node[0] not in (COUNT, SUITS) or node[2] != 0:
        return prefilter
    if not (found := _masked(node[1])):
        return prefilter
    register, mask = found
    if node[0] == SUITS:
        if mask != ANY:
            return prefilter
        prefilter |= _answers(register, lambda m, least: m == BY_SUIT and least <= fewest)
        return prefilter | (
            _CLEAR * _answers(register, lambda m, least: m == BY_SUIT and least > most)
        )
    prefilter |= _answers(
        register, lambda m, least: m != 0 and (mask & ~m) == 0 and least <= fewest
    )
    return prefilter | (
        _CLEAR * _answers(register, lambda m, n: m != 0 and (m & ~mask) == 0 and n > most)
    )


@functools.lru_cache(maxsize=4096)
def _prefilter(node: Node) -> int:
    """What a summary must say if this is not 0. To find less than all of it costs only time."""
    if isinstance(node, int):
        return 0
    if found := _masked(node):
        return _holds_one_of(found[0], [1 << n for n in range(64) if (found[1] >> n) & 1])
    operation, a, b = node
    if operation == MEETS:
        return _prefilter((AND, a, b))
    if operation in (AND, BOTH, TIMES):
        return _prefilter(a) | _prefilter(b)
    if operation in (WITHOUT, UP, DOWN, SUITS) or (operation == COUNT and b == 0):
        return _prefilter(a)
    if operation in (OR, PLUS, COUNT):
        return _prefilter(a) & _prefilter(b)
    if operation == MATCH:
        return _holds_one_of(found[0], b) if (found := _masked(a)) else 0
    if operation == LESS and isinstance(a, int):
        return _between(b, a + 1, _MANY)
    if not isinstance(b, int):
        return 0
    if operation == WITHIN:
        return _within(a, b)
    if operation == LESS:
        return _between(a, 0, b - 1)
    if b == 0 and not isinstance(a, int):  # a negation
        if found := _masked((AND, *a[1:]) if a[0] == MEETS else a):
            return _within((FEATURE, found[0]), ~found[1])
        if a[0] == LESS and isinstance(a[2], int):
            return _between(a[1], a[2], _MANY)
    return _between(a, b, b)


def features_read(node: Node) -> set[Node]:
    """Each feature that an expression reads, and each (feature, flag) that it tests."""
    if isinstance(node, int):
        return set()
    if node[0] == FEATURE:
        return {node[1]}
    found = features_read(node[1]) | (set() if node[0] == MATCH else features_read(node[2]))
    if node[0] == MEETS and not isinstance(node[1], int) and node[1][0] == FEATURE:
        found.add((node[1][1], node[2]))
    return found


@inlined
def may_occur(bytecode: Ints, start: int, summary: int) -> bool:
    """False if the reading with this summary cannot have the pattern."""
    at = np.uint64(start)
    return ((bytecode[at] & ~summary) | (bytecode[at + np.uint64(1)] & summary)) == 0


@inlined
def parts_of(word: int) -> tuple[int, int, int]:
    """A step's operation and its two registers."""
    return word & _OPERATION, (word >> 16) & _REGISTER, (word >> 32) & _REGISTER


@inlined
def run_bytecode(bytecode: Ints, start: int, registers: Ints) -> int:
    """How many times the pattern whose bytecode begins at `start` occurs."""
    at, free = np.uint64(start + PREFILTER), FEATURES
    while True:
        word, constant = bytecode[at], bytecode[at + np.uint64(1)]
        operation, first, second = parts_of(word)
        a, b = registers[first], registers[second] | constant
        at += np.uint64(2)
        if operation == AND:
            result = a & b
        elif operation == OR:
            result = a | b
        elif operation == WITHOUT:
            result = a & ~b
        elif operation == MEETS:
            result = np.int64((a & b) != 0)
        elif operation == WITHIN:
            result = np.int64((a & ~b) == 0)
        elif operation == UP:
            result = a << b
        elif operation == DOWN:
            result = a >> b
        elif operation == COUNT:
            result = popcount(a) + b
        elif operation == SUITS:
            result = suits_of(a)
        elif operation == PLUS:
            result = a + b
        elif operation == TIMES:
            result = a * b
        elif operation == EQUAL:
            result = np.int64(a == b)
        elif operation == LESS:
            result = np.int64(a < b)
        else:  # MATCH: a bit for each of the masks that follow, set if `a` holds all of it
            result = 0
            masks, fewest_bits = b & MASKS, b >> 8
            if popcount(a) >= fewest_bits:
                for n in range(masks):
                    result |= np.int64((bytecode[at + np.uint64(n)] & ~a) == 0) << n
            at += np.uint64(masks)
        if word & LAST or (word & REQUIRED and result == 0):
            return result
        registers[free & _REGISTER] = result  # the mask spares numba's check for a minus
        free += 1


@routine
def evaluate(bytecode: Ints, start: int, registers: Ints) -> int:
    return run_bytecode(bytecode, start, registers)
