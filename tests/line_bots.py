"""The player of small_bot.py, behind the manners of Mortal or of akochan.

python line_bots.py mortal|akochan SEAT

Each takes one event to a line, and is silent unless it can act. Each needs a file in its folder.
"""

import copy
import json
import os
import sys
from collections import Counter

from small_bot import Bot, plain, wins


def could_claim(bot, event):
    tile = event["pai"]
    counts = Counter(map(plain, [*bot.hand, tile]))
    if wins([*bot.hand, tile]) or [*counts.values()] == [2] * 7:
        return True
    if bot.riichi or not bot.left or event["type"] == "kakan":
        return False
    if len(tile) > 1 and event["actor"] == (bot.seat - 1) % 4:
        near = [counts[f"{int(tile[0]) + step}{tile[1]}"] for step in (-2, -1, 1, 2)]
        if any(near[n] and near[n + 1] for n in range(3)):
            return True
    return counts[plain(tile)] > 2


def mortal(bot, event):
    """It answers its own riichi or call with a discard, and an offer only if it could claim it."""
    what, mine = event["type"], event.get("actor") == bot.seat
    if mine and what == "tsumo":
        return bot.on_draw(event["pai"]) | {"actor": bot.seat, "meta": {}}
    if mine and what in ("reach", "chi", "pon"):
        return bot.discard() | {"actor": bot.seat, "meta": {}}
    if not mine and what in ("dahai", "kakan") and could_claim(bot, event):
        return bot.on_offer(event["pai"], event["actor"]) | {"meta": {}}
    return None


def akochan(bot, event):
    """It answers its draws and every offer, with a list that goes as far as the discard."""
    what, mine = event["type"], event.get("actor") == bot.seat
    if mine and what == "tsumo":
        move = bot.on_draw(event["pai"])
    elif not mine and what in ("dahai", "kakan"):
        move = bot.on_offer(event["pai"], event["actor"])
    else:
        return None
    move |= {"actor": bot.seat}
    if move["type"] == "chi":  # the table will take a red five
        move["consumed"] = [max(bot.held(tile)) for tile in move["consumed"]]
    if move["type"] not in ("reach", "chi", "pon"):
        return [move]
    ahead = copy.deepcopy(bot)
    ahead.hear(move)
    return [move, ahead.discard() | {"actor": bot.seat}]


def main(name, seat):
    react, needed = {"mortal": (mortal, "config.toml"), "akochan": (akochan, "params")}[name]
    os.stat(needed)
    bot, start = Bot(int(seat)), None
    for line in sys.stdin:
        event = json.loads(line)
        assert isinstance(event, dict), "a line must be one event"
        start = start or event
        assert start["type"] == "start_game"
        if name == "akochan":
            assert (start["kyoku_first"], start["aka_flag"]) == (0, True)
        bot.hear(event)
        if event.get("can_act", True) and (answer := react(bot, event)):
            print(json.dumps(answer), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
