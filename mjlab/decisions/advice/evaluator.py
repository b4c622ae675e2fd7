"""The value of each discard in one position: by the search, or by the estimate if that is more."""

from typing import NamedTuple

import numpy as np

from mjlab.decisions.advice import rates as measured
from mjlab.decisions.advice import textbook
from mjlab.decisions.advice.estimate import HASTES, Prospects, prospects, terms_of, weights_for
from mjlab.decisions.advice.graph import KEPT, Reach, graph_of
from mjlab.decisions.advice.losers import settlings
from mjlab.decisions.advice.opponents import readiness_to_let_go, share_in_wall
from mjlab.decisions.advice.outlook import FREE, QUIET, ahead_of, alone_for, outlook_of
from mjlab.decisions.advice.outs import Outs, Scoring, chance_of_flower, riichi_now, score_outs
from mjlab.decisions.advice.payoffs import cheapest_win, of_prize, payoffs_of
from mjlab.decisions.advice.values import Goal, backward_induction
from mjlab.decisions.aims.plans import plan_for, typical_win
from mjlab.decisions.danger.belief import Model
from mjlab.decisions.danger.risk import Danger, danger
from mjlab.game.moves import may_declare
from mjlab.game.position import Position
from mjlab.game.view import View, measure, measure_discards
from mjlab.hands.readings import NONE
from mjlab.hands.tiles import KINDS, kinds_in, mask_of
from mjlab.rules.features import IPPATSU, RIICHI
from mjlab.runs.layout import Floats

ROOM, ROOM_FOR_MORE = 1 << 15, 1 << 18  # nodes: for one exchange, and for more
THREAT = 0.1  # unless an opponent is ready with this chance, there is nothing to fold from
DECLARE, WAIT, SILENT = "riichi", "wait", "silent"  # now; perhaps later; never


class TooLarge(Exception):
    """The graph does not fit."""


class Asked(NamedTuple):
    """The question, which is the same for a position and for those after its calls."""

    to_win: bool
    hands_left: int | None  # None unless the objective is place
    exchanges: int
    searched: int  # the greatest shanten that is searched; beyond it the estimate stands alone
    model: Model | None


class MoveValue(NamedTuple):
    ready: float
    win: float
    gain: float
    deal_in: float
    loss: float
    ev: float
    shanten: int
    useful: int
    folds: bool = False  # it is not worth another dangerous tile
    cost: float = 0.0  # the part of the loss that is for this discard,
    later: float = 0.0  # and that for the spare tiles which it keeps
    aim: int = NONE  # the pattern that it plays for, by its number in the rule set

    def merit(self, to_win: bool) -> float:
        return self.win if to_win else self.ev


def is_threat(believed: Danger) -> bool:
    return bool(max(believed.beliefs["ready"]) >= THREAT)


