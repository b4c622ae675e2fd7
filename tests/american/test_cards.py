import tomllib
from collections import Counter
from itertools import (
    chain,
    combinations,
    combinations_with_replacement,
    groupby,
    permutations,
    product,
)
from math import comb, prod
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import multivariate_hypergeom
from sizes import size

from mjlab import card
from mjlab.american import finishing
from mjlab.american.counting import count_hands, real_parts
from mjlab.american.lines import COPIES, JOKER, NAMES, rack, variants

PRACTICE = card()


def own(tmp_path, lines, head="version = 1"):
    (tmp_path / "own.toml").write_text(f"{head}\n[lines]\n{lines}\n", encoding="utf-8")
    return card(tmp_path / "own.toml")


def plain_missing(tiles, variant):
    """Put the tiles into the variant's places one by one, real ones first."""
    places = [(k, i >= variant.natural[k]) for k, n in enumerate(variant.need) for i in range(n)]
    for tile in sorted(tiles):
        fits = [p for p in places if (p[1] if tile == JOKER else p[0] == tile)]
        if fits:
            places.remove(fits[0])
    return len(places)


@pytest.mark.parametrize("jokers", [0, 3, 5, 8])
def test_counts_match_brute_force_on_a_small_set(jokers):
    found = variants("FF 111a 222a 333a 444a", slide=True) + variants("FFF 22a 333a 444a 555a")
    copies = [2, 3, 3, 2, 2] + [0] * 29 + [2]
    tiles = [k for k, n in enumerate(copies) for _ in range(n)] + [JOKER] * jokers
    near = [v for v in found if any(v.need[:9])]
    hands = Counter(combinations(tiles, 14))
    fits = {hand: sum(plain_missing(hand, v) == 0 for v in near) for hand in hands}
    assert count_hands(real_parts(found, copies))[jokers] == sum(hands[h] for h in hands if fits[h])
    assert (max(fits.values()) > 1) == (jokers >= 3)  # three can hide the group that differs


def spelt_out(entry):
    """Every filling of a line as it is written, by tile names, without the package's reader."""
    honors = dict(zip("ESWN0GR", (f"{n}z" for n in range(1, 8)))) | {"F": "F"}
    forms = entry["tiles"] if isinstance(entry["tiles"], list) else [entry["tiles"]]
    shifts = range(-8, 9) if entry.get("slide") else [0]
    for form, suits, shift in product(forms, permutations("mps"), shifts):
        groups = []
        for word in form.split():
            suit = dict(zip("abc", suits)).get(word[-1])
            for sign, run in groupby(word.rstrip("abc")):
                if sign == "D":
                    sign = {"m": "R", "p": "0", "s": "G"}[suit]
                groups.append((honors.get(sign) or f"{int(sign) + shift}{suit}", len(list(run))))
        if all(name in NAMES for name, _ in groups):
            fillings = [
                [[name] * (n - j) + ["J"] * j for j in range(n + 1 if n >= 3 else 1)]
                for name, n in groups
            ]
            yield from (tuple(sorted(chain(*hand))) for hand in product(*fillings))


def test_the_practice_card_matches_its_hands_spelt_out():
    text = Path(finishing.__file__).with_name("practice.toml").read_text()
    lines = {name: set(spelt_out(entry)) for name, entry in tomllib.loads(text)["lines"].items()}
    lines["Any line"] = set().union(*lines.values())
    ways = {
        hand: prod(comb({"F": 8}.get(t, 4), hand.count(t)) for t in set(hand) - {"J"})
        for hand in lines["Any line"]
    }
    for name, hands in lines.items():
        plain = [sum(ways[h] * comb(jokers, h.count("J")) for h in hands) for jokers in range(9)]
        assert list(PRACTICE.counts().loc[name]) == plain, name


def test_counts_known_by_formula():
    counts = PRACTICE.counts()
    assert counts.loc["Primes", 0] == 3 * 4 * 4
    assert set(counts.loc["Grand tour"]) == {6 * 4**13 * 8}
    assert counts.loc["Twin towers", 1] == 0 < counts.loc["Twin towers", 2]
    assert count_hands(real_parts(variants("NNNN EEEE SSSS WW")))[8] == comb(20, 12) * 6


def test_a_hand_on_two_lines_counts_once_on_the_card(tmp_path):
    twice = own(tmp_path, 'a = "NNNN EEEE SSSS WW"\nb = "ww ssss eeee nnnn"')
    assert len(twice.counts().drop_duplicates()) == 1
    assert list(twice.prices().points) == [1, 1]


