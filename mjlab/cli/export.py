"""`mjlab export`."""

import argparse
from pathlib import Path

from mjlab.cli.book.handouts import hand_out
from mjlab.cli.lab import report

ABOUT = "write the notebooks and docs as HTML, to read offline"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", nargs="?", default="mjlab-html", metavar="DIR", help="default: %(default)s")
    add("--student", action="store_true", help="leave out the solutions")


def run(args: argparse.Namespace) -> None:
    from mjlab.cli.book.pages import pages  # matplotlib is slow to import

    written = report(hand_out(args.folder, pages(args.student)), args.student)
    print(f"{written} pages. Open {Path(args.folder, 'index.html')} in a browser.")
