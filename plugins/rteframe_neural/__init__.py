"""Transformer scorers. Their libraries come with the `neural` extra, and are imported when first used."""

from collections.abc import Mapping
from typing import Any

from rteframe import System, hookimpl
from rteframe_neural.embedding import Embedding
from rteframe_neural.multilingual import NliByLanguage
from rteframe_neural.nli import Nli
from rteframe_neural.presets import PRESETS


@hookimpl
def rteframe_scorers() -> Mapping[str, Any]:
    return {"nli": Nli, "nli-by-language": NliByLanguage, "embedding": Embedding}


@hookimpl
def rteframe_presets() -> Mapping[str, System]:
    return PRESETS
