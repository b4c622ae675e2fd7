"""A card of winning lines, and the questions that it answers."""

import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from mjlab.american import counting, finishing
from mjlab.american.cardfile import ANY, Line, parse
from mjlab.american.distance import Fit, arrays, nearest
from mjlab.american.lines import JOKER, MOST_JOKERS, SIZE, rack, spell
from mjlab.balance.scales import points
from mjlab.runs import files
from mjlab.runs.chunks import Job, run
from mjlab.runs.display import Parts, Report
from mjlab.runs.executors import Executor
from mjlab.runs.inputs import Number, plain, whole_number
from mjlab.runs.streams import MAX_SEED


@dataclass(frozen=True, repr=False)
class Card(Report):
    name: str
    lines: tuple[Line, ...]

    @property
    def frame(self) -> pd.DataFrame:
        rows = {x.name: (x.tiles, x.slide, len(x.variants), x.value) for x in self.lines}
        return _frame(rows, ["tiles", "slide", "variants", "value"]).dropna(axis=1, how="all")

    def counts(self) -> pd.DataFrame:
        """The exact number of 14-tile hands that fit each line, with 0 to 8 jokers in the set."""
        return _frame(self._counts, range(MOST_JOKERS + 1)).rename_axis(columns="jokers")

    @cached_property
    def _counts(self) -> dict[str, list[int]]:
        counts = {}
        every: counting.RealParts = {}
        for line in self.lines:
            own = counting.real_parts(line.variants)
            counts[line.name] = counting.count_hands(own)
            every |= own
        return counts | {ANY: counting.count_hands(every)}

    def prices(self, *, jokers: int = 8) -> pd.DataFrame:
        """Each line's difficulty N, as one winning hand in so many, and its points for that N."""
        hands = self.counts()[_jokers(jokers)]
        one_in = (hands[ANY] / hands.where(hands > 0)).drop(ANY)
        prices = pd.DataFrame(
            {"hands": hands.drop(ANY), "one_in": one_in, "points": points(one_in)}
        )
        return prices.join(self.frame.filter(["value"]))

    def distances(self, hand: str, *, jokers: int = 8) -> pd.DataFrame:
        """Each line's nearest variant, nearest first, and what the hand's jokers stand for in it.

        `missing` counts the tiles still to find, so a ready hand has 1.
        """
        held, rows = rack(hand, _jokers(jokers))[JOKER], {}
        for name, fit in self.fits(hand, jokers=jokers).items():
            rows[name] = sum(fit.lacking), *map(spell, fit), held - sum(fit.spent)
        return _frame(rows, ["missing", "target", "jokers_as", "needs", "idle_jokers"])

    def fits(self, hand: str, *, jokers: int = 8) -> dict[str, Fit]:
        """What `distances` spells out, as counts of each kind."""
        held = rack(hand, jokers := _jokers(jokers))
        found = {x.name: nearest(held, own) for x in self.lines if (own := x.possible(jokers))}
        return {name: found[name][1] for name in sorted(found, key=lambda name: found[name][0])}

    def deal(self, *, seed: int = 0, jokers: int = 8) -> str:
        """Thirteen tiles: the first hand that `simulate` plays for this seed."""
        wall = finishing.shuffled(whole_number(seed, "seed", 0, MAX_SEED), 0, 1, _jokers(jokers))
        return spell(finishing.tally(wall[:, : SIZE - 1])[0])

    def simulate(
        self,
        hands: Number,
        *,
        jokers: int = 8,
        draws: int = 25,
        seed: int = 0,
        workers: int | None = None,
        executor: Executor = None,
    ) -> finishing.Finishes:
        """The chance of finishing each line by one's own draws, with no passing and no calling."""
        jokers, draws = _jokers(jokers), whole_number(draws, "draws", 1, 99)
        size, seed = whole_number(hands, "hands", 1, 10**9), whole_number(seed, "seed", 0, MAX_SEED)
        possible = [line.possible(jokers) for line in self.lines]
        if not (every := [variant for own in possible for variant in own]):
            raise ValueError(f"no line of this card can be made with {jokers} jokers: add some")
        numbers = np.arange(len(every))
        lines = [
            *np.split(numbers, np.cumsum([len(own) for own in possible[:-1]], dtype=int)),
            numbers,
        ]
        args = jokers, draws, *arrays(every), lines
        job = Job(finishing.finish_chunk, args, seed, size, finishing.CHUNK, "hands")
        tally = run(job, workers=workers, executor=executor)
        names = [*(line.name for line in self.lines), ANY]
        counts = _frame(dict(zip(names, tally.counts)), finishing.PLAYERS)
        return finishing.Finishes(tally.size, seed, jokers, draws, counts)

    def _parts(self) -> Parts:
        return [self.name, self.frame]


def _jokers(jokers: object) -> int:
    return whole_number(jokers, "jokers", 0, MOST_JOKERS)


def _frame(rows: dict[str, Any], columns: Any) -> pd.DataFrame:
    return pd.DataFrame(list(rows.values()), pd.Index(list(rows), name="line"), list(columns))


def card(path: files.Where = "practice") -> Card:
    """An American card: the built-in "practice" card, or a TOML file of your own."""
    if isinstance(path, str) and plain(path) == "practice":
        path = Path(__file__).with_name("practice.toml")
    if not isinstance(path, str | os.PathLike):
        raise ValueError(f"give 'practice' or the path of a TOML file, not {repr(path)[:40]}")
    text = files.read_text(path)
    try:
        return Card(*parse(text, Path(path).stem))
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
