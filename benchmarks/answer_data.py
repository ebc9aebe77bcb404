"""The labelled answers on which `grounded` is fitted and measured. RTEFRAME_SAMPLES names the corpora's folder."""

import csv
import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import rteframe


class Answer(NamedTuple):
    documents: Any
    answer: str
    is_faithful: bool
    question: str = ""
    # The places of what is unsupported, where the labels give them.
    unsupported: Sequence[Sequence[int]] | None = None

    @property
    def pair(self) -> rteframe.Pair:
        return rteframe.Pair(self.documents, self.answer, question=self.question)


def _sample(name: str) -> Path:
    return Path(os.environ["RTEFRAME_SAMPLES"], name)


def json_lines(path: Path) -> list[dict[str, Any]]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def sample_rows(name: str) -> list[dict[str, Any]]:
    return json_lines(_sample(name))


def chat_answers(path: Path) -> list[Answer]:
    """A file with `question`, `contexts`, `answer` and `label`."""
    return [_chat_answer(row) for row in json_lines(path)]


def _chat_answer(row: dict[str, Any]) -> Answer:
    is_faithful = row["label"] in ("supported", "yes")
    return Answer(row["contexts"], row["answer"], is_faithful, row["question"] or "", row.get("unsupported_spans"))


def ragtruth(split: str, *tasks: str) -> list[Answer]:
    return [_chat_answer(row) for row in sample_rows(f"ragtruth/{split}.jsonl") if row["task"] in tasks]


def memerag(language: str) -> list[Answer]:
    return chat_answers(_sample(f"memerag/{language}.jsonl"))


def wice(split: str) -> list[Answer]:
    rows = sample_rows(f"wice/{split}.jsonl")
    return [Answer(row["evidence"], row["claim"], row["label"] == "supported") for row in rows]


def summedits(domain: str, split: str) -> list[Answer]:
    rows = json.loads(_sample(f"summedits/summedits_{domain}.json").read_text(encoding="utf-8"))
    return [Answer([row["doc"]], row["summary"], row["label"] == 1) for row in rows if row["split"] == split]


def begin(split: str) -> list[Answer]:
    with _sample(f"begin/begin_{split}_wow.tsv").open(encoding="utf-8", newline="") as lines:
        rows = list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))
    return [Answer([row["knowledge"]], row["response"], row["begin_label"] == "Fully attributable") for row in rows]
