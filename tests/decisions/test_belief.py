from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sizes import size

from mjlab import danger, play, position
from mjlab.decisions.danger.belief import FACTORS, SHAPES, Belief, believe
from mjlab.decisions.danger.models import fitted, record_of
from mjlab.game.seat_view import meld_of
from mjlab.game.state import DRAWN, KIND_OF, Public
from mjlab.hands.notation import tiles
from mjlab.hands.tiles import NAMES, kind
from mjlab.studies.fits.forecasts import beliefs, observe

RIICHI = fitted()["riichi"]


def hypotheses(f, public, counts, seat):
    """Every way of waiting, as its shape, its weight and the kinds that it waits on."""
    unseen = 4 - public["seen"].astype(int) - counts
    usual, turns = 34 / unseen.sum(), public["riichi"][seat] or public["river_sizes"][seat]
    river = KIND_OF[public["rivers"][seat, :turns]].tolist()
    from_hand = [t for t in range(turns) if not public["marks"][seat, t] & DRAWN]
    last = {river[t] for t in from_hand[-1:]}
    early, late = set(river[:6]) - last, {river[t] for t in from_hand if t >= 6} - last
    suits = Counter(k // 9 for k in early | late | last if k < 27)
    melds = [meld_of(code) for code in public["melds"][seat, : public["meld_sizes"][seat]].tolist()]
    claimed = {kind(meld.tiles[0]) // 9 for meld in melds if meld.claimed} - {3}
    flush = len(claimed) == 1 and public["claims"][seat] > 1
    suited = [k // 9 for k in river if k < 27]
    before = [*suited, *claimed].index(min(claimed)) if len(claimed) == 1 else 0

    def hold(k):
        inward = k + int(np.sign(4 - k % 9))
        applies = {
            "holds_dora": public["dora"][k] > 0,
            "holds_early": k in early,
            "holds_late": k in late - early,
            "holds_last": k in last,
            "holds_beyond_early": k < 27 and inward != k and inward in early,
            "off_suit": k < 27 and flush and k // 9 not in claimed,
            "off_river_suit": (k < 27 and k // 9 not in claimed) * np.clip(before - 3, 0, 7) / 5,
            "suit_discarded": (suits[k // 9] - suits.total() / 3) * (k < 27),
        }
        return unseen[k] * usual * np.prod([f[name] ** float(n) for name, n in applies.items()])

    def sort(form, k):
        name = "honor" if k >= 27 else {0: "terminal", 8: "terminal", 1: "two", 7: "two"}.get(k % 9)
        return f[f"{form}_{name}"] if name else 1

    held = [hold(k) for k in range(34)]
    pairs = [held[k] * max(unseen[k] - 1, 0) * usual * sort("pair", k) for k in range(34)]
    for k in range(34):
        yield "single", held[k] * sort("single", k), [k]
        yield "other", (1 + unseen[k]) ** 2, [k]
    for a, b in combinations(range(34), 2):
        yield "two_pairs", pairs[a] * pairs[b], [a, b]
    for start in 0, 9, 18:
        suit = range(start, start + 9)
        for k in suit[:8]:
            waits = [w for w in (k - 1, k + 2) if w in suit]
            yield "two_sided" if len(waits) == 2 else "edge", held[k] * held[k + 1], waits
        for k in suit[:7]:
            bait = {k - 2, k + 4} & set(suit) & (last | late)
            yield "closed", held[k] * held[k + 2] * (f["trap"] if bait else 1), [k + 1]
        for k in suit[1:4]:
            yield "three_sided", np.prod(held[k : k + 5]), [k - 1, k + 2, k + 5]


def plain_belief(f, furiten, public, counts, seat):
    waits, shapes = np.zeros(34), dict.fromkeys(SHAPES, 0)
    discarded, passed = int(public["discarded"][seat]), int(public["passed"][seat])
    for shape, weight, kinds in hypotheses(f, public, counts, seat):
        weight *= f[shape]
        for k in kinds:
            if discarded >> k & 1:
                weight *= 0 if furiten else f["waits_discarded"]
            if passed >> k & 1:
                weight *= 0 if furiten and public["riichi"][seat] else f["waits_passed"]
            if counts[k]:
                weight *= f["waits_held"]
            if public["claims"][seat] and NAMES[k][0] in "19" and k < 27:
                weight *= f["open_terminal"]
            if public["claims"][seat] and k >= 27:
                weight *= f["open_honor"]
        waits[kinds] += weight
        shapes[shape] += weight
    total = sum(shapes.values())
    return waits / (total + f["doubt"] * waits), np.array(list(shapes.values())) / total


@pytest.fixture(scope="module", params=["riichi", "zung_jung"])
def found(request):
    return observe(play(request.param, "fast", 30, seed=7, record=True).games)


@settings(derandomize=True, max_examples=size(60, 600), deadline=None)
@given(st.integers(0, 2**32))
def test_the_kernel_agrees_with_a_list_of_hypotheses(found, seed):
    random = np.random.default_rng(seed)
    factors = dict(zip(FACTORS, np.exp(random.normal(size=len(FACTORS)))))
    one = found.rows(random.integers(len(found.seats), size=1))
    belief = beliefs(record_of(RIICHI | {"factor": factors}), one)[0]
    waits, shapes = plain_belief(factors, one.furiten, one.publics[0], one.counts[0], one.seats[0])
    assert belief["waits"] == pytest.approx(waits, rel=1e-8, abs=1e-14)
    assert belief["shapes"] == pytest.approx(shapes, rel=1e-8, abs=1e-14)


@pytest.mark.parametrize("name", fitted())
def test_chances_lie_within_zero_and_one(found, name):
    believed = beliefs(record_of(fitted()[name]), found)
    for field in "ready", "waits", "shapes":
        assert 0 <= believed[field].min() <= believed[field].max() <= 1
    assert believed["shapes"].sum(axis=1) == pytest.approx(1)
    assert (believed["stake"] > 0).all()


def test_a_tile_called_certainly_safe_never_wins(found):
    safe = beliefs(record_of(RIICHI), found)["waits"] == 0
    assert safe.any() == bool(found.furiten)
    assert not found.costs[safe].any()


def waits(river, *, passed="", seen="", rules="riichi", shapes=SHAPES):
    """The chance of each wait, for an East who declared with the last tile of this river."""
    public, belief = Public(), Belief()
    river, passed, seen = ([kind(name) for name in tiles(text)] for text in (river, passed, seen))
    public["rivers"][0, : len(river)], public["river_sizes"][0] = river, len(river)
    public["riichi"][0] = len(river) * (rules == "riichi")
    public["discarded"][0], public["passed"][0] = (sum(1 << k for k in x) for x in (river, passed))
    np.add.at(public["seen"], river + passed + seen, 1)
    model = record_of(fitted()[rules])
    for shape in set(SHAPES) - set(shapes):
        model["factor"][shape] = 0
    believe(model, int(rules == "riichi"), public, np.zeros(34, np.uint8), 0, belief)
    return dict(zip(NAMES, belief["waits"]))


def test_discarded_and_passed_tiles_are_safe():
    chances = waits("4m12z", passed="8s")
    assert {name for name, chance in chances.items() if chance == 0} == {"4m", "1z", "2z", "8s"}


def test_suji_follow():
    chances = waits("4m12z")
    assert 0 < chances["1m"] < chances["1p"] / 2
    assert 0 < chances["7m"] < chances["7p"]


def test_half_a_suji_is_not_a_whole_one():
    none, half, whole = (waits("12z", passed=text)["5p"] for text in ("", "8p", "28p"))
    assert none > half > whole > 0


def test_walls_follow():
    free, three, four = (waits("12z", seen=text)["9s"] for text in ("", "888s", "8888s"))
    assert free > three > four > 0


def test_suji_and_walls_rule_out_just_the_two_sided_waits():
    chances = waits("4m12z", passed="8p", seen="8888s", shapes=["two_sided"])
    safe = {name for name in NAMES[:27] if chances[name] == 0}
    assert safe == {"1m", "4m", "7m", "8p", "9s"}


def test_an_honor_is_safer_with_each_copy_seen():
    chances = [waits("12z", seen="7z" * copies)["7z"] for copies in range(5)]
    assert all(np.diff(chances) < 0)


def test_without_furiten_a_discard_is_only_evidence():
    chances = waits("4m12z", rules="zung_jung")
    assert 0 < chances["4m"] < chances["4p"]


def test_against_a_riichi_a_live_honor_that_one_holds_is_safer_than_a_terminal_without_suji():
    frame = danger(position("12356789m15p459s7z", rivers={"W": "1z 2z 2s 8p 3z 6m!"})).frame
    assert frame.West["7z"] < frame.West["1p"]


def test_a_flush_is_read_from_the_river():
    def stake(river):
        table = {"rivers": {"W": river}, "melds": {"W": "[345s]"}}
        return danger(position("12356789m5p45699s", "zung_jung", **table)).opponents.stake["West"]

    assert stake("4m 6p 2m 7p 3p 8m 1z") > 1.5 * stake("4m 6p 2s 7p 3p 8s 1z")


def test_a_riichi_flush_is_read_although_its_suit_has_begun_to_overflow():
    def stake(river):
        table = {"rivers": {"N": river}, "melds": {"N": "[666z] [222p]"}}
        return danger(position("40699m 456p 06s 555z", **table)).stakes.North["9p"]

    flush = stake("7z 4z 8s 7m 7s 3s 8m 3m 1m 2s 3s 2s 7p 5p")
    assert flush > 1.5 * stake("7z 4z 8s 7p 7s 3s 8m 3p 1m 2s 3s 2s 7m 5m")


def test_a_riichi_costs_more_on_its_first_turn_and_with_more_dora_unseen():
    def stake(river, indicators):
        seen = position("12356789m5p45699s", rivers={"W": river}, indicators=indicators)
        return danger(seen).opponents.stake["West"]

    assert stake("1z 9p 6m!", "8s") > 1.2 * stake("1z 9p! 6m", "8s")
    assert stake("1z 9p 6m!", "8p") < stake("1z 9p 6m!", "1p") > stake("1z 9p 6m!", "8s")


def test_an_unknown_river_is_as_long_as_the_wall_says():
    def ready(left):
        seen = position("12356789m5p45699s", "zung_jung", rivers={}, left=left)
        return danger(seen).opponents.ready.mean()

    assert ready(68) < 0.02 and 0.2 < ready(30) < 0.7
