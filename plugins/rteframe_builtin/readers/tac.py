"""TAC search folders. NIST's folder and file names vary, so files are known by their root elements."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal

from attrs import define

from rteframe import Dataset, InputError, Topic, files
from rteframe_builtin.readers.folders import is_readable, require_readable, visible_paths
from rteframe_builtin.readers.labels import some_of

_DOCUMENT, _HYPOTHESES, _CANDIDATES, _GOLD = "doc", "hypotheses", "topic", "entailment_corpus"
_Links = set[tuple[str, str]]


def _files_by_root(folder: Path, encoding: str | None) -> dict[str | None, list[Path]]:
    found = defaultdict(list)
    require_readable(folder)
    for path in visible_paths(folder):
        # Passing over an unreadable or damaged file would lose its sentences, candidates or labels without a word.
        require_readable(path)
        if path.suffix == ".gz" and path.with_suffix("").exists():
            continue
        root = files.xml_root(path)
        if root is None and path.suffix.lower() == ".xml" and not path.is_dir():
            root = files.read_xml(path, encoding).tag
        found[root].append(path)
    return found


def _attribute(element: files.Element, name: str, path: Path) -> str:
    if not (value := element.attributes.get(name)):
        raise InputError(f"{path}, line {element.line}: <{element.tag}> has no {name}.")
    return value


def _unique(items: Iterable[tuple[str, str, Path, int]], noun: str) -> dict[str, str]:
    found: dict[str, str] = {}
    for key, text, path, line in items:
        if key in found:
            raise InputError(f"{path}, line {line}: {noun} {key!r} appears twice in its topic.")
        found[key] = text
    return found


@define
class Tac:
    """A folder of TAC search topics: RTE-5, or RTE-6 and 7 with candidate lists.

    `task=novelty` reads RTE-6's novelty files in place of the main task's. `gold` names the gold file where
    the folder has several, or none.
    """

    task: Literal["main", "novelty"] = "main"
    gold: Path | None = None
    encoding: str | None = None

    def detect(self, path: Path) -> float:
        if not path.is_dir():
            return 0
        if any(is_readable(each) and files.xml_root(each) == _HYPOTHESES for each in visible_paths(path)):
            return 1
        # The hypotheses may lie in what cannot be read, and `read` will name that.
        return 0 if is_readable(path) and all(map(is_readable, visible_paths(path))) else 0.05

    def read(self, path: Path) -> Dataset:
        if not path.is_dir():
            raise InputError(f"{path}: TAC search data is a folder of topics. Name that folder.")
        found = _files_by_root(path, self.encoding)
        hypotheses, candidates, golds = (
            [
                each
                for each in found[root]
                if ("novelty" in str(each.relative_to(path)).lower()) == (self.task == "novelty")
            ]
            for root in (_HYPOTHESES, _CANDIDATES, _GOLD)
        )
        if not hypotheses:
            raise InputError(f"{path}: has no <HYPOTHESES> file for the {self.task} task.")
        golds = [self.gold] if self.gold else golds
        if len(golds) > 1:
            names = ", ".join(each.name for each in golds)
            raise InputError(f"{path}: has several gold files ({names}). Use --reader tac:gold=PATH.")
        topics = self._topics(path, hypotheses, found[_DOCUMENT], candidates)
        dataset = Dataset.from_topics(self._with_gold(topics, golds[0]) if golds else topics)
        dataset.details["gold"] = golds[0].name if golds else "none"
        return dataset

    def _topics(self, top: Path, hypotheses: list[Path], documents: list[Path], candidates: list[Path]) -> list[Topic]:
        # A topic's folder is the nearest one above its hypotheses that holds documents.
        below = defaultdict(list)
        for document in documents:
            for parent in document.parents:
                below[parent].append(document)
        lists = {each.parent: each for each in candidates}
        topics = []
        for path in hypotheses:
            folder = next((each for each in path.parents[:2] if each in below), None)
            if folder is None or (folder == top and len(hypotheses) > 1 and path.parent != top):
                raise InputError(f"{path}: its topic has no <DOC> file.")
            elements = files.read_xml(path, self.encoding).find_all("h")
            written = ((_attribute(h, "h_id", path), next(h.find_all("text"), h).text, path, h.line) for h in elements)
            listed = (
                self._links(files.read_xml(lists[path.parent], self.encoding), "candidate", lists[path.parent])
                if path.parent in lists
                else None
            )
            sentences = _unique(self._sentences(below[folder]), "sentence")
            topics.append(
                Topic(_topic_id(folder.resolve().name), sentences, _unique(written, "hypothesis"), None, listed)
            )
        return topics

    def _sentences(self, documents: list[Path]) -> Iterator[tuple[str, str, Path, int]]:
        for path in documents:
            root = files.read_xml(path, self.encoding)
            document = _attribute(root, "doc_id", path)
            for element in root.find_all():
                if "s_id" in element.attributes:
                    yield f"{document}:{element.attributes['s_id']}", element.text, path, element.line

    def _links(self, topic: files.Element, tag: str, path: Path) -> _Links:
        """The hypothesis and the sentence of each element with the tag, but for those marked NO."""
        links = set()
        for hypothesis in topic.find_all("h"):
            for link in hypothesis.find_all(tag):
                try:
                    affirmed = files.parse_label(word := link.attributes.get("evaluation", "YES"))
                except KeyError:
                    raise InputError(f"{path}, line {link.line}: unknown evaluation {word!r}. Use YES or NO.") from None
                if affirmed:
                    sentence = f"{_attribute(link, 'doc_id', path)}:{_attribute(link, 's_id', path)}"
                    links.add((_attribute(hypothesis, "h_id", path), sentence))
        return links

    def _with_gold(self, topics: list[Topic], path: Path) -> list[Topic]:
        place_of = {topic.id.lower(): place for place, topic in enumerate(topics)}
        topics = list(topics)
        for element in files.read_xml(path, self.encoding).find_all("topic"):
            name = _attribute(element, "t_id", path)
            if (place := place_of.get(name.lower(), place_of.get(_topic_id(name).lower()))) is None:
                raise InputError(f"{path}, line {element.line}: the gold names topic {name!r}, which the folder lacks.")
            for hypothesis in element.find_all("h"):
                if (key := _attribute(hypothesis, "h_id", path)) not in topics[place].hypotheses:
                    raise InputError(
                        f"{path}, line {hypothesis.line}: the gold names hypothesis {key!r}, "
                        f"which topic {name!r} lacks."
                    )
            positives = {*(topics[place].positives or ()), *self._links(element, "text", path)}
            topics[place] = topics[place]._replace(id=name, positives=positives)
        if unjudged := [topic.id for topic in topics if topic.positives is None]:
            raise InputError(
                f"{path}: the gold says nothing of these topics: {some_of(unjudged)}. Take them out of the folder, "
                'or add an empty <TOPIC t_id="..."/> for each one in which nothing is entailed.'
            )
        return topics


def _topic_id(folder: str) -> str:
    return folder[len("topic_") :] if folder.lower().startswith("topic_") else folder
