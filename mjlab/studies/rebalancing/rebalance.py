"""Reprice a rule set, mend its over-rewarded pairs, set its minimum, and play-test it."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from mjlab.balance.difficulty import model
from mjlab.balance.pricing import Priced
from mjlab.rules.rulesets import Rules, ruleset
from mjlab.runs.executors import Executor, pool
from mjlab.runs.inputs import Number, whole_number
from mjlab.runs.streams import MAX_SEED
from mjlab.studies.playtest import play_test
from mjlab.studies.rebalancing import minimum as minimums
from mjlab.studies.rebalancing.evidence import Sample, by_measure, with_play
from mjlab.studies.rebalancing.overpaid import (
    Judge,
    Mended,
    chances_together,
    mend_worst,
    shares_over,
)
from mjlab.studies.rebalancing.prices import Choices
from mjlab.studies.rebalancing.result import Rebalanced
from mjlab.table.play import MAX_RECORDED

HANDS, MENDS = 3000, 12
MOST_MENDS = 100
LONGER = 4  # the original is played this many times as long, to see its rare patterns


@dataclass(frozen=True)
class Request:
    choices: Choices
    difficulty: Any = "offers"
    minimum: int | None = None
    mends: int = MENDS
    hands: int = HANDS
    seed: int = 0


def rebalance(
    rules: Rules,
    *,
    scale: Any = None,
    difficulty: Any = "offers",
    seed: int = 0,
    workers: int | None = None,
    executor: Executor = None,
    pins: Mapping[Any, Number] | None = None,
    base: float = 2,
    per: float = 10,
    unit: float | None = None,
    minimum: Number | None = None,
    mends: Number = MENDS,
    hands: Number = HANDS,
) -> Rebalanced:
    """A rule set priced by log₂F = log₁₀N, with a play-test of it. See docs/rebalancing.md.

    Values lie on `scale`, by default the rule set's own tiers, except those in `pins`. `base` and
    `per` replace the law's 2 and 10. Up to `mends` over-rewarded pairs and triples are mended. A
    `minimum` is proposed unless one is given. Each trial plays `hands`. Stop keeps nothing.
    """
    rules = ruleset(rules)
    model(difficulty)  # refuse an unknown one now
    if minimum is not None:
        minimum = whole_number(minimum, "minimum", 0, rules.settings["limit"] or 100_000)
    plan = Request(
        Choices(rules, scale, base, per, unit, pins),
        difficulty,
        minimum,
        whole_number(mends, "mends", 0, MOST_MENDS),
        whole_number(hands, "hands", 100, MAX_RECORDED // LONGER),
        whole_number(seed, "seed", 0, MAX_SEED),
    )
    with pool(workers, executor):  # and bad workers
        return _rebalance(plan, {"workers": workers, "executor": executor})


def _rebalance(plan: Request, where: dict[str, Any]) -> Rebalanced:
    choices, old, hands, seed = plan.choices, plan.choices.rules, plan.hands, plan.seed
    evidence = by_measure(old, plan.difficulty, where)
    choices.price(evidence.difficulty)  # refuse pins that cannot be kept, before any play
    listed = Sample.play(old, LONGER * hands, hands, seed=seed, **where)
    evidence = with_play(evidence, listed)
    price = functools.cache(functools.partial(choices.price, evidence.difficulty))

    guess, step = minimums.first_guess(old, price().rules, listed.wins)
    guess = guess if plan.minimum is None else plan.minimum
    repriced = Sample.play(price(guess).rules, hands, hands, seed=seed, **where)
    chances = chances_together(old, repriced.wins, where)

    @functools.cache
    def mended(minimum: int) -> Mended:
        judge = Judge(price(minimum).rules, chances, choices.base, choices.per)
        return mend_worst(judge, repriced.wins, choices.tiers, plan.mends)

    def drawn_under(minimum: int) -> Any:
        return Sample.play(mended(minimum).rules, hands, seed=seed, **where).drawn

    limit, fixed = old.settings["limit"], plan.minimum is not None
    best, tried = minimums.search(drawn_under, None if fixed else listed.drawn, guess, step, limit)
    new = mended(best).rules.derive(name=f"{old.name[:180]} (rebalanced)")
    as_listed = Judge(old, chances, choices.base, choices.per).verdicts(listed.wins)
    over = {
        "as listed": shares_over(listed.wins, as_listed),
        "repriced": mended(best).before,
        "mended": mended(best).after,
    }
    drawn = pd.DataFrame([one.interval for one in tried.values()], list(tried)).clip(0, 1)
    return Rebalanced(
        original=old,
        rules=new,
        unmended=price(best).rules,
        seed=seed,
        unit=choices.unit_for(evidence.difficulty),
        tiers=choices.tiers,
        drawn=listed.drawn,
        wins=listed.wins,
        play_test=play_test(old, new, hands, seed=seed ^ 1, **where),  # on walls that chose nothing
        _frame=table_of(choices, evidence, price(best)),
        _mends=mended(best).frame,
        _over=pd.DataFrame(over).T,
        _minimums=drawn.rename(columns={"mean": "drawn"}).rename_axis("minimum"),
    )


def table_of(choices: Choices, evidence: pd.DataFrame, priced: Priced) -> pd.DataFrame:
    """The old and new values beside the evidence, with a note on each that departs from it."""
    table = pd.DataFrame({"old": choices.rules.values, "new": priced.rules.values}).join(evidence)
    moved = table.index[(table.source == "kept") & (table.old != table.new)]
    notes = dict.fromkeys(moved, "moved to the nearest tier") | priced.notes
    for name, note in notes.items():
        table.loc[name, "note"] = "; ".join(filter(None, [table.note[name], note]))
    table.loc[moved, "source"] = "adjusted"
    table.loc[list(choices.pinned), ["source", "note"]] = "pinned", "pinned"
    return table.rename_axis("pattern")
