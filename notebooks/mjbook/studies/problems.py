"""Chapter 9's ten problems, played out after each possible discard.

A discard declares riichi if it may. Four `balanced` players make every later move, with the hidden
hands dealt as `danger` believes them. The rows are our seat's totals by batch.
"""

from typing import Any

import pandas as pd

from mjbook.problems import PROBLEMS
from mjbook.studies import play, stacked
from mjlab import player

SIZE, SAMPLE, SEED = 2000, 1, 27


def make(size: int, **where: Any) -> pd.DataFrame:
    runs, table = {}, [player("balanced", name="us"), *["balanced"] * 3]
    for number, problem in enumerate(PROBLEMS, 1):
        seen = problem.seen
        for discard in seen.discards:
            first = f"riichi {discard}" if f"riichi {discard}" in seen.options else discard
            run = play(seen.rules, table, size, start=seen, first=first, seed=SEED, **where)
            ours = run.batches.query("player == 'us'")
            runs[number, discard] = ours[["batch", "hands", "gain"]]
    return stacked(runs, "problem", "discard")
