"""`mjlab export`."""

import argparse
from pathlib import Path

from mjlab.cli.book.handouts import hand_out
from mjlab.cli.book.site import pages
from mjlab.cli.lab import report
from mjlab.runs.files import check_folder

ABOUT = "build the book and its manual as a site, which opens from disk"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", nargs="?", default="mjlab-html", metavar="DIR", help="default: %(default)s")
    add("--student", action="store_true", help="leave out the solutions")


def run(args: argparse.Namespace) -> None:
    check_folder(args.folder)
    report(hand_out(args.folder, pages(args.student)), args.student)
    print(f"Open {Path(args.folder, 'index.html')} in a browser.")
