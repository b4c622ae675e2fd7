"""The legal wins of each ready hand in a graph, scored by the rule set."""

from typing import NamedTuple

import numpy as np

from mjlab.decisions.advice.graph import Graph, HandNode, copies_left, may_wait_silently, tiles_in
from mjlab.decisions.advice.outlook import FREE, LOCKED
from mjlab.decisions.advice.payoffs import Payoffs, of_own_win
from mjlab.decisions.advice.rates import Rates
from mjlab.decisions.danger.belief import CLASS_OF
from mjlab.game.masks import unseen_copies
from mjlab.game.position import Position
from mjlab.game.view import View, gain_on, is_first_turn
from mjlab.hands.readings import HONORS, NONE
from mjlab.hands.tiles import KINDS
from mjlab.rules.features import DOUBLE_RIICHI, EASTS_FLOWERS, RIICHI, SELF_DRAW
from mjlab.rules.record import DOUBLES
from mjlab.rules.scoring import worth_of
from mjlab.runs.bits import pop_lowest
from mjlab.runs.jit import inlined, routine
from mjlab.runs.layout import Floats, Record, Rows


class Wins(Record):
    kinds: int  # a mask of the legal ones
    tiles: float  # unseen; at a table, each weighed by how readily it comes
    gain: float  # their mean payoff


class Outs(Record):
    drawn: Wins
    claimed: Wins


class Scoring(NamedTuple):
    payoffs: Payoffs
    rates: Rates
    opposed: bool
    riichi: int  # what declaring would add to a win's circumstances; 0 if the seat may not
    locked: bool  # the seat has declared, or does so now
    new_dora: float  # what a kong's indicator is expected to bring
    in_wall: Floats  # how likely each kind is to come,
    let_go: Floats  # and how readily the others then discard it


@routine
def riichi_now(view: View) -> int:
    """What declaring on this turn would add to a win's circumstances."""
    return RIICHI | (DOUBLE_RIICHI if is_first_turn(view) else 0)


@inlined
def _red_fives_drawn(view: View, node: HandNode, winning: int) -> float:
    """How many of the fives that the hand has gained since the root are expected to be red."""
    public, own, reds = view.public, view.own, 0.0
    for five in range(4, HONORS * view.rules.wall_red_fives, 9):
        gained = tiles_in(node, five) + (five == winning) - np.int64(own.counts[five])
        if gained > 0 and not own.reds[five // 9] and not (public.reds_seen >> (five // 9)) & 1:
            reds += gained / unseen_copies(public, own.counts, five)
    return reds


@inlined
def _payoff(view: View, payoffs: Payoffs, self_drawn: bool, luck: float) -> float:
    """Of the win on the scratch's sheet, with `luck` more dora on average."""
    rules, sheet = view.rules, view.scratch.sheet
    if not luck or sheet.limit_hand or rules.combine == DOUBLES:
        return of_own_win(rules, payoffs, sheet.worth, self_drawn)
    whole, payoff = int(luck), 0.0
    for more in range(2):
        worth = worth_of(rules, sheet.total + whole + more, sheet.basic_points, False)[1]
        share = luck - whole if more else 1 - (luck - whole)
        payoff += share * of_own_win(rules, payoffs, worth, self_drawn)
    return payoff


@inlined
def _let_go_in_riichi(view: View, claimed_in_riichi: float) -> float:
    """What the seat's riichi leaves of its wins on discards. Others in riichi cannot be wary."""
    share = 0.0
    for seat in range(4):
        if seat != view.own.seat:
            share += 1.0 if view.public.riichi[seat] else claimed_in_riichi
    return share / 3


@routine
def _score(view: View, later: View, scoring: Scoring, node: HandNode, how: int, wins: Wins) -> None:
    """Fill in the wins of the node's hand, which is laid out in `later`."""
    rates, waits, self_drawn = scoring.rates, node.useful, (how & SELF_DRAW) != 0
    declared = scoring.opposed and (how & RIICHI) != 0
    while waits:
        kind, waits = pop_lowest(waits)
        tiles = copies_left(view, node, kind) * scoring.in_wall[kind]
        if tiles <= 0 or gain_on(later, kind, how, 0) == NONE:
            continue
        luck = scoring.new_dora
        if scoring.opposed:
            luck += _red_fives_drawn(view, node, kind)
        if declared and view.rules.wall_dora:
            luck += rates.ura + scoring.new_dora
        if self_drawn and scoring.opposed:
            tiles *= rates.drawn_win[CLASS_OF[kind]]
        elif not self_drawn:
            tiles *= rates.claimed_win[CLASS_OF[kind]] * scoring.let_go[kind]
            if declared:
                tiles *= _let_go_in_riichi(view, rates.claimed_in_riichi[CLASS_OF[kind]])
        wins.kinds |= 1 << kind
        wins.tiles += tiles
        wins.gain += tiles * _payoff(later, scoring.payoffs, self_drawn, luck)
    wins.gain /= max(wins.tiles, 1e-300)


@inlined
def _lay_out(view: View, node: HandNode, later: View) -> int:
    """Make `later` hold the node's hand. Returns the kinds that it has let go since the root."""
    public, seat, thrown = view.public, view.own.seat, 0
    for kind in range(KINDS):
        later.own.counts[kind] = node.counts[kind]
        if node.counts[kind] < view.own.counts[kind]:
            thrown |= int(tiles_in(node, kind) < view.own.counts[kind]) << kind
    for suit in range(3):
        later.own.reds[suit] = min(view.own.reds[suit], tiles_in(node, 9 * suit + 4))
    melded = public.meld_sizes[seat]
    for place in range(melded, view.rules.sets):
        new = place - melded
        later.public.melds[seat, place] = node.melds[new] if new < node.claims else NONE
    later.public.meld_sizes[seat] = melded + node.claims
    return thrown


@routine
def score_outs(view: View, later: View, scoring: Scoring, graph: Graph, outs: Rows[Outs]) -> None:
    """Fill in `outs[node, FREE or LOCKED]`. `later` is a copy of the view, and is changed.

    Alone, a concealed hand is scored as in riichi, although it stays free to change.
    """
    rules, own = view.rules, view.own
    for number in range(len(graph.nodes)):
        node = graph.nodes[number]
        if node.shanten:
            continue
        gone_by = view.public.discarded[own.seat] | _lay_out(view, node, later)
        furiten = rules.play_furiten and (node.useful & gone_by or (own.missed and own.how))
        riichi = 0 if node.claims else scoring.riichi
        if not scoring.opposed:
            _score(view, later, scoring, node, riichi | SELF_DRAW, outs[number, FREE].drawn)
            continue
        silent = not scoring.locked and (not riichi or may_wait_silently(node))
        for way in range(FREE if silent else LOCKED, LOCKED + 1 if riichi else LOCKED):
            how, found = riichi if way == LOCKED else 0, outs[number, way]
            _score(view, later, scoring, node, how | SELF_DRAW, found.drawn)
            if not furiten:
                _score(view, later, scoring, node, how, found.claimed)


def chance_of_flower(seen: Position) -> float:
    """That a draw brings another seat's flower, to a hand which scores for having none."""
    held, seat, settings = seen.public["flowers"], seen.own["seat"], seen.rules.settings
    scores = settings["wall.flowers"] and "no_flowers" in seen.rules.entries and not held[seat]
    to_come = 8 - int(held.sum() | EASTS_FLOWERS << seat).bit_count()
    return to_come / (seen.left + to_come + 1) if scores and seen.opposed else 0.0
