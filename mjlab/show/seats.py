"""The four seats, drawn with their hands, melds and rivers."""

import textwrap
from collections.abc import Sequence
from typing import Any, NamedTuple

from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from mjlab.game.seat_view import FLOWERS, SeatView
from mjlab.game.state import DECLARED, DRAWN, KIND_OF, TAKEN, TILE_NAMES
from mjlab.hands.readings import NONE
from mjlab.hands.tiles import SEATS, describe
from mjlab.show.style import BLUE, INK, RED, Picture, styled
from mjlab.show.tiles import ASPECT, draw_tiles

# Lengths are in tile widths, and each seat has a band: its hand, and below that its river.
_LEFT, _WIDTH, _BAND, _HEAD, _LINE, _INCHES = -4.2, 24.6, 3.2, 2.3, 0.62, 0.35
_FELT, _SMALL = "#E3EFE6", 0.76


class Moment(NamedTuple):
    """Who has just made which move, and that in words."""

    seat: str | None
    move: str
    words: str


@styled
def plot_position(position: SeatView, *, ax: Axes | None = None) -> Any:
    """What one seat sees, with the other hands face down."""
    if not isinstance(position, SeatView):
        raise ValueError(f"give a position, not a {type(position).__name__}")
    seat, move, words = position.seat, "", f"{position.seat}'s view of the table."
    if position.drawn:
        move, words = "draw", f"{seat} has drawn the {describe(position.drawn)}."
    elif position.discards:
        words = f"{seat} is to discard."
    elif position.offer:
        seat, move = SEATS[position.public["offerer"]], "discard"
        move = move if position.rivers[seat][-1:] == [position.offer] else ""
        words += f" On offer: the {describe(position.offer)}, from {seat}."
    return plot_seats([position], Moment(seat, move, words), {}, [], ax=ax)


@styled
def plot_seats(
    seen: Sequence[SeatView],
    now: Moment,
    players: dict[str, str],
    result: list[str],
    *,
    ax: Axes | None = None,
) -> Any:
    first, hands = seen[0], {one.seat: one for one in seen}
    lines = [part for line in result for part in textwrap.wrap(line, 100)]
    foot = -4 * _BAND
    bottom = foot - 1 - _LINE * len(lines)
    alt = " ".join([now.words, *result, *(f"{one.seat} holds {one.hand}." for one in seen)])
    if ax is None:
        size = _INCHES * (_WIDTH - _LEFT), _INCHES * (_HEAD - bottom)
        ax = Picture(alt, *size, layout="none").add_axes((0, 0, 1, 1))
    ax.axis("off")
    ax.text(_LEFT + 0.2, 1.5, now.words, size=15 if len(now.words) < 75 else 11, weight="bold")
    facts = [textwrap.shorten(first.rules.name, 30), f"{first.round} round"]
    facts.append(f"{first.left} left in the wall")
    facts += [f"{key} {n:,}" for key in ("counters", "deposits") if (n := first.public[key])]
    ax.text(_LEFT + 0.2, 0.5, " · ".join(facts), size=12)
    if shown := first.indicators:
        xs = [_WIDTH - 0.6 - 0.8 * n for n in range(len(shown))][::-1]
        draw_tiles(ax, shown, xs, 0.7, width=_SMALL)
        label = "Dora indicators" if len(xs) > 1 else "Dora indicator"
        ax.text(xs[0] - 0.6, 0.5, label, size=12, ha="right")
    for number, seat in enumerate(SEATS):
        top, move = -number * _BAND, now.move if now.seat == seat else ""
        ax.add_patch(Rectangle((_LEFT, top), _WIDTH - _LEFT, 0.12 - _BAND, fc=_FELT, zorder=0))
        _label(ax, first, number, top, players.get(seat, ""), move)
        won = now.move == "end" and f"{seat} wins" in now.words
        _hand(ax, first, hands.get(seat), seat, top - 0.9, "win" if won else move)
        _river(ax, first, number, top - 2.25, move in ("discard", "riichi"))
    key = "Below each hand, its discards.  • just drawn   pale: claimed"
    if first.rules.settings["play.riichi"]:
        key += "   blue bar: riichi"
    ax.text(_LEFT + 0.2, foot - 0.45, key + "   frame: this move", size=10.5, color="#555555")
    for number, line in enumerate(lines, 1):
        ax.text(_LEFT + 0.2, foot - 0.65 - _LINE * number, line, size=12)
    ax.set(xlim=(_LEFT, _WIDTH), ylim=(bottom, _HEAD))
    for text in ax.texts:  # the sizes above are for the picture's own width
        text.set_fontsize(float(text.get_fontsize()) * _scale(ax))
    return ax.figure


