import pickle

import pytest

import rteframe
from rteframe_neural import encoder
from rteframe_neural.embedding import Embedding
from tests.neural.tiny import BERT, FILLER, PAIRS, columns
from tests.support import scores

pytestmark = pytest.mark.neural

TEXTS, HYPOTHESES = map(list, zip(*PAIRS, strict=True))


@pytest.fixture
def model():
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(BERT)


@pytest.fixture
def encoded(monkeypatch):
    """The strings that reach the library from here on."""
    from sentence_transformers import SentenceTransformer

    seen = []

    def watch(encode):
        return lambda self, given, **more: seen.extend(given) or encode(self, given, **more)

    for method in ("encode_query", "encode_document"):
        monkeypatch.setattr(SentenceTransformer, method, watch(getattr(SentenceTransformer, method)))
    encoder.load.cache_clear()
    yield seen
    encoder.load.cache_clear()


def static(seed=0):
    import torch
    from sentence_transformers import models
    from transformers import AutoTokenizer

    torch.manual_seed(seed)
    return models.StaticEmbedding(AutoTokenizer.from_pretrained(BERT), embedding_dim=8)


def test_embeddings_are_the_librarys_and_each_sentence_is_encoded_once(model, encoded, monkeypatch):
    pairs = [(text, hypothesis) for text in TEXTS[:5] for hypothesis in [*HYPOTHESES[:4], TEXTS[0]]]
    expected = model.similarity_pairwise(*(model.encode(list(side)) for side in zip(*pairs, strict=True))).tolist()
    monkeypatch.setattr(Embedding, "pairs_per_call", 3)
    assert scores(pairs, "embedding")[:, 0] == pytest.approx(expected, abs=1e-4)
    assert len(encoded) == len(set(encoded)) == 9


def test_the_scorer_holds_no_sentence_and_only_recent_vectors_are_kept(encoded, monkeypatch):
    monkeypatch.setattr(encoder, "SENTENCES_KEPT", 4)
    scorer = Embedding()
    scorer.identity()
    before = pickle.dumps(scorer)
    for pair in [*PAIRS[:3], PAIRS[1], PAIRS[0]]:
        columns(scorer, [pair])
    assert encoded == [*PAIRS[0], *PAIRS[1], *PAIRS[2], *PAIRS[0]]
    assert pickle.dumps(scorer) == before


def test_a_search_corpus_is_encoded_once_however_large(encoded, monkeypatch):
    monkeypatch.setattr(encoder, "SENTENCES_KEPT", 20)
    monkeypatch.setattr(Embedding, "pairs_per_call", 16)
    rteframe.run("embedding", "demo-search", save=False)
    assert len(encoded) == len(set(encoded)) > 60


def test_the_end_of_a_long_sentence_is_encoded():
    pairs = [(FILLER + "The ferry sank. " * 30, "A ferry sank."), (FILLER, "A ferry sank.")]
    found, absent = scores(pairs, "embedding")
    assert found > absent + 0.1


@pytest.mark.parametrize(
    ("prompts", "default", "document", "query"),
    [
        ({"query": "query: ", "document": "document: "}, None, "document: ", "query: "),
        ({"query": "[CLS] query: ", "passage": "passage: "}, None, "passage: ", "[CLS] query: "),
        ({"similar": "compare: "}, "similar", "compare: ", "compare: "),
    ],
)
def test_the_text_gets_the_document_prompt_and_the_hypothesis_the_query_prompt(
    model, prompts, default, document, query
):
    model.prompts, model.default_prompt_name = prompts, default
    model.save("model", create_model_card=False)
    hypotheses = [TEXTS[0], *HYPOTHESES[1:]]
    expected = model.similarity_pairwise(model.encode(TEXTS, prompt=document), model.encode(hypotheses, prompt=query))
    found = scores(zip(TEXTS, hypotheses, strict=True), "embedding:model=model")[:, 0]
    assert found == pytest.approx(expected.tolist(), abs=1e-4)


def test_a_window_leaves_room_for_the_prompt(model, encoded):
    model.prompts = {"document": "Represent this passage so that a claim about it can find it: "}
    model.max_seq_length = 32
    model.save("model", create_model_card=False)
    scores([(FILLER[:400], "They met.")], "embedding:model=model")
    assert 24 < max(len(model.tokenizer(model.prompts["document"] + piece)["input_ids"]) for piece in encoded) <= 32


def test_a_special_token_in_a_sentence_stays_text():
    assert scores([("One [SEP] two [MASK].", "one [sep] two [mask].")], "embedding").item() == pytest.approx(1)


def test_a_static_model_is_the_librarys_at_any_length():
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(modules=[static()])
    model.save("model", create_model_card=False)
    model.tokenizer.no_truncation()
    texts, hypotheses = [*TEXTS, FILLER + "A ferry sank. " * 99, ""], [*HYPOTHESES, "A ferry sank.", "Nothing."]
    expected = model.similarity_pairwise(model.encode(texts), model.encode(hypotheses)).tolist()
    found = scores(zip(texts, hypotheses, strict=True), "embedding:model=model")[:, 0]
    assert found == pytest.approx(expected, abs=1e-4)


def test_a_model_with_a_network_for_each_role_uses_both():
    from sentence_transformers import SentenceTransformer, models

    model = SentenceTransformer(modules=[models.Router.for_query_document([static(0)], [static(1)])])
    model.save("model", create_model_card=False)
    expected = model.similarity_pairwise(model.encode_document(TEXTS), model.encode_query(TEXTS)).tolist()
    assert scores(zip(TEXTS, TEXTS, strict=True), "embedding:model=model")[:, 0] == pytest.approx(expected, abs=1e-4)
