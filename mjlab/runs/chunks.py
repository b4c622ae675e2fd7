"""The one way to run something long: fixed chunks, whose counts are added up in order.

A chunk depends only on the seed and its number, so the workers cannot change the result. Chunks
are merged in order, so a stopped run is exactly a shorter run, and can be carried on later.
"""

import contextlib
import functools
import threading
import time
import zlib
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from mjlab.runs import files
from mjlab.runs.executors import Executor, pool
from mjlab.runs.progress import note, progress_bar, warn
from mjlab.runs.sources import cache_folder

Counts = NDArray[np.int64]
R = TypeVar("R")

SAVE_EVERY = 2.0  # seconds between checkpoints


@dataclass(frozen=True)
class Job:
    """`task(seed, chunk number, size of that chunk, *args)` returns one chunk's counts.

    They may be weighted counts, in floats, if the job keeps no checkpoint.
    The task is a plain module-level function, so that a worker imports it with its disk cache.
    """

    task: Callable[..., NDArray[Any]]
    args: tuple[Any, ...]
    seed: int
    size: int
    chunk: int
    unit: str

    def call(self, number: int) -> tuple[Any, ...]:
        size = min(self.chunk, self.size - number * self.chunk)
        return self.task, self.seed, number, size, *self.args

    def __str__(self) -> str:
        return "-".join(map(str, (self.unit, self.size, "seed", self.seed, *self.args)))


class Tally(NamedTuple):
    size: int
    counts: Counts
    first: Counts  # the first chunk's alone: repeating it shows whether a stored run is stale


class _Ending:
    """Tells the chunks that are still on this process's threads that their run is over."""

    def __init__(self) -> None:
        self.over = False
        self.halts: dict[int, Callable[[], None]] = {}  # by thread

    def work(self, task: Callable[..., Counts], *args: Any) -> Counts:
        token = _ending.set(self)
        try:
            return task(*args)
        finally:
            _ending.reset(token)

    def announce(self) -> None:
        self.over = True
        for halt in self.halts.copy().values():
            halt()


_ending: ContextVar[_Ending] = ContextVar("ending")


@contextlib.contextmanager
def stoppable(halt: Callable[[], None]) -> Iterator[None]:
    """For a task's long kernel: if the run ends first, its thread calls `halt` to cut that short.

    The block then raises CancelledError, so that nothing half done is kept.
    """
    ending, thread = _ending.get(_Ending()), threading.get_ident()
    ending.halts[thread] = halt
    try:
        if ending.over:
            halt()
        yield
    finally:
        del ending.halts[thread]
    if ending.over:
        raise CancelledError


def run(
    job: Job,
    *,
    workers: int | None = None,
    executor: Executor = None,
    checkpoint: Path | None = None,
    whole: bool = False,
) -> Tally:
    """Run a job, from its checkpoint if there is one. Stop returns the finished part.

    With `whole`, a part is of no use, and Stop raises KeyboardInterrupt.
    """
    tally = _resume(job, checkpoint) if checkpoint and checkpoint.exists() else None
    chunks = -(-job.size // job.chunk)
    submitted = -(-tally.size // job.chunk) if tally else 0
    flying: deque[Future[Counts]] = deque()
    ending = _Ending()
    saver = _Checkpoint(job, checkpoint) if checkpoint else None
    bar = progress_bar(job.size, job.unit, done=tally.size if tally else 0)
    try:
        with bar, pool(workers, executor) as (runner, width):
            while flying or submitted < chunks:
                room = 3 * width() - len(flying)
                for _ in range(min(room, chunks - submitted)):
                    task, *args = job.call(submitted)
                    if isinstance(runner, ThreadPoolExecutor):
                        task = functools.partial(ending.work, task)
                    flying.append(runner.submit(task, *args))
                    submitted += 1
                # Short waits, because on Windows a long one cannot be interrupted.
                if not wait([flying[0]], timeout=0.1).done:
                    continue
                counts = flying.popleft().result()
                size, total, first = tally or (0, 0, counts)
                # One assignment, so that Stop cannot land between the size and the counts.
                tally = Tally(min(size + job.chunk, job.size), total + counts, first)
                bar.update(tally.size - size)
                if saver and saver.due:
                    saver.save(tally)
    except KeyboardInterrupt:
        if tally is None or whole:
            raise
        note(f"Stopped after {tally.size:,} of {job.size:,} {job.unit}; these are kept.")
    finally:
        for future in flying:
            future.cancel()
        ending.announce()
        if saver and tally and (tally.size < job.size or saver.path.exists()):
            saver.save(tally)
    assert tally is not None
    return tally


def finished(result: R) -> R:
    """A run's result, unless Stop cut it short: a part must not be taken for the whole."""
    if getattr(result, "stopped", False):
        raise KeyboardInterrupt
    return result


def default_checkpoint(job: Job) -> Path | None:
    """A place in the cache that the same job will look in again, if the cache can be written."""
    folder = cache_folder(job.task.__module__)
    with contextlib.suppress(OSError, ValueError):
        folder.mkdir(parents=True, exist_ok=True)
        return files.check_writable(folder / f"{job}.json", overwrite=True)
    return None


class _Checkpoint:
    """Saves a run's progress. A failure costs only that, so it is mentioned once."""

    def __init__(self, job: Job, path: Path) -> None:
        self.job, self.path = job, path
        self.tried, self.warned = time.monotonic(), False

    @property
    def due(self) -> bool:
        return time.monotonic() - self.tried > SAVE_EVERY

    def save(self, tally: Tally) -> None:
        fields = {"job": str(self.job), "done": tally.size, "check": _check(tally)}
        fields["counts"] = tally.counts.tolist()
        try:
            files.write(self.path, files.to_json("checkpoint", 1, fields), overwrite=True)
        except (OSError, ValueError) as error:
            if not self.warned:
                warn(f"The checkpoint cannot be saved just now ({error}). The run goes on.")
            self.warned = True
        self.tried = time.monotonic()


def _check(tally: Tally) -> int:
    """Changes with any number in the tally, so that a damaged one is never carried on."""
    return zlib.crc32(str([tally.size, tally.counts.tolist(), tally.first.tolist()]).encode())


def _resume(job: Job, path: Path) -> Tally:
    fields = files.read_json(path, "checkpoint", 1)
    if fields.get("job") != str(job):
        raise ValueError(
            f"{path} belongs to another run ({fields.get('job')}): repeat that run's arguments, "
            "or name another checkpoint"
        )
    task, *args = job.call(0)
    first = task(*args)
    try:
        tally = Tally(int(fields["done"]), np.array(fields["counts"], np.int64), first)
        fits = fields["check"] == _check(tally)
    except (KeyError, TypeError, ValueError, OverflowError):
        fits = False
    if not fits:
        raise ValueError(f"{path} is damaged or from another version: delete it to start again")
    note(f"Resuming after {tally.size:,} of {job.size:,} {job.unit}.")
    return tally
