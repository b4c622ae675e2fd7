"""A played hand step by step, and what a seat saw at each step."""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from mjlab.hands.hand import notation
from mjlab.hands.kernels import tables
from mjlab.hands.readings import CLAIMED, KIND, KONG, NONE, PUNG
from mjlab.hands.tiles import SEATS, describe, kind
from mjlab.rules import view as v
from mjlab.rules.features import FLAGS
from mjlab.rules.position import Position, meld_of
from mjlab.rules.wins import wind
from mjlab.runs.inputs import whole_number
from mjlab.table import engine
from mjlab.table import events as e
from mjlab.table.games import Game

FLOWERS = tuple(f"{sort} {number}" for sort in ("flower", "season") for number in range(1, 5))
_DRAWS = {
    "exhausted wall": "the wall has run out",
    "nine terminals": "a first hand held nine different terminals and honors",
    "four winds": "all four discarded the same wind",
    "four riichi": "all four declared riichi",
    "four kongs": "four kongs were made",
    "three winners": "three seats claimed one tile to win",
    "river of terminals": "the wall has run out, and a river of terminals and honors is paid",
}


class Step(NamedTuple):
    """`move` is deal, draw, flower, discard, riichi, chow, pung, kong, added kong or end."""

    seat: str | None
    move: str
    tile: str | None  # drawn, discarded, claimed or added
    words: str
    events: int  # rows of the log up to and including this step


def steps(game: Game) -> list[Step]:
    """Step 0 is the deal, each move is a step, and the last is the end of the hand."""
    if not isinstance(game, Game):
        raise ValueError("give one hand, such as play(..., record=True).games[0]")
    log, last = game.log.tolist(), ("", "")
    found = [Step(None, "deal", None, "The tiles are dealt.", 0)]
    for row, (what, number, item, detail) in enumerate(log, 1):
        seat, tile = SEATS[number], None
        if what == e.DREW:
            move, tile = "draw", v.TILE_NAMES[item]
            words = f"draws the {describe(tile)}"
        elif what == e.SET_ASIDE and detail:
            move, words = "flower", f"draws {FLOWERS[item - v.FLOWER]} and sets it aside"
        elif what == e.DISCARDED:
            move, tile = "riichi" if detail & v.DECLARED else "discard", v.TILE_NAMES[item]
            words = "declares riichi and " * (move == "riichi") + f"discards the {describe(tile)}"
            words, last = words + ", just drawn" * (detail & v.DRAWN), (seat, tile)
        elif what == e.ADDED:
            move, tile = "added kong", v.TILE_NAMES[item]
            words = f"adds the {describe(tile)} to a pung, making a kong"
        elif what == e.MELDED:
            move = "kong" if item & KONG == KONG else "pung" if item & PUNG else "chow"
            tiles = notation(meld_of(item, detail).tiles)
            words = f"declares a concealed kong, {tiles}"
            if item & CLAIMED:
                tile = last[1]
                words = f"claims {last[0]}'s {describe(tile)} for a {move}, {tiles}"
        else:
            # An indicator that waits for a discard was not seen by the discarder.
            if found[-1].move == "deal" or (what == e.TURNED_UP and found[-1].move == "kong"):
                found[-1] = found[-1]._replace(events=row)
            continue
        found.append(Step(seat, move, tile, f"{seat} {words}.", row))
    wins = [
        f"{SEATS[seat]} wins "
        + ("by drawing the" if payer == NONE else f"on {SEATS[payer]}'s")
        + f" {describe(v.TILE_NAMES[tile])}."
        for what, seat, tile, payer in log
        if what == e.WON
    ]
    words = " ".join(wins) or f"A draw: {_DRAWS[game.ending]}."
    return [*found, Step(None, "end", None, words, len(log))]


def steps_until(game: Game, step: int | None) -> list[Step]:
    """The steps up to this one. As in a list, -1 is the last; so is None."""
    every = steps(game)
    step = whole_number(-1 if step is None else step, "step", -len(every), len(every) - 1)
    return every[: step % len(every) + 1]


def position_at(game: Game, step: int | None, seat: str | None = None) -> Position:
    """What a seat saw just after a step, with the options that it had. By default the mover's."""
    past = steps_until(game, step)
    now, rules = past[-1], game.rules.record
    number = wind((now.seat or SEATS[0]) if seat is None else seat, "seat")
    table, log = game._table(past[0].events), np.ascontiguousarray(game.log, np.int64)
    public, own = table["public"], table["own"][number]
    # The log does not hold a seat's waits, on which its options and its furiten depend.
    own["waits"] = engine.waits_of(rules, tables(), public, own)
    konged = 0
    for before, one in pairwise(past):
        e.replay(table, log[before.events : one.events])
        if one.seat == SEATS[number] and own["counts"].sum() % 3 == 1:
            own["waits"] = engine.waits_of(rules, tables(), public, own)
        if one.move.endswith("kong"):
            table["how"], konged = FLAGS["replacement"] | FLAGS["second_kong"] * konged, 1
        elif one.move != "draw":
            flower = one.move == "flower"
            table["how"], konged = FLAGS["after_flower"] * flower, konged * flower
    if now.move == "end":
        public["offer"] = NONE
    elif now.seat != SEATS[number]:
        if public["offer"] != NONE:
            table["how"] = FLAGS["robbing"] * (now.move == "added kong")
            own = _asked(rules, table, number, engine.POLLING)
    elif now.move == "draw":
        own = _asked(rules, table, number, engine.OPENING)
    elif now.move in ("chow", "pung"):
        held = set(own["counts"].nonzero()[0].tolist())
        if not game.rules.settings["play.swap_calls"]:
            held -= _swaps(int(log[now.events - 1, 2]), kind(now.tile or ""))
        own["discards"] = sum(1 << each for each in held)
    return Position(game.rules, public.copy(), own.copy())


def _asked(rules: Any, table: Any, seat: int, phase: int) -> Any:
    """The seat's record with its options, which the engine lists on a copy of the table."""
    trial = table.copy()
    trial["phase"], trial["asked"] = phase, (seat - 1) % 4
    trial["turn"] = seat if phase == engine.OPENING else table["public"]["offerer"]
    engine.advance(rules, tables(), trial, NONE)
    asked = trial["asked"] == seat and trial["logged"] == table["logged"]
    return (trial if asked else table)["own"][seat]


def _swaps(meld: int, claimed: int) -> set[int]:
    """The kinds that would have made a set with the same two tiles from the hand."""
    start = meld & KIND
    other = claimed if meld & PUNG else {start: start + 3, start + 2: start - 1}.get(claimed)
    return {claimed, other} if other is not None and other // 9 == claimed // 9 else {claimed}
