from mjlab.game.state import Own, give
from mjlab.runs.jit import aids, direct, routine


def test_a_record_is_changed_in_place(monkeypatch):
    aids()  # chosen before the cache is taken away
    monkeypatch.setattr("mjlab.runs.kernel_cache.keep", lambda *_, **__: None)

    @routine
    def give_twice(own, tile):
        give(own, tile)
        give(own, tile)
        return own.counts[tile]

    hands = Own.rows(2)
    first, second = (direct(give_twice, own) for own in hands)
    assert (first(3), first(3), second(3)) == (2, 4, 2)
    assert hands["counts"][:, 3].tolist() == [4, 2]
