"""A player's plan for a rule set: its aims, each valued by scoring sample hands under the rules."""

import functools
from collections.abc import Iterator
from itertools import product

import numpy as np

from mjlab.decisions.aims.finding import SAMPLES, SETS, TILES_OF, Array, aims_of, counts_of, pool
from mjlab.decisions.aims.tuned import LEGAL_SHARE, USUAL_USEFUL, Constants, Tuned, constants_for
from mjlab.hands import shapes
from mjlab.hands.readings import CLAIMED, HONORS, KIND, NONE, PAIR, PUNG, SHAPE
from mjlab.hands.tiles import ALL_KINDS, KINDS, kinds_in, mask_of
from mjlab.rules.features import FORM, RIICHI, SELF_DRAW, WinRecord
from mjlab.rules.patterns import Pattern
from mjlab.rules.payments import pay
from mjlab.rules.record import DOUBLES, FU, SUM, RuleRecord
from mjlab.rules.rulesets import RuleSet
from mjlab.rules.scoring import Sheet, appraise, worth_of
from mjlab.rules.wins import example_win
from mjlab.runs.arithmetic import power
from mjlab.runs.jit import inlined, routine
from mjlab.runs.layout import Floats, Ints, Record, Rows, field

MAX_AIMS, QUANTILES, COMMON_TOTALS = 1200, 8, 512
_UPPER = QUANTILES * 5 // 8  # a total that an aim reaches more often than not, if one tries
_FEW_KINDS = 4
_USUAL_WINDS = 1, 0  # South, in the East round


class Aim(Record):
    applies: Ints = field(np.uint8, 4, 4)  # 1 or 0, by seat and round
    # Its bound sets need at least `counts[n]` of the kinds in `needs[n]`, n + 1 times each.
    needs: Ints = field(np.int64, 3)
    counts: Ints = field(np.int64, 3)
    loose: int  # 1 if those sets can be had in many ways
    hoped: Ints = field(np.int64, 2)  # a total that it often reaches: if concealed now, and if open
    allowed: int  # the kinds that the free places may use
    shapes: int
    no_pungs: int
    places: int  # how many sets are bound, rather than free; the fixed ones come first
    chows: Ints = field(np.int64, PAIR)  # for each of those, a mask of the chows that fit
    pungs: Ints = field(np.int64, PAIR)
    pair: int  # 0 if the pair is free
    totals: Ints = field(np.int64, 2, QUANTILES)  # concealed and open; NONE if it cannot be had
    pattern: int  # its number in the rule set; NONE for the plain hand


class Plan(Record):
    chased: int  # where the chased pattern's bytecode starts, or NONE
    typical: int  # the total of an ordinary legal win
    basic_points: int  # and its basic points
    # A win collects its worth times a multiple, plus an extra: for a non-dealer, and the dealer.
    multiples: Floats = field(np.float64, 2)
    extras: Floats = field(np.float64, 2)
    worths: Floats = field(np.float64, COMMON_TOTALS)  # of a typical win with each total
    pungs: Ints = field(np.int64, 4, 4, KINDS)  # see `pung_values`
    # See `tune`
    tuned: Tuned
    later: Floats = field(np.float64, len(USUAL_USEFUL), 4 * KINDS + 1)
    legal_share: Floats = field(np.float64, QUANTILES + 1)
    size: int
    aims: Rows[Aim] = field(Aim, MAX_AIMS)


@routine
def _typical_worth(rules: RuleRecord, plan: Plan, total: int) -> int:
    return worth_of(rules, total, plan.basic_points, 0 < rules.limit_hands_from <= total)[1]


@routine
def _fill_worths(rules: RuleRecord, plan: Plan) -> None:
    for total in range(COMMON_TOTALS):
        plan.worths[total] = _typical_worth(rules, plan, total)


@inlined
def typical_gain(rules: RuleRecord, plan: Plan, seat: int, total: int) -> float:
    """What a typical win with this total collects."""
    worth = plan.worths[total] if 0 <= total < COMMON_TOTALS else _typical_worth(rules, plan, total)
    return plan.multiples[int(seat == 0)] * worth + plan.extras[int(seat == 0)]


@routine
def typical_win(rules: RuleRecord, plan: Plan) -> float:
    return typical_gain(rules, plan, _USUAL_WINDS[0], plan.typical)


def tune(plan: Plan, constants: Constants) -> None:
    """Give a plan its constants, and the tables that follow from them.

    `later[tiles missing, useful tiles now]` is how many times the usual number of useful tiles a
    hand has at its later steps. `legal_share[n]` is what is left of an aim when n of its sample
    hands meet the minimum.
    """
    plan["tuned"] = constants
    useful = np.arange(4 * KINDS + 1) / USUAL_USEFUL[:, None]
    plan["later"] = np.where(useful, power(useful, plan["tuned"]["carry_over"]), 0)
    plan["legal_share"] = np.where(LEGAL_SHARE, power(LEGAL_SHARE, plan["tuned"]["strictness"]), 0)


