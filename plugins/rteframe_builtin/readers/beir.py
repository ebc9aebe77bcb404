"""BEIR's layout: corpus.jsonl, queries.jsonl and qrels/SPLIT.tsv."""

import math
from collections import defaultdict
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import NamedTuple

from attrs import define

from rteframe import Dataset, InputError, Topic, files, warn
from rteframe_builtin.readers.folders import entries, is_readable, require_readable

_USUAL_SPLITS = {"train": ("train", "dev"), "test": ("test", "dev")}
_QRELS_COLUMNS = ("query-id", "corpus-id", "score")
# To keep one query from meeting one document, every other pair must be listed, at about 200 bytes each.
_MOST_LISTED_PAIRS = 2_000_000


class _Entry(NamedTuple):
    """A document or a query."""

    title: str
    body: str

    @property
    def text(self) -> str:
        return f"{self.title} {self.body}".strip()


def _jsonl_file(folder: Path, name: str) -> Path:
    plain = folder / f"{name}.jsonl"
    packed = folder / f"{name}.jsonl.gz"
    return packed if packed.exists() and not plain.exists() else plain


def _required_field(table: files.Table, name: str, path: Path) -> list[str]:
    place = table.find(name)
    if place is None:
        raise InputError(f"{path}: has no {name!r} field.")
    if place in table.lacking:
        raise InputError(f"{path}, line {table.lacking[place]}: has no {name!r} field. Add it, or remove the line.")
    return table.column(place)


def _read_entries(path: Path) -> dict[str, _Entry]:
    table = files.read_table(path, ("_id", "text"))
    ids = _required_field(table, "_id", path)
    title_place = table.find("title")
    titles = [""] * len(ids) if title_place is None else table.column(title_place)
    bodies = _required_field(table, "text", path)
    by_id: dict[str, _Entry] = {}
    for line, key, entry in zip(table.lines, ids, map(_Entry, titles, bodies), strict=True):
        if by_id.setdefault(key, entry) != entry:
            raise InputError(f"{path}, line {line}: the id {key!r} is repeated with another text.")
    return by_id


def _texts(by_id: Mapping[str, _Entry]) -> dict[str, str]:
    return {key: entry.text for key, entry in by_id.items()}


def _parse_score(cell: str) -> float | None:
    try:
        score = float(cell.replace(",", "."))
    except ValueError:
        return None
    return None if math.isnan(score) else score


def _qrels_rows(path: Path, queries: Collection[str]) -> list[tuple[int, str, str, str]]:
    """Each line's number, query, document and score. Columns that lack BEIR's names are taken in its order."""
    table = files.read_table(path, _QRELS_COLUMNS, header=None)
    places = [place for place in map(table.find, _QRELS_COLUMNS) if place is not None]
    if len(places) < len(_QRELS_COLUMNS):
        if len(table.header) not in (3, 4):
            raise InputError(f"{path}: needs three columns, parted by tabs: {', '.join(_QRELS_COLUMNS)}.")
        # TREC's have an unused second column.
        places = [0, -2, -1]
    rows = list(zip(table.lines, *map(table.column, places), strict=True))
    found_no_header = table.header[0] == "1"
    if rows and found_no_header:
        _, query, _, score = rows[0]
        if query not in queries and _parse_score(score) is None:
            return rows[1:]  # The first row is a header with other names.
    return rows


def _read_qrels(
    path: Path, queries: Collection[str], documents: Collection[str]
) -> tuple[set[str], set[tuple[str, str]]]:
    """The queries that were judged, and each relevant pair of a query and a document."""
    rows = _qrels_rows(path, queries)
    if not rows:
        raise InputError(f"{path}: has a header and no judgements.")
    judged = set()
    verdicts = defaultdict(set)
    unknown_ids = []
    for line, query_cell, document_cell, score in rows:
        query = query_cell if query_cell in queries else query_cell.strip()
        document = document_cell if document_cell in documents else document_cell.strip()
        relevance = _parse_score(score)
        if relevance is None:
            raise InputError(f"{path}, line {line}: the score {score!r} is not a number.")
        judged.add(query)
        if query in queries and document in documents:
            verdicts[query, document].add(relevance > 0)
        else:
            unknown = f"document {document!r}" if query in queries else f"query {query!r}"
            unknown_ids.append(f"{path}, line {line}: the gold names {unknown}, which the folder lacks.")
    _report_unknown_ids(unknown_ids, len(rows))
    _refuse_conflicts(verdicts, path)
    return judged, {pair for pair, verdict in verdicts.items() if True in verdict}


