"""Random wins that show a pattern, from the walls that offer it."""

from mjlab.chances.offers.experiment import offers
from mjlab.chances.offers.given import offer_in
from mjlab.chances.offers.question import beyond_the_wall
from mjlab.hands.hand import hand
from mjlab.rules.patterns import Pattern
from mjlab.rules.rulesets import RuleSet
from mjlab.rules.wins import Win, win_of


def offered_wins(pattern: Pattern, rules: RuleSet, n: int = 4) -> list[Win]:
    """Up to `n` wins: South's, or if it has none the dealer's. None if the tiles cannot tell."""
    for seat in "" if beyond_the_wall(pattern) else "SE":
        found = offers(pattern, shapes=rules, seat=seat)
        if found.chances[pattern.name].mean > 0:
            return [_win(wall, pattern, rules, seat) for wall in found.walls(pattern.name, n)]
    return []


def _win(wall: list[str], pattern: Pattern, rules: RuleSet, seat: str) -> Win:
    offer, dealt = offer_in(wall, pattern, shapes=rules, seat=seat), 3 * rules.settings["sets"] + 1
    assert offer is not None
    tile, drawn = wall[offer.winning], offer.winning < dealt or (offer.winning - dealt) % 4 == 3
    return win_of(hand(offer.hand).remove(tile), tile, seat=seat, self_draw=drawn)
