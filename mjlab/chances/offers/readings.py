"""List the readings that a wall has the tiles for and that might show a pattern.

It is a depth-first search that fills a shape's slots one by one. A branch ends when the wall lacks
its tiles, or when the pattern's bounds say that no hand in it can show the pattern. Whether the
groups can all be made in time is left to `ways.py`.
"""

import numpy as np

from mjlab.chances.offers.groups import (
    CHOWS,
    FEATURES_OF,
    GROUPS,
    MOST_GROUPS,
    ORDERS,
    PAIRS,
    SURE,
)
from mjlab.chances.offers.records import PAIR_FIRST, Form, Question, Wall
from mjlab.hands.shapes import STANDARD
from mjlab.hands.tiles import COPIES
from mjlab.rules import features as f
from mjlab.rules.bounds import ALWAYS, ANY_ROOM, NEVER, Bounds, judge
from mjlab.rules.features import add_copy
from mjlab.runs.bits import popcount
from mjlab.runs.jit import inlined, routine
from mjlab.runs.layout import Ints, Record, field

_GROUP_FEATURES = (f.TILES, f.CHOWS, f.PUNGS, f.KONGS, f.PAIRS)
_WAITS = (0, f.EDGE, f.CLOSED, f.SINGLE, f.TWO_SIDED, f.DOUBLE_PAIR)
_LEVELS = MOST_GROUPS + 1
_ENDLESS = 1 << 62


class Search(Record):
    """Where the search stands. After `next_reading`, the reading is `groups[:size]`."""

    form: int  # its number in the question
    depth: int  # the slot being filled; -1 between forms
    groups: Ints = field(np.int64, MOST_GROUPS)
    size: int
    certain: bool  # whether every way of finishing the reading shows the pattern
    made: int  # how many of its first groups the seat is known to be able to make together
    order: int  # 0 tries the groups in rising order; an odd one goes from pairs down to chows
    steps: int  # how many more groups it may try
    stopped: bool  # set by another thread, to end the search
    # The groups that the wall has the tiles for.
    candidates: Ints = field(np.int64, GROUPS)
    must_win: Ints = field(np.int64, GROUPS)  # 1 if one lacks a tile that cannot be claimed
    later: Ints = field(np.int64, GROUPS + 1, SURE)  # the features of the candidates from each on
    # For each slot: its candidates, and the one to try next.
    start: Ints = field(np.int64, MOST_GROUPS)
    end: Ints = field(np.int64, MOST_GROUPS)
    next: Ints = field(np.int64, MOST_GROUPS)
    # For each number of filled slots: what their groups come to.
    sure: Ints = field(np.int64, _LEVELS, SURE)
    winners: Ints = field(np.int64, _LEVELS)  # how many of them must take the winning tile
    verdict: Ints = field(np.int64, _LEVELS)
    bounds: Bounds


@inlined
def _add_candidate(form: Form, wall: Wall, group: int, at: int, search: Search) -> bool:
    """Put the group at this place among the candidates, if the seat could make it by itself."""
    features, short = FEATURES_OF[group], 0
    for layer in range(COPIES):
        if features[f.TILES + layer] & ~wall.seen[layer]:
            return False
        short += popcount(features[f.TILES + layer] & ~wall.own[layer])
    pung = features[f.PUNGS] & wall.turned_pungs
    claimable = form.most_claims > 0 and (pung | (features[f.CHOWS] & wall.left_chows)) != 0
    wins = pung | (features[f.CHOWS] & wall.turned_chows) | (features[f.PAIRS] & wall.turned_pairs)
    if features[f.KONGS] and not (features[f.KONGS] & wall.kongs and (claimable or short == 0)):
        return False
    search.candidates[at], search.must_win[at] = group, short > 0 and not claimable
    return short == 0 or (short == 1 and (wins != 0 or group < CHOWS))


