"""One opponent on the turns to come: how soon it is ready and wins, and what that costs a seat."""

import numpy as np

from mjlab.decisions.advice.payoffs import Payoffs, Stake, of_their_win
from mjlab.decisions.advice.rates import MOST_CLAIMS, Rates
from mjlab.decisions.danger.belief import STAKES
from mjlab.decisions.danger.risk import Danger
from mjlab.game.view import View
from mjlab.hands.readings import NONE
from mjlab.hands.tiles import KINDS, SEATS
from mjlab.runs.arithmetic import dot, exp, total
from mjlab.runs.jit import inlined, routine
from mjlab.runs.layout import Floats, Record, Rows, field

SUREST_WIN = 0.9  # an opponent's chance in one turn, at most
WARY = 0.05  # of a typical win: a tile that is expected to cost this much is let go half as often


class Opponent(Record):
    seat: int
    ready: float
    declared: int
    others_declared: int  # of the two other opponents
    claims: int
    may_declare: int
    hit: float  # the chance that a random tile wins for it, if it is ready
    stake: float  # on later turns, when ippatsu has passed
    riichi_stake: float  # if it declares later
    growth: float  # what its stake gains by the time that it wins from someone else, or by draw
    waits: Floats = field(np.float64, KINDS)  # the chance that each kind wins, if it is ready
    stakes: Floats = field(np.float64, KINDS)
    # The working: see `price_wins`, and `outlook.py`
    dealt_in: Floats = field(np.float64, 2)  # by its stake, and by its riichi stake
    drawn_payment: Floats = field(np.float64, 2)
    claimed_payment: Floats = field(np.float64, 2)
    silently_ready: float


def opponents_of(danger: Danger, rates: Rates, new_dora: float) -> Rows[Opponent]:
    """The belief, with stakes raised for the `new_dora` of a kong."""
    seen, beliefs, opponents = danger.position, danger.beliefs, Opponent.rows(3)
    public, terms = seen.public, danger.stake_terms
    seats = opponents["seat"] = [SEATS.index(name) for name in danger.seats]
    declared = opponents["declared"] = public["riichi"][seats] > 0
    opponents["others_declared"] = declared.sum() - declared
    opponents["claims"] = np.minimum(public["claims"][seats], MOST_CLAIMS)
    deposit = seen.rules.settings["play.riichi"]
    able = (public["claims"][seats] == 0) & (public["scores"][seats] >= deposit)
    opponents["may_declare"] = able & ~declared & (deposit > 0)
    hits = beliefs["waits"] * seen.unseen_counts / total(seen.unseen_counts)
    opponents["ready"], opponents["hit"] = beliefs["ready"], rates["their_outs"] * total(hits)
    a_dora = exp(terms.dora_shown) - 1  # the share that one adds to a stake
    silent, riichi = 1 + a_dora * new_dora, 1 + a_dora * 2 * new_dora
    opponents["waits"] = beliefs["waits"]
    opponents["stakes"] = danger.stakes_by_kind * np.where(declared, riichi, silent)[:, None]
    opponents["stake"] = dot(opponents["stakes"], hits) / np.maximum(total(hits), 1e-300)
    opponents["stake"] /= exp(terms.ippatsu * beliefs["stake_terms"][:, STAKES.index("ippatsu")])
    opponents["riichi_stake"] = opponents["stake"] * exp(terms.riichi) * riichi / silent
    opponents["growth"] = rates["their_growth"] * exp(terms.base)
    return opponents


def share_in_wall(danger: Danger) -> Floats:
    """How likely an unseen tile of each kind is to come, beside an average one.

    What an opponent is believed to collect lies in its hand, and so not in the wall.
    """
    seen, hold, unseen = danger.position, danger.beliefs["hold"], danger.position.unseen_counts
    melds = np.delete(seen.public["meld_sizes"], seen.own["seat"]).astype(float)
    sizes = 3 * (seen.rules.settings["sets"] - melds) + 1
    held = total(hold * (sizes / total(hold))[:, None], axis=0) / np.maximum(unseen, 1)
    weights = 1 / (max(total(unseen) - total(sizes), 1) / total(unseen) + held)
    return weights * total(unseen) / dot(weights, unseen)


def readiness_to_let_go(danger: Danger, typical: float) -> Floats:
    """How readily the others discard each kind, beside an average one. They fear each other too."""
    seen, costs = danger.position, danger.chances * danger.stakes_by_kind
    unseen, found = seen.unseen_counts, []
    for seat, own in zip(danger.seats, costs):
        feared = np.maximum(total(costs, axis=0) - own, 0) * (seat not in seen.riichi)
        weights = 1 / (1 + feared / (WARY * typical))
        found.append(weights * total(unseen) / dot(weights, unseen))
    return total(found, axis=0) / 3


@routine
def price_wins(view: View, payoffs: Payoffs, one: Opponent, deposit: int) -> None:
    """Fill in what the opponent's win costs the seat: on its discard, by draw, and on another's."""
    rules, seat = view.rules, view.own.seat
    for later in range(2):
        believed = one.riichi_stake if later else one.stake
        plain, grown = Stake(believed, 0.0), Stake(believed, one.growth)
        one.dealt_in[later] = -of_their_win(rules, payoffs, plain, one.seat, seat, deposit)
        one.drawn_payment[later] = -of_their_win(rules, payoffs, grown, one.seat, NONE, deposit)
        one.claimed_payment[later] = 0
        for other in range(4):
            if other != seat and other != one.seat:
                payoff = of_their_win(rules, payoffs, grown, one.seat, other, deposit)
                one.claimed_payment[later] -= payoff / 2


@inlined
def chance_of_ready(rates: Rates, one: Opponent, period: int, any_riichi: int) -> float:
    """In a turn, and in silence."""
    usual = max(rates.gets_ready[period], rates.melded[one.claims])
    return usual * rates.ready_vs_riichi[period] if any_riichi else usual


@inlined
def chance_of_riichi(rates: Rates, period: int, any_riichi: int) -> float:
    """In a turn, for an opponent who may."""
    return rates.declares[period] * (rates.declares_vs_riichi if any_riichi else 1.0)


@inlined
def wins_if_ready(rates: Rates, one: Opponent, later: int, period: int) -> tuple[float, float]:
    """In a turn: by its own draw, and on the discards of the two other seats.

    A seat in riichi lets go whatever it draws, so it gives a win as often as a draw does.
    """
    riichi = later | one.declared
    drawn, freely = rates.self_draws[riichi], rates.others_deal_in[riichi] / 2
    claimed = one.others_declared * drawn
    claimed += (2 - one.others_declared) * freely * rates.claimed_by_period[period]
    hit = min(one.hit, SUREST_WIN / (drawn + claimed))
    return hit * drawn, hit * claimed
