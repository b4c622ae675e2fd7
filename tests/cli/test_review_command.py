import pytest

from mjlab import danger, play
from mjlab.cli import main
from mjlab.game.replay import position_at
from mjlab.studies import calibration


@pytest.fixture(scope="module")
def run():
    return play("riichi", "fast", 20, seed=2, record=True)


def test_a_folder_is_reviewed_priced_and_refitted(run, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(calibration, "MOST_WAITS", 50)
    run.write_mjai(folder := tmp_path / "games")
    for number in range(12):
        (folder / f"notes-{number}.txt").write_text("notes")
    words = ["review", str(folder), "--hands", "1", "--patterns", "--save-model"]
    assert main([*words, str(model := tmp_path / "model.json")]) == 0
    out = capsys.readouterr().out
    assert out.startswith("20 hands from 20 files") and out.count("not an MJAI") == 12
    assert "in 1 of 20 hands" in out and "bits a hand" in out and " riichi " in out
    seen = position_at(run.games[0], 41)
    assert danger(seen, model=calibration.read_model(model)).frame.notna().all(axis=None)
    assert main([*words, str(model)]) == 2
    assert "already exists" in capsys.readouterr().err


def test_with_no_path_our_own_match_is_reviewed(capsys):
    assert main(["review", "--hand", "1"]) == 0
    _, summary, _, *moves = capsys.readouterr().out.splitlines()
    assert summary.startswith(f"fast: {len(moves)} decisions in 1 of")
