"""Find the minimum under which about as many hands are drawn as before."""

import math
from collections.abc import Callable

from mjlab.rules.rulesets import RuleSet
from mjlab.runs.intervals import Estimate, Z
from mjlab.studies.rebalancing.evidence import Wins

MOST_STEPS = 5  # from the first guess
_BARELY = 1.125  # a win of up to this many times the minimum only just meets it


def earned(rules: RuleSet, scored: tuple[str, ...]) -> int:
    """What these patterns add toward the minimum."""
    values = rules.values
    return sum(values[name] for name in scored if not rules.entries[name].bonus)


def first_guess(old: RuleSet, new: RuleSet, wins: Wins) -> tuple[int, int]:
    """A minimum, and the step to its neighbours.

    It is the median new total of the wins that only just met the old one.
    """
    ordinary = [
        v for n, v in new.values.items() if not (new.entries[n].bonus or new.entries[n].alone)
    ]
    step, least = math.gcd(*ordinary) or 1, old.settings["minimum"]
    barely = Wins(
        {one: count for one, count in wins.items() if earned(old, one) <= _BARELY * least}
    )
    totals = sorted(earned(new, scored) for scored in barely.elements())
    guess = totals[len(totals) // 2] if totals and least else least
    step *= max(guess // (8 * step), 1)
    guess = min(guess, new.settings["limit"] or guess)
    return guess - guess % step, step


def search(
    drawn_under: Callable[[int], Estimate],
    target: Estimate | None,
    guess: int,
    step: int,
    limit: int,
) -> tuple[int, dict[int, Estimate]]:
    """The minimum, and the share of drawn hands under each that was tried, its neighbours included.

    It steps from the guess until the share cannot be told from the target, or has passed it.
    With no target it keeps the guess.
    """
    tried = {guess: drawn_under(guess)}
    target = target or tried[guess]

    def gap(minimum: int) -> float:
        return tried[minimum].mean - target.mean

    def allowed(minimum: int) -> bool:
        return 0 <= minimum <= (limit or minimum)

    best, way = guess, -step if gap(guess) > 0 else step
    for _ in range(MOST_STEPS):
        if abs(gap(best)) <= Z * math.hypot(tried[best].error, target.error) or not allowed(
            best + way
        ):
            break
        tried[best + way] = drawn_under(best + way)
        if gap(best + way) * gap(best) <= 0:
            best = min(best, best + way, key=lambda minimum: abs(gap(minimum)))
            break
        best += way
    for neighbour in (best - step, best + step):
        if allowed(neighbour) and neighbour not in tried:
            tried[neighbour] = drawn_under(neighbour)
    return best, dict(sorted(tried.items()))
