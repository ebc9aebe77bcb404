import json
from pathlib import Path

import pytest

import rteframe
from rteframe import testing
from rteframe_neural import nli, tokens
from rteframe_neural.nli import Nli
from tests.neural.tiny import FILLER, PAIRS, classifier, columns, logits
from tests.support import scores

pytestmark = pytest.mark.neural

PAD = {"pad_token": "<|endoftext|>"}
# The tiny models' outputs for entailment, neutral and contradiction.
ORDER = [1, 2, 0]


@pytest.mark.parametrize(
    ("family", "tokenizing", "settings"),
    [
        *[(family, None, {}) for family in ("bert", "roberta", "bart", "deberta-v2", "gpt2", "llama")],
        pytest.param("gpt2", PAD, {}, id="only the tokenizer has padding"),
        pytest.param("gpt2", None, {"pad_token_id": 50256}, id="only the network has padding"),
        pytest.param("gpt2", PAD | {"padding_side": "left"}, {"pad_token_id": 50256}, id="padding on the left"),
        pytest.param("gpt2", PAD, {"pad_token_id": 50256}, id="padding on the right"),
    ],
)
def test_nli_equals_the_model_called_one_pair_at_a_time(family, tokenizing, settings):
    expected = logits(*classifier(family, tokenizing=tokenizing, **settings)).softmax(1)[:, ORDER].numpy()
    assert expected.std(axis=0).max() > 0.01
    assert columns(Nli("model"))[:, :3] == pytest.approx(expected, abs=1e-4)


def test_a_real_roberta_equals_the_model_called_one_pair_at_a_time():
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    name = "cross-encoder/nli-MiniLM2-L6-H768"
    direct = AutoTokenizer.from_pretrained(name), AutoModelForSequenceClassification.from_pretrained(name)
    assert columns(Nli(name))[:, :3] == pytest.approx(logits(*direct).softmax(1)[:, ORDER].numpy(), abs=1e-4)


def test_a_decoder_keeps_the_contract_and_reads_an_empty_pair():
    classifier("gpt2")
    testing.assert_conforms("nli:model=model")
    assert 0 < scores([("", "")], "nli:model=model").item() < 1


@pytest.mark.parametrize("family", ["bert", "roberta", "deberta-v2", "gpt2"])
def test_a_special_token_in_a_text_stays_text(family):
    tokenizer, _ = classifier(family)
    ordinary = tokenizer(*PAIRS[0])
    tokens.read_specials_as_text(tokenizer)
    assert tokenizer(*PAIRS[0]) == ordinary
    text = " ".join(tokenizer.all_special_tokens) + " a" + "".join(tokenizer.all_special_tokens)
    ids = tokenizer(text, add_special_tokens=False)["input_ids"]
    assert not set(ids) & set(tokenizer.all_special_ids)
    assert tokenizer.decode(ids).replace(" ", "").lower() == text.replace(" ", "").lower()


def test_bart_scores_a_text_that_holds_its_end_token():
    pairs = [("It cost <s>ten</s> nine.", "It cost nine."), ("It cost nine.", "</s>"), PAIRS[0]]
    expected = logits(*classifier("bart"), pairs, split_special_tokens=True).softmax(1)[:, 1].numpy()
    assert scores(pairs, "nli:model=model")[:, 0] == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(("family", "scorer"), [("bert", "nli"), ("gpt2", "nli"), ("roberta", "embedding")])
def test_a_folder_without_tokenizer_files_is_refused(family, scorer):
    classifier(family)
    for path in Path("model").iterdir():
        if path.name not in ("config.json", "model.safetensors"):
            path.unlink()
    with pytest.raises(rteframe.ResourceError, match="no tokenizer files"):
        scores(PAIRS[:1], f"{scorer}:model=model")


@pytest.mark.parametrize("scorer", ["nli", "embedding"])
def test_robertas_reserved_positions_are_allowed_for_at_any_limit(scorer, caplog):
    classifier("roberta", max_position_embeddings=66)
    scores([(" a" * words, "a") for words in range(55, 70)], f"{scorer}:model=model")
    # Of the 64 tokens that fit, a pair's hypothesis and marks take five, and a lone sentence's marks two.
    assert f"{scorer}: {10 if scorer == 'nli' else 7} pairs had" in caplog.text


@pytest.mark.parametrize("scorer", ["nli", "embedding"])
def test_a_tokenizer_written_in_python_gives_windows_too(scorer, caplog):
    from transformers import ByT5Tokenizer

    classifier("bert", max_position_embeddings=64)
    for path in Path("model").glob("tokenizer*"):
        path.unlink()
    ByT5Tokenizer().save_pretrained("model")
    scores([(FILLER[:200], "They met."), ("Short.", "Short.")], f"{scorer}:model=model")
    assert f"{scorer}: 1 pair had" in caplog.text


def test_a_model_with_a_long_context_reads_a_long_text_whole():
    direct = classifier("llama", tokenizing={"model_max_length": 131072}, max_position_embeddings=131072)
    pairs = [(FILLER, "They met.")]
    expected = logits(*direct, pairs).softmax(1)[0, ORDER].tolist()
    assert columns(Nli("model"), pairs)[0] == pytest.approx([*expected, 0], abs=1e-4)


@pytest.mark.parametrize(
    ("labels", "problem_type"),
    [
        (["LABEL_0"], None),
        (["LABEL_0"], "regression"),
        (["not_entailment", "entailment"], None),
        (["not_entailment", "entailment"], "multi_label_classification"),
    ],
)
def test_a_head_is_read_as_the_pipeline_reads_it(labels, problem_type):
    from transformers import pipeline

    classifier("bert", labels, problem_type=problem_type)
    said = pipeline("text-classification", "model", top_k=None)([{"text": t, "text_pair": h} for t, h in PAIRS])
    expected = [each["score"] for row in said for each in row if each["label"] == labels[-1]]
    entailment, neutral, contradiction, _ = columns(Nli("model")).T
    assert entailment == pytest.approx(expected, abs=1e-4)
    assert neutral == pytest.approx(1 - entailment)
    assert not contradiction.any()


def test_a_long_text_has_the_probabilities_of_its_most_entailing_window(monkeypatch):
    import torch

    classifier("bert")
    seen, compute = [], nli._logits
    monkeypatch.setattr(nli, "_logits", lambda *given: seen.append(compute(*given)) or seen[0])
    row = columns(Nli("model", max_length=24), [(" ".join(text for text, _ in PAIRS), "A ferry left.")])[0]
    windows = torch.tensor(seen[0]).softmax(1)[:, ORDER].numpy()
    assert len(set(windows.argmax(axis=0))) > 1
    assert row == pytest.approx([*max(windows.tolist()), 1])


@pytest.mark.parametrize(
    "labels", [["not_entailment", "entailment"], ["LABEL_0"], ["LABEL_0", "entailment", "LABEL_2"]]
)
def test_three_classes_are_refused_before_any_score_where_the_model_lacks_them(labels):
    Path("model").mkdir()
    Path("model/config.json").write_text(json.dumps({"id2label": dict(enumerate(labels))}))
    assert Nli("model").identity()
    with pytest.raises(rteframe.InputError, match=f"--classes 3 needs .* has 0 = {labels[0]}"):
        Nli("model", classes=3).identity()
