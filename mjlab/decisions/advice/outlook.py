"""How the rest of a hand looks, turn by turn, given the belief about the opponents.

The table is QUIET until an opponent newly declares riichi, and THREATENED from then on. A seat sees
that happen, so it can play on now and fold then. Opponents who become ready in silence are not
seen, so their danger grows evenly in both states.
"""

from typing import NamedTuple

import numpy as np

from mjlab.decisions.advice.opponents import (
    Opponent,
    chance_of_ready,
    chance_of_riichi,
    opponents_of,
    price_wins,
    wins_if_ready,
)
from mjlab.decisions.advice.payoffs import Payoffs, Stake, of_draw, of_their_win
from mjlab.decisions.advice.rates import PERIOD, PERIODS, Rates
from mjlab.decisions.danger.risk import Danger
from mjlab.game.position import Position
from mjlab.game.state import wall_size
from mjlab.game.view import View
from mjlab.hands.tiles import KINDS
from mjlab.runs.jit import inlined, routine
from mjlab.runs.layout import Floats, Record, Rows, field

MAX_TURNS = 42  # with a kong's replacement, and the opponents' moves after the last draw
QUIET, THREATENED = range(2)
FREE, LOCKED = range(2)  # the seat itself: before riichi, and in it
THREAT_LASTS = 3  # turns, in which a second opponent may declare


class Turn(Record):
    """What the opponents add to one of the seat's turns. Alone, that is nothing."""

    discards: float  # theirs before its draw, as a share of three
    offers: float  # the same, weighed by how readily useful tiles are let go by then
    declares: float  # the chance that one newly declares riichi
    deposit: float  # that of a riichi since the position, which goes with the seat's own win
    ends: float  # the chance that one wins, by a draw or on another's discard,
    payment: float  # and what that costs the seat
    risk: float  # the chance that the seat's own discard deals in,
    loss: float  # and that chance times its cost
    fold: float  # the expected loss from giving up at its discard; inf where that is not allowed
    # The part of `risk` and `loss` that comes from opponents who become ready after the position
    new_risk: float
    new_loss: float


class Outlook(Record):
    draws: int
    turns: Rows[Turn] = field(Turn, 2, 2, MAX_TURNS)  # by state, FREE or LOCKED, and draws made
    if_ready: Floats = field(np.float64, 2, 2)  # what a ready hand receives at a draw
    if_not: Floats = field(np.float64, 2)  # and what any other pays, by state
    may_be_threatened: int
    costs: Floats = field(np.float64, KINDS)  # the expected cost of discarding each kind now
    later_costs: Floats = field(np.float64, KINDS)  # and what a turn's new threats add to it
    fold: float  # the expected loss from giving up now,
    fold_next: float  # and the part of that which comes after the present discard
    ready: Floats = field(np.float64, 4)  # the working: each seat's chance to be ready at a draw


class Ahead(NamedTuple):
    """The course of the hand from the position."""

    turn: int  # of the table, by the wall
    draws: int
    moves: int  # the opponents', before the first draw,
    last_moves: int  # and after the last, if the wall ends then
    deposit: int  # what the seat would stake by declaring


def draws_left(seen: Position) -> int:
    """The seat's own draws, if nobody calls."""
    return int(seen.left + 3 - moves_before(seen)) // 4


def moves_before(seen: Position) -> int:
    """How many opponents move before the seat draws. An offer shows whose turn it is."""
    return int(seen.own["seat"] - seen.public["offerer"] - 1) % 4 if seen.offer else 3


@routine
def turn_of(view: View) -> int:
    live = wall_size(view.rules) - view.rules.wall_dead - 4 * (3 * view.rules.sets + 1)
    return (live - view.public.left) // 4


def ahead_of(seen: Position, draws: int, deposit: int = 0, *, kong: bool = False) -> Ahead:
    """After a `kong`, the first draw comes at once."""
    moves = 0 if kong else moves_before(seen)
    rest = seen.left - (moves + 4 * draws - 3 if draws else 0)
    return Ahead(turn_of(seen.view), draws, moves, rest if 0 <= rest < 4 else 0, deposit)


