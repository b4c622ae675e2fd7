"""The danger model beside what happened, and beside the published rates."""

import pandas as pd

from mjlab.rules.rulesets import ruleset
from mjlab.runs.intervals import Z
from mjlab.show.style import BLUE, GREY, INK, MARKERS, ORANGE, Picture, label_in_percent, styled
from mjlab.studies.danger_check import DANGER, PLAYERS


@styled
def plot_reliability() -> Picture:
    picture = Picture(
        "Forecast chances of dealing in, against the shares that would have.", 10, 4.8
    )
    found, axes = DANGER.load(), picture.subplots(1, 2, sharex=True, sharey=True)
    for ax, rules, title in zip(axes, ("riichi", "zung_jung"), ("", ", without furiten")):
        ax.axline((0, 0), slope=1, color=GREY, lw=1)
        for players, marker in zip(PLAYERS, MARKERS):
            bins = found.reliability(rules, players).query("forecasts >= 500")
            ax.errorbar(
                bins.forecast,
                bins.happened,
                Z * bins.error,
                marker=marker,
                lw=1.2,
                label=players,
            )
        ax.set(title=ruleset(rules).name + title, xlabel="Forecast")
        label_in_percent(ax.xaxis)
        label_in_percent(ax.yaxis)
    axes[0].set(ylabel="Would have dealt in, with 95% interval")
    axes[0].legend(title="Players")
    return picture


def _by_class() -> pd.DataFrame:
    """Means over the four turns, each weighted by our forecasts at it."""
    frame = DANGER.load().against_riichi()
    sums = frame[["published", "model", "played"]].mul(frame.forecasts, axis=0)
    sums = sums.assign(forecasts=frame.forecasts).groupby("tile", sort=False).sum()
    return sums.drop(columns="forecasts").div(sums.forecasts, axis=0)


def ratios() -> pd.DataFrame:
    """The model's mean danger ÷ the published rate, by class and turn."""
    return DANGER.load().against_riichi().ratio.unstack(sort=False).round(2)


@styled
def plot_published() -> Picture:
    picture = Picture("Each class of tile's danger against one riichi, by three measures.", 10, 6.2)
    frame, ax = _by_class().sort_values("published", kind="stable"), picture.subplots()
    ax.plot(frame.published, frame.index, "s", color=INK, label="published")
    ax.plot(frame.model, frame.index, "o", color=BLUE, label="the model")
    ax.plot(frame.played, frame.index, "x", color=ORANGE, mew=2, label="at our table")
    ax.set(title="Against one riichi, turns 6 to 15", xlabel="Chance of dealing in")
    label_in_percent(ax.xaxis)
    ax.legend(loc="lower right")
    return picture
