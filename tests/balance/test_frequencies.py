import pandas as pd
import pytest

from mjlab import difficulty

NAMES = ["all_triplets", "riichi"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        "pattern,share\nall_triplets,0.025\nriichi,0.5",
        "My club\r\n\r\n Pattern ;Percent;Note\r\nAll Pungs;2,5 %;\r\n;;\r\n立直;50;often\r\n",
        'count\tpattern\n"1,000"\tall triplets\n20 000\triichi\n40.000\tWins\n',
        "```csv\npattern,percent\n-,%\nall_triplets,2.5\nriichi,50\nTotal,52.5\n```",
        "pattern,frequency\n# a comment\nall_triplets,2.5%\nriichi,5e-1\n",
    ],
)
def test_files_as_people_write_them(tmp_path, text, encoding):
    (path := tmp_path / "mine.csv").write_bytes(text.encode(encoding))
    assert difficulty(NAMES, path).tolist() == pytest.approx([40, 2])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "needs a header"),
        ("pattern,share", "no patterns"),
        ("pattern,count\nriichi,4", 'row named "wins"'),
        ("pattern,count\nriichi,4\nwins,3", "line 2: 4.0 is not from 0 to 3"),
        ("pattern,count\nriichi,0.5\nwins,3", "not a count"),
        ("pattern,share\nriichi,nan", "line 2"),
        ("pattern,share\nriichi,often", "line 2: 'often' is not a number"),
        ("pattern,share\nriichi,0,5", "more cells"),
        ("pattern,share\nriichi,.5\nRiichi,.4", "line 3: riichi is given twice"),
        ("pattern,share\nrichi,.5", "did you mean 'riichi'"),
        ("pattern,share,count\nriichi,.5,1", "keep one"),
        ("\n" * 10_001, "10,000 lines"),
    ],
    ids=lambda value: value[:30],
)
def test_bad_files(tmp_path, text, message):
    (path := tmp_path / "mine.csv").write_text(text)
    with pytest.raises(ValueError, match=message):
        difficulty(NAMES, path)


@pytest.mark.parametrize("kind", [dict, pd.Series])
def test_tables_in_memory(kind):
    assert difficulty("half flush", kind({"mixed_one_suit": 0.05})) == 20
    assert difficulty("riichi", kind({"riichi": 5, "wins": 20})) == 4


def test_tenhou():
    mixed, pure, kongs = difficulty(["mixed_one_suit", "pure_one_suit", "four_kongs"], "Tenhou")
    assert round(pure / mixed, 1) == 8.3 and pd.isna(kongs)
    assert 1_560_585 / difficulty("small_four_winds", "tenhou") == pytest.approx(85, abs=0.01)
    with pytest.raises(ValueError, match="never saw it"):
        difficulty("four_kongs", "tenhou")
    with pytest.raises(ValueError, match="did you mean 'tenhou'"):
        difficulty("riichi", "tenho")


@pytest.mark.parametrize(
    ("text", "hardness"),
    [
        ("pattern,percent\nwins,2000\nall_triplets,4", 25),
        ("pattern,share\nwins,2000\nall_triplets,0.04", 25),
        ("pattern,frequency\nwins,2000\nall_triplets,0.04", 25),
        ("pattern,frequency\nwins,2000\nall_triplets,4%", 25),
        ("pattern,frequency\nwins,100\nall_triplets,0.5", 200),
        ('pattern,frequency\nwins,"12,000"\nall_triplets,9', 12_000 / 9),
        ('pattern,frequency\nwins,"12,000"\nall_triplets,"1,200"', 10),
    ],
)
def test_a_row_of_wins_does_not_change_the_unit(tmp_path, text, hardness):
    (path := tmp_path / "mine.csv").write_text(text)
    assert difficulty("all_triplets", path) == pytest.approx(hardness)


def test_a_blank_is_no_figure_and_a_spreadsheet_is_named(tmp_path):
    (path := tmp_path / "mine.csv").write_text("pattern,count\nwins,100\nall_triplets,\nriichi,50")
    blank, riichi = difficulty(NAMES, path)
    assert pd.isna(blank) and riichi == 2
    with pytest.raises(ValueError, match="save it as CSV"):
        difficulty(NAMES, path.rename(tmp_path / "mine.XLSX"))
