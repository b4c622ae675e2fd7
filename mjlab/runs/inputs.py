"""Read the numbers and names that people type."""

import difflib
import numbers
import os
import re
import shlex
import subprocess
import sys
import unicodedata
from collections.abc import Iterable
from decimal import Decimal, InvalidOperation

Number = int | float | str

_CLOSE = 0.7  # the share of two names' letters that must match, for one to be suggested
_LISTED = 30  # names that a message may list


def whole_number(value: object, name: str, least: int, most: int) -> int:
    """An integer within limits, from 1000000, 1e6, "1e6", "1_000_000" or "1,000,000"."""
    number = _decimal(value)
    if number is None or not least <= number <= most or number != int(number):
        shown = repr(value) if number is None else f"{number:.20g}"
        raise ValueError(
            f"{name} must be a whole number from {least:,} to {most:,}, not {shown[:40]}"
        )
    return int(number)


def _decimal(value: object) -> Decimal | None:
    if isinstance(value, bool) or not isinstance(value, str | numbers.Real):
        return None
    if isinstance(value, numbers.Integral):
        return Decimal(int(value))
    text = unicodedata.normalize("NFKC", str(value)).strip()
    # Only in groups of three, so that a decimal comma is refused rather than misread.
    if re.fullmatch(r"\d{1,3}([, ]\d{3})+", text):
        text = re.sub("[, ]", "", text)
    try:
        number = Decimal(text)
    except InvalidOperation:
        return None
    return number if number.is_finite() else None


def plain(name: str) -> str:
    """A name as it is looked up: "Mixed One-Suit " is "mixed_one_suit"."""
    return re.sub(r"[\s_-]+", "_", unicodedata.normalize("NFKC", name).strip().lower())


def unknown(what: str, name: object, known: Iterable[str], otherwise: str = "") -> str:
    """The message for a name that is not known, with a known one if that is close."""
    known, typed = list(known), plain(str(name)[:100])
    # A key is compared within its table: "wall.jokers" is not like "wall.flowers".
    table, dot, last = typed.rpartition(".")
    siblings = [one.removeprefix(table + dot) for one in known if one.startswith(table + dot)]
    if not siblings:
        table, dot, last, siblings = "", "", typed, known
    close = difflib.get_close_matches(last, siblings, 1, _CLOSE)
    close = close or [one for one in siblings if len(last) > 3 and last in one][:1]
    message = f"unknown {what} {repr(name)[:60]}"
    if close:
        message += f"; did you mean {table + dot + close[0]!r}?"
    elif 0 < len(siblings) <= _LISTED:
        message += f"; choose from {', '.join(table + dot + one for one in siblings)}"
    return f"{message} {otherwise}".rstrip()


def how_to_install(*arguments: str) -> str:
    """The command that installs into this very Python, which may not be the shell's."""
    words = [sys.executable, "-m", "pip", "install", *arguments]
    return "run " + (subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words))
