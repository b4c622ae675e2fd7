"""What a riichi gains when the other three see it, and when they do not.

Four `balanced` players play riichi. Each time that one of them is the first to declare, the hand is
played on 20 times in each way, on the same shuffles. The rows are totals by batch.
"""

from typing import Any

import pandas as pd

from mjlab.studies.declaring import declarations

SIZE, SAMPLE, SEED = 40_000, 20, 2400


def make(size: int, **where: Any) -> pd.DataFrame:
    return declarations("riichi", size, seed=SEED, **where).round(2)
