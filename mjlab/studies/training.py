"""Train the `learned` player."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np

from mjlab.decisions.danger.models import fitted
from mjlab.players.networks.learned import network_of
from mjlab.players.networks.network import FINE, INPUTS, SHAPE, Network
from mjlab.players.player import Player
from mjlab.players.registry import player
from mjlab.rules.rulesets import Rules, RuleSet, ruleset
from mjlab.runs.chunks import Counts, Job, run
from mjlab.runs.executors import Executor
from mjlab.runs.inputs import Number, whole_number
from mjlab.runs.layout import Floats
from mjlab.runs.progress import note, progress_bar
from mjlab.runs.streams import MAX_SEED
from mjlab.studies.fits.selfplay import NOBODY, TEACHERS, gradients_of
from mjlab.table.play import MAX_HANDS
from mjlab.table.seating import seat_players

LESSONS, LESSON, LESSON_RATE = 120, 8, 0.02  # steps of imitation, hands in each, and their size
BATCH, RATE = 128, 0.008  # the same for self-play; the rate falls to nothing
# Hands behind the shipped networks: riichi's, and then each other one's, starting from riichi's.
TRAINING, RETRAINING = 400_000, 32_000


def _adam(
    weights: Floats, rates: Iterable[float], gradients_at: Callable[[int], Counts]
) -> Iterator[None]:
    """Kingma and Ba's method. It changes the weights in place, and yields after each step."""
    mean, square = np.zeros(SHAPE), np.zeros(SHAPE)
    fading = squares_fading = 1.0
    for step, rate in enumerate(rates):
        gradients = gradients_at(step) / FINE
        mean, fading = 0.8 * mean + 0.2 * gradients, 0.8 * fading
        square, squares_fading = 0.99 * square + 0.01 * gradients * gradients, 0.99 * squares_fading
        weights += rate * mean / (1 - fading) / (np.sqrt(square / (1 - squares_fading)) + 1e-6)
        yield


def stages(
    rules: RuleSet, hands: int, teacher: Player, seed: int, **where: Any
) -> Iterator[Network]:
    """The network before any self-play, and after each batch of it."""
    seat_players(rules, "balanced")  # which checks the rules, and builds the plan once

    def gradients(first: int, size: int, imitated: int) -> Counts:
        given = rules, first, imitated, weights.astype(np.float32)
        job = Job(gradients_of, given, seed=seed, size=size, chunk=size // 4, unit="hands")
        return run(job, whole=True, **where).counts

    def lesson(step: int) -> Counts:
        return gradients(MAX_HANDS + step * LESSON, LESSON, TEACHERS[teacher.style])

    def network(done: int) -> Network:
        return Network(rules.name, done, seed, np.rint(weights * FINE).astype(np.int64))

    if teacher.style == "learned":
        weights = network_of(teacher, rules).integers / FINE
    else:
        weights = 0.4 * np.random.RandomState(seed % 2**32).random_sample(SHAPE) - 0.2
        weights[:, INPUTS] /= 2
        lessons = [LESSON_RATE * min(2 - 2 * step / LESSONS, 1) for step in range(LESSONS)]
        list(_adam(weights, lessons, lesson))
    yield network(0)
    steps = -(-hands // BATCH)
    rate = RATE / np.sqrt(1 + steps / 100)  # a long run can afford to average out more noise
    rates = (rate * min(1 - step / steps, (step + 1) / 5) for step in range(steps))
    batches = _adam(weights, rates, lambda step: gradients(step * BATCH, BATCH, NOBODY))
    for done, _ in enumerate(batches, 1):
        yield network(done * BATCH)


def train(
    rules: Rules,
    hands: Number,
    *,
    start: str | Network = "balanced",
    seed: int = 0,
    workers: int | None = None,
    executor: Executor = None,
) -> Network:
    """A network after so many hands of self-play, which `play` takes as a player.

    It starts from another network, or by imitating "balanced" or "fast". Stop keeps what it has
    learned so far.
    """
    rules, hands = ruleset(rules), whole_number(hands, "hands", 0, MAX_HANDS)
    seed, teacher = whole_number(seed, "seed", 0, MAX_SEED), player(start)
    if teacher.function or teacher.chased or teacher.style not in ("learned", *TEACHERS):
        raise ValueError(f'start from a network, "balanced" or "fast", not from {teacher.name}')
    networks = stages(rules, hands, teacher, seed, workers=workers, executor=executor)
    network = next(networks)
    try:
        with progress_bar(hands + -hands % BATCH, "hands") as bar:
            for network in networks:  # noqa: B007 (the last one is wanted)
                bar.update(BATCH)
    except KeyboardInterrupt:
        note(f"Stopped after {network.hands:,} hands; what it has learned is kept.")
    return network


def fitted_files(**where: Any) -> dict[str, str]:
    """Riichi's network, the others from that, and as a control, riichi's before any self-play."""

    def trained(rules: str, hands: int, start: str | Network) -> Network:
        note(f"{rules}: {hands:,}")
        return deque(stages(ruleset(rules), hands, player(start), 0, **where), 1)[0]

    networks = {"imitation": trained("riichi", 0, "balanced")}
    networks["riichi"] = trained("riichi", TRAINING, "balanced")
    for name in fitted().keys() - {"riichi"}:
        networks[name] = trained(name, RETRAINING, networks["riichi"])
    return {f"{name}.json": network.text() for name, network in networks.items()}
