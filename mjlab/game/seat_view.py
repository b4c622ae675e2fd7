"""All that one seat sees, by name. A `Position` adds its text and its picture."""

import functools
from dataclasses import dataclass
from typing import Any

from mjlab.game import moves as m
from mjlab.game.state import KIND_OF, RED, TILE_NAMES, Legal, Own, Public
from mjlab.game.text import write_river
from mjlab.game.view import Scratch, View
from mjlab.hands.hand import Hand, Meld, notation, tile
from mjlab.hands.kernels import tables
from mjlab.hands.readings import CLAIMED, KIND, KONG, NONE, PUNG
from mjlab.hands.tiles import KINDS, NAMES, SEATS, kinds_in
from mjlab.rules.features import FLAGS, REPLACEMENT
from mjlab.rules.rulesets import RuleSet
from mjlab.runs.layout import Ints

FLOWERS = tuple(f"{sort} {number}" for sort in ("flower", "season") for number in range(1, 5))


def meld_of(code: int, reds: int = 0) -> Meld:
    steps = (0,) * (4 if (code & KONG) == KONG else 3) if code & PUNG else (0, 1, 2)
    names = [NAMES[(code & KIND) + step] for step in steps]
    for place in [n for n, name in enumerate(names) if name in ("5m", "5p", "5s")][:reds]:
        names[place] = "0" + names[place][1]
    return Meld(tuple(names), claimed=bool(code & CLAIMED))


