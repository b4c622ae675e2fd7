"""Find the pairs and triples that wins are over-rewarded for, and mend the worst."""

import itertools
import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import pandas as pd

from mjlab.balance.mends import Mend, combination, exclusion, safe_values
from mjlab.balance.scales import points
from mjlab.balance.together import points_together
from mjlab.balance.worth import points_of
from mjlab.chances.offers.experiment import offers, overlaps
from mjlab.chances.offers.result import Offers
from mjlab.rules.rulesets import RuleSet
from mjlab.studies.rebalancing.evidence import Wins

TRIPLES = 10  # the commonest are measured
WORTH_A_RULE = 1 / 500  # of wins, that must score a group for it to be mended
BADLY = 1.5  # times what is warranted
COLUMNS = ["patterns", "mend", "before", "after", "warranted", "share"]

Group = frozenset[str]


def _groups_in(scored: Sequence[str]) -> Iterator[Group]:
    names = sorted(set(scored))
    return (frozenset(some) for size in (2, 3) for some in itertools.combinations(names, size))


def _tally(wins: Wins) -> Counter[Group]:
    groups: Counter[Group] = Counter()
    for scored, count in wins.items():
        for group in _groups_in(scored):
            groups[group] += count
    return groups


def chances_together(rules: RuleSet, wins: Wins, where: dict[str, Any]) -> dict[Group, float]:
    """The chance of an offer of each pattern, each two, and these wins' commonest three."""
    found: Offers = offers(shapes=rules, **where)
    both = overlaps(found, **where).stack()
    chances = {frozenset(pair): chance for pair, chance in both[both > 0].items()}
    counts = _tally(wins)
    triples = [g for g in counts if len(g) == 3 and all(frozenset([n]) in chances for n in g)]
    triples = sorted(triples, key=lambda group: (-counts[group], sorted(group)))[:TRIPLES]
    measured = [_chance_of(rules, sorted(group), where) for group in triples]
    return chances | {group: chance for group, chance in zip(triples, measured) if chance > 0}


def _chance_of(rules: RuleSet, names: list[str], how: dict[str, Any]) -> float:
    found = offers(*names, shapes=rules, together=True, **how)
    if found.stopped:
        raise KeyboardInterrupt
    return float(found.frame.chance.fillna(0).iloc[-1])


class Verdict(NamedTuple):
    members: tuple[str, ...]  # the highest-valued first; on a tie, the rarest
    points: int
    warranted: float


@dataclass(frozen=True)
class Judge:
    """The audit's test: a group warrants its first member's points, raised for being rarer."""

    rules: RuleSet
    chances: Mapping[Group, float]
    base: float = 2
    per: float = 10

    def verdicts(self, wins: Wins) -> dict[Group, Verdict]:
        """On the groups that these wins score and that are over-rewarded."""
        found = {}
        for group in _tally(wins).keys() & self.chances.keys():
            alone = {name: self.chances[frozenset([name])] for name in group}
            members = tuple(sorted(group, key=lambda n: (-self.rules.values[n], alone[n], n)))
            first, together = points_together(self.rules, members)
            rarer = max(alone[members[0]] / self.chances[group], 1)
            warranted = first * points(rarer, base=self.base, per=self.per)
            if together > warranted * (1 + 1e-9) > 0:
                found[group] = Verdict(members, together, warranted)
        return found


def shares_over(wins: Wins, verdicts: Mapping[Group, Verdict]) -> dict[str, float]:
    """The shares of wins with a group that is over-rewarded, or badly; and their mean excess."""
    over = badly = excess = 0.0
    for scored, count in wins.items():
        faults = [verdicts[group] for group in _groups_in(scored) if group in verdicts]
        over += count * any(one.points > one.warranted for one in faults)
        badly += count * any(one.points >= BADLY * one.warranted for one in faults)
        excess += count * max([0, *(one.points - one.warranted for one in faults)])
    total = wins.total() or math.nan
    return {"over": over / total, "badly": badly / total, "excess": excess / total}


class Mended(NamedTuple):
    rules: RuleSet
    frame: pd.DataFrame  # a row for each mend
    before: dict[str, float]  # as `shares_over`
    after: dict[str, float]  # on the same wins


def _best_mend(rules: RuleSet, verdict: Verdict, tiers: Sequence[int]) -> Mend | None:
    """The safe mend that is nearest to the warranted points, if it is nearer than no mend."""
    safe = safe_values(rules, verdict.members)
    highest = rules.values[verdict.members[0]]
    mends = [exclusion(rules, verdict.members)]
    mends += [combination(rules, verdict.members, t) for t in tiers if t in safe and t > highest]
    if mends[0] is None and highest in safe:
        mends.append(combination(rules, verdict.members, highest))

    def miss(worth: int) -> float:
        return abs(math.log(max(worth, 1) / verdict.warranted))

    misses = [(miss(points_of(rules, mend.value)), mend) for mend in mends if mend]
    nearer = [pair for pair in misses if pair[0] < miss(verdict.points)]
    return min(nearer, key=lambda pair: pair[0])[1] if nearer else None


def _after(wins: Wins, mend: Mend, members: tuple[str, ...]) -> Wins:
    """The wins as they score once an exclusion is made."""
    entry, changed = mend.rules.entries[members[0]], Wins()
    for scored, count in wins.items():
        kept = Counter(name for name in scored if name not in entry.excludes)
        kept -= Counter({name: entry.less[name] for name in members[1:] if name in entry.less})
        changed[tuple(kept.elements()) if members[0] in scored else scored] += count
    return changed


def mend_worst(judge: Judge, wins: Wins, tiers: Sequence[int], most: int) -> Mended:
    """Make up to `most` mends, each for the group with the most excess points in all the wins."""
    rules, verdicts, rows = judge.rules, judge.verdicts(wins), list[tuple[Any, ...]]()
    before, untried, counts = shares_over(wins, verdicts), set(verdicts), _tally(wins)

    often = max(WORTH_A_RULE * wins.total(), 1)

    def harm(group: Group) -> tuple[float, tuple[str, ...]]:
        verdict = verdicts[group]
        return round(counts[group] * (verdict.points - verdict.warranted), 6), verdict.members

    while len(rows) < most and (left := [group for group in untried if counts[group] >= often]):
        untried.remove(worst := max(left, key=harm))
        verdict = verdicts[worst]
        if (mend := _best_mend(rules, verdict, tiers)) is None:
            continue
        rules, worth, share = mend.rules, points_of(rules, mend.value), counts[worst] / wins.total()
        if mend.combined:
            verdicts[worst] = verdict._replace(points=worth)
        else:
            wins = _after(wins, mend, verdict.members)
            counts = _tally(wins)
        titles = " + ".join(rules.entries[name].title for name in verdict.members)
        sort = "a combined pattern" if mend.combined else "the first replaces the rest"
        rows.append((titles, sort, verdict.points, worth, verdict.warranted, share))
    return Mended(rules, pd.DataFrame(rows, columns=COLUMNS), before, shares_over(wins, verdicts))
