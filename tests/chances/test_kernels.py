"""The kernels against plain twins of the rule and of the shuffle."""

import types

import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chi2
from sizes import size

from mjlab import simulate_chances, walls
from mjlab.chances import kernels
from mjlab.chances.lanes import store
from mjlab.hands.tiles import NAMES
from mjlab.runs.jit import inlined
from mjlab.runs.streams import streams


def plain_chances(wall, turns):
    """A row for each seat, a column for each event."""
    rows = []
    for seat in range(4):
        mine, theirs = {}, {}
        for place, tile in enumerate(wall[: 4 * turns]):
            (mine if place % 4 == seat else theirs).setdefault(tile, []).append(place // 4)
        kongs, pungs = [0, 0, 0], [0, 0]
        for tile, held in mine.items():
            last = max(theirs.get(tile, [-1]))
            if len(held) == 4:
                kongs[0] += 1
            elif len(held) == 3 and last > held[1]:
                kongs[1 if last > held[2] else 2] += 1
            elif len(held) == 3:
                pungs[0] += 1
            elif len(held) == 2 and last > held[1]:
                pungs[1] += 1
        rows.append([*kongs, sum(kongs), *pungs, sum(pungs)])
    return np.array(rows)


def plain_walls(deals, seed):
    generators = [np.random.SFC64() for _ in range(16)]
    for generator, state in zip(generators, streams(seed, 0, 16).T):
        generator.state = generator.state | {"state": {"state": state.copy()}}
    shuffled = []
    while len(shuffled) < deals:
        for generator in generators:
            words = generator.random_raw(136).tolist()
            for shift in (0, 16, 32, 48):
                wall, fair = [], True
                for tile, word in enumerate(words):
                    slot, rest = divmod((word >> shift) % 65536 * (tile + 1), 65536)
                    fair &= rest >= 65536 % (tile + 1)
                    wall.insert(slot, NAMES[tile // 4])
                if fair:
                    shuffled.append(wall)
    return shuffled[:deals]


def kernel_chances(wall, turns):
    places = np.argsort(wall, kind="stable") - kernels.SHIFT
    counts = np.full((28, 64), 99, np.int8)
    kernels.count(np.repeat(places[:, None], 64, axis=1).astype(np.int8), turns, counts)
    assert (counts == counts[:, :1]).all()
    return counts[:, 0].reshape(7, 4).T


@pytest.mark.parametrize("seed", [0, 1, 2**64 - 1])
def test_the_shuffle_is_its_plain_twin_on_numpys_generator(seed):
    deals = size(300, 5000)
    assert walls(deals, seed=seed) == plain_walls(deals, seed)


@pytest.mark.parametrize("turns", size([1, 2, 3, 4, 13, 18, 33, 34], range(1, 35)))
def test_sums_and_squares_are_those_of_the_plain_rule_on_the_same_walls(turns):
    deals = size(301, 3001)
    sums = np.zeros((2, 18, 7), int)
    for wall in walls(deals, seed=turns):
        hands = (plain_chances(wall, turns) == np.arange(18)[:, None, None]).sum(axis=1)
        sums += [hands, hands**2]
    assert (kernels.simulate(streams(turns, 0, 16), deals, turns) == sums).all()


@pytest.mark.parametrize("deals", [1, 2, 57, 63, 64, 65, 128, 129])
def test_a_part_of_a_batch_counts_just_the_deals_asked_for(deals):
    chances = np.concatenate([plain_chances(wall, 34) for wall in walls(deals)])
    expected = (chances == np.arange(18)[:, None, None]).sum(axis=1)
    assert (simulate_chances(deals).counts.to_numpy() == expected).all()


def crafted(mine, theirs):
    """Seat 0 takes `mine` copies of kind after kind; the others get the rest in some order."""
    hand = [kind for kind in range(34) for _ in range(mine)][:34]
    rest = [kind for kind in range(34) for _ in range(4 - hand.count(kind))]
    rest = theirs(rest)
    return [tile for turn in range(34) for tile in (hand[turn], *rest[3 * turn : 3 * turn + 3])]


EXTREMES = {
    "eight concealed kongs": (crafted(4, list), 0, 8),
    "eleven melded kongs": (crafted(3, lambda rest: rest[11:] + rest[:11]), 1, 11),
    "eleven concealed pungs": (crafted(3, list), 4, 11),
    "sixteen melded pungs": (crafted(2, lambda rest: rest[34:] + rest[:34]), 5, 16),
    "nothing": (sorted(list(range(34)) * 4), 6, 0),
}


@pytest.mark.parametrize("name", EXTREMES)
def test_walls_too_rare_to_be_shuffled(name):
    wall, column, most = EXTREMES[name]
    assert plain_chances(wall, 34)[0, column] == most
    for seat in range(4):
        turned = np.roll(np.reshape(wall, (34, 4)), seat, axis=1).ravel().tolist()
        for turns in (12, 33, 34):
            assert (kernel_chances(turned, turns) == plain_chances(turned, turns)).all()


@given(st.permutations(list(range(34)) * 4), st.integers(1, 34))
def test_any_wall(wall, turns):
    assert (kernel_chances(wall, turns) == plain_chances(wall, turns)).all()


def test_each_bounded_draw_is_exactly_uniform_over_all_65536_values():
    @inlined
    def rigged(a, b, c, counter):
        # One tile gets the bits in `a`. The others get all ones, which no bound drops.
        return a | (0 if counter == 0 else -1), a, b, c, counter + np.uint64(1)

    source = kernels._draw.__wrapped__
    draw = inlined(types.FunctionType(source.__code__, source.__globals__ | {"step": rigged}))

    @numba.njit
    def outcomes(values, tile, state, slots, dropped, seen):
        for row in range(len(values)):
            for stream in range(16):
                state[0, stream] = values[row, stream]
            state[3, 0] = -tile
            store(dropped, 0, draw(state, slots))
            for lane in range(64):
                seen[slots[tile, lane] + 65] += dropped[0, lane] == 0

    values = np.arange(65536, dtype=np.uint16).view(np.uint64).reshape(-1, 16)
    space = np.zeros((4, 16), np.uint64), np.zeros((136, 64), np.int8), np.zeros((1, 64), np.int8)
    for n in range(1, 137):
        seen = np.zeros(256, int)
        outcomes(values, n - 1, *space, seen)
        assert seen.tolist() == [65536 // n] * n + [0] * (256 - n)


def test_every_kind_is_as_likely_in_every_place():
    deals = size(5000, 100_000)
    shuffled = np.array(walls(deals, seed=5))
    seen = np.array([(shuffled == name).sum(axis=0) for name in NAMES])
    # Places are drawn without replacement, which widens the statistic by 136 / 135.
    statistic = ((seen - deals / 34) ** 2 / (deals / 34)).sum() * 135 / 136
    assert 0.001 < chi2.cdf(statistic, 33 * 135) < 0.999
