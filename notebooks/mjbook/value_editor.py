"""A table of a rule set's values, with the pairs that they over-reward."""

from itertools import compress
from pathlib import Path
from typing import Any

import pandas as pd

from mjbook.house_file import rewrite
from mjbook.pairs import IMPLIED, OVER, Overlaps
from mjlab.balance.audit import audit
from mjlab.rules.rulesets import Rules, RuleSet, ruleset
from mjlab.rules.schema import MAX_VALUE
from mjlab.runs.inputs import whole_number
from mjlab.show.explorer import Explorer, text


class Editor(Explorer):
    """`.rules` is the rule set as edited. Most edits are judged on the first overlaps."""

    def __init__(
        self, rules: RuleSet, unit: float | None, difficulty: str, path: Path | None
    ) -> None:
        self.start, self.difficulty, self.path = rules, difficulty, path
        self.written = rules.values
        self.overlaps = Overlaps(rules, difficulty)
        self.faults = self._faults(rules)
        suggested = audit(rules, unit=unit, difficulty=difficulty).patterns.suggested.dropna()
        boxes = {}
        for name, value in rules.values.items():
            hint = f" ({suggested[name]:,.0f})" if name in suggested else ""
            box = text(rules.entries[name].title + hint, str(value), 335)
            box.style.description_width = "255px"
            boxes[f"value_{name}"] = box  # a bare name might be one of Explorer's own arguments
        super().__init__(lambda **_: self._report(), **boxes)
        # The boxes scroll, so that on a laptop the answer is in sight of whichever is edited.
        self.children[0].layout.max_height = "305px"
        self.children[0].layout.border = "1px solid var(--jp-border-color1, #999)"

    @property
    def rules(self) -> RuleSet:
        changes = {}
        for name, before in self.start.values.items():
            typed = self.controls[f"value_{name}"].value.strip()
            try:
                value = whole_number(typed, "a value", 0, MAX_VALUE)
            except ValueError:
                raise ValueError(
                    f"{self.start.entries[name].title} needs a whole number from 0 to "
                    f"{MAX_VALUE:,}, not {typed[:40]!r}. It started at {before}."
                ) from None
            if value != before:
                changes[name] = {"value": value, "double": False}
        return self.start.derive(name=self.start.name, patterns=changes)

    def _save(self, rules: RuleSet) -> str:
        """Write only what was edited here, since the file may have been edited meanwhile."""
        edits = {
            name: {"value": value, "double": False}
            for name, value in rules.values.items()
            if value != self.written[name]
        }
        if not self.path or not edits:
            return ""
        saved = ruleset(self.path)
        copy = rewrite(self.path, saved.derive(name=saved.name, patterns=edits))
        self.written = rules.values
        return f"Saved in {self.path}. " + (f"The earlier file is {copy}. " if copy else "")

    def _faults(self, rules: RuleSet) -> dict[frozenset[str], Any]:
        same = _roles(rules) == _roles(self.start)
        overlaps = self.overlaps if same else Overlaps(rules, self.difficulty)
        pairs = [pair for pair in overlaps.pairs(rules) if pair.verdict in (OVER, IMPLIED)]
        pairs.sort(key=lambda pair: (pair.warranted - pair.together) * pair.frequency)
        return {frozenset((pair.a, pair.b)): pair for pair in pairs}

    def _report(self) -> list[Any]:
        rules = self.rules
        saved = self._save(rules)
        faults = self._faults(rules)
        new = [key for key in faults if key not in self.faults]
        mended = len(self.faults.keys() - faults.keys())
        rows = [
            {
                "Pair": " with ".join(rules.entries[name].title for name in (pair.a, pair.b)),
                "Scores": f"{pair.together:,}",
                "Warrants": f"{pair.warranted:,.1f}",
                "One win in": f"{1 / pair.frequency:,.0f}",
                "Note": ", ".join(
                    compress(("new", IMPLIED), (key in new, pair.verdict == IMPLIED))
                ),
            }
            for key, pair in sorted(faults.items(), key=lambda fault: fault[0] not in new)
        ]
        words = f"{saved}Over-rewarded pairs: {len(faults)} ({len(new)} new, {mended} mended)."
        if not rows:
            return [words]
        table = pd.DataFrame(rows[: len(new) + 5], range(1, min(len(rows), len(new) + 5) + 1))
        return [f"{words} Any new ones come first, then the worst of the rest.", table]


def _roles(rules: RuleSet) -> list[tuple[bool, bool]]:
    """Which patterns score at all, and which are limit hands: both decide what scores together."""
    limit = int(rules.record["limit_hands_from"])
    return [(value > 0, 0 < limit <= value) for value in rules.values.values()]


def edit_values(
    rules: Rules, *, unit: float | None = None, difficulty: str = "combinations"
) -> Editor:
    """A box for each value, labelled with the value that the law suggests.

    Given a `Path`, it saves each edit in that file. `difficulty` is "combinations" or "offers".
    """
    return Editor(ruleset(rules), unit, difficulty, rules if isinstance(rules, Path) else None)
