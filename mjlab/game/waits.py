"""What a move leaves, in a player's terms: its waits and their worth, or its useful tiles."""

from typing import NamedTuple

from mjlab.game.calls import after_call, after_kong
from mjlab.game.position import Position
from mjlab.game.state import TILE_NAMES
from mjlab.game.view import View, gain_on, measure
from mjlab.hands.hand import notation
from mjlab.hands.readings import NONE
from mjlab.hands.tiles import NAMES, RED_FIVES, kind, kinds_in
from mjlab.rules.features import IPPATSU, RIICHI, SELF_DRAW
from mjlab.rules.rulesets import RuleSet
from mjlab.runs.display import counted, listed

MOST_KINDS, MOST_PATTERNS = 12, 3  # that a sentence names


class Wait(NamedTuple):
    gain: int  # NONE if it is no legal win
    earned: int  # toward the minimum
    patterns: list[str]


def view_after(seen: Position, move: str, riichi: bool) -> View:
    """`move` is a row's name: a discard, "pass", a kong, or a call with its discard."""
    call, _, discard = move.rpartition(", then ")
    if move.startswith("kong"):
        return after_kong(seen, move).view
    view = (after_call(seen, call) if call else seen).view
    view.own["how"] = view.own["how"] & ~IPPATSU | RIICHI * riichi
    if discard in TILE_NAMES:
        view.own["counts"][kind(discard)] -= 1
        if discard in RED_FIVES:
            view.own["reds"][kind(discard) // 9] = 0
        view.public["seen"][kind(discard)] += 1
        view.public["discarded"][view.own["seat"]] |= 1 << kind(discard)
    return view


def shortfall(rules: RuleSet, earned: int) -> str:
    """Such as "no yaku", or "1 fan short of 3"."""
    minimum, unit = rules.settings["minimum"], rules.settings["unit"]
    if rules.settings["play.riichi"] and minimum == 1:
        return "no yaku"
    short = minimum - earned
    return f"{short:,} {unit.removesuffix('s') if short == 1 else unit} short of {minimum:,}"


def wait_on(rules: RuleSet, view: View, tile: int, how: int) -> Wait:
    gain, sheet = gain_on(view, tile, how, 0), view.scratch["sheet"]
    opened = int(view.public["claims"][view.own["seat"]] > 0)
    earned, patterns = 0, []
    for number, times, _ in sheet["patterns"][: sheet["found"]].tolist():
        if not (entry := rules.entries[rules.order[number]]).bonus:
            earned += times * int(rules.record["entries"]["value"][number, opened])
            patterns.append(entry.title)
    return Wait(gain, earned, patterns)


def describe(seen: Position, move: str, riichi: bool, aim: int) -> str:
    """The rest of a sentence that begins with the move. Alone, a concealed win has riichi."""
    rules, claims = seen.rules, seen.public["claims"][seen.own["seat"]]
    riichi |= not seen.opposed and rules.settings["play.riichi"] > 0 and not claims
    view = view_after(seen, move, riichi)
    shanten, useful = measure(view)
    unseen = (4 - view.public["seen"].astype(int) - view.own["counts"]).tolist()
    live = [kind for kind in kinds_in(useful) if unseen[kind] > 0]
    tiles = sum(unseen[kind] for kind in live)
    if shanten > 0:
        names = f" ({notation(NAMES[k] for k in live)})" if 0 < len(live) <= MOST_KINDS else ""
        goal = f", aiming for {rules.entries[rules.order[aim]].title}" if aim != NONE else ""
        return f"{shanten} from ready, with {counted(tiles, 'useful tile')}{names}{goal}."
    waits = listed([NAMES[kind] for kind in live or kinds_in(useful)])
    if not live:
        return f"ready, but every {waits} is gone."
    missed = view.own["missed"] or "win" in seen.options
    furiten = useful & view.public["discarded"][view.own["seat"]] or (view.own["how"] and missed)
    barred = bool(furiten and rules.settings["play.furiten"] and seen.opposed)
    return f"ready, waiting on {waits} ({counted(tiles, 'tile')}). " + _wins(
        seen, view, live, barred
    )


def _wins(seen: Position, view: View, live: list[int], furiten: bool) -> str:
    rules, hows = seen.rules, (0 if seen.opposed and not furiten else SELF_DRAW, SELF_DRAW)
    usual, drawn = ({NAMES[k]: wait_on(rules, view, k, how) for k in live} for how in hows)
    short = shortfall(rules, max(wait.earned for wait in usual.values()))
    legal = {name: wait for name, wait in usual.items() if wait.gain != NONE}
    words = "It is furiten, so it can win by self-draw only. " * furiten
    if not legal:
        legal = {name: wait for name, wait in drawn.items() if wait.gain != NONE}
        if not legal:
            return f"But no wait is a legal win: {short}."
        words = f"It can win by self-draw only: on a discard it {_is_or_has(short)}. "
    elif lacking := [name for name in usual if name not in legal]:
        short = shortfall(rules, max(usual[name].earned for name in lacking))
        words += f"On {listed(lacking, 'or')} it {_is_or_has(short)}. "
    gains = sorted({wait.gain for wait in legal.values()})
    worth = " to ".join(f"{gain:,}" for gain in sorted({gains[0], gains[-1]}))
    patterns = max(legal.values()).patterns
    more = ["more"] * (len(patterns) > MOST_PATTERNS)
    made_of = f", with {listed(patterns[:MOST_PATTERNS] + more)}" if patterns else ""
    luck = " or more" if view.own["how"] and seen.opposed and rules.settings["wall.dora"] else ""
    return f"{words}A win collects {worth}{luck}{made_of}."


def _is_or_has(short: str) -> str:
    return f"has {short}" if short == "no yaku" else f"is {short}"
