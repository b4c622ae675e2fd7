"""Riichi hands as MJAI records, one JSON event a line. An actor is a player's number as given."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from mjlab.game import events as e
from mjlab.game.log import Game
from mjlab.game.position import Position
from mjlab.game.seat_view import meld_of
from mjlab.game.state import DECLARED, DRAWN, KIND_OF, TILE_NAMES
from mjlab.hands.hand import Meld, notation
from mjlab.hands.readings import KIND, NONE
from mjlab.hands.tiles import NAMES, kind
from mjlab.rules.rulesets import RuleSet
from mjlab.runs import files

Event = dict[str, Any]

_SPELLINGS = {f"{n}z": letter for n, letter in enumerate("ESWNPFC", 1)}
_SPELLINGS |= {f"0{suit}": f"5{suit}r" for suit in "mps"}
_TILES = [_SPELLINGS.get(name, name) for name in TILE_NAMES]
_NAMES = dict(zip(_TILES, TILE_NAMES))
_CALLS = {"chow": "chi", "pung": "pon", "kong": "daiminkan"}
_PLAIN_ANSWERS = {"none": "pass", "hora": "win", "ryukyoku": "abort"}
_HIDDEN = "?"
REASONS = {
    e.EXHAUSTED: "fanpai",
    e.NINE_TERMINALS: "kyushukyuhai",
    e.FOUR_WINDS: "sufonrenta",
    e.FOUR_RIICHI: "suchareach",
    e.FOUR_KONGS: "sukaikan",
    e.THREE_WINNERS: "sanchaho",
    e.RIVER_OF_TERMINALS: "nagashimangan",
}


def check_rules(rules: RuleSet) -> None:
    settings = rules.settings
    if not (settings["sets"] == 4 and settings["wall.dora"] and settings["play.riichi"]):
        raise ValueError(
            f"MJAI describes only riichi hands, of 13 tiles with dora and the declaration, and "
            f"{rules.name} is not such a game: play riichi, or a rule set based on it"
        )


def _spelled(meld: Meld) -> list[str]:
    return [_SPELLINGS.get(name, name) for name in meld.tiles]


def _start(game: Game) -> Event:
    setting, dealer, dealt = game.setting, -game.turned % 4, game.events(e.DEALT)
    seats = [(actor + game.turned) % 4 for actor in range(4)]
    hands = [sorted(dealt[dealt[:, 1] == seat, 2], key=KIND_OF.__getitem__) for seat in seats]
    return {
        "type": "start_kyoku",
        "bakaze": "ESWN"[setting.round],
        "kyoku": dealer + 1,
        "honba": setting.counters,
        "kyotaku": setting.deposits // game.rules.settings["play.riichi"],
        "oya": dealer,
        "dora_marker": _TILES[game.events(e.TURNED_UP)[0, 2]],
        "scores": [setting.scores[seat] for seat in seats],
        "tehais": [[_TILES[tile] for tile in hand] for hand in hands],
    }


def _moves(game: Game) -> Iterator[Event]:
    """The play, from the dealer's first draw."""
    offer, offerer, pungs = "", NONE, {}
    for what, seat, item, detail in game.log[len(game.events(e.DEALT)) + 1 :].tolist():
        actor = (seat - game.turned) % 4
        if what == e.DREW:
            yield {"type": "tsumo", "actor": actor, "pai": _TILES[item]}
        elif what == e.DISCARDED:
            if detail & DECLARED:
                yield {"type": "reach", "actor": actor}
            offer, offerer = _TILES[item], actor
            yield {"type": "dahai", "actor": actor, "pai": offer, "tsumogiri": bool(detail & DRAWN)}
        elif what == e.MELDED:
            meld = meld_of(item, detail)
            event, tiles = {"type": "ankan", "actor": actor}, _spelled(meld)
            if meld.form == "pung":
                pungs[item & KIND] = _spelled(meld)
            if meld.claimed:
                tiles.remove(offer)
                event |= {"type": _CALLS[meld.form], "target": offerer, "pai": offer}
            yield event | {"consumed": tiles}
        elif what == e.ADDED:
            pung = pungs[KIND_OF[item]]
            yield {"type": "kakan", "actor": actor, "pai": _TILES[item], "consumed": pung}
        elif what == e.STAKED:
            yield {"type": "reach_accepted", "actor": actor}
        elif what == e.TURNED_UP:
            yield {"type": "dora", "dora_marker": _TILES[item]}


