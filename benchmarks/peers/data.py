"""Reading RTE XML and ContractNLI, with no checks."""

import json
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree


class Row(NamedTuple):
    text: str
    hypothesis: str
    label: bool
    task: str = ""
    length: str = ""


def read(path: str) -> list[Row]:
    if path.endswith(".xml"):
        return [
            Row(
                p.findtext("t", "").strip(),
                p.findtext("h", "").strip(),
                p.get("entailment") == "YES",
                p.get("task", ""),
                p.get("length", ""),
            )
            for p in ElementTree.parse(path).iter("pair")
        ]
    data, rows = json.loads(Path(path).read_bytes()), []
    for document in data["documents"]:
        spans = [document["text"][start:end].strip() for start, end in document["spans"]]
        for key, said in document["annotation_sets"][0]["annotations"].items():
            hypothesis = data["labels"][key]["hypothesis"]
            evidence = set(said["spans"]) if said["choice"] == "Entailment" else set()
            rows += [Row(span, hypothesis, number in evidence) for number, span in enumerate(spans)]
    return rows
