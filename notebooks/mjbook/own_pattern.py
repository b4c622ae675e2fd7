"""Notebook 05's helpers for a reader's own pattern, whatever it depends on."""

import math
from typing import Any

import numpy as np

from mjlab.balance.census import count
from mjlab.balance.difficulty import FEWEST_SIGHTINGS
from mjlab.balance.exclusions import replaced
from mjlab.balance.together import Together
from mjlab.chances.offers.experiment import offers
from mjlab.chances.offers.given import offer_in
from mjlab.chances.offers.question import beyond_the_wall, read_setting
from mjlab.chances.offers.records import OWN
from mjlab.chances.offers.sampling import Sampler, harvest
from mjlab.hands.hand import Hand, hand
from mjlab.hands.tiles import NAMES
from mjlab.rules import patterns
from mjlab.rules.patterns import ANY_WIN, Pattern
from mjlab.rules.rulesets import Rules, RuleSet, ruleset
from mjlab.rules.score import Score, score
from mjlab.runs.display import counted
from mjlab.table.play import play

PLAYED_HANDS = 4000  # for a pattern that offers cannot measure


class Example:
    """A win that shows a pattern."""

    def __init__(self, whole: Hand, win: str, self_draw: bool) -> None:
        self.hand, self.before = whole, str(whole.remove(win))
        self.win, self.self_draw = win, self_draw

    def scored(self, rules: Rules) -> Score:
        return score(self.before, self.win, rules, self_draw=self.self_draw)

    def __repr__(self) -> str:
        return f"{self.before} + {self.win}{', self-drawn' if self.self_draw else ''}"


def last_defined() -> Pattern:
    """The pattern that @pattern made most recently."""
    if not patterns.OWN:
        raise ValueError("no pattern is defined yet: run the cell with @pattern first")
    return list(patterns.OWN.values())[-1]


def offered_examples(pattern: Pattern, rules: Rules, n: int = 4) -> list[Example]:
    """Wins that random walls offer. For a pattern that no wall settles, these are any wins."""
    rules, pattern = ruleset(rules), ANY_WIN if beyond_the_wall(pattern) else pattern
    chance = offers(pattern, shapes=rules).chances[pattern.name]
    if not chance.mean > 0:
        raise ValueError(f"no winning hand of {rules.name} was found to show {pattern.title}")
    sampler = Sampler(pattern, read_setting(rules)[0], chance.planted)
    chunks = range(math.ceil(10 * n * chance.walls / (chance.hits * sampler.chunk)))
    walls, weights = map(
        np.concatenate, zip(*(harvest(sampler, 0, k, sampler.chunk) for k in chunks))
    )
    chosen = np.random.RandomState(0).choice(
        len(walls), min(n, len(walls)), False, weights / weights.sum()
    )
    examples = []
    for wall in walls[chosen]:
        offer = offer_in(wall, pattern, shapes=rules)
        assert offer is not None
        drawn = sampler.setting.whose[offer.winning] == OWN
        examples.append(Example(hand(offer.hand), NAMES[wall[offer.winning]], drawn))
    return examples


def count_in_words(pattern: Pattern, rules: Rules) -> str:
    """Its exact count in all of the rule set's shapes, or why it has none."""
    if not pattern.structural or ruleset(rules).settings["sets"] != 4:
        return f"{pattern.title} depends on more than 14 tiles, so it has no count."
    hands, ways = (count(pattern, shapes=rules, distinct=d) for d in (True, False))
    return f"{pattern.title}: {counted(hands, 'hand')}, {counted(ways, 'combination')}"


def difficulty_of(pattern: Pattern, rules: Rules) -> tuple[float, str]:
    """One win in how many, and how that was found: by offers if they can tell, or else in play."""
    if not beyond_the_wall(pattern):
        return float(offers(pattern, shapes=rules).frame.difficulty[pattern.name]), "by offers"
    played = play(rules, "balanced", PLAYED_HANDS, watch=[pattern])
    seen = int(played.patterns().shown[pattern.name])
    if seen < FEWEST_SIGHTINGS:
        return played.wins / FEWEST_SIGHTINGS, f"or rarer: it was seen in {counted(seen, 'win')}"
    return played.wins / seen, "in play"


def always_with(pattern: Pattern, rules: RuleSet) -> dict[str, list[str]]:
    """The rule set's patterns that ours `implies`, and those that it is `implied by`."""
    found: dict[str, list[str]] = {"implies": [], "implied by": []}
    if beyond_the_wall(pattern):
        return found
    both = Together.by_offers(rules, offers(shapes=rules)).shown
    for other in both.columns.drop(pattern.name):
        if both[pattern.name][other] == both[pattern.name][pattern.name]:
            found["implies"].append(other)
        elif both[pattern.name][other] == both[other][other] > 0:
            found["implied by"].append(other)
    return found


def with_exclusions(pattern: Pattern, rules: RuleSet) -> RuleSet:
    """Ours replaces what it implies, and is replaced by what implies it, where the values allow."""
    company = always_with(pattern, rules)
    pairs = [(pattern.name, other) for other in company["implies"]]
    for higher, lower in pairs + [(other, pattern.name) for other in company["implied by"]]:
        entry = rules.entries[higher]
        change: Any = {higher: {"excludes": [*entry.excludes, lower]}}
        if higher not in rules.entries[lower].excludes and not rules.entries[lower].alone:
            trial = rules.derive(name=rules.name, patterns=change)
            rules = (
                trial if rules.values[higher] >= replaced(trial, higher, trial.values) else rules
            )
    return rules
