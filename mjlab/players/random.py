"""`random` takes any win. Otherwise each call and each discard is as likely as any other."""

from mjlab.game import moves as m
from mjlab.game.view import View
from mjlab.players.obvious import discard_of
from mjlab.players.player import Player
from mjlab.rules.rulesets import RuleSet
from mjlab.runs.bits import lowest, pop_lowest, popcount
from mjlab.runs.jit import inlined, routine
from mjlab.runs.layout import Record
from mjlab.runs.streams import Stream, below


class Memory(Record):
    unused: int  # a record needs a field


def prepare(rules: RuleSet, player: Player, seed: int) -> Memory:
    return Memory()


@inlined
def _any_of(kinds: int, stream: Stream) -> int:
    for _ in range(below(stream, popcount(kinds))):
        kinds = pop_lowest(kinds)[1]
    return lowest(kinds)


@routine
def move(view: View, memory: Memory) -> int:
    legal, stream = view.own.legal, view.scratch.stream
    if legal.win:
        return m.GO_OUT
    calls = legal.pung + popcount(legal.kongs) + popcount(legal.chows)
    pick = below(stream, calls + max(popcount(legal.discards), 1))
    if pick < legal.pung:
        return m.CALL_PUNG
    if pick < legal.pung + popcount(legal.kongs):
        return m.CALL_KONG | _any_of(legal.kongs, stream)
    if pick < calls:
        return m.CALL_CHOW | _any_of(legal.chows, stream)
    if not legal.discards:
        return m.PASS
    kind = _any_of(legal.discards, stream)
    return discard_of(view.own, kind, (legal.declarations >> kind) & below(stream, 2))
