"""Solve the miniature by discounted counterfactual regret minimisation (Brown and Sandholm)."""

import numbers
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mjlab.decisions.miniature import Miniature, Strategy, over_their_hands
from mjlab.runs.arithmetic import dot, total

Digits = str | int | Sequence[int]  # tiles of the miniature, such as "245"

CHECK_EVERY, MAX_ROUNDS = 10, 5000
UNSETTLED = 0.005  # of a chow: what a mix must lose against the best discard


@dataclass(frozen=True, repr=False, eq=False)
class Solution:
    game: Miniature
    strategy: Strategy
    progress: pd.Series  # the exploitability, by round

    @property
    def exploitability(self) -> float:
        return float(self.progress.iloc[-1])

    @property
    def value(self) -> float:
        """The first player's mean gain."""
        return self.game.values(self.strategy, 0)[0]

    def rounded(self) -> Strategy:
        """The pure strategy that always makes the solution's likeliest discard."""
        return [self.game.best_of(turn.round(6)) for turn in self.strategy]

    @property
    def frame(self) -> pd.DataFrame:
        """By turn: the chance of a discard, and the shares that are mixed, fold and deal in."""
        game, rows = self.game, {}
        reaches = [game.reach(self.strategy, player) for player in (0, 1)]
        for turn, chosen in enumerate(self.strategy):
            mine, theirs = reaches[turn % 2][turn][1], reaches[1 - turn % 2][turn][1]
            made, lost = (
                mine * over_their_hands(game.chances[turn], other)
                for other in (theirs, theirs * (game.claims[turn] > 0))
            )
            mixed = game.over_discards(chosen, np.maximum) < 0.9
            parts = made[mixed].sum(), made[game.folds(turn)].sum(), lost.sum()
            rows[turn + 1] = made.sum(), *(np.array(parts) / max(made.sum(), 1e-300))
        columns = ["reached", "mixed", "folds", "deals_in"]
        return pd.DataFrame.from_dict(rows, "index", columns=columns).rename_axis("turn")

    def advice(self, hand: Digits, river: Digits = "") -> pd.DataFrame:
        """For three tiles such as "245", after both players' discards in order: how often the
        solution makes each discard, and its chance to deal in and mean gain against the solution.
        """
        game = self.game
        tiles, past = sorted(self._read(hand)), self._read(river)
        if len(tiles) != 3 or len(past) >= game.turns:
            raise ValueError(f"give three tiles, and a river of at most {game.turns - 1}")
        if max(Counter(tiles + past).values()) > game.copies:
            raise ValueError(f"the game has only {game.copies} copies of each tile")
        if game.worth(tiles):
            raise ValueError("these three tiles have already won: there is nothing to discard")
        turn, row = len(past), sum(t * game.ranks**n for n, t in enumerate(reversed(past)))
        theirs = game.reach(self.strategy, 1 - turn % 2)[turn][0][row]
        values, rows = game.values(self.strategy, turn % 2)[1][turn], {}
        for place, tile in enumerate(tiles):
            at = row, tile, game.hands.index((*tiles[:place], *tiles[place + 1 :]))
            belief = game.chances[turn][at] * theirs
            if not belief.any():
                raise ValueError("no hand of the other player's could have left this river")
            deal_in = dot(belief, game.claims[turn][row, tile] > 0) / total(belief)
            rows[tile + 1] = self.strategy[turn][at], deal_in, values[at] / total(belief)
        frame = pd.DataFrame.from_dict(rows, "index", columns=["chance", "deal_in", "gain"])
        # Self-play settles nothing in a spot that it never reaches, as after a mistake.
        if frame.gain.max() - dot(frame.chance.to_numpy(), frame.gain.to_numpy()) > UNSETTLED:
            frame["chance"] = 1.0 * (frame.index == frame.gain.idxmax())
        return frame.rename_axis("discard")

    def _read(self, tiles: Digits) -> list[int]:
        digits = [c for c in str(tiles) if c not in " ,[]()"]
        if not set(digits) <= set("123456789"[: self.game.ranks]):
            raise ValueError(f"write tiles as digits from 1 to {self.game.ranks}, not {tiles!r}")
        return [int(digit) - 1 for digit in digits]

    def __repr__(self) -> str:
        return (
            f"After {self.progress.index[-1]} rounds, the first player gains {self.value:+.3f} a "
            f"hand, and a best reply wins {self.exploitability:.4%} of a chow."
        )


def solve(game: Miniature | None = None, *, within: float = 1e-5) -> Solution:
    """Play the game against itself until a best reply wins under `within` of a chow a hand."""
    game = Miniature() if game is None else game
    if not isinstance(game, Miniature):
        raise ValueError("give a game to solve, such as Miniature(ranks=5)")
    if not isinstance(within, numbers.Real) or not 1e-6 <= within <= 1:
        raise ValueError(f"within must be a number from 0.000001 to 1, not {within!r}")
    regrets, played = ([np.zeros_like(turn) for turn in game.claims] for _ in range(2))
    now, progress = [game.in_proportion(turn) for turn in regrets], {}
    for count in range(1, MAX_ROUNDS + 1):
        kept = 1 / (1 + 1 / (count * np.sqrt(count)))  # of a positive regret
        for player in 0, 1:
            reach = game.reach(now, player)
            for turn, values in game.values(now, player)[1].items():
                played[turn] += count**2 * reach[turn][1]
                regret = regrets[turn] + values - game.over_discards(values * now[turn])
                regrets[turn] = regret * np.where(regret > 0, kept, 0.5)
                now[turn] = game.in_proportion(np.maximum(regret, 0))
        if count == 1 or count % CHECK_EVERY == 0:
            average = [game.in_proportion(turn) for turn in played]
            progress[count] = game.exploitability(average)
            if progress[count] < within:
                return Solution(game, average, pd.Series(progress).rename_axis("round"))
    raise ValueError(f"{MAX_ROUNDS:,} rounds reached only {progress[count]:.2g}: raise within")
