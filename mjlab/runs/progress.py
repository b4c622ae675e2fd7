"""Tell a waiting user what is going on, in a notebook or a terminal."""

import os
import sys
from typing import Any

from tqdm import tqdm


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
        disable=_quiet(),
        delay=0.3,
        mininterval=0.2,
        leave=False,
    )
