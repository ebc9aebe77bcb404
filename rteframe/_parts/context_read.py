"""What a scorer reads of a pair besides its two strings, as far as its code shows. Its cache keys must cover that."""

import inspect
import re

from rteframe._parts.entry import Entry
from rteframe._parts.fingerprint import describe
from rteframe._parts.plugins import FilePlugin
from rteframe._parts.tags import Tags

_CONTEXT = frozenset({"documents", "meta", "questions", "groups", "corpus", "neighbours"})
# An attribute follows a dot, or is named in a call of getattr. With a bracket after it, `groups` is the method of a
# regular expression's match.
_CONTEXT_IN_SOURCE = re.compile(
    rb"""(?:\.|getattr\([^,]*,\s*["'])(documents|meta|questions|groups(?!\()|corpus|neighbours)\b"""
)


def context_read(entry: Entry, tags: Tags) -> set[str]:
    """Those attributes of `Sentence` and `Pairs` that a scorer's own code names."""
    if tags.strings_only:
        return {"questions"} if tags.reads_questions else set()
    names = _named_in_code(entry)
    if not tags.scores_batches:  # It is handed two sentences, and no `Pairs`.
        names &= {"documents"}
    if entry.tags.has_fit:  # That is the training corpus, which the key covers already.
        names.discard("corpus")
    return names


def names_terms(entry: Entry) -> bool:
    """Whether a scorer's code names a sentence's `terms`."""
    return bool(_reached(entry, {"terms"}))


def _named_in_code(entry: Entry) -> set[str]:
    plugin = entry.plugin
    if plugin is None:
        return _reached(entry, set(_CONTEXT))
    sources = [inspect.getsource(entry.target).encode()] if plugin.built_in else plugin.sources
    names = {name.decode() for source in sources for name in _CONTEXT_IN_SOURCE.findall(source)}
    if names and isinstance(plugin, FilePlugin):  # The file may offer several parts.
        return _reached(entry, names)
    return names


def _reached(entry: Entry, names: set[str]) -> set[str]:
    """Those of the names that occur in the part's code, or in code that it refers to."""
    code = describe(entry.target, entry.untracked)
    as_attributes = {name for name in names if f'"{name}"' in code}
    as_strings = {name for name in names if f"'{name}'" in code}
    return as_attributes | as_strings if '"getattr"' in code else as_attributes
