"""Rule sets and positions as people might type them, at random: odd ones, and impossible ones."""

import random

from mjlab import position, ruleset
from mjlab.hands.notation import notation
from mjlab.hands.shapes import SHAPES
from mjlab.hands.tiles import NAMES
from mjlab.rules import schema
from mjlab.rules.rulesets import SHIPPED

WINDS = "ESWN"
# Names that each kind of file must keep as they are.
TITLES = (
    "Ours",
    '对对和 "x" \\ $y$ <b>',
    "a\nb\tc\x7f",
    "--- rules ---",
    "hand: #1",
    " ",
    "\u2028\x85",
)


def until_accepted(make, seed):
    """The first thing made that is not refused. A refusal must be a ValueError."""
    chance = random.Random(seed)
    for _ in range(500):
        try:
            return make(chance)
        except ValueError:
            continue
    raise AssertionError("everything was refused")


def any_rules(seed):
    return until_accepted(_rules, seed)


def any_position(seed, rules):
    return until_accepted(lambda chance: _position(chance, rules), seed)


def _rules(chance):
    base = ruleset(chance.choice(SHIPPED))
    settings = {key: _setting(chance, key) for key in chance.sample([*schema.SETTINGS], 8)}
    patterns = {}
    for name in chance.sample([*base.entries], 5):
        entry = {key: chance.random() < 0.2 for key in ("closed", "linked", "bonus", "alone")}
        entry |= {"value": chance.choice([0, 1, 3, 40, 100_000]), "name": chance.choice(TITLES)}
        patterns[name] = chance.choice([None, 0, entry])
    return base.derive(patterns=patterns, **settings)


def _setting(chance, key):
    special = {
        "name": TITLES,
        "unit": TITLES,
        "sets": (4, 5),
        "shapes": [["standard"], chance.sample([*SHAPES], chance.randint(1, 3))],
        "combine": schema.COMBINE,
        "limit_hands": schema.LIMIT_HANDS,
        "scale": ([0], [100_000], [1, 2, 4, 8]),
        "wall.dead": (0, 10, 14, 40),
        "play.winners": (1, 2, 3),
        "match.rounds": (1, 2),
    }
    if key in special:
        return chance.choice(special[key])
    if isinstance(schema.SETTINGS[key].default, bool):
        return chance.random() < 0.5
    return chance.choice([0, 1, 2, 100, 100, 100_000])


class Wall:
    def __init__(self, chance):
        self.chance, self.tiles = chance, chance.sample(NAMES * 4, 136)
        # Crowding the hands into a few kinds makes kongs and wins common.
        self.favoured = chance.choice([NAMES, NAMES[:9], NAMES[20:]])

    def any(self, number):
        taken, self.tiles = self.tiles[:number], self.tiles[number:]
        return taken

    def group(self, steps):
        for _ in range(50):
            first = NAMES.index(self.chance.choice(self.favoured))
            names = [NAMES[min(first + step, 33)] for step in steps]
            a_set = not any(steps) or (first < 27 and first % 9 < 7)
            if a_set and all(self.tiles.count(name) >= names.count(name) for name in names):
                for name in names:
                    self.tiles.remove(name)
                return names
        raise ValueError("no such set is left")

    def set(self):
        return self.group(self.chance.choice([(0, 1, 2), (0, 0, 0)]))

    def melds(self, most):
        melds = []
        for _ in range(self.chance.choice([0, 0, 0, 1, 2, most])):
            kong = self.chance.random() < 0.3
            tiles = notation(self.group((0, 0, 0, 0)) if kong else self.set())
            melds.append(f"({tiles})" if kong and self.chance.random() < 0.5 else f"[{tiles}]")
        return melds


def _position(chance, rules):
    def sometimes(often=0.3):
        return chance.random() < often

    wall, sets, seat = Wall(chance), rules.settings["sets"], chance.choice(WINDS)
    own = wall.melds(sets)
    loose = [name for _ in range(sets - len(own)) for name in wall.set()] + wall.group((0, 0))
    chance.shuffle(loose)
    loose = wall.any(min(chance.choice([0, 0, 1, 2, 6]), len(loose))) + loose
    last, *loose = loose[: 3 * (sets - len(own)) + 2]
    others = [wind for wind in WINDS if wind != seat]
    facts = {"seat": seat, "round": chance.choice(WINDS), "counters": chance.choice([0, 1, 1000])}
    facts["melds"] = {wind: wall.melds(sets) for wind in others if sometimes()}
    turn, rivers = chance.choice([0, 1, 3, 8, 16, 22, 45]), {}
    for wind in (wind for wind in WINDS if sometimes(0.8 if turn < 20 else 0.4)):
        river = [name + "*" * sometimes() for name in wall.any(turn + sometimes())]
        if river and rules.settings["play.riichi"] and sometimes():
            river[chance.randrange(len(river))] += "!"
        rivers[wind] = " ".join(river)
    state = chance.choice(["drawn", "drawn", "offer", "offer", "to discard", "waiting"])
    if state == "offer":
        facts |= {"offer": last, "offerer": chance.choice([None, *WINDS])}
    elif state == "drawn":
        facts |= {"drawn": last, "replacement": sometimes(0.1)}
    elif state == "to discard":
        loose.append(last)
        facts["options"] = loose[:2] if sometimes() else None
    if rules.settings["wall.dora"]:
        facts["indicators"] = " ".join(wall.any(chance.choice([0, 1, 1, 2, 5])))
    if rules.settings["wall.flowers"]:
        facts["flowers"] = {chance.choice(WINDS): "12345678"[: chance.randint(0, 8)]}
    if sometimes(0.5):
        facts["left"] = chance.choice([0, 1, 4, 20, 50, 70])
    if sometimes(0.2):
        facts |= {"scores": {seat: chance.choice([0, -(10**15), 10**15])}, "deposits": 10**15}
    hand = notation(loose) + " ".join(own)
    if sometimes():
        hand = hand.replace("5p", "0p", 1)
    return position(hand, rules, rivers=rivers, **facts)
