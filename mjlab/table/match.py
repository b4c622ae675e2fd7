"""A match: hands in a row, carrying scores, the deal, counters and deposits."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from mjlab.game import events as e
from mjlab.game.log import Game, Standing
from mjlab.records.mjai import write_match
from mjlab.records.tenhou import link_to
from mjlab.rules.rulesets import Rules
from mjlab.runs.files import Where
from mjlab.runs.inputs import whole_number
from mjlab.runs.streams import MAX_SEED
from mjlab.table.results import labels_of
from mjlab.table.seating import Players, Seating, seat_players
from mjlab.table.session import Session

MAX_MATCH = 200  # hands; only a dealer who never loses the deal gets there


@dataclass(frozen=True, repr=False, eq=False)
class Match:
    players: tuple[str, ...]
    seed: int
    games: list[Game]
    scores: tuple[int, ...]  # at the end, with any deposits left given to the leader

    @property
    def frame(self) -> pd.DataFrame:
        """Each player's gain in each hand."""
        gains = [game.gains_by_player for game in self.games]
        return pd.DataFrame(gains, columns=labels_of(self.players)).rename_axis("hand")

    def write_mjai(self, path: Where) -> Path:
        """Write a riichi match as one MJAI record, to a new file."""
        return write_match(self.games, self.scores, path)

    def tenhou_link(self, hand: int) -> str:
        """A link that opens one riichi hand in Tenhou's viewer."""
        return link_to(self.games, hand)

    def __repr__(self) -> str:
        scores = ", ".join(f"{name} {score:,}" for name, score in zip(self.players, self.scores))
        return f"After {len(self.games)} hands (seed {self.seed}): {scores}"


def match(rules: Rules, players: Players, *, seed: int = 0) -> Match:
    """Play one match, with the first player as its first dealer."""
    seed = whole_number(seed, "seed", 0, MAX_SEED)
    return play_match(seat_players(rules, players, record=True), seed, 0)


def play_match(seating: Seating, seed: int, first_wall: int) -> Match:
    session, settings = Session(seating, seed), seating.rules.settings
    session.loop["rotates"], session.loop["repeats"] = False, 1
    scores, games = np.full(4, settings["match.start"]), list[Game]()
    deals = counters = deposits = 0
    with session.with_bots():
        while deals < 4 * settings["match.rounds"] and len(games) < MAX_MATCH:
            session.loop["turned"] = turned = -deals % 4
            by_seat = tuple(np.roll(scores, turned).tolist())
            session.begin(Standing(deals // 4, counters, deposits, by_seat))
            (game,) = session.games(first_wall + len(games), 1)
            games.append(game)
            after = session.engine.table["public"]
            scores, deposits = np.roll(after["scores"], -turned), int(after["deposits"])
            if settings["match.start"] and scores.min() < 0:
                break
            stays = _dealer_stays(game)
            # Where a draw is paid for, it adds a counter even if the deal moves on.
            counted = stays or (not game.winners and settings["play.draw_payment"])
            deals, counters = deals + (not stays), counters + 1 if counted else 0
    scores[scores.argmax()] += deposits
    return Match(seating.names, seed, games, tuple(scores.tolist()))


def _dealer_stays(game: Game) -> bool:
    settings = game.rules.settings
    if game.winners:
        return settings["match.repeat_on_win"] and "East" in game.winners
    exhausted = game.ending in (e.ENDINGS[e.EXHAUSTED], e.ENDINGS[e.RIVER_OF_TERMINALS])
    if exhausted and settings["play.draw_payment"] and 0 not in game.events(e.READY)[:, 1]:
        return False
    return settings["match.repeat_on_draw"]
