"""Read files and folders of game records."""

import contextlib
import functools
import gzip
import json
import os
import re
import unicodedata
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd

from mjlab.game.log import Game
from mjlab.records.formats import CUT, FOREIGN, LINK, RecordedHand, hands_in
from mjlab.records.transcribe import game_of
from mjlab.rules.rulesets import RuleSet, ruleset
from mjlab.runs.display import Parts, Report, counted
from mjlab.runs.files import Where
from mjlab.runs.progress import progress_bar

MAX_BYTES, MAX_FILES, LISTED = 10_000_000, 20_000, 10
_PASTED = re.compile(r'\s*(```|<\?xml|<mjloggm|\[?\s*\{\s*")')  # a record's text, and no path


@dataclass(frozen=True, repr=False, eq=False)
class Records(Report):
    games: list[Game]  # a hand each
    files: list[str]  # where each came from
    problems: dict[str, str]  # each file or hand that was left out, and why

    @property
    def frame(self) -> pd.DataFrame:
        """A row for each hand: its file, who sat where, and how it ended."""
        rows = zip(self.files, self.games)
        cells = [
            {"file": file, "round": round_of(game), **game.players, "result": repr(game)}
            for file, game in rows
        ]
        return pd.DataFrame(cells).rename_axis("hand")

    def summary(self, most: int | None = LISTED) -> str:
        """What was read, and up to `most` of the files that were not."""
        hands, files = len(self.games), len(set(self.files))
        head = f"{counted(hands, 'hand')} from {counted(files, 'file')}"
        return "\n".join([head, *(f"Left out {line}" for line in _listed(self.problems, most))])

    @property
    def players(self) -> pd.Series:
        """How many hands each name played, the most first."""
        hands = Counter(name for game in self.games for name in names_in(game))
        return pd.Series(dict(hands.most_common()), name="hands")

    def _parts(self) -> Parts:
        return [self.summary()]


def names_in(game: Game) -> list[str]:
    """The second player of one name is "name (2)": Tenhou calls every guest NoName."""
    before = (game.names[:n].count(name) for n, name in enumerate(game.names))
    return [f"{name} ({n + 1})" if n else name for name, n in zip(game.names, before)]


def round_of(game: Game) -> str:
    """As replay viewers name a hand: E3-1 is the East round's third dealer, with one counter."""
    return f"{'ESWN'[game.setting.round]}{-game.turned % 4 + 1}-{game.setting.counters}"


def _listed(problems: dict[str, str], most: int | None = LISTED) -> list[str]:
    lines = [f"{name}: {cause}" for name, cause in problems.items()]
    more = len(lines) - len(lines[:most])
    return [*lines[:most], f"{more:,} more"] if more else lines


def read_games(path: Where) -> Records:
    """The hands in a file, in a folder and its subfolders, in a Tenhou link or in pasted text.

    A file or a hand that cannot be read is named in `.problems`, and the rest still load.
    """
    if not isinstance(path, str | os.PathLike) or not os.fspath(path):
        raise ValueError(f"give the path of a record or of a folder of them, not {path!r}")
    text = path if isinstance(path, str) and (LINK.search(path) or _PASTED.match(path)) else None
    if not text and isinstance(path, str) and re.match(r"\s*https?://", path):
        raise ValueError("mjlab fetches nothing: save the record, or give a link with #json= in it")
    given = "the link" if text and LINK.search(text) else "the text"
    found = {given: Path()} if text else _files(Path(path).expanduser())
    records = Records([], [], {})
    with progress_bar(len(found), "files") as bar:
        for name, file in found.items():
            try:
                games, failures = _games(text or _text(file))
            except ValueError as error:
                records.problems[name] = _escaped(str(error)[:200])
            else:
                records.games.extend(games)
                records.files.extend([name] * len(games))
                for hand, cause in failures.items():
                    records.problems[f"{name}, {hand}"] = _escaped(cause[:200])
            bar.update()
    if not records.games:
        raise ValueError("no game could be read. " + "; ".join(_listed(records.problems)))
    return records


