"""`mjlab figures`."""

import argparse
import contextlib

from mjlab.runs.afresh import afresh
from mjlab.runs.executors import MAX_WORKERS, cluster
from mjlab.runs.inputs import whole_number

ABOUT = "list or rebuild the figures"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("names", nargs="*", metavar="NAME", help="a figure, or a chapter's number (default: all)")
    add("--list", action="store_true", help="print their names, and draw nothing")
    formats = "png", "svg", "pdf", "csv"
    add("--format", default="png", type=lambda text: text.strip(" .").lower(), choices=formats)
    add("--folder", default="figures", help="where to (default: figures)")
    add("--full", action="store_true", help="compute again the stored results that they show")
    add("--workers", metavar="N", help="threads for --full (default: all cores)")
    add("--scheduler", metavar="ADDRESS", help="run --full on this Dask cluster")


def run(args: argparse.Namespace) -> None:
    from mjlab.cli.book.figures import chosen, rebuild  # matplotlib is slow to import

    names = chosen(args.names)
    if not args.full and (args.workers or args.scheduler):
        raise ValueError("--workers and --scheduler are for computing stored results: add --full")
    if args.list:
        print(*names, sep="\n")
        return
    workers = args.workers and whole_number(args.workers, "workers", 1, MAX_WORKERS)
    with (
        cluster(args.scheduler) as client,
        afresh(workers=workers, executor=client) if args.full else contextlib.nullcontext(),
    ):
        for line in rebuild(args.folder, names, args.format):
            print(line, flush=True)
