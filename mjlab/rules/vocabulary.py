"""The words that patterns are written in. See docs/hands.md.

Running a pattern on `Reading()` computes nothing. It yields an expression, which remembers its
own text, to be saved in a rule set, and a tree, to be made into bytecode.
"""

import functools
import itertools
import re
from collections.abc import Iterable
from typing import Any, NoReturn

from mjlab.rules import bytecode as t
from mjlab.rules import features as f
from mjlab.rules.bytecode import Node
from mjlab.runs.inputs import unknown

MAX_TEXT, MAX_CONDITIONS = 20_000, 250

_NAMED = {
    "characters": "123456789m",
    "dots": "123456789p",
    "bamboo": "123456789s",
    "suited": "123456789",
    "terminals": "19",
    "simples": "2345678",
    "honors": "1234567z",
    "winds": "1234z",
    "dragons": "567z",
}


def _spelled(text: Any) -> list[tuple[int, str]]:
    """ "19m dragons" as (rank, suit) pairs. Digits without a suit stand in all three."""
    if not isinstance(text, str) or not text.strip():
        raise ValueError(f"expected tiles such as '123m' or 'dragons', not {text!r}")
    tiles = []
    for word in text.lower().replace(",", " ").split():
        word = _NAMED.get(word, word)
        if not re.fullmatch(r"([1-9]+[mpsabc]|[1-7]+z)+|[1-9]+", word):
            raise ValueError(unknown("tiles", word, _NAMED, "or write them as '123m' or '1a 2b'"))
        for ranks, suit in re.findall(r"(\d+)(\D?)", word):
            tiles += [(int(rank), one) for one in suit or "mps" for rank in ranks]
    return tiles


def _layers(tiles: Iterable[tuple[int, str]]) -> tuple[int, ...]:
    layers = [0] * 5
    for rank, suit in tiles:
        bit = 1 << ("mpsz".index(suit) * 16 + rank - 1)
        layers[min(sum((layer & bit) > 0 for layer in layers), 4)] |= bit
    if layers[4]:
        raise ValueError("there are only four copies of a tile")
    return tuple(layers[:4])


def _placings(text: Any, slide: bool) -> list[tuple[int, ...]]:
    """Every way to give a, b and c different suits, and with `slide`, to move all ranks alike."""
    tiles = _spelled(text)
    letters = sorted({suit for _, suit in tiles} & set("abc"))
    free = sorted(set("mps") - {suit for _, suit in tiles})
    if len(letters) > len(free):
        raise ValueError(f"{text!r} names more than three suits")
    ranks = [rank for rank, suit in tiles if suit != "z"] or [1, 9]
    placings = {
        _layers((r + step * (s != "z"), dict(zip(letters, suits)).get(s, s)) for r, s in tiles)
        for suits in itertools.permutations(free, len(letters))
        for step in (range(1 - min(ranks), 10 - max(ranks)) if slide else [0])
    }
    return sorted(placings)


class Expression:
    def __init__(self, text: str, *nodes: Node) -> None:
        if len(text) > MAX_TEXT:
            raise ValueError(f"it is longer than {MAX_TEXT:,} characters: simplify it")
        self._text, self._nodes, self._node = text, nodes, nodes[0]

    def __repr__(self) -> str:
        return self._text

    def __bool__(self) -> NoReturn:
        raise ValueError(
            "a pattern cannot branch: write & for and, | for or, ~ for not, any_of for any and "
            "all_of for all; no if, in or chained comparison; put each comparison in parentheses"
        )

    def __iter__(self) -> NoReturn:
        raise ValueError(f"cannot loop over {self}: use .count, .has(), .like() or .only()")

    def __contains__(self, _: Any) -> NoReturn:
        raise ValueError(f"a pattern cannot use `in`: write {self} & 'dragons', or .has('555z')")

    def __len__(self) -> NoReturn:
        raise ValueError(f"a pattern cannot use len(): write {self}.count")

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        words = [word for word in dir(self) if not word.startswith("_")]
        raise ValueError(unknown(f"word for {self}:", name, words))

    def __call__(self, *_: Any) -> NoReturn:
        raise ValueError(f"{self} takes no brackets: leave out the ()")

    def __and__(self, other: Any) -> Any:
        return Truth(f"({self} & {other!r})", (t.BOTH, truth(self), truth(other)))

    def __or__(self, other: Any) -> Any:
        return Truth(f"({self} | {other!r})", (t.OR, truth(self), truth(other)))

    def __rand__(self, other: Any) -> Any:
        return _constant(other) & self

    def __ror__(self, other: Any) -> Any:
        return _constant(other) | self

    def __invert__(self) -> "Truth":
        return Truth(f"(~{self})", (t.EQUAL, truth(self), 0))

    def _compare(self, sign: str, other: Any) -> "Truth":
        a, b = number(self), number(other)
        equal, less, more = (t.EQUAL, a, b), (t.LESS, a, b), (t.LESS, b, a)
        tests = {"==": equal, "<": less, ">": more}
        opposites = {"!=": equal, ">=": less, "<=": more}
        return Truth(f"({self} {sign} {other!r})", tests.get(sign) or (t.EQUAL, opposites[sign], 0))

    __eq__: Any = functools.partialmethod(_compare, "==")
    __ne__: Any = functools.partialmethod(_compare, "!=")
    __lt__ = functools.partialmethod(_compare, "<")
    __le__ = functools.partialmethod(_compare, "<=")
    __gt__ = functools.partialmethod(_compare, ">")
    __ge__ = functools.partialmethod(_compare, ">=")

    def __add__(self, other: Any) -> "Number":
        return Number(f"({self} + {other!r})", (t.PLUS, number(self), number(other)))

    def __sub__(self, other: Any) -> Any:
        return Number(f"({self} - {other!r})", (t.PLUS, number(self), (t.TIMES, number(other), -1)))

    def __mul__(self, other: Any) -> "Number":
        product = (t.TIMES, number(self), number(other))
        if _most(product) > 10**12:
            raise ValueError("its products could overflow: multiply fewer or smaller numbers")
        return Number(f"({self} * {other!r})", product)

    def __rsub__(self, other: Any) -> Any:
        first = _tiles(other) if isinstance(other, str) else Number(repr(other), number(other))
        return first - self

    __radd__, __rmul__ = __add__, __mul__


