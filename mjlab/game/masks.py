"""Tiles as *layers*: four masks, of the kinds with at least one, two, three and four copies."""

import numpy as np

from mjlab.game.state import Own, Public
from mjlab.hands.readings import KIND, KONG, NONE, PUNG
from mjlab.hands.tiles import KINDS
from mjlab.runs.bits import popcount
from mjlab.runs.jit import inlined
from mjlab.runs.layout import Ints

Layers = tuple[int, int, int, int]

RUN = 0b111  # three kinds in a row


@inlined
def layers_of(counts: Ints) -> Layers:
    one = two = three = four = 0
    for kind in range(KINDS):
        one |= int(counts[kind] > 0) << kind
        two |= int(counts[kind] > 1) << kind
        three |= int(counts[kind] > 2) << kind
        four |= int(counts[kind] > 3) << kind
    return one, two, three, four


@inlined
def unseen_of(public: Public, own: Own) -> Layers:
    """The tiles that the seat cannot see."""
    one = two = three = four = 0
    for kind in range(KINDS):
        seen = public.seen[kind] + own.counts[kind]
        one |= int(seen < 4) << kind
        two |= int(seen < 3) << kind
        three |= int(seen < 2) << kind
        four |= int(seen < 1) << kind
    return one, two, three, four


@inlined
def unseen_copies(public: Public, counts: Ints, kind: int) -> int:
    return int(4 - np.int64(public.seen[kind]) - np.int64(counts[kind]))


@inlined
def copies(kinds: int, layers: Layers) -> int:
    """How many of the tiles are of these kinds."""
    one, two, three, four = layers
    few = popcount(kinds & one) + popcount(kinds & two)
    return few + popcount(kinds & three) + popcount(kinds & four)


@inlined
def kinds_of(meld: int) -> int:
    return (1 if meld & PUNG else RUN) << (meld & KIND)


@inlined
def copies_in(meld: int, kind: int) -> int:
    if meld == NONE or not ((kinds_of(meld) >> kind) & 1):
        return 0
    return 4 if (meld & KONG) == KONG else 3 if meld & PUNG else 1
