"""Logs in the layouts of known tools read with no options."""

import json

import pandas as pd
import pytest

import rteframe
from tests.files.samples import lines, logged
from tests.support import write

ASKED, DOCUMENTS, SAID = "When does it sail?", ['It sails at 9.\nIt\'s "prompt".', "Dogs go free."], "At 9, daily."
CHAT = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": ASKED}]
SPAN_DOCUMENTS = [{"document.id": "7", "document.content": each} for each in DOCUMENTS]
ROWS = {
    "ragas": {"user_input": ASKED, "retrieved_contexts": DOCUMENTS, "response": SAID, "reference": "x"},
    "deepeval-turns": {
        "context": ["x"],
        "turns": [CHAT[1], {"role": "assistant", "content": SAID, "retrieval_context": DOCUMENTS}],
    },
    "langchain": {
        "input": ASKED,
        "context": [{"metadata": {"text": "x"}, "page_content": each, "type": "Document"} for each in DOCUMENTS],
        "answer": SAID,
    },
    "haystack": {"data": SAID, "query": ASKED, "documents": [{"id": "7", "content": each} for each in DOCUMENTS]},
    "openinference": {
        "attributes.input.value": ASKED,
        "attributes.retrieval.documents": json.dumps(SPAN_DOCUMENTS),
        "attributes.output.value": SAID,
    },
    "openinference-nested": {
        "attributes": {"input.value": ASKED, "retrieval": {"documents": SPAN_DOCUMENTS}, "output": {"value": SAID}},
        "name": "chain",
    },
    "promptfoo": {"vars": {"query": ASKED, "context": DOCUMENTS}, "response": {"output": SAID, "cached": False}},
    "azure": {"inputs.query": ASKED, "inputs.context": DOCUMENTS, "outputs.response": SAID, "outputs.f1.f1": 1},
    "chat": {"messages": [*CHAT, {"role": "assistant", "content": SAID}], "contexts": DOCUMENTS},
}
CASE = {"input": ASKED, "actualOutput": SAID, "retrievalContext": DOCUMENTS, "metricsData": [{"name": "x"}]}
RUNS = {
    "testCases": {"testCases": [CASE] * 2, "metricsScores": [{"metric": "x"}]},
    "testRunData.testCases": {"testRunData": {"testCases": [CASE] * 2, "metricsScores": [{"metric": "x"}]}},
    "results.results": {
        "results": {"prompts": [{"raw": "x"}], "results": [ROWS["promptfoo"]] * 2},
        "config": {"tests": [{"vars": ROWS["promptfoo"]["vars"]}]},
    },
    "rows": {"rows": [ROWS["azure"]] * 2, "metrics": {"f1.f1": 1}},
}


@pytest.mark.parametrize("tool", ROWS)
def test_a_tools_rows_read_the_same_in_any_format(tool):
    frame = pd.DataFrame([ROWS[tool]] * 2)
    frame.to_csv("a.csv")
    for source in (lines(ROWS[tool], ROWS[tool]), "a.csv", frame):
        assert logged(source) == [(ASKED, DOCUMENTS, SAID)] * 2
    assert logged(write("one.json", json.dumps(ROWS[tool], indent=1))) == [(ASKED, DOCUMENTS, SAID)]


@pytest.mark.parametrize("path", RUNS)
def test_the_records_of_a_run_are_found_among_its_other_lists(path):
    file = write("a.json", json.dumps(RUNS[path]))
    assert logged(file) == [(ASKED, DOCUMENTS, SAID)] * 2
    assert rteframe.read(file).details["format"] == f"JSON, records at {path}"


def test_bars_part_documents_in_a_deepeval_dataset_and_nowhere_else():
    row = {"input": ASKED, "actual_output": "a|b", "retrieval_context": "|".join(DOCUMENTS)}
    whole = row | dict.fromkeys(["expected_output", "context", "source_file"])
    pd.DataFrame([whole]).rename(columns=str.title).to_csv("a.csv")
    assert logged("a.csv") == logged(lines(whole)) == [(ASKED, DOCUMENTS, "a|b")]
    assert logged(lines(whole | {"retrieval_context": ["c|d"]})) == [(ASKED, ["c|d"], "a|b")]
    assert logged(lines(row)) == [(ASKED, ["|".join(DOCUMENTS)], "a|b")]
