"""The fitted numbers of the danger model, for each shipped rule set."""

import functools
import statistics
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from mjlab.decisions.belief import FACTORS, READY, STAKES, Model
from mjlab.rules.rulesets import RuleSet, ruleset
from mjlab.runs import files
from mjlab.runs.arithmetic import log

FILE, VERSION = Path(__file__).with_name("danger.json"), 1
PARTS = {"factor": FACTORS, "ready": READY, "stakes": STAKES}
# What makes two rule sets play alike, the weightiest first.
_LIKENESS = ("play.furiten", "sets", "combine", "payments.others", "payments.base", "scale")

Numbers = Mapping[str, Mapping[str, float]]


def record_of(numbers: Numbers) -> Model:
    factor, ready, stakes = ([numbers[part][name] for name in PARTS[part]] for part in PARTS)
    return np.array([(tuple(factor), ready, stakes)], Model.dtype)[0]


@functools.cache
def fitted() -> dict[str, Any]:
    return files.read_json(FILE, "danger model", VERSION)["models"]


def nearest(rules: RuleSet) -> str:
    """The shipped rule set whose model serves for these rules."""
    return max(
        fitted(),
        key=lambda name: [ruleset(name).settings[key] == rules.settings[key] for key in _LIKENESS],
    )


def _size(rules: RuleSet) -> float:
    """How large the rules' numbers are, roughly: ten times the values gives ten times this."""
    settings = rules.settings
    if settings["combine"] != "sum":
        return max(
            settings["limit"] * (settings["combine"] == "doubles"), *settings["scale"][:4], 1
        )
    return max(statistics.median(rules.values.values()) + settings["payments.base"], 1)


@functools.lru_cache(maxsize=32)
def model_for(rules: RuleSet) -> Model:
    name = nearest(rules)
    model = record_of(fitted()[name])
    model["stakes"][0] += log(_size(rules) / _size(ruleset(name)))
    return model
