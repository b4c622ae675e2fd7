"""What `rebalance` returns."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from mjlab.balance.law import Law
from mjlab.balance.mends import Mend
from mjlab.balance.pricing import Move
from mjlab.balance.worth import points_of
from mjlab.rules.rulesets import RuleSet
from mjlab.runs import files
from mjlab.runs.display import Parts, Report, amount, counted
from mjlab.runs.intervals import Estimate
from mjlab.studies.playtest import PlayTest

VERSION = 1  # of the saved table's format
MOST_PAIRS_SHOWN = 5


def reason_for(move: Move, row: pd.Series, rules: RuleSet) -> str:
    """The evidence for a move, in a sentence or two. `row` is the pattern's in `frame`."""
    measure = "on offer in" if row.source == "offers" else f"by {row.source} in"
    figures = [] if math.isnan(row.difficulty) else [f"{measure} {_one_in(row.difficulty)}"]
    if not math.isnan(row.played):
        figures.append(f"made in {_one_in(row.played)} in play")
    elif move.difficulty > row.difficulty:
        figures.append(f"made in fewer than {_one_in(move.difficulty)} in play")
    which = "rarer" if move.value < row.old else "commoner"
    figure = f"Even the {which} figure" if len(figures) > 1 else "That"
    unit = "doubles" if rules.settings["combine"] == "doubles" else rules.settings["unit"]
    words = f"It is {', and '.join(figures)}. {figure} is worth about {move.fair:,}"
    words += f" {unit.removesuffix('s') if move.fair == 1 else unit}"
    if move.brought:
        words += f", with the {move.brought:,} from the patterns that it always brings"
    if move.stopped:
        return f"{words}, but then {move.stopped}."
    off_tier = move.value != move.fair - move.brought
    return f"{words}, and the nearest tier is {move.value:,}." if off_tier else f"{words}."


def _one_in(difficulty: float) -> str:
    rounded = float(f"{difficulty:.2g}")
    return f"1 win of {rounded:,.0f}" if rounded >= 10 else f"1 win of {rounded:g}"


