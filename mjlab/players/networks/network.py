"""Two small neural networks: a policy that scores each move, and a critic that values a hand."""

import functools
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from mjlab.players.networks.features import FEATURES, TILE_FEATURES
from mjlab.runs import files
from mjlab.runs.files import Where
from mjlab.runs.jit import routine
from mjlab.runs.layout import Floats, Ints

VERSION, SHIPPED = 2, Path(__file__).with_name("weights")
POLICY, CRITIC = range(2)
INPUTS, HIDDEN = len(FEATURES), 32
SHAPE = 2, INPUTS + 1, HIDDEN  # the last row of each leads from the hidden units to the output
FINE = 10_000  # weights are stored as whole parts of this


@routine
def forward(weights: Floats, features: Floats, activations: Floats) -> float:
    """One network's output, leaving its hidden units in `activations`.

    The first hidden unit is linear, and the rest are rectified.
    """
    for unit in range(HIDDEN):
        activations[unit] = 0
    for number in range(INPUTS):
        feature = features[number]
        for unit in range(HIDDEN):
            activations[unit] += feature * weights[number, unit]
    output = np.float64(activations[0] * weights[INPUTS, 0])
    for unit in range(1, HIDDEN):
        activations[unit] = max(activations[unit], np.float32(0))
        output += activations[unit] * weights[INPUTS, unit]
    return output


@routine
def backprop(
    weights: Floats, features: Floats, scale: float, activations: Floats, gradients: Floats
) -> None:
    """Add `scale` times the gradient of one network's output to `gradients`."""
    forward(weights, features, activations)
    factor, deltas = np.float32(scale), activations  # each activation gives way to its delta
    for unit in range(HIDDEN):
        gradients[INPUTS, unit] += factor * activations[unit]
        deltas[unit] = factor * weights[INPUTS, unit] if unit == 0 or activations[unit] > 0 else 0
    for number in range(INPUTS):
        feature = features[number]
        if feature:
            for unit in range(HIDDEN):
                gradients[number, unit] += feature * deltas[unit]


@dataclass(frozen=True, eq=False)
class Network:
    """Trained weights, with the rules, hands and seed of their last training."""

    rules: str
    hands: int
    seed: int
    integers: Ints = field(repr=False)

    @functools.cached_property
    def weights(self) -> Floats:
        return (self.integers / FINE).astype(np.float32)

    def save(self, path: Where, *, overwrite: bool = False) -> Path:
        return files.write(path, self.text(), overwrite=overwrite)

    def text(self) -> str:
        about = {"rules": self.rules, "hands": self.hands, "seed": self.seed}
        rows = (dict(zip((*FEATURES, "output"), part.tolist())) for part in self.integers)
        return files.to_json("network", VERSION, about | dict(zip(("policy", "critic"), rows)))


def load_network(path: Where) -> Network:
    fields = files.read_json(path, "network", VERSION)
    try:
        # Version 1 lacks these inputs. With no weight they have no effect.
        added = {name: [0] * HIDDEN for name in TILE_FEATURES if fields["version"] == 1}
        parts = (added | fields[part] for part in ("policy", "critic"))
        whole = np.array([[part[name] for name in (*FEATURES, "output")] for part in parts])
        if whole.shape != SHAPE or whole.dtype.kind != "i" or abs(whole).max() > 1000 * FINE:
            raise ValueError
        return Network(str(fields["rules"]), int(fields["hands"]), int(fields["seed"]), whole)
    except KeyError as error:
        raise ValueError(f"{path} is damaged: it lacks {error}") from None
    except (TypeError, ValueError, OverflowError):
        raise ValueError(f"{path} is damaged: each row needs {HIDDEN} whole numbers") from None


@functools.cache
def shipped(name: str) -> Network:
    return load_network(SHIPPED / f"{name}.json")
