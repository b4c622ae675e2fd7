"""A rule set on one printed page. Titles come from users' files, so all text is escaped."""

import math
from dataclasses import dataclass
from html import escape
from pathlib import Path

import numpy as np

from mjlab.balance.audit import TYPICAL_FU, points_of
from mjlab.hands.readings import NONE
from mjlab.rules import schema
from mjlab.rules.payments import pay
from mjlab.rules.rulesets import Rules, RuleSet, ruleset
from mjlab.runs import files

# In points: one of three columns on A4, and their total height on Letter below the heading.
_COLUMN, _ROOM, _SMALL = 168, 3 * 490, 0.8
_PAYERS = {  # the seats of the winner, the discarder and the payer
    "The discarder pays": (1, 2, 2),
    "and each other loser": (1, 2, 3),
    "Self-draw: each pays": (1, NONE, 2),
}
_DEALER = {
    "but the dealer pays": (1, NONE, 0),
    "The dealer discards, and pays": (1, 0, 0),
    "or is another loser, and pays": (1, 2, 0),
    "The dealer wins: the discarder pays": (0, 2, 2),
    "and each of the others": (0, 2, 3),
    "The dealer self-draws: each pays": (0, NONE, 2),
}
_STYLE = (
    "@page{margin:10mm}.mj-sheet{font:9pt/1.2 Arial,Helvetica,sans-serif;color:#000;"
    "background:#fff;max-width:190mm;overflow-wrap:anywhere}"
    ".mj-sheet p{margin:3pt 0!important}.mj-sheet small{font-size:.8em;color:#444;display:block}"
    ".mj-sheet table{border-collapse:collapse;margin:5pt 0 8pt;font-size:8pt;table-layout:auto}"
    ".mj-sheet td{border:1px solid #999;padding:1pt 4pt;text-align:right}"
    ".mj-row{display:flex;gap:.6em;break-inside:avoid;border-top:1px solid #ccc;padding:.15em 0}"
    ".mj-row>b{min-width:2.3em;flex:none;text-align:right}"
)


@dataclass(frozen=True, repr=False)
class Sheet:
    rules: RuleSet

    def save(self, path: files.Where) -> Path:
        """Write a web page that needs no other file. It never replaces one."""
        files.suffix(path, "html", "htm")
        if Path(path).expanduser().exists():
            raise ValueError(f"{path} already exists: choose another name")
        head = f'<meta charset="utf-8"><title>{escape(self.rules.name)}</title>'
        return files.write(path, f'<!doctype html><html lang="en">{head}{self._repr_html_()}')

    def _repr_html_(self) -> str:
        rows = _rows(self.rules)
        size = _type_size(rows)
        body = "".join(
            f'<div class="mj-row"><b>{value}</b><div>{escape(title)}'
            f"<small>{escape(note)}</small></div></div>"
            for value, title, note in rows
        )
        name = self.rules.name
        return (
            f'<style>{_STYLE}</style><div class="mj-sheet tex2jax_ignore mathjax_ignore">'
            f'<b style="font-size:{18 if len(name) < 45 else 9}pt">{escape(name)}</b>'
            f"<p>{escape(_summary(self.rules))}</p>{_payments(self.rules)}"
            f'<div style="columns:3;column-gap:12pt;font-size:{size}pt">{body}</div></div>'
        )

    def __repr__(self) -> str:
        return f"A score sheet for {self.rules.name}"


def score_sheet(rules: Rules) -> Sheet:
    """Every pattern's value and the payments, to `save` and print on A4 or Letter paper."""
    return Sheet(ruleset(rules))


