"""Who plays, under which rules, and from where."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from mjlab.game.position import Position
from mjlab.hands.kernels import tables
from mjlab.hands.readings import NONE
from mjlab.players.outside import Processes
from mjlab.players.player import Player
from mjlab.players.registry import STYLES, Who, four
from mjlab.records.mjai import check_rules
from mjlab.rules.patterns import Pattern, find
from mjlab.rules.rulesets import Rules, RuleSet, ruleset

MAX_WORTH = 100_000
FUNCTION_CHUNK = 100  # hands to a chunk, at most, when a user's function or a bot plays

Players = Who | Sequence[Who]
Watch = str | Pattern | Sequence[str | Pattern]


@dataclass(frozen=True)
class Seating:
    """It travels to each worker."""

    rules: RuleSet
    players: tuple[Player, ...]
    record: bool = False
    start: Position | None = None
    first_move: int = NONE
    processes: Processes = field(default_factory=Processes, compare=False)  # the bots'

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(one.name for one in self.players)

    @property
    def repeats(self) -> int:
        """Unlike players meet each wall four times, once in each seat."""
        return 1 if self.start or all(one == self.players[0] for one in self.players) else 4

    @property
    def has_bots(self) -> bool:
        return any(one.program for one in self.players)

    @property
    def chunk(self) -> int:
        if self.has_bots:  # each chunk starts them afresh, which may be slow
            return FUNCTION_CHUNK
        chunk = min(STYLES[one.style].chunk for one in self.players)
        slow = any(one.asks_python for one in self.players)
        return min(chunk, FUNCTION_CHUNK) if slow else chunk


def seat_players(rules: Rules, players: Players, watch: Watch = (), **more: Any) -> Seating:
    """Check the players, and add to the rules, at no value, each pattern that must be counted."""
    rules, seated = ruleset(rules), four(players)
    if any(one.program for one in seated):
        check_rules(rules)
        if more.get("start"):
            raise ValueError("a bot must see a hand from the deal: leave start out")
    several = isinstance(watch, Iterable) and not isinstance(watch, str)
    watched = [find(name, rules.patterns) for name in (watch if several else [watch])]  # type: ignore[arg-type, union-attr]
    counted = [*watched, *(one.chased for one in seated if one.chased)]
    if extra := {pattern: 0 for pattern in counted if pattern.name not in rules.entries}:
        rules = rules.derive(name=rules.name, patterns=extra)
    if max(*rules.values.values(), *rules.settings["scale"], rules.settings["limit"]) > MAX_WORTH:
        raise ValueError(f"the table takes values and scales up to {MAX_WORTH:,}: divide them down")
    # What is kept for next time is built here, rather than by every thread at once.
    tables()
    for one in seated:
        STYLES[one.style].prepare(rules, one, 0)
    return Seating(rules, seated, **more)
