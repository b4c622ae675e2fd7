"""A game in which each of two seats sees its own type of hand, and is bold with it or not.

The declarer's bold move is riichi and the responder's is to push. A *rule* gives the chance of the
bold move for each type, and the pure rules are the rows and columns of a bimatrix game.
"""

import warnings
from dataclasses import dataclass
from itertools import chain, product

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
SEATS = ("declarer", "responder")


@dataclass(frozen=True, repr=False, eq=False)
class HiddenGame:
    declarers: tuple[str, ...]
    responders: tuple[str, ...]
    chances: Floats  # [declarer's type, responder's type]
    payoffs: Floats  # [seat paid, declarer's type, responder's type, riichi or not, push or not]

    @property
    def types(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        return self.declarers, self.responders

    def _rules(self, rules: ArrayLike, seat: int) -> Floats:
        """[rule, type, move], from one rule or several. A single number serves every type."""
        names = self.types[seat]
        try:
            if isinstance(rules, dict | pd.Series):
                rules = [rules[name] for name in names]
            bold = np.atleast_2d(np.array(rules, float)) * np.ones(len(names))
            fits = bold.ndim == 2 and ((bold >= 0) & (bold <= 1)).all()
        except (KeyError, TypeError, ValueError):
            fits = False
        if not fits:
            raise ValueError(f"a {SEATS[seat]}'s rule is a chance from 0 to 1 for each of {names}")
        return np.stack([1 - bold, bold], -1)

    def matrices(self, riichi: ArrayLike, push: ArrayLike) -> Floats:
        """[seat paid, declarer's rule, responder's rule], for a list of rules on each side."""
        weighed = self.chances[..., None, None] * self.payoffs
        by_row = np.einsum("sijab,ria->srjb", weighed, self._rules(riichi, 0))
        return np.einsum("srjb,cjb->src", by_row, self._rules(push, 1))

    def values(self, riichi: ArrayLike, push: ArrayLike) -> Floats:
        """Each seat's mean payoff under these two rules."""
        return self.matrices(riichi, push)[:, 0, 0]

    def pure(self, seat: int) -> Floats:
        return np.array(list(product((0.0, 1.0), repeat=len(self.types[seat]))))

    def _edges(self, seat: int, others: ArrayLike) -> Floats:
        paid = np.moveaxis(self.payoffs[seat], (seat, 2 + seat), (0, 2))
        edge = (paid[:, :, 1] - paid[:, :, 0]) * np.moveaxis(self.chances, seat, 0)[..., None]
        return np.einsum("ijb,cjb->ci", edge, self._rules(others, 1 - seat))

    def edges(self, riichi: ArrayLike, push: ArrayLike) -> tuple[pd.Series, pd.Series]:
        """What the bold move gains with each type: riichi when ready, push when facing riichi."""
        met = self.chances.sum(1), self._rules(riichi, 0)[0, :, 1] @ self.chances
        declarer, responder = (
            pd.Series(self._edges(seat, other)[0], self.types[seat]) / met[seat]
            for seat, other in enumerate((push, riichi))
        )
        return declarer, responder

    def reply(self, seat: int, other: ArrayLike) -> Floats:
        """The seat's best rule against the other's."""
        return (self._edges(seat, other)[0] > 0).astype(float)

    def _undominated(self) -> list[Floats]:
        """The pure rules left when no type makes a move that is always its worse one."""
        rules = [self.pure(0), self.pure(1)]
        for seat in (0, 1) * sum(self.chances.shape):
            edges = self._edges(seat, rules[1 - seat])
            bold, meek = edges.min(0) >= 0, edges.max(0) <= 0
            kept = rules[seat][:, meek].any(1) | ~rules[seat][:, bold & ~meek].all(1)
            rules[seat] = rules[seat] if kept.all() else rules[seat][~kept]
        return rules

    def equilibrium(self) -> tuple[pd.Series, pd.Series]:
        """A rule for each seat from which neither gains by moving alone."""
        import nashpy  # slow to import

        rows, columns = self._undominated()
        both = self.matrices(rows, columns)
        scale = np.ptp(both) or 1.0
        game = nashpy.Game(*(1 + (one - one.min()) / scale for one in both))
        with warnings.catch_warnings():
            # Such a game is always degenerate, so each answer is checked rather than trusted.
            warnings.simplefilter("ignore", RuntimeWarning)
            for x, y in chain(game.support_enumeration(), game.vertex_enumeration()):
                riichi, push = np.clip(x @ rows, 0, 1), np.clip(y @ columns, 0, 1)
                if max(self.regrets(riichi, push)) < 1e-9 * scale:
                    return pd.Series(riichi, self.declarers), pd.Series(push, self.responders)
        raise ValueError("no equilibrium was found: change a payoff slightly, to break its ties")

    def regrets(self, riichi: ArrayLike, push: ArrayLike) -> Floats:
        """What each seat would gain by changing to its best reply."""
        best = self.values(self.reply(0, push), push), self.values(riichi, self.reply(1, riichi))
        return np.diag(best) - self.values(riichi, push)

    def minimax(self) -> tuple[pd.Series, pd.Series]:
        """Each seat's safest rule, if the other cared only to hurt it."""
        import nashpy

        rules = self.pure(0), self.pure(1)
        a, b = self.matrices(*rules)
        declarer, responder = (
            pd.Series(np.clip(nashpy.Game(paid).linear_program()[0] @ pure, 0, 1), names)
            for paid, pure, names in zip((a, b.T), rules, self.types)
        )
        return declarer, responder

    def __repr__(self) -> str:
        return f"A game of {len(self.pure(0))} pure rules against {len(self.pure(1))}"
