"""How the rest of a hand looks, turn by turn, given the belief about the opponents.

The table is QUIET until an opponent newly declares riichi, and THREATENED from then on. A seat sees
that happen, so it can play on now and fold then. Opponents who become ready in silence are not
seen, so their danger grows evenly in both states.
"""

from typing import NamedTuple

import numpy as np

from mjlab.decisions.danger import Danger
from mjlab.decisions.payoffs import Payoffs, of_draw, of_their_win
from mjlab.decisions.rates import MOST_CLAIMS, PERIOD, PERIODS, Rates
from mjlab.game.position import Position
from mjlab.game.state import wall_size
from mjlab.game.view import View
from mjlab.hands.readings import NONE
from mjlab.hands.tiles import KINDS, SEATS
from mjlab.runs.arithmetic import dot, exp, total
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
    ends: float  # the chance that one wins, by a draw or on another's discard,
    toll: float  # and what that costs the seat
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


class Opponent(Record):
    seat: int
    ready: float
    declared: int
    claims: int
    may_declare: int
    hit: float  # the chance that a random tile wins for it, if it is ready
    stake: float
    riichi_stake: float  # if it declares later
    waits: Floats = field(np.float64, KINDS)  # the chance that each kind wins, if it is ready
    stakes: Floats = field(np.float64, KINDS)
    # The working: see `_price` and `_threaten`
    dealt_in: Floats = field(np.float64, 2)  # by its stake, and by its riichi stake
    toll: Floats = field(np.float64, 2)
    silently_ready: float


class Ahead(NamedTuple):
    """The course of the hand from the position."""

    turn: int  # of the table, by the wall
    draws: int
    moves: int  # the opponents', before the first draw,
    last_moves: int  # and after the last
    deposit: int  # what the seat would stake by declaring


def draws_left(seen: Position) -> int:
    """The seat's own draws, if nobody calls."""
    return int(seen.left + 3 - moves_before(seen)) // 4


def moves_before(seen: Position) -> int:
    """How many opponents move before the seat draws. An offer shows whose turn it is."""
    return int(seen._own["seat"] - seen._public["offerer"] - 1) % 4 if seen.offer else 3


def last_moves(left: int, moves: int, draws: int) -> int:
    """How many opponents move after the seat's last draw; none unless the wall ends then."""
    rest = left - (moves + 4 * draws - 3 if draws else 0)
    return rest if 0 <= rest < 4 else 0


@routine
def turn_of(view: View) -> int:
    live = wall_size(view.rules) - view.rules.wall_dead - 4 * (3 * view.rules.sets + 1)
    return (live - view.public.left) // 4


