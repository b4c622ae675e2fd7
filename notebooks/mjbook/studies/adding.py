"""How often one hand decides a match of 16: when patterns add or multiply, and after a lucky win.

Four `balanced` players play `size` hands of each game, on the same walls.

*Adding and multiplying.* The patterns are Hong Kong's. One of n fan is worth 2ⁿ points alone in
both games, and a win needs at least one pattern, so the two allow the same wins.

*The lucky hand.* In each MCR match, the first hand is replaced by a win of each value for the first
player. It is a self-draw in every third match, and otherwise comes from the next player.
"""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mjbook.studies import play, stacked
from mjlab import RuleSet, ruleset

SIZE, SAMPLE, SEED = 32_000, 32, 1600
MATCH, BATCHES = 16, 100
WAYS = "adding", "multiplying"
VERSIONS = (32, False), (128, False), (128, True)  # the cap, and whether with the new patterns
# Common patterns of other games, each at about its fair value in fan.
NEW_PATTERNS = {
    "all_simples": 1,
    "at_least_two_identical_sequences": 2,
    "three_similar_sequences": 2,
    "pure_straight": 2,
    "outside_hand": 2,
    "three_concealed_pungs": 3,
}
LUCKY_VALUES = 8, 16, 32, 64, 88, 128, 256, 512  # in MCR's points

Gains = NDArray[np.int64]  # by match, hand and player


def game(way: str, cap: int = 128, new_patterns: bool = False) -> RuleSet:
    """Hong Kong's game, with patterns that add or multiply. The cap is a power of 2, up to 128.

    Adding is written as a linear scale, in steps of 2 points. As a plain sum, it would make
    `balanced` borrow another rule set's constants, and the two games would have different players.
    """
    base, top = ruleset("hong_kong"), cap.bit_length() - 1
    listed = base.values | (NEW_PATTERNS if new_patterns else {})
    fan = {name: min(n, top) for name, n in listed.items()}
    if way == "adding":
        values = {name: 2**n // 2 for name, n in fan.items()}
        scale = [1, *range(2, cap + 1, 2)]
    else:
        values, scale = fan, [2**n for n in range(top + 1)]
    return base.derive(
        name=way.title(),
        patterns=values,
        scale=scale,
        minimum=1,
        limit=len(scale) - 1,
        limit_hands_from=0,
    )


def matches(rules: RuleSet, size: int, **where: Any) -> Gains:
    rows = play(rules, "balanced", size, seed=SEED, record=True, **where).by_hand
    return (
        rows.pivot(index="hand", columns="player", values="gain").to_numpy().reshape(-1, MATCH, 4)
    )


def with_lucky_hand(gains: Gains, value: int) -> Gains:
    """These MCR matches, with the first hand made a win of this value for the first player."""
    self_drawn = np.arange(len(gains)) % 3 == 0
    payers = np.where(self_drawn[:, None], [1, 1, 1], [1, 0, 0])
    paid = ruleset("mcr").settings["payments.base"] + value * payers
    lucky = gains.copy()
    lucky[:, 0] = np.column_stack([paid.sum(axis=1), -paid])
    return lucky


def totals(gains: Gains) -> pd.DataFrame:
    """By `batch`: the `matches`, those `decided` by their biggest hand, and those `taken`.

    A match is taken if the first player ends it ahead of all the others.
    """
    numbers, final = np.arange(len(gains)), gains.sum(axis=1)
    biggest = gains[numbers, gains.max(axis=2).argmax(axis=1)]
    each = {
        "batch": numbers % BATCHES,
        "matches": 1,
        "decided": final.argmax(axis=1) != (final - biggest).argmax(axis=1),
        "taken": final[:, 0] > final[:, 1:].max(axis=1),
    }
    return pd.DataFrame(each).groupby("batch", as_index=False).sum()


def make(size: int, **where: Any) -> pd.DataFrame:
    """The `totals`, by `game`, `cap`, `new_patterns` and the `lucky` win's value; 0 is for none."""
    frames = {
        (way, cap, new, 0): totals(matches(game(way, cap, new), size, **where))
        for way in WAYS
        for cap, new in VERSIONS
    }
    mcr = matches(ruleset("mcr"), size, **where)
    frames |= {("mcr", 0, False, n): totals(with_lucky_hand(mcr, n)) for n in LUCKY_VALUES}
    return stacked(frames, "game", "cap", "new_patterns", "lucky")
