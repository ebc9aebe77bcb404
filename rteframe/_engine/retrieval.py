"""Which pairs get scored: all of them, or those that a retriever keeps."""

from collections.abc import Iterator

import numpy as np

from rteframe._base.arrays import Ints, members
from rteframe._base.errors import InputError, PluginError
from rteframe._base.limits import PAIRS_WITHOUT_RETRIEVER
from rteframe._data.dataset import Dataset
from rteframe._data.layout import Layout
from rteframe._data.sentences import Sentences
from rteframe._engine.pipeline import Step
from rteframe._engine.progress import progress_bar
from rteframe._engine.side import Memo, Side


def check_pair_count(dataset: Dataset, retriever: Step | None) -> None:
    if retriever is None and len(dataset) > PAIRS_WITHOUT_RETRIEVER:
        raise InputError(
            f"{dataset.name} has {len(dataset):,} pairs, and at most {PAIRS_WITHOUT_RETRIEVER:,} are scored. "
            "Keep the best texts for each hypothesis with --retriever, as in --retriever bm25:k=100."
        )


def choose_pairs(dataset: Dataset, retriever: Step | None, memo: Memo) -> Side:
    check_pair_count(dataset, retriever)
    if retriever is None or dataset.task == "pairs":
        return Side.of(dataset, np.arange(len(dataset)), dataset._identity, memo)
    key = f"{dataset._identity}/{retriever.identity}"
    return Side.of(dataset, memo.get(key, lambda: _retrieve(dataset._layout, retriever)), key, memo)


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


def _retrieve(layout: Layout, step: Step) -> Ints:
    kept: list[Ints] = []
    total = 0
    with progress_bar(f"retrieving with {step.part.name}", len(layout.hypotheses)) as advance:
        for texts, hypotheses, listed in _searches(layout):
            collection = Sentences(layout.table, layout.texts.sentence[texts], step.view)
            queries = Sentences(layout.table, layout.hypotheses.sentence[hypotheses], step.view)
            for number, places in enumerate(retrieve_checked(step, collection, queries)):
                if listed and layout.listing:
                    kept.append(listed[number][np.isin(layout.listing.text[listed[number]], texts[places])])
                else:
                    kept.append(layout.crossed_positions(texts[places], hypotheses[number]))
                if (total := total + len(kept[-1])) > PAIRS_WITHOUT_RETRIEVER:
                    raise InputError(f"{step.part} keeps over {PAIRS_WITHOUT_RETRIEVER:,} pairs. Have it keep fewer.")
                advance(1)
    return np.sort(np.concatenate(kept))


def retrieve_checked(step: Step, texts: Sentences, hypotheses: Sentences) -> Iterator[Ints]:
    """The distinct places that the retriever gives for each hypothesis."""
    given = 0
    with step.part.guard():
        for given, result in enumerate(step.part.main(step.part.specimen)(texts, hypotheses), 1):
            places = np.unique(result if isinstance(result, np.ndarray) else list(result))
            if len(places) and not (places.dtype.kind in "iu" and places[0] >= 0 and places[-1] < len(texts)):
                raise PluginError(f"{step.part} must give places in `texts`, from 0 to {len(texts) - 1}.")
            if given > len(hypotheses):
                break
            yield places.astype(np.int64)
    if given != len(hypotheses):
        raise PluginError(f"{step.part} must give one list for each of the {len(hypotheses)} hypotheses.")