class Truth(Expression):
    """Yes or no."""


class Number(Expression):
    """A count. A pattern that returns one scores that many times."""


class Tiles(Expression):
    """Some kinds of tile, each up to four times. As a condition: there is at least one."""

    @property
    def count(self) -> Number:
        """How many, repeats included."""
        node: Node = 0
        for layer in self._nodes:
            node = t.COUNT, layer, node
        return Number(f"{self}.count", node)

    @property
    def kinds(self) -> Number:
        """How many different ones."""
        return Number(f"{self}.kinds", (t.COUNT, self._node, 0))

    @property
    def suits(self) -> Number:
        """How many of the three suits occur."""
        return Number(f"{self}.suits", (t.SUITS, self._node, 0))

    def times(self, copies: int) -> "Tiles":
        """Those that occur at least this many times, each once."""
        if copies not in (1, 2, 3, 4):
            raise ValueError(f"times() takes 1 to 4, not {copies!r}")
        return Tiles(f"{self}.times({copies})", self._layer(copies - 1))

    def shifted(self, ranks: int) -> "Tiles":
        """The suited ones moved up by this many ranks, or down if it is negative."""
        if ranks not in range(-8, 9):
            raise ValueError(f"shifted() takes -8 to 8, not {ranks!r}")
        staying = _layers((r, s) for r in range(1, 10) for s in "mps" if 1 <= r + ranks <= 9)[0]
        way = t.UP if ranks > 0 else t.DOWN
        moved = ((way, (t.AND, layer, staying), abs(ranks)) for layer in self._nodes)
        return Tiles(f"{self}.shifted({ranks})", *moved)

    def only(self, allowed: Any) -> Truth:
        """None lies outside these."""
        return Truth(f"{self}.only({allowed!r})", (t.WITHIN, self._node, _tiles(allowed)._node))

    def has(self, tiles: str, *more: str) -> Truth:
        """All of these are among them. The letters a, b and c stand for any different suits."""
        return self._match("has", tiles, more, slide=False)

    def like(self, tiles: str, *more: str) -> Truth:
        """As `has`, at any height: "1a 2b" is also "4a 5b"."""
        return self._match("like", tiles, more, slide=True)

    def _match(self, word: str, tiles: str, more: tuple[str, ...], slide: bool) -> Truth:
        tiles = " ".join(map(str, [tiles, *more])) if more else tiles
        needed = [
            (t.MATCH, self._layer(copies), masks)
            for copies, masks in enumerate(zip(*_placings(tiles, slide)))
            if any(masks)
        ]
        node = functools.reduce(lambda a, b: (t.AND, a, b), needed)
        return Truth(f"{self}.{word}({tiles!r})", (t.MEETS, node, -1))

    def _layer(self, copies: int) -> Node:
        return self._nodes[copies] if copies < len(self._nodes) else 0

    def __and__(self, other: Any) -> Any:
        if not isinstance(other, str | Tiles):
            return super().__and__(other)
        kept = _tiles(other)._node
        if not _possible(self._node) & _possible(kept):
            raise ValueError(
                f"{self} and {other!r} never share a tile, and & between tiles keeps those that "
                "they share: for both conditions, write all_of(this, that)"
            )
        return Tiles(f"({self} & {other!r})", *((t.AND, layer, kept) for layer in self._nodes))

    def __or__(self, other: Any) -> Any:
        if not isinstance(other, str | Tiles):
            return super().__or__(other)
        both = itertools.zip_longest(self._nodes, _tiles(other)._nodes, fillvalue=0)
        return Tiles(f"({self} | {other!r})", *((t.OR, a, b) for a, b in both))

    def __sub__(self, other: Any) -> "Tiles":
        gone = _tiles(other)._node
        return Tiles(f"({self} - {other!r})", *((t.WITHOUT, layer, gone) for layer in self._nodes))


