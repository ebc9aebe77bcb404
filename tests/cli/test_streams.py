"""The result alone goes to stdout, and no state of the standard streams loses a job or fakes a success."""

import json
import os
import shlex
import subprocess
from pathlib import Path

import pytest

from tests.support import RTEFRAME, plugin

pytestmark = pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs Linux's devices")

NOISY = """
    import atexit, ctypes, os, subprocess, sys

    def noise(when):
        print(f"print {when}", flush=True)
        print(f"error {when}", file=sys.stderr, flush=True)
        os.write(1, f"write {when}\\n".encode())
        ctypes.CDLL(None).puts(f"stdio {when}".encode())
        subprocess.run(["echo", "child", when], check=True)

    noise("at import")
    atexit.register(noise, "at exit")

    class part:
        def score(self, pairs):
            noise("at work")
            if os.environ.get("WORKERS"):
                import joblib
                joblib.Parallel(2)([joblib.delayed(eval)("print('print in worker', flush=True)", {})])
            return np.arange(len(pairs))
"""
SCORE = "score --text a --hypothesis b --plugin plugin.py --scorer mine"


@pytest.fixture
def broken():
    """A pipe whose reader has left."""
    reader, writer = os.pipe()
    os.close(reader)
    yield writer
    os.close(writer)


def shell(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **variables):
    command = f"exec {shlex.join(RTEFRAME)} {line}"
    # Unbuffered Python would unbuffer C's stdio too, and hide what is flushed at exit.
    variables = os.environ | {"PYTHONUNBUFFERED": ""} | variables
    return subprocess.run(command, shell=True, stdout=stdout, stderr=stderr, text=True, env=variables, timeout=90)


def test_whatever_a_plugin_writes_goes_to_stderr():
    plugin(NOISY)
    finished = shell(f"{SCORE} --format json", WORKERS="1")
    assert json.loads(finished.stdout)[0]["scores"] == {"mine": 0}
    ways = [f"{how} at {when}" for how in ("print", "write", "stdio", "child") for when in ("import", "work", "exit")]
    assert {*ways, "print in worker"} <= set(finished.stderr.splitlines())


def test_a_plugin_adds_nothing_to_the_shells_completions():
    plugin(NOISY, file="noisy.py")
    Path("noisy-1.dist-info").mkdir()
    Path("noisy-1.dist-info/METADATA").write_text("Name: noisy\nVersion: 1\n")
    Path("noisy-1.dist-info/entry_points.txt").write_text("[rteframe]\nnoisy = noisy\n")
    asked = {"_RTEFRAME_COMPLETE": "complete_bash", "COMP_WORDS": "rteframe run --scorer min", "COMP_CWORD": "3"}
    assert shell("", **asked).stdout.split() == ["mine"]


def test_stdout_can_be_named_as_the_output():
    plugin(NOISY)
    Path("out").write_text("earlier\n")
    assert shell(f"{SCORE} --format csv --output /dev/stdout >>out").returncode == 0
    assert Path("out").read_text().splitlines() == ["earlier", "id,mine", "1,0.0"]


@pytest.mark.parametrize("redirection", ["", "2>&-", "2>/dev/full"])
def test_a_broken_stderr_stops_no_job(broken, redirection):
    plugin(NOISY)
    workers = "" if redirection else "1"
    line = f"{SCORE} --scorer cosine --output out.json {redirection}"
    assert shell(line, stdout=broken, stderr=broken, WORKERS=workers).returncode == 0
    assert json.loads(Path("out.json").read_text())[0]["scores"]["mine"] == 0


@pytest.mark.parametrize("line", ["run --no-such-option", "explain nothing"])
def test_an_error_keeps_its_status_where_it_cannot_be_shown(broken, line):
    assert shell(line, stderr=broken).returncode == 2


@pytest.mark.parametrize("stop", [BrokenPipeError(32, "Broken pipe"), SystemExit(0), SystemExit()])
def test_work_that_stopped_is_a_failure(cli, monkeypatch, stop):
    def run(*_, **__):
        raise stop

    monkeypatch.setattr("rteframe.run", run)
    assert type(stop).__name__ in cli("run", status=1).err


@pytest.mark.parametrize("line", ["cache", "--version"])
def test_a_full_stdout_is_a_failure(line):
    finished = shell(f"{line} >/dev/full")
    assert (finished.returncode, finished.stderr) == (1, "error: stdout cannot be written: No space left on device.\n")


def test_a_full_device_as_the_output_is_named(cli):
    assert "/dev/full cannot be written" in cli("cache", "--format", "json", "-o", "/dev/full", status=2).err


def test_a_reader_that_leaves_early_costs_no_plot(broken):
    finished = shell("run --plot curve.svg", stdout=broken)
    assert (finished.returncode, finished.stderr) == (0, "")
    assert Path("curve.svg").exists()


@pytest.mark.parametrize("line", ["sweep --scorer mine", "plugins check mine"])
def test_a_reader_that_leaves_early_hides_no_failure(broken, line):
    plugin("def part(text, hypothesis):\n    raise ValueError")
    assert shell(f"{line} --plugin plugin.py --format json", stdout=broken).returncode == 1


def test_a_closed_stdout_is_refused_before_the_work():
    finished = shell("run >&-")
    assert (finished.returncode, finished.stderr) == (2, "error: stdout is closed. Name a file with --output.\n")
    assert not Path(".rteframe").exists()


def test_workers_need_no_stdin_or_stdout():
    plugin(
        """
        import os, sys, time

        def pid(slowly):
            time.sleep(0.05 * slowly)
            print(sys.stdin.isatty(), flush=True)
            return os.getpid()

        class part:
            def score(self, pairs):
                return np.full(len(pairs), len(set(rteframe.parallel_map(pid, [1] + [0] * 70))))
        """
    )
    finished = shell(f"{SCORE} --jobs 2 --output out.json <&- >&-")
    assert finished.returncode == 0, finished.stderr
    assert json.loads(Path("out.json").read_text())[0]["scores"]["mine"] > 1
