"""Each pattern's difficulty: by one measure where that can tell, and otherwise from play."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from mjlab.balance.difficulty import (
    FEWEST_SIGHTINGS,
    Calls,
    difficulties,
    from_frequencies,
    model,
    offered,
)
from mjlab.game import events as e
from mjlab.game.log import Game
from mjlab.rules.rulesets import RuleSet
from mjlab.runs.chunks import finished
from mjlab.runs.inputs import plain
from mjlab.runs.intervals import Estimate, Z, share_interval
from mjlab.table.play import play

PLAYER = "balanced"
FEWEST_SHARED = 5  # patterns that both measure, for play to be put on the other's footing

Wins = Counter[tuple[str, ...]]  # how many wins scored just these patterns, repeats included


def one_in(hits: pd.Series, trials: int) -> pd.DataFrame:
    """N with its exact 95% interval. What was never seen has only `low`, a bound."""
    hits = hits.astype(float)
    low, high = (pd.Series(end, hits.index) for end in share_interval(hits, hits, trials, 1, 0.95))
    shares = pd.DataFrame({"N": hits / trials, "low": high, "high": low})
    return (1 / shares.replace(0, np.nan)).assign(seen=hits.astype(int))


def _count(rules: RuleSet, listed: int, games: list[Game]) -> dict[str, Any]:
    """What the wins showed, and for the first `listed` hands, what each win scored."""
    shown = np.bincount(
        np.concatenate([game.events(e.SHOWED)[:, 2] for game in games]), minlength=len(rules.order)
    )
    scored: Counter[str] = Counter()
    for game in games[:listed]:
        rows = game.events(e.SCORED)
        for seat in game.events(e.WON)[:, 1]:
            numbers, times = rows[rows[:, 1] == seat, 2:].T
            scored[" ".join(map(str, np.repeat(numbers, times)))] += 1
    return {
        "hands": len(games),
        "wins": sum(len(game.winners) for game in games),
        "draws": sum(not game.winners for game in games),
        "shown": shown.tolist(),
        "scored": dict(scored),
    }


@dataclass(frozen=True)
class Sample:
    """Some hands between four `balanced` players."""

    rules: RuleSet
    counts: dict[str, Any]

    @classmethod
    def play(cls, rules: RuleSet, hands: int, listed: int = 0, **how: Any) -> "Sample":
        games = finished(play(rules, PLAYER, hands, record=True, **how)).games
        return cls(rules, _count(rules, listed, games))

    @property
    def drawn(self) -> Estimate:
        return Estimate.of(self.counts["draws"], self.counts["draws"], self.counts["hands"])

    @property
    def wins(self) -> Wins:
        order, scored = self.rules.order, self.counts["scored"]
        return Counter({tuple(order[int(n)] for n in key.split()): scored[key] for key in scored})

    @property
    def difficulty(self) -> pd.DataFrame:
        shown = pd.Series(self.counts["shown"], self.rules.order)
        return one_in(shown, max(self.counts["wins"], 1))


def by_measure(rules: RuleSet, by: Any, where: dict[str, Any]) -> pd.DataFrame:
    """Difficulty, low, high, source and note, from the measure that was asked for."""
    if measured := offered(by, shapes=rules, **where):
        by, ends, source = measured, measured.interval, "offers"
    table = difficulties(rules, by)
    if model(by):  # exact counts
        ends = pd.DataFrame({"low": table.difficulty, "high": table.difficulty})
        source = "calls" if isinstance(by, Calls) else plain(by)
    elif not measured:
        hard = from_frequencies(by, rules.patterns)
        wins, source = hard.attrs.get("wins"), "frequencies"
        ends = one_in((wins / hard).round().dropna(), wins) if wins else pd.DataFrame()
    known = table.difficulty.notna()
    ends = ends.reindex(index=table.index, columns=["low", "high"]).where(known)
    source = pd.Series(source, table.index).where(known, "kept")
    return pd.concat([table.difficulty, ends, source.rename("source"), table.note], axis=1)


def on_one_footing(measure: pd.Series, played: pd.DataFrame) -> pd.DataFrame:
    """What each difficulty in play would be by the other measure, with its 95% interval.

    A line is fitted, in logarithms, to the patterns that both measure. The interval allows for the
    scatter about it, for its own uncertainty, and for the number of sightings.
    """
    shared = measure.dropna().index.intersection(played.index)
    x, y = np.log(played.N[shared]), np.log(measure[shared])
    apart, count = x - x.mean(), len(shared)
    slope = (apart * y).sum() / (apart**2).sum()
    scatter = ((y - y.mean() - slope * apart) ** 2).sum() / (count - 2)
    beyond = np.log(played.N) - x.mean()
    of_the_line = scatter * (1 + 1 / count + beyond**2 / (apart**2).sum())
    of_the_count = (slope * np.log(played.high / played.low) / (2 * Z)) ** 2
    margin = stdtrit(count - 2, 0.975) * np.sqrt(of_the_line + of_the_count)
    middle = y.mean() + slope * beyond
    found = pd.DataFrame({"difficulty": middle, "low": middle - margin, "high": middle + margin})
    return np.exp(found).clip(lower=1)


def with_play(table: pd.DataFrame, sample: Sample) -> pd.DataFrame:
    """The table of `by_measure`, with what play can add."""
    rules, played, table = sample.rules, sample.difficulty, table.copy()
    enough = played[played.seen >= FEWEST_SIGHTINGS]
    shared = enough.N[table.difficulty.dropna().index.intersection(enough.index)]
    footing = (
        on_one_footing(table.difficulty, enough) if shared.nunique() >= FEWEST_SHARED else None
    )
    for name in table.index[table.difficulty.isna()]:
        entry, seen = rules.entries[name], f"seen in {played.seen[name]:,} of the wins played"
        if entry.bonus or entry.alone or not rules.values[name]:
            continue
        if name not in enough.index:
            table.loc[name, "note"] += f"; {seen}, too few to price it"
        elif footing is None:
            table.loc[name, "note"] += "; too few patterns to set play beside the measure"
        else:
            table.loc[name] = [*footing.loc[name], "play", seen]
    return table
