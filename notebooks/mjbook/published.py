"""The published table of kong and pung chances.

The figures are from "Simulations" (mahjong.wikidot.com/analysis:simulations, CC BY-ND 3.0).
"""

import pandas as pd

# One hand in ..., for 0, 1, 2, ... chances.
_PUNGS_FROM_SIX = [15.45, 48.17, 209.7, 1291, 11_500, 154_200, 3.199e6, 122.8e6, 7e9]
_ONE_IN = {
    "concealed_kong": [1.125, 9.334, 242.2, 15_880, 2.573e6, 1.4e9],
    "melded_kong": [1.436, 3.797, 26.56, 382.0, 10_470, 534_000, 58.82e6, 14e9],
    "promoted_kong": [1.504, 3.537, 20.91, 239.7, 4909, 176_500, 11.12e6, 1.556e9],
    "any_kong": [0.444, 1.531, 11.16, 145.9, 3337, 132_600, 9.352e6, 1.4e9],
    "concealed_pung": [2.350, 2.510, 6.854, 36.94, 361.7, 6308, 200_600, 12.3e6, 3.5e9],
    "melded_pung": [64.92, 12.56, 5.413, 3.936, 4.343, 6.908, *_PUNGS_FROM_SIX],
    "any_pung": [2.268, 2.092, 3.024, 3.557, 4.291, 6.900, *_PUNGS_FROM_SIX],
}
FOUR_OR_MORE = dict(zip(_ONE_IN, [2.568e6, 10_260, 4774, 3254, 351.5, 2.145, 2.132]))


def published_table() -> pd.DataFrame:
    """One hand in ..., as published; NaN where the table is blank."""
    columns = {event: pd.Series(column) for event, column in _ONE_IN.items()}
    return pd.DataFrame(columns).rename_axis("chances")


def as_printed() -> pd.DataFrame:
    """The whole table as text, with its last row."""
    table = pd.concat([published_table(), pd.DataFrame(FOUR_OR_MORE, ["4 or more"])])
    text = table.map(lambda n: f"{n:,.0f}" if n >= 1000 else f"{n:#.4g}", na_action="ignore")
    return text.fillna("").replace("0.4440", "0.444").rename_axis(columns="chances")
