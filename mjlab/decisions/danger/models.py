"""The fitted numbers of the danger model, for each shipped rule set."""

import functools
import math
import statistics
from collections import ChainMap
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from mjlab.decisions.danger.belief import FACTORS, READY, STAKES, Model
from mjlab.rules.rulesets import RuleSet, ruleset
from mjlab.runs import files
from mjlab.runs.arithmetic import log

FILE, VERSION = Path(__file__).with_name("danger.json"), 3
PARTS = {"factor": FACTORS, "ready": READY, "stakes": STAKES}
# What makes two rule sets play alike, the weightiest first.
_LIKENESS = ("play.furiten", "sets", "combine", "payments.others", "payments.base", "scale")

# The terms that each version added. With these numbers they have no effect.
_ADDED: dict[int, dict[str, dict[str, float]]] = {
    2: {"factor": {"waits_held": 1.0, "doubt": 1e-300}, "ready": {"facing_riichi": 0.0}},
    3: {
        "factor": {"off_river_suit": 1.0, "open_honor": 1.0},
        "ready": {"river_suit": 0.0, "unknown": 0.0},
        "stakes": {"river_suit": 0.0, "ippatsu": 0.0, "dora_unseen": 0.0},
    },
}

Numbers = Mapping[str, Mapping[str, float]]


def read_models(path: files.Where) -> dict[str, Any]:
    """The numbers in a file, by rule set."""
    fields = files.read_json(path, "danger model", VERSION)
    try:
        later = [terms for version, terms in _ADDED.items() if version > fields["version"]]
        added = {part: dict(ChainMap(*(terms.get(part, {}) for terms in later))) for part in PARTS}
        models = {
            name: {part: added[part] | numbers[part] for part in PARTS}
            for name, numbers in fields["models"].items()
        }
        if models and all(map(_is_sound, models.values())):
            return models
    except (KeyError, TypeError, AttributeError, OverflowError):
        pass
    raise ValueError(f"{path} does not hold the numbers of one danger model: save it again")


def _is_sound(numbers: Numbers) -> bool:
    finite = all(math.isfinite(numbers[part][name]) for part in PARTS for name in PARTS[part])
    return finite and min(numbers["factor"].values()) > 0


def record_of(numbers: Numbers) -> Model:
    factor, ready, stakes = ([numbers[part][name] for name in PARTS[part]] for part in PARTS)
    return np.array([(tuple(factor), ready, stakes)], Model.dtype)[0]


@functools.cache
def fitted() -> dict[str, Any]:
    return read_models(FILE)


def nearest(rules: RuleSet, names: Iterable[str], *, by_pace: bool = True) -> str:
    """Of some shipped rule sets, the one that plays most like these rules.

    A minimum slows every hand. So `by_pace`, that counts for more than how values combine.
    """

    def likeness(name: str) -> list[bool]:
        other = ruleset(name)
        alike = [other.settings[key] == rules.settings[key] for key in _LIKENESS]
        same_pace = (other.settings["minimum"] > 1) == (rules.settings["minimum"] > 1)
        return [*alike[:2], same_pace and by_pace, *alike[2:], other.name == rules.name]

    return max(names, key=likeness)


def _size(rules: RuleSet) -> float:
    """How large the rules' numbers are, roughly: ten times the values gives ten times this."""
    settings = rules.settings
    if settings["combine"] == "doubles":  # not by the limit, which few hands reach
        return max(settings["basic_points.win"], settings["basic_points.pung"], 1)
    if settings["combine"] != "sum":
        return max([*settings["scale"][:4], 1])
    return max(statistics.median(rules.values.values()) + settings["payments.base"], 1)


def size_ratio(rules: RuleSet, shipped: str) -> float:
    return _size(rules) / _size(ruleset(shipped))


def checked(model: Model) -> Model:
    if not Model.fits(model):
        raise ValueError("model must be a danger model: check_danger(...).model or read_model(...)")
    return model


@functools.lru_cache(maxsize=32)
def model_for(rules: RuleSet) -> Model:
    name = nearest(rules, fitted())
    model = record_of(fitted()[name])
    model["stakes"][0] += log(size_ratio(rules, name))
    return model
