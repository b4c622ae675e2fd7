"""A hand as jansou has parsed it, written out as the table's own log of events.

Kernels check no bounds, so each move is first checked here against the turn and the tiles held.
"""

from collections import Counter
from dataclasses import replace
from typing import Any

import numpy as np

from mjlab.hands.kernels import tables
from mjlab.hands.readings import CHOW, CLAIMED, HONORS, KIND, KONG, NONE, PUNG
from mjlab.hands.tiles import SEATS
from mjlab.rules.features import FLAGS
from mjlab.rules.rulesets import RuleSet
from mjlab.rules.view import DECLARED, DRAWN, KIND_OF, RED, TILE_NAMES
from mjlab.table import events as e
from mjlab.table.engine import waits_of
from mjlab.table.games import Game, Setting
from mjlab.table.mjai import _REASONS
from mjlab.table.settle import settle_win, win_on

DRAWS, DEPOSIT, MOST_POINTS = 70, 1000, 10_000_000
_WINDS, _ORPHANS = range(27, 31), (0, 8, 9, 17, 18, 26, *range(27, 34))
_FORMS = {"CHII": CHOW | CLAIMED, "PON": PUNG | CLAIMED, "DAIMINKAN": KONG | CLAIMED, "ANKAN": KONG}
_ENDINGS = {reason: ending for ending, reason in _REASONS.items()}
_ENDINGS |= dict(zip(("exhaustive", "yao9", "kaze4", "reach4", "kan4", "ron3", "nm"), range(1, 8)))


def _need(holds: Any, otherwise: str) -> None:
    if not holds:
        raise ValueError(otherwise)


