"""What a player gains over `balanced`, with most of the luck taken out.

The *advantage* of a move is what the seat expects after it, minus what it expects after
`balanced`'s own move, when `balanced` plays every seat from then on. Over a hand the differences
telescope: the mean sum of a player's advantages is exactly its mean lead over `balanced`.

An advantage is found by *rollouts*. Both moves are played out from the true hands, on the same few
shuffles of the rest of the wall. So a move on which the two players agree adds no noise at all.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from mjlab.game.engine import OVER, advance
from mjlab.game.events import COLLECTED, Engine, view_of
from mjlab.game.position import Position
from mjlab.game.settle import hand_gain
from mjlab.game.state import Table
from mjlab.game.walls import reshuffle
from mjlab.players import balanced
from mjlab.players.registry import Who, player
from mjlab.rules.rulesets import RuleSet
from mjlab.runs.jit import inlined, routine
from mjlab.runs.layout import Record, copy_record, field
from mjlab.runs.streams import Stream, branch, streams
from mjlab.table.seating import seat_players
from mjlab.table.session import Session

ROLLOUTS = 20  # of each move
_AFTER_THE_TABLES = 2  # a seed's first two streams deal the walls and serve the players


class Fork(Record):
    table: Table  # where a seat is asked
    player: balanced.Memory
    shuffles: Stream = field(np.uint64, 4)


class Outcome(NamedTuple):
    """For the asked seat, summed over the rollouts."""

    gain: int
    wins: int
    collected: int  # for those wins, without deposits


class Comparison(NamedTuple):
    """Summed over the rollouts."""

    gain: int  # after a move
    advantage: int  # of that move over its rival


@inlined
def restart(engine: Engine, fork: Fork, shuffle: int) -> None:
    """Go back to the fork, with the rest of the wall in the order that has this number."""
    copy_record(engine.table, fork.table)
    branch(fork.shuffles, shuffle, engine.scratch.stream)
    reshuffle(engine)


@routine
def _roll_out(engine: Engine, fork: Fork, move: int, first_shuffle: int) -> Outcome:
    table, seat = engine.table, fork.table.asked
    gain = wins = collected = 0
    for shuffle in range(first_shuffle, first_shuffle + ROLLOUTS):
        restart(engine, fork, shuffle)
        advance(engine, move)
        while table.phase != OVER:
            advance(engine, balanced.move(view_of(engine, table.asked), fork.player))
        gain += hand_gain(table, seat)
        for number in range(fork.table.logged, table.logged):
            event = engine.log.events[number]
            if event[0] == COLLECTED and event[1] == seat:
                wins, collected = wins + 1, collected + event[2]
    return Outcome(gain, wins, collected)


def among_balanced(
    rules: str, choose: Callable[[Position], str | None], seed: int, *, record: bool = False
) -> Session:
    """A table where one seat asks `choose`. Where that gives no move, `balanced` plays."""
    table: list[Who] = [player(choose, base="balanced"), *["balanced"] * 3]
    return Session(seat_players(rules, table, record=record), seed)


class Rollouts:
    """For one chunk of a run. Each comparison gets fresh shuffles."""

    def __init__(self, rules: RuleSet, seed: int, chunk: int) -> None:
        self.engine, self.fork, self.shuffled = Engine.new(rules.record), Fork(), 0
        self.fork["player"] = balanced.prepare(rules, player("balanced"), seed)
        self.fork["shuffles"] = streams(seed, chunk, _AFTER_THE_TABLES + 1)[:, -1]

    def fork_at(self, table: Table) -> int:
        """Returns the number of the first of its shuffles."""
        self.fork["table"], first = table, self.shuffled
        self.shuffled += ROLLOUTS
        return first

    def outcomes(self, table: Table, *moves: int) -> list[Outcome]:
        """Of each of these moves by the asked seat, on the same shuffles."""
        first = self.fork_at(table)
        return [_roll_out(self.engine, self.fork, move, first) for move in moves]

    def compare(self, table: Table, move: int, rival: int) -> Comparison:
        """The asked seat's `move` with the `rival` one."""
        found = self.outcomes(table, *dict.fromkeys((move, rival)))
        return Comparison(found[0].gain, found[0].gain - found[-1].gain)
