"""How tiles, tables and results are drawn, and the controls of an explorer."""

from mjlab.show.canvas import axes_for, figure_for, headline, label_axes, panels
from mjlab.show.explorer import Explorer, menu, slider, text, tick
from mjlab.show.picker import TileChoice, TilePicker
from mjlab.show.plots import name_points, plot_forecasts, plot_intervals, plot_named_points
from mjlab.show.seats import plot_position
from mjlab.show.style import (
    BLUE,
    COLOURS,
    GREEN,
    GREY,
    INK,
    MARKERS,
    ORANGE,
    PURPLE,
    RED,
    SKY,
    Picture,
    in_words,
    label_in_percent,
    label_in_words,
    styled,
    title_of,
)
from mjlab.show.table import explore_game, plot_table
from mjlab.show.tiles import ASPECT, draw_hand, draw_tiles

__all__ = [
    "ASPECT",
    "BLUE",
    "COLOURS",
    "GREEN",
    "GREY",
    "INK",
    "MARKERS",
    "ORANGE",
    "PURPLE",
    "RED",
    "SKY",
    "Explorer",
    "Picture",
    "TileChoice",
    "TilePicker",
    "axes_for",
    "draw_hand",
    "draw_tiles",
    "explore_game",
    "figure_for",
    "headline",
    "in_words",
    "label_axes",
    "label_in_percent",
    "label_in_words",
    "menu",
    "name_points",
    "panels",
    "plot_forecasts",
    "plot_intervals",
    "plot_named_points",
    "plot_position",
    "plot_table",
    "slider",
    "styled",
    "text",
    "tick",
    "title_of",
]
