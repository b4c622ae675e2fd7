"""One chunk of the offer experiment: weighted walls that offer a pattern, and their sums."""

import functools
import threading
from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mjlab.chances.offers.planting import (
    ImportanceSampler,
    Target,
    WeightedSample,
    list_targets,
    plant_walls,
)
from mjlab.chances.offers.question import Setting, question_of
from mjlab.chances.offers.records import TILES, Question
from mjlab.chances.offers.search import Work, mark_offered, shuffle
from mjlab.rules.patterns import Pattern, all_of_them
from mjlab.rules.rulesets import MAX_PATTERNS
from mjlab.runs.arithmetic import total
from mjlab.runs.chunks import stoppable
from mjlab.runs.layout import Floats, Ints, Rows
from mjlab.runs.streams import streams

MAX_TARGETS = 12_000_000  # rows of 32 bytes; only those that are used take memory
TOO_MANY = -1


class Sampler(NamedTuple):
    pattern: Pattern
    setting: Setting
    planted: bool

    @property
    def chunk(self) -> int:
        """Walls in a chunk. Changing these changes every seed's result."""
        return 5_000 if self.planted else 1_000


def _until_stop(work: Work) -> AbstractContextManager[None]:
    def halt() -> None:
        work["search"]["stopped"] = True

    return stoppable(halt)


def offered(question: Question, walls: Ints, work: Work | None = None) -> NDArray[np.bool_]:
    """Which of these walls, each a row of kinds, offer the pattern."""
    found, work = np.zeros(len(walls), bool), Work() if work is None else work
    with _until_stop(work):
        mark_offered(question, walls, work, found)
    return found


@functools.lru_cache(maxsize=MAX_PATTERNS + 1)
def _question(setting: Setting, *patterns: Pattern) -> Question:
    """Of these patterns in one hand. Every chunk of a run asks the same ones."""
    return question_of(all_of_them(patterns, "both") if patterns[1:] else patterns[0], setting)


_listing = threading.Lock()  # the threads of a run all want the same targets


@functools.lru_cache(maxsize=1)
def _targets(pattern: Pattern, setting: Setting) -> Rows[Target] | None:
    targets, work = Target.rows(MAX_TARGETS), Work()
    with _until_stop(work):
        count = list_targets(question_of(pattern, setting), work, targets)
    return None if count == TOO_MANY else targets[:count]


def count_targets(seed: int, number: int, size: int, pattern: Pattern, setting: Setting) -> Ints:
    """How many rows of readings might show the pattern, or TOO_MANY."""
    with _listing:
        targets = _targets(pattern, setting)
    return np.array([TOO_MANY if targets is None else len(targets)])


def weighted_sample(sampler: Sampler, seed: int, number: int, size: int) -> WeightedSample:
    """Those of a chunk's walls that offer the pattern. Their weights add up to size × chance."""
    question, stream = _question(sampler.setting, sampler.pattern), streams(seed, number, 1)[:, 0]
    walls, weights = np.zeros((size, TILES), np.int8), np.ones(size)
    if not sampler.planted:
        shuffle(stream, walls)
        kept = offered(question, walls)
        return WeightedSample(walls[kept], weights[kept])
    with _listing:
        targets = _targets(sampler.pattern, sampler.setting)
    assert targets is not None
    planting = ImportanceSampler()
    with _until_stop(planting["work"]):
        count = plant_walls(question, targets, planting, stream, WeightedSample(walls, weights))
    return WeightedSample(walls[:count], weights[:count])


def _sums(weights: Floats) -> list[float]:
    return [len(weights), total(weights), total(weights * weights)] if len(weights) else [0, 0, 0]


def sum_chunk(
    seed: int, number: int, size: int, sampler: Sampler, skipped: int, others: Sequence[Pattern]
) -> Floats:
    """The number of walls that offer the pattern, and the sums of their weights and its squares.

    Then the same for each of the `others` in one hand with it. The first `skipped` chunks have
    been used before.
    """
    walls, weights = weighted_sample(sampler, seed, skipped + number, size)
    rows, work = [_sums(weights)], Work()
    for other in others:
        both = _question(sampler.setting, sampler.pattern, other)
        rows.append(
            _sums(weights[offered(both, walls, work)] if both["form_count"] else weights[:0])
        )
    return np.array(rows, float)