def _outcome(game: Game) -> list[Event]:
    """Each win, or else the draw, with its payments."""
    ending, found = int(game.events(e.ENDED)[0, 2]), list[Event]()
    if ending != e.WIN:
        found.append({"type": "ryukyoku", "reason": REASONS[ending], "deltas": [0] * 4})
    if ending in (e.EXHAUSTED, e.RIVER_OF_TERMINALS):
        found[0]["tenpais"] = [False] * 4
    for what, seat, item, detail in game.log.tolist():
        actor = (seat - game.turned) % 4
        if what == e.WON:
            target = actor if detail == NONE else (detail - game.turned) % 4
            found.append({"type": "hora", "actor": actor, "target": target, "pai": _TILES[item]})
            found[-1] |= {"deltas": [0] * 4, "ura_markers": []}
        elif what == e.URA:
            found[-1]["ura_markers"].append(_TILES[item])
        elif what == e.READY:
            found[-1]["tenpais"][actor] = True
        elif what == e.PAID:
            found[-1]["deltas"][actor] += item
    return found


def _hand(game: Game) -> list[Event]:
    """The events of a hand, as far as it has gone."""
    ending = [*_outcome(game), {"type": "end_kyoku"}] if len(game.events(e.ENDED)) else []
    return [_start(game), *_moves(game), *ending]


def events_for(game: Game, actor: int) -> list[Event]:
    """A hand's events as one actor sees them: the others' deals and draws are hidden."""
    events = _hand(game)
    for other, tiles in enumerate(events[0]["tehais"]):
        if other != actor:
            tiles[:] = [_HIDDEN] * len(tiles)
    for event in events:
        if event["type"] == "tsumo" and event["actor"] != actor:
            event["pai"] = _HIDDEN
    return events


def option_of(answer: Event, seen: Position) -> str | None:
    """A program's answer as `Position.options` would name it, or None if it makes no sense."""
    what, tile = str(answer.get("type")), _NAMES.get(str(answer.get("pai")))
    if what == "dahai":
        return tile
    if what == "kakan":
        return tile and f"kong {NAMES[kind(tile)]}"
    if what not in (*_CALLS.values(), "ankan"):
        return _PLAIN_ANSWERS.get(what)
    try:
        consumed = [_NAMES[spelling] for spelling in answer["consumed"]]
        meld = Meld((*consumed, *([seen.offer] if seen.offer else [])), claimed=bool(seen.offer))
    except (KeyError, TypeError, ValueError):
        return None
    if what != (_CALLS[meld.form] if meld.claimed else "ankan"):
        return None
    if meld.form == "chow":
        return f"chow {notation(NAMES[meld.kind : meld.kind + 3])}"
    return "pung" if meld.form == "pung" else f"kong {NAMES[meld.kind]}"


def record(games: Sequence[Game], scores: Sequence[int] | None = None) -> str:
    """The text of one record: a hand alone, or the hands of a match with its final scores."""
    check_rules(games[0].rules)
    events: list[Event] = [{"type": "start_game", "names": list(games[0].names)}]
    for game in games:
        events += _hand(game)
    events.append({"type": "end_game"} | ({} if scores is None else {"scores": list(scores)}))
    return "".join(json.dumps(event, separators=(",", ":")) + "\n" for event in events)


def _free(path: files.Where) -> Path:
    if Path(path).expanduser().is_file():
        raise ValueError(f"{path} already exists: choose another name")
    return files.check_writable(path, overwrite=False)


def write_match(games: Sequence[Game], scores: Sequence[int], path: files.Where) -> Path:
    return files.write(_free(path), record(games, scores))


def write_hands(games: Sequence[Game], folder: files.Where) -> list[Path]:
    """Write a file for each hand, or none if any of their names is taken."""
    check_rules(games[0].rules)
    folder = Path(folder).expanduser()
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise ValueError(f"cannot make the folder {folder}: {error.strerror}") from None
    paths = [_free(folder / f"hand-{number:06}.mjson") for number in range(len(games))]
    return [files.write(path, record([game])) for path, game in zip(paths, games)]
