"""The keys of a rule-set file: what each means, what it may hold, and what it is if left out."""

import difflib
import json
import numbers
import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from mjlab.hands.shapes import SHAPES
from mjlab.runs.inputs import plain, unknown, whole_number

VERSION = 1
MAX_SCALE = 100  # tiers
MAX_VALUE = 1_000_000

Check = Callable[[Any, str], Any]


def whole(least: int = 0, most: int = MAX_VALUE) -> Check:
    return lambda value, key: whole_number(value, key, least, most)


def text(value: Any, key: str, most: int = 200) -> str:
    # Half of a surrogate pair, as from a damaged name, could not be saved.
    if not isinstance(value, str) or len(value) > most or re.search("[\ud800-\udfff]", value):
        raise ValueError(f"{key} must be text in quotes, of at most {most:,} characters")
    return value


def flag(value: Any, key: str) -> bool:
    if not isinstance(value, bool):
        raise ValueError(f"{key} must be true or false, not {value!r}")
    return value


def choice(*options: str) -> Check:
    def check(value: Any, key: str) -> str:
        if plain(text(value, key)) not in options:
            raise ValueError(unknown(key, value, options))
        return plain(value)

    return check


def listed(each: Check, least: int, most: int) -> Check:
    def check(value: Any, key: str) -> tuple[Any, ...]:
        items = [value] if isinstance(value, str) else value
        if not isinstance(items, list | tuple) or not least <= len(items) <= most:
            raise ValueError(f"{key} must be a list of {least} to {most} items in [brackets]")
        return tuple(each(item, key) for item in items)

    return check


def table(value: Any, key: str) -> dict[Any, Any]:
    if not isinstance(value, Mapping):
        raise ValueError(f"{key} must be a table of keys and values, not {value!r}")
    return dict(value)


def _value(value: Any, key: str) -> int | str:
    limit = isinstance(value, str) and plain(value) == "limit"
    return "limit" if limit else whole_number(value, key, 0, MAX_VALUE)


def _name(value: Any, key: str) -> str:
    return plain(text(getattr(value, "name", value), key))


def _less(value: Any, key: str) -> dict[str, int]:
    return {_name(name, key): whole(1, 20)(n, key) for name, n in table(value, key).items()}


class Key(NamedTuple):
    check: Check
    default: Any
    meaning: str


LANGUAGES = ("english", "chinese", "japanese")
COMBINE = ("sum", "scale", "fu", "doubles")
LIMIT_HANDS = ("highest", "added", "capped")

# A dot puts a key in a [table]. Kernels see each number, flag and choice, with _ for the dot.
SETTINGS = {
    "name": Key(text, "Custom", "the rule set's title"),
    "unit": Key(text, "points", "what a hand's total is counted in"),
    "sets": Key(whole(4, 5), 4, "sets in a winning hand"),
    "shapes": Key(listed(choice(*SHAPES), 1, len(SHAPES)), ("standard",), "shapes that can win"),
    "combine": Key(choice(*COMBINE), "sum", "how values give a worth: sum, scale, fu or doubles"),
    "scale": Key(listed(whole(0, 10**12), 0, MAX_SCALE), (), "worth by total; the last repeats"),
    "minimum": Key(whole(), 0, "least total that can win, bonuses aside"),
    "limit": Key(whole(), 0, "a total is cut to this; 0 for no limit"),
    "limit_hands_from": Key(whole(), 0, "a pattern of this value is a limit hand; 0 for the limit"),
    "limit_hands": Key(choice(*LIMIT_HANDS), "highest", "limit hands: highest, added or capped"),
    "double_yakuman": Key(flag, False, "whether patterns marked double count twice"),
    "round_up_mangan": Key(flag, False, "whether 4 han 30 fu and 3 han 60 fu count as mangan"),
    "basic_points.win": Key(whole(), 0, "for going out"),
    "basic_points.self_draw": Key(whole(), 0, "for a self-draw"),
    "basic_points.concealed_discard": Key(whole(), 0, "for a concealed hand won on a discard"),
    "basic_points.wait": Key(whole(), 0, "for an edge, closed or pair wait"),
    "basic_points.pair": Key(whole(), 0, "for a pair of dragons, the seat wind or the round wind"),
    "basic_points.pung": Key(whole(), 0, "for a pung; x2 terminal or honor, x2 concealed, x4 kong"),
    "basic_points.flower": Key(whole(), 0, "for each flower"),
    "basic_points.seven_pairs": Key(whole(), 0, "for seven pairs, in place of all else"),
    "basic_points.round_up": Key(whole(1), 1, "rounded up to a multiple of this"),
    "payments.self_draw": Key(whole(0, 100), 1, "times the worth, from each loser to a self-draw"),
    "payments.discarder": Key(whole(0, 100), 1, "times the worth, from the discarder"),
    "payments.others": Key(whole(0, 100), 0, "times the worth, from each other loser"),
    "payments.base": Key(
        whole(), 0, "added to the discarder's payment, and to each for a self-draw"
    ),
    "payments.others_base": Key(whole(), 0, "added to each other loser's payment"),
    "payments.others_most": Key(whole(-1), -1, "the discarder covers the rest; -1 for no most"),
    "payments.dealer": Key(whole(1, 100), 1, "multiplies payments to or from the dealer"),
    "payments.dealer_bonus": Key(whole(), 0, "added to the worth, to or from the dealer"),
    "payments.repeat": Key(whole(), 0, "added to that bonus for each counter"),
    "payments.counter": Key(whole(), 0, "added to each loser's share for each counter"),
    "payments.round_up": Key(whole(1), 1, "each payment is rounded up to a multiple of this"),
    "payments.losers_settle": Key(flag, False, "whether losers settle their own scores too"),
    "wall.flowers": Key(flag, False, "whether the eight flowers and seasons are in play"),
    "wall.red_fives": Key(flag, False, "whether one five of each suit is red"),
    "wall.dora": Key(flag, False, "whether indicators are turned up"),
    "wall.dead": Key(whole(0, 40), 0, "tiles that are never drawn"),
    "play.riichi": Key(whole(), 0, "the deposit for declaring riichi; 0 for no riichi"),
    "play.furiten": Key(flag, False, "whether a wait that was discarded or passed bars a claim"),
    "play.swap_calls": Key(flag, True, "whether a claimed tile's like may be discarded at once"),
    "play.winners": Key(whole(1, 3), 1, "how many can win on one discard"),
    "play.abortive_draws": Key(flag, False, "whether riichi's five abortive draws end a hand"),
    "play.liability": Key(flag, False, "whether feeding the last dragon or wind set makes liable"),
    "play.draw_payment": Key(whole(), 0, "from the seats not ready to those ready, at a draw"),
    "play.river_of_terminals": Key(flag, False, "whether a river of 1s, 9s and honors is paid"),
    "match.rounds": Key(whole(1, 4), 4, "rounds of the deal"),
    "match.start": Key(whole(), 0, "each score at the start; if not 0, a score below 0 ends it"),
    "match.repeat_on_win": Key(flag, False, "whether a dealer who wins deals again"),
    "match.repeat_on_draw": Key(flag, False, "the same at a draw; with draw payments, if ready"),
}

