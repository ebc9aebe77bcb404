"""BEIR's layout: corpus.jsonl, queries.jsonl and qrels/SPLIT.tsv."""

import math
from collections import defaultdict
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from attrs import define

from rteframe import Dataset, InputError, Topic, files, warn
from rteframe_builtin.readers.folders import entries, is_readable, require_readable

_USUAL_SPLITS = {"train": ("train", "dev"), "test": ("test", "dev")}
_QRELS_COLUMNS = ("query-id", "corpus-id", "score")
# Sparing one query one document means listing every other pair, at about 200 bytes each.
_LISTED_PAIRS = 2_000_000


class _Entry(NamedTuple):
    title: str
    body: str

    @property
    def text(self) -> str:
        return f"{self.title} {self.body}".strip()


def _file(folder: Path, name: str) -> Path:
    plain, packed = folder / f"{name}.jsonl", folder / f"{name}.jsonl.gz"
    return packed if packed.exists() and not plain.exists() else plain


def _entries(path: Path) -> dict[str, _Entry]:
    table = files.read_table(path, ("_id", "text"))
    columns = []
    for name in ("_id", "title", "text"):
        if (place := table.find(name)) is None and name != "title":
            raise InputError(f"{path}: has no {name!r} field.")
        if place in table.lacking and name != "title":
            raise InputError(f"{path}, line {table.lacking[place]}: has no {name!r} field. Add it, or remove the line.")
        columns.append([""] * len(table.rows) if place is None else table.column(place))
    found: dict[str, _Entry] = {}
    for line, key, title, body in zip(table.lines, *columns, strict=True):
        if found.setdefault(key, entry := _Entry(title, body)) != entry:
            raise InputError(f"{path}, line {line}: the id {key!r} is repeated with another text.")
    return found


def _number(score: str) -> float | None:
    with suppress(ValueError):
        if not math.isnan(value := float(score.replace(",", "."))):
            return value
    return None


def _qrels_rows(path: Path, queries: Collection[str]) -> list[tuple[int, str, str, str]]:
    """Each line's number, query, document and score. Columns that lack BEIR's names are taken in its order."""
    table = files.read_table(path, _QRELS_COLUMNS, header=None)
    places = [place for name in _QRELS_COLUMNS if (place := table.find(name)) is not None]
    if len(places) < len(_QRELS_COLUMNS):
        if len(table.header) not in (3, 4):
            raise InputError(f"{path}: needs three columns, parted by tabs: {', '.join(_QRELS_COLUMNS)}.")
        # TREC's have an unused second column.
        places = [0, -2, -1]
    rows = list(zip(table.lines, *map(table.column, places), strict=True))
    under_header = rows and table.header[0] == "1" and rows[0][1] not in queries and _number(rows[0][3]) is None
    return rows[1:] if under_header else rows


def _judgements(path: Path, queries: Collection[str], texts: Collection[str]) -> tuple[set[str], set[tuple[str, str]]]:
    """The queries that were judged, and their relevant documents."""
    if not (rows := _qrels_rows(path, queries)):
        raise InputError(f"{path}: has a header and no judgements.")
    verdicts, judged, missing = defaultdict(set), set(), []
    for line, *cells, score in rows:
        query, text = (
            cell if cell in known else cell.strip() for cell, known in zip(cells, (queries, texts), strict=True)
        )
        if (relevance := _number(score)) is None:
            raise InputError(f"{path}, line {line}: the score {score!r} is not a number.")
        judged.add(query)
        if query in queries and text in texts:
            verdicts[query, text].add(relevance > 0)
        else:
            lacked = f"document {text!r}" if query in queries else f"query {query!r}"
            missing.append(f"{path}, line {line}: the gold names {lacked}, which the folder lacks.")
    if 2 * len(missing) > len(rows):
        raise InputError(f"{missing[0]} So do most lines: {len(missing):,} of {len(rows):,}. Is it this corpus's?")
    if missing:
        warn(f"{missing[0]} Such lines are left out: {len(missing):,} of {len(rows):,}.")
    if both := [pair for pair, said in verdicts.items() if len(said) > 1]:
        raise InputError(
            f"{path}: some pairs are judged both relevant and not. There are {len(both):,}; the first is "
            f"query {both[0][0]!r} with document {both[0][1]!r}. Keep one judgement for each."
        )
    return judged, {pair for pair, said in verdicts.items() if True in said}


