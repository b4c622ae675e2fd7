"""What one rule gains a player, measured on repeated walls."""

import html
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mjlab.decisions.danger import amount
from mjlab.rules.position import Position
from mjlab.rules.rulesets import Rules
from mjlab.runs.display import without_maths
from mjlab.runs.inputs import Number, whole_number
from mjlab.runs.intervals import Z, share_error
from mjlab.table import session as s
from mjlab.table.play import MAX_HANDS, play
from mjlab.table.players import Player, player
from mjlab.table.results import Played


def interval(total: Any, squares: Any, groups: int, members: int) -> tuple[float, float, float]:
    """A mean and the ends of its 95% interval, from the sum and squares of the groups' sums."""
    mean = float(total / (groups * members))
    error = float(share_error(total, squares, groups, members))
    return mean, mean - Z * error, mean + Z * error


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
    sums = played._batch.sums.astype(np.int64)
    ahead = 4 * sums[0, 0] - sums[0, 4]
    rates = {"wins": int(ahead[s.WINS]), "deal_ins": int(ahead[s.DEAL_INS])}
    return {"hands": played.hands, "gain": sums[:, 0, s.GAIN].tolist(), **rates}


def judge(rule: str, rules: str, seed: int, counts: dict[str, Any]) -> Trial:
    hands, (total, squares) = counts["hands"], counts["gain"]
    wins, deal_ins = (counts[name] / (3 * hands) for name in ("wins", "deal_ins"))
    return Trial(rule, rules, hands, seed, *interval(total, squares, hands // 4, 4), wins, deal_ins)


def _switched_on(rule: Any, base: Player) -> Player:
    """`player` would put the rule in place of the base's own function, rather than over it."""
    below = base.function

    def both(position: Position) -> Any:
        usual = below(position) if below else None
        if usual is not None:
            position = replace(position, _suggested=position._move(usual))
        move = rule(position)
        return usual if move is None else move

    return player(both, base=base, name=getattr(rule, "__name__", "own"))


def trial(
    rule: Any, rules: Rules = "riichi", hands: Number = 4000, *, base: Any = "fast", seed: int = 0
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
