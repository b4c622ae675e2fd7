"""The constants of the aims and of `balanced`, tuned for each shipped rule set.

`mjlab study --refit constants` tunes them. They are settings that play well together, and no
measurements. Users' own settings, such as haste and caution, are the habits of a `Player`, and
multiply these.
"""

import functools
from pathlib import Path
from typing import Any

import numpy as np

from mjlab.decisions.danger.models import nearest
from mjlab.rules.rulesets import RuleSet
from mjlab.runs import files
from mjlab.runs.layout import Record

FILE, VERSION = Path(__file__).with_name("tuned.json"), 1

Constants = tuple[float, ...]  # in the order of `Tuned`


class Tuned(Record):
    # How fast tiles come: see `aims/absorption.py`
    carry_over: float  # a hand with x times the usual useful tiles has x to this power later
    free_speed: float  # how many times faster claims fill an aim's free places,
    chow_speed: float  # or a chow that it needs,
    pung_speed: float  # or a pung that lacks one tile
    claimed_win: float  # chances to win on a discard, for each to draw the tile
    hazard: float  # the chance each turn that another seat ends the hand,
    wall_hazard: float  # and the wall's share, × √(tiles missing) ÷ turns left
    # What an aim is worth: see `aims/valuation.py`
    urgency: float  # multiplies the player's haste
    strictness: float  # the power to which LEGAL_SHARE is raised
    set_back: float  # what is left of it after discarding a tile that it needs,
    dora_lost: float  # and after discarding a dora
    improves: float  # what it adds to a hand that is ready already
    claimed_in_riichi: float  # what is left of the chances to win on a discard, in riichi
    ura: float  # what ura dora and ippatsu multiply a riichi by
    # Defence: see `balanced.weigh`
    danger: float  # multiplies the player's caution
    value_while_safe: float  # what is left of a hand's value while it plays safe


NAMES = Tuned.dtype.names or ()

# These shapes are set by hand. Tuning stretches them.
USUAL_USEFUL = np.array([1.0, 5.5, 15, 28, 40, 50, 58, 64])  # tiles, by the tiles missing
FAR_PUNG = (1.0, 0.6, 0.47)  # of `pung_speed`, for a pung that lacks one, two or three tiles
LET_GO = (0.85, 1.05, 1.3, 2.0)  # of `claimed_win`, from middle tiles to honors
# Of an aim's prize, by how many of its eight sample hands meet the minimum.
LEGAL_SHARE = np.array([0, 0.01, 0.05, 0.2, 0.45, 0.7, 0.85, 0.95, 1])


def in_order(numbers: dict[str, float]) -> Constants:
    return tuple(numbers[name] for name in NAMES)


@functools.cache
def stored() -> dict[str, Any]:
    return files.read_json(FILE, "tuned constants", VERSION)["rules"]


def constants_for(rules: RuleSet) -> Constants:
    """Rules of one's own borrow the nearest shipped ones' constants."""
    return in_order(stored()[nearest(rules, stored(), by_pace=False)]["constants"])
