import pytest

from mjbook import problems


@pytest.mark.parametrize("number", range(1, 11))
def test_the_answer_that_is_marked_right_is_the_one_that_the_play_outs_support(number):
    behind = problems.played(number)
    assert behind.high[problems.PROBLEMS[number - 1].tempting] < 0
    assert (behind.low <= 0).all()


def test_an_answer_comes_only_after_a_click():
    explorer = problems.explore_problems()
    number, discard = explorer.controls.values()
    assert "Played out" not in explorer.out.value
    discard.value = "8m"
    assert "Right. Discard 8m" in explorer.out.value
    discard.value = "9s"
    assert "Not the best" in explorer.out.value and "the 9s gains" in explorer.out.value
    number.value = 10
    assert not discard.value and "5z" in discard.names and "Played out" not in explorer.out.value
    discard.value = "5p"  # as good as the 4p
    assert "Right." in explorer.out.value
