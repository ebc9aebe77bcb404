"""For the parts that know only English."""

from attrs import define, field

from rteframe_builtin.languages import is_english

_UNITS = "zero one two three four five six seven eight nine"
_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMBER_WORDS = {word: number for number, word in enumerate(f"{_UNITS} {_TEENS}".split())}
NUMBER_WORDS |= {word: 10 * number for number, word in enumerate(_TENS.split(), 2)}


@define
class EnglishOnly:
    language: str = field(default="english", kw_only=True)

    def __attrs_post_init__(self) -> None:
        require_english(self.language)


def require_english(language: str) -> None:
    if not is_english(language):
        raise ValueError(f"it works on English only, and the language is {language}.")
