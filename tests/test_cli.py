import json
import signal
import subprocess
import sys
import time

import pandas as pd
import pytest

from mjlab import exact_chances, load_chances, simulate_chances
from mjlab.chances.experiment import chances_job
from mjlab.cli import main
from mjlab.runs.chunks import default_checkpoint


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("MJLAB_QUIET", raising=False)


def chances(line):
    return main(["chances", *line.split()])


@pytest.mark.parametrize("deals", ["", "1e6", "1_000_000", "--deals 1,000,000"])
def test_it_prints_the_table(deals, capsys):
    assert chances(f"{deals} --seed 3 --turns 20") == 0
    assert capsys.readouterr().out == f"{simulate_chances(10**6, seed=3, turns=20)}\n"


def test_it_writes_csv_and_json():
    assert chances("5000 -o a.csv") == chances("5000 -o a.json") == 0
    expected = simulate_chances(5000).counts
    rows = pd.read_csv("a.csv")
    assert rows.hands.tolist() == expected.unstack().tolist()
    assert ((rows.low <= rows.probability) & (rows.probability <= rows.high)).all()
    assert load_chances("a.json").counts.equals(expected)
    assert chances("--exact --turns 5 -o b.json") == 0
    assert load_chances("b.json").frame.equals(exact_chances(turns=5).frame)


@pytest.mark.parametrize("flag", ["--output", "--checkpoint"])
def test_a_users_file_is_refused_before_the_run(flag, tmp_path):
    (tmp_path / "mine.json").write_text('{"mine": 1}')
    assert chances(f"1e12 {flag} mine.json") == 2
    assert (tmp_path / "mine.json").read_text() == '{"mine": 1}'


def test_overwrite_replaces_the_output():
    assert chances("10 -o a.json") == chances("20 -o a.json --overwrite") == 0
    assert load_chances("a.json").deals == 20


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        *[(deals, "deals must be") for deals in ("0", "-5", "-1e6", "2.5", "1e30", "lots")],
        *[(f"--turns {turns}", "turns must be") for turns in ("0", "-1", "1.5", "35")],
        ("--seed -1", "seed must be"),
        ("--workers 0", "workers must be"),
        ("10 --exact", "not allowed"),
        ("--dealz", "unrecognized"),
        ("-o a.xlsx", ".csv or .json"),
        ("-o nowhere/a.csv", "no folder"),
        ("--checkpoint .", "is a folder"),
        ("-o a.json --checkpoint a.json", "different files"),
    ],
)
def test_bad_input_gets_one_line(line, cause, capsys, tmp_path):
    assert chances(line) == 2
    out, err = capsys.readouterr()
    assert cause in err and err.count("\n") == 1
    assert not out and not list(tmp_path.iterdir())


# The real command, but saving after every chunk so that a short run can be caught in the middle.
EAGER = """
import signal, sys
from mjlab import cli
from mjlab.runs import chunks
signal.signal(signal.SIGINT, signal.default_int_handler)
chunks.SAVE_EVERY = 0
sys.exit(cli.main())
"""


@pytest.mark.parametrize("how", ["kill", "ctrl-c"])
def test_a_run_resumes_after(how, tmp_path, capsys):
    if how == "ctrl-c" and sys.platform == "win32":
        pytest.skip("Windows cannot send Ctrl-C to one process")
    line = "2e7 --seed 11 -o run.json"
    checkpoint = default_checkpoint(chances_job(2e7, 11, 34))
    if how == "ctrl-c":
        line, checkpoint = f"{line} --checkpoint part.json", tmp_path / "part.json"
    checkpoint.unlink(missing_ok=True)
    command = [sys.executable, "-c", EAGER, "chances", *line.split(), "--workers", "1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        while not checkpoint.exists() and process.poll() is None:
            time.sleep(0.005)
        if how == "kill":
            process.kill()
        else:
            process.send_signal(signal.SIGINT)
            assert "stopped early" in process.communicate()[0]
            assert process.returncode == 130
    done = json.loads(checkpoint.read_text())["done"]
    assert 0 < done < 2e7 and not (tmp_path / "run.json").exists()

    assert chances(line) == 0
    assert f"Resuming after {done:,} of" in capsys.readouterr().err
    assert load_chances("run.json").counts.equals(simulate_chances(2e7, seed=11).counts)
    assert not checkpoint.exists()


@pytest.mark.parametrize(
    "error", [OSError(28, "No space left on device"), PermissionError(13, "In use")]
)
def test_a_checkpoint_that_cannot_be_saved_costs_only_a_warning(
    error, tmp_path, monkeypatch, capsys
):
    def fail(*_, **__):
        raise error

    monkeypatch.setattr("mjlab.runs.chunks.SAVE_EVERY", -1)
    monkeypatch.setattr("pathlib.Path.replace", fail)
    assert main(["chances", "3e6", "--checkpoint", str(tmp_path / "kept.json")]) == 0
    out, said = capsys.readouterr()
    assert "3,000,000 deals" in out and said.count("The run goes on") == 1


@pytest.mark.parametrize("words", ["play riichi --hands 1e5 --mjai", "figures --full --folder"])
def test_a_folder_that_takes_no_files_is_refused_before_the_work(
    words, tmp_path, monkeypatch, capsys
):
    def read_only(*_, **__):  # permissions alone would not stop root
        raise OSError(30, "Read-only file system")

    monkeypatch.setattr("pathlib.Path.touch", read_only)
    assert main([*words.split(), str(tmp_path)]) == 2
    out, said = capsys.readouterr()
    assert not out and "Read-only file system" in said
