import contextlib
import pickle

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from mjlab.hands.hand import Hand, Meld, hand, notation, tile, tiles
from mjlab.hands.tiles import NAMES, RED_FIVES, kind

names = st.sampled_from([*NAMES, *RED_FIVES])
loose = st.lists(names, max_size=17).filter(
    lambda drawn: all(list(map(kind, drawn)).count(k) <= 4 for k in range(34))
)
melds = st.sampled_from(["[123m]", "[406p]", "[777z]", "[0555s]", "(9999m)", "(0555m)", "[789s]"])


@pytest.mark.parametrize(
    ("typed", "canonical"),
    [
        ("12r588m239p467s東白白", "12088m239p467s155z"),
        ("123M 456P,789S 11Z", "123m456p789s11z"),
        ("１２３ｍ　４４ｐ，［５５５ｚ］", "123m44p [555z]"),
        ("1m 2m 3m 5mr 5m", "12305m"),
        ("4m5mr6m5rp", "406m0p"),
        ("345mr5p", "345m0p"),
        ("赤五萬 5pr", "0m0p"),
        ("E S W N P F C", "1234567z"),
        ("e s w n p f c", "1234567z"),
        ("123sSS", "123s22z"),
        ("东南西北白发中發", "12345667z"),
        ("一萬 1筒 二三万 4饼 5餅 6索 7条", "123m145p67s"),
        ("\U0001f004\ufe0f\U0001f006\U0001f010\U0001f007\U0001f021", "1m9p1s57z"),
        ("\ufeff11z\r\n", "11z"),
        ("[555z] 5m (1111m) 0m [645p]", "05m (1111m) [456p] [555z]"),
    ],
)
def test_typed_forms(typed, canonical):
    assert str(hand(typed)) == canonical


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("11111m", "1111>>1<<m': a fifth 1m"),
        ("55m [055m]", "character 8 .* a fifth 5m"),
        ("12x3m", "12>>x<<3m': 'x' is not a tile"),
        ("1m\n2\x003m", "character 5"),
        ("123m4", ">>4<<': no suit"),
        ("12[345m]", "no suit"),
        ("55m[123p,3]", ">>3<<]': leave out who gave the tile"),
        ("55m[1p,2p,34]", "no suit"),
        ("18z", "no 8z"),
        ("123pp", "numbers before"),
        ("m123", "numbers before"),
        ("s123m", "numbers before"),
        ("r4m", "only a five"),
        ("5mr5p", "either five"),
        ("1m [124m]", "character 4 .* not a set"),
        ("1m [123z]", "not a set"),
        ("1m [89m1p]", "not a set"),
        ("1m []", "not a set"),
        ("1m (222m)", "not a concealed kong"),
        ("1m [123m", "never ends"),
        ("1m [123m)", "in pairs"),
        ("123m", "has 3 tiles"),
        ("", "no tiles"),
        ("123456789m123456789p1s", "has 19 tiles"),
        pytest.param(" " * 5000, "too long", id="long"),
        (None, "must be text"),
    ],
)
def test_errors_are_one_line_and_point_at_the_place(typed, message):
    with pytest.raises(ValueError, match=message) as error:
        hand(typed)
    assert str(error.value).isprintable()


def test_fields():
    held = hand("055m1z [0555p] [789s] (7777z)")
    assert (held.size, held.reds, held.tiles) == (13, (1, 0, 0), ("0m", "5m", "5m", "1z"))
    assert (held.counts[4], held.counts[13], held.all_counts[13]) == (3, 0, 4)
    assert [(meld.kind, meld.form, meld.claimed) for meld in held.melds] == [
        (13, "kong", True),
        (24, "chow", True),
        (33, "kong", False),
    ]
    assert Meld(("5m", "0m", "5m")).form == "pung"
    assert "face-down tile, red dragon, red dragon, face-down tile" in held._repr_html_()
    assert pickle.loads(pickle.dumps(held)) == hand(held) == held


def test_draw_and_discard():
    assert hand("5m").add("0m").remove("5m") == hand("0m")
    with pytest.raises(ValueError, match="no concealed 5m"):
        hand("01m").remove("5m")
    with pytest.raises(ValueError, match="fifth 1m"):
        hand("1m [111m]").add("1m")
    with pytest.raises(ValueError, match="reds"):
        Hand(hand("1m").counts, (1, 0, 0))


def test_loose_tiles():
    assert (tiles("31m E"), tiles(" "), tile("5sr")) == (["3m", "1m", "1z"], [], "0s")
    with pytest.raises(ValueError, match="exactly one"):
        tile("12m")
    with pytest.raises(ValueError, match="leave out the brackets"):
        tiles("[123m]")


@given(loose)
def test_loose_tiles_round_trip(drawn):
    assert tiles(notation(drawn)) == tiles(", ".join(drawn).upper()) == drawn


@given(loose, st.lists(melds, max_size=2, unique=True))
def test_hands_round_trip_in_any_order(drawn, sets):
    drawn = drawn[:11]
    every = tiles("".join(drawn)) + [name for meld in sets for name in tiles(meld[1:-1])]
    assume(len(drawn) % 3 and all(list(map(kind, every)).count(k) <= 4 for k in range(34)))
    held = hand("".join(drawn + sets))
    assert {held} == {hand(str(held)), hand(" ".join(reversed(drawn + sets)))}
    assert sorted(held.tiles) == sorted(drawn)


@given(st.text("1550mpszrR[]() E東五萬x", max_size=12))
def test_any_text_is_a_hand_or_a_value_error(text):
    held = None
    with contextlib.suppress(ValueError):
        held = hand(text)
    assert held is None or hand(str(held)) == held


def test_a_hand_lists_its_concealed_tiles():
    held = hand("406m 1z [789s]")
    assert list(held) == ["4m", "0m", "6m", "1z"]
    assert "1z" in held and " 0M" in held and "7s" not in held and "5m" not in held
