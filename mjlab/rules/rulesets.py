"""Rule sets: load one from TOML, derive another from it, and save that."""

import functools
import os
import re
import zlib
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from types import MappingProxyType
from typing import Any

import pandas as pd

from mjlab.hands.shapes import SHAPES
from mjlab.rules import schema
from mjlab.rules.entries import Entry, in_order, record_of, values_of
from mjlab.rules.patterns import OWN, Pattern, find, library
from mjlab.rules.record import PATTERN_ROOM
from mjlab.rules.schema import checked, defaults, table, toml, toml_key
from mjlab.runs import files
from mjlab.runs.inputs import plain, unknown
from mjlab.runs.version import __version__

SHIPPED = ("zung_jung", "mcr", "hong_kong", "qingzhang", "riichi", "classical", "taiwanese")
PARTIAL = ("k_shen", "four_seas")  # tables of values to study, not whole games
MAX_PATTERNS = PATTERN_ROOM - 1  # the census adds one of its own
_FOLDER = Path(__file__).with_name("sets")
_OTHER_KEYS = ("version", "based_on", "patterns", "definitions")


@dataclass(frozen=True, repr=False, eq=False)
class RuleSet:
    _settings: dict[str, Any]
    _entries: dict[str, Entry]
    order: list[str] = field(init=False, compare=False)  # the patterns as kernels number them
    record: Any = field(init=False, compare=False)

    def __post_init__(self) -> None:
        _check(self._settings, self._entries)
        object.__setattr__(self, "order", in_order(self._entries, self.values))
        object.__setattr__(self, "record", record_of(self._settings, self._entries, self.order))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, RuleSet) and (self is other or self._game == other._game)

    @property
    def _game(self) -> tuple[dict[str, Any], dict[str, Entry]]:
        """Translations do not change the game."""
        entries = {n: entry._replace(chinese="", japanese="") for n, entry in self._entries.items()}
        return self._settings, entries

    def __hash__(self) -> int:
        return self._checksum

    @functools.cached_property
    def _checksum(self) -> int:
        """Unlike the hash of bytes, this is the same in a worker that is sent the rules."""
        return zlib.crc32(self.record.tobytes())

    @property
    def settings(self) -> Mapping[str, Any]:
        """Every key of the file but the patterns: "minimum", "payments.base" and so on."""
        return MappingProxyType(self._settings)

    @property
    def entries(self) -> Mapping[str, Entry]:
        return MappingProxyType(self._entries)

    @property
    def name(self) -> str:
        return self._settings["name"]

    @property
    def values(self) -> dict[str, int]:
        """Each pattern's value, in a concealed hand."""
        return dict(self._values)

    @functools.cached_property
    def _values(self) -> dict[str, int]:
        return values_of(self._settings, self._entries)

    @property
    def patterns(self) -> dict[str, Pattern]:
        return {name: entry.named for name, entry in self._entries.items()}

    @property
    def frame(self) -> pd.DataFrame:
        """A row for each pattern: its title here, its value and what it excludes."""
        values = self.values
        rows = [(e.title, values[n], ", ".join(e.excludes)) for n, e in self._entries.items()]
        return pd.DataFrame(rows, list(self._entries), ["title", "value", "excludes"])

    def derive(self, *, patterns: Mapping[Any, Any] | None = None, **settings: Any) -> "RuleSet":
        """A copy with changes: `derive(minimum=5, patterns={"all_triplets": 40, mine: 20})`.

        A pattern takes a value, a dict of the keys that it has in a file, or None to remove it.
        """
        changes = {} if patterns is None else patterns
        changes = changes.to_dict() if isinstance(changes, pd.Series) else changes
        return _changed(self, {"name": f"{self.name[:180]} (changed)"} | settings, changes, {})

    def save(self, path: files.Where, *, overwrite: bool = False) -> Path:
        """Write a commented TOML file that holds everything, a user's own patterns included."""
        return files.write(path, self.text(), overwrite=overwrite)

    def text(self) -> str:
        version = (
            f"version = {schema.VERSION}  # of this file's format; saved by mjlab {__version__}"
        )
        lines, section = [version], ""
        for name, key in schema.SETTINGS.items():
            heading, _, short = name.rpartition(".")
            if heading != section:
                lines += ["", f"[{(section := heading)}]"]
            lines.append(f"{short} = {toml(self._settings[name])}  # {key.meaning}")
        lines += ["", *(f"# {name}: {key.meaning}" for name, key in schema.ENTRY.items())]
        lines.append("[patterns]")
        for name, entry in self._entries.items():
            given = {k: v for k, v in entry._asdict().items() if k in schema.ENTRY and v}
            shown = {"value": entry.value} | given if given.keys() - {"value"} else entry.value
            lines.append(f"{toml_key(name)} = {toml(shown)}")
        for name, entry in self._entries.items():
            if library().get(name) != entry.pattern:
                lines += ["", f"[definitions.{toml_key(name)}]"]
                fields = asdict(entry.pattern)
                lines += [
                    f"{key} = {toml(fields[key])}" for key in schema.DEFINITION if fields[key]
                ]
        return "\n".join(lines) + "\n"

    def __repr__(self) -> str:
        minimum, limit, unit = (self._settings[key] for key in ("minimum", "limit", "unit"))
        return (
            f"{self.name}: {len(self._entries)} patterns, in {unit}; "
            f"minimum {minimum or 'none'}, limit {limit or 'none'}"
        )


