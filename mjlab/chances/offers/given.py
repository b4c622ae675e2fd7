"""What given walls offer, and the tiles that make an offer."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mjlab.chances.offers.groups import KINDS_OF, KONGS, PAIRS, SIZE
from mjlab.chances.offers.question import measurable, question_of, read_setting
from mjlab.chances.offers.records import OWN, Question
from mjlab.chances.offers.sampling import offered
from mjlab.chances.offers.search import Work, mark_offered
from mjlab.hands.hand import hand, tile
from mjlab.hands.tiles import COPIES, KINDS, NAMES, kind
from mjlab.rules.patterns import ANY_WIN, Pattern
from mjlab.runs.layout import Ints


class Offer(NamedTuple):
    """One way to finish a hand. Places count from the start of the wall."""

    hand: str  # with its melds, and the winning tile
    places: tuple[int, ...]  # of all its tiles
    claims: tuple[int, ...]  # of the turned tiles that it claims
    winning: int


def _read(walls: Any, pattern: str | Pattern, setting: dict[str, Any]) -> tuple[Question, Ints]:
    read, rules = read_setting(**setting)
    rows, places = np.asarray(walls), len(read.whose)
    if rows.ndim != 2 or rows.shape[1] < places:
        raise ValueError(f"{read.turns} turns need walls of {places} tiles or more")
    rows = rows[:, :places]
    if rows.dtype.kind in "UO":
        names, which = np.unique(rows.astype(str), return_inverse=True)
        rows = np.array([kind(tile(name)) for name in names])[which].reshape(rows.shape)
    if rows.dtype.kind not in "iu" or ((rows < 0) | (rows >= KINDS)).any():
        raise ValueError(f"a wall holds tiles' names, or kinds from 0 to {KINDS - 1}")
    in_order = np.sort(rows, axis=1)
    if (in_order[:, COPIES:] == in_order[:, :-COPIES]).any():
        raise ValueError("a wall has five of one kind: there are only four")
    return question_of(measurable(pattern, rules), read), rows.astype(np.int8, order="C")


def which_offer(walls: Any, pattern: str | Pattern = ANY_WIN, **setting: Any) -> NDArray[np.bool_]:
    """Whether each wall offers the pattern. A wall is a row of tiles' names, or of kinds.

    The setting is `shapes`, `turns`, `claims`, `seat` and `round`, as for `offers`.
    """
    return offered(*_read(walls, pattern, setting))


def offer_in(wall: Any, pattern: str | Pattern = ANY_WIN, **setting: Any) -> Offer | None:
    """A way in which one wall offers the pattern, or None."""
    question, rows = _read([wall], pattern, setting)
    work, found, whose = Work(), np.zeros(1, bool), question["whose"]
    mark_offered(question, rows, work, found)
    if not found[0]:
        return None
    way = work["way"]
    places = [int(way["place"][n]) for n in reversed(range(64)) if (way["used"] >> n) & 1]
    claimed = tuple(place for place in places[:-1] if whose[place] != OWN)
    return Offer(_written(work), tuple(places), claimed, places[-1])


def _written(work: Work) -> str:
    words = []
    for slot, group in enumerate(work["search"]["groups"][: work["search"]["size"]]):
        tiles = "".join(NAMES[one] for one in KINDS_OF[group, : SIZE[group]])
        if (work["way"]["claimed"] >> slot) & 1:
            words.append(f"[{tiles}]")
        else:
            words.append(f"({tiles})" if KONGS <= group < PAIRS else tiles)
    return str(hand(" ".join(words)))