@dataclass(frozen=True, repr=False, eq=False)
class SeatView:
    rules: RuleSet
    public: Public
    own: Own
    suggested_code: int = NONE
    alone: bool = False  # it was typed, and nothing was said of the other seats

    @property
    def seat(self) -> str:
        return SEATS[self.own["seat"]]

    @property
    def round(self) -> str:
        return SEATS[self.public["round"]]

    @functools.cached_property
    def hand(self) -> Hand:
        own = self.own
        return Hand(tuple(own["counts"]), tuple(own["reds"]), self.melds[self.seat])

    @property
    def drawn(self) -> str | None:
        """The tile just drawn, which is in the hand."""
        return None if self.own["drawn"] == NONE else TILE_NAMES[self.own["drawn"]]

    @property
    def offer(self) -> str | None:
        """Another seat's tile that can be claimed just now."""
        return None if self.public["offer"] == NONE else TILE_NAMES[self.public["offer"]]

    @functools.cached_property
    def melds(self) -> dict[str, tuple[Meld, ...]]:
        codes, reds = self.public["melds"].tolist(), self.public["meld_reds"].tolist()
        return {
            seat: tuple(meld_of(code, red) for code, red in zip(*melds) if code != NONE)
            for seat, *melds in zip(SEATS, codes, reds)
        }

    @functools.cached_property
    def rivers(self) -> dict[str, list[str]]:
        """Each seat's discards in order, claimed ones included."""
        rivers = zip(SEATS, self.public["rivers"].tolist(), self.public["river_sizes"])
        return {seat: [TILE_NAMES[code] for code in river[:size]] for seat, river, size in rivers}

    @property
    def riichi(self) -> dict[str, int]:
        """Each seat in riichi, with the turn on which it declared."""
        return {seat: int(turn) for seat, turn in zip(SEATS, self.public["riichi"]) if turn}

    @property
    def indicators(self) -> list[str]:
        shown = self.public["indicators"][: self.public["indicators_shown"]]
        return [TILE_NAMES[code] for code in shown]

    @property
    def scores(self) -> dict[str, int]:
        return dict(zip(SEATS, self.public["scores"].tolist()))

    @property
    def left(self) -> int:
        """The tiles that can still be drawn from the wall."""
        return int(self.public["left"])

    @property
    def unseen(self) -> dict[str, int]:
        """How many copies of each kind this seat cannot see."""
        return dict(zip(NAMES, self.unseen_counts.tolist()))

    @property
    def unseen_counts(self) -> Ints:
        return 4 - self.public["seen"].astype(int) - self.own["counts"]

    @property
    def view(self) -> View:
        """For kernels. It is a copy, so they may change it."""
        return View(self.rules.record, tables(), self.public.copy(), self.own.copy(), Scratch())

    @functools.cached_property
    def codes(self) -> dict[str, int]:
        """Each legal move, by its name."""
        own, legal = self.own, dict(zip(Legal.dtype.names or (), self.own["legal"].tolist()))
        counts, reds = own["counts"].tolist(), own["reds"].tolist()
        red = {int(KIND_OF[RED + suit]): copies for suit, copies in enumerate(reds)}
        held = [number for number in range(KINDS) if counts[number] > red.get(number, 0)]
        held += [RED + suit for suit in range(3) if reds[suit]]
        if own["how"] and own["drawn"] != NONE:  # in riichi, the drawn tile itself must go
            held = [int(own["drawn"])]
        moves: dict[str, int] = {}
        for word, move, mask in ("", m.DISCARD, "discards"), ("riichi ", m.DECLARE, "declarations"):
            kinds = kinds_in(legal[mask])
            moves |= {
                word + TILE_NAMES[code]: move | code for code in held if KIND_OF[code] in kinds
            }
        for start in kinds_in(legal["chows"]):
            moves[f"chow {notation(NAMES[start : start + 3])}"] = m.CALL_CHOW | start
        for number in kinds_in(legal["kongs"]):
            moves[f"kong {NAMES[number]}"] = m.CALL_KONG | number
        words = {"pung": m.CALL_PUNG, "win": m.GO_OUT, "abort": m.ABORT}
        moves |= {word: move for word, move in words.items() if legal[word]}
        return moves if legal["discards"] else moves | {"pass": m.PASS}

    @property
    def options(self) -> list[str]:
        """The legal moves, such as "3z", "riichi 3z", "chow 345m", "pung", "kong 5z" or "win"."""
        return list(self.codes)

    @property
    def discards(self) -> list[str]:
        """The options that are plain discards; none when the question is whether to claim."""
        return [text for text, move in self.codes.items() if (move & m.ACTION) == m.DISCARD]

    def check_not_over(self) -> None:
        if self.hand.size % 3 == 2 and not self.own["legal"]["discards"]:
            raise ValueError("the hand is over in this position: take an earlier one")

    @property
    def suggestion(self) -> str | None:
        """At the table, what the built-in player behind a user's own would do."""
        return next(
            (text for text, move in self.codes.items() if move == self.suggested_code), None
        )

    def code_of(self, text: object) -> int:
        if isinstance(text, str) and text not in self.codes:
            *words, last = text.split() or [""]
            try:
                last = tile(last)
            except ValueError:
                last = last.lower()
            text = " ".join([*map(str.lower, words), last])
        if not isinstance(text, str) or text not in self.codes:
            raise ValueError(
                f"{text!r} is not a legal move with {self.hand}: choose from "
                + ", ".join(self.options)
            )
        return self.codes[text]

    @property
    def opposed(self) -> bool:
        """Whether anything is known of the other seats, if only that their rivers are empty."""
        return not self.alone

    @property
    def others_show(self) -> bool:
        shown = self.public["river_sizes"] + self.public["meld_sizes"]
        return bool(shown.sum() > shown[self.own["seat"]])

    @functools.cached_property
    def facts(self) -> dict[str, Any]:
        """The whole content, as the arguments of `position`."""
        public, own, offerer = self.public, self.own, SEATS[self.public["offerer"]]

        def named(mask: int) -> str:
            return notation(NAMES[number] for number in kinds_in(int(mask)))

        marks, flowers = public["marks"].tolist(), public["flowers"].tolist()
        by_seat = {
            "rivers": [write_river([*zip(*each)]) for each in zip(self.rivers.values(), marks)],
            "melds": [
                "" if seat == self.seat else " ".join(sorted(map(str, melds)))
                for seat, melds in self.melds.items()
            ],
            "flowers": ["".join(str(n + 1) for n in kinds_in(bits)) for bits in flowers],
        }
        given = {key: {s: x for s, x in zip(SEATS, each) if x} for key, each in by_seat.items()}
        if self.opposed and not self.others_show:
            given["rivers"] = dict(zip(SEATS, by_seat["rivers"]))
        return {
            **given,
            **{key: getattr(self, key) for key in ("seat", "round", "drawn", "offer", "left")},
            **{key: int(public[key]) for key in ("counters", "deposits")},
            **{key: bool(own["how"] & FLAGS[key]) for key in ("ippatsu", "double_riichi")},
            "hand": str(self.hand),
            "offerer": self.offer and offerer,
            "indicators": " ".join(self.indicators),
            "scores": self.scores,
            "replacement": bool(self.drawn and public["how"] & REPLACEMENT),
            "passed": dict(zip(SEATS, map(named, public["passed"]))),
            "missed": named(own["missed"]),
            "options": ", ".join(self.options),
        }

    def __eq__(self, other: object) -> bool:
        return isinstance(other, SeatView) and (self.facts, self.rules) == (
            other.facts,
            other.rules,
        )

    def __hash__(self) -> int:
        return hash(repr(self.facts))

    def __repr__(self) -> str:
        return f"{self.seat} holds {self.hand}, with {self.left} tiles left in the wall"
