"""A score line by line: its basic points, and which tiles make each of its patterns.

No pattern has to say so itself: they are the fewest sets with which its expression still holds.
"""

from collections.abc import Mapping
from typing import NamedTuple

from mjlab.hands.hand import notation
from mjlab.hands.readings import CLAIMED, HONORS, KIND, KONG, NONE, PAIR, PUNG, SHAPE
from mjlab.hands.shapes import ORPHANS, SEVEN_PAIRS
from mjlab.hands.tiles import NAMES, kind
from mjlab.rules import features as f
from mjlab.rules.bytecode import evaluate
from mjlab.rules.patterns import Pattern
from mjlab.rules.rulesets import RuleSet
from mjlab.rules.scoring import Sheet
from mjlab.rules.wins import Win
from mjlab.runs.layout import Ints

Groups = list[tuple[str, ...]]

_FEWEST_FIRST = sorted(range(2 << PAIR), key=int.bit_count)
# Kongs are left out: a pattern that reads them and needs no set only asks that there be none.
_OF_TILES = {*range(f.TILES, f.SEAT_WIND)}


class ScoreLine(NamedTuple):
    name: str
    title: str
    value: int
    tiles: Groups  # none for a pattern of circumstance

    @property
    def text(self) -> str:
        return " ".join(map(notation, self.tiles))


def groups_of(win: Win, reading: Ints) -> dict[int, tuple[str, ...]]:
    """The tiles at each place of a reading. Those of a special shape are at `NONE`."""
    groups = {place: meld.tiles for place, meld in enumerate(win.hand.melds)}
    loose = list(win.hand.tiles)
    for place, group in enumerate(reading[: PAIR + 1].tolist()):
        if group != NONE and place not in groups:
            steps = (0, 0) if place == PAIR else (0, 0, 0) if (group & KONG) == PUNG else (0, 1, 2)
            kinds = [(group & KIND) + step for step in steps]
            groups[place] = tuple(loose.pop([*map(kind, loose)].index(k)) for k in kinds)
    return ({NONE: tuple(loose)} if loose else {}) | groups


def working(rules: RuleSet, win: Win, sheet: Sheet, values: Mapping[str, int]) -> list[ScoreLine]:
    lines = []
    for number, times, places in sheet["patterns"][: sheet["found"]].tolist():
        entry = rules.entries[name := rules.order[number]]
        title = f"{entry.title} ×{times}" if times > 1 else entry.title
        lines.append(
            ScoreLine(name, title, values[name], _tiles(entry.pattern, win, sheet, places))
        )
    return sorted(lines, key=lambda line: -line.value)


def _tiles(pattern: Pattern, win: Win, sheet: Sheet, linked: int) -> Groups:
    reading, registers = sheet["reading"], sheet["registers"].copy()
    registers[f.WAIT] = sheet["wait"]
    groups = groups_of(win, reading)

    def times(places: int) -> int:
        f.describe_sets(reading, places, registers)
        return evaluate(pattern.bytecode, 0, registers)

    whole = times(_FEWEST_FIRST[-1])
    if places := linked or next(places for places in _FEWEST_FIRST if times(places) == whole):
        sets = [tiles for place, tiles in groups.items() if place != NONE and (places >> place) & 1]
        return sets or list(groups.values())  # a special shape's pairs have no place
    bonuses = {
        f.DORA: win.doras(win.indicators),
        f.URA_DORA: win.doras(win.ura),
        f.RED_FIVES: win.red_fives,
    }
    if bonus := [tuple(tiles) for feature, tiles in bonuses.items() if feature in pattern.reads]:
        return bonus
    if not pattern.reads & _OF_TILES:
        return [(win.tile,)] if f.WAIT in pattern.reads else []
    if pattern.counted:  # such as a tile used four times: take away each kind that it can spare
        for bit in f.BIT:
            kept = registers.copy()
            registers[f.TILES : f.TILES + 4] &= ~bit
            if times(_FEWEST_FIRST[-1]) != whole:
                registers[:] = kept
        needed = [k for k, bit in enumerate(f.BIT) if registers[f.TILES] & bit]
        if needed:
            return [(NAMES[k],) * win.hand.all_counts[k] for k in needed]
    return list(groups.values())


def basic_working(rules: RuleSet, win: Win, sheet: Sheet) -> list[ScoreLine]:
    """The items that add up to a win's fu or basic points; none where the rules have neither."""
    settings, reading = rules.settings, sheet["reading"]
    if settings["combine"] not in ("fu", "doubles") or sheet["limit_hand"]:
        return []
    groups = groups_of(win, reading)

    def item(key: str, title: str, times: int = 1, tiles: Groups | None = None) -> ScoreLine:
        return ScoreLine(key, title, times * settings[f"basic_points.{key}"], tiles or [])

    if reading[SHAPE] == SEVEN_PAIRS and settings["basic_points.seven_pairs"]:
        return [item("seven_pairs", "Seven pairs")]
    held = [item("flower", "Flowers", (win.flowers or 0).bit_count())]
    for place, group in enumerate(reading[:PAIR].tolist()):
        if group != NONE and group & PUNG:
            outside, concealed, kong = (
                (group & KIND) in ORPHANS,
                not group & CLAIMED,
                (group & KONG) == KONG,
            )
            title = f"{'Concealed' if concealed else 'Open'} {'kong' if kong else 'pung'}"
            title += " of terminals or honors" if outside else " of simples"
            held.append(item("pung", title, 2 ** (outside + concealed + 2 * kong), [groups[place]]))
    # Seven pairs have no one pair, so each of them counts.
    pairs = [k for k, n in enumerate(win.hand.counts) if n > 1]
    for pair in pairs if reading[PAIR] == NONE else [int(reading[PAIR])]:
        reasons = (pair > HONORS + 3) + (pair == HONORS + win.seat) + (pair == HONORS + win.round)
        held.append(item("pair", "Pair of value honors", reasons, [(NAMES[pair],) * 2]))
    if sheet["wait"] & (f.EDGE | f.CLOSED | f.SINGLE):
        held.append(item("wait", "Edge, closed or pair wait", tiles=[(win.tile,)]))
    lines = [item("win", "Going out"), *held]
    concealed = not any(meld.claimed for meld in win.hand.melds)
    pinfu_shape = settings["combine"] == "fu" and not any(line.value for line in held)
    if "self_draw" in win.how and not (pinfu_shape and concealed):
        lines.append(item("self_draw", "Self-draw"))
    elif "self_draw" not in win.how and concealed:
        lines.append(item("concealed_discard", "Concealed, on a discard"))
    rest = int(sheet["basic_points"]) - sum(line.value for line in lines)
    lines.append(ScoreLine("round_up", "Rounded up", rest, []))
    return [line for line in lines if line.value]
