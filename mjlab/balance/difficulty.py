"""A pattern's difficulty N: it is one win in N, by combinations, calls, offers or frequency."""

import math
import numbers
import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from mjlab.balance.census import Census, census
from mjlab.balance.frequencies import shares
from mjlab.balance.worth import points_of
from mjlab.chances.offers.experiment import offers
from mjlab.chances.offers.question import beyond_the_wall
from mjlab.chances.offers.result import Offers
from mjlab.rules.patterns import Pattern, find
from mjlab.rules.rulesets import RuleSet, Shapes
from mjlab.runs.display import counted
from mjlab.runs.inputs import plain, unknown

MEASURES = ("offers", "combinations", "calls", "tenhou")
FEWEST_SIGHTINGS = 20  # wins that must show a pattern, for their count to price it


@dataclass(frozen=True, kw_only=True)
class Calls:
    """Weighs a hand by the ways to come by it, after a model by 蓝十 (蓝十魔改规则, 4th edition).

    A chow can be drawn, or claimed from one player for any of its three tiles: 4 ways. A pung can
    be claimed from three players: 10. Any of the 14 tiles can win, from any of four sources, and
    the set that it completes is not claimed. `special` multiplies the shapes that take no calls.
    """

    chow: float = 4
    pung: float = 10
    special: float = 1

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if not isinstance(value, numbers.Real) or not 1e-3 <= float(value) <= 1e6:
                raise ValueError(f"{name} must be a weight from 0.001 to a million, not {value!r}")

    @property
    def weights(self) -> list[float]:
        """For hands of 0 to 4 chows, and for the special shapes."""
        c, p = float(self.chow), float(self.pung)
        hands = [c**k * p ** (4 - k) * (2 + 3 * k / c + 3 * (4 - k) / p) for k in range(5)]
        return [4 * ways for ways in (*hands, 14 * self.special)]


NO_CALLS = Calls(chow=1, pung=1)


def model(by: Any) -> Calls | None:
    """The weights that a measure gives the census, or None if it is not made from the census."""
    if isinstance(by, Calls):
        return by
    if isinstance(by, str) and plain(by) in MEASURES:
        return {"combinations": NO_CALLS, "calls": Calls()}.get(plain(by))
    if isinstance(by, Offers) or hasattr(by, "frequencies"):
        return None
    named = isinstance(by, str) and not re.search(r"[./\\]", by) and not os.path.isfile(by)
    if named or not isinstance(by, str | os.PathLike | Mapping | pd.Series):
        raise ValueError(unknown("difficulty", by, MEASURES, "(or give a .csv of frequencies)"))
    return None


def offered(by: Any, *patterns: str | Pattern, **setting: Any) -> Offers | None:
    """The offers that a measure names or is, or None if it is another measure."""
    if isinstance(by, str) and plain(by) == "offers":
        by = offers(*patterns, **setting)
        if by.stopped:  # part of it is no answer
            raise KeyboardInterrupt
    return by if isinstance(by, Offers) else None


def weighed(tally: Census, calls: Calls, closed: Any = ()) -> pd.Series:
    """Each pattern's difficulty. Those that must be `closed` get no help from calls."""
    structures = tally.structures
    ways = structures @ calls.weights
    for name in closed:
        ways[name] = structures.loc[name] @ NO_CALLS.weights
    return (ways.iloc[-1] / ways.iloc[:-1].replace(0, np.nan)).rename("difficulty")


def difficulty(
    patterns: Any,
    by: Any = "offers",
    *,
    shapes: Shapes = "standard",
    seat: str = "S",
    round: str = "E",
) -> Any:
    """One win in how many shows this pattern; for a list of patterns, a series.

    `by` is "offers", or a result of `offers`; "combinations"; "calls", or a `Calls` with other
    weights; or else a table of frequencies: "tenhou", a CSV file, a dict of shares of wins, or the
    result of `play`.
    """
    one = isinstance(patterns, str | Pattern) or not hasattr(patterns, "__iter__")
    wanted = [patterns] if one else list(patterns)
    if calls := model(by):
        found = weighed(census(*wanted, shapes=shapes, seat=seat, round=round), calls)
        why = "no winning hand of these shapes shows it: pass other shapes=, or a rule set's name"
    elif measured := offered(by, *wanted, shapes=shapes, seat=seat, round=round):
        names = [find(name, measured.patterns).name for name in wanted] or list(measured.patterns)
        found = measured.frame.difficulty.reindex(list(dict.fromkeys(names)))
        why = "it was not offered in these shapes: pass other shapes=, or a rule set's name"
    else:
        known = shapes.patterns if isinstance(shapes, RuleSet) else {}
        named = {pattern.name: pattern for pattern in (find(name, known) for name in wanted)}
        found = from_frequencies(by, known | named).reindex(list(named))
        why = "the table of frequencies lacks it, or never saw it"
    if one and math.isnan(found.iloc[0]):
        raise ValueError(f"{found.index[0]} has no difficulty: {why}")
    return float(found.iloc[0]) if one else found


def from_frequencies(source: Any, known: dict[str, Pattern]) -> pd.Series:
    found = source.frequencies if hasattr(source, "frequencies") else shares(source, known)
    hard = (1 / found.replace(0, np.nan)).rename("difficulty")
    hard.attrs = found.attrs
    return hard


def difficulties(rules: RuleSet, by: Any, **winds: str) -> pd.DataFrame:
    """Each of a rule set's patterns: its `difficulty`, or a `note` on why it has none."""
    if calls := model(by):
        tally = census(shapes=rules, **winds)
        hard = weighed(tally, calls, [n for n in tally.patterns if rules.entries[n].closed])
        why = _why_uncounted
    elif measured := offered(by, shapes=rules, **winds):
        hard, why = measured.frame.difficulty, _why_unoffered
    else:
        hard, why = from_frequencies(by, rules.patterns), _why_unseen
    wins, hard = hard.attrs.get("wins", math.inf), hard.reindex(list(rules.entries))
    notes = pd.Series({name: _note(rules, name, wins / hard[name], why) for name in hard.index})
    return pd.DataFrame({"difficulty": hard.where(notes == ""), "note": notes})


def _note(rules: RuleSet, name: str, sightings: float, why: Callable[[Pattern], str]) -> str:
    entry = rules.entries[name]
    if entry.alone or entry.bonus:
        return "a bonus" if entry.bonus else "scores only alone"
    if not rules.values[name] or not points_of(rules, rules.values[name]):
        return "worth nothing"
    if sightings < FEWEST_SIGHTINGS - 0.5:
        return f"seen in only {counted(round(sightings), 'win')}"
    return why(entry.pattern) if math.isnan(sightings) else ""


def _why_uncounted(pattern: Pattern) -> str:
    return "no hand shows it" if pattern.structural else "depends on kongs or play"


def _why_unoffered(pattern: Pattern) -> str:
    cause = beyond_the_wall(pattern)
    return f"depends on {cause}" if cause else "never offered"


def _why_unseen(pattern: Pattern) -> str:
    return "not seen in the frequencies"