class _Scribe:
    """Follows the play, and keeps its log."""

    def __init__(self, hand: Any, red_fives: bool) -> None:
        self.red_fives = red_fives
        self.dealer, self.log = hand.dealer, list[tuple[int, ...]]()
        self.held, self.out = [Counter[int]() for _ in SEATS], Counter[int]()
        self.pungs, self.declared = set[tuple[int, int]](), set[int]()
        self.turn, self.drawer, self.offer, self.drawn, self.staker = NONE, 0, NONE, NONE, NONE
        self.draws = self.kongs = self.owed = self.how = 0
        # Tenhou's JSON does not say when an indicator was turned up, so the rules decide.
        later = [one.indicator for one in hand.events if type(one).__name__ == "DoraReveal"]
        self.indicators = [self.code(tile) for tile in (hand.initial_dora, *later)]
        for seat in range(4):
            tiles = hand.hands[(seat + self.dealer) % 4]
            _need(len(tiles) == 13, f"{SEATS[seat]} is dealt {len(tiles)} tiles, not 13")
            for tile in tiles:
                self.bring(e.DEALT, seat, self.code(tile))
        self.turn_up(1)

    def code(self, tile: Any) -> int:
        """Tenhou's XML numbers a five alike whether or not the rules make it red."""
        return RED + int(tile.kind) // 9 if tile.red and self.red_fives else int(tile.kind)

    def seat(self, player: int) -> int:
        _need(player in range(4), f"there is no player {player}")
        return (player - self.dealer) % 4

    def bring(self, what: int, seat: int, tile: int) -> None:
        """A tile comes out of the wall."""
        self.out[kind := int(KIND_OF[tile])] += 1
        _need(self.out[kind] <= 4, f"there is a fifth {TILE_NAMES[kind]}")
        self.held[seat][tile] += what != e.TURNED_UP
        self.log.append((what, seat, tile, int(what == e.DREW)))

    def take(self, seat: int, tile: int) -> None:
        _need(self.held[seat][tile], f"{SEATS[seat]} plays {TILE_NAMES[tile]} without holding it")
        self.held[seat][tile] -= 1

    def turn_up(self, most: int) -> None:
        for tile in self.indicators[:most]:
            self.bring(e.TURNED_UP, 0, tile)
        self.indicators, self.owed = self.indicators[most:], 0

    def stake(self) -> None:
        """A riichi is paid for once nobody has won on its discard."""
        if self.staker != NONE:
            self.log.append((e.STAKED, self.staker, DEPOSIT, 0))
        self.staker = NONE

    def after_kong(self) -> None:
        self.turn_up(self.owed)
        self.owed, self.how = 1, FLAGS["replacement"]

    def draw(self, seat: int, tile: int) -> None:
        _need(seat == self.drawer, f"{SEATS[seat]} draws out of turn")
        _need(self.draws < DRAWS, "play goes on after the wall has run out")
        self.stake()
        if self.how == FLAGS["robbing"]:
            self.after_kong()
        self.bring(e.DREW, seat, tile)
        self.turn, self.drawer, self.offer, self.drawn = seat, NONE, NONE, tile
        self.draws += 1

    def discard(self, seat: int, tile: int, riichi: bool, drawn: bool) -> None:
        _need(seat == self.turn, f"{SEATS[seat]} discards out of turn")
        self.take(seat, tile)
        self.turn_up(self.owed)
        if riichi:
            _need(seat not in self.declared, f"{SEATS[seat]} declares riichi twice")
            self.declared.add(seat)
            self.staker = seat
        drawn = tile == self.drawn and (drawn or not self.held[seat][tile])
        self.log.append((e.DISCARDED, seat, tile, DRAWN * drawn | DECLARED * riichi))
        self.turn, self.drawer, self.offer, self.drawn = NONE, (seat + 1) % 4, tile, NONE
        self.how = 0

    def call(self, seat: int, meld: Any) -> None:
        tiles, form = [self.code(tile) for tile in meld.tiles], _FORMS.get(meld.type.name)
        kind, reds = int(KIND_OF[tiles].min()), sum(tile >= RED for tile in tiles)
        steps = sorted(KIND_OF[tiles] - kind)
        if form == CHOW | CLAIMED:
            a_set = steps == [0, 1, 2] and kind < HONORS and kind % 9 < 7
        else:
            a_set = steps == [0] * (3 if form == PUNG | CLAIMED else 4)
        _need(a_set, f"{SEATS[seat]} melds tiles that are no set")
        if form is not None and form & CLAIMED:
            able = self.offer in tiles and not self.how and seat != (self.drawer - 1) % 4
            _need(able, f"{SEATS[seat]} claims a tile that is not on offer")
            tiles.remove(self.offer)
            self.stake()
        else:
            _need(seat == self.turn and self.drawn != NONE, f"{SEATS[seat]} kongs out of turn")
        if form is None:
            _need((seat, kind) in self.pungs, f"{SEATS[seat]} adds to a pung that is not there")
            added = self.code(meld.added)
            self.take(seat, added)
            self.pungs.remove((seat, kind))
            self.log.append((e.ADDED, seat, added, 0))
            self.offer, self.how = added, FLAGS["robbing"]
        else:
            for tile in tiles:
                self.take(seat, tile)
            self.log.append((e.MELDED, seat, kind | form, reds))
            self.offer = NONE
        self.turn, self.drawer, self.drawn = seat, NONE, NONE
        if form == PUNG | CLAIMED:
            self.pungs.add((seat, kind))
        elif form != CHOW | CLAIMED:
            self.turn, self.drawer, self.kongs = NONE, seat, self.kongs + 1
            if form is not None:
                self.after_kong()
            if form == KONG:
                self.turn_up(self.owed)


def game_of(hand: Any, rules: RuleSet, names: tuple[str, ...]) -> Game:
    """Payments are the record's own. The patterns of a win are found by our scorer."""
    numbers = (*hand.scores, hand.honba, hand.riichi_sticks * DEPOSIT)
    sound = len(numbers) == 6 and all(type(n) is int and abs(n) < MOST_POINTS for n in numbers)
    sound = sound and min(numbers[4:]) >= 0
    _need(sound and hand.dealer in range(4), "its scores, counters or dealer make no sense")
    scribe = _Scribe(hand, rules.settings["wall.red_fives"])
    for one in hand.events:
        match type(one).__name__:
            case "Draw":
                scribe.draw(scribe.seat(one.seat), scribe.code(one.tile))
            case "Discard":
                tile = scribe.code(one.tile)
                scribe.discard(scribe.seat(one.seat), tile, one.riichi, one.tsumogiri)
            case "Call":
                scribe.call(scribe.seat(one.seat), one.meld)
            case "Kita":
                raise ValueError("a North is set aside, as in a three-player game")
    _need(len(scribe.indicators) <= scribe.owed and scribe.kongs <= 4, "its kongs make no sense")
    scribe.turn_up(scribe.owed)
    scores = tuple(hand.scores[(seat + hand.dealer) % 4] for seat in range(4))
    setting = Setting(int(hand.round_wind), hand.honba, hand.riichi_sticks * DEPOSIT, scores)
    game = Game(rules, names, -hand.dealer % 4, setting, np.array(scribe.log))
    table = game._table(len(game.log))
    table["how"], table["size"] = scribe.how, 136
    (_wins if isinstance(hand.outcome, tuple) else _draw)(scribe, rules, table, hand.outcome)
    return replace(game, log=np.array(scribe.log, np.int64))


