"""Notebook 09: solving the miniature, and riichi against push or fold."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.colors import LinearSegmentedColormap

from mjbook.duel import Duel  # noqa: F401 (for the notebook)
from mjbook.exercises import Answer, exercise, expect_number
from mjlab.decisions.bimatrix import SEATS
from mjlab.decisions.cfr import Solution, solve
from mjlab.decisions.miniature import Miniature
from mjlab.show.explorer import Explorer, menu
from mjlab.show.style import BLUE, GREY, INK, ORANGE, RED, Picture, label_in_percent, styled
from mjlab.studies.standoff import LEADS, STANDOFF

AIMS = {"points": None} | {f"place, {lead:+,}": lead for lead in LEADS}
_BOLD = LinearSegmentedColormap.from_list("bold", ["#F4F4F4", BLUE])


@styled
def plot_solving(solution: Solution | None = None) -> Picture:
    solution = solution or solve()
    game, found = solution.game, solution.progress.clip(lower=1e-9)
    picture = Picture("What a best reply wins falls with each round, far below any simple rule.")
    ax = picture.subplots()
    ax.semilogy(found.index, found, marker="o")
    for label, level, colour in (
        ("always keep the best wait", game.exploitability(game.greedy()), RED),
        ("the solution, rounded to a pure rule", game.exploitability(solution.rounded()), ORANGE),
    ):
        if level > 0:
            ax.axhline(level, color=colour, linestyle="--")
            ax.text(found.index[-1], level * 1.15, f"{label}: {level:.2%}", ha="right")
    label_in_percent(ax.yaxis)
    ax.set(xlabel="Rounds of regret minimisation", ylabel="Share of a chow, each hand")
    ax.set_title("What a best reply wins")
    return picture


@functools.cache
def _resampled(lead: int | None) -> tuple[Any, Any]:
    """[resample, type]: the equilibrium, and each type's edge in it."""
    rules, edges = [], []
    for game in STANDOFF.load().resampled(lead):
        found = game.equilibrium()
        rules.append(np.concatenate(found))
        edges.append(np.concatenate(game.edges(*found)))
    return np.array(rules), np.array(edges)


def _by_type(both: Any) -> Any:
    return pd.concat(both, keys=SEATS)


def robustness(lead: int | None = None) -> pd.DataFrame:
    """The equilibrium, each type's edge with a 95% interval, and its play in 200 resamples."""
    game = STANDOFF.load().game(lead)
    found, (rules, edges) = game.equilibrium(), _resampled(lead)
    frame = pd.DataFrame({"bold": _by_type(found), "edge": _by_type(game.edges(*found))})
    frame["low"], frame["high"] = np.quantile(edges, [0.025, 0.975], axis=0)
    frame["never"], frame["always"] = (rules < 1e-6).mean(0), (rules > 1 - 1e-6).mean(0)
    frame.insert(5, "mixed", ((rules >= 1e-6) & (rules <= 1 - 1e-6)).mean(0))
    return frame.round({"edge": 0, "low": 0, "high": 0} if lead is None else 3).round(3) + 0.0


@styled
def plot_edges(lead: int | None = None) -> Picture:
    frame, unit = robustness(lead), "points" if lead is None else "places"
    picture = Picture("What riichi and pushing gain with each type of hand, with 95% intervals.")
    titles = "Riichi minus silence", "Pushing minus folding"
    for ax, seat, title in zip(picture.subplots(1, 2), SEATS, titles):
        part = frame.loc[seat][::-1]
        ax.axvline(0, color=GREY)
        ax.hlines(part.index, part.low, part.high, color=BLUE)
        ax.plot(part.edge, part.index, "o", color=BLUE)
        ax.set(title=title, xlabel=f"Gain in {unit} (95% interval)")
    return picture


def by_aim() -> pd.DataFrame:
    """The equilibrium's chance of the bold move, for each type and aim."""
    stored = STANDOFF.load()
    return pd.DataFrame({a: _by_type(stored.game(lead).equilibrium()) for a, lead in AIMS.items()})


def _standing(lead: int | None) -> str:
    return "for\npoints" if lead is None else f"{abs(lead):,}\n{'ahead' if lead > 0 else 'behind'}"


