"""The RTE challenges' pair XML."""

from pathlib import Path

from attrs import define

from rteframe import Dataset, InputError, Pair, files
from rteframe_builtin.readers.labels import Label, OwnLabels


@define
class RteXml(OwnLabels):
    """The pair XML of RTE-1 to RTE-5, and of corpora like them.

    `positive`, `neutral`, `contradiction` and `unlabelled` list a file's own labels. `encoding` overrules the one
    that the file declares.
    """

    encoding: str | None = None

    def detect(self, path: Path) -> float:
        root = files.xml_root(path)
        # Any other XML gets a better message here than from the table reader.
        return 1 if root == "entailment-corpus" else 0.5 if root else 0

    def read(self, path: Path) -> Dataset:
        root = files.read_xml(path, self.encoding)
        elements = list(root.find_all("pair"))
        if not elements:
            search = " For TAC search data, name the folder that holds it." if root.tag == "entailment_corpus" else ""
            raise InputError(f"{path}: <{root.tag}> has no <pair> elements.{search}")
        ids = [element.attributes.get("id") or str(number) for number, element in enumerate(elements, 1)]
        places = [f"{path}, line {element.line}: pair {key!r}" for element, key in zip(elements, ids, strict=True)]
        labels = self.read_labels(list(map(_label_word, elements)), "rte-xml", places.__getitem__)
        dataset = Dataset.from_pairs(map(_pair, elements, ids, labels.values, places))
        dataset.notes += labels.notes
        return dataset


def _label_word(element: files.Element) -> str:
    return element.attributes.get("entailment") or element.attributes.get("value", "")


def _pair(element: files.Element, pair_id: str, label: Label, where: str) -> Pair:
    sentences = []
    for tag in ("t", "h"):
        found = list(element.find_all(tag))
        if len(found) != 1 or not (sentence := found[0].text):
            fault = "no" if not found else "an empty" if len(found) == 1 else "more than one"
            raise InputError(f"{where} has {fault} <{tag}>. Each pair needs one text <t> and one hypothesis <h>.")
        sentences.append(sentence)
    meta = {"length": element.attributes["length"]} if "length" in element.attributes else None
    return Pair(sentences[0], sentences[1], label, pair_id, element.attributes.get("task"), meta, element.line)
