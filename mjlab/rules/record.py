"""A rule set as one record of numbers, which is all that kernels see of it."""

from typing import TYPE_CHECKING

import numpy as np

from mjlab.rules.schema import MAX_SCALE, SETTINGS
from mjlab.runs.layout import Ints, Record, Rows, field

PATTERN_ROOM, MAX_BYTECODE, MAX_EXCLUSIONS = 251, 32_000, 4000
EVERY = 1000  # an exclusion takes away this many occurrences
SUM, SCALE, FU, DOUBLES = range(4)  # how patterns combine
HIGHEST, ADDED, CAPPED = range(3)  # how limit hands count

# Each setting that is a number or a switch is a field: "play.riichi" is `rules.play_riichi`.
NUMBERS = {
    name: name.replace(".", "_") for name, key in SETTINGS.items() if isinstance(key.default, int)
}


class EntryRecord(Record):
    value: Ints = field(np.int32, 2)  # in a concealed hand, and in an open one
    start: int = field(np.int32)  # where its bytecode begins
    first_exclusion: int = field(np.int32)
    last_exclusion: int = field(np.int32)
    linked: bool
    bonus: bool
    alone: bool
    losers: bool


class RuleRecord(Record, numbers=NUMBERS.values()):
    shapes: int  # a mask of the winning shapes
    combine: int
    limit_hands: int
    patterns: int  # how many entries there are
    reads_only_wait: bool
    scale: Ints = field(np.int64, MAX_SCALE)
    entries: Rows[EntryRecord] = field(EntryRecord, PATTERN_ROOM)  # each before those it excludes
    exclusions: Ints = field(np.int32, MAX_EXCLUSIONS, 2)  # which pattern, how many occurrences
    bytecode: Ints = field(np.int64, MAX_BYTECODE)

    if TYPE_CHECKING:

        def __getattr__(self, setting: str) -> int: ...
