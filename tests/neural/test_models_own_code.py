"""A model's folder may hold Python files, and none of them is ever run."""

import json
from contextlib import suppress
from pathlib import Path

import pytest

import rteframe
from tests.neural.tiny import PAIRS, classifier
from tests.support import scores, write

pytestmark = pytest.mark.neural

TRANSFORMER = "sentence_transformers.models.Transformer"
TRUST = {"trust_remote_code": True}


def modules(*types):
    return [{"idx": place, "name": str(place), "path": "", "type": name} for place, name in enumerate(types)]


@pytest.fixture
def marker():
    """The file that the folder's code would make."""
    classifier("bert")
    write("model/own.py", f"open({str(Path('ran').absolute())!r}, 'w').close()\nclass Own: pass\n")
    return Path("ran")


def update(name, **settings):
    path = Path("model", name)
    path.write_text(json.dumps(json.loads(path.read_text()) | settings))


def test_a_folder_that_names_its_own_module_is_refused(marker):
    write("model/modules.json", json.dumps(modules("own.Own")))
    with pytest.raises(rteframe.RteframeError) as refusal:
        scores(PAIRS[:1], "embedding:model=model")
    assert not marker.exists()
    refusal.match("never runs")


@pytest.mark.parametrize("scorer", ["nli", "embedding"])
def test_a_folder_cannot_grant_itself_trust(marker, scorer):
    classes = dict.fromkeys(["AutoConfig", "AutoModel", "AutoModelForSequenceClassification"], "own.Own")
    update("config.json", auto_map=classes, **TRUST)
    update("tokenizer_config.json", auto_map={"AutoTokenizer": ["own.Own", "own.Own"]}, **TRUST)
    write("model/modules.json", json.dumps(modules(TRANSFORMER)))
    trusting = dict.fromkeys(["model_args", "tokenizer_args", "config_args"], TRUST)
    write("model/sentence_bert_config.json", json.dumps(trusting))
    with suppress(rteframe.RteframeError):  # It may be refused, or loaded with the library's own classes.
        scores(PAIRS[:1], f"{scorer}:model=model")
    assert not marker.exists()
