"""Draw users' names in a figure. matplotlib's own font has no Chinese, Japanese or Korean."""

import functools

from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.text import Text

from mjlab.runs.progress import warn

HOUSE = "DejaVu Sans"
# Fonts that come with Linux, macOS and Windows.
CJK = (
    *("Noto Sans CJK SC", "Noto Sans CJK JP", "Source Han Sans SC", "WenQuanYi Micro Hei"),
    *("WenQuanYi Zen Hei", "Droid Sans Fallback", "PingFang SC", "Hiragino Sans GB"),
    *("Arial Unicode MS", "Microsoft YaHei", "Yu Gothic", "Malgun Gothic"),
)


@functools.cache
def _characters(family: str) -> set[str]:
    """Those that a font can draw; none if it is not installed."""
    if family not in font_manager.get_font_names():
        return set()
    font = font_manager.get_font(
        font_manager.findfont(font_manager.FontProperties(family=[family]))
    )
    return {"\n", *map(chr, font.get_charmap())}


@functools.cache
def _mention_missing() -> None:
    warn("Figures show ? for characters that no installed font has. Noto Sans CJK has most.")


def _drawable(words: str, families: list[str]) -> str:
    shown = "".join(c if any(c in _characters(one) for one in families) else "?" for c in words)
    if shown != words:
        _mention_missing()
    return shown


def make_legible(figure: Figure) -> None:
    """Take each character from a font that has it, or else write a ? in its place."""
    for axis in (axis for axes in figure.axes for axis in (axes.xaxis, axes.yaxis)):
        labels = axis.get_majorticklabels()
        if not all(_characters(HOUSE).issuperset(label.get_text()) for label in labels):
            # Labels are written afresh at each drawing, so they are fixed at their source.
            families = _families("".join(label.get_text() for label in labels))
            words = [_drawable(label.get_text(), families) for label in labels]
            axis.set_ticks(axis.get_majorticklocs(), words, fontfamily=families)
    for text in figure.findobj(Text):
        if not _characters(HOUSE).issuperset(text.get_text()):
            families = _families(text.get_text())
            text.set(text=_drawable(text.get_text(), families), fontfamily=families)


def _families(words: str) -> list[str]:
    lacking = set(words) - _characters(HOUSE)
    return [HOUSE, *(family for family in CJK if lacking & _characters(family))]
