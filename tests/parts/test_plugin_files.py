"""A plugin runs its own code, and is known by the code that ran."""

import importlib
import subprocess
import sys
from pathlib import Path

import pytest

import rteframe
from tests.support import RTEFRAME, plugin, write

PAIR = [("a text", "a hypothesis")]
IMPORTS = {
    "at the top": "import settings\ndef part(t, h): return settings.WEIGHT",
    "by name": "from settings import WEIGHT\ndef part(t, h): return WEIGHT",
    "in a function": "def part(t, h):\n    import settings\n    return settings.WEIGHT",
    "through a package": "import shared.weights\ndef part(t, h): return shared.weights.WEIGHT",
    "by a call": "import importlib\nown = importlib.import_module('settings')\ndef part(t, h): return own.WEIGHT",
}


@pytest.fixture(autouse=True)
def _own_modules(monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    yield
    for name in ("settings", "shared", "shared.weights", "packaged", "packaged.settings"):
        sys.modules.pop(name, None)


def score(scorer="mine", **options):
    return rteframe.score(PAIR, scorer, workspace=rteframe.Workspace(**options)).values[0].tolist()


def score_in_a_new_process(*options, **more):
    command = [*RTEFRAME, "score", "--text", PAIR[0][0], "--hypothesis", PAIR[0][1], "--format", "csv", *options]
    return float(subprocess.check_output(command, text=True, **more).split(",")[-1])


@pytest.mark.parametrize("source", IMPORTS.values(), ids=IMPORTS)
def test_two_plugins_each_get_their_own_helper_of_one_name(source):
    files = []
    for name, weight in (("a", 1), ("b", 2)):
        write(f"{name}/settings.py", f"WEIGHT = {weight}")
        write(f"{name}/shared/weights.py", "from settings import WEIGHT")
        files.append(plugin(source, name=name, file=f"{name}/plugin.py"))
    assert score(["a", "b"], plugins=files) == [1, 2]


def test_a_helper_shadows_nothing_installed():
    write("colorsys.py", "raise SystemExit")
    write("pluggy.py", "raise SystemExit")
    assert score(plugins=plugin("import colorsys, pluggy\ndef part(t, h): return colorsys.ONE_THIRD * 3")) == [1]


@pytest.mark.parametrize("how", ["at the top", "in a function"])
def test_an_edited_helper_is_loaded_anew_and_poisons_no_cache(how):
    file = plugin(IMPORTS[how] + "\npart.cache = True", file="mine/plugin.py")
    for weight in (1, 22):
        write("mine/settings.py", f"WEIGHT = {weight}")
        assert score(plugins=file) == [weight]
    assert score_in_a_new_process("--plugin", file, "--scorer", "mine") == 22


def test_a_helper_that_the_program_imported_is_shared_and_known_by_what_it_holds():
    write("mine/settings.py", "WEIGHT = 1")
    file = plugin(IMPORTS["at the top"] + "\npart.cache = True", file="mine/plugin.py")
    sys.path.append(str(Path("mine").absolute()))
    importlib.import_module("settings").WEIGHT = 5
    assert score(plugins=file) == [5]
    write("mine/settings.py", "WEIGHT = 22")
    assert score(plugins=file) == [5]
    assert score_in_a_new_process("--plugin", file, "--scorer", "mine") == 22


def test_an_installed_plugin_that_was_edited_after_its_import_poisons_no_cache(caplog):
    plugin("from packaged import settings\ndef part(t, h): return settings.WEIGHT\npart.cache = True",
           file="site/packaged/__init__.py")  # fmt: skip
    write("site/packaged-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: packaged\nVersion: 1\n")
    write("site/packaged-1.dist-info/entry_points.txt", "[rteframe]\npackaged = packaged\n")
    sys.path.insert(0, str(Path("site").absolute()))
    for weight in (1, 22):
        write("site/packaged/settings.py", f"WEIGHT = {weight}")
        assert score() == [1]
    assert score_in_a_new_process("--scorer", "mine", "--store", "../.rteframe", cwd="site") == 22
    assert "Restart Python" in caplog.text


def test_a_passed_in_function_is_known_by_its_helper_as_loaded():
    write("settings.py", "WEIGHT = 1")
    sys.path.append(str(Path.cwd()))
    settings = importlib.import_module("settings")

    def weighted(text, hypothesis):
        return settings.WEIGHT

    weighted.cache = True
    write("settings.py", "WEIGHT = 22")
    assert score(weighted) == [1]
    importlib.reload(settings)
    assert score(weighted) == [22]
    settings.WEIGHT = 3
    assert score(weighted) == [3]


def test_a_library_is_known_by_its_version_wherever_it_was_installed():
    write("target/settings.py", "__version__ = '1'\nCALLS = []\ndef weight():\n    CALLS.append(1)\n    return 1")
    write("target/settings-1.dist-info/RECORD", "settings.py,,\n")
    sys.path.append(str(Path("target").absolute()))
    settings = importlib.import_module("settings")

    def weighted(text, hypothesis):
        return settings.weight() * len(text.raw)

    assert rteframe.run(weighted).id == rteframe.run(weighted).id
