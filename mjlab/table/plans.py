"""A player's plan for a rule set: its aims, each valued by scoring sample hands under the rules."""

import functools
from collections.abc import Iterator
from typing import Any

import numpy as np

from mjlab.hands import shapes
from mjlab.hands.readings import CLAIMED, KIND, NONE, PAIR, PUNG, SHAPE
from mjlab.hands.tiles import KINDS
from mjlab.rules.features import SELF_DRAW, WIN
from mjlab.rules.patterns import Pattern
from mjlab.rules.payments import pay
from mjlab.rules.rulesets import RuleSet
from mjlab.rules.scoring import DOUBLES, FU, SHEET, SUM, appraise
from mjlab.rules.view import ALL_KINDS, RIICHI
from mjlab.rules.wins import example_win
from mjlab.table.aims import SAMPLES, SETS, TILES_OF, Array, aims_of, counts_of, pool

MAX_AIMS, QUANTILES = 1200, 8

AIM = np.dtype(
    [
        ("where", np.int64),  # a bit for each 4 * seat + round
        ("needs", np.int64, 3),  # the kinds that its fixed sets need once, twice, three times
        ("allowed", np.int64),  # the kinds that the free places may use
        ("shapes", np.int64),
        ("no_pungs", np.int64),
        ("places", np.int64),  # how many sets are not free; the fixed ones come first
        ("chows", np.int64, PAIR),
        ("pungs", np.int64, PAIR),
        ("pair", np.int64),  # 0 if the pair is free
        ("totals", np.int64, (2, QUANTILES)),  # concealed and open; NONE where it cannot be had
    ],
    align=True,
)

PLAN = np.dtype(
    [
        ("size", np.int64),
        ("chased", np.int64),  # where the chased pattern's tape starts, or NONE
        ("basic_points", np.int64),  # of a typical hand
        ("pays", np.float64, (2, 2)),  # non-dealer and dealer: gain = first * worth + second
        ("typical", np.int64),  # the total of an ordinary legal win
        ("pungs", np.int64, (16, KINDS)),  # what a pung of this kind is sure to add
        ("aims", AIM, MAX_AIMS),
    ],
    align=True,
)

_BITS = 1 << np.arange(KINDS, dtype=np.int64)


def _mask(kinds: Array) -> int:
    return int(_BITS[np.asarray(kinds, bool)].sum())


def _wins(counts: Array, melds: Array | None = None) -> Array:
    """Wins on a spread of their concealed tiles, a third of them self-drawn."""
    wins, rows = np.zeros(len(counts), WIN), np.arange(len(counts))
    wins["counts"], wins["melds"], wins["seat"] = counts, NONE, 1
    if melds is not None:
        wins["melds"][:, : melds.shape[1]] = melds | CLAIMED
        wins["counts"] -= TILES_OF[melds].sum(axis=1, dtype=np.uint8)
    held = wins["counts"].cumsum(axis=1, dtype=np.int64)
    wins["tile"] = (held <= (rows * 5 % held[:, -1])[:, None]).sum(axis=1)
    wins["how"] = SELF_DRAW * (rows % 3 == 0)
    return wins


class _Appraiser:
    """Adds up the values of a win's patterns, whatever the minimum and however they combine."""

    def __init__(self, rules: RuleSet) -> None:
        self.rules, self.sheet = np.array([rules.record])[0], np.zeros(1, SHEET)[0]
        self.rules["combine"], self.rules["minimum"] = SUM, 0

    def totals(self, wins: Array, where: int = 4) -> Array:
        wins["seat"], wins["round"] = divmod(where, 4)
        wins["how"] |= RIICHI * (wins["melds"][:, 0] == NONE) * (self.rules["play_riichi"] > 0)
        sheet = self.sheet
        return np.array([sheet["total"] if appraise(self.rules, w, sheet) else NONE for w in wins])

    def quantiles(self, wins: Array, where: int = 4) -> Array:
        step = len(wins) / QUANTILES
        return np.sort(self.totals(wins, where))[(step * (np.arange(QUANTILES) + 0.5)).astype(int)]

    def aim(self, aim: Any, samples: Array, closed: bool = False) -> Any:
        where, counts = (
            (int(aim["where"]) & -int(aim["where"])).bit_length() - 1,
            counts_of(samples),
        )
        where = 4 if aim["where"] & 16 else where
        aim["totals"][0] = self.quantiles(_wins(counts), where)
        aim["totals"][1] = NONE if closed else self.quantiles(_wins(counts, samples[:, :2]), where)
        return aim


