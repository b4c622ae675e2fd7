"""Where losers settle among themselves, a hand that does not win is still paid for its sets."""

import numpy as np

from mjlab.decisions.advice.graph import KEPT
from mjlab.decisions.advice.outlook import FREE, QUIET, Outlook
from mjlab.game.position import Position
from mjlab.game.settle import loser_worth
from mjlab.runs.arithmetic import total
from mjlab.runs.layout import Floats


def _worth(seen: Position, seat: int, gone: int) -> int:
    """Of the seat's own hand after a discard. Of another's, only melds and flowers are seen."""
    view = seen.view
    if seat != view.own["seat"]:
        view.own["seat"], view.own["counts"] = seat, 0
    elif gone != KEPT:
        view.own["counts"][gone] -= 1
    return loser_worth(view)


def settlings(seen: Position, outlook: Outlook) -> Floats:
    """By discard, what the seat expects to gain as a loser. Any opponent is as likely to win."""
    seat, going_on = int(seen.own["seat"]), 1.0
    for ends in outlook["turns"]["ends"][QUIET, FREE].tolist():
        going_on *= 1 - ends
    others = [other for other in range(4) if other != seat]
    dealer = seen.rules.settings["payments.dealer"]
    times = np.array([dealer if 0 in (seat, other) else 1 for other in others])
    shares = (1 - going_on) * 2 / 3 * times  # two of the three others lose too
    paid = total(shares * [_worth(seen, other, KEPT) for other in others])
    held = enumerate([*seen.hand.counts, 1])
    return total(shares) * np.array([n and _worth(seen, seat, gone) for gone, n in held]) - paid
