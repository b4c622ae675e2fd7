"""Explorers: labelled controls above an answer that follows them."""

import html
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets as widgets

from mjlab.show.style import Picture

_LABEL = {"description_width": "initial"}


class Access(anywidget.AnyWidget):
    """Unseen. Its script mends the controls around it, and fades an answer that is out of date."""

    _esm = Path(__file__).with_name("access.js").read_text(encoding="utf-8")
    _css = Path(__file__).with_name("access.css").read_text(encoding="utf-8")

    def __init__(self) -> None:
        super().__init__(layout={"display": "none"})
        self.on_msg(lambda _, message, __: self.send(message))


class Explorer(widgets.VBox):
    """Shows `answer(**values)` whenever a control changes, and bad input as a message in place."""

    def __init__(self, answer: Callable[..., Any], **controls: Any) -> None:
        self.answer, self.controls = answer, controls
        self.status, self.out = widgets.HTML(), widgets.HTML()
        self.status.layout.min_height = "28px"
        self.status.add_class("mj-status")
        self.out.add_class("mj-out")
        for name, control in controls.items():
            control.add_class(f"mj-{name}")
            control.observe(self.refresh, "value")
        row = widgets.HBox(list(controls.values()), layout={"flex_flow": "row wrap"})
        super().__init__([row, self.status, self.out, Access()])
        self.add_class("mj-explorer")
        self.refresh()

    def refresh(self, _: Any = None) -> None:
        self.status.value = '<span role="status">Working…</span>'
        try:
            values = {name: control.value for name, control in self.controls.items()}
            # A tile picker says for itself what is wrong with its text.
            unread = any(getattr(control, "problem", "") for control in self.controls.values())
            self.out.value = "" if unread else as_html(self.answer(**values))
            self.status.value = ""
        except BaseException as error:  # a callback's errors are otherwise seen by nobody
            text = html.escape(str(error) or "Stopped.")
            self.status.value = (
                '<div role="alert" style="color:var(--jp-error-color1,#b00020);'
                f'white-space:pre-wrap;font-family:monospace;line-height:1.4">{text}</div>'
            )
            self.out.value = ""
            if not isinstance(error, ValueError | KeyboardInterrupt):
                raise

    def add_buttons(self, actions: Mapping[str, Callable[[], object]]) -> list[Any]:
        """A button for each label, after the controls."""
        buttons = []
        for label, action in actions.items():
            buttons.append(widgets.Button(description=label, layout={"width": "max-content"}))
            buttons[-1].on_click(lambda _, action=action: action())
        self.children[0].children += tuple(buttons)
        return buttons

    def __repr__(self) -> str:
        return "Run this cell in JupyterLab to use the explorer."


def as_html(answer: Any) -> str:
    """A picture, a result, a frame or plain text, or a list of them."""
    if isinstance(answer, list):
        return "".join(map(as_html, answer))
    if isinstance(answer, Picture):
        return answer.html()
    body = answer._repr_html_() if hasattr(answer, "_repr_html_") else html.escape(str(answer))
    return f'<div class="jp-RenderedHTMLCommon" style="line-height:1.4">{body}</div>'


def slider(label: str, options: Iterable[Any], value: Any) -> Any:
    """A slider over values, or over (text, value) pairs."""
    return widgets.SelectionSlider(
        description=label,
        options=list(options),
        value=value,
        continuous_update=False,
        style=_LABEL,
        layout={"width": "330px"},
    )


def menu(label: str, options: Iterable[Any], value: Any) -> Any:
    """A menu of values, or of (text, value) pairs. Use "" for nothing, since None shows a blank."""
    return widgets.Dropdown(
        description=label,
        options=list(options),
        value=value,
        style=_LABEL,
        layout={"width": "max-content", "margin": "2px 16px 2px 2px"},
    )


def tick(label: str, value: bool = False) -> Any:
    return widgets.Checkbox(
        description=label,
        value=value,
        indent=False,
        layout={"width": "max-content", "margin": "2px 16px 2px 2px"},
    )


def text(label: str, value: str, width: int = 160) -> Any:
    """A box that answers on Enter."""
    return widgets.Text(
        description=label,
        value=value,
        continuous_update=False,
        style=_LABEL,
        layout={"width": f"{width}px", "max_width": "98%", "margin": "2px 16px 2px 2px"},
    )
