"""`mjlab study`."""

import argparse

from mjlab.runs.executors import cluster
from mjlab.runs.inputs import plain, unknown
from mjlab.studies.stored import FITTED, results

ABOUT = "rebuild a stored study, or a fitted file"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    which = parser.add_mutually_exclusive_group(required=True)
    which.add_argument("name", nargs="?", help="a study's name, or offers")
    which.add_argument("--all", action="store_true", help="all of those, after a change in play")
    which.add_argument("--refit", type=plain, choices=FITTED, help="a fitted file")
    parser.add_argument("--workers", metavar="N", help="threads (default: all cores)")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")


def run(args: argparse.Namespace) -> None:
    known = FITTED if args.refit else results()
    names = list(known) if args.all else [args.refit or plain(args.name)]
    if names[0] not in known:
        raise ValueError(unknown("study", args.name, known))
    with cluster(args.scheduler) as client:
        for name in names:
            print(*known[name].rebuild(workers=args.workers, executor=client), sep="\n", flush=True)
