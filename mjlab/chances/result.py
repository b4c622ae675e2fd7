"""What the experiment returns: a distribution of chances for each event."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from mjlab.chances.kernels import COLUMNS, ROWS
from mjlab.hands.tiles import KINDS
from mjlab.runs import files
from mjlab.runs.chunks import Tally
from mjlab.runs.inputs import whole_number
from mjlab.runs.intervals import share_error, share_interval
from mjlab.runs.streams import MAX_SEED

EVENTS = (
    *("concealed_kong", "melded_kong", "promoted_kong", "any_kong"),
    *("concealed_pung", "melded_pung", "any_pung"),
)
MAX_DEALS = 10**12
VERSION = 1


def table(cells: ArrayLike) -> pd.DataFrame:
    return pd.DataFrame(np.array(cells), pd.RangeIndex(ROWS, name="chances"), list(EVENTS))


def one_in_text(number: float) -> str:
    """Four significant digits, as the published table has them; blank for never."""
    if not np.isfinite(number):
        return ""
    if number >= 1e11:
        return f"{number:.3e}".replace("e+", "e")
    return f"{float(f'{number:.4g}'):,.0f}" if number >= 999.95 else f"{number:#.4g}"


@dataclass(frozen=True, repr=False, eq=False)
class Chances:
    """How likely one hand is to get 0, 1, 2, ... chances of each event."""

    turns: int

    @property
    def frame(self) -> pd.DataFrame:
        """Probabilities: a row for each number of chances, a column for each event."""
        raise NotImplementedError

    @property
    def one_in(self) -> pd.DataFrame:
        """The same as "one hand in ...", with inf for never."""
        return 1 / self.frame

    def plot(self) -> Any:
        """A figure of the chances of any kong and any pung."""
        from mjlab.show.chances import plot_chances

        return plot_chances(self)

    def save(self, path: files.Where, *, overwrite: bool = False) -> Path:
        """Write .csv for a spreadsheet, or .json, which `load_chances` opens again."""
        return files.write(path, self._text(files.suffix(path, "csv", "json")), overwrite=overwrite)

    def _text(self, form: str) -> str:
        if form == "json":
            shares = {"events": EVENTS, "probabilities": self.frame.to_numpy().tolist()}
            return files.to_json("chances", VERSION, self._about() | shares | self._sums())
        cells = {name: frame.unstack() for name, frame in self._columns().items()}
        rows = pd.DataFrame(cells).rename_axis(["event", "chances"])
        about = {name: value for name, value in self._about().items() if name != "command"}
        return files.to_csv(rows.assign(**about).reset_index(), VERSION)

    def _about(self) -> dict[str, Any]:
        return {"command": f"mjlab chances --exact --turns {self.turns}", "turns": self.turns}

    def _sums(self) -> dict[str, Any]:
        return {}

    def _columns(self) -> dict[str, pd.DataFrame]:
        return {"probability": self.frame}

    def _title(self) -> str:
        return f"One hand in ..., exactly, after {self.turns} turns"

    def _cells(self) -> pd.DataFrame:
        return self.one_in.map(one_in_text)

    def _shown(self) -> pd.DataFrame:
        last = self.frame.sum(axis=1).to_numpy().nonzero()[0][-1]
        return self._cells().loc[:last].rename(columns=lambda name: name.replace("_", " "))

    def __repr__(self) -> str:
        return f"{self._title()}\n{self._shown().reset_index().to_string(index=False)}"

    def _repr_html_(self) -> str:
        return f"<p>{self._title()}</p>{self._shown().reset_index().to_html(index=False, border=0)}"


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
        return 4 * self.deals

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
        return table(share_error(hits, squares, self.deals, 4))

    def interval(self, level: float = 0.95) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The low and high ends of each probability's confidence interval."""
        hits, squares = self._tally.counts.astype(float)
        low, high = share_interval(hits, squares, self.deals, 4, level)
        return table(low), table(high)

    def _about(self) -> dict[str, Any]:
        command = f"mjlab chances {self.deals} --seed {self.seed} --turns {self.turns}"
        return {"command": command, "deals": self.deals, "seed": self.seed, "turns": self.turns}

    def _sums(self) -> dict[str, Any]:
        hands, squares = self._tally.counts.tolist()
        return {"hands": hands, "squares": squares, "first_chunk": self._tally.first.tolist()}

    def _columns(self) -> dict[str, pd.DataFrame]:
        low, high = self.interval()
        spread = {"error": self.error, "low": low, "high": high}
        return {"probability": self.frame, **spread, "hands": self.counts}

    def _title(self) -> str:
        return (
            f"One hand in ..., from {self.deals:,} deals of {self.turns} turns (seed {self.seed}"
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
        turns = whole_number(fields["turns"], "turns", 1, KINDS)
        if "deals" not in fields:
            shares = _cells(fields, "probabilities", float)
            if not np.allclose(shares.sum(axis=0), 1):
                raise ValueError("its probabilities do not add up to 1")
            return ExactChances(turns, shares)
        deals = whole_number(fields["deals"], "deals", 1, MAX_DEALS)
        counts = np.array([_cells(fields, key, np.int64) for key in ("hands", "squares")])
        if (counts[0].sum(axis=0) != 4 * deals).any():
            raise ValueError("its hands do not add up to four a deal")
        if ((counts[1] < counts[0]) | (counts[1] > 4 * counts[0])).any():
            raise ValueError("its squares do not fit its hands")
        tally = Tally(deals, counts, np.array(fields["first_chunk"], np.int64))
        return SimulatedChances(turns, whole_number(fields["seed"], "seed", 0, MAX_SEED), tally)
    except KeyError as error:
        raise ValueError(f"{path} is damaged: it has no {error}") from None
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"{path} is damaged: {error}") from None


def _cells(fields: dict[str, Any], key: str, dtype: Any) -> Any:
    cells = np.array(fields[key], dtype)
    if cells.shape != (ROWS, COLUMNS) or (cells < 0).any():
        raise ValueError(f"{key!r} is not {ROWS} rows of {COLUMNS} numbers from 0 up")
    return cells
