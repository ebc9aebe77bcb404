"""The project as a newcomer gets it: built, installed outside the checkout, and used without a network."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.project.pages import blocks, follow
from tests.support import ROOT, write

pytestmark = pytest.mark.install

UV = [sys.executable, "-m", "uv", "--quiet"]
KINDS = ["scorer", "normaliser", "expander", "decider", "reader", "retriever", "metric"]
NO_NETWORK = """
import os, sys
def refuse(event, _):
    if event in ("socket.connect", "socket.getaddrinfo"):
        print("the network was used", file=sys.stderr)
        os._exit(9)
sys.addaudithook(refuse)
"""


def call(*command, **options):
    finished = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert finished.returncode == 0, f"{command}\n{finished.stdout}\n{finished.stderr}"
    return finished.stdout


class Environment:
    def __init__(self, folder):
        self.bin = Path(folder, "bin").absolute()

    @classmethod
    def having(cls, *requirements):
        call(*UV, "venv", "--seed", "--python", sys.executable, "env")
        (made := cls("env")).install(*requirements)
        return made

    def install(self, *requirements):
        call(*UV, "pip", "install", "--python", self.bin / "python", *requirements)

    def shell(self, line, **variables):
        return call("bash", "-ec", line, env=os.environ | {"PATH": f"{self.bin}:{os.environ['PATH']}", **variables})

    def python(self, code):
        return call(self.bin / "python", "-c", code)

    def offline(self, line):
        blocker = write("offline/sitecustomize.py", NO_NETWORK).parent.absolute()
        return self.shell(line, PYTHONPATH=str(blocker), NLTK_DATA=str(blocker), HOME=str(blocker))


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """A repository of the checkout's files as they are now."""
    folder = tmp_path_factory.mktemp("clone")
    for name in call("git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT).splitlines():
        if (ROOT / name).is_file():
            write(folder / name, (ROOT / name).read_bytes())
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    for command in (["init"], ["add", "."], [*identity, "commit", "-m", "Copy the checkout"]):
        call("git", *command, cwd=folder)
    return folder


@pytest.fixture(scope="module")
def sources(clone, tmp_path_factory):
    call(*UV, "build", "--out-dir", built := tmp_path_factory.mktemp("dist"), clone)
    return {"wheel": next(built.glob("*.whl")), "sdist": next(built.glob("*.tar.gz")), "git": f"git+{clone.as_uri()}"}


@pytest.mark.parametrize("source", ["wheel", "sdist", "git"])
def test_the_first_command_the_svms_and_an_audit_run_offline(sources, source):
    environment = Environment.having(sources[source])
    assert "subvcos on demo test" in environment.offline("rteframe run --scorer subvcos --decider threshold")
    assert len(json.loads(environment.offline("rteframe run --preset aueb --format json"))["features"]) == 128
    assert "<table" in environment.offline("rteframe leaderboard --format html")
    rows = [{"contexts": ["A ticket costs 12 euros."], "answer": f"A ticket costs {fare} euros."} for fare in (12, 15)]
    write("log.json", json.dumps(rows))
    audited = json.loads(environment.offline("rteframe audit log.json --preset grounded-lexical --format json"))
    assert (audited["logs"][0]["answers"], audited["logs"][0]["flagged"]) == (2, 1)


def test_each_kind_of_new_plugin_installs_passes_its_tests_and_checks_and_runs(sources, clone):
    environment = Environment.having(sources["wheel"], "pytest")
    written = [environment.shell(f"rteframe plugins new my-{kind} --kind {kind} --format json") for kind in KINDS]
    shutil.copytree(clone / "plugins/example", "example")
    environment.install("./example", *(f"./my-{kind}" for kind in KINDS))
    assert f"{2 * len(KINDS) + 2} passed" in environment.shell("pytest -q --import-mode=importlib example my-*")
    for _, check, run in (json.loads(each)["next"] for each in written):
        assert "It keeps the contract." in environment.shell(check)
        result = json.loads(environment.shell(f"{run} --format json"))
        # A metric's trial ranks the runs that the others left.
        assert (result[0] if isinstance(result, list) else result)["metrics"]["accuracy"] > 0.5
    assert result[0]["metrics"]["my_metric"] is not None
    assert "example@0.1.0" in environment.shell("rteframe run --scorer specifics --format json")


def test_the_readme_from_its_first_command_on(clone, rte):
    shutil.copytree(clone, ".", dirs_exist_ok=True)
    first, testing, *rest = blocks(ROOT / "README.md")
    environment = Environment(".venv")
    assert "subvcos on demo test" in call("bash", "-ec", first.text)
    # The second command runs the tests, so it is left to the CI script.
    assert testing.text.strip().split(" && ")[-1] in (ROOT / ".ci/run").read_text()
    follow(rest, environment.shell, environment.python)


def test_the_tutorial(sources, rte):
    environment = Environment.having(sources["wheel"])
    follow(blocks(ROOT / "docs/tutorial.md"), environment.shell, environment.python)
