"""How strong `search` and `learned` are, where they differ from `balanced`, and who is right."""

import functools
import threading
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from mjlab.decisions.models import fitted
from mjlab.hands.readings import NONE
from mjlab.rules import view as v
from mjlab.rules.position import Position
from mjlab.rules.rulesets import RuleSet
from mjlab.runs.arithmetic import exp, total
from mjlab.runs.intervals import share_error
from mjlab.studies.stored import Runs, Study
from mjlab.table import session as s
from mjlab.table.network import shipped
from mjlab.table.players import Player, player
from mjlab.table.results import Played
from mjlab.table.search import WIDTH
from mjlab.table.slate import COST, MERIT
from mjlab.table.thinking import Thinker

DISPUTES = (
    *("claims", "passes", "declares riichi", "stays silent"),
    *("a safer tile", "a bolder tile", "another tile"),
)
CLEARLY = 0.01  # typical wins of danger between two tiles
_LEARNED = player("learned")


@functools.lru_cache(maxsize=64)
def _thinker(rules: RuleSet, who: Player, thread: int) -> Thinker:
    return Thinker(rules, who)


def _think(position: Position, who: Player) -> tuple[int, Thinker]:
    thinker = _thinker(position.rules, who, threading.get_ident())
    return thinker.move(position._public.copy(), position._own.copy()), thinker


def opinions(position: Position, worlds: int = 256) -> pd.DataFrame:
    """Each move's merit to `balanced`, its chance under the policy, and its mean gain in a search.

    The search tries the policy's best four.
    """
    slate = (thinker := _think(position, _LEARNED)[1]).slate
    if not (size := slate["size"]):
        raise ValueError("there is nothing to weigh: the move is a win, a kong or forced")
    unit = thinker.unit
    odds, merits = exp(thinker.thoughts["logits"][:size]), slate["facts"][:size, MERIT]
    columns = {"balanced": unit * merits, "danger": unit * slate["facts"][:size, COST]}
    frame = pd.DataFrame(columns | {"learned": odds / total(odds)}, slate["moves"][:size].copy())
    root = _think(position, player("search", worlds=worlds, trust=0))[1].tree[0]
    tried = slice(root["size"])
    frame["search"] = pd.Series(unit * root["sums"][tried] / worlds, root["moves"][tried])
    names = {move: name for name, move in position._moves.items()}
    frame = frame.rename(names).rename_axis("move")
    return frame.sort_values("learned", ascending=False, kind="stable")


def dispute(position: Position) -> tuple[str, str] | None:
    """What `learned` does instead of the position's suggestion, and its move; None if the same."""
    move, thinker = _think(position, _LEARNED)
    usual, slate = int(position._suggested), thinker.slate
    if move == usual or usual == NONE or not slate["size"]:
        return None
    name = next(name for name, code in position._moves.items() if code == move)
    was, now = usual & ~v.TILE, move & ~v.TILE
    if v.PASS in (was, now):
        return "claims" if was == v.PASS else "passes", name
    if was != now and v.DECLARE in (was, now):
        return "stays silent" if was == v.DECLARE else "declares riichi", name
    costs = dict(zip(slate["moves"][: slate["size"]].tolist(), slate["facts"][:, COST].tolist()))
    more = costs[move] - costs[usual]
    if abs(more) < CLEARLY:
        return "another tile", name
    return "a safer tile" if more < 0 else "a bolder tile", name


def _defer(sort: str, position: Position) -> str | None:
    found = dispute(position)
    return found[1] if found and found[0] == sort else None


def _count(played: Played) -> dict[str, Any]:
    sums = played._batch.sums.astype(np.int64)
    rates = {"wins": int(sums[0, 0, s.WINS]), "deal_ins": int(sums[0, 0, s.DEAL_INS])}
    table = {"won": int(sums[0, 4, s.WON]), "all_wins": played.wins}
    return {"hands": played.hands, "gain": sums[:, 0, s.GAIN].tolist(), **rates, **table}


def _row(counts: dict[str, Any]) -> dict[str, float]:
    hands, (gain, squares) = counts["hands"], np.array(counts["gain"], float)
    return {
        "hands": hands,
        "gain": gain / hands,
        "error": float(share_error(gain, squares, hands // 4, 4)),
        "win_rate": counts["wins"] / hands,
        "deal_in_rate": counts["deal_ins"] / hands,
        "mean_win": counts["won"] / counts["all_wins"],  # at the whole table
    }


@dataclass(frozen=True, eq=False)
class Learning:
    """Each row is one player among three of another sort: its gain a hand, and standard error."""

    strength: pd.DataFrame  # in riichi, by player and opponents
    thinking: pd.DataFrame  # a search without trust against `fast`, by simulations a move
    disputes: pd.DataFrame  # `balanced`, giving way to `learned` on one sort of dispute
    transfer: pd.DataFrame  # by rule set and pairing


def _learning(runs: Runs) -> Learning:
    def row(label: str, rules: str, one: Any, others: Any, hands: int, seed: int) -> Any:
        return _row(runs.play(label, rules, [one, *[others] * 3], hands, seed=seed, keep=_count))

    strength = {
        (one, others): row(f"{one} among {others}", "riichi", one, others, hands, 21)
        for one, others, hands in (
            ("learned", "fast", 24_000),
            ("search", "fast", 3200),
            ("balanced", "fast", 24_000),
            ("learned", "balanced", 48_000),
            ("search", "balanced", 6400),
        )
    }
    thinking = {}
    for worlds, hands in (1, 3200), (4, 3200), (16, 2400), (64, 1600):
        one = player("search", worlds=worlds, trust=0)
        thinking[WIDTH * worlds] = row(f"{worlds} worlds", "riichi", one, "fast", hands, 21)
    disputes = {}
    for sort in DISPUTES:
        one = player(functools.partial(_defer, sort), base="balanced")
        disputes[sort] = row(sort, "riichi", one, "balanced", 8000, 22)
    transfer, stranger = {}, player(shipped("riichi"))
    for rules in (name for name in fitted() if name != "riichi"):
        for pairing, who, others, hands in (
            ("retrained among fast", "learned", "fast", 4000),
            ("riichi's among fast", stranger, "fast", 4000),
            ("riichi's among retrained", stranger, "learned", 8000),
        ):
            transfer[rules, pairing] = row(f"{rules}, {pairing}", rules, who, others, hands, 23)
    frames = (pd.DataFrame(rows).T for rows in (strength, thinking, disputes, transfer))
    return Learning(*(frame.astype({"hands": int}) for frame in frames))


LEARNING = Study("learning", _learning)
