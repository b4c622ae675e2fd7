"""Recorded hands as a tidy frame, worked out from all their logs at once."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import pandas as pd

from mjlab.game import events as e
from mjlab.game.log import Game
from mjlab.game.state import DECLARED, KIND_OF
from mjlab.hands.readings import CLAIMED, NONE
from mjlab.hands.tiles import KINDS, SEATS
from mjlab.rules.score import shanten
from mjlab.runs.intervals import BATCHES
from mjlab.runs.layout import Ints


class _Events:
    """Every event of every hand. `cell` is its row in the frame: 4 × its hand + its seat."""

    def __init__(self, games: Sequence[Game]) -> None:
        self.what, seat, self.item, self.detail = np.concatenate([game.log for game in games]).T
        self.cells, lengths = 4 * len(games), [len(game.log) for game in games]
        self.cell = np.arange(0, self.cells, 4).repeat(lengths) + seat

    def of(self, what: int) -> tuple[Ints, Ints, Ints]:
        """The cell, item and detail of each event of one sort."""
        rows = np.flatnonzero(self.what == what)
        return self.cell[rows], self.item[rows], self.detail[rows]

    def count(self, cells: Ints) -> Ints:
        return np.bincount(cells, minlength=self.cells)

    def add_up(self, what: int) -> Ints:
        """The sum of the items in each cell."""
        sums, (cells, items, _) = np.zeros(self.cells, np.int64), self.of(what)
        np.add.at(sums, cells, items)
        return sums


def by_hand(games: Sequence[Game], players: Sequence[str], repeats: int) -> pd.DataFrame:
    events, rules = _Events(games), games[0].rules
    hand, seat = np.divmod(np.arange(events.cells), 4)
    turned = np.repeat([game.turned for game in games], 4)

    dealt, (cells, tiles, _) = np.zeros((events.cells, KINDS), np.uint8), events.of(e.DEALT)
    np.add.at(dealt, (cells, KIND_OF[tiles]), 1)
    discarders, _, marks = events.of(e.DISCARDED)
    melders, melds, _ = events.of(e.MELDED)
    winners, _, payers = events.of(e.WON)
    payer_cells = (winners - winners % 4 + payers)[payers != NONE]

    gain = events.add_up(e.PAID) - events.add_up(e.STAKED)
    share, odd = np.divmod(-gain.reshape(-1, 4).sum(axis=1), 4)  # of the deposits that were left
    gain += share[hand] + (seat < odd[hand])

    scored, (cells, numbers, _) = defaultdict(list), events.of(e.SCORED)
    for cell, number in zip(cells.tolist(), numbers.tolist()):
        scored[cell].append(rules.order[number])

    columns = {
        "hand": hand,
        "wall": hand // repeats,
        "seat": np.array(SEATS, object)[seat],
        "player": np.array(players, object)[(seat - turned) % 4],
        "shanten": shanten(dealt, rules).astype(np.int64),
        "turns": events.count(discarders),
        "calls": events.count(melders[(melds & CLAIMED) != 0]),
        "riichi": events.count(discarders[(marks & DECLARED) != 0]) > 0,
        "won": events.count(winners) > 0,
        "dealt_in": events.count(payer_cells) > 0,
        "gain": gain,
        "total": events.add_up(e.TOTAL),
        "patterns": [" ".join(scored.get(cell, ())) for cell in range(events.cells)],
        "batch": hand // repeats % BATCHES,
    }
    return pd.DataFrame(columns)
