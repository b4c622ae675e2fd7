"""The `learned` and `search` players at work, with their own memory.

The table asks them as it asks a user's function, so other players never wait for their kernels
to compile.
"""

from typing import Any

import numpy as np

from mjlab.hands.kernels import tables
from mjlab.rules.rulesets import RuleSet
from mjlab.rules.view import RIICHI
from mjlab.runs.jit import direct
from mjlab.runs.streams import streams
from mjlab.table import engine
from mjlab.table.events import clear
from mjlab.table.network import THOUGHTS, learned_move
from mjlab.table.plans import plan_for
from mjlab.table.players import Player
from mjlab.table.search import NODE, WIDTH, search
from mjlab.table.session import SESSION, STATE
from mjlab.table.slate import SLATE, unit_of
from mjlab.table.worlds import GUESS


class Thinker:
    def __init__(self, rules: RuleSet, who: Player, seed: int = 0) -> None:
        memory = np.zeros(1, SESSION)
        self.who, self.state = who, memory[0]
        self.state["players"][0], self.state["streams"] = who.record(rules), streams(seed, 1, 2).T
        self.slate, self.thoughts = np.zeros(1, SLATE)[0], np.zeros(1, THOUGHTS)[0]
        self.tree = np.zeros(2 * WIDTH * who.worlds + 2, NODE)
        plan, state = plan_for(rules, True, None), self.state
        self.unit = unit_of(rules.record, plan)
        known, words = (rules.record, tables()), (memory.view(np.int64), np.zeros(STATE, np.int64))
        head = self.slate, who.network_for(rules)._weights, self.thoughts
        desk = state["players"][0], plan, state["desk"], state["mind"]
        self.learned = direct(learned_move, *known, *desk, *head)
        self.search = direct(
            search, *known, plan, state, *words, *head, np.zeros(4, GUESS), self.tree
        )

    def move(self, public: Any, own: Any) -> int:
        """Afterwards the slate is empty if the move was obvious."""
        move = self.learned(public, own)
        if self.who.style == "learned" or not self.slate["size"]:
            return move
        self.lay(public, own)
        return self.search(self.who.worlds, float(self.who.trust))

    def lay(self, public: Any, own: Any) -> None:
        """Set the starting table, on which the other seats hold nothing."""
        table, seat = self.state["start"], own["seat"]
        clear(table)
        table["public"], table["own"][seat] = public, own
        table["own"]["how"] |= (public["riichi"] > 0) * RIICHI
        self.state["viewer"] = table["asked"] = seat
        table["turn"] = seat if own["discards"] else public["offerer"]
        table["phase"] = engine.ASKING_TURN if own["discards"] else engine.ASKING_CLAIM
