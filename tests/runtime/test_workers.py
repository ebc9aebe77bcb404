import os
import signal
import socket
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

import rteframe
from rteframe._runtime import workers
from tests.support import plugin, start, stored_runs, wait_for

# It notes each process that it runs in, in a folder that it is told, as a worker may start anywhere.
NOTING = """
    import os, time
    class part:
        def __init__(self, folder: rteframe.Untracked[str], pause: rteframe.Untracked[float] = 0):
            self.folder, self.pause = folder, pause
        def fit(self, pairs):
            self.known = {term for text in pairs.corpus for term in text.terms}
        def score(self, pairs):
            Path(self.folder, f"{os.getpid()}.pid").touch()
            time.sleep(self.pause)
            rteframe.warn("a word from the scorer")
            return [len(set(t.view("lower")) & set(h.terms) - self.known) for t, h in pairs]
"""


def noting(pause=0):
    return ["--plugin", plugin(NOTING), "--scorer", rteframe.spec("mine", folder=Path.cwd(), pause=pause)]


def other_processes(but=None):
    return {int(path.stem) for path in Path().glob("*.pid")} - {os.getpid(), but}


def results(cli, *arguments):
    runs = cli.json(*arguments)
    runs = runs if isinstance(runs, list) else [runs]
    return [(run["id"], run["metrics"], run["decider"], cli.json("export", run["id"])) for run in runs]


@pytest.mark.parametrize(
    "arguments",
    [
        ["run", "--scorer", "subvcos", "--decider", "svm:c=1+8,gamma=0.1+1"],
        ["run", "--data", "demo-search", "--cv", "group"],
        ["sweep", "--force", "--normaliser", "lower", "--normaliser", "stem", "--normaliser", "words"],
    ],
)
def test_two_jobs_give_the_result_of_one(cli, monkeypatch, arguments):
    alone = results(cli, *arguments, *noting())
    assert not other_processes()
    monkeypatch.setattr(workers, "WORTH_SPREADING_SECONDS", 0)
    assert results(cli, *arguments, *noting(), "--jobs", 2) == alone
    assert other_processes()


def test_a_small_job_starts_no_workers(cli, monkeypatch):
    # A busy machine must not make this job look long.
    monkeypatch.setattr(workers, "WORTH_SPREADING_SECONDS", 600)
    cli("run", *noting(), "--jobs", 2)
    assert not other_processes()


def test_a_workers_warnings_and_errors_reach_the_user(cli, monkeypatch):
    monkeypatch.setattr(workers, "WORTH_SPREADING_SECONDS", 0)
    source = f"""
        import os
        def part(t, h, *, fail: bool = False):
            if os.getpid() != {os.getpid()}:
                rteframe.warn("far away")
                assert not fail
            return len(t.raw)
    """
    options = ["run", "--plugin", plugin(source), "--jobs", 2, "--scorer"]
    assert cli(*options, "mine").err.count("far away") == 1
    assert "scorer 'mine'" in cli(*options, "mine:fail=true", status=1).err


def test_ctrl_c_leaves_no_worker_and_no_run():
    # A shell's background job ignores Ctrl-C, and so would the children of tests that run as one.
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    process = start("run", *noting(pause=0.5), "--jobs", 2, start_new_session=True)
    signal.signal(signal.SIGINT, inherited)
    wait_for(lambda: len(other_processes(but=process.pid)) == 2)
    children = psutil.Process(process.pid).children(recursive=True)
    os.killpg(process.pid, signal.SIGINT)
    _, errors = process.communicate(timeout=60)
    assert process.returncode == 130
    assert "Traceback" not in errors
    wait_for(lambda: not any(child.is_running() and child.status() != psutil.STATUS_ZOMBIE for child in children), 20)
    assert not list(Path(".rteframe").glob("runs/*"))


def test_workers_end_when_the_main_process_is_killed():
    process = start("run", *noting(pause=0.5), "--jobs", 2)
    wait_for(lambda: len(other_processes(but=process.pid)) == 2)
    children = psutil.Process(process.pid).children(recursive=True)
    process.kill()
    try:
        wait_for(lambda: not any(each.is_running() and each.status() != psutil.STATUS_ZOMBIE for each in children), 15)
    finally:
        for child in filter(psutil.Process.is_running, children):
            child.kill()
        process.communicate()


def test_a_worker_that_finds_another_model_stops_the_run(cli, monkeypatch):
    monkeypatch.setattr(workers, "WORTH_SPREADING_SECONDS", 0)
    source = f"""
        import os
        class part:
            def identity(self): return "first" if os.getpid() == {os.getpid()} else "second"
            def score(self, pairs): return [len(text.raw) for text, _ in pairs]
    """
    systems = ["--scorer=mine", *(f"--decider=threshold:value={value}" for value in range(3))]
    assert "second on a worker" in cli("sweep", "--plugin", plugin(source), *systems, "--jobs", 2, status=1).err


@pytest.fixture
def cluster(tmp_path_factory):
    """A real scheduler and two workers, on loopback."""
    elsewhere = tmp_path_factory.mktemp("cluster")
    file = str(elsewhere / "scheduler.json")
    common = ["--host", "127.0.0.1", "--scheduler-file", file, "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    commands = [["scheduler", "--port", "0"], *[["worker", "--nthreads", "1", "--no-nanny"]] * 2]
    processes = [
        subprocess.Popen([sys.executable, "-m", "dask", *command, *common], cwd=elsewhere, stderr=subprocess.DEVNULL)
        for command in commands
    ]
    try:
        from distributed import Client

        with Client(scheduler_file=file, timeout=90, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=90)
            address = client.scheduler.address
        yield address, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_dask_cluster_gives_the_single_process_result_even_when_a_worker_dies(cli, cluster):
    address, dask_workers = cluster
    alone = results(cli, "run", *noting())
    assert results(cli, "run", *noting(), "--scheduler", address) == alone
    assert other_processes() == {worker.pid for worker in dask_workers}

    cli("remove", alone[0][0])
    Path(f"{dask_workers[0].pid}.pid").unlink()
    process = start("run", *noting(pause=0.1), "--scheduler", address)
    wait_for(Path(f"{dask_workers[0].pid}.pid").exists)
    dask_workers[0].kill()
    assert not stored_runs()
    errors = process.communicate(timeout=120)[1]
    assert process.returncode == 0, errors
    assert cli.json("export", alone[0][0]) == alone[0][3]

    Path(f"{dask_workers[1].pid}.pid").unlink()
    process = start("run", *noting(pause=0.5), "--scheduler", address)
    wait_for(Path(f"{dask_workers[1].pid}.pid").exists)
    cancel_everything(address)
    errors = process.communicate(timeout=120)[1]
    assert (process.returncode, "it was cancelled" in errors, "Traceback" in errors) == (1, True, False), errors


def cancel_everything(address):
    from distributed import Client, Future

    with Client(address, set_as_default=False) as client:
        keys = client.run_on_scheduler(lambda dask_scheduler: list(dask_scheduler.tasks))
        client.cancel([Future(key, client) for key in keys], force=True)


def test_an_unreachable_scheduler_is_a_clear_error(cli, monkeypatch):
    monkeypatch.setattr(workers, "_CONNECT_SECONDS", 0.2)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{reserved.getsockname()[1]}"
        assert f"no Dask scheduler answers at {address}" in cli("run", "--scheduler", address, status=1).err
