"""Chapter 6: a rule designer's pictures and explorers."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from mjbook.exercises import Answer, exercise, expect, expect_number
from mjbook.house_file import save_pattern  # noqa: F401 (for the chapter)
from mjbook.own_pattern import (  # noqa: F401 (for the chapter)
    count_in_words,
    difficulty_of,
    last_defined,
    with_exclusions,
)
from mjbook.pairs import overpaid_pairs  # noqa: F401 (for the chapter)
from mjbook.value_editor import Editor  # noqa: F401 (for the chapter)
from mjlab import Pattern, RuleSet, count, difficulty, hand, points, score, waits
from mjlab.chances.offers.examples import offered_wins
from mjlab.show import (
    BLUE,
    GREY,
    INK,
    RED,
    Explorer,
    Picture,
    TilePicker,
    axes_for,
    draw_hand,
    headline,
    label_axes,
    label_in_words,
    menu,
    styled,
    tick,
)

WINDS = "East", "South", "West", "North"


@styled
def plot_examples(pattern: Pattern, rules: RuleSet) -> Picture | None:
    """Random wins that show the pattern."""
    hands = [win.hand for win in offered_wins(pattern, rules)]
    if not hands:
        print(f"There is no hand to draw: no choice of tiles makes sure of {pattern.title}.")
        return None
    picture = Picture("; ".join(map(str, hands)), 7, 0.75 * len(hands))
    for ax, one in zip(picture.subplots(len(hands), sharex=True, squeeze=False).flat, hands):
        draw_hand(one, ax)
    return picture


@styled
def plot_values(
    patterns: pd.DataFrame, name: str, mark: str = "", *, ax: Axes | None = None
) -> Any:
    """An audit's patterns: their listed points beside the fair ones. `mark` picks one out."""
    table = patterns.dropna(subset="difficulty").sort_values("difficulty", kind="stable")
    near = table.ratio.between(1 / 2, 2).sum()
    alt = f"{name}: {near} of {len(table)} values are within a factor of 2 of the fair value."
    numbers, rows = table[["title", "difficulty", "points", "warranted"]], range(len(table))
    ax = axes_for(ax, alt, numbers, height=1.6 + 0.22 * len(table))
    ax.hlines(rows, table.points, table.warranted, color=GREY, linewidth=1)
    ax.plot(table.warranted, rows, "|", color=INK, mew=2, label="fair value")
    ax.plot(table.points, rows, "o", color=BLUE, label="listed value")
    ax.set_yticks(rows, table.title, size="small")
    if mark in table.index:
        row = table.index.get_loc(mark)
        ax.axhspan(row - 0.5, row + 0.5, color=RED, alpha=0.15, linewidth=0)
        ax.get_yticklabels()[row].set(color=RED, weight="bold")
    ax.set_xscale("log")
    label_axes(ax, "Points (the commonest pattern is at the top)")
    ax.set_ylim(len(table), -1)
    label_in_words(ax.xaxis)
    ax.legend(loc="upper right", frameon=True)
    headline(ax, alt.rstrip("."))
    return ax.figure


def explore_score(rules: RuleSet, pattern: Pattern) -> Explorer:
    """Scores a ready hand on each tile that it waits for. It starts from one with the pattern."""
    wins = offered_wins(pattern, rules, 1)
    text = str(wins[0].hand.remove(wins[0].tile)) if wins else ""
    size = 3 * rules.settings["sets"] + 1
    picker = TilePicker("Hand", text, most=size)

    def answer(tiles: str, **how: Any) -> Any:
        if picker.size < size:
            return f"Add {size - picker.size} more: give the {size} tiles before the win."
        held = hand(tiles)
        wins = [
            [f"Winning on {win}:", score(held, win, rules, **how)] for win in waits(held, rules)
        ]
        return wins or "No one tile completes this hand. Change a tile."

    return Explorer(
        answer,
        tiles=picker,
        self_draw=tick("Self-draw", bool(wins) and "self_draw" in wins[0].how),
        seat=menu("Seat", WINDS, WINDS[wins[0].seat] if wins else "South"),
        round=menu("Round", WINDS, "East"),
    )


# The exercises' checks


_ODD = Pattern("odd_tiles", "hand.tiles.only('13579')")


@exercise("hand.tiles.only(...) takes digits, which stand for all three suits.")
def check_pattern(mine: Answer) -> str:
    expect(isinstance(mine, Pattern), "Give a function marked with @pattern.")
    expect(mine.structural, "It depends on kongs or the play, and All Odd only on the tiles.")
    found, right = (count(one, shapes="zung_jung") for one in (mine, _ODD))
    expect(
        found == right, f"Its {found:,} combinations are too {'many' if found > right else 'few'}."
    )
    expect(
        count(mine, _ODD, shapes="zung_jung") == right,
        "It has the right count, but of other hands.",
    )
    return f"{found:,} combinations. Every chow holds an even tile, so most are Seven Pairs."


@exercise("find its difficulty by offers with each of the two, and give each to points.")
def check_shapes(ratio: Answer) -> str:
    alone, all_shapes = (difficulty(_ODD, "offers", shapes=s) for s in ("standard", "zung_jung"))
    right = points(alone / all_shapes)
    mistakes = {
        alone / all_shapes: "That is the ratio of the difficulties: now apply the law.",
        1 / right: "With one way to make it gone, it is harder, and so worth more.",
    }
    expect_number(ratio, right, 0.08, mistakes)
    return f"Seven Pairs makes it {alone / all_shapes:.1f} times as common."


@exercise("derive takes minimum=, and a pattern takes a dict with a value and what it excludes.")
def check_house(rules: Answer) -> str:
    expect(isinstance(rules, RuleSet), "Give a rule set, as derive returns.")
    expect(rules.settings["minimum"] == 10, f"Its minimum is {rules.settings['minimum']}.")
    found = score("[111m] [333p] [777s] 99s 55m", "9s", rules)
    expect("all_triplets" not in found.patterns, "A hand of odd pungs still scores All Triplets.")
    expect(found.total == 100, f"A hand of odd pungs scores {found.total}, not 100.")
    return "A hand of odd pungs scores 100, and is not paid twice for its pungs."
