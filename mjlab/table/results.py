"""What `play` returns."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from mjlab.balance.frequencies import of_wins
from mjlab.game.events import ENDINGS
from mjlab.game.log import Game
from mjlab.game.state import CHANCES
from mjlab.hands.tiles import SEATS
from mjlab.records.mjai import write_hands
from mjlab.records.tenhou import link_to
from mjlab.rules.rulesets import RuleSet
from mjlab.runs import files
from mjlab.runs.display import Parts, Report
from mjlab.runs.files import Where
from mjlab.runs.inputs import unknown
from mjlab.runs.intervals import Estimate, Z, share_error, share_interval
from mjlab.runs.layout import Floats, Ints
from mjlab.table import facts as f
from mjlab.table.by_hand import by_hand

VERSION = 1  # of the saved files' format


class Sums(NamedTuple):
    """A fact's total over all the hands, and the sum of the squares of its totals for each wall."""

    total: int
    squares: int


@dataclass
class Totals:
    """The counts of some hands, as in `facts.Counters`, and any records. They add up."""

    sums: Floats
    batches: Ints
    histograms: Ints
    pairs: Ints
    games: list[Game]

    def __add__(self, other: "Totals") -> "Totals":
        return Totals(
            *(ours + theirs for ours, theirs in zip(vars(self).values(), vars(other).values()))
        )

    def __radd__(self, nothing: int) -> "Totals":
        return self


def labels_of(names: Sequence[str]) -> list[str]:
    """Players who share a name are numbered, "fast 1" and "fast 2", skipping another's name."""
    labels: list[str] = []
    for name in names:
        numbered = (f"{name} {number}" for number in itertools.count(1))
        free = (label for label in numbered if label not in (*names, *labels))
        labels.append(next(free) if names.count(name) > 1 else name)
    return labels


def tidy(totals: Ints, players: Sequence[str], columns: list[str]) -> pd.DataFrame:
    """From [batch, player, seat, column], whose last column counts what was played."""
    seats = pd.CategoricalIndex(SEATS, SEATS, ordered=True)
    levels = range(len(totals)), labels_of(players), seats
    index = pd.MultiIndex.from_product(levels, names=["batch", "player", "seat"])
    frame = pd.DataFrame(totals.reshape(-1, len(columns)), index, columns)
    return frame[frame[columns[-1]] > 0].reset_index()


def _row(player: int | None) -> int:
    if player not in (None, 0, 1, 2, 3):
        raise ValueError(f"player must be 0, 1, 2, 3 or None for all, not {player!r}")
    return f.EVERYONE if player is None else player


def _rows(frame: pd.DataFrame) -> Any:
    """JSON has no NaN, so a mean of nothing becomes null."""
    return frame.astype(object).where(frame.notna(), None).reset_index().to_dict("records")


