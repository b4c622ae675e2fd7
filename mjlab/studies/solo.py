"""Riichi hands played alone on shuffled walls, by the discard that `advise` says wins most often.

From three or more away, a quick player considers only the discards that keep its shanten.
Each prediction is kept beside what came of it, which measures the model's approximations.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mjlab.decisions.advice import LONELIEST, QUICK_FAR, best_first
from mjlab.decisions.graph import FAR, Reach
from mjlab.decisions.values import GAIN, READY, WIN, Goal, Outlook, value_discards
from mjlab.game.state import Own, Public
from mjlab.game.view import Scratch, View, measure, measure_discards
from mjlab.hands.hand import Hand
from mjlab.hands.hand import hand as read_hand
from mjlab.hands.kernels import tables
from mjlab.hands.readings import NONE
from mjlab.hands.tiles import COPIES, KINDS, NAMES, mask_of
from mjlab.rules.features import RIICHI
from mjlab.rules.rulesets import ruleset
from mjlab.rules.score import score
from mjlab.runs.chunks import Counts, Job, run
from mjlab.runs.executors import Executor
from mjlab.runs.inputs import whole_number
from mjlab.runs.intervals import share_error, share_interval
from mjlab.runs.layout import Floats, Ints
from mjlab.runs.streams import MAX_SEED
from mjlab.studies.stored import Runs, Study

HANDS, DRAWS, CHUNK = 5000, 17, 20
SHANTENS = range(-1, 7)
FACTS = ["hands", "ready", "win", "gain", "squares", "said_ready", "said_win", "said_gain"]
PARTS = 10**6  # predictions are summed as whole numbers of millionths

# A program that maximises its score, over 537,001 hands: mahjong.ara.black/sim/data.htm, junme.htm
PUBLISHED_HANDS, PUBLISHED_READY = 537_001, 0.7165
PUBLISHED_WINS = {6: 1_250, 9: 8_357, 12: 26_890, 15: 58_945, 18: 100_533}  # so far, by turn


@dataclass(frozen=True, repr=False, eq=False)
class Solo:
    _counts: Counts  # [turn, shanten, fact]; a hand leaves once it has won or cannot be ready

    @property
    def hands(self) -> int:
        return int(self._counts[0, :, 0].sum())

    @property
    def wins(self) -> pd.DataFrame:
        """The share of hands won by each turn, with its 95% interval. Turn 1 is the deal."""
        won = self._counts[:, 0, 0].cumsum().astype(float)
        low, high = share_interval(won, won, self.hands, 1, 0.95)
        turns = pd.RangeIndex(1, len(won) + 1, name="turn")
        return pd.DataFrame({"rate": won / self.hands, "low": low, "high": high}, turns)

    def calibration(self, turn: int = 1) -> pd.DataFrame:
        """By shanten at this turn: ready, win and gain as predicted, as played, and its error."""
        turn = whole_number(turn, "turn", 1, len(self._counts))
        sums = pd.DataFrame(self._counts[turn - 1, 1:], SHANTENS[1:], FACTS, float)
        sums.loc["all"] = sums.sum()
        sums = sums[sums.hands > 0].rename_axis("shanten")
        columns = {("hands", ""): sums.hands.astype(int)}
        for name, squares in ("ready", "ready"), ("win", "win"), ("gain", "squares"):
            errors = [share_error(*row, 1) for row in zip(sums[name], sums[squares], sums.hands)]
            columns[name, "predicted"] = sums[f"said_{name}"] / PARTS / sums.hands
            columns[name, "played"] = sums[name] / sums.hands
            columns[name, "error"] = pd.Series(errors, sums.index)
        return pd.DataFrame(columns)

    def __repr__(self) -> str:
        rate, low, high = self.wins.iloc[-1]
        return (
            f"Won {rate:.1%} of {self.hands:,} hands in {len(self._counts) - 1} draws "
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
    return Solo(run(job, workers=workers, executor=executor).counts)


def _turns(wall: Ints, draws: int, quick: bool) -> Iterator[tuple[int, int, Floats]]:
    """Each turn's shanten, discard and its values, for a wall that begins with the hand.

    This is `advise`'s search and its order, without the frames, which would take as long again.
    """
    view = View(ruleset("riichi").record, tables(), Public(), Own(), Scratch())
    public, own, shantens = view.public, view.own, view.scratch["shantens"]
    public["melds"], own["seat"], own["counts"] = NONE, 1, np.bincount(wall[:13], minlength=KINDS)
    counts = own["counts"]
    for drawn, left in zip(wall[13:], range(draws, -1, -1)):
        counts[drawn] += 1
        shanten = measure(view)[0]
        if shanten < 0:
            counts[drawn] -= 1
            gain = score(Hand(tuple(counts)), NAMES[drawn], "riichi", self_draw=True, riichi=True)
            yield shanten, -1, np.array([1, 1, gain.gain])
            return
        if shanten > left:
            yield shanten, -1, np.zeros(3)
            return
        held = np.array([kind for kind in LONELIEST if counts[kind]])
        if quick and shanten >= QUICK_FAR:
            # With no exchange, only a step back may take a spare tile, which flatters it.
            measure_discards(view, counts)
            held = held[shantens[held] == shanten]
        exchanges = int(shanten < (QUICK_FAR if quick else FAR))
        reach = Reach(mask_of(held), left, exchanges, 2 if quick or shanten >= FAR else FAR)
        values = value_discards(view, reach, Goal(RIICHI, to_win=True), Outlook.alone(left))
        if values is None:
            raise ValueError("this hand is too far from ready for the whole search: use quick=True")
        best = held[best_first(*values[held].T[[WIN, READY, GAIN]])[0]]
        yield shanten, best, values[best, [READY, WIN, GAIN]]
        counts[best] -= 1
        public["seen"][best] += 1


def _play_chunk(
    seed: int, chunk: int, size: int, start: tuple[int, ...], draws: int, quick: bool
) -> Counts:
    # RandomState's shuffle is frozen, so a new numpy deals the same walls.
    random = np.random.RandomState(np.random.SFC64(np.random.SeedSequence(seed, spawn_key=[chunk])))
    held, rest = (np.repeat(range(KINDS), copies) for copies in (start, COPIES - np.array(start)))
    counts = np.zeros((draws + 1, len(SHANTENS), len(FACTS)), np.int64)
    for _ in range(size):
        turns = list(_turns(np.append(held, random.permutation(rest)), draws, quick))
        won, ready = turns[-1][0] < 0, False
        gain = int(turns[-1][2][GAIN]) * won
        for turn, (shanten, _, said) in reversed(list(enumerate(turns))):
            ready |= shanten <= 0
            counts[turn, shanten + 1] += 1, ready, won, gain, gain**2, *map(round, said * PARTS)
    return counts


def _solo(runs: Runs) -> Solo:
    job = Job(_play_chunk, ((0,) * KINDS, DRAWS, True), 0, HANDS, CHUNK, "hands")
    return Solo(np.array(runs.job("riichi", job)))


SOLO = Study("solo", _solo)
