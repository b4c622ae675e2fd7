"""What a seat should believe of its opponents, and so how dangerous each tile is."""

import functools
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from mjlab.decisions.danger.belief import SHAPES, Belief, Model, StakeTerms, believe
from mjlab.decisions.danger.models import checked, model_for
from mjlab.decisions.danger.stakes import feeding, read_melds
from mjlab.game.position import Position
from mjlab.hands.tiles import NAMES, SEATS
from mjlab.runs.arithmetic import dot, total
from mjlab.runs.display import Parts, Report, amount
from mjlab.runs.layout import Floats, Rows


@dataclass(frozen=True, repr=False, eq=False)
class Danger(Report):
    position: Position
    seats: list[str]
    beliefs: Rows[Belief]
    stake_terms: StakeTerms  # the model's

    @property
    def opponents(self) -> pd.DataFrame:
        """Each one's chance to be ready, what dealing in would cost, and its shape of wait."""
        shapes = pd.DataFrame(self.beliefs["shapes"], self.seats, SHAPES)
        stakes = _mean(self.stakes_by_kind, self.beliefs["waits"])
        head = pd.DataFrame({"ready": self.beliefs["ready"], "stake": stakes}, self.seats)
        return head.join(shapes)

    @property
    def frame(self) -> pd.DataFrame:
        """Each tile's chance to deal in, to each opponent and to any, and its expected cost."""
        frame = pd.DataFrame(self.chances.T, pd.Index(NAMES, name="tile"), self.seats)
        return frame.assign(deal_in=self.risks, cost=self.costs)

    @property
    def stakes(self) -> pd.DataFrame:
        """What dealing in with each tile would cost, to each opponent."""
        return pd.DataFrame(self.stakes_by_kind.T, pd.Index(NAMES, name="tile"), self.seats)

    @functools.cached_property
    def chances(self) -> Floats:
        return self.beliefs["ready"][:, None] * self.beliefs["waits"]

    @functools.cached_property
    def risks(self) -> Floats:
        """Each kind's chance to deal in to anyone."""
        first, second, third = 1 - self.chances
        return 1 - first * second * third

    @functools.cached_property
    def stakes_by_kind(self) -> Floats:
        beliefs, public = self.beliefs, self.position.public
        stakes = beliefs["stake"][:, None] * np.where(public["dora"], beliefs["dora"][:, None], 1)
        for row, seat in enumerate(map(SEATS.index, self.seats)):
            if public["meld_sizes"][seat]:
                waits = beliefs["waits"][row]
                flush = StakeTerms(*beliefs["stake_terms"][row]).river_suit
                read = read_melds(self.position, seat, waits, _mean(stakes[row], waits), flush)
                stakes[row] = stakes[row] if read is None else read
        return stakes

    @functools.cached_property
    def feeds(self) -> Floats:
        """[chance or stake, opponent, kind], of a pung that a discard would hand over."""
        found = np.zeros((2, *self.chances.shape))
        for row, seat in enumerate(map(SEATS.index, self.seats)):
            if self.position.public["claims"][seat] > 1:
                found[:, row] = feeding(self.position, seat, self.beliefs["stake"][row])
        return found

    @property
    def costs(self) -> Floats:
        return total(self.chances * self.stakes_by_kind + self.feeds[0] * self.feeds[1], axis=0)

    def _shown(self) -> pd.DataFrame:
        held = [name for name, n in zip(NAMES, self.position.hand.counts) if n]
        frame = self.frame.loc[held].sort_values("cost", kind="stable")
        return frame.iloc[:, :-1].map("{:.1%}".format).assign(cost=frame.cost.map(amount))

    def _parts(self) -> Parts:
        return [self._shown().reset_index()]


def _mean(stakes: Floats, waits: Floats) -> Any:
    return dot(stakes, waits) / total(waits)


def danger(position: Position, *, model: Model | None = None) -> Danger:
    """The belief of a position's seat about the other three."""
    if not isinstance(position, Position):
        raise ValueError(f"danger needs a position, as position(...) makes, not {position!r}")
    model = model_for(position.rules) if model is None else checked(model)
    seats = [seat for seat in range(4) if SEATS[seat] != position.seat]
    beliefs, furiten = Belief.rows(3), int(position.rules.settings["play.furiten"])
    for seat, belief in zip(seats, beliefs):
        believe(model, furiten, position.public, position.own["counts"], seat, belief)
    return Danger(position, [SEATS[seat] for seat in seats], beliefs, StakeTerms(*model["stakes"]))
