"""The notebooks and docs as plain HTML pages, which need no script and no network."""

import base64
import html
import io
import re
from typing import Any

import mistune
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.mathtext import MathTextParser
from mistune.plugins.table import render_table_cell
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from mjlab.cli.book import handouts
from mjlab.show.style import styled

_STYLE = """
body { font: 17px/1.55 system-ui, sans-serif; color: #222; background: white;
  max-width: 58rem; margin: 0 auto; padding: 1rem 1.5rem 4rem }
h1, h2, h3 { line-height: 1.25 } a { color: #0060a0 } img { max-width: 100% }
nav { margin: 1rem 0 } .note { color: #555; font-size: 15px } nav a { margin-right: 1.5rem }
pre, code { font-size: 14px } pre { overflow-x: auto; margin: 0; padding: .6rem }
.highlight, main > pre, details pre { background: #f6f6f6; margin: .8rem 0 }
.output { overflow-x: auto; margin-bottom: 1rem } .output pre { white-space: pre-wrap }
table { border-collapse: collapse; font-size: 15px; margin: .5rem 0; border: 0 }
th, td { border: 0; border-bottom: 1px solid #ddd; padding: .2rem .6rem; text-align: left }
.dataframe th, .dataframe td { text-align: right } summary { cursor: pointer }
div > .formula { display: block; margin: 1rem auto }
""" + "\n".join(HtmlFormatter(style="default").get_token_style_defs(".highlight"))
_NOTE = (
    '<p class="note">This is a copy to read. To run the code, the explorers and the exercises, '
    "start JupyterLab with <code>mjlab lab</code>.</p>"
)


@styled
def _formula(tex: str) -> str:
    # matplotlib's TeX has no \le or \ge, and wants braces after \sqrt.
    text = re.sub(r"\\([lg]e)\b", r"\\\1q", f"${tex.strip()}$")
    text = re.sub(r"\\sqrt (\w)", r"\\sqrt{\1}", text)
    font = FontProperties(size=14, math_fontfamily="cm")
    width, height, depth, *_ = MathTextParser("path").parse(text, 72, font)
    image, figure = io.BytesIO(), Figure(figsize=(width / 72, height / 72))
    figure.text(0, depth / height, text, fontproperties=font, parse_math=True)
    figure.savefig(image, format="svg", transparent=True, metadata={"Date": None})
    data, alt = base64.b64encode(image.getvalue()).decode(), html.escape(tex)
    return (
        f'<img class="formula" style="vertical-align:{-depth:.1f}pt" alt="{alt}" '
        f'src="data:image/svg+xml;base64,{data}">'
    )


def _python(code: str) -> str:
    return highlight(code, PythonLexer(), HtmlFormatter())


class _Renderer(mistune.HTMLRenderer):
    def heading(self, text: str, level: int, **_: Any) -> str:
        words = html.unescape(re.sub("<.*?>", "", text)).lower()
        anchor = re.sub(r"[^\w -]", "", words).replace(" ", "-")  # as GitHub makes them
        return f'<h{level} id="{anchor}">{text}</h{level}>\n'

    def link(self, text: str, url: str, title: str | None = None) -> str:
        if "://" not in url:
            url = re.sub(r"\.(md|ipynb)(?=#|$)", ".html", url)
        return super().link(text, url, title)

    def block_code(self, code: str, info: str | None = None) -> str:
        return _python(code) if info == "python" else super().block_code(code, info)

    def table_cell(self, text: str, align: str | None = None, head: bool = False) -> str:
        return render_table_cell(self, text.replace("\\|", "|"), align, head)

    def inline_math(self, tex: str) -> str:
        return _formula(tex)

    def block_math(self, tex: str) -> str:
        return f"<div>{_formula(tex)}</div>\n"


def _markdown(text: str) -> str:
    text = re.sub(r"(?m)^\$\$(.+)\$\$$", r"$$\n\1\n$$", text)
    return str(mistune.create_markdown(renderer=_Renderer(False), plugins=["table", "math"])(text))


def _output(output: dict[str, Any]) -> str:
    data = {kind: "".join(lines) for kind, lines in output.get("data", {}).items()}
    words = html.escape(data.get("text/plain") or "".join(output.get("text", "")))
    if "image/png" in data:
        return f'<img alt="{words}" src="data:image/png;base64,{data["image/png"].strip()}">'
    return data.get("text/html") or f"<pre>{words}</pre>"


def _cell(cell: dict[str, Any]) -> str:
    source = "".join(cell["source"])
    if cell["cell_type"] != "code":
        return _markdown(source)
    if "exercise" in cell["metadata"].get("tags", []):
        return _python(source)  # its check says only "Not tried"
    outputs = "".join(f'<div class="output">{_output(one)}</div>' for one in cell["outputs"])
    return _python(source) + outputs


def _page(title: str, links: dict[str, str], body: str) -> bytes:
    nav = "".join(f'<a href="{to}.html">{html.escape(words)}</a>' for words, to in links.items())
    nav = nav and f"<nav>{nav}</nav>"
    return (
        '<!doctype html>\n<html lang="en"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{html.escape(title)}</title><style>{_STYLE}</style>\n"
        f"{nav}<main>\n{body}</main>{nav}</html>\n"
    ).encode()


def pages(student: bool = False) -> dict[str, bytes]:
    """Every page by its path: the notebooks with their saved outputs, the docs, and an index."""
    notebooks, made = handouts.notebooks(), {}
    titles = {name: f"{name[:2]} {handouts.title(one)}" for name, one in notebooks.items()}
    order, contents = list(notebooks), ["# mjlab", "The mathematics of mahjong.", "## Notebooks"]
    for number, (name, notebook) in enumerate(notebooks.items()):
        links = {"Contents": "index"}
        links |= {f"Next: {titles[after]}": after for after in order[number + 1 : number + 2]}
        cells = handouts.without_solutions(notebook) if student else notebook["cells"]
        body = _NOTE + "".join(map(_cell, cells))
        made[f"{name}.html"] = _page(titles[name], links, body)
        contents.append(f"- [{titles[name]}]({name}.ipynb)")
    contents += [_NOTE, "## Docs"]
    for name, text in sorted(handouts.docs().items(), key=lambda doc: doc[1]):  # by title
        title = text.partition("\n")[0].lstrip("# ")
        made[f"docs/{name}.html"] = _page(title, {"Contents": "../index"}, _markdown(text))
        contents.append(f"- [{title}](docs/{name}.md)")
    index = re.sub(r"(?m)^(- .*)\n\n(?=- )", r"\1\n", "\n\n".join(contents))
    return made | {"index.html": _page("mjlab", {}, _markdown(index))}