@inlined
def period_of(turn: int) -> int:
    return min(max(turn, 0) // PERIOD, PERIODS - 1)


@routine
def _price(view: View, payoffs: Payoffs, rates: Rates, one: Opponent, deposit: int) -> None:
    """Fill in what the opponent's win costs the seat: on its own discard, and otherwise."""
    rules, seat = view.rules, view.own.seat
    for later in range(2):
        stake = one.riichi_stake if later else one.stake
        riichi = later | one.declared
        others = rates.others_deal_in[riichi] / rates.self_draws[riichi]
        one.dealt_in[later] = -of_their_win(rules, payoffs, stake, one.seat, seat, deposit)
        toll = of_their_win(rules, payoffs, stake, one.seat, NONE, deposit)
        for other in range(4):
            if other != seat and other != one.seat:
                toll += others / 2 * of_their_win(rules, payoffs, stake, one.seat, other, deposit)
        one.toll[later] = -toll / (1 + others)


@inlined
def _wins_if_ready(rates: Rates, one: Opponent, later: int) -> float:
    """In a turn, by its own draw or on the discards of the two other seats."""
    riichi = later | one.declared
    return min(one.hit * (rates.self_draws[riichi] + rates.others_deal_in[riichi]), 0.9)


@inlined
def _threaten(turn: Turn, rates: Rates, one: Opponent, later: int, ready: float) -> None:
    """Add an opponent who is ready with this chance: as it is, or by a `later` riichi."""
    wins = (1 - turn.ends) * ready * _wins_if_ready(rates, one, later)
    turn.ends += wins
    turn.toll += wins * one.toll[later]
    # Waits lie in hands more than in the wall, so the seat draws one as seldom as its owner does.
    drawn = one.hit * rates.self_draws[later | one.declared]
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
    state, cowed, able = mood[0], rates.cowed if mood[1] else 1.0, 0
    for one in opponents:
        one.silently_ready = one.ready
        able += one.may_declare
    for made in range(ahead.draws + 1):
        turn, period = turns[made], period_of(ahead.turn + made)
        moves = ahead.last_moves if made == ahead.draws else 3 if made else ahead.moves
        turn.discards = moves / 3
        turn.offers = turn.discards * rates.careless[period]
        declares = turn.discards * cowed * rates.declares[period]
        for one in opponents:
            grows = max(rates.gets_ready[period], rates.melded[one.claims])
            ready = one.silently_ready + (1 - one.silently_ready) * turn.discards * cowed * grows
            _threaten(turn, rates, one, 0, ready)
            # If it does not win, it is less likely to be ready.
            wins = turn.discards * _wins_if_ready(rates, one, 0)
            one.silently_ready = ready * (1 - wins) / (1 - ready * wins)
            if one.may_declare and state == THREATENED:
                second = min(THREAT_LASTS * declares, 1.0)
                _threaten(turn, rates, one, 1, (1 + (able - 1) * second) / able)
            elif one.may_declare:
                turn.declares += (1 - turn.declares) * declares
        turn.toll /= max(turn.ends, 1e-300)
        turn.ends *= turn.discards


@inlined
def _last_loss(outlook: Outlook, state: int) -> float:
    """What a hand that is not ready expects to pay after its last discard."""
    turn = outlook.turns[state, FREE, outlook.draws]
    return turn.ends * turn.toll + (1 - turn.ends) * outlook.if_not[state]


@routine
def _lay_folds(outlook: Outlook, rates: Rates, costs: Floats, risks: Floats) -> None:
    """Fill in each turn's `fold`, given the hand's tiles from the cheapest up, as they are now.

    Each turn more tiles pass, so the j-th to go costs `safer`ʲ times what it does now.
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
                risk = min(safer * risks[tile] + rates.exposed * turn.new_risk, 1.0)
                later = safer * costs[tile] + rates.exposed * turn.new_loss + (1 - risk) * later
                if made == start:
                    turn.fold = later
                later += turn.ends * (turn.toll - later)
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
    silent = (1 - one.ready) * max(rates.gets_ready[period], rates.melded[one.claims])
    cost = silent * one.dealt_in[0] + one.may_declare * rates.declares[period] * one.dealt_in[1]
    for kind in range(KINDS):
        outlook.later_costs[kind] += (rates.cowed if any_riichi else 1.0) * cost * one.waits[kind]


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
                payoff = of_their_win(rules, payoffs, one.stakes[kind], one.seat, seat, 0)
                outlook.costs[kind] -= one.ready * one.waits[kind] * payoff
    outlook.may_be_threatened = able > 0
    for locked in (LOCKED, FREE):
        deposit = ahead.deposit * locked
        for one in opponents:
            _price(view, payoffs, rates, one, deposit)
        for state in (QUIET, THREATENED):
            cowed = declared | state | locked
            _lay_turns(outlook.turns[state, locked, :], rates, ahead, opponents, (state, cowed))
            ready = outlook.ready
            for one in opponents:
                threat = one.may_declare / max(able, 1) if state == THREATENED else 0.0
                ready[one.seat] = 1 - (1 - one.silently_ready) * (1 - threat)
            ready[seat] = 1
            outlook.if_ready[state, locked] = of_draw(rules, payoffs, ready, deposit)
            ready[seat] = 0
            outlook.if_not[state] = -of_draw(rules, payoffs, ready, 0)
            if not payoffs.for_place:  # a share of the deposits lessens a payment, and no more
                outlook.if_not[state] = max(outlook.if_not[state], 0.0)
    for one in opponents:
        _add_later_costs(outlook, rates, one, period_of(ahead.turn), declared)


def _opponents(danger: Danger, ura: float, new_dora: float) -> Rows[Opponent]:
    """The belief, with stakes raised for ura dora and for the `new_dora` of a kong."""
    seen, beliefs, opponents = danger.position, danger._beliefs, Opponent.rows(3)
    public, terms = seen._public, danger._stake_terms
    seats = opponents["seat"] = [SEATS.index(name) for name in danger._seats]
    declared = opponents["declared"] = public["riichi"][seats] > 0
    opponents["claims"] = np.minimum(public["claims"][seats], MOST_CLAIMS)
    deposit = seen.rules.settings["play.riichi"]
    able = (public["claims"][seats] == 0) & (public["scores"][seats] >= deposit)
    opponents["may_declare"] = able & ~declared & (deposit > 0)
    unseen = 4.0 - public["seen"] - seen._own["counts"]
    hits = beliefs["waits"] * unseen / total(unseen)
    opponents["ready"], opponents["hit"] = beliefs["ready"], total(hits)
    a_dora = exp(terms.dora_shown) - 1  # the share that one adds to a stake
    silent, riichi = 1 + a_dora * new_dora, 1 + a_dora * (ura + 2 * new_dora)
    opponents["waits"] = beliefs["waits"]
    opponents["stakes"] = danger._stakes * np.where(declared, riichi, silent)[:, None]
    opponents["stake"] = dot(opponents["stakes"], hits) / np.maximum(total(hits), 1e-300)
    opponents["riichi_stake"] = opponents["stake"] * exp(terms.riichi) * riichi / silent
    return opponents


def alone_for(draws: int) -> Outlook:
    outlook = Outlook()
    outlook["draws"], outlook["turns"]["fold"] = draws, np.inf
    return outlook


def outlook_of(
    danger: Danger, payoffs: Payoffs, rates: Rates, ahead: Ahead, new_dora: float = 0.0
) -> Outlook:
    """The outlook after the present discard, if there is one to make."""
    seen, outlook = danger.position, alone_for(ahead.draws)
    opponents = _opponents(danger, rates["ura"], new_dora)
    _look_ahead(seen._view, payoffs, rates, ahead, opponents, outlook)

    # Folding lets the cheapest tiles go first, and a tile's other copies are then safe.
    counts, costs, risks = seen._own["counts"].tolist(), outlook["costs"].tolist(), danger._risks
    held = sorted((k for k in range(KINDS) if counts[k]), key=lambda k: costs[k] / counts[k])
    order = [] if seen.discards else [(0.0, 0.0)]
    for kind in held:
        order += [(costs[kind], risks[kind]), *[(0.0, 0.0)] * (counts[kind] - 1)]
    _lay_folds(outlook, rates, *np.array(order).T.copy())
    outlook["fold"] = order[0][0] + (1 - order[0][1]) * outlook["fold_next"]
    return outlook
