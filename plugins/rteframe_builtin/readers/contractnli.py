"""ContractNLI (Koreeda and Manning) as search data."""

import re
from pathlib import Path
from typing import Any

from rteframe import Dataset, InputError, Topic, files
from rteframe_builtin.readers.labels import plain_word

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
    if (word := plain_word(choice)) not in _CHOICES:
        raise ValueError(f"the choice {choice!r} is not Entailment, Contradiction or NotMentioned")
    return word == "entailment"


def _whole(number: Any) -> int:
    if not (digits := plain_word(str(number))).removeprefix("-").isdecimal():
        raise ValueError(f"a span has {digits[:30]!r} where a whole number belongs")
    return int(digits)


def _topic(document: Any, hypotheses: dict[str, str]) -> Topic:
    name, text = str(document["id"]), document["text"]
    if not isinstance(text, str):
        raise ValueError("its text is not a string")
    bounds = [list(map(_whole, span)) for span in document["spans"]]
    if any(not 0 <= start <= end <= len(text) for start, end in bounds):
        raise ValueError("a span lies outside its text")
    spans = {f"{name}:{number}": text[start:end].strip() for number, (start, end) in enumerate(bounds)}
    if not document.get("annotation_sets"):
        return Topic(name, spans, hypotheses)
    annotations = document["annotation_sets"][0]["annotations"].items()
    positives = {
        (key, f"{name}:{_whole(span)}")
        for key, said in annotations
        if _is_entailment(said["choice"])
        for span in said["spans"]
    }
    return Topic(name, spans, hypotheses, positives)
