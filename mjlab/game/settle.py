"""The end of a hand: who wins, and what everyone pays."""

from mjlab.game import events as e
from mjlab.game.events import Engine, apply_event, view_of
from mjlab.game.moves import win_on
from mjlab.game.state import DORA_OF, INDICATORS, KIND_OF, MAX_MELDS, TAKEN, Public, Table
from mjlab.game.view import View, dora_held, write_win
from mjlab.hands.readings import CLAIMED, COLUMNS, HONORS, KIND, KONG, NONE, PAIR, PUNG
from mjlab.hands.shapes import ORPHAN_KINDS
from mjlab.hands.tiles import KINDS
from mjlab.rules import features as f
from mjlab.rules.bytecode import evaluate
from mjlab.rules.features import ALL_PLACES, RIICHI, ROBBING, describe_sets, describe_win
from mjlab.rules.payments import pay
from mjlab.rules.scoring import describe_best, held_points, tally, worth_of
from mjlab.runs.jit import inlined, routine

MANGAN_HAN, USUAL_FU = 5, 30
FIRST_DRAGON = HONORS + 4


@routine
def hand_gain(table: Table, seat: int) -> int:
    """What a seat has gained from a hand played by itself. Deposits that are left are shared."""
    share, odd = divmod(table.public.deposits, 4)
    return table.public.scores[seat] - table.opening_scores[seat] + share + (seat < odd)


@routine
def _hand_over(engine: Engine) -> None:
    """Pay the scratch's `gains`."""
    for seat in range(4):
        if engine.scratch.gains[seat]:
            apply_event(engine, e.PAID, seat, engine.scratch.gains[seat], 0)


@routine
def loser_worth(view: View) -> int:
    """A loser scores melds, concealed pungs, pairs and flowers, and the doubles for them."""
    rules, public, own = view.rules, view.public, view.own
    win, sheet = view.scratch.win, view.scratch.sheet
    write_win(view, 0)
    if public.how & ROBBING:  # a robbed kong is still a pung
        for place in range(MAX_MELDS):
            if win.melds[place] == (KIND_OF[public.offer] | KONG | CLAIMED):
                win.melds[place] = KIND_OF[public.offer] | PUNG | CLAIMED
    describe_win(win, sheet.registers)
    reading, sets, pairs = sheet.reading, public.meld_sizes[own.seat], 0
    for column in range(COLUMNS):
        reading[column] = win.melds[column] if column < PAIR else 0
    reading[PAIR] = NONE
    for kind in range(KINDS):
        if own.counts[kind] == 2:
            pairs |= f.BIT[kind]
        elif own.counts[kind] >= 3:
            reading[sets] = kind | PUNG
            sets += 1
    describe_sets(reading, ALL_PLACES, sheet.registers)
    sheet.registers[f.PAIRS], sheet.registers[f.WAIT] = pairs, 0
    _, total, _, limit_hand = tally(rules, reading, sheet, True)
    return worth_of(rules, total, held_points(rules, sheet.registers), limit_hand)[1]


@inlined
def _settle_among_losers(engine: Engine, winner: int) -> None:
    """Add to the scratch's `gains`: each loser is paid its own worth by the other two."""
    gains = engine.scratch.gains
    for loser in range(4):
        worth = 0 if loser == winner else loser_worth(view_of(engine, loser))
        for other in range(4):
            if other != winner and other != loser:
                owed = worth * (engine.rules.payments_dealer if loser == 0 or other == 0 else 1)
                gains[loser] += owed
                gains[other] -= owed


@inlined
def _turn_up_ura(engine: Engine, seat: int) -> int:
    """Log the ura indicators, and return the ura dora of the winning hand."""
    table, public = engine.table, engine.table.public
    under = table.wall[table.wall_size - INDICATORS :]
    ura = dora_held(view_of(engine, seat), under)
    for number in range(public.indicators_shown):
        ura += public.offer != NONE and DORA_OF[under[number]] == KIND_OF[public.offer]
        apply_event(engine, e.URA, seat, under[number], 0)
    return ura


