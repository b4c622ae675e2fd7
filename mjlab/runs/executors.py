"""Where chunks run: threads on this machine, or the user's own executor, such as Dask's."""

import logging
import os
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, NamedTuple

from mjlab.runs.identity import difference
from mjlab.runs.inputs import how_to_install, whole_number
from mjlab.runs.version import __version__

Executor = Any  # of `concurrent.futures`, a Dask client, or None for threads of our own
Client = Any  # Dask's, which is optional

MAX_WORKERS = 4096
PATIENCE = 60.0  # seconds that a cluster may be without workers
CONNECT = 10.0  # seconds that a scheduler may take to answer


class Pool(NamedTuple):
    executor: Executor
    width: Callable[[], int]  # how many chunks it can work on now; a cluster's changes


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def pool(workers: int | None, executor: Executor) -> Iterator[Pool]:
    """Threads of our own, or else the user's executor or Dask client, which is left running."""
    if workers is not None:
        workers = whole_number(workers, "workers", 1, MAX_WORKERS)
    if executor is None:
        threads = ThreadPoolExecutor(workers or cores(), "mjlab")
        try:
            yield Pool(threads, lambda: workers or cores())
        finally:
            threads.shutdown(wait=False)  # Stop must not wait for a chunk that is compiling
        return
    if hasattr(executor, "get_executor"):
        executor = executor.get_executor(pure=False)
    if not hasattr(executor, "submit"):
        raise ValueError(
            f"executor must be a concurrent.futures executor or a Dask client, not {executor!r}"
        )
    client = getattr(executor, "_client", None)
    if client is None:
        yield Pool(executor, lambda: workers or cores())
        return
    try:
        yield Pool(executor, _cluster_width(client))
    except Exception as error:  # Dask has many ways to say that its scheduler has gone
        if not isinstance(error, CancelledError) and _answers(client):
            raise
        raise ConnectionError("the Dask scheduler has gone away, or cancelled the work") from error


def _answers(client: Client) -> bool:
    try:
        client.nthreads()
    except Exception:
        return False
    return True


def _cluster_width(client: Client) -> Callable[[], int]:
    """Counts a cluster's threads, and checks each worker as it joins.

    Dask itself would wait for ever with no workers.
    """
    threads, asked, last_seen = 0, float("-inf"), time.monotonic()
    checked: set[str] = set()

    def width() -> int:
        nonlocal threads, asked, last_seen
        now = time.monotonic()
        if now - asked > 0.2:  # sooner than a new worker can import mjlab and finish a chunk
            workers = client.nthreads()
            if joined := workers.keys() - checked:
                checked.update(_check_workers(client, sorted(joined)))
            threads, asked = sum(workers.values()), now
        if threads:
            last_seen = now
        elif now - last_seen > PATIENCE:
            raise ConnectionError(
                f"the Dask cluster has had no workers for {PATIENCE:g} s: "
                "start some with `dask worker ADDRESS`"
            )
        return max(threads, 1)

    return width


def _check_workers(client: Client, addresses: list[str]) -> list[str]:
    """Refuse workers whose mjlab could give other results. Returns those that answered."""

    def ask() -> dict[str, str]:  # nested, so that it is sent whole to a worker without mjlab
        try:
            from mjlab.runs.identity import identity
        except ImportError:
            return {}
        return identity()

    answers = client.run(ask, workers=addresses, on_error="return")
    # A worker that has just died gives an OSError, and Dask will repeat its chunks.
    alive = {worker: said for worker, said in answers.items() if not isinstance(said, OSError)}
    faults = [
        f"{worker} has {fault}"
        for worker, said in alive.items()
        if (fault := difference(said) if isinstance(said, dict) else f"a broken mjlab ({said!r})")
    ]
    if faults:
        raise ValueError(
            f"Dask workers must have this very mjlab ({__version__}), but {'; '.join(faults)}: "
            "install it there, and restart them"
        )
    return list(alive)


@contextmanager
def cluster(address: str | None) -> Iterator[Client]:
    """A client of the Dask scheduler at this address, or None without one."""
    if address is None:
        yield None
        return
    try:
        import distributed
    except ImportError:
        mend = how_to_install("dask[distributed]")
        raise ValueError(f"a scheduler needs Dask: {mend}") from None
    try:
        client = distributed.Client(address, timeout=CONNECT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ValueError(f"no Dask scheduler answers at {address}: {error}") from None
    # A lost scheduler is reported in one line, by `pool`.
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
    with client:
        yield client
