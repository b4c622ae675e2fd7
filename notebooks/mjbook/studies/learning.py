"""What self-play adds: the riichi network before and after it, each among three `balanced`.

`learned` plays `size` hands. `imitation` seldom departs from its teacher, so most of its luck
cancels, and a quarter of the hands give it about the same margin.
"""

from typing import Any

import pandas as pd

from mjbook.studies import play, stacked
from mjlab import player
from mjlab.players.networks.network import shipped

SIZE, SAMPLE, SEED = 160_000, 16, 1630
FACTS = ["hands", "gain", "wins", "deal_ins"]


def make(size: int, **where: Any) -> pd.DataFrame:
    """By `network` and `batch`: the network's own totals of the facts."""
    frames = {}
    for name, who, hands in (
        ("imitation", shipped("imitation"), size // 4),
        ("learned", "learned", size),
    ):
        table = [player(who, name=name), *["balanced"] * 3]
        rows = play("riichi", table, hands, seed=SEED, **where).batches
        frames[name] = rows[rows.player == name].groupby("batch", as_index=False)[FACTS].sum()
    return stacked(frames, "network")
