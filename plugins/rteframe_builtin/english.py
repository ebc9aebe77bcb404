"""For the parts that know only English."""

from attrs import define, field


@define
class EnglishOnly:
    language: str = field(default="english", kw_only=True)

    def __attrs_post_init__(self) -> None:
        require_english(self.language)


def require_english(language: str) -> None:
    if language.lower() not in ("english", "en"):
        raise ValueError(f"it works on English only, and the language is {language}.")
