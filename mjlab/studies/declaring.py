"""What it costs a riichi that the other players can see it."""

import numpy as np
import pandas as pd

from mjlab.game.position import Position
from mjlab.rules.rulesets import Rules, RuleSet, ruleset
from mjlab.runs.chunks import Job, run
from mjlab.runs.executors import Executor
from mjlab.runs.inputs import Number, whole_number
from mjlab.runs.intervals import BATCHES
from mjlab.runs.layout import Floats
from mjlab.runs.streams import MAX_SEED
from mjlab.studies.rollouts import Rollouts, among_balanced
from mjlab.table.play import MAX_HANDS

CHUNK = 100
COLUMNS = ["declarations", "seen", "unseen"]


def declarations(
    rules: Rules,
    hands: Number,
    *,
    seed: int = 0,
    workers: int | None = None,
    executor: Executor = None,
) -> pd.DataFrame:
    """One `balanced` player's gains after each riichi that is the first at its table, by batch.

    Each is rolled out twice on the same shuffles: `seen`, and `unseen`, in which the other three
    play as if it had not declared. Stop keeps nothing.
    """
    rules, hands = ruleset(rules), whole_number(hands, "hands", 1, MAX_HANDS)
    if not rules.settings["play.riichi"]:
        raise ValueError(f"{rules.name} has no riichi to declare")
    job = Job(_chunk, (rules,), whole_number(seed, "seed", 0, MAX_SEED), hands, CHUNK, "hands")
    totals = run(job, workers=workers, executor=executor, whole=True).counts
    return pd.DataFrame(totals, columns=COLUMNS).rename_axis("batch").reset_index()


def _chunk(seed: int, number: int, hands: int, rules: RuleSet) -> Floats:
    totals, rollouts = np.zeros((BATCHES, len(COLUMNS))), Rollouts(rules, seed, number)

    def watch(seen: Position) -> None:
        if str(seen.suggestion).startswith("riichi") and not seen.riichi:
            rollouts.fork_at(session.engine.table)
            gains = (rollouts.outcome(unseen=unseen).gain for unseen in (False, True))
            totals[session.loop["hand"] // session.loop["repeats"] % BATCHES] += 1, *gains

    session = among_balanced(rules, watch, seed)
    list(session.games(number * CHUNK, hands))
    return totals
