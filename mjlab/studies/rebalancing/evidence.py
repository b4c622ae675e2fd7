"""What play says of a rule set: how hard its patterns are, and how its wins score at new values."""

import itertools
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from mjlab.balance.difficulty import (
    FEWEST_SIGHTINGS,
    difficulties,
    from_frequencies,
    model,
    offered,
)
from mjlab.balance.worth import adds
from mjlab.game import events as e
from mjlab.game.replay import scores_of
from mjlab.rules.features import WinRecord
from mjlab.rules.rulesets import RuleSet
from mjlab.rules.scoring import Sheet, appraise
from mjlab.runs.chunks import finished
from mjlab.runs.inputs import plain
from mjlab.runs.intervals import Estimate, share_interval
from mjlab.table.play import play

KEPT_WINS = 3000  # to be scored again at each set of values that is tried
BADLY = 1.5  # times its fair value


def one_in(hits: pd.Series, trials: int) -> pd.DataFrame:
    """N with its exact 95% interval. What was never seen has only `low`, a bound."""
    hits = hits.astype(float)
    low, high = (pd.Series(end, hits.index) for end in share_interval(hits, hits, trials, 1, 0.95))
    shares = pd.DataFrame({"N": hits / trials, "low": high, "high": low})
    return (1 / shares.replace(0, np.nan)).assign(seen=hits.astype(int))


@dataclass(frozen=True)
class Sample:
    """Some hands between four `balanced` players."""

    difficulty: pd.DataFrame  # as `one_in` gives it
    drawn: Estimate
    wins: list[WinRecord]

    @classmethod
    def play(cls, rules: RuleSet, hands: int, **how: Any) -> "Sample":
        games = finished(play(rules, "balanced", hands, record=True, **how)).games
        numbers = np.concatenate([game.events(e.SHOWED)[:, 2] for game in games])
        shown = pd.Series(np.bincount(numbers, minlength=len(rules.order)), rules.order)
        won, drawn = sum(len(game.winners) for game in games), sum(not g.winners for g in games)
        wins = [one.win.record for game in games[:KEPT_WINS] for one in scores_of(game)]
        return cls(one_in(shown, max(won, 1)), Estimate.of(drawn, drawn, hands), wins)

    def worths(self, rules: RuleSet) -> pd.Series:
        """What each win would be paid under these rules, or NaN if it would not be legal."""
        sheet, base = Sheet(), rules.settings["payments.base"] if adds(rules) else 0
        sheets = (sheet for win in self.wins if appraise(rules.record, win, sheet))
        return pd.Series([one["worth"] + base if one["legal"] else np.nan for one in sheets])

    def overpaid(self, rules: RuleSet, pairs: pd.DataFrame) -> pd.Series:
        """The shares of wins that score one of these pairs, or a bad one; and their mean excess."""
        faults = {
            frozenset(pair[:2]): (True, pair[2] >= BADLY * (pair[2] - pair[3]), pair[3])
            for pair in pairs[["a", "b", "points", "excess"]].itertuples(index=False)
        }
        sheet, rows, sound = Sheet(), [], (False, False, 0.0)
        for win in self.wins:
            appraise(rules.record, win, sheet)
            names = [rules.order[n] for n in sheet["patterns"][: sheet["found"], 0]]
            found = [faults.get(frozenset(two), sound) for two in itertools.combinations(names, 2)]
            rows.append(np.max([sound, *found], axis=0))
        return pd.DataFrame(rows, columns=["over", "badly", "excess"], dtype=float).mean()


def by_measure(rules: RuleSet, by: Any, where: dict[str, Any]) -> pd.DataFrame:
    """Difficulty, low, high, source and note, from the measure that was asked for."""
    if measured := offered(by, shapes=rules, **where):
        by, ends, source = measured, measured.interval, "offers"
    table = difficulties(rules, by)
    if model(by):  # exact counts
        ends = pd.DataFrame({"low": table.difficulty, "high": table.difficulty})
        source = plain(by) if isinstance(by, str) else "calls"
    elif not measured:
        hard = from_frequencies(by, rules.patterns)
        wins, source = hard.attrs.get("wins"), "frequencies"
        ends = one_in((wins / hard).round().dropna(), wins) if wins else pd.DataFrame()
    ends = ends.reindex(index=table.index, columns=["low", "high"]).where(table.difficulty.notna())
    return pd.concat([table.difficulty, ends], axis=1).assign(source=source, note=table.note)


def support(measure: pd.Series, played: pd.DataFrame) -> pd.DataFrame:
    """Each pattern's `easiest` and `hardest` difficulty by the measure and by play, and its share.

    A pattern that play seldom saw gets no difficulty from it, but is at least as hard as its bound.
    """
    played = played.reindex(measure.index)
    seen = played.N.where(played.seen >= FEWEST_SIGHTINGS)
    easiest, hardest = np.fmin(measure, seen), np.fmax(measure, seen.fillna(played.low))
    share = 1 / seen.fillna(hardest)
    return pd.DataFrame({"easiest": easiest, "hardest": hardest, "share": share}).dropna()
