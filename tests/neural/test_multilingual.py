import pytest

from rteframe_neural.multilingual import MULTILINGUAL_MODEL, NliByLanguage
from rteframe_neural.nli import DEFAULT_MODEL


@pytest.mark.parametrize(
    ("language", "model"),
    [
        ("english", DEFAULT_MODEL),
        ("en-GB", DEFAULT_MODEL),
        ("de", MULTILINGUAL_MODEL),
        ("estonian", MULTILINGUAL_MODEL),
    ],
)
def test_the_language_chooses_the_model(language, model):
    assert NliByLanguage(language=language).model == model


def test_a_named_model_is_kept():
    assert NliByLanguage(model="mine", language="german").model == "mine"
