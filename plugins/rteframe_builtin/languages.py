"""Languages by the names that Snowball and NLTK's stop lists give them."""

import re

# The ISO 639 codes of each. The last nine have a stop list and no stemmer.
_CODES = {
    "arabic": "ar ara",
    "armenian": "hy hye arm",
    "basque": "eu eus baq",
    "catalan": "ca cat",
    "czech": "cs ces cze",
    "danish": "da dan",
    "dutch": "nl nld dut",
    "english": "en eng",
    "esperanto": "eo epo",
    "estonian": "et est",
    "finnish": "fi fin",
    "french": "fr fra fre",
    "german": "de deu ger",
    "greek": "el ell gre",
    "hindi": "hi hin",
    "hungarian": "hu hun",
    "indonesian": "id ind",
    "irish": "ga gle",
    "italian": "it ita",
    "lithuanian": "lt lit",
    "nepali": "ne nep",
    "norwegian": "no nor nb nob",
    "persian": "fa fas per pers",
    "polish": "pl pol",
    "portuguese": "pt por",
    "romanian": "ro ron rum",
    "russian": "ru rus",
    "serbian": "sr srp",
    "sesotho": "st sot",
    "spanish": "es spa esl",
    "swedish": "sv swe",
    "tamil": "ta tam",
    "turkish": "tr tur",
    "yiddish": "yi yid",
    "albanian": "sq sqi alb",
    "azerbaijani": "az aze",
    "belarusian": "be bel",
    "bengali": "bn ben",
    "chinese": "zh zho chi",
    "hebrew": "he heb",
    "kazakh": "kk kaz",
    "slovene": "sl slv",
    "tajik": "tg tgk",
}
_NAMES = {code: name for name, codes in _CODES.items() for code in codes.split()}


def language_name(language: str) -> str:
    """The full name for a code such as `de` or `pt-BR`; anything else as it is, in lower case."""
    return _NAMES.get(re.split("[-_]", language.lower())[0], language.lower())


def is_english(language: str) -> bool:
    return language_name(language) == "english"


def language_code(language: str) -> str:
    """The two-letter code for a name; anything else as it is, in lower case."""
    name = language_name(language)
    return _CODES.get(name, name).partition(" ")[0]
