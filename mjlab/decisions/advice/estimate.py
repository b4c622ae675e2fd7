"""What a hand is worth when its wins lie beyond the search: a regression on its aims.

The aims give each discard a rough chance and prize. With x for the `Terms` of those,

    win   = logistic(weights · x), and the chance to get ready likewise
    prize = the cheapest legal win + a typical win × exp(weights · x)
    loss  = a fold's loss + win × (exposed × the next turn's danger − spared × a fold's loss)

The weights are fitted to play-outs of good discards, and so give the level of the aims' best one.
Any other gets no more than the aims' share of that. Those shares are rough, so the discards go in
the textbook's order unless one is clearly better.
"""

import functools
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from mjlab.decisions.aims.plans import Plan
from mjlab.decisions.aims.valuation import KEPT, Valuation, value_hand
from mjlab.decisions.danger.models import nearest
from mjlab.game.suits import swap_tiles, swaps
from mjlab.game.view import View
from mjlab.hands.tiles import mask_of
from mjlab.rules.rulesets import RuleSet
from mjlab.runs import files
from mjlab.runs.arithmetic import dot, exp, log, total
from mjlab.runs.layout import Floats, Ints

FILE, VERSION = Path(__file__).with_name("estimate.json"), 1
HASTES = 0.7, 100.0  # what any win is worth to the aims, in typical wins: for gain, and for speed
STEP_BACK = 0.5  # what is left of an aim after a step back
FAINT = 0.15  # see `Shortlist`
# The share by which a discard must be better, to go ahead of the textbook's first choice. It is
# set by hand, and is small where a minimum demands a pattern, of which the textbook knows nothing.
CLEARLY_BETTER, WITH_A_MINIMUM = 0.12, 0.03


class Prospects(NamedTuple):
    """What the aims say of some discards."""

    chances: Floats
    prizes: Floats  # the mean gain from a win at a table
    values: Floats  # by which the aims rank them
    missing: Floats  # the tiles that the best aim lacks
    patterns: Ints  # that aim's, by its number in the rule set


class Terms(NamedTuple):
    base: Any
    log_chance: Any
    log_prize: Any  # in typical wins
    long_shot: Any  # the product of those two: a large prize far off pays less than it promises
    missing: Any
    shanten: Any
    log_draws: Any
    is_open: Any
    danger: Any  # ten times the chance that the next discard would deal in


class Weights(NamedTuple):
    win: Floats
    ready: Floats
    prize: Floats
    spared: float
    exposed: float
    clearly_better: float

    def forecast(
        self, terms: Floats, hopes: Prospects, places: Ints, cheapest: float, typical: float
    ) -> tuple[Floats, Floats, Floats]:
        """Each discard's chances to be ready and to win, and its prize."""
        win, ready = (1 / (1 + exp(-dot(terms, weights))) for weights in (self.win, self.ready))
        prizes = cheapest + typical * exp(dot(terms, self.prize))
        # Of discards that the aims rank alike, any may stand for the best.
        best = np.argmax(np.where(hopes.values == hopes.values.max(), win * prizes, 0))
        most = win[best] * prizes[best] * hopes.values / max(hopes.values[best], 1e-300)
        win = np.minimum(win, win[best] * hopes.chances / max(hopes.chances[best], 1e-300))
        prizes = np.clip(most / np.maximum(win, 1e-300), cheapest, prizes)
        shares = 1 - self.clearly_better * places / (places + 1)
        return shares * np.maximum(ready, win), shares * win, prizes


@functools.cache
def fitted() -> dict[str, Any]:
    return files.read_json(FILE, "estimate", VERSION)


@functools.lru_cache(maxsize=64)
def weights_for(rules: RuleSet, opposed: bool) -> Weights:
    """Rules of one's own borrow the weights that were fitted with their players' constants.

    Alone they lie halfway to those of the rule set with a like minimum.
    """
    every = fitted()["at a table" if opposed else "alone"]
    one, other = (every[nearest(rules, every, by_pace=by_pace)] for by_pace in (not opposed, False))
    numbers: dict[str, Any] = {key: np.add(one[key], other[key]) / 2 for key in one}
    margin = WITH_A_MINIMUM if rules.settings["minimum"] > 1 else CLEARLY_BETTER
    return Weights(**numbers, clearly_better=margin)


def prospects(
    rules: RuleSet, view: View, plan: Plan, kinds: list[int], haste: float, alone: bool
) -> Prospects:
    """For these discards, or for `KEPT`. It is a mean over the ways to swap the suits."""
    valuation, swapped = Valuation(), view._replace(public=view.public.copy(), own=view.own.copy())
    valuation["alone"], valuation["step_back"] = alone, STEP_BACK
    valuation["shortlist"]["faint"], found = FAINT, []
    for swap in reversed(swaps(rules)):  # the last leaves the suits as they are
        swap_tiles(view.public, view.own, swap, swapped.public, swapped.own)
        moved = kinds if kinds == [KEPT] else swap[kinds].tolist()
        value_hand(swapped, plan, haste, mask_of(moved), valuation)
        found.append([valuation[name][moved] for name in ("wins", "gains", "values", "missing")])
    in_order = np.sort(found, axis=0, kind="stable")  # so that swapped suits round alike
    chances, gains, values, missing = total(in_order, axis=0) / len(found)
    patterns = plan["aims"]["pattern"][valuation["aims"][kinds]]
    return Prospects(chances, gains / np.maximum(chances, 1e-300), values, missing, patterns)


def terms_of(
    hopes: Prospects, shantens: Ints, typical: float, draws: int, is_open: bool, risk: float
) -> Floats:
    """[discard, term]."""
    log_chance, log_prize = log(hopes.chances + 1e-5), log(np.maximum(hopes.prizes / typical, 0.05))
    terms = Terms(
        base=1,
        log_chance=log_chance,
        log_prize=log_prize,
        long_shot=log_chance * np.maximum(log_prize, 0) / 3,
        missing=np.where(hopes.chances > 0, hopes.missing, shantens + 1),
        shanten=shantens,
        log_draws=log(draws + 1.0),
        is_open=is_open,
        danger=10 * risk,
    )
    return np.column_stack(np.broadcast_arrays(*terms)).astype(float)
