"""Where a rule set's values pay a better hand less than a worse one."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

from mjlab.balance.exclusions import Values, blocks_more, read_instead, replaced, taken_by
from mjlab.balance.worth import is_limit_hand
from mjlab.rules.rulesets import RuleSet

# Players read each line as steps of one pattern, the easiest first, though no hand need show two.
FAMILIES = [
    family.split()
    for family in (
        "one_voided_suit mixed_one_suit pure_one_suit nine_gates true_nine_gates",
        "no_honors all_simples all_fives",
        "all_simples middle_tiles",
        "upper_four upper_tiles",
        "lower_four lower_tiles",
        "outside_hand outside_hand_without_honors all_terminals",
        "outside_hand only_terminals_and_honors all_terminals",
        "only_terminals_and_honors all_honors",
        "dragon_pung two_dragon_pungs small_three_dragons big_three_dragons",
        "value_honor small_three_dragons",
        "small_three_winds big_three_winds small_four_winds big_four_winds",
        "at_least_two_identical_sequences identical_sequences_twice four_identical_sequences",
        "at_least_two_identical_sequences pure_triple_chow four_identical_sequences",
        "mixed_double_chow three_similar_sequences",
        "short_straight pure_straight",
        "mixed_straight pure_straight",
        "two_terminal_chows three_suited_terminal_chows pure_terminal_chows",
        "mixed_shifted_chows pure_shifted_chows four_pure_shifted_chows",
        "double_pung small_three_similar_triplets three_similar_triplets",
        "mixed_shifted_pungs pure_shifted_pungs four_consecutive_triplets",
        "at_least_three_triplets all_triplets all_even_pungs",
        "two_concealed_pungs three_concealed_pungs four_concealed_pungs five_concealed_pungs",
        "one_kong two_kongs three_kongs four_kongs",
        "melded_kong concealed_kong melded_and_concealed_kongs",
        "melded_kong two_melded_kongs melded_and_concealed_kongs two_concealed_kongs three_kongs",
        "seven_pairs seven_shifted_pairs",
        "honors_and_knitted greater_honors_and_knitted",
        "concealed_hand concealed_self_draw",
        "self_draw concealed_self_draw",
    )
]
STEPS = sorted({pair for family in FAMILIES for pair in itertools.combinations(family, 2)})
COMBINED = "_with_"  # joins the names of a combined pattern's members


class Flaw(NamedTuple):
    """A pattern that is worth too little beside its rivals."""

    pattern: str
    rivals: tuple[str, ...]
    words: str  # they name no value, so a flaw is the same flaw at any prices


def flaws(rules: RuleSet, values: Values | None = None) -> Iterator[Flaw]:
    """The flaws of a rule set, at its own values or at others."""
    values, entries = values or rules.values, rules.entries
    for easy, hard in STEPS:
        if values.get(easy, 0) > values.get(hard, 0) > 0:
            words = f"{entries[hard].title} is worth less than the easier {entries[easy].title}"
            yield Flaw(hard, (easy,), words)
    for name in reversed(rules.order):
        entry, value = entries[name], values[name]
        # A combined pattern is meant to pay less than its members, and a chicken hand stands apart.
        members = name.split(COMBINED)
        if not value or entry.alone or (len(members) > 1 and entries.keys() >= {*members}):
            continue
        if is_limit_hand(rules, value):
            limit = rules.settings["limit"]
            if rules.settings["limit_hands"] != "added" and (value < limit or not limit):
                words = f"{entry.title} scores alone, so a hand can score more without it"
                yield Flaw(name, (), words)
        elif (entry.excludes or entry.less) and value < replaced(rules, name, values):
            words = f"{entry.title} is worth less than what it replaces"
            yield Flaw(name, tuple(taken_by(rules, name, values)), words)
        elif blocks_more(rules, name, values):
            rivals = (n for n, other in entries.items() if other.linked and values[n] < value)
            words = f"{entry.title} is worth less than the patterns whose sets it takes"
            yield Flaw(name, tuple(rivals), words)
        elif instead := read_instead(rules, name, values):
            words = f"{entry.title} is worth less than another reading of its tiles"
            yield Flaw(name, tuple(instead), words)
