"""What an opponent's melds show of its stake, found by finishing its hand and scoring that.

So it knows no pattern by name, and reads a user's own as well as the shipped ones.
"""

import functools

import numpy as np

from mjlab.game.masks import copies_in
from mjlab.game.position import Position
from mjlab.game.state import Own, Public
from mjlab.game.suits import swap_tiles, swaps
from mjlab.game.view import Scratch, View, gain_on, sets_left
from mjlab.hands.kernels import tables
from mjlab.hands.readings import HONORS, KIND, NONE, PUNG
from mjlab.hands.tiles import KINDS
from mjlab.rules.features import RIICHI
from mjlab.rules.payments import pay
from mjlab.rules.rulesets import RuleSet
from mjlab.runs.arithmetic import dot, total
from mjlab.runs.jit import inlined, routine
from mjlab.runs.layout import Floats
from mjlab.runs.streams import below, streams

SAMPLES, PUNG_ODDS = 48, 4  # hands for each way; one unseen set in so many is a pung
# What the winning tile completes, how often, and how many unseen copies of it that takes.
IN_CHOW, IN_PUNG, IN_PAIR = range(3)
_WEIGHTS, _COPIES = np.array([0.7, 0.2, 0.1]), np.array([0, 2, 1])
SURE_FLUSH = 1.4  # the most that `Evidence.flush` can be
FAR_MORE = 3  # times the usual stake
PAID_FOR = 0.35  # a hand that is fed wins about half the time, and the feeder pays most of that
LEGAL, COST, LEAST = range(3)  # of the finished hands: how many are legal, their sum, the cheapest


