"""Results too slow for a notebook, stored with the command, seeds and sizes that made them.

A study is a function that asks a `Runs` for its runs and works out a result from their counts. To
rebuild it, the runs are made; to load it, the same function is handed the stored counts. So only
counts are stored, and a later run may depend on an earlier one.
"""

import json
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

from mjlab.game.log import Game
from mjlab.rules.rulesets import Rules
from mjlab.runs import files
from mjlab.runs.afresh import recall
from mjlab.runs.chunks import Job, run
from mjlab.runs.executors import Executor
from mjlab.runs.progress import note
from mjlab.table.play import play
from mjlab.table.results import Played
from mjlab.table.seating import Players

FOLDER, VERSION = Path(__file__).with_name("results"), 1
FIRST_GAMES = 100  # recorded hands that are played again, to see whether a study is stale
R = TypeVar("R")


class Outcome(NamedTuple):
    """What a run keeps: whole numbers in lists and dicts, which every machine agrees on."""

    counts: Any
    first_size: int
    first_counts: Any


Work = Callable[..., Outcome]  # work(size, seed=, workers=, executor=)


def play_whole(rules: Rules, players: Players, hands: int, **options: Any) -> Played:
    """As `play`, but Stop keeps nothing: a part must not be stored as the whole."""
    played = play(rules, players, hands, **options)
    if played.stopped:
        raise KeyboardInterrupt
    return played


def _check(counts: object) -> int:
    return zlib.crc32(json.dumps(counts, sort_keys=True).encode())


@dataclass
class Runs:
    """Makes a study's runs, or with `where` None, reads them from `kept`."""

    command: str
    where: dict[str, Any] | None  # workers and executor
    kept: dict[str, Any] = field(default_factory=dict)
    work: dict[str, Work] = field(default_factory=dict)

    def run(self, label: str, work: Work, size: int, *, seed: int) -> Any:
        """The counts of any seeded run."""
        self.work[label] = work
        if self.where is not None:
            note(f"{label}: {size:,}")
            made = work(size, seed=seed, **self.where)
            first = {"size": made.first_size, "check": _check(made.first_counts)}
            self.kept[label] = {"size": size, "seed": seed, "first": first, "counts": made.counts}
        kept = self.kept.get(label, {})
        if (kept.get("size"), kept.get("seed")) != (size, seed):
            raise ValueError(f"no run {label!r} of this size and seed is stored: {self.command}")
        return kept["counts"]

    def job(self, label: str, job: Job) -> Any:
        """The counts of a job, as lists."""

        def work(size: int, *, seed: int, **where: Any) -> Outcome:
            tally = run(replace(job, size=size, seed=seed), whole=True, **where)
            return Outcome(tally.counts.tolist(), min(size, job.chunk), tally.first.tolist())

        return self.run(label, work, job.size, seed=job.seed)

    def play(
        self,
        label: str,
        rules: Rules,
        players: Players,
        hands: int,
        *,
        seed: int,
        keep: Callable[[Played], Any],
        **options: Any,
    ) -> Any:
        """The counts that `keep` takes from these hands."""

        def work(size: int, **where: Any) -> Outcome:
            played = play_whole(rules, players, size, **where, **options)
            return Outcome(keep(played), played.first_chunk.hands, keep(played.first_chunk))

        return self.run(label, work, hands, seed=seed)

    def games(
        self,
        label: str,
        rules: Rules,
        players: Players,
        hands: int,
        *,
        seed: int,
        keep: Callable[[list[Game]], Any],
    ) -> Any:
        """The counts that `keep` takes from the records of these hands."""

        def work(size: int, **where: Any) -> Outcome:
            games = play_whole(rules, players, size, record=True, **where).games
            return Outcome(keep(games), min(size, FIRST_GAMES), keep(games[:FIRST_GAMES]))

        return self.run(label, work, hands, seed=seed)

    def reproduces(self, label: str) -> bool:
        """Whether today's code gives this run's first chunk the stored counts."""
        kept = self.kept[label]
        again = self.work[label](kept["first"]["size"], seed=kept["seed"], workers=1, executor=None)
        return bool(_check(again.counts) == kept["first"]["check"])


@dataclass(frozen=True)
class Study(Generic[R]):
    name: str
    make: Callable[[Runs], R]

    @property
    def path(self) -> Path:
        return FOLDER / f"{self.name}.json"

    @property
    def command(self) -> str:
        return f"mjlab study {self.name}"

    def stored(self) -> dict[str, Any]:
        if not self.path.exists():
            raise ValueError(f"the study {self.name} is not stored: run {self.command}")
        return files.read_json(self.path, "study", VERSION)["runs"]

    def compute(self, **where: Any) -> dict[str, Any]:
        self.make(runs := Runs(self.command, where))
        return runs.kept

    def replay(self) -> tuple[R, Runs]:
        """The result from the stored counts, and the runs that it asked for."""
        runs = Runs(self.command, None, recall(self.name, self.stored, self.compute))
        return self.make(runs), runs

    def load(self) -> R:
        return self.replay()[0]

    def rebuild(self, *, workers: int | None = None, executor: Executor = None) -> Path:
        """Make every run again. The stored file is replaced only when all have finished."""
        files.check_writable(self.path, overwrite=True)
        runs = self.compute(workers=workers, executor=executor)
        text = files.to_json("study", VERSION, {"command": self.command, "runs": runs})
        return files.write(self.path, text, overwrite=True)
