"""The figure of a result of `simulate_chances` or `exact_chances`."""

from collections.abc import Sequence

import pandas as pd
from matplotlib.figure import Figure

from mjlab.show.canvas import figure_for, headline, panels
from mjlab.show.style import INK, SKY, label_in_percent, styled


@styled
def plot_chances(
    title: str,
    exact: pd.DataFrame,
    simulated: Sequence[pd.DataFrame],
    *,
    figure: Figure | None = None,
) -> Figure:
    """Any kong and any pung: exact shares as bars, and a simulation's with its low and high."""
    alt = f"{title}. Bars of the share of hands by number of chances."
    own, figure = figure is None, figure_for(figure, alt, exact, layout="none")
    headline(figure, title)
    # Fixed margins: fitting them would double the time that an explorer takes.
    margins = {"left": 0.09, "right": 0.99, "bottom": 0.13, "top": 0.88, "wspace": 0.16}
    axes = panels(figure, 2, gridspec_kw=margins if own else {})
    for ax, event, usual in zip(axes, ("any_kong", "any_pung"), (6, 12)):
        rows = min(len(exact), max(usual, exact.index[exact[event] > 0.002].max() + 1))
        ax.bar(range(rows), exact[event][:rows], color=SKY, label="exact")
        if simulated:
            share, low, high = (frame[event][:rows] for frame in simulated)
            ends, label = (share - low, high - share), "simulated,\n95% interval"
            ax.errorbar(range(rows), share, ends, fmt="o", ms=5, color=INK, capsize=4, label=label)
        ax.set(xlabel=f"Chances of {event.replace('_', ' ')}", xticks=range(rows))
        ax.grid(axis="x", visible=False)
        ax.locator_params("y", nbins=5)
        label_in_percent(ax.yaxis)
    axes[0].set_ylabel("Share of hands")
    axes[0].legend(loc="upper right", frameon=True)
    return figure
