import numpy as np
import pytest

from mjlab import advise, position, ruleset

RIVERS = {"E": "1m 9m 2z", "S": "9p 1z", "W": "9s 1p", "N": "4z 1p"}
HAND = "777z 1479m 258p 369s 3z"
CLASSICAL = ruleset("classical")
UNSETTLED = CLASSICAL.derive(payments={"losers_settle": False})


@pytest.fixture(autouse=True)
def spare_tiles_keep_their_order(monkeypatch):
    """Settling changes what a win is worth, and so would change that order as well."""
    monkeypatch.setattr(
        "mjlab.decisions.advice.advising._with_later_danger", lambda evaluator, rows: rows
    )


def settled(hand=HAND, **more):
    """What settling among losers adds to each discard's net value, if it does not win."""
    on, off = (
        advise(position(hand, rules, rivers=RIVERS, **more)).frame
        for rules in (CLASSICAL, UNSETTLED)
    )
    assert np.allclose(on.win, off.win[on.index])
    return (on.ev - off.ev) / (1 - on.win)


def test_a_loser_is_paid_for_the_pung_that_it_keeps():
    # A concealed pung of dragons is 8 points, doubled. East pays twice, and two of three lose.
    added = settled()
    assert added["3z"] == pytest.approx(16 * (2 + 1 + 1) * 2 / 3, rel=0.1)
    assert added["7z"] == pytest.approx(added["3z"] * 2 / 16)  # a pair of dragons is 2 points


def test_it_pays_for_the_melds_that_another_shows():
    # An open pung of dragons is 4 points, doubled.
    added = settled(melds={"W": "[555z]"})["3z"]
    assert added == pytest.approx((16 * 4 - 8) * 2 / 3, rel=0.1)
