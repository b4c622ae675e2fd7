"""What one rule gains a player, measured on repeated walls."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from mjlab.game.position import Position
from mjlab.players.player import Player
from mjlab.players.registry import Who, player
from mjlab.rules.rulesets import Rules
from mjlab.runs.display import Parts, Report, amount
from mjlab.runs.inputs import Number, whole_number
from mjlab.runs.intervals import estimate
from mjlab.table.play import MAX_HANDS, play

Rule = Callable[[Position], str | None]
FEWEST_CHANGED = 30  # batches of walls: on fewer, one large hand would mislead a normal interval


def _signed(gain: float) -> str:
    """A small end of an interval keeps its sign, on which the verdict turns."""
    return amount(gain) if abs(gain) >= 0.01 else f"{gain:.1g}"


@dataclass(frozen=True, repr=False)
class Trial(Report):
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
    changed: int  # the batches of walls whose result it changed

    @property
    def verdict(self) -> str:
        if self.changed < FEWEST_CHANGED:
            return "no detectable difference"
        return "gains" if self.low > 0 else "costs" if self.high < 0 else "no detectable difference"

    def _parts(self) -> Parts:
        if self.changed < FEWEST_CHANGED:
            return [
                f"{self.rule}, {self.rules}: {self.verdict}. It changed too few of {self.hands:,} "
                "hands to judge it by: try more."
            ]
        return [
            f"{self.rule}, {self.rules}: {self.verdict}. {_signed(self.gain)} a hand "
            f"(95%: {_signed(self.low)} to {_signed(self.high)}) over {self.hands:,} hands. "
            f"In 100 hands, {100 * self.wins:+.1f} wins and {100 * self.deal_ins:+.1f} deal-ins."
        ]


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
    batches = played.batches.assign(has_rule=lambda rows: rows.player == played.frame.index[0])
    gain = estimate(batches[batches.has_rule], "gain")
    wins, deal_ins = (
        float(estimate(batches, fact, by="has_rule", against=False)["mean"].iloc[0])
        for fact in ("wins", "deal_ins")
    )
    about = played.players[0], played.rules.name, played.hands, played.seed
    changed = int((batches[batches.has_rule].groupby("batch").gain.sum() != 0).sum())
    return Trial(*about, gain.mean, gain.low, gain.high, wins, deal_ins, changed)
