import re
from pathlib import Path

import nbformat
import pytest
from chapters import assert_checks, assert_explores
from sizes import full_only

from mjbook import design
from mjlab import Pattern, difficulty, offers, points, ruleset
from mjlab.chances.offers.examples import offered_wins
from mjlab.chances.offers.given import which_offer
from mjlab.cli.book.notebooks import execute
from mjlab.rules.score import score_win


@pytest.fixture
def edit(tmp_path):
    return lambda rules: design.Editor(ruleset(rules).save(tmp_path / "ours.toml"))


def test_an_edit_is_saved_and_judged(edit):
    editor = edit("zung_jung")
    assert editor.rules == ruleset("zung_jung") and "(0 new, 0 fixed)" in editor.out.value
    editor.controls["value_all_triplets"].value = " 100 "
    assert ruleset(editor.path).values["all_triplets"] == 100
    assert "<th>new" in editor.out.value and "with All Triplets" in editor.out.value
    editor.controls["value_all_triplets"].value = "0"
    assert "All Triplets" not in editor.out.value
    assert re.search(r"\(0 new, [1-9]\d* fixed\)", editor.out.value)


@pytest.mark.parametrize("typed", ["", "ten", "-5", "2.5", "2,5", "1000001", "9" * 5000, "<b>"])
def test_a_bad_value_is_reported_in_place_and_loses_no_edit(typed, edit):
    editor = edit("four_seas")
    editor.controls["value_mirrored_sequences"].value = typed
    editor.controls["value_half_straight_twice"].value = "1,000"
    assert "Mirrored Sequences needs a whole number" in editor.status.value
    assert "<b>" not in editor.status.value
    editor.controls["value_mirrored_sequences"].value = "0"
    assert not editor.status.value and "pairs: 0" in editor.out.value
    assert ruleset(editor.path).values["half_straight_twice"] == 1000


def test_scoring_follows_the_picker():
    corners = Pattern("corners", "hand.chows.has('1a 7a 1b 7b')")
    rules = ruleset("zung_jung").derive(patterns={corners: 30})
    explorer = design.explore_score(rules, corners)
    assert "Corners" in explorer.out.value
    explorer.controls["tiles"].value = "123789m 12378p 55s"
    on_six, on_nine = explorer.out.value.split("Winning on")[1:]
    assert "Corners" in on_nine
    assert "Corners" not in on_six
    for text, words in ("123m", "Add 10 more"), ("147m 147p 147s 1234z", "No one tile"):
        explorer.controls["tiles"].value = text
        assert words in explorer.out.value
    assert_explores(lambda: design.explore_score(rules, corners))


@pytest.mark.parametrize("name", ["pure_straight", "melded_hand", "big_three_dragons"])
def test_examples_score_their_pattern(name):
    rules = ruleset("mcr")
    wins = offered_wins(rules.patterns[name], rules, 3)
    assert len({win.hand for win in wins}) == 3
    assert all(name in score_win(win, rules).patterns for win in wins)


def test_the_editor_says_when_a_better_hand_scores_less(edit):
    editor = edit("zung_jung")
    editor.controls["value_two_concealed_pungs"].value = "50"
    assert "Three Concealed Triplets is worth less than what it replaces" in editor.out.value


def test_a_pattern_gets_no_false_example_or_price(capsys):
    base = ruleset("zung_jung")
    assert design.plot_examples(Pattern("late", "hand.last_tile"), base) is None
    with pytest.raises(ValueError, match="has no flowers"):
        design.difficulty_of(Pattern("bouquet", "hand.flowers >= 3"), base)
    dealers = Pattern("all_triplets", "hand.dealer & (hand.pungs.count >= 3)")
    assert 15 < design.difficulty_of(dealers, base) < 30 and design.plot_examples(dealers, base)
    assert "yours will replace it" in capsys.readouterr().out


def test_walls_are_given_only_for_a_pattern_that_was_found():
    never = Pattern("never", "hand.chows.count > 4")
    found = offers("all_simples", never)
    walls = found.walls("all_simples", 5)
    assert which_offer(walls, "all_simples").tolist() == [True] * 5
    for name, n, words in ("never", 1, "no winning"), ("x", 1, "pattern"), ("all_simples", 0, "n "):
        with pytest.raises(ValueError, match=words):
            found.walls(name, n)


@pytest.mark.parametrize(("value", "excludes"), [(130, ("value_honor",)), (20, ())])
def test_an_exclusion_is_added_only_if_it_lowers_no_score(value, excludes):
    base = ruleset("zung_jung")
    others = dict.fromkeys(base.values.keys() - {"value_honor", "big_three_dragons"})
    rules = base.derive(patterns=others | {"big_three_dragons": {"value": value, "excludes": []}})
    found = design.with_exclusions(base.patterns["big_three_dragons"], rules)
    assert found.entries["big_three_dragons"].excludes == excludes


def test_checks():
    assert_checks(
        design.check_pattern,
        [Pattern("odd", "hand.tiles.only('suited') & ~(hand.tiles & '2468')")],
        [
            (Pattern("odd", "hand.tiles.only('13579 honors')"), "too many"),
            (Pattern("odd", "hand.standard & hand.tiles.only('13579')"), "too few"),
            (lambda hand: hand.tiles.only("13579"), "@pattern"),
        ],
    )
    rarer = difficulty(ODD, "offers") / difficulty(ODD, "offers", shapes="zung_jung")
    wrongs = [(rarer, "apply the law"), (1 / points(rarer), "worth more")]
    assert_checks(design.check_shapes, [round(points(rarer), 2)], wrongs)

    def house(minimum=10, **entry):
        return ruleset("zung_jung").derive(minimum=minimum, patterns={ODD: entry})

    assert_checks(
        design.check_house,
        [house(value=100, excludes=["All Triplets"])],
        [
            (house(value=100), "still scores All Triplets"),
            (house(0, value=100, excludes=["all_triplets"]), "minimum is 0"),
            (house(value=80, excludes=["all_triplets"]), "scores 80"),
        ],
    )


TWINS = Pattern("twins", "hand.chows.has('1a 1a')")
ODD = Pattern("odd", "hand.tiles.only('13579')")


def run_all(pattern, path):
    """What the notebook's cells do with the file."""
    house = ruleset("four_seas").derive(name="House", patterns={pattern: 10})
    return design.Editor(design.save_pattern(pattern, house, path))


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


@pytest.mark.parametrize("name", UNLIKE)
@full_only
def test_the_notebook_follows_the_readers_pattern(name, tmp_path):
    notebook = nbformat.read(
        Path(__file__).parents[2] / "notebooks/06-design-your-own-rules.ipynb", 4
    )
    (yours,) = (cell for cell in notebook.cells if "yours" in cell.metadata.get("tags", []))
    yours.source = f"@pattern\ndef {name}(hand):\n    return {UNLIKE[name]}"
    notebook.cells = [cell for cell in notebook.cells if "rebalance(" not in cell.source]
    text = nbformat.writes(execute(notebook, tmp_path))
    title = name.replace("_", " ").title()
    assert not re.search("(?i)dragon.gate", text)
    for words in f"{title} is one win in", f"Hands won with {title}":
        assert words in text
    assert ruleset(tmp_path / "house.toml").values[name] > 0
    assert (f"{title} replaces All Sequences" in text) == (name == "low_chows")
    assert (f"{title} replaces Seven Pairs" in text) == (name == "plain_pairs")
    assert (f"{title}: 2,064,483,720" in text) == (name == "all_odd")
