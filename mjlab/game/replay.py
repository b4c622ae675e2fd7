"""A played hand step by step, and what a seat saw at each step."""

from typing import NamedTuple

from mjlab.game import events as e
from mjlab.game.log import Game
from mjlab.game.moves import list_claims, list_turn_moves, win_on
from mjlab.game.position import Position
from mjlab.game.seat_view import FLOWERS, meld_of
from mjlab.game.state import DECLARED, DRAWN, FLOWER, TILE_NAMES
from mjlab.hands.hand import notation
from mjlab.hands.readings import CLAIMED, KONG, NONE, PUNG
from mjlab.hands.tiles import SEATS, describe
from mjlab.rules.features import CIRCUMSTANCES, FLAGS
from mjlab.rules.score import Score, score_win
from mjlab.rules.wins import Win, wind
from mjlab.runs.inputs import whole_number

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
    wins = [
        f"{SEATS[seat]} wins "
        + ("by drawing the" if payer == NONE else f"on {SEATS[payer]}'s")
        + f" {describe(TILE_NAMES[tile])}."
        for _, seat, tile, payer in game.events(e.WON).tolist()
    ]
    words = " ".join(wins) or f"A draw: {_DRAWS[game.ending]}."
    return [*steps_so_far(game), Step(None, "end", None, words, len(game.log))]


def steps_so_far(game: Game) -> list[Step]:
    """The deal and the moves, of a hand that need not be over."""
    found, last = [Step(None, "deal", None, "The tiles are dealt.", 0)], ("", "")
    for row, (what, number, item, detail) in enumerate(game.log.tolist(), 1):
        seat, tile = SEATS[number], None
        if what == e.DREW:
            move, tile = "draw", TILE_NAMES[item]
            words = f"draws the {describe(tile)}"
        elif what == e.SET_ASIDE and detail:
            move, words = "flower", f"draws {FLOWERS[item - FLOWER]} and sets it aside"
        elif what == e.DISCARDED:
            move, tile = "riichi" if detail & DECLARED else "discard", TILE_NAMES[item]
            words, last = f"discards the {describe(tile)}", (seat, tile)
            if move == "riichi":
                words = f"declares riichi and {words}"
            if detail & DRAWN:
                words += ", just drawn"
        elif what == e.ADDED:
            move, tile = "added kong", TILE_NAMES[item]
            words = f"adds the {describe(tile)} to a pung, making a kong"
        elif what == e.MELDED:
            move = "kong" if (item & KONG) == KONG else "pung" if item & PUNG else "chow"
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
    return found


def steps_until(game: Game, step: int | None) -> list[Step]:
    """The steps up to this one. As in a list, -1 is the last; so is None."""
    every = steps(game)
    step = whole_number(-1 if step is None else step, "step", -len(every), len(every) - 1)
    return every[: step % len(every) + 1]


def position_at(game: Game, step: int | None, seat: str | None = None) -> Position:
    """What a seat saw just after a step, with the options that it had. By default the mover's."""
    now = steps_until(game, step)[-1]
    number = wind((now.seat or SEATS[0]) if seat is None else seat, "seat")
    view = game.replay(now.events).view(number)
    if now.move == "end":
        view.public["offer"] = NONE
    elif now.seat == SEATS[number]:
        if now.move in ("draw", "chow", "pung"):
            list_turn_moves(view)
    elif view.public["offer"] != NONE:
        list_claims(view)
    return Position(game.rules, view.public.copy(), view.own.copy())


def scores_of(game: Game) -> list[Score]:
    """Each win's score, with its working. Its payments leave out deposits and liability."""
    scores, under = list[Score](), game.events(e.URA).tolist()
    for row, (what, seat, tile, payer) in enumerate(game.log.tolist()):
        if what != e.WON:
            continue
        view = game.replay(row).view(seat)
        win_on(view, 0)  # which leaves the circumstances in the scratch
        how, seen = view.scratch["win"]["how"], Position(game.rules, view.public, view.own)
        win = Win(
            hand=seen.hand if payer == NONE else seen.hand.add(TILE_NAMES[tile]),
            tile=TILE_NAMES[tile],
            seat=seat,
            round=game.setting.round,
            how=frozenset(name for name in CIRCUMSTANCES if how & FLAGS[name]),
            indicators=tuple(seen.indicators),
            ura=tuple(TILE_NAMES[ura] for _, whose, ura, _ in under if whose == seat),
            flowers=int(view.public["flowers"][seat]) if how & FLAGS["with_flowers"] else None,
        )
        discarder = None if payer == NONE else SEATS[payer]
        counters = 0 if scores else game.setting.counters
        scores.append(score_win(win, game.rules, discarder, counters))
    return scores
