"""Explorers work in JupyterLab, which a notebook runner cannot show."""

import os
import re
from pathlib import Path

import nbformat
import pytest
from lab import (
    CHROMIUM,
    NOTEBOOKS,
    answered,
    follow_links_to_docs,
    nudge,
    open_a_record,
    running,
    server,
    switch_theme,
    type_in,
)
from playwright.sync_api import expect
from sizes import full_only, size

from mjlab.rules.rulesets import SHIPPED

NUMBERS = sorted(path.name[:2] for path in NOTEBOOKS.glob("*.ipynb"))
SCREENSHOTS = os.environ.get("MJLAB_SCREENSHOTS")  # a folder
BOXES = "input[type=text], textarea"
# The tile picker's own buttons are worked in test_start.
OTHERS = "[role=slider], select, input[type=checkbox], input[type=number], .widget-button"


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("lab")


@pytest.fixture(scope="module")
def url(scratch):
    if not CHROMIUM:
        excuse = pytest.fail if os.environ.get("MJLAB_REQUIRE_BROWSER") else pytest.skip
        excuse("no Chromium: put chromium on PATH, or its location in MJLAB_CHROMIUM")
    with server(scratch) as url:
        yield url


def running_cells(url, scratch, name, cells):
    """As `running`, for a notebook of this code. Its name starts with two digits."""
    notebook = nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, cells)])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, (folder := scratch / "root" / "notebooks") / f"{name}.ipynb")
    return running(url, name[:2], folder)


@full_only
def test_chances(url):
    with running(url, "01") as page:
        deal, chances = page.locator(".mj-explorer").all()
        for explorer, slider, now in (deal, "turn", "After turn 21"), (chances, "deals", "1,000 d"):
            figure = explorer.locator(".mj-out img")
            before = figure.get_attribute("src")
            nudge(explorer, slider)
            expect(explorer.get_by_alt_text(now)).to_be_visible()
            assert figure.get_attribute("src") != before
        type_in(chances, "seed", "<b>x")
        expect(chances.get_by_role("alert")).to_contain_text("not '<b>x'")
        type_in(chances, "seed", " 7 ")
        expect(chances.get_by_alt_text("seed 7")).to_be_visible()


@pytest.mark.parametrize("number", size(["14"], NUMBERS))
def test_links_to_the_docs_open(url, number):
    (path,) = NOTEBOOKS.glob(f"{number}-*.ipynb")
    assert follow_links_to_docs(url, path.name) or number != "14"


@full_only
def test_a_record_opens(url, scratch):
    open_a_record(url, scratch / "root")


def test_a_name_with_dollars_is_not_typeset(url, scratch):
    cells = [
        'import mjlab; rules = mjlab.ruleset("zung_jung").derive(name="$x$ and $y$")',
        'mjlab.score("123m456p789s1122z", "1z", rules)',
        'mjlab.play(rules, mjlab.player("fast", name="$z$"), 4)',
        'from IPython.display import HTML; HTML("$w$")',
    ]
    with running_cells(url, scratch, "42-dollars", cells) as page:
        expect(page.locator(".jp-OutputArea mjx-container")).to_have_count(1)
        expect(page.locator(".jp-OutputArea", has_text="$x$ and $y$")).to_have_count(2)


@full_only
def test_a_problem_is_answered_by_clicking(url, scratch):
    cells = ["from mjbook.problems import explore_problems\nexplore_problems()"]
    with running_cells(url, scratch, "45-problems", cells) as page:
        explorer = page.locator(".mj-explorer")
        explorer.get_by_role("button", name="8 of characters").click()
        expect(explorer).to_contain_text("Right. Discard 8m")
        explorer.get_by_role("combobox").select_option(index=3)
        explorer.get_by_role("button", name="green dragon").press("Enter")
        expect(explorer).to_contain_text("Not the best. Discard 5m")


