"""Sit down and play a hand against three programs, with hints, and a review afterwards."""

from typing import Any

import pandas as pd

from mjlab.decisions.advice.advising import advise
from mjlab.game.position import Position
from mjlab.game.replay import scores_of, steps, steps_so_far
from mjlab.hands.tiles import describe
from mjlab.players.registry import Who, player
from mjlab.rules.rulesets import SHIPPED, Rules, RuleSet, ruleset
from mjlab.runs.display import amount
from mjlab.runs.inputs import whole_number
from mjlab.runs.streams import MAX_SEED
from mjlab.show.board import Board
from mjlab.show.explorer import Explorer, menu
from mjlab.show.table import result_of
from mjlab.studies.review import Decision, decisions, slight_cost
from mjlab.table.sitting import Sitting

HINT, TAKE_BACK, DEAL = "Hint", "Take back", "Deal a new hand"
COSTLIEST = 3  # decisions that are shown after a hand
_NEWS = ("riichi", "chow", "pung", "kong", "added kong")


class Seat(Explorer):
    """Every move and deal is kept in `history`, so that any click can be taken back."""

    def __init__(self, rules: Rules, opponents: Who, seed: int) -> None:
        self.opponent, self.seed = player(opponents), whole_number(seed, "seed", 0, MAX_SEED)
        if self.opponent.program:
            raise ValueError("a bot cannot take a move back: choose a built-in opponent")
        self.history: list[Sitting] = []
        self.board, self.deal_asked = Board(), False
        self.board.on_msg(self._receive)
        choices = dict.fromkeys([*map(ruleset, SHIPPED), ruleset(rules)])
        self.rules = menu("Rules", [(one.name, one) for one in choices], ruleset(rules))
        super().__init__(self._answer, rules=self.rules)
        menus, *below = self.children  # type: ignore[has-type]
        self.children = (menus, self.board, *below)

    @property
    def sitting(self) -> Sitting | None:
        return self.history[-1] if self.history else None

    def _receive(self, _: Any, message: dict[str, Any], buffers: Any) -> None:
        if message["on"] == self.board.shown["number"]:
            self.press(message["press"])

    def press(self, button: str) -> None:
        """One of the tools, a tile, or another of the position's options."""
        now = self.sitting
        if button == DEAL:
            self.deal_asked = True  # `refresh` deals, since it shows any error in place
        elif button == TAKE_BACK and len(self.history) > 1:
            self.history.pop()
            self.rules.value = self.history[-1].rules
        elif not now or not now.seen:
            return
        elif button == HINT:
            advice = advise(now.seen, quick=True)
            self._draw("Take the win." if advice.best == "win" else advice.explain(), advice.best)
            return
        elif button not in now.seen.options:
            self._draw(_why_not(now.seen, button))
            return
        else:
            self.history.append(now.after(button))
        self.refresh()

    def _deal(self) -> None:
        self._draw("Dealing. The first time, this can take a minute or two, to compile.")
        hand = self.history[-1].hand + 1 if self.history else 0
        self.history.append(Sitting(self.rules.value, self.opponent, self.seed, hand))
        if seen := self.history[-1].seen:
            advise(seen, quick=True)  # so that no hint has to wait for its kernels

    def _draw(self, words: str, hinted: str | None = None) -> None:
        tools = [HINT] if self.sitting and self.sitting.seen else []
        tools += [TAKE_BACK] if len(self.history) > 1 else []
        self.board.draw(self.sitting, words, [*tools, DEAL], hinted)

    def _answer(self, rules: RuleSet) -> list[Any]:
        """Draws the board first, so that the review of a finished hand does not hold it up."""
        if self.deal_asked or (self.sitting and self.sitting.rules != rules):
            self.deal_asked = False
            self._deal()
        if not (now := self.sitting):
            self._draw("Choose the rules, and deal.")
            return []
        if now.seen:
            self._draw(f"{_news(now)} {_question(now.seen)}".strip())
            return []
        self._draw(f"{steps(now.game)[-1].words} {result_of(now.game)[-1]}")
        return [*scores_of(now.game), *_review(now)]


def sit_down(rules: Rules = "riichi", *, opponents: Who = "balanced", seed: int = 0) -> Seat:
    """Play hands against three programs, by clicking tiles and calls. See docs/table.md."""
    return Seat(rules, opponents, seed)


def _news(sitting: Sitting) -> str:
    """The others' calls and declarations since the person last discarded."""
    news: list[str] = []
    for step in steps_so_far(sitting.game):
        if step.seat == sitting.seat and step.move in ("discard", "riichi"):
            news = []
        elif step.seat != sitting.seat and step.move in _NEWS:
            news.append(step.words)
    return " ".join(news)


def _question(seen: Position) -> str:
    if seen.offer:
        return f"You may claim the {describe(seen.offer)}, or pass."
    drawn = f"You drew the {describe(seen.drawn)}. " if seen.drawn else ""
    return drawn + ("You can win!" if "win" in seen.options else "Click a tile to discard it.")


def _why_not(seen: Position, tile: str) -> str:
    if seen.offer:
        return f"It is not your turn to discard. {_question(seen)}"
    if seen.seat in seen.riichi:
        return "In riichi, you may discard only the tile that you drew."
    return f"After this claim the rules forbid discarding the {describe(tile)}. Choose another."


def _review(sitting: Sitting) -> list[Any]:
    made = list(decisions(sitting.game, sitting.seat))
    costly = [one for one in made if one.cost >= slight_cost(sitting.rules)]
    if not costly:
        return ["The advice finds nothing to mend in your play."]
    rows = [
        (one.turn, one.advice.position.hand, one.played, amount(one.cost), _lesson(one))
        for one in sorted(costly, key=lambda one: -one.cost)[:COSTLIEST]
    ]
    return [
        f"{len(made) - len(costly)} of your {len(made)} decisions were about as good as the "
        "advice. These cost the most, by its estimate:",
        _Prose(pd.DataFrame(rows, columns=["turn", "your hand", "you played", "cost", "why"])),
    ]


def _lesson(decision: Decision) -> str:
    """Why the move played falls short; or, if only riichi is in dispute, why the other way wins."""
    return decision.advice.explain(decision.played.removeprefix("riichi "))


class _Prose:
    """A frame with sentences in it, which are shown whole and set to the left."""

    def __init__(self, frame: pd.DataFrame) -> None:
        self.frame = frame

    def _repr_html_(self) -> str:
        table = self.frame.astype(str).to_html(index=False, border=0)
        return table.replace("<td>", '<td style="text-align:left">').replace(
            "<th>", '<th style="text-align:left;white-space:nowrap">'
        )
