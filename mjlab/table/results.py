"""What `play` returns."""

import html
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from mjlab.rules.rulesets import RuleSet
from mjlab.runs import files
from mjlab.runs.chunks import Counts
from mjlab.runs.display import without_maths
from mjlab.runs.files import Where
from mjlab.runs.intervals import Floats, share_error, share_interval
from mjlab.table import session as s
from mjlab.table.events import CHANCES, ENDINGS
from mjlab.table.games import Game
from mjlab.table.mjai import write_hands

VERSION = 1  # of the saved files' format


@dataclass
class Batch:
    """The counts of some hands, and their records if those are kept. Batches add up."""

    # [sums or squares, player or all four, fact]. Floats are exact up to 2⁵³, and cannot overflow.
    sums: Floats
    spread: Counts
    pairs: Counts
    games: list[Game] = field(default_factory=list)

    @classmethod
    def empty(cls, patterns: int) -> "Batch":
        sums = np.zeros((2, 5, s.PATTERNS + 2 * patterns))
        return cls(sums, np.zeros((3, s.BINS), np.int64), np.zeros((patterns, patterns), np.int64))

    @property
    def counts(self) -> tuple[Floats, Counts, Counts]:
        return self.sums, self.spread, self.pairs

    def __add__(self, other: "Batch") -> "Batch":
        counts = self.sums + other.sums, self.spread + other.spread, self.pairs + other.pairs
        return Batch(*counts, self.games + other.games)

    def __radd__(self, nothing: int) -> "Batch":
        return self


def _rows(frame: pd.DataFrame) -> Any:
    """JSON has no NaN, so a mean of nothing becomes null."""
    return frame.astype(object).where(frame.notna(), None).reset_index().to_dict("records")


