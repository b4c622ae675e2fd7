"""Play many hands, on the one mechanism for long runs."""

from contextlib import closing
from typing import Any

import numpy as np

from mjlab.game.log import Game
from mjlab.game.moves import PASS
from mjlab.game.position import Position
from mjlab.hands.readings import NONE
from mjlab.rules.rulesets import Rules
from mjlab.runs.chunks import Job, run
from mjlab.runs.executors import Executor
from mjlab.runs.inputs import Number, whole_number
from mjlab.runs.streams import MAX_SEED
from mjlab.table.results import Played, Totals
from mjlab.table.seating import Players, Seating, Watch, seat_players
from mjlab.table.session import Session, first_moves

MAX_HANDS, MAX_RECORDED = 10**9, 200_000


def _games_with_bots(session: Session, first: int, hands: int) -> list[Game]:
    """Each pass over the walls has fresh processes, so that none can know a wall's tiles."""
    repeats, facts = session.seating.repeats, session.counters.wall
    walls, games = np.zeros((hands // repeats, *facts.shape), facts.dtype), {}
    for turn in range(repeats):
        with session.with_bots():
            for hand, so_far in zip(range(first + turn, first + hands, repeats), walls):
                facts[:] = so_far  # the kernel sums a wall's hands as if they came in a row
                games[hand] = list(session.games(hand, 1))
                so_far[:] = facts
    return [game for hand in sorted(games) for game in games[hand]]


def play_chunk(seed: int, number: int, hands: int, seating: Seating) -> Totals:
    session, first = Session(seating, seed), number * seating.chunk
    if seating.has_bots:
        games = _games_with_bots(session, first, hands)
    else:
        games = list(session.games(first, hands))
    counted = session.counters
    return Totals(counted.sums, counted.batches, counted.histograms, counted.pairs, games)


def play(
    rules: Rules,
    players: Players,
    hands: Number,
    *,
    seed: int = 0,
    workers: int | None = None,
    executor: Executor = None,
    record: bool = False,
    watch: Watch = (),
    start: Position | None = None,
    first: str | None = None,
) -> Played:
    """Play separate hands, each in the East round from level scores. See docs/playing.md.

    Unlike players meet each wall in all four seats, so `hands` is rounded up to a multiple of four.
    `record` keeps every hand, and `watch` names more patterns to count. With `start`, every hand
    goes on from that position, the hidden tiles dealt afresh as `danger` believes them to lie; the
    first player has its seat and, if `first` is given, makes that move.
    """
    hands = whole_number(hands, "hands", 1, MAX_RECORDED if record else MAX_HANDS)
    seed = whole_number(seed, "seed", 0, MAX_SEED)
    if start is None and first is not None:
        raise ValueError("first is the first move from a position: give start too")
    if start is not None and (record or not isinstance(start, Position)):
        raise ValueError("start must be a position, and hands played from one cannot be recorded")
    if start is not None:
        start.check_not_over()
    move = start.code_of(first) if start and first is not None else NONE
    seating = seat_players(rules, players, watch, record=bool(record), start=start, first_move=move)
    if start and any(
        start.rules.settings[key] != value
        for key, value in seating.rules.settings.items()
        if key == "sets" or key.startswith("wall.")
    ):
        raise ValueError(f"the position is from {start.rules.name}, whose wall or hand differs")
    if start and move not in (NONE, PASS) and move not in first_moves(seating, start):
        raise ValueError(f"the table would not allow {first!r} here, under {seating.rules.name}")
    hands += -hands % seating.repeats
    task: Any = play_chunk  # its totals add up as counts do
    job = Job(task, (seating,), seed=seed, size=hands, chunk=seating.chunk, unit="hands")
    with closing(seating.processes):
        tally = run(job, workers=workers, executor=executor)
    about = seating.rules, seating.names, tally.size, seed, seating.repeats, tally.size < hands
    return Played(*about, tally.counts)  # type: ignore[arg-type]
