import csv
import io
import json
import os
import re
import subprocess
import sys

import pytest

from tests.support import DEMO, RTEFRAME

METRICS = {"accuracy", "precision", "recall", "f1", "average_precision"}
ROW = {"id", "group", "text", "hypothesis", "confidence", "predicted", "gold"}
FIGURE = r"\d\.\d{3}"
TEST = DEMO / "demo_test.xml"
COMMANDS = [
    ["run"],
    ["run", "--data", "demo-search", "--retriever", "bm25:k=3"],
    ["run", "--cv", "5", "--scorer", "strings", "--decider", "svm:c=1,gamma=1"],
    ["sweep", "--scorer", "cosine", "--scorer", "subvcos:hypothesis_counts=true"],
    ["leaderboard"],
    ["leaderboard", "--by", "group"],
    ["leaderboard", "--by", "data"],
    ["compare", "cosine", "subvcos"],
    ["explain", "cosine"],
    ["explain", "cosine", "101"],
    ["export", "cosine"],
    ["score", TEST, "--scorer", "strings"],
    ["predict", TEST, "--data=demo"],
    ["audit", TEST, "--scorer=subvcos", "--data=demo", "--by=group"],
    ["search", TEST, "The bank shut its website"],
    ["plugins"],
    ["plugins", "list"],
    ["plugins", "show", "svm"],
    ["plugins", "show", "aueb"],
    ["plugins", "check", "dice"],
    ["data"],
    ["data", "show", TEST],
    ["cache"],
]


def figures(shown):
    """LaTeX writes every figure with its leading zero, where an interval elsewhere has none."""
    return set(re.findall(FIGURE, re.sub(r"(?<!\d)\.(?=\d)", "0.", shown)))


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: " ".join(map(str, command))[:40])
def test_every_command_fits_80_columns_and_has_every_format(cli, command):
    cli("sweep", "--scorer", "cosine", "--scorer", "subvcos")
    lines = cli(*command).out.splitlines()
    assert 0 < max(map(len, lines)) <= 80
    assert cli.json(*command)
    shown = {format: cli(*command, "--format", format).out for format in ("csv", "jsonl", "markdown", "latex")}
    records, rows = list(map(json.loads, shown["jsonl"].splitlines())), list(csv.DictReader(io.StringIO(shown["csv"])))
    assert len(records) == len(rows) > 0
    for record, row in zip(records, rows, strict=True):
        numbers = {key: value for key, value in record.items() if type(value) in (int, float) and key != "seconds"}
        assert record.keys() <= row.keys()
        assert {key: float(row[key]) for key in numbers} == numbers
    assert figures("\n".join(lines)) <= figures(shown["markdown"]) == figures(shown["latex"])
    markdown_rows = [line for line in shown["markdown"].splitlines() if line.startswith("| ") and "| --" not in line]
    latex_rows = [line for line in shown["latex"].splitlines() if line.endswith(r"\\")]
    # LaTeX leaves out the column of times, and a run's table of what its decider learned.
    if "svm:c=1,gamma=1" in command:
        del markdown_rows[-5:]
    left_out = int("| time |" in shown["markdown"])
    for in_markdown, in_latex in zip(markdown_rows, latex_rows, strict=True):
        assert in_markdown.count(" | ") - in_latex.count(" & ") in {0, left_out}


def test_json_has_the_promised_keys(cli):
    run = cli.json("run")
    assert {"id", "name", "signature", "table", "task", "test", "metrics", "groups"} <= run.keys()
    assert run["metrics"].keys() == run["groups"]["QA"].keys() >= METRICS
    assert {"pairs": 100, "positive": 50}.items() <= run["test"].items()
    assert run.keys() <= cli.json("leaderboard")[0].keys() == cli.json("sweep", "--scorer", "dice")[0].keys()
    assert {"metric", "difference", "p_value", "fixed", "broken"} <= cli.json("compare", "dice", "subvcos").keys()
    assert {"task", "reader", "pairs", "positive", "negative", "unlabelled"} <= cli.json("data", "show", TEST).keys()
    assert cli.json("score", TEST)[0].keys() == {"id", "scores"}
    assert cli.json("export", "dice")[0].keys() == cli.json("predict", TEST, "--data=demo")[0].keys() == ROW


def test_a_run_shows_each_group_the_baseline_and_that_the_demo_is_one(cli):
    lines = cli("run", "--scorer", "subvcos", "--decider", "threshold").out.splitlines()
    assert lines[1].split()[3:5] == ["accuracy", "majority"]
    assert [line.split()[0] for line in lines[3:9] if line[0] != "─"] == ["IE", "IR", "QA", "SUM", "all"]
    assert any("demonstration" in line and "--data rte3" in line for line in lines)


def test_help_imports_nothing_heavy_and_lists_the_commands():
    finished = subprocess.run(
        [sys.executable, "-X", "importtime", *RTEFRAME[1:], "--help"], capture_output=True, text=True, check=True
    )
    imported = {line.split()[-1].split(".")[0] for line in finished.stderr.splitlines()}
    assert not imported & {"numpy", "pluggy", "rteframe_builtin"}
    assert "Rank the stored runs" in finished.stdout


def test_help_shows_the_main_job_first(cli):
    listing = cli("--help").out
    assert listing.index("Evaluate and compare") < listing.index("Use a system") < listing.index("Manage runs")


def test_the_shell_completes_part_names():
    asked = {"_RTEFRAME_COMPLETE": "complete_bash", "COMP_WORDS": "rteframe run --scorer su", "COMP_CWORD": "3"}
    assert subprocess.check_output(RTEFRAME, env=os.environ | asked, text=True).split() == ["subvcos"]


def test_a_terminal_that_lacks_a_character_and_a_closed_pipe_cause_no_error():
    narrow = subprocess.run(
        [*RTEFRAME, "predict", TEST, "--data=demo"],
        env=os.environ | {"PYTHONIOENCODING": "ascii"},
        capture_output=True,
        check=True,
    )
    assert b"S?o Bento" in narrow.stdout
    process = subprocess.Popen(
        [*RTEFRAME, "score", TEST, "--format", "csv"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    )
    process.stdout.close()
    assert (process.stderr.read(), process.wait()) == (b"", 0)
