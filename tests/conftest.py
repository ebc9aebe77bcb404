import json
import os
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from rteframe.cli import main

pytest_plugins = ["tests.sandbox.plugin"]

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=60, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# Tests change folder, so paths from the environment must not be relative.
for variable in ("NLTK_DATA", "RTEFRAME_SAMPLES"):
    if value := os.environ.get(variable):
        os.environ[variable] = os.pathsep.join(str(Path(each).absolute()) for each in value.split(os.pathsep))


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")
    for variable in ("RTEFRAME_STORE", "RTEFRAME_DISABLE_PLUGINS", "RTEFRAME_NO_AUTOLOAD", "FORCE_COLOR"):
        monkeypatch.delenv(variable, raising=False)


class Finished(NamedTuple):
    status: int
    out: str
    err: str


class Cli:
    def __init__(self, capsys):
        self._capsys = capsys

    def __call__(self, *arguments, status=0):
        self._capsys.readouterr()
        with pytest.raises(SystemExit) as stopped:
            main([str(argument) for argument in arguments])
        finished = Finished(stopped.value.code, *self._capsys.readouterr())
        assert finished.status == status, finished.err
        assert "Traceback" not in finished.err or "--debug" in arguments
        return finished

    def json(self, *arguments, status=0):
        return json.loads(self(*arguments, "--format", "json", status=status).out)


@pytest.fixture
def cli(capsys):
    return Cli(capsys)
