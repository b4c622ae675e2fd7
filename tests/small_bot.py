"""An MJAI bot that needs nothing but Python. It plays for pungs, and makes every sort of call.

python small_bot.py [--log FILE] [--fault NAME] SEAT
"""

import argparse
import functools
import json
import os
import subprocess
import sys
import time
from collections import Counter

KINDS = [*(f"{rank}{suit}" for suit in "mps" for rank in range(1, 10)), *"ESWNPFC"]


def plain(tile):
    return tile.removesuffix("r")


@functools.cache
def splits(ranks, pairs):
    """Whether one suit's ranks, in order, make sets and so many pairs."""
    if not ranks:
        return pairs == 0
    low, held = ranks[0], Counter(ranks)
    groups = [([low] * 3, pairs), ([low, low + 1, low + 2], pairs), ([low] * 2, pairs - 1)]
    return any(
        Counter(group) <= held and splits(tuple(sorted((held - Counter(group)).elements())), left)
        for group, left in groups
    )


def wins(tiles):
    suits = {}  # each honor is a suit of its own
    for tile in sorted(tiles):
        suits.setdefault(plain(tile)[-1], []).append(int(tile[0]) if len(tile) > 1 else 0)
    if sum(len(ranks) % 3 for ranks in suits.values()) != 2:
        return False
    return all(splits(tuple(ranks), len(ranks) % 3 // 2) for ranks in suits.values())


class Bot:
    def __init__(self, seat):
        self.seat, self.left, self.riichi = seat, 0, False

    def hear(self, event):
        what, mine = event["type"], event.get("actor") == self.seat
        if what == "start_kyoku":
            self.hand, self.left = event["tehais"][self.seat], 70
            self.rich = event["scores"][self.seat] >= 1000
            self.pungs, self.open, self.riichi, self.barred, self.kongs = [], False, False, [], 0
        self.left -= what == "tsumo"
        if what.endswith("kan"):
            self.kongs += 1
        if mine and what == "tsumo":
            self.hand.append(event["pai"])
        if mine and what in ("dahai", "kakan"):
            self.hand.remove(event["pai"])
            self.barred = []
        if mine and what in ("chi", "pon", "daiminkan", "ankan"):
            for tile in event["consumed"]:
                self.hand.remove(tile)
            self.open |= what != "ankan"
            self.pungs += [plain(event["pai"])] if what == "pon" else []
            self.barred = [plain(event["pai"])] if what in ("chi", "pon") else []
        self.riichi |= mine and what == "reach"

    def held(self, tile):
        return [one for one in self.hand if plain(one) == plain(tile)]

    def company(self, tile):
        near = [one for one in self.hand if len(tile) > 1 and one[1:2] == tile[1]]
        return 2 * len(self.held(tile)) + sum(abs(int(n[0]) - int(tile[0])) < 3 for n in near)

    def discard(self):
        free = [tile for tile in self.hand if plain(tile) not in self.barred]
        return {"type": "dahai", "pai": min(free, key=self.company)}

    def discard_leaves_it_ready(self):
        rest = list(self.hand)
        rest.remove(self.discard()["pai"])
        return any(wins([*rest, kind]) and len(self.held(kind)) < 4 for kind in KINDS)

    def on_draw(self, tile):
        if not self.open and wins(self.hand):
            return {"type": "hora", "pai": tile, "target": self.seat}
        if self.riichi:
            return {"type": "dahai", "pai": tile}
        if self.left and self.kongs < 3 and len(self.held(tile)) == 4:
            return {"type": "ankan", "consumed": self.held(tile)}
        if self.left and self.kongs < 3 and plain(tile) in self.pungs:
            return {"type": "kakan", "pai": tile}
        if self.rich and not self.open and self.left >= 4 and self.discard_leaves_it_ready():
            return {"type": "reach"}
        return self.discard()

    def on_offer(self, tile, offerer):
        """It is asked only when it has a choice, so in riichi the choice is to win."""
        if self.riichi:
            return {"type": "hora", "pai": tile, "target": offerer}
        if (
            self.left < 8
            or self.kongs > 2
            or len(self.hand) < 7
            or (tile[0] < "A" and not self.open)
        ):
            return {"type": "none"}
        claim = {"pai": tile, "target": offerer}
        if len(self.held(tile)) >= 2:
            what = "pon" if len(self.held(tile)) == 2 else "daiminkan"
            return claim | {"type": what, "consumed": self.held(tile)}
        if len(tile) > 1 and offerer == (self.seat - 1) % 4:
            sides = [self.held(f"{int(tile[0]) + step}{tile[1]}") for step in (-1, 1)]
            if all(sides):
                return claim | {"type": "chi", "consumed": [side[0] for side in sides]}
        return {"type": "none"}

    def answer(self, events):
        for event in events:
            self.hear(event)
        what, mine = event["type"], event.get("actor") == self.seat
        if what in ("dahai", "kakan") and not mine:
            return self.on_offer(event["pai"], event["actor"])
        if what == "tsumo":
            return self.on_draw(event["pai"])
        return self.discard() if what in ("reach", "chi", "pon") else {"type": "none"}


FAULTS = {
    "dies": lambda: sys.exit("out of cheese"),
    "stalls": lambda: time.sleep(600),
    "babbles": lambda: "thinking...",
    "nests": lambda: "[" * 100_000,
    "misspells": lambda: '{"type": "dahai", "pai": "W", "actor": "1"}',
    "cheats": lambda: '{"type": "hora"}',
    "passes": lambda: '{"type": "none"}',
    "invents": lambda: '{"type": "dahai", "pai": "8z"}',
    "fumbles": lambda: '{"type": "ankan", "consumed": 4}',
}


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--log", help="a folder, for all that it hears, and its process numbers")
    parser.add_argument("--fault", choices=FAULTS, help="what it does on its first draw")
    parser.add_argument("seat", type=int)
    args = parser.parse_args()
    bot, log = Bot(args.seat), os.devnull
    if args.log:
        child = subprocess.Popen(
            ["sleep", "600"], stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL
        )
        log = f"{args.log}/{args.seat}-{os.getpid()}-{child.pid}"
    with open(log, "w", buffering=1) as heard:
        for line in sys.stdin:
            heard.write(line)
            events = json.loads(line)
            if args.fault and events[-1]["type"] == "tsumo":
                print(FAULTS[args.fault](), flush=True)
            else:
                print(json.dumps(bot.answer(events) | {"actor": args.seat}), flush=True)


if __name__ == "__main__":
    main()