def _free(shape: int = shapes.STANDARD, allowed: int = ALL_KINDS) -> Any:
    aim = np.zeros(1, AIM)[0]
    aim["where"], aim["allowed"], aim["shapes"], aim["totals"] = 0xFFFF, allowed, shape, NONE
    return aim


def _binds(aim: Any) -> bool:
    return bool(aim["places"] or aim["pair"] or aim["no_pungs"] or aim["allowed"] != ALL_KINDS)


def _packed(where: Array, allowed: Array, sets: int) -> Any:
    """An aim as masks. A place is free if it takes every set that the aim's tiles can make."""
    sure = allowed == 1
    tiles = TILES_OF[SETS][sure[:sets, SETS].any(axis=0)].any(axis=0) | sure[PAIR, :KINDS]
    aim = _free(allowed=_mask(tiles))
    aim["where"] = int(_BITS[:16][where.ravel()].sum())
    within = SETS[~(TILES_OF[SETS] * ~tiles).any(axis=1)]
    bound = [place for place in range(sets) if not allowed[place, within].all()]
    chows = within[within < PUNG]
    # Filling a roomy place greedily would mislead, and it nearly always takes care of itself.
    if len(chows) and allowed[:sets, chows].all():
        aim["no_pungs"], bound = not sure[:sets, PUNG:].any(), []
    elif len(bound) < sets:
        bound = [place for place in bound if sure[place, :KINDS].sum() < 7]
    needs = np.zeros(KINDS, int)
    for place, options in enumerate(sorted(sure[bound], key=np.count_nonzero)):
        aim["chows"][place], aim["pungs"][place] = _mask(options[:KINDS]), _mask(options[PUNG:])
        needs += TILES_OF[options.argmax()] * (options.sum() == 1)
    aim["places"], aim["needs"] = len(bound), [_mask(needs > copies) for copies in range(3)]
    roomy = sure[PAIR].sum() >= 9 and len(bound) < sets
    aim["pair"] = 0 if roomy or allowed[PAIR, :KINDS][tiles].all() else _mask(sure[PAIR, :KINDS])
    return aim


def _special(shape: int, allowed: int) -> Array:
    """The tiles of sample hands of a special shape."""
    random, counts = np.random.RandomState(shape), np.zeros((SAMPLES, KINDS), np.uint8)
    for row, plain in zip(counts, pool(4, False)):
        knitted = shapes.KNITTED[random.randint(6)]
        if shape == shapes.THIRTEEN_ORPHANS:
            row[shapes.ORPHANS] = 1 + (np.arange(13) == random.randint(13))
        elif shape == shapes.HONORS_AND_KNITTED:
            row[random.choice([*knitted, *range(27, KINDS)], 14, replace=False)] = 1
        elif shape == shapes.KNITTED_STRAIGHT:
            row[:] = TILES_OF[plain[0]]
            row[knitted] += 1
            row[random.choice(np.flatnonzero(row < 3))] += 2
        else:
            row[random.choice(np.flatnonzero(_BITS & allowed), 7, replace=False)] = 2
    return counts


def _seeds(rules: RuleSet, pattern: Pattern) -> bytes:
    """The pattern's example as sets and a pair, if it has one of the right size."""
    sheet = np.zeros(1, SHEET)[0]
    try:
        win = example_win(pattern.example)
    except ValueError:
        return b""
    if win.hand.size // 3 != rules.settings["sets"] or not appraise(
        rules.record, win.record, sheet
    ):
        return b""
    rows = sheet["readings"][sheet["readings"][:, SHAPE] == shapes.STANDARD, : PAIR + 1]
    return np.where(rows == NONE, NONE, rows & (KIND | PUNG)).astype(np.int16).tobytes()


