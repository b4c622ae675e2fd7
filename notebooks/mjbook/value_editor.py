"""A box for each of a rule set's values, above the pairs of patterns that they overpay."""

import re
from pathlib import Path
from typing import Any

from mjbook.house_file import rewrite
from mjbook.pairs import overpaid_pairs
from mjlab import RuleSet, audit, ruleset
from mjlab.show import Explorer, text

HIGHEST = 1_000_000  # the most that a rule set allows a value to be
WHOLE_NUMBER = re.compile(r"\d{1,7}|\d{1,3}(,\d{3}){1,2}", re.ASCII)
OLD_PAIRS_SHOWN = 5


class Editor(Explorer):
    """Edits the rule set in a file, and saves each edit there. `.rules` is what the boxes hold."""

    def __init__(self, path: Path, unit: float | None = None) -> None:
        self.path, self.start = path, ruleset(path)
        self.written, self.first_pairs = self.start.values, overpaid_pairs(self.start)
        table = audit(self.start, unit=unit).prices
        fair, boxes = table.warranted.dropna(), {}
        for name, value in self.start.values.items():
            hint = f" ({fair[name]:,.0f})" if name in fair else ""
            box = text(table.title[name] + hint, str(value), 335)
            box.style.description_width = "255px"
            boxes[f"value_{name}"] = box  # a bare name might be one of Explorer's own arguments
        super().__init__(lambda **_: self._report(), **boxes)
        # The boxes scroll, so that on a laptop the answer is in sight of whichever is edited.
        self.children[0].layout.max_height = "305px"
        self.children[0].layout.border = "1px solid var(--jp-border-color1, #999)"

    @property
    def rules(self) -> RuleSet:
        values = {name: self._typed(name) for name in self.start.values}
        return self.start.derive(name=self.start.name, patterns=_edits(self.start.values, values))

    def _typed(self, name: str) -> int:
        typed = self.controls[f"value_{name}"].value.strip()
        if WHOLE_NUMBER.fullmatch(typed) and (value := int(typed.replace(",", ""))) <= HIGHEST:
            return value
        raise ValueError(
            f"{self.start.frame.title[name]} needs a whole number from 0 to {HIGHEST:,}, "
            f"not {typed[:40]!r}. It started at {self.start.values[name]}."
        )

    def _save(self, rules: RuleSet) -> str:
        """Write only what was edited here, since the file may have been edited meanwhile."""
        edits = _edits(self.written, rules.values)
        if not edits:
            return ""
        saved = ruleset(self.path)
        copy = rewrite(self.path, saved.derive(name=saved.name, patterns=edits))
        self.written = rules.values
        return f"Saved in {self.path}. " + (f"The earlier file is {copy}. " if copy else "")

    def _report(self) -> list[Any]:
        rules = self.rules
        saved, pairs = self._save(rules), overpaid_pairs(rules)
        new = [key for key in pairs.index if key not in self.first_pairs.index]
        old = [key for key in pairs.index if key not in new]
        fixed = len(self.first_pairs) - len(old)
        flaws = [f"{flaw}. " for flaw in audit(rules).flaws]
        if flaws:
            saved += f"A better hand can score less. {''.join(flaws)}"
        words = f"{saved}Overpaid pairs: {len(pairs)} ({len(new)} new, {fixed} fixed)."
        if pairs.empty:
            return [words]
        table = pairs.loc[new + old[:OLD_PAIRS_SHOWN]]
        table.index = ["new" if key in new else "" for key in table.index]
        return [f"{words} Any new ones come first, then the worst of the rest.", table]


def _edits(before: dict[str, int], after: dict[str, int]) -> dict[str, Any]:
    """For `derive`. A value that was typed is the whole value, so it is no longer doubled."""
    return {name: {"value": n, "double": False} for name, n in after.items() if n != before[name]}
