"""Swapping the suits. A rough method is made to treat them alike by averaging over the swaps."""

import functools
import itertools
import re

import numpy as np

from mjlab.game.state import KIND_OF, RED, Own, Public
from mjlab.hands.readings import KIND
from mjlab.hands.tiles import KINDS
from mjlab.rules.rulesets import RuleSet
from mjlab.runs.jit import inlined, routine
from mjlab.runs.layout import Ints

_NAMED = [re.compile(rf"\d{letter}|{word}") for letter, word in zip("mps", ("char", "dot", "bam"))]


@functools.lru_cache(maxsize=32)
def swaps(rules: RuleSet) -> list[Ints]:
    """For each way to swap the suits that no pattern names: what each tile becomes.

    A limit hand such as All Green is too rare to set its suit apart.
    """
    limit = rules.record["limit_hands_from"] or np.inf
    texts = " ".join(e.pattern.when for n, e in rules.entries.items() if rules.values[n] < limit)
    named = [suit for suit in range(3) if _NAMED[suit].search(texts.lower())]
    return [
        np.array(
            [
                *(9 * s + n for s in order for n in range(9)),
                *range(27, KINDS),
                *(RED + s for s in order),
            ]
        )
        for order in itertools.permutations(range(3))
        if all(order[suit] == suit for suit in named)
    ]


@inlined
def _swapped_mask(mask: int, swap: Ints) -> int:
    found = 0
    for kind in range(KINDS):
        found |= ((mask >> kind) & 1) << swap[kind]
    return found


@routine
def swap_tiles(public: Public, own: Own, swap: Ints, new_public: Public, new_own: Own) -> None:
    """Into copies of the records, write all that a hand's prospects and score depend on."""
    for kind in range(KINDS):
        new_own.counts[swap[kind]] = own.counts[kind]
        new_public.seen[swap[kind]] = public.seen[kind]
        new_public.dora[swap[kind]] = public.dora[kind]
    for suit in range(3):
        new_own.reds[KIND_OF[swap[RED + suit]] // 9] = own.reds[suit]
    for number in range(public.indicators_shown):
        new_public.indicators[number] = swap[public.indicators[number]]
    for seat in range(4):
        new_public.discarded[seat] = _swapped_mask(public.discarded[seat], swap)
        for place in range(public.meld_sizes[seat]):
            meld = public.melds[seat, place]
            new_public.melds[seat, place] = (meld & ~KIND) | swap[meld & KIND]
