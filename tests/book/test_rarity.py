from collections import Counter
from math import comb

from chapters import assert_checks, assert_explores

from mjbook import rarity as show
from mjlab import walls


def test_the_explorer_follows_each_control():
    explorer = show.explore_offers()
    for name, value in {
        "picked": "all_simples",
        "shapes": "mcr",
        "claims": False,
        "turns": 12,
    }.items():
        before = explorer.out.value
        explorer.controls[name].value = value
        assert "any_win" in explorer.out.value != before


def test_the_explorer_keeps_nothing_from_earlier_clicks():
    assert_explores(show.explore_offers)


def test_a_wall_with_no_offer_is_drawn_too():
    assert "is not on offer" in repr(show.plot_wall(walls(1)[0], "big_four_winds"))


def seven_pairs_offered(wall, anyones=True, too_many=5):
    own = list(wall[:13])
    for step, tile in enumerate(wall[13:49]):
        mine = step % 4 == 3
        pairs = [kind for kind in set(own) - {tile} if 2 <= own.count(kind) < too_many]
        if (anyones or mine) and tile in own and len(pairs) >= 6:
            return True
        own += [tile] * mine
    return False


def test_the_checks():
    hands = 3 * comb(9, 4) * 5
    both = hands * 4**4 * 6
    assert_checks(
        show.check_count,
        [both],
        [(both // 3, "three suits"), (hands, "copies"), (both * 9 // 5, "share a rank")],
    )
    assert_checks(
        show.check_seven_pairs,
        [seven_pairs_offered],
        [
            (lambda wall: seven_pairs_offered(wall, anyones=False), "you say no"),
            (lambda wall: seven_pairs_offered(wall, too_many=3), "you say no"),
            (lambda wall: sum(n >= 2 for n in Counter(wall[:49]).values()) >= 7, "you say yes"),
        ],
    )
    assert_checks(
        show.check_overcount, [1.27], [(1, "four times"), (4, "the few"), (1 / 1.27, "other way")]
    )
