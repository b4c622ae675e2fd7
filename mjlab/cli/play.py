"""`mjlab play`."""

import argparse

from mjlab.players.registry import STYLES, four
from mjlab.records.mjai import check_rules
from mjlab.rules.rulesets import SHIPPED, ruleset
from mjlab.runs import files
from mjlab.runs.executors import cluster
from mjlab.table.play import play

ABOUT = "play hands at a table of four, and report each player's results"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("rules", metavar="RULES", help=f"{', '.join(SHIPPED)} or a .toml file")
    add(
        "players",
        nargs="*",
        metavar="PLAYER",
        help=f"four of {', '.join(STYLES)}, or one for all (default: balanced)",
    )
    add("--hands", default=1000, metavar="N", help="hands to play (default: 1000)")
    add("--seed", default=0, metavar="N", help="picks the walls (default: 0)")
    add("--workers", metavar="N", help="threads (default: all cores)")
    add("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")
    add("-o", "--output", metavar="FILE", help="also write a .csv or .json file")
    add("--mjai", metavar="FOLDER", help="write riichi hands as MJAI records in this new folder")
    add("--overwrite", action="store_true", help="replace the output file if it exists")


def run(args: argparse.Namespace) -> None:
    rules, given = ruleset(args.rules), args.players or ["balanced"]
    players, record = four(given[0] if len(given) == 1 else given), args.mjai is not None
    if args.output is not None:
        files.suffix(args.output, "csv", "json")
        files.check_writable(args.output, overwrite=args.overwrite)
    if record:
        check_rules(rules)
        _check_folder(args.mjai)
    with cluster(args.scheduler) as client:
        options = {"seed": args.seed, "workers": args.workers, "executor": client}
        played = play(rules, players, args.hands, record=record, **options)
    print(played)
    if args.output is not None:
        played.save(args.output, overwrite=args.overwrite)
    if record:
        played.write_mjai(args.mjai)
    if played.stopped:
        raise KeyboardInterrupt  # the run caught it, to keep what it had


def _check_folder(name: str) -> None:
    """Refuse before the play, rather than after it, a folder that cannot take the records."""
    folder = files.check_folder(name)
    if any(folder.glob("hand-*.mjson")):
        raise ValueError(f"{folder} already holds records: name a new folder")
