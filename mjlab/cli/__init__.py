"""The `mjlab` command.

Each subcommand is a module of its own name, with `ABOUT`, `add_arguments(parser)` and `run(args)`.
`run` may return an exit status, and raises ValueError for bad input.
"""

import argparse
import io
import os
import re
import sys
from collections.abc import Sequence
from typing import Any, NoReturn

from mjlab.cli import (
    advise,
    audit,
    chances,
    doctor,
    export,
    figures,
    lab,
    lessons,
    play,
    rebalance,
    review,
    score,
    study,
)
from mjlab.runs.version import __version__

COMMANDS = (
    lab,
    doctor,
    score,
    advise,
    audit,
    rebalance,
    chances,
    play,
    review,
    study,
    figures,
    export,
    lessons,
)
STOPPED = 130  # the shell's status for Ctrl-C


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        super().__init__(allow_abbrev=False, **options)
        self._negative_number_matcher = re.compile(r"-\.?\d")  # -1e6 is a bad number, not a flag

    def error(self, message: str) -> NoReturn:
        raise ValueError(f"{message} (see {self.prog} --help)")


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # not every terminal can print Chinese
    try:
        args = _parser().parse_args(argv)
        return args.command(args) or 0
    except BrokenPipeError:  # as after `| head`; Python's own last flush must not fail too
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (ValueError, OSError) as error:
        print(f"mjlab: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return STOPPED


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="mjlab", description="The mathematics of mahjong.")
    parser.add_argument("--version", action="version", version=f"mjlab {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for module in COMMANDS:
        name = module.__name__.rpartition(".")[2]
        command = commands.add_parser(name, help=module.ABOUT, description=module.ABOUT)
        command.set_defaults(command=module.run)
        module.add_arguments(command)
    return parser
