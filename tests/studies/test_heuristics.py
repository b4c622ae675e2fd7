from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mjlab import danger, play, player, shanten, trial
from mjlab import position as position_of
from mjlab.hands.tiles import NAMES, SEATS, kind
from mjlab.studies import thumb


@pytest.fixture(scope="module", params=["riichi", "taiwanese"])
def seen(request):
    positions = []
    play(request.param, positions.append, 6, seed=3, workers=1)
    return positions


def after(position, move):
    counts = np.array(position.hand.counts, np.uint8)
    counts[kind(move.split()[-1])] -= 1
    return shanten(counts, position.rules)


def test_every_rule_plays_legally_and_takes_its_wins(seen):
    for position in seen:
        for rule in (*thumb.RULES_OF_THUMB, thumb.suji_traps):
            move = rule(position)
            assert move is None or (move in position.options and "win" not in position.options)


def test_choices_agree_with_the_public_shanten(seen):
    listed = [(position, thumb.choices(position)) for position in seen[::3]]
    assert any(among for _, among in listed)
    for position, among in listed:
        assert not among or among[0].move == position.suggestion
        assert [one.shanten for one in among] == [after(position, one.move) for one in among]


def test_folding_takes_the_safest_tile_and_only_when_far(seen):
    folds = [(position, move) for position in seen if (move := thumb.fold_when_far(position))]
    assert folds
    for position, move in folds:
        risk = danger(position).frame.iloc[:, :3].sum(axis=1).to_numpy()
        assert risk[kind(move)] <= min(risk[kind(one)] for one in position.discards) + 1e-5
        assert min(after(position, one) for one in position.discards) >= 2


@settings(derandomize=True, max_examples=50)
@given(st.sets(st.integers(0, 33)))
def test_suji_is_what_no_two_sided_wait_can_reach(river):
    waits = [{low, low + 3} for low in range(27) if low % 9 < 6]
    reached = set().union(*(pair for pair in waits if not pair & river))
    safe = set(range(27)) - reached - river
    assert thumb.suji(sum(1 << one for one in river)) == sum(1 << one for one in safe)


def test_following_the_base_gains_exactly_nothing_even_if_that_is_a_rule():
    base = player(thumb.never_claim)
    found = trial(lambda position: position.suggestion, "zung_jung", 400, base=base)
    assert (found.gain, found.low, found.high, found.wins, found.deal_ins) == (0, 0, 0, 0, 0)
    assert found.verdict == "no detectable difference"
    assert "&lt;lambda&gt;" in found._repr_html_()


def test_the_interval_is_that_of_the_walls():
    found = trial(thumb.never_claim, "classical", 400, seed=2)
    table = [thumb.never_claim, "fast", "fast", "fast"]
    games = play("classical", table, 400, seed=2, record=True, workers=1).games
    walls = np.reshape([game.gains[SEATS[game.turned]] for game in games], (-1, 4)).mean(axis=1)
    assert found.gain == pytest.approx(walls.mean())
    assert found.high - found.gain == pytest.approx(1.96 * walls.std(ddof=1) / 10, 1e-3)
    assert found.verdict == "costs"


@pytest.mark.parametrize(("rule", "hands"), [("fast", 400), (thumb.never_claim, 8)])
def test_bad_input_is_refused(rule, hands):
    with pytest.raises(ValueError, match=r"function|hands"):
        trial(rule, hands=hands)


def test_each_switch_does_what_it_says(seen):
    changed = set()
    for position in seen:
        among = {one.move: one for one in thumb.choices(position)}
        if not among:
            continue
        usual, least = among[position.suggestion], min(one.shanten for one in among.values())
        for rule in thumb.honors_last, thumb.least_needed, thumb.stay_flexible:
            made = among[rule(position) or usual.move]
            assert made.shanten == least
            changed |= {rule} if made != usual else set()
        flexible = among[thumb.stay_flexible(position)]
        assert flexible.useful.bit_count() >= usual.useful.bit_count()
        lone = [name for name, n in zip(NAMES[27:], position.hand.counts[27:]) if n == 1]
        if set(lone) & set(position.discards):
            assert thumb.honors_first(position).split()[-1] in lone
    assert {thumb.honors_last, thumb.least_needed} <= changed


def test_the_trapper_takes_the_wait_that_its_discard_hides():
    here = position_of("135m123456p789s11z", left=40)  # throwing 5m makes 2m look safe
    assert thumb.suji_traps(replace(here, suggested_code=here.code_of("riichi 1m"))) == "riichi 5m"


def test_a_rule_that_changes_a_handful_of_hands_gets_no_verdict():
    def passes_a_rare_win(seen):
        if "win" in seen.options and seen.offer in ("1m", "2m", "3m", "4m"):
            return "pass"

    found = trial(passes_a_rare_win, "zung_jung", 400)
    assert found.gain < 0 and found.verdict == "no detectable difference"
    assert "too few" in repr(found)
