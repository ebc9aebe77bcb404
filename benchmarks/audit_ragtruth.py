"""Audit RAGTruth's test answers with labels drawn as the page draws them, and set the result beside the true rate.

    python -m benchmarks.audit_ragtruth --preset grounded --tasks qa summary

The audit sees none of the corpus's labels but those of the sample. RTEFRAME_SAMPLES names the folder that holds
ragtruth/test.jsonl.
"""

import argparse
import json
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

import rteframe
from benchmarks.answer_data import sample_rows
from rteframe._analysis.audit.sample import draw_sample, fingerprints

_TASKS = ["qa", "summary", "data2txt"]


def _read(tasks: list[str], answers: int | None) -> list[dict[str, Any]]:
    """All answers; or a seeded sample of whole sources, each with all its models' answers, up to about so many."""
    by_source: dict[str, list[dict[str, Any]]] = {}
    for record in sample_rows("ragtruth/test.jsonl"):
        if record["task"] in tasks:
            by_source.setdefault(record["id"].partition("-")[0], []).append(record)
    records: list[dict[str, Any]] = []
    for source in np.random.default_rng(0).permutation(list(by_source)):
        if answers is None or len(records) < answers:
            records += by_source[source]
    return records


def _page_labels(audited: rteframe.Audit, truth: dict[str, str], count: int) -> list[dict[str, str]]:
    """What the page downloads once the start of its sample is labelled."""
    decisions = audited._outcome.logs[0].decisions  # noqa: SLF001
    positions = draw_sample(decisions)[:count]
    prints = fingerprints(decisions.side)
    return [
        {"id": answer_id, "label": truth[answer_id], "fingerprint": prints[position]}
        for answer_id, position in zip(decisions.side.layout.pair_ids(positions), positions.tolist(), strict=True)
    ]


def _with_interval(rate: dict[str, Any] | None) -> str:
    if rate is None:
        return "none"
    low, high = rate["interval"]
    return f"{rate['value']:.1%} ({100 * low:.1f}–{high:.1%})"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.audit_ragtruth", description=__doc__)
    parser.add_argument("--preset", help="the checker; or name its parts")
    parser.add_argument("--scorer", action="append", default=[])
    parser.add_argument("--decider")
    parser.add_argument("--train", help="training data, for a checker that learns")
    parser.add_argument("--answers", type=int, help="audit only about so many")
    parser.add_argument("--tasks", nargs="+", choices=_TASKS, default=_TASKS)
    parser.add_argument("--labels", type=int, default=100)
    arguments = parser.parse_args()
    if not arguments.preset and not arguments.scorer:
        parser.error("name a checker with --preset or --scorer")

    records = _read(arguments.tasks, arguments.answers)
    truth = {record["id"]: record["label"] for record in records}
    log = [{key: record[key] for key in ("id", "question", "contexts", "answer")} for record in records]
    system = rteframe.System(arguments.scorer, arguments.decider, preset=arguments.preset)
    workspace = rteframe.Workspace(progress=True)
    checker = rteframe.fit(system, rteframe.Data(train=arguments.train), workspace=workspace)

    # A model's scores come from the cache the second time.
    labels = _page_labels(rteframe.audit(log, checker, workspace=workspace), truth, arguments.labels)
    with TemporaryDirectory() as folder:
        download = Path(folder, "labels.jsonl")
        download.write_text("".join(f"{json.dumps(row)}\n" for row in labels), encoding="utf-8")
        (figures,) = rteframe.audit(log, checker, labels=download, workspace=workspace).to_json()["logs"]

    true_rate = sum(label != "supported" for label in truth.values()) / len(truth)
    rates = [_with_interval(figures[name]) for name in ("flagged_rate", "unsupported_rate")]
    print("| checker | answers | not scored | labels | flagged | corrected | true |")
    print("| --- | --: | --: | --: | --- | --- | --: |")
    cells = [checker.name, f"{len(log):,}", str(figures["failed"]), str(len(labels)), *rates, f"{true_rate:.1%}"]
    print(f"| {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
