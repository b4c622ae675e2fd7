from pathlib import Path

import pytest
from distributed import Client
from sizes import size

from mjlab.chances import published
from mjlab.cli import main
from mjlab.cli.book import figures
from mjlab.cli.book.figures import FIGURES, chosen
from mjlab.show.style import Picture
from mjlab.studies.stored import Study

COMMITTED = Path(__file__).parents[2] / "figures"
ONE = chosen(["02"])[0]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_rebuilds_every_committed_figure_and_a_second_run_changes_no_byte(tmp_path, capsys):
    assert main(["figures", "--folder", str(tmp_path)]) == 0
    first = contents(tmp_path)
    assert first.keys() == contents(COMMITTED).keys()
    assert first["README.md"] == (COMMITTED / "README.md").read_bytes()
    again = size(["01", "10"], [])
    assert main(["figures", *again, "--folder", str(tmp_path)]) == 0
    assert contents(tmp_path) == first
    assert capsys.readouterr().out.count(".png (unchanged)") == len(chosen(again))


@pytest.mark.parametrize(("form", "start"), [("svg", b"<?xml"), (" PDF", b"%PDF")])
def test_one_figure_in_another_format(tmp_path, capsys, form, start):
    for _ in range(2):
        assert main(["figures", ONE.upper(), "--format", form, "--folder", str(tmp_path)]) == 0
    (content,) = contents(tmp_path).values()
    assert content.startswith(start)
    assert "(unchanged)" in capsys.readouterr().out


def test_lists_them(capsys):
    assert main(["figures", "--list"]) == 0
    assert capsys.readouterr().out.split() == list(FIGURES)


@pytest.mark.parametrize("name", [f"{ONE}.png", "README.md"])
def test_leaves_a_users_own_file_alone(tmp_path, capsys, name):
    (tmp_path / name).write_bytes(b"mine")
    assert main(["figures", "--folder", str(tmp_path)]) == 2
    assert "not made by mjlab" in capsys.readouterr().err
    assert contents(tmp_path) == {name: b"mine"}


@pytest.mark.parametrize("words", [["02-scale"], ["99"], ["--format", "gif"], ["--workers", "2"]])
def test_bad_arguments_draw_nothing(tmp_path, words):
    assert main(["figures", *words, "--folder", str(tmp_path)]) == 2
    assert not contents(tmp_path)


def test_full_computes_each_result_once_on_the_cluster_and_stores_none(tmp_path, monkeypatch):
    made = []

    def keep(played):
        made.append(played.hands)
        return played.hands

    study = Study("unstored", lambda runs: runs.play("a", "riichi", "fast", 8, seed=1, keep=keep))

    def draw():
        assert (study.load(), study.load(), published.full_run().deals) == (8, 8, 1000)
        return Picture("Nothing.")

    monkeypatch.setattr(figures, "FIGURES", {"00-tiny": draw, "00-other": draw})
    monkeypatch.setattr(published, "DEALS", 1000)
    words = ["figures", "00-tiny", "--folder", str(tmp_path)]
    assert main(words) == 2
    local = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": None}
    with Client(processes=False, n_workers=1, **local) as client:
        assert main([*words, "--full", "--scheduler", client.scheduler.address]) == 0
        assert client.cluster.scheduler.n_tasks >= 2
    assert made == [8, 8]  # the run, and its first chunk
    assert not study.path.exists()
