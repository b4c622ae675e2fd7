"""What the experiment returns: a distribution of chances for each event."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from mjlab.chances.any_wall import PLAYERS, Seats
from mjlab.chances.exact import distributions
from mjlab.chances.kernels import COLUMNS
from mjlab.hands.tiles import KINDS
from mjlab.runs import files
from mjlab.runs.chunks import Tally
from mjlab.runs.display import Parts, Report, counted
from mjlab.runs.inputs import Number, whole_number
from mjlab.runs.intervals import share_error, share_interval
from mjlab.runs.streams import MAX_SEED

EVENTS = (
    *("concealed_kong", "melded_kong", "promoted_kong", "any_kong"),
    *("concealed_pung", "melded_pung", "any_pung"),
)
MAX_DEALS = 10**12
VERSION = 2  # adds players and kinds; a result for the usual table is still written as version 1


def read_table(turns: Number, players: Number, kinds: Number) -> tuple[int, Seats]:
    """The number of turns, which is the whole wall's if it is "all", and the table."""
    at = Seats(whole_number(players, "players", 2, PLAYERS), whole_number(kinds, "kinds", 1, KINDS))
    return at.turns if turns == "all" else whole_number(turns, "turns", 1, at.turns), at


def table(cells: ArrayLike) -> pd.DataFrame:
    return pd.DataFrame(np.array(cells), columns=list(EVENTS)).rename_axis("chances")


def one_in_text(number: float) -> str:
    """Four significant digits, as the published table has them; blank for never."""
    if not np.isfinite(number):
        return ""
    if number >= 1e11:
        return f"{number:.3e}".replace("e+", "e")
    return f"{float(f'{number:.4g}'):,.0f}" if number >= 999.95 else f"{number:#.4g}"


@dataclass(frozen=True, repr=False, eq=False)
class Chances(Report):
    """How likely one hand is to get 0, 1, 2, ... chances of each event."""

    turns: int
    players: int = field(default=PLAYERS, kw_only=True)
    kinds: int = field(default=KINDS, kw_only=True)

    @property
    def _unusual(self) -> dict[str, int]:
        """The players and kinds, unless they are the usual ones."""
        at = Seats(self.players, self.kinds)
        return {} if at == Seats() else at._asdict()

    @property
    def _length(self) -> str:
        who = f" by {self.players} players with {4 * self.kinds} tiles" if self._unusual else ""
        return f"{self.turns} turns{who}"

    def _with_table(self, command: str, **about: int) -> dict[str, Any]:
        settings = {"turns": self.turns} | self._unusual
        flags = " ".join(f"--{name} {value}" for name, value in settings.items())
        return {"command": f"{command} {flags}"} | about | settings

    @property
    def frame(self) -> pd.DataFrame:
        """Probabilities: a row for each number of chances, a column for each event."""
        raise NotImplementedError

    @property
    def one_in(self) -> pd.DataFrame:
        """The same as "one hand in ...", with inf for never."""
        return 1 / self.frame

    def plot(self, *, figure: Any = None) -> Any:
        """A figure of the chances of any kong and any pung."""
        from mjlab.show.chances import plot_chances

        title = f"Chances in a hand of {counted(self.turns, 'turn')}"
        exact = table(np.array(distributions(self.turns, self.kinds, self.players), float).T)
        if not isinstance(self, SimulatedChances):
            return plot_chances(title, exact, (), figure=figure)
        title += f": {counted(self.deals, 'deal')}, seed {self.seed}"
        return plot_chances(title, exact, (self.frame, *self.interval()), figure=figure)

    def save(self, path: files.Where, *, overwrite: bool = False) -> Path:
        """Write .csv for a spreadsheet, or .json, which `load_chances` opens again."""
        return files.write(path, self._text(files.suffix(path, "csv", "json")), overwrite=overwrite)

    def _text(self, form: str) -> str:
        version = VERSION if self._unusual else 1
        if form == "json":
            shares = {"events": EVENTS, "probabilities": self.frame.to_numpy().tolist()}
            return files.to_json("chances", version, self._about() | shares | self._sums())
        cells = {name: frame.unstack() for name, frame in self._columns().items()}
        rows = pd.DataFrame(cells).rename_axis(["event", "chances"])
        about = {name: value for name, value in self._about().items() if name != "command"}
        return files.to_csv(rows.assign(**about).reset_index(), version)

    def _about(self) -> dict[str, Any]:
        return self._with_table("mjlab chances --exact")

    def _sums(self) -> dict[str, Any]:
        return {}

    def _columns(self) -> dict[str, pd.DataFrame]:
        return {"probability": self.frame}

    def _title(self) -> str:
        return f"One hand in ..., exactly, after {self._length}"

    def _cells(self) -> pd.DataFrame:
        return self.one_in.map(one_in_text)

    def _shown(self) -> pd.DataFrame:
        last = self.frame.sum(axis=1).to_numpy().nonzero()[0][-1]
        return self._cells().loc[:last].rename(columns=lambda name: name.replace("_", " "))

    def _parts(self) -> Parts:
        return [self._title(), self._shown().reset_index()]


