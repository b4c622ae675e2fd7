"""The experiment's settings, which patterns it can measure, and both as a kernel's question."""

from typing import NamedTuple

import numpy as np

from mjlab.chances.offers import groups
from mjlab.chances.offers.readings import possible_claims
from mjlab.chances.offers.records import (
    ANY_FORM,
    LEFT,
    OTHER,
    OWN,
    PAIR_FIRST,
    TILES,
    UNSEEN,
    Form,
    Question,
    own_everything,
)
from mjlab.chances.offers.search import Work
from mjlab.hands.shapes import SEVEN_PAIRS, SHAPES
from mjlab.rules import features as f
from mjlab.rules import schema
from mjlab.rules.patterns import Pattern, all_of_them, find
from mjlab.rules.record import MAX_BYTECODE
from mjlab.rules.rulesets import RuleSet, Shapes, shapes_of
from mjlab.rules.wins import wind
from mjlab.runs.inputs import Number, whole_number

TURNS, MAX_TURNS = 9, 30  # the default, and as many as a wall lasts

_BONUS_TILES = {*range(f.DORA, f.FEATURES), (f.HOW, f.WITH_FLOWERS)}
_RIICHI = {(f.HOW, f.FLAGS[name]) for name in ("riichi", "double_riichi", "early_ready", "ippatsu")}
_TIMING = {(f.HOW, flag) for flag in f.FLAGS.values()} - {(f.HOW, f.SELF_DRAW)}
# Whatever a kong changes. A pattern that reads none of these gains nothing by one.
_KONGS = {f.KONGS, f.CONCEALED_KONGS, f.TILES + 3}
_PAIR = {*range(f.TILES, f.CHOWS), f.PAIRS, f.WINNING_TILE}
_CONCEALED = Pattern("concealed", "hand.concealed")


class Setting(NamedTuple):
    """All that an offer's chance depends on, beside the pattern."""

    shapes: int  # a mask
    sets: int
    turns: int
    claims: bool
    seat: int
    round: int

    @property
    def dealt(self) -> int:
        return 3 * self.sets + 1

    @property
    def whose(self) -> list[int]:
        """Whose each place of the wall is, up to the last draw."""
        others = [OTHER, OTHER, LEFT] if self.claims else [UNSEEN] * 3
        return [OWN] * self.dealt + [*others, OWN] * self.turns


def read_setting(
    shapes: Shapes = "standard",
    turns: Number = TURNS,
    claims: bool = True,
    seat: str = "S",
    round: str = "E",
) -> tuple[Setting, RuleSet | None]:
    """The setting that a user's arguments name, and the rule set if `shapes` is one."""
    names, rules = shapes_of(shapes)
    return Setting(
        shapes=sum(SHAPES[name] for name in set(names)),
        sets=rules.settings["sets"] if rules else 4,
        turns=whole_number(turns, "turns", 1, MAX_TURNS),
        claims=schema.flag(claims, "claims"),
        seat=wind(seat, "seat"),
        round=wind(round, "round"),
    ), rules


def beyond_the_wall(pattern: Pattern) -> str:
    """What a pattern depends on that the experiment leaves out, or "" if nothing."""
    left_out = {"bonus tiles": _BONUS_TILES, "riichi": _RIICHI, "timing": _TIMING}
    return next((cause for cause, reads in left_out.items() if pattern.reads & reads), "")


def measurable(given: str | Pattern, rules: RuleSet | None) -> Pattern:
    """A pattern as the experiment takes it: in a concealed hand only, if its rule set says so."""
    pattern = find(given, rules.patterns if rules else {})
    if cause := beyond_the_wall(pattern):
        raise ValueError(
            f"{pattern.name} depends on {cause}, which the offer experiment leaves out: count it "
            f"in play instead, with play(rules, watch=[{pattern.name!r}])"
        )
    if rules and pattern.name in rules.entries and rules.entries[pattern.name].closed:
        return all_of_them([pattern, _CONCEALED], pattern.name)
    return pattern


def _form(shape: int, slots: list[groups.Slot], setting: Setting) -> Form:
    form = Form()
    form["shape"], form["slots"] = shape, len(slots)
    form["different"] = shape == SEVEN_PAIRS and not setting.shapes & SEVEN_PAIRS
    for slot, (first, end) in enumerate(slots):
        form["first"][slot], form["end"][slot] = first, end
        form["sets_left"][: slot + 1] += first == groups.CHOWS
        form["pairs_left"][: slot + 1] += first in (groups.PAIRS, groups.ORPHANS)
        form["kinds_left"][: slot + 1] += int(groups.FEATURES_OF[first, f.TILES]).bit_count()
    form["most_claims"] = form["sets_left"][0] if setting.claims else 0
    return form


def question_of(pattern: Pattern, setting: Setting) -> Question:
    if len(pattern.bytecode) > MAX_BYTECODE:
        raise ValueError(
            f"pattern {pattern.name}: it takes over {MAX_BYTECODE:,} words: simplify it"
        )
    question, whose = Question(), setting.whose
    for name in ("shapes", "claims", "seat", "round"):
        question[name] = getattr(setting, name)
    question["whose"], question["places"] = np.pad(whose, (0, TILES - len(whose))), len(whose)
    # A hand takes a turned tile for each set and the pair at most, and a kong takes a tile more.
    turned = min(whose.count(LEFT) + whose.count(OTHER), setting.sets + 1)
    question["most_kongs"] = whose.count(OWN) + turned - (setting.dealt + 1)
    question["reads_pair"] = bool(pattern.reads & _PAIR)
    question["reads_fours"] = f.TILES + 3 in pattern.reads
    question["reads_only_wait"] = (f.WAIT, f.ONLY) in pattern.reads
    question["bytecode"][: len(pattern.bytecode)] = pattern.bytecode
    question["forms"][ANY_FORM]["most_claims"] = setting.sets if setting.claims else 0
    question["forms"][ANY_FORM]["waits"] = f.ANY
    work = Work()
    own_everything(work["wall"])
    for shape, slots in groups.forms(setting.shapes, setting.sets, bool(pattern.reads & _KONGS)):
        number = question["form_count"]
        question["forms"][number] = _form(shape, slots, setting)
        if possible := possible_claims(question, number, work["wall"], work["search"]):
            claims = [n for n in range(setting.sets + 1) if (possible >> n) & 1]
            # A pair that cannot matter would only multiply the search by coming first.
            moved = slots[-1:] + slots[:-1] if question["reads_pair"] else slots
            question["forms"][PAIR_FIRST + number] = _form(shape, moved, setting)
            for form in question["forms"][number::PAIR_FIRST]:
                form["fewest_claims"], form["most_claims"] = claims[0], claims[-1]
                form["waits"] = question["forms"][number]["waits"]
            question["form_count"] += 1
    return question
