"""TAC search folders. NIST's folder and file names vary, so files are known by their root elements."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, TypeAlias

from attrs import define

from rteframe import Dataset, InputError, Topic, files
from rteframe_builtin.readers.folders import is_readable, require_readable, visible_paths
from rteframe_builtin.readers.labels import is_label, some_of

# The root element of each kind of file.
_DOCUMENT = "doc"
_HYPOTHESES = "hypotheses"
_CANDIDATES = "topic"
_GOLD = "entailment_corpus"

# Pairs of a hypothesis's id and a sentence's id.
_Links: TypeAlias = set[tuple[str, str]]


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
    value = element.attributes.get(name)
    if not value:
        raise InputError(f"{path}, line {element.line}: <{element.tag}> has no {name}.")
    return value


def _repeated_id_error(noun: str, key: str, element: files.Element, path: Path) -> InputError:
    return InputError(f"{path}, line {element.line}: {noun} {key!r} appears twice in its topic.")


def _is_marked_yes(link: files.Element, path: Path) -> bool:
    word = link.attributes.get("evaluation", "YES")
    label = files.parse_label(word) if is_label(word) else None
    if label is None and word:
        raise InputError(f"{path}, line {link.line}: unknown evaluation {word!r}. Use YES or NO.")
    return bool(label)


def _links(topic: files.Element, tag: str, path: Path) -> _Links:
    """The hypothesis and the sentence of each element with the tag, except those marked NO."""
    links = set()
    for hypothesis in topic.find_all("h"):
        for link in hypothesis.find_all(tag):
            if _is_marked_yes(link, path):
                sentence = f"{_attribute(link, 'doc_id', path)}:{_attribute(link, 's_id', path)}"
                links.add((_attribute(hypothesis, "h_id", path), sentence))
    return links


def _topic_id(folder_name: str) -> str:
    return folder_name[len("topic_") :] if folder_name.lower().startswith("topic_") else folder_name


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
        hypotheses = self._of_task(found[_HYPOTHESES], path)
        if not hypotheses:
            raise InputError(f"{path}: has no <HYPOTHESES> file for the {self.task} task.")
        golds = [self.gold] if self.gold else self._of_task(found[_GOLD], path)
        if len(golds) > 1:
            names = ", ".join(each.name for each in golds)
            raise InputError(f"{path}: has several gold files ({names}). Use --reader tac:gold=PATH.")
        topics = self._topics(path, hypotheses, found[_DOCUMENT], self._of_task(found[_CANDIDATES], path))
        dataset = Dataset.from_topics(self._with_gold(topics, golds[0]) if golds else topics)
        dataset.details["gold"] = golds[0].name if golds else "none"
        return dataset

    def _of_task(self, paths: Sequence[Path], top: Path) -> list[Path]:
        """The novelty task's files have that word in their path, and the main task's do not."""
        wants_novelty = self.task == "novelty"
        return [path for path in paths if ("novelty" in str(path.relative_to(top)).lower()) == wants_novelty]

    def _topics(
        self, top: Path, hypothesis_files: Sequence[Path], documents: Sequence[Path], candidate_files: Sequence[Path]
    ) -> list[Topic]:
        documents_below = defaultdict(list)
        for document in documents:
            for parent in document.parents:
                documents_below[parent].append(document)
        candidate_file_in = {path.parent: path for path in candidate_files}
        topics = []
        for path in hypothesis_files:
            # A topic's folder is the nearest one above its hypotheses that holds documents.
            folder = next((parent for parent in path.parents[:2] if parent in documents_below), None)
            holds_other_topics = folder == top and len(hypothesis_files) > 1 and path.parent != top
            if folder is None or holds_other_topics:
                raise InputError(f"{path}: its topic has no <DOC> file.")
            hypotheses = self._hypotheses(path)
            candidates = self._candidates(candidate_file_in.get(path.parent))
            sentences = self._sentences(documents_below[folder])
            topics.append(Topic(_topic_id(folder.resolve().name), sentences, hypotheses, None, candidates))
        return topics

    def _hypotheses(self, path: Path) -> dict[str, str]:
        hypotheses = {}
        for element in files.read_xml(path, self.encoding).find_all("h"):
            key = _attribute(element, "h_id", path)
            if key in hypotheses:
                raise _repeated_id_error("hypothesis", key, element, path)
            hypotheses[key] = next(element.find_all("text"), element).text
        return hypotheses

    def _candidates(self, path: Path | None) -> _Links | None:
        if path is None:
            return None
        return _links(files.read_xml(path, self.encoding), "candidate", path)

    def _sentences(self, documents: Sequence[Path]) -> dict[str, str]:
        sentences = {}
        for path in documents:
            root = files.read_xml(path, self.encoding)
            document = _attribute(root, "doc_id", path)
            for element in root.find_all():
                if "s_id" not in element.attributes:
                    continue
                key = f"{document}:{element.attributes['s_id']}"
                if key in sentences:
                    raise _repeated_id_error("sentence", key, element, path)
                sentences[key] = element.text
        return sentences

    def _with_gold(self, topics: list[Topic], path: Path) -> list[Topic]:
        place_of = {topic.id.lower(): place for place, topic in enumerate(topics)}
        topics = list(topics)
        for element in files.read_xml(path, self.encoding).find_all("topic"):
            name = _attribute(element, "t_id", path)
            place = place_of.get(name.lower(), place_of.get(_topic_id(name).lower()))
            if place is None:
                raise InputError(f"{path}, line {element.line}: the gold names topic {name!r}, which the folder lacks.")
            for hypothesis in element.find_all("h"):
                key = _attribute(hypothesis, "h_id", path)
                if key not in topics[place].hypotheses:
                    raise InputError(
                        f"{path}, line {hypothesis.line}: the gold names hypothesis {key!r}, "
                        f"which topic {name!r} lacks."
                    )
            positives = {*(topics[place].positives or ()), *_links(element, "text", path)}
            topics[place] = topics[place]._replace(id=name, positives=positives)
        unjudged = [topic.id for topic in topics if topic.positives is None]
        if unjudged:
            raise InputError(
                f"{path}: the gold says nothing of these topics: {some_of(unjudged)}. Take them out of the folder, "
                'or add an empty <TOPIC t_id="..."/> for each one in which nothing is entailed.'
            )
        return topics
