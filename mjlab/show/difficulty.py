"""Notebook 06: measures of difficulty side by side, and prices round by round."""

import functools

import numpy as np
import pandas as pd

from mjlab.balance.difficulty import difficulty
from mjlab.chances.experiment import exact_chances
from mjlab.rules.rulesets import ruleset
from mjlab.runs.intervals import Z
from mjlab.show.exercises import Answer, exercise, expect_number
from mjlab.show.explorer import Explorer, menu
from mjlab.show.style import (
    BLUE,
    GREY,
    INK,
    ORANGE,
    SKY,
    Picture,
    label_in_words,
    styled,
    title_of,
)
from mjlab.studies import repricing
from mjlab.studies.defence import DEFENCE
from mjlab.studies.fitting import fit_calls
from mjlab.studies.played import CHASING, HANDS, ORDINARY, PATTERNS, PLAYER, one_in  # noqa: F401 (for the notebook)
from mjlab.studies.repricing import REPRICING

TENHOU_WINS = 1_560_585  # as in balance/tenhou.csv


@functools.cache
def measures(rules: str) -> dict[str, pd.DataFrame]:
    """N, low and high for each pattern. The first two are exact, and have no interval."""
    exact = {
        title: difficulty(PATTERNS, by, shapes="riichi").to_frame("N")
        for title, by in (("Combinations", "combinations"), ("With calls", "calls"))
    }
    tenhou = (TENHOU_WINS / difficulty(PATTERNS, "tenhou")).dropna().round()
    counted = {
        "Chased (Zung Jung)": CHASING.load(),
        f"Played ({ruleset(rules).name})": ORDINARY.load()[rules].difficulty,
        "Tenhou": one_in(tenhou, TENHOU_WINS),
    }
    return {
        title: frame.reindex(index=PATTERNS, columns=["N", "low", "high"])
        for title, frame in (exact | counted).items()
    }


def _number(n: float) -> str:
    return f"{float(f'{n:.3g}'):,.0f}" if n >= 100 else f"{n:#.3g}".rstrip(".")


def _cell(row: pd.Series) -> str:
    if np.isnan(row.N):
        return "" if np.isnan(row.low) else f"over {_number(row.low)}"
    interval = "" if np.isnan(row.low) else f" ({_number(row.low)}–{_number(row.high)})"
    return _number(row.N) + interval


def side_by_side(rules: str = "riichi") -> pd.DataFrame:
    """One win in how many, with 95% intervals, and a bound for what was never seen."""
    return pd.DataFrame({title: f.apply(_cell, axis=1) for title, f in measures(rules).items()})


@styled
def plot_measures(rules: str = "riichi") -> Picture:
    picture = Picture(
        "Twelve patterns' difficulty by four measures, each beside Tenhou's.", 11, 5.2
    )
    *others, (_, tenhou) = measures(rules).items()
    panels, rows = picture.subplots(1, 4, sharex=True, sharey=True), np.arange(len(PATTERNS))
    for axes, (title, frame) in zip(panels, others):
        never = frame.N.isna().to_numpy()
        axes.plot(tenhou.N, rows, "|", color=INK, ms=13, mew=2, label="People on Tenhou")
        axes.plot(frame.N, rows, "o", color=BLUE, ms=6, label="This measure (95%)")
        axes.plot(
            frame.low[never], rows[never], ">", mfc="w", color=BLUE, label="Never seen: at least"
        )
        axes.hlines(rows, frame.low, frame.high, color=BLUE)
        axes.set(xscale="log", xlim=(1, 1e10))
        axes.set_xticks([1, 1e3, 1e6, 1e9], ["1", "10³", "10⁶", "10⁹"])
        axes.set_title(title, size=13)
        axes.minorticks_off()
    panels[0].set_yticks(rows, map(title_of, PATTERNS))
    panels[0].invert_yaxis()
    picture.supxlabel("One win in", size=13)
    picture.legend(*axes.get_legend_handles_labels(), loc="outside upper center", ncols=3)
    return picture


def explore_measures() -> Explorer:
    def answer(rules: str) -> pd.DataFrame:
        # A word joiner, or a narrow page breaks the intervals at their dashes.
        return side_by_side(rules).replace("–", "–\N{WORD JOINER}", regex=True)

    names = [(ruleset(name).name, name) for name in HANDS]
    return Explorer(answer, rules=menu("Ordinary play under", names, "zung_jung"))


