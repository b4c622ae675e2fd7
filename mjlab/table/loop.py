"""The kernel that plays hand after hand."""

import numpy as np

from mjlab.decisions.danger.hidden_hands import HiddenHand, determinise_by_belief
from mjlab.game.engine import ASKING_CLAIM, ASKING_TURN, OVER, advance
from mjlab.game.events import Engine
from mjlab.game.state import Table
from mjlab.game.view import Scratch, View
from mjlab.game.walls import new_hand
from mjlab.hands.readings import NONE
from mjlab.runs.jit import call_at, inlined, routine
from mjlab.runs.layout import Record, Rows, copy_record, field
from mjlab.runs.streams import Stream, branch
from mjlab.table.facts import Counters, close_wall, count_hand

FINISHED, ASKS, HAND_OVER = range(3)  # why the kernel has returned


class Seated(Record):
    """A player, as the kernel calls it."""

    move: int  # the address of its style's routine, or 0 if Python must call that
    memory: int  # an address
    has_function: bool  # which has the last word


class Loop(Record):
    players: Rows[Seated] = field(Seated, 4)
    scratch: Scratch  # the players' own: the engine's would show them hidden tiles
    start: Table  # each hand begins as a copy of this
    viewer: int  # the seat whose position that is, or NONE if the tiles are still to be dealt
    opponents: Rows[HiddenHand] = field(HiddenHand, 4)  # what the viewer believes of them
    first_move: int  # the viewer's, or NONE to leave it to the player
    wall_streams: Stream = field(np.uint64, 4)  # the parent of one for each wall
    player_streams: Stream = field(np.uint64, 4)  # and of one for each hand
    repeats: int  # hands to a wall
    rotates: bool  # whether the players move one seat on for each hand
    pauses: bool  # after each hand
    hand: int
    last: int  # the hand to stop before
    playing: bool  # whether a hand is under way
    turned: int  # the first player's seat
    move: int  # the asked seat's, once it is known


@inlined
def _begin_hand(engine: Engine, loop: Loop) -> None:
    wall = loop.hand // loop.repeats
    if loop.viewer == NONE:
        new_hand(engine, loop.start, loop.wall_streams, wall)
    else:
        copy_record(engine.table, loop.start)
        branch(loop.wall_streams, wall, engine.scratch.stream)
        determinise_by_belief(engine, loop.viewer, loop.opponents)
    branch(loop.player_streams, loop.hand, loop.scratch.stream)
    if loop.rotates:
        loop.turned = loop.hand % 4
    loop.playing, loop.move = True, NONE


@routine
def play_on(engine: Engine, loop: Loop, counters: Counters) -> int:
    """Play until the last hand is over, Python must give `loop.move`, or a pause is due."""
    table = engine.table
    while loop.playing or loop.hand < loop.last:
        if not loop.playing:
            _begin_hand(engine, loop)
        if loop.move == NONE and (table.phase == ASKING_TURN or table.phase == ASKING_CLAIM):
            player, own = loop.players[(table.asked - loop.turned) % 4], table.own[table.asked]
            if player.move:
                view = View(engine.rules, engine.tables, table.public, own, loop.scratch)
                loop.move = call_at(player.move, view, player.memory)
            if loop.first_move != NONE and table.asked == loop.viewer and not table.logged:
                loop.move = loop.first_move
            elif player.has_function or not player.move:
                return ASKS
        advance(engine, loop.move)
        loop.move = NONE
        if table.phase == OVER:
            count_hand(engine, loop.turned, loop.hand // loop.repeats, counters)
            loop.playing, loop.hand = False, loop.hand + 1
            if loop.hand % loop.repeats == 0:
                close_wall(counters)
            if loop.pauses:
                return HAND_OVER
    return FINISHED
