import math

import pandas as pd
import pytest

from mjlab import audit, ruleset, walls
from mjlab.balance.growth import fit_line, growth
from mjlab.show import offers as show


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        (" Half Flush ", "Mixed One-Suit is one win in"),
        ("hand.pungs.like('1a 2a')", "By combinations it is one in"),
        ("hand.seven_pairs", "no hand of these shapes"),
        ("riichi", "watch="),
        ("hand.<b>", "cannot read"),
    ],
)
def test_the_explorer_takes_a_name_or_a_definition(typed, words):
    explorer = show.explore_offers()
    explorer.controls["typed"].value = typed
    assert words in explorer.out.value + explorer.status.value


def test_a_wall_with_no_offer_is_drawn_too():
    assert "is not on offer" in repr(show.plot_wall(walls(1)[0], "big_four_winds"))


def test_checks_refuse_wrong_answers():
    def own_tiles_only(wall):
        own = wall[:13] + wall[16:49:4]
        return sum(own.count(tile) >= 2 for tile in set(own)) >= 7

    assert "does offer it, and you say no" in show.check_seven_pairs(own_tiles_only).remark
    assert "you say yes" in show.check_seven_pairs(lambda wall: True).remark
    assert "too low" in show.check_overcount(1).remark and not show.check_overcount(4)
    assert "easier" in show.check_harder("Four Identical Sequences").remark
    assert show.check_harder("Four Kongs") and not show.check_harder("all_simples")


def test_a_cap_flattens_least_squares_but_not_the_censored_fit():
    names = list(ruleset("mcr").values)[:24]
    hard = pd.Series([10 ** (k / 3) for k in range(24)], names)
    law = {n: round(100 * 2 ** math.log10(hard[n]) * 1.1 ** (-1) ** k) for k, n in enumerate(names)}
    free, capped = (
        audit(
            ruleset("mcr").derive(patterns={n: min(v, cap) for n, v in law.items()}),
            difficulty=1 / hard,
        )
        for cap in (10**6, 2000)
    )
    assert fit_line(free).slope.mean == pytest.approx(free.exponent, abs=1e-4)
    assert fit_line(free).slope.error == pytest.approx(free.exponent_error, rel=0.1)
    assert 10**capped.exponent < 1.6 < growth(capped).low < 2 < growth(capped).high
