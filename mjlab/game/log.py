"""One played hand: its log of events, from which the table can be rebuilt at any point."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mjlab.game import events as e
from mjlab.game.events import Engine, apply_events
from mjlab.game.state import Table, clear
from mjlab.hands.tiles import SEATS
from mjlab.rules.rulesets import RuleSet
from mjlab.runs.layout import Ints


class Standing(NamedTuple):
    """What a match carries into a hand. Scores are by seat, the dealer's first."""

    round: int
    counters: int
    deposits: int
    scores: tuple[int, ...]

    @classmethod
    def first(cls, rules: RuleSet) -> "Standing":
        return cls(0, 0, 0, (rules.settings["match.start"],) * 4)

    def lay_on(self, table: Table, rules: RuleSet) -> None:
        """Make the table as it is before the deal."""
        clear(rules.record, table)
        for name, value in self._asdict().items():
            table["public"][name] = value
        table["opening_scores"] = self.scores


@dataclass(frozen=True, repr=False, eq=False)
class Game:
    """A hand as it was played. `log` has a row for each event, as `events.py` describes."""

    rules: RuleSet
    names: tuple[str, ...]  # of the players as they were given
    turned: int  # the seat of the first of them
    setting: Standing
    log: Ints

    @property
    def players(self) -> dict[str, str]:
        return {seat: self.names[(n - self.turned) % 4] for n, seat in enumerate(SEATS)}

    def events(self, what: int) -> Ints:
        return self.log[self.log[:, 0] == what]

    @property
    def ending(self) -> str:
        return e.ENDINGS[self.events(e.ENDED)[0, 2]]

    @property
    def winners(self) -> list[str]:
        return [SEATS[seat] for seat in self.events(e.WON)[:, 1]]

    @property
    def gains(self) -> dict[str, int]:
        """What each seat gained. They add up to minus any deposits that were left on the table."""
        gains = np.zeros(4, np.int64)
        for sign, rows in (1, self.events(e.PAID)), (-1, self.events(e.STAKED)):
            np.add.at(gains, rows[:, 1], sign * rows[:, 2])
        return dict(zip(SEATS, gains.tolist()))

    @property
    def gains_by_player(self) -> Ints:
        return np.roll(list(self.gains.values()), -self.turned)

    def replay(self, events: int) -> Engine:
        """An engine whose table is as it was after so many events, without its wall."""
        engine = Engine.new(self.rules.record)
        self.setting.lay_on(engine.table, self.rules)
        apply_events(engine, np.ascontiguousarray(self.log[:events], np.int64))
        return engine

    def __repr__(self) -> str:
        ending = " and ".join(self.winners) + " won" if self.winners else self.ending.capitalize()
        return f"{ending} after {len(self.events(e.DISCARDED))} discards"
