"""A move in three sentences: what it leaves, what it is worth, and what decides it."""

import math
from typing import NamedTuple

from mjlab.decisions.advice.evaluator import MoveValue
from mjlab.game.position import Position
from mjlab.runs.display import amount, counted

LEVEL = 1e-3  # two moves are level if they differ by less than this share of what is at stake
PUSH = 0.02  # a tile is no part of a fold if it deals in so much more often than the safest


class Reasons(NamedTuple):
    position: Position
    objective: str
    rows: dict[str, MoveValue]  # the best first
    ways: dict[tuple[str, str], MoveValue]
    place: float

    def explain(self, name: str, draws: int) -> str:
        row = self.rows[name]
        sentences = [self._leaves(name, row), self._worth(row, draws)]
        if rival := self._rival(name):
            sentences.append(self._compare(row, *rival))
        return " ".join(sentences)

    def _way(self, name: str) -> str | None:
        if (name, "riichi") not in self.ways:
            return None
        return "riichi" if self.ways[name, "riichi"] is self.rows[name] else "silent"

    def _leaves(self, name: str, row: MoveValue) -> str:
        if name in self.position.discards:
            way = {"riichi": " with riichi", "silent": " without riichi", None: ""}[self._way(name)]
            move = f"Discard {name}{way}"
        elif name == "pass" and not self.position.offer:
            move = "Keep the hand"
        else:
            move = name[0].upper() + name[1:]
        if row.barred and row.useful:
            return f"{move}: ready, but no wait is a legal win."
        if row.folds:
            safest = min(other.deal_in for other in self.rows.values())
            pushes = row.deal_in > safest + PUSH
            return f"{move}, a push, and fold after it." if pushes else f"{move} and fold."
        distance = f"{row.shanten} from ready" if row.shanten else "ready"
        return f"{move}: {distance}, with {counted(row.useful, 'useful tile')}."

    def _worth(self, row: MoveValue, draws: int) -> str:
        if math.isnan(row.loss):
            within = counted(draws, "draw")
            return f"It wins {row.win:.1%} in {within}, and expects to gain {amount(row.gain)}."
        chances = [] if row.folds else [f"wins {row.win:.1%}"]
        if row.deal_in or row.folds:
            chances.append(f"deals in {row.deal_in:.1%} now")
        if self.objective == "place":
            return (
                f"It {' and '.join(chances)}, for an expected place of {self.place - row.ev:.2f}."
            )
        worth = f"is worth {amount(row.ev)} after paying {amount(row.loss)}"
        return f"It {', '.join(chances)}, and {worth}."

    def _rival(self, name: str) -> tuple[str, MoveValue] | None:
        """The best move; or for that one, the next best. A fold is set against playing on."""
        (first, best), *others = self.rows.items()
        if name != first:
            return first.split(",")[0], best
        rivals = [(other.split(",")[0], row) for other, row in others]
        if best.folds:
            rivals = [(other, row) for other, row in rivals if not row.folds] or rivals
        if way := self._way(name):
            word, other = ("silence", "silent") if way == "riichi" else ("riichi", "riichi")
            rivals.append((word, self.ways[name, other]))
        to_win = self.objective == "win"
        return max(rivals, key=lambda rival: rival[1].merit(to_win), default=None)

    def _compare(self, row: MoveValue, name: str, rival: MoveValue) -> str:
        to_win, name = self.objective == "win", "passing" if name == "pass" else name
        lead = row.merit(to_win) - rival.merit(to_win)
        at_stake = row.win if to_win else max(abs(row.gain), abs(row.ev))
        if abs(lead) <= LEVEL * at_stake:
            return f"That is level with {name}."
        margin = amount(abs(lead))
        if to_win:
            margin = f"{100 * abs(lead):.2g} percentage points"
        elif self.objective == "place":
            margin = f"{abs(lead):.2g} of a place"
        if lead > 0:
            return f"That beats {name} by {margin}, because it {self._reason(row, rival)}."
        return f"That is {margin} behind {name}, which {self._reason(rival, row)}."

    def _reason(self, better: MoveValue, worse: MoveValue) -> str:
        """The largest part of the lead. A win also spares later payments, and is credited so."""
        size = (better.gain + worse.gain) / (better.win + worse.win or 1)
        often = (better.win - worse.win) * size
        dearer = better.gain - worse.gain - often
        later = worse.later - better.later
        safer = 0.0 if math.isnan(better.loss) else worse.loss - better.loss - later
        if better.win > worse.win and not better.deal_in < worse.deal_in:
            often, safer = often + safer, 0.0
        if later > max(often, dearer, safer, 0):
            return "keeps a safer tile for later"
        if self.objective == "win" or often >= max(dearer, safer):
            if better.shanten < worse.shanten:
                return "is nearer to ready"
            if better.shanten == worse.shanten and better.useful > worse.useful:
                return f"has {counted(better.useful - worse.useful, 'more useful tile')}"
            return "wins more often"
        if safer > dearer:
            return "is safer"
        return "wins a more valuable hand" if better.win else "is paid for being ready at a draw"
