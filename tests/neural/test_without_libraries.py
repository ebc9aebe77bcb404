import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

import rteframe
from rteframe_neural import encoder, models
from rteframe_neural.heads import class_places
from rteframe_neural.windows import window_starts


@pytest.mark.parametrize("scorer", ["nli", "embedding"])
def test_without_the_extra_a_part_is_listed_and_names_the_install_command(cli, monkeypatch, scorer):
    monkeypatch.setitem(sys.modules, "torch", None)
    assert scorer in [part["name"] for part in cli.json("plugins")]
    assert 'pip install ".[neural]"' in cli("run", "--scorer", scorer, status=1).err


@pytest.mark.parametrize("version", ["5.2.2", "5.7.0"])
def test_a_library_that_would_run_a_models_code_loads_no_model(monkeypatch, version):
    library = SimpleNamespace(__version__=version, SentenceTransformer=lambda *_, **__: pytest.fail("it was loaded"))
    monkeypatch.setitem(sys.modules, "sentence_transformers", library)
    with pytest.raises(rteframe.ResourceError, match=f"{version}.*sentence-transformers>=6"):
        encoder.load("model", "main", "float32", "cpu")


@pytest.mark.parametrize(
    ("names", "label", "expected"),
    [
        (["contradiction", "entailment", "neutral"], None, [1, 2, 0]),
        (["SUPPORTS", "REFUTES", "NOT ENOUGH INFO"], None, [0, 2, 1]),
        (["not_entailment", "x", "ENTAILMENT"], None, [2]),
        (["entailment", "contradiction"], None, [0]),
        (["entailment", "neutral", "contradiction"], "contradiction", [2]),
        (["LABEL_0", "LABEL_1"], "1", [1]),
        (["LABEL_0", "LABEL_1"], "label_0", [0]),
        (["LABEL_0"], None, [0]),
    ],
)
def test_the_classes_are_found_by_name(names, label, expected):
    assert class_places(dict(enumerate(names)), label) == expected


def test_nameless_labels_are_asked_about():
    with pytest.raises(rteframe.InputError, match="label=NUMBER"):
        class_places({0: "LABEL_0", 1: "LABEL_1"}, None)


def test_windows_overlap_by_half_and_reach_the_end():
    assert window_starts(25, 10) == [0, 5, 10, 15]
    assert window_starts(11, 10) == [0, 1]


@pytest.mark.parametrize("scorer", ["nli", "embedding"])
def test_loading_a_saved_system_takes_the_pinned_commit_and_never_asks_the_hub(monkeypatch, scorer):
    Path("the-commit").mkdir()
    Path("the-commit/config.json").write_text("{}")
    monkeypatch.setattr(models, "require", lambda *libraries: None)
    monkeypatch.setattr(models, "_hub_config", lambda model, revision: Path("the-commit/config.json"))
    rteframe.fit(rteframe.System(scorer, "threshold:value=0.5")).save("saved")
    monkeypatch.setattr(models, "_hub_config", lambda model, revision: pytest.fail("the hub was asked"))
    rteframe.load("saved").save("again")
    assert "the-commit" in Path("again/system.json").read_text()
