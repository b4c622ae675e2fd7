import numpy as np
import pytest
from sizes import size

from mjlab import advise, danger, play, position
from mjlab.decisions.advice import advising
from mjlab.decisions.advice.evaluator import Asked, Evaluator
from mjlab.decisions.advice.rates import PERIOD, rates_for
from mjlab.decisions.danger.belief import CLASS_OF
from mjlab.game.replay import position_at, steps
from mjlab.hands.hand import Hand
from mjlab.hands.tiles import NAMES, kind

MIDDLE_GAME = {
    "E": "1z 9m 2z 8p 1s 3z 2m 9p",
    "S": "9m 1z 2z 9s 6z 7z 1m",
    "W": "9s 1p 3z 2z 8p 1m 7z",
    "N": "4z 1p 9p 5z 7z 8s 9m",
}


def discarding(rules, hands):
    """Every fourth position in which a seat is to discard."""
    for game in play(rules, "balanced", hands, seed=3, record=True).games:
        every = steps(game)
        for step in [n for n in range(1, len(every)) if every[n].move == "discard"][::4]:
            if (seen := position_at(game, step - 1, every[step].seat)).discards:
                yield seen


def test_of_two_useless_tiles_the_dangerous_one_goes_and_the_safe_one_stays():
    seen = position("234678m2378p99s3z5s", rivers=MIDDLE_GAME)
    advice = advise(seen)
    assert advice.best == "5s" and "keeps a safer tile for later" in advice.explain()
    assert advice.frame.deal_in["5s"] > advice.frame.deal_in["3z"]
    assert advise(seen, objective="win").best == "3z"


def test_a_later_cost_is_the_chance_of_a_new_threat_times_its_wait_and_its_stake():
    seen = position("234678m2378p99s3z5s", "zung_jung", rivers=MIDDLE_GAME)
    believed, rates = danger(seen), rates_for(seen.rules)
    ready, stake = believed.opponents.ready, believed.opponents.stake
    waits = believed.frame[ready.index] / ready
    plain = waits @ ((1 - ready) * rates["gets_ready"][7 // PERIOD] * stake)
    found = Evaluator(seen, 10, Asked(False, None, 1, 1, None)).outlook["later_costs"]
    assert found == pytest.approx(plain.to_numpy(), rel=0.05)


@pytest.mark.parametrize(
    "rules", size(["riichi", "hong_kong"], ["riichi", "hong_kong", "classical"])
)
def test_reordering_keeps_the_best_value_and_every_step_back(rules, monkeypatch):
    positions, changed = list(discarding(rules, size(4, 40))), 0
    after = [advise(seen, quick=True).frame for seen in positions]
    monkeypatch.setattr(advising, "reordered", lambda evaluator, rows: rows)
    for seen, new in zip(positions, after):
        old = advise(seen, quick=True).frame
        back = old.index[old.shanten > old.shanten.min()]
        assert new.loc[back].equals(old.loc[back])
        assert new.ev.max() == pytest.approx(old.ev.max())
        assert np.allclose(new.ev, new.gain - new.loss) and new.win.between(0, new.ready).all()
        changed += new.index[0] != old.index[0]
    assert 0 < changed < len(positions) / 2


def test_a_lone_guest_wind_goes_before_a_middle_tile_more_often(monkeypatch):
    random = np.random.RandomState(5)
    deals = [Hand.of(NAMES[n // 4] for n in random.permutation(136)[:14]) for _ in range(300)]
    firsts = [position(deal, rivers={}) for deal in deals if deal.counts[kind("4z")] == 1]

    def middle_tiles():
        return sum(CLASS_OF[kind(advise(seen, quick=True).best[-2:])] == 0 for seen in firsts)

    reordered = middle_tiles()
    monkeypatch.setattr(advising, "reordered", lambda evaluator, rows: rows)
    assert reordered < 0.75 * middle_tiles() and reordered < len(firsts) / 5
