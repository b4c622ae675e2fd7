"""How tiles, tables and results are drawn, and the controls of an explorer."""

from mjlab.show.explorer import Explorer, menu, slider, text, tick
from mjlab.show.picker import TilePicker
from mjlab.show.plots import plot_forecasts, plot_intervals, plot_named_points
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
    "TilePicker",
    "draw_hand",
    "draw_tiles",
    "explore_game",
    "in_words",
    "label_in_percent",
    "label_in_words",
    "menu",
    "plot_forecasts",
    "plot_intervals",
    "plot_named_points",
    "plot_position",
    "plot_table",
    "slider",
    "styled",
    "text",
    "tick",
]
