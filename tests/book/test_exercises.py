import pytest

from mjbook.exercises import exercise, expect_choice, expect_number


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


def test_a_choice_is_read_whatever_its_case_and_spacing():
    @exercise("think.")
    def check(answer):
        expect_choice(answer, "mixed_one_suit", {"pure": "That is rarer."})
        return ""

    assert check(" Mixed One-Suit ")
    assert "rarer" in check("PURE").remark and "one of: mixed" in check("other").remark
