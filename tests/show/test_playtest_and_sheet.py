import re
from types import SimpleNamespace

import numpy as np
import pytest
from lab import CHROMIUM
from playwright.sync_api import sync_playwright
from scipy.stats import t
from sizes import size

from mjlab import play, play_test, rebalance, ruleset
from mjlab.rules.patterns import Pattern, library
from mjlab.rules.rulesets import SHIPPED
from mjlab.show.score_sheet import score_sheet
from mjlab.studies import playtest


def test_a_rule_set_against_itself_changes_nothing_and_agrees_with_play():
    test = play_test("zung_jung", "zung_jung", 200)
    played = play("zung_jung", ["balanced"] * 4, 200)
    assert list(test.frame.before[:2]) == pytest.approx([played.draw_rate, played.length[0]])
    assert (test.frame.iloc[1:][["low", "high"]] == 0).all(axis=None)  # the walls are paired
    assert test.verdict.startswith("Any change is too small")


def test_a_minimum_lengthens_hands():
    test = play_test("zung_jung", ruleset("zung_jung").derive(minimum=30), 200)
    assert "Discards in a hand rose." in test.verdict


def test_other_walls_are_refused():
    with pytest.raises(ValueError, match="flowers"):
        play_test("zung_jung", "mcr")


@pytest.mark.parametrize("up", [0.001, 0.01, 0.2])
def test_paired_intervals_cover(up, monkeypatch):
    """Each of many made-up patterns changes in a few hands."""
    changes = np.random.default_rng(0).choice(
        [1, -1, 0], (1000, 2000), p=[up, up / 2, 1 - 1.5 * up]
    )
    facts, patterns = iter([0 * changes, changes]), [SimpleNamespace(title=n) for n in range(1996)]
    monkeypatch.setattr(playtest, "_changed", lambda *_: patterns)
    monkeypatch.setattr(playtest, "_play", lambda *_: next(facts))
    frame = play_test("zung_jung", "zung_jung", 1000).frame[4:]
    error = (frame.high - frame.low) / 2 / t.isf(0.025 / 2000, 99)  # without Bonferroni's widening
    assert (abs(frame.after - up / 2) < 1.96 * error).mean() > 0.93


def test_a_sheet_keeps_text_as_text_and_never_overwrites(tmp_path):
    rules = ruleset("mcr").derive(
        name="<i>Ours</i>", unit="<i>", patterns={"all_triplets": {"name": "<i>&"}}
    )
    path = score_sheet(rules).save(tmp_path / "ours.html")
    text = path.read_text(encoding="utf-8")
    assert "<i>" not in text and text.count('class="mj-row"') == 82
    assert "The discarder pays</td><td>16<" in text
    with pytest.raises(ValueError, match="already exists"):
        score_sheet("riichi").save(path)
    assert path.read_text(encoding="utf-8") == text


@pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")
def test_every_sheet_prints_on_one_page(tmp_path):
    longest = rebalance("mcr").rules if size(False, True) else "mcr"
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM).new_page()
        sheets = [(score_sheet(name), 1) for name in SHIPPED]
        sheets += [
            (score_sheet(longest, language=one, meanings=True), 2) for one in ("english", "chinese")
        ]
        for number, (sheet, pages) in enumerate(sheets):
            page.goto(sheet.save(tmp_path / f"{number}.html").as_uri())
            for paper in "A4", "Letter":
                assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == pages, sheet


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        ("hong_kong", "10 or more is a limit hand: only the highest counts, alone"),
        ("hong_kong", "Dragon Triplet</span><small>for each"),
        ("mcr", "cannot use two sets that are already joined"),
        ("mcr", "the discarder pays the worth + 8, and each other loser 8"),
        ("zung_jung", "The others pay 25 at most, and the discarder pays the rest"),
        ("riichi", "Round each payment up to a multiple of 100"),
        ("taiwanese", "A win is 5 sets and a pair"),
    ],
)
def test_a_sheet_says_what_is_needed_to_settle_a_hand(rules, words):
    assert words in score_sheet(rules)._repr_html_()


def test_a_sheet_explains_a_users_pattern_and_on_its_back_all_others():
    told = Pattern("told", "hand.chows.has('17a')", about="Both ends")
    untold = Pattern("untold", "hand.pungs.like('1a 2a')")
    rules = ruleset("zung_jung").derive(patterns={told: 5, untold: 5})
    front, both = (score_sheet(rules, meanings=m)._repr_html_() for m in (False, True))
    assert "Both ends" in front and "pungs.like(" in front
    assert "One suit, with honors" in both and "One suit, with honors" not in front
    assert all(pattern.about for pattern in library().values())


def test_a_sheet_takes_other_names():
    assert "對對和" in score_sheet("zung_jung", language=" Chinese")._repr_html_()
    with pytest.raises(ValueError, match="unknown language"):
        score_sheet("mcr", language="french")
