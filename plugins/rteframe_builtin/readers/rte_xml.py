"""The RTE challenges' pair XML."""

from pathlib import Path

from attrs import define

from rteframe import Dataset, InputError, Pair, files
from rteframe_builtin.readers.labels import Label, LabelOptions


@define
class RteXml(LabelOptions):
    """The pair XML of RTE-1 to RTE-5, and of corpora like them.

    `positive`, `neutral`, `contradiction` and `unlabelled` list a file's own labels. `encoding` overrules the one
    that the file declares.
    """

    encoding: str | None = None

    def detect(self, path: Path) -> float:
        root = files.xml_root(path)
        if root == "entailment-corpus":
            return 1
        # Any other XML gets a better message here than from the table reader.
        return 0.5 if root else 0

    def read(self, path: Path) -> Dataset:
        root = files.read_xml(path, self.encoding)
        elements = list(root.find_all("pair"))
        if not elements:
            message = f"{path}: <{root.tag}> has no <pair> elements."
            if root.tag == "entailment_corpus":
                message += " For TAC search data, name the folder that holds it."
            raise InputError(message)
        ids = [element.attributes.get("id") or str(number) for number, element in enumerate(elements, 1)]
        places = [f"{path}, line {element.line}: pair {key!r}" for element, key in zip(elements, ids, strict=True)]
        labels = self.read_labels(list(map(_label_word, elements)), "rte-xml", lambda index: places[index])
        dataset = Dataset.from_pairs(map(_pair, elements, ids, labels.values, places))
        dataset.notes += labels.notes
        return dataset


def _label_word(element: files.Element) -> str:
    return element.attributes.get("entailment") or element.attributes.get("value", "")


def _pair(element: files.Element, pair_id: str, label: Label, where: str) -> Pair:
    text = _sentence(element, "t", where)
    hypothesis = _sentence(element, "h", where)
    meta = {"length": element.attributes["length"]} if "length" in element.attributes else None
    return Pair(text, hypothesis, label, pair_id, element.attributes.get("task"), meta, element.line)


def _sentence(pair: files.Element, tag: str, where: str) -> str:
    sentences = [element.text for element in pair.find_all(tag)]
    if not sentences:
        fault = "no"
    elif len(sentences) > 1:
        fault = "more than one"
    elif not sentences[0]:
        fault = "an empty"
    else:
        return sentences[0]
    raise InputError(f"{where} has {fault} <{tag}>. Each pair needs one text <t> and one hypothesis <h>.")
