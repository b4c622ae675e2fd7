"""The advice's forecasts against play-outs, on walls that no fit has seen."""

import numpy as np
import pandas as pd
import pytest
from sizes import size

from mjlab import advise, estimate, play, position, position_at, ruleset
from mjlab.game.replay import steps
from mjlab.rules.rulesets import SHIPPED
from mjlab.studies.rollouts import Rollouts, among_balanced
from mjlab.studies.solo import turns_of, walls_of

FRESH = 3125
RULES = {name: ruleset(name) for name in SHIPPED}
RULES["edited"] = ruleset("zung_jung").derive(minimum=10, patterns={"all_triplets": 50})
# Alone, one deal in seven wins, and an interval needs dozens of wins.
HANDS = {"played": 1000, "typed": 600, "alone": 500}
COLUMNS = ["batch", "shanten", "said_win", "said_gain", "win", "gain"]


def played_out(seen, move, seed, deals=4):
    """Wins and gain, with the hidden hands dealt afresh."""
    rollouts, came = Rollouts(seen.rules, seed, 0), {}

    def watch(_):
        if (deal := int(session.loop["hand"])) not in came:
            rollouts.fork_at(session.engine.table)
            came[deal] = rollouts.outcome(seen.code_of(move))[1:3]

    session = among_balanced(seen.rules, watch, seed, start=seen)
    list(session.games(0, deals))
    return np.mean(list(came.values()), axis=0)


def opposed(rules, hands, seed=FRESH, typed=False):
    """Discards from played hands. A typed one keeps only its own hand and the wall's length."""
    rows, random, rollouts = [], np.random.RandomState(seed), Rollouts(rules, seed, 0)

    def watch(seen):
        if seen.suggestion not in seen.discards or len(seen.options) < 2 or random.randint(8):
            return
        if typed:
            known = {key: seen.facts[key] for key in ("seat", "round", "indicators", "flowers")}
            seen = position(seen.hand, rules, rivers={}, left=seen.left, **known)
        advice = advise(seen)
        row = advice.value_of(advice.best)
        if advice.best.split()[-1] not in seen.discards or "kong" in advice.best:
            return
        if typed:
            came = played_out(seen, advice.best, len(rows))
        else:
            rollouts.fork_at(session.engine.table)
            came = rollouts.outcome(seen.code_of(advice.best))[1:3]
        rows.append((int(session.loop["hand"]), row.shanten, row.win, row.gain, *came))

    session = among_balanced(rules, watch, seed)
    list(session.games(0, hands))
    return pd.DataFrame(rows, columns=COLUMNS)


def alone(rules, hands, seed=FRESH):
    """A ready hand is held to what came. An earlier one is held to the first ready one's value.

    Without that, the mean gain turns on whether one limit hand happens to draw its last tile.
    """
    rows = []
    for number, wall in enumerate(walls_of(seed, 0, hands, (0,) * 34)):
        turns = list(turns_of(wall, 17, False, rules, "gain"))
        came = later = float(turns[-1].gain > 0), turns[-1].gain
        for turn in (turn for turn in reversed(turns) if turn.advice):
            row = turn.advice.value_of(turn.advice.best)
            rows.append((number, row.shanten, row.win, row.gain, *(later if row.shanten else came)))
            later = (row.win, row.gain) if row.shanten == 0 and row.win else later
    return pd.DataFrame(rows, columns=COLUMNS)


def misses(rows):
    """By shanten: each mean forecast ÷ what came, where it is beyond a quarter and the interval."""
    rows = rows.assign(shanten=rows.shanten.clip(upper=4))
    rows = rows[rows.groupby("shanten").batch.transform("nunique") >= 15]
    found = {}
    for name in "win", "gain":
        gap = estimate(rows, f"said_{name} - {name}", per=None, by="shanten")
        came = rows.groupby("shanten")[name].mean()[gap.index]
        out = (gap["mean"].abs() > 0.25 * came) & (gap["mean"].abs() > 3 * gap.error)
        found |= {(name, n): round(1 + gap["mean"][n] / came[n], 2) for n in gap.index[out]}
    return found


@pytest.mark.parametrize("setting", size(["played"], HANDS))
@pytest.mark.parametrize("name", size(["hong_kong"], RULES))
def test_mean_forecasts_are_within_a_quarter_at_each_shanten(name, setting):
    """The interval is of three errors, since this makes over two hundred comparisons."""
    if setting == "alone":
        rows = alone(RULES[name], HANDS[setting])
    else:
        rows = opposed(RULES[name], HANDS[setting], typed=setting == "typed")
    assert len(rows) > 50 and not misses(rows)


@pytest.mark.parametrize("name", size(["hong_kong"], RULES))
def test_no_high_forecast_is_twice_its_play_outs(name):
    """Each is played out with the hidden hands dealt afresh.

    `balanced` is quick, but may not follow the advice's plan. The advice plays the rest out itself.
    """

    def advised(seen):
        return advise(seen, quick=True).best

    def most_wins(seen, first, who, hands):
        table = [who, *["balanced"] * 3]
        ours = play(seen.rules, table, hands, start=seen, first=first, workers=1).frame.iloc[0]
        return ours.win_rate + 2 * ours.win_error

    games, found = play(RULES[name], "balanced", size(3, 30), seed=FRESH, record=True).games, {}
    for game in games:
        moves = [(n, step) for n, step in enumerate(steps(game)) if step.move == "discard"]
        for number, step in moves[5::7]:
            seen = position_at(game, number - 1, step.seat)
            advice = advise(seen)
            if (said := advice.value_of(advice.best).win) > 0.2:
                came = most_wins(seen, advice.best, "balanced", 200)
                if said > 2 * came:
                    came = most_wins(seen, advice.best, advised, 60)
                found[str(seen.hand)] = said / came
    assert found and not {hand: ratio for hand, ratio in found.items() if ratio > 2}
