"""How strong `search` and `learned` are, where they differ from `balanced`, and who is right."""

import functools
import threading
from dataclasses import dataclass
from typing import Any

import pandas as pd

from mjlab.decisions.danger.models import fitted
from mjlab.game import moves as m
from mjlab.game.position import Position
from mjlab.hands.readings import NONE
from mjlab.players import learned, search
from mjlab.players.networks.candidates import unit_of
from mjlab.players.networks.network import shipped
from mjlab.players.registry import Who, player
from mjlab.rules.rulesets import RuleSet
from mjlab.runs.arithmetic import exp, total
from mjlab.runs.intervals import Estimate
from mjlab.studies.stored import Runs, Study
from mjlab.table.results import Played

DISPUTES = (
    *("claims", "passes", "declares riichi", "stays silent"),
    *("a safer tile", "a bolder tile", "another tile"),
)
CLEARLY = 0.01  # typical wins of danger between two tiles
SEED = 1630  # fixed before the networks were trained


@functools.lru_cache(maxsize=64)
def _learned(rules: RuleSet, thread: int) -> learned.Memory:
    return learned.prepare(rules, player("learned"), 0)


def _ask_learned(position: Position) -> tuple[int, learned.Memory]:
    memory = _learned(position.rules, threading.get_ident())
    return learned.move(position._view, memory), memory


def opinions(position: Position, worlds: int = 256) -> pd.DataFrame:
    """Each move's merit to `balanced`, its chance under the policy, and its mean gain in a search.

    The search tries the policy's best four.
    """
    memory = _ask_learned(position)[1]
    if not (size := memory["candidates"]["size"]):
        raise ValueError("there is nothing to weigh: the move is a win, a kong or forced")
    each, odds = memory["candidates"]["each"][:size], exp(memory["logits"][:size])
    unit = unit_of(position.rules.record, memory["balanced"]["plan"])
    columns = {"balanced": unit * each["merit"], "danger": unit * each["cost"]}
    frame = pd.DataFrame(columns | {"learned": odds / total(odds)}, each["move"].copy())
    searched = search.prepare(position.rules, player("search", worlds=worlds, trust=0), 0)
    search.move(position._view, searched)
    root = searched["tree"][search.ROOT]
    tried = slice(root["size"])
    frame["search"] = pd.Series(unit * root["sums"][tried] / worlds, root["moves"][tried])
    names = {move: name for name, move in position._moves.items()}
    frame = frame.rename(names).rename_axis("move")
    return frame.sort_values("learned", ascending=False, kind="stable")


def dispute(position: Position) -> tuple[str, str] | None:
    """What `learned` does instead of the position's suggestion, and its move; None if the same."""
    move, memory = _ask_learned(position)
    usual, candidates = int(position._suggested), memory["candidates"]
    if move == usual or usual == NONE or not candidates["size"]:
        return None
    name = next(name for name, code in position._moves.items() if code == move)
    was, now = usual & m.ACTION, move & m.ACTION
    if m.PASS in (was, now):
        return "claims" if was == m.PASS else "passes", name
    if was != now and m.DECLARE in (was, now):
        return "stays silent" if was == m.DECLARE else "declares riichi", name
    costs = dict(candidates["each"][["move", "cost"]][: candidates["size"]].tolist())
    more = costs[move] - costs[usual]
    if abs(more) < CLEARLY:
        return "another tile", name
    return "a safer tile" if more < 0 else "a bolder tile", name


def _defer(sort: str, position: Position) -> str | None:
    found = dispute(position)
    return found[1] if found and found[0] == sort else None


def _count(played: Played) -> dict[str, Any]:
    rates = {fact: played.sums(fact, 0).total for fact in ("wins", "deal_ins")}
    table = {"won": played.sums("won").total, "all_wins": played.wins}
    return {"hands": played.hands, "gain": list(played.sums("gain", 0)), **rates, **table}


def _row(counts: dict[str, Any]) -> dict[str, float]:
    hands, (gains, squares) = counts["hands"], counts["gain"]
    gain = Estimate.of(gains, squares, hands // 4, 4)
    return {
        "hands": hands,
        "gain": gain.mean,
        "error": gain.error,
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
    def row(
        label: str, rules: str, one: Who, others: Who, hands: int, seed: int
    ) -> dict[str, float]:
        return _row(runs.play(label, rules, [one, *[others] * 3], hands, seed=seed, keep=_count))

    named: dict[str, Who] = {"imitation": player(shipped("imitation"))}
    strength = {}
    for one, others, hands in (
        ("learned", "fast", 24_000),
        ("search", "fast", 3200),
        ("balanced", "fast", 24_000),
        ("imitation", "fast", 24_000),
        ("learned", "balanced", 160_000),
        ("imitation", "balanced", 160_000),
        ("search", "balanced", 6400),
    ):
        label, who = f"{one} among {others}", named.get(one, one)
        strength[one, others] = row(label, "riichi", who, others, hands, SEED)
    thinking = {}
    for worlds, hands in (1, 3200), (4, 3200), (16, 2400), (64, 1600):
        who = player("search", worlds=worlds, trust=0)
        thinking[search.WIDTH * worlds] = row(
            f"{worlds} worlds", "riichi", who, "fast", hands, SEED
        )
    disputes = {}
    for sort in DISPUTES:
        who = player(functools.partial(_defer, sort), base="balanced")
        disputes[sort] = row(sort, "riichi", who, "balanced", 12_000, SEED + 1)
    transfer, stranger = {}, player(shipped("riichi"))
    for rules in (name for name in fitted() if name != "riichi"):
        for pairing, who, others, hands in (
            ("retrained among fast", "learned", "fast", 8000),
            ("riichi's among fast", stranger, "fast", 8000),
            ("riichi's among retrained", stranger, "learned", 12_000),
        ):
            transfer[rules, pairing] = row(
                f"{rules}, {pairing}", rules, who, others, hands, SEED + 2
            )
    frames = (pd.DataFrame(rows).T for rows in (strength, thinking, disputes, transfer))
    return Learning(*(frame.astype({"hands": int}) for frame in frames))


LEARNING = Study("learning", _learning)
