"""Jitted scoring against riichienv and PyMahjongGB, on the same hands, prepared beforehand."""

import sys
from pathlib import Path

import numba
import numpy as np
import riichienv
from MahjongGB import MahjongFanCalculator
from timing import best_of, ratio

from mjlab.rules.features import WinRecord
from mjlab.rules.rulesets import ruleset
from mjlab.rules.scoring import Sheet, appraise

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))
from winning_hands import for_mahjong_gb, for_riichienv, winning_hands

HANDS = 20_000


@numba.njit
def totals(rules, wins, sheet):
    found = np.zeros(len(wins), np.int64)
    for n in range(len(wins)):
        appraise(rules, wins[n], sheet)
        found[n] = sheet.total
    return found


def race(rules, wins, name, peer):
    """Time both, after printing how often their totals agree."""
    records, sheet = np.array([win.record for win in wins], WinRecord.dtype), Sheet()

    def ours():
        return totals(rules.record, records, sheet)

    agreed = np.mean(ours() == peer())
    seconds = best_of(9, mjlab=ours, **{name: peer})
    rates = ", ".join(f"{who} {HANDS / taken:,.0f}" for who, taken in seconds.items())
    print(f"{rules.name}: {rates} hands a second; {agreed:.2%} of the totals agree")
    return ratio(f"scoring against {name}", seconds[name] / seconds["mjlab"], target=3, aim=10)


def riichi():
    rules = ruleset("riichi").derive(name="Riichi", double_yakuman=True)
    wins = winning_hands(rules, HANDS)
    calls = [(riichienv.HandEvaluator(*hand), how) for hand, how in map(for_riichienv, wins)]
    return race(rules, wins, "riichienv", lambda: [hand.calc(*how).han for hand, how in calls])


def mcr():
    wins = winning_hands("mcr", HANDS)
    calls = [*map(for_mahjong_gb, wins)]

    def peer():
        return [sum([points for points, _ in MahjongFanCalculator(*call)]) for call in calls]

    return race(ruleset("mcr"), wins, "PyMahjongGB", peer)


if __name__ == "__main__":
    sys.exit(not all([riichi(), mcr()]))
