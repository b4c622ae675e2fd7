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
from mjlab.studies.rebalancing.rebalance import HANDS, MENDS, rebalance

ABOUT = "price a rule set by the law, play-test it, and write it with a score sheet"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("rules", metavar="RULES", help=f"{', '.join(SHIPPED)} or a .toml file")
    add("--scale", help=f"{', '.join(SCALES)}, or values such as '1 2 4 8' (default: its own)")
    add(
        "--difficulty",
        default="offers",
        metavar="MEASURE",
        help=f"{', '.join(MEASURES)} or a .csv of frequencies (default: offers)",
    )
    add("--pin", action="append", default=[], metavar="PATTERN=VALUE", help="may be repeated")
    add("--base", type=float, default=2, help="points grow this many times... (default: 2)")
    add("--per", type=float, default=10, help="...for this many times as hard (default: 10)")
    add("--unit", type=float, help="the rule set's points for one of the law (default: fitted)")
    add("--minimum", metavar="N", help="the least total that can win (default: proposed)")
    add("--mends", default=MENDS, metavar="N", help=f"the most to make (default: {MENDS})")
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
    for path in output, sheet:
        files.check_writable(path, overwrite=args.overwrite)
    names = "scale", "difficulty", "base", "per", "unit", "minimum", "mends", "hands", "seed"
    options = {name: getattr(args, name) for name in (*names, "workers")}
    with cluster(args.scheduler) as client:
        found = rebalance(rules, pins=_pins(args.pin), executor=client, **options)
    try:
        written = [found.save(output, overwrite=args.overwrite)]
        written.append(found.sheet(args.language).save(sheet, overwrite=args.overwrite))
    finally:  # a full disk must not cost the result
        print(found.frame.to_string(na_rep="", float_format="{:,.1f}".format), found, sep="\n\n")
    print("\nWrote {} and {}.".format(*written))
