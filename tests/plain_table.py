"""Read a hand's log with lists of tiles, working out each win's circumstances afresh."""

from collections import Counter

from mjlab.game import events as e
from mjlab.game.seat_view import meld_of
from mjlab.game.state import DECLARED, FLOWER, TILE_NAMES
from mjlab.hands.hand import Hand, Meld
from mjlab.hands.readings import NONE
from mjlab.hands.tiles import kind
from mjlab.rules.wins import win_of


def wins_in(game):
    """Each win, its discarder, and what the log says it totalled and collected.

    On the way, every tile must come from the box, and be held by the seat that parts with it.
    """
    settings, log = game.rules.settings, game.log.tolist()
    box = Counter(TILE_NAMES[:34] * 4) + Counter(range(8 * settings["wall.flowers"]))
    if settings["wall.red_fives"]:
        box = box + Counter(["0m", "0p", "0s"]) - Counter(["5m", "5p", "5s"])
    hands, melds, flowers, rivers = ([[] for _ in range(4)] for _ in range(4))
    left, lying, shown, wins = box.total() - settings["wall.dead"], [], [], []
    riichi, fresh, called, kongs_in_turn, last = {}, set(), False, 0, None
    for at, (what, seat, item, detail) in enumerate(log):
        held = hands[seat]
        if what in (e.DEALT, e.DREW, e.SET_ASIDE, e.TURNED_UP):
            taken = item - FLOWER if what == e.SET_ASIDE else TILE_NAMES[item]
            box[taken] -= 1
            left -= what != e.TURNED_UP
            assert box[taken] >= 0 and left >= 0
            {e.SET_ASIDE: flowers[seat], e.TURNED_UP: shown}.get(what, held).append(taken)
        if what == e.DREW:
            replacement = last in (e.MELDED, e.ADDED)
            after_flower = log[at - 1][0] == e.SET_ASIDE and log[at - 1][3] == 1
            fresh = set() if replacement else fresh
        elif what == e.DISCARDED:
            held.remove(TILE_NAMES[item])
            assert len(held) + 3 * len(melds[seat]) == 3 * settings["sets"] + 1
            fresh, kongs_in_turn = fresh - {seat}, 0
            if detail & DECLARED:
                riichi[seat], fresh = not called and not rivers[seat], fresh | {seat}
            rivers[seat].append(item)
            lying.append(TILE_NAMES[item])
        elif what == e.MELDED:
            meld, called, fresh = meld_of(item, detail), True, set()
            held += [lying.pop()] if meld.claimed else []
            for name in meld.tiles:
                held.remove(name)
            melds[seat].append(meld)
            kongs_in_turn += meld.form == "kong"
        elif what == e.ADDED:
            held.remove(name := TILE_NAMES[item])
            (pung,) = (m for m in melds[seat] if m.form == "pung" and m.kind == kind(name))
            melds[seat][melds[seat].index(pung)] = Meld((*pung.tiles, name), True)
            kongs_in_turn += 1
        elif what == e.WON:
            name, drawn = TILE_NAMES[item], detail == NONE
            rest = [row for row in log[at:] if row[1] == seat]
            in_view = lying + [n for some in melds for m in some if m.claimed for n in m.tiles]
            first = not called and not rivers[seat]
            how = {
                "self_draw": drawn,
                "robbing": last == e.ADDED,
                "replacement": drawn and replacement,
                "after_flower": drawn and after_flower,
                "second_kong": drawn and replacement and kongs_in_turn > 1,
                "last_tile": left == 0 and last != e.ADDED,
                "last_copy": [*map(kind, in_view)].count(kind(name)) == 4 - drawn,
                "first_turn": first,
                "first_discard": first and detail == 0,
                "riichi": seat in riichi,
                "double_riichi": riichi.get(seat, False),
                "ippatsu": seat in fresh,
                "indicators": " ".join(shown),
                "ura": " ".join(TILE_NAMES[row[2]] for row in rest if row[0] == e.URA),
            }
            if settings["wall.flowers"]:
                how["flowers"] = "".join(str(flower + 1) for flower in flowers[seat])
            before = Hand.of(held[:-1] if drawn else held, melds[seat])
            win = win_of(before, name, seat="ESWN"[seat], round="ESWN"[game.setting.round], **how)
            said = [next(row[2] for row in rest if row[0] == w) for w in (e.TOTAL, e.COLLECTED)]
            wins.append((win, None if drawn else "ESWN"[detail], *said))
        if what in (e.DREW, e.SET_ASIDE, e.DISCARDED, e.MELDED, e.ADDED):
            last = what
    assert left == 0 or game.ending != "exhausted wall"
    assert game.replay(len(log)).table["public"]["left"] == left
    return wins
