"""Term vectors for a batch: expanding them, and walking each pair's shared terms."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from rteframe import Explanation, Pairs, Sentence
from rteframe_builtin.arrays import Bools, Floats, Ints, chunks, spans

Expanders: TypeAlias = Sequence[Callable[[str], Iterable[str]]]
_ENTRIES_AT_ONCE = 30_000
_DENSE_CELLS = 2_000_000


def related_terms(term: str, expanders: Expanders) -> set[str]:
    return {other for expand in expanders for other in expand(term)} - {term}


def expansion_links(text: Sentence, hypothesis: Sentence, expanders: Expanders, both_ways: bool) -> Explanation:
    """The text's terms that stand in for terms of the hypothesis which it lacks."""
    lacking = set(hypothesis.terms) - set(text.terms)
    links = {(term, other) for term in text.terms for other in related_terms(term, expanders) & lacking}
    if both_ways:
        links |= {(other, term) for term in lacking for other in related_terms(term, expanders) & set(text.terms)}
    return Explanation(", ".join(f"{term} ~ {other}" for term, other in sorted(links)), sorted(links))


class Shared(NamedTuple):
    """An entry for each term that a pair's two sentences share: its pair, its column and its two values."""

    pair: Ints
    term: Ints
    text: Floats
    hypothesis: Floats


class Rows(NamedTuple):
    """The arrays of a CSR matrix with sorted columns. A plain run then has no need to import SciPy."""

    data: Floats
    indices: Ints
    indptr: Ints

    @property
    def height(self) -> int:
        return len(self.indptr) - 1

    @property
    def sizes(self) -> Ints:
        return self.indptr[1:] - self.indptr[:-1]

    @property
    def owners(self) -> Ints:
        """The row of each entry."""
        return np.repeat(np.arange(self.height), self.sizes)

    def take(self, rows: Ints) -> Rows:
        sizes = self.sizes[rows]
        _, entries = spans(self.indptr[rows], sizes)
        return Rows(self.data[entries], self.indices[entries], np.append(0, np.cumsum(sizes)))

    def sums(self, values: Floats) -> Floats:
        """Each row's sum of some values, one an entry."""
        return np.bincount(self.owners, values, self.height).astype(float, copy=False)

    def squares(self, weights: Floats) -> Floats:
        """Each row's sum of squares, with a weight for each column."""
        return self.sums(self.data**2 * weights[self.indices])


class Vectors(NamedTuple):
    """Two matrices with a row for each distinct sentence, and each pair's row in each."""

    texts: Rows
    hypotheses: Rows
    text_rows: Ints
    hypothesis_rows: Ints
    terms: list[str]

    @classmethod
    def of(cls, pairs: Pairs) -> Vectors:
        sentences, text_rows, hypothesis_rows = pairs.distinct()
        data, indices, indptr, terms = sentences.count_arrays()
        counts = Rows(data, indices, indptr)
        return cls(counts, counts, text_rows, hypothesis_rows, terms)

    def expanded(self, expanders: Expanders, allowed: Container[str], discount: float, both: bool) -> Vectors:
        """Each occurrence of a term adds `discount` to the count of each related term that is `allowed`."""
        from scipy.sparse import csr_array

        links = [
            (row, other)
            for row, term in enumerate(self.terms)
            for other in related_terms(term, expanders)
            if other in allowed
        ]
        terms = sorted({*self.terms, *(other for _, other in links)})
        column = {term: place for place, term in enumerate(terms)}

        def spread(entries: Sequence[tuple[int, str]], weight: float) -> Any:
            """A matrix from the old columns to the new ones."""
            places = np.array([(row, column[term]) for row, term in entries], dtype=np.int32).reshape(-1, 2).T
            return csr_array((np.full(len(entries), weight), tuple(places)), shape=(len(self.terms), len(terms)))

        def times(rows: Rows, matrix: Any) -> Rows:
            product = (csr_array(tuple(rows), shape=(rows.height, len(self.terms))) @ matrix).sorted_indices()
            return Rows(product.data, product.indices, product.indptr)

        same = spread(list(enumerate(self.terms)), 1.0)
        texts = times(self.texts, same + spread(links, discount))
        hypotheses = texts if both else times(self.hypotheses, same)
        return self._replace(texts=texts, hypotheses=hypotheses, terms=terms)

    def sums(self, *values: Callable[[Shared], Floats]) -> list[Floats]:
        """For each function of the shared terms, its sum over each pair. Terms are added in their sorted order."""
        texts, text_places = _distinct(self.text_rows, self.texts.height)
        hypotheses, hypothesis_places = _distinct(self.hypothesis_rows, self.hypotheses.height)
        crossed_count = len(texts) * len(hypotheses)
        if not 1 < crossed_count <= 2 * len(self.text_rows):
            return _sums(self._shared(), len(self.text_rows), values)
        # In search most texts meet most hypotheses, so it is faster to work out all such pairs and pick from them.
        crossed = _shared_when_crossed(self.texts.take(texts), self.hypotheses.take(hypotheses), len(self.terms))
        places = hypothesis_places * len(texts) + text_places
        return [total[places] for total in _sums(crossed, crossed_count, values)]

    def _hypothesis_terms(self) -> Bools:
        """For each term, whether any pair's hypothesis has it."""
        is_hypothesis = np.zeros(self.hypotheses.height, dtype=bool)
        is_hypothesis[self.hypothesis_rows] = True
        found = np.zeros(len(self.terms), dtype=bool)
        found[self.hypotheses.indices[np.repeat(is_hypothesis, self.hypotheses.sizes)]] = True
        return found

    def _shared(self) -> Iterator[tuple[slice, Shared]]:
        """The shared terms of a few pairs at a time, with the rows of those pairs."""
        # Each hypothesis term is looked up in its text, so a long text costs no more than a short one.
        starts = self.hypotheses.indptr[self.hypothesis_rows]
        sizes = self.hypotheses.sizes[self.hypothesis_rows]
        table = _LookupTable(self.texts, self._hypothesis_terms())
        for rows in chunks(sizes, _ENTRIES_AT_ONCE):
            pair, entry = spans(starts[rows], sizes[rows])
            if len(entry):
                term = self.hypotheses.indices[entry]
                in_text = table.values(self.text_rows[rows][pair], term)
                found = np.flatnonzero(in_text)
                yield rows, Shared(pair[found], term[found], in_text[found], self.hypotheses.data[entry[found]])


