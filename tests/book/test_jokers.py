from chapters import assert_checks, assert_explores

from mjbook import jokers as show
from mjlab import card


def test_explorer_follows_the_hand_and_reports_a_bad_one():
    explorer = show.explore_hand(card(), "2234m 45p 77s 1z FF JJ")
    explorer.controls["hand"].value = "222333m 555777m JJ"
    assert "Primes lacks 0" in explorer.out.value
    explorer.controls["hand"].value = "<b>"
    assert "&#x27;&lt;&#x27; is not a tile" in explorer.status.value and not explorer.out.value


def test_the_explorer_keeps_nothing_from_earlier_clicks():
    assert_explores(lambda: show.explore_hand(card(), "2234m 45p 77s 1z FF JJ"))


def test_the_checks(tmp_path):
    counts = card().counts().loc["Weathervane"]
    assert_checks(show.check_ways, [lambda _, n: counts[n]], [(lambda *_: counts[0], "low")])
    assert_checks(
        show.check_idle,
        [lambda tiles, _: max(tiles.count("J") - 4 + tiles.count("2m"), 0)],
        [(lambda tiles, _: tiles.count("J"), "it gave 3")],
    )
    (tmp_path / "own.toml").write_text('[lines]\nmine = "NEWS 123456789a F"')
    assert_checks(
        show.check_line, [card(tmp_path / "own.toml")], [(card(), "raise"), ("FF", "card(path)")]
    )


def test_a_quint_and_a_name_with_dollars_are_drawn(tmp_path):
    (tmp_path / "own.toml").write_text('[lines]\n"$_$" = "55555a 111b 999b FFF"')
    picture = show.plot_hand(card(tmp_path / "own.toml"), "5555m 111999p FF J")
    assert "$_$ lacks 1" in picture.html()


def test_an_american_players_words_are_read_and_drawn():
    words = "2234 Craks, 45 dot 77bam East flower flower joker joker"
    assert card().distances(words).equals(card().distances("2234m 45p 77s 1z FF JJ"))
    for words, tiles in {
        "2234 crak 45 dot 77 bamboo east 2 flowers 2 jokers": "2234m 45p 77s 1z FF JJ",
        "2234 characters 45 circles 77 bams Red Dragon 2 west winds 2 jokers": "2234m45p77s733z JJ",
    }.items():
        assert card().distances(words).equals(card().distances(tiles))
    texts = [
        text.get_text() for text in show.plot_hand(card(), "2234m 45p 77s G FF JJ").axes[0].texts
    ]
    assert {"green", "5 dot"} <= set(texts) and not any("z" in text.split()[-1] for text in texts)
