"""ContractNLI as search data."""

import json

import pytest

import rteframe
from tests.support import write

CONTRACTS = {
    "documents": [
        {
            "id": 7,
            "text": "Keep it secret. Return it.",
            "spans": [[0, 15], [16, 26]],
            "annotation_sets": [
                {
                    "annotations": {
                        "a": {"choice": "Entailment", "spans": [0]},
                        "b": {"choice": "Contradiction", "spans": [1]},
                    }
                }
            ],
        }
    ],
    "labels": {"a": {"hypothesis": "It is secret."}, "b": {"hypothesis": "It may be kept."}},
}


def test_contractnli_counts_only_evidence_for_entailment():
    assert [(p.id, p.text, p.label) for p in rteframe.read(write("c.json", json.dumps(CONTRACTS)))] == [
        ("7/a/7:0", "Keep it secret.", True),
        ("7/a/7:1", "Return it.", False),
        ("7/b/7:0", "Keep it secret.", False),
        ("7/b/7:1", "Return it.", False),
    ]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"spans": [0]', '"spans": [5]', "sentence '7:5'"),
        ('"text"', '"body"', "lacks 'text'"),
        ("[0, 15]", "[0, null]", "'None' where a whole number belongs"),
        ("Entailment", "Entails?", "the choice 'Entails"),
    ],
)
def test_faulty_contractnli_says_what_is_wrong(old, new, message):
    with pytest.raises(rteframe.InputError, match=message):
        rteframe.read(write("c.json", json.dumps(CONTRACTS).replace(old, new)))


def test_contractnlis_numbers_may_have_been_saved_as_floats_or_text():
    resaved = json.dumps(CONTRACTS).replace("[0, 15]", '[0.0, "15"]').replace("[0]", "[0.0]")
    assert list(rteframe.read(write("a.json", resaved))) == list(rteframe.read(write("b.json", json.dumps(CONTRACTS))))
