"""The search of one wall, against the plain twin and on walls laid by hand."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from plain_offers import Twin
from sizes import size

from mjlab import ruleset, walls
from mjlab.chances.offers.given import offer_in
from mjlab.chances.offers.question import beyond_the_wall, question_of, read_setting
from mjlab.chances.offers.sampling import Sampler, offered, weighted_sample
from mjlab.chances.offers.search import Work
from mjlab.hands.hand import tiles
from mjlab.hands.tiles import NAMES
from mjlab.rules.patterns import Pattern, library

OWN = [
    "(hand.claims == 2) & hand.closed_wait & ~hand.only_wait",
    "hand.pung_wait & (hand.concealed_pungs.count - hand.claims == 1)",
    "(hand.winning_tile & 'terminals') & hand.pair.shifted(1).only('2') & hand.self_draw",
    "(hand.claims - 2) * (hand.chows.count - 3) < 0",
    "hand.before_win.times(3).count - hand.concealed_kongs.count",
    "hand.knitted_straight & hand.only_wait",
    "hand.seven_pairs & hand.only_wait & ~hand.self_draw",
]
PATTERNS = [pattern for pattern in library().values() if not beyond_the_wall(pattern)]
PATTERNS += [Pattern(f"own_{number}", text) for number, text in enumerate(OWN)]


def compare(rows, shapes, turns, claims=True):
    """Returns how many walls offered each pattern."""
    setting, rules = read_setting(shapes, turns, claims)
    twin = Twin(PATTERNS, rules.settings["shapes"], setting.sets, turns, claims)
    fast = {pattern.name: offered(question_of(pattern, setting), rows) for pattern in PATTERNS}
    for number, wall in enumerate(rows):
        assert {name for name in fast if fast[name][number]} == twin.offered(wall), wall.tolist()
    return {name: found.sum() for name, found in fast.items()}


@pytest.mark.parametrize(
    ("rules", "turns", "claims"),
    [("mcr", 9, True), ("riichi", 7, True), ("taiwanese", 6, True), ("zung_jung", 14, False)],
)
def test_the_twin_agrees_on_shuffled_walls(rules, turns, claims):
    seen = compare(walls(size(25, 400), seed=turns, array=True), rules, turns, claims)
    assert seen["any_hand"] > 0


@pytest.mark.parametrize(("rules", "turns"), [("mcr", 14), ("taiwanese", 13)])
def test_the_twin_agrees_on_long_hands(rules, turns):
    """Here most searches back up, and many begin again in another order."""
    seen = compare(walls(size(2, 12), seed=turns, array=True), rules, turns)
    assert seen["any_hand"] > 0


@pytest.mark.parametrize("name", ["any_hand", "edge_wait", "self_draw", "all_types"])
def test_the_longest_hand_takes_few_restarts(name):
    """Each doubles the steps, so this bounds the work without a clock."""
    question, work = question_of(library()[name], read_setting("taiwanese", 30)[0]), Work()
    steps = []
    for wall in walls(200, seed=1, array=True):
        offered(question, wall[None], work)
        steps.append(2 ** work["search"]["order"])
    assert np.mean(steps) < 16


@pytest.mark.parametrize("name", ["tile_hog", "pure_triple_chow"])
def test_a_long_hand_that_lacks_repeated_tiles_is_soon_dismissed(name):
    question, work = question_of(library()[name], read_setting("taiwanese", 24)[0]), Work()
    rows = walls(200, seed=1, array=True)
    steps = [2 ** work["search"]["order"] for row in rows if not offered(question, row[None], work)]
    assert steps and np.mean(steps) < 8


def test_the_twin_agrees_on_walls_that_offer_each_pattern_and_on_near_misses():
    """Shuffled walls would never reach the rare patterns."""
    setting, random = read_setting("mcr", turns=4)[0], np.random.default_rng(0)
    four_sets = [pattern for pattern in PATTERNS if pattern.name != "five_concealed_pungs"]
    wanted, rows, shown = four_sets[:: size(6, 1)], [], np.repeat(np.arange(34), 4)
    for pattern in wanted:
        chunks = (
            weighted_sample(Sampler(pattern, setting, True), 0, n, 5000).walls for n in range(200)
        )
        wall = next(found for found in chunks if len(found))[0]
        assert (np.bincount(wall[:29], minlength=34) <= np.bincount(shown)).all()
        rows.append(wall)
        for _ in range(size(2, 6)):
            swapped, two = wall.copy(), random.choice(29, 2, replace=False)
            swapped[two] = swapped[two[::-1]]
            rows.append(swapped)
    seen = compare(np.array(rows), "mcr", 4)
    assert all(seen[pattern.name] for pattern in wanted)


@given(st.integers(0, 2**32), st.integers(1, 14), st.sampled_from(PATTERNS))
def test_another_turn_or_claims_never_take_an_offer_away(seed, turns, pattern):
    rows = walls(50, seed=seed, array=True)
    alone, now, later = (
        offered(question_of(pattern, read_setting("mcr", *how)[0]), rows)
        for how in [(turns, False), (turns, True), (turns + 1, True)]
    )
    assert (alone <= now).all() and (now <= later).all()


def laid(dealt, *turns):
    """A wall from the dealt tiles and each turn's four: right, opposite, left and one's own."""
    return [name for text in (dealt, *turns) for word in text.split() for name in tiles(word)]


def test_a_chow_is_claimed_from_the_left_only_but_anyones_tile_wins():
    dealt = "12m 456p 789s 55z 66z 1z"
    from_left = offer_in(laid(dealt, "2z 3z 3m 4z", "5z 2z 3z 7z"), turns=2)
    assert (from_left.claims, from_left.winning) == ((15,), 17)
    assert from_left.hand == "456p789s55566z [123m]"
    assert offer_in(laid(dealt, "2z 3m 3z 4z", "5z 2z 3z 7z"), turns=2) is None
    assert offer_in(laid(dealt, "5z 2z 3z 4z", "3m 2z 3z 7z"), turns=2).winning == 17


def test_a_claim_needs_its_two_tiles_first():
    dealt, last = "123m 456p 789s 5z 1z 2z 3z", "1z 7z 7z 7z"
    assert offer_in(laid(dealt, "4z 4z 4z 5z", "5z 6z 6z 6z", last), turns=3).claims == (17,)
    assert offer_in(laid(dealt, "5z 4z 4z 5z", "4z 6z 6z 6z", last), turns=3) is None


@pytest.mark.parametrize(
    ("dealt", "first", "kong"),
    [
        ("555z 1z", "2z 3z 4z 5z", "concealed_kong"),
        ("555z 1z", "5z 3z 4z 2z", "melded_kong"),
        ("55z 1z 2z", "5z 3z 4z 5z", "melded_kong"),
    ],
)
def test_the_three_kongs_and_that_none_is_the_last_tile(dealt, first, kong):
    sets, wins = "123m 456p 789s ", "1z 7z 7z 7z"
    assert offer_in(laid(sets + dealt, first, wins), kong, turns=2).winning == 17
    assert offer_in(laid(sets + dealt, wins, first), kong, turns=2) is None


def test_a_hand_of_sixteen_kinds_may_use_the_earliest_of_their_64_tiles():
    dealt = "123456789m123456p1z"
    spare, others = laid(dealt) * 3, [name for name in NAMES if name not in laid(dealt)] * 4
    wall = laid(dealt)
    for place in range(120):  # the spare copies go where they can only win
        wall.append((spare if spare and place % 4 < 2 else others).pop())
    pattern = Pattern("dealt", f"hand.tiles.only('{dealt}')")
    assert offer_in(wall, pattern, shapes="taiwanese", turns=30).places[:16] == tuple(range(16))


def test_one_wall_may_be_names_or_kinds_and_is_checked():
    names, kinds = walls(1, seed=3)[0], walls(1, seed=3, array=True)[0]
    assert offer_in(names, turns=20) == offer_in(kinds, turns=20) is not None
    for wall, cause in [(names[:20], "49 tiles"), (["1m"] * 49, "five"), ([34] * 49, "0 to 33")]:
        with pytest.raises(ValueError, match=cause):
            offer_in(wall)
    assert len(offer_in(NAMES * 4, shapes=ruleset("taiwanese"), turns=30).places) >= 17
