"""What one rule gains a player, measured on repeated walls."""

import html
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from mjlab.game.position import Position
from mjlab.players.player import Player
from mjlab.players.registry import Who, player
from mjlab.rules.rulesets import Rules
from mjlab.runs.display import amount, without_maths
from mjlab.runs.inputs import Number, whole_number
from mjlab.runs.intervals import Estimate
from mjlab.table.play import MAX_HANDS, play
from mjlab.table.results import Played

Rule = Callable[[Position], str | None]


def points(gain: float) -> str:
    """A small end of an interval keeps its sign, on which the verdict turns."""
    return amount(gain) if abs(gain) >= 0.01 else f"{gain:.1g}"


@dataclass(frozen=True, repr=False)
class Trial:
    """What a rule gains a hand against three who lack it, from `low` to `high` (95%)."""

    rule: str
    rules: str
    hands: int
    seed: int
    gain: float
    low: float
    high: float
    wins: float  # its rate of wins, less the mean of the other three's
    deal_ins: float

    @property
    def verdict(self) -> str:
        return "gains" if self.low > 0 else "costs" if self.high < 0 else "no detectable difference"

    def __repr__(self) -> str:
        return (
            f"{self.rule}, {self.rules}: {self.verdict}. {points(self.gain)} a hand "
            f"(95%: {points(self.low)} to {points(self.high)}) over {self.hands:,} hands. "
            f"In 100 hands, {100 * self.wins:+.1f} wins and {100 * self.deal_ins:+.1f} deal-ins."
        )

    @without_maths
    def _repr_html_(self) -> str:
        return f"<p>{html.escape(repr(self))}</p>"


def count(played: Played) -> dict[str, Any]:
    ahead = {
        fact: 4 * played.sums(fact, 0).total - played.sums(fact).total
        for fact in ("wins", "deal_ins")
    }
    return {"hands": played.hands, "gain": list(played.sums("gain", 0)), **ahead}


def judge(rule: str, rules: str, seed: int, counts: dict[str, Any]) -> Trial:
    hands, (total, squares) = counts["hands"], counts["gain"]
    gain = Estimate.of(total, squares, hands // 4, 4)
    wins, deal_ins = (counts[name] / (3 * hands) for name in ("wins", "deal_ins"))
    return Trial(rule, rules, hands, seed, gain.mean, gain.low, gain.high, wins, deal_ins)


def _switched_on(rule: Rule, base: Player) -> Player:
    """`player` would put the rule in place of the base's own function, rather than over it."""
    below = base.function

    def both(position: Position) -> str | None:
        usual = below(position) if below else None
        if usual is not None:
            position = replace(position, suggested_code=position.code_of(usual))
        move = rule(position)
        return usual if move is None else move

    return player(both, base=base, name=getattr(rule, "__name__", "own"))


def trial(
    rule: Rule, rules: Rules = "riichi", hands: Number = 4000, *, base: Who = "fast", seed: int = 0
) -> Trial:
    """One `base` player with this rule against three without, on each wall in all four seats.

    A rule is a function from a position to a move, or to None to follow the base.
    """
    if not callable(rule):
        raise ValueError(f"a rule is a function from a position to a move or None, not {rule!r}")
    hands = whole_number(hands, "hands", 400, MAX_HANDS)  # fewer would not bear a normal interval
    table = [_switched_on(rule, player(base)), base, base, base]
    # Python holds one lock, so more threads would only wait for it.
    played = play(rules, table, hands, seed=seed, workers=1)
    return judge(played.players[0], played.rules.name, played.seed, count(played))
