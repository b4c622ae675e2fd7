"""Play many hands, on the one mechanism for long runs."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from mjlab.hands.kernels import tables
from mjlab.hands.readings import NONE
from mjlab.rules.patterns import Pattern, find
from mjlab.rules.position import Position
from mjlab.rules.rulesets import Rules, RuleSet, ruleset
from mjlab.rules.view import PASS
from mjlab.runs.chunks import Job, run
from mjlab.runs.inputs import Number, whole_number
from mjlab.runs.jit import direct
from mjlab.runs.streams import MAX_SEED, streams
from mjlab.table import engine
from mjlab.table import session as s
from mjlab.table.games import Game, Setting
from mjlab.table.plans import plan_for
from mjlab.table.players import THINKERS, Player, four
from mjlab.table.results import Batch, Played
from mjlab.table.thinking import Thinker
from mjlab.table.walls import imagine

MAX_HANDS, MAX_RECORDED, MAX_WORTH = 10**9, 200_000, 100_000


@dataclass(frozen=True)
class Seating:
    """Who plays under which rules. It travels to each worker."""

    rules: RuleSet
    players: tuple[Player, ...]
    record: bool = False
    start: Position | None = None
    first_move: int = NONE

    @property
    def repeats(self) -> int:
        """Unlike players meet each wall four times, once in each seat."""
        return 1 if self.start or all(one == self.players[0] for one in self.players) else 4

    @property
    def plans(self) -> tuple[Any, ...]:
        return tuple(
            plan_for(self.rules, one.steers, one.chased and one.chased.name) for one in self.players
        )


class Session:
    """The kernel's memory for a stretch of hands."""

    def __init__(self, seating: Seating, seed: int) -> None:
        self.seating, rules = seating, seating.rules
        memory = np.zeros(1, s.SESSION)
        self.state = state = memory[0]
        state["players"] = [one.record(rules) for one in seating.players]
        state["streams"] = streams(seed, 0, 2).T
        state["repeats"], state["single"], state["pause"] = seating.repeats, 1, seating.record
        state["viewer"], state["first_move"] = NONE, seating.first_move
        self.begin(Setting(0, 0, 0, (rules.settings["match.start"],) * 4))
        if seating.start:
            _resume(state, seating.start)
        self.thinkers = [
            Thinker(rules, one, seed) if one.style in THINKERS else None for one in seating.players
        ]
        self.batch = Batch.empty(len(rules.order))
        wall = np.zeros_like(self.batch.sums[0, :4], np.int64)
        kept = memory.view(np.int64), wall, *self.batch.counts
        self.arguments = rules.record, tables(), seating.plans, state, *kept
        self.proceed = direct(s.proceed, *self.arguments)

    def begin(self, setting: Setting) -> None:
        self.setting = setting
        setting.lay_on(self.state["start"])

    def games(self, first: int, hands: int) -> Iterator[Game]:
        """Play these hands, yielding each if they are being recorded."""
        state, table, (rules, players) = self.state, self.state["table"], self._who
        state["hand"], state["last"] = first, first + hands
        while (reason := self.proceed()) != s.FINISHED:
            turned = int(state["turned"])
            if reason == s.HAND_OVER:
                log = table["log"][: table["logged"]]
                log = log.astype(np.int32 if abs(log).max() < 2**31 else np.int64)  # to save memory
                yield Game(rules, tuple(one.name for one in players), turned, self.setting, log)
                continue
            seat = int(table["asked"])
            asked, thinker = players[(seat - turned) % 4], self.thinkers[(seat - turned) % 4]
            if thinker:
                state["move"] = thinker.move(table["public"], table["own"][seat])
            if not asked.function:
                continue
            seen = Position(rules, table["public"].copy(), table["own"][seat].copy(), state["move"])
            if (move := asked.function(seen)) is not None:
                try:
                    state["move"] = seen._move(move)
                except ValueError as error:
                    raise ValueError(f"player {asked.name}: {error}") from None

    @property
    def _who(self) -> tuple[RuleSet, tuple[Player, ...]]:
        return self.seating.rules, self.seating.players


def _resume(state: Any, start: Position) -> None:
    """Begin each hand at a position, with the first player in its seat."""
    table, seat = state["start"], int(start._own["seat"])
    table["public"], table["own"][seat] = start._public, start._own
    table["own"]["how"] |= (start._public["riichi"] > 0) * engine.v.RIICHI
    state["viewer"] = state["turned"] = table["turn"] = table["asked"] = seat
    if start.hand.size % 3 == 2:
        table["phase"] = engine.OPENING if start.drawn else engine.ASKING_TURN
    elif start.offer:
        table["phase"], table["turn"] = engine.OFFERING, start._public["offerer"]
    else:
        table["phase"] = engine.DRAWING


