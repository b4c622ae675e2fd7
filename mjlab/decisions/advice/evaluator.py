"""The value of each discard in one position: by the search, by the estimate, or by both."""

from typing import NamedTuple

import numpy as np

from mjlab.decisions.advice import rates as measured
from mjlab.decisions.advice.estimate import (
    Ladders,
    climb,
    in_typical_wins,
    ladders_of,
    prize_factors,
)
from mjlab.decisions.advice.graph import KEPT, Reach, graph_of
from mjlab.decisions.advice.losers import Settling, settlings
from mjlab.decisions.advice.outlook import FREE, QUIET, ahead_of, alone_for, outlook_of
from mjlab.decisions.advice.outs import Outs, Scoring, riichi_now, score_outs
from mjlab.decisions.advice.payoffs import of_own_win, of_prize, payoffs_of
from mjlab.decisions.advice.values import GAIN, LOSS, READY, WIN, Goal, backward_induction
from mjlab.decisions.aims.plans import plan_for
from mjlab.decisions.aims.valuation import Valuation
from mjlab.decisions.danger.belief import Model
from mjlab.decisions.danger.risk import Danger, danger
from mjlab.game.moves import may_declare
from mjlab.game.position import Position
from mjlab.game.view import View, measure, measure_discards
from mjlab.hands.tiles import KINDS, kinds_in
from mjlab.rules.features import IPPATSU, RIICHI
from mjlab.runs.layout import Floats