def test_prices_double_for_each_tenfold_and_skip_the_impossible():
    prices = PRACTICE.prices(jokers=0)
    assert list(prices.index[prices.points.isna()]) == ["High five", "Twin towers"]
    assert np.allclose(np.log2(prices.points), np.log10(prices.one_in), equal_nan=True)


@settings(derandomize=True, deadline=None, max_examples=size(8, 100))
@given(st.integers(0, 10**6))
def test_distances_match_the_plain_twin(seed):
    hand = PRACTICE.deal(seed=seed)
    tiles = np.repeat(range(len(NAMES)), rack(hand)).tolist()
    found = PRACTICE.distances(hand)
    assert found.missing.is_monotonic_increasing
    for line in PRACTICE.lines:
        row = found.loc[line.name]
        assert row.missing == min(plain_missing(tiles, v) for v in line.variants)
        assert row.missing == sum(c.isdigit() or c == "F" for c in row.needs)


@pytest.mark.parametrize("seed", range(size(3, 30)))
def test_no_placing_of_the_jokers_leaves_more_ways_to_finish(seed):
    hand = PRACTICE.deal(seed=seed, jokers=0)
    tiles = np.repeat(NAMES, rack(hand)).tolist()[: 11 - seed % 3]
    hand = " ".join(tiles) + " J" * (13 - len(tiles))
    held = rack(hand)

    def ways(lacking):
        return prod(comb(COPIES[k] - held[k], n) for k, n in enumerate(lacking))

    for line, fit in zip(PRACTICE.lines, map(PRACTICE.fits(hand).get, PRACTICE.frame.index)):
        natural = next(v.natural for v in line.variants if list(v.need) == fit.need)
        gaps = np.add(fit.lacking, fit.spent)
        room = np.minimum(gaps, np.subtract(fit.need, natural))
        places = combinations_with_replacement(np.flatnonzero(room), sum(fit.spent))
        spends = [np.bincount(np.array(kinds, int), minlength=JOKER) for kinds in places]
        assert (fit.spent <= room).all()
        assert ways(fit.lacking) == max(ways(gaps - s) for s in spends if (s <= room).all())


@pytest.mark.parametrize(
    "typed",
    [
        "1M, 2M, 3M, 0s, E S W 0 G R f j j",
        "１２３m 5sr 東南西白發中 ＦＪＪ",
        "JFJ 123m5s 123567z",
        "一萬二萬三萬 5s ESW 0gr FJJ",
    ],
)
def test_a_hand_is_read_as_people_type_it(typed):
    assert rack(typed) == rack("123m 5s 123567z F JJ")


def test_jokers_go_to_the_hardest_gap_and_never_to_a_pair(tmp_path):
    mine = own(tmp_path, 'x = "NNNNN FFF EEEE WW"')
    row = mine.distances("4444z 1111z ff 3z 9m j").iloc[0]
    assert (row.missing, row.jokers_as, row.needs) == (2, "4z", "3z F")
    row = mine.distances("4444z 1111z FFF 3z JJ").iloc[0]
    assert (row.missing, row.needs, row.idle_jokers) == (1, "3z", 1)


def test_simulation_covers_the_exact_chance_of_one_variant(tmp_path):
    held = np.indices((5, 5, 9, 9)).reshape(4, -1).T
    east, north, flowers, jokers = held.T
    gaps = 4 - east + 4 - north + np.maximum(6 - flowers, 0)
    seen = np.column_stack([held, 63 - held.sum(1)])[gaps <= jokers]
    exact = multivariate_hypergeom.pmf(seen, [4, 4, 8, 8, 128], 63).sum()
    result = own(tmp_path, 'x = "EEEE NNNN FFFFFF"').simulate(4000, draws=50)
    low, high = result.interval(0.999)
    assert (low.loc["x"] < exact).all() and (exact < high.loc["x"]).all()
    assert result.counts.loc["x"].nunique() == 1


def test_flexible_player_matches_the_plain_twin():
    some = [v for line in PRACTICE.lines for v in line.variants][::12]

    def play(tiles):
        hand = tiles[:13]
        for drawn in tiles[13:]:
            hand = sorted([*hand, drawn])
            far = [plain_missing(hand, v) for v in some]
            if 0 in far:
                return [d == 0 for d in far]
            worth = dict.fromkeys(hand, 0)
            for v, d in zip(some, far):
                for tile in worth:
                    if tile == JOKER:
                        wanted = plain_missing(hand[:-1], v) > d
                    else:
                        wanted = hand.count(tile) <= v.need[tile]
                    worth[tile] += wanted * finishing.PULL ** (14 - d)
            hand.remove(min(worth, key=worth.get))
        return [False] * len(some)

    walls = finishing.shuffled(0, 0, 8, 8)
    assert finishing.tally(walls).tolist() == [[*COPIES, 8]] * 8
    won = finishing.flexible(walls[:, :70], *np.array(some, np.int8).swapaxes(0, 1))
    assert won.any() and won.tolist() == [play(wall) for wall in walls[:, :70].tolist()]


