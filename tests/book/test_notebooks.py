"""Every notebook runs from the top, each exercise first untouched and then with its solution."""

import re
from decimal import Decimal
from pathlib import Path

import nbformat
import pytest
from sizes import size

from mjlab.cli.book.notebooks import execute

BOOK = Path(__file__).parents[2] / "notebooks"
NOTEBOOKS = sorted([*BOOK.glob("*.ipynb"), *BOOK.glob("lessons/*.ipynb")])
QUICK = [path for path in NOTEBOOKS if path.name[:2] not in ("02", "04", "06", "07", "10", "11")]
each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


def tagged(notebook, tag):
    return [cell for cell in notebook.cells if tag in cell.metadata.get("tags", [])]


def outputs(cells):
    return [output for cell in cells for output in cell.get("outputs", [])]


def verdict(cell):
    return cell.outputs[-1].data["text/plain"]


def texts(cells):
    return [o.get("text") or o.data["text/plain"] for o in outputs(cells)]


@pytest.mark.parametrize("path", size(QUICK, NOTEBOOKS), ids=lambda path: path.stem)
def test_runs_and_its_solutions_pass(path, tmp_path):
    notebook = nbformat.read(path, 4)
    own, solutions = notebook.cells, []
    saved, notebook.cells = [numbers(texts([cell])) for cell in own], []
    for cell in own:  # in place, so that an answer which spoils a later cell is seen
        notebook.cells.append(cell)
        if "solution" in cell.metadata.get("tags", []):
            code = re.search(r"```python\n(.*?)```", cell.source, re.S)[1]
            solutions.append(nbformat.v4.new_code_cell(code))
            notebook.cells.append(solutions[-1])
    execute(notebook, tmp_path)

    exercises = tagged(notebook, "exercise")
    assert len(exercises) == len(solutions) >= (3 if path.parent == BOOK else 1)
    assert [verdict(cell)[:10] for cell in exercises] == ["Not tried."] * len(exercises)
    for cell in solutions:
        assert verdict(cell).startswith("Correct."), cell.source
    assert not [o.text for o in outputs(notebook.cells) if o.get("name") == "stderr"]
    # The prose quotes the saved outputs, so they must be what the code gives today.
    for cell, before in zip(own, saved):
        now, fitted = numbers(texts([cell])), "fitted" in cell.metadata.get("tags", [])
        assert len(now) == len(before), cell.source
        for new, old in zip(now, before):
            assert alike(new, old, fitted), f"{new} was {old} in: {cell.source}"


def numbers(texts):
    """Libraries change how they print, from one version to the next, but not what."""
    found = re.findall(r"(?<![A-Za-z\d])\d+(?:,\d{3})*(?:\.\d+)?", "\n".join(texts))
    return sorted(Decimal(number.replace(",", "")) for number in found)


def alike(new, old, fitted=False):
    """Counts are the same everywhere, but a figure made from them may round the other way.

    A fit through BLAS, in a cell tagged `fitted`, may stop a little sooner or later too.
    """
    last_digit = Decimal(1).scaleb(old.as_tuple().exponent)
    if fitted:
        return abs(new - old) <= max(3 * last_digit, old / 20)
    rounded = last_digit < 1 or old >= 100
    return abs(new - old) <= max(last_digit * rounded, old * Decimal("1e-12"))


def test_only_a_last_digit_may_differ():
    def same(new, old):
        return alike(*numbers([new]), *numbers([old]))

    assert same("0.124", "0.125") and same("1,000", "999")
    assert not same("0.123", "0.125") and not same("5,647", "5,650") and not same("3", "4")


@each_notebook
def test_is_saved_fit_to_read(path):
    notebook, text = nbformat.read(path, 4), path.read_text(encoding="utf-8")
    shown = [output.get("data", {}) for output in outputs(notebook.cells)]
    assert any("image/png" in data for data in shown)
    assert any("Run this cell in JupyterLab" in data.get("text/plain", "") for data in shown)
    assert all("<details>" in cell.source for cell in tagged(notebook, "solution"))
    # A student's copy has no solutions, so whatever they need is imported above them.
    assert not any(
        re.search(r"(?m)^(from|import) ", c.source) for c in tagged(notebook, "solution")
    )
    reasons = [
        cell.source.split("```")[0].split("</summary>")[1] for cell in tagged(notebook, "solution")
    ]
    assert all(reason.strip() for reason in reasons)
    assert len(text.encode()) < 1_000_000
    assert not re.search(r"(?<![\w/+])/(home|Users|root|tmp|work)/", text)


@each_notebook
def test_each_of_its_checks_is_tried_with_wrong_answers(path):
    tests = "".join(one.read_text("utf-8") for one in Path(__file__).parent.glob("test_*.py"))
    called = re.findall(r"\.check_\w+", str(tagged(nbformat.read(path, 4), "exercise")))
    assert called and not [name for name in called if name not in tests]
