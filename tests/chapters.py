"""Checks that each chapter's tests share."""

import inspect
import random

import ipywidgets as widgets
from sizes import size


def assert_checks(check, rights, wrongs):
    def judge(answer):
        several = len(inspect.signature(check).parameters) > 1
        return check(*answer) if several else check(answer)

    for answer in rights:
        assert judge(answer), judge(answer)
    for answer, words in wrongs:
        verdict = judge(answer)
        assert verdict.outcome == "Not yet" and words in verdict.remark, verdict


def clicked(control):
    """The trait that a click sets."""
    return "index" if hasattr(control, "index") else "value"


def choices_of(control):
    if isinstance(control, widgets.Checkbox):
        return [False, True]
    if isinstance(control, widgets.IntSlider):
        return range(control.min, control.max + 1)
    return range(len(control.options)) if clicked(control) == "index" else []


def assert_explores(make):
    """On a random walk, nothing is left over from an earlier click, and no menu goes blank."""
    walked, chance = make(), random.Random(0)
    for _ in range(size(2, 8)):
        control = chance.choice([one for one in walked.controls.values() if choices_of(one)])
        setattr(control, clicked(control), chance.choice(choices_of(control)))
        assert "Working" not in walked.status.value
        assert walked.out.value or "alert" in walked.status.value
    for menu in (one for one in walked.controls.values() if isinstance(one, widgets.Dropdown)):
        # ipywidgets takes a value of None for no choice at all.
        assert None not in [menu.index, *(one[1] for one in menu.options if isinstance(one, tuple))]

    fresh = make()
    for key, control in walked.controls.items():
        setattr(fresh.controls[key], clicked(control), getattr(control, clicked(control)))
    assert (fresh.out.value, fresh.status.value) == (walked.out.value, walked.status.value)
