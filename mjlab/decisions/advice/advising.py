"""What each move is worth: its own gain, less what it expects to pay the others."""

import math
from typing import NamedTuple

from mjlab.decisions.advice.evaluator import (
    DECLARE,
    SILENT,
    WAIT,
    Asked,
    Evaluator,
    MoveValue,
    TooLarge,
    after_risk,
)
from mjlab.decisions.advice.graph import KEPT
from mjlab.decisions.advice.outlook import draws_left
from mjlab.decisions.advice.payoffs import of_this_win
from mjlab.decisions.advice.verdict import Advice
from mjlab.decisions.danger.belief import Model
from mjlab.decisions.danger.models import checked
from mjlab.game.calls import after_call, after_kong
from mjlab.game.moves import win_on
from mjlab.game.position import Position, position
from mjlab.game.text import is_position
from mjlab.hands.hand import Hand
from mjlab.hands.readings import NONE
from mjlab.hands.tiles import KINDS, RED_FIVES, SEATS, kind
from mjlab.rules import schema
from mjlab.rules.rulesets import Rules, ruleset
from mjlab.runs.inputs import whole_number

MAX_DRAWS, MAX_EXCHANGES, MAX_HANDS_LEFT = 40, 3, 100
SEARCHED, QUICKLY_SEARCHED = 2, 1  # the greatest shanten
TURNS_HELD = 1.5  # how much longer a spare tile stays in the hand, if it does not go now
SLIGHT = 0.03  # of the gain: a later cost below this, as on the first turns, should decide nothing


class Moves(NamedTuple):
    rows: dict[str, MoveValue]
    ways: dict[tuple[str, str], MoveValue]  # each discard that allows riichi, in each way


def advise(
    hand: str | Hand | Position,
    rules: Rules | None = None,
    *,
    draws: int | None = None,
    indicators: str = "",
    objective: str = "gain",
    exchanges: int = 1,
    quick: bool = False,
    hands_left: int | None = None,
    model: Model | None = None,
) -> Advice:
    """The value of each discard of a hand, or of each move in a position. See docs/advice.md.

    `draws` is how many draws are left; a position knows. The `objective` is the expected "gain",
    the chance to "win", or the final "place" when `hands_left` deals follow this one. `exchanges`
    is how many tiles that leave the shanten as it is may be kept. A hand is under riichi rules
    unless others are given. `quick` searches less. `model` is a refitted danger model.
    """
    objective = schema.choice("gain", "win", "place")(objective, "objective")
    exchanges = whole_number(exchanges, "exchanges", 0, MAX_EXCHANGES)
    hand = position(hand, rules or "riichi") if is_position(hand) else hand
    if isinstance(hand, Position):
        if indicators or (rules is not None and ruleset(rules) != hand.rules):
            raise ValueError("a position has its own rules and indicators: give them to position()")
        seen, draws = hand, draws_left(hand) if draws is None else draws
    elif draws is None:
        raise ValueError("say how many draws are left, such as draws=12")
    else:
        seen = position(hand, "riichi" if rules is None else rules, indicators=indicators)
    draws = whole_number(draws, "draws", 0, MAX_DRAWS)
    seen.check_not_over()
    hands_left = _hands_left(seen, objective, hands_left)
    model = None if model is None else checked(model)
    searched = QUICKLY_SEARCHED if quick else SEARCHED
    asked = Asked(objective == "win", hands_left, exchanges, searched, model)
    while True:
        try:
            evaluator = Evaluator(seen, draws, asked)
            rows, ways = _moves(evaluator)
            break
        except TooLarge:
            if asked.exchanges > 1:
                asked = asked._replace(exchanges=asked.exchanges - 1)
            else:
                asked = asked._replace(searched=asked.searched - 1)
    estimate = not evaluator.searches or asked.exchanges < exchanges
    about = seen, draws, objective, estimate, hands_left
    place = float(evaluator.payoffs["place"])
    return Advice(
        *about, best_first(rows, asked.to_win), ways, evaluator.danger, evaluator.fold, place
    )


def _hands_left(seen: Position, objective: str, given: int | None) -> int | None:
    """Unless told, the hand is taken to be the last of its round."""
    if objective != "place":
        if given is not None:
            raise ValueError('hands_left is for objective="place"')
        return None
    if not seen.opposed:
        raise ValueError("to play for place, give a position with the others' scores and rivers")
    rounds = seen.rules.settings["match.rounds"] - 1 - SEATS.index(seen.round)
    left = 4 * max(rounds, 0) if given is None else given
    return whole_number(left, "hands_left", 0, MAX_HANDS_LEFT)


def best_first(rows: dict[str, MoveValue], to_win: bool) -> dict[str, MoveValue]:
    """By merit, and among equals by the other columns. Rounding errors do not decide it."""
    keys = {name: (row.merit(to_win), row.ready, row.gain) for name, row in rows.items()}
    scales = [max(map(abs, column)) or 1 for column in zip(*keys.values())]
    digits = 4 if to_win else 11  # a valuable hand is not worth breaking for one win in a million

    def rank(name: str) -> list[float]:
        rounded = [-round(key / scale, digits) for key, scale in zip(keys[name], scales)]
        return [*rounded, rows[name].shanten]

    return {name: rows[name] for name in sorted(rows, key=rank)}


