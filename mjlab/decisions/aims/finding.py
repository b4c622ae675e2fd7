"""What a hand can aim for, found by experiment on a pattern's own definition.

Take a hand that shows the pattern, and free each of its sets in turn to be any other with which the
pattern still holds. What is left is an *aim*: for each place, the sets that may stand there. A pure
straight leaves three places fixed; a flush leaves all of them free within one suit.
"""

import functools
import hashlib
from collections.abc import Callable
from itertools import permutations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mjlab.hands.readings import COLUMNS, HONORS, KIND, NONE, PAIR, PUNG, SHAPE
from mjlab.hands.shapes import STANDARD
from mjlab.hands.tiles import KINDS
from mjlab.rules.bytecode import evaluate
from mjlab.rules.features import (
    ALL_PLACES,
    ROUND_WIND,
    SEAT_WIND,
    WinRecord,
    describe_sets,
    describe_win,
)
from mjlab.rules.patterns import Pattern
from mjlab.rules.scoring import Sheet
from mjlab.runs.cache import cached_arrays
from mjlab.runs.jit import routine

Array = NDArray[Any]

SAMPLES, MOST_AIMS, POOL = 32, 64, 60_000
CHOWS = np.array([kind for kind in range(HONORS) if kind % 9 < 7])
SETS = np.concatenate([CHOWS, np.arange(KINDS) | PUNG])
CODES = PUNG + KINDS
TILES_OF = np.zeros((CODES + 1, KINDS), np.uint8)  # the last row is NONE's
for _set in SETS:
    np.add.at(TILES_OF[_set], (_set & KIND) + np.arange(3) * (_set < PUNG), 1)
_COMMON = np.where(np.arange(CODES) < PUNG, 6.0, 1.0)  # real hands hold far more chows than pungs


def counts_of(hands: Array) -> Array:
    """The tiles of hands that are rows of five sets or NONE, and a pair."""
    pairs = 2 * np.eye(KINDS, dtype=np.uint8)[hands[..., PAIR]]
    return TILES_OF[hands[..., :PAIR]].sum(axis=-2, dtype=np.uint8) + pairs


@routine
def _show(bytecode: Array, hands: Array, win: WinRecord, sheet: Sheet, out: Array) -> None:
    reading = sheet.reading
    for row in range(len(hands)):
        for kind in range(KINDS):
            win.counts[kind] = 2 * (kind == hands[row, PAIR])
        for place in range(COLUMNS):
            reading[place] = hands[row, place] if place <= PAIR else STANDARD * (place == SHAPE)
        most = 0
        for place in range(PAIR):
            for copy in range(3 * (reading[place] != NONE)):
                kind = (reading[place] & KIND) + copy * (reading[place] < PUNG)
                win.counts[kind] += 1
                most = max(most, win.counts[kind])
        out[row] = NONE
        if most <= 4:
            describe_win(win, sheet.registers)
            describe_sets(reading, ALL_PLACES, sheet.registers)
            out[row] = evaluate(bytecode, 0, sheet.registers) > 0


def _shows(bytecode: Array, hands: Array, seat: int, round: int) -> Array:
    """1 if a hand shows the pattern, 0 if not, and NONE if it needs a fifth copy."""
    win, out = WinRecord(), np.empty(hands.shape[:-1], np.int8)
    win["melds"], win["seat"], win["round"] = NONE, seat, round
    _show(bytecode, hands.reshape(-1, PAIR + 1), win, Sheet(), out.reshape(-1))
    return out


def _pick(weights: Array, random: np.random.RandomState) -> Array:
    """One column for each row, in proportion to its weight."""
    totals = weights.cumsum(axis=-1)
    return (totals < (1 - random.random_sample((*totals.shape[:-1], 1))) * totals[..., -1:]).sum(-1)


