"""The kernel that plays hand after hand and counts what happens."""

from typing import Any

import numpy as np

from mjlab.hands.readings import CLAIMED, NONE
from mjlab.hands.tiles import KINDS
from mjlab.rules.view import DECLARED, DESK
from mjlab.runs.bits import popcount
from mjlab.runs.jit import inlined, routine
from mjlab.runs.streams import branch
from mjlab.table import events as e
from mjlab.table.choosing import PLAYER, choose
from mjlab.table.engine import ASKING_CLAIM, ASKING_TURN, DEALING, OVER, advance
from mjlab.table.events import CHANCES, TABLE
from mjlab.table.steering import MIND
from mjlab.table.walls import imagine, shuffle

# What is counted for each player, and in a fifth row for all four. After these come the chances
# offered and made, then each pattern scored, then each pattern shown.
FACTS = (
    "gain",
    "wins",
    "won",
    "self_draws",
    "deal_ins",
    "lost",
    "calls",
    "riichi",
    "draws",
    "turns",
)
GAIN, WINS, WON, SELF_DRAWS, DEAL_INS, LOST, CALLS, RIICHI, DRAWS, TURNS, OFFERED = range(11)
MADE, PATTERNS = OFFERED + len(CHANCES), OFFERED + 2 * len(CHANCES)
ENDINGS, LENGTHS, TOTALS = range(3)  # the rows of the histograms
BINS = 512
FINISHED, ASKS, HAND_OVER = range(3)  # why the kernel has returned

SESSION = np.dtype(
    [
        ("table", TABLE),
        ("start", TABLE),  # each hand begins as a copy of this
        ("players", PLAYER, 4),
        ("desk", DESK),
        ("mind", MIND),
        ("streams", np.uint64, (2, 4)),  # the parents of the walls' and the players' streams
        ("state", np.uint64, 4),
        *((name, np.int64) for name in ("hand", "last", "repeats", "playing", "pause", "move")),
        ("viewer", np.int64),  # who sees the starting position, or NONE to deal afresh
        ("first_move", np.int64),  # the viewer's, or NONE to leave it to the player
        ("turned", np.int64),  # player 0 sits at this seat
        ("single", np.int64),  # with no next hand, deposits left on the table are shared
    ],
    align=True,
)
STATE = TABLE.fields["log"][1] // 8  # type: ignore[index]


@inlined
def _count(session: Any, patterns: int, wall: Any, spread: Any, pairs: Any) -> None:
    table, turned = session.table, session.turned
    winner = payer = scored = NONE
    discards = called = dealt_in = 0
    for row in range(table.logged):
        what, seat, item, detail = (
            table.log[row, 0],
            table.log[row, 1],
            table.log[row, 2],
            table.log[row, 3],
        )
        me = (seat - turned) % 4
        if what == e.DISCARDED:
            discards += 1
            wall[me, TURNS] += 1
            wall[me, RIICHI] += detail & DECLARED != 0
        elif what == e.MELDED and item & CLAIMED:
            called |= 1 << me
        elif what == e.WON:
            winner, payer, scored = seat, detail, row + 1
            wall[me, WINS] += 1
            wall[me, SELF_DRAWS] += detail == NONE
            dealt_in |= 0 if detail == NONE else 1 << (detail - turned) % 4
        elif what == e.TOTAL:
            spread[TOTALS, min(item, BINS - 1)] += 1
        elif what == e.SCORED:
            wall[me, PATTERNS + item] += 1
            for earlier in range(scored, row + 1):
                if table.log[earlier, 0] == e.SCORED:
                    pairs[item, table.log[earlier, 2]] += 1
        elif what == e.SHOWED:
            wall[me, PATTERNS + patterns + item] += 1
        elif what == e.COLLECTED:
            wall[me, WON] += item
        elif what == e.PAID and seat == payer:
            wall[me, LOST] -= item
        elif what == e.ENDED:
            spread[ENDINGS, item] += 1
    spread[LENGTHS, discards] += 1
    before, after = session.start.public, table.public
    for seat in range(4):
        me = (seat - turned) % 4
        wall[me, GAIN] += after.scores[seat] - before.scores[seat]
        if session.single:
            wall[me, GAIN] += after.deposits // 4 + (seat < after.deposits % 4)
        wall[me, CALLS] += called >> me & 1
        wall[me, DEAL_INS] += dealt_in >> me & 1
        wall[me, DRAWS] += winner == NONE
        for kind in range(KINDS):
            table.made[seat, e.CONCEALED_PUNG] |= (
                np.int64(table.own[seat].counts[kind] >= 3) << kind
            )
        for chance in range(len(CHANCES)):
            wall[me, OFFERED + chance] += popcount(table.offered[seat, chance])
            wall[me, MADE + chance] += popcount(table.made[seat, chance])


@inlined
def _close_wall(wall: Any, sums: Any) -> None:
    """The hands of one wall are not independent, so errors come from the squares of its sums."""
    for column in range(wall.shape[1]):
        everyone = 0
        for row in range(5):
            found = wall[row, column] if row < 4 else everyone
            sums[0, row, column] += found
            sums[1, row, column] += np.square(np.float64(found))
            everyone, wall[row & 3, column] = everyone + found, 0


@routine
def proceed(
    rules: Any, tables: Any, plans: Any, session: Any, words: Any, wall: Any, sums: Any,
    spread: Any, pairs: Any,
) -> int:  # fmt: skip
    """Play on until the last hand is over, a user's player must move, or a pause is due.

    `words` is the session's own memory, through which the starting table is copied.
    """
    table = session.table
    while session.playing or session.hand < session.last:
        if not session.playing:
            session.playing, session.move = 1, NONE
            for word in range(STATE):
                words[word] = words[START + word]
            branch(session.streams[0], session.hand // session.repeats, session.state)
            branch(session.streams[1], session.hand, session.mind.state)
            if session.viewer == NONE:
                shuffle(rules, table, session.state)
                table.phase = DEALING
                session.turned = session.hand % 4 if session.single else session.turned
            else:
                imagine(rules, tables, table, session.viewer, session.state)
        asked = table.phase == ASKING_TURN or table.phase == ASKING_CLAIM
        if asked and session.move == NONE:
            me = (table.asked - session.turned) % 4
            player, own = session.players[me], table.own[table.asked]
            session.move = choose(
                rules, tables, player, plans[me], table.public, own, session.desk, session.mind
            )
            at_start = table.asked == session.viewer and not table.logged
            if at_start and session.first_move != NONE:
                session.move = session.first_move
            elif player.asks:
                return ASKS
        advance(rules, tables, table, session.move)
        session.move = NONE
        if table.phase == OVER:
            _count(session, rules.patterns, wall, spread, pairs)
            session.playing, session.hand = 0, session.hand + 1
            if session.hand % session.repeats == 0:
                _close_wall(wall, sums)
            if session.pause:
                return HAND_OVER
    return FINISHED


START = SESSION.fields["start"][1] // 8  # type: ignore[index]
