"""`mjlab lessons`."""

import argparse

from mjlab.cli.book.handouts import hand_out
from mjlab.cli.book.slides import pages
from mjlab.cli.lab import report

ABOUT = "write the three lessons' slides, teacher's notes and printed sheet"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    about = "default: %(default)s"
    parser.add_argument("folder", nargs="?", default="mjlab-lessons", metavar="DIR", help=about)


def run(args: argparse.Namespace) -> None:
    written = report(hand_out(args.folder, pages()))
    print(f"{written} pages are in {args.folder}. Open them in a browser, and print sheet.html.")
