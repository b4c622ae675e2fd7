"""Have stored results computed again instead of read, without touching their files."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

from mjlab.runs.executors import Executor

R = TypeVar("R")

_NOW: ContextVar[tuple[dict[str, Any], dict[str, Any]] | None] = ContextVar("afresh", default=None)


@contextmanager
def afresh(*, workers: int | None = None, executor: Executor = None) -> Iterator[None]:
    """Within this, each stored result is computed once, when it is first asked for."""
    token = _NOW.set(({"workers": workers, "executor": executor}, {}))
    try:
        yield
    finally:
        _NOW.reset(token)


def recall(name: str, read: Callable[[], R], compute: Callable[..., R]) -> R:
    """What `read()` gives, or within `afresh`, what `compute(workers=, executor=)` does."""
    if (now := _NOW.get()) is None:
        return read()
    how, made = now
    if name not in made:
        made[name] = compute(**how)
    return made[name]
