"""The runs that are too slow for a chapter. `mjlab.study(name)` returns each as it was stored.

A study is a module with `make(size, **where)`, which returns a tidy frame; the `SIZE` and `SEED`
that are stored; and a `SAMPLE` size, which the tests run to see whether the study is stale.
"""

from typing import Any

import pandas as pd

import mjlab


def whole(result: Any) -> Any:
    """A run's result, unless Stop cut it short: a part must not be stored as the whole."""
    if result.stopped:
        raise KeyboardInterrupt
    return result


def play(*arguments: Any, **options: Any) -> Any:
    return whole(mjlab.play(*arguments, **options))


def stacked(frames: dict[Any, pd.DataFrame], *labels: str) -> pd.DataFrame:
    """Several runs in one frame, with columns that say which is which."""
    return pd.concat(frames, names=labels).reset_index(list(labels)).reset_index(drop=True)
