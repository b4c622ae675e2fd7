"""A player's decisions, each set against the advice."""

import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import pandas as pd

from mjlab.decisions.advice.advising import advise
from mjlab.decisions.advice.verdict import Advice
from mjlab.decisions.aims.plans import plan_for, typical_win
from mjlab.decisions.danger.belief import Model
from mjlab.decisions.danger.models import checked
from mjlab.game import events as e
from mjlab.game.log import Game
from mjlab.game.replay import Step, position_at, steps
from mjlab.game.state import KIND_OF
from mjlab.hands.hand import notation
from mjlab.hands.readings import KIND
from mjlab.hands.tiles import NAMES, SEATS
from mjlab.records.reading import Records, names_in, round_of
from mjlab.rules.rulesets import RuleSet
from mjlab.rules.wins import wind
from mjlab.runs.display import Parts, Report, counted
from mjlab.runs.inputs import whole_number
from mjlab.runs.progress import progress_bar
from mjlab.table.match import Match, match
from mjlab.table.results import Played

Hands = Records | Match | Played | Game | Sequence[Game]

SLIGHT = 0.02  # of a typical win
_OFFERS = ("discard", "riichi", "added kong")


def slight_cost(rules: RuleSet) -> float:
    """The quick search can overstate an early cost, so the full one confirms any above this."""
    return SLIGHT * typical_win(rules.record, plan_for(rules))


def rounded(cost: float, rules: RuleSet) -> float:
    """Whole points if a win is thousands, or else hundredths. A cost that rounds to 0 is a tie."""
    return round(cost) if typical_win(rules.record, plan_for(rules)) >= 1000 else round(cost, 2)


def example() -> Match:
    """A match at our own table, in which the first player never defends."""
    return match("riichi", ["fast", "balanced", "balanced", "balanced"], seed=1)


def hands_of(games: Hands) -> list[Game]:
    """The hands of records, a match or a recorded run; or those given."""
    found = [games] if isinstance(games, Game) else getattr(games, "games", games)
    if not isinstance(found, list | tuple) or not found or {*map(type, found)} != {Game}:
        raise ValueError("give some hands, as read_games(path) or match(...) returns them")
    # Records from different lobbies differ in red fives and the like, but list the same patterns.
    if any(game.rules.order != found[0].rules.order for game in found):
        raise ValueError("these hands were played under different rules: give one rule set's")
    return list(found)


class Decision(NamedTuple):
    step: int  # the last step before it, as `position_at` counts them
    turn: int  # one more than the seat's discards so far
    played: str
    advised: str
    cost: float  # the value of the advised move, less that of the one played
    advice: Advice


def decisions(game: Game, seat: str, *, model: Model | None = None) -> Iterator[Decision]:
    """Each discard, call, kong or pass in which the seat had a choice, a passed win too."""
    every, seat = steps(game), SEATS[wind(seat, "seat")]
    found = (_decision(game, every, step, seat, model) for step in range(len(every) - 1))
    return filter(None, found)


def _played(game: Game, now: Step, then: Step, seat: str) -> str | None:
    """None also if another seat's claim hid what this one would have done."""
    if now.seat == seat == then.seat and then.move in ("discard", "riichi"):
        return f"riichi {then.tile}" if then.move == "riichi" else then.tile
    if then.seat == seat and "kong" in then.move:
        made = next(row for row in game.log[now.events :] if row[0] in (e.MELDED, e.ADDED))
        return f"kong {NAMES[KIND_OF[made[2] & KIND]]}"
    if now.seat == seat or now.move not in ("discard", "riichi"):
        return None
    if then.seat == seat and then.move in ("chow", "pung"):
        start = game.log[then.events - 1, 2] & KIND
        return "pung" if then.move == "pung" else f"chow {notation(NAMES[start : start + 3])}"
    # A pung outranks a chow, so another seat's chow also shows that this one passed.
    return "pass" if then.move in ("draw", "chow") else None


def _decision(
    game: Game, every: list[Step], step: int, seat: str, model: Model | None
) -> Decision | None:
    now, then = every[step : step + 2]
    played, offered = _played(game, now, then, seat), now.seat != seat and now.move in _OFFERS
    if played is None and not offered:
        return None
    seen = position_at(game, step, seat)
    # No claim outranks a win, so a seat that could win and did not has passed.
    if played is None and "win" in seen.options and not (then.move == "end" and game.winners):
        played = "pass"
    if played is None:
        return None
    if len(seen.options) < 2 or played not in seen.options:
        return None
    advice = advise(seen, quick=True, model=model)
    if (cost := _cost(advice, played)) >= slight_cost(game.rules):
        cost = _cost(advice := advise(seen, model=model), played)
    return Decision(step, len(seen.rivers[seat]) + 1, played, advice.best, cost, advice)


