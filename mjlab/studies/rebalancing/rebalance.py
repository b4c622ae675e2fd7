"""Make the few changes of value that matter most, and check in play that it is the same game."""

import itertools
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import pandas as pd

from mjlab.balance.difficulty import FEWEST_SIGHTINGS, model
from mjlab.balance.exclusions import Values
from mjlab.balance.law import Law, LawChoices, fit_law, is_ordinary
from mjlab.balance.mends import mend_worst
from mjlab.balance.pricing import Move, PriceList
from mjlab.balance.together import Together, overpaid_pairs
from mjlab.balance.worth import adds, points_of, tiers_of
from mjlab.chances.offers.experiment import offers, overlaps
from mjlab.rules.patterns import find
from mjlab.rules.rulesets import Rules, RuleSet, ruleset
from mjlab.runs.executors import Executor, pool
from mjlab.runs.inputs import Number, plain, unknown, whole_number
from mjlab.runs.streams import MAX_SEED
from mjlab.studies.playtest import PlayTest, play_test
from mjlab.studies.rebalancing.evidence import Sample, by_measure, support
from mjlab.studies.rebalancing.result import Rebalanced, reason_for
from mjlab.table.seating import MAX_WORTH

CHANGES, HANDS, MOST_HANDS, MOST_MENDS = 10, 3000, 50_000, 100
LONGER = 2  # the original is played this many times as long, to see its rarer patterns
CLEAR_IF_ADDED, CLEAR_IF_MULTIPLIED = 1.5, 2  # the least miss worth a change: about one tier
HIGH_VALUE = 10  # a pattern is of high value if it is priced as one win in so many, or rarer

# It is still the same game if 90% of wins stay legal, the mean win stays within a quarter, and
# drawn hands within five points. These limits leave room for the luck of a sample.
LEGAL, MEAN_WIN, DRAWN = 0.93, 0.2, 0.035


