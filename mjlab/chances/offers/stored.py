"""What is known of the default experiment: the shipped rule sets' results, and this process's.

A result depends only on the pattern's text and the setting, so it is kept under those. A user's
rule set finds here whatever it shares with a shipped one.
"""

import functools
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from mjlab.chances.offers.estimate import Chance
from mjlab.chances.offers.question import Setting, read_setting
from mjlab.runs import files
from mjlab.runs.afresh import recall

PATH, VERSION = Path(__file__).with_name("stored.json"), 1
COMMAND = "mjlab study offers"
ERROR, SEED = 0.1, 0  # the defaults


@dataclass
class Known:
    """By the patterns' texts."""

    chances: dict[str, Chance] = field(default_factory=dict)
    beside: dict[tuple[str, str], float] = field(default_factory=dict)  # the rarer one first


@functools.cache
def _shipped() -> dict[Setting, Known]:
    found = {}
    for part in files.read_json(PATH, "offers", VERSION)["settings"]:
        texts = list(part["chances"])
        chances = {text: Chance(*figures) for text, figures in part["chances"].items()}
        beside = {
            (texts[int(rarer)], texts[other]): share
            for rarer, columns in part["beside"].items()
            for other, share in zip(*columns)
        }
        found[Setting(**part["setting"])] = Known(chances, beside)
    return found


def known(setting: Setting, error: float = ERROR, seed: int = SEED) -> Known:
    """The results so far, to read and to add to. Only the default experiment's are kept."""
    default = read_setting("standard")[0]._replace(shapes=setting.shapes, sets=setting.sets)
    if (setting, error, seed) != (default, ERROR, SEED):
        return Known()
    return recall("offers", _shipped, lambda **_: {}).setdefault(setting, Known())


def text_of(results: dict[Setting, Known]) -> str:
    """The stored file. A pattern's number there is its place among the chances."""
    parts = []
    for setting, found in results.items():
        numbers = {text: number for number, text in enumerate(found.chances)}
        rows: dict[int, list[Any]] = {}
        for (rarer, other), share in found.beside.items():
            rows.setdefault(numbers[rarer], []).append((numbers[other], share))
        beside = {rarer: list(zip(*its_rows)) for rarer, its_rows in rows.items()}
        parts.append({"setting": setting._asdict(), "chances": found.chances, "beside": beside})
    return files.to_json("offers", VERSION, {"command": COMMAND, "settings": parts})
