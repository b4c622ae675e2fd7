import math

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binomtest

from mjlab.studies.rebalancing.evidence import one_in


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.integers(1, 999))
def test_the_interval_is_clopper_and_pearsons(hits):
    found, peer = one_in(pd.Series([hits]), 1000).iloc[0], binomtest(hits, 1000).proportion_ci()
    assert [found.N, found.low, found.high] == pytest.approx(
        [1000 / hits, 1 / peer.high, 1 / peer.low]
    )


def test_what_was_never_seen_has_only_a_bound():
    found = one_in(pd.Series([0]), 1000).iloc[0]
    assert math.isnan(found.N)
    assert math.isnan(found.high)
    assert (1 - 1 / found.low) ** 1000 == pytest.approx(0.025)