def rebalance(
    rules: Rules,
    *,
    changes: Number = CHANGES,
    mends: Number = 0,
    pins: Mapping[Any, Number] | None = None,
    minimum: Number | None = None,
    scale: Any = None,
    difficulty: Any = "offers",
    base: float | None = None,
    per: float | None = None,
    unit: float | None = None,
    hands: Number = HANDS,
    seed: int = 0,
    workers: int | None = None,
    executor: Executor = None,
) -> Rebalanced:
    """A rule set with its worst prices put right, and a play-test of it. See docs/pricing.md.

    Up to `changes` values move, or with "all" every one. `pins` are values of your own. Up to
    `mends` overpaid pairs are mended. Each trial plays `hands`. Stop keeps nothing.
    """
    old, chosen = ruleset(rules), LawChoices(base, per, unit).checked()
    model(difficulty)  # refuse an unknown one now
    afresh = isinstance(changes, str) and plain(changes) == "all"
    most = len(old.entries) if afresh else whole_number(changes, 'changes (or "all")', 0, 1000)
    most_mends = whole_number(mends, "mends", 0, MOST_MENDS)
    hands = whole_number(hands, "hands", 100, MOST_HANDS)
    seed = whole_number(seed, "seed", 0, MAX_SEED)
    if minimum is not None:
        minimum = whole_number(minimum, "minimum", 0, old.settings["limit"] or MAX_WORTH)
    tiers, pinned = tiers_of(old, scale), _read_pins(old, pins)
    prices = PriceList(old, tiers, minimum)
    if afresh and scale is not None:
        prices.snap()
    prices.settle(pinned)
    start, where = prices.rules(), dict[str, Any](workers=workers, executor=executor)

    with pool(workers, executor):
        evidence = by_measure(old, difficulty, where)
        law = fit_law(start, evidence.difficulty.drop([n for n in pinned if not pinned[n]]), chosen)
        sample = Sample.play(old, LONGER * hands, seed=seed, **where)
        supported = support(evidence.difficulty, sample.difficulty)

        def tested(before: RuleSet, after: RuleSet) -> PlayTest:
            after = after.derive(name=f"{old.name[:180]} (rebalanced)")
            return play_test(before, after, hands, seed=seed ^ 1, **where)  # on other walls

        test = None
        if afresh:
            moves = list(prices.moves(law, supported))
        else:
            room = most - len(prices.notes.keys() - pinned.keys())
            moves = _clear_moves(prices, law, supported, sample, room)
            while moves and not _same_game(test := tested(start, _after(start, prices, moves))):
                moves, test = moves[: len(moves) // 2], None
        unmended = _after(start, prices, moves)

        offered = offers(shapes=old, **where)
        overlaps(offered, **where)

        def pairs_of(version: RuleSet) -> pd.DataFrame:
            return overpaid_pairs(version, Together.by_offers(version, offered), law.exponent)

        pairs = pairs_of(unmended)
        overpaid = pairs[pairs.a.isin(high := _of_high_value(unmended, law)) & pairs.b.isin(high)]
        made = list(itertools.islice(mend_worst(unmended, overpaid), most_mends))
        new = made[-1].rules if made else unmended
        if test is None or start != old or made:
            test = tested(old, new)

    played = sample.difficulty.N.where(sample.difficulty.seen >= FEWEST_SIGHTINGS)
    table = pd.DataFrame({"old": old.values, "new": unmended.values}).join(evidence)
    table = table.assign(played=played).rename_axis("pattern")
    reasons = prices.notes | {
        move.pattern: reason_for(move, table.loc[move.pattern], old) for move in moves
    }
    over = {
        "as listed": sample.overpaid(old, pairs_of(old)),
        "repriced": sample.overpaid(unmended, pairs),
        "mended": sample.overpaid(new, pairs),
    }
    return Rebalanced(
        original=old,
        rules=old if new == old else new.derive(name=f"{old.name[:180]} (rebalanced)"),
        unmended=unmended,
        seed=seed,
        hands=hands,
        law=law,
        tiers=tiers,
        drawn=sample.drawn,
        legal=float(sample.worths(new).notna().mean()),
        play_test=test,
        _table=_with_sources(table, moves, reasons, pinned),
        _reasons=reasons,
        _overpaid=overpaid,
        _mends=made,
        _over=pd.DataFrame(over).T,
    )


def _read_pins(rules: RuleSet, pins: Any) -> dict[str, int]:
    if not isinstance(pins, Mapping | None):
        raise ValueError(f'pins must be a dict, such as {{"all_triplets": 6}}, not {pins!r}')
    pinned: dict[str, int] = {}
    titles = {entry.title.lower(): name for name, entry in rules.entries.items()}
    for given, value in (pins or {}).items():
        name = titles.get(str(given).strip().lower()) or find(given, rules.patterns).name
        if name not in rules.entries:
            raise ValueError(f"cannot pin it: {unknown('pattern', name, rules.entries)}")
        if name in pinned:
            raise ValueError(f"{name} is pinned twice")
        most = min(max(rules.settings["limit"] or MAX_WORTH, rules.values[name]), MAX_WORTH)
        pinned[name] = whole_number(value, f"the pin for {name}", 0, most)
    return pinned


def _clear_moves(
    prices: PriceList, law: Law, supported: pd.DataFrame, sample: Sample, room: int
) -> list[Move]:
    """The moves of up to so many ordinary patterns, whose prices are clearly out."""
    rules = prices.original
    ordinary = supported[[is_ordinary(rules, name) for name in supported.index]]
    clear = CLEAR_IF_ADDED if adds(rules) else CLEAR_IF_MULTIPLIED
    moves: list[Move] = []
    for move in prices.moves(law, ordinary, clear, _guard(prices, sample)):
        if len({move.pattern, *(earlier.pattern for earlier in moves)}) > room:
            break
        moves.append(move)
    return moves


def _guard(prices: PriceList, sample: Sample) -> Callable[[Values], str]:
    """Objects to values under which the wins that were played would be of another game."""
    before = sample.worths(prices.rules())

    def objection(values: Values) -> str:
        after = sample.worths(prices.rules(values))
        if after.count() < LEGAL * before.count():
            return "too many of today's wins would fall short of the minimum"
        if abs(after.mean() - before.mean()) > MEAN_WIN * before.mean():
            return "the mean win would change too much"
        return ""

    return objection


def _after(start: RuleSet, prices: PriceList, moves: Iterable[Move]) -> RuleSet:
    return prices.rules(start.values | {move.pattern: move.value for move in moves})


def _same_game(test: PlayTest) -> bool:
    """Whether it is, once the players have adapted to the new values."""
    drawn, (before, after) = test.frame.loc["Hands drawn"], test.mean_win
    return abs(drawn.after - drawn.before) <= DRAWN and abs(after - before) <= MEAN_WIN * before


def _of_high_value(rules: RuleSet, law: Law) -> list[str]:
    worth = {name: points_of(rules, value) for name, value in rules.values.items()}
    return [n for n in worth if is_ordinary(rules, n) and worth[n] >= law.fair(HIGH_VALUE)]


def _with_sources(
    table: pd.DataFrame, moves: list[Move], reasons: Mapping[str, str], pinned: Iterable[str]
) -> pd.DataFrame:
    """The table, with what set each new value: a measure, play, a pin, or the need to make way."""
    source = table.source.where(table.difficulty.notna(), "play")
    source[~table.index.isin([move.pattern for move in moves])] = "adjusted"
    source[table.old == table.new] = "kept"
    source[list(pinned)] = "pinned"
    note = pd.Series(reasons, dtype=object).reindex(table.index).fillna(table.note)
    return table.assign(source=source, note=note)