def _distinct(rows: Ints, height: int) -> tuple[Ints, Ints]:
    """The rows that occur, and the place of each of `rows` among them."""
    occurs = np.zeros(height, dtype=bool)
    occurs[rows] = True
    return np.flatnonzero(occurs), (np.cumsum(occurs) - 1)[rows]


def _sums(
    blocks: Iterable[tuple[slice, Shared]], pair_count: int, values: Sequence[Callable[[Shared], Floats]]
) -> list[Floats]:
    totals = [np.zeros(pair_count) for _ in values]
    for rows, shared in blocks:
        for total, value in zip(totals, values, strict=True):
            total[rows] = np.bincount(shared.pair, value(shared), minlength=rows.stop - rows.start)
    return totals


def _shared_when_crossed(texts: Rows, hypotheses: Rows, term_count: int) -> Iterator[tuple[slice, Shared]]:
    """As `Vectors._shared`, for each hypothesis in turn with every text. An inverted index finds a term's texts."""
    is_wanted = np.zeros(term_count, dtype=bool)
    is_wanted[hypotheses.indices] = True
    postings = np.flatnonzero(is_wanted[texts.indices] & (texts.data != 0))
    postings = postings[np.argsort(texts.indices[postings])]
    posting_texts = texts.owners[postings]
    posting_values = texts.data[postings]
    lengths = np.bincount(texts.indices[postings], minlength=term_count)
    starts = np.cumsum(lengths) - lengths

    costs = hypotheses.sums(lengths[hypotheses.indices].astype(float)).astype(int)
    for rows in chunks(costs, _ENTRIES_AT_ONCE):
        block = hypotheses.take(np.arange(rows.start, rows.stop))
        entry, posting = spans(starts[block.indices], lengths[block.indices])
        pair = (block.owners * texts.height)[entry] + posting_texts[posting]
        shared = Shared(pair, block.indices.astype(np.intp)[entry], posting_values[posting], block.data[entry])
        yield slice(rows.start * texts.height, rows.stop * texts.height), shared


class _LookupTable:
    """The values that rows have for some wanted terms. Where those terms are few, a dense table is faster."""

    def __init__(self, rows: Rows, wanted: Bools) -> None:
        self._column = np.cumsum(wanted) - 1
        self._width = int(wanted.sum())
        kept = wanted[rows.indices]
        cells = (rows.owners * self._width + self._column[rows.indices])[kept]
        size = rows.height * self._width
        self._is_dense = size <= _DENSE_CELLS
        if self._is_dense:
            self._values = np.zeros(size)
            self._values[cells] = rows.data[kept]
        else:
            # One more cell, past all the others, gives every search a place to end.
            self._cells = np.append(cells, size)
            self._values = np.append(rows.data[kept], 0)

    def values(self, rows: Ints, terms: Ints) -> Floats:
        if self._is_dense:
            return self._values.take(rows * self._width + self._column.take(terms))
        cells = rows.astype(np.int64) * self._width + self._column.take(terms)
        places = self._cells.searchsorted(cells)
        return np.where(self._cells[places] == cells, self._values[places], 0)
