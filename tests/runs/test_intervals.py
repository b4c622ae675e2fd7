import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest, bootstrap, norm, sem, ttest_rel

from mjlab import estimate
from mjlab.runs.intervals import share_error, share_interval


def sums(groups):
    return np.array(float(sum(groups))), np.array(float(sum(n * n for n in groups))), len(groups)


@given(st.lists(st.integers(0, 4), min_size=2, max_size=50))
def test_the_error_is_that_of_the_groups_means(groups):
    assert share_error(*sums(groups), 4) == pytest.approx(sem(np.array(groups) / 4), abs=1e-12)


@given(st.lists(st.integers(0, 4), min_size=1, max_size=50))
def test_an_interval_holds_its_estimate_and_widens_with_the_level(groups):
    low, high = share_interval(*sums(groups), 4, 0.9)
    lower, higher = share_interval(*sums(groups), 4, 0.99)
    assert 0 <= lower <= low <= np.mean(groups) / 4 <= high <= higher <= 1
    assert low < high


@pytest.mark.parametrize("hits", [0, 1, 17, 100])
def test_groups_of_one_give_clopper_and_pearsons_interval(hits):
    interval = share_interval(*sums([1] * hits + [0] * (100 - hits)), 1, 0.95)
    assert np.array(interval) == pytest.approx(np.array(binomtest(hits, 100).proportion_ci()))


@pytest.fixture(scope="module")
def batches():
    """The rows of a batch share its luck. They come in no order."""
    random = np.random.default_rng(0)
    levels = {"batch": range(200), "player": ["c", "a", "b"], "seat": ["South", "East"]}
    rows = pd.MultiIndex.from_product(levels.values(), names=levels).to_frame(index=False)
    luck, wins = random.normal(0, 30, 200)[rows.batch], random.integers(1, 9, len(rows))
    gain = luck + 10 * wins + 5 * (rows.player == "a") + random.normal(0, 9, len(rows))
    return rows.assign(hands=10, wins=wins, gain=gain).sample(frac=1, random_state=1)


def gains(rows):
    """For a hand, in each batch."""
    totals = rows.groupby("batch")[["gain", "hands"]].sum()
    return totals.gain / totals.hands


def test_equal_batches_give_the_plain_standard_error(batches):
    found, plain = estimate(batches, "gain"), gains(batches)
    assert found == pytest.approx((plain.mean(), sem(plain)))
    assert (found.low, found.high) == pytest.approx(norm.interval(0.95, *found))
    assert estimate(batches, "gain", per=None) == pytest.approx(10 * np.array(found))


def test_a_sum_of_columns_is_a_column(batches):
    net = batches.assign(**{"net gain": batches.gain - batches.wins})
    assert estimate(batches, "gain - wins") == estimate(net, "net gain")


@pytest.mark.parametrize("against", [None, "c"])
def test_ratios_in_uneven_batches_agree_with_the_bootstrap(batches, against):
    rows = batches.sample(frac=0.5, random_state=2)  # so that some batches lack some players
    totals = rows.pivot_table(["gain", "wins"], "batch", "player", "sum", fill_value=0)
    found = estimate(rows, "gain", per="wins", by="player", against=against)
    assert set(found.index) == {"a", "b", "c"} - {against}

    def ratios(chosen):
        gain, wins = totals.to_numpy()[chosen].sum(axis=0).reshape(2, 3)
        return gain / wins - (gain[2] / wins[2] if against else 0)

    every = np.arange(len(totals))
    resampled = bootstrap([every], ratios, n_resamples=2000, method="basic", random_state=0)
    for name, row in found.iterrows():
        assert row["mean"] == pytest.approx(ratios(every)["abc".index(name)])
        assert row.error == pytest.approx(resampled.standard_error["abc".index(name)], rel=0.05)


@pytest.mark.parametrize("by", ["player", ["player"], ["seat", "player"]])
def test_each_group_is_estimated_as_if_alone(batches, by):
    found = estimate(batches, "gain", by=by)
    groups = batches.set_index(by).sort_index()
    assert list(found.index) == list(batches.set_index(by).index.unique())  # as they first come
    for key, row in found.iterrows():
        plain = gains(groups.loc[key])
        ends = norm.interval(0.95, plain.mean(), sem(plain))
        assert row.tolist() == pytest.approx([plain.mean(), sem(plain), *ends])


@pytest.mark.parametrize(
    ("by", "against", "others"), [("player", "b", 2), (["player", "seat"], ("b", "East"), 5)]
)
def test_a_lead_is_a_paired_t_test(batches, by, against, others):
    found, groups = (
        estimate(batches, "gain", by=by, against=against),
        batches.set_index(by).sort_index(),
    )
    assert len(found) == others and against not in found.index
    for key, row in found.iterrows():
        ours, theirs = gains(groups.loc[key]), gains(groups.loc[against])
        assert row["mean"] == pytest.approx(ours.mean() - theirs.mean())
        assert row["mean"] / row.error == pytest.approx(ttest_rel(ours, theirs).statistic)


def test_against_the_first_of_two_keys_leads_are_within_the_second(batches):
    found = estimate(batches, "gain", by=["player", "seat"], against="b")
    assert len(found) == 4
    for (name, seat), row in found.iterrows():
        alone = estimate(batches[batches.seat == seat], "gain", by="player", against="b")
        assert row.tolist() == pytest.approx(alone.loc[name].tolist())


def test_one_batch_has_a_mean_and_no_error(batches):
    one = batches[batches.batch == 7]
    found = estimate(one, "gain")
    assert found.mean == pytest.approx(one.gain.mean() / 10) and np.isnan(found.error)
    assert estimate(one, "gain", by="player", against="a").error.isna().all()


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"value": "gian"}, "cannot read 'gian': the columns are batch, "),
        ({"value": "gain -"}, "cannot read"),
        ({"value": "player"}, "player"),
        ({"value": "gain - player"}, "cannot read"),
        ({"per": "walls"}, "cannot read 'walls'"),
        ({"by": "rules"}, "cannot read 'rules'"),
        ({"against": "a"}, "give by too"),
        ({"by": "player", "against": "d"}, "against must be one of"),
        ({"batches": [1, 2]}, "give a frame of batches"),
        ({"batches": pd.DataFrame(columns=["batch", "gain", "hands"])}, "some rows"),
        ({"batches": pd.DataFrame({"gain": [1], "hands": [1]})}, "cannot read 'batch'"),
    ],
)
def test_bad_input_is_refused(batches, given, cause):
    with pytest.raises(ValueError, match=cause):
        estimate(**{"batches": batches, "value": "gain"} | given)
