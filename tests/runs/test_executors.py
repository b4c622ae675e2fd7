"""A real Dask cluster, of worker processes on loopback."""

import os
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest
from sizes import full_only

from mjlab import load_chances, simulate_chances
from mjlab.cli import main
from mjlab.runs import executors

distributed = pytest.importorskip("distributed")
psutil = pytest.importorskip("psutil")


def local_cluster(workers):
    return distributed.LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    )


@pytest.fixture(scope="module")
def client():
    simulate_chances(1)  # compiled once here, rather than by each worker
    with local_cluster(2) as cluster, distributed.Client(cluster, set_as_default=False) as client:
        yield client


def tasks_done(client):
    return sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values())


@pytest.mark.parametrize("adapt", [lambda client: client, lambda client: client.get_executor()])
def test_a_cluster_gives_the_same_counts(client, adapt):
    expected = simulate_chances(2_500_000, seed=1, turns=20)
    before = tasks_done(client)
    result = simulate_chances(2_500_000, seed=1, turns=20, executor=adapt(client))
    assert result.counts.equals(expected.counts)
    assert tasks_done(client) == before + 3


def test_the_command_line_uses_a_scheduler(client, tmp_path):
    path, before = tmp_path / "run.json", tasks_done(client)
    assert main(["chances", "2e6", "--scheduler", client.scheduler.address, "-o", str(path)]) == 0
    assert load_chances(path).counts.equals(simulate_chances(2e6).counts)
    assert tasks_done(client) == before + 2


@full_only
def test_a_worker_that_dies_mid_run_changes_nothing(client):
    victim = psutil.Process(min(client.run(os.getpid).values()))
    executor = client.get_executor(pure=False)
    submit = executor.submit

    def submit_and_kill(task, seed, number, *args):
        if number == 9:
            victim.kill()
        return submit(task, seed, number, *args)

    executor.submit = submit_and_kill
    result = simulate_chances(16e6, seed=2, executor=executor)
    victim.wait(30)
    assert result.counts.equals(simulate_chances(16e6, seed=2).counts)


@full_only
def test_a_cluster_without_workers_is_an_error_rather_than_a_hang(monkeypatch):
    monkeypatch.setattr(executors, "PATIENCE", 0.3)
    with (
        local_cluster(0) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
        pytest.raises(ConnectionError, match="no workers"),
    ):
        simulate_chances(10, executor=client)


@full_only
@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("decisions/aims/tuned.json", "1", "2", "another decisions/aims/tuned.json"),
        ("runs/version.py", '= "', '= "9', "mjlab 9"),
        ("runs/identity.py", "def identity", "def absent", "no mjlab, or an older one"),
    ],
)
def test_a_worker_with_another_mjlab_is_named(tmp_path, file, old, new, message):
    copy = Path(shutil.copytree(Path(executors.__file__).parents[1], tmp_path / "mjlab"))
    (copy / file).write_text((copy / file).read_text().replace(old, new, 1))
    with local_cluster(0) as cluster, distributed.Client(cluster, set_as_default=False) as client:
        command = [sys.executable, "-m", "distributed.cli.dask_worker", cluster.scheduler_address]
        options = ["--no-nanny", "--no-dashboard", "--host", "127.0.0.1"]
        with subprocess.Popen([*command, *options], cwd=tmp_path) as worker:
            try:
                client.wait_for_workers(1, timeout=60)
                (address,) = client.nthreads()
                with pytest.raises(ValueError, match=f"{address} has {message}"):
                    simulate_chances(10, executor=client)
            finally:
                worker.kill()


def test_a_scheduler_that_does_not_answer(monkeypatch, capsys):
    monkeypatch.setattr(executors, "CONNECT", 0.3)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        assert main(["chances", "--scheduler", f"tcp://127.0.0.1:{deaf.getsockname()[1]}"]) == 2
    assert "no Dask scheduler answers" in capsys.readouterr().err


@full_only
def test_a_scheduler_that_goes_away_leaves_one_line_and_the_checkpoint(tmp_path):
    simulate_chances(1)
    checkpoint = tmp_path / "kept.json"
    with local_cluster(1) as cluster:
        words = "chances", "1e11", "--scheduler", cluster.scheduler_address, "--checkpoint"
        command = [sys.executable, "-m", "mjlab", *words, checkpoint]
        env = os.environ | {"MJLAB_QUIET": "1"}
        process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=env)
        while not checkpoint.exists() and process.poll() is None:
            time.sleep(0.1)
    try:
        _, said = process.communicate(timeout=120)
    finally:
        process.kill()
    assert process.returncode == 2 and said.count("\n") == 1, said
    assert "checkpoint is kept" in said and checkpoint.exists()
