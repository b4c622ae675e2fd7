"""Show users' text in a notebook as they typed it."""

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