# The keys that mjlab 0.1 did not write.
LATER_SETTINGS = {"round_up_mangan"}

ENTRY = {
    "value": Key(_value, 0, 'each time that it occurs; or "limit"'),
    "name": Key(text, "", "its title in this rule set"),
    "closed": Key(flag, False, "only in a hand with no claimed set"),
    "open_less": Key(whole(), 0, "worth this much less in a hand with a claimed set"),
    "excludes": Key(listed(_name, 0, 250), (), "patterns that do not count beside it"),
    "less": Key(_less, {}, "patterns that count so many times fewer beside it"),
    "linked": Key(flag, False, "counts for each group of sets that no pattern has yet linked"),
    "bonus": Key(flag, False, "does not help toward the minimum"),
    "alone": Key(flag, False, "counts only if nothing else does, bonuses aside"),
    "double": Key(flag, False, "counts twice if double_yakuman is on"),
    "losers": Key(flag, False, "losers score it too, if they settle"),
    "chinese": Key(text, "", "its Chinese name in this rule set"),
    "japanese": Key(text, "", "its Japanese name in this rule set"),
}

DEFINITION = {
    "when": Key(lambda value, key: text(value, key, 20_000), "", "the expression"),
    **{name: Key(text, "", "") for name in ("english", "chinese", "japanese", "example", "about")},
}


def defaults(keys: Mapping[str, Key]) -> dict[str, Any]:
    return {name: key.default for name, key in keys.items()}


def checked(
    given: Any, keys: Mapping[str, Key], where: str = "", also: tuple[str, ...] = ()
) -> dict[str, Any]:
    """The given keys with their values checked, and those of nested tables under dotted names."""
    tables = {name.partition(".")[0] for name in keys if "." in name}
    flat = []
    for name, value in table(given, where.rstrip(".")).items():
        if plain(str(name)) in tables:
            flat += [(f"{name}.{inner}", item) for inner, item in table(value, name).items()]
        else:
            flat.append((str(name), value))
    found = {}
    for name, value in flat:
        key = plain(name)
        if key not in keys:
            moved = [k for k in keys if k.rpartition(".")[2] == key.rpartition(".")[2]]
            known = [*keys, *sorted(tables), *also]
            if moved and not difflib.get_close_matches(key, known, cutoff=0.9):  # not a slip
                raise ValueError(f"unknown key {name!r}; did you mean {moved[0]!r}?")
            raise ValueError(unknown(f"key in {where[:-1]}:" if where else "key", name, known))
        if key in found:
            raise ValueError(f"{where}{key} is given twice")
        found[key] = keys[key].check(value, where + key)
    return found


def toml(value: Any) -> str:
    if isinstance(value, Mapping):
        return "{ " + ", ".join(f"{toml_key(k)} = {toml(v)}" for k, v in value.items()) + " }"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(toml, value)) + "]"
    if isinstance(value, numbers.Integral) and not isinstance(value, bool):
        return str(value)
    # TOML forbids the first of these characters, and a position's text would break at the others.
    quoted = json.dumps(value, ensure_ascii=False)
    return re.sub("[\x7f\x85\u2028\u2029]", lambda sign: f"\\u{ord(sign[0]):04x}", quoted)


def toml_key(name: str) -> str:
    return name if name.isascii() and name.isidentifier() else toml(name)
