import numpy as np

from mjlab.rules.view import OWN, give
from mjlab.runs.jit import aids, direct, routine


def test_a_record_is_changed_in_place(monkeypatch):
    aids()  # chosen before the cache is taken away
    monkeypatch.setattr("mjlab.runs.kernel_cache.keep", lambda *_, **__: None)

    @routine
    def give_twice(own, tile):
        give(own, tile)
        give(own, tile)
        return own.counts[tile]

    hands = np.zeros(2, OWN)
    first, second = (direct(give_twice, own) for own in hands)
    assert (first(3), first(3), second(3)) == (2, 4, 2)
    assert hands["counts"][:, 3].tolist() == [4, 2]
