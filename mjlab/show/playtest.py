"""Play two rule sets on the same walls, and say what changed."""

from dataclasses import dataclass
from html import escape

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from mjlab.game import events as e
from mjlab.game.log import Game
from mjlab.rules.patterns import Pattern
from mjlab.rules.rulesets import Rules, RuleSet, ruleset
from mjlab.runs.display import without_maths
from mjlab.runs.inputs import whole_number
from mjlab.table.play import MAX_RECORDED, play

_FACTS = ("Hands drawn", "Discards in a hand", "Melds in a hand", "Winnings in a hand")


@dataclass(frozen=True, repr=False, eq=False)
class PlayTest:
    """`frame` has means for each hand, and bounds on their changes that hold together at 95%."""

    title: str
    frame: pd.DataFrame

    @property
    def verdict(self) -> str:
        frame = self.frame
        moved = [
            f"{name} {'rose' if row.low > 0 else 'fell'}."
            for name, row in frame.iterrows()
            if row.low > 0 or row.high < 0
        ]
        unclear = "Any other change" if moved else "Any change"
        rest = [f"{unclear} is too small to tell from luck in this many hands."]
        return " ".join(moved + rest * (len(moved) < len(frame)))

    def _shown(self) -> pd.DataFrame:
        rows = []
        for name, row in self.frame.iterrows():
            form = ".2%" if row.share else ",.2f"
            change = f"{row.low:+{form}} to {row.high:+{form}}"
            rows.append((name, f"{row.before:{form}}", f"{row.after:{form}}", change))
        return pd.DataFrame(rows, columns=["", "Before", "After", "Change (95%, all rows at once)"])

    def __repr__(self) -> str:
        return f"{self.title}\n{self._shown().to_string(index=False)}\n{self.verdict}"

    @without_maths
    def _repr_html_(self) -> str:
        table = self._shown().to_html(index=False, border=0)
        return f"<p>{escape(self.title)}</p>{table}<p><b>{escape(self.verdict)}</b></p>"


def play_test(before: Rules, after: Rules, hands: int = 3000, *, seed: int = 0) -> PlayTest:
    """Four balanced players play each wall under both. Every changed pattern is counted."""
    old, new = ruleset(before), ruleset(after)
    hands = whole_number(hands, "hands", 100, MAX_RECORDED)
    for key in ("sets", "wall.flowers", "wall.red_fives"):
        if old.settings[key] != new.settings[key]:
            raise ValueError(f"{key} differs, so the deals would too: give both the same {key}")
    entries = {**old.entries, **new.entries}
    changed = [one for n, one in entries.items() if old.entries.get(n) != new.entries.get(n)]
    a, b = (_play(rules, [one.pattern for one in changed], hands, seed) for rules in (old, new))
    names = [*_FACTS, *(f"Hands won with {one.title}" for one in changed)]
    share = np.array([True, False, False, False] + [True] * len(changed))
    change, error = paired(b - a, share)
    reach = stdtrit(hands - 1, 1 - 0.025 / len(names)) * error
    columns = {"before": a.mean(0), "after": b.mean(0), "low": change - reach}
    frame = pd.DataFrame(columns | {"high": change + reach, "share": share}, names)
    title = f"{old.name}, then {new.name}, on the same {hands:,} walls (seed {seed})"
    return PlayTest(title, frame)


def paired(changes: np.ndarray, share: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The mean change and its standard error.

    A share gets half a hand more for each of the four outcomes (Agresti and Min's adjustment),
    so that a pattern that was hardly seen does not look certain.
    """
    size = len(changes) + 2 * share
    mean = changes.sum(0) / size
    return mean, np.sqrt((((changes**2).sum(0) + share) / size - mean**2).clip(0) / size)


def _play(rules: RuleSet, watched: list[Pattern], hands: int, seed: int) -> np.ndarray:
    played = play(rules, ["balanced"] * 4, hands, seed=seed, record=True, watch=watched)
    if played.stopped:
        raise KeyboardInterrupt  # half a comparison is none
    numbers = [played.rules.order.index(pattern.name) for pattern in watched]
    return np.array([_facts(game, numbers) for game in played.games], float)


def _facts(game: Game, patterns: list[int]) -> list[int]:
    counts = np.bincount(game.log[:, 0], minlength=e.COLLECTED + 1)
    shown, won = game._events(e.SHOWED)[:, 2].tolist(), game._events(e.COLLECTED)[:, 2].sum()
    facts = [not counts[e.WON], counts[e.DISCARDED], counts[e.MELDED], won]
    return facts + [number in shown for number in patterns]
