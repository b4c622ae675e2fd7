"""Build a position from what a person types, and refuse one that could not arise."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

import numpy as np

from mjlab.game import moves as m
from mjlab.game import state as s
from mjlab.game import text
from mjlab.game.seat_view import SeatView
from mjlab.game.state import Legal, Own, Public
from mjlab.game.text import River
from mjlab.game.view import Scratch, View, measure, waits_of
from mjlab.hands.hand import Hand, Meld, tile, tiles
from mjlab.hands.hand import hand as read_hand
from mjlab.hands.kernels import tables
from mjlab.hands.notation import read
from mjlab.hands.readings import CLAIMED, KONG, NONE
from mjlab.hands.tiles import NAMES, SEATS, kind, mask_of
from mjlab.rules.features import FLAGS, REPLACEMENT, RIICHI, ROBBING
from mjlab.rules.rulesets import ruleset
from mjlab.rules.wins import flower_mask, meld_code, wind
from mjlab.runs.inputs import whole_number

T = TypeVar("T")

MOST = 10**15  # the largest score
BySeat = Mapping[str, Any] | None
_LISTED_IN = {m.DISCARD: "discards", m.DECLARE: "declarations", m.CALL_CHOW: "chows"}
_LISTED_IN |= {m.CALL_KONG: "kongs", m.CALL_PUNG: "pung", m.GO_OUT: "win", m.ABORT: "abort"}


def build(given: dict[str, Any]) -> SeatView:
    """From all the arguments of `position`."""
    return _Builder(given).position


def _refuse(faults: Mapping[str, Any]) -> None:
    for fault in (fault for fault, found in faults.items() if found):
        raise ValueError(fault)


def _by_seat(given: object, what: str, reader: Callable[[Any], T]) -> dict[int, T]:
    if given is not None and not isinstance(given, Mapping):
        raise ValueError(f'{what} must be a dict by wind, such as {{"W": ...}}, not {given!r}')
    found = {}
    for name, value in (given or {}).items():
        if (seat := wind(name, f"a key of {what}")) in found:
            raise ValueError(f"{what} names {SEATS[seat]} twice")
        try:
            found[seat] = reader(value)
        except ValueError as error:
            raise ValueError(f"{what} of {SEATS[seat]}: {error}") from None
    return found


def _melds(given: str | list[str] | tuple[str, ...]) -> list[Meld]:
    """From "[123m] (1111z)", "123m 555z" or a list of sets."""
    sets = " ".join(map(str, given)) if isinstance(given, list | tuple) else given
    if isinstance(sets, str) and not re.search(r"[\[(［（]", sets):
        sets = " ".join(f"[{word}]" for word in sets.replace(",", " ").split())
    loose, *groups = read(sets)
    if loose.names:
        raise ValueError("put each set in brackets, such as [123m], or (1111z) if concealed")
    return [Meld(tuple(group.names), claimed=group.bracket == "[") for group in groups]


def _mask(names: Iterable[str]) -> int:
    return mask_of(map(kind, names))


class _Builder:
    """Fills the records as the table's events would have, checking as it goes."""

    def __init__(self, given: dict[str, Any]) -> None:
        self.given, self.rules = given, ruleset(given["rules"])
        self.record = self.rules.record
        self.public, self.own = Public(), Own()
        self.view = View(self.record, tables(), self.public, self.own, Scratch())
        self.seat = self.own["seat"] = wind(given["seat"], "seat")
        self.public["round"] = wind(given["round"], "round")
        self.public["counters"] = whole_number(given["counters"], "counters", 0, 1000)
        self._hand_and_melds()
        self._rivers()
        self._tiles_in_view()
        self._turn()
        self._wall()
        self._riichi()
        self._options()
        self.position = SeatView(self.rules, self.public, self.own)
        told = self.given["rivers"]
        others_told = told is not None and (not told or self.rivers_given - {self.seat})
        if not (others_told or self.position.others_show):
            self.position = SeatView(self.rules, self.public, self.own, alone=True)
        if given["options"] is not None:
            self._narrow(given["options"])

    def _code(self, name: str) -> int:
        """A red five is a plain one where the rules have none."""
        return s.TILE_NAMES.index(name) if self.record["wall_red_fives"] else kind(name)

    def _hand_and_melds(self) -> None:
        public, own, hand = self.public, self.own, read_hand(self.given["hand"])
        melds = _by_seat(self.given["melds"], "melds", _melds)
        if melds.get(self.seat) and Counter(melds[self.seat]) != Counter(hand.melds):
            _refuse({"give your own melds once, in the hand or in melds": hand.melds})
            hand = Hand(hand.counts, hand.reds, tuple(melds[self.seat]))
        drawn, size = self.given["drawn"] and tile(self.given["drawn"]), 3 * self.record["sets"] + 1
        if hand.size not in (size, size + 1):
            raise ValueError(
                f"{hand} has {hand.size} tiles, and {self.rules.name} needs {size}, or {size + 1} "
                "after a draw; a meld counts as three"
            )
        hand = hand.add(drawn) if drawn and hand.size == size else hand
        if drawn and self._code(drawn) not in map(self._code, hand.tiles):
            raise ValueError(f"the drawn {drawn} is not in {hand}")
        self.hand, self.to_discard = hand, hand.size > size
        own["counts"], own["drawn"] = hand.counts, self._code(drawn) if drawn else NONE
        own["claimed"] = NONE
        own["reds"] = np.multiply(hand.reds, self.record["wall_red_fives"])
        self.melds = [list(hand.melds) if n == self.seat else melds.get(n, []) for n in range(4)]
        public["melds"] = NONE
        for seat, sets in enumerate(self.melds):
            _refuse({f"{SEATS[seat]} has too many melds": len(sets) > size // 3})
            for place, meld in enumerate(sets):
                public["melds"][seat, place] = meld_code(meld)
                public["meld_reds"][seat, place] = sum(self._code(n) >= s.RED for n in meld.tiles)
                public["claims"][seat] += meld.claimed
                public["kongs"] += meld.form == "kong"
            public["meld_sizes"][seat] = len(sets)
        public["calls"] = sum(map(len, self.melds))
        public["melded_reds"] = public["meld_reds"].sum(axis=1)

    def _rivers(self) -> None:
        public, rivers = self.public, _by_seat(self.given["rivers"], "rivers", text.read_river)
        self.rivers: list[River] = [rivers.get(seat, []) for seat in range(4)]
        self.rivers_given = set(rivers)
        self._offer()
        taken = []
        for seat, river in enumerate(self.rivers):
            _refuse({f"a river holds at most {s.RIVER} tiles": len(river) > s.RIVER})
            for at, (name, marks) in enumerate(river):
                public["rivers"][seat, at], public["marks"][seat, at] = self._code(name), marks
                if marks & s.TAKEN:
                    taken.append((seat, name))
            public["river_sizes"][seat] = len(river)
            public["discarded"][seat] = _mask(name for name, _ in river)
        claims = [(by, one) for by, sets in enumerate(self.melds) for one in sets if one.claimed]
        for seat, name in taken:
            homes = sum(by != seat and (_mask(one.tiles) >> kind(name)) & 1 for by, one in claims)
            if homes < sum((by, kind(each)) == (seat, kind(name)) for by, each in taken):
                raise ValueError(
                    f"{SEATS[seat]}'s {name} is marked as claimed, but no other seat has a meld "
                    "for it: add the meld, or take the ^ away"
                )
        _refuse({"more tiles are marked as claimed than there are melds": len(taken) > len(claims)})
        # A pung skips some seats' turn, and a claimed tile may have been left out of its river.
        self.unmarked = len(claims) - len(taken)
        self.slack = self.unmarked + sum(meld.form != "chow" for _, meld in claims)
        # A river that holds nothing but the offer, or a tile that was claimed, has been left out.
        self.told = told = {
            SEATS[seat]: len(river)
            for seat, river in rivers.items()
            if sum(not marks & s.TAKEN for _, marks in river) > self._on_offer(seat)
        }
        if told and max(told.values()) - min(told.values()) > 1 + self.slack:
            sizes = ", ".join(f"{seat} has {size}" for seat, size in told.items())
            raise ValueError(
                f"the rivers are too uneven ({sizes}): give each in full, or leave it out"
            )

    def _offer(self) -> None:
        """The offer is the last tile of its river, and is put there if it was not typed there."""
        public, given = self.public, self.given
        public["offer"] = public["offerer"] = NONE
        self.robbing = False
        kongs = any(meld.form == "kong" for meld in self.hand.melds)
        _refuse(
            {
                "offerer needs an offer": given["offerer"] and not given["offer"],
                "replacement needs a kong and a drawn tile": given["replacement"]
                and not (kongs and given["drawn"]),
                "an offer is made to a hand that has not drawn: take one tile out": given["offer"]
                and self.to_discard,
            }
        )
        if not given["offer"]:
            return
        name = tile(given["offer"])
        others = [(self.seat - step) % 4 for step in (1, 2, 3)]
        ends = [
            seat
            for seat, river in enumerate(self.rivers)
            if river and self._code(river[-1][0]) == self._code(name) and not river[-1][1] & s.TAKEN
        ]
        seat = next((seat for seat in others if seat in ends), others[0])
        seat = wind(given["offerer"], "offerer") if given["offerer"] else seat
        public["offer"], public["offerer"] = self._code(name), seat
        # All four are in the offerer's kong, so the last has just been added.
        self.robbing = (kind(name) | KONG | CLAIMED) in public["melds"][seat]
        if seat not in ends and not self.robbing:
            self.rivers[seat].append((name, 0))

    def _tiles_in_view(self) -> None:
        public, given = self.public, self.given["indicators"]
        shown = tiles(" ".join(map(str, given)) if isinstance(given, list | tuple) else given)
        dora = self.record["wall_dora"]
        _refuse(
            {
                f"{self.rules.name} has no dora: leave the indicators out": shown and not dora,
                "there are at most five indicators": len(shown) > s.INDICATORS,
                f"{self.rules.name} allows four kongs at most": dora and public["kongs"] > 4,
            }
        )
        public["indicators_shown"] = len(shown)
        for place, name in enumerate(shown):
            public["indicators"][place] = self._code(name)
            public["dora"][s.DORA_OF[kind(name)]] += 1
        lying = [name for river in self.rivers for name, marks in river if not marks & s.TAKEN]
        lying += [*shown, *(name for sets in self.melds for one in sets for name in one.tiles)]
        every = [*lying, *self.hand.tiles]
        ((most, copies),) = Counter(map(kind, every)).most_common(1)
        reds = [name for name in every if self._code(name) >= s.RED]
        where = "counting the hand, rivers, melds and indicators"
        hint = "; mark a claimed tile in its river with ^" if self.unmarked else ""
        _refuse({f"a fifth {NAMES[most]}, {where}: there are only four{hint}": copies > 4})
        _refuse(
            {f"a second {n}, {where}: there is only one{hint}": reds.count(n) > 1 for n in reds}
        )
        public["seen"] = np.bincount([kind(name) for name in lying], minlength=len(NAMES))
        public["reds_seen"] = sum(1 << (kind(n) // 9) for n in lying if self._code(n) >= s.RED)

    def _turn(self) -> None:
        """A kong that is under way, and the indicators that the kongs have yet to bring."""
        public, shown = self.public, int(self.public["indicators_shown"])
        if self.robbing or self.given["replacement"]:
            public["how"], public["kongs_in_turn"] = ROBBING if self.robbing else REPLACEMENT, 1
        if shown:
            public["indicators_owed"] = max(1 + public["kongs"] - self.robbing - shown, 0)
        if self.robbing:
            public["indicators_owed"] += self.record["wall_dora"]

    def _wall(self) -> None:
        public, rules = self.public, self.record
        for seat, bits in _by_seat(self.given["flowers"], "flowers", flower_mask).items():
            _refuse({f"{self.rules.name} has no flowers": bits and not rules["wall_flowers"]})
            _refuse({"two seats hold the same flower": (public["flowers"] & (bits or 0)).any()})
            public["flowers"][seat] = bits or 0
        full = int(136 + 8 * rules["wall_flowers"] - rules["wall_dead"] - 12 * rules["sets"] - 4)
        if self.given["left"] is None:
            public["left"] = self._left_by_rivers(full)
        else:
            public["left"] = whole_number(self.given["left"], "left", 0, full)
        self._check_wall()
        # The wall tells the turn where a river does not. Calls may have skipped a seat's turns.
        turn = (full - public["left"] - int(public["flowers"].sum()).bit_count()) // 4
        for seat, river in enumerate(self.rivers):
            skipped = 1 + self.slack if SEATS[seat] in self.told else 0
            public["unknown"][seat] = max(turn - len(river) - skipped, 0)

    def _left_by_rivers(self, full: int) -> int:
        public = self.public
        # A river that was left out is as long as the turn order makes it.
        sizes = [len(river) for river in self.rivers]
        last = max(4 * (size - 1) + seat for seat, size in enumerate(sizes))
        if self.to_discard and last >= 0:
            last += (self.seat - 1 - last) % 4
        elif public["offer"] != NONE and SEATS[public["offerer"]] not in self.told:
            last += (int(public["offerer"]) - last) % 4
        drawn = sum(
            size if SEATS[seat] in self.told else max((last - seat) // 4 + 1, size)
            for seat, size in enumerate(sizes)
        )
        for meld in (meld for sets in self.melds for meld in sets):
            drawn += (meld.form == "kong") - meld.claimed
        drawn += self.unmarked + self.to_discard + int(public["flowers"].sum()).bit_count()
        _refuse({f"the rivers need {drawn} draws, and the wall has {full}": drawn > full})
        return full - drawn

    def _check_wall(self) -> None:
        """The unseen tiles must fill the other hands and the wall, or play would invent more."""
        public, rules, left = self.public, self.record, int(self.public["left"])
        to_meld = int(4 * rules["sets"] - public["calls"])
        unseen = 136 - int(public["seen"].sum()) - sum(self.hand.counts)
        held = 3 * (to_meld - int(rules["sets"]) + len(self.hand.melds)) + 3
        flowers = 8 * rules["wall_flowers"] - int(public["flowers"].sum()).bit_count()
        most = unseen - held + flowers - (rules["wall_dead"] - public["indicators_shown"])
        if unseen < held or most < 0:
            raise ValueError("too many tiles are in view for the other hands and the dead wall")
        if left > most:
            hint = ", or mark claimed tiles in their rivers with ^" if self.unmarked else ""
            raise ValueError(
                f"left is {left}, but the tiles in view leave at most {most}: lower it{hint}"
            )
        for seat, river in enumerate(self.rivers):
            # A seat discards once for each four draws, and a claim can bring its turn sooner.
            if len(river) + left // 4 + to_meld + 1 > s.RIVER:
                raise ValueError(
                    f"{SEATS[seat]} cannot have discarded {len(river)} tiles with {left} still "
                    "to draw: lower left, or shorten that river"
                )

    def _riichi(self) -> None:
        public, given, deposit = self.public, self.given, int(self.record["play_riichi"])
        turns = _by_seat(
            given["riichi"], "riichi", lambda n: whole_number(n, "the turn", 1, s.RIVER)
        )
        staked = np.zeros(4, np.int64)
        for seat, river in enumerate(self.rivers):
            marked = {at + 1 for at, (_, marks) in enumerate(river) if marks & s.DECLARED}
            if not (declared := marked | ({turns.get(seat, 0)} - {0})):
                continue
            turn, who = max(declared), SEATS[seat]
            _refuse(
                {
                    f"{self.rules.name} has no riichi": not deposit,
                    f"{who} declares riichi on two turns: keep one": len(declared) > 1,
                    f"{who} has a claimed set, and so cannot be in riichi": public["claims"][seat],
                    f"{who} declares riichi on turn {turn}, but its river has {len(river)} tiles: "
                    "give the river up to the riichi tile at least": turn > len(river),
                }
            )
            public["riichi"][seat] = turn
            public["marks"][seat, turn - 1] |= s.DECLARED
            public["marks"][seat, turn : len(river)] |= s.DRAWN
            if turn < len(river) or not self._on_offer(seat):
                staked[seat] = deposit
        public["scores"] = self.rules.settings["match.start"] - staked
        scores = _by_seat(given["scores"], "scores", lambda n: whole_number(n, "it", -MOST, MOST))
        for seat, score in scores.items():
            public["scores"][seat] = score
        deposits = staked.sum() if given["deposits"] is None else given["deposits"]
        public["deposits"] = whole_number(deposits, "deposits", 0, MOST)
        turn, quiet = int(public["riichi"][self.seat]), not public["calls"]
        guesses = {"ippatsu": turn == len(self.rivers[self.seat]), "double_riichi": turn == 1}
        self.own["how"] = RIICHI if turn else 0
        for name, guess in guesses.items():
            _refuse({f"{name} needs riichi": given[name] and not turn})
            if turn and (guess and quiet if given[name] is None else given[name]):
                self.own["how"] |= FLAGS[name]

    def _on_offer(self, seat: int) -> bool:
        public = self.public
        return public["offer"] != NONE and public["offerer"] == seat and not self.robbing

    def _since(self, seat: int, at: int) -> int:
        """The kinds that have surely passed since the seat's discard number `at`, itself too."""
        return _mask(
            name
            for other, river in enumerate(self.rivers)
            for turn, (name, _) in enumerate(river[: len(river) - int(self._on_offer(other))])
            if at < 0 or (turn - self.slack * (other != seat), other) >= (at, seat)
        )

    def _passed(self, seat: int) -> int:
        size, turn = len(self.rivers[seat]), int(self.public["riichi"][seat])
        waiting = self.public["offer"] != NONE or self.own["drawn"] != NONE
        just_melded = seat == self.seat and (self.given["replacement"] or not waiting)
        if not size or (just_melded and self.melds[seat] and not turn):
            return 0
        if turn or any(meld.form == "kong" for meld in self.melds[seat]):  # at an unknown turn
            return self._since(seat, (turn or size) - 1)
        changes = [at for at, (_, marks) in enumerate(self.rivers[seat]) if not marks & s.DRAWN]
        return self._since(seat, max(changes, default=-1))

    def _options(self) -> None:
        public, own, given = self.public, self.own, self.given
        passed = _by_seat(given["passed"], "passed", lambda names: _mask(tiles(names)))
        public["passed"] = [passed.get(seat, self._passed(seat)) for seat in range(4)]
        declared = int(public["riichi"][self.seat])
        if self.to_discard and own["drawn"] == NONE:
            _refuse({"a hand in riichi must let its draw go: name it, as drawn=...": declared})
            complete = measure(self.view)[0] < 0
            if complete and given["options"] is None:
                own["drawn"] = self._code(self.hand.tiles[-1])
        own["waits"] = self._waits()
        _refuse(
            {f"{self.hand} is not ready, so it is not in riichi": declared and not own["waits"]}
        )
        own["missed"] = own["waits"] & self._since(
            self.seat, (declared or len(self.rivers[self.seat]) or s.RIVER) - 1
        )
        if given["missed"] is not None:
            own["missed"] = _mask(tiles(given["missed"]))
        if self.to_discard:
            m.list_turn_moves(self.view)
        elif public["offer"] != NONE and public["offerer"] != self.seat:
            m.list_claims(self.view)

    def _waits(self) -> int:
        """Those of the hand as it was before its draw, if that is known."""
        before = self.own.copy()
        if before["drawn"] != NONE:
            before["counts"][s.KIND_OF[before["drawn"]]] -= 1
        elif self.to_discard:
            return 0
        return waits_of(self.view._replace(own=before))

    def _narrow(self, options: str | Iterable[str]) -> None:
        """Keep only these options. A complete hand may win by a circumstance that is not typed."""
        own, last = self.own, self.own["drawn"] if self.to_discard else self.public["offer"]
        own["legal"]["win"] = last != NONE and (own["waits"] >> s.KIND_OF[last]) & 1
        names = options.split(",") if isinstance(options, str) else options
        wide = SeatView(self.rules, self.public, own.copy())
        over = options == "pass"  # as for a winner, who has a tile to spare and no move
        moves, legal = [] if over else [wide.code_of(name) for name in names], Legal()
        for move in moves:
            if move != m.PASS:
                legal[_LISTED_IN[move & m.ACTION]] |= 1 << s.KIND_OF[move & m.TILE]
        own["legal"] = legal
        _refuse({"the options need a discard": self.to_discard and not (over or legal["discards"])})