@functools.cache
def pool(sets: int, varied: bool) -> Array:
    """Random hands. A `varied` one leans to some suits, ranks or pungs, so rare patterns occur."""
    random = np.random.RandomState(sets)  # the legacy generator's streams never change
    size = POOL if varied else 8 * SAMPLES
    kinds = np.ones((size, KINDS))
    if varied:
        uneven = np.square(np.square(np.square(random.random_sample((2, size, 9)))))
        suits, ranks = np.where(random.choice([False, True], (2, size, 1)), uneven, 1)
        kinds = suits[:, np.arange(KINDS) // 9] * ranks[:, np.arange(KINDS) % 9] + 1e-9
    chows = random.choice([0.02, 1, 6], (size, 1)) if varied else _COMMON[0]
    weights = kinds[:, SETS & KIND] * np.where(SETS < PUNG, chows, 1)
    hands = np.full((size, PAIR + 1), NONE, np.int16)
    for place in range(sets):
        hands[:, place] = SETS[_pick(weights, random)]
    hands[:, PAIR] = _pick(kinds, random)
    return hands[counts_of(hands).max(axis=1) <= 4]


def _relatives(hands: Array) -> Array:
    """The hands with their suits swapped and their ranks moved, in every way."""
    suited, ranks = (hands != NONE) & ((hands & KIND) < HONORS), (hands & KIND) % 9
    highest = np.where(((hands & PUNG) > 0) | (np.arange(PAIR + 1) == PAIR), 8, 6)
    found = []
    for suits in permutations(range(3)):
        first = np.array([*suits, 0, 0, 0, 0, 0])[(hands & KIND) // 9] * 9
        for step in range(-8, 9):
            moved = np.where((ranks + step >= 0) & (ranks + step <= highest), ranks + step, ranks)
            found.append(np.where(suited, (hands & PUNG) | (first + moved), hands))
    return np.concatenate(found).astype(np.int16)


def _relax(
    shows: Callable[[Array], Array], hand: Array, random: np.random.RandomState
) -> tuple[Array, Array]:
    """What may stand at each place (1, 0, or NONE if untried), and random hands that comply."""
    samples, allowed = np.tile(hand, (SAMPLES, 1)), np.zeros((PAIR + 1, CODES), np.int8)
    for place in 2 * [*np.flatnonzero(hand != NONE)]:  # twice, as the first had no variety to go by
        options = np.arange(KINDS) if place == PAIR else SETS
        trials = np.repeat(samples[:, None], len(options), axis=1)
        trials[:, :, place] = options
        found = shows(trials)
        allowed[place, options] = np.where((found == 0).any(axis=0), 0, found.max(axis=0))
        weights = (found == 1) * (allowed[place, options] == 1) * _COMMON[options]
        samples[:, place] = options[_pick(weights, random)]
    return allowed, samples


def _covers(allowed: Array, hands: Array, sets: int) -> Array:
    orders = np.array(list(permutations(range(sets))))
    fits = allowed[np.arange(sets), hands[:, orders]] != 0
    return fits.all(axis=2).any(axis=1) & (allowed[PAIR, hands[:, PAIR]] != 0)


def _search(bytecode: Array, sets: int, seat: int, round: int, seeds: Array) -> dict[str, Array]:
    shows = functools.partial(_shows, bytecode, seat=seat, round=round)
    hands = np.concatenate([pool(sets, True), seeds])
    hands = hands[shows(hands) == 1][:400]
    hands = np.concatenate([hands, _relatives(hands[:10])])
    hands, random = hands[shows(hands) == 1], np.random.RandomState(0)
    aims: list[tuple[Array, Array]] = []
    while len(hands) and len(aims) < MOST_AIMS:
        aims.append(_relax(shows, hands[0], random))
        hands = hands[1:][~_covers(aims[-1][0], hands[1:], sets)]
    for number in reversed(range(len(aims))):  # one that the others cover would count twice
        others, samples = aims[:number] + aims[number + 1 :], aims[number][1]
        if np.any([_covers(allowed, samples, sets) for allowed, _ in others], axis=0).all():
            aims = others
    return {"allowed": np.array([a for a, _ in aims]), "samples": np.array([s for _, s in aims])}


@functools.lru_cache(maxsize=2000)
def aims_of(pattern: Pattern, sets: int, seeds: bytes = b"") -> list[tuple[Array, Array, Array]]:
    """Each aim: where it applies, as [seat, round]; what may stand at each place; sample hands.

    `seeds` are hands that may show the pattern, in case it is too rare to come across.
    """
    by_seat, by_round, aims = SEAT_WIND in pattern.reads, ROUND_WIND in pattern.reads, []
    known = np.frombuffer(seeds, np.int16).reshape(-1, PAIR + 1)
    for seat in range(4) if by_seat else [1]:
        for round in range(4) if by_round else [0]:
            key = hashlib.sha256(pattern.bytecode.tobytes() + bytes([sets, seat, round]) + seeds)
            search = functools.partial(_search, pattern.bytecode, sets, seat, round, known)
            found = cached_arrays(__name__, key.hexdigest()[:24], search)
            where = np.zeros((4, 4), bool)
            where[seat if by_seat else slice(4), round if by_round else slice(4)] = True
            aims += [(where, *aim) for aim in zip(found["allowed"], found["samples"])]
    return aims
