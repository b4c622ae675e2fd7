"""`mjlab chances`."""

import argparse
import contextlib

from mjlab.chances.experiment import chances_job, exact_chances, run_chances
from mjlab.chances.result import Chances
from mjlab.runs import files
from mjlab.runs.chunks import default_checkpoint
from mjlab.runs.executors import cluster
from mjlab.runs.progress import note

ABOUT = "how often the wall offers a kong or a pung"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    size = parser.add_mutually_exclusive_group()
    size.add_argument("deals", nargs="?", help="deals to simulate (default: 1e6)")
    size.add_argument("--deals", dest="deals_flag", metavar="N", help="the same, as a flag")
    size.add_argument("--exact", action="store_true", help="solve exactly instead")
    add = parser.add_argument
    add(
        "--turns", default="all", metavar="N", help="end each hand early (default: all of the wall)"
    )
    add("--players", default=4, metavar="N", help="2, 3 or 4 (default: 4)")
    add("--kinds", default=34, metavar="N", help="of tile; 27 gives 108 tiles (default: 34)")
    add("--seed", default=0, metavar="N", help="picks the shuffles (default: 0)")
    add("--workers", metavar="N", help="threads (default: all cores)")
    add("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")
    add("--checkpoint", metavar="FILE", help="keep progress here (default: in the cache)")
    add("-o", "--output", metavar="FILE", help="also write a .csv or .json file")
    add("--overwrite", action="store_true", help="replace the output file if it exists")


def run(args: argparse.Namespace) -> None:
    if args.output is not None:
        files.suffix(args.output, "csv", "json")
        args.output = files.check_writable(args.output, overwrite=args.overwrite)
    if args.exact:
        _report(exact_chances(turns=args.turns, players=args.players, kinds=args.kinds), args)
        return
    deals = next((n for n in (args.deals, args.deals_flag) if n is not None), 1_000_000)
    job = chances_job(deals, args.seed, args.turns, args.players, args.kinds)
    if args.checkpoint is None:
        checkpoint = default_checkpoint(job)
    else:
        checkpoint = files.check_writable(args.checkpoint, overwrite=True)
        if args.output and checkpoint.resolve() == args.output.resolve():
            raise ValueError("--checkpoint and --output must name different files")
    try:
        with cluster(args.scheduler) as client:
            result = run_chances(job, workers=args.workers, executor=client, checkpoint=checkpoint)
    except ConnectionError as error:
        if checkpoint and checkpoint.exists():
            kept = "The checkpoint is kept: run the same command again to carry on."
            raise ConnectionError(f"{error}. {kept}") from None
        raise
    if result.stopped:
        print(result)
        note("Run the same command again to carry on." if checkpoint else "Nothing was saved.")
        raise KeyboardInterrupt  # the run caught it, to keep what it had
    _report(result, args)
    if checkpoint:
        with contextlib.suppress(OSError):  # a finished checkpoint that stays does no harm
            checkpoint.unlink()


def _report(result: Chances, args: argparse.Namespace) -> None:
    try:
        if args.output:
            result.save(args.output, overwrite=args.overwrite)
    finally:  # a full disk must not cost the result
        print(result)