def _without_own_copies(
    corpus: Mapping[str, _Entry], queries: Mapping[str, str], positives: set[tuple[str, str]]
) -> tuple[Topic, list[str]]:
    """The topic in which no query meets itself, and notes. Ids alone can coincide, so the words must match too."""
    copies = {
        key
        for key, query in queries.items()
        if key in corpus
        and query.split() in (corpus[key].text.split(), corpus[key].body.split())
        and (key, key) not in positives
    }
    needed = copies.intersection(text for _, text in positives)
    texts = {key: entry.text for key, entry in corpus.items() if key not in copies or key in needed}
    topic, notes = Topic("corpus", texts, queries, positives), []
    if needed and len(corpus) * len(queries) <= _LISTED_PAIRS:
        pairs = [(query, text) for query in queries for text in corpus if query != text or text not in copies]
        topic = Topic("corpus", {key: entry.text for key, entry in corpus.items()}, queries, positives, pairs)
        return topic, [f"Queries that are not paired with their own copy in the corpus: {len(copies):,}."]
    if left_out := copies - needed:
        notes.append(f"Documents that repeat a query, in id and words, were left out of the corpus: {len(left_out):,}.")
    if needed:
        notes.append(
            f"Documents that repeat one query and are relevant to another: {len(needed):,}. They stay in the corpus, "
            "where each is a negative for its own query, which lowers the figures."
        )
    return topic, notes


@define
class Beir:
    """A BEIR folder as one topic: the split's queries against the whole corpus.

    Name the folder, or a file in its qrels/. Unless `split` says otherwise, --train takes train or else dev,
    and --test takes test or else dev. A text is its title and its body. No query meets a document that has
    its own id and words.
    """

    split: str | None = None
    side: str = "test"

    def detect(self, path: Path) -> bool:
        return is_readable(folder := self._folder(path)) and _file(folder, "corpus").is_file()

    def _folder(self, path: Path) -> Path:
        return path.absolute().parents[1] if path.absolute().parent.name == "qrels" else path

    def _qrels(self, path: Path) -> Path | None:
        if path.is_file():
            return path
        require_readable(path)
        listed = entries(path / "qrels") if (path / "qrels").is_dir() else []
        splits = {each.stem: each for each in listed if each.suffix == ".tsv"}
        wanted = [self.split] if self.split else list(_USUAL_SPLITS.get(self.side, ()))
        # A folder's only split serves either side, but the test split is never trained on unasked.
        if not self.split and len(splits) == 1 and "test" not in splits:
            wanted += splits
        if (split := next((name for name in wanted if name in splits), None)) is None and (splits or self.split):
            raise InputError(
                f"{path}: say which split with --reader beir:split=NAME. It has: {', '.join(splits) or 'none'}."
            )
        return splits[split] if split else None

    def read(self, path: Path) -> Dataset:
        folder, qrels = self._folder(path), self._qrels(path)
        corpus = _entries(_file(folder, "corpus"))
        queries = {key: entry.text for key, entry in _entries(_file(folder, "queries")).items()}
        if qrels is None:
            return Dataset.from_topics([Topic("corpus", {key: entry.text for key, entry in corpus.items()}, queries)])
        judged, positives = _judgements(qrels, queries, corpus)
        topic, notes = _without_own_copies(corpus, {k: v for k, v in queries.items() if k in judged}, positives)
        dataset = Dataset.from_topics([topic])
        dataset.notes += notes
        dataset.details["split"] = qrels.stem
        return dataset
