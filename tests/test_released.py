"""Files that earlier releases saved open whole."""

import json
import re
import shutil
import tomllib
from pathlib import Path

import pytest

import mjlab
from mjlab import card, danger, difficulty, load_chances, play, position, read_games, ruleset
from mjlab.chances.experiment import chances_job
from mjlab.cli import main
from mjlab.cli.book.handouts import _digest, hand_out
from mjlab.runs import chunks
from mjlab.studies.calibration import read_model

FOLDER = Path(__file__).with_name("released")


def test_rule_sets():
    assert ruleset(FOLDER / "mcr.toml") == ruleset("mcr")
    house = ruleset(FOLDER / "house.toml")
    assert (len(house.values), house.values["twin_chows"], house.settings["minimum"]) == (46, 10, 5)
    no_pinfu = ruleset("riichi").derive(name="No pinfu", patterns={"pinfu": 0})
    assert ruleset(FOLDER / "zero-value.toml") == no_pinfu


def test_a_card_chances_and_frequencies():
    assert card(FOLDER / "card.toml").counts()[8].tolist() == [21162708, 218772576, 239935284]
    saved, again = (
        load_chances(FOLDER / "chances.json"),
        mjlab.simulate_chances(5000, seed=3, turns=20),
    )
    assert saved.counts.equals(again.counts) and saved.error.equals(again.error)
    assert difficulty("half flush", FOLDER / "frequencies.csv") == pytest.approx(2000 / 95)


def test_a_position_and_a_danger_model():
    seen = position((FOLDER / "position.txt").read_text())
    assert (str(seen.hand), seen.left, seen.riichi) == ("12356789m5p45699s", 56, {"West": 3})
    believed = danger(seen, model=read_model(FOLDER / "danger.json"))
    assert believed.frame.deal_in["5p"] == pytest.approx(0.1747969055245262)


def test_a_network_plays_and_saves_as_it_was(tmp_path):
    learned = mjlab.player(FOLDER / "network.json")
    assert (
        play("zung_jung", [learned, "random", "random", "random"], 40).frame.win_rate.iloc[0] > 0.1
    )
    again = json.loads(learned.network.save(tmp_path / "again.json").read_text())
    released = json.loads((FOLDER / "network.json").read_text())
    assert all(again[key] == released[key] for key in ("rules", "hands", "seed"))
    assert all(again[part].items() >= released[part].items() for part in ("policy", "critic"))
    added = again["policy"].keys() - released["policy"].keys()
    assert added and not any(any(again["policy"][name]) for name in added)


def test_a_match():
    read = read_games(FOLDER / "match.jsonl")
    assert len(read.games) == 9 and not read.problems


def test_a_checkpoint_resumes(tmp_path, monkeypatch):
    path = Path(shutil.copy(FOLDER / "checkpoint.json", tmp_path))
    job = chances_job(4e8, 9, 34)

    def stop_after_one(_, tally):
        if tally.size == 30_000_000 and not stopped:
            stopped.append(tally)
            raise KeyboardInterrupt

    stopped = []
    monkeypatch.setattr(chunks, "SAVE_EVERY", -1)
    monkeypatch.setattr(chunks._Checkpoint, "save", stop_after_one)
    resumed = chunks.run(job, checkpoint=path)
    assert resumed.size == 30_000_000
    assert (resumed.counts == chunks.run(chances_job(3e7, 9, 34)).counts).all()


def test_a_folder_of_handouts_is_brought_up_to_date(tmp_path):
    (tmp_path / "a.md").write_bytes(b"old")
    ledger = {"format": "mjlab ledger", "version": 1, "files": {"a.md": _digest(b"old")}}
    (tmp_path / ".mjlab.json").write_text(json.dumps(ledger))
    assert list(hand_out(tmp_path, {"a.md": b"new"})) == [(tmp_path / "a.md", True)]


def test_the_version_is_told(capsys):
    with pytest.raises(SystemExit):
        main(["--version"])
    assert capsys.readouterr().out == f"mjlab {mjlab.__version__}\n"


# Saved by 0.2.0

LATER = FOLDER / "0.2"


@pytest.mark.parametrize("name", ["house", "classical-rebalanced", "qingzhang-rebalanced"])
def test_rule_sets_of_0_2_lose_nothing(name):
    path = LATER / f"{name}.toml"
    assert tomllib.loads(ruleset(path).text()) == tomllib.loads(path.read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    ("name", "again"),
    [
        ("chances", lambda: mjlab.simulate_chances(5000, seed=3, turns=20)),
        ("chances-3-players", lambda: mjlab.simulate_chances(5000, seed=3, players=3, kinds=27)),
        ("chances-exact", lambda: mjlab.exact_chances(players=3, kinds=27)),
    ],
)
def test_chances_of_0_2(name, again):
    assert load_chances(LATER / f"{name}.json").frame.equals(again().frame)


@pytest.mark.parametrize("name", ["position.txt", "position-own-rules.txt"])
def test_positions_of_0_2(name):
    def without_version(text):
        return re.sub("saved by mjlab.*", "", text).strip()

    text = (LATER / name).read_text(encoding="utf-8")
    assert without_version(str(position(text))) == without_version(text)


def test_models_of_0_2(tmp_path):
    network = mjlab.player(LATER / "network.json").network
    saved, again = (
        json.loads(path.read_text()) | {"mjlab_version": ""}
        for path in (LATER / "network.json", network.save(tmp_path / "again.json"))
    )
    assert saved == again
    seen = position((LATER / "position.txt").read_text())
    own, shipped = danger(seen, model=read_model(LATER / "danger.json")), danger(seen)
    assert 0 < (own.frame.deal_in - shipped.frame.deal_in).abs().max() < 0.2


def test_a_match_of_0_2():
    read = read_games(LATER / "match.mjson")
    assert len(read.games) == (LATER / "match.mjson").read_text().count("start_kyoku")
    assert not read.problems


def test_a_checkpoint_of_0_2_resumes(tmp_path, capsys, monkeypatch):
    monkeypatch.delenv("MJLAB_QUIET", raising=False)
    path = Path(shutil.copy(LATER / "checkpoint.json", tmp_path))
    job = chances_job(1e7, 9, "all", 3, 27)
    assert (chunks.run(job, checkpoint=path).counts == chunks.run(job).counts).all()
    assert "Resuming after" in capsys.readouterr().err


def test_a_ledger_of_0_2_keeps_its_entries(tmp_path):
    ledger = Path(shutil.copy(LATER / "dot-mjlab.json", tmp_path / ".mjlab.json"))
    before = json.loads(ledger.read_text())["files"]
    (tmp_path / "00-start-here.ipynb").write_text("edited")
    handed = dict(hand_out(tmp_path, dict.fromkeys(before, b"new")))
    assert [path.name for path, ours in handed.items() if not ours] == ["00-start-here.ipynb"]
    assert json.loads(ledger.read_text())["files"].keys() == before.keys()
