"""Whole riichi hands on one core, against tile-efficiency players on riichienv and xiangting."""

import sys
from functools import partial

from riichienv import ActionType, RiichiEnv
from timing import best_of, ratio
from xiangting import PlayerCount, calculate_necessary_tiles, calculate_unnecessary_tiles

from mjlab import play, player
from mjlab.players.networks import search

HANDS = {"peer": 100, "fast": 5000, "balanced": 1000, "learned": 1000, "search": 16}
FOUR = PlayerCount.FOUR
ALWAYS = ActionType.TSUMO, ActionType.RON, ActionType.RIICHI, ActionType.PASS


def efficient(seen):
    """Win, declare and never call; discard for the lowest shanten, then the most useful tiles."""
    actions = seen.legal_actions()
    by_type = {int(action.action_type): action for action in actions}
    for wanted in map(int, ALWAYS):
        if wanted in by_type:
            return by_type[wanted]
    discards = {a.tile // 4: a for a in actions if a.action_type == ActionType.DISCARD}
    counts = [0] * 34
    for tile in seen.hand:
        counts[tile // 4] += 1
    spare = calculate_unnecessary_tiles(counts, FOUR)[1]

    def useful(kind):
        counts[kind] -= 1
        kinds = calculate_necessary_tiles(counts, FOUR)[1]
        counts[kind] += 1
        return sum(4 - held for other, held in enumerate(counts) if kinds >> other & 1)

    return discards[max([kind for kind in discards if spare >> kind & 1] or discards, key=useful)]


def peer(hands):
    """Returns the share of the hands that were won."""
    won = 0
    for seed in range(hands):
        table = RiichiEnv(game_mode="4p-red-single", skip_mjai_logging=True, seed=seed)
        asked = table.reset()
        while not table.done():
            asked = table.step({seat: efficient(seen) for seat, seen in asked.items()})
        won += bool(table.win_results)
    return won / hands


def simulation(worlds=64):
    """Its mean time in seconds, over the discards of a few hands."""
    seen = []
    play("riichi", player(seen.append, base="balanced"), 4, workers=1)
    memory = search.prepare(seen[0].rules, player("search", worlds=worlds, trust=0), 0)
    seen = [one.view for one in seen if len(one.options) == len(one.discards) >= search.WIDTH]
    seconds = best_of(2, all=lambda: [search.move(view, memory) for view in seen])
    return seconds["all"] / (len(seen) * worlds * search.WIDTH)


def main():
    ours = {
        style: partial(play, "riichi", style, HANDS[style], workers=1) for style in list(HANDS)[1:]
    }
    won = {"peer": peer(HANDS["peer"])} | {name: 1 - run().draw_rate for name, run in ours.items()}
    seconds = best_of(2, learned=ours.pop("learned"), search=ours.pop("search"))
    seconds |= best_of(12, peer=partial(peer, HANDS["peer"]), **ours)
    speed = {name: HANDS[name] / taken for name, taken in seconds.items()}
    for name in speed:
        print(f"{name}: {speed[name]:,.0f} hands a second, {won[name]:.0%} of them won")
    fast = ratio("fast against the peer", speed["fast"] / speed["peer"], target=100)
    slow = ratio("balanced against the peer", speed["balanced"] / speed["peer"], target=8, aim=12)
    print(f"one simulation of a search: {simulation() * 1e6:.0f} µs")
    return fast and slow


if __name__ == "__main__":
    sys.exit(not main())
