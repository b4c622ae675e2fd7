"""How often a hand's own draws finish a line."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from mjlab.american.distance import Array, gaps, missing
from mjlab.american.lines import COPIES, JOKER, SIZE
from mjlab.runs.chunks import Counts
from mjlab.runs.display import Parts, Report
from mjlab.runs.intervals import share_interval

CHUNK = 500  # hands; changing it changes every seed's result
PLAYERS = ("committed", "flexible", "hindsight")
PULL = 3  # to the flexible player, a variant one tile nearer matters this many times more


def shuffled(seed: int, number: int, hands: int, jokers: int) -> Array:
    """A chunk's walls, one a row."""
    wall = np.repeat(np.arange(JOKER + 1), (*COPIES, jokers))
    stream = np.random.SFC64(np.random.SeedSequence(seed, spawn_key=(number,)))
    # Raw words, since NumPy may change its shuffle from one version to the next.
    return wall[stream.random_raw((hands, len(wall))).argsort(kind="stable")]


def tally(tiles: Array) -> Array:
    return (tiles[:, :, None] == np.arange(JOKER + 1)).sum(1, dtype=np.int8)


def flexible(tiles: Array, need: Array, natural: Array) -> Array:
    """The variants that each hand finishes on, always discarding what near variants want least."""
    hands, rows = tally(tiles[:, : SIZE - 1]), np.arange(len(tiles))
    strict, loose = gaps(hands, need, natural)
    # By kind and copy: whether that copy fills a single or pair, or a larger group. Jokers fill
    # neither, and are reckoned apart.
    copy = np.arange(max(COPIES) + 1)[:, None]
    firm, wanted = (copy <= np.pad(n, ((0, 0), (0, 1))).T[:, None] for n in (natural, need))
    spare = wanted & ~firm
    wants = csr_array((wanted & (copy > 0)).reshape(-1, len(need)), dtype=float)
    kinds = np.arange(JOKER + 1) * len(copy)
    pulls = (PULL ** np.arange(SIZE, -1, -1)).astype(float)  # whole, so sums are exact in any order
    won = np.zeros(strict.shape, bool)
    for drawn in tiles.T[SIZE - 1 :]:
        hands[rows, drawn] += 1
        strict -= firm[drawn, hands[rows, drawn]]
        loose -= spare[drawn, hands[rows, drawn]]
        jokers = hands[:, JOKER, None]
        far = strict + np.maximum(loose - jokers, 0)
        won |= (far == 0) & ~won.any(1, keepdims=True)
        pull = pulls.take(far)
        worth = (wants @ pull.T)[kinds + hands, rows[:, None]]
        worth[:, JOKER] = (pull * (loose >= jokers)).sum(1)
        thrown = np.where(hands > 0, worth, np.inf).argmin(1)
        strict += firm[thrown, hands[rows, thrown]]
        loose += spare[thrown, hands[rows, thrown]]
        hands[rows, thrown] -= 1
    return won


def finish_chunk(
    seed: int,
    number: int,
    hands: int,
    jokers: int,
    draws: int,
    need: Array,
    natural: Array,
    lines: list[Array],
) -> Counts:
    """For each line, given as its variants' numbers, the hands that each of PLAYERS finishes."""
    tiles = shuffled(seed, number, hands, jokers)[:, : SIZE - 1 + draws]
    _, key = missing(tally(tiles[:, : SIZE - 1]), need, natural)
    # Whoever keeps to one variant never has to discard a tile that it needs.
    seen = missing(tally(tiles), need, natural)[0] == 0
    won = flexible(tiles, need, natural)
    counts = np.zeros((len(lines), len(PLAYERS)), np.int64)
    for row, own in zip(counts, lines):
        if len(own):
            chosen = seen[np.arange(hands), own[key[:, own].argmin(1)]]
            row[:] = chosen.sum(), won[:, own].any(1).sum(), seen[:, own].any(1).sum()
    return counts


@dataclass(frozen=True, eq=False, repr=False)
class Finishes(Report):
    """How many of `hands` simulated hands finished each line, for each way of playing."""

    hands: int
    seed: int
    jokers: int
    draws: int
    counts: pd.DataFrame

    @property
    def frame(self) -> pd.DataFrame:
        return self.counts / self.hands

    def interval(self, level: float = 0.95) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The low and high ends of each share's confidence interval."""
        hits = self.counts.to_numpy(float)
        low, high = share_interval(hits, hits, self.hands, 1, level)
        return self.frame * 0 + low, self.frame * 0 + high

    @property
    def percents(self) -> pd.DataFrame:
        """Each share and its 95% interval, as text."""
        share, low, high = (
            f.map(lambda x: f"{100 * x:.2f}") for f in (self.frame, *self.interval())
        )
        return share + " (" + low + " to " + high + ")"

    @property
    def _title(self) -> str:
        return (
            f"Percent finished in {self.draws} draws, with 95% intervals: {self.hands:,} hands, "
            f"{self.jokers} jokers in the set, seed {self.seed}"
        )

    def _parts(self) -> Parts:
        return [self._title, self.percents]