def _tiles(value: Any) -> Tiles:
    if isinstance(value, Tiles):
        return value
    tiles = _spelled(value)
    if any(suit in "abc" for _, suit in tiles):
        raise ValueError(f"the suits a, b and c of {value!r} belong only in .has() and .like()")
    return Tiles(repr(value), _layers(set(tiles))[0])


def _constant(value: Any) -> Expression:
    return _tiles(value) if isinstance(value, str) else Truth(repr(value), truth(value))


def tree_of(expression: Expression) -> t.Node:
    """It is no attribute, since those are the words that a pattern's text may use."""
    return expression._node


def truth(value: Any) -> Node:
    if isinstance(value, Tiles):
        node = value._node
        both = not isinstance(node, int) and node[0] == t.AND
        return (t.MEETS, *node[1:]) if both else (t.MEETS, node, -1)
    if isinstance(value, Truth | bool):
        return value._node if isinstance(value, Truth) else int(value)
    raise ValueError(
        f"{value!r} is not a condition: compare a count with something, and put each comparison "
        "in parentheses, as in (hand.pungs.count == 4) & hand.self_draw"
    )


def number(value: Any) -> Node:
    if isinstance(value, Number | Truth):
        return value._node
    if isinstance(value, int) and abs(value) <= 1000:
        return int(value)
    raise ValueError(
        f"{value!r} is not a count or a whole number up to 1,000: of tiles, ask .count, .has() "
        "or .only()"
    )


def _possible(node: Node) -> int:
    """The kinds that some tiles could ever include."""
    if isinstance(node, int):
        return node
    return _possible(node[1]) & _possible(node[2]) if node[0] == t.AND else -1


def _most(node: Node) -> int:
    """A bound on a count's size. No single count reaches 100."""
    if isinstance(node, int):
        return abs(node)
    if node[0] in (t.PLUS, t.TIMES):
        a, b = map(_most, node[1:])
        return a + b if node[0] == t.PLUS else a * b
    return 100 if node[0] in (t.COUNT, t.SUITS, t.FEATURE) else 1


def _join(name: str, operation: int, conditions: tuple[Any, ...]) -> Truth:
    if len(conditions) == 1 and not isinstance(conditions[0], Expression | bool):
        conditions = tuple(itertools.islice(conditions[0], MAX_CONDITIONS + 1))
    if not 0 < len(conditions) <= MAX_CONDITIONS:
        raise ValueError(f"{name} takes 1 to {MAX_CONDITIONS} conditions")
    node = functools.reduce(lambda a, b: (operation, a, b), map(truth, conditions))
    return Truth(f"{name}({', '.join(map(repr, conditions))})", node)


def any_of(*conditions: Any) -> Truth:
    """In a pattern: at least one of these conditions holds. Takes several, or one iterable."""
    return _join("any_of", t.OR, conditions)


def all_of(*conditions: Any) -> Truth:
    """In a pattern: all of these conditions hold. Takes several, or one iterable."""
    return _join("all_of", t.BOTH, conditions)


def _words() -> dict[str, tuple[type[Expression], list[Node]]]:
    def read(first: int, layers: int = 1) -> list[Node]:
        return [(t.FEATURE, first + layer) for layer in range(layers)]

    tiles, (win,) = read(f.TILES, 4), read(f.WINNING_TILE)
    before_win = [
        (t.OR, (t.WITHOUT, layer, win), (t.AND, above, win))
        for layer, above in zip(tiles, [*tiles[1:], 0])
    ]
    sets = {
        "pungs": f.PUNGS,
        "pair": f.PAIRS,
        "kongs": f.KONGS,
        "concealed_pungs": f.CONCEALED_PUNGS,
        "concealed_kongs": f.CONCEALED_KONGS,
        "seat_wind": f.SEAT_WIND,
        "round_wind": f.ROUND_WIND,
        "winning_tile": f.WINNING_TILE,
    }
    counts = ("claims", "dora", "ura_dora", "red_fives", "flowers", "own_flowers", "flower_sets")
    return {
        "tiles": (Tiles, tiles),
        "before_win": (Tiles, before_win),
        "chows": (Tiles, read(f.CHOWS, 4)),
        **{name: (Tiles, read(feature)) for name, feature in sets.items()},
        **{name: (Number, read(getattr(f, name.upper()))) for name in counts},
        "concealed": (Truth, [(t.EQUAL, *read(f.CLAIMS), 0)]),
        "dealer": (Truth, [(t.MEETS, *read(f.SEAT_WIND), int(f.BIT[f.EAST]))]),
        **{
            name: (Truth, [(t.MEETS, *read(feature), flag)])
            for feature, flags in ((f.FORM, f.FORMS), (f.WAIT, f.WAITS), (f.HOW, f.FLAGS))
            for name, flag in flags.items()
        },
    }


WORDS = _words()


class Reading:
    """One reading of a winning hand, as a pattern sees it."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        if name not in WORDS:
            raise ValueError(unknown("word for a hand:", name, WORDS))
        sort, nodes = WORDS[name]
        return sort(f"hand.{name}", *nodes)

    def __dir__(self) -> Iterable[str]:
        return WORDS

    def __repr__(self) -> str:
        return "hand"
