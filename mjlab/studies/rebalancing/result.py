"""What `rebalance` returns."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from mjlab.rules.rulesets import RuleSet
from mjlab.runs import files
from mjlab.runs.display import Parts, Report, counted
from mjlab.runs.intervals import Estimate
from mjlab.studies.playtest import PlayTest
from mjlab.studies.rebalancing.evidence import Wins
from mjlab.studies.rebalancing.overpaid import BADLY

VERSION = 1  # of the saved table's format


@dataclass(frozen=True, repr=False, eq=False)
class Rebalanced(Report):
    original: RuleSet
    rules: RuleSet
    unmended: RuleSet  # with the new values and minimum, but before the mends
    seed: int
    unit: float  # the rule set's points for one point of the law
    tiers: list[int]
    drawn: Estimate  # the share of hands drawn under the original
    wins: Wins  # some of those played under the original
    play_test: PlayTest
    _frame: pd.DataFrame
    _mends: pd.DataFrame
    _over: pd.DataFrame
    _minimums: pd.DataFrame

    @property
    def frame(self) -> pd.DataFrame:
        """Each of the original's patterns: its old and new value, and the evidence."""
        return self._frame.copy()

    @property
    def mends(self) -> pd.DataFrame:
        """Each mend, with the group's points and the share of wins that scored it."""
        return self._mends.copy()

    @property
    def over_rewarded(self) -> pd.DataFrame:
        """The shares of wins with an over-rewarded group, and the mean excess of a win's worst."""
        return self._over.copy()

    @property
    def minimums(self) -> pd.DataFrame:
        """The share of hands drawn under each minimum tried, with its 95% interval."""
        return self._minimums.copy()

    def save(self, path: files.Where, *, overwrite: bool = False) -> Path:
        """Write the rule set as .toml, or `frame` as .csv."""
        if files.suffix(path, "toml", "csv") == "toml":
            return self.rules.save(path, overwrite=overwrite)
        return files.write(
            path, files.to_csv(self.frame.reset_index(), VERSION), overwrite=overwrite
        )

    def sheet(self, language: str = "english") -> Any:
        """A score sheet to print, with what each pattern means on its back."""
        from mjlab.show.score_sheet import score_sheet

        return score_sheet(self.rules, language=language, meanings=True)

    def _sections(self) -> list[tuple[str, pd.DataFrame]]:
        frame, minimum = self._frame, self.rules.settings["minimum"]
        sources = ", ".join(f"{n} {source}" for source, n in frame.source.value_counts().items())
        values = (
            f"{self.rules.name}: {(frame.old != frame.new).sum()} of {len(frame)} values changed "
            f"(sources: {sources}). One point of the law is {self.unit:.3g} here."
        )
        mends = self._mends.assign(
            warranted=self._mends.warranted.map("{:,.1f}".format),
            share=self._mends.share.map(_percent),
        )
        over = self._over.map(_percent).assign(excess=self._over.excess.map("{:,.2f}".format))
        over.columns = pd.Index(["over-rewarded", f"by {BADLY:g} times", "mean excess points"])
        drawn = (
            f"The minimum is {minimum} (it was {self.original.settings['minimum']}, with "
            f"{self.drawn.mean:.1%} of hands drawn). Hands drawn under each:"
        )
        return [
            (values, pd.DataFrame()),
            (f"{counted(len(mends), 'mend')}, the worst first:", mends),
            ("Wins with an over-rewarded pair or triple:", over.rename_axis("").reset_index()),
            (drawn, self._minimums.map(_percent).reset_index()),
        ]

    def _parts(self) -> Parts:
        sections = [part for section in self._sections() for part in section]
        return [*sections, *self.play_test._parts()]


def _percent(share: float) -> str:
    return "" if math.isnan(share) else f"{share:.1%}"
