"""The position that a call or a kong would lead to."""

from mjlab.game import moves as m
from mjlab.game.engine import make_claim, set_position
from mjlab.game.events import ADDED, MELDED, Engine, apply_event
from mjlab.game.position import Position
from mjlab.game.state import RED, Legal
from mjlab.hands.readings import KONG, NONE
from mjlab.hands.tiles import NAMES


def after_call(seen: Position, move: str) -> Position:
    """The position after a "chow ..." or "pung" option, when the question is what to discard."""
    code, seat = seen.code_of(move), int(seen.own["seat"])
    if (code & m.ACTION) not in (m.CALL_CHOW, m.CALL_PUNG):
        raise ValueError(f"{move!r} is not a chow or a pung")
    engine = Engine.new(seen.rules.record)
    set_position(engine, seen.public, seen.own)
    make_claim(engine, seat, code)
    m.list_turn_moves(view := engine.view(seat))
    return Position(seen.rules, view.public.copy(), view.own.copy())


def after_kong(seen: Position, move: str) -> Position:
    """The position after a "kong ..." option, before its indicator and its replacement."""
    code, seat = seen.code_of(move), int(seen.own["seat"])
    engine, tile = Engine.new(seen.rules.record), code & m.TILE
    set_position(engine, seen.public, seen.own)
    view = engine.view(seat)
    reds = int(view.own["reds"][tile // 9]) if NAMES[tile] in ("5m", "5p", "5s") else 0
    if seen.offer:
        make_claim(engine, seat, code)
    elif view.own["counts"][tile] == 4:
        apply_event(engine, MELDED, seat, tile | KONG, reds)
    else:
        apply_event(engine, ADDED, seat, RED + tile // 9 if reds else tile, 0)
    view.public["offer"], view.public["how"], view.own["legal"] = NONE, 0, Legal()
    return Position(seen.rules, view.public.copy(), view.own.copy(), alone=not seen.opposed)
