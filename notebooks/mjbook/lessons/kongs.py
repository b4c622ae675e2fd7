"""Lesson 1: how often the wall offers a kong or a pung."""

import secrets
from collections.abc import Callable
from typing import Any

import pandas as pd

from mjbook.exercises import Answer, attempted, exercise, expect
from mjbook.game import plot_tiles  # noqa: F401 (for the lesson)
from mjbook.kongs import chances_in, explore_deal, plot_turns  # noqa: F401 (for the lesson)
from mjbook.lessons import Guess, guess_among, guess_number
from mjbook.published import published_table
from mjlab import exact_chances, simulate_chances, walls

Rule = Callable[[list[str]], bool]


def guess_pungs() -> Guess:
    def result() -> list[Any]:
        shares = exact_chances().frame.any_pung
        return [
            f"On average a player gets {shares @ shares.index:.1f} chances of a pung, and only one "
            f"hand in {1 / shares[0]:.0f} gets none. Any pair turns into a chance as soon as one "
            "of the other three shows a third copy."
        ]

    return guess_number(result)


def guess_kongs(has_kong_chance: Rule) -> Guess:
    def result() -> list[Any]:
        hits = sum(map(has_kong_chance, walls(100, seed=secrets.randbits(32))))
        return [
            f"In 100 walls of your own, the function found a kong chance in {hits}. Tell the room. "
            "Your neighbour had other walls: did they get the same?"
        ]

    return guess_number(result)


def guess_deals() -> Guess:
    def result() -> list[Any]:
        share = 1 - exact_chances().frame.any_kong[0]
        margin = 1.96 * (share * (1 - share)) ** 0.5
        return [
            f"It takes about {round((margin / 0.01) ** 2, -3):,.0f} walls. With 100 the margin is "
            f"{100 * margin / 10:.0f} percentage points, and it shrinks only as the square root: "
            "ten times as close takes a hundred times the walls.",
            f"This problem can also be solved exactly, and the answer is {share:.1%}. The bars are "
            "exact, and the points are from 10,000 walls.",
            simulate_chances(10_000).plot(),
        ]

    return guess_number(result)


def guess_early_end() -> Guess:
    def result() -> list[Any]:
        some = {turns: 1 - exact_chances(turns=turns).frame.loc[0] for turns in (6, 12, 18, 24, 34)}
        return [
            f"Only {some[24].any_kong:.0%} of hands have had a kong chance by then. A kong needs "
            "all four copies to have come out, so its chances crowd into the last turns.",
            plot_turns(pd.DataFrame(some).T),
        ]

    return guess_number(result)


def guess_misprint() -> Guess:
    printed = published_table()
    cells = {
        "no concealed kong": printed.concealed_kong[0],
        "no kong of any sort": printed.any_kong[0],
        "no melded pung": printed.melded_pung[0],
        "fourteen melded pungs": printed.melded_pung[14],
    }

    def result() -> list[Any]:
        return [
            f"Nothing can happen to one hand in {printed.any_kong[0]}: that is more than always. "
            "The author added up three columns, and so counted most hands more than once. The "
            f"exact figure is one hand in {exact_chances().one_in.any_kong[0]:.2f}. The simulation "
            "itself was right to about three digits."
        ]

    return guess_among([f"{name}: one hand in {n:,.10g}" for name, n in cells.items()], result)


@exercise("after the loop, ask whether some kind has three or more, counting a claimed tile.")
def check_three_alike(rule: Answer) -> str:
    for wall in walls(200):
        attempted(answer := rule(wall, 12))
        right = any(chance.seat == 0 for chance in chances_in(wall, 12))
        expect(bool(answer) == right, f"For one wall it gave {answer!r}, and not {right}.")
    return "Now count how many of walls(1000) give you one in 12 turns."
