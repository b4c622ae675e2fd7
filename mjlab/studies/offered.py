"""Stored results of the offer experiment: the shipped rule sets, and other numbers of turns."""

from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from mjlab.chances.offers import stored
from mjlab.chances.offers.experiment import offers, overlaps
from mjlab.rules.rulesets import PARTIAL, SHIPPED
from mjlab.runs import files
from mjlab.runs.afresh import afresh
from mjlab.runs.executors import Executor
from mjlab.runs.progress import note
from mjlab.studies.stored import Outcome, Runs, Study

LENGTHS = (1, 3, 6, 9, 12, 15, 18)  # turns
PATTERNS = (
    *("seven_pairs", "all_triplets", "mixed_one_suit", "pure_one_suit", "big_three_dragons"),
    *("big_four_winds", "four_identical_sequences"),
)


def store_offers(*, workers: int | None = None, executor: Executor = None) -> Path:
    """The stored file is replaced only when all has been measured."""
    files.check_writable(stored.PATH, overwrite=True)
    results = {}
    with afresh():
        for rules in SHIPPED + PARTIAL:
            note(f"Offers under {rules}")
            found = offers(shapes=rules, workers=workers, executor=executor)
            overlaps(found, workers=workers, executor=executor)
            results[found.setting] = stored.known(found.setting)
    return files.write(stored.PATH, stored.text_of(results), overwrite=True)


def _measure(turns: int, patterns: int, **how: Any) -> Outcome:
    found = offers(*PATTERNS[:patterns], shapes="riichi", turns=turns, error=0.03, **how)
    if found.stopped:
        raise KeyboardInterrupt
    chances = found.frame.chance.to_dict()
    return Outcome(chances, 1, dict(list(chances.items())[:2]))


def _by_turns(runs: Runs) -> pd.DataFrame:
    """Each pattern's chance in riichi's shapes, to 3%: a column for each number of turns."""
    work = {turns: partial(_measure, turns) for turns in LENGTHS}
    return pd.DataFrame({n: runs.run(f"{n} turns", work[n], len(PATTERNS), seed=1) for n in work})


BY_TURNS = Study("turns", _by_turns)
