import json
from pathlib import Path

import pytest

from tests.support import DEMO, write

TEST = DEMO / "demo_test.xml"


@pytest.mark.parametrize("command", ["predict", "score"])
def test_a_limit_samples_the_training_side_and_drops_no_row(cli, command):
    limited = cli.json(command, TEST, "--data=demo", "--limit=10")
    assert len(limited) == 100
    assert (
        limited == cli.json(command, TEST, "--data=demo", "--train-limit=10") != cli.json(command, TEST, "--data=demo")
    )


def test_a_limit_is_refused_where_nothing_is_trained(cli):
    cli("run", "--save-fitted=saved")
    assert "every pair" in cli("predict", TEST, "--fitted=saved", "--limit=10", status=2).err


def test_json_keeps_the_files_own_columns_beside_the_usual_keys(cli):
    record = {"id": 7, "premise": "A cat sat.", "hypothesis": "A cat.", "question": "Who?", "confidence": "high"}
    write("log.jsonl", json.dumps(record | {"tags": ["a"]}))
    cli("predict", "log.jsonl", "--data=demo", "--output=out.json")
    assert json.loads(Path("out.json").read_text()) == [
        {
            "id": "7",
            "group": "all",
            "text": "A cat sat.",
            "hypothesis": "A cat.",
            "confidence": 1.0,
            "predicted": True,
            "gold": None,
            "premise": "A cat sat.",
            "question": "Who?",
            "confidence_2": "high",
            "tags": ["a"],
        }
    ]
