"""The chances of a single deal, with the tiles that make them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple


class Opportunity(NamedTuple):
    event: str
    seat: int
    tile: str
    places: tuple[int, ...]  # in the wall: my copies, and the one I claim


def chances_in(wall: Sequence[str], turns: int) -> Iterator[Opportunity]:
    """Every chance of the four hands, if play ends after `turns`."""
    seen = wall[: 4 * turns]
    for tile in dict.fromkeys(seen):
        places = [place for place, name in enumerate(seen) if name == tile]
        for seat in range(4):
            mine = [place for place in places if place % 4 == seat]
            if len(mine) < 2:
                continue
            claim = [p for p in places if p not in mine and p // 4 > mine[1] // 4][:1]
            if len(mine) == 4:
                event = "concealed_kong"
            elif len(mine) == 3 and claim:
                event = "melded_kong" if claim[0] // 4 > mine[2] // 4 else "promoted_kong"
            elif len(mine) == 3:
                event = "concealed_pung"
            elif claim:
                event = "melded_pung"
            else:
                continue
            yield Opportunity(event, seat, tile, (*mine, *claim))
