import json
import re
from itertools import permutations
from pathlib import Path

import nbformat
import pytest

from mjlab.cli import main
from mjlab.cli.book.handouts import LEDGER, hand_out

ORIGINALS = sorted((Path(__file__).parents[2] / "notebooks").glob("[0-9][0-9]-*.ipynb"))
FIRST, SECOND = (path.name for path in ORIGINALS[:2])


def copy(folder, *options):
    assert main(["lab", str(folder), "--copy-only", *options]) == 0
    return folder


def cells(path):
    return json.loads(path.read_bytes())["cells"]


def tagged(path, tag):
    return [cell for cell in cells(path) if tag in cell["metadata"].get("tags", [])]


def code(path, field):
    return [cell[field] for cell in cells(path) if cell["cell_type"] == "code"]


def stamps(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*")}


@pytest.fixture(scope="module")
def full(tmp_path_factory):
    return copy(tmp_path_factory.mktemp("lab") / "麻雀 class" / "day 1")


def test_the_copies_have_the_code_outputs_and_solutions(full):
    assert sorted(path.name for path in full.glob("*.ipynb")) == [path.name for path in ORIGINALS]
    for original in ORIGINALS:
        for field in "source", "outputs":
            assert code(full / original.name, field) == code(original, field)
        assert len(tagged(full / original.name, "solution")) == len(tagged(original, "exercise"))


def test_a_second_run_writes_nothing(full, capsys):
    before = stamps(full)
    assert stamps(copy(full)) == before and "Kept" not in capsys.readouterr().out


def test_every_relative_link_leads_to_a_handout(full):
    texts = {path: path.read_text(encoding="utf-8") for path in full.glob("docs/*.md")}
    for path in full.glob("*.ipynb"):
        prose = (cell for cell in cells(path) if cell["cell_type"] == "markdown")
        texts[path] = "\n".join("".join(cell["source"]) for cell in prose)
    links = [
        (path, link)
        for path, text in texts.items()
        for link in re.findall(r"\](?:\(|: )([^)#\s]+)", re.sub(r"(?s)```.*?```", "", text))
        if "://" not in link
    ]
    assert len(links) > 50
    assert not [(path.name, to) for path, to in links if not (path.parent / to).is_file()]


def test_students_get_the_exercises_without_solutions_or_outputs(tmp_path):
    copy(tmp_path, "--student")
    for original in ORIGINALS:
        path = tmp_path / original.name
        nbformat.validate(json.loads(path.read_bytes()))
        assert code(path, "source") == code(original, "source")
        assert not any(code(path, "outputs") + code(path, "execution_count"))
        assert len(tagged(path, "exercise")) == len(tagged(original, "exercise"))
        assert tagged(original, "solution") and not tagged(path, "solution")
        assert len(cells(path)) == len(cells(original)) - len(tagged(original, "solution"))
        assert not re.search(r"<summary>\W*Solution", path.read_text(encoding="utf-8"), re.I)


def test_a_students_folder_stays_so(tmp_path):
    copy(tmp_path, "--student")
    assert not tagged(copy(tmp_path) / FIRST, "solution")


@pytest.mark.parametrize("before, after", [*permutations([["--no-student"], ["--student"]])])
def test_switching_modes_replaces_only_unchanged_copies(tmp_path, capsys, before, after):
    mine = copy(tmp_path, *before) / FIRST
    mine.write_bytes(work := mine.read_bytes() + b"\n")
    for options in after, before, after:
        copy(tmp_path, *options)
        assert mine.read_bytes() == work
        assert bool(tagged(tmp_path / SECOND, "solution")) == ("--no-student" in options)
        out = capsys.readouterr().out
        assert out.count("Kept") == 1 and str(mine) in out
    mine.unlink()
    assert bool(tagged(copy(tmp_path, *after) / FIRST, "solution")) == ("--no-student" in after)


@pytest.mark.parametrize("ledger", [None, "", "[]", '{"format": "mjlab ledger", "version": 1}'])
def test_without_a_sound_ledger_no_file_is_replaced(tmp_path, ledger):
    list(hand_out(tmp_path, {"a": b"old"}))
    (tmp_path / LEDGER).unlink() if ledger is None else (tmp_path / LEDGER).write_text(ledger)
    (tmp_path / "empty").touch()
    (tmp_path / "folder").mkdir()
    handed = hand_out(tmp_path, dict.fromkeys(["a", "empty", "folder", "b"], b"new"))
    assert [path.name for path, ours in handed if ours] == ["b"]
    assert [(tmp_path / name).read_bytes() for name in ("a", "empty", "b")] == [b"old", b"", b"new"]


@pytest.mark.parametrize(
    "line, cause",
    [("notes", "is a file"), ("new --port 70000", "the port"), ("new --port http", "the port")],
)
def test_bad_input_is_refused_before_anything_is_written(
    tmp_path, monkeypatch, capsys, line, cause
):
    monkeypatch.chdir(tmp_path)
    Path("notes").write_text("mine")
    before = stamps(tmp_path)
    assert main(["lab", "--copy-only", *line.split()]) == 2
    assert cause in capsys.readouterr().err and stamps(tmp_path) == before


def test_a_changed_notebook_that_keeps_its_solutions_is_announced(tmp_path, capsys):
    changed = copy(tmp_path) / FIRST
    changed.write_text(changed.read_text(encoding="utf-8") + "\n", encoding="utf-8")
    copy(tmp_path, "--student")
    assert capsys.readouterr().out.count("still has its solutions") == 1


def test_an_earlier_editions_files_are_retired_unless_they_were_changed(tmp_path, full, capsys):
    edited = ["91-edited.ipynb", "docs/edited.md"]
    earlier = [FIRST, "90-unchanged.ipynb", "92-deleted.ipynb", "docs/unchanged.md", *edited]
    list(hand_out(tmp_path, dict.fromkeys(earlier, b"old")))
    (tmp_path / "92-deleted.ipynb").unlink()
    for name in *edited, "93-never-ours.ipynb":
        (tmp_path / name).write_text("mine")
    capsys.readouterr()

    def contents(folder):
        paths = (path for path in folder.rglob("*") if path.is_file())
        return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}

    mine = dict.fromkeys([*edited, "93-never-ours.ipynb"], b"mine")
    found, fresh = contents(copy(tmp_path)), contents(full)
    assert json.loads(found.pop(LEDGER)) == json.loads(fresh.pop(LEDGER))
    assert found == fresh | mine
    assert re.findall(r"Kept your own (.*)\. It is no longer", "".join(capsys.readouterr())) == [
        str(tmp_path / name) for name in edited
    ]
    copy(tmp_path)
    assert "Kept" not in "".join(capsys.readouterr())


def test_the_notebooks_and_their_export_can_share_a_folder(tmp_path):
    for name in "a.ipynb", "_sources/a.ipynb", "sheet.html", "b.ipynb":
        list(hand_out(tmp_path, {name: b"text"}))
    found = {path.name for path in tmp_path.rglob("*.*")}
    assert found == {LEDGER, "a.ipynb", "sheet.html", "b.ipynb"}
    assert not (tmp_path / "a.ipynb").exists()


def test_a_ledger_retires_nothing_outside_its_folder(tmp_path):
    folder, outside = tmp_path / "book", tmp_path / "notes.md"
    list(hand_out(folder, {"a.md": b"same"}))
    outside.write_bytes(b"same")
    (folder / LEDGER).write_text((folder / LEDGER).read_text().replace("a.md", "../notes.md"))
    list(hand_out(folder, {"b.md": b"new"}))
    assert outside.exists()
