"""What each move is worth: its own gain, less what it expects to pay the others."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from mjlab.decisions.belief import CLAIMED_WIN, URA, WARY
from mjlab.decisions.danger import Danger, danger
from mjlab.decisions.graph import FAR, KEPT, Reach
from mjlab.decisions.outlook import draws_after_call, draws_left, outlook_of
from mjlab.decisions.values import GAIN, LOSS, READY, WIN, Goal, Outlook, value_discards
from mjlab.decisions.verdict import COLUMNS, Advice
from mjlab.game.moves import may_declare
from mjlab.game.position import Position
from mjlab.game.text import is_position
from mjlab.game.typed import after_call, position
from mjlab.game.view import gain_on, measure, measure_discards, waits_of
from mjlab.hands.hand import Hand
from mjlab.hands.tiles import KINDS, kind, kinds_in, mask_of
from mjlab.rules import schema
from mjlab.rules.features import IPPATSU, RIICHI, SELF_DRAW
from mjlab.rules.rulesets import Rules, ruleset
from mjlab.runs.inputs import whole_number
from mjlab.runs.layout import Floats, Ints

MAX_DRAWS, MAX_EXCHANGES = 40, 3
QUICK_FAR = 3  # from this shanten, a quick search makes no exchange
# With no exchange, all lone tiles tie. Honors and then terminals are the least likely to be missed.
LONELIEST = sorted(range(KINDS), key=lambda k: min(k % 9, 8 - k % 9) if k < 27 else -1)


def best_first(*columns: ArrayLike) -> Ints:
    """The order of some rows, by each column in turn. Rounding errors do not decide it."""
    scaled = (np.asarray(column) / (np.abs(column).max() or 1) for column in reversed(columns))
    return np.lexsort([-np.round(column, 11) for column in scaled])


def advise(
    hand: str | Hand | Position,
    rules: Rules | None = None,
    *,
    draws: int | None = None,
    indicators: str = "",
    objective: str = "gain",
    exchanges: int = 1,
    quick: bool = False,
) -> Advice:
    """The value of each discard of a hand, or of each move in a position. See docs/advice.md.

    `draws` is how many draws are left; a position knows. The `objective` is the expected "gain",
    or the chance to "win". `exchanges` is how many draws that leave the shanten as it is may be
    kept. A hand is under riichi rules unless others are given. `quick` asks for an estimate.
    """
    to_win = schema.choice("gain", "win")(objective, "objective") == "win"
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
    seen._check_not_over()
    judge = _Judge(seen, draws, to_win, exchanges, quick)
    if seen.hand.size % 3 == 2:
        frame, riichi = judge.discards()
    else:
        frame, riichi = _calls(judge), None
    frame = frame.iloc[best_first(frame["win" if to_win else "ev"], frame.ready, frame.gain)]
    about = seen, draws, "win" if to_win else "gain", judge.estimate
    return Advice(*about, frame, riichi, judge.danger, judge.fold)


class _Judge:
    """Values the moves of one position."""

    def __init__(self, seen: Position, draws: int, to_win: bool, exchanges: int, quick: bool):
        self.seen, self.draws, self.to_win, self.quick = seen, draws, to_win, quick
        self.view = view = seen._view
        self.rules, self.own, self.public = view.rules, view.own, view.public
        self.own["how"] &= ~IPPATSU  # it would be counted on every later draw
        self.shanten = measure(view)[0]
        self.shantens = {KEPT: self.shanten}  # after each discard
        if seen.discards:
            measure_discards(view, self.own["counts"])
            self.shantens |= dict(enumerate(view.scratch["shantens"].tolist()))
        self.asked, self.estimate = exchanges, quick or self.shanten >= FAR
        self.danger: Danger | None = danger(seen) if seen.opposed else None
        self.outlook, self.fold = Outlook.alone(draws), np.nan
        if self.danger:
            self.outlook, self.fold = outlook_of(self.danger, draws, CLAIMED_WIN)
        self.declared = seen.seat in seen.riichi
        self.fold = np.nan if self.declared else self.fold
        able = self.declared or may_declare(view)
        self.deposit = int(self.rules["play_riichi"]) if able else 0

    def _solve(self, options: int, riichi: bool, locked: bool = False) -> Floats:
        """Rows of ready, win, gain and later losses. A `locked` hand cannot change or fold."""
        ura = URA if riichi and self.danger and self.rules["wall_dora"] else 1
        if not locked:
            return self._search(options, riichi, False, ura)
        found = np.full((KEPT + 1, 4), np.nan)
        for gone in range(KEPT + 1):
            if (options >> gone) & 1:
                capped = min(self._headroom(gone), ura)
                found[gone] = self._search(1 << gone, riichi, True, capped)[gone]
        return found

    def _search(self, options: int, riichi: bool, locked: bool, ura: float) -> Floats:
        """The search scores no ura dora, so all else is divided by `ura` on the way in."""
        outlook, shanten = self.outlook, self.shanten
        furiten = self.declared and self.own["missed"] and self.rules["play_furiten"]
        stakes = riichi and self.danger and not self.declared
        # At a draw, the four seats share the deposits.
        back = self.deposit / 4 if stakes and (locked or self.draws > shanten) else 0
        outlook = outlook._replace(
            losses=outlook.losses / ura,
            folds=outlook.folds / ura + (np.inf if locked else 0),
            claims=outlook.claims * (0 if furiten else WARY if riichi else 1),
            tolls=outlook.tolls / ura,
            if_ready=(outlook.if_ready + back) / ura,
            if_not=outlook.if_not / ura,
        )
        exchanges = 0 if locked or shanten >= (QUICK_FAR if self.quick else FAR) else self.asked
        goal = Goal(RIICHI if riichi else 0, self.to_win)
        narrow = 2 if self.quick or shanten >= FAR else FAR
        while True:
            reach = Reach(options, self.draws, exchanges, narrow)
            found = value_discards(self.view, reach, goal, outlook)
            if found is not None:
                break
            if not exchanges:
                raise ValueError(f"{self.seen.hand} is too far from a win to be valued")
            exchanges, self.estimate = exchanges - 1, True
        found[:, [GAIN, LOSS]] *= ura
        if stakes:
            # A hand that folds or is beaten before it is ready pays no deposit.
            declares = 1 if locked else np.where(found[:, WIN] > 0, found[:, READY], 0)
            found[:, GAIN] -= self.deposit * (declares - found[:, WIN])
        if self.danger:
            found[:, GAIN] += self.public["deposits"] * found[:, WIN]
        if self.danger and self.draws and not (locked or self.to_win):
            # The search did not see the deposit, which may make the hand not worth playing on.
            later = self.outlook.folds[0]
            found[found[:, LOSS] - found[:, GAIN] > later + 1e-9] = 0, 0, 0, later
        return found

    def _headroom(self, gone: int) -> float:
        """What three ura dora would multiply a ready hand by: for a limit hand, nothing."""
        view = self.view._replace(own=(own := self.own.copy()))
        if gone != KEPT:
            own["counts"][gone] -= 1
        own["reds"] = np.minimum(own["reds"], own["counts"][4:27:9])
        waits = kinds_in(waits_of(view))
        bare, lucky = (
            sum(gain_on(view, wait, RIICHI | SELF_DRAW, ura) for wait in waits) for ura in (0, 3)
        )
        return lucky / bare if bare > 0 else 1.0

    def _row(self, values: Floats, gone: int) -> list[float]:
        ready, win, gain, loss = values
        if not self.danger:
            return [ready, win, gain, np.nan, np.nan, gain]
        risk = 0 if gone == KEPT else self.danger._risks[gone]
        cost = 0 if gone == KEPT else self.danger._costs[gone]
        ready = 1.0 if self.shantens[gone] == 0 else ready * (1 - risk)
        gain, loss = gain * (1 - risk), cost + loss * (1 - risk)
        return [ready, win * (1 - risk), gain, risk, loss, gain - loss]

    def kept(self) -> list[float]:
        return self._row(self._solve(1 << KEPT, self.deposit > 0, self.declared)[KEPT], KEPT)

    def discards(self) -> tuple[pd.DataFrame, pd.DataFrame | None]:
        """A row for each discard, and rows with and without riichi for those that allow it."""
        names = {kind(name): name for name in reversed(self.seen.discards)}  # a plain five first
        names = {gone: names[gone] for gone in LONELIEST if gone in names}
        found = self._solve(mask_of(names), self.deposit > 0, self.declared)
        rows = {name: self._row(found[gone], gone) for gone, name in names.items()}
        options, both = int(self.own["legal"]["declarations"]), dict[tuple[str, str], list[float]]()
        if self.danger and options:
            ways = {
                "riichi": self._solve(options, True, True),
                "silent": self._solve(options, False),
            }
            for gone in (gone for gone in names if (options >> gone) & 1):
                each = {(names[gone], way): self._row(ways[way][gone], gone) for way in ways}
                rows[names[gone]] = max(
                    each.values(), key=lambda row: row[1 if self.to_win else -1]
                )
                both |= each
        frame = pd.DataFrame(rows.values(), pd.Index(rows, name="discard"), COLUMNS)
        if not both:
            return frame, None
        index = pd.MultiIndex.from_tuples(both, names=["discard", "way"])
        return frame, pd.DataFrame(both.values(), index, COLUMNS)


def _calls(judge: _Judge) -> pd.DataFrame:
    """Passing, beside each chow or pung followed by its best discard."""
    rows = {"pass": judge.kept()}
    for move in judge.seen.options:
        if move.startswith(("chow", "pung")):
            seen = after_call(judge.seen, move)
            draws = draws_after_call(judge.seen, judge.draws)
            after = _Judge(seen, draws, judge.to_win, judge.asked, judge.quick)
            frame = after.discards()[0]
            best = frame["win" if judge.to_win else "ev"].idxmax()
            rows[f"{move}, then {best}"] = frame.loc[best].tolist()
            judge.estimate |= after.estimate
    return pd.DataFrame(rows.values(), pd.Index(rows, name="move"), COLUMNS)
