"""Each check against right answers written in other ways, and against plausible wrong ones."""

import inspect
import json
import re
from collections import Counter
from fractions import Fraction
from math import comb, log, log2, log10, prod, sqrt
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import binom

import mjlab
from mjlab import card, count, match, points, ruleset, scale, simulate_chances, study
from mjlab.decisions.cfr import solve
from mjlab.decisions.miniature import Miniature
from mjlab.rules.patterns import Pattern
from mjlab.show import (
    chances,
    combining,
    danger,
    design,
    difficulty,
    equilibria,
    heuristics,
    jokers,
    learning,
    offers,
    rebalancing,
    records,
    scales,
    start,
    value,
    variants,
)
from mjlab.show import points as prices
from mjlab.studies.review import review
from mjlab.studies.thumb import best, choices, honors_last, nearest

TRIPLES = 34 * comb(34, 3) * 102 / comb(136, 4)
DRAGONS = "5z", "6z", "7z"
RAREST = 12_859_078_207_674 / 3906
ODD, ZUNG_JUNG = Pattern("odd", "hand.tiles.only('13579')"), ruleset("zung_jung")
OVERCOUNT = (
    4**3
    * comb(22, 9)
    / comb(136, 9)
    * comb(136, 22)
    / sum(comb(3, n) * 4 ** (3 - n) * comb(124, 13 - n) for n in range(4))
)


def keep_dragons(seen):
    if seen.suggestion in DRAGONS and list(seen.hand).count(seen.suggestion) == 1:
        return best(nearest(seen), lambda one: not (one.lone_honor and one.move in DRAGONS))


def keep_dragons_at_any_cost(seen):
    if seen.suggestion in DRAGONS:
        return best(choices(seen), lambda one: (one.move not in DRAGONS, one.shanten))


def seven_pairs_offered(wall, anyones=True, too_many=5):
    own = list(wall[:13])
    for step, tile in enumerate(wall[13:49]):
        mine = step % 4 == 3
        pairs = [kind for kind in set(own) - {tile} if 2 <= own.count(kind) < too_many]
        if (anyones or mine) and tile in own and len(pairs) >= 6:
            return True
        own += [tile] * mine
    return False


def house(minimum=10, **entry):
    return ZUNG_JUNG.derive(minimum=minimum, patterns={ODD: entry})