def _report_unknown_ids(messages: list[str], lines: int) -> None:
    if not messages:
        return
    share = f"{len(messages):,} of {lines:,}"
    if len(messages) > lines / 2:
        raise InputError(f"{messages[0]} So do most lines: {share}. Is it this corpus's?")
    warn(f"{messages[0]} Such lines are left out: {share}.")


def _refuse_conflicts(verdicts: Mapping[tuple[str, str], set[bool]], path: Path) -> None:
    conflicts = [pair for pair, verdict in verdicts.items() if len(verdict) > 1]
    if conflicts:
        query, document = conflicts[0]
        raise InputError(
            f"{path}: some pairs are judged both relevant and not. There are {len(conflicts):,}; the first is "
            f"query {query!r} with document {document!r}. Keep one judgement for each."
        )


def _is_copy(query: str, document: _Entry | None) -> bool:
    return document is not None and query.split() in (document.text.split(), document.body.split())


def _without_own_copies(
    corpus: Mapping[str, _Entry], queries: Mapping[str, str], positives: set[tuple[str, str]]
) -> tuple[Topic, list[str]]:
    """The topic in which no query meets itself, and notes. Ids alone can coincide, so the words must match too."""
    copies = {key for key, query in queries.items() if _is_copy(query, corpus.get(key)) and (key, key) not in positives}
    relevant_copies = copies.intersection(document for _, document in positives)
    if relevant_copies and len(corpus) * len(queries) <= _MOST_LISTED_PAIRS:
        pairs = [(query, key) for query in queries for key in corpus if query != key or key not in copies]
        note = f"Queries that are not paired with their own copy in the corpus: {len(copies):,}."
        return Topic("corpus", _texts(corpus), queries, positives, pairs), [note]
    left_out = copies - relevant_copies
    notes = []
    if left_out:
        notes.append(f"Documents that repeat a query, in id and words, were left out of the corpus: {len(left_out):,}.")
    if relevant_copies:
        notes.append(
            f"Documents that repeat one query and are relevant to another: {len(relevant_copies):,}. They stay in "
            "the corpus, where each is a negative for its own query, which lowers the figures."
        )
    texts = {key: entry.text for key, entry in corpus.items() if key not in left_out}
    return Topic("corpus", texts, queries, positives), notes


def _dataset_folder(path: Path) -> Path:
    """The folder itself, or the one above `qrels/` where a file in that is named."""
    parent = path.absolute().parent
    return parent.parent if parent.name == "qrels" else path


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
        folder = _dataset_folder(path)
        return is_readable(folder) and _jsonl_file(folder, "corpus").is_file()

    def read(self, path: Path) -> Dataset:
        folder = _dataset_folder(path)
        qrels = path if path.is_file() else self._find_qrels(path)
        corpus = _read_entries(_jsonl_file(folder, "corpus"))
        queries = _texts(_read_entries(_jsonl_file(folder, "queries")))
        if qrels is None:
            return Dataset.from_topics([Topic("corpus", _texts(corpus), queries)])
        judged, positives = _read_qrels(qrels, queries, corpus)
        judged_queries = {key: query for key, query in queries.items() if key in judged}
        topic, notes = _without_own_copies(corpus, judged_queries, positives)
        dataset = Dataset.from_topics([topic])
        dataset.notes += notes
        dataset.details["split"] = qrels.stem
        return dataset

    def _find_qrels(self, folder: Path) -> Path | None:
        """The file of this side's judgements, or None where the folder has none at all."""
        require_readable(folder)
        paths = entries(folder / "qrels") if (folder / "qrels").is_dir() else []
        splits = {path.stem: path for path in paths if path.suffix == ".tsv"}
        if not splits and not self.split:
            return None
        wanted = [self.split] if self.split else list(_USUAL_SPLITS.get(self.side, ()))
        # A folder's only split serves either side, but the test split is never trained on unasked.
        if not self.split and len(splits) == 1 and "test" not in splits:
            wanted.extend(splits)
        for name in wanted:
            if name in splits:
                return splits[name]
        raise InputError(
            f"{folder}: say which split with --reader beir:split=NAME. It has: {', '.join(splits) or 'none'}."
        )