@routine
def _list_candidates(form: Form, wall: Wall, search: Search) -> None:
    count, order = 0, ORDERS[search.order // 2 % len(ORDERS)]
    for slot in range(form.slots):
        if slot > 0 and form.first[slot] == form.first[slot - 1]:
            search.start[slot] = search.start[slot - 1]
        else:
            search.start[slot] = count
            first, end = form.first[slot], form.end[slot]
            # The groups that may make four of a kind go first: past them, the bounds are tight.
            for early in range(1, -1 if wall.fours != f.ANY else 0, -1):
                for n in range(end - first):
                    group = order[end - 1 - n if search.order % 2 else first + n]
                    kinds, kong = FEATURES_OF[group, f.TILES], FEATURES_OF[group, f.KONGS]
                    if (((kinds & wall.fours) | kong) != 0) == early:
                        count += _add_candidate(form, wall, group, count, search)
        search.end[slot] = count
    for feature in _GROUP_FEATURES:
        search.later[count, feature] = 0
        for at in range(count - 1, -1, -1):
            its_own = FEATURES_OF[search.candidates[at], feature]
            search.later[at, feature] = its_own | search.later[at + 1, feature]


@inlined
def _bound(bounds: Bounds, feature: int, low: int, more: int, room: int) -> None:
    """Say that a mask has the bits `low`, and may gain up to `room` of the bits `more`."""
    bounds.low[feature], bounds.high[feature] = low, low | (more if room else 0)
    bounds.room[feature] = room


@routine
def _judge(question: Question, wall: Wall, search: Search, filled: int, at: int) -> int:
    """The verdict on the readings that go on from `filled` slots with candidates from `at` on."""
    form, bounds = question.forms[search.form], search.bounds
    sure, later, sets = search.sure[filled], search.later[at], form.sets_left[filled]
    claims = sets + popcount(sure[f.PUNGS] & wall.turned_pungs)
    for layer in range(COPIES):
        claims += popcount(sure[f.CHOWS + layer] & wall.left_chows)
    if claims < form.fewest_claims:
        return NEVER
    bounds.low[f.CLAIMS], bounds.high[f.CLAIMS] = form.fewest_claims, min(claims, form.most_claims)
    for layer in range(COPIES):
        tiles, chows = f.TILES + layer, f.CHOWS + layer
        more = later[f.TILES] & wall.seen[layer]
        if layer == COPIES - 1 and form.shape == STANDARD:
            more &= wall.fours | later[f.KONGS]
        _bound(bounds, tiles, sure[tiles], more, form.kinds_left[filled])
        begun = sure[chows - sets] if layer >= sets else f.ANY  # a set adds one copy of a chow
        _bound(bounds, chows, sure[chows], later[f.CHOWS] & begun & wall.chows[layer], sets)
    _bound(bounds, f.PUNGS, sure[f.PUNGS], later[f.PUNGS], sets)
    _bound(bounds, f.KONGS, sure[f.KONGS], later[f.KONGS], sets)
    _bound(bounds, f.PAIRS, sure[f.PAIRS], later[f.PAIRS], form.pairs_left[filled])
    for concealed, all_such, own in (
        (f.CONCEALED_PUNGS, f.PUNGS, wall.own[2]),
        (f.CONCEALED_KONGS, f.KONGS, wall.own[3]),
    ):
        low = sure[all_such] & ~wall.turned_pungs if question.claims else sure[all_such]
        room = popcount((sure[all_such] & own) ^ low) + sets
        _bound(bounds, concealed, low, bounds.high[all_such] & own, room)
    _bound(bounds, f.WINNING_TILE, 0, bounds.high[f.TILES], 1)
    waits = f.SINGLE | f.ONLY
    waits |= f.TWO_SIDED if bounds.high[f.CHOWS] else 0
    waits |= f.EDGE if bounds.high[f.CHOWS] & wall.edge_chows else 0
    waits |= f.CLOSED if bounds.high[f.CHOWS] & wall.closed_chows else 0
    waits |= f.DOUBLE_PAIR if bounds.high[f.PUNGS] else 0
    _bound(bounds, f.WAIT, 0, waits, ANY_ROOM)
    return judge(question.bytecode, bounds)


@routine
def _open_form(question: Question, wall: Wall, search: Search) -> None:
    """Make ready to fill the first slot of the search's form."""
    form, bounds = question.forms[search.form], search.bounds
    _list_candidates(form, wall, search)
    _bound(bounds, f.FORM, form.shape, 0, 0)
    _bound(bounds, f.SEAT_WIND, f.BIT[f.EAST + question.seat], 0, 0)
    _bound(bounds, f.ROUND_WIND, f.BIT[f.EAST + question.round], 0, 0)
    _bound(bounds, f.HOW, 0 if question.claims else f.SELF_DRAW, f.SELF_DRAW, 1)
    search.verdict[0] = _judge(question, wall, search, 0, 0)
    search.size, search.next[0] = form.slots, 0
    search.depth = -1 if search.verdict[0] == NEVER else 0


@inlined
def _fill(question: Question, wall: Wall, search: Search, slot: int, at: int) -> bool:
    """Put a candidate in a slot. False if no reading that begins so can offer the pattern."""
    group, filled = search.candidates[at], slot + 1
    before, sure, added = search.sure[slot], search.sure[filled], FEATURES_OF[group]
    search.winners[filled] = search.winners[slot] + search.must_win[at]
    if search.winners[filled] > 1:
        return False
    for feature in range(SURE):
        sure[feature] = before[feature]
    for layer in range(f.TILES, f.TILES + COPIES):
        if added[layer] & sure[f.TILES + COPIES - 1]:  # a fifth copy
            return False
        add_copy(sure, f.TILES, added[layer])
    for layer in range(COPIES):
        if sure[f.TILES + layer] & ~wall.seen[layer]:
            return False
    add_copy(sure, f.CHOWS, added[f.CHOWS])
    for feature in (f.PUNGS, f.KONGS, f.PAIRS):
        sure[feature] |= added[feature]
    if popcount(sure[f.KONGS]) > question.most_kongs:
        return False
    search.made = min(search.made, slot)
    search.groups[slot], search.verdict[filled] = group, search.verdict[slot]
    is_news = group < PAIRS or question.reads_pair
    if is_news and search.verdict[slot] != ALWAYS:
        onward = max(at, search.start[filled]) if filled < search.size else at
        search.verdict[filled] = _judge(question, wall, search, filled, onward)
    return search.verdict[filled] != NEVER


@inlined
def begin_in_order(search: Search, order: int, steps: int) -> None:
    search.form, search.depth = order % 2 * PAIR_FIRST - 1, -1
    search.order, search.steps = order, steps


@inlined
def begin(search: Search) -> None:
    begin_in_order(search, 0, _ENDLESS)


@routine
def next_reading(question: Question, wall: Wall, search: Search) -> bool:
    """Move the search on to its next reading. False if there is none, or if it is cut short."""
    while search.steps > 0 and not search.stopped:
        slot = search.depth
        if slot < 0:
            if (search.form + 1) % PAIR_FIRST == question.form_count:
                return False
            search.form += 1
            _open_form(question, wall, search)
            continue
        at = search.next[slot]
        if at >= search.end[slot]:
            search.depth -= 1
            continue
        search.next[slot] += 1
        search.steps -= 1
        if not _fill(question, wall, search, slot, at):
            continue
        if slot + 1 == search.size:
            search.certain = search.verdict[search.size] == ALWAYS
            return True
        onward = at + question.forms[search.form].different
        search.depth, search.next[slot + 1] = slot + 1, max(search.start[slot + 1], onward)
    return False


@routine
def possible_claims(question: Question, form: int, wall: Wall, search: Search) -> int:
    """A bit for each number of claims with which a form might show the pattern.

    Bounds alone do not see that a wait cannot be of two sorts at once, or a win both drawn and
    claimed. Trying each in turn does, and gives the form its `waits` too.
    """
    search.form, bounds, possible = form, search.bounds, 0
    _open_form(question, wall, search)
    if search.depth < 0:
        return possible
    waits, most_claims, least_how = bounds.high[f.WAIT], bounds.high[f.CLAIMS], bounds.low[f.HOW]
    for how in (least_how, f.SELF_DRAW):
        _bound(bounds, f.HOW, how, 0, 0)
        for claims in range(most_claims + 1):
            _bound(bounds, f.CLAIMS, claims, 0, 0)
            for wait in _WAITS:
                _bound(bounds, f.WAIT, wait & waits, f.ONLY, 1)
                if judge(question.bytecode, bounds) != NEVER:
                    possible |= 1 << claims
                    question.forms[form].waits[int(how != 0)] |= wait
    return possible
