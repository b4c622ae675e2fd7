"""How long `advise` takes: by distance from ready, from the deal, and against plain Python."""

import statistics
import sys
from pathlib import Path

import numpy as np
from timing import best_of, ratio, wait

from mjlab import advise, play, shanten
from mjlab.game.replay import position_at, steps
from mjlab.hands.hand import Hand
from mjlab.rules.rulesets import SHIPPED

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))
from plain_value import plain_values, searched

LIMITS, HANDS, DRAWS = {1: 0.01, 2: 0.1, 3: 1}, {1: 40, 2: 30, 3: 15}, 12
DEALS, DISCARDS = 40, ("discard", "riichi")


def dealt(away, many):
    walls = np.random.default_rng(away).permuted(np.tile(np.arange(136) // 4, (5000, 1)), axis=1)
    counts = np.array([np.bincount(wall[:14], minlength=34) for wall in walls], np.uint8)
    return [Hand(tuple(row)) for row in counts[shanten(counts) == away][:many]]


def waits():
    met = []
    for away, limit in LIMITS.items():
        hands = dealt(away, HANDS[away])
        times = [best_of(2, one=lambda h=h: advise(h, draws=DRAWS))["one"] for h in hands]
        name = f"{away} away, median of {len(hands)} hands (worst {max(times):.3f} s)"
        met.append(wait(name, statistics.median(times), limit=limit))
    return met


def deals():
    """The slowest first discard, at a table, under each rule set."""
    met = []
    for rules in SHIPPED:
        times = []
        for game in play(rules, "fast", DEALS, record=True).games:
            first = next(n for n, step in enumerate(steps(game)) if step.move in DISCARDS)
            seen = position_at(game, first - 1)
            times.append(best_of(2, one=lambda seen=seen: advise(seen))["one"])
        met.append(wait(f"A dealt hand of {rules}, worst of {DEALS}", max(times), limit=0.3))
    return met


def against_plain_python():
    text, asked = "2358m4z [555z] [789s] [123p]", {"draws": 3, "exchanges": 1}
    plain, found = plain_values(text, **asked), searched(text, **asked)
    assert np.allclose([*plain.values()], [*found.values()])
    seconds = best_of(
        2, mjlab=lambda: advise(text, **asked), plain=lambda: plain_values(text, **asked)
    )
    return ratio("advise against plain Python", seconds["plain"] / seconds["mjlab"], target=50)


if __name__ == "__main__":
    sys.exit(not all([against_plain_python(), *waits(), *deals()]))
