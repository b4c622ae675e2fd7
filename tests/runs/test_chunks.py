import json
import signal
import threading
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mjlab import simulate_chances
from mjlab.runs.chunks import Job, run, stoppable


def toy(seed, number, size):
    return np.array([size, (seed + number) ** 2])


def job(size, task=toy, seed=3):
    return Job(task, (), seed, size, chunk=10, unit="things")


def failing_at(bad, error):
    def task(seed, number, size):
        if number == bad:
            raise error
        return toy(seed, number, size)

    return task


@given(st.integers(1, 500), st.integers(1, 8))
def test_every_chunk_is_counted_once(size, workers):
    tally = run(job(size), workers=workers)
    assert tally.size == size
    assert tally.counts.tolist() == [size, sum((3 + n // 10) ** 2 for n in range(0, size, 10))]
    assert tally.first.tolist() == [min(size, 10), 9]


def test_chunks_in_flight_do_not_grow_with_the_run():
    unread = []

    class Counted(Future):
        def result(self, timeout=None):
            unread.append(unread[-1] - 1)
            return super().result(timeout)

    class Instant:
        def submit(self, task, *args):
            unread.append(unread[-1] + 1 if unread else 1)
            future = Counted()
            future.set_result(task(*args))
            return future

    assert run(job(50_000), workers=2, executor=Instant()).counts[0] == 50_000
    assert (max(unread), unread[-1]) == (6, 0)


def test_stop_keeps_the_finished_part_which_is_a_shorter_run():
    class Stopping(ThreadPoolExecutor):
        def submit(self, task, seed, number, *args):
            if number == 8:
                threading.Timer(0.01, signal.raise_signal, [signal.SIGINT]).start()
            return super().submit(task, seed, number, *args)

    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with Stopping(2) as executor:
            stopped = simulate_chances(1e10, seed=4, workers=2, executor=executor)
    finally:
        signal.signal(signal.SIGINT, before)
    assert stopped.stopped and "stopped early" in repr(stopped)
    assert 3e6 <= stopped.deals < 1e10
    shorter = simulate_chances(stopped.deals, seed=4)
    assert stopped.counts.equals(shorter.counts) and not shorter.stopped


def test_stop_before_anything_is_finished_stays_an_interrupt():
    with pytest.raises(KeyboardInterrupt):
        run(job(100, failing_at(0, KeyboardInterrupt)))


@pytest.mark.parametrize("begins_after_stop", [False, True])
def test_stop_halts_a_running_chunk_and_voids_its_work(begins_after_stop):
    running, stopped, halted, voided = (threading.Event() for _ in range(4))

    def task(seed, number, size):
        if number == 0:
            running.wait(30)
            raise KeyboardInterrupt
        try:
            if begins_after_stop:
                running.set()
                stopped.wait(30)
            with stoppable(halted.set):
                running.set()
                halted.wait(30)
        except CancelledError:
            voided.set()

    with pytest.raises(KeyboardInterrupt):
        run(job(20, task), workers=2)
    stopped.set()
    assert halted.wait(30) and voided.wait(30)


@pytest.fixture
def checkpoint(tmp_path):
    """Left by a run that failed in its fifth chunk."""
    path = tmp_path / "checkpoint.json"
    with pytest.raises(MemoryError):
        run(job(95, failing_at(4, MemoryError)), checkpoint=path)
    return path


def test_a_resumed_run_skips_what_is_done(checkpoint):
    for _ in range(2):  # the second time, all is done
        resumed = run(job(95, failing_at(2, AssertionError)), checkpoint=checkpoint)
        assert resumed.counts.tolist() == run(job(95)).counts.tolist()


@pytest.mark.parametrize(
    "change", [{"done": 50}, {"done": None}, {"counts": [40, 1]}, {"counts": "x"}, {"check": 0}]
)
def test_a_damaged_checkpoint_is_refused_and_left_alone(checkpoint, change):
    text = json.dumps(json.loads(checkpoint.read_text()) | change)
    checkpoint.write_text(text)
    with pytest.raises(ValueError, match="damaged"):
        run(job(95), checkpoint=checkpoint)
    assert checkpoint.read_text() == text


def test_a_checkpoint_of_another_run_or_other_code_is_refused(checkpoint):
    with pytest.raises(ValueError, match="another run"):
        run(job(95, seed=4), checkpoint=checkpoint)
    with pytest.raises(ValueError, match="another version"):
        run(job(95, lambda *args: toy(*args) + 1), checkpoint=checkpoint)
