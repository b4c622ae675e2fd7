"""Chapter 9: ten discard problems, which the study `problems` plays out."""

import html
from typing import Any, NamedTuple

import pandas as pd
from IPython.display import HTML
from matplotlib.figure import Figure

from mjlab import Position, advise, estimate, position, ruleset, study
from mjlab.show import Explorer, TileChoice, draw_hand, figure_for, menu, plot_position, styled

_EARLY = {
    "East": "4z 3z 1s 9p 2z 1z",
    "South": "3z 4z 1z 2z 1p",
    "West": "2z 9s 1z 1p 4z",
    "North": "3z 9m 4z 1s 9p",
}
_BAMBOO_GONE = {"East": "4z 9s 6s 9p 2z 9s", "West": "2z 9s 6s 1p 4z", "North": "6s 9m 4z 9s 9p"}
_AFTER_RIICHI = {
    "East": "3z 4z 2z 1z 1m 7z 8s 8m 2m",
    "South": "4z 1m 1m 7z 1s 6z 1p 5z",
    "West": "9s 1z 8p 2z 1p 5z 2m 6z!",
    "North": "1z 3z 1s 6z 2z 8m 5z 8s",
}


class Problem(NamedTuple):
    rules: str
    hand: str
    note: str  # what matters beside the hand
    answer: str
    tempting: str
    reason: str
    table: dict[str, Any] | None = None

    @property
    def seen(self) -> Position:
        table: dict[str, Any] = {"rivers": _EARLY} | (self.table or {})
        return position(self.hand, self.rules, **table)

    @property
    def setting(self) -> str:
        return ": ".join(filter(None, [ruleset(self.rules).name, self.note]))


PROBLEMS = (
    Problem(
        "riichi",
        "23456668m 456p 789s",
        "",
        "8m",
        "2m",
        "Read 2345666m with a pung and with a pair: it waits on five kinds, 1, 2, 4, 5 and 7.",
    ),
    Problem(
        "riichi",
        "234m 55567p 345788s",
        "the 8s is dora",
        "7s",
        "8s",
        "The two-sided wait is wider, but it costs a dora, and the 9s would lose All Simples too.",
        {"indicators": "7s"},
    ),
    Problem(
        "riichi",
        "234345m 567p 55788s",
        "three 6s and all four 9s have been discarded",
        "7s",
        "8s",
        "Count the tiles, and not the shape: the two-sided wait has one left, and the pairs four.",
        {"rivers": _EARLY | _BAMBOO_GONE},
    ),
    Problem(
        "riichi",
        "11335m 5577p 2288s 6z",
        "",
        "5m",
        "6z",
        "Both waits have three tiles, but opponents keep a 5 and throw a lone dragon away.",
    ),
    Problem(
        "riichi",
        "456p 344789s 55z [123m]",
        "",
        "3s",
        "4s",
        "An open hand cannot declare riichi. Without a pung of dragons, this one has no yaku.",
    ),
    Problem(
        "riichi",
        "55m 567p 233s [777z] [234m]",
        "you have discarded a 4s",
        "2s",
        "3s",
        "The wait on 1s and 4s would be furiten, so it could win only by self-draw.",
        {"rivers": _EARLY | {"South": "3z 4s 1z 2z 1p"}},
    ),
    Problem(
        "riichi",
        "3334m 556789p 4699s",
        "West is in riichi, and has discarded 9s and 8p",
        "9s",
        "6p",
        "The hand is cheap and badly shaped. Fold, with a pair that is safe for two turns.",
        {"rivers": _AFTER_RIICHI},
    ),
    Problem(
        "zung_jung",
        "123456679m 234p 55s",
        "",
        "6m",
        "9m",
        "The wait shrinks from seven tiles to four, but the Pure Straight adds 40 points to 10.",
    ),
    Problem(
        "mcr",
        "123m 234456p 55679s",
        "a win needs 8 points",
        "6s",
        "9s",
        "The two-sided wait falls short of the minimum. The 8s makes 123, 456 and 789 in three "
        "suits, a Mixed Straight.",
    ),
    Problem(
        "hong_kong",
        "1235677899m 45p 55z",
        "a win needs 3 fan",
        "4p",
        "7m",
        "The dots are the best shape in the hand, but without them it is Mixed One-Suit.",
    ),
)


def played(number: int) -> pd.DataFrame:
    """Each discard's mean gain in play, minus that of the answer. Problems count from 1."""
    rows = study("problems").query(f"problem == {number}")
    return estimate(rows, "gain", by="discard", against=PROBLEMS[number - 1].answer)


def _behind(number: int, discard: str) -> str:
    lead = played(number).loc[discard]
    if lead.high >= 0:
        return f"Played out, the {discard} cannot be told from it."
    margin = lead.high - lead["mean"]
    return f"Played out, the {discard} gains {-lead['mean']:,.0f} ± {margin:,.0f} points less."


def _solution(number: int) -> str:
    problem = PROBLEMS[number - 1]
    return f"Discard {problem.answer}. {problem.reason} {_behind(number, problem.tempting)}"


def explore_problems() -> Explorer:
    def answer(number: int, discard: str) -> list[Any]:
        problem = PROBLEMS[number - 1]
        seen = problem.seen
        if discard not in seen.discards:
            return [plot_position(seen)]
        right = discard == problem.answer or played(number).high[discard] >= 0
        parts = ["Right." if right else "Not the best.", _solution(number)]
        if discard not in (problem.answer, problem.tempting):
            parts.append(_behind(number, discard))
        yours = f"The model, on your choice: {advise(seen).explain(discard)}"
        return [" ".join(parts), yours, plot_position(seen)]

    def turn_to(_: Any = None) -> None:
        discard.value, discard.names = "", list(PROBLEMS[number.value - 1].seen.hand.tiles)

    number = menu("Problem", [(f"{n}. {p.setting}", n) for n, p in enumerate(PROBLEMS, 1)], 1)
    discard = TileChoice("Click the tile to discard", [])
    turn_to()
    number.observe(turn_to, "value")
    return Explorer(answer, number=number, discard=discard)


@styled
def plot_problems(*, figure: Figure | None = None) -> Figure:
    alt = "Ten hands, in each of which a tempting discard is not the best."
    numbers = pd.DataFrame(PROBLEMS)[["rules", "hand", "note"]]
    figure = figure_for(figure, alt, numbers, width=7, height=10.5)
    rows = figure.subplots(len(PROBLEMS), sharex=True)
    for number, (ax, problem) in enumerate(zip(rows, PROBLEMS), 1):
        draw_hand(problem.hand, ax)
        ax.set_title(f"{number}. {problem.setting}", loc="left", size="small")
    return figure


def answers() -> HTML:
    """Folded away, for a reader who cannot click."""
    items = "".join(f"<li>{html.escape(_solution(n))}</li>" for n, _ in enumerate(PROBLEMS, 1))
    return HTML(f"<details><summary>The ten answers</summary><ol>{items}</ol></details>")
