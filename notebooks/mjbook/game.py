"""Chapter 0: the tiles, and what each rule set makes of a hand."""

import textwrap
from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from mjbook.exercises import Answer, attempted, exercise, expect, expect_number
from mjlab import hand, score, useful, waits
from mjlab.hands.tiles import NAMES, SEATS, describe, kind
from mjlab.rules.overview import overview, rules_for
from mjlab.show import (
    GREEN,
    GREY,
    ORANGE,
    PURPLE,
    SKY,
    Explorer,
    TilePicker,
    axes_for,
    draw_tiles,
    figure_for,
    headline,
    label_axes,
    menu,
    styled,
    tick,
)

RULES = "zung_jung", "mcr", "riichi"
_FILLS = (SKY, ORANGE, GREEN, PURPLE, GREY)


@styled
def plot_tiles(*, ax: Axes | None = None) -> Any:
    title = "The 34 kinds of tile: three suits of nine, and seven honors"
    kinds = pd.DataFrame({"tile": NAMES, "name": map(describe, NAMES)})
    ax = axes_for(ax, title, kinds, width=7.5, height=5.4)
    ax.set_axis_off()
    for row, suit in enumerate(("Characters", "Dots", "Bamboo", "Honors")):
        names, y = NAMES[9 * row : 9 * row + 9], -2.05 * row
        draw_tiles(ax, names, 1.1 * np.arange(len(names)), y)
        ax.text(-0.8, y, suit, ha="right", va="center")
        for place, name in enumerate(names):
            ax.text(1.1 * place, y - 0.78, name, ha="center", va="top", size="small")
    return ax.figure


@styled
def plot_scores(text: str, *, figure: Figure | None = None) -> Figure:
    """Each rule set's score as a row of its patterns' shares, since the units differ."""
    found = overview(text, rules=RULES)
    if not found.scores:
        raise ValueError(f"{hand(text)} is not a complete hand: give one with its winning tile")
    scores = [scored for scored in found.scores if scored.working]
    lines = [(one.rules.name, line.title, line.value) for one in scores for line in one.working]
    title = "Three rule sets price the same hand differently"
    numbers = pd.DataFrame(lines, columns=["rules", "pattern", "value"])
    figure = figure_for(figure, f"{title}: {found.note}", numbers, height=4)
    headline(figure, title)
    top, ax = figure.subplots(2, height_ratios=[1, 3])
    groups = found.scores[0].groups
    names = [name for group in groups for name in group]
    gaps = [0.35 * number for number, group in enumerate(groups) for _ in group]
    draw_tiles(top, names, np.arange(len(names)) + gaps, 0)
    top.set_axis_off()
    # Rule sets name a pattern differently, so it is known across rows by the tiles that make it.
    made_of = list(dict.fromkeys(line.text for scored in scores for line in scored.working))
    for row, scored in enumerate(scores):
        left, whole = 0.0, sum(line.value for line in scored.working) or 1
        for line in sorted(scored.working, key=lambda line: made_of.index(line.text)):
            share, colour = line.value / whole, _FILLS[made_of.index(line.text) % len(_FILLS)]
            ax.barh(row, share, 0.9, left, color=colour, alpha=0.5, edgecolor="white", linewidth=2)
            label = textwrap.fill(f"{line.title}: {line.value}", max(int(45 * share), 8))
            ax.text(left + share / 2, row, label, ha="center", va="center", size="small")
            left += share
    labels = [f"{scored.rules.name}\n{scored.verdict.partition(' (')[0]}" for scored in scores]
    ax.set_yticks(range(len(scores)), labels)
    ax.set(xlim=(0, 1), xticks=[])
    label_axes(ax, "Each pattern's share of its row; one colour, the same tiles")
    ax.invert_yaxis()
    ax.grid(False)
    ax.spines[:].set_visible(False)
    return figure


