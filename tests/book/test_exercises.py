import pytest

from mjbook.exercises import exercise, expect_number


@exercise("halve it.")
def check_half(answer):
    expect_number(answer() if callable(answer) else answer, 0.5, mistakes={2: "That is double."})
    return "Well done."


@pytest.mark.parametrize(
    ("answer", "says"),
    [
        (0.5, "Correct. Well done."),
        (..., "Not tried."),
        (lambda: ..., "Not tried."),
        (2, "Not yet. 2 is too high. That is double. Hint: halve it."),
        (50, "That is a percentage"),
        ("half", "not a str"),
        (lambda: 1 / 0, "ZeroDivisionError"),
    ],
)
def test_any_answer_gets_a_verdict(answer, says):
    assert says in repr(check_half(answer))
    assert bool(check_half(answer)) == says.startswith("Correct")


def test_a_learners_text_stays_text():
    page = check_half(lambda: float("<i>$x$"))._repr_html_()
    assert "&lt;i&gt;" in page and "mathjax_ignore" in page


def test_a_rightly_rounded_answer_is_correct_but_a_count_must_be_exact():
    @exercise("think.")
    def check(answer, right):
        expect_number(answer, right)
        return ""

    assert check(1.3, 1.2731) and check(1.27, 1.2731)
    assert not (check(1.2, 1.2731) or check(1, 1.2731) or check(1000, 1024))
