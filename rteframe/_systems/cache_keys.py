"""The key of a pair's cached score, which covers all that the scorer reads of the pair."""

from typing import Any

from rteframe._base.hashing import digest
from rteframe._data.building import NO_GROUP
from rteframe._data.pairs import Pairs
from rteframe._parts.part import Part
from rteframe._runtime.cache import cache_key


def score_keys(part: Part, learned: str | None, pairs: Pairs) -> list[bytes]:
    scorer = f"{part.identity.key} {learned}"
    rows = zip(pairs.texts.raw, pairs.hypotheses.raw, _contexts(part, pairs), strict=True)
    return [cache_key(scorer, text, hypothesis, context) for text, hypothesis, context in rows]


def _reads_only_strings(part: Part) -> bool:
    return part.tags.strings_only and all(map(_reads_only_strings, part.held.values()))


def _contexts(part: Part, pairs: Pairs) -> list[dict[str, Any]]:
    """For each pair, what its key holds besides the two strings. Where that is nothing, earlier releases' keys hold."""
    contexts: list[dict[str, Any]] = [{} for _ in range(len(pairs))]
    if _reads_only_strings(part):
        return contexts
    read = part.identity.context_read
    corpus = digest(pairs.corpus.raw) if read & {"corpus", "neighbours"} else None
    for row, (text, context) in enumerate(zip(pairs.texts, contexts, strict=True)):
        # Release 0.2.0 kept a list's score under the joined string. So for a scorer that is seen to read documents,
        # a plain string's old row may be a list's, and must not be found.
        if len(text.documents) != 1 or "documents" in read:
            context["documents"] = [len(document) for document in text.documents]
        if "meta" in read and pairs.meta:
            context["meta"] = {name: values[row] for name, values in pairs.meta.items()}
        if "groups" in read and pairs.groups[row] != NO_GROUP:
            context["group"] = pairs.groups[row]
        if "corpus" in read:
            context["corpus"] = corpus
        if "neighbours" in read and pairs.task == "search":
            context["place"] = [corpus, pairs.ids[row]]
    return contexts
