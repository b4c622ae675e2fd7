"""Hands played on a wall laid out by the test, and jansou as the referee of riichi records."""

import random
from typing import NamedTuple

import numpy as np
from jansou.game import events as theirs
from jansou.io.mjai import parse_mjai
from jansou.io.replay import replay_paifu
from jansou.validation.check import check_paifu

from mjlab.game import events as e
from mjlab.game.log import Game, Standing
from mjlab.game.state import FLOWER, TILE_NAMES
from mjlab.hands.hand import tiles
from mjlab.hands.readings import NONE
from mjlab.records.mjai import record
from mjlab.table.seating import seat_players
from mjlab.table.session import Session


class Rigged(NamedTuple):
    game: Game
    asked: list  # every position in which a seat had to choose

    @property
    def gains(self):
        return list(self.game.gains.values())

    @property
    def patterns(self):
        return {self.game.rules.order[n]: k for *_, n, k in self.game.events(e.SCORED).tolist()}

    def winnable(self, who):
        """The other seats' tiles on which this one could have won, in order."""
        return [p.offer for p in self.asked if p.seat[0] == who and p.offer and "win" in p.options]

    def after_call(self, who):
        return next(p for p in self.asked if p.seat[0] == who and p.hand.melds)


def _wall(settings, hands, draws, indicators):
    """Tiles that are not named, "?" among the draws too, are filled in from a fixed shuffle."""
    pool = [kind for kind in range(34) for _ in range(4)]
    for red in range(3 * settings["wall.red_fives"]):
        pool[4 * (9 * red + 4)] = 34 + red
    length, dealt = len(pool) + 8 * settings["wall.flowers"], 3 * settings["sets"] + 1
    names = [n for who in "ESWN" for n in (*tiles(hands.get(who, "")), *"?" * dealt)[:dealt]]
    names = (names + draws.split() + ["?"] * length)[: length - 10]
    names += (indicators.split() + ["?"] * 10)[:10]
    for name in names:
        if name != "?":
            pool.remove(TILE_NAMES.index(name))
    random.Random(0).shuffle(pool)
    pool += range(FLOWER, FLOWER + 8 * settings["wall.flowers"])  # last, so out of the way
    return [pool.pop(0) if name == "?" else TILE_NAMES.index(name) for name in names]


def rigged(hands, draws, moves, rules="riichi", indicators="", counters=0, deposits=0):
    """Each seat makes its next move once that is legal; till then it passes or drops its draw.

    A riichi hand must also satisfy the referee.
    """
    asked, plans = [], {who: moves.get(who, "").split(", ") for who in "ESWN"}

    def scripted(position):
        asked.append(position)
        plan = plans[position.seat[0]]
        if plan and plan[0] in position.options:
            return plan.pop(0)
        return (position.drawn or position.discards[0]) if position.discards else "pass"

    session = Session(seat_players(rules, scripted, record=True), 0)
    settings, loop = session.seating.rules.settings, session.loop
    session.begin(Standing(0, counters, deposits, (settings["match.start"],) * 4))
    table, wall = session.engine.table, _wall(settings, hands, draws, indicators)
    session.setting.lay_on(table, session.seating.rules)
    table["wall"][: len(wall)] = wall
    loop["playing"], loop["move"] = 1, NONE
    (game,) = session.games(0, 1)
    if rules == "riichi":
        referee([game])
    return Rigged(game, asked)


ENDINGS = {
    "EXHAUSTIVE": "exhausted wall",
    "NAGASHI": "river of terminals",
    "NINE_TERMINALS": "nine terminals",
    "FOUR_WINDS": "four winds",
    "FOUR_RIICHI": "four riichi",
    "FOUR_KANS": "four kongs",
    "TRIPLE_RON": "three winners",
}


def referee(games, text=None):
    """Have jansou replay a record, and reach our endings, values and scores by its own rules."""
    paifu, seen, hands = parse_mjai(text or record(games)), [], []
    decisions = list(replay_paifu(paifu, observe=seen.append))
    for verdict in check_paifu(paifu):
        assert verdict.passed, verdict.detail
    for event in seen:
        if isinstance(event, theirs.DealStart):
            hands.append({"ending": "win", "winners": 0, "scores": list(event.scores)})
        elif isinstance(event, theirs.Win):
            hands[-1]["winners"] += 1
        elif isinstance(event, theirs.Ryuukyoku):
            hands[-1]["ending"] = ENDINGS[event.kind.name]
        elif isinstance(event, theirs.RiichiAccepted):
            hands[-1]["scores"][event.seat] -= 1000
        elif isinstance(event, theirs.ScoreChange):
            hands[-1]["scores"] = list(event.scores)
    for game, found in zip(games, hands, strict=True):
        scores = np.roll(np.add(game.setting.scores, list(game.gains.values())), -game.turned)
        ours = {"ending": game.ending, "winners": len(game.winners), "scores": scores.tolist()}
        assert found == ours, (found, ours)
    return decisions
