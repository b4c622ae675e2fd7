"""Write files whole or not at all, and read back the JSON that results are stored in."""

import json
import os
import re
import shutil
import tomllib
import uuid
from pathlib import Path
from typing import Any

from mjlab.runs.version import __version__

Where = str | os.PathLike[str]

MAX_BYTES = 10_000_000


def check_writable(path: Where, *, overwrite: bool) -> Path:
    """Refuse now what `write` would refuse later, before any long work is spent on it."""
    path = Path(path).expanduser()
    if path.is_dir():
        raise ValueError(f"{path} is a folder: name a file")
    if os.path.lexists(path) and not overwrite:
        raise _taken(path)
    folder = _target(path).parent
    if not folder.is_dir():
        raise ValueError(f"cannot write {path}: there is no folder {folder}")
    check_folder(folder)
    return path


def _taken(path: Path) -> ValueError:
    return ValueError(
        f"{path} already exists: choose another name, or replace it with overwrite=True "
        "(--overwrite on the command line)"
    )


def _target(path: Path) -> Path:
    return Path(os.path.realpath(path)) if path.is_symlink() else path


def _draft_in(folder: Path) -> Path:
    return folder / f".{uuid.uuid4().hex}.part"


def check_folder(folder: Where) -> Path:
    """Refuse a folder that cannot take new files, or cannot be made."""
    folder = Path(folder).expanduser()
    nearest = next(one for one in (folder, *folder.absolute().parents) if one.exists())
    if not nearest.is_dir():
        raise ValueError(f"{nearest} is a file: name a new folder")
    probe = _draft_in(nearest)  # not by `tempfile`, which on Windows retries for hours
    try:
        probe.touch(exist_ok=False)
        probe.unlink()
    except OSError as error:
        raise ValueError(f"cannot write in {nearest} ({error.strerror}): choose another") from None
    return folder


def write(path: Where, content: str | bytes, *, overwrite: bool = False) -> Path:
    """Write beside the file and rename, so that a kill leaves the old file or the new one.

    A file that is replaced keeps its mode, and a symbolic link goes on pointing at it.
    """
    path = check_writable(path, overwrite=overwrite)
    target = _target(path)
    draft = _draft_in(target.parent)
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        if overwrite:
            draft.replace(target)
        else:
            _claim(draft, path)
    except FileExistsError:
        raise _taken(path) from None
    except OSError as error:
        raise OSError(f"cannot write {path}: {error.strerror or error}") from None
    finally:
        draft.unlink(missing_ok=True)
    return path


def _claim(draft: Path, path: Path) -> None:
    """Give the draft a name that is still free. Of two processes that try, one fails."""
    try:
        os.link(draft, path)
    except OSError:  # the name is taken, or this is a memory stick, which has no hard links
        path.touch(exist_ok=False)
        draft.replace(path)


def suffix(path: Where, *allowed: str) -> str:
    """Which of these formats a file's name asks for."""
    found = Path(path).suffix.lower()[1:]
    if found not in allowed:
        endings = " or ".join(f".{ending}" for ending in allowed)
        raise ValueError(f"cannot tell the format of {path}: end its name in {endings}")
    return found


def to_csv(frame: Any, version: int) -> str:
    """A frame's columns and the versions, with text that a spreadsheet shows as it was typed."""

    def inert(cell: Any) -> Any:
        formula = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
        return f"'{cell}" if formula else cell

    frame = frame.map(inert).assign(format_version=version, mjlab_version=__version__)
    text = frame.to_csv(index=False, lineterminator="\n")
    # Excel reads UTF-8 only after this mark. Some programs trip on it, so plain text goes without.
    return text if text.isascii() else f"\ufeff{text}"


def read_text(path: Where) -> str:
    """A text file as editors save it: UTF-8 with or without a BOM, or UTF-16 with one."""
    try:
        with Path(path).expanduser().open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise ValueError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > MAX_BYTES:
        raise ValueError(f"{path} is over the limit of {MAX_BYTES // 1_000_000} MB")
    try:
        text = data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    except UnicodeDecodeError:
        raise ValueError(f"{path} is not UTF-8 text: save it again as UTF-8") from None
    return re.sub("\r\n?", "\n", text)


def parse_toml(text: str) -> dict[str, Any]:
    """TOML, even as pasted from a web page: inside a code fence, or with no-break spaces."""
    text = re.sub(r"(?m)^```\w* *$", "", text)
    text = re.sub(r"""("(?:\\.|[^"\\\n])*"|'[^'\n]*')|[\xa0\u3000]""", lambda m: m[1] or " ", text)
    try:
        return tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        curly = "; use straight quotes" if re.search(r"(?m)(=|^)\s*[“”‘’]", text) else ""
        raise ValueError(f"not valid TOML: {error}{curly}") from None


def to_json(kind: str, version: int, fields: dict[str, Any]) -> str:
    """A stored result, with each flat list on one line."""
    head = {"format": f"mjlab {kind}", "version": version, "mjlab_version": __version__}
    text = json.dumps(head | fields, indent=1)
    return (
        re.sub(
            r'\[\n(?:[^\[\]{}"]|"(?:\\.|[^"\\])*")*\]',
            lambda row: json.dumps(json.loads(row[0])),
            text,
        )
        + "\n"
    )


def read_json(path: Where, kind: str, version: int) -> dict[str, Any]:
    text = read_text(path)
    try:
        fields = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{path} is not whole JSON: {error}") from None
    if not isinstance(fields, dict) or fields.get("format") != f"mjlab {kind}":
        raise ValueError(f'{path} is not a saved result: its "format" is not "mjlab {kind}"')
    if not isinstance(fields.get("version"), int | float):
        raise ValueError(f'{path} is damaged: its "version" must be a number, such as {version}')
    if fields["version"] not in range(1, version + 1):
        raise ValueError(
            f"{path} has format version {fields.get('version')!r}, and this mjlab reads up to "
            f"{version}: upgrade mjlab"
        )
    return fields
