"""`mjlab lab`."""

import argparse
import os
from collections.abc import Iterable
from pathlib import Path

from mjlab.cli.book.handouts import hand_out, handouts, is_students, notebooks
from mjlab.cli.book.serving import serve
from mjlab.runs.inputs import whole_number

ABOUT = "copy the notebooks to a folder and open JupyterLab there"
# Without a network, each of these would be a wait and a warning.
OFFLINE = (
    "--LabApp.extension_manager=readonly",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.news_url=None",
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", nargs="?", default="mjlab-notebooks", metavar="DIR", help="default: %(default)s")
    about = "leave out the solutions and outputs (default: as the folder has them)"
    add("--student", action=argparse.BooleanOptionalAction, help=about)
    add("--copy-only", action="store_true", help="do not start JupyterLab")
    add("--no-browser", action="store_true", help="print JupyterLab's address, and open nothing")
    add("--port", metavar="N", help="for JupyterLab (default: 8888, or the next that is free)")


def report(handed: Iterable[tuple[Path, bool]], student: bool = False) -> int:
    """Name each file that was left alone, and return how many were not."""
    done = list(handed)
    for path in (path for path, ours in done if not ours):
        print(f"Kept your own {path}. For a fresh copy, move it and run this again.")
        if student and path.is_file() and b"<summary>Solution" in path.read_bytes():
            print(f"{path} still has its solutions.")
    return sum(ours for _, ours in done)


def run(args: argparse.Namespace) -> None:
    folder = Path(args.folder).expanduser()
    options = [*OFFLINE, "--no-browser"] if args.no_browser else [*OFFLINE]
    if args.port is not None:
        options.append(f"--port={whole_number(args.port, 'the port', 1, 65535)}")
    student = is_students(folder) if args.student is None else args.student
    report(hand_out(folder, handouts(student)), student)
    print(f"The notebooks are in {folder}. Begin with {next(iter(notebooks()))}.ipynb.")
    print("Whenever you open one, choose Run > Run All Cells to start its explorers.", flush=True)
    if not args.copy_only:
        os.chdir(folder)
        serve([*options, f"--ServerApp.root_dir={Path.cwd()}"])
