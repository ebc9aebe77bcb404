"""One scorer in several processes or threads."""

import pickle
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from rteframe_neural import encoder, models, nli
from rteframe_neural.embedding import Embedding
from tests.neural.tiny import BERT, FILLER, PAIRS, classifier, columns

pytestmark = pytest.mark.neural

MODEL = "cross-encoder/nli-deberta-v3-xsmall"


@pytest.fixture
def move_main(monkeypatch):
    """A function after which this process is a new one, whose hub has a new commit on every branch."""
    import huggingface_hub

    def move():
        models._hub_config.cache_clear()
        download = huggingface_hub.hf_hub_download
        newer = Path("newer/config.json")
        newer.parent.mkdir()
        newer.write_text("{}")

        def moved(model, name, revision):
            return newer if revision in ("main", "newer") else download(model, name, revision=revision)

        monkeypatch.setattr(huggingface_hub, "hf_hub_download", moved)

    yield move
    models._hub_config.cache_clear()


@pytest.mark.parametrize("make", [lambda: nli.Nli(MODEL, classes=3), Embedding], ids=["nli", "embedding"])
def test_a_worker_uses_the_commit_that_the_users_process_found(make, move_main):
    scorer = make()
    commit, parcel = scorer.identity(), pickle.dumps(scorer)
    expected = columns(scorer, PAIRS[:2])
    move_main()
    assert type(scorer)(scorer.model).identity() == "newer"
    assert pickle.loads(parcel).identity() == commit
    assert columns(pickle.loads(parcel), PAIRS[:2]) == pytest.approx(expected)


def test_a_commit_is_not_kept_for_another_model_nor_a_hash_for_a_changed_folder():
    scorer = nli.Nli(MODEL)
    scorer.identity()
    scorer.model = BERT
    assert scorer.identity() == Embedding().identity()
    classifier("bert")
    scorer.model = "model"
    before = scorer.identity()
    classifier("bert", ["no", "yes"])
    assert scorer.identity() != before


def test_a_hub_model_without_a_transformers_config_has_a_commit(monkeypatch):
    import huggingface_hub
    from huggingface_hub.errors import EntryNotFoundError

    def download(model, name, revision):
        if name != "modules.json":
            raise EntryNotFoundError(name)
        return "snapshots/abc/modules.json"

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)
    assert Embedding("someone/static").identity() == "abc"


def test_threads_get_the_scores_that_one_would(monkeypatch):
    monkeypatch.setattr(encoder, "SENTENCES_KEPT", 4)
    scorers = [nli.Nli(MODEL), Embedding()]
    jobs = [(scorer, [(FILLER[: 30 * n] + t, h)]) for n, (t, h) in enumerate(PAIRS[:6]) for scorer in scorers]
    for load in (nli.load, encoder.load):
        load.cache_clear()
    with ThreadPoolExecutor(6) as pool:
        together = list(pool.map(lambda job: columns(*job), jobs))
    encoder.load.cache_clear()
    for job, found in zip(jobs, together, strict=True):
        assert found == pytest.approx(columns(*job), abs=1e-4)
