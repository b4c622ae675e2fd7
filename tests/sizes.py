"""How much a test checks: a little under `make test`, a lot under `make verify`."""

import os
from pathlib import Path

import pytest

# Data that cannot be distributed with the project. Tests that read it skip when it is absent.
SHARED = Path(__file__).resolve().parents[2] / "shared"


def size(small, full):
    return full if os.environ.get("MJLAB_FULL") == "1" else small


full_only = pytest.mark.skipif(size(True, False), reason="slow: set MJLAB_FULL=1")