def _mask(chosen: Array) -> int:
    return mask_of(np.flatnonzero(chosen))


def _wins(counts: Array, melds: Array | None = None) -> Array:
    """Wins on a spread of their concealed tiles, a third of them self-drawn."""
    wins, rows = np.zeros(len(counts), WinRecord.dtype), np.arange(len(counts))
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
        self.rules, self.sheet = rules.record.copy(), Sheet()
        self.rules["combine"], self.rules["minimum"] = SUM, 0

    def totals(self, wins: Array, winds: tuple[int, int] = _USUAL_WINDS) -> Array:
        wins["seat"], wins["round"] = winds
        if self.rules["play_riichi"]:
            wins["how"][wins["melds"][:, 0] == NONE] |= RIICHI
        sheet = self.sheet
        return np.array([sheet["total"] if appraise(self.rules, w, sheet) else NONE for w in wins])

    def quantiles(self, wins: Array, winds: tuple[int, int] = _USUAL_WINDS) -> Array:
        step = len(wins) / QUANTILES
        return np.sort(self.totals(wins, winds))[(step * (np.arange(QUANTILES) + 0.5)).astype(int)]

    def aim(self, aim: Aim, samples: Array, closed: bool = False) -> Aim:
        """Fill in its totals. The open ones have two sets claimed."""
        counts, applies = counts_of(samples), aim["applies"]
        winds = _USUAL_WINDS if applies[_USUAL_WINDS] else tuple(np.argwhere(applies)[0])
        aim["totals"][0] = self.quantiles(_wins(counts), winds)
        aim["totals"][1] = NONE if closed else self.quantiles(_wins(counts, samples[:, :2]), winds)
        return aim


def _free(shape: int = shapes.STANDARD, allowed: int = ALL_KINDS) -> Aim:
    aim = Aim()
    aim["applies"], aim["allowed"], aim["shapes"], aim["totals"] = True, allowed, shape, NONE
    aim["pattern"] = NONE
    return aim


def _binds(aim: Aim) -> bool:
    return bool(aim["places"] or aim["pair"] or aim["no_pungs"] or aim["allowed"] != ALL_KINDS)


def _packed(applies: Array, allowed: Array, sets: int) -> Aim:
    """An aim as masks. A place is free if it takes every set that the aim's tiles can make."""
    sure = allowed == 1
    tiles = TILES_OF[SETS][sure[:sets, SETS].any(axis=0)].any(axis=0) | sure[PAIR, :KINDS]
    aim = _free(allowed=_mask(tiles))
    aim["applies"] = applies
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
    aim["counts"] = [np.count_nonzero(needs > copies) for copies in range(3)]
    roomy = sure[PAIR].sum() >= 9 and len(bound) < sets
    aim["pair"] = 0 if roomy or allowed[PAIR, :KINDS][tiles].all() else _mask(sure[PAIR, :KINDS])
    aim["loose"] = not needs.any()
    if aim["loose"] and bound and not aim["chows"].any():  # any of several pungs will do
        kinds, with_pair = np.bitwise_or.reduce(aim["pungs"]), len(bound) + bool(aim["pair"])
        aim["needs"] = kinds | aim["pair"], kinds | aim["pair"], kinds
        aim["counts"] = with_pair, with_pair, len(bound)
        aim["loose"] = int(kinds).bit_count() > _FEW_KINDS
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
            row[random.choice(kinds_in(allowed), 7, replace=False)] = 2
    return counts


def _pattern_of_shape(rules: RuleSet, sheet: Sheet) -> int:
    """Of those on the sheet, the one that is about the hand's shape."""
    numbers = sheet["patterns"][: sheet["found"], 0]
    return next((n for n in numbers if FORM in rules.entries[rules.order[n]].pattern.reads), NONE)


def _seeds(rules: RuleSet, pattern: Pattern) -> bytes:
    """The pattern's example as sets and a pair, if it has one of the right size."""
    sheet = Sheet()
    try:
        win = example_win(pattern.example)
    except ValueError:
        return b""
    right_size = win.hand.size // 3 == rules.settings["sets"]
    if not right_size or not appraise(rules.record, win.record, sheet):
        return b""
    rows = sheet["readings"][sheet["readings"][:, SHAPE] == shapes.STANDARD, : PAIR + 1]
    return np.where(rows == NONE, NONE, rows & (KIND | PUNG)).astype(np.int16).tobytes()


