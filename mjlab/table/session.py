"""A stretch of hands at one table: the kernel's memory, and the answers that it needs of Python."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import numpy as np

from mjlab.decisions.danger.hidden_hands import read_opponent
from mjlab.decisions.danger.models import model_for
from mjlab.game import engine as phases
from mjlab.game.engine import advance, set_position
from mjlab.game.events import Engine
from mjlab.game.log import Game, Standing
from mjlab.game.moves import PASS
from mjlab.game.position import Position
from mjlab.game.walls import determinise
from mjlab.hands.readings import NONE
from mjlab.players.registry import STYLES
from mjlab.runs.jit import address_of, direct
from mjlab.runs.layout import place_of
from mjlab.runs.streams import streams
from mjlab.table.bots import Conversation
from mjlab.table.facts import Counters
from mjlab.table.loop import FINISHED, HAND_OVER, Loop, play_on
from mjlab.table.seating import Seating


class Session:
    def __init__(self, seating: Seating, seed: int) -> None:
        self.seating, rules, players = seating, seating.rules, seating.players
        self.engine, self.counters = Engine.new(rules.record), Counters.empty(len(rules.order))
        self.loop = loop = Loop()
        firsts = [players.index(one) for one in players]  # seats with one player share a memory
        made = {n: STYLES[players[n].style].prepare(rules, players[n], seed) for n in set(firsts)}
        self.memories = [made[first] for first in firsts]
        for seated, one, memory in zip(loop["players"], players, self.memories):
            seated["move"] = address_of(STYLES[one.style].move, self.engine.view(0), memory)
            seated["memory"], seated["has_function"] = place_of(memory), one.asks_python
        loop["wall_streams"], loop["player_streams"] = streams(seed, 0, 2).T
        self.bots: dict[int, Conversation] = {}  # by the player's number
        loop["repeats"] = seating.repeats
        loop["pauses"] = seating.record or seating.has_bots
        loop["viewer"], loop["first_move"], loop["rotates"] = NONE, seating.first_move, True
        self.begin(Standing.first(rules))
        if seating.start:
            lay_start(self.engine, seating.start)
            loop["start"], loop["rotates"] = self.engine.table, False
            loop["viewer"] = loop["turned"] = seating.start.own["seat"]
            view, model = seating.start.view, model_for(seating.start.rules)
            for seat in range(4):
                if seat != loop["viewer"]:
                    read_opponent(view, model, seat, loop["opponents"][seat])
        self._play_on = direct(play_on, self.engine, loop, self.counters)

    @contextmanager
    def with_bots(self) -> Iterator[None]:
        """To the outside programs at the table, the hands played within this are one game."""
        processes = self.seating.processes
        with ExitStack() as stack:
            for actor, one in enumerate(self.seating.players):
                if one.program:
                    process = processes.start(one.name, one.program, actor)
                    stack.callback(processes.end, process)
                    self.bots[actor] = Conversation(process, actor)
            for bot in self.bots.values():
                bot.begin(self.seating.names, self.seating.rules)
            yield
            for bot in self.bots.values():
                bot.end()

    def begin(self, setting: Standing) -> None:
        """Start the next hands from this setting."""
        self.setting = setting
        setting.lay_on(self.loop["start"], self.seating.rules)

    def games(self, first: int, hands: int) -> Iterator[Game]:
        """Play these hands, yielding each if they are being recorded."""
        self.loop["hand"], self.loop["last"] = first, first + hands
        while (reason := self._play_on()) != FINISHED:
            if reason != HAND_OVER:
                self.loop["move"] = self._ask()
                continue
            game = self.game()
            for bot in self.bots.values():
                bot.end_hand(game)
            if self.seating.record:
                yield game

    def game(self) -> Game:
        """The present hand, as far as it has gone."""
        log, names = self.engine.events, self.seating.names
        log = log.astype(np.int32 if abs(log).max() < 2**31 else np.int64)  # to save memory
        return Game(self.seating.rules, names, int(self.loop["turned"]), self.setting, log)

    def _ask(self) -> int:
        seat, move = int(self.engine.table["asked"]), int(self.loop["move"])
        number = (seat - int(self.loop["turned"])) % 4
        player, view = self.seating.players[number], self.engine.view(seat)
        if move == NONE:  # under plain `njit`, the kernel cannot call a style
            own_view = view._replace(scratch=self.loop["scratch"])
            move = STYLES[player.style].move(own_view, self.memories[number])
        if not player.asks_python:
            return move
        seen = Position(self.seating.rules, view.public.copy(), view.own.copy(), move)
        if not player.function:
            move, keeps_drawn = self.bots[number].move(self.game(), seen)
            if keeps_drawn:  # or the engine would take the discard for the tile just drawn
                view.own["drawn"] = NONE
            return move
        answer = player.function(seen)
        try:
            return move if answer is None else seen.code_of(answer)
        except ValueError as error:
            raise ValueError(f"player {player.name}: {error}") from None


def lay_start(engine: Engine, start: Position) -> None:
    """Set the table to go on from a position. The engine lists the moves again where it can."""
    set_position(engine, start.public, start.own)
    table = engine.table
    if start.drawn:
        table["phase"] = phases.OPENING
    elif start.offer:
        table["phase"] = phases.OFFERING
    elif not start.discards:
        table["phase"], table["turn"] = phases.DRAWING, start.own["seat"]


def first_moves(seating: Seating, start: Position) -> list[int]:
    """The moves that the table itself offers at the start. A position's own may be narrowed."""
    engine, seat = Engine.new(seating.rules.record), int(start.own["seat"])
    table = engine.table
    lay_start(engine, start)
    engine.scratch["stream"] = streams(0, 0, 1)[:, 0]
    determinise(engine, seat)
    while table["phase"] != phases.OVER and not table["logged"]:
        if table["phase"] in (phases.ASKING_TURN, phases.ASKING_CLAIM) and table["asked"] == seat:
            return list(Position(seating.rules, table["public"], table["own"][seat]).codes.values())
        advance(engine, PASS)
    return []
