"""Set a rule set's values beside those that their difficulty warrants, singly and in pairs."""

import functools
import itertools
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from mjlab.balance.census import census
from mjlab.balance.difficulty import difficulties, offered
from mjlab.balance.mends import combination, exclusion, safe_values
from mjlab.balance.pricing import on_tiers, priced, with_one_limit
from mjlab.balance.scales import points
from mjlab.balance.together import Together, points_together
from mjlab.balance.worth import check_unit, points_of, tiers_of, value_for
from mjlab.rules import schema
from mjlab.rules.rulesets import Rules, RuleSet, ruleset
from mjlab.rules.wins import wind
from mjlab.runs import files
from mjlab.runs.display import Parts, Report
from mjlab.runs.inputs import whole_number

PAIR_COLUMNS = [
    *("a", "b", "points", "warranted", "warranted_by_b", "suggested"),
    *("overlap", "frequency", "excess", "implied"),
]
TABLES = ("patterns", "pairs", "implied")


@dataclass(frozen=True, repr=False, eq=False)
class Audit(Report):
    rules: RuleSet
    unit: float  # the rule set's points for one point of the law, as fitted
    exponent: float  # points grow as difficulty to this power; the law has log₁₀2 = 0.301
    exponent_error: float
    _patterns: pd.DataFrame
    _pairs: pd.DataFrame
    _pairs_checked: bool = True

    @functools.cached_property
    def _repriced(self) -> RuleSet:
        rules = with_one_limit(self.rules)
        tiers = tiers_of(rules)
        return priced(rules, on_tiers(rules, self._patterns.warranted.dropna(), tiers), tiers).rules

    @property
    def patterns(self) -> pd.DataFrame:
        """Each pattern's listed value and points, beside the warranted ones."""
        table = self._patterns.copy()
        suggested = pd.Series(self._repriced.values).where(table.warranted.notna())
        table.insert(table.columns.get_loc("note"), "suggested", suggested)
        return table

    @property
    def pairs(self) -> pd.DataFrame:
        """The over-rewarded pairs, by excess times frequency, the worst first."""
        return self._listed(implied=False)

    @property
    def implied(self) -> pd.DataFrame:
        """The over-rewarded pairs in which one pattern implies the other."""
        return self._listed(implied=True)

    def _listed(self, implied: bool) -> pd.DataFrame:
        pairs = self._pairs[self._pairs.implied == implied]
        return pairs.drop(columns="implied").reset_index(drop=True)

    def repriced(self) -> RuleSet:
        """The rule set with each suggested value. `rebalance` does the whole job."""
        return self._repriced.derive(name=f"{self.rules.name[:180]} (repriced)")

    def combined(self, pairs: int = 1) -> RuleSet:
        """The rule set with its worst pairs mended, each by a combined pattern or an exclusion.

        A pair is passed over if its mend could raise a score, or let one more pattern lower it.
        """
        rules, left = self.rules, whole_number(pairs, "pairs", 0, 10_000)
        for row in self.pairs.itertuples():
            if not left:
                break
            safe = safe_values(rules, (row.a, row.b))
            mend = combination(rules, (row.a, row.b), max(row.suggested, safe.start))
            if mend := mend or exclusion(rules, (row.a, row.b)):
                rules, left = mend.rules, left - 1
        return rules.derive()

    def save(self, path: files.Where, *, table: str = "patterns", overwrite: bool = False) -> Path:
        """Write a table (patterns, pairs or implied) as .csv, or the repriced rules as .toml."""
        if files.suffix(path, "csv", "toml") == "toml":
            return self.repriced().save(path, overwrite=overwrite)
        table = schema.choice(*TABLES)(table, "table")
        frame = getattr(self, table).reset_index(drop=table != "patterns")
        return files.write(path, files.to_csv(frame, 1), overwrite=overwrite)

    def _sections(self) -> list[tuple[str, pd.DataFrame]]:
        measured = self.patterns.dropna(subset="difficulty").drop(columns=["title", "note"])
        fit = (
            f"{self.rules.name}: {len(measured)} of {len(self._patterns)} patterns have a "
            f"difficulty. One point of the law is {self.unit:.3g} here."
        )
        if not math.isnan(self.exponent_error):
            fit += (
                f" Points grow as difficulty^{self.exponent:.2f} (standard error "
                f"{self.exponent_error:.2f}), or {10**self.exponent:.2f} times for each tenfold."
            )
        sections = [(fit, measured.reset_index())]
        listed = [("", self.pairs), (" of which one implies the other", self.implied)]
        if not self._pairs_checked:
            listed = []
            unchecked = "Pairs are not checked: the census is of 14 tiles. Offers can check them."
            sections.append((unchecked, self.pairs))
        for what, pairs in listed:
            found = (
                f"{len(pairs)}, the worst ten" if len(pairs) > 10 else len(pairs) or "none found"
            )
            sections.append((f"Over-rewarded pairs{what}: {found}", pairs[:10]))
        return [(title, frame.map(_short)) for title, frame in sections]

    def _parts(self) -> Parts:
        return [part for section in self._sections() for part in section]


