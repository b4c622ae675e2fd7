"""The rates that advice takes from play, for each shipped rule set.

`mjlab study --refit rates` measures them. See docs/advice.md.
"""

import functools
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from mjlab.decisions.danger.belief import CLASSES
from mjlab.decisions.danger.models import nearest, size_ratio
from mjlab.rules.rulesets import RuleSet
from mjlab.runs import files
from mjlab.runs.layout import Floats, Record, field

FILE, VERSION = Path(__file__).with_name("rates.json"), 1
PERIOD, PERIODS = 3, 8  # some rates are kept for every three turns
MOST_CLAIMS = 3  # more count as so many
SHARES = (0.25, 0.25, 0.2, 0.15, 0.1, 0.04, 0.01)  # wins are put in such bands, the cheapest first


class Rates(Record):
    # The opponents
    gets_ready: Floats = field(np.float64, PERIODS)  # a seat's chance each turn, without riichi,
    melded: Floats = field(np.float64, MOST_CLAIMS + 1)  # or by its claims, if that is more
    ready_vs_riichi: Floats = field(np.float64, PERIODS)  # what is left of it after a riichi
    declares: Floats = field(np.float64, PERIODS)  # a concealed seat's chance each turn,
    declares_vs_riichi: float  # and what is left of that
    # A seat's wins, silent and in riichi, for each that one random tile a turn would give it
    self_draws: Floats = field(np.float64, 2)
    others_deal_in: Floats = field(np.float64, 2)  # on two seats' discards
    sizes: Floats = field(np.float64, len(SHARES))  # each band's mean cost ÷ that of all
    their_outs: float  # for each that the belief gives an opponent
    their_growth: float  # what its stake gains by the time that it wins, in plain stakes
    # Folding
    dangerous: float  # the share of drawn tiles that carry the danger; the rest count as safe
    safer: float  # how dangerous a folding hand's next tile is, against the turn before
    exposed: float  # a later discard's share of a random tile's danger
    # One's own hand
    speed: float  # how much faster useful tiles come than the search counts, with its one exchange
    # Its wins, for each that one random tile a turn would give it: by draw, and on discards
    drawn_win: Floats = field(np.float64, len(CLASSES))
    claimed_win: Floats = field(np.float64, len(CLASSES))
    claimed_in_riichi: Floats = field(np.float64, len(CLASSES))  # their share in riichi,
    claimed_by_period: Floats = field(np.float64, PERIODS)  # and their factor as the hand goes on
    ura: float  # the han that ura dora and ippatsu add to a riichi
    # The match
    swing: float  # how far the gap between two seats moves in one hand: see `payoffs.py`


def fill(numbers: Mapping[str, Any]) -> Rates:
    rates = Rates()
    for name in Rates.dtype.names or ():
        rates[name] = numbers[name]
    return rates


@functools.cache
def measured() -> dict[str, Any]:
    return files.read_json(FILE, "rates", VERSION)


@functools.lru_cache(maxsize=32)
def rates_for(rules: RuleSet) -> Rates:
    """Rules of one's own borrow the nearest shipped ones' rates.

    Without its minimum a game is quick at once. Given one, it is still played for speed.
    """
    name = nearest(rules, measured()["rules"], by_pace=rules.settings["minimum"] <= 1)
    rates = fill(measured()["rules"][name])
    rates["swing"] *= size_ratio(rules, name)
    return rates
