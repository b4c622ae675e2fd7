"""`mjlab audit`."""

import argparse

from mjlab.balance.audit import TABLES, audit
from mjlab.balance.difficulty import MEASURES
from mjlab.rules.rulesets import PARTIAL, SHIPPED
from mjlab.runs import files
from mjlab.runs.inputs import plain

ABOUT = "a rule set's values beside the fair ones, and the pairs that it overpays"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("rules", metavar="RULES", help=f"{', '.join(SHIPPED + PARTIAL)} or a .toml file")
    add(
        "--difficulty",
        default="offers",
        metavar="MEASURE",
        help=f"{', '.join(MEASURES)} or a .csv of frequencies (default: offers)",
    )
    add("--base", type=float, help="points grow this many times... (the law has 2)")
    add("--per", type=float, help="...for this many times as hard (the law has 10)")
    add("--unit", type=float, help="the rule set's points for one of the law (default: fitted)")
    add("--seat", default="S", metavar="WIND", help="the winner's seat (default: S)")
    add("--round", default="E", metavar="WIND", help="the round's wind (default: E)")
    add("--output", metavar="FILE", help="a table as .csv, or the repriced rule set as .toml")
    add("--table", type=plain, choices=TABLES, help="the table for a .csv (default: patterns)")
    add("--overwrite", action="store_true", help="replace the output if it exists")


def run(args: argparse.Namespace) -> None:
    form = args.output is not None and files.suffix(args.output, "csv", "toml")
    if args.table and form != "csv":
        raise ValueError("--table chooses what a .csv holds: add --output NAME.csv")
    if form:
        files.check_writable(args.output, overwrite=args.overwrite)
    options = ("difficulty", "base", "per", "unit", "seat", "round")
    found = audit(args.rules, **{name: getattr(args, name) for name in options})
    try:
        if form:
            found.save(args.output, table=args.table or "patterns", overwrite=args.overwrite)
    finally:  # a full disk must not cost the result
        print(found)
