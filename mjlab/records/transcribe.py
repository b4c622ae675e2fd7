"""A hand as jansou has parsed it, played again on our own table to make its log of events.

Kernels check no bounds, so each move is first checked here against the turn and the tiles held.
"""

from collections import Counter
from typing import Any

import numpy as np

from mjlab.game import events as e
from mjlab.game.engine import abortive_draw
from mjlab.game.events import Engine, apply_event
from mjlab.game.log import Game, Standing
from mjlab.game.moves import list_turn_moves, win_on
from mjlab.game.settle import settle_win
from mjlab.game.state import DECLARED, DRAWN, INDICATORS, KIND_OF, RED, RIVER, TILE_NAMES
from mjlab.hands.readings import CHOW, CLAIMED, HONORS, KIND, KONG, NONE, PUNG
from mjlab.hands.tiles import SEATS
from mjlab.records.mjai import REASONS
from mjlab.rules.features import ROBBING
from mjlab.rules.rulesets import RuleSet
from mjlab.runs.jit import direct

Parsed = Any  # one of jansou's hands, events, melds or tiles
Event = tuple[int, ...]

DEPOSIT, MOST_POINTS = 1000, 10_000_000
_FORMS = {"CHII": CHOW | CLAIMED, "PON": PUNG | CLAIMED, "DAIMINKAN": KONG | CLAIMED, "ANKAN": KONG}
_ENDINGS = {reason: ending for ending, reason in REASONS.items()}
_ENDINGS |= dict(zip(("exhaustive", "yao9", "kaze4", "reach4", "kan4", "ron3", "nm"), range(1, 8)))


def _need(holds: object, otherwise: str) -> None:
    if not holds:
        raise ValueError(otherwise)


