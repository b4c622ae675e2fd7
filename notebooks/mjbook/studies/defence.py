"""What defence gains in riichi and in Classical, with each game's way of paying for a discard.

One `balanced` player who never defends meets three who do, for `size` hands in each of the four
games. Nobody is retuned for the changed payments.
"""

from typing import Any

import pandas as pd

from mjbook.studies import play, stacked
from mjlab import player, ruleset

SIZE, SAMPLE, SEED = 40_000, 8, 12
OTHERS_MOST = {"the discarder": 0, "all three losers": -1}  # by who pays
FACTS = ["hands", "gain", "wins", "won", "deal_ins"]


def make(size: int, **where: Any) -> pd.DataFrame:
    """By `rules`, who `pays`, whether the player `defends`, and `batch`: the facts' totals."""
    frames, table = {}, [player("balanced", name="reckless", caution=0), *["balanced"] * 3]
    for name in "riichi", "classical":
        for pays, most in OTHERS_MOST.items():
            rules = ruleset(name).derive(payments={"others_most": most})
            rows = play(rules, table, size, seed=SEED, **where).batches
            rows = rows.assign(defends=rows.player != "reckless")
            frames[name, pays] = rows.groupby(["defends", "batch"], as_index=False)[FACTS].sum()
    return stacked(frames, "rules", "pays")
