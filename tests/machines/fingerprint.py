"""Checksums of every bit of some public outputs: counts, beliefs, advice, play and training.

They must be the same on every machine. After a deliberate change to a player or a model, run
`python tests/machines/fingerprint.py > tests/machines/fingerprint.json`.
"""

import hashlib
import json
import sys
import tempfile
from pathlib import Path

import numpy as np

import mjlab
from mjlab.decisions.cfr import solve
from mjlab.decisions.miniature import Miniature
from mjlab.game.replay import position_at
from mjlab.rules.rulesets import SHIPPED


def checksum(*parts):
    digest = hashlib.sha256()
    for part in parts:
        # One NaN for all: processors differ in the sign that they give it.
        numbers = np.nan_to_num(np.array(part, np.float64), nan=-1e300) + 0.0
        digest.update(numbers.tobytes())
    return digest.hexdigest()[:16]


def logs(rules, players, hands):
    return [game.log for game in mjlab.play(rules, players, hands, record=True).games]


def positions():
    for rules in "riichi", "mcr", "classical":
        for game in mjlab.play(rules, "fast", 3, record=True).games:
            for step in 40, 41, 42:
                if len(game.log) > 120:
                    yield position_at(game, step)


def trained():
    with tempfile.TemporaryDirectory() as folder:
        path = mjlab.train("zung_jung", 256, start="fast").save(Path(folder, "network.json"))
        saved = json.loads(path.read_text())
    return [list(saved[part].values()) for part in ("policy", "critic")]


PARTS = {
    "chances": lambda: [mjlab.simulate_chances(20_000, seed=1).counts],
    "belief": lambda: [mjlab.danger(seen).frame for seen in positions()],
    "advice": lambda: [mjlab.advise(seen, quick=True).frame for seen in positions()],
    "balanced": lambda: [log for rules in SHIPPED for log in logs(rules, "balanced", 40)],
    "learned": lambda: logs("riichi", "learned", 40),
    "search": lambda: logs("riichi", mjlab.player("search", worlds=4, trust=1), 4),
    "training": trained,
    "miniature": lambda: solve(Miniature(ranks=5), within=1e-3).strategy,
    "jokers": lambda: [mjlab.card().simulate(500).counts],
}


def fingerprint(names=PARTS):
    return {name: checksum(*PARTS[name]()) for name in names}


if __name__ == "__main__":
    print(json.dumps(fingerprint(sys.argv[1:] or PARTS), indent=1))