@inlined
def period_of(turn: int) -> int:
    return min(max(turn, 0) // PERIOD, PERIODS - 1)


@inlined
def _threaten(
    turn: Turn, one: Opponent, later: int, ready: float, wins: tuple[float, float]
) -> None:
    """Add an opponent who is ready with this chance: as it is, or by a `later` riichi."""
    (drawn, claimed), first = wins, (1 - turn.ends) * ready
    turn.ends += first * (drawn + claimed)
    turn.payment += first * (
        drawn * one.drawn_payment[later] + claimed * one.claimed_payment[later]
    )
    # Waits lie in hands more than in the wall, so the seat draws one as seldom as its owner does.
    hit = ready * drawn
    new = drawn * (ready if later else max(ready - one.ready, 0.0)) * (1 - turn.risk)
    turn.new_risk += new
    turn.new_loss += new * one.dealt_in[later]
    turn.loss += (1 - turn.risk) * hit * one.dealt_in[later]
    turn.risk += (1 - turn.risk) * hit


@routine
def _lay_turns(
    turns: Rows[Turn], rates: Rates, ahead: Ahead, opponents: Rows[Opponent], mood: tuple[int, int]
) -> None:
    """Fill in the turns of one state. `mood` is that state, and whether anyone is in riichi."""
    (state, any_riichi), able = mood, 0
    for one in opponents:
        one.silently_ready = one.ready
        able += one.may_declare
    for made in range(ahead.draws + 1):
        turn, period = turns[made], period_of(ahead.turn + made)
        moves = ahead.last_moves if made == ahead.draws else 3 if made else ahead.moves
        turn.discards = moves / 3
        turn.offers = turn.discards * rates.claimed_by_period[period]
        declares = turn.discards * chance_of_riichi(rates, period, any_riichi)
        for one in opponents:
            grows = turn.discards * chance_of_ready(rates, one, period, any_riichi)
            ready = one.silently_ready + (1 - one.silently_ready) * grows
            drawn, claimed = wins_if_ready(rates, one, 0, period)
            _threaten(turn, one, 0, ready, (drawn, claimed))
            # If it does not win, it is less likely to be ready.
            wins = turn.discards * (drawn + claimed)
            one.silently_ready = ready * (1 - wins) / (1 - ready * wins)
            if one.may_declare and state == THREATENED:
                declared = (1 + (able - 1) * min(THREAT_LASTS * declares, 1.0)) / able
                _threaten(turn, one, 1, declared, wins_if_ready(rates, one, 1, period))
            elif one.may_declare:
                turn.declares += (1 - turn.declares) * declares
        turn.payment /= max(turn.ends, 1e-300)
        turn.ends *= turn.discards


@inlined
def _last_loss(outlook: Outlook, state: int) -> float:
    """What a hand that is not ready expects to pay after its last discard."""
    turn = outlook.turns[state, FREE, outlook.draws]
    return turn.ends * turn.payment + (1 - turn.ends) * outlook.if_not[state]


@routine
def _lay_folds(outlook: Outlook, rates: Rates, costs: Floats, risks: Floats) -> None:
    """Fill in each turn's `fold`, given the hand's tiles from the cheapest up, as they are now.

    Each turn more tiles pass and more are drawn, so the hand as it is now says less and less. For a
    share `safer`ʲ of the present threats, the j-th discard costs what the j-th tile does now. For
    the rest, and for all new threats, it costs `exposed` times what a random tile would.
    """
    for start in range(outlook.draws, -1, -1):
        threatened, quiet, safer = _last_loss(outlook, THREATENED), _last_loss(outlook, QUIET), 1.0
        for _ in range(start, outlook.draws):
            safer *= rates.safer
        for made in range(outlook.draws - 1, start - 1, -1):
            tile = min(made - start + 1, len(costs) - 1)
            for state in (THREATENED, QUIET):
                turn = outlook.turns[state, FREE, made]
                later = threatened if state == THREATENED else quiet
                risk = rates.exposed * (turn.risk - safer * (turn.risk - turn.new_risk))
                cost = rates.exposed * (turn.loss - safer * (turn.loss - turn.new_loss))
                risk, cost = min(risk + safer * risks[tile], 1.0), cost + safer * costs[tile]
                later = cost + (1 - risk) * later
                if made == start:
                    turn.fold = later
                later += turn.ends * (turn.payment - later)
                if state == THREATENED:
                    threatened = later
                else:
                    quiet = later + turn.declares * (threatened - later)
            safer /= rates.safer
        outlook.fold_next = quiet


@inlined
def _add_later_costs(
    outlook: Outlook, rates: Rates, one: Opponent, period: int, any_riichi: int
) -> None:
    """For the chance that this opponent becomes ready within a turn, in silence or with riichi."""
    silent = (1 - one.ready) * chance_of_ready(rates, one, period, any_riichi)
    declares = one.may_declare * chance_of_riichi(rates, period, any_riichi)
    cost = silent * one.dealt_in[0] + declares * one.dealt_in[1]
    for kind in range(KINDS):
        outlook.later_costs[kind] += cost * one.waits[kind]


@inlined
def _add_deposit(outlook: Outlook, deposit: int) -> None:
    """That of the riichi which makes the table THREATENED. At a draw it counts as shared."""
    outlook.if_not[THREATENED] -= deposit / 4
    for locked in (FREE, LOCKED):
        outlook.if_ready[THREATENED, locked] += deposit / 4
        for turn in outlook.turns[THREATENED, locked, :]:
            turn.deposit = deposit


@routine
def _look_ahead(
    view: View,
    payoffs: Payoffs,
    rates: Rates,
    ahead: Ahead,
    opponents: Rows[Opponent],
    outlook: Outlook,
) -> None:
    """Fill in the outlook, except for its folds."""
    rules, seat, able, declared = view.rules, view.own.seat, 0, 0
    for one in opponents:
        able, declared = able + one.may_declare, declared | one.declared
        for kind in range(KINDS):
            if view.own.counts[kind]:
                stake = Stake(one.stakes[kind], 0.0)
                payoff = of_their_win(rules, payoffs, stake, one.seat, seat, 0)
                outlook.costs[kind] -= one.ready * one.waits[kind] * payoff
    outlook.may_be_threatened = able > 0
    for locked in (LOCKED, FREE):
        deposit = ahead.deposit * locked
        for one in opponents:
            price_wins(view, payoffs, one, deposit)
        for state in (QUIET, THREATENED):
            any_riichi = declared | state | locked
            turns = outlook.turns[state, locked, :]
            _lay_turns(turns, rates, ahead, opponents, (state, any_riichi))
            ready = outlook.ready
            for one in opponents:
                threat = one.may_declare / max(able, 1) if state == THREATENED else 0.0
                ready[one.seat] = 1 - (1 - one.silently_ready) * (1 - threat)
            ready[seat] = 1
            outlook.if_ready[state, locked] = of_draw(rules, payoffs, ready, deposit)
            ready[seat] = 0
            outlook.if_not[state] = -of_draw(rules, payoffs, ready, 0)
    if not payoffs.for_place:
        _add_deposit(outlook, rules.play_riichi)
        for state in (QUIET, THREATENED):  # a share of the deposits lessens a payment, and no more
            outlook.if_not[state] = max(outlook.if_not[state], 0.0)
    for one in opponents:
        _add_later_costs(outlook, rates, one, period_of(ahead.turn), declared)


def alone_for(draws: int) -> Outlook:
    outlook = Outlook()
    outlook["draws"], outlook["turns"]["fold"] = draws, np.inf
    return outlook


def outlook_of(
    danger: Danger, payoffs: Payoffs, rates: Rates, ahead: Ahead, new_dora: float = 0.0
) -> Outlook:
    """The outlook after the present discard, if there is one to make."""
    seen, outlook = danger.position, alone_for(ahead.draws)
    opponents = opponents_of(danger, rates, new_dora)
    _look_ahead(seen.view, payoffs, rates, ahead, opponents, outlook)
    for row, kind in zip(*np.nonzero(danger.feeds[0])):
        (chance, stake), winner = danger.feeds[:, row, kind], int(opponents["seat"][row])
        rules, seat = seen.rules.record, int(seen.own["seat"])
        payoff = of_their_win(rules, payoffs, Stake(stake, 0.0), winner, seat, 0)
        outlook["costs"][kind] -= chance * payoff
    price_folds(outlook, rates, danger)
    return outlook


def price_folds(outlook: Outlook, rates: Rates, danger: Danger) -> None:
    """Folding lets the cheapest tiles go first, and a tile's other copies are then safe."""
    seen, risks = danger.position, danger.risks
    counts, costs = seen.own["counts"].tolist(), outlook["costs"].tolist()
    held = sorted((k for k in range(KINDS) if counts[k]), key=lambda k: costs[k] / counts[k])
    order = [] if seen.discards else [(0.0, 0.0)]
    for kind in held:
        order += [(costs[kind], risks[kind]), *[(0.0, 0.0)] * (counts[kind] - 1)]
    _lay_folds(outlook, rates, *np.array(order).T.copy())
    outlook["fold"] = order[0][0] + (1 - order[0][1]) * outlook["fold_next"]
