"""A two-player mahjong small enough to solve. See docs/playing.md for the rules.

Chances and payments depend only on the river and the two hands, so arrays are indexed by those and
forget the order in which a hand was drawn. A river is a number, its tiles the digits in base
`ranks`. Ranks count from 0 in arrays and from 1 for people.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations_with_replacement, product
from typing import Any

import numpy as np

from mjlab.runs.arithmetic import dot, total
from mjlab.runs.inputs import whole_number
from mjlab.runs.jit import kernel
from mjlab.runs.layout import Floats

Strategy = list[Floats]  # for each turn, the chance of [river, tile discarded, two tiles kept]
MAX_DEALS = 15_000_000  # final rivers times pairs of hands, each a float in memory


@kernel
def over_their_hands(chances: Floats, weights: Floats) -> Floats:
    """The sum of chances[river, tile, my hand, their hand] × weights[river, tile, their hand].

    It is a product of matrices, but BLAS would add in an order that depends on the processor.
    """
    sums = np.zeros(weights.shape)
    rivers, tiles, hands = weights.shape
    for river in range(rivers):
        for tile in range(tiles):
            for theirs in range(hands):
                weight = weights[river, tile, theirs]
                for mine in range(hands):  # the chances are symmetric, and this way is faster
                    sums[river, tile, mine] += chances[river, tile, theirs, mine] * weight
    return sums


@dataclass(frozen=True)
class Miniature:
    """One suit. Each player holds two tiles and wins with a third: a chow pays 1, a pung `pung`."""

    ranks: int = 7
    copies: int = 3
    turns: int = 4  # by both players together
    pung: int = 3
    furiten: bool = True

    def __post_init__(self) -> None:
        for name, least, most in ("ranks", 3, 9), ("copies", 2, 4), ("turns", 2, 6), ("pung", 1, 9):
            object.__setattr__(self, name, whole_number(getattr(self, name), name, least, most))
        if self.ranks * self.copies < 4 + self.turns:
            raise ValueError(f"{self.turns} turns need {4 + self.turns} tiles: add ranks or copies")
        if self.ranks**self.turns * len(self.hands) ** 2 > MAX_DEALS:
            raise ValueError("this game is too large to solve: take fewer ranks or turns")

    def worth(self, tiles: Any) -> int:
        """What three tiles win, or 0."""
        a, b, c = sorted(tiles)
        return self.pung if a == c else int(a + 1 == b == c - 1)

    @cached_property
    def hands(self) -> list[tuple[int, ...]]:
        return list(combinations_with_replacement(range(self.ranks), 2))

    @cached_property
    def wins(self) -> Floats:
        """The worth of [tile, hand]."""
        return np.array(
            [[self.worth((t, *h)) for h in self.hands] for t in range(self.ranks)], float
        )

    @cached_property
    def _threes(self) -> tuple[Any, Any]:
        """The three tiles that each [tile, hand] makes, and the ways to split each three again."""
        made = [sorted((tile, *hand)) for tile in range(self.ranks) for hand in self.hands]
        three = np.unique(made, axis=0, return_inverse=True)[1].ravel()
        ways = [np.flatnonzero(three == one) for one in range(three.max() + 1)]
        return three, np.array([[*way, len(made), len(made)][:3] for way in ways]).T

    def over_discards(
        self, values: Floats, combine: np.ufunc = np.add, nothing: float = 0
    ) -> Floats:
        """Combine the values of each [river, tile, hand] with those of the same three tiles."""
        three, (a, b, c) = self._threes
        flat = np.column_stack([values.reshape(len(values), -1), np.full(len(values), nothing)])
        return combine(combine(flat[:, a], flat[:, b]), flat[:, c])[:, three].reshape(values.shape)

    def rivers(self, length: int) -> Any:
        return np.array(list(product(range(self.ranks), repeat=length)), int)

    def _counts(self, tiles: Any) -> Any:
        return np.eye(self.ranks, dtype=int)[np.array(tiles, int)].sum(-2)

    @cached_property
    def chances(self) -> list[Floats]:
        """For each turn, the chance of one order of drawing [river, tile, hand, other hand]."""
        held, found = self._counts(self.hands), []
        ways = np.array([math.perm(self.copies, n) for n in range(5 + self.turns)], float)
        for length in range(1, self.turns + 1):
            seen, which = np.unique(self._counts(self.rivers(length)), axis=0, return_inverse=True)
            chance = ways[seen[:, None, None] + held[:, None] + held].prod(-1)
            chance /= math.perm(self.ranks * self.copies, 4 + length)
            found.append(chance[which.ravel()].reshape(-1, self.ranks, len(held), len(held)))
        return found

    @cached_property
    def claims(self) -> list[Floats]:
        """For each turn, what the other player wins on [river, tile discarded, its hand]."""
        found = []
        for turn in range(self.turns):
            own = self._counts(self.rivers(turn)[:, 1 - turn % 2 :: 2])
            barred = (own @ self.wins > 0) & bool(self.furiten)
            found.append(self.wins * ~barred[:, None])
        return found

    def in_proportion(self, weights: Floats) -> Floats:
        """Chances of each discard in proportion to these weights; equal where all are 0."""
        weights = weights + 1e-100
        return weights / self.over_discards(weights)

    def best_of(self, merits: Floats) -> Floats:
        """Always the discard of most merit; among equals, the highest tile."""
        best = merits >= self.over_discards(merits, np.maximum, -np.inf)
        rank = best * np.arange(1.0, self.ranks + 1)[:, None]
        return (rank == self.over_discards(rank, np.maximum)).astype(float)

    def outs(self, turn: int) -> Floats:
        """The worth of the unseen tiles that would complete each [river, discard, hand]."""
        seen = self._counts(self.rivers(turn + 1))[:, None] + self._counts(self.hands)
        worth = (np.maximum(self.copies - seen, 0) * self.wins.T).sum(-1)
        return worth.reshape(-1, *self.wins.shape)

    def greedy(self) -> Strategy:
        """Keep the wait that is worth most, whatever the danger."""
        return [self.best_of(self.outs(turn)) for turn in range(self.turns)]

    def folds(self, turn: int) -> Any:
        """Which discards leave no live wait, when another would leave one."""
        outs = self.outs(turn) * (turn < self.turns - 1)  # after the last discard, none is live
        return (outs == 0) & (self.over_discards(outs, np.maximum) > 0)

    def reach(self, strategy: Strategy, player: int) -> list[tuple[Floats, Floats]]:
        """For each turn, the player's own part in reaching [river, hand] and [river, tile, hand].

        The second is after the discard, and before any claim on it.
        """
        now, found = np.array([[len(set(hand)) for hand in self.hands]], float), []
        for turn in range(self.turns):
            after = np.repeat(now[:, None], self.ranks, 1)
            if turn % 2 == player:
                after = going = self.over_discards(after * (self.wins == 0)) * strategy[turn]
            else:
                going = after * (self.claims[turn] == 0)
            found.append((now, after))
            now = going.reshape(-1, len(self.hands))
        return found

    def values(
        self, strategy: Strategy, player: int, *, reply: bool = False, fold: bool = True
    ) -> tuple[float, dict[int, Floats]]:
        """The player's mean gain, and on its turns the counterfactual value of each discard.

        With `reply` it plays its best reply instead; without `fold`, the best that never folds.
        """
        theirs, found = self.reach(strategy, 1 - player), {}
        value = np.zeros((self.ranks**self.turns, len(self.hands)))
        for turn in reversed(range(self.turns)):
            (before, after), claims = theirs[turn], self.claims[turn]
            value, mine = value.reshape(claims.shape), turn % 2 == player
            paid = after * claims if mine else before[:, None] * self.wins
            met, lost = (over_their_hands(self.chances[turn], part) for part in (after, paid))
            if mine:
                found[turn] = value = value - lost
                if reply:
                    value = value if fold else np.where(self.folds(turn), -np.inf, value)
                    value = self.over_discards(value, np.maximum, -np.inf)
                else:
                    value = self.over_discards(value * strategy[turn])
                value = total(np.where(self.wins > 0, self.wins * met, value), axis=1)
            else:
                value = total(np.where(claims > 0, claims * met, value) - lost, axis=1)
        return float(dot(value[0], theirs[0][0][0])), found

    def exploitability(self, strategy: Strategy) -> float:
        """What a best reply wins from this strategy, averaged over both seats. Exact."""
        first, second = (self.values(strategy, player, reply=True)[0] for player in (0, 1))
        return (first + second) / 2

    def gain(self, strategy: Strategy, against: Strategy) -> float:
        """What one strategy wins from another, averaged over both seats."""
        seated = (
            [(strategy if turn % 2 == seat else against)[turn] for turn in range(self.turns)]
            for seat in (0, 1)
        )
        first, second = (self.values(both, seat)[0] for seat, both in enumerate(seated))
        return (first + second) / 2
