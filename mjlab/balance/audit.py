"""Set a rule set's values beside their fair values, singly and in pairs."""

import functools
import itertools
import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from mjlab.balance.census import census
from mjlab.balance.difficulty import difficulties, model, offered
from mjlab.balance.flaws import flaws
from mjlab.balance.law import Law, LawChoices, fit_growth, fit_law, listed_points
from mjlab.balance.mends import mend_worst
from mjlab.balance.pricing import PriceList
from mjlab.balance.together import Together, overpaid_pairs
from mjlab.balance.worth import adds, cap_of, tiers_of
from mjlab.rules import schema
from mjlab.rules.rulesets import Rules, RuleSet, ruleset
from mjlab.rules.wins import wind
from mjlab.runs import files
from mjlab.runs.display import Parts, Report
from mjlab.runs.inputs import whole_number

TABLES = ("patterns", "pairs", "implied")


@dataclass(frozen=True, repr=False, eq=False)
class Audit(Report):
    rules: RuleSet
    law: Law
    exponent: float  # listed points grow as difficulty to this power; the law has log₁₀2 = 0.301
    exponent_error: float
    prices: pd.DataFrame  # `patterns` without its suggestions, which take seconds
    _together: Callable[[], Together]  # it may take long, so it waits until pairs are asked for

    @property
    def unit(self) -> float:
        """The rule set's points for one point of the law."""
        return self.law.unit

    @property
    def flaws(self) -> list[str]:
        """Where a better hand can score less than a worse one."""
        return [flaw.words for flaw in flaws(self.rules)]

    @functools.cached_property
    def _repriced(self) -> RuleSet:
        prices, hard = PriceList(self.rules, tiers_of(self.rules)), self.prices.difficulty
        support = pd.DataFrame({"easiest": hard, "hardest": hard, "share": 1 / hard}).dropna()
        list(prices.moves(self.law, support))
        return prices.rules()

    @property
    def patterns(self) -> pd.DataFrame:
        """Each pattern's listed value and points, beside the fair ones."""
        table = self.prices.copy()
        suggested = pd.Series(self._repriced.values).where(table.warranted.notna())
        table.insert(table.columns.get_loc("note"), "suggested", suggested)
        return table

    @functools.cached_property
    def _pairs(self) -> pd.DataFrame:
        return overpaid_pairs(self.rules, self._together(), self.law.exponent)

    @property
    def pairs(self) -> pd.DataFrame:
        """The overpaid pairs, by excess times frequency, the worst first."""
        return self._listed(implied=False)

    @property
    def implied(self) -> pd.DataFrame:
        """The overpaid pairs in which one pattern implies the other."""
        return self._listed(implied=True)

    def _listed(self, implied: bool) -> pd.DataFrame:
        pairs = self._pairs[self._pairs.implied == implied]
        return pairs.drop(columns="implied").reset_index(drop=True)

    def repriced(self) -> RuleSet:
        """The rule set with each suggested value. `rebalance` checks such changes in play."""
        return self._repriced.derive(name=f"{self.rules.name[:180]} (repriced)")

    def combined(self, pairs: int = 1) -> RuleSet:
        """The rule set with its worst pairs mended, each by a combined pattern or an exclusion."""
        most = whole_number(pairs, "pairs", 0, 10_000)
        mends = list(itertools.islice(mend_worst(self.rules, self.pairs), most))
        return (mends[-1].rules if mends else self.rules).derive()

    def save(self, path: files.Where, *, table: str = "patterns", overwrite: bool = False) -> Path:
        """Write a table (patterns, pairs or implied) as .csv, or the repriced rules as .toml."""
        if files.suffix(path, "csv", "toml") == "toml":
            return self.repriced().save(path, overwrite=overwrite)
        table = schema.choice(*TABLES)(table, "table")
        frame = getattr(self, table).reset_index(drop=table != "patterns")
        return files.write(path, files.to_csv(frame, 1), overwrite=overwrite)

    def _parts(self) -> Parts:
        table = self.patterns
        measured = table.dropna(subset="difficulty").drop(columns=["title", "note"])
        fit = f"{self.rules.name}: one point of the law is {self.unit:.3g} here."
        if not math.isnan(self.exponent):
            fit += (
                f" Points grow as difficulty^{self.exponent:.2f} (standard error "
                f"{self.exponent_error:.2f}), or {10**self.exponent:.2f} times for each tenfold."
            )
        if adds(self.rules):
            fit += " A fair value is a pattern's excess over the point that any win gets."
        parts: Parts = [fit, measured.reset_index().map(_short)]
        for note, titles in table[table.note != ""].groupby("note", sort=False).title:
            parts.append(f"Not priced ({note}): {', '.join(titles)}.")
        parts += [f"{words}." for words in self.flaws]
        for what, pairs in ("", self.pairs), (" of which one implies the other", self.implied):
            found = f"{len(pairs)}, the worst ten" if len(pairs) > 10 else len(pairs) or "none"
            parts += [f"Overpaid pairs{what}: {found}", pairs[:10].map(_short)]
        return parts


def _short(cell: Any) -> str:
    if not isinstance(cell, float):
        return str(cell)
    return "" if math.isnan(cell) else f"{cell:,.0f}" if cell >= 100 else f"{cell:.3g}"


def audit(
    rules: Rules,
    *,
    difficulty: Any = "offers",
    base: float | None = None,
    per: float | None = None,
    unit: float | None = None,
    seat: str = "S",
    round: str = "E",
) -> Audit:
    """Judge a rule set's values by log₂F = log₁₀N, with N by any measure of `difficulty`.

    `base` and `per` replace the law's 2 and 10, or the growth of a game that multiplies. The rule
    set's `unit` is fitted unless given.
    """
    rules, chosen = ruleset(rules), LawChoices(base, per, unit).checked()
    wind(seat, "seat"), wind(round, "round")  # refuse a bad one before the work
    measured = offered(difficulty, shapes=rules, seat=seat, round=round)
    found = difficulties(rules, measured or difficulty, seat=seat, round=round)
    law = fit_law(rules, found.difficulty, chosen)
    table = rules.frame[["title", "value"]].rename_axis("pattern")
    table = table.assign(points=listed_points(rules), difficulty=found.difficulty)
    # The law of a game that multiplies is fitted with its limit, and so ends there.
    most = None if adds(rules) else table.points.clip(lower=cap_of(rules))
    table["warranted"] = law.fair(table.difficulty.clip(lower=1)).clip(upper=most)
    table = table.assign(ratio=table.points / table.warranted, note=found.note)

    def together() -> Together:
        if model(difficulty):
            return Together.by_census(census(shapes=rules, seat=seat, round=round))
        by_offers = measured or offered("offers", shapes=rules, seat=seat, round=round)
        assert by_offers is not None
        return Together.by_offers(rules, by_offers)

    return Audit(rules, law, *fit_growth(rules, found.difficulty)[1], table, together)
