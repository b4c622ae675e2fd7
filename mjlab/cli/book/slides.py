"""The lessons' slides, teacher's notes and printed sheet, as pages that need no network.

Each lesson has a Markdown file beside its notebook. A `##` heading starts a slide, and a quotation
is for the teacher alone. An image is `figure:NAME`, from the book, or `hand:TILES`.
"""

import base64
import html
import re

import mistune

from mjlab.cli.book import handouts
from mjlab.hands.art import svg
from mjlab.hands.notation import tiles
from mjlab.runs import files

_ALL = """
body { font-family: system-ui, sans-serif; color: #222; background: white; margin: 0 }
h1, h2 { color: #0072B2; margin: 0 } p { margin: .5em 0 } img { max-width: 100% }
table { border-collapse: collapse } th, td { text-align: left; padding: .15em .6em .15em 0 }
"""
_STYLES = {
    "slides": """
html { scroll-snap-type: y mandatory } body { font-size: min(4.2vh, 2.4vw) }
section { height: 100vh; padding: 5vh 6vw; box-sizing: border-box; scroll-snap-align: start;
  display: flex; flex-direction: column; justify-content: center; break-after: page }
h2 { margin-bottom: .4em } img { display: block; max-height: 60vh; margin: auto }
img[src*="svg+xml"] { height: 11vh; margin: .6em 0 } @page { size: landscape; margin: 0 }
""",
    "notes": """
body { font-size: 11pt; max-width: 46em; margin: 1em auto } img { max-height: 8em }
section { break-inside: avoid; margin-bottom: 1.2em } img[src*="svg+xml"] { height: 2.4em }
blockquote { margin: .5em 0; padding: .1em .8em; border-left: 4px solid #E69F00 }
""",
    "sheet": """
body { font-size: 9.5pt; max-width: 186mm; margin: auto } @page { margin: 10mm }
h1 { font-size: 15pt } h2 { font-size: 11.5pt; margin-top: .5em }
img { height: 8mm; display: block }
""",
}


def pages() -> dict[str, bytes]:
    folder, made = handouts.BOOK / "notebooks" / "lessons", {}
    figures = handouts.saved_figures()
    for name in handouts.lessons():
        text = files.read_text(folder / f"{name}.md")
        made[f"{name}-slides.html"] = _page(re.sub(r"(?m)^>.*\n", "", text), "slides", figures)
        made[f"{name}-notes.html"] = _page(text, "notes", figures)
    return made | {"sheet.html": _page(files.read_text(folder / "sheet.md"), "sheet", figures)}


def _page(text: str, style: str, figures: dict[str, bytes]) -> bytes:
    def embedded(image: re.Match[str]) -> str:
        kind, name = image.groups()
        if kind == "figure":
            return f"(data:image/png;base64,{base64.b64encode(figures[name]).decode()})"
        drawn = svg([tiles(group) for group in name.split()]).encode()
        return f"(data:image/svg+xml;base64,{base64.b64encode(drawn).decode()})"

    renderer = mistune.HTMLRenderer(allow_harmful_protocols=True)  # or it refuses embedded SVG
    render = mistune.create_markdown(renderer=renderer, plugins=["table"])
    parts = re.split(r"(?m)^(?=## )", re.sub(r"\((figure|hand):([^)]+)\)", embedded, text))
    body = "".join(f"<section>{render(part)}</section>\n" for part in parts)
    title = html.escape(text.partition("\n")[0].lstrip("# "))
    return (
        f'<!doctype html>\n<html lang="en"><meta charset="utf-8"><title>{title}</title>'
        f"<style>{_ALL}{_STYLES[style]}</style>\n{body}</html>\n"
    ).encode()