def _short(cell: Any) -> str:
    if not isinstance(cell, float):
        return str(cell)
    return "" if math.isnan(cell) else f"{cell:,.0f}" if cell >= 100 else f"{cell:.3g}"


def audit(
    rules: Rules,
    *,
    difficulty: Any = "combinations",
    base: float = 2,
    per: float = 10,
    unit: float | None = None,
    seat: str = "S",
    round: str = "E",
) -> Audit:
    """Judge a rule set's values by log₂F = log₁₀N, with N by any measure of `difficulty`.

    `base` and `per` replace the law's 2 and 10. The rule set's `unit` is fitted unless given.
    """
    rules = ruleset(rules)
    check_unit(unit)
    # Refuse a bad law or wind before the census, not after it.
    points(1, base=base, per=per), wind(seat, "seat"), wind(round, "round")
    measured = offered(difficulty, shapes=rules, seat=seat, round=round)
    found = difficulties(rules, measured or difficulty, seat=seat, round=round)
    table = rules.frame[["title", "value"]].rename_axis("pattern")
    table["points"] = [points_of(rules, value) for value in table.value]
    table["difficulty"] = found.difficulty
    law = points(table.difficulty, base=base, per=per)
    if law.isna().all():
        raise ValueError(f"no pattern of {rules.name} has a difficulty by this measure")
    unit = unit or float(np.exp(np.log(table.points.where(law.notna()) / law).mean()))
    table["warranted"] = unit * law
    table["ratio"] = table.points / table.warranted
    table["note"], together = found.note, None
    if measured:
        together = Together.by_offers(rules, measured)
    elif rules.settings["sets"] == 4:
        together = Together.by_census(census(shapes=rules, seat=seat, round=round))
    pairs = _pairs(rules, together, base, per)
    slope = _slope(table.dropna(subset="difficulty"))
    return Audit(rules, unit, *slope, table, pairs, together is not None)


def _slope(table: pd.DataFrame) -> tuple[float, float]:
    x, y = np.log(table.difficulty.to_numpy()), np.log(table.points.to_numpy())
    x, y = x - x.mean(), y - y.mean()
    if len(x) < 3 or x @ x < 1e-12:
        return math.nan, math.nan
    slope = x @ y / (x @ x)
    return float(slope), math.sqrt(((y - slope * x) ** 2).sum() / (len(x) - 2) / (x @ x))


def _pairs(rules: RuleSet, found: Together | None, base: float, per: float) -> pd.DataFrame:
    """A pair warrants its higher member's points, raised for how rare the other is beside it."""
    rows, values = [], rules.values
    if found:
        n, scored = found.shown.to_dict(), found.scored.to_dict()
        for a, b in itertools.combinations(sorted(n, key=lambda name: -values[name]), 2):
            if not scored[a][b]:
                continue
            alone, together = points_together(rules, (a, b))
            by_a, by_b = (alone * points(n[x][x] / n[a][b], base=base, per=per) for x in (a, b))
            by_b = by_b if values[a] == values[b] else math.nan
            fair = float(np.fmin(by_a, by_b))
            if together > fair * (1 + 1e-9) and fair:
                shares = n[a][b] / n[a][a], scored[a][b] / found.wins
                suggested = max(value_for(rules, fair, at_most=True), values[a])
                excess, implied = together - fair, n[a][b] in (n[a][a], n[b][b])
                rows.append((a, b, together, by_a, by_b, suggested, *shares, excess, implied))
    rows.sort(key=lambda row: -row[-2] * row[-3])
    return pd.DataFrame(rows, columns=PAIR_COLUMNS)
