"""All that one seat sees."""

import functools
from dataclasses import dataclass
from typing import Any

from mjlab.hands.hand import Hand, Meld, notation, tile
from mjlab.hands.readings import CLAIMED, KIND, KONG, NONE, PUNG
from mjlab.hands.tiles import KINDS, NAMES, SEATS
from mjlab.rules import view as v
from mjlab.rules.features import FLAGS
from mjlab.rules.lines import write_river
from mjlab.rules.rulesets import RuleSet
from mjlab.rules.view import KIND_OF, RED, TILE_NAMES


def kinds_in(mask: int) -> list[int]:
    return [number for number in range(KINDS) if mask >> number & 1]


def meld_of(code: int, reds: int = 0) -> Meld:
    steps = (0,) * (4 if code & KONG == KONG else 3) if code & PUNG else (0, 1, 2)
    names = [NAMES[(code & KIND) + step] for step in steps]
    for place in [n for n, name in enumerate(names) if name in ("5m", "5p", "5s")][:reds]:
        names[place] = "0" + names[place][1]
    return Meld(tuple(names), claimed=bool(code & CLAIMED))


@dataclass(frozen=True, repr=False, eq=False)
class Position:
    rules: RuleSet
    _public: Any
    _own: Any
    _suggested: int = NONE

    @property
    def seat(self) -> str:
        return SEATS[self._own["seat"]]

    @property
    def round(self) -> str:
        return SEATS[self._public["round"]]

    @functools.cached_property
    def hand(self) -> Hand:
        own = self._own
        return Hand(tuple(own["counts"]), tuple(own["reds"]), self.melds[self.seat])

    @property
    def drawn(self) -> str | None:
        """The tile just drawn, which is in the hand."""
        return None if self._own["drawn"] == NONE else TILE_NAMES[self._own["drawn"]]

    @property
    def offer(self) -> str | None:
        """Another seat's tile that can be claimed just now."""
        return None if self._public["offer"] == NONE else TILE_NAMES[self._public["offer"]]

    @functools.cached_property
    def melds(self) -> dict[str, tuple[Meld, ...]]:
        codes, reds = self._public["melds"].tolist(), self._public["meld_reds"].tolist()
        return {
            seat: tuple(meld_of(code, red) for code, red in zip(*melds) if code != NONE)
            for seat, *melds in zip(SEATS, codes, reds)
        }

    @functools.cached_property
    def rivers(self) -> dict[str, list[str]]:
        """Each seat's discards in order, claimed ones included."""
        rivers = zip(SEATS, self._public["rivers"].tolist(), self._public["river_sizes"])
        return {seat: [TILE_NAMES[code] for code in river[:size]] for seat, river, size in rivers}

    @property
    def riichi(self) -> dict[str, int]:
        """Each seat in riichi, with the turn on which it declared."""
        return {seat: int(turn) for seat, turn in zip(SEATS, self._public["riichi"]) if turn}

    @property
    def indicators(self) -> list[str]:
        return [TILE_NAMES[code] for code in self._public["indicators"][: self._public["shown"]]]

    @property
    def scores(self) -> dict[str, int]:
        return dict(zip(SEATS, self._public["scores"].tolist()))

    @property
    def left(self) -> int:
        """The tiles that can still be drawn from the wall."""
        return int(self._public["left"])

    @property
    def unseen(self) -> dict[str, int]:
        """How many copies of each kind this seat cannot see."""
        return dict(zip(NAMES, (4 - self._public["seen"] - self._own["counts"]).tolist()))

    @functools.cached_property
    def _moves(self) -> dict[str, int]:
        own, moves = self._own, dict[str, int]()
        counts, reds, drawn = own["counts"].tolist(), own["reds"].tolist(), int(own["drawn"])
        red = {int(KIND_OF[RED + suit]): copies for suit, copies in enumerate(reds)}
        held = [number for number in range(KINDS) if counts[number] > red.get(number, 0)]
        held += [RED + suit for suit in range(3) if reds[suit]]
        held = [drawn] if own["how"] and drawn != NONE else held
        for word, move, mask in ("", v.DISCARD, "discards"), ("riichi ", v.DECLARE, "declarations"):
            kinds = kinds_in(int(own[mask]))
            moves |= {
                word + TILE_NAMES[code]: move | code for code in held if KIND_OF[code] in kinds
            }
        for start in kinds_in(int(own["chows"])):
            moves[f"chow {notation(NAMES[start : start + 3])}"] = v.CALL_CHOW | start
        moves |= {
            f"kong {NAMES[number]}": v.CALL_KONG | number for number in kinds_in(int(own["kongs"]))
        }
        words = {"pung": v.CALL_PUNG, "win": v.GO_OUT, "abort": v.ABORT}
        moves |= {word: move for word, move in words.items() if own[word]}
        return moves if own["discards"] else moves | {"pass": v.PASS}

    @property
    def options(self) -> list[str]:
        """The legal moves, such as "3z", "riichi 3z", "chow 345m", "pung", "kong 5z" or "win"."""
        return list(self._moves)

    @property
    def discards(self) -> list[str]:
        """The options that are plain discards; none when the question is whether to claim."""
        return [text for text, move in self._moves.items() if move & ~v.TILE == v.DISCARD]

    def _check_not_over(self) -> None:
        if self.hand.size % 3 == 2 and not self._own["discards"]:
            raise ValueError("the hand is over in this position: take an earlier one")

    @property
    def suggestion(self) -> str | None:
        """At the table, what the built-in player behind a user's own would do."""
        return next((text for text, move in self._moves.items() if move == self._suggested), None)

    def _move(self, text: Any) -> int:
        if isinstance(text, str) and text not in self._moves:
            *words, last = text.split() or [""]
            try:
                last = tile(last)
            except ValueError:
                last = last.lower()
            text = " ".join([*map(str.lower, words), last])
        if not isinstance(text, str) or text not in self._moves:
            raise ValueError(
                f"{text!r} is not a legal move with {self.hand}: choose from "
                + ", ".join(self.options)
            )
        return self._moves[text]

    @property
    def opposed(self) -> bool:
        """Whether anything is known of the other seats: a discard, a meld or a riichi."""
        shown = self._public["river_sizes"] + self._public["meld_sizes"]
        return bool(shown.sum() > shown[self._own["seat"]])

    @functools.cached_property
    def _facts(self) -> dict[str, Any]:
        """The whole content, as the arguments of `position`."""
        public, own, offerer = self._public, self._own, SEATS[self._public["offerer"]]

        def named(mask: Any) -> str:
            return notation(NAMES[number] for number in kinds_in(int(mask)))

        marks, flowers = public["marks"].tolist(), public["flowers"].tolist()
        by_seat = {
            "rivers": [write_river([*zip(*each)]) for each in zip(self.rivers.values(), marks)],
            "melds": [
                " ".join(sorted(map(str, melds))) * (seat != self.seat)
                for seat, melds in self.melds.items()
            ],
            "flowers": ["".join(str(n + 1) for n in kinds_in(bits)) for bits in flowers],
        }
        kept = public["offerer"] == own["seat"] and any(m.form == "kong" for m in self.hand.melds)
        return {
            **{key: {s: x for s, x in zip(SEATS, each) if x} for key, each in by_seat.items()},
            **{key: getattr(self, key) for key in ("seat", "round", "drawn", "offer", "left")},
            **{key: int(public[key]) for key in ("counters", "deposits")},
            **{key: bool(own["how"] & FLAGS[key]) for key in ("ippatsu", "double_riichi")},
            "hand": str(self.hand),
            "offerer": self.offer and offerer,
            "indicators": " ".join(self.indicators),
            "scores": self.scores,
            "replacement": bool(self.drawn and kept),
            "passed": dict(zip(SEATS, map(named, public["passed"]))),
            "missed": named(own["missed"]),
            "options": ", ".join(self.options),
        }

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Position) and (self._facts, self.rules) == (
            other._facts,
            other.rules,
        )

    def __hash__(self) -> int:
        return hash(repr(self._facts))

    def __str__(self) -> str:
        """Text that `position` reads back."""
        from mjlab.rules.situations import text_of

        return text_of(self)

    def _repr_mimebundle_(self, **options: Any) -> Any:
        from mjlab.show.table import plot_position

        return plot_position(self)._repr_mimebundle_(**options)

    def __repr__(self) -> str:
        return f"{self.seat} holds {self.hand}, with {self.left} tiles left in the wall"