def _scale(ax: Axes) -> float:
    return ax.bbox.width / ax.figure.dpi / (_INCHES * (_WIDTH - _LEFT))


def _label(ax: Axes, seen: SeatView, number: int, top: float, player: str, move: str) -> None:
    seat, flowers = SEATS[number], int(seen.public["flowers"][number])
    notes = [player[:14] + "…" if len(player) > 14 else player]
    if any(seen.scores.values()):
        score = f"{seen.scores[seat]:,}".replace("-", "−")
        notes.append(f"{score}, riichi" if seat in seen.riichi else score)
    for at in 0, 4:
        if held := [name[-1] for n, name in enumerate(FLOWERS[at:][:4], at) if (flowers >> n) & 1]:
            sort = FLOWERS[at].split()[0]
            notes.append(" ".join([f"{sort}s" if len(held) > 1 else sort, *held]))
    ax.text(_LEFT + 0.2, top - 0.7, seat, size=14, weight="bold", color=RED if move else INK)
    ax.text(_LEFT + 0.2, top - 0.9, "\n".join(filter(None, notes)), size=10.5, va="top")


def _hand(ax: Axes, seen: SeatView, own: SeatView | None, seat: str, y: float, move: str) -> None:
    """The concealed tiles, then the drawn or winning tile apart, then the melds."""
    melds = seen.melds[seat]
    held, apart = ["back"] * (3 * (seen.rules.settings["sets"] - len(melds)) + 1), []
    if own:
        held = list(own.hand.tiles)
        if own.drawn:
            held.remove(own.drawn)
        apart = [tile] if (tile := own.drawn or (move == "win" and own.offer)) else []
    groups: list[Any] = [held, apart, *(meld.faces for meld in melds)]
    framed = {"draw": 1, "win": 1}.get(move, NONE)
    if move in ("chow", "pung", "kong"):
        framed = len(groups) - 1
    elif move == "added kong":
        added = TILE_NAMES[KIND_OF[seen.public["offer"]]]
        framed = next(n for n, meld in enumerate(melds, 2) if meld.tiles.count(added) > 2)
    x, xs = 0.5, []
    for number, group in enumerate(groups):
        if number == framed:
            _frame(ax, x, y, len(group), 1)
        xs += [x + n for n in range(len(group))]
        x += max(len(group), 1) + 0.3
    draw_tiles(ax, [tile for group in groups for tile in group], xs, y)


def _river(ax: Axes, seen: SeatView, number: int, y: float, framed: bool) -> None:
    if not (river := seen.rivers[SEATS[number]]):
        return
    marks = seen.public["marks"][number, : len(river)]
    width = min(_SMALL, (_WIDTH - 1.6) / len(river))
    xs = [width * (n + 0.5) + 0.18 * (n // 6) for n in range(len(river))]
    draw_tiles(ax, river, xs, y, width=width, faded=marks & TAKEN)
    below = y - width * ASPECT / 2 - 0.17
    drawn = [x for x, mark in zip(xs, marks) if mark & DRAWN]
    ax.plot(drawn, [below] * len(drawn), "o", color=INK, ms=3.5, zorder=4)
    for x in (x for x, mark in zip(xs, marks) if mark & DECLARED):
        ax.add_patch(Rectangle((x - width / 2, below - 0.1), width, 0.2, fc=BLUE))
    if framed:
        _frame(ax, xs[-1], y, 1, width)


def _frame(ax: Axes, x: float, y: float, tiles: int, width: float) -> None:
    corner = x - width / 2, y - width * ASPECT / 2
    ax.add_patch(Rectangle(corner, tiles * width, width * ASPECT, fill=False, ec=RED, lw=3))
