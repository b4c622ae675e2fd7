"""A move in a few sentences: what it leaves, what it is worth, and what decides it."""

import math
from typing import NamedTuple

from mjlab.decisions.advice.evaluator import DECLARE, SILENT, WAIT, MoveValue
from mjlab.game.position import Position
from mjlab.game.waits import describe
from mjlab.runs.display import counted, percent, rough

LEVEL = 5e-3  # two moves are level if they differ by less than this share of what is at stake
PUSH = 0.005  # a tile is a push if it deals in so much more often than the safest
SELDOM = 0.01  # a hand that wins less often is not played for its value
READY_FOR_A_WIN = 5  # a win pays about as much as being ready at so many draws


class Rival(NamedTuple):
    words: str
    row: MoveValue


def parts_of_lead(better: MoveValue, worse: MoveValue) -> dict[str, float]:
    """What one move's lead in `ev` is made of. A win also spares the later payments."""
    size = (better.gain + worse.gain) / (better.win + worse.win or 1)
    often = (better.win - worse.win) * size * (max(better.win, worse.win) >= SELDOM)
    parts = {"often": often, "worth": better.gain - worse.gain - often}
    if math.isnan(better.loss):
        return parts
    ahead = [row.loss - row.cost - row.later for row in (better, worse)]
    spared = (better.win - worse.win) * ahead[1] / max(1 - worse.win, 1e-9)
    parts |= {"often": often + spared, "now": worse.cost - better.cost}
    return parts | {"spare": worse.later - better.later, "ahead": ahead[1] - ahead[0] - spared}


def reason(better: MoveValue, worse: MoveValue, to_win: bool, draws_pay: bool) -> str:
    """The largest part of the lead, as the rest of a sentence that begins with "it"."""
    parts = parts_of_lead(better, worse)
    if better.win <= worse.win:
        del parts["often"]
    largest = "often" if to_win else max(parts, key=parts.__getitem__)
    if largest == "often" and better.shanten < worse.shanten:
        return "wins at once" if better.shanten < 0 else "is nearer to ready"
    if largest == "often" and better.shanten == worse.shanten and better.useful > worse.useful:
        return f"has {counted(better.useful - worse.useful, 'more useful tile')}"
    if largest == "now" and better.deal_in >= worse.deal_in:
        return "risks a cheaper hand"
    readier = better.ready - worse.ready > READY_FOR_A_WIN * better.win
    if largest == "worth" and draws_pay and readier:
        return "is paid more if nobody wins"
    if largest == "worth" and better.win < SELDOM:
        return "keeps more in hand"
    return {
        "often": "wins more often",
        "worth": "wins a more valuable hand",
        "now": "is safer",
        "spare": "keeps a safer tile for later",
        "ahead": "risks less on later turns",
    }[largest]


