"""What each ending of a hand is worth to a seat: its gain, or the places that it gains.

With n hands to come, the seat finishes below another with chance
1 ÷ (1 + exp(its lead ÷ (swing × √n))). With none to come, the scores decide it.
"""

from typing import NamedTuple

import numpy as np

from mjlab.decisions.advice.rates import SHARES, Rates
from mjlab.game.position import Position
from mjlab.hands.readings import NONE
from mjlab.rules.payments import pay
from mjlab.rules.record import RuleRecord
from mjlab.rules.scoring import worth_of
from mjlab.runs.arithmetic import exp
from mjlab.runs.jit import inlined, routine
from mjlab.runs.layout import Floats, Ints, Record, field

_TIE_BREAK = 1e-6  # places for a swing's worth of points: where the place is settled, points count


class Payoffs(Record):
    seat: int
    counters: int
    deposits: int  # on the table
    sizes: Floats = field(np.float64, len(SHARES))  # the spread that a mean win stands for
    # The match
    for_place: int
    scores: Ints = field(np.int64, 4)
    hands_left: int  # deals after this one
    swing: float
    repeat_on_win: int
    repeat_on_draw: int
    busts: int  # a score below zero ends it
    place: float  # expected, as the scores stand
    # The working
    paid: Ints = field(np.int64, 4)
    gains: Floats = field(np.float64, 4)


class Stake(NamedTuple):
    """What an opponent's win would cost the seat, were it the discarder."""

    believed: float  # a mean, which stands for a spread of sizes
    growth: float  # what is added to each of those


def payoffs_of(seen: Position, hands_left: int | None, rates: Rates) -> Payoffs:
    """With `hands_left` None, the seat plays for gain."""
    payoffs, settings = Payoffs(), seen.rules.settings
    payoffs["seat"], payoffs["counters"] = seen.own["seat"], seen.public["counters"]
    payoffs["deposits"] = seen.public["deposits"] if seen.opposed else 0
    payoffs["sizes"] = rates["sizes"]
    if hands_left is not None:
        payoffs["for_place"], payoffs["scores"] = True, seen.public["scores"]
        payoffs["hands_left"], payoffs["swing"] = hands_left, rates["swing"]
        payoffs["repeat_on_win"] = settings["match.repeat_on_win"]
        payoffs["repeat_on_draw"] = settings["match.repeat_on_draw"]
        payoffs["busts"] = settings["match.start"] > 0
        payoffs["place"] = expected_place(payoffs, hands_left + 1)
    return payoffs


@routine
def expected_place(payoffs: Payoffs, hands: int) -> float:
    """After `payoffs.gains`, with so many hands to come. A tie goes to whoever dealt first."""
    scores, gains, seat = payoffs.scores, payoffs.gains, payoffs.seat
    for other in range(4):
        if payoffs.busts and scores[other] + gains[other] < 0:
            hands = 0
    place, first_dealer = 1.0, payoffs.hands_left + 1
    for other in range(4):
        lead = scores[seat] + gains[seat] - scores[other] - gains[other]
        if other == seat:
            continue
        if hands:
            place += 1 / (1 + exp(min(max(lead / (payoffs.swing * np.sqrt(hands)), -40.0), 40.0)))
        elif lead < 0 or (lead == 0 and (other - first_dealer) % 4 < (seat - first_dealer) % 4):
            place += 1
    return place


@inlined
def _of_gains(payoffs: Payoffs, dealer_stays: bool) -> float:
    gain = payoffs.gains[payoffs.seat]
    if not payoffs.for_place:
        return gain
    place = expected_place(payoffs, payoffs.hands_left + dealer_stays)
    return payoffs.place - place + _TIE_BREAK * gain / payoffs.swing


@routine
def _pay(rules: RuleRecord, payoffs: Payoffs, worth: int, winner: int, discarder: int) -> None:
    for seat in range(4):
        payoffs.paid[seat] = 0
    pay(rules, worth, winner, discarder, payoffs.counters, payoffs.paid)


@routine
def _of_payment(payoffs: Payoffs, scale: float, winner: int, deposit: int) -> float:
    """Of `paid` × `scale`, when the seat has staked this deposit since the position."""
    for seat in range(4):
        payoffs.gains[seat] = scale * payoffs.paid[seat]
    payoffs.gains[payoffs.seat] -= deposit
    payoffs.gains[winner] += payoffs.deposits + deposit
    return _of_gains(payoffs, winner == 0 and payoffs.repeat_on_win != 0)