Rules = RuleSet | str | os.PathLike[str]


def ruleset(name_or_path: Rules) -> RuleSet:
    """A shipped rule set by name, or a user's own from a TOML file."""
    if isinstance(name_or_path, RuleSet):
        return name_or_path
    if not isinstance(name_or_path, str | os.PathLike):
        raise ValueError(f"rules must be a name, a file or a rule set, not {name_or_path!r}")
    if isinstance(name_or_path, str) and plain(name_or_path) in SHIPPED + PARTIAL:
        return _shipped(plain(name_or_path))
    if not re.search(r"[./\\]", str(name_or_path)) and not os.path.isfile(name_or_path):
        names = SHIPPED + PARTIAL
        raise ValueError(unknown("rule set", str(name_or_path), names, "(or name a .toml file)"))
    text = files.read_text(name_or_path)
    try:
        return parse_rules(text, Path(name_or_path).stem[:200])
    except ValueError as error:
        raise ValueError(f"{name_or_path}: {error}") from None


Shapes = list[str] | tuple[str, ...] | Rules  # a shape, a list of them, or a rule set


def shapes_of(given: Shapes) -> tuple[tuple[str, ...], RuleSet | None]:
    """The names of the winning shapes, and the rule set if one was given."""
    if isinstance(given, list | tuple) or (isinstance(given, str) and plain(given) in SHAPES):
        return schema.SETTINGS["shapes"].check(given, "shapes"), None
    try:
        rules = ruleset(given)
    except ValueError as error:
        if str(error).startswith("unknown rule set"):
            names = [*SHAPES, *SHIPPED, *PARTIAL]
            raise ValueError(unknown("shape or rule set", given, names)) from None
        raise
    return rules.settings["shapes"], rules


@functools.cache
def _shipped(name: str) -> RuleSet:
    return parse_rules(files.read_text(_FOLDER / f"{name}.toml"), name)


def parse_rules(text: str, name: str) -> RuleSet:
    data = files.parse_toml(text)
    apart = {plain(key): data.pop(key) for key in list(data) if plain(key) in _OTHER_KEYS}
    version = schema.whole(1)(apart.get("version", 1), "version")
    if version > schema.VERSION:
        raise ValueError(f"its format version is {version}, newer than this mjlab: upgrade mjlab")
    base = None
    if "based_on" in apart:
        base = _shipped(schema.choice(*SHIPPED, *PARTIAL)(apart["based_on"], "based_on"))
    defined = {}
    for key, fields in table(apart.get("definitions", {}), "definitions").items():
        fields = checked(fields, schema.DEFINITION, f"definitions.{key}.")
        if "when" not in fields:
            raise ValueError(f"definitions.{key} needs a `when`: the pattern's expression")
        if plain(key) in defined:
            raise ValueError(f"definitions.{plain(key)} is given twice")
        defined[plain(key)] = Pattern(plain(key), **fields)
    settings = {"name": name} | checked(data, schema.SETTINGS, also=_OTHER_KEYS)
    entries = table(apart.get("patterns", {}), "patterns")
    if schema.SETTINGS.keys() - settings.keys() == schema.LATER_SETTINGS:
        # mjlab 0.1 saved this, and left out a value of 0 where the pattern had other keys.
        entries = {k: {"value": 0} | v if isinstance(v, dict) else v for k, v in entries.items()}
    rules = _changed(base, settings, entries, defined, library())
    for key in defined.keys() - rules.entries.keys():
        raise ValueError(f"definitions.{key} has no value: give it one under [patterns]")
    return rules


