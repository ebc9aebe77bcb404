"""Which pairs get scored: all of them, or those that a retriever keeps."""

from collections.abc import Iterator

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
    check_pair_count(side, retriever)
    if retriever is None or side.task == "pairs":
        return Selection.of(side)
    key = f"/{retriever.identity.key}"
    return Selection.of(
        side, runtime.remember(side.identity + key, lambda: _retrieve(side.layout, retriever, runtime)), key
    )


def _searches(layout: Layout) -> Iterator[tuple[Ints, Ints, list[Ints] | None]]:
    """Texts, the hypotheses that meet just those, and in a listed dataset each hypothesis's positions."""
    if layout.listing is None:
        for topic, hypotheses in enumerate(members(layout.hypotheses.group, len(layout.group_names))):
            yield np.arange(*layout.first_text[topic : topic + 2]), hypotheses, None
        return
    listed = members(layout.listing.hypothesis, len(layout.hypotheses))
    alike: dict[bytes, list[int]] = {}
    for hypothesis, positions in enumerate(listed):
        if len(positions):
            alike.setdefault(np.unique(layout.listing.text[positions]).tobytes(), []).append(hypothesis)
    for texts, sharing in alike.items():
        yield (np.frombuffer(texts, layout.listing.text.dtype), np.array(sharing), [listed[at] for at in sharing])


def _retrieve(layout: Layout, part: Part, runtime: Runtime) -> Ints:
    kept: list[Ints] = []
    total = 0
    with runtime.progress(f"retrieving with {part.name}", len(layout.hypotheses)) as advance:
        for texts, hypotheses, listed in _searches(layout):
            collection = Sentences(layout.table, layout.texts.sentence[texts], part.view)
            queries = Sentences(layout.table, layout.hypotheses.sentence[hypotheses], part.view)
            for number, places in enumerate(retrieve_checked(part, collection, queries)):
                if listed and layout.listing:
                    kept.append(listed[number][np.isin(layout.listing.text[listed[number]], texts[places])])
                else:
                    kept.append(layout.crossed_positions(texts[places], hypotheses[number]))
                if (total := total + len(kept[-1])) > PAIRS_WITHOUT_RETRIEVER:
                    raise InputError(f"{part} keeps over {PAIRS_WITHOUT_RETRIEVER:,} pairs. Have it keep fewer.")
                advance(1)
    return np.sort(np.concatenate(kept))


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
