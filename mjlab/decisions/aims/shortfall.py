"""How far a hand falls short of the sets that an aim binds, worked out on layers of masks."""

from typing import NamedTuple

from mjlab.decisions.aims.plans import Aim, Plan
from mjlab.decisions.aims.tuned import FAR_PUNG
from mjlab.game.masks import RUN, Layers, kinds_of
from mjlab.game.state import Public
from mjlab.game.view import View
from mjlab.hands.readings import KIND, NONE, PAIR, PUNG
from mjlab.hands.tiles import ALL_KINDS
from mjlab.runs.bits import lowest, pop_lowest, popcount
from mjlab.runs.jit import inlined, routine


class Supply(NamedTuple):
    held: Layers
    unseen: Layers


class Shortfall(NamedTuple):
    missing: int  # the tiles that the bound places lack, or NONE if they cannot be had
    useful: int  # a mask of the kinds that would help
    spare: Layers  # the hand's other tiles
    sets: int  # the bound sets that are not melded
    speed: float  # how many times faster claims would bring the missing tiles
    sure: int  # what the hand's other pungs are sure to add to its total


@inlined
def with_melds(held: Layers, public: Public, seat: int) -> Layers:
    """The seat's tiles with those of its melds, up to three of a kind."""
    one, two, three, four = held
    for place in range(public.meld_sizes[seat]):
        meld = public.melds[seat, place]
        kinds = kinds_of(meld)
        for _ in range(3 if meld & PUNG else 1):
            one, two, three = one | kinds, two | (one & kinds), three | (two & kinds)
    return one, two, three, four


@inlined
def without(held: Layers, kinds: int) -> Layers:
    """Take one tile of each of these kinds: a kind stays in a layer if it was in the next."""
    one, two, three, four = held
    return one & (two | ~kinds), two & (three | ~kinds), three & (four | ~kinds), four & ~kinds


@inlined
def _chows_within(gaps: int, held: int, unseen: int) -> int:
    """The lowest kinds of the chows that lack at most so many tiles, all still to be had."""
    first, second, third = held, held >> 1, held >> 2
    there = held | unseen
    possible = there & (there >> 1) & (there >> 2)
    if gaps == 0:
        return first & second & third
    if gaps == 1:
        return possible & ((first & second) | (first & third) | (second & third))
    return possible & (first | second | third) if gaps == 2 else possible


@inlined
def _pungs_within(gaps: int, size: int, held: Layers, unseen: Layers) -> int:
    """The same for pungs, or with a `size` of 2 for pairs."""
    if gaps > size:
        return 0
    have = held[size - gaps - 1] if gaps < size else ALL_KINDS
    return have & unseen[gaps - 1] if gaps else have


@routine
def shortfall(view: View, plan: Plan, aim: Aim, tiles: Supply) -> Shortfall:
    """Give the bound places the seat's melds, then its tiles, the nearest to complete first."""
    public, seat, (held, unseen) = view.public, view.own.seat, tiles
    empty, sure = (1 << aim.places) - 1, 0  # a mask of the places
    for number in range(public.meld_sizes[seat]):
        meld, fits = public.melds[seat, number], 0
        for place in range(aim.places):
            options = aim.pungs[place] if meld & PUNG else aim.chows[place]
            fits |= ((options >> (meld & KIND)) & 1) << place
        if fits & empty:
            empty ^= 1 << lowest(fits & empty)
        elif kinds_of(meld) & ~aim.allowed or (meld & PUNG and aim.no_pungs):
            return Shortfall(NONE, 0, held, 0, 1.0, 0)
        elif meld & PUNG:
            sure += plan.pungs[seat, public.round, meld & KIND]
    sets = popcount(empty)
    if aim.pair:
        empty |= 1 << PAIR

    missing, useful, speed = 0, 0, 0.0
    for gaps in range(4):
        places = empty
        while places:
            place, places = pop_lowest(places)
            if place == PAIR:
                size, chows, pungs = 2, 0, aim.pair
            else:
                size, pungs = 3, aim.pungs[place]
                chows = aim.chows[place] & _chows_within(gaps, held[0], unseen[0])
            pungs &= _pungs_within(gaps, size, held, unseen)
            if not pungs and not chows:
                continue
            empty, missing = empty ^ (1 << place), missing + gaps
            if gaps:
                useful |= pungs | ((chows | (chows << 1) | (chows << 2)) & ~held[0])
                pung_speed = plan.tuned.pung_speed * FAR_PUNG[gaps - 1]
                faster = plan.tuned.chow_speed if chows else pung_speed
                speed += gaps * (1.0 if place == PAIR else faster)
            if chows:
                held = without(held, RUN << lowest(chows))
            else:
                for _ in range(size - gaps):
                    held = without(held, 1 << lowest(pungs))

    pungs = 0 if aim.no_pungs else held[2] & aim.allowed
    while pungs:
        kind, pungs = pop_lowest(pungs)
        sure += plan.pungs[seat, public.round, kind]
    return Shortfall(NONE if empty else missing, useful, held, sets, speed / max(missing, 1), sure)
