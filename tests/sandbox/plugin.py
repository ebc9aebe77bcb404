"""Each main test runs as on a fresh machine: no network, and only the real data that it asks for by a fixture."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from rteframe_builtin import nltk_data
from rteframe_builtin.wordnet import lexicon
from tests.sandbox import sitecustomize
from tests.support import missing

_DATA_FIXTURES = {"rte", "wordnet", "stopwords", "conll", "samples"}
_FOLDER = pytest.StashKey[Path]()
# Found before any test hides them.
_INSTALLED = {name: nltk_data.NltkCorpus(name, "")._find() for name in ("rte", "wordnet", "stopwords", "conll2000")}


def _is_main(item):
    return not (item.get_closest_marker("neural") or item.get_closest_marker("install"))


def pytest_configure(config):
    config.addinivalue_line("markers", "real_data: a main test that skips without NLTK's data or the sample data")
    scratch = TemporaryDirectory()
    config.add_cleanup(scratch.cleanup)
    config.stash[_FOLDER] = Path(scratch.name)
    Path(scratch.name, "corpora").mkdir()
    sitecustomize.guard_sockets()
    sitecustomize.hide_installed_corpora(nltk_data)


def pytest_itemcollected(item):
    if _is_main(item) and _DATA_FIXTURES.intersection(item.fixturenames):
        item.add_marker("real_data")
    if "tab" in item.fixturenames:
        item.add_marker("browser")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item):
    """A fixture of the test's own would start after those of its module."""
    with pytest.MonkeyPatch.context() as patch:
        if _is_main(item):
            folder = item.config.stash[_FOLDER]
            patch.setenv("NLTK_DATA", str(folder))
            patch.setenv(sitecustomize.LOG_VARIABLE, str(folder / "network.log"))
            patch.setenv("PYTHONPATH", str(Path(__file__).parent), prepend=os.pathsep)
            # A proxy on loopback would be a way out.
            patch.setenv("no_proxy", "*")
        return (yield)


@pytest.fixture(autouse=True)
def _fail_on_network_use(pytestconfig):
    yield
    log = pytestconfig.stash[_FOLDER] / "network.log"
    if log.exists():
        hosts = ", ".join(sorted(set(log.read_text(encoding="utf-8").split())))
        log.unlink()
        pytest.fail(f"The test tried to reach {hosts}. If it needs NLTK's data, ask for that corpus's fixture.")


def _require_marker(request):
    """CI picks the tests to run with real data by their marker, and `getfixturevalue` comes too late to add it."""
    if _is_main(request.node) and not request.node.get_closest_marker("real_data"):
        pytest.fail("A test that asks for real data by getfixturevalue needs the marker real_data.")


def _reveal(request, name):
    _require_marker(request)
    place = _INSTALLED[name]
    if place is None:
        missing(f"NLTK's {name} data is not in NLTK_DATA")
    link = request.config.stash[_FOLDER] / "corpora" / place.name
    link.symlink_to(place)
    request.addfinalizer(link.unlink)
    return nltk_data.NltkCorpus(name, "")


@pytest.fixture
def rte(request):
    return _reveal(request, "rte")


@pytest.fixture
def wordnet(request):
    yield _reveal(request, "wordnet")
    # What the process remembers would serve a later test that did not ask.
    if lexicon._database.cache_info().currsize:
        lexicon._database().close()
    lexicon._database.cache_clear()
    lexicon.version.cache_clear()


@pytest.fixture
def stopwords(request):
    return _reveal(request, "stopwords")


@pytest.fixture
def conll(request):
    return _reveal(request, "conll2000")


@pytest.fixture
def samples(request):
    _require_marker(request)
    folder = os.environ.get("RTEFRAME_SAMPLES")
    if not folder or not Path(folder).is_dir():
        missing("RTEFRAME_SAMPLES names no folder of sample data")
    return Path(folder)
