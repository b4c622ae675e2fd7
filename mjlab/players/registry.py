"""The built-in styles, and players as users name them."""

import math
import numbers
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from mjlab.game.position import Position
from mjlab.players import balanced, fast, random
from mjlab.players.networks import learned, search
from mjlab.players.networks.network import Network, load_network
from mjlab.players.player import Player, Style
from mjlab.rules.patterns import Pattern, find
from mjlab.runs.files import Where
from mjlab.runs.inputs import plain, unknown, whole_number

STYLES = {
    "random": Style(random.prepare, random.move, 1000),
    "fast": Style(fast.prepare, fast.move, 1000),
    "balanced": Style(balanced.prepare, balanced.move, 100, ("haste", "patience", "caution")),
    "learned": Style(learned.prepare, learned.move, 100, ("network",)),
    "search": Style(search.prepare, search.move, 4, ("network", "worlds", "trust")),
}

# A style's name, a network or its file, a function, or a player already made.
Who = Where | Network | Callable[[Position], str | None] | Player


def player(
    who: Who = "balanced",
    *,
    base: Who = "fast",
    name: str | None = None,
    network: Network | Where | None = None,
    **habits: Any,
) -> Player:
    """A built-in player with other habits, or a function with a `base` player behind it.

    The function takes a position and returns one of its `.options`, or None to follow the base.
    `network`, or its file, replaces the shipped one of "learned" or "search".
    """
    if isinstance(who, Player):
        found = who
    elif isinstance(who, Network):
        found = Player("learned", "learned", network=who)
    elif callable(who):
        found = replace(player(base), name=getattr(who, "__name__", "own"), function=who)
        if found.program:
            raise ValueError("a bot keeps track of its own moves, so no function can overrule it")
    elif isinstance(who, str) and plain(who) in STYLES:
        found = Player(plain(who), plain(who))
    elif str(who).lower().endswith(".json"):
        found = Player(Path(who).stem, "learned", network=load_network(who))
    else:
        raise ValueError(unknown("player", who, STYLES, "(or give a function)"))
    if network is not None:
        habits["network"] = network
    habits = {habit: _checked(found.style, habit, value) for habit, value in habits.items()}
    return replace(found, name=str(name or found.name), **habits)


def _checked(style: str, habit: str, value: Any) -> object:
    owners = [name for name, row in STYLES.items() if habit in row.habits]
    if not owners:
        known = dict.fromkeys(one for row in STYLES.values() for one in row.habits)
        raise ValueError(unknown("habit", habit, known))
    if style not in owners:
        whose = " and ".join(owners)
        if habit == "network":
            raise ValueError(f"only {whose} use a network, not {style}")
        raise ValueError(f"{habit} is a habit of the {whose} player, not of {style}")
    if habit == "network":
        return value if isinstance(value, Network) else load_network(value)
    if habit == "worlds":
        return whole_number(value, habit, 1, search.MAX_WORLDS)
    if not isinstance(value, numbers.Real) or not 0 <= float(value) < math.inf:
        raise ValueError(f"{habit} must be a number from 0 up, not {value!r}")
    return value


def chaser(pattern: str | Pattern) -> Player:
    """A player who plays for this pattern alone, and takes no win without it."""
    found = find(pattern)
    if not found.structural:
        raise ValueError(f"{found.name} depends on kongs or the course of play, so it has no aims")
    return Player(f"chasing {found.name}", "balanced", chased=found, patience=1, caution=0)


def four(players: Who | Sequence[Who]) -> tuple[Player, ...]:
    """Four players, from four or from one for all."""
    given = players if isinstance(players, list | tuple) else [player(players)] * 4  # type: ignore[arg-type]
    if len(given) != 4:
        raise ValueError(f"a table needs four players, not {len(given)}")
    return tuple(map(player, given))
