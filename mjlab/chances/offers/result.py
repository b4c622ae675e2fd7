"""What the offer experiment returns."""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from mjlab.chances.offers.estimate import Chance
from mjlab.chances.offers.possible import can_show
from mjlab.chances.offers.question import MAX_TURNS, Setting
from mjlab.chances.offers.sampling import Sampler, weighted_sample
from mjlab.hands.shapes import SHAPES
from mjlab.hands.tiles import NAMES
from mjlab.rules.patterns import Pattern
from mjlab.runs.display import Parts, Report, counted
from mjlab.runs.inputs import unknown, whole_number
from mjlab.runs.intervals import Z

ANY = "any_win"
MOST_WALLS, CANDIDATES = 1000, 10  # to show; and how many are found for each one that is chosen


@dataclass(frozen=True, repr=False, eq=False)
class Offers(Report):
    """How often the wall offers any win, and each pattern."""

    setting: Setting
    error: float  # as it was asked for
    seed: int
    patterns: dict[str, Pattern]
    chances: dict[str, Chance]  # any win's, and those of the patterns that were reached
    stopped: bool = field(default=False, kw_only=True)

    @property
    def frame(self) -> pd.DataFrame:
        """Each chance, its standard error, and the difficulty: any win's chance ÷ its own.

        An impossible pattern has a chance of 0 and no difficulty.
        """
        rows = {name: (chance.mean, chance.error) for name, chance in self.chances.items()}
        frame = pd.DataFrame.from_dict(rows, "index", float, ["chance", "error"])
        frame = frame.reindex([ANY, *self.patterns])
        return frame.assign(difficulty=frame.chance[ANY] / frame.chance.replace(0, np.nan))

    @property
    def interval(self) -> pd.DataFrame:
        """The low and high ends of each difficulty's 95% interval."""
        frame = self.frame.drop(ANY)
        relative = self.frame.error / self.frame.chance
        margin = 1 + Z * np.sqrt(relative.drop(ANY) ** 2 + relative[ANY] ** 2)
        return pd.DataFrame({"low": frame.difficulty / margin, "high": frame.difficulty * margin})

    @property
    def samples(self) -> pd.DataFrame:
        """How many walls each chance rests on, how many offered it, and whether it was planted."""
        rows = {name: (one.walls, one.hits, one.planted) for name, one in self.chances.items()}
        return pd.DataFrame.from_dict(rows, "index", columns=["walls", "offered", "planted"])

    def walls(self, name: str, n: int = 4) -> list[list[str]]:
        """Up to `n` random walls that offer a pattern, as far as the seat sees them."""
        n, measured = whole_number(n, "n", 1, MOST_WALLS), self.patterns.keys() & self.chances
        if name not in measured:
            raise ValueError(unknown("pattern", name, sorted(measured)))
        chance, pattern = self.chances[name], self.patterns[name]
        if not chance.mean > 0:
            raise ValueError(
                f"no winning hand was found to show {pattern.title}: change it, or the shapes"
            )
        sampler = Sampler(pattern, self.setting, chance.planted)
        chunks = math.ceil(CANDIDATES * n * chance.walls / (chance.hits * sampler.chunk))
        samples = [weighted_sample(sampler, self.seed, k, sampler.chunk) for k in range(chunks)]
        walls, weights = map(np.concatenate, zip(*samples))
        stream = np.random.RandomState(self.seed % 2**32)
        chosen = stream.choice(len(walls), min(n, len(walls)), False, weights / weights.sum())
        return [[NAMES[kind] for kind in wall[: len(self.setting.whose)]] for wall in walls[chosen]]

    def _title(self) -> str:
        claims = "with" if self.setting.claims else "without"
        stopped = ", stopped early" if self.stopped else ""
        return (
            f"On offer within {counted(self.setting.turns, 'turn')}, {claims} claims "
            f"(seed {self.seed}{stopped}); ± is the 95% margin"
        )

    def _row(self, name: str, difficulty: float) -> tuple[str, str, str]:
        if name not in self.chances:
            return "", "", "not reached"
        chance = self.chances[name]
        if chance.mean == 0:
            return "0", "", f"no hand can show it: {self._remedy(name)}"
        if math.isnan(chance.mean):
            return "", "", f"not found in {chance.walls:,} walls: perhaps no hand can show it"
        return (
            f"{chance.mean:.3g} ±{Z * chance.error / chance.mean:.1%}",
            f"{float(f'{difficulty:.3g}'):,.0f}" if difficulty >= 100 else f"{difficulty:.3g}",
            f"{chance.walls:,} planted" if chance.planted else f"{chance.walls:,}",
        )

    def _remedy(self, name: str) -> str:
        changes: dict[str, dict[str, Any]] = {"give more turns": {"turns": MAX_TURNS}}
        changes["allow claims"] = {"claims": True}
        for shape, bit in SHAPES.items():
            changes[f'pass shapes="{shape}"'] = {"shapes": bit, "sets": 4}
        for words, change in changes.items():
            if can_show(self.patterns[name], self.setting._replace(**change)):
                return words
        return "change the pattern"

    def _shown(self) -> pd.DataFrame:
        rows = {name: self._row(name, hard) for name, hard in self.frame.difficulty.items()}
        return pd.DataFrame.from_dict(rows, "index", columns=["chance", "difficulty", "walls"])

    def _parts(self) -> Parts:
        return [self._title(), self._shown()]