class _Scribe:
    """Follows the play, and applies each event that makes sense to a table."""

    def __init__(self, hand: Parsed, rules: RuleSet, setting: Standing) -> None:
        self.red_fives, self.dealer = rules.settings["wall.red_fives"], hand.dealer
        self.engine = Engine.new(rules.record)
        self.table, self.apply = self.engine.table, direct(apply_event, self.engine)
        self.public = self.table["public"]
        setting.lay_on(self.table, rules)
        self.held, self.out = [Counter[int]() for _ in SEATS], Counter[int]()
        self.turn, self.drawer, self.staker = NONE, 0, NONE  # who is to discard, draw and stake
        # Tenhou's JSON does not say when an indicator was turned up, so the rules decide.
        later = [one.indicator for one in hand.events if type(one).__name__ == "DoraReveal"]
        self.indicators = [self.code(tile) for tile in (hand.initial_dora, *later)]
        for seat in range(4):
            tiles = hand.hands[(seat + self.dealer) % 4]
            _need(len(tiles) == 13, f"{SEATS[seat]} is dealt {len(tiles)} tiles, not 13")
            for tile in tiles:
                self.bring(e.DEALT, seat, self.code(tile))
        self.turn_up()

    def code(self, tile: Parsed) -> int:
        """Tenhou's XML numbers a five alike whether or not the rules make it red."""
        return RED + int(tile.kind) // 9 if tile.red and self.red_fives else int(tile.kind)

    def seat(self, player: int) -> int:
        _need(player in range(4), f"there is no player {player}")
        return (player - self.dealer) % 4

    def drawn(self, seat: int) -> int:
        return int(self.table["own"][seat]["drawn"])

    def bring(self, what: int, seat: int, tile: int) -> None:
        """A tile comes out of the wall."""
        self.out[kind := int(KIND_OF[tile])] += 1
        _need(self.out[kind] <= 4, f"there is a fifth {TILE_NAMES[kind]}")
        self.held[seat][tile] += what != e.TURNED_UP
        self.apply(what, seat, tile, int(what == e.DREW))

    def take(self, seat: int, tile: int) -> None:
        _need(self.held[seat][tile], f"{SEATS[seat]} plays {TILE_NAMES[tile]} without holding it")
        self.held[seat][tile] -= 1

    def turn_up(self, still_owed: int = 0) -> None:
        while self.indicators and self.public["indicators_owed"] > still_owed:
            self.bring(e.TURNED_UP, 0, self.indicators.pop(0))

    def stake(self) -> None:
        """A riichi is paid for once nobody has won on its discard."""
        if self.staker != NONE:
            self.apply(e.STAKED, self.staker, DEPOSIT, 0)
        self.staker = NONE

    def draw(self, seat: int, tile: int) -> None:
        _need(seat == self.drawer, f"{SEATS[seat]} draws out of turn")
        _need(self.public["left"] > 0, "play goes on after the wall has run out")
        self.stake()
        self.turn_up(still_owed=1)
        self.bring(e.DREW, seat, tile)
        self.turn, self.drawer = seat, NONE

    def discard(self, seat: int, tile: int, riichi: bool, drawn: bool) -> None:
        _need(seat == self.turn, f"{SEATS[seat]} discards out of turn")
        _need(self.public["river_sizes"][seat] < RIVER, f"{SEATS[seat]} discards too often")
        self.take(seat, tile)
        self.turn_up()
        if riichi:
            _need(not self.public["riichi"][seat], f"{SEATS[seat]} declares riichi twice")
            self.staker = seat
        drawn = tile == self.drawn(seat) and (drawn or not self.held[seat][tile])
        self.apply(e.DISCARDED, seat, tile, (DRAWN if drawn else 0) | (DECLARED if riichi else 0))
        self.turn, self.drawer = NONE, (seat + 1) % 4

    def call(self, seat: int, meld: Parsed) -> None:
        tiles, form = [self.code(tile) for tile in meld.tiles], _FORMS.get(meld.type.name)
        kind, reds = int(KIND_OF[tiles].min()), sum(tile >= RED for tile in tiles)
        steps, is_kong = sorted(KIND_OF[tiles] - kind), form is None or (form & KONG) == KONG
        if form == (CHOW | CLAIMED):
            a_set = steps == [0, 1, 2] and kind < HONORS and kind % 9 < 7
        else:
            a_set = steps == [0] * (4 if is_kong else 3)
        _need(a_set, f"{SEATS[seat]} melds tiles that are no set")
        _need(not is_kong or self.public["kongs"] < 4, "its kongs make no sense")
        if form is not None and form & CLAIMED:
            offer, robbing = int(self.public["offer"]), self.public["how"] & ROBBING
            able = offer in tiles and not robbing and seat != self.public["offerer"]
            _need(able, f"{SEATS[seat]} claims a tile that is not on offer")
            tiles.remove(offer)
            self.stake()
        else:
            able = seat == self.turn and self.drawn(seat) != NONE
            _need(able, f"{SEATS[seat]} kongs out of turn")
        if form is None:
            added, melds = self.code(meld.added), self.public["melds"][seat]
            able = (KIND_OF[added] | PUNG | CLAIMED) in melds
            _need(able, f"{SEATS[seat]} adds to a pung that is not there")
            self.take(seat, added)
            self.apply(e.ADDED, seat, added, 0)
        else:
            for tile in tiles:
                self.take(seat, tile)
            self.apply(e.MELDED, seat, kind | form, reds)
        self.turn, self.drawer = (NONE, seat) if is_kong else (seat, NONE)
        if form == KONG:
            self.turn_up()


def game_of(hand: Parsed, rules: RuleSet, names: tuple[str, ...]) -> Game:
    """Payments are the record's own. The patterns of a win are found by our scorer."""
    numbers = (*hand.scores, hand.honba, hand.riichi_sticks * DEPOSIT)
    sound = len(numbers) == 6 and all(type(n) is int and abs(n) < MOST_POINTS for n in numbers)
    sound = sound and min(numbers[4:]) >= 0
    _need(sound and hand.dealer in range(4), "its scores, counters or dealer make no sense")
    scores = tuple(hand.scores[(seat + hand.dealer) % 4] for seat in range(4))
    setting = Standing(int(hand.round_wind), hand.honba, hand.riichi_sticks * DEPOSIT, scores)
    scribe = _Scribe(hand, rules, setting)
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
    scribe.turn_up()
    _need(not scribe.indicators, "its kongs make no sense")
    log = (_with_wins if isinstance(hand.outcome, tuple) else _with_draw)(scribe, hand.outcome)
    return Game(rules, names, -hand.dealer % 4, setting, np.array(log, np.int64))


