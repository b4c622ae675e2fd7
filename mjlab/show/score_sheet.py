"""A rule set on one printed page. Titles come from users' files, so all text is escaped."""

import math
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mjlab.rules import schema
from mjlab.rules.entries import Entry
from mjlab.rules.patterns import library
from mjlab.rules.rulesets import Rules, RuleSet, ruleset
from mjlab.runs import files
from mjlab.show.sheet_text import how_to_pay, how_to_score, payments

# In points: one of three columns on A4, and the height that a page of Letter leaves for them.
_COLUMN, _PAGE, _SMALL = 168, 700, 0.8
_STYLE = (
    "@page{margin:10mm}.mj-sheet{font:8pt/1.2 Arial,Helvetica,sans-serif;color:#000;"
    "background:#fff;max-width:190mm;overflow-wrap:break-word}"
    ".mj-sheet p{margin:3pt 0!important}.mj-sheet small{font-size:.8em;color:#444;display:block}"
    ".mj-sheet table{border-collapse:collapse;margin:5pt 0 8pt;font-size:7pt;table-layout:auto}"
    ".mj-sheet td{border:1px solid #999;padding:1pt 2pt;text-align:right}"
    ".mj-sheet td+td{white-space:nowrap}"
    ".mj-row{display:flex;gap:.6em;break-inside:avoid;border-top:1px solid #ccc;padding:.15em 0}"
    ".mj-row>b{min-width:2.3em;flex:none;text-align:right}.mj-row>div{min-width:0}"
)
_TAGS = {"english": "en", "chinese": "zh", "japanese": "ja"}


class SheetRow(NamedTuple):
    value: str
    title: str
    note: str


def save_page(path: files.Where, title: str, body: str, *, overwrite: bool) -> Path:
    files.suffix(path, "html", "htm")
    head = f'<meta charset="utf-8"><title>{escape(title)}</title>'
    return files.write(path, f'<!doctype html><html lang="en">{head}{body}', overwrite=overwrite)


@dataclass(frozen=True, repr=False)
class ScoreSheet:
    rules: RuleSet
    language: str = "english"
    meanings: bool = False

    def save(self, path: files.Where, *, overwrite: bool = False) -> Path:
        """Write a web page that needs no other file."""
        return save_page(path, self.rules.name, self._repr_html_(), overwrite=overwrite)

    def _title(self, name: str) -> str:
        """In the sheet's language, or in English if the pattern has no name in that."""
        entry = self.rules.entries[name]
        return (self.language != "english" and getattr(entry.named, self.language)) or entry.title

    def _rows(self, back: bool) -> list[SheetRow]:
        rows = []
        for name, value in sorted(self.rules.values.items(), key=lambda item: item[1]):
            entry, title = self.rules.entries[name], self._title(name)
            shown = "limit" if entry.value == "limit" else f"{value:,}"
            if back:
                english = "" if title == entry.title else f"{entry.title}. "
                rows.append(SheetRow(shown, title, english + _meaning(entry)))
            else:
                rows.append(SheetRow(shown, title, "; ".join(self._notes(entry))))
        return rows

    def _notes(self, entry: Entry) -> list[str]:
        settings, pattern = self.rules.settings, entry.pattern
        notes = {
            _meaning(entry): library().get(pattern.name) != pattern,
            "concealed only": entry.closed,
            f"{entry.open_less} less if open": entry.open_less,
            "for each": pattern.counted and not entry.linked,
            "linked": entry.linked,
            "not toward the minimum": entry.bonus and settings["minimum"],
            "only if nothing else scores": entry.alone,
            "losers too": entry.losers and settings["payments.losers_settle"],
            "replaces " + ", ".join(map(self._title, entry.excludes)): entry.excludes,
        } | {f"{n} fewer {self._title(other)}": n for other, n in entry.less.items()}
        return [note for note, applies in notes.items() if applies]

    def _columns(self, rows: list[SheetRow], height: float) -> str:
        body = "".join(
            f'<div class="mj-row"><b>{row.value}</b><div><span lang="{_TAGS[self.language]}">'
            f"{escape(row.title)}</span><small>{escape(row.note)}</small></div></div>"
            for row in rows
        )
        style = f"columns:3;column-gap:12pt;font-size:{_type_size(rows, 3 * height)}pt"
        return f'<div style="{style}">{body}</div>'

    def _repr_html_(self) -> str:
        name, table = self.rules.name, payments(self.rules)
        paragraphs = how_to_score(self.rules), how_to_pay(self.rules)
        used = 45 + 12 * len(table) + sum(9.6 * math.ceil(len(text) / 125) for text in paragraphs)
        cells = ("</td><td>".join([label, *numbers]) for label, numbers in table.items())
        front = (
            f'<b style="font-size:{16 if len(name) < 45 else 8}pt">{escape(name)}</b>'
            + "".join(f"<p>{escape(text)}</p>" for text in paragraphs)
            + f"<table>{''.join(f'<tr><td>{row}</td></tr>' for row in cells)}</table>"
            + self._columns(self._rows(back=False), _PAGE - used)
        )
        back = ""
        if self.meanings:
            back = '<p style="break-before:page"><b>The patterns.</b> A kong is a pung too.</p>'
            back += self._columns(self._rows(back=True), _PAGE - 20)
        return (
            f'<style>{_STYLE}</style><div class="mj-sheet tex2jax_ignore mathjax_ignore">'
            f"{front}{back}</div>"
        )

    def __repr__(self) -> str:
        return f"A score sheet for {self.rules.name}"


def score_sheet(rules: Rules, *, language: str = "english", meanings: bool = False) -> ScoreSheet:
    """Every pattern's value and the payments, to `save` and print on A4 or Letter paper.

    `language` is that of the patterns' names: "english", "chinese" or "japanese". `meanings` adds
    a second page that says what each pattern is. A user's own pattern is always explained.
    """
    language = schema.choice(*schema.LANGUAGES)(language, "language")
    return ScoreSheet(ruleset(rules), language, bool(meanings))


def _meaning(entry: Entry) -> str:
    """In words if the pattern has them, and otherwise its definition."""
    pattern = entry.pattern
    if entry.alone and library().get(pattern.name) == pattern:
        return "A win that scores no other pattern"
    if pattern.about:
        return pattern.about
    definition = " ".join(pattern.when.split()).replace("hand.", "")
    shown = (
        definition if len(definition) < 200 else f"{definition[:200]}… (see the rule set's file)"
    )
    return f"{shown}, as in {pattern.example}" if pattern.example else shown


def _type_size(rows: list[SheetRow], room: float) -> float:
    """The largest type that fits columns of this total height, by a guess at a letter's width."""

    def lines(text: str, size: float, width: float) -> int:
        return math.ceil(sum(0.6 if c.isascii() else 1 for c in text) * size / width)

    for size in np.arange(10, 2.9, -0.25).tolist():
        height = 0.0
        for value, title, note in rows:
            width = _COLUMN - size * (0.6 + max(2.3, 0.6 * len(value)))
            tall = lines(title, size, width) + _SMALL * lines(note, _SMALL * size, width)
            height += size * (1.2 * tall + 0.3) + 0.75
        if height <= room:
            return size
    raise ValueError("these patterns will not fit on one page: shorten their names or exclusions")
