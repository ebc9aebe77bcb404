"""How release 0.1.0 knew a part, which is what its runs and cached scores go by. Nothing here may change."""

from rteframe._parts.identity import FIRST_VERSION
from rteframe._parts.part import Part
from rteframe._parts.plugins import FilePlugin

_BUILT_IN = {"builtin": "builtin@0.1.0#0bd8493af660", "neural": "neural@0.1.0#c264f15ed026"}


def _is_as_released(part: Part) -> bool:
    return part.entry.built_in and part.identity.version == FIRST_VERSION


def scorer_key(scorer: Part) -> str | None:
    """What it cached a scorer's scores under; None where those could be another's, as a helper's might."""
    plugins = {_BUILT_IN["builtin"]}
    for part in scorer.family():
        plugin = part.entry.plugin
        if plugin and _is_as_released(part):
            plugins.add(_BUILT_IN.get(plugin.name, ""))
        elif isinstance(plugin, FilePlugin) and len(plugin.sources) == 1:
            plugins.add(plugin.signature())
        else:
            return None
    return " ".join([scorer.identity.description, scorer.factory.language, *sorted(plugins), "0.1.0 None"])


def changes(part: Part, signature: str) -> list[str]:
    """What has changed in a part since it made the run with this signature."""
    identity, plugin = part.identity, part.entry.plugin
    if plugin and not plugin.built_in:
        own = identity.description.removesuffix(f"[{part.normaliser.identity.description}]" if part.normaliser else "")
        if identity.files:  # That release did not know of them.
            own = own.replace(f"&{identity.files_hash}", "")
        return [] if own in signature and plugin.signature() in signature else ["code or resource"]
    files = [value for value in identity.options.values() if isinstance(value, str) and value.startswith("#")]
    if not all(mark in signature for mark in [identity.resource, *files]):
        return ["model or resource"]
    return [] if _is_as_released(part) else ["version"]
