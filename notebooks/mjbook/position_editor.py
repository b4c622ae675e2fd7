"""Click a position together, or paste its text, and see the advice."""

from typing import Any

import ipywidgets as widgets

from mjlab import Position, advise, position, ruleset
from mjlab.hands.tiles import NAMES, RED_FIVES, SEATS, describe
from mjlab.rules.rulesets import SHIPPED
from mjlab.show import Explorer, TilePicker, menu, plot_position, text


def _seat_controls(start: Position, seat: str) -> dict[str, Any]:
    turns = [("none", 0), *((str(turn), turn) for turn in range(1, 22))]
    river = " ".join(start.rivers[seat])
    return {
        "river": TilePicker(f"{seat}'s discards", river, hand=False, most=30),
        "riichi": menu("Riichi on turn", turns, start.riichi.get(seat, 0)),
        "melds": text("Melds", "", 300),
    }


def _clicked(hand: str, rules: str, indicators: str, **given: Any) -> Position:
    """What a rule set lacks, dora or riichi, is left out."""
    settings = ruleset(rules).settings
    by_seat: dict[str, Any] = {
        name: {seat: value for seat in SEATS if (value := given.pop(f"{seat}_{part}"))}
        for name, part in {"rivers": "river", "riichi": "riichi", "melds": "melds"}.items()
    }
    if not settings["play.riichi"]:
        del by_seat["riichi"]
    if offerer := given["offerer"]:
        if offerer == given["seat"] or offerer not in by_seat["rivers"]:
            raise ValueError(f"choose another seat than {offerer}, or give it a discard to offer")
        given["offer"] = TilePicker("", by_seat["rivers"][offerer], hand=False).loose[-1]
    if given["seat"] in by_seat.get("riichi", ()) and not (given["drawn"] or offerer):
        raise ValueError("a hand in riichi must let its draw go: choose the tile under Just drawn")
    indicators = indicators if settings["wall.dora"] else ""
    chosen = {name: value for name, value in given.items() if value}
    return position(hand, rules, indicators=indicators, **by_seat, **chosen)


def explore_position(start: Position) -> Explorer:
    """It opens on the hand, rivers and riichi of `start`.

    The answer follows whichever was changed last: the clicked position, or the text.
    """
    each = {seat: _seat_controls(start, seat) for seat in SEATS}
    parts = {f"{seat}_{name}": control for seat in SEATS for name, control in each[seat].items()}
    tiles = [(describe(name), name) for name in (*NAMES, *RED_FIVES)]
    offers = [(f"{seat}'s last discard", seat) for seat in SEATS]
    controls = {
        "hand": TilePicker("Hand", str(start.hand)),
        "rules": menu("Rules", [(ruleset(name).name, name) for name in SHIPPED], "riichi"),
        "seat": menu("Seat", SEATS, start.seat),
        "round": menu("Round", SEATS, start.round),
        "indicators": text("Dora indicators", " ".join(start.indicators), 220),
        "drawn": menu("Just drawn", [("nothing", ""), *tiles], ""),
        "offerer": menu("On offer", [("nothing", ""), *offers], ""),
    }
    box = widgets.Textarea(
        description="Position",
        placeholder="Paste str(position) here, and click outside.",
        continuous_update=False,
        rows=9,
        layout={"width": "98%"},
    )
    last_changed = None

    def notice(change: Any) -> None:
        nonlocal last_changed
        last_changed, settings = change.owner, ruleset(controls["rules"].value).settings
        controls["indicators"].disabled = not settings["wall.dora"]
        for seat in SEATS:
            each[seat]["riichi"].disabled = not settings["play.riichi"]
        share_tiles()

    def share_tiles() -> None:
        pickers = [controls["hand"], *(each[seat]["river"] for seat in SEATS)]
        for picker in pickers:
            picker.elsewhere = [tile for one in pickers if one is not picker for tile in one.tiles]

    def answer(typed: str, **given: Any) -> list[Any]:
        if last_changed is box and typed.strip():
            seen = position(typed)
            return ["This is the position of the text.", advise(seen), plot_position(seen)]
        seen = _clicked(**given)
        return [advise(seen), plot_position(seen)]

    for control in *controls.values(), *parts.values(), box:
        control.observe(notice, "value")
    share_tiles()
    explorer = Explorer(answer, **controls, **parts, typed=box)
    pages = [widgets.HBox(list(each[s].values()), layout={"flex_flow": "row wrap"}) for s in SEATS]
    tabs = widgets.Tab([*pages, box], titles=[*SEATS, "As text"], layout={"width": "99%"})
    tabs.selected_index = SEATS.index("West")
    explorer.children[0].children = (*controls.values(), tabs)
    return explorer
