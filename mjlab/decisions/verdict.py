"""Advice as a result: its table, and a sentence made from the table's own terms."""

import contextlib
import html
import math
from dataclasses import dataclass

import pandas as pd

from mjlab.decisions.danger import Danger, amount
from mjlab.decisions.outlook import draws_after_call
from mjlab.game.position import Position
from mjlab.hands.hand import tile
from mjlab.hands.tiles import kind

COLUMNS = ["ready", "win", "gain", "deal_in", "loss", "ev"]


@dataclass(frozen=True, repr=False, eq=False)
class Advice:
    position: Position
    draws: int
    objective: str
    estimate: bool  # the hand was too far from ready for the whole search
    _frame: pd.DataFrame
    _riichi: pd.DataFrame | None
    _danger: Danger | None
    _fold: float

    @property
    def frame(self) -> pd.DataFrame:
        """A row for each discard, or for passing and each call; the best first."""
        return self._frame.copy()

    @property
    def riichi(self) -> pd.DataFrame | None:
        """Against opponents, each discard that allows riichi: with it, and silent."""
        return None if self._riichi is None else self._riichi.copy()

    @property
    def fold(self) -> float:
        """The value of giving up at once, safest tiles first; NaN alone or in riichi."""
        return 0.0 - self._fold

    @property
    def minimax(self) -> str | None:
        """The discard whose worst outcome is the least bad; the cheapest among equals."""
        if not self._danger or self._frame.index.name != "discard":
            return None
        worst = ((self._danger._chances > 0) * self._danger._stakes).max(axis=0)
        costs = self._danger._costs
        return min(self._frame.index, key=lambda name: (worst[kind(name)], costs[kind(name)]))

    @property
    def best(self) -> str:
        """The move to make, as one of the position's options."""
        if "win" in self.position.options:
            return "win"
        first = self._frame.index[0]
        return f"riichi {first}" if self._way(first) == "riichi" else first.split(",")[0]

    def _way(self, discard: str) -> str | None:
        if self._riichi is None or discard not in self._riichi.index:
            return None
        return self._riichi.loc[discard, self._column].idxmax()

    @property
    def _column(self) -> str:
        return "win" if self.objective == "win" else "ev"

    def explain(self, move: str | None = None) -> str:
        """A row of the table in a sentence; by default the best one."""
        move = self._frame.index[0] if move is None else move
        with contextlib.suppress(ValueError):
            move = tile(move)
        if move not in self._frame.index:
            raise ValueError(f"{move!r} is not in the table: choose from {list(self._frame.index)}")
        row, discard = self._frame.loc[move], self._frame.index.name == "discard"
        way = {"riichi": " with riichi", "silent": " without riichi", None: ""}[self._way(move)]
        text = f"Discard {move}{way}" if discard else move[0].upper() + move[1:]
        text = "Keep the hand" if move == "pass" and not self.position.offer else text
        draws = draws_after_call(self.position, self.draws) if "," in move else self.draws
        hopeless = row.win == row.gain == 0 and self._way(move) != "riichi"
        if hopeless and draws and not math.isnan(self.fold):
            text += " and fold: "
        else:
            text += (
                f": it is ready {row.ready:.0%} and wins {row.win:.1%} of the time in {draws} "
                f"{'draw' if draws == 1 else 'draws'}, for an expected gain of {amount(row.gain)}"
            )
            if self._danger:
                text += "; "
        if self._danger:
            if discard:
                text += f"it deals in {row.deal_in:.1%} now, and "
            causes = "deal-ins, others' wins and a draw"
            if not self.position.rules.settings["play.draw_payment"]:
                causes = "deal-ins and others' wins"
            text += f"it expects to pay {amount(row.loss)} for {causes}, "
            text += f"which leaves {amount(row.ev)}"
        if not math.isnan(self.fold):
            text += f" against {amount(self.fold)} for folding at once"
        if way and self._riichi is not None:
            other = self._riichi.loc[move, "ev"].drop(self._way(move))
            text += (
                f" and {amount(other.iloc[0])} {'with' if 'without' in way else 'without'} riichi"
            )
        return text + "."

    def _lines(self) -> list[str]:
        lines = [self.explain()]
        if self.best == "win":
            lines.insert(0, "This hand can win now. If it plays on:")
        if self.minimax:
            lines.append(f"The minimax discard is {self.minimax}.")
        if self.estimate:
            lines.append("This is an estimate, from part of the search.")
        return lines

    def _shown(self) -> pd.DataFrame:
        forms = dict.fromkeys(COLUMNS, amount) | dict.fromkeys(
            ("ready", "win", "deal_in"), _percent
        )
        cells = {name: self._frame[name].map(forms[name], "ignore") for name in COLUMNS}
        return pd.DataFrame(cells).astype(object).fillna("").reset_index()

    def __repr__(self) -> str:
        return "\n".join([*self._lines(), self._shown().to_string(index=False)])

    def _repr_html_(self) -> str:
        text = html.escape(" ".join(self._lines()))
        return f"<p>{text}</p>{self._shown().to_html(index=False, border=0)}"


def _percent(share: float) -> str:
    return f"{share:.1%}"
