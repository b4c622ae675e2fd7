"""Set the danger model's forecasts beside what was so, in hands whose every tile is known.

A forecast is one kind in the discarder's hand against one opponent. Those of one hand hang
together, since a wait stays for many turns, so every error takes the hand as its unit.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mjlab.decisions.danger.belief import Belief, Model, believe
from mjlab.game import events as e
from mjlab.game.events import Engine, apply_events, view_of
from mjlab.game.log import Game
from mjlab.game.moves import is_furiten
from mjlab.game.state import Public
from mjlab.game.view import View, gain_on
from mjlab.hands.readings import NONE
from mjlab.hands.tiles import KINDS
from mjlab.rules.payments import pay
from mjlab.runs.arithmetic import log
from mjlab.runs.bits import pop_lowest
from mjlab.runs.intervals import estimate, share_interval
from mjlab.runs.jit import direct, inlined, routine
from mjlab.runs.layout import Floats, Ints, Rows

FLOOR = 1e-6  # no forecast is charged as if it were surer than this

Truths = NDArray[np.bool_]


class Observations(NamedTuple):
    """A row for each opponent of each seat that is about to discard."""

    publics: Rows[Public]
    counts: Ints  # the discarder's tiles
    seats: Ints  # the opponent's
    costs: Floats  # what discarding each kind would have cost; 0 if it would not have won
    games: Ints  # the number of the hand
    furiten: int

    def rows(self, chosen: Ints | Truths) -> "Observations":
        return Observations._make([*(column[chosen] for column in self[:-1]), self.furiten])

    def without_rivers(self) -> "Observations":
        """As they would be typed by someone who left out that opponent's river."""
        publics: Any = np.array(self.publics)
        at = (np.arange(len(self.seats)), self.seats)
        publics["unknown"][at] = publics["river_sizes"][at]
        for name in "river_sizes", "discarded", "passed":
            publics[name][at] = 0
        return self._replace(publics=publics)

    @property
    def held(self) -> tuple[Ints, ...]:
        """The row and the kind of each forecast."""
        return np.nonzero(self.counts)


class Forecasts(NamedTuple):
    hand: Ints
    chance: Floats
    dealt_in: Truths


@inlined
def _ura(view: View, winning: int, row: int) -> int:
    """A record seldom shows the ura dora, so each kind takes its turn at being one."""
    found = 0
    for indicator in range(view.public.indicators_shown if view.own.how else 0):
        kind = (7 * row + 13 * indicator) % KINDS
        found += int(np.int64(view.own.counts[kind])) + (kind == winning)
    return found


@routine
def _price_discards(engine: Engine, events: Ints, end: int, costs: Floats) -> None:
    """Replay up to the discard in row `end`, and fill in `costs[opponent, kind]`."""
    apply_events(engine, events[engine.table.logged : end])
    discarder, scratch = events[end, 1], engine.scratch
    for seat in range(4):
        view = view_of(engine, seat)
        waits = 0 if seat == discarder or is_furiten(view) else view.own.waits
        while waits:
            kind, waits = pop_lowest(waits)
            if gain_on(view, kind, 0, _ura(view, kind, end)) != NONE:
                scratch.gains[discarder] = 0
                pay(engine.rules, scratch.sheet.worth, seat, discarder, 0, scratch.gains)
                costs[seat, kind] = max(-scratch.gains[discarder], 1)


def observe(games: Iterable[Game], every: int = 1) -> Observations:
    """Each `every`th discard that a seat was free to choose."""
    rows, turn = [], 0
    for number, game in enumerate(games):
        engine, events = game.replay(0), np.ascontiguousarray(game.log, np.int64)
        table, price_discards = engine.table, direct(_price_discards, engine, events)
        for end in np.flatnonzero(events[:, 0] == e.DISCARDED).tolist():
            if (turn := turn + 1) % every:
                continue
            costs, seat = np.zeros((4, KINDS), np.float32), events[end, 1]
            price_discards(end, costs)
            if not table["public"]["riichi"][seat]:
                seen = table["public"].tobytes(), table["own"]["counts"][seat].copy()
                rows += [
                    (*seen, other, costs[other], number) for other in range(4) if other != seat
                ]
    if not rows:
        raise ValueError("these games have no discards to learn from")
    publics, *others = zip(*rows)
    columns = np.frombuffer(bytearray().join(publics), Public.dtype), *map(np.array, others)
    return Observations._make([*columns, int(game.rules.settings["play.furiten"])])


@routine
def _believe_all(model: Model, found: Observations, out: Rows[Belief]) -> None:
    for row in range(len(out)):
        public, counts = found.publics[row], found.counts[row]
        believe(model, found.furiten, public, counts, found.seats[row], out[row])


def beliefs(model: Model, found: Observations) -> Rows[Belief]:
    out = Belief.rows(len(found.seats))
    _believe_all(model, found, out)
    return out


def forecast(model: Model, found: Observations) -> Forecasts:
    believed, (rows, kinds) = beliefs(model, found), found.held
    chances = believed["ready"][rows] * believed["waits"][rows, kinds]
    return Forecasts(found.games[rows], chances, found.costs[rows, kinds] > 0)


def log_loss(chance: Floats, happened: Truths) -> Floats:
    """In nats."""
    return -log(np.maximum(np.where(happened, chance, 1 - chance), FLOOR))


def rate_interval(hand: Ints, dealt_in: Truths) -> tuple[float, float]:
    """The 95% interval of the share that would have dealt in. It holds for rare events too."""
    error = estimate(pd.DataFrame({"batch": hand, "hit": dealt_in}), "hit", per=None).error
    hits, hands = np.array(dealt_in.sum(), float), len(np.unique(hand))
    squares = np.square(np.nan_to_num(error) * len(hand)) + hits * hits / hands
    low, high = share_interval(hits, squares, hands, len(hand) / hands, 0.95)
    return float(low), float(high)
