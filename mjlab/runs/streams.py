"""Random streams: SFC64, by Chris Doty-Humphrey, the generator that NumPy ships under that name.

Its state is three words and a counter, and each step can be undone. Two streams that start with
different words and the same counter therefore share no state within 2**64 steps: they could meet
only at the same step, and undoing the steps would make their starts equal.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from mjlab.runs.jit import inlined, routine

Stream = NDArray[np.uint64]  # a generator's four words of state
Word = Any  # 64 unsigned bits, or an array or vector of them

MAX_SEED = 2**64 - 1
_1, _3, _11, _24, _40 = map(np.uint64, (1, 3, 11, 24, 40))  # or numba would mix in floats


def streams(seed: int, chunk: int, count: int) -> NDArray[np.uint64]:
    """The states of a chunk's `count` streams, one a column."""
    hashed = np.random.SeedSequence(seed, spawn_key=(chunk,)).generate_state(2 * count, np.uint64)
    a, b = hashed.reshape(2, count)
    # The third word names the stream, so that no two starts are equal, whatever the hash does.
    c = np.arange(count, dtype=np.uint64) + np.uint64(chunk << 16)
    state = a, b, c, np.ones(count, np.uint64)
    for _ in range(18):  # the author's warm-up for a three-word seed
        state = _step(*state)[1:]
    return np.array(state)


def _step(a: Word, b: Word, c: Word, counter: Word) -> tuple[Word, Word, Word, Word, Word]:
    """The next random word, followed by the next state."""
    word = a + b + counter
    return word, b ^ (b >> _11), c + (c << _3), ((c << _24) | (c >> _40)) + word, counter + _1


step = inlined(_step)


@routine
def branch(parent: Stream, number: int, state: Stream) -> None:
    """Start the stream with this number, so that no chunk size can change what it gives."""
    for word in range(4):
        state[word] = parent[word]
    state[2] += np.uint64(number)
    for _ in range(18):
        below(state, 1)


@inlined
def below(state: Stream, bound: int) -> int:
    """A number from 0 up to a bound of at most 2**20, each as likely to one part in 2**23."""
    word, state[0], state[1], state[2], state[3] = step(state[0], state[1], state[2], state[3])
    return (np.int64(word >> np.uint64(21)) * bound) >> 43  # type: ignore[return-value]


@inlined
def uniform(state: Stream) -> float:
    """A number between 0 and 1, in steps of 2**-20."""
    return (below(state, 1 << 20) + 0.5) / (1 << 20)
