"""Tables of how often wins show each pattern: Tenhou's, a user's CSV, or a dict."""

import contextlib
import csv
import math
import numbers
import os
import re
import unicodedata
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from mjlab.rules.patterns import Pattern, find
from mjlab.runs import files
from mjlab.runs.inputs import plain

MAX_ROWS = 10_000
_UNITS = {"count": "count", "percent": "percent", "%": "percent", "share": "share"}
_UNITS["frequency"] = "frequency"  # counts beside a number of wins, and otherwise shares
_TOTALS = ("wins", "all_wins", "any_win")
_BLANKS = ("", "-", "–", "—", "n/a", "na")
_SPREADSHEETS = (".xlsx", ".xlsm", ".xls", ".ods", ".numbers")


class FileRow(NamedTuple):
    where: str
    name: Any
    figure: Any  # text from a file, or a number


def of_wins(shares: pd.Series, wins: float | None) -> pd.Series:
    """Note on some shares how many wins they are of, so that thin evidence can be told."""
    shares.attrs = {"wins": wins} if wins else {}
    return shares


def shares(source: Any, known: dict[str, Pattern]) -> pd.Series:
    """Each pattern's share of all wins, by its library name. It is NaN if left blank."""
    if isinstance(source, Mapping | pd.Series):
        rows = [FileRow(repr(name), name, figure) for name, figure in dict(source).items()]
        found = _shares(rows, "frequency", known)
        found.attrs |= getattr(source, "attrs", {})
        return found
    if isinstance(source, str) and plain(source) == "tenhou":
        source = Path(__file__).with_name("tenhou.csv")
    if Path(source).suffix.lower() in _SPREADSHEETS:
        raise ValueError(f"{os.fspath(source)} is a spreadsheet's own format: save it as CSV")
    text = files.read_text(source)
    try:
        return _shares(*_read(text), known)
    except (ValueError, csv.Error) as error:
        raise ValueError(f"{os.fspath(source)}: {error}") from None


def _read(text: str) -> tuple[list[FileRow], str]:
    """The rows below the header, and its unit."""
    lines = text.split("\n")
    if len(lines) > MAX_ROWS:
        raise ValueError(f"it has more than {MAX_ROWS:,} lines")
    for start, line in enumerate(lines):
        for mark in ",;\t|":
            header = [plain(cell) for cell in next(csv.reader([line], delimiter=mark), [])]
            units = [name for name in header if name in _UNITS]
            if "pattern" not in header or not units:
                continue
            if len(units) > 1 or header.count("pattern") > 1:
                raise ValueError(f"line {start + 1} has more than one column to read: keep one")
            rows, reader = [], csv.reader(lines[start + 1 :], delimiter=mark)
            for cells in reader:
                row, where = dict(zip(header, cells)), f"line {start + 1 + reader.line_num}"
                if not "".join(cells).strip() or cells[0].lstrip().startswith("#"):
                    continue
                # Patterns overlap, so a spreadsheet's total is not the number of wins.
                name, cell = row.get("pattern", "").strip(), row.get(units[0], "")
                if plain(name) in ("total", "sum") or not re.search(r"\w", name + cell):
                    continue
                if "".join(cells[len(header) :]).strip():
                    raise ValueError(f"{where} has more cells than the header: quote any commas")
                rows.append(FileRow(where, name, cell))
            return rows, _UNITS[units[0]]
    raise ValueError("it needs a header: pattern, and one of count, percent and share")


def _number(row: FileRow, *, whole: bool = False) -> float:
    """A row's figure, without any % sign. NaN if it is blank."""
    if row.figure is None or isinstance(row.figure, numbers.Real):
        return math.nan if row.figure is None else float(row.figure)
    text = re.sub(r"[\s'’_%]", "", unicodedata.normalize("NFKC", str(row.figure)))
    if text.lower() in _BLANKS:
        return math.nan
    # A count is whole, so marks can only group its thousands; a share has no thousands.
    if whole and re.fullmatch(r"[1-9]\d{0,2}([,.]\d{3})+", text):
        text = re.sub("[,.]", "", text)
    with contextlib.suppress(ValueError):
        if math.isfinite(number := float(text.replace(",", "."))):
            return number
    raise ValueError(f"{row.where}: {row.figure!r} is not a number")


def _in_percent(row: FileRow) -> bool:
    return "%" in unicodedata.normalize("NFKC", str(row.figure))


def _out_of(rows: list[FileRow], unit: str, wins: float | None) -> float:
    """What all the wins come to, in the unit of these figures."""
    if unit in ("percent", "share"):  # whatever the number of wins
        return 100 if unit == "percent" else 1
    if unit == "frequency" and wins is None:
        return 1
    if wins is None or not 0 < wins < math.inf:
        raise ValueError('counts need a row named "wins", with the number of wins in all')
    figures = [_number(row, whole=True) for row in rows if not _in_percent(row)]
    fractions = any(0 < figure < 1 for figure in figures) and not any(x > 1 for x in figures)
    return 1 if unit == "frequency" and fractions and wins != 100 else wins


def _shares(rows: list[FileRow], unit: str, known: dict[str, Pattern]) -> pd.Series:
    totals = [row for row in rows if plain(str(row.name)) in _TOTALS]
    if len(totals) > 1:
        raise ValueError(f"{totals[1].where} gives the number of wins a second time")
    rows = [row for row in rows if plain(str(row.name)) not in _TOTALS]
    wins = _number(totals[0], whole=True) if totals else None
    out_of = _out_of(rows, unit, wins)
    found: dict[str, float] = {}
    for row in rows:
        most = 100 if _in_percent(row) else out_of
        figure = _number(row, whole=unit == "count" or most > 100)
        try:
            name = find(row.name, known).name
            if name in found:
                raise ValueError(f"{name} is given twice")
            if unit == "count" and (_in_percent(row) or figure % 1 > 0):
                raise ValueError(
                    f"{row.figure!r} is not a count; head that column percent or share"
                )
            if figure < 0 or figure > most:
                raise ValueError(f'{figure} is not from 0 to {most:g}, which is all "wins"')
        except ValueError as error:
            raise ValueError(f"{row.where}: {error}") from None
        found[name] = figure / most
    if not found:
        raise ValueError("the table of frequencies has no patterns")
    counts = out_of == wins and (wins != 100 or unit == "count")
    return of_wins(pd.Series(found, name="share"), wins if counts else None)
