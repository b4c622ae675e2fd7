"""The census from an empty cache, its Stop, and its kernel against plain Python on a sample."""

import _thread
import importlib
import sys
import threading
import time
from pathlib import Path
from unittest.mock import patch

from timing import best_of, memory, ratio, wait

from mjlab import census, count
from mjlab.balance.parts import parts
from mjlab.rules.patterns import Pattern, library

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))
from plain_census import PATTERNS, parts_of, plain_census

module = importlib.import_module("mjlab.balance.census")
STRUCTURAL = [name for name, pattern in library().items() if pattern.structural]
NEW = Pattern("new", "hand.chows.like('1a 3b') & (hand.pair & 'dragons')")
SAMPLE = [*range(14), 31]


def against_plain_python():
    some = parts_of(SAMPLE)
    with patch.object(module, "parts", lambda: some):
        hands, overlaps = plain_census(SAMPLE)
        assert census(*PATTERNS).overlaps.to_dict() == overlaps
        seconds = best_of(2, mjlab=lambda: census(*PATTERNS), plain=lambda: plain_census(SAMPLE))
    print(f"A sample of {hands:,} hands and {len(PATTERNS)} patterns; the counts agree")
    return ratio("census against plain Python", seconds["plain"] / seconds["mjlab"], target=10)


def waits():
    seconds = best_of(
        2,
        parts=lambda: (parts.cache_clear(), parts()),
        new=lambda: count(NEW),
        whole=lambda: census(*STRUCTURAL, shapes="standard"),
        mcr=lambda: census(shapes="mcr"),
    )
    print(f"the table of parts, once in a session: {seconds['parts']:.3f} s")
    return [
        wait("a new pattern", seconds["new"], limit=1),
        wait(f"{len(STRUCTURAL)} patterns and their pairs", seconds["whole"], limit=10),
        wait("MCR's patterns and pairs, in all its shapes", seconds["mcr"], limit=10),
    ]


def stop():
    start = time.perf_counter()
    threading.Timer(1, _thread.interrupt_main).start()
    try:
        census(shapes="mcr")
        time.sleep(1)  # on a machine that has finished by now
    except KeyboardInterrupt:
        pass
    return wait("Stop", time.perf_counter() - start - 1, limit=0.5)


if __name__ == "__main__":
    with patch.object(module, "cached_arrays", lambda _, key, compute: compute()):
        sys.exit(not all([against_plain_python(), *waits(), stop(), memory(limit=2)]))
