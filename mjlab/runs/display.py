"""Small helpers for the text that results show."""

import functools
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


def without_maths(method: Callable[[T], str]) -> Callable[[T], str]:
    """For a `_repr_html_` that shows users' names. Jupyter would typeset a name such as $x$."""

    @functools.wraps(method)
    def wrapped(self: T) -> str:
        return f'<div class="tex2jax_ignore mathjax_ignore">{method(self)}</div>'

    return wrapped


def counted(number: float, noun: str) -> str:
    """Such as "1 hand" or "1,200 hands"."""
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"