def _payments(scribe: _Scribe, deltas: Any) -> list[tuple[int, ...]]:
    _need(all(type(n) is int and abs(n) < MOST_POINTS for n in deltas), "a payment makes no sense")
    return sorted((e.PAID, scribe.seat(n), gain, 0) for n, gain in enumerate(deltas) if gain)


def _abort(scribe: _Scribe, rules: RuleSet, table: Any) -> int:
    """Converters drop the reason for an early draw, so it is found from the play."""
    first = scribe.draws <= 4 and not table["public"]["calls"]
    if scribe.turn != NONE:
        orphans = sum(table["own"][scribe.turn]["counts"][kind] > 0 for kind in _ORPHANS)
        return e.NINE_TERMINALS if first and orphans >= 9 else e.EXHAUSTED
    if scribe.offer == NONE:
        return e.EXHAUSTED
    discards = [tile for what, _, tile, _ in scribe.log if what == e.DISCARDED]
    others = (seat for seat in range(4) if seat != table["public"]["offerer"])
    holds = {
        e.THREE_WINNERS: all(win_on(rules.record, table, seat, 0) != NONE for seat in others),
        e.FOUR_WINDS: first and scribe.offer in _WINDS and discards == [scribe.offer] * 4,
        e.FOUR_RIICHI: len(scribe.declared) == 4,
        e.FOUR_KONGS: scribe.kongs == 4,
    }
    return next((ending for ending in holds if holds[ending]), e.EXHAUSTED)


def _draw(scribe: _Scribe, rules: RuleSet, table: Any, draw: Any) -> None:
    from jansou.io.paifu import canonical_kind

    _need(draw.kind != "error", "it was called off after a program's error")
    ending = _ENDINGS.get(canonical_kind(draw.kind), e.EXHAUSTED)
    if ending == e.EXHAUSTED and scribe.draws < DRAWS:
        ending = _abort(scribe, rules, table)
    if ending != e.THREE_WINNERS:
        scribe.stake()
    if ending in (e.EXHAUSTED, e.RIVER_OF_TERMINALS):
        _need(scribe.draws == DRAWS and scribe.turn == NONE, "it stops before the hand is over")
        for seat, own in enumerate(table["own"]):
            if waits_of(rules.record, tables(), table["public"], own):
                scribe.log.append((e.READY, seat, 0, 0))
    scribe.log += [*_payments(scribe, draw.deltas), (e.ENDED, 0, ending, 0)]


def _wins(scribe: _Scribe, rules: RuleSet, table: Any, wins: Any) -> None:
    offerer = table["public"]["offerer"]
    _need(len({win.winner for win in wins}) == len(wins), "one player wins twice")
    for order, win in enumerate(sorted(wins, key=lambda win: (win.winner - win.from_seat) % 4)):
        seat, payer = scribe.seat(win.winner), scribe.seat(win.from_seat)
        if seat == payer:
            able = seat == scribe.turn and scribe.drawn != NONE
        else:
            able = scribe.offer != NONE and payer == offerer
        last_move = scribe.log[-2 if scribe.log[-1][0] == e.TURNED_UP else -1]
        robs = seat != payer and last_move[0] == e.MELDED and last_move[2] & ~KIND == KONG
        _need(not robs, f"{SEATS[seat]} robs a concealed kong, which our rules do not allow")
        legal = able and win_on(rules.record, table, seat, 0) != NONE
        _need(legal, f"{SEATS[seat]}'s win is not legal under Tenhou's rules")
        ura, start = list(map(scribe.code, win.ura_indicators))[:5], int(table["logged"])
        table["wall"][131 : 131 + len(ura)] = ura
        settle_win(rules.record, table, seat, order == 0)
        # Without its ura dora, the value of a riichi hand is unknown.
        known = seat not in scribe.declared or len(ura) >= table["public"]["shown"]
        dropped = {e.PAID} if known else {e.PAID, e.URA, e.TOTAL, e.SCORED, e.COLLECTED}
        if known and not any(win.deltas):
            dropped = set()
        rows = table["log"][start : table["logged"]].tolist()
        scribe.log += [tuple(row) for row in rows if row[0] not in dropped]
        scribe.log += _payments(scribe, win.deltas)
    scribe.log.append((e.ENDED, 0, e.WIN, 0))
