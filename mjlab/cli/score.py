"""`mjlab score`."""

import argparse

from mjlab.rules.features import CIRCUMSTANCES
from mjlab.rules.overview import overview
from mjlab.rules.rulesets import SHIPPED

ABOUT = "a hand's shanten and useful tiles, or its score under each rule set"

_DETAILS = {
    "seat": ("WIND", "the winner's seat: E, S, W or N (default: S)"),
    "round": ("WIND", "the round's wind (default: E)"),
    "discarder": ("WIND", "who let the winning tile go (default: a non-dealer)"),
    "indicators": ("TILES", "dora indicators"),
    "ura": ("TILES", "ura dora indicators"),
    "flowers": ("DIGITS", "those set aside, such as 26: 1-4 are flowers and 5-8 seasons"),
    "counters": ("N", "counters on the table, or the dealer's repeats (default: 0)"),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("hand", metavar="HAND", help='tiles, in quotes if spaced: "123m 406p 78s 11z [555z]"')
    add("win", metavar="WIN", nargs="?", help="the winning tile (default: a complete hand's last)")
    add(
        "--rules",
        action="append",
        default=[],
        metavar="NAME_OR_FILE",
        help=f"{', '.join(SHIPPED)} or a .toml file; may be repeated (default: all that fit)",
    )
    add = parser.add_argument_group("how the hand was won").add_argument
    for name, (metavar, meaning) in _DETAILS.items():
        add(f"--{name}", metavar=metavar, help=meaning)
    for name, meaning in CIRCUMSTANCES.items():
        add(f"--{name.replace('_', '-')}", action="store_true", default=None, help=meaning)


def run(args: argparse.Namespace) -> None:
    given = vars(args)
    how = {name: given[name] for name in (*_DETAILS, *CIRCUMSTANCES) if given[name] is not None}
    found = overview(args.hand, args.win, args.rules, **how)
    print(str(found).replace("×", "x"))
    if how and not found.scores:
        print("\nThere is no win to score, so the options about one were not used.")
