"""Logistic and Poisson regression, by Newton's method. Both get the mean right."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.special import expit

from mjlab.runs.layout import Floats


def regress(
    terms: Floats,
    outcomes: Floats,
    mean: Callable[[Floats], Floats],
    *,
    counts: Any = 1.0,
    prior: Any = 0.0,
    pull: Any = 0.1,
) -> Floats:
    """The weights, for a `mean` of expit or exp. Each row stands for so many `counts`.

    They are drawn toward the `prior`, as if by `pull` more observations.
    """
    ones = np.ones(terms.shape[1])
    weights = prior * ones
    for _ in range(40):
        expected = mean(terms @ weights)
        variance = counts * (expected * (1 - expected) if mean is expit else expected)
        slope = terms.T @ (counts * (outcomes - expected)) - pull * (weights - prior)
        step = np.linalg.solve(terms.T * variance @ terms + np.diag(pull * ones), slope)
        weights += step / max(np.abs(step).max(), 1)
    return weights
