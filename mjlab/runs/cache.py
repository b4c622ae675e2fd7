"""Keep computed arrays on disk, beside the kernels and under the same digest of the source."""

import contextlib
import io
from collections.abc import Callable
from typing import Any

import numpy as np

from mjlab.runs.files import write
from mjlab.runs.sources import cache_folder


def cached_arrays(module: str, name: str, compute: Callable[[], dict[str, Any]]) -> dict[str, Any]:
    """What `compute` returns. A cache that is damaged or cannot be written costs only time."""
    path = cache_folder(module) / f"{name}.npz"
    # The archive has checksums, and a damaged one can raise nearly anything.
    with contextlib.suppress(Exception), path.open("rb") as file, np.load(file) as archive:
        return dict(archive)
    arrays = compute()
    np.savez(content := io.BytesIO(), **arrays)
    with contextlib.suppress(OSError, ValueError):
        path.parent.mkdir(parents=True, exist_ok=True)
        write(path, content.getvalue(), overwrite=True)
    return arrays
