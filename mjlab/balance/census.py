"""Exact counts over every winning hand of 14 tiles, without kongs or flowers."""

import functools
import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from mjlab.balance import kernels
from mjlab.balance.kernels import COMBINATIONS, HANDS, MEASURES, SCORED, STRUCTURES
from mjlab.balance.parts import FORMS, parts
from mjlab.hands.hand import Hand
from mjlab.hands.shapes import SHAPES
from mjlab.rules import schema
from mjlab.rules.entries import Entry
from mjlab.rules.features import BIT, EAST, ROUND_WIND, SEAT_WIND
from mjlab.rules.patterns import ANY_WIN, Pattern, all_of_them, find
from mjlab.rules.record import RuleRecord
from mjlab.rules.rulesets import MAX_PATTERNS, RuleSet, Shapes, shapes_of
from mjlab.rules.wins import wind
from mjlab.runs.cache import cached_arrays
from mjlab.runs.chunks import Counts, Job, run
from mjlab.runs.display import Parts, Report
from mjlab.runs.inputs import whole_number
from mjlab.runs.streams import MAX_SEED

CHUNKS = 32
_LIMITS = ("limit", "limit_hands", "limit_hands_from")


@dataclass(frozen=True, repr=False, eq=False)
class Census(Report):
    """How many winning hands show each pattern, and each two on one reading."""

    patterns: dict[str, Pattern]
    sums: Counts  # [pattern, pattern, structure, measure]; the last pattern is ANY_WIN

    def _table(self, measure: int) -> pd.DataFrame:
        names = list(self.patterns)
        return pd.DataFrame(self.sums[:-1, :-1, :, measure].sum(axis=2), names, names)

    @property
    def wins(self) -> int:
        """All the winning combinations."""
        return int(self.sums[-1, -1, :, COMBINATIONS].sum())

    @property
    def frame(self) -> pd.DataFrame:
        """Each pattern's distinct hands and combinations."""
        columns = {"hands": self._table(HANDS), "combinations": self._table(COMBINATIONS)}
        return pd.DataFrame({k: np.diag(v) for k, v in columns.items()}, list(self.patterns))

    @property
    def overlaps(self) -> pd.DataFrame:
        """The combinations that show each two patterns on one reading."""
        return self._table(COMBINATIONS)

    @property
    def scored(self) -> pd.DataFrame:
        """The combinations whose best reading scores both, after the rule set's exclusions."""
        return self._table(SCORED)

    @property
    def structures(self) -> pd.DataFrame:
        """Combinations by their fewest chows, with a last row for all wins."""
        columns = [*range(STRUCTURES - 1), "special"]
        cells = np.einsum("iis->is", self.sums[..., COMBINATIONS])
        return pd.DataFrame(cells, [*self.patterns, ANY_WIN.name], columns)

    def _parts(self) -> Parts:
        return [f"Of {self.wins:,} winning combinations:", self.frame.map("{:,}".format)]


def count(
    *patterns: str | Pattern,
    shapes: Shapes | None = None,
    distinct: bool = False,
    seat: str = "S",
    round: str = "E",
) -> int:
    """The 14-tile combinations that show all these patterns on one reading; with none, all wins.

    `shapes` is a shape, a list of them, or a rule set; by default, four sets and a pair. With
    `distinct`, hands that differ only in which copies they hold count as one.
    """
    sums = _sums(_all_at_once(patterns, shapes), _winds(seat, round))
    if shapes is None and not sums.any():
        _refuse_other_shapes(patterns, seat=seat, round=round)
    return int(sums[0, 0, :, HANDS if distinct else COMBINATIONS].sum())


def census(
    *patterns: str | Pattern, shapes: Shapes | None = None, seat: str = "S", round: str = "E"
) -> Census:
    """Count several patterns and all their pairs in one pass.

    With no patterns and a rule set for `shapes`, these are all its structural patterns.
    """
    if len(patterns) > MAX_PATTERNS:
        raise ValueError(f"a census counts at most {MAX_PATTERNS} patterns, not {len(patterns)}")
    names, rules = _shapes(shapes)
    limits = {}
    if patterns or rules is None:
        found = [_structural(pattern, rules) for pattern in patterns]
        entries = {pattern.name: _entry(pattern) for pattern in found}
    else:
        values, limits = rules.values, {key: rules.settings[key] for key in _LIMITS}
        kept = {n: e for n, e in rules.entries.items() if e.pattern.structural and values[n]}
        entries = {
            name: entry._replace(
                value=values[name],
                double=False,
                excludes=tuple(other for other in entry.excludes if other in kept),
                less={other: n for other, n in entry.less.items() if other in kept},
            )
            for name, entry in kept.items()
        }
    entries[ANY_WIN.name] = _entry(ANY_WIN)._replace(alone=True)
    counted = _rules(entries, names, **limits)
    order = [counted.order.index(name) for name in entries]
    sums = _sums(counted, _winds(seat, round))[np.ix_(order, order)]
    tally = Census({name: entry.pattern for name, entry in list(entries.items())[:-1]}, sums)
    if shapes is None:
        unseen = [tally.patterns[name] for name in tally.frame.query("hands == 0").index]
        _refuse_other_shapes(unseen, seat=seat, round=round)
    return tally


