"""Riichi hands played alone on shuffled walls, by the move that `advise` says wins most often.

Each prediction is kept beside what came of it, which measures the model's approximations.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from mjlab.decisions.advice.advising import advise
from mjlab.decisions.advice.verdict import Advice
from mjlab.game.position import position
from mjlab.hands.hand import Hand, Meld
from mjlab.hands.hand import hand as read_hand
from mjlab.hands.tiles import COPIES, KINDS, NAMES, kind
from mjlab.rules.rulesets import Rules, ruleset
from mjlab.rules.score import score, shanten
from mjlab.runs.chunks import Job, run
from mjlab.runs.executors import Executor
from mjlab.runs.inputs import whole_number
from mjlab.runs.intervals import BATCHES, estimate, share_interval
from mjlab.runs.layout import Floats, Ints
from mjlab.runs.streams import MAX_SEED

DRAWS, CHUNK = 17, 10
SHANTENS = range(-1, 7)
FACTS = ["hands", "ready", "win", "gain", "said_ready", "said_win", "said_gain"]


@dataclass(frozen=True, repr=False, eq=False)
class Solo:
    _totals: Floats  # [batch, turn, shanten, fact]
    stopped: bool

    @property
    def batches(self) -> pd.DataFrame:
        """Totals by batch, turn and shanten. A hand leaves once it has won or cannot be ready."""
        levels = range(BATCHES), range(1, self._totals.shape[1] + 1), SHANTENS
        index = pd.MultiIndex.from_product(levels, names=["batch", "turn", "shanten"])
        frame = pd.DataFrame(self._totals.reshape(-1, len(FACTS)), index, FACTS)
        return frame[frame.hands > 0].reset_index()

    @property
    def hands(self) -> int:
        return int(self._totals[:, 0, :, 0].sum())

    @property
    def wins(self) -> pd.DataFrame:
        """The share of hands won by each turn, with its 95% interval. Turn 1 is the deal."""
        won = self._totals[:, :, 0, 0].sum(axis=0).cumsum()
        low, high = share_interval(won, won, self.hands, 1, 0.95)
        turns = pd.RangeIndex(1, len(won) + 1, name="turn")
        return pd.DataFrame({"rate": won / self.hands, "low": low, "high": high}, turns)

    def calibration(self, turn: int = 1) -> pd.DataFrame:
        """By shanten at this turn: ready, win and gain as predicted, as played, and its error."""
        turn = whole_number(turn, "turn", 1, self._totals.shape[1])
        rows = self.batches.query(f"turn == {turn} and shanten >= 0")
        rows = rows.sort_values("shanten", kind="stable")
        rows = pd.concat([rows, rows.assign(shanten="all")], ignore_index=True)
        columns = {("hands", ""): rows.groupby("shanten", sort=False).hands.sum().astype(int)}
        for name in "ready", "win", "gain":
            played = estimate(rows, name, by="shanten")
            columns[name, "predicted"] = estimate(rows, f"said_{name}", by="shanten")["mean"]
            columns[name, "played"], columns[name, "error"] = played["mean"], played.error
        return pd.DataFrame(columns)

    def __repr__(self) -> str:
        rate, low, high = self.wins.iloc[-1]
        return (
            f"Won {rate:.1%} of {self.hands:,} hands in {len(self.wins) - 1} draws "
            f"(95% interval {low:.1%} to {high:.1%})."
        )


def play_alone(
    hand: str | Hand | None,
    hands: int,
    *,
    draws: int = DRAWS,
    quick: bool = False,
    seed: int = 0,
    workers: int | None = None,
    executor: Executor = None,
) -> Solo:
    """Play these 14 tiles out many times; with None, a fresh deal each time."""
    held = None if hand is None else read_hand(hand)
    if held is not None and (held.size != 14 or held.melds or any(held.reds)):
        raise ValueError(f"{held} cannot be played alone: give 14 tiles, no meld and no red five")
    args = held.counts if held else (0,) * KINDS, whole_number(draws, "draws", 0, DRAWS), quick
    seed, hands = whole_number(seed, "seed", 0, MAX_SEED), whole_number(hands, "hands", 1, 10**7)
    job = Job(_play_chunk, args, seed, hands, CHUNK, "hands")
    tally = run(job, workers=workers, executor=executor)
    return Solo(tally.counts.astype(float), stopped=tally.size < hands)


class SoloTurn(NamedTuple):
    shanten: int
    advice: Advice | None  # None once the hand has won, or cannot be ready in time
    gain: int = 0


def turns_of(
    wall: Ints, draws: int, quick: bool, rules: Rules = "riichi", objective: str = "win"
) -> Iterator[SoloTurn]:
    """Each turn of a wall that begins with the hand. A kong's replacement comes from its end."""
    rules, tiles = ruleset(rules), [NAMES[number] for number in wall]
    dealt = 3 * rules.settings["sets"] + 1
    held, river = Hand.of(tiles[:dealt]), list[str]()
    how: dict[str, Any] = {"riichi": rules.settings["play.riichi"] > 0, "self_draw": True}
    how |= {"flowers": ""} if rules.settings["wall.flowers"] else {}
    for drawn, left in zip(tiles[dealt:], range(draws, -1, -1)):
        turn = None
        while True:
            steps = shanten(held.add(drawn), rules)
            if steps < 0 and (gain := score(held, drawn, rules, **how).gain):
                yield SoloTurn(-1, None, gain)
                return
            held, steps = held.add(drawn), max(steps, 0)
            if steps > left:
                yield SoloTurn(steps, None)
                return
            # With a kong, a table's wall has no room for the last turn's whole river.
            told = {"S": " ".join(river[1 - DRAWS :])}
            seen = position(held, rules, rivers=told, drawn=drawn, left=min(4 * left + 1, 32))
            advice = advise(seen, draws=left, objective=objective, quick=quick)
            turn = turn or SoloTurn(steps, advice)
            if not advice.best.startswith("kong"):
                break
            held, drawn = _with_kong(held, advice.best[-2:]), tiles.pop()
        yield turn
        held = held.remove(advice.best)
        river.append(advice.best)


def _with_kong(held: Hand, tile: str) -> Hand:
    counts = tuple(0 if number == kind(tile) else n for number, n in enumerate(held.counts))
    return Hand(counts, melds=(*held.melds, Meld((tile,) * 4, claimed=False)))


def walls_of(seed: int, chunk: int, size: int, start: tuple[int, ...]) -> Iterator[Ints]:
    # RandomState's shuffle is frozen, so a new numpy deals the same walls.
    random = np.random.RandomState(np.random.SFC64(np.random.SeedSequence(seed, spawn_key=[chunk])))
    held, rest = (np.repeat(range(KINDS), copies) for copies in (start, COPIES - np.array(start)))
    return (np.append(held, random.permutation(rest)) for _ in range(size))


def _play_chunk(
    seed: int, chunk: int, size: int, start: tuple[int, ...], draws: int, quick: bool
) -> Floats:
    totals = np.zeros((BATCHES, draws + 1, len(SHANTENS), len(FACTS)))
    for hand, wall in enumerate(walls_of(seed, chunk, size, start), chunk * CHUNK):
        turns = list(turns_of(wall, draws, quick))
        won, gain, ready = turns[-1].shanten < 0, turns[-1].gain, False
        for number, turn in reversed(list(enumerate(turns))):
            ready |= turn.shanten <= 0
            said: tuple[float, ...] = (won, won, gain)
            if turn.advice:
                said = turn.advice.value_of(turn.advice.best)[:3]
            totals[hand % BATCHES, number, turn.shanten + 1] += 1, ready, won, gain, *said
    return totals