def _aims(rules: RuleSet, appraiser: _Appraiser, chased: str | None) -> Iterator[Aim]:
    sets, values, suits = rules.settings["sets"], rules.values, {ALL_KINDS}
    if rules.record["shapes"] & shapes.STANDARD:
        yield appraiser.aim(_free(), pool(sets, False))
    for name, entry in rules.entries.items():
        wanted = name == chased if chased else values[name] > 0
        if not wanted or not entry.pattern.structural:
            continue
        for applies, allowed, samples in aims_of(entry.pattern, sets, _seeds(rules, entry.pattern)):
            aim = _packed(applies, allowed, sets)
            aim["pattern"] = rules.order.index(name)
            if _binds(aim) and rules.record["shapes"] & shapes.STANDARD:
                yield appraiser.aim(aim, samples, entry.closed)
            if aim["allowed"].bit_count() >= 9 and aim["loose"]:
                suits.add(int(aim["allowed"]))
    for shape in shapes.SHAPES.values():
        if shape != shapes.STANDARD and rules.record["shapes"] & shape:
            pairs = shape & (shapes.SEVEN_PAIRS | shapes.SEVEN_DIFFERENT_PAIRS)
            for kinds in sorted(suits) if pairs else [ALL_KINDS]:
                aim = _free(shape, kinds)
                aim["totals"][0] = appraiser.quantiles(_wins(_special(shape, kinds)))
                aim["pattern"] = _pattern_of_shape(rules, appraiser.sheet)
                yield aim


@functools.lru_cache(maxsize=16)
def pung_values(rules: RuleSet) -> Ints:
    """[seat, round, kind]: what a claimed pung of this kind is sure to add to a hand's total."""
    appraiser, values = _Appraiser(rules), np.zeros((4, 4, KINDS), np.int64)
    for kind in range(KINDS):
        hands = pool(rules.settings["sets"], False)[:16].copy()
        hands[:, 0] = kind | PUNG
        hands = hands[counts_of(hands).max(axis=1) <= 4]
        wins = _wins(counts_of(hands), hands[:, :1])
        if HONORS <= kind < HONORS + 4:
            for seat, round in np.ndindex(4, 4):
                values[seat, round, kind] = appraiser.totals(wins, (seat, round)).min()
        else:
            values[..., kind] = appraiser.totals(wins).min()
    return np.maximum(values, 0)


@functools.lru_cache(maxsize=16)
def plan_for(rules: RuleSet, chased: str | None = None) -> Plan:
    """The plan of a player who aims for any valuable pattern, or for the `chased` one alone."""
    plan, appraiser, record = Plan(), _Appraiser(rules), rules.record
    plan["chased"] = record["entries"]["start"][rules.order.index(chased)] if chased else NONE
    totals = appraiser.totals(_wins(counts_of(pool(rules.settings["sets"], False))))
    plan["typical"] = max(int(totals.mean() + 0.5) + 2 * record["wall_dora"], record["minimum"])
    usual_points = {FU: 35, DOUBLES: record["basic_points_win"] + 10}
    plan["basic_points"] = usual_points.get(record["combine"], 0)
    for dealer, winner in enumerate((1, 0)):
        gains = np.zeros((2, 4), np.int64)  # over a self-draw and two discards, worth 0 and 1,000
        for row, payer in product(range(2), (NONE, 2, 3)):
            pay(record, 1000 * row, winner, payer, 0, gains[row])
        none, some = gains[:, winner] / 3
        plan["multiples"][dealer], plan["extras"][dealer] = (some - none) / 1000, none
    plan["pungs"] = pung_values(rules)
    _fill_worths(record, plan)
    tune(plan, constants_for(rules))

    aims = list(_aims(rules, appraiser, chased))
    if chased:
        aims = _chasing(rules, chased, aims)
    # Two patterns can have the same aim. If there is not room for all, the cheapest go.
    before_totals = (
        Aim.dtype.itemsize - Aim.dtype["totals"].itemsize - Aim.dtype["pattern"].itemsize
    )
    aims = list({aim.tobytes()[:before_totals]: aim for aim in aims}.values())
    aims[1:] = sorted(aims[1:], key=lambda aim: -aim["totals"].mean())[: MAX_AIMS - 1]
    for aim in aims:
        concealed, opened = np.maximum(aim["totals"][:, _UPPER], 0)
        aim["hoped"] = max(concealed, opened), opened
    plan["size"], plan["aims"][: len(aims)] = len(aims), aims
    return plan


def _chasing(rules: RuleSet, chased: str, aims: list[Aim]) -> list[Aim]:
    """Of the aims that come with the shapes, keep those whose hands show the pattern."""
    entry = rules.entries[chased]
    only = rules.derive(
        patterns={name: None for name in rules.entries if name != chased} | {chased: 1},
        **{"combine": "sum", "minimum": 0, "limit": 0, "limit_hands_from": 0},
    )
    evaluator, kept = _Appraiser(only), []
    for aim in aims:
        if aim["shapes"] != shapes.STANDARD:
            counts = _special(aim["shapes"], aim["allowed"])
        elif _binds(aim):
            kept.append(aim)
            continue
        else:
            counts = counts_of(pool(rules.settings["sets"], False))
        if (evaluator.totals(_wins(counts)) > 0).mean() > 0.2:
            kept.append(aim)
    if not kept:
        raise ValueError(f"found no hand that shows {entry.pattern.name}: give it an example")
    return kept