def examples(
    *patterns: str | Pattern,
    n: int = 3,
    seed: int = 0,
    shapes: Shapes = "standard",
    seat: str = "S",
    round: str = "E",
) -> list[Hand]:
    """Random hands that show all these patterns, every combination being equally likely."""
    n, seed = whole_number(n, "n", 1, 100_000), whole_number(seed, "seed", 0, MAX_SEED)
    rules, winds = _all_at_once(patterns, shapes), _winds(seat, round)
    if not (total := int(_sums(rules, winds)[0, 0, :, COMBINATIONS].sum())):
        raise ValueError(f"no winning hand of these shapes shows {rules.order[0]}")
    marks = np.random.default_rng(seed).integers(total, size=n)
    # One pass, but as a job, so that Stop need not wait for it.
    job = Job(_draw, (rules.record, winds, np.sort(marks)), seed=0, size=1, chunk=1, unit="passes")
    drawn = run(job).counts[marks.argsort(kind="stable").argsort(kind="stable")]
    return [Hand(tuple(counts)) for counts in ((drawn[:, :, None] & BIT) != 0).sum(axis=1)]


def _winds(seat: str, round: str) -> tuple[int, int]:
    return wind(seat, "seat"), wind(round, "round")


def _refuse_other_shapes(patterns: Sequence[str | Pattern], **winds: str) -> None:
    """Where no shapes were named, a count of 0 must not hide that a pattern needs another one."""
    for pattern in patterns:
        shown = (one for one in SHAPES if count(pattern, shapes=one, distinct=False, **winds))
        if (shape := next(shown, "standard")) != "standard":
            raise ValueError(
                f"no hand of four sets and a pair shows {_structural(pattern, None).name}: "
                f'pass shapes="{shape}", or a rule set\'s name'
            )


def _shapes(given: Shapes | None) -> tuple[tuple[str, ...], RuleSet | None]:
    names, rules = shapes_of("standard" if given is None else given)
    if rules and rules.settings["sets"] != 4:
        raise ValueError(
            f"{rules.name} wins with 17 tiles, and the census is of 14: measure it with offers()"
        )
    return names, rules


def _structural(name: str | Pattern, rules: RuleSet | None) -> Pattern:
    pattern = find(name, rules.patterns if rules else {})
    if not pattern.structural:
        raise ValueError(
            f"{pattern.name} depends on kongs or the course of play, so it has no count: "
            "measure it with offers(), or take its difficulty from a table of frequencies"
        )
    return pattern


def _entry(pattern: Pattern) -> Entry:
    return Entry(pattern, **schema.defaults(schema.ENTRY))._replace(value=1)


def _rules(entries: dict[str, Entry], shapes: Sequence[str], **limits: Any) -> RuleSet:
    return RuleSet(schema.defaults(schema.SETTINGS) | {"shapes": shapes} | limits, entries)


def _all_at_once(patterns: Sequence[str | Pattern], shapes: Shapes | None) -> RuleSet:
    names, rules = _shapes(shapes)
    found = [_structural(pattern, rules) for pattern in patterns] or [ANY_WIN]
    both = all_of_them(found, " with ".join(pattern.name for pattern in found))
    return _rules({both.name: _entry(both)}, names)


def _sums(rules: RuleSet, winds: tuple[int, int]) -> Counts:
    key = hashlib.sha256(rules.record.tobytes() + bytes(winds)).hexdigest()[:24]
    compute = functools.partial(_count, rules.record, winds)
    return cached_arrays(__name__, key, compute)["sums"]


def _count(record: RuleRecord, winds: tuple[int, int]) -> dict[str, Counts]:
    parts()  # once, before the threads all ask for it
    job = Job(count_chunk, (record, winds), seed=0, size=CHUNKS, chunk=1, unit="shares")
    tally = run(job, whole=True)  # part of a census is no answer
    return {"sums": np.maximum(tally.counts, tally.counts.swapaxes(0, 1))}


def count_chunk(
    seed: int, number: int, size: int, record: RuleRecord, winds: tuple[int, int]
) -> Counts:
    return _survey(record, winds, number, CHUNKS, np.zeros(0, np.int64))[0]


def _draw(
    seed: int, number: int, size: int, record: RuleRecord, winds: tuple[int, int], marks: Counts
) -> Counts:
    return _survey(record, winds, 0, 1, marks)[1]


def _survey(
    record: RuleRecord, winds: tuple[int, int], chunk: int, chunks: int, marks: Counts
) -> tuple[Counts, Counts]:
    work = kernels.CensusScratch()
    work["sheet"]["registers"][[SEAT_WIND, ROUND_WIND]] = BIT[EAST + np.array(winds)]
    forms = sum(forms for shape, forms in FORMS.items() if record["shapes"] & shape)
    size = int(record["patterns"])
    sums = np.zeros((size, size, STRUCTURES, MEASURES), np.int64)
    drawn = np.zeros((len(marks), 4), np.int64)
    share, sample = kernels.Share(forms, chunk, chunks), kernels.Draws(marks, drawn)
    kernels.survey(parts(), record, share, work, sums, sample)
    return sums, drawn
