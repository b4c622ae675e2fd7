import os
from unittest.mock import Mock

import pytest

from mjlab.cli.book.handouts import hand_out
from mjlab.runs import files


def test_a_file_is_replaced_only_on_request(tmp_path):
    path = files.write(tmp_path / "a.txt", "old")
    with pytest.raises(ValueError, match="already exists"):
        files.write(path, "new")
    assert path.read_text() == "old"
    assert files.write(path, b"new", overwrite=True).read_text() == "new"


def test_a_failed_write_leaves_the_old_file_and_no_draft(tmp_path, monkeypatch):
    def full(_):
        raise OSError("disk full")

    path = files.write(tmp_path / "a.txt", "old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match=r"a\.txt: disk full"):
        files.write(path, "new", overwrite=True)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize("hard_links", [True, False])
def test_a_name_that_is_taken_during_the_write_is_refused(tmp_path, monkeypatch, hard_links):
    path = tmp_path / "a.txt"
    if not hard_links:
        monkeypatch.setattr(os, "link", Mock(side_effect=PermissionError))
    assert files.write(tmp_path / "free.txt", "ours").read_text() == "ours"
    monkeypatch.setattr(os, "fsync", lambda _: path.write_text("theirs"))
    with pytest.raises(ValueError, match="already exists"):
        files.write(path, "ours")
    assert path.read_text() == "theirs" and len(list(tmp_path.iterdir())) == 2


def test_overwriting_keeps_a_link_and_a_mode(tmp_path):
    target, link = files.write(tmp_path / "target", "old"), tmp_path / "link"
    target.chmod(0o400)
    link.symlink_to(target)
    files.write(link, "new", overwrite=True)
    assert link.is_symlink() and target.read_text() == "new"
    assert target.stat().st_mode & 0o777 == 0o400


def test_a_link_to_nothing_is_still_the_users_own(tmp_path):
    (tmp_path / "link").symlink_to(tmp_path / "away")
    with pytest.raises(ValueError, match="already exists"):
        files.write(tmp_path / "link", "new")
    assert list(hand_out(tmp_path, {"link": b"new"})) == [(tmp_path / "link", False)]
    assert not (tmp_path / "away").exists()


def test_a_closed_folder_is_tried_once(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "open", denied := Mock(side_effect=PermissionError(13, "Denied")))
    with pytest.raises(ValueError, match="Denied"):
        files.check_folder(tmp_path)
    assert denied.call_count == 1


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_json_as_editors_save_it(tmp_path, encoding):
    text = files.to_json("toy", 1, {"rows": [[1, 2], [3, 4]]}).replace("\n", "\r\n")
    path = files.write(tmp_path / "a.json", text.encode(encoding))
    assert files.read_json(path, "toy", 1)["rows"] == [[1, 2], [3, 4]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "JSON"),
        (b'{"format": "mjlab t', "JSON"),
        (b"[]", "format"),
        (b"\xe9", "UTF-8"),
        (b'{"format": "mjlab toy", "version": 2}', "upgrade"),
        (b'{"format": "mjlab toy", "version": "1"}', "must be a number"),
    ],
)
def test_what_is_not_a_stored_result(tmp_path, content, message):
    with pytest.raises(ValueError, match=message):
        files.read_json(files.write(tmp_path / "a", content), "toy", 1)
