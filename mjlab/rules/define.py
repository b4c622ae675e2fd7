"""`@pattern`: a user's own pattern, from a function."""

import ast
import functools
from collections.abc import Callable
from typing import Any

from mjlab.hands.shapes import SHAPES
from mjlab.rules import schema
from mjlab.rules.entries import Entry
from mjlab.rules.patterns import OWN, Pattern
from mjlab.rules.rulesets import RuleSet
from mjlab.rules.score import Score, score_win
from mjlab.rules.vocabulary import Expression, Reading
from mjlab.rules.wins import example_win
from mjlab.runs.inputs import plain


def pattern(function: Callable[[Any], Any] | None = None, /, **details: str) -> Any:
    """Define a pattern, usable wherever a built-in name is. docs/hands.md has the vocabulary.

        @pattern(chinese="三色小同順", example="123m123p11123s555z")
        def twin_chows(hand):
            return hand.chows.like("1a 1b")

    `english`, `chinese`, `japanese`, `example` and `about` are optional. An example is checked.
    `about` explains the pattern on a score sheet, and is by default the function's docstring.
    """
    if function is None:
        return functools.partial(pattern, **details)
    name = plain(getattr(function, "__name__", ""))
    if not callable(function) or not name.isidentifier():
        raise ValueError("@pattern goes above a named function, as in: def my_pattern(hand): ...")
    try:
        keys = {key: value for key, value in schema.DEFINITION.items() if key != "when"}
        about = " ".join((function.__doc__ or "").split())[:200]
        details = {"about": about} | schema.checked(details, keys)
        expression = function(Reading())
        if not isinstance(expression, Expression):
            raise ValueError(
                f"it returned {expression!r}: return a condition on the hand, such as "
                "hand.pungs.count == 4"
            )
        found = Pattern(name, ast.unparse(ast.parse(repr(expression))), **details)
    except (ValueError, TypeError, SyntaxError, RecursionError) as error:
        raise ValueError(f"pattern {name}: {error}") from error.__cause__
    found.bytecode  # noqa: B018  (refuse now what cannot be assembled)
    if found.example and not score_example(found).patterns:
        raise ValueError(f"pattern {name}: its example, {found.example}, does not show it")
    OWN.pop(name, None)  # so that the newest is always the last
    OWN[name] = found
    return found


def score_example(found: Pattern, example: str | None = None) -> Score:
    """Score a pattern's example, or another, under rules that value only that pattern."""
    try:
        win = example_win(example or found.example)
        five = win.hand.size > 14
        shape = {"sets": 5} if five else {"shapes": tuple(SHAPES)}
        entry = Entry(found, **schema.defaults(schema.ENTRY))._replace(value=1)
        settings = schema.defaults(schema.SETTINGS) | shape | {"name": "any rule set"}
        return score_win(win, RuleSet(settings, {found.name: entry}))
    except ValueError as error:
        raise ValueError(f"pattern {found.name}: in its example, {error}") from None
