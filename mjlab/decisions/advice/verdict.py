"""Advice as a result: its table, and the move to make."""

import contextlib
from dataclasses import dataclass

import pandas as pd

from mjlab.decisions.advice.evaluator import DECLARE, WAIT, MoveValue
from mjlab.decisions.advice.reasons import Reasons
from mjlab.decisions.danger.risk import Danger
from mjlab.game.position import Position
from mjlab.hands.hand import tile, with_tiles
from mjlab.hands.tiles import SEATS, kind
from mjlab.runs.display import Parts, Report, percent, rough

VALUES = ["ready", "win", "gain", "deal_in", "loss", "ev"]
COLUMNS = [*VALUES, "shanten", "useful"]
CLEAR_THREAT = 0.4  # an opponent's chance to be ready, from which a discard is a push or a fold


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
        """A row for each discard or call, and for a kong, a win or an abort. The best is first."""
        name = "discard" if self.position.discards else "move"
        return self._frame(list(self._rows.values()), pd.Index(self._rows, name=name))

    @property
    def riichi(self) -> pd.DataFrame | None:
        """Against opponents, each discard that allows riichi: declaring now, later or never."""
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
        first, row = next(iter(self._rows.items()))
        return f"riichi {first}" if self._ways.get((first, DECLARE)) is row else first.split(",")[0]

    def value_of(self, move: str) -> MoveValue:
        """The row of one of the position's options, such as "3z", "riichi 3z", "pung" or "win"."""
        return self._find(move)[1]

    def _find(self, move: str) -> tuple[str, MoveValue]:
        typed = " ".join(str(move).lower().split())
        wanted = typed.removeprefix("riichi ")
        way = WAIT if wanted == typed else DECLARE
        with contextlib.suppress(ValueError):
            wanted = tile(wanted)
        for name, row in self._rows.items():
            if wanted in (name, name.split(",")[0]):
                return name, self._ways.get((name, way), row)
        raise ValueError(f"{move!r} is not in the table: choose from {list(self._rows)}")

    def explain(self, move: str | None = None) -> str:
        """What a move leaves, and why it is better or worse than another. By default the best."""
        threatened = self._danger is not None and max(self._danger.beliefs["ready"]) >= CLEAR_THREAT
        about = self.position, self.objective, self._rows, self._ways, self._place, threatened
        return Reasons(*about).explain(*self._find(self.best if move is None else move), self.draws)

    def _lines(self) -> list[str]:
        lines, seen = [self.explain()], self.position
        if self.minimax and seen.riichi:
            lines.append(f"The minimax discard is {self.minimax}.")
        if self.estimate:
            lines.append(
                "This is an estimate: the hand is too far from ready for the whole search."
            )
        last_round = 0 < SEATS.index(seen.round) >= seen.rules.settings["match.rounds"] - 1
        if last_round and self.objective == "gain" and len(set(seen.scores.values())) > 2:
            lines.append('This plays for points. Late in a match, try objective="place".')
        return lines

    def _shown(self) -> pd.DataFrame:
        frame = self.frame.dropna(axis=1, how="all")
        number = "{:z.2f}".format if self.objective == "place" else rough
        cells = {name: frame[name] for name in ("shanten", "useful")}
        for name in frame.columns.drop(list(cells)):
            cells[name] = frame[name].map(
                percent if name in ("ready", "win", "deal_in") else number
            )
        return pd.DataFrame(cells).reset_index()

    def _parts(self) -> Parts:
        return [*self._lines(), self._shown()]

    def _repr_html_(self) -> str:
        return with_tiles(super()._repr_html_())
