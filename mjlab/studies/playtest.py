"""Play two rule sets on the same walls, and say what changed."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from mjlab.game import events as e
from mjlab.game.log import Game
from mjlab.rules.entries import Entry
from mjlab.rules.rulesets import Rules, RuleSet, ruleset
from mjlab.runs.chunks import finished
from mjlab.runs.display import Parts, Report
from mjlab.runs.executors import Executor
from mjlab.runs.inputs import whole_number
from mjlab.runs.intervals import BATCHES, estimate
from mjlab.runs.layout import Floats
from mjlab.table.play import MAX_RECORDED, play

_FACTS = ("Hands drawn", "Discards in a hand", "Melds in a hand", "Winnings in a hand")
MOST_SHOWN = 6  # patterns, so that a play-test fits on one screen


@dataclass(frozen=True, repr=False, eq=False)
class PlayTest(Report):
    """`frame` has means for each hand, and bounds on their changes that hold together at 95%."""

    title: str
    frame: pd.DataFrame

    @property
    def mean_win(self) -> tuple[float, float]:
        """The winnings in a hand that is won, before and after."""
        means = self.frame[["before", "after"]]
        before, after = means.loc["Winnings in a hand"] / (1 - means.loc["Hands drawn"])
        return before, after

    @property
    def _on_screen(self) -> pd.DataFrame:
        """The facts, and the patterns that moved the most."""
        facts, patterns = self.frame[: len(_FACTS)], self.frame[len(_FACTS) :]
        if len(patterns) > MOST_SHOWN:
            size = (patterns.after - patterns.before).abs().to_numpy()
            patterns = patterns.iloc[np.argsort(-size, kind="stable")[:MOST_SHOWN]]
        return pd.concat([facts, patterns])

    @property
    def verdict(self) -> str:
        shown, moved = self._on_screen, _moved(self.frame)
        sentences = [f"{name} {way}." for name, way in _moved(shown).items()]
        if unshown := len(self.frame) - len(shown):
            more = len(moved) - len(sentences)
            sentences.append(f"Of {unshown} more changed patterns, in .frame, {more} moved.")
        if len(moved) < len(self.frame):
            unclear = "Any other change" if len(moved) else "Any change"
            sentences.append(f"{unclear} is too small to tell from luck in this many hands.")
        return " ".join(sentences)

    def _shown(self) -> pd.DataFrame:
        rows = []
        for name, row in self._on_screen.iterrows():
            form = ".2%" if row.share else ",.2f"
            change = f"{row.low:+{form}} to {row.high:+{form}}"
            rows.append((name, f"{row.before:{form}}", f"{row.after:{form}}", change))
        return pd.DataFrame(rows, columns=["", "Before", "After", "Change (95%, all rows at once)"])

    def _parts(self) -> Parts:
        return [self.title, self._shown(), self.verdict]


def _moved(frame: pd.DataFrame) -> pd.Series:
    clear = frame[(frame.low > 0) | (frame.high < 0)]
    return (clear.low > 0).map({True: "rose", False: "fell"})


def play_test(
    before: Rules,
    after: Rules,
    hands: int = 3000,
    *,
    seed: int = 0,
    workers: int | None = None,
    executor: Executor = None,
) -> PlayTest:
    """Four balanced players play each wall under both. Every changed pattern is counted."""
    old, new = ruleset(before), ruleset(after)
    hands = whole_number(hands, "hands", 100, MAX_RECORDED)
    for key in ("sets", "wall.flowers", "wall.red_fives"):
        if old.settings[key] != new.settings[key]:
            raise ValueError(f"{key} differs, so the deals would too: give both the same {key}")
    changed, how = _changed(old, new), {"seed": seed, "workers": workers, "executor": executor}
    names = [*_FACTS, *(f"Hands won with {one.title}" for one in changed)]
    first, second = (_play(rules, changed, hands, how) for rules in (old, new))
    rows = pd.DataFrame(second - first).assign(batch=np.arange(hands) % BATCHES)
    rows = rows.melt("batch", var_name="fact", value_name="change")
    change = estimate(rows, "change", per=None, by="fact").set_axis(names)
    share = np.array([True, False, False, False] + [True] * len(changed))
    # A share is as uncertain as if one more hand had changed, so a rare one never looks certain.
    error = np.hypot(change.error, share / hands)
    reach = stdtrit(BATCHES - 1, 1 - 0.025 / len(names)) * error  # Bonferroni's correction
    columns = {"before": first.mean(0), "after": second.mean(0), "low": change["mean"] - reach}
    frame = pd.DataFrame(columns | {"high": change["mean"] + reach, "share": share}, names)
    title = f"{old.name}, then {new.name}, on the same {hands:,} walls (seed {seed})"
    return PlayTest(title, frame)


def _changed(old: RuleSet, new: RuleSet) -> list[Entry]:
    entries = {**old.entries, **new.entries}
    return [one for name, one in entries.items() if old.entries.get(name) != new.entries.get(name)]


def _play(rules: RuleSet, changed: list[Entry], hands: int, how: dict[str, Any]) -> Floats:
    """[hand, fact]."""
    watched = [entry.pattern for entry in changed]
    played = finished(play(rules, "balanced", hands, record=True, watch=watched, **how))
    numbers = [played.rules.order.index(pattern.name) for pattern in watched]
    return np.array([_facts(game, numbers) for game in played.games], float)


def _facts(game: Game, patterns: list[int]) -> list[int]:
    counts = np.bincount(game.log[:, 0], minlength=e.COLLECTED + 1)
    shown, won = game.events(e.SHOWED)[:, 2].tolist(), game.events(e.COLLECTED)[:, 2].sum()
    facts = [not counts[e.WON], counts[e.DISCARDED], counts[e.MELDED], won]
    return facts + [number in shown for number in patterns]
