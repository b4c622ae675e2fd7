"""The board: the table from one seat, with that seat's tiles and calls as buttons."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import anywidget
import traitlets

from mjlab.game.log import Game
from mjlab.game.position import Position
from mjlab.game.seat_view import FLOWERS
from mjlab.game.state import DECLARED, TAKEN
from mjlab.hands.hand import tiles
from mjlab.hands.tiles import SEATS, describe, kinds_in
from mjlab.show.picker import art, script
from mjlab.table.sitting import Sitting

Shown = dict[str, Any]  # as board.js reads it

_CALLS = {"riichi": "Riichi, discarding", "abort": "Call the hand off"}


class Board(anywidget.AnyWidget):
    """Its messages are {"press": a button's, "on": the number of the drawing that was clicked}."""

    _esm = script("board.js")
    _css = Path(__file__).with_name("board.css")

    art = traitlets.Dict().tag(sync=True)
    shown = traitlets.Dict().tag(sync=True)

    def __init__(self) -> None:
        super().__init__(art=art(), shown={"number": 0}, layout={"width": "100%"})
        self.draw(None, "", {})

    def draw(
        self,
        sitting: Sitting | None,
        words: str,
        tools: Mapping[str, bool],
        hinted: str | None = None,
    ) -> None:
        shown: Shown = {"facts": "The table is empty.", "indicators": [], "seats": []}
        # A tool that cannot be used keeps its place, so that no other slides under the pointer.
        buttons = [_button(tool, tool) | {"disabled": not usable} for tool, usable in tools.items()]
        shown |= {"hand": [], "calls": [], "tools": buttons}
        if sitting:
            shown |= _table(sitting.game, sitting.seat, over=not sitting.seen)
        if sitting and sitting.seen:
            shown |= {"hand": _hand(sitting.seen), "calls": _calls(sitting.seen)}
        matching = [one for one in shown["hand"] + shown["calls"] if one["press"] == hinted]
        for button in matching[-1:]:
            button["look"] += " mj-hinted"
        self.shown = shown | {"words": words, "number": self.shown["number"] + 1}


def _button(press: str, text: str, names: Sequence[str] = (), look: str = "") -> Shown:
    label = f"{text or 'Discard'} {', '.join(map(describe, names))}".strip()
    return {"press": press, "text": text, "tiles": list(names), "label": label, "look": look}


def _hand(seen: Position) -> list[Shown]:
    held = list(seen.hand.tiles)
    if seen.drawn:
        held.append(held.pop(held.index(seen.drawn)))
    buttons = [
        _button(name, "", [name], "" if name in seen.options else "mj-barred") for name in held
    ]
    if seen.drawn:
        buttons[-1]["look"] += " mj-drawn"
    return buttons


def _calls(seen: Position) -> list[Shown]:
    buttons = []
    for option in (option for option in seen.options if option not in seen.discards):
        word, _, named = option.partition(" ")
        text = _CALLS.get(word, word.capitalize())
        buttons.append(_button(option, text, tiles(named), "mj-call" + " mj-win" * (word == "win")))
    return buttons


def _table(game: Game, own_seat: str, over: bool) -> Shown:
    """The other hands are sent to the page only once the hand is over."""
    table, seats = game.replay(len(game.log)).table, []
    public, first = table["public"], SEATS.index(own_seat) + 1
    for number in (seat % 4 for seat in range(first, first + 4)):  # in turn, down to one's own
        seen, name = Position(game.rules, public, table["own"][number]), SEATS[number]
        held = list(seen.hand.tiles) if over else ["back"] * len(seen.hand.tiles)
        seats.append(
            {
                "name": f"{name}: {game.players[name]}",
                "notes": _notes(seen),
                "held": held if over or name != own_seat else [],
                "melds": [list(meld.faces) for meld in seen.melds[name]],
                "river": _river(seen),
            }
        )
    facts = [f"{seen.round} round", f"{seen.left} left in the wall"]
    facts += ["dora indicators:"] if seen.indicators else []
    return {"facts": " · ".join(facts), "indicators": seen.indicators, "seats": seats}


def _notes(seen: Position) -> list[str]:
    notes, flowers = [], kinds_in(int(seen.public["flowers"][seen.own["seat"]]))
    if any(seen.scores.values()):
        notes.append(f"{seen.scores[seen.seat]:,}".replace("-", "−"))
    if seen.seat in seen.riichi:
        notes.append("in riichi")
    return [*notes, ", ".join(FLOWERS[number] for number in flowers)] if flowers else notes


def _river(seen: Position) -> list[list[str]]:
    """Each discard, and how it looks."""
    seat, river = seen.own["seat"], []
    for name, marks in zip(seen.rivers[seen.seat], seen.public["marks"][seat]):
        looks = [
            look for mark, look in ((TAKEN, "mj-claimed"), (DECLARED, "mj-riichi")) if marks & mark
        ]
        river.append([name, " ".join(looks)])
    if river and seen.public["offerer"] == seat and seen.offer == river[-1][0]:
        river[-1][1] += " mj-offer"
    return river
