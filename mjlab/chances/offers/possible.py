"""Whether any hand at all can show a pattern."""

import functools

from mjlab.chances.offers.question import Setting, question_of
from mjlab.chances.offers.readings import Search, begin, next_reading
from mjlab.chances.offers.records import Question, Wall, own_everything
from mjlab.rules.patterns import Pattern
from mjlab.runs.jit import routine


@routine
def _has_a_reading(question: Question, wall: Wall, search: Search) -> bool:
    own_everything(wall)
    begin(search)
    return next_reading(question, wall, search)


@functools.lru_cache(maxsize=4096)
def can_show(pattern: Pattern, setting: Setting) -> bool:
    """False is a proof. True is one too, unless the pattern depends on the claims or the wait."""
    return bool(_has_a_reading(question_of(pattern, setting), Wall(), Search()))
