"""Notebook 05: a rule designer's pictures and explorers."""

from collections.abc import Sequence
from typing import Any

from mjbook.exercises import Answer, exercise, expect, expect_number
from mjbook.house_file import save_pattern  # noqa: F401 (for the notebook)
from mjbook.own_pattern import (  # noqa: F401 (for the notebook)
    count_in_words,
    difficulty_of,
    last_defined,
    offered_examples,
    with_exclusions,
)
from mjbook.value_editor import edit_values  # noqa: F401 (for the notebook)
from mjlab.balance.audit import audit
from mjlab.balance.census import count
from mjlab.balance.difficulty import difficulty
from mjlab.balance.scales import points
from mjlab.hands.hand import Hand, hand
from mjlab.hands.tiles import SEATS, describe
from mjlab.rules.patterns import Pattern
from mjlab.rules.rulesets import Rules, RuleSet, ruleset
from mjlab.rules.score import score, waits
from mjlab.show.explorer import Explorer, menu, tick
from mjlab.show.picker import TilePicker
from mjlab.show.score_sheet import score_sheet  # noqa: F401 (for the notebook)
from mjlab.show.style import BLUE, GREY, INK, RED, Picture, label_in_words, styled
from mjlab.show.tiles import draw_tiles
from mjlab.studies.playtest import play_test  # noqa: F401 (for the notebook)


@styled
def plot_hands(hands: Sequence[Hand]) -> Picture:
    """Each hand's concealed tiles, and then its melds, set apart."""
    picture = Picture("; ".join(map(str, hands)), 7, 0.75 * len(hands))
    ax = picture.subplots()
    for row, one in enumerate(hands):
        left = 0.0
        for tiles in (one.tiles, *(meld.tiles for meld in one.melds)):
            draw_tiles(ax, tiles, [left + n for n in range(len(tiles))], -1.6 * row, width=0.96)
            left += len(tiles) + 0.5
    ax.margins(0.01)
    ax.axis("off")
    return picture


@styled
def plot_values(
    rules: Rules, *, mark: str = "", unit: float | None = None, difficulty: str = "combinations"
) -> Picture:
    """Each pattern's points beside the warranted ones, with one pattern picked out by `mark`."""
    found = audit(rules, unit=unit, difficulty=difficulty)
    table = found.patterns.dropna(subset="difficulty").sort_values("difficulty", kind="stable")
    alt = f"{found.rules.name}: each pattern's points beside those that it warrants."
    picture = Picture(alt, height=1.6 + 0.22 * len(table))
    ax, rows = picture.subplots(), range(len(table))
    ax.hlines(rows, table.points, table.warranted, color=GREY, linewidth=1)
    ax.plot(table.warranted, rows, "|", color=INK, ms=11, mew=2, label="warranted")
    ax.plot(table.points, rows, "o", color=BLUE, label="listed")
    ax.set_yticks(rows, table.title, size=11)
    for row, name in enumerate(table.index):
        if name == mark:
            ax.axhspan(row - 0.5, row + 0.5, color=RED, alpha=0.15, linewidth=0)
            ax.get_yticklabels()[row].set(color=RED, weight="bold")
    ax.set(xscale="log", xlabel="Points", ylim=(len(table), -1))
    label_in_words(ax.xaxis)
    picture.legend(loc="outside lower center", ncols=2)
    picture.suptitle(f"{found.rules.name}, from the commonest pattern to the rarest")
    return picture


def explore_score(rules: Rules, text: str = "") -> Explorer:
    """Scores a ready hand on each tile that it waits for."""
    rules = ruleset(rules)
    size = 3 * rules.settings["sets"] + 1
    picker = TilePicker("Hand", text, most=size)

    def answer(tiles: str, **how: Any) -> Any:
        if picker.size < size:
            return f"Add {size - picker.size} more: give the {size} tiles before the win."
        held = hand(tiles)
        wins = [
            [f"Winning on {describe(win)} ({win}):", score(held, win, rules, **how)]
            for win in waits(held, rules)
        ]
        return wins or "No one tile completes this hand. Change a tile."

    return Explorer(
        answer,
        tiles=picker,
        self_draw=tick("Self-draw"),
        seat=menu("Seat", SEATS, "South"),
        round=menu("Round", SEATS, "East"),
    )


FIGURES = {"05-values-and-warrants": lambda: plot_values("zung_jung", difficulty="offers")}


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


@exercise('pass difficulty(..., "calls") to points.')
def check_price(worth: Answer) -> str:
    expect_number(worth, points(difficulty(_ODD, "calls")), 0.01)
    return f"Without calls it would be {points(difficulty(_ODD)):.1f}: pungs are easy to claim."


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
