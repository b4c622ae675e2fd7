"""The interface: what a player is, and what a style of play must provide."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from mjlab.decisions.aims.tuned import Constants
from mjlab.game.position import Position
from mjlab.game.view import View
from mjlab.players.networks.network import Network
from mjlab.rules.patterns import Pattern
from mjlab.rules.rulesets import RuleSet
from mjlab.runs.layout import Record


class Program(NamedTuple):
    """An outside program."""

    command: tuple[str, ...]
    timeout: float  # seconds for each answer
    cwd: str | None
    protocol: str


@dataclass(frozen=True)
class Player:
    """A style and its habits, and perhaps a user's function or a program that overrules it."""

    name: str
    style: str
    function: Callable[[Position], str | None] | None = None
    chased: Pattern | None = None
    haste: float = 0.7
    patience: float = 1.1
    caution: float = 1.0
    network: Network | None = None
    worlds: int = 32
    trust: float = 64.0
    program: Program | None = None
    constants: Constants = ()  # in place of those that were tuned for the rule set

    @property
    def asks_python(self) -> bool:
        return bool(self.function or self.program)


class Style(NamedTuple):
    """A compiled player.

    `prepare(rules, player, seed)` makes its memory: a record of all that it needs and may change.
    `move(view, memory)` is a routine that returns one of the moves in `view.own.legal`. It must
    leave the view's table and tiles as it found them, and take any random numbers from
    `view.scratch.stream`. Seats with the same player share one memory.
    """

    prepare: Callable[[RuleSet, Player, int], Record]
    move: Callable[[View, Any], int]
    chunk: int  # hands to a chunk of a run: about a tenth of a second's worth
    habits: tuple[str, ...] = ()  # the fields of `Player` that users may set
