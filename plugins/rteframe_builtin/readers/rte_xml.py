"""The RTE challenges' pair XML."""

from pathlib import Path

from attrs import define

from rteframe import Dataset, InputError, Pair, files


@define
class RteXml:
    """The pair XML of RTE-1 to RTE-5, and of corpora like them.

    `encoding` overrules the one that the file declares.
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
        dataset = Dataset.from_pairs(_pair(element, number, path) for number, element in enumerate(elements, 1))
        dataset.notes += files.folding_note(map(_label_word, elements))
        return dataset


def _label_word(element: files.Element) -> str:
    return element.attributes.get("entailment") or element.attributes.get("value", "")


def _pair(element: files.Element, number: int, path: Path) -> Pair:
    pair_id = element.attributes.get("id") or str(number)
    where = f"{path}, line {element.line}: pair {pair_id!r}"
    sentences = []
    for tag in ("t", "h"):
        found = list(element.find_all(tag))
        if len(found) != 1 or not found[0].text:
            fault = "no" if not found else "an empty" if len(found) == 1 else "more than one"
            raise InputError(f"{where} has {fault} <{tag}>. Each pair needs one text <t> and one hypothesis <h>.")
        sentences.append(found[0].text)
    try:
        label = files.parse_label(_label_word(element))
    except KeyError:
        raise InputError(
            f"{where} has the unknown label {_label_word(element)!r}. "
            "Use YES or NO, TRUE or FALSE, or ENTAILMENT, CONTRADICTION or UNKNOWN."
        ) from None
    meta = {"length": element.attributes["length"]} if "length" in element.attributes else None
    return Pair(sentences[0], sentences[1], label, pair_id, element.attributes.get("task"), meta, element.line)
