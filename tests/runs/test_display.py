from html.parser import HTMLParser

import pandas as pd

from mjlab.runs.display import Report


class Made(Report):
    def __init__(self, *parts):
        self._parts = lambda: parts


class Page(HTMLParser):
    def __init__(self, report):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(report._repr_html_())

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, text):
        self.texts += filter(None, [text.strip()])


def test_a_users_words_stay_text_wherever_they_are():
    words = [f"<i>{place}</i> &amp; $x$" for place in ("line", "column", "index", "row", "cell")]
    line, column, index, row, cell = words
    report = Made(line, pd.DataFrame({column: [cell]}, pd.Index([row], name=index)))
    page = Page(report)
    assert page.texts == words and "i" not in dict(page.tags)
    assert "mathjax_ignore" in page.tags[0][1]["class"]
    assert all(one in repr(report) for one in words)


def test_lines_are_kept_and_empty_parts_and_row_numbers_are_not():
    report = Made("one\ntwo", "", pd.DataFrame(columns=["none"]), pd.DataFrame({"n": ["a"]}, [7]))
    assert Page(report).texts == repr(report).split() == ["one", "two", "n", "a"]
    assert [tag for tag, _ in Page(report).tags if tag in ("p", "br", "table")] == [
        "p",
        "br",
        "table",
    ]


def test_a_long_cell_and_a_long_table_are_shown_whole():
    cells = [f"{number}{'x' * 200}" for number in range(100)]
    report = Made(pd.DataFrame({"n": cells}))
    assert Page(report).texts == repr(report).split() == ["n", *cells]
