"""Real rule sets' points against the law's."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from mjlab.balance.audit import audit
from mjlab.balance.scales import points
from mjlab.rules.rulesets import ruleset
from mjlab.show.explorer import Explorer, menu
from mjlab.show.points.law import MEASURES, measure_menu
from mjlab.show.style import BLUE, GREY, INK, ORANGE, RED, Picture, label_in_words, styled

# Taiwanese wins with 17 tiles, which the census does not count.
RULES = ("zung_jung", "k_shen", "mcr", "riichi", "hong_kong", "qingzhang", "classical")


def _name(axes: Axes, outliers: pd.DataFrame, over: bool) -> None:
    """Letter the outliers, and name them in the empty corner on their side of the line."""
    marker, letters, label = ("^", "ab", "Most overpaid") if over else ("v", "cd", "Most underpaid")
    axes.plot(outliers.difficulty, outliers.points, marker, color=RED, ms=9, label=label)
    lines = []
    for letter, row, shift in zip(letters, outliers.itertuples(), (5, -12)):
        place, offset = (row.difficulty, row.points), (shift, 4 if over else -13)
        axes.annotate(letter, place, offset, textcoords="offset points", fontsize=12)
        lines.append(f"{letter}: {row.title} ×{row.ratio:.2g}")
    x, y, ha, va = (0.02, 0.98, "left", "top") if over else (0.99, 0.02, "right", "bottom")
    axes.text(x, y, "\n".join(lines), transform=axes.transAxes, ha=ha, va=va, fontsize=11)


def _panel(axes: Axes, rules: str, by: str) -> None:
    found = audit(rules, difficulty=by)
    table = found.patterns.dropna(subset="difficulty").sort_values("ratio", kind="stable")
    ends = np.array([1, 1e6 if by == "tenhou" else 1e10])
    law = found.unit * points(ends)
    axes.fill_between(ends, law / 2, law * 2, color=GREY, alpha=0.15, lw=0)
    axes.plot(ends, law, color=INK, lw=1.2, label="The law, and a factor of 2 either way")
    axes.plot(table.difficulty, table.points, "o", color=BLUE, ms=5, label="A pattern")
    _name(axes, table[::-1][:2], over=True)
    _name(axes, table[:2], over=False)
    axes.set(xscale="log", yscale="log", xlim=ends, ylim=(law[0] / 8, law[1] * 12))
    axes.set(xticks=10.0 ** np.arange(0, 7 if by == "tenhou" else 10, 3), ylabel="Points")
    axes.set(xlabel="One win in", title=f"{found.rules.name}: unit {found.unit:.3g}")
    label_in_words(axes.xaxis)
    label_in_words(axes.yaxis)


@styled
def plot_rules(rules: str | None = None, by: str = "combinations") -> Picture:
    """One rule set, or all of them."""
    alt = f"Listed points against difficulty {MEASURES[by]}, with the law as a line."
    if rules:
        picture = Picture(alt, 9, 4.4)
        _panel(picture.subplots(), rules, by)
        return picture
    picture = Picture(alt, 11, 13)
    *panels, spare = picture.subplots(4, 2).flat
    for axes, name in zip(panels, RULES, strict=True):
        _panel(axes, name, by)
    spare.axis("off")
    spare.legend(*panels[0].get_legend_handles_labels(), loc="center")
    picture.suptitle(f"Rule sets against the law, with difficulty {MEASURES[by]}")
    return picture


def explore_rules() -> Explorer:
    names = [(ruleset(name).name, name) for name in RULES]
    return Explorer(plot_rules, rules=menu("Rule set", names, "mcr"), by=measure_menu())


@styled
def plot_k_shen() -> Picture:
    """The patterns that the two share, with Zung Jung's values scaled to K-shen's."""
    values = {name: ruleset(name).values for name in ("k_shen", "zung_jung")}
    both = pd.DataFrame(values).dropna().sort_values(["k_shen", "zung_jung"], kind="stable")
    factor = np.exp(np.log(both.zung_jung / both.k_shen).mean())
    names = [ruleset("zung_jung").entries[name].title for name in both.index]
    picture = Picture("K-shen's values beside Zung Jung's, which rise together.", 10, 7.6)
    axes = picture.subplots()
    axes.plot(both.k_shen, names, "s", color=ORANGE, ms=10, label="K-shen v2.63 (partial)")
    axes.plot(both.zung_jung / factor, names, "o", color=BLUE, label=f"Zung Jung ÷ {factor:.1f}")
    axes.set_xscale("log", base=2)
    label_in_words(axes.xaxis)
    axes.set(xlabel="Points", ylim=(len(names), -1))
    axes.tick_params(axis="y", labelsize=11)
    axes.legend(loc="upper right")
    return picture
