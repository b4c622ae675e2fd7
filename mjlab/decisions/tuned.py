"""The tuned constants of the aims and the built-in players.

They were set by play against `fast`, under four rule sets. Users' own settings, such as haste and
caution, are the habits of a `Player`.
"""

from typing import NamedTuple


class Tuned(NamedTuple):
    # How fast tiles come: see `valuation._race`
    usual_useful: tuple[float, ...] = (1.0, 5.5, 15.0, 28.0, 40.0, 50.0, 58.0, 64.0)  # by missing
    carry_over: float = 0.45  # a hand with x times the usual has x to this power at later steps
    free_speed: float = 1.45  # how many times faster claims fill an aim's free places,
    chow_speed: float = 1.6  # or a chow that it needs,
    pung_speeds: tuple[float, ...] = (3.2, 1.9, 1.5)  # or a pung lacking one, two or three tiles
    hazard: float = 0.12  # the chance each turn that another seat ends the hand,
    wall_hazard: float = 0.8  # and the wall's share, × √(tiles missing) ÷ turns left
    spare_turns: float = 1.5  # an aim is hopeless if it lacks this many more than it can get

    # How a ready hand wins: see `valuation._value_waits`
    claimed_win: float = 1.8  # chances to win on a discard, for each to draw the tile,
    let_go: tuple[float, ...] = (0.85, 1.05, 1.3, 2.0)  # times this, from middle tiles to honors
    wary: float = 0.7  # what is left of those against a riichi
    ura: float = 1.25  # what ura dora and ippatsu multiply a riichi by

    # What an aim is worth: see `valuation._prize` and `_pursue`
    # The share of its prize, by how many of its eight sample hands meet the minimum.
    legal_share: tuple[float, ...] = (0.0, 0.01, 0.05, 0.2, 0.45, 0.7, 0.85, 0.95, 1.0)
    set_back: float = 0.25  # what is left of it after discarding a tile that it needs,
    dora_lost: float = 0.72  # and after discarding a dora
    step_back: float = 0.5  # advice only: what is left of it after a step back
    improves: float = 0.35  # what it adds to a hand that is ready already

    # Which aims are looked at closely: see `valuation._screen`
    considered: int = 7  # so many,
    faint: float = 0.15  # unless they have less than this share of the best one's promise
    most_short: int = 4  # none that lacks more tiles of its fixed sets,
    most_outside: int = 6  # or has no use for more of the hand's
    narrow_step: float = 0.36  # the rough chance to get a missing tile of few kinds,
    wide_step: float = 0.6  # and one of many kinds
    wide_from: int = 6  # useful tiles for each one missing, above which they count as many
    below_minimum: float = 0.05  # what is left of the promise of an aim that may not be legal

    # Defence: see `balanced.weigh`
    danger: float = 2.0  # haste overrates a hand, so danger is weighed up to match
    half_hearted: float = 0.3  # what is left of a hand's value while it plays safe
    lone_tile: float = 0.002  # a discard loses this share for each of its ways to join others

    # The search: see `search.py`
    width: int = 4  # moves tried at each node,
    unlikely: float = -6.0  # unless the policy's logit is this far below the best
    logit: float = 0.02  # what one logit is taken to be worth, in typical wins
    curiosity: float = 0.05  # the weight of the confidence bound
    inner_trust: float = 8.0  # how many simulations the policy counts for, below the root


TUNED = Tuned()
