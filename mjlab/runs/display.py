"""How results show themselves, in a terminal and in a notebook."""

import functools
import html
from collections.abc import Callable
from typing import TypeVar

import pandas as pd

T = TypeVar("T")
Parts = list[str | pd.DataFrame]


def without_maths(method: Callable[[T], str]) -> Callable[[T], str]:
    """For a `_repr_html_` that shows users' names. Jupyter would typeset a name such as $x$."""

    @functools.wraps(method)
    def wrapped(self: T) -> str:
        return f'<div class="tex2jax_ignore mathjax_ignore">{method(self)}</div>'

    return wrapped


class Report:
    """A result that shows as sentences and tables. A table's index is shown if it holds labels."""

    def _parts(self) -> Parts:
        raise NotImplementedError

    def __repr__(self) -> str:
        return "\n".join(
            part if isinstance(part, str) else part.to_string(index=_has_labels(part))
            for part in self._parts()
            if len(part)
        )

    @without_maths
    def _repr_html_(self) -> str:
        return "".join(
            "<p>{}</p>".format(html.escape(part).replace("\n", "<br>"))
            if isinstance(part, str)
            else part.to_html(index=_has_labels(part), border=0)
            for part in self._parts()
            if len(part)
        )


def _has_labels(table: pd.DataFrame) -> bool:
    return not pd.api.types.is_integer_dtype(table.index)


def amount(points: float) -> str:
    """Whole points from 100 up, and otherwise three digits."""
    return f"{points:,.0f}" if abs(points) >= 100 else f"{round(points, 2) + 0:.3g}"


def counted(number: float, noun: str) -> str:
    """Such as "1 hand" or "1,200 hands"."""
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def rough(number: float) -> str:
    """To two digits, which is all that a forecast is good for."""
    rounded = float(f"{number:.2g}") if abs(number) >= 0.1 else round(number, 2)
    return (f"{rounded:,.0f}" if abs(rounded) >= 10 else f"{rounded + 0:g}").replace("-", "−")


def percent(chance: float) -> str:
    return f"{chance:.0%}" if chance >= 0.0995 or not chance else f"{chance:.1%}"


def listed(words: list[str], last: str = "and") -> str:
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if words[1:] else "".join(words)