def _moves(evaluator: Evaluator) -> Moves:
    seen = evaluator.seen
    moves = _discards(evaluator) if seen.discards else Moves({}, {})
    for move in seen.options:
        if move == "pass":
            moves.rows[move] = evaluator.rows([KEPT])[KEPT]
        elif move == "win":
            moves.rows[move] = _win(evaluator)
        elif move == "abort":  # nobody pays, and the dealer deals again
            nothing = 0.0 if evaluator.danger else math.nan
            moves.rows[move] = MoveValue(0.0, 0.0, 0.0, nothing, nothing, 0.0, evaluator.shanten, 0)
        elif move.startswith("kong"):
            moves.rows[move] = _kong(evaluator, move)
        elif move.startswith(("chow", "pung")):
            # A call takes the place of a draw, and so may cost the last one.
            draws = seen.left // 4 if evaluator.draws == draws_left(seen) else evaluator.draws
            rows = _discards(Evaluator(after_call(seen, move), draws, evaluator.asked)).rows
            discard, row = next(iter(best_first(rows, evaluator.asked.to_win).items()))
            moves.rows[f"{move}, then {discard}"] = row
    return moves


def _win(evaluator: Evaluator) -> MoveValue:
    """A riichi's ura dora are not known yet. Each indicator gives one, or none."""
    seen, view, gain = evaluator.seen, evaluator.seen.view, 0.0
    indicators = max(len(seen.indicators), 1) * view.rules["wall_dora"] * evaluator.declared
    ura, discarder = indicators * 14 / KINDS, int(seen.public["offerer"]) if seen.offer else NONE
    for count, share in (int(ura), 1 - ura % 1), (int(ura) + 1, ura % 1):
        win_on(view, count)
        worth = int(view.scratch["sheet"]["worth"])
        gain += share * of_this_win(view.rules, evaluator.payoffs, worth, discarder)
    nothing = 0.0 if evaluator.danger else math.nan
    return MoveValue(1.0, 1.0, gain, nothing, nothing, gain, -1, 0)


def _rows(evaluator: Evaluator, names: list[str], way: str) -> dict[str, MoveValue]:
    plain = [kind(name) for name in names if name not in RED_FIVES]
    found = evaluator.rows(plain, way) if plain else {}
    return {
        name: evaluator.rows([kind(name)], way, red=True)[kind(name)]
        if name in RED_FIVES
        else found[kind(name)]
        for name in names
    }


def _discards(evaluator: Evaluator) -> Moves:
    seen, to_win = evaluator.seen, evaluator.asked.to_win
    ways: dict[tuple[str, str], MoveValue] = {}
    names = sorted(seen.discards, key=lambda name: evaluator.places[kind(name)])  # for ties
    rows = _with_later_danger(evaluator, _rows(evaluator, names, WAIT))
    ready = [name for name in names if f"riichi {name}" in seen.options and evaluator.danger]
    declared, silent = (_rows(evaluator, ready, way) for way in (DECLARE, SILENT))
    for name in ready:
        waiting = max(silent[name], rows[name], key=lambda row: row.merit(to_win))
        ways |= {(name, DECLARE): declared[name], (name, WAIT): waiting}
        ways[name, SILENT] = silent[name]
        rows[name] = max(declared[name], waiting, key=lambda row: row.merit(to_win))
    return Moves(rows, ways)


def _with_later_danger(evaluator: Evaluator, rows: dict[str, MoveValue]) -> dict[str, MoveValue]:
    """A spare tile that stays must go later, when another opponent may be ready.

    So a near hand lets a dangerous one go while it can, and a fold keeps a tile that is safe from
    everyone. This only reorders those discards: the best of them keeps the value that the best had.
    """
    best, costs = max(rows.values(), key=lambda row: row.ev), evaluator.outlook["later_costs"]
    near = evaluator.searches and best.shanten > 0 and costs.max() >= SLIGHT * best.gain
    if (
        not (evaluator.danger and evaluator.draws and (near or best.folds))
        or evaluator.asked.to_win
    ):
        return rows
    spare = {name: row for name, row in rows.items() if best.folds or row.shanten == best.shanten}
    spared = TURNS_HELD * (1 if best.folds else best.ready) * costs
    top = max(row.ev + spared[kind(name)] for name, row in spare.items())
    for name, row in spare.items():
        later = float(top - best.ev - spared[kind(name)])
        spare[name] = row._replace(loss=row.loss + later, ev=row.ev - later, later=later)
    return rows | spare


def _kong(evaluator: Evaluator, move: str) -> MoveValue:
    """Its replacement is an extra draw. A tile that is added to a pung can be robbed."""
    seen, tile = evaluator.seen, kind(move[-2:])
    natural = evaluator.danger and evaluator.draws == draws_left(seen)
    draws = 1 + ((seen.left - 1) // 4 if natural else evaluator.draws)
    row = Evaluator(after_kong(seen, move), draws, evaluator.asked, kong=True).rows([KEPT])[KEPT]
    if evaluator.danger and seen.hand.counts[tile] == 1:
        return after_risk(row, evaluator.danger.risks[tile], evaluator.outlook["costs"][tile])
    return row
