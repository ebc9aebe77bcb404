"""What a scorer reads of a pair besides its two strings, as far as its code shows."""

from __future__ import annotations

import inspect
import re
from typing import TYPE_CHECKING

from rteframe._parts.fingerprint import describe
from rteframe._parts.plugins import FilePlugin

if TYPE_CHECKING:
    from rteframe._parts.part import Part

# With a bracket after it, `groups` is the method of a regular expression's match.
_IN_SOURCE = re.compile(rb"\.(documents|meta|groups(?!\()|corpus|neighbours)\b")
_ALL = {"documents", "meta", "groups", "corpus", "neighbours"}


def context_read(part: Part) -> set[str]:
    """Those attributes of `Sentence` and `Pairs` that the code of a scorer, or of one that it holds, names."""
    names = {name for inner in part.held.values() for name in context_read(inner)}
    if part.trait("strings_only"):
        return names
    own = _named_in_code(part)
    if not hasattr(part.instance, "score"):  # It is handed two sentences, and no `Pairs`.
        own &= {"documents"}
    if part.has_fit:  # That is the training corpus, which the key covers already.
        own.discard("corpus")
    return names | own


def _named_in_code(part: Part) -> set[str]:
    plugin, target = part.entry.plugin, part.entry.target
    if plugin is None:
        names = set(_ALL)
    else:
        sources = [inspect.getsource(target).encode()] if plugin.built_in else plugin.sources
        names = {name.decode() for source in sources for name in _IN_SOURCE.findall(source)}
    if names and (plugin is None or isinstance(plugin, FilePlugin)):
        # A file may offer several parts, so only the code that this one reaches counts.
        code = describe(target, part.untracked)
        names = {name for name in names if f'"{name}"' in code}
    return names
