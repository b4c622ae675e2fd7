"""Checks for the notebooks' exercises.

In a notebook, an exercise is a code cell tagged "exercise" that leaves `...` to fill in and ends by
calling its check. A Markdown cell tagged "solution" follows, folded in <details>, whose Python
block can replace that cell. The tests run each one so.
"""

import functools
import html
import math
import numbers
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

Answer = Any  # whatever a learner gives


@dataclass(frozen=True)
class Verdict:
    outcome: str  # "Correct", "Not yet" or "Not tried"
    remark: str

    def __bool__(self) -> bool:
        return self.outcome == "Correct"

    def __repr__(self) -> str:
        return f"{self.outcome}. {self.remark}"

    def _repr_html_(self) -> str:
        """The classes stop Jupyter from typesetting a learner's text, such as $x$."""
        colour = {"Correct": "#009E73", "Not yet": "#E69F00"}.get(self.outcome, "#8A8A8A")
        return (
            '<div class="tex2jax_ignore mathjax_ignore" '
            f'style="border-left:4px solid {colour};padding:4px 10px">'
            f"<b>{self.outcome}.</b> {html.escape(self.remark)}</div>"
        )


class Wrong(Exception):
    """What is amiss with an answer."""


def exercise(hint: str) -> Callable[[Callable[..., str]], Callable[..., Verdict]]:
    """Make a check from a function that returns a closing remark or raises `Wrong`."""

    def decorate(judge: Callable[..., str]) -> Callable[..., Verdict]:
        @functools.wraps(judge)
        def check(*answers: Any) -> Verdict:
            try:
                attempted(*answers)
                return Verdict("Correct", judge(*answers))
            except NotImplementedError:
                return Verdict("Not tried", "Replace each ... and run the cell again.")
            except Wrong as wrong:
                return Verdict("Not yet", f"{wrong} Hint: {hint}")
            except Exception as error:  # a learner's mistake must not stop Run All
                return Verdict(
                    "Not yet", f"It raised {type(error).__name__}: {error}. Hint: {hint}"
                )

        return check

    return decorate


def attempted(*answers: Any) -> None:
    if any(answer is ... for answer in answers):
        raise NotImplementedError


def expect(holds: Any, otherwise: str) -> None:
    if not holds:
        raise Wrong(otherwise)


def expect_number(
    answer: Any, right: float, tolerance: float = 1e-3, mistakes: Mapping[Any, str] | None = None
) -> None:
    """The answer is within a relative tolerance. `mistakes` say what gives some wrong numbers."""
    attempted(answer)
    expect(isinstance(answer, numbers.Real), f"Give one number, not a {type(answer).__name__}.")
    if math.isclose(answer, right, rel_tol=tolerance, abs_tol=1e-300):
        return
    if right % 1 and answer in (float(f"{right:.{digits}g}") for digits in (2, 3)):
        return  # rightly rounded
    known = {100 * right: "That is a percentage: give it from 0 to 1."} if 0 < right < 1 else {}
    causes = [
        cause
        for wrong, cause in {**known, **(mistakes or {})}.items()
        if math.isclose(answer, wrong, rel_tol=max(tolerance, 0.005))
    ]
    way = "high" if answer > right else "low"
    raise Wrong(" ".join([f"{float(answer):.6g} is too {way}.", *causes[:1]]))
