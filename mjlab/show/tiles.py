"""Tiles on matplotlib axes."""

from collections.abc import Sequence
from functools import cache
from itertools import groupby
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.colors import to_rgb
from matplotlib.path import Path
from matplotlib.transforms import Affine2D
from numpy.typing import ArrayLike

from mjlab.hands.art import HEIGHT, WIDTH, shapes
from mjlab.hands.hand import Hand
from mjlab.hands.hand import hand as read_hand
from mjlab.show.style import Picture

ASPECT = HEIGHT / WIDTH
_WASH = 0.72  # a faded tile is mixed with white, since transparency would show its lower layers


@cache
def _layers(name: str) -> list[tuple[Path, tuple[float, float, float]]]:
    """A path for each run of one colour, on a tile one unit wide about the origin, with y up."""
    layers = []
    for colour, run in groupby(shapes(name), key=lambda shape: shape.colour):
        contours = [np.array([*c, c[0]]) + shape.at for shape in run for c in shape.outline]
        codes = [[Path.MOVETO, *[Path.CURVE3] * (len(c) - 2), Path.CLOSEPOLY] for c in contours]
        points = (np.concatenate(contours) - complex(WIDTH, HEIGHT) / 2) / WIDTH
        path = Path(np.column_stack([points.real, -points.imag]), np.concatenate(codes))
        layers.append((path, to_rgb(colour)))
    return layers


def draw_tiles(
    ax: Axes,
    names: Sequence[str],
    xs: ArrayLike,
    ys: ArrayLike,
    *,
    width: float = 1.0,
    faded: ArrayLike | None = None,
) -> PathCollection:
    """Draw tiles centred at `xs`, `ys`, each `width` data units wide, washing out the `faded`.

    A single value serves for every tile. The axes get an equal aspect, to keep the tiles in shape.
    """
    try:
        xs, ys, faded = (
            np.broadcast_to(v, len(names)) for v in (xs, ys, 0 if faded is None else faded)
        )
    except ValueError:
        raise ValueError(f"xs, ys and faded need a value for each of {len(names)} tiles") from None
    layers = [layer for name in names for layer in _layers(name)]
    owners = [i for i, name in enumerate(names) for _ in _layers(name)]
    centres = np.column_stack([xs, ys]).astype(float)
    moves = [Affine2D().scale(width).translate(x, y) for x, y in centres]
    colours = np.reshape([colour for _, colour in layers], (-1, 3))
    collection = PathCollection(
        [path.transformed(moves[i]) for (path, _), i in zip(layers, owners)],
        facecolors=colours + (1 - colours) * _WASH * faded.astype(bool)[owners, None],
        edgecolors="none",
        snap=False,
    )
    ax.add_collection(collection, autolim=False)
    reach = np.array([1, ASPECT]) * width / 2
    ax.update_datalim(np.vstack([centres - reach, centres + reach]))
    ax.autoscale_view()
    ax.set_aspect("equal")
    return collection


def draw_hand(hand: str | Hand, ax: Axes | None = None) -> Any:
    """A hand as tiles, with its melds set apart. Returns the figure."""
    held = read_hand(hand)
    if ax is None:
        ax = Picture(
            f"The hand {held}, as tiles.", 0.5 * (held.size + len(held.melds)), 0.8
        ).subplots()
    left = 0.0
    for tiles in filter(None, (held.tiles, *(meld.faces for meld in held.melds))):
        draw_tiles(ax, tiles, left + np.arange(len(tiles)), 0, width=0.96)
        left += len(tiles) + 0.5
    ax.margins(0.01)
    ax.axis("off")
    return ax.figure