@styled
def plot_aims() -> Picture:
    frame = by_aim()
    picture = Picture("Who declares and who pushes, for points and for place by lead.", 11, 7)
    panels = zip(picture.subplots(2, height_ratios=[6, 4]), SEATS, (1, -1))
    for (ax, seat, sign), words in zip(panels, (("silent", "riichi"), ("fold", "push"))):
        # Each seat's columns run from behind to ahead, as that seat sees it.
        aims = ["points", *list(AIMS)[1:][::sign]]
        part = frame.loc[seat, aims]
        ax.imshow(part, cmap=_BOLD, vmin=0, vmax=1, aspect="auto")
        for (row, column), bold in np.ndenumerate(part):
            pure = abs(bold - round(bold)) < 1e-6
            text = words[round(bold)] if pure else f"{words[1]}\n{bold:.0%}"
            colour = "white" if bold > 0.7 else INK
            ax.text(column, row, text, ha="center", va="center", color=colour, size=11)
        ax.set_yticks(range(len(part)), part.index)
        leads = [lead and sign * lead for lead in map(AIMS.get, aims)]
        ax.set_xticks(range(len(aims)), map(_standing, leads), size=11)
        ax.set_title(f"The {seat}: for points, and for place by its own standing")
        ax.axvline(0.5, color="white", linewidth=6)
        ax.grid(False)
    return picture


def explore_standoff() -> Explorer:
    stored = STANDOFF.load()

    def answer(aim: str, riichi: str, push: str) -> list[Any]:
        game, digits = stored.game(AIMS[aim]), 0 if aim == "points" else 3
        solved = game.equilibrium()
        rules = [
            solved[seat] if name == "equilibrium" else pd.Series(given[name], names, float)
            for seat, name, given, names in zip((0, 1), (riichi, push), choices, game.types)
        ]
        frame = pd.DataFrame({"bold": _by_type(rules), "edge": _by_type(game.edges(*rules))})
        lines = [
            f"The {seat} averages {abs(value) if digits else value:,.{digits}f} "
            f"{'in place' if digits else 'points'}; its best reply would gain {regret:,.{digits}f}."
            for seat, value, regret in zip(SEATS, game.values(*rules), abs(game.regrets(*rules)))
        ]
        shown = frame.round({"bold": 2, "edge": digits}).add(0.0)
        for column, form in ("bold", "{:.2f}"), ("edge", f"{{:,.{digits}f}}"):
            shown[column] = shown[column].map(form.format, na_action="ignore")
        return [*lines, shown.astype(object).fillna("no riichi to face")]

    choices: tuple[dict[str, Any], ...] = (
        {"always": 1, "never": 0, "good waits": [0, 1] * 3, "unless dear": [1, 1, 1, 1, 0, 0]},
        {"always": 1, "never": 0, "if ready": [1, 0, 0, 0], "if near": [1, 1, 1, 0]},
    )
    return Explorer(
        answer,
        aim=menu("Aim", AIMS, "points"),
        riichi=menu("The declarer declares", ["equilibrium", *choices[0]], "equilibrium"),
        push=menu("The responder pushes", ["equilibrium", *choices[1]], "always"),
    )


FIGURES: dict[str, Callable[[], Picture]] = {
    "09-solving": plot_solving,
    "09-edges": plot_edges,
    "09-aims": plot_aims,
}


# The exercises' checks


@exercise("the solution's frame has a column deals_in, given that the turn is reached.")
def check_deal_ins(chance: Answer) -> str:
    frame = solve(Miniature(furiten=False)).frame
    right = (frame.reached * frame.deals_in).sum()
    mistakes = {
        frame.deals_in.sum(): "Later turns are reached less often.",
        frame.deals_in.mean(): "That is a share of discards, and not of hands.",
    }
    expect_number(chance, right, 0.01, mistakes)
    return f"Without furiten, {right:.1%} of hands end on a discard."


@exercise("game.gain(one, other) plays one strategy against another, from both seats.")
def check_greedy(gain: Answer) -> str:
    solved = solve()
    game = solved.game
    right, most = game.gain(solved.strategy, game.greedy()), game.exploitability(game.greedy())
    mistakes = {most: "That is the best reply's gain.", -right: "That is the greedy player's."}
    expect_number(gain, right, 0.01, mistakes)
    return f"The solution wins {right:.3f}; a best reply wins {most:.3f}, but can be exploited."


@exercise("values(riichi, push)[1] is the responder's mean; subtract one mean from the other.")
def check_points_player(places: Answer) -> str:
    stored = STANDOFF.load()
    game = stored.game(6000)
    riichi, push = game.equilibrium()
    for_points = stored.game().equilibrium()[1]
    right = game.values(riichi, push)[1] - game.values(riichi, for_points)[1]
    declarers = game.values(riichi, for_points)[0] - game.values(riichi, push)[0]
    mistakes = {
        -right: "Subtract the other way, for a cost above 0.",
        **dict.fromkeys([declarers, -declarers], "That is the change for the declarer."),
    }
    expect_number(places, right, 0.01, mistakes)
    return f"Playing for points costs it {right:.3f} of a place."
