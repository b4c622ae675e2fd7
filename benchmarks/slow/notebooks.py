"""Each notebook's time and peak memory, on an empty cache and then on a full one. Unix only.

Give numbers, such as 03 07, or the word lessons, to measure only those. A lesson is measured once
it is compiled, with all of its questions answered.
"""

import os
import sys
import tempfile
import time
from pathlib import Path

import nbformat

from mjlab.cli.book.notebooks import execute

BUDGETS = {"first": 90, "second": 30}  # seconds
LESSON_CPU, LESSON_MB = 10, 400
GUESS = "[one.give_up() for one in list(Out.values()) if hasattr(one, 'give_up')];"
USAGE = "import resource as r; u = r.getrusage(0); print(u.ru_utime + u.ru_stime, u.ru_maxrss)"


def measure(path, folder):
    """Seconds on the clock, the kernel's seconds of CPU, and its peak in MB."""
    notebook, start = nbformat.read(path, 4), time.perf_counter()
    notebook.cells += map(nbformat.v4.new_code_cell, [GUESS, USAGE])
    cpu, peak = map(float, execute(notebook, folder).cells[-1].outputs[0].text.split())
    return time.perf_counter() - start, cpu, peak / (1e6 if sys.platform == "darwin" else 1e3)


if __name__ == "__main__":
    within, book = True, Path(__file__).parents[2] / "notebooks"
    for path in sorted(book.glob("lessons/*.ipynb")):
        if sys.argv[1:] and "lessons" not in sys.argv[1:]:
            continue
        with tempfile.TemporaryDirectory() as folder:
            measure(path, folder)
            _, cpu, peak = measure(path, folder)
        within &= (fits := cpu < LESSON_CPU and peak < LESSON_MB)
        print(f"Lesson {path.stem}: {cpu:.1f} s of CPU, {peak:.0f} MB", "" if fits else "OVER")
    for path in sorted(book.glob("[0-9][0-9]-*.ipynb")):
        if sys.argv[1:] and path.name[:2] not in sys.argv[1:]:
            continue
        with tempfile.TemporaryDirectory() as folder:
            os.environ["MJLAB_CACHE"] = str(Path(folder, "cache"))
            for run, budget in BUDGETS.items():
                seconds, cpu, peak = measure(path, folder)
                within &= seconds <= budget
                figures = f"{seconds:.0f} s, {cpu:.0f} s of CPU, {peak:.0f} MB"
                print(
                    path.stem, f"{run}: {figures}", "OVER" if seconds > budget else "", flush=True
                )
    sys.exit(not within)