@dataclass(frozen=True, repr=False, eq=False)
class Played(Report):
    rules: RuleSet
    players: tuple[str, ...]
    hands: int
    seed: int
    _repeats: int
    stopped: bool
    _totals: Totals

    @property
    def walls(self) -> int:
        return self.hands // self._repeats

    @property
    def batches(self) -> pd.DataFrame:
        """Totals by batch of walls, player and seat, for `estimate`."""
        chances = [f"{verb}_{name}" for verb in ("offered", "made") for name in CHANCES]
        return tidy(self._totals.batches, self.players, [*f.FACTS, *chances, "hands"])

    def sums(self, fact: str, player: int | None = None) -> Sums:
        """The sums of a fact, for one player by number or for all four together.

        A fact is one of `FACTS`, "offered" or "made" and a chance, or "scored" or "shown" and a
        pattern: "deal_ins", "made melded_kong", "shown all_simples".
        """
        names = [*f.FACTS, *(f"{verb} {name}" for verb in ("offered", "made") for name in CHANCES)]
        names += [f"{verb} {name}" for verb in ("scored", "shown") for name in self.rules.order]
        if fact not in names:
            raise ValueError(unknown("fact", fact, names))
        return Sums(*map(int, self._totals.sums[:, _row(player), names.index(fact)]))

    def estimate(self, fact: str, player: int | None = None) -> Estimate:
        """A fact's mean for a hand, and its standard error with the wall as the sampling unit."""
        return Estimate.of(*self.sums(fact, player), self.walls, self._repeats)

    def _mean(self, columns: slice, row: int | slice = slice(4)) -> tuple[Floats, Floats]:
        """Means for each hand, and their standard errors with the wall as the sampling unit."""
        hits, squares = self._totals.sums[:, row, columns]
        return hits / self.hands, share_error(hits, squares, self.walls, self._repeats)

    @property
    def frame(self) -> pd.DataFrame:
        """A row for each player as given. Rates are per hand, and `mean_win` is per win."""
        means, errors = (
            pd.DataFrame(cells, columns=f.FACTS) for cells in self._mean(slice(f.OFFERED))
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
        return pd.DataFrame(columns).set_axis(pd.Index(labels_of(self.players), name="player"))

    @property
    def draw_rate(self) -> float:
        return self.estimate("draws", 0).mean

    @property
    def draw_error(self) -> float:
        return self.estimate("draws", 0).error

    @property
    def length(self) -> tuple[float, float]:
        """The mean number of discards in a hand, by all four seats, and its standard error."""
        return tuple(self.estimate("turns"))  # type: ignore[return-value]

    @property
    def wins(self) -> int:
        return self.sums("wins").total

    def _histogram(self, row: int, name: str) -> pd.Series:
        counts = pd.Series(self._totals.histograms[row], name="count").rename_axis(name)
        return counts[counts > 0]

    @property
    def endings(self) -> pd.Series:
        return self._histogram(f.ENDINGS, "ending").rename(index=dict(enumerate(ENDINGS)))

    @property
    def lengths(self) -> pd.Series:
        """Hands by their number of discards."""
        return self._histogram(f.LENGTHS, "discards")

    @property
    def totals(self) -> pd.Series:
        """Wins by their total in the rule set's unit. The last bin, 511, holds all above it too."""
        return self._histogram(f.TOTALS, "total")

    @property
    def chances(self) -> pd.DataFrame:
        """Kinds for each player and hand of which a kong or pung was offered, and was made."""
        offered, made = (
            self._mean(slice(at, at + len(CHANCES)), f.EVERYONE) for at in (f.OFFERED, f.MADE)
        )
        names = "offered", "offered_error", "made", "made_error"
        return pd.DataFrame(dict(zip(names, (*offered, *made))), list(CHANCES)) / 4

    def patterns(self, player: int | None = None) -> pd.DataFrame:
        """The wins that scored each pattern, and those that showed it, excluded or not.

        `rate` is how often a player's hand wins showing it, from `low` to `high` (95%), and `share`
        is its part of the wins. For all four players together, or for one by number.
        """
        row, seats = _row(player), 4 if player is None else 1
        (scored, shown), (_, squares) = self._totals.sums[:, row, f.PATTERNS :].reshape(2, 2, -1)
        wins, members = self._totals.sums[0, row, f.WINS], seats * self._repeats
        low, high = share_interval(shown, squares, self.walls, members, 0.95)
        rate = shown / (seats * self.hands)
        columns = {"scored": scored.astype(int), "shown": shown.astype(int)}
        columns["share"] = shown / (wins or np.nan)
        frame = pd.DataFrame(columns | {"rate": rate, "low": low, "high": high}, self.rules.order)
        return frame.loc[list(self.rules.entries)].rename_axis("pattern")

    @property
    def frequencies(self) -> pd.Series:
        """Each pattern's share of the wins: a measure for `difficulty` and `audit`."""
        return of_wins(self.patterns().share, self.wins)

    @property
    def pairs(self) -> pd.DataFrame:
        """The wins that scored each two patterns together."""
        pairs, names = self._totals.pairs, list(self.rules.entries)
        both = pairs + pairs.T - np.diag(pairs.diagonal())
        return pd.DataFrame(both, self.rules.order, self.rules.order).loc[names, names]

    @property
    def games(self) -> list[Game]:
        if not self._totals.games:
            raise ValueError("these hands were not kept: play them with record=True")
        return list(self._totals.games)

    @property
    def by_hand(self) -> pd.DataFrame:
        """A row for each recorded hand and seat. See docs/playing.md."""
        return by_hand(self.games, labels_of(self.players), self._repeats)

    def tenhou_link(self, hand: int) -> str:
        """A link that opens one recorded riichi hand in Tenhou's viewer."""
        return link_to(self.games, hand)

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
        run = f"seed {self.seed}, stopped early" if self.stopped else f"seed {self.seed}"
        return (
            f"{self.rules.name}: {self.hands:,} hands on {self.walls:,} walls ({run}); "
            f"{self.draw_rate:.1%} drawn"
        )

    def _shown(self) -> pd.DataFrame:
        frame = self.frame.iloc[:, :5].assign(**{"± (95%)": Z * self.frame.gain_error})
        digits = 0 if frame.mean_win.max() > 500 else 2
        forms = ["{:.1%}"] * 3 + [f"{{:,.{digits}f}}"] * 3
        cells = {name: frame[name].map(form.format, "ignore") for name, form in zip(frame, forms)}
        return pd.DataFrame(cells, dtype=object).fillna("").reset_index()

    def _parts(self) -> Parts:
        return [self._title(), self._shown()]
