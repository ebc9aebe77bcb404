"""For the parts that know only English."""

from attrs import define, field

from rteframe_builtin.languages import language_name


@define
class EnglishOnly:
    language: str = field(default="english", kw_only=True)

    def __attrs_post_init__(self) -> None:
        require_english(self.language)


def require_english(language: str) -> None:
    if language_name(language) != "english":
        raise ValueError(f"it works on English only, and the language is {language}.")
