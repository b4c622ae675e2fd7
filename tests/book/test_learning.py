import numpy as np
import pandas as pd
from chapters import assert_checks, assert_explores

from mjbook import learning as show


def learn(step, bonus, seed):
    """A stand-in for the chapter's function, whose history depends on every setting."""
    scores = np.outer(np.arange(10), [bonus / 100, seed / 10, step])
    return pd.DataFrame(np.exp(scores) / np.exp(scores).sum(1)[:, None], columns=[0, 0.1, 0.3])


def test_the_explorer_names_the_move_that_was_learned():
    assert_explores(lambda: show.explore_learning(learn))
    explorer = show.explore_learning(learn)
    assert "of its moves are the one worth 0.3" in explorer.out.value
    explorer.controls["bonus"].value = 100
    assert "100% of its moves are the one worth 0" in explorer.out.value


def test_the_checks():
    wrongs = [(lambda _: 100, "about -7"), (lambda results: results[-1], "surprise"), (sum, "100")]
    assert_checks(show.check_critic, [np.mean, lambda results: np.mean(results[-20:])], wrongs)
    assert_checks(show.check_pairing, [4, 1 / (1 - 0.75)], [(2, "margins"), (0.25, "other way")])
    assert_checks(show.check_samples, [59, 59.0], [(20, "on average"), (58, "Round up")])
