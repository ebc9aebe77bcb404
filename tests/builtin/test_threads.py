"""The built-in parts, called from several threads at once."""

import gzip
import pickle
import threading
import time
import warnings
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from pathlib import Path

import numpy as np
import pytest

from rteframe.testing import make_pairs
from rteframe_builtin import nltk_data
from rteframe_builtin.normalisers import crf, stemming
from rteframe_builtin.scorers.cosine import Cosine
from rteframe_builtin.wordnet import building, lexicon
from tests.support import write

THREADS = 4


def together(work):
    """The result of each thread's `work(number)`."""
    barrier = threading.Barrier(THREADS)

    def start(number):
        barrier.wait(30)
        return work(number)

    with ThreadPoolExecutor(THREADS) as pool:
        return list(pool.map(start, range(THREADS)))


class Slow:
    """A function that lets other threads in, and counts its calls and how many overlapped."""

    def __init__(self, function):
        self.function, self.calls, self.inside, self.most_inside = function, 0, 0, 0

    def __call__(self, *arguments, **options):
        self.calls, self.inside = self.calls + 1, self.inside + 1
        self.most_inside = max(self.most_inside, self.inside)
        time.sleep(0.03)
        self.inside -= 1
        return self.function(*arguments, **options)


@pytest.fixture
def index_builds(no_corpora, monkeypatch):
    write("nltk_data/corpora/wordnet/data.noun", "tiny")
    monkeypatch.setattr(building, "open_wordnet", nullcontext)
    builds = Slow(lambda _: [("geese", "goose")])
    monkeypatch.setattr(building, "lemma_rows", builds)
    monkeypatch.setattr(building, "relation_rows", lambda _: [])
    caches = [lexicon.version, lexicon._database]
    for remembered in caches:
        remembered.cache_clear()
    yield builds
    for remembered in caches:
        remembered.cache_clear()


@pytest.mark.parametrize("damaged", [False, True])
def test_wordnet_is_indexed_once(index_builds, damaged):
    if damaged:
        write(lexicon._path(), "not a database" * 100)
    assert together(lambda _: lexicon.lemma_of("geese")) == ["goose"] * THREADS
    assert index_builds.calls == 1


def test_opening_wordnet_silences_no_other_threads_warning(monkeypatch):
    def opening(*_):
        warnings.warn("from another thread", stacklevel=1)

    monkeypatch.setattr("nltk.data.path", [])
    monkeypatch.setattr("nltk.corpus.reader.wordnet.WordNetCorpusReader.__init__", opening)
    with pytest.warns(UserWarning, match="another thread"), building.open_wordnet(Path.cwd()):
        pass


def test_a_corpus_is_downloaded_once_and_never_seen_half_written(no_corpora, monkeypatch):
    def download(name, folder):
        path = write(folder / "corpora/rte.zip", "half")
        time.sleep(0.1)
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("rte/file", "whole")

    def read(number):
        time.sleep(0.02 * number)
        return nltk_data.RTE.file("file").read_text()

    downloads = Slow(download)
    monkeypatch.setattr(nltk_data, "_download", downloads)
    assert together(read) == ["whole"] * THREADS
    assert downloads.calls == 1


def test_threads_unpack_the_same_file(no_corpora, monkeypatch):
    Path("nltk_data/corpora").mkdir(parents=True)
    with zipfile.ZipFile("nltk_data/corpora/rte.zip", "w") as archive:
        archive.writestr("rte/file", "whole")
    replace = Slow(Path.replace)
    monkeypatch.setattr(Path, "replace", lambda *paths: replace(*paths))
    assert together(lambda _: nltk_data.RTE.file("file").read_text()) == ["whole"] * THREADS


def test_the_tagger_is_opened_once(monkeypatch):
    # A second opening would free the bytes that the first tagger is reading.
    crf._open.cache_clear()
    openings = Slow(gzip.decompress)
    monkeypatch.setattr(gzip, "decompress", openings)
    assert together(lambda _: crf.tag(["The", "bridges"])) == [["DT", "NNS"]] * THREADS
    assert openings.calls == 1


def test_a_stemmer_serves_one_thread_at_a_time(monkeypatch):
    stem = Slow(str.upper)
    monkeypatch.setattr(stemming.Stemmer, "Stemmer", lambda *_: type("Stemmer", (), {"stemWord": stem}))
    stem_of = stemming.stemmer.__wrapped__("english")
    assert together(lambda number: stem_of(f"w{number}")) == [f"W{number}" for number in range(THREADS)]
    assert stem.most_inside == 1


def test_one_fitted_scorer_keeps_each_threads_collection_apart():
    corpora = [
        make_pairs([(f"cat w{n}", "cat pet"), ("dog", "dog"), *[(f"x{m}", "x") for m in range(n)]]) for n in range(4)
    ]
    corpora[0] = make_pairs([("cat", "pet"), ("pet", "dog")])
    barrier = threading.Barrier(THREADS)

    def fitted():
        scorer = Cosine(idf="collection", expander=[lambda term: ["pet"] * (term == "cat")])
        scorer.fit(corpora[0])
        return scorer

    def results(scorer, pairs, pause=lambda: None):
        scores = scorer.score(pairs).tolist()
        pause()
        return scores, scorer.explain(*next(iter(pairs)))

    shared, expected = fitted(), [results(fitted(), pairs) for pairs in corpora]
    assert together(lambda number: results(shared, corpora[number], barrier.wait)) == expected


def test_a_scorer_takes_its_counted_collection_to_a_worker(monkeypatch):
    pairs, scorer = make_pairs([("a b", "a"), ("b c", "c d")]), Cosine(idf="collection")
    scorer.fit(pairs)
    scores = scorer.score(pairs)
    monkeypatch.setattr("rteframe_builtin.scorers.idf.Statistics.of", None)
    assert np.array_equal(pickle.loads(pickle.dumps(scorer)).score(pairs), scores)
