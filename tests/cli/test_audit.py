import pandas as pd
import pytest

from mjlab import ruleset
from mjlab.cli import main


def test_it_prints_and_exports(capsys, tmp_path):
    table, rules = tmp_path / "pairs.csv", tmp_path / "rules.toml"
    counted = ["--difficulty", "combinations"]
    assert main(["audit", "Four Seas", *counted, "--output", str(table), "--table", "Pairs"]) == 0
    assert "60.7" in capsys.readouterr().out
    assert pd.read_csv(table).suggested.tolist() == [54]
    assert main(["audit", "four_seas", "--output", str(rules)]) == 0
    assert ruleset(rules).values == {"mirrored_sequences": 40, "half_straight_twice": 40}
    assert main(["audit", str(rules), "--output", str(table)]) == 2
    assert "suggested" in table.read_text() and "title" not in table.read_text()
    assert main(["audit", str(rules), "--output", str(table), "--overwrite"]) == 0
    assert "title" in table.read_text()


def test_a_table_of_frequencies(capsys, tmp_path):
    (path := tmp_path / "club.csv").write_text("pattern,percent\nall_triplets,4\n")
    assert main(["audit", "taiwanese", "--difficulty", str(path)]) == 0
    printed = capsys.readouterr().out
    assert "all_triplets" in printed and "Not priced" in printed


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("zung_yung", "did you mean 'zung_jung'"),
        ("taiwanese --difficulty calls", "17 tiles"),
        ("mcr --difficulty cals", "did you mean 'calls'"),
        ("mcr --difficulty missing.csv", "cannot read"),
        ("mcr --output out.xlsx", ".csv or .toml"),
        ("mcr --table pairs", "add --output"),
        ("mcr --unit 0", "unit must"),
        ("mcr --base 1", "base must"),
        ("taiwanese --difficulty tenhou --seat Q", "seat"),
    ],
)
def test_bad_input_gets_one_line(capsys, line, message):
    assert main(["audit", *line.split()]) == 2
    error = capsys.readouterr().err
    assert message in error and error.count("\n") == 1
