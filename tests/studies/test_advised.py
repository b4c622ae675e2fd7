"""The advice, seated among three `balanced` players on walls that no fit has seen."""

import functools

import numpy as np
import pandas as pd
import pytest
from sizes import full_only

from mjlab import advise, estimate, ruleset
from mjlab.decisions.aims.plans import plan_for, typical_win
from mjlab.studies.rollouts import Rollouts, among_balanced

FRESH = 96
# At these sizes, its lead should be four or five errors.
HANDS = {"riichi": 4000, "mcr": 800, "zung_jung": 2000}


@functools.cache
def decisions(name, hands):
    """Each of the advice's decisions, in typical wins. A batch is a wall.

    The `result` is what `balanced` would make of the move, plus the hand's later advantages. They
    telescope, so its mean is that of the advice's own play, with far less luck in it.
    """
    rules, rows = ruleset(name), []
    rollouts, unit = Rollouts(rules, FRESH, 0), typical_win(rules.record, plan_for(rules))

    def move(seen):
        if seen.suggestion in ("win", "abort") or len(seen.options) == 1:
            return None
        advice = advise(seen, quick=True)
        row = advice.value_of(advice.best)
        rollouts.fork_at(session.engine.table)
        gain = rollouts.outcome(seen.code_of(advice.best)).gain
        advantage = 0 if advice.best == seen.suggestion else gain - rollouts.outcome().gain
        staked = rules.settings["match.start"] - seen.scores[seen.seat]
        amounts = np.array([row.ev, gain + staked, advantage]) / unit
        rows.append((int(session.loop["hand"]), row.folds, *amounts))
        return advice.best

    session = among_balanced(rules, move, FRESH)
    list(session.games(0, hands))
    made = pd.DataFrame(rows, columns=["hand", "folds", "forecast", "result", "advantage"])
    advantages = made.groupby("hand").advantage
    later = advantages.transform("sum") - advantages.cumsum()
    return made.assign(result=made.result + later, batch=made.hand // 4)


def test_better_forecasts_have_better_results():
    made = decisions("zung_jung", 48)
    assert made.forecast.corr(made.result) > 0.3


@full_only
@pytest.mark.parametrize(("name", "hands"), HANDS.items())
def test_the_advice_leads_balanced(name, hands):
    lead = estimate(decisions(name, hands), "advantage", per=None)
    assert lead.mean > 2 * lead.error


@full_only
@pytest.mark.parametrize(("name", "hands"), HANDS.items())
def test_its_mean_forecast_comes_true_within_a_tenth_of_a_win(name, hands):
    made = decisions(name, hands)
    assert made.result.mean() == pytest.approx(made.forecast.mean(), abs=0.1)


@full_only
@pytest.mark.parametrize(("name", "hands"), HANDS.items())
def test_a_pushs_result_rises_with_its_forecast_at_a_slope_within_a_fifth_of_one(name, hands):
    pushes = decisions(name, hands).query("not folds")
    assert np.polyfit(pushes.forecast, pushes.result, 1)[0] == pytest.approx(1, abs=0.2)
