"""Modules that have moved since release 0.1. Programs can still import them by their old names."""

import importlib
import sys

MOVED = {
    "mjlab.rules.position": "mjlab.game.position",
    "mjlab.rules.situations": "mjlab.game.typed",
    "mjlab.table.games": "mjlab.game.log",
    "mjlab.table.moments": "mjlab.game.replay",
    "mjlab.table.network": "mjlab.players.network",
    "mjlab.table.players": "mjlab.players.registry",
    "mjlab.table.records": "mjlab.records.reading",
}


def keep_old_names() -> None:
    for old, new in MOVED.items():
        package, _, name = old.rpartition(".")
        sys.modules[old] = importlib.import_module(new)
        setattr(importlib.import_module(package), name, sys.modules[old])
