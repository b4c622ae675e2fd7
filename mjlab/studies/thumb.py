"""Rules of thumb. Each is a player function: it returns a move, or None to follow its base."""

from collections.abc import Callable
from typing import Any, NamedTuple

from mjlab.decisions.danger.risk import Danger, danger
from mjlab.game import moves as m
from mjlab.game.position import Position
from mjlab.game.state import KIND_OF, RED, TILE_NAMES
from mjlab.game.view import measure_discards
from mjlab.hands.readings import HONORS
from mjlab.hands.tiles import NAMES
from mjlab.runs.arithmetic import total


class Choice(NamedTuple):
    """A discard, and the hand that it leaves."""

    move: str  # with riichi, if that can be declared
    kind: int
    held: int  # copies in the hand
    shanten: int
    useful: int  # a bit for each kind that would lower the shanten

    @property
    def lone_honor(self) -> bool:
        return self.kind >= HONORS and self.held == 1

    @property
    def useful_kinds(self) -> int:
        return self.useful.bit_count()

    def copies(self, position: Position) -> int:
        """Of its useful tiles, that are unseen."""
        return _copies(self.useful, _unseen(position))


def choices(position: Position) -> list[Choice]:
    """The discards, the base player's first. Empty in riichi, or if the base would not discard."""
    view, suggested = position.view, int(position.suggested_code)
    own, legal = view.own, view.own["legal"]
    if (suggested & m.ACTION) not in (m.DISCARD, m.DECLARE) or position.seat in position.riichi:
        return []
    measure_discards(view, own["counts"])
    shantens, masks = view.scratch["shantens"], view.scratch["useful"]
    allowed, ready, reds = int(legal["discards"]), int(legal["declarations"]), own["reds"].tolist()
    found, first = [], int(KIND_OF[suggested & m.TILE])
    for kind, facts in enumerate(zip(own["counts"].tolist(), shantens.tolist(), masks.tolist())):
        if (allowed >> kind) & 1:
            only_red = kind < HONORS and kind % 9 == 4 and reds[kind // 9] == facts[0]
            name = TILE_NAMES[RED + kind // 9] if only_red else NAMES[kind]
            found.append(Choice(f"riichi {name}" if (ready >> kind) & 1 else name, kind, *facts))
    return sorted(found, key=lambda one: one.kind != first)


def nearest(position: Position) -> list[Choice]:
    """Those of the `choices` that leave the lowest shanten."""
    every = choices(position)
    least = min((one.shanten for one in every), default=0)
    return [one for one in every if one.shanten == least]


def best(among: list[Choice], key: Callable[[Choice], Any]) -> str | None:
    """The move with the highest key. The first wins a tie, so that goes to the base player."""
    return max(among, key=key).move if among else None


def threats(position: Position) -> Danger:
    """As `danger`, with the chances rounded so that rounding errors cannot break a tie."""
    belief = danger(position)
    belief.beliefs["waits"] = belief.beliefs["waits"].round(6)
    return belief


def _safest(among: list[Choice], belief: Danger) -> str | None:
    risk = total(belief.chances, axis=0).tolist()
    return best(among, lambda one: (-risk[one.kind], -one.shanten))


def honors_first(position: Position) -> str | None:
    """Discard a lone honor before anything else."""
    return best(choices(position), lambda one: one.lone_honor)


def honors_last(position: Position) -> str | None:
    """Keep lone honors while another discard leaves the hand as near."""
    among = nearest(position)
    if not among or not among[0].lone_honor:
        return None
    return best(among, lambda one: (not one.lone_honor, one.copies(position)))


def least_needed(position: Position) -> str | None:
    """Of the discards that leave the hand nearest, the least likely to deal in."""
    among = nearest(position)
    return _safest(among, threats(position)) if len(among) > 1 else None


def stay_flexible(position: Position) -> str | None:
    """Of the discards that leave the hand nearest, keep the most different useful kinds."""
    return best(nearest(position), lambda one: one.useful_kinds)


def never_claim(position: Position) -> str | None:
    """Lock in no set: claim a discard only to win."""
    return "pass" if position.offer and "win" not in position.options else None


def _fold(position: Position, shanten: int) -> str | None:
    among = choices(position)
    if not among or min(one.shanten for one in among) < shanten:
        return None
    belief = threats(position)
    if belief.beliefs["ready"].max() < 0.5:
        return None
    return (_safest(among, belief) or "").removeprefix("riichi ")


def fold_when_far(position: Position) -> str | None:
    """At two shanten or more, discard the safest tile if someone is more likely ready than not."""
    return _fold(position, 2)


def always_fold(position: Position) -> str | None:
    """The same with any hand, even a ready one."""
    return _fold(position, 0)


def suji(discarded: int) -> int:
    """The kinds, not themselves discarded, whose every two-sided wait these discards rule out."""
    found = 0
    for kind in range(HONORS):
        ends = [kind + step for step in (-3, 3) if 0 <= kind % 9 + step <= 8]
        found |= all((discarded >> end) & 1 for end in ends) << kind
    return found & ~discarded


def suji_traps(position: Position) -> str | None:
    """Declare riichi on a wait that one's own discards make look safe, if there is one."""
    if not position.own["legal"]["declarations"]:
        return None
    river, unseen = int(position.public["discarded"][position.own["seat"]]), _unseen(position)

    def bait(one: Choice) -> int:
        shown = river | (1 << one.kind)
        return 0 if one.useful & shown else _copies(one.useful & suji(shown), unseen)

    return best([one for one in choices(position) if one.move.startswith("riichi")], bait)


def _unseen(position: Position) -> list[int]:
    return list(position.unseen.values())


def _copies(kinds: int, unseen: list[int]) -> int:
    return sum(copies for kind, copies in enumerate(unseen) if (kinds >> kind) & 1)


RULES_OF_THUMB = (
    honors_first,
    honors_last,
    least_needed,
    stay_flexible,
    never_claim,
    fold_when_far,
    always_fold,
)