def test_start(url):
    with running(url, "00") as page:
        explorer = page.locator(".mj-explorer").first
        box, answer = explorer.get_by_role("textbox", name="Hand"), explorer.locator(".mj-out")

        def button(name):
            return explorer.get_by_role("button", name=name, exact=True).first

        button("Remove red dragon").dblclick(delay=300)
        expect(box).to_have_value("12345699s77z [789s]")
        expect(answer).to_contain_text("Ready")
        button("Add 9 of bamboo").click()
        expect(answer).to_contain_text("won on 9s")
        expect(button("Add 9 of bamboo")).to_be_disabled()

        type_in(explorer, "hand", "12<b>")
        expect(explorer.get_by_role("alert")).to_contain_text("<b>")
        button("Clear Hand").click()
        expect(answer).to_contain_text("Add 13 more")

        button("Add 1 of characters").focus()
        for key in "Enter", "ArrowRight", "Space":
            page.keyboard.press(key)
        expect(box).to_have_value("12m")
        explorer.get_by_role("radio", name="pung").check()
        button("Add red 5 of dots").click()
        expect(box).to_have_value("12m [055p]")

        box.fill("777z")  # a click straight after typing keeps what was typed
        button("Add East wind").click()
        expect(box).to_have_value("777z [111z]")


@full_only
def test_an_answer_fades_until_it_is_up_to_date(url, scratch):
    cells = [
        "import time; from mjlab.show.explorer import Explorer, tick\n"
        'Explorer(lambda slow: time.sleep(3 * slow) or slow, slow=tick("Slow"))',
        "from mjbook.duel import Duel; from mjlab.decisions.cfr import solve\n"
        "from mjlab.decisions.miniature import Miniature; Duel(solve(Miniature(4)))",
    ]
    with running_cells(url, scratch, "44-stale", cells) as page:
        slow, duel = page.locator(".mj-explorer").all()
        slow.get_by_role("checkbox").check()
        expect(slow.locator(".mj-out")).to_have_css("opacity", "0.3")
        expect(slow.locator(".mj-out")).to_have_text("True")
        expect(slow.locator(".mj-out")).to_have_css("opacity", "1")

        first = duel.get_by_role("button").first
        while "Next hand" not in first.inner_text():
            with answered(duel):
                first.click()
        first.dblclick(delay=500)
        page.wait_for_timeout(500)
        expect(duel).not_to_contain_text("the solution's chance")  # which follows any discard


@pytest.mark.parametrize("rules", size(["riichi"], SHIPPED))
def test_a_hand_is_played_to_its_end(url, scratch, rules):
    cells = [f"from mjlab.show.sit_down import sit_down\nsit_down({rules!r}, seed=0)"]
    with running_cells(url, scratch, f"{50 + list(SHIPPED).index(rules)}-sitting", cells) as page:
        explorer = page.locator(".mj-explorer")
        tiles, hinted = explorer.locator(".mj-hand button"), explorer.locator(".mj-hinted")
        mine = explorer.locator(".mj-river").last.locator("img")

        def button(name):
            return explorer.get_by_role("button", name=name, exact=True)

        button("Deal a new hand").click()
        expect(tiles).to_have_count(17 if rules == "taiwanese" else 14, timeout=600_000)
        with answered(explorer):
            tiles.first.dblclick(delay=100)
        expect(mine).to_have_count(1)
        button("Take back").press("Enter")
        expect(mine).to_have_count(0)
        with answered(explorer):
            tiles.nth(3).click()  # a poor discard, for the review to find
        while button("Hint").is_enabled():
            button("Hint").click()
            expect(hinted).to_have_count(1)
            if mine.count() == 4:
                photograph([explorer], "sitting-hint")
            with answered(explorer):
                hinted.click()
        expect(explorer.locator(".mj-words")).to_contain_text(re.compile("Gains:|Nobody pays"))
        expect(explorer.locator(".mj-out")).to_contain_text(re.compile("cost the most|nothing to"))
        photograph([explorer], "sitting-end")
        assert not faults(page)


