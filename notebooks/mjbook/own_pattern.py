"""Chapter 6's helpers for a reader's own pattern, whatever it depends on."""

import math

from mjlab import Pattern, RuleSet, count, offers, play
from mjlab.balance.difficulty import FEWEST_SIGHTINGS
from mjlab.balance.exclusions import replaced
from mjlab.chances.offers.experiment import overlaps
from mjlab.chances.offers.question import beyond_the_wall
from mjlab.rules.patterns import OWN

PLAYED_HANDS = 4000  # for a pattern that offers cannot measure
FLOWERS = Pattern("flowers", "hand.flowers + hand.own_flowers + hand.flower_sets").reads


def last_defined() -> Pattern:
    """The pattern that @pattern made most recently."""
    if not OWN:
        raise ValueError("no pattern is defined yet: run the cell with @pattern first")
    return list(OWN.values())[-1]


def count_in_words(pattern: Pattern, rules: RuleSet) -> str:
    """Its exact count in all of the rule set's shapes, or why it has none."""
    if not pattern.structural or rules.settings["sets"] != 4:
        return f"{pattern.title} depends on more than 14 tiles, so it has no count."
    return f"Combinations that show {pattern.title}: {count(pattern, shapes=rules):,}"


def difficulty_of(pattern: Pattern, rules: RuleSet) -> float:
    """One win in how many: by offers if they can tell, or else in play. It says which."""
    if pattern.name in rules.entries:
        title = rules.entries[pattern.name].title
        print(f"{rules.name} has a pattern of this name, {title}, and yours will replace it.")
    if not beyond_the_wall(pattern):
        found = float(offers(pattern, shapes=rules).frame.difficulty[pattern.name])
        if math.isnan(found):  # it may be for the dealer alone, who has one hand in four
            found = 4 * offers(pattern, shapes=rules, seat="E").frame.difficulty[pattern.name]
        if math.isnan(found):
            raise ValueError(f"no winning hand of {rules.name} shows {pattern.title}: change it")
        print(f"{pattern.title} is one win in {found:,.1f} by offers.")
        return found
    if pattern.reads & FLOWERS and not rules.settings["wall.flowers"]:
        raise ValueError(f"{rules.name} has no flowers: change {pattern.title}, or the rule set")
    played = play(rules, "balanced", PLAYED_HANDS, watch=[pattern])
    seen = int(played.patterns().shown[pattern.name])
    found = played.wins / max(seen, FEWEST_SIGHTINGS)
    if seen < FEWEST_SIGHTINGS:
        print(f"{pattern.title} is one win in {found:,.0f} or rarer: it came {seen} times in play.")
        print("So the price below is only a floor.")
    else:
        print(f"{pattern.title} is one win in {found:,.1f} in play.")
    return found


def implications(pattern: Pattern, rules: RuleSet) -> list[tuple[str, str]]:
    """The pairs of ours and another in which the first always brings the second. Ours lead."""
    if beyond_the_wall(pattern):
        return []
    both, ours = overlaps(offers(shapes=rules)), pattern.name
    others = [n for n in both if n != ours and rules.values[n] and not rules.entries[n].alone]
    pairs = [(ours, other) for other in others] + [(other, ours) for other in others]
    return [(a, b) for a, b in pairs if both[a][b] == both[a][a] > 0]


def with_exclusions(pattern: Pattern, rules: RuleSet) -> RuleSet:
    """Ours replaces what it implies, and is replaced by what implies it, where the values allow."""
    for higher, lower in implications(pattern, rules):
        if higher in rules.entries[lower].excludes:
            continue
        excludes = [*rules.entries[higher].excludes, lower]
        trial = rules.derive(name=rules.name, patterns={higher: {"excludes": excludes}})
        if rules.values[higher] >= replaced(trial, higher, trial.values):
            rules = trial
    return rules
