"""Rebalancing MCR on all cores, beside the time that its hands alone take to play; and its Stop."""

import _thread
import contextlib
import sys
import threading
import time
from unittest.mock import patch

from timing import best_of, wait

from mjlab import rebalance
from mjlab.studies import playtest
from mjlab.studies.rebalancing import evidence


def whole():
    played, playing = evidence.play, []

    def timed(*args, **options):
        start = time.perf_counter()
        found = played(*args, **options)
        playing.append(time.perf_counter() - start)
        return found

    with patch.object(evidence, "play", timed), patch.object(playtest, "play", timed):
        seconds = best_of(1, mcr=lambda: rebalance("mcr", seed=2))["mcr"]
    print(f"{seconds / sum(playing):.2f} times as long as its {len(playing)} runs of play alone")
    return wait("rebalancing MCR", seconds, limit=60)


def stop():
    start = time.perf_counter()
    threading.Timer(5, _thread.interrupt_main).start()
    with contextlib.suppress(KeyboardInterrupt):
        rebalance("mcr")
    return wait("Stop", time.perf_counter() - start - 5, limit=0.5)


if __name__ == "__main__":
    sys.exit(not all([whole(), stop()]))