@styled
def plot_chances(rules: str = "zung_jung") -> Picture:
    seen = ORDINARY.load()[rules]
    played, turns = seen.chances, round(seen.turns)
    whole, short = (
        (frame.index.to_series() @ frame)[played.index]
        for frame in (exact_chances().frame, exact_chances(turns=13 + turns).frame)
    )
    bars = {
        f"A wall stopped at {13 + turns} tiles each": (short, 0, GREY),
        "Offered in play": (played.offered, played.offered_error, SKY),
        "Made in play": (played.made, played.made_error, BLUE),
    }
    picture = Picture("The share of the wall's chances that play offers, and that players take.")
    axes, places = picture.subplots(), np.arange(len(played))
    for k, (title, (mean, error, colour)) in enumerate(bars.items()):
        x, height, error = places + 0.28 * (k - 1), 100 * mean / whole, 196 * error / whole
        drawn = axes.bar(x, height, 0.27, yerr=error, color=colour, label=title)
        axes.bar_label(drawn, fmt="%.0f", fontsize=11)
    axes.set_xticks(places, [name.replace("_", " ").capitalize() for name in played.index])
    axes.set(ylabel="% of the whole wall's chances", title=f"{ruleset(rules).name}, 95% intervals")
    picture.legend(loc="outside lower center", ncols=3)
    return picture


@styled
def plot_fit(rules: str = "zung_jung") -> Picture:
    fit = fit_calls(rules)
    picture = Picture("Three estimates of difficulty against the difficulty in play.", 11, 4.2)
    titles = {"combinations": "Combinations", "published": "Published weights"}
    titles["held_out"] = "Fitted to the others"
    ends = 1, 3 * fit.frame.max().max()
    for axes, column in zip(picture.subplots(1, 3, sharex=True, sharey=True), titles):
        axes.plot(ends, ends, color=INK, lw=1)
        axes.plot(fit.frame.played, fit.frame[column], "o", color=BLUE, ms=5)
        worst = np.log(fit.frame[column] / fit.frame.played).abs().idxmax()
        place, arrow = (fit.frame.played[worst], fit.frame[column][worst]), {"arrowstyle": "-"}
        name = title_of(worst)
        axes.annotate(
            name, place, (0.03, 0.93), textcoords="axes fraction", arrowprops=arrow, size=10
        )
        title = f"{titles[column]}\nmiss by ×{fit.misses.typical[column]:.1f}"
        axes.set(xscale="log", yscale="log", title=title, xlabel="Played: one win in")
        axes.set(xticks=[1, 100, 10_000], xlim=(1, 30_000))
        label_in_words(axes.xaxis)
        label_in_words(axes.yaxis)
    picture.axes[0].set_ylabel("Estimated: one win in")
    return picture


_loops = functools.cache(REPRICING.load)


@styled
def plot_repricing(rules: str | None = None, pattern: str = "mixed_one_suit") -> Picture:
    """Each pattern's value round by round, under one rule set or both, with one picked out."""
    picture = Picture("The values of patterns in each round of pricing by play.", 10, 5.8)
    names = [rules] if rules else list(repricing.HANDS)
    for axes, name in zip(picture.subplots(1, len(names), squeeze=False)[0], names):
        loop = _loops()[name]
        values = loop.values
        axes.plot(values.T.to_numpy(), color=GREY, lw=0.8, alpha=0.35)[0].set_label("The others")
        last_move = (
            np.log(values.iloc[:, -1] / values.iloc[:, -2]).abs().drop(pattern, errors="ignore")
        )
        for mover, marker in zip(last_move.nlargest(2).index, "s^"):
            title = f"{loop.rules.entries[mover].title} (moved most at the end)"
            axes.plot(values.loc[mover], marker=marker, color=BLUE, lw=1.2, ms=6, label=title)
        if pattern in values.index:
            title = loop.rules.entries[pattern].title
            axes.plot(values.loc[pattern], "o-", color=ORANGE, label=title)
        axes.legend(loc="upper left", bbox_to_anchor=(0, -0.2), fontsize=11)
        axes.set_yscale("log", base=2)
        axes.set_xticks(values.columns, ["Listed", *values.columns[1:]])
        axes.set(xlabel="Repricing", ylabel="Points", title=f"{loop.rules.name}: {loop.verdict}")
        label_in_words(axes.yaxis)
    return picture


