"""How long a reader waits for the first deal and hint, two minutes after a first `mjlab lab`."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import nbformat

from mjlab.cli.book.notebooks import execute

READING, LIMIT = 120, 5  # seconds
DEAL = """
import time
(seat,) = (one for one in Out.values() if hasattr(one, "press"))
time.sleep(max({until} - time.time(), 0))
start = time.perf_counter()
seat.press("Deal a new hand"), seat.press("Hint")
assert seat.sitting
print(time.perf_counter() - start)
"""

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        folder, until = Path(scratch, "book"), time.time() + READING
        os.environ["MJLAB_CACHE"] = str(Path(scratch, "cache"))
        command = [sys.executable, "-m", "mjlab", "lab", folder, "--no-browser"]
        subprocess.run([*command, "--copy-only"], stdout=subprocess.DEVNULL, check=True)
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(command, **quiet) as lab:
            try:
                notebook = nbformat.read(next(folder.glob("00-*.ipynb")), 4)
                notebook.cells.append(nbformat.v4.new_code_cell(DEAL.format(until=until)))
                wait = float(execute(notebook, folder).cells[-1].outputs[-1].text)
            finally:
                lab.terminate()
        time.sleep(1)  # for the compiler to let go of the cache
    print(f"The first deal and hint: {wait:.1f} s", "OVER" if wait >= LIMIT else "")
    sys.exit(wait >= LIMIT)