def _payments(scribe: _Scribe, deltas: Parsed) -> list[Event]:
    _need(all(type(n) is int and abs(n) < MOST_POINTS for n in deltas), "a payment makes no sense")
    return sorted((e.PAID, scribe.seat(n), gain, 0) for n, gain in enumerate(deltas) if gain)


def _early_ending(scribe: _Scribe) -> int:
    """Converters drop the reason for an early draw, so it is found from the play."""
    engine, public = scribe.engine, scribe.public
    if scribe.turn != NONE:
        list_turn_moves(view := engine.view(scribe.turn))
        return e.NINE_TERMINALS if view.own["legal"]["abort"] else e.EXHAUSTED
    if public["offer"] == NONE:
        return e.EXHAUSTED
    others = (seat for seat in range(4) if seat != public["offerer"])
    if all(win_on(engine.view(seat), 0) != NONE for seat in others):
        return e.THREE_WINNERS
    return e.EXHAUSTED if (ending := abortive_draw(engine)) == NONE else ending


def _with_draw(scribe: _Scribe, draw: Parsed) -> list[Event]:
    """The whole log of a hand that nobody won."""
    from jansou.io.paifu import canonical_kind

    _need(draw.kind != "error", "it was called off after a program's error")
    ending, left = _ENDINGS.get(canonical_kind(draw.kind), e.EXHAUSTED), scribe.public["left"]
    if ending == e.EXHAUSTED and left:
        ending = _early_ending(scribe)
    if ending != e.THREE_WINNERS:
        scribe.stake()
    if ending in (e.EXHAUSTED, e.RIVER_OF_TERMINALS):
        midway = "it stops before the hand is over: give its last position to advise instead"
        _need(not left and scribe.turn == NONE, midway)
        for seat in range(4):
            if scribe.table["own"][seat]["waits"]:
                scribe.apply(e.READY, seat, 0, 0)
    log = scribe.engine.events.tolist()
    return [*log, *_payments(scribe, draw.deltas), (e.ENDED, 0, ending, 0)]


def _with_wins(scribe: _Scribe, wins: Parsed) -> list[Event]:
    """The whole log of a hand that was won."""
    engine, table, public = scribe.engine, scribe.table, scribe.public
    log = engine.events.tolist()
    what, _, meld, _ = next(event for event in reversed(log) if event[0] != e.TURNED_UP)
    concealed_kong = what == e.MELDED and (meld & ~KIND) == KONG
    _need(len({win.winner for win in wins}) == len(wins), "one player wins twice")
    for order, win in enumerate(sorted(wins, key=lambda win: (win.winner - win.from_seat) % 4)):
        seat, payer = scribe.seat(win.winner), scribe.seat(win.from_seat)
        if seat == payer:
            able = seat == scribe.turn and scribe.drawn(seat) != NONE
        else:
            robs = f"{SEATS[seat]} robs a concealed kong, which our rules do not allow"
            _need(not concealed_kong, robs)
            able = public["offer"] != NONE and payer == public["offerer"]
        legal = able and win_on(engine.view(seat), 0) != NONE
        _need(legal, f"{SEATS[seat]}'s win is not legal under Tenhou's rules")
        ura, start = list(map(scribe.code, win.ura_indicators))[:INDICATORS], int(table["logged"])
        table["wall"][table["wall_size"] - INDICATORS :][: len(ura)] = ura
        settle_win(engine, seat, order == 0)
        dropped = {e.PAID} if any(win.deltas) else set()
        if public["riichi"][seat] and len(ura) < public["indicators_shown"]:
            # Without its ura dora, the value of a riichi hand is unknown.
            dropped = {e.PAID, e.URA, e.TOTAL, e.SCORED, e.COLLECTED}
        log += [event for event in engine.events[start:].tolist() if event[0] not in dropped]
        log += _payments(scribe, win.deltas)
    return [*log, (e.ENDED, 0, e.WIN, 0)]
