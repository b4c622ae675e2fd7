"""Measure the offers of the shipped rule sets' patterns, to be stored."""

from typing import Any

from mjlab.chances.offers import stored
from mjlab.chances.offers.experiment import offers, overlaps
from mjlab.rules.rulesets import PARTIAL, SHIPPED
from mjlab.runs.afresh import afresh
from mjlab.runs.progress import note


def offers_file(**where: Any) -> dict[str, str]:
    results = {}
    with afresh():
        for rules in SHIPPED + PARTIAL:
            note(f"Offers under {rules}")
            found = offers(shapes=rules, **where)
            overlaps(found, **where)
            results[found.setting] = stored.known(found.setting)
    return {stored.PATH.name: stored.text_of(results)}