@dataclass(frozen=True, repr=False, eq=False)
class ExactChances(Chances):
    _shares: ArrayLike

    @property
    def frame(self) -> pd.DataFrame:
        return table(self._shares)


@dataclass(frozen=True, repr=False, eq=False)
class SimulatedChances(Chances):
    seed: int
    _tally: Tally
    stopped: bool = field(default=False, kw_only=True)

    @property
    def deals(self) -> int:
        return self._tally.size

    @property
    def hands(self) -> int:
        return self.players * self.deals

    @property
    def counts(self) -> pd.DataFrame:
        """The number of hands in each cell."""
        return table(self._tally.counts[0])

    @property
    def frame(self) -> pd.DataFrame:
        return self.counts / self.hands

    @property
    def error(self) -> pd.DataFrame:
        """Each probability's standard error, with the deal as the sampling unit."""
        hits, squares = self._tally.counts.astype(float)
        return table(share_error(hits, squares, self.deals, self.players))

    def interval(self, level: float = 0.95) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The low and high ends of each probability's confidence interval."""
        hits, squares = self._tally.counts.astype(float)
        low, high = share_interval(hits, squares, self.deals, self.players, level)
        return table(low), table(high)

    def _about(self) -> dict[str, Any]:
        command = f"mjlab chances {self.deals} --seed {self.seed}"
        return self._with_table(command, deals=self.deals, seed=self.seed)

    def _sums(self) -> dict[str, Any]:
        hands, squares = self._tally.counts.tolist()
        return {"hands": hands, "squares": squares, "first_chunk": self._tally.first.tolist()}

    def _columns(self) -> dict[str, pd.DataFrame]:
        low, high = self.interval()
        spread = {"error": self.error, "low": low, "high": high}
        return {"probability": self.frame, **spread, "hands": self.counts}

    def _title(self) -> str:
        return (
            f"One hand in ..., from {self.deals:,} deals of {self._length} (seed {self.seed}"
            f"{', stopped early' if self.stopped else ''}); ± is the frequency's 95% margin"
        )

    def _cells(self) -> pd.DataFrame:
        low, high = self.interval()
        margin = np.maximum(high - self.frame, self.frame - low) / self.frame.where(self.counts > 0)
        percent = (100 * margin).map(lambda x: f" ±{float(f'{x:.2g}'):g}%")
        return (super()._cells() + percent).where(self.counts > 0, "")


def load_chances(path: files.Where) -> ExactChances | SimulatedChances:
    """Open a result that was saved as JSON."""
    fields = files.read_json(path, "chances", VERSION)
    try:
        players, kinds = fields.get("players", PLAYERS), fields.get("kinds", KINDS)
        turns, at = read_table(fields["turns"], players, kinds)
        if "deals" not in fields:
            shares = _cells(fields, "probabilities", float, at)
            if not np.allclose(shares.sum(axis=0), 1):
                raise ValueError("its probabilities do not add up to 1")
            return ExactChances(turns, shares, **at._asdict())
        deals = whole_number(fields["deals"], "deals", 1, MAX_DEALS)
        counts = np.array([_cells(fields, key, np.int64, at) for key in ("hands", "squares")])
        if (counts[0].sum(axis=0) != at.players * deals).any():
            raise ValueError(f"its hands do not add up to {at.players} a deal")
        if ((counts[1] < counts[0]) | (counts[1] > at.players * counts[0])).any():
            raise ValueError("its squares do not fit its hands")
        tally = Tally(deals, counts, np.array(fields["first_chunk"], np.int64))
        seed = whole_number(fields["seed"], "seed", 0, MAX_SEED)
        return SimulatedChances(turns, seed, tally, **at._asdict())
    except KeyError as error:
        raise ValueError(f"{path} is damaged: it has no {error}") from None
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"{path} is damaged: {error}") from None


def _cells(fields: dict[str, Any], key: str, dtype: Any, at: Seats) -> Any:
    cells = np.array(fields[key], dtype)
    if cells.shape != (at.rows, COLUMNS) or (cells < 0).any():
        raise ValueError(f"{key!r} is not {at.rows} rows of {COLUMNS} numbers from 0 up")
    return cells