class Evaluator:
    def __init__(
        self,
        seen: Position,
        draws: int,
        asked: Asked,
        *,
        kong: bool = False,
        rates: measured.Rates | None = None,
    ) -> None:
        """After a `kong`, the first draw is its replacement. `rates` replace the stored ones."""
        self.seen, self.draws, self.asked = seen, draws, asked
        self.view = view = seen.view
        view.own["how"] &= ~IPPATSU  # it would be counted on every later draw
        if "win" in seen.options:  # to play on is to let that win go by
            view.own["missed"] = view.own["waits"]
        self.rates = rates = measured.rates_for(seen.rules) if rates is None else rates
        self.payoffs = payoffs_of(seen, asked.hands_left, rates)
        self.declared = bool(view.public["riichi"][view.own["seat"]])
        self.may_declare = not self.declared and may_declare(view)
        # An indicator points to one kind, of which a hand holds its size ÷ 34 on average.
        has_dora = kong and view.rules["wall_dora"]
        self.new_dora = (seen.hand.size + 2) / KINDS if has_dora else 0.0
        self.danger: Danger | None = None
        self.plan = plan_for(seen.rules)
        self.typical = max(typical_win(view.rules, self.plan), 1)
        self.outlook, self.fold = alone_for(draws), np.nan
        self.in_wall: Floats = np.ones(KINDS)
        self.let_go: Floats = np.ones(KINDS)
        if seen.opposed:
            self.danger = danger(seen, model=asked.model)
            self.in_wall = share_in_wall(self.danger)
            self.let_go = readiness_to_let_go(self.danger, self.typical)
            deposit = int(view.rules["play_riichi"]) if self.may_declare else 0
            ahead = ahead_of(seen, draws, deposit, kong=kong)
            self.outlook = outlook_of(self.danger, self.payoffs, rates, ahead, self.new_dora)
            self.fold = np.nan if self.declared else float(self.outlook["fold"])
        self.settlings: Floats = np.zeros(KEPT + 1)
        if seen.opposed and view.rules["payments_losers_settle"] and asked.hands_left is None:
            self.settlings = settlings(seen, self.outlook)
            self.fold -= self.settlings[KEPT]
        self.threatened = self.danger is not None and is_threat(self.danger)
        unseen = seen.unseen_counts.tolist()
        widening = float(measured.measured()["widening"]) if asked.exchanges else 0.0
        speed = float(rates["speed"]) if asked.exchanges and seen.opposed else 1.0
        tiles = float(sum(unseen))
        self.goal = Goal(asked.to_win, self.declared, seen.opposed, tiles, widening, speed, rates)
        self.shanten, useful = measure(view)
        masks = {KEPT: (self.shanten, useful)}
        if seen.discards:
            measure_discards(view, view.own["counts"])
            shantens, useful = (view.scratch[name].tolist() for name in ("shantens", "useful"))
            masks = {k: (shantens[k], useful[k]) for k in range(KINDS) if seen.hand.counts[k]}
        # The shanten and the useful tiles after each discard
        self.after = {
            gone: (shanten, sum(unseen[kind] for kind in kinds_in(useful)))
            for gone, (shanten, useful) in masks.items()
        }
        self.places = textbook.places(seen, self.after) if seen.discards else {KEPT: 0}
        self.searches = self.shanten <= asked.searched

    def rows(self, kinds: list[int], way: str = WAIT, *, red: bool = False) -> dict[int, MoveValue]:
        """For these discards, or for `KEPT`. With `red`, the one kind is let go as its red five."""
        view = self.view
        if red:
            view = view._replace(own=view.own.copy(), public=view.public.copy())
            view.own["reds"][kinds[0] // 9] = 0
            view.public["reds_seen"] |= 1 << (kinds[0] // 9)
        way, found = DECLARE if self.declared else way, dict[int, list[MoveValue]]()
        if self.searches or way != WAIT:
            values = self.search(view, mask_of(kinds), way)
            found = {gone: [self._row(gone, *values[gone].tolist())] for gone in kinds}
        if way == WAIT and (self.asked.exchanges or not self.searches):
            for haste in HASTES[::-1]:
                hopes = self.prospects(view, haste)
                for gone, row, missing in zip(self.after, self._estimate(hopes), hopes.missing):
                    rivals = found.setdefault(gone, [])
                    if self.searches and rivals:
                        rivals[0] = rivals[0]._replace(aim=row.aim)
                    if not self.searches or missing > self.reach:
                        rivals.append(row)
        to_win = self.asked.to_win
        return {gone: max(found[gone], key=lambda row: row.merit(to_win)) for gone in kinds}

    @property
    def reach(self) -> int:
        """The search sees every aim that lacks no more tiles than this."""
        return max(self.shanten, 0) + 2

    def search(self, view: View, discards: int, way: str) -> Floats:
        """[discard, column]."""
        opposed, locked = self.danger is not None, way == DECLARE
        exchanges, declares = 0 if locked else self.asked.exchanges, self.may_declare
        riichi = RIICHI if (declares and way != SILENT) or self.declared else 0
        if locked and not self.declared:
            riichi = riichi_now(view)
        claims, declares = opposed and not locked, opposed and declares and way != SILENT
        reach = Reach(discards, self.draws, exchanges, claims, declares)
        if (graph := graph_of(view, reach, ROOM if exchanges < 2 else ROOM_FOR_MORE)) is None:
            raise TooLarge
        locked = locked and opposed  # alone, riichi is only a score
        graph.edges["tiles"] *= self.in_wall[graph.edges["kind"]]
        chances = self.new_dora, self.in_wall, self.let_go
        scoring = Scoring(self.payoffs, self.rates, opposed, riichi, locked, *chances)
        goal = self.goal._replace(locked=locked, flower=chance_of_flower(self.seen))
        seat = view.own["seat"]
        held, another_seats = view.public["flowers"][seat], 1 << (seat + 1) % 4
        outs = []
        for flowers in [another_seats, held] if goal.flower else [held]:
            later = view._replace(public=view.public.copy(), own=view.own.copy())
            later.public["flowers"][seat] = flowers
            outs.append(np.zeros((len(graph.nodes), 2), Outs.dtype))
            score_outs(view, later, scoring, graph, outs[-1])
        return backward_induction(goal, self.outlook, graph, outs)

    def prospects(self, view: View, haste: float) -> Prospects:
        """For each discard in `after`."""
        view, kinds = view._replace(public=view.public.copy()), list(self.after)
        view.public["left"] = 4 * self.draws
        return prospects(self.seen.rules, view, self.plan, kinds, haste, self.danger is None)

    def terms(self, hopes: Prospects) -> Floats:
        shantens = np.array([shanten for shanten, _ in self.after.values()])
        is_open = bool(self.view.public["claims"][self.view.own["seat"]])
        return terms_of(hopes, shantens, self.typical, self.draws, is_open, self.next_turn["risk"])

    @property
    def next_turn(self) -> np.void:
        return self.outlook["turns"][QUIET, FREE, 0]

    @property
    def cheapest(self) -> float:
        return cheapest_win(self.view.rules, self.payoffs, self.danger is None)

    def _estimate(self, hopes: Prospects) -> list[MoveValue]:
        weights, kinds = weights_for(self.seen.rules, self.danger is not None), list(self.after)
        places, sizes = np.array([self.places[k] for k in kinds]), (self.cheapest, self.typical)
        ready, win, prizes = weights.forecast(self.terms(hopes), hopes, places, *sizes)
        tiles = self.draws + (self.danger is not None)  # at a table, a discard may give one more
        ready *= [self.after[gone][0] <= tiles for gone in kinds]
        win = np.minimum(win * (hopes.missing <= tiles), ready)
        a_dora = 1 / self.plan["tuned"]["dora_lost"] - 1  # the share that one adds to a prize
        prizes *= 1 + self.new_dora * a_dora
        if self.payoffs["for_place"]:
            gain = win * [of_prize(self.view.rules, self.payoffs, prize) for prize in prizes]
        else:
            gain = win * (prizes + self.payoffs["deposits"])
        folding = self.outlook["fold_next"]
        playing = weights.exposed * self.next_turn["loss"] - weights.spared * folding
        # A hand that is not worth its dangers still wins now and then, by safe tiles alone.
        loss = folding + np.minimum(win * playing, 0.9 * np.maximum(gain, 0))
        columns = zip(kinds, ready.tolist(), win.tolist(), gain.tolist(), loss.tolist())
        return [self._row(*row)._replace(aim=aim) for row, aim in zip(columns, hopes.patterns)]

    def _row(self, gone: int, ready: float, win: float, gain: float, loss: float) -> MoveValue:
        shanten, useful = self.after[gone]
        ready = 1.0 if shanten == 0 else ready
        if not self.danger:
            return MoveValue(ready, win, gain, np.nan, np.nan, gain, shanten, useful)
        risk = 0.0 if gone == KEPT else float(self.danger.risks[gone])
        cost = 0.0 if gone == KEPT else float(self.outlook["costs"][gone])
        folds = shanten > 0 and gain - loss + self.outlook["fold_next"] < self._next_push()
        row = MoveValue(ready, win, gain, 0.0, loss, gain - loss, shanten, useful, bool(folds))
        row = after_risk(row, risk, cost)
        settled = (1 - row.win) * float(self.settlings[gone])
        return row._replace(loss=row.loss - settled, ev=row.ev + settled)

    def _next_push(self) -> float:
        """What a dangerous tile would cost on the next turn, to a seat that is free to fold."""
        if self.asked.to_win or not self.threatened:
            return -np.inf
        if not self.draws:  # a hand that is not ready by now has given up
            return np.inf
        return self.next_turn["loss"] / self.rates["dangerous"]


def after_risk(row: MoveValue, risk: float, cost: float) -> MoveValue:
    """The row, when a tile must first pass that deals in with this chance and expected cost."""
    safe = 1 - risk
    gain, loss = safe * row.gain, cost + safe * row.loss
    ready = row.ready if row.shanten == 0 else safe * row.ready
    return MoveValue(
        ready, safe * row.win, gain, risk, loss, gain - loss, *row[6:9], cost, *row[10:]
    )