@inlined
def _log_score(engine: Engine, seat: int) -> None:
    """Log the total and the patterns on the scratch's sheet, then all that the hand shows."""
    rules, sheet = engine.rules, engine.scratch.sheet
    apply_event(engine, e.TOTAL, seat, sheet.total, sheet.basic_points)
    for line in range(sheet.found):
        apply_event(engine, e.SCORED, seat, sheet.patterns[line, 0], sheet.patterns[line, 1])
    describe_best(sheet)
    for number in range(rules.patterns):
        entry = rules.entries[number]
        concealed_only = entry.value[0] and not entry.value[1]
        if concealed_only and engine.table.public.claims[seat]:
            continue
        if evaluate(rules.bytecode, entry.start, sheet.registers) > 0:
            apply_event(engine, e.SHOWED, seat, number, 0)


@routine
def settle_win(engine: Engine, seat: int, first: bool) -> None:
    """Pay a winner. Only the `first` on a discard takes the counters and deposits."""
    rules, table, public = engine.rules, engine.table, engine.table.public
    own, sheet, gains = table.own[seat], engine.scratch.sheet, engine.scratch.gains
    tile, payer = (own.drawn, NONE) if public.offer == NONE else (public.offer, public.offerer)
    apply_event(engine, e.WON, seat, tile, payer)
    win_on(view_of(engine, seat), _turn_up_ura(engine, seat) if own.how & RIICHI else 0)
    _log_score(engine, seat)
    for other in range(4):
        gains[other] = 0
    worth = sheet.worth
    if table.liable[seat] != NONE and sheet.limit_hand:
        # Whoever fed the last set pays all of a self-draw, and half of a discard.
        if payer != NONE:
            worth //= 2
            pay(rules, worth, seat, payer, 0, gains)
        payer = table.liable[seat]
    pay(rules, worth, seat, payer, public.counters if first else 0, gains)
    collected = gains[seat]
    gains[seat] += public.deposits
    apply_event(engine, e.COLLECTED, seat, collected, 0)
    if rules.payments_losers_settle and first:
        _settle_among_losers(engine, seat)
    _hand_over(engine)


@inlined
def _is_river_of_terminals(public: Public, seat: int) -> bool:
    """Whether the seat discarded only terminals and honors, and none was claimed."""
    for turn in range(public.river_sizes[seat]):
        if public.marks[seat, turn] & TAKEN:
            return False
    return not public.discarded[seat] & ~ORPHAN_KINDS


@routine
def settle_draw(engine: Engine) -> int:
    """Pay for an exhausted wall, and return the ending."""
    rules, table, gains = engine.rules, engine.table, engine.scratch.gains
    ending, ready = e.EXHAUSTED, 0
    for seat in range(4):
        gains[seat] = 0
    for seat in range(4):
        if table.own[seat].waits:
            ready += 1
            apply_event(engine, e.READY, seat, 0, 0)
        if rules.play_river_of_terminals and _is_river_of_terminals(table.public, seat):
            ending = e.RIVER_OF_TERMINALS
            pay(rules, worth_of(rules, MANGAN_HAN, USUAL_FU, False)[1], seat, NONE, 0, gains)
    if ending == e.EXHAUSTED and 0 < ready < 4:
        each = rules.play_draw_payment // (ready * (4 - ready))  # from each one not ready to each
        for seat in range(4):
            gains[seat] = each * (4 - ready if table.own[seat].waits else -ready)
    _hand_over(engine)
    return ending


@inlined
def feeds_limit(public: Public, seat: int, meld: int) -> bool:
    """Whether this claimed set, now on the table, is the last of all the dragons or winds."""
    if (meld & KIND) < HONORS:
        return False
    dragons, found = (meld & KIND) >= FIRST_DRAGON, 0
    for place in range(public.meld_sizes[seat]):
        kind = public.melds[seat, place] & KIND
        found += kind >= HONORS and (kind >= FIRST_DRAGON) == dragons
    return found == (3 if dragons else 4)