# For each check: right answers; and wrong ones, each with words of the remark that it gets.
CASES = {
    start.check_copies: ([6, 6.0, np.int64(6)], [(2, "kinds"), (8, "holds"), (3, "Either end")]),
    start.check_waits: (
        ["1112345678999p", "3334567m 123p 789s"],
        [("23456m456p789s11z", "1m 4m"), ("1112345678999m1z", "14 tiles")],
    ),
    start.check_pairs: (
        [lambda t: set(Counter(t).values()) == {2}, lambda t: all(t.count(x) == 2 for x in t)],
        [
            (lambda t: len(set(t)) == 7, "111222m"),
            (lambda t: all(t.count(x) % 2 == 0 for x in t), "111133m"),
        ],
    ),
    start.check_hundred: (
        [("1112345678999p", "5p"), ("555z 666z 77z 123m 99s", "7z")],
        [
            (("123456s 99s 77z [789s]", "7z"), "scores 90"),
            (("123456s 99s 222s [789s]", "2s"), "raised"),
        ],
    ),
    chances.check_turn: ([17, 17.0], [(16, "just under half"), (34, "too high")]),
    chances.check_pairs: (
        [lambda wall, seat: sum(wall[seat::4].count(tile) == 2 for tile in set(wall))],
        [
            (lambda wall, seat: sum(n >= 2 for n in Counter(wall[seat::4]).values()), "got"),
            (lambda wall, seat: list(Counter(wall[0::4]).values()).count(2), "got"),
        ],
    ),
    prices.check_base: (
        [10 ** (log10(128) / log10(RAREST)), 1.665],
        [(128 / log10(RAREST), "take a root"), (128 ** (1 / log(RAREST)), "log10")],
    ),
    design.check_pattern: (
        [Pattern("odd", "hand.tiles.only('suited') & ~(hand.tiles & '2468')")],
        [
            (Pattern("odd", "hand.tiles.only('13579 honors')"), "too many"),
            (Pattern("odd", "hand.standard & hand.tiles.only('13579')"), "too few"),
            (lambda hand: hand.tiles.only("13579"), "@pattern"),
        ],
    ),
    design.check_house: (
        [house(value=100, excludes=["All Triplets"])],
        [
            (house(value=100), "still scores All Triplets"),
            (house(0, value=100, excludes=["all_triplets"]), "minimum is 0"),
            (house(value=80, excludes=["all_triplets"]), "scores 80"),
        ],
    ),
    value.check_ready_chance: (
        [lambda outs, unseen, n: 1 - prod(1 - outs / (unseen - made) for made in range(n))],
        [
            (lambda outs, unseen, n: 1 - (1 - outs / unseen) ** n, "one tile fewer"),
            (lambda outs, unseen, n: n * outs / unseen, "mean number"),
            (lambda outs, unseen, n: comb(unseen - outs, n) / comb(unseen, n), "every draw misses"),
        ],
    ),
    value.check_flip: (
        [("1345679p 456s 2399m", 17, 3)],
        [(("123456789m 23p 55s 1z", 1, 12), "both times"), (("1345679m 456p 2399s", 3, 3), "both")],
    ),
    value.check_exchange: (
        ["123456789m 234p 12z"],
        [("123456789m 23p 55s 1z", "takes it from"), ("123456789m 13p 55s 1z", "34.3% to 38.6%")],
    ),
    value.check_split: (
        ["3456p 4569s 789m 111z"],
        [("123456789m 23p 55s 1z", "under both"), ("1112345678999m 1z", "under both")],
    ),
    offers.check_seven_pairs: (
        [seven_pairs_offered],
        [
            (lambda wall: seven_pairs_offered(wall, anyones=False), "you say no"),
            (lambda wall: seven_pairs_offered(wall, too_many=3), "you say no"),
            (lambda wall: sum(n >= 2 for n in Counter(wall[:49]).values()) >= 7, "you say yes"),
        ],
    ),
    offers.check_overcount: (
        [OVERCOUNT, 1.27],
        [(1, "four times"), (4, "the few"), (1 / OVERCOUNT, "other way")],
    ),
    offers.check_harder: (
        ["Four Kongs"],
        [("four_identical_sequences", "easier"), ("all_simples", "Name")],
    ),
    rebalancing.check_nearest: (
        [lambda price, tiers: sorted(tiers, key=lambda tier: price / tier + tier / price)[0]],
        [
            (lambda price, tiers: min(tiers, key=lambda tier: abs(tier - price)), "5.8"),
            (lambda price, tiers: min(tiers, key=lambda tier: tier / price), "it gave 1"),
        ],
    ),
    rebalancing.check_pinned: (
        [12, 12.0],
        [(10, "no tier"), (8, "Concealed Hand too"), (4, "would lose")],
    ),
    rebalancing.check_lowers: (
        [ruleset("mcr").derive(patterns={"Fully Concealed Hand": 1})],
        [(ruleset("mcr"), "Drawn it scores"), ({"concealed_hand": 6}, "Give a rule set")],
    ),
    chances.check_triples: (
        [TRIPLES, round(TRIPLES, 3), 34 * Fraction(comb(4, 3) * comb(132, 31), comb(136, 34))],
        [
            (TRIPLES / 34, "one kind"),
            (34 * comb(34, 3) / comb(136, 3), "fourth"),
            (TRIPLES / 102, "102 places"),
        ],
    ),
    scales.check_steps: (
        [scale(then="2 5/2 2", tiers=7), scale(steps="2", then="2.5 2 2")],
        [(scale(then="2 2 5/2"), "[1, 2, 4, 10"), (scale(steps="2 5/2 2"), "repeat")],
    ),
    scales.check_fan: ([16, 4 + 2 * log2(1024 / 16)], [(20, "first four"), (17, "0 fan")]),
    scales.check_worst: (
        [sqrt(1.5), 1.225, 6 / sqrt(24)],
        [(1.5, "whole step"), (1.25, "in ratio")],
    ),
    prices.check_worth: (
        [24 ** log2(10), 38_500],
        [(2 ** log10(24), "forward"), (10 ** log(24), "base 2")],
    ),
    combining.check_independent: (
        [2, 2.0],
        [(4, "pair's score"), (1, "higher"), (10, "difficulty")],
    ),
    combining.check_fair: (
        [lambda a, b, share: share <= 10 ** -log2(1 + b / a)],
        [
            (lambda a, b, share: share <= 0.1, "fair(40, 5"),
            (lambda a, b, share: a + b <= b * points(1 / share), "gave"),
        ],
    ),
    difficulty.check_bound: ([272, -1000 / log(0.025)], [(1000, "37%"), (1 / 271.6, "frequency")]),
    danger.check_wall: (
        [0.25, Fraction(1, 4)],
        [(25, "percentage"), (0.75, "gone"), (4, "16 ways")],
    ),
    danger.check_break_even: (
        [0.085],
        [(8.5, "percentage"), (832 / 3900, "free"), (1332 / 3900, "−500")],
    ),
    danger.check_double_suji: (
        [(3, 5), [5, 3], {3, 5}, "3-5", "35m"],
        [((2, 3), "furiten"), ((4, 4), "pair"), (4, "two ranks")],
    ),
    heuristics.check_quiet: (
        [lambda seen: seen.suggestion[-2:] if "riichi" in seen.suggestion else None],
        [(lambda seen: seen.suggestion, "riichi"), (lambda seen: seen.suggestion[-2:], "it plays")],
    ),
    heuristics.check_dragons: (
        [keep_dragons],
        [
            (lambda seen: None, "lets the"),
            (honors_last, "it plays"),
            (keep_dragons_at_any_cost, "farther"),
        ],
    ),
    learning.check_baseline: (
        ["noisier", " Noisier"],
        [("same", "single step"), ("faster", "larger"), ("worse", "one of")],
    ),
    learning.check_pairing: ([4, 1 / (1 - 0.75)], [(2, "margins"), (0.25, "other way")]),
    learning.check_worlds: ([59, 59.0], [(20, "on average"), (58, "Round up")]),
    variants.check_scale: (
        [lambda fan: 10 - 9 / (fan - 2) ** 4, lambda fan: fan + 100 * (fan > 3)],
        [
            (lambda fan: 2**fan, "decides"),
            (lambda fan: fan, "only 4.3"),
            (lambda fan: min(2**fan, 64), "adds nothing"),
        ],
    ),
    variants.check_tenfold: (["same", "SAME"], [("more", "every other"), ("less", "one of")]),
    variants.check_close_match: (
        [np.array([[3, -1, -1, -1], [-1, 3, -1, -1], [-1, -1, 3, -1]])],
        [
            ([[3, -1, -1, -1]] * 3, "same player"),
            ([[3, 0, 0, 0]] * 3, "adding to 0"),
            ([[30, -10, -10, -10], *[[-1, 3, -1, -1]] * 2], "83%"),
        ],
    ),
    jokers.check_dealt: (
        [0.5198],
        [
            (52, "percentage"),
            (13 * 8 / 152, "mean"),
            (0.48, "none"),
            (1 - (18 / 19) ** 13, "fewer"),
        ],
    ),
    jokers.check_weathervane: ([4 * 4 * 6 * 4 * 4], [(23, "Multiply")]),
    records.check_unlucky: (["Unlucky"], [("bug", "ended"), ("cheap", "hidden")]),
    records.check_surprise: (
        [1 - binom.cdf(14, 500, 0.02)],
        [(binom.pmf(15, 500, 0.02), "exactly"), (binom.sf(15, 500, 0.02), "16 or more")],
    ),
}


