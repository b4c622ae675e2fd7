"""The order in which a textbook lets tiles go.

Keep the shanten. Let go a lone guest wind, then a lone 1 or 9, then a lone value honor, the most
visible first. With none of those, keep the most useful tiles. A dora goes last.
"""

from collections.abc import Mapping

from mjlab.decisions.aims.plans import pung_values
from mjlab.decisions.danger.belief import CLASS_OF
from mjlab.game.position import Position
from mjlab.hands.readings import HONORS

GUEST_WIND, TERMINAL, VALUE_HONOR, OTHER = range(4)


def places(seen: Position, after: Mapping[int, tuple[int, int]]) -> dict[int, int]:
    """How many discards go before each, given the shanten and the useful tiles `after` it."""
    counts, shown, dora = seen.hand.counts, seen.public["seen"].tolist(), seen.public["dora"]
    pungs = pung_values(seen.rules)[seen.own["seat"], seen.public["round"]].tolist()

    def sort_of(kind: int) -> int:
        first = kind - kind % 9
        near = [kind] if kind >= HONORS else range(max(kind - 2, first), min(kind + 3, first + 9))
        if dora[kind] or sum(counts[other] for other in near) > 1:
            return OTHER
        if kind < HONORS:
            return TERMINAL if kind % 9 in (0, 8) else OTHER
        return VALUE_HONOR if pungs[kind] > min(pungs[HONORS:]) and shown[kind] < 2 else GUEST_WIND

    def key(kind: int) -> tuple[int, ...]:
        (shanten, useful), sort = after[kind], sort_of(kind)
        if sort != OTHER:
            return shanten, sort, -shown[kind]
        return shanten, sort, int(dora[kind]), -useful, -CLASS_OF[kind]

    keys = {kind: key(kind) for kind in after}
    return {kind: sum(other < keys[kind] for other in keys.values()) for kind in keys}
