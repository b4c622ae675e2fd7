"""What a player who sets suji traps costs the danger model, and gains for itself."""

import numpy as np
import pandas as pd

from mjlab.decisions.danger.risk import danger
from mjlab.game import events as e
from mjlab.game.log import Game
from mjlab.game.position import Position
from mjlab.game.settle import hand_gain
from mjlab.game.state import DECLARED
from mjlab.hands.readings import NONE
from mjlab.hands.tiles import KINDS, SEATS
from mjlab.runs.arithmetic import LOG2, dot, log, total
from mjlab.runs.chunks import Counts
from mjlab.runs.intervals import Estimate
from mjlab.studies.thumb import suji, suji_traps
from mjlab.table.seating import seat_players
from mjlab.table.session import Session

SIGNS = ("gain", "riichi", "suji_waits", "forecast", "surprise", "wins", "dealt_in")
FINE = 10_000  # forecasts are counted in whole parts of this


def signs(game: Game) -> list[int]:
    """The first player's gain, how the seat opposite reads its riichi, and how that ends."""
    me = game.turned
    gain = hand_gain(game._replay(len(game.log)).table, me)
    what, who, _, marks = game.log.T
    declared = (what == e.DISCARDED) & (who == me) & ((marks & DECLARED) > 0)
    if not declared.any():
        return [gain] + [0] * (len(SIGNS) - 1)
    table = game._replay(declared.argmax() + 1).table
    public = table["public"]
    masks = int(table["own"][me]["waits"]), suji(int(public["discarded"][me]))
    waits, looks_safe = (((mask >> np.arange(KINDS)) & 1) > 0 for mask in masks)
    belief = danger(Position(game.rules, public, table["own"][(me + 2) % 4]))
    forecast = belief._beliefs["waits"][belief._seats.index(SEATS[me])]
    surprise = -total(log(np.maximum(np.where(waits, forecast, 1 - forecast), 1e-3))) / LOG2
    fine = [round(FINE * x) for x in (dot(forecast, looks_safe), surprise)]
    payers = [payer for _, winner, _, payer in game._events(e.WON).tolist() if winner == me]
    ending = len(payers), sum(payer != NONE for payer in payers)
    return [gain, 1, int((waits & looks_safe).sum()), *fine, *ending]


def count(seed: int, number: int, hands: int, chunk: int) -> Counts:
    """Sums of the signs without traps and with, and of the squares of their change on a wall."""
    walls = []
    for who in "fast", suji_traps:
        session = Session(seat_players("riichi", [who, *["balanced"] * 3], record=True), seed)
        found = [signs(game) for game in session.games(number * chunk, hands)]
        walls.append(np.array(found, np.int64).reshape(-1, 4, len(SIGNS)).sum(axis=1))
    return np.array([*walls, (walls[1] - walls[0]) ** 2]).sum(axis=1)


def compare(counts: Counts, hands: int) -> pd.DataFrame:
    """The two play alike until they declare, so they have the same riichi to divide by."""
    plain, traps, squares = (pd.Series(row, SIGNS, float) for row in counts)
    rows, hundreds = {}, plain.riichi / 100
    for name, sign, per in (
        ("suji waits in 100 riichi", "suji_waits", hundreds),
        ("the model's forecast of those", "forecast", hundreds * FINE),
        ("log loss, bits a riichi", "surprise", plain.riichi * FINE),
        ("wins in 100 riichi", "wins", hundreds),
        ("of those, on a discard", "dealt_in", hundreds),
        ("points a hand", "gain", hands),
    ):
        change = Estimate.of(traps[sign] - plain[sign], squares[sign], hands // 4, 4)
        rows[name] = [
            plain[sign] / per,
            traps[sign] / per,
            *change.times(hands / per).interval.values(),
        ]
    return pd.DataFrame(rows, ["fast", "trapper", "change", "low", "high"]).T
