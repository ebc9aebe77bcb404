"""Warnings that a system is tested on what it has learned from."""

import numpy as np

from rteframe._base.arrays import members
from rteframe._base.messages import counted, listing, warn
from rteframe._data.layout import Items, pick
from rteframe._data.sentences import same_text
from rteframe._data.side import Side


def _written_alike(side: Side, items: Items) -> list[str]:
    return list(map(same_text, pick(side.layout.table.raws, items.sentence)))


def _shared_pairs(train: Side, test: Side) -> list[str]:
    # Hypotheses are short and seldom shared, so they go first.
    hypotheses = [_written_alike(side, side.layout.hypotheses) for side in (train, test)]
    in_both = set(hypotheses[0]).intersection(hypotheses[1])

    def suspects(side: Side, own: list[str]) -> dict[str, tuple[str, str]]:
        texts, raws = side.layout.texts, side.layout.table.raws
        rows = zip(texts.ids, texts.sentence.tolist(), own, strict=True)
        return {key: (same_text(raws[row]), hypothesis) for key, row, hypothesis in rows if hypothesis in in_both}

    seen = set(suspects(train, hypotheses[0]).values())
    return [pair_id for pair_id, pair in suspects(test, hypotheses[1]).items() if pair in seen]


def _topics(side: Side) -> dict[str, tuple[frozenset[str], frozenset[str]]]:
    def by_topic(items: Items) -> list[frozenset[str]]:
        strings = _written_alike(side, items)
        return [frozenset(pick(strings, places)) for places in members(items.group, len(side.groups))]

    both = zip(by_topic(side.layout.texts), by_topic(side.layout.hypotheses), strict=True)
    return dict(zip(side.groups, both, strict=True))


def warn_of_overlap(train: Side, test: Side) -> None:
    if test.task == "pairs":
        shared = _shared_pairs(train, test)
    else:
        by_name = _topics(train)
        by_texts = {topic[0]: topic for topic in by_name.values()}
        shared = []
        for name, (texts, hypotheses) in _topics(test).items():
            # One collection under other hypotheses, as in BEIR, is not the same topic.
            if (twin := by_texts.get(texts) or by_name.get(name)) and twin[0] & texts and twin[1] & hypotheses:
                shared.append(name)
    if shared:
        number = counted(len(shared), "pair" if test.task == "pairs" else "topic")
        warn(f"the training and test sides share {number} ({listing(shared, 3)}), which can flatter the figures.")


def warn_of_shared_texts(side: Side) -> None:
    """For leaving one group out. In search, topics often share a heading, so only texts that entail count."""
    layout = side.layout
    if len(side.groups) < 2:
        return
    texts = np.arange(len(layout.texts)) if side.task == "pairs" else layout.locate(side.gold.positive)[0]
    placed = np.unique(layout.same_texts[texts] * len(side.groups) + layout.texts.group[texts])
    if shared := int((np.bincount(placed // len(side.groups)) > 1).sum()):
        advice = " --cv 5 keeps each text in one fold." if side.task == "pairs" else ""
        warn(f"the groups, and so the folds, share {counted(shared, 'text')}, which can flatter the figures.{advice}")
