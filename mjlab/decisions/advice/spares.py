"""Which spare tile should go first. A spare tile is one whose discard keeps the shanten.

Two things decide it that backward induction does not see. Both only reorder these discards: the
best of them keeps the value that the best had, since that is the value which was fitted to play.
"""

from typing import NamedTuple

import numpy as np

from mjlab.decisions.advice.evaluator import Evaluator, MoveValue
from mjlab.decisions.advice.rates import TRAITS
from mjlab.decisions.aims.plans import pung_values
from mjlab.decisions.danger.belief import CLASS_OF, CLASSES
from mjlab.hands.readings import HONORS
from mjlab.hands.tiles import kind
from mjlab.runs.arithmetic import dot, exp, log
from mjlab.runs.layout import Floats

CLOSE = 0.25  # the estimate's order is doubted within about this share of the best discard's worth
FAR = 3  # from this shanten up, the traits have weights of their own
TURNS_HELD = 1.5  # how much longer a spare tile stays in the hand, if it does not go now
SLIGHT = 0.03  # of the gain: a later cost below this, as on the first turns, should decide nothing
_SCALED = ("ready", "win", "gain", "loss", "ev")


class Spares(NamedTuple):
    """The spare tiles of an estimated hand that leave it some hope."""

    names: list[str]
    worths: Floats  # what the hand adds, after each, to one with no hope
    traits: Floats  # [name, trait]


def _role(evaluator: Evaluator, tile: int) -> str:
    """Connected, if the hand holds another copy or a neighbour within two; or else its class."""
    seen, first = evaluator.seen, tile - tile % 9
    counts = seen.hand.counts
    near = [tile] if tile >= HONORS else range(max(tile - 2, first), min(tile + 3, first + 9))
    if sum(counts[other] for other in near) > 1:
        return "connected"
    pungs = pung_values(seen.rules)[seen.own["seat"], seen.public["round"]]
    if tile >= HONORS and pungs[tile] > pungs[HONORS:].min() and evaluator.unseen[tile] >= 2:
        return "value_honor"
    return CLASSES[CLASS_OF[tile]]


def spares_of(evaluator: Evaluator, rows: dict[str, MoveValue]) -> Spares:
    kept = {name: row for name, row in rows.items() if row.shanten == evaluator.shanten}
    worths = {name: row.ev - evaluator.without_hope(kind(name)).ev for name, row in kept.items()}
    worths = {name: worth for name, worth in worths.items() if worth > 0 and kept[name].win > 0}
    best, traits = max(worths.values(), default=0), []
    for name, worth in worths.items():
        found = {"behind": min(1 - worth / best, CLOSE), "useful": log(max(kept[name].useful, 1))}
        found[_role(evaluator, kind(name))] = 1
        traits.append([found.get(trait, 0) for trait in TRAITS])
    return Spares(list(worths), np.array(list(worths.values())), np.array(traits, float))


def by_traits(evaluator: Evaluator, rows: dict[str, MoveValue]) -> dict[str, MoveValue]:
    """The estimate tells a good hand from a poor one, but ranks one hand's discards roughly.

    So each discard's worth is multiplied by exp(weights · traits), with weights fitted to play.
    """
    names, worths, traits = spares_of(evaluator, rows)
    if len(names) < 2:
        return rows
    shares = exp(dot(traits, evaluator.rates["ranking"][int(evaluator.shanten >= FAR)]))
    values = np.array([rows[name].ev for name in names])
    room = worths + (values.max() - values)  # the worth that would make each the best
    shares *= (room / (shares * worths)).min()
    scaled = {}
    for name, share in zip(names, shares.tolist()):
        base, row = evaluator.without_hope(kind(name))._asdict(), rows[name]._asdict()
        row |= {key: base[key] + share * (row[key] - base[key]) for key in _SCALED}
        row |= {key: min(row[key], 1.0) for key in ("ready", "win")}
        scaled[name] = MoveValue(**row)
    return rows | scaled


def by_later_danger(evaluator: Evaluator, rows: dict[str, MoveValue]) -> dict[str, MoveValue]:
    """A spare tile that stays must go later, when another opponent may be ready.

    So a hand that plays on lets a dangerous one go while it can, and keeps a safe one.
    """
    kept = {name: row for name, row in rows.items() if row.shanten == evaluator.shanten}
    if not kept:
        return rows
    best = max(kept.values(), key=lambda row: row.ev)
    spared = TURNS_HELD * best.ready * evaluator.outlook["later_costs"]
    top = max(row.ev + spared[kind(name)] for name, row in kept.items())
    for name, row in kept.items():
        later = float(top - best.ev - spared[kind(name)])
        kept[name] = row._replace(loss=row.loss + later, ev=row.ev - later, later=later)
    return rows | kept


def reordered(evaluator: Evaluator, rows: dict[str, MoveValue]) -> dict[str, MoveValue]:
    """Alone, or when only winning counts, the rows stand. A ready hand has no tile to spare."""
    if not evaluator.danger or evaluator.asked.to_win or evaluator.shanten < 1:
        return rows
    rows = rows if evaluator.searches else by_traits(evaluator, rows)
    gain = max(row.gain for row in rows.values())
    slight = evaluator.outlook["later_costs"].max() < SLIGHT * gain
    return rows if slight else by_later_danger(evaluator, rows)
