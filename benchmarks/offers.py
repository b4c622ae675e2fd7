"""Offers with nothing stored: rare patterns, long hands, Stop, and the search against Python."""

import _thread
import sys
import threading
import time
from pathlib import Path

from timing import best_of, memory, ratio, wait

from mjlab import offers, walls
from mjlab.chances.offers.given import which_offer
from mjlab.rules.patterns import Pattern, library

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))
from plain_offers import Twin

SEED = 1  # only seed 0's results are stored
SAMPLE = [library()[name] for name in ("any_hand", "all_triplets", "pure_straight", "edge_wait")]
ALONE = ["four_identical_sequences", "four_kongs", "two_concealed_kongs", "true_nine_gates"]
COMMON = [
    "all_triplets",
    "mixed_one_suit",
    "all_sequences",
    "pure_straight",
    "edge_wait",
    "one_kong",
    "tile_hog",
    "pure_triple_chow",
]
LONG = [12, 18, 24, 30]  # turns
NEW = Pattern("a new pattern", "hand.kongs.like('1a 3b') & hand.closed_wait")


def against_plain_python():
    rows, twin = walls(300, array=True), Twin(SAMPLE)

    def fast():
        found = {pattern.name: which_offer(rows, pattern) for pattern in SAMPLE}
        return [{name for name in found if found[name][row]} for row in range(len(rows))]

    def plain():
        return [twin.offered(wall) for wall in rows]

    assert fast() == plain()
    seconds = best_of(2, mjlab=fast, plain=plain)
    print(f"{len(rows)} walls and {len(SAMPLE)} patterns; they agree wall by wall")
    return ratio("offers against plain Python", seconds["plain"] / seconds["mjlab"], target=10)


def timed(*patterns):
    start = time.perf_counter()
    frame = offers(*patterns, shapes="mcr", seed=SEED).frame
    assert (frame.error <= 0.1 * frame.chance).all()
    return time.perf_counter() - start


def long_hand(name, shapes):
    """The slowest of these lengths, in processor time shared between two cores."""
    seconds = {}
    for turns in LONG:
        start = time.process_time()
        offers(name, shapes=shapes, turns=turns, seed=SEED)
        seconds[turns] = (time.process_time() - start) / 2
    turns = max(seconds, key=seconds.get)
    return wait(f"{name}, {shapes}, {turns} turns", seconds[turns], limit=10)


def work_after_stop(after=2):
    """How long the threads live on, in a long run of long hands."""
    start = time.perf_counter()
    threading.Timer(after, _thread.interrupt_main).start()
    assert offers("tile_hog", shapes="taiwanese", turns=20, error=0.001, seed=SEED).stopped
    for thread in threading.enumerate():
        if thread.name.startswith("mjlab"):
            thread.join()
    return wait("work after Stop", time.perf_counter() - start - after, limit=0.5)


def stop(after=5):
    """Late enough that some pattern is finished, and so is kept."""
    start = time.perf_counter()
    threading.Timer(after, _thread.interrupt_main).start()
    assert offers(shapes="mcr", seed=SEED).stopped
    return wait("Stop", time.perf_counter() - start - after, limit=0.5)


if __name__ == "__main__":
    offers("thirteen_orphans", shapes="mcr", seed=SEED)  # compile
    met = [against_plain_python()]
    met += [wait(one.name, timed(one), limit=5) for one in (*map(library().get, ALONE), NEW)]
    met += [long_hand(name, shapes) for shapes in ("standard", "taiwanese") for name in COMMON]
    met += [wait("all of MCR", timed(), limit=120), stop(), work_after_stop(), memory(limit=2)]
    sys.exit(not all(met))