def explore_repricing() -> Explorer:
    shared = set.intersection(*(set(loop.names) for loop in _loops().values()))
    entries = ruleset("zung_jung").entries
    patterns = sorted((entries[name].title, name) for name in shared)
    return Explorer(plot_repricing, pattern=menu("Pattern", patterns, "seven_pairs"))


ENOUGH = 50  # wins, on each side, for a ratio to be worth showing


def against_defenders() -> pd.DataFrame:
    """N against defenders ÷ N against players who do not defend, with its 95% interval."""
    defence, ordinary, parts = DEFENCE.load(), ORDINARY.load(), {}
    for rules, after in defence.ordinary.items():
        before = ordinary[rules]
        names = [name for name in PATTERNS if min(before.shown[name], after.shown[name]) >= ENOUGH]
        error = np.sqrt(1 / before.shown + 1 / after.shown - 1 / before.wins - 1 / after.wins)
        ratio = before.frequencies / after.frequencies
        parts[f"Played ({ruleset(rules).name})"] = ratio[names], error[names]
    rate, error = defence.chased.rate.unstack(), defence.chased.error.unstack()
    relative = np.hypot(error.attackers / rate.attackers, error.defenders / rate.defenders)
    parts["Chased (Zung Jung)"] = rate.attackers / rate.defenders, relative
    return pd.concat(
        {
            name: pd.DataFrame({"ratio": r, "low": r / np.exp(Z * e), "high": r * np.exp(Z * e)})
            for name, (r, e) in parts.items()
        }
    )


@styled
def plot_defended() -> Picture:
    found = against_defenders()
    names = [name for name in PATTERNS if name in found.index.levels[1]]
    picture = Picture("How many times harder each pattern is against defenders.", 10, 4.2)
    for axes, title in zip(picture.subplots(1, 3, sharex=True, sharey=True), found.index.unique(0)):
        part = found.loc[title].reindex(names)
        ends = part.ratio - part.low, part.high - part.ratio
        axes.axvline(1, color=INK, lw=1)
        axes.errorbar(part.ratio, range(len(names)), xerr=ends, fmt="o", color=BLUE, capsize=4)
        axes.set_yticks(range(len(names)), map(title_of, names))
        axes.set(title=title, ylim=(len(names) - 0.5, -0.5))
    picture.supxlabel("times as hard against defenders, with 95% intervals", size=13)
    return picture


FIGURES = {
    "06-chances-in-play": plot_chances,
    "06-five-measures": plot_measures,
    "06-fitted-calls": plot_fit,
    "06-repricing": plot_repricing,
    "06-against-defenders": plot_defended,
}


# The exercises' checks


@exercise("you need (1 - 1 / N) ** 1000 = 0.025.")
def check_bound(bound: Answer) -> str:
    right = 1 / (1 - 0.025 ** (1 / 1000))
    mistakes = {
        1 / right: "That is its frequency: N is 1 ÷ that.",
        1000: "That would happen 37% of the time.",
    }
    expect_number(bound, right, 0.01, mistakes)
    return f"All you can say is that it is harder than one win in {right:.0f}."


@exercise('study("chasing").rate holds the chance of success in one hand.')
def check_chase(chance: Answer) -> str:
    rate = CHASING.load().rate["pure_one_suit"]
    right = 1 - (1 - rate) ** 16
    mistakes = {
        16 * rate: "That is the mean number made.",
        1 - right: "That is the chance of none.",
    }
    expect_number(chance, right, 0.01, mistakes)
    return f"The chaser makes it at least once in {right:.0%} of matches."


@exercise("fit.difficulty takes a pattern's name.")
def check_estimate(one_in: Answer) -> str:
    right = fit_calls().difficulty("all_green")
    expect_number(one_in, right, 0.01)
    return f"About one win in {float(f'{right:.1g}'):,.0f}, far beyond the patterns fitted."


@exercise('divide the N in study("ordinary") by difficulty(..., "offers", shapes="zung_jung").')
def check_against_offers(ratio: Answer) -> str:
    played = ORDINARY.load()["zung_jung"].difficulty.N["pure_one_suit"]
    right = played / difficulty("pure_one_suit", "offers", shapes="zung_jung")
    mistakes = {
        1 / right: "Divide the other way.",
        played / difficulty("pure_one_suit", shapes="zung_jung"): "That is by combinations.",
    }
    expect_number(ratio, right, 0.05, mistakes)
    return f"It is made {1 / right:.1f} times as often as offers suggest."
