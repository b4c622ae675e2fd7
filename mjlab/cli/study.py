"""`mjlab study`."""

import argparse

from mjlab.runs.executors import cluster
from mjlab.runs.inputs import plain
from mjlab.studies.offered import store_offers
from mjlab.studies.registry import STUDIES, find_study

ABOUT = "rebuild a stored study"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    which = parser.add_mutually_exclusive_group(required=True)
    which.add_argument("name", nargs="?", help=f"one of offers, {', '.join(STUDIES)}")
    which.add_argument("--all", action="store_true", help="rebuild every study")
    parser.add_argument("--workers", metavar="N", help="threads (default: all cores)")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")


def run(args: argparse.Namespace) -> None:
    if args.all:
        rebuilds = [store_offers, *(study.rebuild for study in STUDIES.values())]
    else:
        rebuilds = [store_offers if plain(args.name) == "offers" else find_study(args.name).rebuild]
    with cluster(args.scheduler) as client:
        for rebuild in rebuilds:
            print(rebuild(workers=args.workers, executor=client))
