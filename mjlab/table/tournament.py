"""Many matches, with the seats rotated, and each player's mean place."""

from contextlib import closing
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from mjlab.rules.rulesets import Rules, RuleSet
from mjlab.runs.chunks import Job, run
from mjlab.runs.display import Parts, Report
from mjlab.runs.executors import Executor
from mjlab.runs.inputs import Number, whole_number
from mjlab.runs.intervals import BATCHES, estimate
from mjlab.runs.layout import Ints
from mjlab.runs.streams import MAX_SEED
from mjlab.table.match import MAX_MATCH, play_match
from mjlab.table.results import tidy
from mjlab.table.seating import Players, Seating, seat_players

MAX_MATCHES, CHUNK = 10**8, 4  # a chunk is one turn of the seats
FACTS = ["place", "score", "first", "last", "matches"]


@dataclass(frozen=True, repr=False, eq=False)
class Tournament(Report):
    rules: RuleSet
    players: tuple[str, ...]
    matches: int
    seed: int
    stopped: bool
    _totals: Ints  # [batch of walls, player, seat at the start, fact]

    @property
    def batches(self) -> pd.DataFrame:
        """Totals by batch of walls, player and starting seat, for `estimate`."""
        return tidy(self._totals, self.players, FACTS)

    @property
    def frame(self) -> pd.DataFrame:
        """A row for each player as given. Errors are standard errors."""
        batches = self.batches
        place, score, first, last = (
            estimate(batches, fact, per="matches", by="player") for fact in FACTS[:-1]
        )
        columns = {
            "mean_place": place["mean"],
            "place_error": place.error,
            "mean_score": score["mean"],
            "score_error": score.error,
            "first_rate": first["mean"],
            "last_rate": last["mean"],
        }
        return pd.DataFrame(columns)

    def _title(self) -> str:
        run = f"seed {self.seed}, stopped early" if self.stopped else f"seed {self.seed}"
        return f"{self.rules.name}: {self.matches:,} matches ({run})"

    def _shown(self) -> pd.DataFrame:
        frame, forms = self.frame, ["{:.2f}"] * 2 + ["{:,.0f}"] * 2 + ["{:.1%}"] * 2
        cells = {name: frame[name].map(form.format, "ignore") for name, form in zip(frame, forms)}
        return pd.DataFrame(cells, dtype=object).fillna("").reset_index()

    def _parts(self) -> Parts:
        return [self._title(), self._shown()]


def play_chunk(seed: int, chunk: int, matches: int, seating: Seating) -> Ints:
    totals, seats = np.zeros((BATCHES, 4, 4, len(FACTS)), np.int64), np.arange(4)
    for number in range(matches):
        dealer = number % 4  # the player who deals first
        table = replace(seating, players=seating.players[dealer:] + seating.players[:dealer])
        walls = (chunk * CHUNK + number) // seating.repeats
        scores = np.array(play_match(table, seed, walls * MAX_MATCH).scores)
        order = (-scores).argsort(kind="stable")  # a tie: whoever dealt earlier
        places = 1 + order.argsort(kind="stable")
        found = places, scores, places == 1, places == 4, np.ones(4, np.int64)
        totals[walls % BATCHES, (seats + dealer) % 4, seats] += np.transpose(found)
    return totals


def tournament(
    rules: Rules,
    players: Players,
    matches: Number,
    *,
    seed: int = 0,
    workers: int | None = None,
    executor: Executor = None,
) -> Tournament:
    """Play whole matches, in which each player deals first in turn. See docs/playing.md.

    Unlike players meet each set of walls in all four seats, so `matches` is rounded up to a
    multiple of four.
    """
    matches = whole_number(matches, "matches", 1, MAX_MATCHES)
    seed = whole_number(seed, "seed", 0, MAX_SEED)
    seating = seat_players(rules, players, record=True)
    matches += -matches % seating.repeats
    job = Job(play_chunk, (seating,), seed=seed, size=matches, chunk=CHUNK, unit="matches")
    with closing(seating.processes):
        tally = run(job, workers=workers, executor=executor)
    about = seating.rules, seating.names, tally.size, seed, tally.size < matches
    return Tournament(*about, tally.counts)