class Reasons(NamedTuple):
    position: Position
    objective: str
    rows: dict[str, MoveValue]  # the best first
    ways: dict[tuple[str, str], MoveValue]
    place: float
    threatened: bool  # so clearly that a discard is a push or a fold

    def explain(self, name: str, row: MoveValue, draws: int) -> str:
        """`row` is the named one, or another way to make that discard."""
        sentences = [self._move(name, row), self._worth(name, row, draws)]
        if rival := self._rival(name, row):
            sentences.append(self._compare(row, rival))
        return " ".join(filter(None, sentences))

    def stance(self, name: str, row: MoveValue) -> str:
        """Push or fold. A safe tile that keeps the hand is neither, as is any with no threat."""
        discards = [self.rows[one] for one in self.position.discards]
        if not self.threatened or name not in self.position.discards or len(discards) < 2:
            return ""
        declares = self.ways.get((name, DECLARE)) is row
        if declares or row.deal_in > min(one.deal_in for one in discards) + PUSH:
            return "push"
        return "fold" if row.folds or row.shanten > min(one.shanten for one in discards) else ""

    def _way(self, name: str, row: MoveValue) -> str:
        return next(
            (way for way in (DECLARE, SILENT, WAIT) if self.ways.get((name, way)) is row), ""
        )

    def _move(self, name: str, row: MoveValue) -> str:
        if name in ("win", "abort"):
            return "Take the win." if name == "win" else "Call the hand off: nobody pays."
        way, stance = self._way(name, row), self.stance(name, row)
        if name in self.position.discards:
            how = {DECLARE: " with riichi", WAIT: " without riichi for now", SILENT: " in silence"}
            move = f"Discard {name}{how.get(way, '')}"
        else:
            move = "Keep the hand" if name == "pass" and not self.position.offer else name
        if stance == "fold":
            return f"Fold with {name}."
        move = f"Push {move.removeprefix('Discard ')}" if stance else move[0].upper() + move[1:]
        return f"{move}: {describe(self.position, name, way == DECLARE, row.aim)}"

    def _worth(self, name: str, row: MoveValue, draws: int) -> str:
        if self.objective == "place":
            outcome = f"the expected place is {self.place - row.ev:.2f}"
        else:
            outcome = f"it expects to {'gain' if row.ev >= 0 else 'lose'} {rough(abs(row.ev))}"
        if name in ("win", "abort"):
            return f"{outcome[0].upper()}{outcome[1:]}."
        wins = f"It wins {percent(row.win)} of the time"
        if math.isnan(row.loss):
            wins += f" in {counted(draws, 'draw')}"
        if row.shanten > 0 and row.win >= 0.05 and self.objective != "place":
            wins += f", for about {rough(row.gain / row.win)}"
        risk = f", and deals in {percent(row.deal_in)} now" if row.deal_in >= 5e-4 else ""
        return f"{wins}{risk}. In all {outcome}."

    def _named(self, name: str, row: MoveValue, against: str) -> Rival:
        stance = self.stance(name, row)
        if stance and stance != against:
            return Rival(f"pushing {name}" if stance == "push" else f"folding with {name}", row)
        words = {"pass": "passing", "win": "winning now", "abort": "calling the hand off"}
        declares = self.ways.get((name, DECLARE)) is row
        return Rival(f"riichi {name}" if declares else words.get(name, name.split(",")[0]), row)

    def _rival(self, name: str, row: MoveValue) -> Rival | None:
        """The best move; or for that one, the next best. A push is set against a fold."""
        (first, best), *others = self.rows.items()
        stance, to_win = self.stance(name, row), self.objective == "win"
        if row is not best:
            return self._named(first, best, stance)
        opposite = {"push": ("fold", ""), "fold": ("push",)}.get(stance, ())
        contrary = [
            (other, its)
            for other, its in others
            if other in self.position.discards and self.stance(other, its) in opposite
        ]
        rivals = [self._named(other, its, stance) for other, its in contrary or others]
        if (way := self._way(name, row)) and not contrary:
            words, other = ("staying silent", SILENT) if way == DECLARE else ("riichi", DECLARE)
            rivals.append(Rival(words, self.ways[name, other]))
        return max(rivals, key=lambda rival: rival.row.merit(to_win), default=None)

    def _compare(self, row: MoveValue, rival: Rival) -> str:
        to_win = self.objective == "win"
        lead = row.merit(to_win) - rival.row.merit(to_win)
        at_stake = row.win if to_win else max(abs(row.gain), abs(row.ev))
        if abs(lead) <= LEVEL * at_stake:
            return f"That is level with {rival.words}."
        margin = rough(abs(lead))
        if to_win:
            margin = f"{rough(100 * abs(lead))} percentage points"
        elif self.objective == "place":
            margin = f"{abs(lead):.2g} places"
        pair = (row, rival.row) if lead > 0 else (rival.row, row)
        draws_pay = self.position.opposed and self.position.rules.settings["play.draw_payment"] > 0
        why = reason(*pair, to_win, draws_pay)
        if lead > 0:
            return f"That beats {rival.words} by {margin}, because it {why}."
        return f"That is {margin} behind {rival.words}, which {why}."
