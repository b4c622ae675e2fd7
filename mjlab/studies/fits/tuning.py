"""Tune `balanced`'s constants by self-play.

The method is Spall's simultaneous perturbation. Each table seats two pairs of players. Every
constant is raised for one of a pair and lowered for the other, at random, and then moves toward the
one who gained more. A constant is moved on a log scale, and a share on that of its odds.

Where people's rates are known, the players should also stay near them. So a win, a deal-in or a
call earns a bonus while the tables make too few of them, and pays a fee while they make too many.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from mjlab.decisions.aims.tuned import FILE, NAMES, VERSION, Constants, in_order
from mjlab.players.player import Player
from mjlab.players.registry import player
from mjlab.rules.rulesets import RuleSet, ruleset
from mjlab.runs import files
from mjlab.runs.arithmetic import dot, exp
from mjlab.runs.chunks import Counts, Job, run
from mjlab.runs.layout import Floats
from mjlab.runs.progress import note, one_bar
from mjlab.table.facts import CALLS, DEAL_INS, GAIN, OFFERED, WINS, WON
from mjlab.table.seating import seat_players
from mjlab.table.session import Session

COMMAND, SEED = "mjlab study --refit constants", 1610
STEPS = {"riichi": 600, "mcr": 350, "hong_kong": 500, "zung_jung": 400, "qingzhang": 400}
STEPS |= {"classical": 400, "taiwanese": 400}
TABLE, TABLES = 100, 4  # hands at each table, and tables in a step
NUDGE, RATE = 0.25, 0.03  # how far a player is from the centre, and the centre's usual step
PULL = 0.08  # back toward the start, so that a constant which hardly matters does not wander
SHARES = (
    "carry_over",
    "set_back",
    "dora_lost",
    "improves",
    "claimed_in_riichi",
    "value_while_safe",
)
PEOPLE = {
    # Tenhou's Phoenix room in 2016, from blog.kobalab.net/entry/20180113/1515776231.
    "riichi": {WINS: 0.211, DEAL_INS: 0.125, CALLS: 0.344},
    # 1,620 hands of a league, from github.com/tziakcha-stats/tziakcha-mahjong-league.
    "mcr": {WINS: 0.244, DEAL_INS: 0.177},
}
BONUS = 4.0  # mean wins, × the share by which the tables' rate falls short of the people's
MEMORY = 0.95  # what is left of earlier steps in the tables' rates, after each step

# Where tuning starts, under every rule set.
UNTUNED = {
    **{"carry_over": 0.45, "free_speed": 1.45, "chow_speed": 1.6, "pung_speed": 3.2},
    **{"claimed_win": 1.8, "hazard": 0.12, "wall_hazard": 0.8, "urgency": 1.0, "strictness": 1.0},
    **{
        "set_back": 0.25,
        "dora_lost": 0.72,
        "improves": 0.35,
        "claimed_in_riichi": 0.7,
        "ura": 1.25,
    },
    **{"danger": 2.0, "value_while_safe": 0.3},
}
_START, _IS_SHARE = np.array(in_order(UNTUNED)), np.isin(NAMES, SHARES)


def constants_at(moves: Floats) -> Constants:
    """The constants after these moves from the start, to three figures."""
    scaled = _START * exp(moves)
    values = np.where(_IS_SHARE, scaled / (scaled + 1 - _START), scaled)
    return tuple(float(f"{value:.3g}") for value in values)


def with_constants(constants: Constants, name: str = "balanced") -> Player:
    return replace(player("balanced", name=name), constants=constants)


UNTUNED_PLAYER = with_constants(in_order(UNTUNED), "untuned")


def _in_use(rules: RuleSet) -> Floats:
    """1 for each constant that these rules can tell apart, and 0 for the others."""
    dora, riichi = rules.settings["wall.dora"], rules.settings["play.riichi"]
    needs = {"dora_lost": dora, "claimed_in_riichi": riichi, "ura": dora and riichi}
    return np.array([bool(needs.get(name, True)) for name in NAMES], int)


def leads(seed: int, number: int, hands: int, rules: RuleSet, step: int, moves: Floats) -> Counts:
    """[fact, constant] at one table: that of the players with it raised, minus the others'.

    A last column has each fact's total.
    """
    table = step * TABLES + number
    signs = np.random.RandomState([seed, table]).choice([-1, 1], (2, len(NAMES))) * _in_use(rules)
    signs = np.concatenate([signs, -signs])  # the two of a pair sit opposite each other
    players = [with_constants(constants_at(moves + NUDGE * row)) for row in signs]
    session = Session(seat_players(rules, players), seed)
    list(session.games(table * TABLE, hands))
    facts = session.counters.sums[0, :4, :OFFERED].astype(np.int64).T
    return np.column_stack([facts @ signs, facts.sum(axis=1)])


def tune(name: str, steps: int, moves: Floats | None = None, **where: Any) -> Constants:
    """The mean of a shipped rule set's constants over the later half of the steps."""
    rules, moves = ruleset(name), np.zeros(len(NAMES)) if moves is None else moves
    squares, later, totals, seats = 0.0, np.zeros(len(NAMES)), np.zeros(OFFERED), 0.0
    with one_bar(steps * TABLES * TABLE, "hands") as bar:
        for step in range(steps):
            job = Job(leads, (rules, step, moves), SEED, TABLES * TABLE, TABLE, "hands")
            counts = run(job, whole=True, **where).counts
            totals, seats = MEMORY * totals + counts[:, -1], MEMORY * seats + 4 * job.size
            found = counts[GAIN, :-1].astype(float)
            for fact, rate in PEOPLE.get(name, {}).items():
                short = 1 - totals[fact] / seats / rate
                found += BONUS * short * totals[WON] / totals[WINS] * counts[fact, :-1]
            # Leads are measured against their own noise, so one rate serves every rule set.
            squares += dot(found, found)
            noise = np.sqrt(max(squares, 1) / (step + 1) / _in_use(rules).sum())
            moves = moves + RATE * (found / noise - PULL * moves)
            later += moves if step >= steps // 2 else 0
            bar.update(job.size)
    return constants_at(later / (steps - steps // 2))


def fitted_file(steps: Mapping[str, int] = STEPS, **where: Any) -> dict[str, str]:
    found = {}
    for name, count in steps.items():
        hands = count * TABLES * TABLE
        note(f"{name}: {hands:,}")
        found[name] = {"hands": hands, "constants": dict(zip(NAMES, tune(name, count, **where)))}
    made = {"command": COMMAND, "seed": SEED, "rules": found}
    return {FILE.name: files.to_json("tuned constants", VERSION, made)}
