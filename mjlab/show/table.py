"""A played hand, drawn step by step."""

from typing import Any

import ipywidgets as widgets
from matplotlib.axes import Axes

from mjlab.game import events as e
from mjlab.game.log import Game
from mjlab.game.position import Position
from mjlab.game.replay import position_at, steps, steps_until
from mjlab.game.state import TILE_NAMES
from mjlab.hands.tiles import SEATS, describe
from mjlab.show.explorer import Explorer, menu
from mjlab.show.seats import Moment, plot_seats
from mjlab.show.style import Picture, styled


@styled
def plot_table(game: Game, step: int | None = None, *, ax: Axes | None = None) -> Any:
    """All four hands just after a step of `replay.steps(game)`; by default, at the end."""
    now = steps_until(game, step)[-1]
    table = game.replay(now.events).table
    seen = [Position(game.rules, table["public"], own) for own in table["own"]]
    return plot_seats(
        seen,
        Moment(now.seat, now.move, now.words),
        game.players,
        result_of(game) if now.move == "end" else [],
        ax=ax,
    )


@styled
def _plot_as_seen(game: Game, step: int, seat: str) -> Picture:
    """As `plot_table`, with the other hands face down and their draws unnamed."""
    now = steps_until(game, step)[-1]
    if now.move == "draw" and now.seat != seat:
        now = now._replace(words=f"{now.seat} draws a tile.")
    return plot_seats(
        [position_at(game, step, seat)], Moment(now.seat, now.move, now.words), game.players, []
    )


def explore_game(game: Game) -> Explorer:
    """Replay a hand, with every tile face up or as one seat saw it."""
    last = len(steps(game)) - 1
    slider = widgets.IntSlider(
        0, 0, last, description="Step", continuous_update=False, layout={"width": "420px"}
    )
    slider.style.description_width = "initial"

    def answer(step: int, view: str) -> Picture:
        if view in SEATS and step < last:
            return _plot_as_seen(game, step, view)
        return plot_table(game, step)

    explorer = Explorer(answer, step=slider, view=menu("Seen by", ("All", *SEATS), "All"))
    explorer.add_buttons(
        {
            "Back": lambda: setattr(slider, "value", slider.value - 1),
            "Next": lambda: setattr(slider, "value", slider.value + 1),
        }
    )
    return explorer


def result_of(game: Game) -> list[str]:
    """The patterns of each win, and the payments."""
    rules, lines = game.rules, []
    for what, seat, item, detail in game.log.tolist():
        if what == e.TOTAL:
            basic = "fu" if rules.settings["combine"] == "fu" else "basic points"
            unit = rules.settings["unit"]
            total = f"{item:,} {unit.removesuffix('s') if item == 1 else unit}"
            if detail:
                total += f", {detail} {basic}"
            lines.append(f"{SEATS[seat]} scores {total}")
            mark = ": "
        elif what == e.SCORED:
            lines[-1] += mark + rules.entries[rules.order[item]].title
            if detail > 1:
                lines[-1] += f" ×{detail}"
            mark = ", "
    if under := game.events(e.URA)[: len(game.events(e.TURNED_UP)), 2].tolist():
        tiles = ", ".join(describe(TILE_NAMES[tile]) for tile in under)
        lines.append(f"Under the indicators: {tiles}")
    if ready := [SEATS[seat] for seat in game.events(e.READY)[:, 1]]:
        lines.append(f"Ready: {', '.join(ready)}")
    gains = [f"{seat} {gain:+,}".replace("-", "−") for seat, gain in game.gains.items() if gain]
    lines.append(f"Gains: {', '.join(gains)}" if gains else "Nobody pays")
    return [f"{line}." for line in lines]
