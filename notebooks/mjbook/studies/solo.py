"""Riichi deals played alone, by the quick advice's likeliest win, beside what it forecast.

Each hand is 14 tiles and 17 draws from a shuffled wall, as South with no dora. The rows are the
totals of the forecasts made at the deal, by batch and by the shanten that was dealt.
"""

from typing import Any

import pandas as pd

from mjbook.studies import whole
from mjlab.studies.solo import play_alone

SIZE, SAMPLE, SEED = 2000, 3, 1710


def make(size: int, **where: Any) -> pd.DataFrame:
    batches = whole(play_alone(None, size, quick=True, seed=SEED, **where)).batches
    return batches.query("turn == 1").drop(columns="turn").round(4).reset_index(drop=True)
