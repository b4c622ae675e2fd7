"""Tell a waiting user what is going on, in a notebook or a terminal."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from tqdm import tqdm

_UNDER_A_BAR = ContextVar("under_a_bar", default=False)


def _quiet() -> bool:
    return os.environ.get("MJLAB_QUIET", "") not in ("", "0")


def _stream() -> Any:
    # A notebook paints stderr as a warning; a terminal keeps stdout for results.
    return sys.stdout if type(sys.stdout).__module__.startswith("ipykernel") else sys.stderr


def note(text: str) -> None:
    if not _quiet():
        print(text, file=_stream(), flush=True)


def warn(text: str) -> None:
    """A note that is shown even when notes are switched off."""
    print(text, file=_stream(), flush=True)


def progress_bar(total: int, unit: str, *, done: int = 0) -> Any:
    """A bar that appears only if the wait is long enough to notice, and clears itself."""
    return tqdm(
        total=total,
        initial=done,
        unit=f" {unit}",
        unit_scale=total >= 10_000,
        file=_stream(),
        disable=_quiet() or _UNDER_A_BAR.get(),
        delay=0.3,
        mininterval=0.2,
        leave=False,
    )


@contextmanager
def one_bar(total: int, unit: str) -> Iterator[Any]:
    """A bar for work that is made of runs. Their own bars are not shown."""
    with progress_bar(total, unit) as bar:
        token = _UNDER_A_BAR.set(True)
        try:
            yield bar
        finally:
            _UNDER_A_BAR.reset(token)
