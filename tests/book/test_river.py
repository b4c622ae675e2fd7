import pytest
from chapters import assert_checks, assert_explores

from mjbook import river
from mjlab import danger


def test_a_watched_seat_declares_and_is_then_ready():
    turns = river.watch(1)
    for turn, (seen, opponent, waits) in turns.items():
        assert seen.seat != opponent and len(seen.rivers[opponent]) == turn
        assert waits or opponent not in seen.riichi
    assert opponent in seen.riichi and not turns[1].waits


def test_suji_needs_every_side_that_a_tile_has():
    names = "1m", "4m", "7m", "1p", "1z"
    assert [name for name in names if river.is_suji(name, {"4m", "4z"})] == ["1m", "7m"]
    assert not river.is_suji("4m", {"1m"}) and river.is_suji("4m", {"1m", "7m"})


def test_the_bars_are_the_belief():
    watched = river.watch(1)[12]
    bars = sorted(river.plot_belief(watched).axes[1].patches, key=lambda bar: bar.get_x())
    chances = danger(watched.seen).frame[watched.opponent]
    assert [bar.get_height() for bar in bars] == pytest.approx(chances[chances > 0].tolist())


def test_the_explorer_follows_the_turn():
    assert_explores(river.explore_belief)
    explorer = river.explore_belief()
    before, explorer.controls["turn"].value = explorer.out.value, 12
    assert "in riichi" in explorer.out.value and "in riichi" not in before


def test_the_checks():
    assert_checks(
        river.check_double_suji,
        [(3, 5), [5, 3], "3-5", "35m"],
        [((2, 3), "furiten"), ((4, 4), "pair"), (4, "two ranks")],
    )
    assert_checks(river.check_kabe, [2], [(1, "hold 2-4"), (4, "hold 1-2"), (7, "every shape")])
    lone = {(n,): {n} for n in range(1, 10)}
    old = {(n, n + gap): set() for gap in (1, 2) for n in range(1, 10 - gap)}
    wrongs = [(old, "missing"), (lone, "old shapes"), (old | lone | {(3,): {4}}, "twin")]
    assert_checks(river.check_lone_tiles, [old | lone], [*wrongs, (9, "a dict")])
