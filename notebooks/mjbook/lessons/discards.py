"""Lesson 3: the value of a discard."""

from collections.abc import Callable
from typing import Any

from mjbook.game import plot_tiles  # noqa: F401 (for the lesson)
from mjbook.lessons import Guess, guess_number, guess_tile
from mjbook.value import check_ready_chance, plot_discards  # noqa: F401 (for the lesson)
from mjlab import advise, danger, position, useful


def guess_outs(ready: str) -> Guess:
    def result() -> list[Any]:
        outs = useful(ready)
        kinds = ", ".join(f"{copies} of {tile}" for tile, copies in outs.items())
        return [f"{sum(outs.values())} tiles: {kinds}. A long run can be split in several ways."]

    return guess_number(result)


def guess_chance(chance_to_win: Callable[[int, int, int], float]) -> Guess:
    def result() -> list[Any]:
        narrow, wide = (chance_to_win(outs, 122, 12) for outs in (4, 8))
        return [f"{narrow:.0%}. With eight outs it is {wide:.0%}, which is less than double."]

    return guess_number(result)


def guess_likeliest(hand: str) -> Guess:
    def result() -> list[Any]:
        advice = advise(hand, draws=12, objective="win", exchanges=0)
        best = advice.frame.iloc[0]
        return [
            f"Discard {best.name}. That leaves {best.useful:.0f} outs, and wins {best.win:.0%} of "
            "the time."
        ]

    return guess_tile(hand, result)


def guess_richest(hand: str) -> Guess:
    def result() -> list[Any]:
        advice = advise(hand, draws=12, exchanges=0)
        best = advice.frame.iloc[0]
        return [
            f"Discard {best.name}. It wins only {best.win:.0%} of the time, but for so much that "
            f"it expects {round(best.gain, -2):,.0f} points.",
            plot_discards(advice),
        ]

    return guess_tile(hand, result)


def guess_safest() -> Guess:
    def result() -> list[Any]:
        seen = position("111234m 11567p 999s", rivers={"West": "1z 2z 9m 4p 3z 7z!"})
        risks = danger(seen).frame.deal_in[["5p", "6p", "7p"]]
        listed = ", ".join(f"{tile} {risk:.0%}" for tile, risk in risks.items())
        return [
            f"The {risks.idxmin()}. The chances to deal in are {listed}. Holding 5-6, they would "
            "wait on both the 4 and the 7, so their own 4 rules that shape out. Players call such "
            "a tile suji. It is safer, but not safe: they could still hold 6-8 or 8-9."
        ]

    return guess_tile("567p", result)


def guess_break_even(net_value: Callable[[float], float], fold: float) -> Guess:
    def result() -> list[Any]:
        even = (fold - net_value(0)) / (net_value(1) - net_value(0))
        return [
            f"Only {even:.0%}. Folding has a cost too, so even a modest chance to win is worth the "
            "risk. That is why a ready hand usually pushes, and a far one folds."
        ]

    return guess_number(result)