def _aims(rules: RuleSet, appraiser: _Appraiser, chased: str | None) -> Iterator[Any]:
    sets, values, suits = rules.settings["sets"], rules.values, {ALL_KINDS}
    if rules.record["shapes"] & shapes.STANDARD:
        yield appraiser.aim(_free(), pool(sets, False))
    for name, entry in rules.entries.items():
        wanted = name == chased if chased else values[name] > 0
        if not wanted or not entry.pattern.structural:
            continue
        for where, allowed, samples in aims_of(entry.pattern, sets, _seeds(rules, entry.pattern)):
            aim = _packed(where, allowed, sets)
            if _binds(aim) and rules.record["shapes"] & shapes.STANDARD:
                yield appraiser.aim(aim, samples, entry.closed)
            if aim["allowed"].bit_count() >= 9 and not aim["needs"][0]:
                suits.add(int(aim["allowed"]))
    for shape in shapes.SHAPES.values():
        if shape != shapes.STANDARD and rules.record["shapes"] & shape:
            pairs = shape & (shapes.SEVEN_PAIRS | shapes.SEVEN_DIFFERENT_PAIRS)
            for kinds in sorted(suits) if pairs else [ALL_KINDS]:
                aim = _free(shape, kinds)
                aim["totals"][0] = appraiser.quantiles(_wins(_special(shape, kinds)))
                yield aim


@functools.lru_cache(maxsize=16)
def plan_for(rules: RuleSet, steers: bool, chased: str | None = None) -> Any:
    """The plan of a player who `steers` toward valuable patterns, or to the `chased` one alone."""
    plan, appraiser, record = np.zeros(1, PLAN)[0], _Appraiser(rules), rules.record
    plan["chased"] = record["entries"]["start"][rules.order.index(chased)] if chased else NONE
    plan["basic_points"] = {FU: 35, DOUBLES: record["basic_points_win"] + 10}.get(
        record["combine"], 0
    )
    for dealer in 0, 1:
        gains = np.zeros((2, 4), np.int64)
        for row, payer in np.ndindex(2, 3):
            pay(record, 1000 * row, 1 - dealer, (NONE, 2, 3)[payer], 0, gains[row])
        none, some = gains[:, 1 - dealer] / 3
        plan["pays"][dealer] = (some - none) / 1000, none
    plain = pool(rules.settings["sets"], False)
    totals = appraiser.totals(_wins(counts_of(plain)))
    plan["typical"] = max(int(totals.mean() + 0.5) + 2 * record["wall_dora"], record["minimum"])
    for kind in range(KINDS):
        hands = plain[:16].copy()
        hands[:, 0] = kind | PUNG
        hands = hands[counts_of(hands).max(axis=1) <= 4]
        wins = _wins(counts_of(hands), hands[:, :1])
        for where in range(16) if 27 <= kind < 31 else [4]:
            sure = max(appraiser.totals(wins, where).min(), 0)
            plan["pungs"][where if 27 <= kind < 31 else slice(16), kind] = sure
    if steers:
        aims = list(_aims(rules, appraiser, chased))
        if chased:
            aims = _chasing(rules, chased, aims)
        # Two patterns can have the same aim. If there is not room for all, the cheapest go.
        aims = list({aim.tobytes()[: AIM.fields["totals"][1]]: aim for aim in aims}.values())  # type: ignore[index]
        aims[1:] = sorted(aims[1:], key=lambda aim: -aim["totals"].mean())[: MAX_AIMS - 1]
        plan["size"], plan["aims"][: len(aims)] = len(aims), aims
    return plan


def _chasing(rules: RuleSet, chased: str, aims: list[Any]) -> list[Any]:
    """Of the aims that come with the shapes, keep those whose hands show the pattern."""
    entry = rules.entries[chased]
    only = rules.derive(
        patterns={name: None for name in rules.entries if name != chased} | {chased: 1},
        **{"combine": "sum", "minimum": 0, "limit": 0, "limit_hands_from": 0},
    )
    judge, kept = _Appraiser(only), []
    for aim in aims:
        if aim["shapes"] != shapes.STANDARD:
            counts = _special(aim["shapes"], aim["allowed"])
        elif _binds(aim):
            kept.append(aim)
            continue
        else:
            counts = counts_of(pool(rules.settings["sets"], False))
        if (judge.totals(_wins(counts)) > 0).mean() > 0.2:
            kept.append(aim)
    if not kept:
        raise ValueError(f"found no hand that shows {entry.pattern.name}: give it an example")
    return kept
