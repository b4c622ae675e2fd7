"""Advice as a result: its table, and the move to make."""

import contextlib
from dataclasses import dataclass

import pandas as pd

from mjlab.decisions.advice.evaluator import MoveValue
from mjlab.decisions.advice.reasons import Reasons
from mjlab.decisions.danger.risk import Danger
from mjlab.game.position import Position
from mjlab.hands.hand import tile
from mjlab.hands.tiles import kind
from mjlab.runs.display import Parts, Report, amount

VALUES = ["ready", "win", "gain", "deal_in", "loss", "ev"]
COLUMNS = [*VALUES, "shanten", "useful"]


@dataclass(frozen=True, repr=False, eq=False)
class Advice(Report):
    position: Position
    draws: int
    objective: str
    estimate: bool  # the hand was too far from ready for the whole search
    hands_left: int | None  # the deals after this one, if the objective is place
    _rows: dict[str, MoveValue]  # the best first
    _ways: dict[tuple[str, str], MoveValue]
    _danger: Danger | None
    _fold: float
    _place: float  # expected, as the scores stand

    @property
    def frame(self) -> pd.DataFrame:
        """A row for each discard, or for passing and each call; and for each kong. Best first."""
        name = "discard" if self.position.discards else "move"
        return self._frame(list(self._rows.values()), pd.Index(self._rows, name=name))

    @property
    def riichi(self) -> pd.DataFrame | None:
        """Against opponents, each discard that allows riichi: with it, and silent."""
        if not self._ways:
            return None
        index = pd.MultiIndex.from_tuples(self._ways, names=["discard", "way"])
        return self._frame(list(self._ways.values()), index)

    def _frame(self, rows: list[MoveValue], index: pd.Index) -> pd.DataFrame:
        frame = pd.DataFrame([row[: len(COLUMNS)] for row in rows], index, COLUMNS)
        return frame.assign(place=self._place - frame.ev) if self.objective == "place" else frame

    @property
    def fold(self) -> float:
        """The value of giving up at once, safest tiles first; NaN alone or in riichi."""
        return 0.0 - self._fold

    @property
    def minimax(self) -> str | None:
        """The discard whose worst outcome is the least bad; the cheapest among equals."""
        discards = [name for name in self._rows if name in self.position.discards]
        if not self._danger or not discards:
            return None
        worst = ((self._danger.chances > 0) * self._danger.stakes_by_kind).max(axis=0)
        costs = self._danger.costs
        return min(discards, key=lambda name: (worst[kind(name)], costs[kind(name)]))

    @property
    def best(self) -> str:
        """The move to make, as one of the position's options."""
        if "win" in self.position.options:
            return "win"
        first, row = next(iter(self._rows.items()))
        return (
            f"riichi {first}" if self._ways.get((first, "riichi")) is row else first.split(",")[0]
        )

    def value_of(self, move: str) -> MoveValue:
        """The row of one of the position's options, such as "3z", "riichi 3z" or "pung"."""
        discard = move.removeprefix("riichi ")
        if (discard, "riichi") in self._ways:
            return self._ways[discard, "silent" if move == discard else "riichi"]
        return self._rows[self._row_named(discard)]

    def _row_named(self, move: str) -> str:
        with contextlib.suppress(ValueError):
            move = tile(move)
        for name in self._rows:
            if move in (name, name.split(",")[0]):
                return name
        raise ValueError(f"{move!r} is not in the table: choose from {list(self._rows)}")

    def explain(self, move: str | None = None) -> str:
        """A row of the table, and why it is better or worse than another. By default the best."""
        rows, typed = self._rows, " ".join(str(move).lower().split())
        discard = typed.removeprefix("riichi ")
        declared = self._ways.get((discard, "riichi")) if discard != typed else None
        if declared is None:
            name = next(iter(rows)) if move is None else self._row_named(move)
        elif declared is rows[discard]:
            name = discard
        else:  # the table has this discard in silence
            name, rows = typed, rows | {typed: declared}
        reasons = Reasons(self.position, self.objective, rows, self._ways, self._place)
        return reasons.explain(name, self.draws)

    def _lines(self) -> list[str]:
        lines = [self.explain()]
        if self.best == "win":
            lines.insert(0, "This hand can win now. If it plays on:")
        if self.minimax and self.position.riichi:
            lines.append(f"The minimax discard is {self.minimax}.")
        if self.estimate:
            lines.append(
                "This is an estimate: the hand is too far from ready for the whole search."
            )
        return lines

    def _shown(self) -> pd.DataFrame:
        frame = self.frame
        number = "{:z.3f}".format if self.objective == "place" else amount
        cells = {name: frame[name] for name in ("shanten", "useful")}
        for name in frame.columns.drop(list(cells)):
            form = "{:.1%}".format if name in ("ready", "win", "deal_in") else number
            cells[name] = frame[name].map(form).where(frame[name].notna(), "")
        return pd.DataFrame(cells).reset_index()

    def _parts(self) -> Parts:
        return [*self._lines(), self._shown()]
