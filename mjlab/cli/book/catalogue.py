"""The docs' catalogue of the library's patterns. `make figures` writes it."""

from pathlib import Path

from mjlab.hands.art import svg
from mjlab.rules.patterns import library
from mjlab.rules.wins import example_win
from mjlab.runs import files

_HEAD = """# Catalogue of patterns

Use a name from the first column wherever a pattern is asked for. To define your own, see
[patterns](hands.md#patterns). Sets that stand apart are melds.

| Pattern | What it is | Example |
|---|---|---|
"""


def pages() -> dict[str, str]:
    """The page and its pictures, by their paths within the docs."""
    found, rows = {}, []
    for name, pattern in library().items():
        held = example_win(pattern.example).hand
        found[f"tiles/{name}.svg"] = svg([held.tiles, *(meld.faces for meld in held.melds)])
        title = " ".join(filter(None, [f"**{pattern.title}**", pattern.chinese]))
        picture = f"![{str(held).replace('[', '').replace(']', '')}](tiles/{name}.svg)"
        rows.append(f"| `{name}`<br>{title} | {pattern.about} | {picture} |\n")
    return found | {"catalogue.md": _HEAD + "".join(rows)}


if __name__ == "__main__":
    Path("docs/tiles").mkdir(exist_ok=True)
    for path, text in pages().items():
        files.write(Path("docs", path), text, overwrite=True)