@dataclass(frozen=True, repr=False, eq=False)
class Played:
    rules: RuleSet
    players: tuple[str, ...]
    hands: int
    seed: int
    _repeats: int
    stopped: bool
    _batch: Batch
    _first: Batch

    @property
    def walls(self) -> int:
        return self.hands // self._repeats

    def _mean(self, columns: Any, row: Any = slice(4)) -> tuple[Any, Any]:
        """Means for each hand, and their standard errors with the wall as the sampling unit."""
        hits, squares = self._batch.sums[:, row, columns]
        return hits / self.hands, share_error(hits, squares, self.walls, self._repeats)

    @property
    def frame(self) -> pd.DataFrame:
        """A row for each player as given. Rates are per hand, and `mean_win` is per win."""
        means, errors = (
            pd.DataFrame(cells, columns=s.FACTS) for cells in self._mean(slice(s.OFFERED))
        )
        columns = {
            "win_rate": means.wins,
            "deal_in_rate": means.deal_ins,
            "call_rate": means.calls,
            "mean_win": means.won / means.wins,
            "mean_gain": means.gain,
            "gain_error": errors.gain,
            "riichi_rate": means.riichi,
            "self_draw_share": means.self_draws / means.wins,
            "mean_deal_in": means.lost / means.deal_ins,
            "win_error": errors.wins,
            "deal_in_error": errors.deal_ins,
        }
        return pd.DataFrame(columns).set_axis(pd.Index(self._labels, name="player"))

    @property
    def _labels(self) -> list[str]:
        names = self.players
        return [
            f"{n} {names[: i + 1].count(n)}" if names.count(n) > 1 else n
            for i, n in enumerate(names)
        ]

    @property
    def draw_rate(self) -> float:
        return float(self._mean(s.DRAWS, 0)[0])

    @property
    def draw_error(self) -> float:
        return float(self._mean(s.DRAWS, 0)[1])

    @property
    def length(self) -> tuple[float, float]:
        """The mean number of discards in a hand, by all four seats, and its standard error."""
        mean, error = self._mean(s.TURNS, 4)
        return float(mean), float(error)

    @property
    def wins(self) -> int:
        return int(self._batch.sums[0, 4, s.WINS])

    def _histogram(self, row: int, name: str) -> pd.Series:
        counts = pd.Series(self._batch.spread[row], name="count").rename_axis(name)
        return counts[counts > 0]

    @property
    def endings(self) -> pd.Series:
        return self._histogram(s.ENDINGS, "ending").rename(index=dict(enumerate(ENDINGS)))

    @property
    def lengths(self) -> pd.Series:
        """Hands by their number of discards."""
        return self._histogram(s.LENGTHS, "discards")

    @property
    def totals(self) -> pd.Series:
        """Wins by their total in the rule set's unit. The last bin, 511, holds all above it too."""
        return self._histogram(s.TOTALS, "total")

    @property
    def chances(self) -> pd.DataFrame:
        """Kinds for each player and hand of which a kong or pung was offered, and was made."""
        offered, made = (self._mean(slice(at, at + len(CHANCES)), 4) for at in (s.OFFERED, s.MADE))
        names = "offered", "offered_error", "made", "made_error"
        return pd.DataFrame(dict(zip(names, (*offered, *made))), list(CHANCES)) / 4

    def patterns(self, player: int | None = None) -> pd.DataFrame:
        """The wins that scored each pattern, and those that showed it, excluded or not.

        `rate` is how often a player's hand wins showing it, from `low` to `high` (95%), and `share`
        is its part of the wins. For all four players together, or for one by number.
        """
        if player not in (None, 0, 1, 2, 3):
            raise ValueError(f"player must be 0, 1, 2, 3 or None for all, not {player!r}")
        row, seats = (4, 4) if player is None else (player, 1)
        (scored, shown), (_, squares) = self._batch.sums[:, row, s.PATTERNS :].reshape(2, 2, -1)
        wins, members = self._batch.sums[0, row, s.WINS], seats * self._repeats
        low, high = share_interval(shown, squares, self.walls, members, 0.95)
        rate = shown / (seats * self.hands)
        columns = {"scored": scored.astype(int), "shown": shown.astype(int)}
        columns["share"] = shown / (wins or np.nan)
        frame = pd.DataFrame(columns | {"rate": rate, "low": low, "high": high}, self.rules.order)
        return frame.loc[list(self.rules.entries)].rename_axis("pattern")

    @property
    def frequencies(self) -> pd.Series:
        """Each pattern's share of the wins: a measure for `difficulty` and `audit`."""
        return self.patterns().share

    @property
    def pairs(self) -> pd.DataFrame:
        """The wins that scored each two patterns together."""
        pairs, names = self._batch.pairs, list(self.rules.entries)
        both = pairs + pairs.T - np.diag(pairs.diagonal())
        return pd.DataFrame(both, self.rules.order, self.rules.order).loc[names, names]

    @property
    def games(self) -> list[Game]:
        if not self._batch.games:
            raise ValueError("these hands were not kept: play them with record=True")
        return list(self._batch.games)

    def save(self, path: Where, *, overwrite: bool = False) -> Path:
        """Write the players' rows as .csv, or those and the patterns and endings as .json."""
        about = {"rules": self.rules.name, "hands": self.hands, "walls": self.walls}
        about |= {"seed": self.seed, "stopped": self.stopped, "draw_rate": self.draw_rate}
        if files.suffix(path, "csv", "json") == "csv":
            text = files.to_csv(self.frame.reset_index().assign(**about), VERSION)
        else:
            about |= {"players": _rows(self.frame), "patterns": _rows(self.patterns())}
            text = files.to_json("play", VERSION, about | {"endings": self.endings.to_dict()})
        return files.write(path, text, overwrite=overwrite)

    def write_mjai(self, folder: Where) -> list[Path]:
        """Write each recorded riichi hand as an MJAI file of its own, never over another file."""
        return write_hands(self.games, folder)

    def _title(self) -> str:
        return (
            f"{self.rules.name}: {self.hands:,} hands on {self.walls:,} walls (seed {self.seed}"
            f"{', stopped early' * self.stopped}); {self.draw_rate:.1%} drawn"
        )

    def _shown(self) -> pd.DataFrame:
        frame = self.frame.iloc[:, :6]
        digits = 0 if frame.mean_win.max() > 500 else 2
        forms = ["{:.1%}"] * 3 + [f"{{:,.{digits}f}}"] * 3
        cells = {name: frame[name].map(form.format, "ignore") for name, form in zip(frame, forms)}
        return pd.DataFrame(cells, dtype=object).fillna("").reset_index()

    def __repr__(self) -> str:
        return f"{self._title()}\n{self._shown().to_string(index=False)}"

    @without_maths
    def _repr_html_(self) -> str:
        return f"<p>{html.escape(self._title())}</p>{self._shown().to_html(index=False, border=0)}"
