"""Small jobs that between them compile every kernel and fill every table that is kept."""

import os
import threading
from collections.abc import Callable

import numpy as np

from mjlab.balance.audit import audit
from mjlab.balance.census import census, count, examples
from mjlab.chances.experiment import simulate_chances, walls
from mjlab.chances.offers.experiment import offers
from mjlab.decisions.advice.advising import advise
from mjlab.decisions.cfr import solve
from mjlab.decisions.danger.models import model_for
from mjlab.decisions.danger.risk import danger
from mjlab.decisions.miniature import Miniature
from mjlab.game.calls import after_call
from mjlab.game.position import position
from mjlab.game.replay import position_at, scores_of
from mjlab.hands.hand import hand
from mjlab.hands.kernels import distance, tables
from mjlab.hands.shapes import STANDARD
from mjlab.players.registry import player
from mjlab.rules.rulesets import SHIPPED, ruleset
from mjlab.rules.score import score, shanten, useful, waits
from mjlab.studies.declaring import declarations
from mjlab.studies.fits.event_rates import rates_of
from mjlab.studies.fits.forecasts import beliefs, observe
from mjlab.studies.solo import play_alone
from mjlab.studies.training import train
from mjlab.table.play import play

_READY = "123456789m11p23s"


def _hands() -> None:
    shanten(_READY), waits(_READY), useful(_READY)
    counts = np.array([hand(_READY).counts], np.uint8)
    shanten(counts), distance(tables(), counts[0], 4, STANDARD)


def _first_hand() -> None:
    from mjlab.show.sit_down import DEAL, HINT, sit_down  # matplotlib is slow to import

    seat = sit_down("zung_jung", opponents="fast", seed=0)
    seat.press(DEAL)
    while seat.sitting and (seen := seat.sitting.seen):
        seat.press(HINT)
        seat.press(seen.options[0])


def _advice() -> None:
    game = play("riichi", "fast", 1, record=True).games[0]
    seen = position_at(game, 9)
    scores_of(game)
    after_call(position(_READY, offer="1s"), "chow 123s")
    advise(position(_READY, drawn="1s"))
    play("riichi", "fast", 1, start=seen)
    advise(seen), danger(seen), advise(_READY + "5z", draws=3), play_alone(_READY + "5z", 1)
    melded = position(_READY + "5z", rivers={"W": "1z"}, melds={"W": "[777z]"})
    advise(melded, objective="place"), advise("147m258p369s12345z", draws=17), rates_of([game])
    beliefs(model_for(game.rules), observe([game])), declarations("riichi", 20)


# In the order in which a reader of the book needs them.
WARM_UPS: dict[str, Callable[[], object]] = {
    "Shanten": _hands,
    "Scoring": lambda: score(_READY, "1s", "riichi"),
    "A first hand": _first_hand,
    "Kong and pung chances": lambda: (simulate_chances(1), simulate_chances(1, kinds=27), walls(1)),
    "The table": lambda: play("riichi", ["balanced", "fast", "fast", "random"], 1),
    "The census": lambda: (count("all_triplets"), examples("all_triplets")),
    "Offers": lambda: offers("thirteen_orphans", shapes="thirteen_orphans", seed=1),
    "Audits of the rule sets": lambda: [
        (audit(rules).patterns, census(shapes=rules))
        for rules in SHIPPED
        if ruleset(rules).settings["sets"] == 4
    ],
    "Players' aims": lambda: [play(rules, "balanced", 1) for rules in SHIPPED],
    "Advice and danger": _advice,
    "Equilibria": lambda: solve(Miniature(ranks=3), within=1),
    "Search": lambda: play("riichi", player("search", worlds=1), 1),
    "Training": lambda: train("riichi", 1, start="learned"),
}


def warm_in_background() -> None:
    """For a process of its own, which ends at once when its standard input closes."""

    def end_with_input() -> None:
        os.read(0, 1)
        os._exit(0)  # the cache's files are written whole, so this loses only the kernel in hand

    threading.Thread(target=end_with_input, daemon=True).start()
    if hasattr(os, "nice"):
        os.nice(10)
    for work in WARM_UPS.values():
        work()
