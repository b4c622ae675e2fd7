"""Play a hand out from its true tiles, on fresh shuffles of the rest of the wall.

Two moves meet the same shuffles, so most of the luck cancels from their difference. The *advantage*
of a move is that difference from `balanced`'s own move. Over a hand advantages telescope: the mean
of their sum is exactly a player's mean lead over `balanced`.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from mjlab.game.engine import OVER, advance
from mjlab.game.events import COLLECTED, WON, Engine, view_of
from mjlab.game.moves import PASS
from mjlab.game.position import Position
from mjlab.game.settle import hand_gain
from mjlab.game.state import Table
from mjlab.game.view import View
from mjlab.game.walls import reshuffle
from mjlab.hands.readings import NONE
from mjlab.players import balanced
from mjlab.players.obvious import discard_of
from mjlab.players.registry import Who, player
from mjlab.rules.rulesets import Rules, RuleSet
from mjlab.runs.bits import pop_lowest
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
    folds: bool  # whether that seat gives up the hand
    unseen: bool  # whether the others play as if it were not in riichi


class Outcome(NamedTuple):
    """For the asked seat, as means over the rollouts."""

    gain: float
    wins: float
    received: float  # the gain, counting only the hands in which it is positive
    others_win: float  # without its dealing in,
    payment: float  # what it pays for those,
    dealt_in: float  # and for dealing in
    ready: float  # at any time


@inlined
def _safest(view: View, memory: balanced.Memory) -> int:
    """Pass, or let the cheapest tile go. A tile's other copies are then safe."""
    discards, cheapest, choice = view.own.legal.discards, np.inf, PASS
    balanced.read_danger(view, memory)
    while discards:
        kind, discards = pop_lowest(discards)
        cost = memory.costs[kind] / view.own.counts[kind]
        if cost < cheapest:
            cheapest, choice = cost, discard_of(view.own, kind, 0)
    return choice


@inlined
def _next_move(engine: Engine, fork: Fork) -> int:
    seat, view = fork.table.asked, view_of(engine, engine.table.asked)
    if fork.folds and view.own.seat == seat:
        return _safest(view, fork.player)
    declared = view.public.riichi[seat]
    if fork.unseen and view.own.seat != seat:
        view.public.riichi[seat] = 0
    move = balanced.move(view, fork.player)
    view.public.riichi[seat] = declared
    return move


@routine
def _roll_out(engine: Engine, fork: Fork, move: int, first_shuffle: int) -> Outcome:
    """Summed over the rollouts."""
    table, seat = engine.table, fork.table.asked
    gains = wins = received = others_win = payment = dealt_in = ready = 0.0
    for shuffle in range(first_shuffle, first_shuffle + ROLLOUTS):
        copy_record(table, fork.table)
        branch(fork.shuffles, shuffle, engine.scratch.stream)
        reshuffle(engine)
        if move != NONE:
            advance(engine, move)
        was_ready = False
        while table.phase != OVER:
            advance(engine, _next_move(engine, fork))
            was_ready |= table.own[seat].waits != 0
        ready += was_ready
        gain, other_won, at_fault = hand_gain(table, seat), False, False
        for event in engine.log.events[fork.table.logged : table.logged]:
            if event[0] == COLLECTED and event[1] == seat:
                wins += 1
            elif event[0] == WON and event[1] != seat:
                other_won, at_fault = True, event[3] == seat
        gains, received = gains + gain, received + max(gain, 0)
        if at_fault:
            dealt_in -= gain
        elif other_won:
            others_win, payment = others_win + 1, payment - gain
    return Outcome(gains, wins, received, others_win, payment, dealt_in, ready)


def among_balanced(
    rules: Rules, choose: Callable[[Position], str | None], seed: int, **seating: Any
) -> Session:
    """A table where one seat asks `choose`. Where that gives no move, `balanced` plays."""
    table: list[Who] = [player(choose, base="balanced"), *["balanced"] * 3]
    return Session(seat_players(rules, table, **seating), seed)


class Rollouts:
    """For one chunk of a run."""

    def __init__(self, rules: RuleSet, seed: int, chunk: int) -> None:
        self.engine, self.fork, self.first = Engine.new(rules.record), Fork(), -ROLLOUTS
        self.fork["player"] = balanced.prepare(rules, player("balanced"), seed)
        self.fork["shuffles"] = streams(seed, chunk, _AFTER_THE_TABLES + 1)[:, -1]

    def fork_at(self, table: Table) -> None:
        """Start from this table, with new shuffles."""
        self.fork["table"], self.first = table, self.first + ROLLOUTS

    def outcome(self, move: int = NONE, *, folds: bool = False, unseen: bool = False) -> Outcome:
        """Of the asked seat's move at the fork; by default, of the one that it would make."""
        self.fork["folds"], self.fork["unseen"] = folds, unseen
        sums = _roll_out(self.engine, self.fork, move, self.first)
        return Outcome(*(total / ROLLOUTS for total in sums))
