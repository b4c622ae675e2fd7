from pathlib import Path

import pytest
from distributed import Client
from sizes import size

from mjbook.studies import learning
from mjlab import study
from mjlab.cli import main
from mjlab.cli.book.figures import all_figures, chosen

COMMITTED = Path(__file__).parents[2] / "figures"
ONE = chosen(["03"])[0]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_the_committed_figures_are_the_books():
    assert contents(COMMITTED).keys() == {"README.md", *(f"{name}.png" for name in all_figures())}


def test_a_second_run_changes_no_byte(tmp_path, capsys):
    some = size(["00", "03"], [])
    assert main(["figures", *some, "--folder", str(tmp_path)]) == 0
    first = contents(tmp_path)
    assert main(["figures", *some, "--folder", str(tmp_path)]) == 0
    assert contents(tmp_path) == first
    assert capsys.readouterr().out.count(".png (unchanged)") == len(chosen(some))
    assert some or first["README.md"] == (COMMITTED / "README.md").read_bytes()


@pytest.mark.parametrize(
    ("form", "start"), [("svg", b"<?xml"), (" PDF", b"%PDF"), ("csv", b"\xef\xbb\xbftier,Mul")]
)
def test_one_figure_in_another_format(tmp_path, capsys, form, start):
    for _ in range(2):
        assert main(["figures", ONE.upper(), "--format", form, "--folder", str(tmp_path)]) == 0
    (content,) = contents(tmp_path).values()
    assert content.startswith(start)
    assert b"/Type3" not in content and (b"/FontFile2" in content) == (start == b"%PDF")
    assert "(unchanged)" in capsys.readouterr().out


def test_lists_them(capsys):
    assert main(["figures", "--list"]) == 0
    assert capsys.readouterr().out.split() == all_figures()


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


def test_full_computes_a_study_again_on_the_cluster_and_stores_nothing(tmp_path, monkeypatch):
    stored = study("learning")
    monkeypatch.setattr(learning, "SIZE", 64)
    words = ["figures", "13-self-play", "--folder"]
    assert main([*words, str(tmp_path / "stored")]) == 0
    local = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": None}
    with Client(processes=False, n_workers=1, **local) as client:
        again = [str(tmp_path / "full"), "--full", "--scheduler", client.scheduler.address]
        assert main([*words, *again]) == 0
        assert client.cluster.scheduler.n_tasks >= 2
    assert contents(tmp_path / "full") != contents(tmp_path / "stored")
    assert study("learning").equals(stored)
