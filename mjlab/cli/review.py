"""`mjlab review`."""

import argparse

from mjlab.records.reading import Records, read_games
from mjlab.runs import files
from mjlab.runs.inputs import whole_number
from mjlab.studies.calibration import check_danger
from mjlab.studies.frequencies import price_patterns
from mjlab.studies.review import example, review

ABOUT = "the costliest decisions in game records: MJAI, Tenhou XML or Tenhou JSON"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("path", nargs="?", metavar="PATH_OR_LINK", help="default: a match at our own table")
    add("--player", metavar="NAME", help="default: whoever played the most hands")
    which = parser.add_mutually_exclusive_group().add_argument
    which("--hands", default=20, metavar="N", help="review the player's first N (default: 20)")
    which("--hand", metavar="N", help="list every decision of hand N instead; the first is 0")
    add("--patterns", action="store_true", help="also price patterns by their frequencies")
    add("--danger", action="store_true", help="also check the danger model, and refit it")
    add("--save-model", metavar="FILE", help="as --danger, and save the refitted model as JSON")
    add("--overwrite", action="store_true", help="replace that file if it exists")


def run(args: argparse.Namespace) -> None:
    most = whole_number(args.hands, "--hands", 1, 1_000_000)
    hand = None if args.hand is None else whole_number(args.hand, "--hand", 0, 1_000_000)
    saving = args.save_model is not None
    if saving:
        files.check_writable(args.save_model, overwrite=args.overwrite)
    games = example() if args.path is None else read_games(args.path)
    print(games.summary(most=None) if isinstance(games, Records) else games, flush=True)
    found = review(games, args.player, most=most, hand=hand)
    if hand is None:
        print(found, flush=True)
    else:
        print(found.summary(), found.moves().to_string(index=False), sep="\n", flush=True)
    if args.patterns:
        print("", price_patterns(games).round(3).reset_index().to_string(index=False), sep="\n")
    if args.danger or saving:
        print("", check := check_danger(games), sep="\n")
        if saving:
            print(f"Saved {check.save(args.save_model, overwrite=args.overwrite)}")
