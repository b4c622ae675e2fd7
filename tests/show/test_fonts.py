import io
import warnings

import pytest

from mjlab.show import fonts
from mjlab.show.style import Picture


@pytest.fixture
def picture():
    fonts._mention_missing.cache_clear()
    picture = Picture("test")
    axes = picture.subplots()
    axes.barh(["对对和 $x$", "plain"], [1, 2], label="七对")
    axes.set_title("我们的 rules")
    axes.legend()
    return picture


def test_characters_that_no_font_has_are_replaced_with_one_note(picture, monkeypatch, capsys):
    monkeypatch.setattr(fonts, "CJK", ())
    with warnings.catch_warnings():
        warnings.simplefilter("error")  # matplotlib warns of each box that it draws
        picture.png()
        picture.savefig(io.BytesIO(), format="pdf")
    (axes,) = picture.axes
    assert axes.get_title() == "??? rules" and axes.get_yticklabels()[0].get_text() == "??? $x$"
    assert capsys.readouterr().err.count("no installed font") == 1


def test_characters_come_from_a_font_that_has_them(monkeypatch, capsys):
    # matplotlib's own fonts have no Chinese, so a script letter stands in for it.
    monkeypatch.setattr(fonts, "CJK", ("STIXGeneral",))
    picture = Picture("test")
    picture.subplots().barh(["𝒜 rules"], [1])
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        picture.png()
    assert picture.axes[0].get_yticklabels()[0].get_text() == "𝒜 rules"
    assert not capsys.readouterr().err
