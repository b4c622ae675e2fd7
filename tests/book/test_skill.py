from mjlab.show import heuristics as show


def test_the_explorer_follows_its_controls():
    explorer = show.explore_luck()
    answers = {explorer.out.value}
    for name, value in ("hands", 1000), ("edge", 0.25), ("rules", "zung_jung"):
        explorer.controls[name].value = value
        answers.add(explorer.out.value)
    assert len(answers) == 4
    assert not explorer.status.value


def test_wrong_answers_are_not_accepted():
    found = show.check_quiet(lambda _: None), show.check_patience(5), show.check_certainty(5)
    assert [one.outcome for one in found] == ["Not yet"] * 3
