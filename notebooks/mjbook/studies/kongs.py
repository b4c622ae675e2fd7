"""The published kong and pung experiment at its full size: `size` deals of the whole wall.

The counts are those of `mjlab chances 3.5e9`. Errors and intervals take the deal as their unit.
"""

from typing import Any

import pandas as pd

from mjbook.studies import whole
from mjlab import simulate_chances

SIZE, SAMPLE, SEED = 3_500_000_000, 10_000, 0


def make(size: int, **where: Any) -> pd.DataFrame:
    """By `event` and `chances`: the `hands`, and their `share` with its error and 95% interval."""
    run = whole(simulate_chances(size, seed=SEED, **where))
    low, high = run.interval()
    tables = {"hands": run.counts, "share": run.frame, "error": run.error, "low": low, "high": high}
    columns = {name: table.unstack() for name, table in tables.items()}
    return pd.DataFrame(columns).rename_axis(["event", "chances"]).reset_index()
