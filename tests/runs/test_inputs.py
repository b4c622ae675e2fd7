import pytest
from hypothesis import given
from hypothesis import strategies as st

from mjlab import census, hand, ruleset
from mjlab.rules.patterns import find
from mjlab.runs.inputs import whole_number


@given(st.integers(0, 2**64))
def test_every_spelling_keeps_every_digit(n):
    for value in (n, f" {n}\n", f"{n:,}", f"{n:_}", f"{n:,}".replace(",", "\u00a0"), f"{n}0E-1"):
        assert whole_number(value, "n", 0, 2**64) == n


@pytest.mark.parametrize("value", ["1,5", "1.5", "1e999999999", "1e-999999999", "nan", "-1", None])
def test_what_is_not_a_whole_number_in_range(value):
    with pytest.raises(ValueError, match="n must be a whole number from 0 to 1,000, not"):
        whole_number(value, "n", 0, 1000)


@pytest.mark.parametrize(
    ("mistake", "said", "unsaid"),
    [
        (lambda: ruleset("mcr").derive(wall={"jokers": 8}), "choose from wall.flowers, ", "mean"),
        (lambda: ruleset("mcr").derive(wall={"flower": True}), "mean 'wall.flowers'", "choose"),
        (lambda: find("四个二"), "lists its patterns", "mean"),
        (lambda: find("mixed_one_suite"), "mean 'mixed_one_suit'", "choose"),
        (lambda: find("海底捞月"), "last_tile_claim or last_tile_draw", "mean"),
        (lambda: hand("123m456p789s5z 0110z"), "(1111z)", "mean"),
        (lambda: census(*["all_simples"] * 251), "at most 250 patterns, not 251", "[patterns]"),
    ],
)
def test_a_hint_is_close_or_is_not_given(mistake, said, unsaid):
    with pytest.raises(ValueError) as error:
        mistake()
    assert said in str(error.value) and unsaid not in str(error.value)


def test_common_chinese_names_are_known():
    for name in "对对和", "對對和", "碰碰胡", "對對糊":
        assert find(name).name == "all_triplets"
    assert [find(name).name for name in ("一条龙", "门清")] == ["pure_straight", "concealed_hand"]
