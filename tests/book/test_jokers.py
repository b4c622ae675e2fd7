from mjlab import card
from mjlab.show import jokers as show


def test_explorer_follows_the_hand_and_reports_a_bad_one():
    explorer = show.explore_hand(card(), "2234m 45p 77s 1z FF JJ")
    explorer.controls["hand"].value = "222333m 555777m JJ"
    assert "Primes lacks 0" in explorer.out.value
    explorer.controls["hand"].value = "<b>"
    assert "&#x27;&lt;&#x27; is not a tile" in explorer.status.value and not explorer.out.value


def test_checks_turn_down_wrong_answers():
    verdicts = show.check_dealt(13 * 8 / 152), show.check_weathervane(1535), show.check_line(card())
    assert [verdict.outcome for verdict in verdicts] == ["Not yet"] * 3


def test_a_quint_and_a_name_with_dollars_are_drawn(tmp_path):
    (tmp_path / "own.toml").write_text('[lines]\n"$_$" = "55555a 111b 999b FFF"')
    picture = show.plot_hand(card(tmp_path / "own.toml"), "5555m 111999p FF J")
    assert "$_$ lacks 1" in picture.html()


def test_an_american_players_words_are_read_and_drawn():
    words = "2234 Craks, 45 dot 77bam East flower flower joker joker"
    assert card().distances(words).equals(card().distances("2234m 45p 77s 1z FF JJ"))
    texts = [
        text.get_text() for text in show.plot_hand(card(), "2234m 45p 77s G FF JJ").axes[0].texts
    ]
    assert {"green", "5 dot"} <= set(texts) and not any("z" in text.split()[-1] for text in texts)