@dataclass(frozen=True, repr=False, eq=False)
class Rebalanced(Report):
    original: RuleSet
    rules: RuleSet
    unmended: RuleSet  # with the new values and minimum, but before the mends
    seed: int
    hands: int  # in the play-test
    law: Law
    tiers: list[int]
    drawn: Estimate  # the share of hands drawn under the original
    legal: float  # the share of the original's wins that are still wins
    play_test: PlayTest
    _table: pd.DataFrame
    _reasons: dict[str, str]  # in the order in which the values moved
    _overpaid: pd.DataFrame
    _mends: list[Mend]
    _over: pd.DataFrame

    @property
    def unit(self) -> float:
        return self.law.unit

    @property
    def frame(self) -> pd.DataFrame:
        """Each of the original's patterns: its old and new value, and the evidence."""
        return self._table.copy()

    @property
    def changes(self) -> pd.DataFrame:
        """What moved, and why. After the designer's own come those that matter most."""
        table = self._table.join(self.original.frame.title).loc[list(self._reasons)]
        table = table[table.old != table.new]
        return table[["title", "old", "new", "difficulty", "played"]].assign(reason=table.note)

    @property
    def overpaid(self) -> pd.DataFrame:
        """The overpaid pairs of high-value patterns before any mend, as an audit lists them."""
        return self._overpaid.reset_index(drop=True)

    @property
    def mends(self) -> pd.DataFrame:
        """Each mend, with the pair's points and its share of the wins on offer."""
        pairs, rows = self._overpaid.set_index(["a", "b"]), []
        for mend in self._mends:
            pair, titles = pairs.loc[tuple(mend.group)], self._titles(*mend.group)
            how = (
                f"a new pattern, {mend.rules.entries[mend.combined].title}" if mend.combined else ""
            )
            worths = pair.points, points_of(self.rules, mend.value), pair.points - pair.excess
            rows.append((titles, how or _exclusion(mend), *worths, pair.frequency))
        columns = ["patterns", "mend", "before", "after", "warranted", "share"]
        return pd.DataFrame(rows, columns=columns)

    @property
    def over_rewarded(self) -> pd.DataFrame:
        """The shares of the original's wins with an overpaid pair, and the mean excess."""
        return self._over.copy()

    @property
    def minimums(self) -> pd.DataFrame:
        """The share of hands drawn under the new rules' minimum, with its 95% interval."""
        count = self.play_test.frame.after["Hands drawn"] * self.hands
        drawn = pd.DataFrame(
            Estimate.of(count, count, self.hands).interval, [self.rules.settings["minimum"]]
        )
        return drawn.clip(0, 1).rename(columns={"mean": "drawn"}).rename_axis("minimum")

    @property
    def summary(self) -> str:
        if self.rules == self.original:
            return (
                f"{self.original.name}: nothing is worth changing, so the rules are as they were."
            )
        before, after = (rules.settings["minimum"] for rules in (self.original, self.rules))
        what = [counted(len(self.changes), "new value")]
        what += [counted(len(self._mends), "mended pair")] * bool(self._mends)
        what += [f"a minimum of {after:,} in place of {before:,}"] * (before != after)
        drawn, wins = self.play_test.frame.loc["Hands drawn"], self.play_test.mean_win
        return (
            f"{self.original.name}: {', '.join(what)}. "
            f"Of today's wins, {self.legal:.0%} stay legal. In {self.hands:,} hands between "
            f"programs, the mean win goes from {amount(wins[0])} to {amount(wins[1])}, "
            f"and drawn hands from {drawn.before:.0%} to {drawn.after:.0%}."
        )

    def save(self, path: files.Where, *, overwrite: bool = False) -> Path:
        """Write the rule set as .toml, or `frame` as .csv."""
        if files.suffix(path, "toml", "csv") == "toml":
            return self.rules.save(path, overwrite=overwrite)
        text = files.to_csv(self.frame.reset_index(), VERSION)
        return files.write(path, text, overwrite=overwrite)

    def sheet(self, language: str = "english") -> Any:
        """A score sheet to print, with what each pattern means on its back."""
        from mjlab.show.score_sheet import score_sheet

        return score_sheet(self.rules, language=language, meanings=True)

    def proposal(self) -> Any:
        """A page for a club to vote on: each change, with an example and the evidence."""
        from mjlab.show.proposal import Proposal

        return Proposal(self.rules, self.summary, self.changes, self.mends)

    def _titles(self, *names: str) -> str:
        return " + ".join(self.original.entries[name].title for name in names)

    def _parts(self) -> Parts:
        parts: Parts = [self.summary]
        for row in self.changes.itertuples():
            parts.append(f"{row.title}: {row.old:,} → {row.new:,}. {row.reason}")
        for mend in self.mends.itertuples():
            parts.append(
                f"{mend.patterns}: {mend.before:,} → {mend.after:,} points, by {mend.mend}."
            )
        mended = [tuple(mend.group) for mend in self._mends]
        rows = [
            (self._titles(pair.a, pair.b), pair.points, amount(pair.points - pair.excess))
            for pair in self._overpaid.itertuples()
            if (pair.a, pair.b) not in mended
        ]
        if rows:
            pairs = counted(len(rows), "pair")
            parts.append(
                f"Still overpaid: {pairs} of high-value patterns. Ask for mends to fix some."
            )
            parts.append(pd.DataFrame(rows[:MOST_PAIRS_SHOWN], columns=["pair", "points", "fair"]))
        return parts


def _exclusion(mend: Mend) -> str:
    first, other = (mend.rules.entries[name] for name in mend.group)
    fewer = first.less.get(other.pattern.name)
    return f"counting {fewer} fewer {other.title}" if fewer else f"not counting {other.title}"
