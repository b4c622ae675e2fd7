import json

import pytest
from sizes import size

from mjlab import play
from mjlab.cli import main
from mjlab.studies import registry, stored
from mjlab.studies.played import count_patterns
from mjlab.studies.registry import STUDIES
from mjlab.studies.stored import Study


@pytest.mark.parametrize("name", STUDIES)
def test_a_stored_study_is_not_stale(name):
    _, runs = STUDIES[name].replay()
    labels = list(runs.work)
    assert labels == list(runs.kept)
    stale = [one for one in size([labels[0], labels[-1]], labels) if not runs.reproduces(one)]
    assert not stale, f"run {runs.command}"


def tiny(hands=1200, rules="zung_jung"):
    return Study("tiny", lambda r: r.play("a", rules, "fast", hands, seed=5, keep=count_patterns))


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(stored, "FOLDER", tmp_path)
    monkeypatch.setitem(registry.STUDIES, "tiny", tiny())
    return tmp_path


def test_the_command_stores_what_play_counts(folder):
    assert main(["study", " Tiny", "--workers", "2"]) == 0
    assert registry.study("tiny") == count_patterns(play("zung_jung", "fast", 1200, seed=5))
    fields = json.loads((folder / "tiny.json").read_text())
    assert fields["command"] == "mjlab study tiny"
    assert fields["runs"]["a"]["first"]["size"] == 1000


def test_a_change_is_noticed(folder):
    tiny().rebuild()
    assert tiny().replay()[1].reproduces("a")
    assert not tiny(rules="riichi").replay()[1].reproduces("a")
    with pytest.raises(ValueError, match="mjlab study tiny"):
        tiny(hands=2000).load()


def test_a_stopped_study_keeps_the_old_file(folder, monkeypatch):
    before = tiny().rebuild().read_text()
    part = stored.replace(play("zung_jung", "fast", 10), stopped=True)
    monkeypatch.setattr(stored, "play", lambda *_, **__: part)
    assert main(["study", "tiny"]) == 130
    assert tiny().path.read_text() == before


@pytest.mark.parametrize("words", [[], ["ordinery"], ["tiny", "--all"], ["tiny", "--workers", "0"]])
def test_bad_arguments_store_nothing(folder, words):
    assert main(["study", *words]) == 2
    assert not list(folder.iterdir())