@routine
def of_own_win(rules: RuleRecord, payoffs: Payoffs, worth: int, self_drawn: bool) -> float:
    """A win on a discard comes from each of the three seats equally often."""
    seat, found, ways = payoffs.seat, 0.0, 1 if self_drawn else 3
    for step in range(1, ways + 1):
        found += of_this_win(rules, payoffs, worth, NONE if self_drawn else (seat + step) % 4)
    return found / ways


@routine
def of_this_win(rules: RuleRecord, payoffs: Payoffs, worth: int, discarder: int) -> float:
    _pay(rules, payoffs, worth, payoffs.seat, discarder)
    return _of_payment(payoffs, 1.0, payoffs.seat, 0)


@routine
def cheapest_win(rules: RuleRecord, payoffs: Payoffs, self_drawn: bool) -> int:
    """What a hand that just meets the minimum collects."""
    worth = max(worth_of(rules, rules.minimum, rules.basic_points_win + 10, False)[1], 1)
    _pay(rules, payoffs, worth, payoffs.seat, NONE if self_drawn else payoffs.seat % 3 + 1)
    return payoffs.paid[payoffs.seat]


@routine
def _cost_of_dealing_in(rules: RuleRecord, payoffs: Payoffs, worth: int, winner: int) -> int:
    """What the seat would pay as the discarder, counters aside."""
    for seat in range(4):
        payoffs.paid[seat] = 0
    pay(rules, worth, winner, payoffs.seat, 0, payoffs.paid)
    return -payoffs.paid[payoffs.seat]


@inlined
def _worth_costing(rules: RuleRecord, payoffs: Payoffs, stake: float, winner: int) -> int:
    """The least worth for which the seat would pay the winner this much, by bisection."""
    low, high = 1, int(stake) + 1
    while low < high:
        middle = (low + high) // 2
        enough = _cost_of_dealing_in(rules, payoffs, middle, winner) >= stake
        low, high = (low, middle) if enough else (middle + 1, high)
    return low


@routine
def of_their_win(
    rules: RuleRecord, payoffs: Payoffs, stake: Stake, winner: int, discarder: int, deposit: int
) -> float:
    """A place turns on the win's size, and so may a bystander's share: each is settled apart."""
    found, spread = 0.0, payoffs.for_place or discarder != payoffs.seat
    for size in range(len(SHARES) if spread else 1):
        cost = stake.believed * (payoffs.sizes[size] if spread else 1.0) + stake.growth
        worth = _worth_costing(rules, payoffs, cost, winner)
        # A mean lies between two worths.
        scale = cost / max(_cost_of_dealing_in(rules, payoffs, worth, winner), 1)
        _pay(rules, payoffs, worth, winner, discarder)
        share = SHARES[size] if spread else 1.0
        found += share * _of_payment(payoffs, scale, winner, deposit)
    return found


@routine
def of_prize(rules: RuleRecord, payoffs: Payoffs, gain: float) -> float:
    """Of a win of the seat's own that collects so much on average, a third of the time by draw."""
    seat, found = payoffs.seat, 0.0
    for size in range(len(SHARES)):
        for way in range(3):
            # A large worth shows how the payment is shared, whatever the rounding.
            _pay(rules, payoffs, 1000, seat, (seat + 1 + 2 * (way - 1)) % 4 if way else NONE)
            scale = payoffs.sizes[size] * gain / max(payoffs.paid[seat], 1)
            found += SHARES[size] / 3 * _of_payment(payoffs, scale, seat, 0)
    return found


@routine
def of_draw(rules: RuleRecord, payoffs: Payoffs, ready: Floats, deposit: int) -> float:
    """Of an exhausted wall, given each seat's chance to be ready. Deposits count as shared."""
    found = 0.0
    for case in range(16):  # a bit for each seat that is ready
        chance, count = 1.0, 0
        for seat in range(4):
            chance *= ready[seat] if (case >> seat) & 1 else 1 - ready[seat]
            count += (case >> seat) & 1
        each = rules.play_draw_payment // (count * (4 - count)) if 0 < count < 4 else 0
        for seat in range(4):
            payoffs.gains[seat] = each * (4 - count if (case >> seat) & 1 else -count)
            payoffs.gains[seat] += (payoffs.deposits + deposit) / 4
        payoffs.gains[payoffs.seat] -= deposit
        stays = payoffs.repeat_on_draw != 0 and (case & 1 != 0 or rules.play_draw_payment == 0)
        found += chance * _of_gains(payoffs, stays) if chance else 0.0
    return found
