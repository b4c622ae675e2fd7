"""Run notebooks and keep their outputs: `python -m mjlab.cli.book.notebooks FILE...`."""

import os
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import nbformat
from nbclient import NotebookClient

from mjlab.runs import files


def execute(notebook: Any, folder: Path) -> Any:
    """Run every cell, leaving nothing that differs from one run or machine to the next."""
    client = NotebookClient(
        notebook,
        timeout=900,
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
        resources={"metadata": {"path": str(folder)}},
    )
    client.execute(env=os.environ | {"MJLAB_QUIET": "1"})
    notebook.metadata["language_info"] = {"name": "python"}
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            # A widget dies with its kernel. Its text stays, and tells the reader to run the cell.
            output.get("data", {}).pop("application/vnd.jupyter.widget-view+json", None)
    return notebook


if __name__ == "__main__":
    for path in map(Path, sys.argv[1:]):
        start = time.monotonic()
        with tempfile.TemporaryDirectory() as empty:  # a reader's saved files change the outputs
            executed = execute(nbformat.read(path, 4), Path(empty))
        files.write(path, nbformat.writes(executed) + "\n", overwrite=True)
        print(f"{path}: {time.monotonic() - start:.0f} s", flush=True)
