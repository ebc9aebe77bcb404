"""Which pairs get scored: all of them, or those that a retriever keeps."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from rteframe._base.arrays import Ints, members
from rteframe._base.errors import InputError, PluginError
from rteframe._base.limits import PAIRS_WITHOUT_RETRIEVER
from rteframe._data.layout import Layout
from rteframe._data.selection import Selection
from rteframe._data.sentences import Sentences
from rteframe._data.side import Side
from rteframe._parts.part import Part
from rteframe._runtime.runtime import Runtime


def check_pair_count(side: Side, retriever: Part | None) -> None:
    if retriever is None and len(side) > PAIRS_WITHOUT_RETRIEVER:
        raise InputError(
            f"{side.name} has {len(side):,} pairs, and at most {PAIRS_WITHOUT_RETRIEVER:,} are scored. "
            "Keep the best texts for each hypothesis with --retriever, as in --retriever bm25:k=100."
        )


def select(side: Side, retriever: Part | None, runtime: Runtime) -> Selection:
    """The pairs of a side that are to be scored."""
    check_pair_count(side, retriever)
    if retriever is None or side.task == "pairs":
        return Selection.of(side)
    key = f"/{retriever.identity.key}"
    positions = runtime.remember(side.identity + key, partial(_retrieve, side.layout, retriever, runtime))
    return Selection.of(side, positions, key)


class _Search(NamedTuple):
    """One call of the retriever: some texts, and the hypotheses that are paired with exactly those."""

    texts: Ints
    hypotheses: Ints
    # In a dataset that lists its pairs, the positions of each hypothesis's pairs.
    listed: Sequence[Ints] = ()


def _searches(layout: Layout) -> Iterator[_Search]:
    if layout.listing is None:
        for topic, hypotheses in enumerate(members(layout.hypotheses.group, len(layout.group_names))):
            yield _Search(np.arange(layout.first_text[topic], layout.first_text[topic + 1]), hypotheses)
        return
    text_at = layout.listing.text
    listed = members(layout.listing.hypothesis, len(layout.hypotheses))
    hypotheses_by_texts: dict[bytes, list[int]] = {}
    for hypothesis, positions in enumerate(listed):
        if len(positions):
            hypotheses_by_texts.setdefault(np.unique(text_at[positions]).tobytes(), []).append(hypothesis)
    for texts, sharing in hypotheses_by_texts.items():
        yield _Search(np.frombuffer(texts, text_at.dtype), np.array(sharing), [listed[each] for each in sharing])


def _positions(layout: Layout, search: _Search, number: int, texts: Ints) -> Ints:
    """Where the pairs of some texts with one hypothesis of a search are. `number` says which hypothesis."""
    if layout.listing is None:
        return layout.crossed_positions(texts, search.hypotheses[number])
    candidates = search.listed[number]
    return candidates[np.isin(layout.listing.text[candidates], texts)]


def _retrieve(layout: Layout, part: Part, runtime: Runtime) -> Ints:
    """The sorted positions of the pairs that the retriever keeps."""
    found: list[Ints] = []
    total = 0
    with runtime.progress(f"retrieving with {part.name}", len(layout.hypotheses)) as advance:
        for search in _searches(layout):
            collection = Sentences(layout.table, layout.texts.sentence[search.texts], part.view)
            queries = Sentences(layout.table, layout.hypotheses.sentence[search.hypotheses], part.view)
            for number, places in enumerate(retrieve_checked(part, collection, queries)):
                positions = _positions(layout, search, number, search.texts[places])
                found.append(positions)
                total += len(positions)
                if total > PAIRS_WITHOUT_RETRIEVER:
                    raise InputError(f"{part} keeps over {PAIRS_WITHOUT_RETRIEVER:,} pairs. Have it keep fewer.")
                advance(1)
    return np.sort(np.concatenate(found))


def retrieve_checked(part: Part, texts: Sentences, hypotheses: Sentences) -> Iterator[Ints]:
    """The distinct places that the retriever gives for each hypothesis."""
    given = 0
    with part.guard():
        for given, result in enumerate(part.main(part.instance)(texts, hypotheses), 1):
            places = np.unique(result if isinstance(result, np.ndarray) else list(result))
            if len(places) and not (places.dtype.kind in "iu" and places[0] >= 0 and places[-1] < len(texts)):
                raise PluginError(f"{part} must give places in `texts`, from 0 to {len(texts) - 1}.")
            if given > len(hypotheses):
                break
            yield places.astype(np.int64)
    if given != len(hypotheses):
        raise PluginError(f"{part} must give one list for each of the {len(hypotheses)} hypotheses.")