def _cost(advice: Advice, move: str) -> float:
    return max(advice.value_of(advice.best).ev - advice.value_of(move).ev, 0.0)


@dataclass(frozen=True, repr=False, eq=False)
class Review(Report):
    player: str
    games: list[Game]
    files: list[str]  # where each hand came from, if it was read
    hands: list[int]  # the numbers of those that were reviewed
    left: int  # the player's other hands
    frame: pd.DataFrame  # a row for each decision, in the order of play
    _model: Model | None = None

    def decision(self, row: int) -> Decision:
        """A row of the frame, with its advice and position."""
        one = self.frame.loc[whole_number(row, "row", 0, len(self.frame) - 1)]
        game = self.games[one.hand]
        found = _decision(game, steps(game), int(one.step), one.seat, self._model)
        assert found is not None
        return found

    @cached_property
    def _rounded_costs(self) -> pd.Series:
        return self.frame.cost.apply(rounded, rules=self.games[0].rules)

    def costliest(self, most: int = 10) -> pd.DataFrame:
        costly = self.frame[self._rounded_costs > 0]
        worst = costly.sort_values("cost", ascending=False, kind="stable")
        return self._shown(worst.head(whole_number(most, "most", 1, 10**9)))

    def moves(self) -> pd.DataFrame:
        """Every decision, as `costliest` shows them."""
        return self._shown(self.frame)

    def _shown(self, rows: pd.DataFrame) -> pd.DataFrame:
        shown = rows.drop(columns=["step", "seat"]).assign(cost=self._rounded_costs[rows.index])
        if len(set(self.files)) > 1:
            shown["file"] = [self.files[hand] for hand in shown.hand]
        return shown

    def summary(self) -> str:
        hands, costs = len(self.hands), self._rounded_costs
        total = rounded(self.frame.cost.sum(), self.games[0].rules)
        among = counted(hands + self.left, "hand")
        if self.left:
            among = f"{hands:,} of {among}"
        return (
            f"{self.player}: {counted(len(costs), 'decision')} in {among}. "
            f"{(costs == 0).mean():.0%} were as good as the advice; "
            f"by its estimate the others cost {counted(total, 'point')} in all."
        )

    def _parts(self) -> Parts:
        return [self.summary(), self.costliest()]


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).strip().casefold()


def _player_in(games: list[Game], player: str | None) -> str:
    """The name as the records spell it; by default, whoever played the most hands."""
    hands = Counter(name for game in games for name in names_in(game))
    names = [name for name, _ in hands.most_common()]
    if player is None or player in names:
        return names[0] if player is None else player
    for name in names:
        if _folded(name) == _folded(str(player)):
            return name
    known = ", ".join(names[:12])
    if len(names) > 12:
        known += f" and {len(names) - 12:,} more"
    raise ValueError(f"{player!r} is not in these games: choose from {known}")


def review(
    games: Hands,
    player: str | None = None,
    *,
    most: int | None = None,
    hand: int | None = None,
    model: Model | None = None,
) -> Review:
    """Value a player's decisions: in all that player's hands, the first `most`, or one `hand`.

    `model` is a refitted danger model.
    """
    model = None if model is None else checked(model)
    files, games, rows = getattr(games, "files", []), hands_of(games), []
    player = _player_in(games, player)
    played = [number for number, game in enumerate(games) if player in names_in(game)]
    chosen = played if most is None else played[: whole_number(most, "most", 1, 10**9)]
    if hand is not None:
        chosen = [whole_number(hand, "hand", 0, len(games) - 1)]
        if chosen[0] not in played:
            others = ", ".join(names_in(games[chosen[0]]))
            raise ValueError(f"{player} did not play hand {chosen[0]}: choose from {others}")
    with progress_bar(len(chosen), "hands") as bar:
        for number in chosen:
            game = games[number]
            seat = SEATS[(names_in(game).index(player) + game.turned) % 4]
            for one in decisions(game, seat, model=model):
                where = number, round_of(game), one.turn, one.step, seat
                tiles, offer = str(one.advice.position.hand), one.advice.position.offer
                if offer:
                    tiles += f" + {offer}"
                rows.append((*where, tiles, one.played, one.advised, one.cost))
            bar.update()
    if not rows:
        raise ValueError(f"{player} made no decision in these hands")
    columns = ["hand", "round", "turn", "step", "seat", "tiles", "played", "advised", "cost"]
    frame = pd.DataFrame(rows, columns=columns)
    return Review(player, games, files, chosen, len(played) - len(chosen), frame, model)
