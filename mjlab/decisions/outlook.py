"""How the rest of a hand looks, turn by turn, given the belief about the opponents."""

import bisect

import numpy as np

from mjlab.decisions.danger import Danger
from mjlab.decisions.values import Outlook
from mjlab.game.position import Position
from mjlab.hands.readings import NONE
from mjlab.hands.tiles import SEATS
from mjlab.rules.payments import pay
from mjlab.rules.record import RuleRecord
from mjlab.runs.arithmetic import dot, power, powers, total
from mjlab.runs.layout import Floats

GETS_READY = 0.05  # an opponent's chance each turn
OTHERS_DEAL_IN = 0.9  # the two other seats' discards, wary ones, for each of the opponent's draws
SAFER = 0.85  # each turn more tiles pass, so a folding hand's next tile is this much as dangerous
EXPOSED = 0.5  # a fold's share of the danger from opponents who become ready later


def draws_left(seen: Position) -> int:
    """The seat's own draws, if nobody calls. An offer shows whose turn it is."""
    ahead = (seen._own["seat"] - seen._public["offerer"] - 1) % 4 if seen.offer else 3
    return int(seen.left + 3 - ahead) // 4


def draws_after_call(seen: Position, draws: int) -> int:
    """A call takes the place of a draw, and so may cost the last one."""
    return seen.left // 4 if draws == draws_left(seen) else draws


def shares_paid(rules: RuleRecord, stake: float, winner: int, seat: int) -> tuple[float, float]:
    """What a win that would cost its discarder `stake` costs a seat: self-drawn, and on another."""

    def owed(worth: int, discarder: int) -> int:
        gains = np.zeros(4, np.int64)
        pay(rules, worth, winner, discarder, 0, gains)
        return -int(gains[seat])

    worths = range(1, int(stake) + 2)
    worth = 1 + bisect.bisect_left(worths, stake, key=lambda worth: owed(worth, seat))
    scale = stake / max(owed(worth, seat), 1)  # a stake is a mean, and lies between two worths
    bystander = np.mean([owed(worth, other) for other in range(4) if other not in (winner, seat)])
    return scale * owed(worth, NONE), scale * float(bystander)


def draw_payments(payment: int, ready: Floats) -> tuple[float, float]:
    """What a ready hand expects to receive at a draw, and any other to pay."""
    chances = np.array([1.0, 0, 0, 0])  # of 0 to 3 opponents being ready
    for chance in ready:
        chances = chances * (1 - chance) + np.roll(chances, 1) * chance
    received, paid = [1, 1 / 2, 1 / 3, 0], [0, 1 / 3, 1 / 2, 1]
    return payment * dot(chances, received), payment * dot(chances, paid)


def outlook_of(danger: Danger, draws: int, claims: float) -> tuple[Outlook, float]:
    """The outlook after the present discard, and the expected loss from folding at once."""
    beliefs, position = danger._beliefs, danger.position
    rules, seat = position.rules.record, SEATS.index(position.seat)
    unseen = np.array(list(position.unseen.values()), float)
    unseen /= total(unseen)
    ready = 1 - (1 - beliefs["ready"]) * powers(1 - GETS_READY, draws + 1)[:, None]
    random_risk = dot(beliefs["waits"], unseen)
    random_cost = dot(beliefs["waits"] * danger._stakes, unseen)
    hits = ready[1:] * random_risk  # [turn, opponent]: a random tile wins for them
    passes = (1 - hits).cumprod(axis=1)[:, -1]
    ends, risks = 1 - power(passes, 1 + OTHERS_DEAL_IN), 1 - passes

    winners = zip(beliefs["stake"], map(SEATS.index, danger._seats))
    shares = np.array([shares_paid(rules, stake, winner, seat) for stake, winner in winners])
    each = dot(shares, [1, OTHERS_DEAL_IN]) / (1 + OTHERS_DEAL_IN)
    tolls = ends * dot(hits, each) / np.maximum(total(hits), 1e-300)
    if_ready, if_not = draw_payments(int(rules["play_draw_payment"]), ready[-1])
    shared = position._public["deposits"] / 4  # it lessens a payment, but a fold gains nothing
    if_ready, if_not = float(if_ready + shared), float(max(if_not - shared, 0))

    # Folding lets the cheapest tiles go first, and a tile's other copies are then safe.
    counts, costs = np.array(position.hand.counts), danger._costs
    held = sorted(np.flatnonzero(counts), key=lambda kind: costs[kind] / counts[kind])
    tiles = np.column_stack([costs, danger._risks])  # cost and risk
    order = [row for kind in held for row in (tiles[kind], *[(0, 0)] * (counts[kind] - 1))]
    if position.hand.size % 3 == 1:  # such a hand discards nothing now
        order.insert(0, (0, 0))
    paid = np.pad(order, ((0, draws + 1), (0, 0)), "edge")[: draws + 1]
    paid = paid * powers(SAFER, draws + 1)[:, None]
    grown = EXPOSED * dot((ready - ready[0])[:, None], [random_cost, random_risk])
    folds = np.full(draws + 1, if_not)
    for start in range(draws):
        for turn in reversed(range(start, draws)):
            cost, risk = paid[turn - start + 1] + grown[turn + 1]
            folds[start] = tolls[turn] + (1 - ends[turn]) * (cost + (1 - risk) * folds[start])
    losses = dot(ready[1:], random_cost)
    outlook = Outlook(ends, risks, losses, folds[:draws], claims, tolls, if_ready, if_not)
    return outlook, paid[0, 0] + (1 - paid[0, 1]) * folds[0]