def _rows(rules: RuleSet) -> list[tuple[str, str, str]]:
    rows, entries = [], rules.entries
    for name, value in sorted(rules.values.items(), key=lambda item: item[1]):
        entry = entries[name]
        notes = {
            "concealed only": entry.closed,
            f"{entry.open_less} less if open": entry.open_less,
            "not toward the minimum": entry.bonus and rules.settings["minimum"],
            "only if nothing else scores": entry.alone,
            "losers too": entry.losers and rules.settings["payments.losers_settle"],
            "replaces " + ", ".join(entries[n].title for n in entry.excludes): entry.excludes,
        } | {f"{n} fewer {entries[other].title}": n for other, n in entry.less.items()}
        shown = "limit" if entry.value == "limit" else f"{value:,}"
        rows.append((shown, entry.title, "; ".join(note for note in notes if notes[note])))
    return rows


def _type_size(rows: list[tuple[str, str, str]]) -> float:
    """The largest type that fits, by a generous guess at the width of a letter."""

    def lines(text: str, size: float, room: float) -> int:
        return math.ceil(sum(0.6 if c.isascii() else 1 for c in text) * size / room)

    for size in np.arange(10, 3.9, -0.25).tolist():
        height = 0.0
        for value, title, note in rows:
            room = _COLUMN - size * (0.6 + max(2.3, 0.6 * len(value)))
            tall = lines(title, size, room) + _SMALL * lines(note, _SMALL * size, room)
            height += size * (1.2 * tall + 0.3) + 0.75
        if height <= _ROOM:
            return size
    raise ValueError("these patterns will not fit on one page: shorten their names or exclusions")


def _summary(rules: RuleSet) -> str:
    s = rules.settings
    basic = "fu" if s["combine"] == "fu" else "basic points"
    parts = [
        f"{n} {schema.SETTINGS[key].meaning}"
        for key, n in s.items()
        if key.startswith("basic_points.") and n and not key.endswith("round_up")
    ]
    if s["basic_points.round_up"] > 1:
        parts.append(f"round up to a multiple of {s['basic_points.round_up']}")
    doubles, lowest = s["combine"] == "doubles", int(rules.record["limit_hands_from"])
    sentences = {
        f"Values are {'doubles' if doubles else 'in ' + s['unit']}: add them up.": True,
        f"A win needs {s['minimum']:,}.": s["minimum"],
        f"The limit is {s['limit']:,}.": s["limit"],
        f"{basic.capitalize()}: {'; '.join(parts)}.": parts,
        f"The table is for {TYPICAL_FU} fu.": s["combine"] == "fu",
        f"The table is for {s['basic_points.win']} basic points.": doubles,
        f"A pattern of {lowest:,} or more is a limit hand: only the highest counts, in full.": (
            lowest and s["limit_hands"] == "highest" and not doubles
        ),
        "The losers settle their own scores too.": s["payments.losers_settle"],
    }
    return " ".join(words for words, applies in sentences.items() if applies)


def _payments(rules: RuleSet) -> str:
    """Who pays what for some totals, by the code that pays at the table."""
    s = rules.settings
    if s["combine"] == "sum":
        totals = sorted({n for n in (*rules.values.values(), s["minimum"]) if n >= s["minimum"]})
        totals = totals[:: math.ceil(len(totals) / 12)]
        worths = [points_of(rules, total) for total in totals]
    else:
        least = 0 if s["combine"] == "doubles" else s["minimum"]
        totals = list(range(least, max(len(s["scale"]) or 8, least + 1)))[:14]
        worths = [points_of(rules, *[1] * total) for total in totals]
    rows = {"Total": [f"<b>{total:,}</b>" for total in totals]}
    dealer = s["payments.dealer"] > 1 or s["payments.dealer_bonus"]
    for label, (winner, discarder, payer) in (_PAYERS | (_DEALER if dealer else {})).items():
        gains = np.zeros((len(worths), 4), np.int64)
        for worth, row in zip(worths, gains):
            pay(rules.record, worth, winner, discarder, 0, row)
        if gains[:, payer].any():
            rows[label] = [f"{-n:,}" for n in gains[:, payer]]
    body = "".join(f"<tr><td>{'</td><td>'.join([k, *row])}</td></tr>" for k, row in rows.items())
    return f"<table>{body}</table>"