def _first_moves(seating: Seating, start: Position) -> list[int]:
    """The moves that the table itself offers at the start. A position's own may be narrowed."""
    session = Session(seating, 0)
    table, rules = session.state["start"], seating.rules.record
    imagine(rules, tables(), table, table["asked"], session.state["streams"][0])
    while table["phase"] != engine.OVER and not table["logged"]:
        asking = table["phase"] in (engine.ASKING_TURN, engine.ASKING_CLAIM)
        if asking and table["asked"] == session.state["viewer"]:
            seen = Position(seating.rules, table["public"], table["own"][table["asked"]])
            return list(seen._moves.values())
        engine.advance(rules, tables(), table, PASS)
    return []


def play_chunk(seed: int, number: int, hands: int, seating: Seating, chunk: int) -> Batch:
    session = Session(seating, seed)
    session.batch.games.extend(session.games(number * chunk, hands))
    return session.batch


def seat(rules: Rules, players: Any, watch: Any = (), **more: Any) -> Seating:
    """Check the players, and add to the rules, at no value, each pattern that must be counted."""
    rules, players = ruleset(rules), four(players)
    one_only = isinstance(watch, str) or not isinstance(watch, Iterable)
    watched = [find(name, rules.patterns) for name in ([watch] if one_only else watch)]
    extra = {p: 0 for p in (*watched, *(one.chased for one in players)) if p}
    extra = {p: 0 for p in extra if p.name not in rules.entries}
    if extra:
        rules = rules.derive(name=rules.name, patterns=extra)
    if max(*rules.values.values(), *rules.settings["scale"], rules.settings["limit"]) > MAX_WORTH:
        raise ValueError(f"the table takes values and scales up to {MAX_WORTH:,}: divide them down")
    seating = Seating(rules, players, **more)
    tables(), seating.plans  # built once here, rather than by every thread at once
    return seating


def play(
    rules: Rules,
    players: Any,
    hands: Number,
    *,
    seed: int = 0,
    workers: int | None = None,
    executor: Any = None,
    record: bool = False,
    watch: str | Pattern | Sequence[str | Pattern] = (),
    start: Position | None = None,
    first: str | None = None,
) -> Played:
    """Play separate hands, each in the East round from level scores. See docs/table.md.

    Unlike players meet each wall in all four seats, so `hands` is rounded up to a multiple of four.
    `record` keeps every hand, and `watch` names more patterns to count. With `start`, every hand
    goes on from that position, the hidden tiles dealt afresh; the first player has its seat and,
    if `first` is given, makes that move.
    """
    hands = whole_number(hands, "hands", 1, MAX_RECORDED if record else MAX_HANDS)
    seed = whole_number(seed, "seed", 0, MAX_SEED)
    if start is None and first is not None:
        raise ValueError("first is the first move from a position: give start too")
    if start is not None and (record or not isinstance(start, Position)):
        raise ValueError("start must be a position, and hands played from one cannot be recorded")
    if start is not None:
        start._check_not_over()
    move = start._move(first) if start and first is not None else NONE
    seating = seat(rules, players, watch, record=bool(record), start=start, first_move=move)
    if start and any(
        start.rules.settings[key] != value
        for key, value in seating.rules.settings.items()
        if key == "sets" or key.startswith("wall.")
    ):
        raise ValueError(f"the position is from {start.rules.name}, whose wall or hand differs")
    if start and move not in (NONE, PASS) and move not in _first_moves(seating, start):
        raise ValueError(f"the table would not allow {first!r} here, under {seating.rules.name}")
    hands += -hands % seating.repeats
    slow = any(one.function or one.steers for one in seating.players)
    chunk = 4 if any(one.style == "search" for one in seating.players) else 100 if slow else 1000
    task: Any = play_chunk  # its batches add up as counts do
    job = Job(task, (seating, chunk), seed=seed, size=hands, chunk=chunk, unit="hands")
    tally = run(job, workers=workers, executor=executor)
    names = tuple(one.name for one in seating.players)
    about = seating.rules, names, tally.size, seed, seating.repeats, tally.size < hands
    return Played(*about, tally.counts, tally.first)  # type: ignore[arg-type]
