import pytest

from mjbook.pairs import IMPLIED, OVER, Overlaps
from mjlab import audit
from mjlab.show import combining


@pytest.mark.parametrize("rules", ["zung_jung", "four_seas"])
def test_verdicts_are_the_audits(rules):
    found, pairs = audit(rules), Overlaps(rules).pairs()
    assert len(found.pairs)
    for verdict, table in (OVER, found.pairs), (IMPLIED, found.implied):
        ours = {frozenset((p.a, p.b)): p.warranted for p in pairs if p.verdict == verdict}
        least = table[["warranted", "warranted_by_b"]].min(axis=1)
        assert ours == pytest.approx(dict(zip(map(frozenset, zip(table.a, table.b)), least)))


@pytest.mark.parametrize(
    ("a", "b", "words"),
    [
        ("mixed_one_suit", "seven_pairs", "scores 70 and warrants 55.6: over-rewarded"),
        ("all_triplets", "mixed_one_suit", "97,251,840 combinations show both"),
        ("all_triplets", "four_sequences", "No reading"),
        ("big_three_dragons", "value_honor", "one implies the other"),
        ("big_three_winds", "small_four_winds", "never scored together"),
    ],
)
def test_explorer_gives_each_verdict_after_bad_input(a, b, words):
    explorer = combining.explore_pair()
    explorer.controls["a"].value = explorer.controls["b"].value
    assert "two different" in explorer.status.value
    explorer.controls["a"].value, explorer.controls["b"].value = a, b
    assert words in explorer.out.value
    assert not explorer.status.value


def test_checks_refuse_wrong_answers():
    assert "too low" in combining.check_share(0.1).remark
    assert combining.check_lift(100).outcome == "Not yet"
    assert combining.check_fair(lambda higher, lower, share: share <= 0.1).outcome == "Not yet"


@pytest.mark.parametrize(
    ("a", "b", "words"),
    [
        ("mixed_one_suit", "pure_one_suit", "No reading of any hand shows both"),
        ("Nine-Tile Straight", "half flush", "scores 80"),
        ("all_triplets", "three_concealed_pungs", "scores 60"),
        ("all_triplets", "pinfu", "Zung Jung has no value for"),
        ("all_triplets", "Final Draw", "depends on timing"),
        ("all_triplets", "Chicken Hand", "never scores beside another"),
        ("big_three_dragons", "value_honor", "scores 160"),
    ],
)
def test_any_two_patterns_get_a_picture_or_a_sentence(a, b, words):
    picture = combining.plot_pair(a, b)
    assert words in picture.alt and picture.png()
