"""ContractNLI (Koreeda and Manning) as search data."""

import re
from pathlib import Path
from typing import Any

from rteframe import Dataset, InputError, Topic, files

_CHOICES = ("entailment", "contradiction", "notmentioned")
_LOOKS_LIKE = re.compile(r'\{\s*"documents"\s*:\s*\[\s*\{|\{\s*"labels"\s*:\s*\{')


class ContractNli:
    """ContractNLI's JSON: each contract is a topic, and each span a text.

    A span is positive where it is evidence for an Entailment. Some spans entail only jointly, and the data's
    own paper also counts evidence for contradictions, so its figures differ from these.
    """

    def detect(self, path: Path) -> bool:
        start = files.head(path)
        return bool(_LOOKS_LIKE.match(start)) and any(f'"{key}"' in start for key in ("spans", "file_name", "labels"))

    def read(self, path: Path) -> Dataset:
        data = files.read_json(path)
        where = "the file"
        try:
            hypotheses = {key: label["hypothesis"] for key, label in data["labels"].items()}
            topics = []
            for number, document in enumerate(data["documents"], 1):
                where = f"document number {number}"
                topics.append(_topic(document, hypotheses))
        except (LookupError, TypeError, AttributeError, ValueError) as error:
            fault = f"lacks {error}" if isinstance(error, KeyError) else f"is malformed ({error})"
            raise InputError(f"{path}: not ContractNLI data: {where} {fault}.") from error
        return Dataset.from_topics(topics)


def _is_entailment(choice: str) -> bool:
    if (word := choice.strip().lower()) not in _CHOICES:
        raise ValueError(f"the choice {choice!r} is not Entailment, Contradiction or NotMentioned")
    return word == "entailment"


def _topic(document: Any, hypotheses: dict[str, str]) -> Topic:
    name, text = str(document["id"]), document["text"]
    if any(not 0 <= start <= end <= len(text) for start, end in document["spans"]):
        raise ValueError("a span lies outside its text")
    spans = {f"{name}:{number}": text[start:end].strip() for number, (start, end) in enumerate(document["spans"])}
    if not document.get("annotation_sets"):
        return Topic(name, spans, hypotheses)
    annotations = document["annotation_sets"][0]["annotations"].items()
    positives = {
        (key, f"{name}:{span}") for key, said in annotations if _is_entailment(said["choice"]) for span in said["spans"]
    }
    return Topic(name, spans, hypotheses, positives)
