"""Count how played hands go: who gets ready when, what is let go, and how safe a fold is."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mjlab.decisions.advice.outlook import period_of, turn_of
from mjlab.decisions.advice.rates import MOST_CLAIMS, PERIODS, SHARES
from mjlab.decisions.danger.belief import CLASS_OF, CLASSES, Belief, Model, price_danger
from mjlab.decisions.danger.models import model_for
from mjlab.game import events as e
from mjlab.game.events import Engine, apply_events, view_of
from mjlab.game.log import Game
from mjlab.game.masks import copies, unseen_copies, unseen_of
from mjlab.game.moves import is_furiten, may_declare
from mjlab.game.state import DECLARED, KIND_OF
from mjlab.game.view import View, gain_on, measure
from mjlab.hands.readings import NONE
from mjlab.hands.tiles import ALL_KINDS, KINDS
from mjlab.runs.bits import pop_lowest
from mjlab.runs.jit import inlined, routine
from mjlab.runs.layout import Floats, Ints, Record, erase, field

FOLDING = 2  # a seat this far from ready has little to play on for
LUCK = ("ura_dora", "ippatsu")


class EventCounts(Record):
    """Sums over discards. A first index of 1 is for riichi: on the table, or the waiting seat's."""

    # By riichi, claims and period: seats that could not win on a discard, and how many fewer of
    # them a turn left. Those that declare are not among the latter.
    unready: Floats = field(np.float64, 2, MOST_CLAIMS + 1, PERIODS)
    readied: Floats = field(np.float64, 2, MOST_CLAIMS + 1, PERIODS)
    able: Floats = field(np.float64, 2, PERIODS)  # seats that could declare, were they ready,
    declared: Floats = field(np.float64, 2, PERIODS)  # and those that did
    # By riichi, period and class of tile: the wins that discards would give, were they random;
    # those that they did give; and the wins by self-draw.
    expected: Floats = field(np.float64, 2, PERIODS, len(CLASSES))
    claimed: Floats = field(np.float64, 2, PERIODS, len(CLASSES))
    drawn: Floats = field(np.float64, 2, PERIODS, len(CLASSES))
    # The costs of folding seats' tiles
    random: float
    spread: float  # the mean square of a random tile's cost, ÷ its mean
    foreseen: float  # the second cheapest, on a turn when the cheapest went,
    followed: float  # and the cheapest on the next turn


class Working(Record):
    belief: Belief
    costs: Floats = field(np.float64, KINDS)
    second: Floats = field(np.float64, 4)  # each seat's, on its last turn
    random: Floats = field(np.float64, 4)  # 0 unless it was folding then
    ready: Ints = field(np.int64, 4)
    claims: Ints = field(np.int64, 4)


@inlined
def _legal_waits(view: View) -> int:
    legal, waits = 0, 0 if is_furiten(view) else view.own.waits
    while waits:
        kind, waits = pop_lowest(waits)
        legal |= int(gain_on(view, kind, 0, 0) != NONE) << kind
    return legal


@routine
def _count_waits(view: View, discarded: int, counted: EventCounts) -> None:
    """For a seat that is about to be offered this kind."""
    public, own, waits = view.public, view.own, _legal_waits(view)
    riichi, unseen = int(public.riichi[own.seat] > 0), copies(ALL_KINDS, unseen_of(public, own))
    period = period_of(turn_of(view))
    counted.claimed[riichi, period, CLASS_OF[discarded]] += (waits >> discarded) & 1
    while waits:
        kind, waits = pop_lowest(waits)
        share = unseen_copies(public, own.counts, kind) / unseen
        counted.expected[riichi, period, CLASS_OF[kind]] += share


@routine
def _count_fold(
    view: View, model: Model, gone: int, working: Working, counted: EventCounts
) -> None:
    seat, costs, counts = view.own.seat, working.costs, view.own.counts
    random = price_danger(view, model, working.belief, costs)
    cheapest = second = np.inf
    squares = unseen = 0.0
    for kind in range(KINDS):
        tiles = unseen_copies(view.public, counts, kind)
        squares, unseen = squares + tiles * costs[kind] * costs[kind], unseen + tiles
        if counts[kind]:
            cheapest, second = min(cheapest, costs[kind]), min(second, max(cheapest, costs[kind]))
    before, working.random[seat] = working.random[seat], 0
    if before and random < 1.5 * before:  # a new threat is no test of the old tiles
        counted.foreseen += working.second[seat]
        counted.followed += cheapest * before / random
    if measure(view)[0] >= FOLDING and random:
        counted.random += random
        counted.spread += squares / unseen / random
        if costs[gone] == cheapest and counts[gone] == 1 and second < np.inf:
            working.second[seat], working.random[seat] = second, random


