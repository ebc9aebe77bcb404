from pathlib import Path

import pytest

import rteframe
from rteframe_neural import models

pytestmark = pytest.mark.neural
SMALL = {"nli": "cross-encoder/nli-deberta-v3-xsmall", "embedding": "sentence-transformers/all-MiniLM-L6-v2"}


@pytest.mark.parametrize(("scorer", "model"), SMALL.items())
def test_a_saved_system_keeps_its_models_commit_when_the_hub_moves_on(monkeypatch, caplog, scorer, model):
    fitted = rteframe.fit(rteframe.System(rteframe.spec(scorer, model=model), "threshold:value=0.5"))
    fitted.save("saved")
    before = fitted.check("The ferry left at noon.", "The ferry left.")
    assert sum(file.stat().st_size for file in Path("saved").iterdir()) < 5000
    real_hub = models._hub_config

    def moved_on(model, revision):
        return Path("a-later-commit/config.json") if revision == "main" else real_hub(model, revision)

    monkeypatch.setattr(models, "_hub_config", moved_on)
    assert rteframe.load("saved").check("The ferry left at noon.", "The ferry left.") == before
    assert "has changed" not in caplog.text
