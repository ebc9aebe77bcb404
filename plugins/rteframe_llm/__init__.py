"""A language model as a judge. Its library comes with the `llm` extra, and is imported when first used."""

from collections.abc import Mapping
from typing import Any

from rteframe import hookimpl
from rteframe_llm.judge import Llm


@hookimpl
def rteframe_scorers() -> Mapping[str, Any]:
    return {"llm": Llm}