ROOM, ROOM_FOR_MORE = 1 << 15, 1 << 18  # nodes: for one exchange, and for more
HASTE, HASTE_TO_WIN = 0.7, 100.0  # what any win is worth to the aims, in typical wins
THREAT = 0.1  # unless an opponent is ready with this chance, there is nothing to fold from
TRUSTED = 0.7  # of what the estimate promises a step back, which it overrates: see docs/advice.md
NEARLY_ALL = 0.998  # of what the search promises one, so that a hair of danger does not decide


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
    barred: bool = False  # it is ready, and no wait is a legal win
    folds: bool = False  # it is not worth another dangerous tile
    later: float = 0.0  # the part of the loss that is for the spare tiles which it keeps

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
        self.rates = rates = measured.rates_for(seen.rules) if rates is None else rates
        self.payoffs = payoffs_of(seen, asked.hands_left, rates)
        self.declared = bool(view.public["riichi"][view.own["seat"]])
        self.may_declare = not self.declared and may_declare(view)
        # An indicator points to one kind, of which a hand holds its size ÷ 34 on average.
        has_dora = kong and view.rules["wall_dora"]
        self.new_dora = (seen.hand.size + 2) / KINDS if has_dora else 0.0
        self.danger: Danger | None = None
        self.outlook, self.pace, self.fold = alone_for(draws), measured.alone()["pace"], np.nan
        if seen.opposed:
            self.danger, self.pace = danger(seen, model=asked.model), rates["pace"]
            deposit = int(view.rules["play_riichi"]) if self.may_declare else 0
            ahead = ahead_of(seen, draws, deposit, kong=kong)
            self.outlook = outlook_of(self.danger, self.payoffs, rates, ahead, self.new_dora)
            self.fold = np.nan if self.declared else float(self.outlook["fold"])
        self.settlings: dict[int, Settling] = {}  # by discard
        if seen.opposed and view.rules["payments_losers_settle"] and asked.hands_left is None:
            held = np.flatnonzero(view.own["counts"]).tolist() if seen.discards else []
            self.settlings = settlings(seen, self.outlook, [*held, KEPT])
            self.fold += self.settlings[KEPT].paid - self.settlings[KEPT].received
        self.threatened = self.danger is not None and is_threat(self.danger)
        self.unseen = (4 - view.public["seen"].astype(int) - view.own["counts"]).tolist()
        widening = float(measured.alone()["widening"]) if asked.exchanges else 0.0
        tiles = float(sum(self.unseen))
        self.goal = Goal(asked.to_win, self.declared, seen.opposed, tiles, widening, rates)
        self.shanten, useful = measure(view)
        self.measures = {KEPT: (self.shanten, useful)}  # after each discard
        if seen.discards:
            measure_discards(view, view.own["counts"])
            shantens, useful = (view.scratch[name].tolist() for name in ("shantens", "useful"))
            self.measures |= dict(enumerate(zip(shantens, useful)))
        self.plan = plan_for(seen.rules)
        self.searches = self.shanten <= asked.searched
        self.first: Ladders | None = None  # later ladders keep its steps and its best speed
        self.hopeless = [np.nan] * 4  # the value of a hand with no hope, once it is estimated

    def rows(
        self, discards: int, *, riichi: bool = False, red: bool = False
    ) -> dict[int, MoveValue]:
        """For a mask of kinds, or `KEPT`. With `red`, the one kind is let go as its red five."""
        view, kinds = self.view, kinds_in(discards) if discards < 1 << KEPT else [KEPT]
        if red:
            view = view._replace(own=view.own.copy(), public=view.public.copy())
            view.own["reds"][kinds[0] // 9] = 0
            view.public["reds_seen"] |= 1 << (kinds[0] // 9)
        barred = [False] * (KEPT + 1)
        if riichi or self.declared:
            values, barred = self._search(view, discards, locked=True)
        elif not self.searches:
            far = self._estimate(view, discards, kinds, 0)
            values = self._doubted(far[:-1], far[-1], kinds, TRUSTED)
        else:
            values, barred = self._search(view, discards, locked=False)
            if self.asked.exchanges:
                far = self._estimate(view, discards, kinds, max(self.shanten, 0) + 2)
                values = self._together(values, far[:-1], far[-1])
                if self.danger:
                    values = self._doubted(values, far[-1], kinds, NEARLY_ALL)
        return {gone: self._row(gone, values[gone].tolist(), barred[gone]) for gone in kinds}

    def without_hope(self, gone: int) -> MoveValue:
        """The row of this discard from an estimated hand, were it unable to win."""
        return self._row(gone, self.hopeless, False)

    def _doubted(self, values: Floats, hopeless: Floats, kinds: list[int], share: float) -> Floats:
        """Each step back keeps only this share of what it adds to a hand with no hope."""
        back = [gone for gone in kinds if self.measures[gone][0] > self.shanten]
        values[back] = hopeless + share * (values[back] - hopeless)
        return values

    def _search(self, view: View, discards: int, locked: bool) -> tuple[Floats, list[bool]]:
        """[discard, column], and for each discard whether it is ready with no legal wait."""
        opposed, exchanges = self.danger is not None, 0 if locked else self.asked.exchanges
        riichi = RIICHI if self.may_declare or self.declared else 0
        if locked and not self.declared:
            riichi = riichi_now(view)
        claims, declares = opposed and not locked, opposed and self.may_declare
        reach = Reach(discards, self.draws, exchanges, claims, declares)
        if (graph := graph_of(view, reach, ROOM if exchanges < 2 else ROOM_FOR_MORE)) is None:
            raise TooLarge
        locked = locked and opposed  # alone, riichi is only a score
        scoring = Scoring(self.payoffs, self.rates, opposed, riichi, locked, self.new_dora)
        later = view._replace(public=view.public.copy(), own=view.own.copy())
        outs = np.zeros((len(graph.nodes), 2), Outs.dtype)
        score_outs(view, later, scoring, graph, outs)
        at_roots = outs[graph.roots]
        legal = (at_roots["drawn"]["kinds"] | at_roots["claimed"]["kinds"]).any(axis=1)
        barred = (graph.nodes["shanten"][graph.roots] == 0) & ~legal
        return backward_induction(
            self.goal._replace(locked=locked), self.outlook, graph, outs
        ), barred.tolist()

    def ladders(self, view: View, discards: int, searched: int) -> Ladders:
        """For the aims that lack more than `searched` tiles."""
        valuation, view = Valuation(), view._replace(public=view.public.copy())
        valuation["alone"], valuation["searched"] = self.danger is None, searched
        view.public["left"] = 4 * self.draws
        haste = HASTE_TO_WIN if self.asked.to_win else HASTE
        steps = self.first.steps if self.first else 0
        ladders = ladders_of(view, self.plan, haste, discards, valuation, steps)
        self.first = self.first or ladders
        return ladders._replace(best=self.first.best, best_prize=self.first.best_prize)

    def payoffs_of(self, prizes: Floats) -> Floats:
        """Of the aims' prizes, which are the mean gains of wins by draw and on discards."""
        rules, payoffs, dealer = self.view.rules, self.payoffs, int(self.seen.seat == "East")
        a_dora = 1 / self.plan["tuned"]["dora_lost"] - 1  # the share that one adds to a prize
        factors = prize_factors(self.pace, in_typical_wins(self.view, self.plan, prizes))
        prizes = prizes * factors * (1 + self.new_dora * a_dora)
        if payoffs["for_place"]:
            return np.array([of_prize(rules, payoffs, prize) for prize in prizes])
        if self.danger:
            return prizes + payoffs["deposits"]
        usual = 1000 * self.plan["multiples"][dealer] + self.plan["extras"][dealer]
        return prizes * of_own_win(rules, payoffs, 1000, True) / max(usual, 1)

    def _estimate(self, view: View, discards: int, kinds: list[int], searched: int) -> Floats:
        """[discard, column], and a last row for a hand with no hope."""
        ladders = self.ladders(view, discards, searched)
        speeds, prizes = ladders.speeds[kinds], self.payoffs_of(ladders.prizes[kinds])
        ladders = ladders._replace(speeds=np.append(speeds, 0), prizes=np.append(prizes, 0))
        values = np.full((KEPT + 2, 4), np.nan)
        values[[*kinds, -1]] = climb(self.goal, self.outlook, self.pace, ladders)
        self.hopeless = values[-1].tolist()
        return values

    def _together(self, near: Floats, far: Floats, hopeless: Floats) -> Floats:
        """Join what the search and the estimate each add to a hand with no hope.

        The two sets of wins compete for the same draws, so they do not simply add. With merits a
        and b, the joint merit is ⁴√(a⁴ + b⁴): about the better one, and a fifth more if equal.
        """
        parts = np.array([near, far]) - hopeless
        merits = parts[..., WIN] if self.asked.to_win else parts[..., GAIN] - parts[..., LOSS]
        merits = np.maximum(merits, 0)
        merits[0, merits[1] == 0] = 1  # the search stands alone
        shares = merits / np.sqrt(np.sqrt(np.square(np.square(merits)).sum(axis=0)))
        mixed = ((shares * shares * shares)[..., None] * parts).sum(axis=0)
        mixed += hopeless
        mixed[:, WIN] = np.minimum(mixed[:, WIN], 1)
        mixed[:, READY] = np.clip(mixed[:, READY], mixed[:, WIN], 1)
        if self.asked.hands_left is None:
            mixed[:, LOSS] = np.maximum(mixed[:, LOSS], 0)
        return mixed

    def _row(self, gone: int, value: list[float], barred: bool) -> MoveValue:
        (ready, win, gain, loss), (shanten, useful) = value, self.measures[gone]
        tiles = sum(self.unseen[kind] for kind in kinds_in(useful))
        ready = 1.0 if shanten == 0 else ready
        if not self.danger:
            return MoveValue(ready, win, gain, np.nan, np.nan, gain, shanten, tiles, barred)
        risk = 0.0 if gone == KEPT else float(self.danger.risks[gone])
        cost = 0.0 if gone == KEPT else float(self.outlook["costs"][gone])
        folds = shanten > 0 and gain - loss + self.outlook["fold_next"] < self._next_push()
        row = MoveValue(
            ready, win, gain, 0.0, loss, gain - loss, shanten, tiles, barred, bool(folds)
        )
        row = after_risk(row, risk, cost)
        return as_loser(row, self.settlings[gone]) if self.settlings else row

    def _next_push(self) -> float:
        """What a dangerous tile would cost on the next turn, to a seat that is free to fold."""
        if self.asked.to_win or not self.threatened:
            return -np.inf
        if not self.draws:  # a hand that is not ready by now has given up
            return np.inf
        return self.outlook["turns"]["loss"][QUIET, FREE, 0] / self.rates["dangerous"]


def after_risk(row: MoveValue, risk: float, cost: float) -> MoveValue:
    """The row, when a tile must first pass that deals in with this chance and expected cost."""
    safe = 1 - risk
    gain, loss = safe * row.gain, cost + safe * row.loss
    ready = row.ready if row.shanten == 0 else safe * row.ready
    return MoveValue(ready, safe * row.win, gain, risk, loss, gain - loss, *row[6:])


def as_loser(row: MoveValue, settling: Settling) -> MoveValue:
    """The row, with what the losers pay each other whenever the hand does not win."""
    gain = row.gain + (1 - row.win) * settling.received
    loss = row.loss + (1 - row.win) * settling.paid
    return row._replace(gain=gain, loss=loss, ev=gain - loss)
