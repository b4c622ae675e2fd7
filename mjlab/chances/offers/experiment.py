"""The offer experiment: how often could a seat that knew the whole wall finish a pattern?"""

import contextlib
import numbers
from collections.abc import Sequence

import numpy as np
import pandas as pd

from mjlab.chances.offers import stored
from mjlab.chances.offers.estimate import Chance, refine, shares_beside
from mjlab.chances.offers.question import TURNS, beyond_the_wall, measurable, read_setting
from mjlab.chances.offers.result import ANY, Offers
from mjlab.rules.patterns import ANY_WIN, Pattern, all_of_them
from mjlab.rules.rulesets import MAX_PATTERNS, RuleSet, Shapes
from mjlab.runs.executors import Executor, pool
from mjlab.runs.inputs import Number, whole_number
from mjlab.runs.progress import note, one_bar
from mjlab.runs.streams import MAX_SEED

FINEST = 0.001  # the least error that can be asked for


def offers(
    *patterns: str | Pattern,
    shapes: Shapes = "standard",
    turns: Number = TURNS,
    claims: bool = True,
    seat: str = "S",
    round: str = "E",
    error: float = stored.ERROR,
    seed: int = stored.SEED,
    workers: int | None = None,
    executor: Executor = None,
    together: bool = False,
) -> Offers:
    """The chance that a shuffled wall offers each pattern within `turns`. See docs/chances.md.

    `shapes` is a shape, a list of them, or a rule set. With a rule set and no patterns, these are
    all of its patterns that the experiment can measure. `error` is the relative standard error to
    reach. `together` adds a row for all the patterns in one hand. Stop returns what is finished.
    """
    setting, rules = read_setting(shapes, turns, claims, seat, round)
    if not isinstance(error, numbers.Real) or not FINEST <= float(error) < 1:
        raise ValueError(f"error must be at least {FINEST} and under 1, such as 0.1, not {error!r}")
    seed, wanted = whole_number(seed, "seed", 0, MAX_SEED), _wanted(patterns, rules, together)
    with pool(workers, executor):  # refuse a bad one even if all is known
        known = stored.known(setting, error, seed).chances
    chances: dict[str, Chance] = {}
    where = {"workers": workers, "executor": executor}
    bar = one_bar(len(wanted) + 1, "patterns") if len(wanted) > 1 else contextlib.nullcontext()
    try:
        with bar as progress:
            for name, pattern in {ANY: ANY_WIN, **wanted}.items():
                if pattern.when not in known:
                    for chances[name] in refine(pattern, setting, error, seed, where):
                        pass  # Stop keeps the last round's estimate
                    known[pattern.when] = chances[name]
                chances[name] = known[pattern.when]
                if progress is not None:
                    progress.update()
    except KeyboardInterrupt:
        if not chances:
            raise
        note("Stopped: the chances so far are kept, and the last may be rougher than was asked.")
        return Offers(setting, float(error), seed, wanted, chances, stopped=True)
    return Offers(setting, float(error), seed, wanted, chances)


def _wanted(
    patterns: Sequence[str | Pattern], rules: RuleSet | None, together: bool
) -> dict[str, Pattern]:
    if len(patterns) > MAX_PATTERNS:
        raise ValueError(f"offers measures at most {MAX_PATTERNS} patterns, not {len(patterns)}")
    if rules and not patterns:
        patterns = [pattern for pattern in rules.patterns.values() if not beyond_the_wall(pattern)]
    wanted: dict[str, Pattern] = {}
    for pattern in (measurable(given, rules) for given in patterns):
        if pattern.name == ANY or wanted.get(pattern.name, pattern).when != pattern.when:
            raise ValueError(f"two rows would be named {pattern.name}: rename your pattern")
        wanted[pattern.name] = pattern
    if together and len(wanted) > 1:
        both = all_of_them(list(wanted.values()), " with ".join(wanted))
        wanted[both.name] = both
    for pattern in wanted.values():
        pattern.bytecode  # noqa: B018  (refuse now what cannot be assembled)
    return wanted


def overlaps(
    found: Offers, *, workers: int | None = None, executor: Executor = None
) -> pd.DataFrame:
    """The chance that the wall offers each two of these patterns in one hand.

    It is the rarer one's chance, times the share of its walls that offer both. That share's
    standard error is 0.025 at most. A pair that is rare beside both of its patterns comes out
    as 0: measure such a pair with `offers(a, b, together=True)`.
    """
    if found.stopped:
        raise KeyboardInterrupt
    chances, patterns = found.chances, found.patterns
    possible = [name for name in patterns if chances[name].mean > 0]
    rarest_first = sorted(possible, key=lambda name: (chances[name].mean, patterns[name].when))
    known = stored.known(found.setting, found.error, found.seed).beside
    both = pd.DataFrame(0.0, list(patterns), list(patterns))
    where = {"workers": workers, "executor": executor}
    with one_bar(len(possible), "patterns") as bar:
        for number, name in enumerate(rarest_first):
            pattern, commoner = patterns[name], rarest_first[number + 1 :]
            pairs = {(pattern.when, patterns[other].when): patterns[other] for other in commoner}
            if new := {pair: other for pair, other in pairs.items() if pair not in known}:
                sample = chances[name], found.setting, found.seed
                known.update(zip(new, shares_beside(pattern, list(new.values()), *sample, where)))
            shares = [known[pattern.when, patterns[other].when] for other in commoner]
            row = chances[name].mean * np.array([1, *shares])
            both.loc[name, [name, *commoner]] = both.loc[[name, *commoner], name] = row
            bar.update()
    return both
