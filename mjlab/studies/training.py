"""Train the `learned` player. `python -m mjlab.studies.training` rebuilds the shipped networks."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from mjlab.decisions.models import fitted
from mjlab.rules.rulesets import Rules, ruleset
from mjlab.runs.chunks import Counts, Job, run
from mjlab.runs.inputs import Number, whole_number
from mjlab.runs.progress import note, progress_bar
from mjlab.runs.streams import MAX_SEED, streams
from mjlab.studies.selfplay import MAX_STEPS, STEP, practise
from mjlab.table.network import FINE, INPUTS, SHAPE, SHIPPED, THOUGHTS, Network
from mjlab.table.plans import plan_for
from mjlab.table.play import MAX_HANDS, Seating, Session, seat
from mjlab.table.players import player

LESSONS, LESSON, LESSON_RATE = 120, 8, 0.02  # steps of imitation, hands in each, and their size
BATCH, RATE = 128, 0.008  # the same for self-play; the rate falls to nothing
PRACTICE = 2  # streams of this number deal no wall that `play` does
# Hands behind the shipped networks: riichi's, and then each other one's, starting from riichi's.
TRAINING, RETRAINING = 200_000, 24_000


def _slopes(seed: int, number: int, hands: int, seating: Seating, *how: Any) -> Counts:
    first, copying, weights = how
    session = Session(seating, seed)
    session.state["streams"] = streams(seed, PRACTICE, 2).T
    rules, tables, _, state, words, *_ = session.arguments
    table = rules, tables, plan_for(seating.rules, True, None), state, words
    memory = np.zeros(1, THOUGHTS)[0], np.empty(MAX_STEPS, STEP), np.zeros(SHAPE, np.float32)
    practise(*table, first + number * hands, hands, copying, weights, *memory)
    return np.rint(memory[2] * FINE).astype(np.int64)


def _adam(weights: Any, rates: Any, slopes_at: Any) -> Iterator[None]:
    """Kingma and Ba's method. It changes the weights in place, and yields after each step."""
    mean, square = np.zeros(SHAPE), np.zeros(SHAPE)
    fading = squares_fading = 1.0
    for step, rate in enumerate(rates):
        slopes = slopes_at(step) / FINE
        mean, fading = 0.8 * mean + 0.2 * slopes, 0.8 * fading
        square, squares_fading = 0.99 * square + 0.01 * slopes * slopes, 0.99 * squares_fading
        weights += rate * mean / (1 - fading) / (np.sqrt(square / (1 - squares_fading)) + 1e-6)
        yield


def train(
    rules: Rules,
    hands: Number,
    *,
    start: str | Network = "balanced",
    seed: int = 0,
    workers: int | None = None,
    executor: Any = None,
) -> Network:
    """A network after so many hands of self-play, which `play` takes as a player.

    It starts from another network, or by imitating "balanced" or "fast". Stop keeps what it has
    learned so far.
    """
    rules, hands = ruleset(rules), whole_number(hands, "hands", 0, MAX_HANDS)
    seed, steps, teacher = (
        whole_number(seed, "seed", 0, MAX_SEED),
        -(-hands // BATCH),
        player(start),
    )
    if teacher.function or teacher.chased or teacher.style in ("random", "search"):
        raise ValueError(f'start from a network, "balanced" or "fast", not from {teacher.name}')
    seating, done = seat(rules, "fast" if teacher.style == "fast" else "balanced"), 0
    plan_for(rules, True, None)  # built once here, rather than by every thread at once

    def slopes(first: int, size: int, copying: bool) -> Counts:
        given = seating, first, copying, weights.astype(np.float32)
        job = Job(_slopes, given, seed=seed, size=size, chunk=size // 4, unit="hands")
        return run(job, workers=workers, executor=executor, whole=True).counts

    if teacher.style == "learned":
        weights = teacher.network_for(rules)._whole / FINE
    else:
        weights = 0.4 * np.random.RandomState(seed % 2**32).random_sample(SHAPE) - 0.2
        weights[:, INPUTS] /= 2
        lessons = [LESSON_RATE * min(2 - 2 * step / LESSONS, 1) for step in range(LESSONS)]
        list(_adam(weights, lessons, lambda step: slopes(MAX_HANDS + step * LESSON, LESSON, True)))
    rate = RATE / np.sqrt(1 + steps / 100)  # a long run can afford to average out more noise
    rates = (rate * min(1 - step / steps, (step + 1) / 5) for step in range(steps))
    try:
        with progress_bar(steps * BATCH, "hands") as bar:
            for _ in _adam(weights, rates, lambda step: slopes(step * BATCH, BATCH, False)):
                done += BATCH
                bar.update(BATCH)
    except KeyboardInterrupt:
        note(f"Stopped after {done:,} hands; what it has learned is kept.")
    return Network(rules.name, done, seed, np.rint(weights * FINE).astype(np.int64))


def rebuild() -> None:
    riichi = train("riichi", TRAINING)
    for name in fitted():
        network = riichi if name == "riichi" else train(name, RETRAINING, start=riichi)
        print(network.save(SHIPPED / f"{name}.json", overwrite=True), flush=True)


if __name__ == "__main__":
    rebuild()
