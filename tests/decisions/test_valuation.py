"""The quick parts of the valuation, against plain twins."""

import functools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mjlab import danger, play, player, ruleset
from mjlab.decisions.aims import screen
from mjlab.decisions.aims.absorption import Absorption, Need, chance_in_time
from mjlab.decisions.aims.plans import plan_for
from mjlab.decisions.aims.shortfall import Supply, shortfall
from mjlab.decisions.aims.tuned import USUAL_USEFUL
from mjlab.decisions.danger.belief import READ_AT, Belief, price_danger
from mjlab.decisions.danger.models import model_for
from mjlab.game.masks import layers_of, unseen_of
from mjlab.hands.readings import NONE
from mjlab.hands.tiles import SEATS
from mjlab.runs.jit import routine


@routine
def raced(plan, absorption, bound, free, hazard):
    return chance_in_time(plan, absorption, bound, free, hazard)


@routine
def tiles_of(view):
    return Supply(layers_of(view.own.counts), unseen_of(view.public, view.own))


@functools.cache
def positions(rules):
    seen = []
    play(rules, player(seen.append, base="balanced"), 6, seed=2, workers=1)
    return seen


needs = st.builds(Need, st.integers(0, 5), st.integers(1, 60), st.floats(1, 3))


@settings(derandomize=True, max_examples=100, deadline=None)
@given(needs, needs, st.floats(5, 40))
def test_the_race_is_its_recurrence(bound, free, hazard):
    plan, absorption = plan_for(ruleset("mcr")), Absorption()
    absorption["turns"], tuned = 18, plan["tuned"]
    later = (free.useful / USUAL_USEFUL[free.missing]) ** tuned["carry_over"]

    @functools.cache
    def chance(a, b):
        if a + b <= 0 or min(a, b) < 0:
            return float(a == b == 0)
        x = bound.useful if a == bound.missing else bound.useful * a / bound.missing
        x = x if a == bound.missing else min(x, USUAL_USEFUL[a])
        y = free.useful if b == free.missing else later * USUAL_USEFUL[b]
        speeds = [1 + tuned["claimed_win"]] * 2 if a + b == 1 else [bound.speed, free.speed]
        x, y = x * speeds[0] * (a > 0), y * speeds[1] * (b > 0)
        return (x * chance(a - 1, b) + y * chance(a, b - 1)) / (x + y + hazard)

    wanted = chance(bound.missing, free.missing)
    assert raced(plan, absorption, bound, free, hazard) == pytest.approx(wanted)


def test_layers_are_the_counts():
    for seen in positions("mcr"):
        held, unseen = tiles_of(seen.view)
        for layers, counts in (held, seen.hand.counts), (unseen, list(seen.unseen.values())):
            assert [sum(layer >> kind & 1 for layer in layers) for kind in range(34)] == [*counts]


@pytest.mark.parametrize("rules", ["riichi", "mcr", "hong_kong"])
def test_the_screens_count_never_overstates_what_an_aim_lacks(rules):
    plan, tight = plan_for(ruleset(rules)), 0
    for seen in [one for one in positions(rules) if not one.hand.melds][::12]:
        tiles = tiles_of(seen.view)
        for aim in plan["aims"][: plan["size"] : 3]:
            layers = zip(aim["counts"].tolist(), aim["needs"].tolist(), tiles.held)
            short = sum(max(n - (kinds & held).bit_count(), 0) for n, kinds, held in layers)
            missing = shortfall(seen.view, plan, aim, tiles).missing
            assert missing == NONE or short <= missing
            tight += 0 < short == missing <= screen.MOST_SHORT
    assert tight


def test_players_price_danger_as_users_see_it_once_the_rivers_can_be_read():
    costs, model, compared = np.zeros(34), model_for(ruleset("riichi")), 0
    for seen in positions("riichi"):
        rivers = [len(seen.rivers[seat]) for seat in SEATS if seat != seen.seat]
        melded = any(melds for seat, melds in seen.melds.items() if seat != seen.seat)
        usual = price_danger(seen.view, model, Belief(), costs)
        if not melded and min(rivers) >= READ_AT:
            assert costs == pytest.approx(danger(seen).frame.cost.to_numpy())
            compared += 1
        elif not melded and not seen.riichi and max(rivers) < READ_AT:
            assert usual == 0
    assert compared > 10
