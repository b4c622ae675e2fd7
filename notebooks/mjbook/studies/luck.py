"""How often `balanced` is ahead of a `fast` rival, in sessions that repeat no wall.

One `balanced` player meets three `fast` for `size` hands under each rule set. The hands fall into
four sequences that each meet every wall once, with the seats rotating. Those are cut into sessions
of each length, and every session counts once for each of the three rivals.
"""

from typing import Any

import numpy as np
import pandas as pd

from mjbook.studies import play, stacked

SIZE, SAMPLE, SEED = 80_000, 40, 11
RULES = "riichi", "classical", "zung_jung"
LENGTHS = 1, 10, 25, 100, 400  # each divides the last, which is also the walls in a batch


def sessions(by_hand: pd.DataFrame, length: int) -> pd.DataFrame:
    """By `batch`: the whole `sessions`, and their totals of `lead`, its `squares`, and `ahead`."""
    rows = by_hand.assign(
        batch=by_hand.wall // LENGTHS[-1],
        sequence=(by_hand.hand + by_hand.wall) % 4,
        session=by_hand.wall // length,
    )
    rows = rows[rows.session < by_hand.wall.nunique() // length]
    gains = rows.pivot_table("gain", ["batch", "sequence", "session"], "player", aggfunc="sum")
    lead = pd.concat(gains.balanced - gains[rival] for rival in gains.columns.drop("balanced"))
    ahead = (np.sign(lead) + 1) / 2  # a tie counts as half
    each = pd.DataFrame({"sessions": 1, "lead": lead, "squares": lead**2, "ahead": ahead})
    return each.groupby("batch").sum().reset_index()


def make(size: int, **where: Any) -> pd.DataFrame:
    """The `sessions`, by `rules` and `length`."""
    frames: dict[tuple[str, int], pd.DataFrame] = {}
    table = ["balanced", "fast", "fast", "fast"]
    for rules in RULES:
        by_hand = play(rules, table, size, seed=SEED, record=True, **where).by_hand
        frames |= {(rules, n): sessions(by_hand, n) for n in LENGTHS if 4 * n <= size}
    return stacked(frames, "rules", "length")
