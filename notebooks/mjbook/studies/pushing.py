"""Chapter 9's hands on the eighth turn against one riichi, played out after a push and a fold.

A push discards the 4m, with riichi if the hand is ready, and goes on as `balanced` does. A fold
discards the safe 9s, and goes on with 100 times its caution. The other three are `balanced`, with
hands dealt as `danger` believes them. The rows are our seat's totals by batch.
"""

from itertools import product
from typing import Any

import pandas as pd

from mjbook.folding import HANDS, INDICATORS, facing
from mjbook.studies import play, stacked
from mjlab import player

SIZE, SAMPLE, SEED = 10_000, 4, 9


def make(size: int, **where: Any) -> pd.DataFrame:
    runs = {}
    for shape, han in product(HANDS, INDICATORS):
        seen = facing(han, shape)
        push = "riichi 4m" if "riichi 4m" in seen.options else "4m"
        for move, first, caution in ("push", push, 1), ("fold", "9s", 100):
            table = [player("balanced", name="us", caution=caution), *["balanced"] * 3]
            batches = play(
                "riichi", table, size, start=seen, first=first, seed=SEED, **where
            ).batches
            ours = batches.query("player == 'us'")
            runs[shape, han, move] = ours[["batch", "hands", "gain", "wins", "deal_ins"]]
    return stacked(runs, "shape", "han", "move")
