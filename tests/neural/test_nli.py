import json
from pathlib import Path

import pytest

import rteframe
from rteframe import testing
from rteframe_neural import deberta, nli
from tests.support import scores

pytestmark = pytest.mark.neural

MODEL = "cross-encoder/nli-deberta-v3-xsmall"
NLI = f"nli:model={MODEL}"
PAIRS = [pair[:2] for pair in rteframe.read("demo")][::3]
FILLER = "The committee met again and discussed the weather at some length. " * 80


@pytest.fixture(scope="module")
def direct():
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    return AutoTokenizer.from_pretrained(MODEL), AutoModelForSequenceClassification.from_pretrained(MODEL)


def test_nli_agrees_with_calling_transformers_directly(direct):
    tokenizer, model = direct
    column = model.config.label2id["entailment"]
    expected = [model(**tokenizer(*pair, return_tensors="pt")).logits.softmax(1)[0, column].item() for pair in PAIRS]
    assert scores(PAIRS, NLI)[:, 0] == pytest.approx(expected, abs=1e-4)
    assert scores(PAIRS, f"{NLI},precision=bfloat16")[:, 0] == pytest.approx(expected, abs=0.1)


def test_skipping_unused_positions_changes_no_score_at_any_length(direct):
    tokenizer, model = direct
    network = nli.load(MODEL, nli.Nli(MODEL).identity(), "float32", "cpu", False)[1]
    # Distances fall into buckets from 128 tokens up, and all positions are needed from 256.
    for words in (5, 140, 300):
        inputs = tokenizer(" ".join(FILLER.split()[:words]), "They met.", return_tensors="pt")
        assert network(**inputs).logits.tolist()[0] == pytest.approx(model(**inputs).logits.tolist()[0], abs=1e-4)
        assert network.deberta.encoder.layer[0].attention.self.pos_ebd_size == min(inputs["input_ids"].shape[1], 256)


def test_a_shortcut_that_changes_the_scores_is_undone(direct, monkeypatch):
    tokenizer, model = direct
    probe = tokenizer(*PAIRS[0], return_tensors="pt")
    before = model(**probe).logits.tolist()
    monkeypatch.setattr(deberta, "_narrow", lambda span, attention, *_: setattr(attention, "pos_ebd_size", 99))
    assert not deberta.skip_unused_positions(model, probe)
    assert model(**probe).logits.tolist() == before


def test_the_end_of_a_long_text_is_read_and_the_windows_are_reported(caplog):
    long = FILLER[: len(FILLER) * 45 // 80]
    pairs = [(f"{long}The ferry sank near Oslo.", "A ferry sank."), (long, "A ferry sank."), ("Short.", "Short.")]
    found, absent, _ = scores(pairs, f"{NLI},max_length=64")[:, 0]
    assert found > 0.5 > absent
    assert "nli: 2 pairs had a text too long" in caplog.text
    assert scores(pairs[:1], NLI).item() > scores(pairs[1:2], NLI).item()
    with pytest.raises(rteframe.InputError, match="hypothesis of pair '1' leaves no room"):
        scores([("Short.", FILLER)], NLI)


def test_a_second_run_does_not_load_the_model_and_a_changed_option_does(cli, monkeypatch):
    options = ["run", "--limit", 12, "--scorer"]
    first = cli.json(*options, NLI)
    assert f"@{nli.Nli(MODEL).identity()}" in first["signature"]
    monkeypatch.setattr(nli, "load", lambda *_: 1 / 0)
    assert cli.json(*options, f"{NLI},batch_size=2")["metrics"] == first["metrics"]
    assert "ZeroDivisionError" in cli(*options, f"{NLI},max_length=100", status=1).err


def test_a_folder_is_a_model_and_a_change_to_it_is_never_served_from_the_cache(direct):
    for part in direct:
        part.save_pretrained("model")
    before = scores(PAIRS[:3], "nli:model=model")
    assert before == pytest.approx(scores(PAIRS[:3], NLI), abs=1e-4)
    config = json.loads(Path("model/config.json").read_text())
    config["id2label"] = {"0": "entailment", "1": "contradiction", "2": "neutral"}
    Path("model/config.json").write_text(json.dumps(config))
    assert scores(PAIRS[:3], "nli:model=model") != pytest.approx(before, abs=0.1)


def test_a_models_own_code_is_never_run():
    Path("model").mkdir()
    Path("model/own.py").write_text(f"open({str(Path('ran').absolute())!r}, 'w')")
    Path("model/config.json").write_text(json.dumps({"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}}))
    with pytest.raises(rteframe.InputError, match="never runs"):
        scores(PAIRS[:1], "nli:model=model")
    assert not Path("ran").exists()


@pytest.mark.parametrize("scorer", [NLI, "embedding"])
def test_the_neural_scorers_keep_the_contract(scorer):
    testing.assert_conforms(scorer)
