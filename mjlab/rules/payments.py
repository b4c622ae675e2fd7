"""Who pays what. Seats are winds, so seat 0 is the dealer."""

from mjlab.hands.readings import NONE
from mjlab.rules.record import RuleRecord
from mjlab.runs.jit import inlined, routine
from mjlab.runs.layout import Ints


@inlined
def _rounded(rules: RuleRecord, amount: int) -> int:
    step = rules.payments_round_up
    return (amount + step - 1) // step * step


@routine
def pay(
    rules: RuleRecord, worth: int, winner: int, discarder: int, counters: int, gains: Ints
) -> None:
    """Add a win's payments to each seat's gain. The discarder of a self-draw is `NONE`."""
    covered = 0  # what the discarder owes: their own share, and the others' above their most
    for seat in range(4):
        if seat == winner:
            continue
        dealer = seat == 0 or winner == 0
        value = worth + dealer * (rules.payments_dealer_bonus + rules.payments_repeat * counters)
        if discarder == NONE:
            share = rules.payments_self_draw * value + rules.payments_base
        elif seat == discarder:
            share = rules.payments_discarder * value + rules.payments_base
        else:
            share = rules.payments_others * value + rules.payments_others_base
        share = share * (rules.payments_dealer if dealer else 1) + rules.payments_counter * counters
        paid = share
        if seat == discarder:
            paid = 0
        elif discarder != NONE and rules.payments_others_most != NONE:
            paid = min(share, rules.payments_others_most)
        covered += share - paid
        gains[seat] -= _rounded(rules, paid)
        gains[winner] += _rounded(rules, paid)
    if discarder != NONE:
        gains[discarder] -= _rounded(rules, covered)
        gains[winner] += _rounded(rules, covered)
