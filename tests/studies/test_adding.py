import itertools

import numpy as np
import pytest
from criteria import wins_of

from mjlab import score, study
from mjlab.rules.scoring import Sheet, appraise
from mjlab.studies.adding import CAPS, WAYS, game


@pytest.mark.parametrize(("cap", "new"), list(itertools.product(CAPS, [False, True])))
def test_the_two_games_differ_only_in_how_patterns_combine(cap, new):
    adding, multiplying = (game(way, cap, new) for way in WAYS)
    a, m, singles = Sheet(), Sheet(), 0
    for win in wins_of("hong_kong"):
        assert appraise(adding.record, win, a) and appraise(multiplying.record, win, m)
        assert a["legal"] == m["legal"] and a["worth"] <= m["worth"] <= cap
        if m["found"] == 1 and m["patterns"][0, 1] == 1:
            singles += 1
            assert a["worth"] == m["worth"]
    assert singles > 20


def test_the_essays_example():
    totals = [score("[111m] [333m] 555m 77m 44z", "4z", game(way)).gain for way in WAYS]
    assert np.divide(totals, 4).tolist() == [8 + 8, 8 * 8]  # a discard is paid four times over


def test_a_bigger_lucky_hand_never_wins_fewer_matches():
    assert study("adding").lucky_hand["mean"].is_monotonic_increasing
    with pytest.raises(ValueError, match="the caps played are"):
        study("adding").frame(100)
