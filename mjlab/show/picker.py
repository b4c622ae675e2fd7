"""The tile picker: a text box and a palette of tiles, kept in step.

The page only draws what it is given and reports clicks. All reading of tiles is done here.
"""

from base64 import b64encode
from collections import Counter
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import anywidget
import traitlets

from mjlab.game.text import read_river, write_river
from mjlab.hands.art import svg
from mjlab.hands.hand import LARGEST, Meld
from mjlab.hands.notation import notation, read
from mjlab.hands.tiles import COPIES, KINDS, NAMES, RED_FIVES, describe, in_order, kind
from mjlab.runs.display import counted

PALETTE = (*NAMES[:9], "0m", *NAMES[9:18], "0p", *NAMES[18:27], "0s", *NAMES[27:])
# What a click adds: steps from the tile that was clicked.
FORMS = {
    "tile": (0,),
    "chow": (0, 1, 2),
    "pung": (0, 0, 0),
    "kong": (0, 0, 0, 0),
    "concealed kong": (0, 0, 0, 0),
}


def script(name: str) -> str:
    """A widget's JavaScript, after the helpers that it uses."""
    folder = Path(__file__).parent
    return "".join((folder / part).read_text(encoding="utf-8") for part in ("controls.js", name))


@cache
def art() -> dict[str, list[str]]:
    """Each tile's name in words and its picture."""
    return {
        name: [describe(name), f"data:image/svg+xml;base64,{b64encode(picture).decode()}"]
        for name in (*PALETTE, "back")
        for picture in [svg([[name]]).encode()]
    }


class TilePicker(anywidget.AnyWidget):
    """A control whose `value` is tiles as text: a hand, which may be unfinished.

    With `hand=False` it is a plain list, such as a river: in the order given, with its marks.
    `most` limits the number of tiles. Tiles named in `elsewhere` count against the four copies.
    """

    _esm = script("picker.js")
    _css = Path(__file__).with_name("picker.css")

    value = traitlets.Unicode()
    elsewhere = traitlets.List(traitlets.Unicode())
    fixed = traitlets.Dict().tag(sync=True)
    shown = traitlets.Dict().tag(sync=True)

    def __init__(
        self, label: str = "Hand", value: str = "", *, hand: bool = True, most: int | None = None
    ) -> None:
        self.is_hand, self.marks = hand, list[int]()
        self.most = most if most is not None else LARGEST if hand else KINDS * COPIES
        self.forms = list(FORMS) if hand else ["tile"]
        fixed = {"label": label, "forms": self.forms, "palette": PALETTE, "art": art()}
        super().__init__(value=value, fixed=fixed, layout={"width": "100%"})
        self._read()
        self.observe(self._read, ["value", "elsewhere"])
        self.on_msg(self._receive)

    @property
    def size(self) -> int:
        """The number of tiles, with any meld as three."""
        return len(self.loose) + 3 * len(self.melds)

    @property
    def tiles(self) -> list[str]:
        """Every tile, those of melds included."""
        return [*self.loose, *(name for meld in self.melds for name in meld.tiles)]

    def add(self, name: str, form: str = "tile") -> None:
        """Add a tile, or the meld that starts with it, if there are tiles and room for it."""
        if names := self._addition(name, form):
            if form == "tile":
                self._write([*self.loose, name], self.melds)
            else:
                self._write(self.loose, [*self.melds, Meld(names, form != "concealed kong")])

    def remove(self, place: int) -> None:
        """Take away a loose tile or a whole meld, counting from the left."""
        del self.marks[place : place + 1]
        self._write(
            [name for n, name in enumerate(self.loose) if n != place],
            [meld for n, meld in enumerate(self.melds, len(self.loose)) if n != place],
        )

    def _addition(self, name: str, form: str) -> tuple[str, ...]:
        first, used = kind(name), [*self.tiles, *self.elsewhere]
        full = self.size + min(len(FORMS[form]), 3) > self.most
        no_chow = form == "chow" and (first >= 27 or first % 9 > 6)
        if self.problem or full or no_chow or (name in RED_FIVES and name in used):
            return ()
        names = (name, *(NAMES[first + step] for step in FORMS[form][1:]))
        copies = Counter(map(kind, [*used, *names]))
        return names if all(copies[kind(new)] <= COPIES for new in names) else ()

    def _write(self, loose: list[str], melds: list[Meld]) -> None:
        text = notation(in_order(loose) if self.is_hand else loose)
        if any(self.marks):
            text = write_river(list(zip(loose, [*self.marks, 0])))
        self.value = " ".join(filter(None, [text, *map(str, melds)]))

    def _parts(self) -> tuple[list[str], list[Meld]]:
        if self.is_hand:
            first, *groups = read(self.value)
            loose = list(in_order(first.names))
            melds = [Meld(tuple(group.names), group.bracket == "[") for group in groups]
        else:
            river = read_river(self.value)
            loose, self.marks, melds = [name for name, _ in river], [mark for _, mark in river], []
        if (size := len(loose) + 3 * len(melds)) > self.most:
            raise ValueError(f"{size} tiles are too many: use at most {self.most}")
        return loose, melds

    def _read(self, _: Any = None) -> None:
        try:
            (self.loose, self.melds), self.problem = self._parts(), ""
        except ValueError as error:
            self.loose, self.melds, self.problem = [], [], str(error)
        held = [(describe(name), [name]) for name in self.loose]
        held += [(f"{meld.form} {meld}", list(meld.faces)) for meld in self.melds]
        full = ": click one to make room" if self.size == self.most else ""
        self.shown = {
            "text": self.value,
            "problem": self.problem,
            "count": counted(self.size, "tile") + full,
            "held": held,
            "free": {form: [n for n in PALETTE if self._addition(n, form)] for form in self.forms},
        }

    def _receive(self, _: Any, message: dict[str, Any], buffers: Any) -> None:
        """Typing and clicks share one channel, so that they arrive in the order they were made."""
        if "text" in message:
            self.value = message["text"]
        elif "add" in message:
            self.add(message["add"], message["form"])
        elif message["from"] == self.value:  # or else the click was on a row since replaced
            self.remove(message["remove"])

    def __repr__(self) -> str:
        return f"{self.fixed['label']}: {self.value}"


class TileChoice(anywidget.AnyWidget):
    """A row of tiles to choose one from. `value` is the one clicked, or "" before any click."""

    _esm = script("choice.js")
    _css = Path(__file__).with_name("picker.css")

    value = traitlets.Unicode().tag(sync=True)
    names = traitlets.List(traitlets.Unicode()).tag(sync=True)
    fixed = traitlets.Dict().tag(sync=True)

    def __init__(self, label: str, names: Sequence[str]) -> None:
        fixed = {"label": label, "art": art()}
        super().__init__(names=list(names), fixed=fixed, layout={"width": "100%"})
