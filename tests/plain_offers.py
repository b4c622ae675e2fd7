"""The offer experiment in plain Python: every hand that a wall lets a seat finish.

It shares nothing with the kernels' search. It tries every moment as the last and every set of
physical melds before it, and hands the finished hands to the scorer.
"""

from collections import Counter
from itertools import combinations, permutations

from mjlab.hands.readings import CLAIMED, KONG, NONE, PUNG
from mjlab.rules import schema
from mjlab.rules.entries import Entry
from mjlab.rules.features import SELF_DRAW, WinRecord
from mjlab.rules.rulesets import RuleSet
from mjlab.rules.scoring import Sheet, appraise

CHOWS = [(k, k + 1, k + 2) for k in range(27) if k % 9 < 7]
SETS = CHOWS + [(k,) * 3 for k in range(34)]
PAIRS = [(k, k) for k in range(34)]
ORPHANS = (0, 8, 9, 17, 18, 26, *range(27, 34))
NINES = [
    tuple(9 * suit + rank for suit, first in enumerate(firsts) for rank in range(first, 9, 3))
    for firsts in permutations(range(3))
]


def melds_before(wall, own, turned, left):
    """Each meld that these places allow, as the scorer's code for it and its places."""
    for kind in {wall[place] for place in own}:
        mine = [place for place in own if wall[place] == kind]
        theirs = [place for place in turned if wall[place] == kind]
        if len(mine) == 4:
            yield kind | KONG, set(mine)
        for claim in theirs:
            if len(mine) == 3 and mine[1] < claim:  # melded, or promoted if mine[2] is later
                yield kind | KONG | CLAIMED, {*mine, claim}
            for two in combinations([place for place in mine if place < claim], 2):
                yield kind | PUNG | CLAIMED, {*two, claim}
    for claim in left:
        for two in combinations([place for place in own if place < claim], 2):
            if (kinds := tuple(sorted(wall[place] for place in (*two, claim)))) in CHOWS:
                yield kinds[0] | CLAIMED, {*two, claim}


def apart(melds, most, taken=frozenset()):
    """Each choice of up to `most` melds that share no tile: their codes, and all their places."""
    yield (), taken
    for number, (code, places) in enumerate(melds if most else []):
        if not places & taken:
            for codes, used in apart(melds[number + 1 :], most - 1, taken | places):
                yield (code, *codes), used


def picks(tiles, groups, count):
    """Each way to take so many of these groups from a Counter of tiles."""
    if count == 0:
        yield ()
        return
    groups = [group for group in groups if all(tiles[k] >= group.count(k) for k in group)]
    for number, group in enumerate(groups):
        for rest in picks(tiles - Counter(group), groups[number:], count - 1):
            yield group + rest


def concealed_parts(tiles, sets, melds, special):
    """The concealed tiles of every complete hand, and of some that the scorer may refuse."""
    for pair in picks(tiles, PAIRS, 1):
        rest = tiles - Counter(pair)
        yield from (pair + some for some in picks(rest, SETS, sets - melds))
        for nine in picks(rest, NINES, 1) if special and melds <= 1 else []:
            yield from (pair + nine + one for one in picks(rest - Counter(nine), SETS, 1 - melds))
    if special and not melds:
        yield from picks(tiles, PAIRS, 7)
        yield from picks(tiles, [(*ORPHANS, pair) for pair in ORPHANS], 1)
        for nine in NINES:
            yield from combinations([k for k in (*nine, *range(27, 34)) if tiles[k]], 14)


def finished_hands(wall, turns=9, claims=True, sets=4, special=False):
    """Each way to finish a hand: its concealed kinds, melds, winning kind, and if it was drawn."""
    dealt, found = 3 * sets + 1, set()
    own, turned, left = list(range(dealt)), [], []
    for last in range(dealt, dealt + 4 * turns):
        seat = ("right", "opposite", "left", "own")[(last - dealt) % 4]
        if seat != "own" and not claims:
            continue
        for melds, used in apart(list(melds_before(wall, own, turned, left)), sets):
            tiles = Counter(wall[place] for place in [*own, last] if place not in used)
            for part in concealed_parts(tiles, sets, len(melds), special):
                if wall[last] in part:
                    found.add(
                        (tuple(sorted(part)), tuple(sorted(melds)), wall[last], seat == "own")
                    )
        (own if seat == "own" else turned).append(last)
        if seat == "left":
            left.append(last)
    return found


class Twin:
    """Says which of some patterns a wall offers."""

    def __init__(self, patterns, shapes=("standard",), sets=4, turns=9, claims=True):
        settings = schema.defaults(schema.SETTINGS) | {"shapes": tuple(shapes), "sets": sets}
        entry = schema.defaults(schema.ENTRY) | {"value": 1}
        # One rule set each, so that the best reading is one that shows the pattern if any does.
        self.rules = {p.name: RuleSet(settings, {p.name: Entry(p, **entry)}) for p in patterns}
        self.experiment = turns, claims, sets, tuple(shapes) != ("standard",)

    def offered(self, wall):
        wins, sheet = [], Sheet()
        for part, melds, tile, drawn in finished_hands([int(k) for k in wall], *self.experiment):
            win = WinRecord()
            win["counts"] = [part.count(kind) for kind in range(34)]
            win["melds"] = [*melds, *[NONE] * 5][:5]
            win["tile"], win["seat"], win["how"] = tile, 1, SELF_DRAW if drawn else 0
            wins.append(win)
        return {
            name
            for name, rules in self.rules.items()
            if any(appraise(rules.record, win, sheet) and sheet["found"] for win in wins)
        }
