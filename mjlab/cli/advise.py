"""`mjlab advise`."""

import argparse
import os
import re

from mjlab.decisions.advice.advising import advise
from mjlab.game.position import position
from mjlab.game.text import is_position
from mjlab.rules.rulesets import SHIPPED
from mjlab.runs import files
from mjlab.studies.calibration import read_model

ABOUT = "the value of each discard of a hand, or of each move in a position"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("hand", metavar="HAND_OR_FILE", help="tiles, in quotes if spaced, or a position's file")
    add("--draws", metavar="N", help="how many draws are left (a position knows)")
    add(
        "--rules",
        metavar="NAME_OR_FILE",
        help=f"{', '.join(SHIPPED)} or a .toml file (default: riichi)",
    )
    add("--indicators", default="", metavar="TILES", help="dora indicators")
    add("--objective", default="gain", metavar="AIM", help="gain, win or place (default: gain)")
    add("--hands-left", metavar="N", help="for place: the deals after this one")
    add("--model", metavar="FILE", help="a refitted danger model")
    add(
        "--exchanges",
        default=1,
        metavar="N",
        help="draws kept that leave the shanten as it is (default: 1)",
    )
    add("--quick", action="store_true", help="search less, and estimate more")


def run(args: argparse.Namespace) -> None:
    hand = args.hand
    if os.path.exists(hand) or re.search(r"[/\\]|\.\w+$", hand):
        text = files.read_text(hand)
        try:
            hand = position(text, args.rules or "riichi") if is_position(text) else _bare(text)
        except ValueError as error:
            raise ValueError(f"{args.hand}: {error}") from None
    if args.draws is None and isinstance(hand, str) and not is_position(hand):
        raise ValueError("say how many draws are left, such as --draws 12")
    names = "draws", "indicators", "objective", "exchanges", "quick", "hands_left"
    model = read_model(args.model) if args.model else None
    print(advise(hand, args.rules, model=model, **{name: getattr(args, name) for name in names}))


def _bare(text: str) -> str:
    if len(text.strip().splitlines()) != 1:
        raise ValueError(
            'give one hand, or a position with a line such as "hand: 123m456p789s11223z"'
        )
    return text.strip()
