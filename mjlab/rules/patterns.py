"""Patterns: each one a named expression, from the library, a rule-set file or a notebook cell."""

import ast
import functools
import operator
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mjlab.rules.bytecode import Node, assemble, features_read
from mjlab.rules.features import STRUCTURAL
from mjlab.rules.vocabulary import (
    MAX_TEXT,
    Expression,
    Number,
    Reading,
    all_of,
    any_of,
    tree_of,
    truth,
)
from mjlab.rules.wins import example_win
from mjlab.runs.display import without_maths
from mjlab.runs.inputs import plain, unknown

_NAMES = {"hand": Reading(), "any_of": any_of, "all_of": all_of}
_OPERATORS: dict[type, Any] = {
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}


def _understand(node: ast.expr) -> Any:
    """An expression from its syntax. Only the vocabulary is reachable, so a file runs no code."""
    match node:
        case ast.Constant(value=str() | int() as value):
            return value
        case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int() as value)):
            return -value
        case ast.Name(id=name) if name in _NAMES:
            return _NAMES[name]
        case ast.Name(id=name):
            raise ValueError(f"unknown name {name!r}; words begin with 'hand.', as in hand.pungs")
        case ast.Attribute(value=owner, attr=word) if not word.startswith("_"):
            if isinstance(subject := _understand(owner), Reading | Expression):
                return getattr(subject, word)
        case ast.Call(func=function, args=args, keywords=[]):
            return _understand(function)(*map(_understand, args))
        case ast.UnaryOp(op=ast.Invert(), operand=operand):
            if isinstance(subject := _understand(operand), Expression):
                return ~subject
        case ast.Compare(ops=[ast.In() | ast.NotIn()]):
            operator.contains(Reading().tiles, "")  # raises the advice on `in`
        case ast.BinOp(left, op, right) | ast.Compare(left, [op], [right]):
            sides = _understand(left), _understand(right)
            if type(op) in _OPERATORS and any(isinstance(side, Expression) for side in sides):
                return _OPERATORS[type(op)](*sides)
        case ast.BoolOp() | ast.IfExp() | ast.Compare() | ast.UnaryOp(op=ast.Not()):
            bool(Reading().tiles)  # raises the advice on branching
    raise ValueError(f"{ast.unparse(node)[:60]!r} is not in the vocabulary of patterns")


@dataclass(frozen=True)
class Pattern:
    name: str
    when: str
    english: str = ""
    chinese: str = ""
    japanese: str = ""
    example: str = ""  # "hand + winning tile, circumstance, keyword=value"
    about: str = field(default="", compare=False)  # what it is, in words for a score sheet

    @property
    def title(self) -> str:
        return self.english or self.name.replace("_", " ").title()

    @functools.cached_property
    def _compiled(self) -> tuple[NDArray[np.int64], set[Node], bool]:
        try:
            if len(self.when) > MAX_TEXT:
                raise ValueError(f"it is longer than {MAX_TEXT:,} characters: simplify it")
            found = _understand(ast.parse(f"(\n{self.when}\n)", mode="eval").body)
            if not isinstance(found, Expression):
                raise ValueError("it must say something about the hand, as hand.pungs.count > 2")
            counted = isinstance(found, Number)
            node = tree_of(found) if counted else truth(found)
            return assemble(node), features_read(node), counted
        except SyntaxError as error:
            problem = error.msg.split(" (")[0]
            if "decimal literal" in problem:
                problem = 'tiles go in quotes, as in hand.pungs.like("1a 2a")'
            raise ValueError(f"pattern {self.name}: cannot read its `when`: {problem}") from None
        except (RecursionError, MemoryError):
            raise ValueError(f"pattern {self.name}: it is nested too deeply: simplify it") from None
        except (ValueError, TypeError) as error:
            raise ValueError(f"pattern {self.name}: {error}") from None

    @property
    def bytecode(self) -> NDArray[np.int64]:
        return self._compiled[0]

    @property
    def reads(self) -> set[Node]:
        return self._compiled[1]

    @property
    def counted(self) -> bool:
        """Whether it can score more than once."""
        return self._compiled[2]

    @property
    def structural(self) -> bool:
        """Whether the tiles and the seats settle it, with no kongs and no course of play."""
        return all(read < STRUCTURAL for read in self.reads if isinstance(read, int))

    def __repr__(self) -> str:
        return f"{self.name}: {self.when}"

    @without_maths
    def _repr_html_(self) -> str:
        names = " · ".join(filter(None, (self.title, self.chinese, self.japanese)))
        html = f"<p><b>{escape(names)}</b></p><p><code>{escape(self.when)}</code></p>"
        return html + (example_win(self.example).hand._repr_html_() if self.example else "")


ANY_WIN = Pattern("any win", "hand.tiles.kinds > 0")  # no user's pattern can have this name


def all_of_them(patterns: Sequence[Pattern], name: str) -> Pattern:
    """The pattern of showing all of these on one reading."""
    each = (f"(\n{p.when}\n)" if "#" in p.when else f"({p.when})" for p in patterns)
    conditions = (f"{text} > 0" if p.counted else text for p, text in zip(patterns, each))
    return Pattern(name, f"all_of({', '.join(conditions)})")


# The patterns that @pattern has defined in this process. They hide the library's of the same name.
OWN: dict[str, Pattern] = {}


@functools.cache
def _library_file() -> dict[str, dict[str, str]]:
    return tomllib.loads(Path(__file__).with_name("patterns.toml").read_text(encoding="utf-8"))


@functools.cache
def library() -> dict[str, Pattern]:
    return {
        name: Pattern(name, **{key: text for key, text in fields.items() if key != "also"})
        for name, fields in _library_file().items()
    }


@functools.cache
def _titles() -> dict[str, set[str]]:
    """The patterns that go by each other name: "half_flush" in a rule set, or 对对和 in speech."""
    titles: dict[str, set[str]] = {}
    for name, fields in _library_file().items():
        for title in fields.get("also", "").split():
            titles.setdefault(plain(title), set()).add(name)
    for path in Path(__file__).with_name("sets").glob("*.toml"):
        for name, entry in tomllib.loads(path.read_text("utf-8")).get("patterns", {}).items():
            for key in ("name", "chinese", "japanese"):
                if isinstance(entry, dict) and key in entry:
                    titles.setdefault(plain(entry[key]), set()).add(name)
    return titles


def find(name: str | Pattern, *first: dict[str, Pattern]) -> Pattern:
    """A pattern by its name in any language: among `first`, the user's own, then the library."""
    if isinstance(name, Pattern):
        return name
    if not isinstance(name, str):
        raise ValueError(f"{name!r} is not a pattern: give a name, or define one with @pattern")
    shelves, wanted = (*first, OWN, library()), plain(name)
    for shelf in shelves:
        if wanted in shelf:
            return shelf[wanted]
    for shelf in shelves:
        for found in shelf.values():
            if wanted and wanted in map(plain, (found.english, found.chinese, found.japanese)):
                return found
    titled = sorted(_titles().get(wanted, ()))
    if len(titled) > 1:
        raise ValueError(f"rule sets differ on {name!r}: choose {' or '.join(titled)}")
    if titled:
        return find(titled[0], *first, library())
    known = {key: 0 for shelf in shelves for key in shelf}
    raise ValueError(unknown("pattern", name, known, "(a rule set's .frame lists its patterns)"))
