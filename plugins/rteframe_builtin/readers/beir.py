"""BEIR's layout: corpus.jsonl, queries.jsonl and qrels/SPLIT.tsv."""

import math
from contextlib import suppress
from pathlib import Path

from attrs import define

from rteframe import Dataset, InputError, Topic, files
from rteframe_builtin.readers.folders import entries, is_readable, require_readable

_USUAL_SPLITS = {"train": ("train", "dev"), "test": ("test", "dev")}
_QRELS_COLUMNS = ("query-id", "corpus-id", "score")


def _columns(path: Path, required: tuple[str, ...], optional: str = "") -> list[tuple[int, list[str]]]:
    """Each row's line, and its cells in the named columns."""
    table = files.read_table(path, required)
    columns = []
    for name in filter(None, (*required, optional)):
        if (place := table.find(name)) is None and name in required:
            raise InputError(f"{path}: has no {name!r} field.")
        columns.append([""] * len(table.rows) if place is None else table.column(place))
    return [(line, cells) for line, *cells in zip(table.lines, *columns, strict=True)]


def _strings(path: Path) -> dict[str, str]:
    strings: dict[str, str] = {}
    for line, (key, text, title) in _columns(path, ("_id", "text"), "title"):
        if key in strings:
            raise InputError(f"{path}, line {line}: the id {key!r} is repeated.")
        strings[key] = f"{title} {text}".strip()
    return strings


def _relevance(score: str, path: Path, line: int) -> float:
    with suppress(ValueError):
        if not math.isnan(value := float(score)):
            return value
    raise InputError(f"{path}, line {line}: the score {score!r} is not a number.")


@define
class Beir:
    """A BEIR folder as one topic: the split's queries against the whole corpus.

    Name the folder, or a file in its qrels/. Unless `split` says otherwise, --train takes train or else dev,
    and --test takes test or else dev. A text is its title and its body.
    """

    split: str | None = None
    side: str = "test"

    def detect(self, path: Path) -> bool:
        return is_readable(folder := self._folder(path)) and (folder / "corpus.jsonl").is_file()

    def _folder(self, path: Path) -> Path:
        return path.absolute().parents[1] if path.absolute().parent.name == "qrels" else path

    def _qrels(self, path: Path) -> Path | None:
        if path.is_file():
            return path
        require_readable(path)
        listed = entries(path / "qrels") if (path / "qrels").is_dir() else []
        splits = {each.stem: each for each in listed if each.suffix == ".tsv"}
        wanted = (
            [self.split] if self.split else [*_USUAL_SPLITS.get(self.side, ()), *(splits if len(splits) == 1 else ())]
        )
        if (split := next((name for name in wanted if name in splits), None)) is None and (splits or self.split):
            raise InputError(
                f"{path}: say which split with --reader beir:split=NAME. It has: {', '.join(splits) or 'none'}."
            )
        return splits[split] if split else None

    def read(self, path: Path) -> Dataset:
        folder, qrels = self._folder(path), self._qrels(path)
        texts, queries = _strings(folder / "corpus.jsonl"), _strings(folder / "queries.jsonl")
        if qrels is None:
            return Dataset.from_topics([Topic("corpus", texts, queries)])
        judged, positives = set(), set()
        for line, (query, text, score) in _columns(qrels, _QRELS_COLUMNS):
            for noun, key, known in (("query", query, queries), ("document", text, texts)):
                if key not in known:
                    raise InputError(f"{qrels}, line {line}: the gold names {noun} {key!r}, which {folder.name} lacks.")
            judged.add(query)
            if _relevance(score, qrels, line) > 0:
                positives.add((query, text))
        if not judged:
            raise InputError(f"{qrels}: has a header and no judgements.")
        dataset = Dataset.from_topics(
            [Topic("corpus", texts, {k: v for k, v in queries.items() if k in judged}, positives)]
        )
        dataset.details["split"] = qrels.stem
        return dataset
