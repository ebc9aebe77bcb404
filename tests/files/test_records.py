"""JSON, JSON Lines and records in memory as tables."""

import json

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rteframe
from tests.files.samples import HEADER, LINES, RECORDS
from tests.support import ROWS, triples, write

WORKSPACE = rteframe.Workspace()
ANY_TEXT = st.text(
    st.sampled_from("ab ,;\t\"'\r\n|é\\=") | st.characters(codec="utf-8", exclude_characters="\0"), max_size=8
)
ANY_ROWS = st.lists(st.tuples(ANY_TEXT, ANY_TEXT, st.booleans()), min_size=1, max_size=5)


def test_records_in_memory():
    frame = pd.DataFrame([*RECORDS, {"premise": ["Two.", "Sentences."], "hypothesis": "h"}])
    assert triples(frame) == [*ROWS, ("Two. Sentences.", "h", None)]
    assert triples(iter(RECORDS)) == ROWS


def test_a_hugging_face_datasets_class_names_settle_its_integers():
    class ClassLabel:
        names = ("entailment", "neutral")

    class Exported(list):
        features = {"premise": object(), "label": ClassLabel()}  # noqa: RUF012

    rows = Exported({"premise": "t", "hypothesis": "h", "label": label} for label in (0, 1, -1))
    assert [row[2] for row in triples(rows)] == [True, False, None]


@given(ANY_ROWS, st.booleans(), st.booleans())
def test_any_rows_written_by_json_read_back_equal(rows, lines, escaped):
    records = [dict(zip(HEADER, row, strict=True)) for row in rows]
    text = "\n".join(json.dumps(each, ensure_ascii=escaped) for each in (records if lines else [records]))
    assert [pair[:3] for pair in rteframe.read(write("a.json", text), workspace=WORKSPACE)] == rows


def test_a_json_file_with_a_comment_is_reported_as_json():
    with pytest.raises(rteframe.InputError, match="line 1: not valid JSON"):
        triples(write("a.jsonl", f"// exported\n{LINES}"))
