"""ContractNLI (Koreeda and Manning) as search data."""

import re
from contextlib import suppress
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
    word = files.normalise_label(choice)
    if word not in _CHOICES:
        raise ValueError(f"the choice {choice!r} is not Entailment, Contradiction or NotMentioned")
    return word == "entailment"


def _whole_number(value: Any) -> int:
    """A span's number or offset, which another tool may have rewritten as `3.0` or `"3"`."""
    if type(value) is int:
        return value
    with suppress(ValueError):
        number = float(str(value).replace(",", "."))
        if number.is_integer():
            return int(number)
    raise ValueError(f"a span has {str(value)[:30]!r} where a whole number belongs")


def _topic(document: Any, hypotheses: dict[str, str]) -> Topic:
    name = str(document["id"])
    text = document["text"]
    if not isinstance(text, str):
        raise ValueError("its text is not a string")
    spans = {}
    for number, span in enumerate(document["spans"]):
        start, end = map(_whole_number, span)
        if not 0 <= start <= end <= len(text):
            raise ValueError("a span lies outside its text")
        spans[f"{name}:{number}"] = text[start:end].strip()
    if not document.get("annotation_sets"):
        return Topic(name, spans, hypotheses)
    positives: set[tuple[str, str]] = set()
    for hypothesis, annotation in document["annotation_sets"][0]["annotations"].items():
        if _is_entailment(annotation["choice"]):
            positives.update((hypothesis, f"{name}:{_whole_number(span)}") for span in annotation["spans"])
    return Topic(name, spans, hypotheses, positives)
