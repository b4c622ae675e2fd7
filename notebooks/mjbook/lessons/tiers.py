"""Lesson 2: scoring tiers, and the law."""

from typing import Any

from mjbook.game import plot_scores, plot_tiles  # noqa: F401 (for the lesson)
from mjbook.law import check_error, plot_law, plot_rules  # noqa: F401 (for the lesson)
from mjbook.lessons import Guess, guess_among, guess_number
from mjbook.scales import plot_scales
from mjlab import audit, difficulty, points, ruleset, scale
from mjlab.balance.growth import growth


def guess_doubling() -> Guess:
    def result() -> list[Any]:
        most = scale("multiplicative").points[11]
        return [
            f"It pays {most:,.0f} times as much, so one lucky hand can settle a whole evening. "
            "Later rule sets all looked for a brake."
        ]

    return guess_number(result)


def guess_next_tier() -> Guess:
    def result() -> list[Any]:
        tiers = scale("mcr").points
        return [
            f"It is {tiers[tiers.index(24) + 1]:.0f}. The steps are 3/2 and 4/3 in turn, so every "
            "two of them make a doubling. Three ways to split a doubling give five real scales:",
            plot_scales(),
        ]

    return guess_number(result)


def guess_triplets() -> Guess:
    def result() -> list[Any]:
        people, wall = (difficulty("all_triplets", by) for by in ("tenhou", "offers"))
        return [
            f"One win in {people:,.0f}. Players see many more than 14 tiles, and can claim a pung "
            "from anyone. A better measure asks whether a shuffled wall could give the pattern in "
            f"nine turns, and says one win in {wall:,.0f}."
        ]

    return guess_number(result)


def guess_price() -> Guess:
    def result() -> list[Any]:
        return [
            f"A million is six tenfolds, so the price is six doublings: {points(1e6):.0f} points. "
            "A range of millions has become one that a score sheet can hold.",
            plot_law(),
        ]

    return guess_number(result)


def guess_rule_set() -> Guess:
    names = {ruleset(name).name: name for name in ("zung_jung", "mcr", "taiwanese")}

    def result() -> list[Any]:
        growths = {title: growth(audit(name)).growth for title, name in names.items()}
        furthest = max(growths, key=lambda title: max(growths[title] / 2, 2 / growths[title]))
        return [
            f"{furthest}, which pays only {growths[furthest]:.1f} times as much. The other two "
            "are close to the law, although single patterns lie far from its line.",
            plot_rules(list(names.values())),
        ]

    return guess_among(list(names), result)


def guess_pair() -> Guess:
    def result() -> list[Any]:
        return [
            f"Ten in 10,000 is one win in 1,000, so the fair value is {points(1000):.0f}: here, "
            "add. Multiplying would be exact if the patterns were independent, with one hand in "
            "common. Real patterns help each other, so multiplying overpays them."
        ]

    return guess_among(["add: 4 + 4", "multiply: 4 × 4", "something between"], result)