def _files(root: Path) -> dict[str, Path]:
    if os.path.isfile(root):  # Path's own test raises on a name that is too long
        return {_escaped(root.name): root}
    if not os.path.isdir(root):
        raise ValueError(f"there is no file or folder {_escaped(str(root)[:200])}")
    found = {}

    def closed(error: OSError) -> None:
        found[Path(error.filename).relative_to(root).as_posix()] = Path(error.filename)

    for folder, folders, names in os.walk(root, onerror=closed):
        folders[:] = [name for name in folders if not name.startswith(".")]
        for file in (Path(folder, name) for name in names if not name.startswith(".")):
            found[file.relative_to(root).as_posix()] = file
        if len(found) > MAX_FILES:
            raise ValueError(f"{root} has more than {MAX_FILES:,} files: choose a part of it")
    if not found:
        raise ValueError(f"the folder {root} has no files")
    return {_escaped(name): file for name, file in sorted(found.items())}


def _text(file: Path) -> str:
    try:
        if not file.is_file():
            raise ValueError("it cannot be opened as a file")
        with file.open("rb") as raw:
            zipped = raw.peek(2)[:2] == b"\x1f\x8b"
            data = (gzip.GzipFile(fileobj=raw) if zipped else raw).read(MAX_BYTES + 1)
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise ValueError(CUT) from None
    except OSError as error:
        raise ValueError(f"it cannot be opened: {error.strerror}") from None
    if data.startswith(b"PK\x03\x04"):
        raise ValueError("it is a zip archive: unpack it, and give the folder")
    if len(data) > MAX_BYTES:
        raise ValueError(f"it holds more than {MAX_BYTES // 10**6} MB: split it into several files")
    wide = data[:2] in (b"\xff\xfe", b"\xfe\xff")
    try:
        return data.decode("utf-16" if wide else "utf-8-sig")
    except UnicodeDecodeError as error:
        # Guessing would garble the names, and Tenhou's JSON says in Japanese who won.
        if not wide and not data.lstrip(b"\xef\xbb\xbf \r\n").startswith((b"{", b"[", b"<")):
            raise ValueError(FOREIGN) from None
        cut = error.end == len(error.object)
        raise ValueError(CUT if cut else "it is not UTF-8 text: save it again as UTF-8") from None


@contextlib.contextmanager
def _explained() -> Iterator[None]:
    """A parser can raise nearly anything on a damaged file."""
    try:
        yield
    except (json.JSONDecodeError, ElementTree.ParseError):
        raise ValueError(CUT) from None
    except ValueError:
        raise
    except KeyError as error:
        raise ValueError(f"it lacks a field, or has a value that is unknown: {error}") from None
    except Exception as error:
        raise ValueError(f"it is damaged ({type(error).__name__}: {error})") from None


def _games(text: str) -> tuple[list[Game], dict[str, str]]:
    """A record's hands, and why each of the others was left out."""
    hands, games, failures, rest = list[RecordedHand](), [], {}, {}
    try:
        with _explained():
            hands.extend(hands_in(text))  # which keeps those before a fault
    except ValueError as error:
        if not hands:
            raise
        rest = {f"after hand {len(hands)}": str(error)}
    if not hands:
        raise ValueError("it holds no hands")
    for number, hand in enumerate(hands, 1):
        try:
            with _explained():
                games.append(_game(hand))
        except ValueError as error:
            failures[f"hand {number} of {len(hands)}"] = str(error)
    if not games:
        raise ValueError("in {}, {}".format(*next(iter(failures.items()))))
    return games, failures | rest


def _game(hand: RecordedHand) -> Game:
    parsed, given = hand.parse(), [*(hand.names or ()), "", "", "", ""][:4]
    given = [_escaped(unicodedata.normalize("NFC", str(one or "").strip()[:60])) for one in given]
    names = tuple(one or f"player {n}" for n, one in enumerate(given, 1))
    # An MJAI record may state its rules in jansou's own way.
    red_fives = hand.red_fives and parsed.rules.aka_dora
    open_simples = hand.open_simples and parsed.rules.kuitan
    return game_of(parsed.rounds[0], _rules(red_fives, open_simples), names)


@functools.cache
def _rules(red_fives: bool, open_simples: bool) -> RuleSet:
    riichi, changes = ruleset("riichi"), []
    if not red_fives:
        changes.append("no red fives")
    if not open_simples:
        changes.append("no open All Simples")
    if not changes:
        return riichi
    return riichi.derive(
        name=f"{riichi.name} ({', '.join(changes)})",
        wall={"red_fives": red_fives},
        patterns={"all_simples": {"closed": not open_simples}},
    )


def _escaped(text: str) -> str:
    """With the codes that would steer a terminal, or cannot be printed, spelled out."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", lambda code: ascii(code[0])[1:-1], text)