def test_committed_and_hindsight_match_hands_played_out(tmp_path):
    mine = own(tmp_path, 'x = "FFF 314a 1111b 5555b"\ny = "NNN EEE FFFFFF DDa"')
    hands, draws = size(20, 300), 55

    def finishes(wall, variant):
        hand = wall[:13]
        for drawn in wall[13 : 13 + draws]:
            hand = [*hand, drawn]
            if not (far := plain_missing(hand, variant)):
                return True
            without = (hand[:i] + hand[i + 1 :] for i in range(14))
            hand = next(kept for kept in without if plain_missing(kept, variant) == far)
        return False

    def distance(hand, variant):
        unhelped = sum(max(n - hand.count(kind), 0) for kind, n in enumerate(variant.natural))
        return plain_missing(hand, variant), unhelped

    x, y = (line.variants for line in mine.lines)
    plain = np.zeros((3, 2), int)
    for wall in finishing.shuffled(5, 0, hands, 8).tolist():
        done = {variant: finishes(wall, variant) for variant in x + y}
        for row, some in zip(plain, (x, y, x + y)):
            chosen = min(some, key=lambda variant: distance(wall[:13], variant))
            row += done[chosen], any(map(done.get, some))
    found = mine.simulate(hands, draws=draws, seed=5).counts[["committed", "hindsight"]]
    assert plain.all() and found.to_numpy().tolist() == plain.tolist()


def test_workers_change_nothing_and_nobody_beats_hindsight():
    one, two = (PRACTICE.simulate(520, draws=15, seed=3, workers=n).counts for n in (1, 2))
    assert one.any(axis=None) and one.equals(two)
    assert one.max(axis=1).equals(one.hindsight)


@pytest.mark.parametrize(
    ("lines", "head", "message"),
    [
        ('x = "FF 111a"', "version = 1", "line 'x': it has 5 tiles"),
        ('x = "FF 1111 2222b 3333c"', "version = 1", "needs a suit"),
        ('x = "JJ 1111a 2222b 3333c"', "version = 1", "cannot read 'JJ'"),
        ('x = "NN NN NN EEEE SSSS"', "version = 1", "more copies"),
        ('x = { tile = "F" }', "version = 1", "did you mean 'tiles'"),
        ("x = 3", "version = 1", "must be text"),
        ('"any line" = "F"', "version = 1", "taken"),
        ("x = ", "version = 1", "not valid TOML"),
        ("", "version = 1", "1 to 200 lines"),
        ("x = “F”", "", "straight quotes"),
        ("", "#" * 100_000, "100,000 characters"),
        ("".join(f'x{n} = "F"\n' for n in range(201)), "", "1 to 200 lines"),
        ("", "version = 2\nnew = 1", "upgrade"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_card_is_refused_with_its_cause(tmp_path, lines, head, message):
    with pytest.raises(ValueError, match=message):
        own(tmp_path, lines, head)


@pytest.mark.parametrize(
    ("hand", "message"),
    [("123m", "3 tiles"), ("11111m", "a fifth 1m"), ("123", "no suit"), ("J" * 13, "only 8")],
)
def test_a_bad_hand_is_refused_with_its_cause(hand, message):
    with pytest.raises(ValueError, match=message):
        PRACTICE.distances(hand)


def test_names_stay_text(tmp_path):
    mine = own(tmp_path, '"<i>" = "EEEE NNNN FFFFFF"', '\ufeffVersion = 1\r\nname = "<i>"')
    assert "<i>" not in mine._repr_html_() + mine.simulate(1)._repr_html_()


def test_a_card_pasted_from_a_web_page_is_read(tmp_path):
    pasted = own(tmp_path, 'x\xa0=\xa0"eeee,\xa0nnnn, FFFFFF"\n```', "```toml")
    assert pasted.counts().loc["x", 0] == comb(8, 6)


def test_a_line_with_any_wind():
    assert len(variants("XXXX FFFF FFF RRR")) == 4
    assert len(variants("XXXX YYYY FFF RRR")) == 6
    beside_north = variants("NNNN xxxx FFF RRR")
    assert sorted(one.need[27:31] for one in beside_north) == [
        (0, 0, 4, 4),
        (0, 4, 0, 4),
        (4, 0, 0, 4),
    ]


def test_a_zero_among_numbers_is_not_taken_for_a_five():
    with pytest.raises(ValueError, match="white dragon"):
        card().distances("123m 456p 2025s F J J")
    assert rack("123m 456p 225s 0 F J J")[31] == 1