def _changed(
    base: RuleSet | None, settings: Any, changes: Any, defined: dict[str, Pattern], *shelves: Any
) -> RuleSet:
    settings = checked(settings, schema.SETTINGS, also=("patterns",))
    settings = {**(base.settings if base else defaults(schema.SETTINGS)), **settings}
    entries = dict(base.entries) if base else {}
    for name in entries.keys() & defined.keys():
        entries[name] = entries[name]._replace(pattern=defined[name])
    changes, seen, removed = table(changes, "patterns"), set(), set()
    if len(changes) > len(entries) + MAX_PATTERNS:  # each of the old ones may be removed
        raise ValueError(f"a rule set holds at most {MAX_PATTERNS} patterns")
    titles = {
        plain(title): name
        for name, entry in entries.items()
        for title in (entry.title, entry.chinese, entry.japanese)
        if title
    }
    for key, change in changes.items():
        if isinstance(key, str) and key not in {*entries, *defined, *OWN, *library()}:
            key = titles.get(plain(key), key)  # Zung Jung's "Nine Gates" is not the library's
        pattern = find(key, defined, {n: e.pattern for n, e in entries.items()}, *shelves)
        if pattern.name in seen:
            raise ValueError(f"patterns.{pattern.name} is given twice")
        seen.add(pattern.name)
        if change is None or change is False:
            entries.pop(pattern.name, None)
            removed.add(pattern.name)
            continue
        change = change if isinstance(change, Mapping) else {"value": change}
        change = checked(change, schema.ENTRY, f"patterns.{pattern.name}.")
        if pattern.name not in entries and "value" not in change:
            raise ValueError(f"patterns.{pattern.name} needs a value")
        entry = entries.get(pattern.name) or Entry(pattern, **defaults(schema.ENTRY))
        # `rules.patterns` gives a pattern under the rule set's names, which is no new definition.
        pattern = entry.pattern if pattern == entry.named else pattern
        entries[pattern.name] = entry._replace(pattern=pattern, **change)
    if len(entries) > MAX_PATTERNS:
        raise ValueError(f"a rule set holds at most {MAX_PATTERNS} patterns")
    patterns = {name: entry.pattern for name, entry in entries.items()}

    def member(other: str, of: str) -> str:
        try:
            return patterns[find(other, patterns).name].name
        except (ValueError, KeyError):
            problem = unknown("pattern", other, patterns)
            raise ValueError(f"patterns.{of} excludes what the rule set lacks: {problem}") from None

    for name, entry in entries.items():
        entries[name] = entry._replace(
            excludes=tuple(member(x, name) for x in entry.excludes if x not in removed),
            less={member(x, name): n for x, n in entry.less.items() if x not in removed},
        )
    return RuleSet(settings, entries)


def _check(settings: Mapping[str, Any], entries: Mapping[str, Entry]) -> None:
    """Refuse settings that make no sense together."""
    if not 0 < len(entries) <= PATTERN_ROOM:
        raise ValueError(f"a rule set needs 1 to {MAX_PATTERNS} patterns, under [patterns]")
    if settings["combine"] in ("scale", "fu") and not settings["scale"]:
        raise ValueError(f'combine = "{settings["combine"]}" needs a scale, such as [1, 2, 4, 8]')
    if settings["combine"] in ("fu", "doubles") and not settings["basic_points.win"]:
        raise ValueError(f'combine = "{settings["combine"]}" needs basic_points.win, such as 20')
    if settings["combine"] == "doubles" and not settings["limit"]:
        raise ValueError(f'combine = "doubles" needs a limit, of up to {schema.MAX_VALUE:,}')
    lowest = settings["limit_hands_from"] or settings["limit"]
    if settings["limit_hands"] == "added" and lowest:
        limits = sum(v for v in values_of(settings, entries).values() if v >= lowest) // lowest
        if limits * max(settings["scale"], default=0) > 10**14:  # payments multiply it by 30,000
            raise ValueError("added limit hands could overflow: lower the scale or their values")
    if settings["sets"] == 5 and set(settings["shapes"]) != {"standard"}:
        raise ValueError('with sets = 5, shapes must be ["standard"]: the others have 14 tiles')
    if settings["wall.dora"] and (settings["wall.flowers"] or settings["wall.dead"] < 10):
        raise ValueError("wall.dora needs a dead wall of 10 or more, and no flowers")
    if 0 < settings["limit"] < settings["minimum"]:
        raise ValueError("minimum is above limit, so no hand could win")
    for name, entry in entries.items():
        if entry.value == "limit" and not settings["limit"]:
            raise ValueError(f'patterns.{name} is worth "limit", so the rule set needs a limit')
        if name in (*entry.excludes, *entry.less):
            raise ValueError(f"patterns.{name} excludes itself")
