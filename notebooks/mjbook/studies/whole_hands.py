"""The difficulty of whole winning hands, beside that of each pattern that they score.

It takes the first `size` wins, between `balanced` players who do not defend, whose patterns offers
can all measure. Bonuses are left out. A pattern that counts twice is taken as one harder pattern.
"""

import functools
from typing import Any

import pandas as pd

from mjbook.studies import play, stacked, whole
from mjlab import Pattern, RuleSet, offers, player, ruleset
from mjlab.chances.offers.question import beyond_the_wall
from mjlab.game.replay import scores_of

SIZE, SAMPLE, SEED = 200, 1, 31
RULES = "mcr", "zung_jung", "taiwanese"


def conditions(rules: RuleSet, scored: dict[str, int]) -> dict[str, str]:
    """What a hand must show to score each of these. Nothing, if offers cannot measure one."""
    found = {}
    for name, points in scored.items():
        entry, times = rules.entries[name], points // rules.values[name]
        if entry.bonus:
            continue
        if entry.alone or beyond_the_wall(entry.pattern) or (entry.linked and times > 1):
            return {}
        repeats = f"({entry.pattern.when}) >= {times}"
        found[name] = repeats if entry.pattern.counted else entry.pattern.when
    return found


def make(size: int, **where: Any) -> pd.DataFrame:
    """By `rules`, `win` and `pattern`: its `difficulty`, and that of them all `together`."""

    @functools.cache
    def difficulty(rules: RuleSet, when: str) -> float:
        return whole(offers(Pattern("it", when), shapes=rules, **where)).frame.difficulty["it"]

    frames = {}
    for rules in map(ruleset, RULES):
        games = play(rules, player("balanced", caution=0), 4 * size, seed=SEED, record=True).games
        wins = [conditions(rules, one.patterns) for game in games for one in scores_of(game)]
        rows = []
        for number, win in enumerate([win for win in wins if win][:size]):
            each = list(win.values())
            together = difficulty(rules, f"all_of({', '.join(each)})" if each[1:] else each[0])
            rows += [(number, name, difficulty(rules, win[name]), together) for name in win]
        columns = ["win", "pattern", "difficulty", "together"]
        frames[rules.name] = pd.DataFrame(rows, columns=columns)
    return stacked(frames, "rules")