@pytest.mark.parametrize("number", size(["03"], NUMBERS))
def test_every_explorer(url, number):
    with running(url, number) as page:
        explorers = page.locator(".mj-explorer").all()
        photograph(explorers, f"{number}-light")
        found = faults(page)
        expect(page.locator(".jp-OutputArea img:not([alt])")).to_have_count(0)
        for explorer in explorers:
            expect(explorer.get_by_role("alert").filter(visible=True)).to_have_count(0)
            # Boxes first: another control may rightly leave a message of its own.
            for box in reachable(explorer, BOXES):
                mistype(explorer, box)
            for control in reachable(explorer, OTHERS):
                if control.is_enabled():  # other rules have no riichi to choose
                    with answered(explorer):
                        control.press(key_for(control))
            found += faults(page)
        if SCREENSHOTS:
            switch_theme(page, "Dark")
            photograph(explorers, f"{number}-dark")
            plain = page.locator(".jp-OutputArea-output.jp-RenderedHTML").all()
            photograph([*plain[:2], *plain[2:][-1:]], f"{number}-plain")
            switch_theme(page, "Light")
    assert not found, "\n".join(sorted(set(found)))


def reachable(explorer, selector):
    """Each control in turn, with its tab opened from the keyboard and its name checked."""
    for control in explorer.locator(selector).all():
        for tab in explorer.get_by_role("tab").all():
            if not control.is_visible():
                tab.press("Enter")
        if control.is_visible():  # a game hides the moves that are not on offer
            expect(control).to_have_accessible_name(re.compile(r"\w"), timeout=5_000)
            yield control
        else:
            assert control.evaluate("control => control.tagName") == "BUTTON"


def mistype(explorer, box):
    """Bad text gets a message in place, as text, and mending it brings the answer back."""
    before, alert = (
        box.input_value(),
        explorer.get_by_role("alert").filter(has_text=re.compile(".")),
    )
    key = "Tab" if box.evaluate("box => box.tagName") == "TEXTAREA" else "Enter"
    for text, messages in ("<b>x", 1), (before, 0):
        with answered(explorer):
            box.fill(text)
            box.press(key)
        expect(alert).to_have_count(messages, timeout=5_000)
        assert not alert.locator("b").count()
    expect(explorer.locator(".mj-out .widget-html-content")).not_to_have_js_property(
        "innerHTML", ""
    )


def key_for(control):
    """A key that changes the control, whichever end it is at."""
    return control.evaluate(
        """c => {
            if (c.role === "slider")
                return +c.ariaValueNow < +c.ariaValueMax ? "ArrowRight" : "ArrowLeft";
            if (c.tagName === "SELECT")
                return c.selectedIndex < c.length - 1 ? "ArrowDown" : "ArrowUp";
            return { checkbox: "Space", number: "ArrowUp" }[c.type] ?? "Enter";
        }"""
    )


def faults(page):
    """Pictures with no words for them, and parts of explorers that are cut off.

    JupyterLab drops the alternative text of a plain PNG output, so the saved one is read instead.
    """
    return page.evaluate(
        """() => {
            const all = (selector) => [...document.querySelectorAll(selector)];
            const mute = all(".jp-Cell img:not(.jp-RenderedImage img, button[aria-label] img)")
                .filter((image) => !image.alt);
            const wide = all(".jp-WindowedPanel-outer, .mj-explorer, .mj-explorer :is(div, label)")
                .filter((e) => e.scrollWidth > e.clientWidth + 2 && e.clientWidth)
                .filter((e) => !e.closest(".slider-container"));
            const name = (e) => `${e.className} ${e.textContent.slice(0, 60)}`;
            return [
                ...mute.map((e) => `no alternative text: ${name(e.closest(".jp-Cell"))}`),
                ...wide.map((e) => `${e.scrollWidth - e.clientWidth}px too wide: ${name(e)}`),
            ];
        }"""
    )


def photograph(parts, name):
    for n, part in enumerate(parts if SCREENSHOTS else []):
        part.screenshot(path=Path(SCREENSHOTS) / f"{name}-{n}.png")
