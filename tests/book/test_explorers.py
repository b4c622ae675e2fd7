"""Every explorer on a random walk through its menus, sliders and ticks."""

import random

import ipywidgets as widgets
import pytest
from sizes import size

from mjlab import card, play
from mjlab.show import (
    chances,
    combining,
    danger,
    difficulty,
    equilibria,
    heuristics,
    jokers,
    learning,
    offers,
    points,
    rebalancing,
    records,
    scales,
    start,
    table,
    value,
    variants,
)
from mjlab.studies.review import review


def some_hands():
    return play("riichi", "fast", 2, record=True)


QUICK = {
    "00 hand": start.explore_hand,
    "07 value": value.explore_value,
    "08 position": danger.explore_position,
    "08 quiz": lambda: danger.quiz(0),
    "09 standoff": equilibria.explore_standoff,
}
EXPLORERS = QUICK | {
    "01 deal": chances.explore_deal,
    "01 chances": chances.explore_chances,
    "02 scale": scales.explore_scale,
    "03 law": points.explore_law,
    "03 rules": points.explore_rules,
    "04 pair": combining.explore_pair,
    "06 game": lambda: table.explore_game(some_hands().games[0]),
    "06 measures": difficulty.explore_measures,
    "08 belief": danger.explore_belief,
    "10 luck": heuristics.explore_luck,
    "11 disputes": learning.explore_disputes,
    "12 rules": variants.explore_rules,
    "12 scales": variants.explore_scales,
    "13 hand": lambda: jokers.explore_hand(card(), card().deal()),
    "14 review": lambda: records.explore_review(review(some_hands())),
    "15 offers": offers.explore_offers,
    "16 choices": rebalancing.explore_choices,
    "16 repricing": difficulty.explore_repricing,
}


def clicked(control):
    """The trait that a click sets."""
    return "index" if hasattr(control, "index") else "value"


def choices_of(control):
    if isinstance(control, widgets.Checkbox):
        return [False, True]
    if isinstance(control, widgets.IntSlider):
        return range(control.min, control.max + 1)
    return range(len(control.options)) if clicked(control) == "index" else []


@pytest.mark.parametrize("name", size(QUICK, EXPLORERS))
def test_an_answer_depends_on_the_controls_alone(name):
    """So nothing is left over from an earlier click, and no menu goes blank."""
    walked, chance = EXPLORERS[name](), random.Random(name)
    for _ in range(size(3, 8)):
        control = chance.choice([one for one in walked.controls.values() if choices_of(one)])
        setattr(control, clicked(control), chance.choice(choices_of(control)))
        assert "Working" not in walked.status.value
        assert walked.out.value or "alert" in walked.status.value
        for one in walked.controls.values():
            assert not isinstance(one, widgets.Dropdown) or one.index is not None

    fresh = EXPLORERS[name]()
    for key, control in walked.controls.items():
        setattr(fresh.controls[key], clicked(control), getattr(control, clicked(control)))
    assert (fresh.out.value, fresh.status.value) == (walked.out.value, walked.status.value)


@pytest.mark.parametrize("name", size(QUICK, EXPLORERS))
def test_no_choice_in_a_menu_leaves_it_blank(name):
    """ipywidgets takes a value of None for no choice at all."""
    for control in EXPLORERS[name]().controls.values():
        if isinstance(control, widgets.Dropdown):
            assert None not in [one[1] for one in control.options if isinstance(one, tuple)]
