"""A position: all that one seat sees, as a person types it, reads it and is shown it."""

import inspect
from collections.abc import Iterable
from typing import Any

from mjlab.game import text
from mjlab.game.seat_view import SeatView
from mjlab.game.typed import BySeat, build
from mjlab.hands.hand import Hand
from mjlab.rules.rulesets import Rules, ruleset

_INFERRED = ("passed", "missed", "ippatsu", "double_riichi", "options")


class Position(SeatView):
    def __str__(self) -> str:
        """Text that `position` reads back."""
        return _text_of(self)

    def _repr_mimebundle_(self, **options: Any) -> Any:
        from mjlab.show.seats import plot_position

        return plot_position(self)._repr_mimebundle_(**options)


def position(
    hand: str | Hand | Position,
    rules: Rules = "riichi",
    *,
    seat: str = "S",
    round: str = "E",
    indicators: str = "",
    rivers: BySeat = None,
    melds: BySeat = None,
    riichi: BySeat = None,
    scores: BySeat = None,
    flowers: BySeat = None,
    drawn: str | None = None,
    offer: str | None = None,
    offerer: str | None = None,
    left: int | None = None,
    counters: int = 0,
    deposits: int | None = None,
    replacement: bool = False,
    passed: BySeat = None,
    missed: str | None = None,
    ippatsu: bool | None = None,
    double_riichi: bool | None = None,
    options: str | Iterable[str] | None = None,
) -> Position:
    """All that one seat sees, from a hand and the table around it, or from `str(position)`.

    `rivers`, `melds`, `riichi` (its turn), `scores` and `flowers` are dicts by wind. A river is in
    order, with * after a tile that was just drawn, ! after the riichi tile and ^ after a claimed
    one: "1z 9m* 3p!". `offer` is a discard that can be claimed now. The last five arguments are
    worked out unless given. See docs/advice.md.
    """
    given = dict(locals())
    if not isinstance(hand, Position) and not text.is_position(hand):
        return _build(given)
    usual = {name: each.default for name, each in inspect.signature(position).parameters.items()}
    changed = [name for name in given if name != "hand" and given[name] != usual[name]]
    facts = {"rules": hand.rules} if isinstance(hand, Position) else text.read(str(hand))
    for name in changed:
        agrees = name == "rules" and ruleset(rules) == ruleset(facts.get(name, rules))
        if not agrees and (name in facts or isinstance(hand, Position)):
            raise ValueError(f"the position has its own {name}: leave that out, or edit its text")
    return hand if isinstance(hand, Position) else _build(given | facts)


def _text_of(seen: Position) -> str:
    """The position's facts, without those that would be worked out rightly from the others."""
    facts = seen.facts
    told = {key: value for key, value in facts.items() if key not in _INFERRED and value}
    told |= {"left": seen.left, "deposits": facts["deposits"]}
    guess = position(rules=seen.rules, **told).facts
    for key in _INFERRED:
        if key == "passed":
            told[key] = {
                seat: kinds for seat, kinds in facts[key].items() if kinds != guess[key][seat]
            }
        # Without its options, a complete hand would be taken to have just drawn.
        elif guess[key] != facts[key] or (key == "options" and guess["drawn"] != facts["drawn"]):
            told[key] = facts[key]
            guess = position(rules=seen.rules, **told).facts  # the options depend on it
    if not seen.riichi and not told["deposits"]:
        del told["deposits"]
    if not seen.riichi and set(seen.scores.values()) == {seen.rules.settings["match.start"]}:
        del told["scores"]
    return text.write(seen.rules, told)


def _build(given: dict[str, Any]) -> Position:
    seen = build(given)
    return Position(seen.rules, seen.public, seen.own, alone=seen.alone)