@routine
def _count(
    engine: Engine, events: Ints, model: Model, working: Working, counted: EventCounts
) -> None:
    public = engine.table.public
    erase(working)
    for row in range(len(events)):
        seat = events[row, 1]
        view = view_of(engine, seat)
        period = period_of(turn_of(view))
        if events[row, 0] == e.WON and events[row, 3] == NONE:
            riichi = int(public.riichi[seat] > 0)
            counted.drawn[riichi, period, CLASS_OF[KIND_OF[events[row, 2]]]] += 1
        if events[row, 0] != e.DISCARDED:
            apply_events(engine, events[row : row + 1])
            continue
        gone, threatened = KIND_OF[events[row, 2]], 0
        for other in range(4):
            threatened |= public.riichi[other] > 0
            if other != seat:
                _count_waits(view_of(engine, other), gone, counted)
        if not public.riichi[seat]:
            _count_fold(view, model, gone, working, counted)
            if may_declare(view):
                counted.able[threatened, period] += 1
                counted.declared[threatened, period] += (events[row, 3] & DECLARED) != 0
        apply_events(engine, events[row : row + 1])
        if not public.riichi[seat]:
            ready, claims = int(_legal_waits(view) != 0), working.claims[seat]
            counted.unready[threatened, claims, period] += 1 - working.ready[seat]
            counted.readied[threatened, claims, period] += ready - working.ready[seat]
            working.ready[seat], working.claims[seat] = ready, min(public.claims[seat], MOST_CLAIMS)


def _share(part: Any, whole: Any, otherwise: float = 0.0) -> Any:
    return np.where(whole > 0, part / np.maximum(whole, 1e-300), otherwise)


def _luck(games: Sequence[Game]) -> float:
    """The mean han from ura dora and ippatsu, in wins with riichi."""
    order, han, wins = games[0].rules.order, 0, 0
    for game in games if "riichi" in order else ():
        scored = game.events(e.SCORED)
        han += sum(times for _, _, number, times in scored if order[number] in LUCK)
        wins += sum(order[number].endswith("riichi") for number in scored[:, 2])
    return han / max(wins, 1)


def _sizes(games: Sequence[Game]) -> list[float]:
    """What discarders paid: the mean of each band in `SHARES`, ÷ the mean of all."""
    costs = [
        -paid
        for game in games
        for _, seat, paid, _ in game.events(e.PAID).tolist()
        if paid < 0 and seat in game.events(e.WON)[:, 3]
    ]
    paid_so_far = np.cumsum([0, *sorted(costs or [1])])
    shares_so_far = np.linspace(0, 1, len(paid_so_far))
    bands = np.diff(np.interp(np.cumsum([0, *SHARES]), shares_so_far, paid_so_far))
    return list(bands / SHARES / paid_so_far[-1])


def _claimed_by_period(counted: EventCounts) -> Floats:
    """Wins on discards in each period, ÷ what the whole hand's rates would give.

    A period with few wins leans on its neighbours, and on 1.
    """
    claimed, expected = counted["claimed"], counted["expected"]
    usual = expected * _share(claimed.sum(axis=1), expected.sum(axis=1))[:, None]
    found, foreseen = (
        np.convolve(wins.sum(axis=(0, 2)), [0.1, 1, 0.1], "same") + 5 for wins in (claimed, usual)
    )
    return found / foreseen


def rates_of(games: Sequence[Game]) -> dict[str, Any]:
    """Those of `decisions.rates.Rates` that are counted, rather than fitted."""
    counted, working, model = EventCounts(), Working(), model_for(games[0].rules)
    for game in games:
        _count(game.replay(0), np.ascontiguousarray(game.log, np.int64), model, working, counted)
    readied, unready = counted["readied"][0], counted["unready"][0]
    gets_ready = _share(readied.sum(axis=0), unready.sum(axis=0) + 20).clip(0)
    melded = np.append(0, _share(readied.sum(axis=1), unready.sum(axis=1) + 20).clip(0)[1:])
    unhindered = np.maximum(gets_ready, melded[:, None]) * counted["unready"][1]
    declares = _share(counted["declared"][0], counted["able"][0] + 20)
    expected, claimed, drawn = (
        counted[name].sum(axis=1) for name in ("expected", "claimed", "drawn")
    )
    silent, riichi = 3 * _share(claimed, expected)
    return {
        "gets_ready": gets_ready,
        "melded": melded,
        "ready_vs_riichi": _share(
            counted["readied"][1].sum(axis=0), unhindered.sum(axis=0), 1
        ).clip(0, 1),
        "declares": declares,
        "declares_vs_riichi": _share(
            counted["declared"][1].sum(), (declares * counted["able"][1]).sum(), 1
        ),
        "self_draws": _share(3 * drawn.sum(axis=1), expected.sum(axis=1), 1),
        "others_deal_in": 2 * _share(claimed.sum(axis=1), expected.sum(axis=1)),
        "sizes": _sizes(games),
        "dangerous": _share(counted["random"], counted["spread"], 1),
        "safer": _share(counted["followed"], counted["foreseen"], 1),
        "drawn_win": _share(3 * drawn.sum(axis=0), expected.sum(axis=0), 1),
        "claimed_win": silent,
        "claimed_in_riichi": _share(riichi, silent * (riichi > 0), 1),
        "claimed_by_period": _claimed_by_period(counted),
        "ura": _luck(games),
    }
