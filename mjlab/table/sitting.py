"""A hand in which a person has one seat, and may take as long as they like over each move."""

from dataclasses import dataclass, field, replace

from mjlab.game.log import Game
from mjlab.game.position import Position
from mjlab.hands.tiles import SEATS
from mjlab.players.player import Player
from mjlab.players.registry import player
from mjlab.rules.rulesets import RuleSet
from mjlab.table.seating import seat_players
from mjlab.table.session import Session

YOU = "You"


class _Waiting(Exception):
    """The person has a choice to make."""

    def __init__(self, seen: Position) -> None:
        self.seen = seen


@dataclass(frozen=True)
class Sitting:
    """The hand is played again from the deal for each move, so any move can be taken back."""

    rules: RuleSet
    opponent: Player
    seed: int
    hand: int  # it picks the wall, and the person's seat
    moves: tuple[str, ...] = ()  # the person's choices so far
    game: Game = field(init=False, compare=False)  # as far as it has gone
    seen: Position | None = field(init=False, compare=False)  # None once the hand is over

    def __post_init__(self) -> None:
        moves = iter(self.moves)

        def person(seen: Position) -> str:
            if len(seen.options) == 1 and seen.seat not in seen.riichi:  # a riichi sees each draw
                return seen.options[0]
            if (move := next(moves, None)) is None:
                raise _Waiting(seen)
            return move

        table = [player(person, name=YOU), *[self.opponent] * 3]
        session, seen = Session(seat_players(self.rules, table, record=True), self.seed), None
        session.loop["repeats"] = 1
        try:
            next(session.games(self.hand, 1))
        except _Waiting as waiting:
            seen = waiting.seen
        object.__setattr__(self, "game", session.game())
        object.__setattr__(self, "seen", seen)

    @property
    def seat(self) -> str:
        return SEATS[self.game.turned]

    def after(self, move: str) -> "Sitting":
        if self.seen is None:
            raise ValueError("this hand is over: deal a new one")
        self.seen.code_of(move)  # which refuses an illegal one
        return replace(self, moves=(*self.moves, move))