def explore_hand(text: str) -> Explorer:
    picker, win = TilePicker("Hand", text), menu("Winning tile", [], None)
    before: list[str] = []

    def offer_winning_tiles(_: Any = None) -> None:
        added = list((Counter(picker.loose) - Counter(before)).elements())
        before[:] = picker.loose
        names = _winning_tiles(picker)
        # The tile just clicked is the natural choice, and next the one chosen already.
        liked = [*(added if len(added) == 1 else []), win.value, *names[-1:]]
        win.options = [(f"{describe(name)} ({name})", name) for name in names]
        win.value = next((name for name in liked if name in names), None)
        win.disabled = not names

    def answer(hand: str, win: str | None, more: bool, **how: Any) -> Any:
        rules = () if more or picker.size > 14 else RULES  # with none, all that fit the hand
        return _answer(picker, win if win in _winning_tiles(picker) else None, rules=rules, **how)

    offer_winning_tiles()
    picker.observe(offer_winning_tiles, "value")
    return Explorer(
        answer,
        hand=picker,
        win=win,
        self_draw=tick("Self-draw"),
        seat=menu("Seat", SEATS, "South"),
        round=menu("Round", SEATS, "East"),
        more=tick("More rule sets"),
    )


def _winning_tiles(picker: TilePicker) -> list[str]:
    """The tiles that a ready hand waits on, or that a complete one could have won on."""
    if picker.size not in (13, 14, 16, 17):
        return []
    held = hand(picker.value)
    if held.size % 3 == 1:
        return sorted({name for rules in rules_for(held) for name in waits(held, rules)}, key=kind)
    return list(dict.fromkeys(held.tiles)) if overview(held).scores else []


def _answer(picker: TilePicker, win: str | None, **how: Any) -> Any:
    if picker.size < 13:
        return f"Add {13 - picker.size} more: a hand has 13 tiles, and wins with a 14th."
    if picker.size == 15:
        return "Remove a tile to make 14, or add one for a Taiwanese hand of 16."
    held = hand(picker.value)
    if win is None:
        return overview(held, **how)
    if held.size % 3 == 1:
        return [overview(held, **how), overview(held, win, **how)]
    return overview(held.remove(win), win, **how)


# The exercises' checks


@exercise("split 3456m into a chow and one tile, in both ways.")
def check_copies(copies: Answer) -> str:
    found = useful("3456m 456p 789s 111z")
    mistakes = {
        2: "That is the kinds, and each has several copies.",
        3: "Either end of 3456m can become the pair.",
        8: "The hand holds some of those copies itself.",
    }
    expect_number(copies, sum(found.values()), mistakes=mistakes)
    return f"It waits on {' and '.join(found)}, and holds one of each itself."


@exercise("a long run in one suit can be split in many ways, and more so beside a pung.")
def check_waits(text: Answer) -> str:
    expect(hand(text).size == 13, f"That is {hand(text).size} tiles, not 13.")
    found = waits(text)
    expect(len(found) >= 5, f"It waits on {' '.join(found) or 'nothing'}.")
    return f"It waits on {len(found)} kinds: {' '.join(found)}."


@exercise("Counter(tiles).values() says how many copies there are of each kind.")
def check_pairs(seven_pairs: Callable[[list[str]], Any]) -> str:
    cases = {
        "1133m 5577p 2299s 11z": True,
        "11223344556677z": True,
        "111133m 5577p 2299s": False,
        "11133m 555p 2299s 11z": False,
        "123456789m 123p 11z": False,
        "111222m 333s 456p 77z": False,
    }
    for text, right in cases.items():
        attempted(answer := seven_pairs(list(hand(text).tiles)))
        counts = sorted(Counter(hand(text).tiles).values())
        expect(answer == right, f"For {text}, with {counts} of its kinds, it gave {answer!r}.")
    return "That is riichi's rule. Zung Jung and MCR also let four of a kind be two pairs."


@exercise("try a hand of one suit with no honors, or three sets of dragons.")
def check_hundred(before: Answer, win: Answer) -> str:
    found = score(before, win, "zung_jung")
    expect(found.total >= 100, f"That scores {found.total}.")
    return f"{found.total} points, for {', '.join(line.title for line in found.working)}."
