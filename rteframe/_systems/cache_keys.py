"""The key of a pair's cached score, which covers all that the scorer reads of the pair."""

from typing import Any

from rteframe._base.hashing import digest
from rteframe._data.building import NO_GROUP
from rteframe._data.pairs import Pairs
from rteframe._parts.part import Part
from rteframe._runtime.cache import cache_key


def score_keys(part: Part, training_key: str | None, pairs: Pairs) -> list[bytes]:
    """A key for each pair. `training_key` stands for what the scorer learned from."""
    scorer = f"{part.identity.key} {training_key}"
    rows = zip(pairs.texts.raw, pairs.hypotheses.raw, _contexts(part, pairs), strict=True)
    return [cache_key(scorer, text, hypothesis, context) for text, hypothesis, context in rows]


def _reads_only_strings(part: Part) -> bool:
    return part.tags.strings_only and all(map(_reads_only_strings, part.inner_scorers.values()))


def _contexts(part: Part, pairs: Pairs) -> list[dict[str, Any]]:
    """For each pair, what its key holds besides the two strings."""
    contexts: list[dict[str, Any]] = [{} for _ in range(len(pairs))]
    read, strings_only = part.context_read, _reads_only_strings(part)
    if strings_only and not read:
        return contexts
    corpus = digest(pairs.corpus.raw) if read & {"corpus", "neighbours"} else None
    for row, (text, context) in enumerate(zip(pairs.texts, contexts, strict=True)):
        # A stored row under the bare strings may be that of a list which joins to them. So a scorer that is seen
        # to read documents has them in its key even for a plain string.
        if "documents" in read or (len(text.documents) != 1 and not strings_only):
            context["documents"] = [len(document) for document in text.documents]
        if "meta" in read and pairs.meta:
            context["meta"] = {name: values[row] for name, values in pairs.meta.items()}
        if "questions" in read and pairs.questions[row]:
            context["question"] = pairs.questions[row]
        if "groups" in read and pairs.groups[row] != NO_GROUP:
            context["group"] = pairs.groups[row]
        if "corpus" in read:
            context["corpus"] = corpus
        if "neighbours" in read and pairs.task == "search":
            context["place"] = [corpus, pairs.ids[row]]
    return contexts
