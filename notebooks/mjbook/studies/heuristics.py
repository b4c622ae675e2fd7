"""Each rule of thumb on trial, under three rule sets.

One `fast` player with the rule meets three without it, on each wall in all four seats. `size` is
the hands of each trial; riichi, whose gains vary most, has half as many again.
"""

from typing import Any

import pandas as pd

from mjbook.studies import play, stacked
from mjlab.studies.thumb import RULES_OF_THUMB

SIZE, SAMPLE, SEED = 4000, 8, 10
SHARES = {"riichi": 1.5, "classical": 1, "zung_jung": 1}
FACTS = ["hands", "gain", "wins", "won", "deal_ins"]


def make(size: int, **where: Any) -> pd.DataFrame:
    """By `rule`, `rules`, `has_rule` and `batch`: the totals of the facts."""
    frames = {}
    for rule in RULES_OF_THUMB:
        for rules, share in SHARES.items():
            table = [rule, "fast", "fast", "fast"]
            rows = play(rules, table, int(share * size), seed=SEED, **where).batches
            # Half as many batches keep the file small.
            rows = rows.assign(has_rule=rows.player == rule.__name__, batch=rows.batch % 50)
            totals = rows.groupby(["has_rule", "batch"], as_index=False)[FACTS].sum()
            frames[rule.__name__, rules] = totals
    return stacked(frames, "rule", "rules")