def assert_checks(check, rights, wrongs):
    def judge(answer):
        several = len(inspect.signature(check).parameters) > 1
        return check(*answer) if several else check(answer)

    for answer in rights:
        assert judge(answer), judge(answer)
    for answer, words in wrongs:
        verdict = judge(answer)
        assert verdict.outcome == "Not yet" and words in verdict.remark, verdict


@pytest.mark.parametrize("check", CASES, ids=lambda check: check.__name__)
def test_a_check_names_the_mistake(check):
    assert_checks(check, *CASES[check])


def test_an_interval_must_be_computed():
    run = simulate_chances(10_000, seed=5)
    low, high = (end.concealed_kong[1] for end in run.interval())
    assert chances.check_interval(5, round(low, 4), round(high, 4))
    assert not chances.check_interval(5, True, True) and not chances.check_interval(6, low, high)
    assert "the estimate" in chances.check_interval(5, run.frame.concealed_kong[1], high).remark


def test_checks_on_counts():
    a, b = count("all_simples"), count("all_triplets")
    both = count("all_simples", "all_triplets")
    right = (both / b) / (a / count())
    assert_checks(combining.check_lift, [right], [(1 / right, "other way"), (both / b, "a share")])
    exact = points(count() / count("pure_straight", "pure_one_suit"))
    assert_checks(prices.check_straight, [32, 32.0], [(exact, "nearest tier"), (40, "MCR pays")])


