"""A hand: concealed tiles, red fives and melds."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from mjlab.hands.art import img
from mjlab.hands.notation import fault, notation, read, tile, tiles
from mjlab.hands.tiles import COPIES, KINDS, NAMES, RED_FIVES, in_order, kind

__all__ = ["LARGEST", "Hand", "Meld", "hand", "notation", "tile", "tiles"]

LARGEST = 17  # five sets and a pair


@dataclass(frozen=True)
class Meld:
    """A set on the table: claimed from a discard, or else a concealed kong."""

    tiles: tuple[str, ...]
    claimed: bool = True

    def __post_init__(self) -> None:
        object.__setattr__(self, "tiles", in_order(self.tiles))
        steps = [kind(name) - self.kind for name in self.tiles]
        if not self.claimed and steps != [0, 0, 0, 0]:
            raise ValueError(
                f"{self} is not a concealed kong: use four of a kind, or [ ] for a claimed set"
            )
        chow = steps == [0, 1, 2] and self.kind < 27 and self.kind % 9 < 7
        if not chow and steps not in ([0, 0, 0], [0, 0, 0, 0]):
            raise ValueError(f"{self} is not a set: use three in a row, or three or four of a kind")

    @property
    def kind(self) -> int:
        """The kind of the lowest tile."""
        return kind(self.tiles[0])

    @property
    def form(self) -> str:
        """One of "chow", "pung" and "kong"."""
        if len(self.tiles) == 4:
            return "kong"
        return "pung" if kind(self.tiles[-1]) == self.kind else "chow"

    @property
    def faces(self) -> tuple[str, ...]:
        """The tiles as they lie. A concealed kong has its ends face down, and shows a red five."""
        return self.tiles if self.claimed else ("back", *self.tiles[:2], "back")

    def __str__(self) -> str:
        return f"[{notation(self.tiles)}]" if self.claimed else f"({notation(self.tiles)})"


@dataclass(frozen=True, repr=False)
class Hand:
    """Concealed tiles counted by kind, how many of each suit's fives are red, and melds."""

    counts: tuple[int, ...]
    reds: tuple[int, int, int] = (0, 0, 0)
    melds: tuple[Meld, ...] = ()

    def __post_init__(self) -> None:
        # Equal hands must compare and hash alike, however they were put together.
        melds = sorted(self.melds, key=lambda meld: (meld.kind, str(meld)))
        object.__setattr__(self, "melds", tuple(melds))
        object.__setattr__(self, "counts", tuple(map(int, self.counts)))
        object.__setattr__(self, "reds", tuple(map(int, self.reds)))
        if len(self.counts) != KINDS or min(self.counts) < 0:
            raise ValueError(f"a hand needs {KINDS} counts, none of them negative")
        fives = self.counts[4:27:9]
        if len(self.reds) != 3 or not all(0 <= red <= n for red, n in zip(self.reds, fives)):
            raise ValueError("reds needs three numbers, each from 0 to the fives held in its suit")
        if (most := max(self.all_counts)) > COPIES:
            name = NAMES[self.all_counts.index(most)]
            raise ValueError(f"a fifth {name}: there are only four")
        if self.size > LARGEST or self.size % 3 == 0:
            found = f"{self} has {self.size} tiles" if self.size else "the hand has no tiles"
            raise ValueError(
                f"{found}{', counting three for each meld' if melds else ''}: use 13 or 14 "
                "(16 or 17 with five sets), or fewer by whole sets of three"
            )

    @classmethod
    def of(cls, names: Iterable[str], melds: Iterable[Meld] = ()) -> "Hand":
        """The hand with these concealed tiles and melds."""
        names = list(names)
        counts = [0] * KINDS
        for name in names:
            counts[kind(name)] += 1
        characters, dots, bamboo = map(names.count, RED_FIVES)
        return cls(tuple(counts), (characters, dots, bamboo), tuple(melds))

    @cached_property
    def tiles(self) -> tuple[str, ...]:
        """The names of the concealed tiles, in order."""
        reds = dict(zip(map(kind, RED_FIVES), self.reds))
        return tuple(
            f"0{name[1]}" if copy < reds.get(number, 0) else name
            for number, name in enumerate(NAMES)
            for copy in range(self.counts[number])
        )

    @property
    def size(self) -> int:
        """The number of tiles, with any meld as three."""
        return sum(self.counts) + 3 * len(self.melds)

    @cached_property
    def all_counts(self) -> tuple[int, ...]:
        """The tiles counted by kind, melds included."""
        counts = list(self.counts)
        for meld in self.melds:
            for name in meld.tiles:
                counts[kind(name)] += 1
        return tuple(counts)

    def add(self, name: str) -> "Hand":
        """The hand after drawing a tile."""
        return Hand.of([*self.tiles, tile(name)], self.melds)

    def remove(self, name: str) -> "Hand":
        """The hand after discarding a tile. A red five must be named as one."""
        names, name = list(self.tiles), tile(name)
        if name not in names:
            raise ValueError(f"{self} has no concealed {name}: choose from {notation(names)}")
        names.remove(name)
        return Hand.of(names, self.melds)

    def __iter__(self) -> Iterator[str]:
        """The concealed tiles."""
        return iter(self.tiles)

    def __contains__(self, name: str) -> bool:
        """Whether it has such a concealed tile. A red five must be named as one."""
        return tile(name) in self.tiles

    def __str__(self) -> str:
        return " ".join(filter(None, [notation(self.tiles), *map(str, self.melds)]))

    def __repr__(self) -> str:
        return f"hand({str(self)!r})"

    def _repr_html_(self) -> str:
        return img([self.tiles, *(meld.faces for meld in self.melds)])


def hand(text: "str | Hand") -> Hand:
    """Read a hand such as "123m 406p 11z [789s] (5555z)".

    1-7z are East, South, West, North, white, green and red, and 0 is a red five. Square brackets
    hold a claimed set and round ones a concealed kong.
    """
    if isinstance(text, Hand):
        return text
    loose, *groups = read(text)
    melds = []
    for group in groups:
        try:
            melds.append(Meld(tuple(group.names), claimed=group.bracket == "["))
        except ValueError as error:
            raise fault(text, group.place, str(error)) from None
    return Hand.of(loose.names, melds)


def with_tiles(html: str) -> str:
    """Escaped text or a table, with each run of notation such as 147m drawn as tiles."""
    runs = re.compile(r"(?<![\w.,#])(?:[0-9]+[mps]|[1-7]+z)+(?![\w=])")
    return runs.sub(lambda run: img([tiles(run[0])], height=28), html)
