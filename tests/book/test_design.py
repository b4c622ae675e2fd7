import re
from pathlib import Path

import nbformat
import pytest
from sizes import size

from mjlab import audit, ruleset
from mjlab.cli.book.notebooks import execute
from mjlab.rules.patterns import Pattern
from mjlab.show import design


def test_an_edit_is_judged_as_a_fresh_audit_would(tmp_path):
    editor = design.edit_values("four_seas")
    assert editor.rules == ruleset("four_seas")
    assert "pairs: 1 (0 new, 0 mended)" in editor.out.value
    editor.controls["value_mirrored_sequences"].value = " 5 "
    assert "pairs: 0 (0 new, 1 mended)" in editor.out.value
    reopened = ruleset(editor.rules.save(tmp_path / "ours.toml"))
    assert reopened.values["mirrored_sequences"] == 5
    assert audit(reopened).pairs.empty


def test_a_new_fault_is_named():
    editor = design.edit_values("zung_jung")
    editor.controls["value_all_triplets"].value = "100"
    assert "<td>new" in editor.out.value


@pytest.mark.parametrize("typed", ["", "ten", "-5", "2.5", "1000001", "9" * 5000, "<b>"])
def test_a_bad_value_is_reported_in_place_and_loses_no_edit(typed):
    editor = design.edit_values("four_seas")
    editor.controls["value_half_straight_twice"].value = "1,000"
    editor.controls["value_mirrored_sequences"].value = typed
    assert "Mirrored Sequences needs a whole number" in editor.status.value
    assert "<b>" not in editor.status.value
    with pytest.raises(ValueError, match="whole number"):
        editor.rules.text()
    editor.controls["value_mirrored_sequences"].value = "0"
    assert not editor.status.value
    assert editor.rules.values["half_straight_twice"] == 1000


def test_scoring_follows_the_picker():
    corners = Pattern("corners", "hand.chows.has('1a 7a 1b 7b')")
    rules = ruleset("zung_jung").derive(patterns={corners: 30})
    explorer = design.explore_score(rules, "123789m 12378p 55s")
    on_six, on_nine = explorer.out.value.split("Winning on")[1:]
    assert "Corners" in on_nine
    assert "Corners" not in on_six
    for text, words in ("123m", "Add 10 more"), ("147m 147p 147s 1234z", "No one tile"):
        explorer.controls["tiles"].value = text
        assert words in explorer.out.value


def test_checks_refuse_wrong_answers():
    assert "too few" in design.check_pattern(Pattern("ends", "hand.tiles.only('19')")).remark
    assert "too low" in design.check_price(1).remark
    assert "All Triplets" in design.check_house(ruleset("zung_jung").derive(minimum=10)).remark


@pytest.mark.parametrize("value", [0, 320])
def test_a_pattern_that_stops_being_free_or_a_limit_hand_is_counted_again(value):
    rules = ruleset("four_seas").derive(limit=320, patterns={"mirrored_sequences": value})
    editor = design.edit_values(rules)
    editor.controls["value_mirrored_sequences"].value = "40"
    assert "pairs: 1 (1 new, 0 mended)" in editor.out.value


TWINS = Pattern("twins", "hand.chows.has('1a 1a')")
ODD = Pattern("odd", "hand.tiles.only('13579')")


def run_all(pattern, path):
    """What the notebook's cells do with the file."""
    house = ruleset("zung_jung").derive(name="House", patterns={pattern: 10})
    return design.edit_values(design.save_pattern(pattern, house, path))


def test_an_edit_outlives_run_all_and_a_second_pattern(tmp_path):
    path = tmp_path / "house.toml"
    run_all(TWINS, path).controls["value_twins"].value = "7"
    assert run_all(TWINS, path).rules.values["twins"] == 7
    values = run_all(ODD, path).rules.values
    assert (values["twins"], values["odd"]) == (7, 10)
    assert list(tmp_path.iterdir()) == [path]


def test_what_was_typed_into_the_file_is_kept(tmp_path):
    path = tmp_path / "house.toml"
    editor = run_all(TWINS, path)
    typed = "# Agreed in May\n" + path.read_text().replace("minimum = 0", "minimum = 5")
    path.write_text(typed)
    run_all(TWINS, path)
    assert path.read_text() == typed
    editor.controls["value_twins"].value = "7"  # it was opened before the file was edited
    assert (ruleset(path).settings["minimum"], ruleset(path).values["twins"]) == (5, 7)
    assert (tmp_path / "house-1.toml").read_text() == typed and "house-1.toml" in editor.out.value


def test_a_pattern_that_is_redefined_leaves_a_copy_of_the_old_one(tmp_path):
    run_all(TWINS, tmp_path / "house.toml")
    editor = run_all(Pattern("twins", ODD.when), tmp_path / "house.toml")
    assert editor.rules.patterns["twins"].when == ODD.when
    assert ruleset(tmp_path / "house-1.toml").patterns["twins"].when == TWINS.when


UNLIKE = {
    "dragon_kong": "hand.kongs & 'dragons'",
    "middle_wait": "hand.closed_wait & (hand.winning_tile & '5')",
    "plain_pairs": "hand.seven_pairs & hand.tiles.only('simples')",
    "all_odd": "hand.tiles.only('13579')",
    "low_chows": "hand.chows.only('123') & (hand.chows.count == 4)",
    "very_last": "hand.last_tile & hand.concealed",
}


@pytest.mark.parametrize("name", size(["dragon_kong"], UNLIKE))
def test_the_notebook_follows_the_readers_pattern(name, tmp_path):
    notebook = nbformat.read(
        Path(__file__).parents[2] / "notebooks/06-design-your-own-rules.ipynb", 4
    )
    (yours,) = (cell for cell in notebook.cells if "yours" in cell.metadata.get("tags", []))
    yours.source = f"@pattern\ndef {name}(hand):\n    return {UNLIKE[name]}"
    text = nbformat.writes(execute(notebook, tmp_path))
    title = name.replace("_", " ").title()
    assert not re.search("(?i)dragon.gate", text)
    for words in f"{title} is one win in", f"Hands won with {title}":
        assert words in text
    assert ruleset(tmp_path / "house.toml").values[name] > 0
    assert re.search(rf"\d+  {title}", text) or name == "very_last"  # the example scores it
    assert (f"{title} replaces All Sequences" in text) == (name == "low_chows")
    assert (f"{title} replaces Seven Pairs" in text) == (name == "plain_pairs")
    assert ("2,064,483,720 combinations" in text) == (name == "all_odd")