def test_checks_on_studies():
    rate = study("chasing").rate["pure_one_suit"]
    wrongs = [(16 * rate, "mean number"), ((1 - rate) ** 16, "none")]
    assert_checks(difficulty.check_chase, [binom.sf(0, 16, rate)], wrongs)
    fold = study("heuristics").trials["fold_when_far", "riichi"]
    ratio = (fold.high - fold.low) / 20
    wrongs = [(fold.hands * ratio, "four times"), (fold.hands * (2 * ratio) ** 2, "half")]
    assert_checks(heuristics.check_patience, [round(fold.hands * ratio**2, -3)], wrongs)


def test_checks_on_offers():
    hard = [mjlab.difficulty(ODD, "offers", shapes=s) for s in ("standard", "zung_jung")]
    right = 2 ** log10(hard[0] / hard[1])
    wrongs = [(1 / right, "worth more"), (hard[0] / hard[1], "apply the law")]
    assert_checks(design.check_shapes, [round(right, 2)], wrongs)

    seen = study("ordinary")["zung_jung"]
    played = seen.wins / seen.shown["pure_one_suit"]
    offered, counted = (
        mjlab.difficulty("pure_one_suit", by, shapes="zung_jung")
        for by in ("offers", "combinations")
    )
    wrongs = [(offered / played, "other way"), (played / counted, "by combinations")]
    assert_checks(difficulty.check_against_offers, [round(played / offered, 2)], wrongs)


def test_checks_on_equilibria():
    turns = solve(Miniature(furiten=False)).frame
    wrongs = [(turns.deals_in.sum(), "less often"), (turns.deals_in.mean(), "share of discards")]
    assert_checks(equilibria.check_deal_ins, [round(turns.reached @ turns.deals_in, 3)], wrongs)

    solved = solve()
    game, greedy = solved.game, solved.game.greedy()
    greedys = game.gain(greedy, solved.strategy)
    wrongs = [(greedys, "greedy player's"), (game.exploitability(greedy), "best reply's")]
    assert_checks(equilibria.check_greedy, [-greedys], wrongs)

    last = study("standoff").game(lead=6000)
    riichi, push = last.equilibrium()
    change = np.subtract(last.values(riichi, [1, 1, 0, 0]), last.values(riichi, push))
    wrongs = [(change[1], "other way"), (change[0], "declarer")]
    assert_checks(equilibria.check_points_player, [-change[1]], wrongs)


def test_a_card_of_ones_own(tmp_path):
    def card_of(line):
        (path := tmp_path / "mine.toml").write_text(f'[lines]\nMine = "{line}"')
        return card(path)

    wrongs = [(card_of("111a 44a 77a 22b 55b 8b FF"), "raise its count"), (tmp_path, "card(path)")]
    assert_checks(jokers.check_line, [card_of("123456789a NEWS F")], wrongs)


def test_the_costs_of_a_review():
    mine = review(match("riichi", "fast", seed=1), most=3)
    costs = mine.frame.sort_values("cost", kind="stable")
    wrongs = [
        ((mine, costs.cost.sum()), "every decision"),
        ((mine, costs.cost.max()), "one hand's"),
    ]
    right = costs.drop_duplicates("hand", keep="last").cost.sum()
    assert_checks(records.check_once_a_hand, [(mine, right)], wrongs)


def test_every_check_in_a_notebook_is_tried_here():
    here, called = Path(__file__).read_text(encoding="utf-8"), set()
    for path in Path(__file__).parents[2].glob("notebooks/*.ipynb"):
        cells = json.loads(path.read_text(encoding="utf-8"))["cells"]
        called |= {name for cell in cells for name in re.findall(r"show(\.check_\w+)", str(cell))}
    assert len(called) > 40 and not [name for name in called if name not in here]