@routine
def _add_group(view: View, size: int, in_keeping: bool) -> None:
    """Add a random set or pair to the hand. One `in_keeping` is of the melds' suits and sort."""
    public, own, stream = view.public, view.own, view.scratch.stream
    suits, chows = 1 << (HONORS // 9), 0
    for place in range(public.meld_sizes[own.seat]):
        suits |= 1 << ((public.melds[own.seat, place] & KIND) // 9)
        chows += not public.melds[own.seat, place] & PUNG
    for _ in range(100):
        kind = below(stream, KINDS)
        step = size == 3 and below(stream, PUNG_ODDS) > 0 and (chows > 0 or not in_keeping)
        if step and (kind >= HONORS or kind % 9 > 6):
            continue
        if in_keeping and suits != 1 << (HONORS // 9) and not (suits >> (kind // 9)) & 1:
            continue
        if _fits(view, kind, step, size):
            _put(view, kind, step, size, 1)
            return


@routine
def _fits(view: View, kind: int, step: int, size: int) -> bool:
    """Whether there are copies enough for `size` more tiles, `step` apart."""
    for number in range(size):
        tile = kind + step * number
        held = np.int64(view.own.counts[tile]) + (1 if step else size)
        for meld in view.public.melds[view.own.seat]:
            held += copies_in(meld, tile)
        if held > 4:
            return False
    return True


@inlined
def _put(view: View, kind: int, step: int, size: int, copies: int) -> None:
    for number in range(size):
        view.own.counts[kind + step * number] += copies


@inlined
def _cost_of(view: View, kind: int, way: int, sample: int) -> int:
    """What the discarder pays if this kind completes the hand in this way, or NONE."""
    own, scratch, start = view.own, view.scratch, kind
    step, size = int(way == IN_CHOW), 2 if way == IN_PAIR else 3
    if way == IN_CHOW:
        start = kind - kind % 9 + min(max(kind % 9 - sample % 3, 0), 6)
    if (step and kind >= HONORS) or not _fits(view, start, step, size):
        return NONE
    _put(view, start, step, size, 1)
    own.counts[kind] -= 1
    legal = gain_on(view, kind, 0, 0) != NONE
    own.counts[kind] += 1
    _put(view, start, step, size, -1)
    if not legal:
        return NONE
    discarder = own.seat % 3 + 1
    scratch.gains[discarder] = 0
    pay(view.rules, scratch.sheet.worth, own.seat, discarder, 0, scratch.gains)
    return -scratch.gains[discarder]


@routine
def _finish_hands(view: View, samples: int, keeping: float, found: Floats) -> None:
    """Fill in `found[LEGAL, COST or LEAST; kind; way]`. Each kind meets the same other sets."""
    sets = sets_left(view)
    for sample in range(samples):
        in_keeping = sample < samples * keeping
        for way in range(0 if sets else IN_PAIR, IN_PAIR + 1):
            for kind in range(KINDS):
                view.own.counts[kind] = 0
            if way != IN_PAIR:
                _add_group(view, 2, in_keeping)
            for _ in range(sets if way == IN_PAIR else sets - 1):
                _add_group(view, 3, in_keeping)
            for kind in range(KINDS):
                cost = _cost_of(view, kind, way, sample)
                if cost != NONE:
                    found[LEGAL, kind, way] += 1
                    found[COST, kind, way] += cost
                    found[LEAST, kind, way] = min(found[LEAST, kind, way], cost)


def _keeping(seen: Position, seat: int, flush: float = 0) -> float:
    """How far the hidden sets are taken to be like the melds, by their number or by the river."""
    share = seen.public["meld_sizes"][seat] / seen.rules.settings["sets"]
    return np.square(max(share, flush / SURE_FLUSH))


@functools.lru_cache(maxsize=256)
def _finished(rules: RuleSet, shown: bytes, seat: int, keeping: float) -> Floats:
    own, scratch, every = Own(), Scratch(), []
    public = np.frombuffer(bytearray(shown), Public.dtype)[0]
    own["seat"], own["how"] = seat, RIICHI if public["riichi"][seat] else 0
    for swap in swaps(rules):
        view = View(rules.record, tables(), public.copy(), own.copy(), scratch)
        swap_tiles(public, own, swap, view.public, view.own)
        scratch["stream"], found = streams(0, 0, 1)[:, 0], np.zeros((3, KINDS, 3))
        found[LEAST] = np.inf
        _finish_hands(view, SAMPLES // len(swaps(rules)), keeping, found)
        every.append(found[:, swap[:KINDS]])
    found = total(every, axis=0)
    found[LEAST] = np.min(every, axis=0)[LEAST]
    return found


def _finished_for(seen: Position, seat: int, keeping: float) -> Floats:
    public, shown = seen.public, Public()  # only what a score can depend on, for the cache's sake
    for name in "round", "indicators", "indicators_shown", "dora":
        shown[name] = public[name]
    for name in "melds", "meld_sizes", "claims", "melded_reds", "flowers", "riichi":
        shown[name][seat] = public[name][seat]
    return _finished(seen.rules, shown.tobytes(), seat, keeping)


def feeding(seen: Position, seat: int, usual: float) -> tuple[Floats, Floats]:
    """For each kind whose pung would make the hand far more valuable: the chance that discarding
    it is paid for as a deal-in would be, and that stake.

    A player keeps every such tile that comes, so may well hold a pair of the third dragon.
    """
    least = _finished_for(seen, seat, _keeping(seen, seat))[LEAST]
    pung, plain = least[:, IN_PUNG], max(usual, least[:, IN_PUNG].min())
    feeds = np.isfinite(pung) & (pung >= FAR_MORE * plain)
    unseen = seen.unseen_counts
    turns = seen.public["river_sizes"][seat] + seen.public["unknown"][seat]
    came = min((3 * seen.rules.settings["sets"] + 1 + turns) / (total(unseen) + turns), 0.5)
    pair = unseen * (unseen - 1) / 2 * came * came * (1 - came)
    return feeds * pair * PAID_FOR, np.where(feeds, pung, 0)


def read_melds(
    seen: Position, seat: int, waits: Floats, usual: float, flush: float
) -> Floats | None:
    """What dealing in with each kind would cost; None if the melds show no legal win.

    The finished hands say how the kinds compare. Players aim higher than chance, so the mean over
    the `waits` stays at the `usual` stake, unless the melds show more.
    """
    keeping = _keeping(seen, seat, flush)
    legal, costs, least = _finished_for(seen, seat, keeping)
    weights = _WEIGHTS * (seen.unseen_counts[:, None] >= _COPIES)
    legal, costs = dot(legal, weights), dot(costs, weights)
    if not dot(costs, waits):
        return None
    mean = dot(costs, waits) / dot(legal, waits)
    read = (costs + 0.4 * mean) / (legal + 0.4)  # a kind with few legal hands is taken as usual
    level = usual + keeping * max(mean - usual, 0)
    least = np.where(weights > 0, least, np.inf).min(axis=1)
    stakes = read * level * total(waits) / dot(read, waits)
    return np.maximum(stakes, np.where(legal > 0, least, 0))
