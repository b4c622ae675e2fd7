"""What every style owes the table, and that a new one is one file and one row."""

import pytest
from sizes import size

from mjlab import chaser, play, player, ruleset
from mjlab.game.moves import DISCARD, PASS
from mjlab.game.state import plainest
from mjlab.players import random
from mjlab.players.player import Style
from mjlab.players.registry import STYLES
from mjlab.runs.bits import lowest
from mjlab.runs.jit import aids, routine
from mjlab.runs.streams import streams


def quick(style):
    if style == "chaser":
        return chaser("all_triplets")
    return player(style, worlds=2, trust=0) if style == "search" else player(style)


@pytest.mark.parametrize("style", [*STYLES, "chaser"])
@pytest.mark.parametrize("rules", ["riichi", "classical", "taiwanese"])
def test_a_move_is_legal_changes_nothing_and_depends_only_on_the_view(rules, style):
    who, seen = quick(style), []
    play(rules, player(seen.append, base=who), size(3, 20), seed=4, workers=1)
    row = STYLES[who.style]
    assert len(seen) > 50
    for position in seen:
        # This memory and scratch have never met the real table.
        view, memory = position.view, row.prepare(position.rules, who, 4)
        view.scratch["stream"] = streams(0, 0, 1)[:, 0]
        move = row.move(view, memory)
        assert position.suggestion is not None and move in position.codes.values()
        assert move == position.suggested_code or style == "random"
        assert (view.public, view.own) == (position.public, position.own)


def test_a_new_style_is_one_row(monkeypatch):
    aids()  # chosen before the cache is taken away
    monkeypatch.setattr("mjlab.runs.kernel_cache.keep", lambda *_, **__: None)

    @routine
    def lowest_first(view, memory):
        discards = view.own.legal.discards
        return DISCARD | plainest(view.own, lowest(discards)) if discards else PASS

    monkeypatch.setitem(STYLES, "lowest", Style(random.prepare, lowest_first, 1000))

    def twin(position):
        return position.discards[0] if position.discards else "pass"

    rules = ruleset("zung_jung")
    compiled, plain = (
        play(rules, [who, "fast", "fast", "fast"], 20, record=True) for who in ("Lowest", twin)
    )
    assert [game.log.tolist() for game in compiled.games] == [g.log.tolist() for g in plain.games]
    assert compiled.sums("wins", 0).total == 0 < compiled.wins
