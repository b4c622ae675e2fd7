"""`mjlab study` and `study`, on a study of the tests' own."""

import sys
from dataclasses import replace

import pandas as pd
import pytest

import mjbook.studies
import mjlab
from mjlab import play, study
from mjlab.cli import main
from mjlab.runs.afresh import afresh
from mjlab.studies import stored

TINY = """
from mjbook.studies import play

SIZE, SAMPLE, SEED, RULES = 1200, 20, 5, "zung_jung"


def make(size, **where):
    batches = play(RULES, "fast", size, seed=SEED, **where).batches
    return batches.assign(mean_win=batches.won / batches.wins)
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tmp_path / "tiny.py").write_text(TINY)
    monkeypatch.setattr(stored, "_folder", lambda: tmp_path)
    monkeypatch.setattr(mjbook.studies, "__path__", [str(tmp_path)])
    yield tmp_path
    sys.modules.pop("mjbook.studies.tiny", None)
    vars(mjbook.studies).pop("tiny", None)


def test_the_command_stores_what_play_counts(folder, capsys):
    assert main(["study", " Tiny", "--workers", "2"]) == 0
    assert capsys.readouterr().out == f"{folder / 'tiny.json'}\n"
    found, batches = study("tiny"), play("zung_jung", "fast", 1200, seed=5).batches
    expected = batches.astype({"seat": str}).assign(mean_win=batches.won / batches.wins)
    assert expected.mean_win.isna().any()
    pd.testing.assert_frame_equal(found, expected, check_exact=True)
    assert found.attrs.items() >= {"command": "mjlab study tiny", "size": 1200, "seed": 5}.items()


def test_a_change_in_play_shows_in_the_checksum(folder, monkeypatch):
    main(["study", "tiny"])
    assert study("tiny").attrs["checksum"] == stored.checksum("tiny")
    monkeypatch.setattr(mjbook.studies.tiny, "RULES", "riichi")
    assert study("tiny").attrs["checksum"] != stored.checksum("tiny")


def test_afresh_makes_it_again_and_writes_nothing(folder):
    with afresh():
        study("tiny").drop(columns="hands", inplace=True)  # which harms no other caller's copy
        assert study("tiny").hands.sum() == 4 * 1200
    assert not list(folder.glob("*.json"))


def test_a_stopped_study_keeps_the_old_file(folder, monkeypatch):
    (folder / "tiny.json").write_text("old")
    part = replace(play("zung_jung", "fast", 10), stopped=True)
    monkeypatch.setattr(mjlab, "play", lambda *_, **__: part)
    assert main(["study", "tiny"]) == 130
    assert (folder / "tiny.json").read_text() == "old"


def test_all_is_the_offers_and_the_studies_and_no_fitted_file(folder, monkeypatch):
    rebuilt = []
    monkeypatch.setattr(stored.Stored, "rebuild", lambda one, **_: [rebuilt.append(one.folder)])
    assert main(["study", "--all"]) == main(["study", "--refit", "Danger"]) == 0
    assert [path.name for path in rebuilt] == ["offers", folder.name, "danger"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("", "required"),
        ("tinny", "did you mean 'tiny'"),
        ("tiny --all", "not allowed"),
        ("--refit tiny", "constants"),
        ("tiny --workers 0", "workers must be"),
    ],
)
def test_bad_arguments_store_nothing(folder, capsys, line, cause):
    assert main(["study", *line.split()]) == 2
    assert cause in capsys.readouterr().err and not list(folder.glob("*.json"))


@pytest.mark.parametrize("name", ["tinny", "../tiny", None])
def test_an_unknown_study_is_refused(folder, name):
    with pytest.raises(ValueError, match="unknown study"):
        study(name)
