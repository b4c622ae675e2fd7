"""Chapter 6's helpers for a reader's own pattern, whatever it depends on."""

from typing import NamedTuple

from mjlab import Hand, Pattern, RuleSet, count, hand, offers, play
from mjlab.balance.exclusions import replaced
from mjlab.chances.offers.experiment import overlaps
from mjlab.chances.offers.given import offer_in
from mjlab.chances.offers.question import beyond_the_wall
from mjlab.rules.patterns import OWN

PLAYED_HANDS = 4000  # for a pattern that offers cannot measure
FEWEST_SIGHTINGS = 20  # in play; fewer give only a bound
ANY_WIN = Pattern("any_tiles", "hand.tiles.kinds > 0")


class Example(NamedTuple):
    """A win that shows a pattern."""

    hand: Hand
    before: str  # the hand without its winning tile
    win: str
    self_draw: bool


def last_defined() -> Pattern:
    """The pattern that @pattern made most recently."""
    if not OWN:
        raise ValueError("no pattern is defined yet: run the cell with @pattern first")
    return list(OWN.values())[-1]


def offered_examples(pattern: Pattern, rules: RuleSet, n: int = 4) -> list[Example]:
    """Wins that random walls offer. For a pattern that no wall settles, these are any wins."""
    pattern = ANY_WIN if beyond_the_wall(pattern) else pattern
    dealt, examples = 3 * rules.settings["sets"] + 1, []
    for wall in offers(pattern, shapes=rules).walls(pattern.name, n):
        offer = offer_in(wall, pattern, shapes=rules)
        assert offer is not None
        whole, win = hand(offer.hand), wall[offer.winning]
        drawn = offer.winning < dealt or (offer.winning - dealt) % 4 == 3
        examples.append(Example(whole, str(whole.remove(win)), win, drawn))
    return examples


def count_in_words(pattern: Pattern, rules: RuleSet) -> str:
    """Its exact count in all of the rule set's shapes, or why it has none."""
    if not pattern.structural or rules.settings["sets"] != 4:
        return f"{pattern.title} depends on more than 14 tiles, so it has no count."
    return f"Combinations that show {pattern.title}: {count(pattern, shapes=rules):,}"


def difficulty_of(pattern: Pattern, rules: RuleSet) -> tuple[float, str]:
    """One win in how many, and how that was found: by offers if they can tell, or else in play."""
    if not beyond_the_wall(pattern):
        return float(offers(pattern, shapes=rules).frame.difficulty[pattern.name]), "by offers"
    played = play(rules, "balanced", PLAYED_HANDS, watch=[pattern])
    seen = int(played.patterns().shown[pattern.name])
    if seen < FEWEST_SIGHTINGS:
        return played.wins / FEWEST_SIGHTINGS, f"or rarer (sightings in play: {seen})"
    return played.wins / seen, "in play"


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
