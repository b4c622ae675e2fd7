"""How much harder each pattern is against players who defend."""

import numpy as np
import pandas as pd

from mjlab.rules.patterns import library
from mjlab.rules.rulesets import ruleset
from mjlab.runs.intervals import Z
from mjlab.show.style import BLUE, INK, Picture, styled
from mjlab.studies.defence import DEFENCE
from mjlab.studies.played import ORDINARY, PATTERNS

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
        axes.set_yticks(range(len(names)), [library()[name].title for name in names])
        axes.set(title=title, ylim=(len(names) - 0.5, -0.5))
    picture.supxlabel("times as hard against defenders, with 95% intervals", size=13)
    return picture
