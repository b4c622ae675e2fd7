import math

import pytest
from sizes import size

from mjlab import chaser, play, player, ruleset
from mjlab.game import events as e
from mjlab.rules.patterns import Pattern

HANDS = size(800, 2000)


def against_fast(one, hands=40, rules="riichi", **options):
    return play(rules, [one, "fast", "fast", "fast"], hands, **options)


def clearly_more(count, other):
    """By three standard errors, for two counts of events in as many hands."""
    return count - other > 3 * math.sqrt(count + other)


@pytest.mark.parametrize("base", ["random", "fast", "balanced"])
@pytest.mark.parametrize("function", [lambda seen: None, lambda seen: seen.suggestion])
def test_none_and_the_suggestion_follow_the_base(base, function):
    own = against_fast(player(function, base=base), 12, record=True)
    built_in = against_fast(player(base, name="other"), 12, record=True)
    assert [g.log.tolist() for g in own.games] == [g.log.tolist() for g in built_in.games]


def test_a_functions_moves_are_made():
    def idle(position):
        return f" {position.drawn} " if position.discards else "PASS"

    played = against_fast(idle, record=True)
    assert played.frame.loc["idle", ["win_rate", "call_rate", "riichi_rate"]].tolist() == [0, 0, 0]
    for game in played.games:
        mine = game.log[game.log[:, 1] == game.turned]
        drawn, discarded = (mine[mine[:, 0] == what, 2].tolist() for what in (e.DREW, e.DISCARDED))
        assert drawn == discarded


@pytest.mark.parametrize("move", ["win", "8z", "", 3, ["1m"], False])
def test_an_illegal_move_names_the_player_and_the_options(move):
    def clumsy(position):
        return move

    with pytest.raises(ValueError, match=r"player clumsy: .* not a legal move .* choose from"):
        against_fast(clumsy)


def test_a_players_own_exception_reaches_the_user():
    with pytest.raises(ZeroDivisionError):
        against_fast(lambda position: 1 / 0)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: player("slow"), "balanced"),
        (lambda: player(hast=1), "haste"),
        (lambda: player("fast", haste=1), "habit of the balanced"),
        (lambda: player(haste=-1), "from 0 up"),
        (lambda: player(haste=math.nan), "from 0 up"),
        (lambda: player(patience="much"), "from 0 up"),
        (lambda: player(print, base="slow"), "slow"),
        (lambda: chaser("no_such"), "no_such"),
        (lambda: chaser("ippatsu"), "course of play"),
        (lambda: against_fast(chaser(Pattern("never", "hand.pungs.count > 5"))), "no hand"),
    ],
)
def test_bad_players(make, message):
    with pytest.raises(ValueError, match=message):
        make()


def test_names_take_any_case_and_spaces():
    assert player(" Fast ") == player("fast")


def test_patience_makes_fewer_calls():
    players = [player(patience=5), "fast", player(patience=0.5), "fast"]
    patient, _, eager, _ = play("riichi", players, HANDS).frame.call_rate * HANDS
    assert clearly_more(eager, patient)


def test_fast_beats_random():
    frame = against_fast("random", HANDS).frame
    assert frame.mean_gain["random"] < -3 * frame.gain_error["random"]


def test_balanced_meets_mcrs_minimum():
    played = play("mcr", "balanced", HANDS)
    assert played.draw_rate + 2 * played.draw_error < 0.1
    assert played.totals.index.min() >= 8


@pytest.mark.parametrize(
    ("rules", "name", "value"),
    [
        ("zung_jung", "all_simples", 40),
        ("hong_kong", "all_triplets", 8),
        *size([], [("mcr", "all_triplets", 32), ("mcr", "mixed_one_suit", 32)]),
        *size([], [("zung_jung", "pure_straight", 160), ("riichi", "mixed_one_suit", 6)]),
    ],
)
def test_balanced_makes_a_dearer_pattern_more_often(rules, name, value):
    dearer = ruleset(rules).derive(patterns={name: value})
    before, after = (
        play(r, "balanced", 2 * HANDS).patterns().scored[name] for r in (rules, dearer)
    )
    assert clearly_more(after, before)


@pytest.mark.parametrize(
    ("rules", "chased"),
    [
        ("zung_jung", "all_triplets"),
        ("zung_jung", "seven_pairs"),
        ("mcr", "pure_straight"),
        ("riichi", "mixed_one_suit"),
        ("zung_jung", Pattern("my_green_pung", "hand.pungs.has('2s')")),
    ],
    ids=str,
)
def test_a_chaser_wins_only_with_its_pattern_and_shows_it_more(rules, chased):
    one, hands = chaser(chased), 3 * HANDS
    chasing = against_fast(one, hands, rules)
    ordinary = against_fast("balanced", hands, rules, watch=chased)
    shown, usual = (played.patterns(0).shown[one.chased.name] for played in (chasing, ordinary))
    assert shown == round(chasing.frame.win_rate.iloc[0] * hands)
    assert clearly_more(shown, usual)


def test_a_defender_deals_in_less_than_one_who_does_not_defend():
    careful, careless = (against_fast(player(caution=c), 4 * HANDS).frame.iloc[0] for c in (1, 0))
    gap = careless.deal_in_rate - careful.deal_in_rate
    assert gap > 3 * math.hypot(careful.deal_in_error, careless.deal_in_error)
