"""Sit down and play a hand against three programs, with hints, and a review afterwards."""

import secrets
from collections import Counter
from html import escape
from typing import Any

from mjlab.decisions.advice.advising import advise
from mjlab.game import events as e
from mjlab.game.log import Game
from mjlab.game.position import Position
from mjlab.game.replay import scores_of, steps, steps_so_far
from mjlab.game.waits import shortfall, view_after, wait_on
from mjlab.hands.hand import with_tiles
from mjlab.hands.tiles import SEATS, describe, kind
from mjlab.players.registry import Who, player
from mjlab.rules.features import SELF_DRAW
from mjlab.rules.rulesets import SHIPPED, Rules, RuleSet, ruleset
from mjlab.rules.score import shanten
from mjlab.runs.display import without_maths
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
        # A late click must not be taken for the next move, but each Take back counts.
        if message["on"] == self.board.shown["number"] or message["press"] == TAKE_BACK:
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
            self._draw(advice.explain(), advice.best)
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
        usable = {HINT: bool(self.sitting and self.sitting.seen), TAKE_BACK: len(self.history) > 1}
        self.board.draw(self.sitting, words, usable | {DEAL: True}, hinted)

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
        return [*scores_of(now.game), *_other_payments(now.game), *_review(now)]


def sit_down(
    rules: Rules = "riichi", *, opponents: Who = "balanced", seed: int | None = None
) -> Seat:
    """Play hands against three programs, by clicking tiles and calls. A seed repeats the deals."""
    return Seat(rules, opponents, secrets.randbits(32) if seed is None else seed)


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
        tile = describe(seen.offer)
        if "win" in seen.options:
            return f"You can win! Press Win to take the {tile}."
        return f"{_why_no_win(seen, seen.offer)}You may claim the {tile}, or pass."
    drawn = f"You drew the {describe(seen.drawn)}. " if seen.drawn else ""
    if "win" in seen.options:
        return f"{drawn}You can win!"
    if seen.seat in seen.riichi:
        return f"{drawn}You are in riichi, so click it to let it go."
    return f"{drawn}{_why_no_win(seen, seen.drawn)}Click a tile to discard it."


def _why_no_win(seen: Position, tile: str | None) -> str:
    """Nothing, unless the tile completes the hand's shape."""
    if not tile or shanten(seen.hand.add(tile) if seen.offer else seen.hand, seen.rules) >= 0:
        return ""
    view = view_after(seen, "pass" if seen.offer else tile, riichi=False)
    wait = wait_on(seen.rules, view, kind(tile), 0 if seen.offer else SELF_DRAW)
    why = "furiten" if wait.gain >= 0 else shortfall(seen.rules, wait.earned)
    return f"Complete, but {why}. "


def _why_not(seen: Position, tile: str) -> str:
    if seen.offer:
        return f"It is not your turn to discard. {_question(seen)}"
    if seen.seat in seen.riichi:
        return "In riichi, you may discard only the tile that you drew."
    return f"After this claim the rules forbid discarding the {describe(tile)}. Choose another."


def _other_payments(game: Game) -> list[str]:
    """What the wins' own payments leave to be explained."""
    if not game.winners:
        ready = [SEATS[seat] for seat in game.events(e.READY)[:, 1]]
        return [f"Ready at the end: {', '.join(ready) or 'nobody'}."] * (
            game.ending == e.ENDINGS[e.EXHAUSTED]
        )
    rest = Counter(game.gains)
    for score in scores_of(game):
        rest.subtract(score.payments)
    amounts = [f"{seat} {gain:+,}".replace("-", "−") for seat, gain in rest.items() if gain]
    if game.rules.settings["payments.losers_settle"]:
        return [f"The losers then settle among themselves: {', '.join(amounts)}."] * bool(amounts)
    return [f"Deposits and liability: {', '.join(amounts)}."] * bool(amounts)


def _review(sitting: Sitting) -> list[Any]:
    made = list(decisions(sitting.game, sitting.seat))
    costly = [one for one in made if one.cost >= slight_cost(sitting.rules)]
    if not costly:
        return ["The advice finds nothing to improve in your play."]
    costly.sort(key=lambda one: (one.advised != "win", -one.cost))
    return [
        f"{len(made) - len(costly)} of your {len(made)} decisions were about as good as the "
        "advice. These cost the most, by its estimate:",
        *map(_Lesson, costly[:COSTLIEST]),
    ]


class _Lesson:
    """The hand as it was, and why the move that was made falls short."""

    def __init__(self, decision: Decision) -> None:
        self.decision = decision

    @without_maths
    def _repr_html_(self) -> str:
        one, seen = self.decision, self.decision.advice.position
        heading = "You let a win go by" if one.advised == "win" else f"Turn {one.turn}"
        offer = f", and {seen.offer} on offer" if seen.offer else ""
        words = escape(one.advice.explain(one.played))
        return with_tiles(f"<p><b>{heading}.</b> You held {seen.hand}{offer}.<br>{words}</p>")
