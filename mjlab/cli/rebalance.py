"""`mjlab rebalance`."""

import argparse
from pathlib import Path

from mjlab.balance.difficulty import MEASURES
from mjlab.balance.scales import SCALES
from mjlab.rules.rulesets import SHIPPED, ruleset
from mjlab.rules.schema import LANGUAGES
from mjlab.runs import files
from mjlab.runs.executors import cluster
from mjlab.runs.inputs import plain
from mjlab.studies.rebalancing.rebalance import CHANGES, HANDS, rebalance

ABOUT = "fix a rule set's worst prices, and write it with a score sheet and a page to vote on"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("rules", metavar="RULES", help=f"{', '.join(SHIPPED)} or a .toml file")
    add("--changes", default=CHANGES, metavar="N", help=f"the most, or all (default: {CHANGES})")
    add("--scale", help=f"{', '.join(SCALES)}, or values such as '1 2 4 8' (default: its own)")
    add(
        "--difficulty",
        default="offers",
        metavar="MEASURE",
        help=f"{', '.join(MEASURES)} or a .csv of frequencies (default: offers)",
    )
    add("--pin", action="append", default=[], metavar="PATTERN=VALUE", help="may be repeated")
    add("--base", type=float, help="points grow this many times... (the law has 2)")
    add("--per", type=float, help="...for this many times as hard (the law has 10)")
    add("--unit", type=float, help="the rule set's points for one of the law (default: fitted)")
    add("--minimum", metavar="N", help="the least total that can win (default: as it is)")
    add("--mends", default=0, metavar="N", help="overpaid pairs to mend (default: 0)")
    add("--hands", default=HANDS, metavar="N", help=f"in each trial (default: {HANDS})")
    add("--seed", default=0, metavar="N", help="picks the walls that are played (default: 0)")
    add("--workers", metavar="N", help="threads (default: all cores)")
    add("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")
    add("-o", "--output", metavar="FILE", help="the rule set (default: RULES-rebalanced.toml)")
    add("--sheet", metavar="FILE", help="the score sheet (default: the output's name, with .html)")
    add("--language", type=plain, choices=LANGUAGES, default="english", help="of the sheet's names")
    add("--overwrite", action="store_true", help="replace those files if they exist")


def _pins(typed: list[str]) -> dict[str, str]:
    pins = {}
    for pin in typed:
        name, sign, value = pin.rpartition("=")
        if not sign:
            raise ValueError(f"--pin takes a pattern and its value, as all_triplets=6, not {pin!r}")
        if name in pins:
            raise ValueError(f"{name} is pinned twice")
        pins[name] = value
    return pins


def run(args: argparse.Namespace) -> None:
    rules = ruleset(args.rules)
    output = f"{Path(args.rules).stem}-rebalanced.toml" if args.output is None else args.output
    files.suffix(output, "toml")
    sheet = Path(output).with_suffix(".html") if args.sheet is None else args.sheet
    files.suffix(sheet, "html", "htm")
    vote = Path(sheet).with_stem(f"{Path(sheet).stem}-changes")
    for path in output, sheet, vote:
        files.check_writable(path, overwrite=args.overwrite)
    names = "scale", "difficulty", "base", "per", "unit", "minimum", "mends", "hands", "seed"
    options = {name: getattr(args, name) for name in (*names, "changes", "workers")}
    with cluster(args.scheduler) as client:
        found = rebalance(rules, pins=_pins(args.pin), executor=client, **options)
    try:
        written = [found.save(output, overwrite=args.overwrite)]
        written.append(found.sheet(args.language).save(sheet, overwrite=args.overwrite))
        written.append(found.proposal().save(vote, overwrite=args.overwrite))
    finally:  # a full disk must not cost the result
        print(found)
    print("\nWrote {}, {} and {}.".format(*written))
