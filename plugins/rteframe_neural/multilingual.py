"""The NLI model that suits the run's language."""

import re

from attrs import define

from rteframe_neural.nli import DEFAULT_MODEL, Nli

MULTILINGUAL_MODEL = "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7"
_ENGLISH = r"(?i)(?:english|eng?)(?:[-_].*)?"


@define
class NliByLanguage(Nli):
    """`nli` with its English model, or with a multilingual one where the run has another language.

    The options are those of `nli`, and `model` overrides the choice.
    """

    model: str = ""
    language: str = "english"

    def __attrs_post_init__(self) -> None:
        if not self.model:
            self.model = DEFAULT_MODEL if re.fullmatch(_ENGLISH, self.language) else MULTILINGUAL_MODEL
