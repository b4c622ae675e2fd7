"""One hand under several rule sets, for a page or a terminal.

Titles come from users' files, so all text in HTML is escaped.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from typing import Any, NamedTuple

from mjlab.hands.art import img
from mjlab.hands.hand import Hand, hand, notation
from mjlab.hands.notation import read
from mjlab.rules.rulesets import SHIPPED, Rules, RuleSet, ruleset
from mjlab.rules.score import Score, score, shanten, useful
from mjlab.rules.wins import win_of
from mjlab.runs.display import without_maths

_DISCARDS = 4  # rows drawn; the rest are named
_LEFT = ' style="text-align:left"'


class Distance(NamedTuple):
    """A shanten, and the useful tiles after each discard that keeps it ("" if none is due)."""

    shanten: int
    useful: dict[str, dict[str, int]]

    @classmethod
    def of(cls, held: Hand, rules: RuleSet) -> "Distance":
        steps = shanten(held, rules)
        if held.size % 3 == 1:
            return cls(steps, {"": useful(held, rules)})
        found = {}
        for name in dict.fromkeys(held.tiles):
            if shanten(rest := held.remove(name), rules) == steps:
                found[name] = useful(rest, rules)
        return cls(steps, dict(sorted(found.items(), key=lambda row: -sum(row[1].values()))))

    @property
    def words(self) -> str:
        if self.shanten > 0:
            return f"shanten {self.shanten}, so {self.shanten + 1} tiles from a win"
        if self.shanten < 0:
            return "complete"
        return "ready (shanten 0)" if "" in self.useful else "ready after a discard (shanten 0)"

    def lines(self) -> list[str]:
        lines = []
        for name, tiles in self.useful.items():
            line = f"{'useful' if self.shanten else 'waits'}: {notation(tiles)} ({_copies(tiles)})"
            lines.append(f"  discard {name}, then {line}" if name else f"  {line}")
        return lines

    def html(self) -> str:
        rows = "".join(
            "<tr>"
            + (f"<td>Discard {img([[name]], height=32)}</td>" if name else "")
            + f"<td{_LEFT}>{'Useful' if self.shanten else 'Wins on'} "
            f"{img([list(tiles)], height=32)}</td><td>{_copies(tiles)}</td></tr>"
            for name, tiles in list(self.useful.items())[:_DISCARDS]
        )
        if others := list(self.useful)[_DISCARDS:]:
            rows += f'<tr><td colspan="3"{_LEFT}>No better: {" ".join(others)}</td></tr>'
        return f'<table style="margin-left:0">{rows}</table>'


def _copies(tiles: dict[str, int]) -> str:
    copies = sum(tiles.values())
    return f"{copies} {'copy' if copies == 1 else 'copies'}"


@dataclass(frozen=True, repr=False)
class Overview:
    """One hand under several rule sets: its score where it wins, and elsewhere its distance."""

    note: str
    scores: list[Score]
    distances: list[tuple[list[str], Distance]]  # each with the names of the rule sets that agree

    def __repr__(self) -> str:
        parts = [self.note, *map(repr, self.scores)]
        for names, distance in self.distances:
            parts.append("\n".join([f"{', '.join(names)}: {distance.words}", *distance.lines()]))
        return "\n\n".join(filter(None, parts))

    @without_maths
    def _repr_html_(self) -> str:
        html = f"<p>{escape(self.note)}</p>" if self.note else ""
        html += scores_html(self.scores) if self.scores else ""
        for names, distance in self.distances:
            html += f"<p><b>{distance.words.capitalize()}</b> in {escape(', '.join(names))}</p>"
            html += distance.html()
        return html


def scores_html(scores: Sequence[Score]) -> str:
    """A row for each score of one hand."""
    rows = [("Rules", "Patterns", "Score", "Payment")]
    for found in scores:
        patterns = "\n".join(f"{line.title}: {line.value:,}" for line in found.working)
        patterns = patterns.replace(" ", "\N{NO-BREAK SPACE}")  # a line each
        rows.append((found.rules.name, patterns or "none", found.verdict, found.settlement))
    style = 'style="text-align:left;vertical-align:top;white-space:pre-line;max-width:22em"'
    body = "".join(
        "<tr>" + "".join(f"<{tag} {style}>{escape(cell)}</{tag}>" for cell in row) + "</tr>"
        for tag, row in zip(["th", *["td"] * len(scores)], rows)
    )
    return f'<table style="margin-left:0;table-layout:auto">{body}</table>'


def rules_for(held: Hand) -> list[RuleSet]:
    """The shipped rule sets that play with hands of this size."""
    sets = max(held.size // 3, 4)
    return [rules for rules in map(ruleset, SHIPPED) if rules.settings["sets"] == sets]


def overview(
    text: str | Hand, win: str | None = None, rules: Sequence[Rules] = (), **how: Any
) -> Overview:
    """What each rule set makes of a hand. `how` takes the keywords of `score`.

    With `win`, the hand is the tiles before it. Without, a complete hand won on its last tile.
    """
    held, named = hand(text), win is not None
    if win is not None:
        held = win_of(held, win).hand
    last = (read(str(text))[0].names if win is None else read(win)[0].names)[-1]
    scores: list[Score] = []
    distances: list[tuple[list[str], Distance]] = []
    chosen, note = [*map(ruleset, rules)] or rules_for(held), ""
    for each in chosen:
        distance, full = Distance.of(held, each), 3 * each.settings["sets"] + 1
        if held.size < full:
            note = f"Only {held.size} of {full} tiles: the missing sets are taken as made."
        if distance.shanten < 0 and held.size > full:
            scores.append(score(held.remove(last), last, each, **how))
            note = f"{held.remove(last)}, won on {last}"
        elif agreed := next((names for names, other in distances if other == distance), None):
            agreed.append(each.name)
        else:
            distances.append(([each.name], distance))
    if named and not scores:
        score(text, last, chosen[0], **how)  # raises, and says why this is no win
    return Overview(note, scores, distances)
