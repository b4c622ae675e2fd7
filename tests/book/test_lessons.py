import html
import json
import re
from collections import Counter
from pathlib import Path

import pytest
from chapters import assert_checks
from lab import CHROMIUM
from playwright.sync_api import sync_playwright

from mjbook.lessons import Guess, guess_number, kongs
from mjlab.cli import main

LESSONS = sorted((Path(__file__).parents[2] / "notebooks" / "lessons").glob("*.ipynb"))
each_lesson = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)


def guesses_of(path):
    scope, found = {}, []
    for cell in json.loads(path.read_bytes())["cells"]:
        source = "".join(cell["source"])
        if source.startswith("lesson.guess_"):
            found.append(eval(source, scope))
        elif cell["cell_type"] == "code":
            exec(source, scope)
    return found


@each_lesson
def test_each_result_waits_for_a_guess_and_is_what_the_notes_expect(path):
    guesses = guesses_of(path)
    assert len(guesses) >= 5 and all(isinstance(one, Guess) for one in guesses)
    assert all("when you have guessed" in one.out.value and not one.shown for one in guesses)
    for one in guesses:
        one.give_up()
    said = html.unescape(
        " ".join(part for one in guesses for part in one.shown if type(part) is str)
    )
    notes = path.with_suffix(".md").read_text(encoding="utf-8")
    expected = [
        answer
        for line in re.findall(r"Expect .*", notes)
        for answer in re.findall(r"\*\*(.+?)\*\*", line)
    ]
    assert len(expected) >= 5
    assert not [one for one in expected if not re.search(rf"\b{re.escape(one)}(?!\d)", said)]


def test_a_guess_must_be_a_number_and_stays_text():
    guess = guess_number(lambda: ["The result"])
    guess.control.value = "many"
    assert "Type a number" in guess.status.value and not guess.out.value
    guess.control.value = "<b> about 1,000 %"
    assert "&lt;b&gt;" in guess.out.value and "The result" in guess.out.value


def test_the_check():
    def own_tiles_only(wall, turns):
        return max(Counter(wall[: 4 * turns : 4]).values()) >= 3

    assert_checks(kongs.check_three_alike, [], [(own_tiles_only, "it gave False")])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lessons")
    assert main(["lessons", str(folder)]) == 0
    return folder


@each_lesson
def test_the_slides_have_the_books_figures_and_none_of_the_notes(folder, path):
    slides, notes = (
        (folder / f"{path.stem}-{kind}.html").read_text("utf-8") for kind in ("slides", "notes")
    )
    assert 10 <= slides.count("<section>") <= 14 and slides.count("data:image/png") >= 3
    assert "Expect" in notes and "If late" in notes and "estimates" in notes
    assert "Expect" not in slides and "<blockquote>" not in slides
    assert not re.search(r'<script|<link|src="(?!data:)', slides + notes)


@pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")
def test_the_sheet_fits_one_page_and_each_slide_its_screen(folder):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM).new_page()
        page.goto((folder / "sheet.html").as_uri())
        for paper in "A4", "Letter":
            assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == 1
        for path in folder.glob("*-slides.html"):
            page.goto(path.as_uri())
            overflow = "all => all.filter(one => one.scrollHeight > one.clientHeight).length"
            assert not page.locator("section").evaluate_all(overflow)


def test_a_students_copy_has_the_lessons_without_notes_or_solutions(tmp_path):
    assert main(["lab", str(tmp_path), "--student", "--copy-only"]) == 0
    copies = sorted((tmp_path / "lessons").iterdir())
    assert [copy.name for copy in copies] == [path.name for path in LESSONS]
    assert not any("Solution" in copy.read_text("utf-8") for copy in copies)
