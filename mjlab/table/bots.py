"""A game as it is told to an outside program, in MJAI, and that program's moves."""

import json
from collections.abc import Sequence

from mjlab.game.log import Game
from mjlab.game.position import Position
from mjlab.players.outside import QUOTED, Process
from mjlab.records.mjai import Event, events_for, option_of
from mjlab.rules.rulesets import RuleSet


class Conversation:
    """The program hears the events as its own seat saw them, when it next has to answer."""

    def __init__(self, process: Process, actor: int) -> None:
        self.process, self.actor, self.protocol = process, actor, process.program.protocol
        self.noted = 0  # events of the present hand
        self.untold: list[Event] = []
        self.planned: list[Event] = []  # akochan names the discard along with its riichi or call

    def begin(self, names: Sequence[str], rules: RuleSet) -> None:
        start = {"type": "start_game", "id": self.actor, "names": list(names)}
        if self.protocol == "akochan":  # it counts eight deals, so an East-only game starts at 4
            start["kyoku_first"] = 4 if rules.settings["match.rounds"] == 1 else 0
            start["aka_flag"] = bool(rules.settings["wall.red_fives"])
        self._tell([start])

    def move(self, game: Game, seen: Position) -> tuple[int, bool]:
        """Its move, and whether it keeps the drawn tile and discards another copy."""
        answer, riichi = self._ask(self._news(game)), ""
        if answer.get("type") == "reach" and any("riichi" in move for move in seen.options):
            # MJAI declares first, and then discards.
            answer, riichi = self._ask([{"type": "reach", "actor": self.actor}]), "riichi "
            self.noted += 1
        said, option = json.dumps(answer)[:QUOTED], f"{riichi}{option_of(answer, seen)}"
        if answer.get("actor", self.actor) != self.actor:
            raise self.process.fault(f"answered {said}: actor must be the number {self.actor}")
        if option not in seen.options:
            when = "after declaring riichi" if riichi else f"as actor {self.actor}"
            legal = [move for move in seen.options if move.startswith(riichi)]
            raise self.process.fault(
                f"made an illegal move {when}, {said}, "
                f"holding {seen.hand}: it could choose from {', '.join(legal)}"
            )
        may_keep = (
            option.removeprefix(riichi) == seen.drawn
            and seen.hand.tiles.count(seen.drawn) > 1
            and seen.seat not in seen.riichi
        )
        return seen.code_of(option), may_keep and answer.get("tsumogiri") is False

    def end_hand(self, game: Game) -> None:
        self._tell(self._news(game))
        self.noted = 0

    def end(self) -> None:
        self.process.say_last(self._lines([*self.untold, {"type": "end_game"}]))

    def _news(self, game: Game) -> list[Event]:
        news = events_for(game, self.actor)[self.noted :]
        self.noted += len(news)
        return news

    def _tell(self, news: list[Event]) -> None:
        """Events that call for no move. Only the bots of mjai.app answer them."""
        if self.protocol == "mjai.app":
            self._ask(news)
        else:
            self.untold += news

    def _ask(self, news: list[Event]) -> Event:
        if self.protocol == "akochan" and news[-1]["type"] in ("reach", "chi", "pon"):
            self.untold += news
            return self.planned.pop(0) if self.planned else {"type": "none"}
        events, self.untold = self.untold + news, []
        starting = any(event["type"] in ("start_game", "start_kyoku") for event in events)
        answer, *self.planned = self.process.ask(self._lines(events), starting)
        return answer

    def _lines(self, events: list[Event]) -> Sequence[object]:
        if self.protocol == "mjai.app":
            return [events]
        # Left to itself, it would also answer events that the table has gone past.
        return [*(event | {"can_act": False} for event in events[:-1]), events[-1]]
