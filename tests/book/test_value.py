import pytest

from mjlab import advise, study
from mjlab.show import value


@pytest.fixture(scope="module")
def shared():
    return value.explore_value()


@pytest.fixture
def explorer(shared):
    before = {name: control.value for name, control in shared.controls.items()}
    yield shared
    for name, was in before.items():
        shared.controls[name].value = was


@pytest.mark.parametrize(
    ("control", "setting", "asked"),
    [
        ("turn", 15, {"draws": 3}),
        ("rules", "mcr", {"rules": "mcr"}),
        ("objective", "win", {"objective": "win"}),
        ("indicators", "8s", {"indicators": "8s"}),
    ],
)
def test_each_control_reaches_the_advice(explorer, control, setting, asked):
    expected = advise(value.EXAMPLE, **{"draws": 12} | asked)._repr_html_()
    assert expected not in explorer.out.value
    explorer.controls[control].value = setting
    assert expected in explorer.out.value


@pytest.mark.parametrize(
    ("control", "setting", "words"),
    [
        ("hand", "123m", "Add 11"),
        ("hand", "123456789m 123456p", "Remove 1"),
        ("hand", "13458m 2479p 2356s 1z", "an estimate"),
        ("hand", "1230m 67p 2399s 1z [555z]", "Discard"),
        ("rules", "taiwanese", "Add 3"),
    ],
)
def test_the_explorer_answers_for_any_hand(explorer, control, setting, words):
    explorer.controls[control].value = setting
    assert not explorer.status.value
    assert words in explorer.out.value


def test_a_bad_indicator_is_reported_in_place(explorer):
    explorer.controls["indicators"].value = "9z"
    assert "alert" in explorer.status.value
    assert not explorer.out.value


def test_the_bars_are_the_frames_values():
    advice = advise(value.EXAMPLE, draws=12)
    for ax, column in zip(value.plot_discards(advice).axes, ["win", "gain"]):
        heights = [bar.get_height() for bar in ax.patches]
        assert sorted(heights) == sorted(advice.frame[column])
        assert heights[0] == advice.frame[column]["1m"]


def test_the_table_writes_out_the_calibration():
    solo = study("solo")
    row = solo.calibration().loc["all", "win"]
    assert value.beside(solo).loc["all", "win"].tolist() == [
        f"{row.predicted:.1%}",
        f"{row.played:.1%} ± {1.96 * row.error:.1%}",
    ]


def test_wrong_answers_are_not_passed():
    plain = "123456789m 23p 55s 1z"
    verdicts = [
        value.check_ready_chance(lambda outs, unseen, draws: 1 - (1 - outs / unseen) ** draws),
        value.check_flip(plain, 1, 12),
        value.check_exchange(plain),
        value.check_split(plain),
    ]
    assert [verdict.outcome for verdict in verdicts] == ["Not yet"] * 4
    assert not any("raised" in verdict.remark for verdict in verdicts)
